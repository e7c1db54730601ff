/* Where a contact pressed. Its manifold is of the start of the substep, when the bodies may have
 * had a gap to close, and a fast one slides a long way while that closes. */
#include "kernel/geometry/shape_cast.h"
#include "kernel/island/run.h"

#define LONG_SLIDE 0.01 /* metres, which may take a point off the face that the manifold has */

/* The gap at the centre of pressure. Weights by inverse distance are exact between two points. */
static double pressed_gap(const sw_solver_contact *contact)
{
    const sw_contact_patch *patch = &contact->patch;
    float widest = patch->gaps[0];
    for (uint32_t i = 1; i < patch->count; i++) {
        widest = patch->gaps[i] > widest ? patch->gaps[i] : widest;
    }
    if (widest - patch->gaps[0] < SW_SEAM_DEPTH) {
        return patch->gaps[0];
    }
    double sum = 0.0, weights = 0.0;
    for (uint32_t i = 0; i < patch->count; i++) {
        const double weight =
            1.0 / (sw_v3_distance(sw_v3_loadf(patch->arms[i]), sw_v3_loadf(contact->arm)) + 1.0e-9);
        sum += weight * patch->gaps[i];
        weights += weight;
    }
    return sum / weights;
}

/* Slides a point of a body's surface, and keeps it on that surface. */
static sw_v3 slide_over(const sw_model *model, sw_frame frame, sw_v3 point, sw_v3 slide)
{
    const sw_v3 slid = sw_v3_add(point, slide);
    if (!model || sw_v3_dot(slide, slide) < LONG_SLIDE * LONG_SLIDE) {
        return slid;
    }
    const sw_v3 centre = sw_v3_load(model->center_of_mass);
    const sw_frame probe = {sw_v3_add(sw_frame_to_local(frame, slid), centre), {.w = 1.0}};
    const sw_shape_cast cast = {
        .shape = {SW_CORE_BOX, sw_transform_of(probe), .radius = 2.0 * sw_v3_length(slide)}};
    const sw_shape_hit nearest = sw_shape_cast_model(&cast, model);
    return isfinite(nearest.travel) ? sw_frame_to_world(frame, sw_v3_sub(nearest.point, centre))
                                    : point;
}

void sw_run_locate_touch(const sw_island_run *run, sw_contact_pair *pair,
                         const sw_solver_contact *contact, double duration)
{
    const sw_workspace *work = run->work;
    const sw_v3 normal = sw_v3_loadf(contact->patch.normal);
    const double gap = pressed_gap(contact);
    const sw_contact_body *other = sw_body_at(run->graph, pair->bodies[1]);
    const sw_model *const models[2] = {run->graph->bodies[pair->bodies[0]].model,
                                       other ? other->model : NULL};
    const sw_frame frames[2] = {work->bodies.at[contact->bodies[0]].frame,
                                work->bodies.at[contact->bodies[1]].frame};
    sw_v3 points[2] = {sw_v3_add(frames[0].origin, sw_v3_loadf(contact->arm))};
    sw_v3 position = points[1] = sw_v3_along(points[0], normal, -gap);
    if (gap > SW_CLOSED_GAP) {
        const double time = gap < contact->approach * duration ? gap / contact->approach : duration;
        sw_v3 velocities[2];
        for (int side = 0; side < 2; side++) {
            velocities[side] = sw_twist_at(work->stepped.at[contact->bodies[side]].expected,
                                           sw_v3_sub(points[side], frames[side].origin));
        }
        const sw_v3 way = sw_v3_scale(sw_v3_sub(velocities[0], velocities[1]), time);
        points[1] = slide_over(models[1], frames[1], points[1],
                               sw_v3_along(way, normal, -sw_v3_dot(way, normal)));
        position = sw_v3_along(points[1], velocities[1], time);
    }
    sw_pair_locate(&pair->record, models, frames, points, normal);
    sw_v3_store(position, pair->record.position);
}

void sw_pair_locate(sw_pair_record *record, const sw_model *const models[2],
                    const sw_frame frames[2], const sw_v3 points[2], sw_v3 normal)
{
    sw_v3_store(points[0], record->position);
    sw_v3_storef(normal, record->normal);
    for (int side = 0; side < 2 && models[side]; side++) {
        sw_v3_storef(sw_v3_add(sw_frame_to_local(frames[side], points[side]),
                               sw_v3_load(models[side]->center_of_mass)),
                     record->points[side]);
    }
}
