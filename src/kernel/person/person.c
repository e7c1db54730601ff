/* What the server and its clients do for a person around its step. */
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/person/walk.h"

#define TRIFLE 0.1 /* of a person's mass */

sw_v3 sw_person_wish(const sw_controls *controls)
{
    const sw_v3 wish = {controls->axes[SW_AXIS_MOVE_X], 0.0, controls->axes[SW_AXIS_MOVE_Z]};
    return sw_v3_scale(wish, 1.0 / sw_max(sw_v3_length(wish), SW_AXIS_FULL));
}

double sw_person_pace(const sw_step_job *job)
{
    const sw_traits *traits = &job->model->def->traits;
    const sw_inputs inputs = sw_step_job_inputs(job);
    return sw_lerp(traits->walk_speed, sw_max(traits->swimmer->run_speed, traits->walk_speed),
                   sw_max(sw_control_setting(&inputs, traits->swimmer->run), 0.0));
}

sw_v3 sw_velocity_at(const sw_model *model, const sw_body_state *state, sw_v3 point)
{
    const sw_twist twist = {sw_v3_loadf(state->velocity), sw_v3_loadf(state->spin)};
    return state->motion > SW_MOTION_KINEMATIC
               ? (sw_v3){0}
               : sw_twist_at(twist, sw_v3_sub(point, sw_body_centre(model, state)));
}

sw_frame sw_person_pose(const sw_model *model, sw_v3 foot, sw_v3 forward)
{
    const double length = sw_v3_length(sw_level_part(forward));
    /* Twice the half angle's sine and cosine, in whichever form does not cancel. */
    const sw_quat turn = forward.x >= 0.0 ? (sw_quat){0.0, -forward.z, 0.0, length + forward.x}
                                          : (sw_quat){0.0, length - forward.x, 0.0, -forward.z};
    const sw_quat rotation = length > 1.0e-9 ? sw_quat_unit(turn) : (sw_quat){0.0, 0.0, 0.0, 1.0};
    return (sw_frame){sw_v3_sub(foot, sw_quat_rotate(rotation, sw_v3_loadf(model->capsule.foot))),
                      rotation};
}

sw_v3 sw_person_forward_on(sw_quat deck, sw_v3 forward)
{
    const sw_v3 up = sw_quat_unrotate(deck, (sw_v3){0.0, 1.0, 0.0});
    const sw_v3 local = sw_quat_unrotate(deck, forward);
    return sw_v3_unit(fabs(up.y) > 0.5 ? sw_level_part(sw_v3_along(local, up, -local.y / up.y))
                                       : local);
}

sw_frame sw_person_to_deck(const sw_model *model, sw_frame deck, sw_frame pose)
{
    const sw_v3 foot = sw_v3_loadf(model->capsule.foot);
    const sw_v3 way =
        sw_person_forward_on(deck.rotation, sw_quat_rotate(pose.rotation, (sw_v3){1.0, 0.0, 0.0}));
    const sw_quat rotation = way.x > 1.0e-12 - 1.0
                                 ? sw_quat_unit((sw_quat){0.0, -way.z, way.y, 1.0 + way.x})
                                 : (sw_quat){0.0, 1.0, 0.0, 0.0};
    return (sw_frame){sw_v3_sub(sw_frame_to_local(deck, sw_frame_to_world(pose, foot)),
                                sw_quat_rotate(rotation, foot)),
                      rotation};
}

sw_frame sw_person_from_deck(const sw_model *model, sw_frame deck, sw_frame local)
{
    const sw_v3 foot = sw_frame_to_world(local, sw_v3_loadf(model->capsule.foot));
    const sw_v3 way = sw_quat_rotate(local.rotation, (sw_v3){1.0, 0.0, 0.0});
    return sw_person_pose(model, sw_frame_to_world(deck, foot), sw_quat_rotate(deck.rotation, way));
}

bool sw_person_heeds(const sw_model *model, const sw_body_state *state, const sw_model *other_model,
                     const sw_body_state *other, bool jointed)
{
    const sw_traits *own = &model->def->traits, *its = &other_model->def->traits;
    const bool trifle = other->motion == SW_MOTION_DYNAMIC && !jointed && !other_model->walks &&
                        sw_body_mass(other_model, other) < TRIFLE * sw_body_mass(model, state);
    return other_model->solid && other->carrier == 0 && other->motion != SW_MOTION_DISABLED &&
           (own->mask & its->layers) && (its->mask & own->layers) && !trifle;
}

