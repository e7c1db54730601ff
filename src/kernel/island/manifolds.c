/* A pair's manifolds, in the form that the solver takes and that lasts from tick to tick. */
#include <cglm/vec3.h>

#include "kernel/island/run.h"

#define RESTING_MARGIN 0.005 /* metres of gap within which points are always kept */
#define SAME_NORMAL 0.9      /* the cosine within which a manifold takes over another's forces */

/* A dynamic mesh collides as its triangles with bodies up to this share of its width. */
#define CARGO_SHARE 0.75F

/* The middle one of its three sizes, so that a mast or a container counts as narrow. */
static float width_of(const sw_model *model)
{
    vec3 size;
    glm_vec3_sub((float *)model->max, (float *)model->min, size);
    return glm_max(glm_min(size[0], size[1]), glm_min(glm_max(size[0], size[1]), size[2]));
}

bool sw_shows_triangles(const sw_contact_body *body, const sw_contact_body *other)
{
    const bool other_is_scenery = other->model->mesh && !other->dynamic;
    return body->model->mesh &&
           (!body->dynamic ||
            (!other_is_scenery && width_of(other->model) <= CARGO_SHARE * width_of(body->model)));
}

sw_shape_pair sw_graph_shapes(const sw_graph *graph, const sw_contact_body *first,
                              const sw_contact_body *second)
{
    sw_shape_pair shapes = {.closest = graph->closest,
                            .models = {first->model},
                            .pieces = {first->pieces},
                            .masks = {first->pieces->blocking},
                            .water = graph->step.water,
                            .terrain = graph->terrain,
                            .tick = graph->step.tick,
                            .margin = RESTING_MARGIN};
    if (!second) {
        return shapes;
    }
    const sw_collision_mesh *mesh = second->model->mesh;
    shapes.models[1] = second->model;
    shapes.pieces[1] = second->pieces;
    shapes.masks[1] = second->pieces->blocking;
    if (mesh && sw_shows_triangles(second, first)) {
        shapes.mesh = mesh;
        shapes.masks[1] &= ~mesh->replaced;
    }
    return shapes;
}

sw_shape_pair sw_pair_shapes(const sw_graph *graph, const sw_contact_pair *pair)
{
    sw_shape_pair shapes =
        sw_graph_shapes(graph, &graph->bodies[pair->bodies[0]], sw_body_at(graph, pair->bodies[1]));
    shapes.margin = pair->record.flags & SW_PAIR_TOUCHING ? SW_PARTING_GAP : shapes.margin;
    return shapes;
}

/* Each old point hands its force to the nearest new one, so none of the load is dropped. */
static void hand_over_forces(const sw_contact_patch *old, sw_contact_patch *patches, uint32_t count)
{
    sw_contact_patch *heir = NULL;
    double best = SAME_NORMAL;
    for (sw_contact_patch *patch = patches; patch < patches + count; patch++) {
        const double cosine = sw_v3_dot(sw_v3_loadf(patch->normal), sw_v3_loadf(old->normal));
        heir = cosine > best ? patch : heir;
        best = sw_max(cosine, best);
    }
    if (!heir) {
        return;
    }
    for (uint32_t i = 0; i < old->count; i++) {
        uint32_t nearest = 0;
        float least = INFINITY;
        for (uint32_t k = 0; old->forces[i] > 0.0F && k < heir->count; k++) {
            const float square = glm_vec3_distance2(heir->arms[k], (float *)old->arms[i]);
            nearest = square < least ? k : nearest;
            least = square < least ? square : least;
        }
        heir->forces[nearest] += old->forces[i];
    }
    for (int i = 0; i < 3; i++) {
        heir->friction[i] += old->friction[i];
    }
    heir->torque += old->torque;
}

/* A blow gets a substep that ends as it lands, so that the bodies keep the rest of their tick. */
static void make_patch(sw_contact_pair *pair, const sw_pair_motion *motion, sw_proximity *found,
                       uint32_t index, sw_contact_patch *patch)
{
    const sw_manifold_group *group = sw_manifold_set_reduce(&found->manifolds, index);
    const sw_v3 normal = sw_transform_rotate(&found->space, group->normal);
    const sw_v3 shift = sw_v3_sub(found->space.origin, motion->frames[0].origin);
    const sw_closing rate = sw_closing_along(motion, normal);
    *patch = (sw_contact_patch){.count = group->count};
    sw_v3_storef(normal, patch->normal);
    for (uint32_t i = 0; i < group->count; i++) {
        const sw_v3 arm = sw_v3_add(shift, sw_transform_rotate(&found->space, group->points[i].at));
        const double gap = sw_max(group->points[i].gap, 0.0);
        const double closing = rate.at_centre + sw_v3_dot(rate.gradient, arm);
        sw_v3_storef(arm, patch->arms[i]);
        patch->gaps[i] = (float)group->points[i].gap;
        pair->closes |= closing * motion->duration > gap + 0.25 * found->allowed_overlap;
        if (closing > SW_RESTITUTION_THRESHOLD) {
            pair->impact_time = sw_min(pair->impact_time, (gap + found->allowed_overlap) / closing);
        }
    }
}

void sw_graph_collide(const sw_graph *graph, sw_contact_pair *pair, const sw_pair_motion *motion)
{
    const sw_pair_set *set = graph->now;
    sw_pair_record *record = &pair->record;
    const sw_shape_pair shapes = sw_pair_shapes(graph, pair);
    sw_piece_hint *hints = sw_pair_hints(set, pair);
    sw_contact_patch *patches = sw_pair_patches(set, pair);
    sw_proximity found;
    sw_narrow_phase(&shapes, motion, hints, record->hint_count, &found);
    SW_ASSERT(found.hints.count <= pair->hint_room && found.manifolds.count <= pair->patch_room);
    record->hint_count = (uint8_t)found.hints.count;
    SW_COPY_FEW(hints, found.hints.at, found.hints.count);
    pair->separation = found.separation;
    pair->safe_time = found.safe_time;
    pair->allowed_overlap = found.allowed_overlap;
    pair->manifolds_cut = found.manifolds.cut;
    pair->impact_time = INFINITY;
    pair->closes = false;

    sw_contact_patch old[SW_MAX_MANIFOLDS];
    const uint32_t old_count = record->patch_count;
    SW_COPY_FEW(old, patches, old_count);
    record->patch_count = (uint8_t)found.manifolds.count;
    for (uint32_t i = 0; i < record->patch_count; i++) {
        make_patch(pair, motion, &found, i, &patches[i]);
    }
    for (uint32_t i = 0; i < old_count; i++) {
        hand_over_forces(&old[i], patches, record->patch_count);
    }
}