double sw_person_reach(const sw_model *model, const sw_settings *settings)
{
    const sw_traits *traits = &model->def->traits;
    const sw_swimmer *swimmer = traits->swimmer;
    const double spurt = sqrt(2.0 * settings->gravity * swimmer->jump_height) +
                         swimmer->climb_speed + swimmer->traction / (double)settings->tick_rate;
    return sw_max(swimmer->step_height, 2.0 * model->capsule.radius) + spurt / settings->tick_rate;
}

void sw_person_follow(const sw_model *model, const sw_person *person, const sw_model *deck_model,
                      const sw_body_state *deck, sw_body_state *state)
{
    const sw_frame frame = {sw_v3_load(deck->position),
                            sw_quat_unit(sw_quat_loadf(deck->rotation))};
    const sw_v3 foot = sw_frame_to_world(frame, sw_v3_loadf(person->foot));
    const sw_frame pose =
        sw_person_pose(model, foot, sw_quat_rotate(frame.rotation, sw_v3_loadf(person->forward)));
    const sw_v3 velocity =
        sw_v3_add(sw_velocity_at(deck_model, deck, foot), sw_v3_loadf(person->velocity));
    if (sw_v3_within(pose.origin, SW_MAX_DISTANCE) && sw_v3_within(velocity, SW_MAX_SPEED)) {
        sw_v3_store(pose.origin, state->position);
        sw_quat_storef(pose.rotation, state->rotation);
        sw_v3_storef(velocity, state->velocity);
    }
}

void sw_person_weigh(const sw_person *person, const sw_model *deck_model, const sw_body_state *deck,
                     sw_load *load)
{
    const sw_v3 force = sw_v3_loadf(person->load);
    const sw_v3 arm = sw_quat_rotate(
        sw_quat_loadf(deck->rotation),
        sw_v3_sub(sw_v3_loadf(person->foot), sw_v3_load(deck_model->center_of_mass)));
    sw_v3_storef(sw_v3_add(sw_v3_loadf(load->force), force), load->force);
    sw_v3_storef(sw_v3_add(sw_v3_loadf(load->torque), sw_v3_cross(arm, force)), load->torque);
}

sw_v3 sw_person_lean(const sw_step *step, const sw_step_job *job)
{
    const sw_person *person = &job->extension->person;
    const sw_v3 before = sw_v3_loadf(job->from->velocity);
    sw_v3 velocity = sw_v3_loadf(job->to->velocity);
    if (person->footing == SW_FOOTING_NONE) {
        return velocity;
    }
    velocity.y = sw_max(velocity.y, before.y);
    const sw_v3 wish = sw_person_wish(&job->from->controls), way = sw_v3_unit(wish);
    const sw_v3 walking = person->deck != 0 ? sw_v3_loadf(person->velocity) : before;
    const double lacking = sw_v3_length(wish) * sw_person_pace(job) - sw_v3_dot(walking, way);
    const double most = job->model->def->traits.swimmer->push /
                        (sw_body_mass(job->model, job->from) * step->settings->tick_rate);
    return sw_v3_along(velocity, way, sw_clamp(lacking, 0.0, most));
}

void sw_person_note_controls(const sw_model *model, const sw_controls *before,
                             const sw_controls *after, sw_extension *extension)
{
    const sw_control jump = model->walks ? model->def->traits.swimmer->jump : SW_NO_CONTROL;
    if (extension && jump < SW_AXIS_COUNT && before->axes[jump] <= SW_AXIS_FULL / 2 &&
        after->axes[jump] > SW_AXIS_FULL / 2) {
        extension->person.jump = SW_JUMP_WAIT;
    }
}

int32_t sw_person_interior(const sw_model *model, const sw_body_state *state,
                           const sw_model *host_model, const sw_body_state *host)
{
    const sw_v3 foot = sw_person_foot(model, state);
    const sw_v3 points[] = {sw_body_centre(model, state),
                            foot,
                            {foot.x, foot.y - 0.75 * model->capsule.radius, foot.z}};
    int32_t interior = SW_OUTSIDE;
    for (size_t i = 0; i < SW_COUNT(points) && interior == SW_OUTSIDE; i++) {
        double local[3];
        sw_v3_store(sw_frame_to_local(sw_frame_of(host), points[i]), local);
        interior = sw_model_interior_at(host_model, local);
    }
    return interior;
}
