/* Commands on one body. Each builds the state it wants, and that is checked before it is kept. */
#include <inttypes.h>
#include <string.h>

#include "kernel/body/state.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/text.h"
#include "sim/commands/handlers.h"

/* A push is refused if, on the bare body, it alone would pass the limits of speed or spin. */
static sw_status check_push(const sw_model *model, const sw_body_state *state, sw_v3 impulse,
                            sw_v3 twist, sw_error *error)
{
    if (!isfinite(sw_v3_length(impulse) + sw_v3_length(twist))) {
        return sw_fail(error, SW_INVALID, "a push and its point must be finite");
    }
    const double mass = sw_body_mass(model, state);
    const double moment = sw_max(sw_max(model->moments[0], model->moments[1]), model->moments[2]);
    if (sw_v3_length(impulse) > SW_MAX_SPEED * mass ||
        sw_v3_length(twist) > SW_MAX_SPIN * mass * moment) {
        return sw_fail(error, SW_LIMIT,
                       "that push would take a body of %g kg past the limit of %g m/s or %g rad/s",
                       mass, SW_MAX_SPEED, SW_MAX_SPIN);
    }
    return SW_OK;
}

/* An impulse is a force for one tick too, so that both act through the effective inertia. */
static sw_status push_body(sw_sim *sim, uint32_t slot, const sw_command *command, sw_error *error)
{
    const sw_push *push = &command->as.push;
    const sw_model *model = sim->bodies.slots[slot].model;
    const sw_body_state *state = &sim->bodies.states[slot];
    if (state->motion != SW_MOTION_DYNAMIC || state->carrier != 0) {
        return sw_fail(error, SW_INVALID, "body %" PRIu64 " is %s, so a push cannot move it",
                       command->body, state->carrier != 0 ? "carried" : "not dynamic");
    }
    const double rate = sim->settings->tick_rate;
    const double scale = command->kind == SW_COMMAND_IMPULSE ? rate : 1.0;
    const sw_v3 force = sw_v3_scale(sw_v3_loadf(push->linear), scale);
    sw_v3 torque = sw_v3_scale(sw_v3_loadf(push->angular), scale);
    if (push->at_point) {
        const sw_v3 lever = sw_v3_sub(sw_v3_load(push->at), sw_body_centre(model, state));
        torque = sw_v3_add(torque, sw_v3_cross(lever, force));
    }
    SW_TRY(check_push(model, state, sw_v3_scale(force, 1.0 / rate), sw_v3_scale(torque, 1.0 / rate),
                      error));
    sw_load *load = sw_bodies_load(&sim->bodies, slot);
    sw_v3_storef(sw_v3_add(sw_v3_loadf(load->force), force), load->force);
    sw_v3_storef(sw_v3_add(sw_v3_loadf(load->torque), torque), load->torque);
    sw_bodies_disturb(&sim->bodies, slot);
    return SW_OK;
}

static sw_status set_rotation(sw_body_state *state, const float rotation[4], sw_error *error)
{
    const sw_quat given = sw_quat_loadf(rotation);
    const double norm = sw_quat_dot(given, given);
    if (!isfinite(norm) || norm == 0.0) {
        return sw_fail(error, SW_INVALID, "rotation: a quaternion must be finite and not zero");
    }
    sw_quat_storef(fabs(norm - 1.0) < 1.0e-6 ? given : sw_quat_unit(given), state->rotation);
    return SW_OK;
}

static sw_status set_motion(sw_body_state *state, sw_motion motion, sw_error *error)
{
    if ((unsigned)motion > SW_MOTION_DISABLED) {
        return sw_fail(error, SW_INVALID, "%u is not a type of motion", (unsigned)motion);
    }
    state->motion = (uint8_t)motion;
    return SW_OK;
}

static sw_status set_controls(sw_body_state *state, sw_controls controls, sw_error *error)
{
    for (int axis = 0; axis < SW_AXIS_COUNT; axis++) {
        if (controls.axes[axis] < -SW_AXIS_FULL) {
            return sw_fail(error, SW_INVALID, "controls: an axis runs from -%d to %d", SW_AXIS_FULL,
                           SW_AXIS_FULL);
        }
    }
    state->controls = controls;
    return SW_OK;
}

static sw_status set_water(const sw_sim *sim, sw_body_state *state, const char *name,
                           sw_error *error)
{
    SW_TRY(sw_name_check(name, error));
    state->water = name[0] != '\0' ? sw_water_find(sw_world_water(sim->world), name) : 0;
    if (name[0] != '\0' && state->water == 0) {
        return sw_fail(error, SW_NOT_FOUND, "no water is named \"%s\"", name);
    }
    return SW_OK;
}

static sw_status need_model(const sw_sim *sim, const char *name, const sw_model **model,
                            sw_error *error)
{
    SW_TRY(sw_name_check(name, error));
    return sw_world_need_model(sim->world, name, model, error);
}

/* Checks a state and makes it the body's. One that is no different disturbs nothing. */
static sw_status keep(sw_sim *sim, uint32_t slot, const sw_body_state *state, sw_error *error)
{
    if (memcmp(&sim->bodies.states[slot], state, sizeof *state) != 0) {
        SW_TRY(sw_state_check(state, error));
        memcpy(&sim->bodies.states[slot], state, sizeof *state);
        sw_bodies_disturb(&sim->bodies, slot);
    }
    return SW_OK;
}

static sw_status spawn_state(const sw_sim *sim, const sw_spawn *spawn, sw_body_state *state,
                             sw_error *error)
{
    memcpy(state->position, spawn->position, sizeof state->position);
    memcpy(state->velocity, spawn->velocity, sizeof state->velocity);
    memcpy(state->spin, spawn->spin, sizeof state->spin);
    state->gravity_scale = spawn->gravity_scale;
    SW_TRY(set_controls(state, spawn->controls, error));
    SW_TRY(set_rotation(state, spawn->rotation, error));
    SW_TRY(set_motion(state, spawn->motion, error));
    SW_TRY(set_water(sim, state, spawn->water, error));
    return sw_state_check(state, error);
}

sw_status sw_do_spawn(sw_sim *sim, const sw_spawn *spawn, sw_body_id *id, sw_error *error)
{
    sw_bodies *bodies = &sim->bodies;
    const sw_model *model;
    SW_TRY(need_model(sim, spawn->model, &model, error));
    sw_body_state state = sw_state_default(model->id);
    SW_TRY(spawn_state(sim, spawn, &state, error));
    SW_TRY(sw_name_check(spawn->name, error));
    SW_TRY(sw_name_check(spawn->cohesion, error));
    const bool pinned = spawn->region[0] != '\0';
    sw_region_id region = sw_region_at(sim->settings, state.position);
    if (pinned) {
        SW_TRY(sw_region_find(sim->settings, spawn->region, &region, error));
    }
    if (bodies->count >= SW_MAX_BODIES) {
        return sw_fail(error, SW_LIMIT, "a world holds at most %d bodies", SW_MAX_BODIES);
    }
    const uint32_t slot = sw_bodies_vacancy(bodies);
    if (!sw_bodies_add(bodies, slot, model, &state, spawn->name)) {
        return sw_fail_memory(error);
    }
    bodies->meta[slot].cohesion = sw_name_hash(spawn->cohesion);
    bodies->meta[slot].region = region;
    bodies->meta[slot].pinned = pinned;
    sw_start_gear(sim, slot, NULL);
    sw_bodies_note_jump(&sim->bodies, slot);
    *id = bodies->slots[slot].id;
    return SW_OK;
}

static sw_status place_body(sw_sim *sim, uint32_t slot, const sw_place *place, sw_error *error)
{
    const uint32_t pose = SW_PLACE_POSITION | SW_PLACE_ROTATION;
    if (place->set == 0 || (place->set & ~(pose | SW_PLACE_VELOCITY | SW_PLACE_SPIN)) != 0) {
        return sw_fail(error, SW_INVALID,
                       "`set` must choose among position, rotation, velocity and spin");
    }
    sw_body_state state = sim->bodies.states[slot];
    if (place->set & SW_PLACE_POSITION) {
        memcpy(state.position, place->position, sizeof state.position);
    }
    if (place->set & SW_PLACE_ROTATION) {
        SW_TRY(set_rotation(&state, place->rotation, error));
    }
    if (place->set & SW_PLACE_VELOCITY) {
        memcpy(state.velocity, place->velocity, sizeof state.velocity);
    }
    if (place->set & SW_PLACE_SPIN) {
        memcpy(state.spin, place->spin, sizeof state.spin);
    }
    SW_TRY(sw_state_check(&state, error));
    if (place->teleport && sim->bodies.meta[slot].joint_count > 0) {
        return sw_do_teleport(sim, slot, &state, place->set, error);
    }
    if (state.carrier != 0 && (place->set & pose)) {
        sw_rider_board(&state, state.carrier, &sim->bodies.states[SW_SLOT_OF(state.carrier)]);
    }
    SW_TRY(keep(sim, slot, &state, error));
    if (place->teleport) {
        sw_bodies_note_jump(&sim->bodies, slot);
    }
    return SW_OK;
}

static sw_status change_model(sw_sim *sim, uint32_t slot, const char *name, sw_error *error)
{
    const sw_model *model;
    SW_TRY(need_model(sim, name, &model, error));
    sw_body_state state = sim->bodies.states[slot];
    state.model = model->id;
    if (sw_model_is_extended(model) && !sw_bodies_give_extension(&sim->bodies, slot)) {
        return sw_fail_memory(error);
    }
    SW_TRY(keep(sim, slot, &state, error));
    sw_refit_gear(sim, slot, model);
    if (sim->bodies.slots[slot].extension) {
        sw_extension_fit(sim->bodies.slots[slot].extension, model);
    }
    sim->bodies.slots[slot].model = model;
    sim->bodies.lists_stale = sim->bodies.spans_stale = true;
    return SW_OK;
}

static sw_status pin_body(sw_sim *sim, uint32_t slot, const char *name, sw_error *error)
{
    sw_body_meta *meta = &sim->bodies.meta[slot];
    sw_region_id region = meta->region;
    if (name[0] != '\0') {
        SW_TRY(sw_region_find(sim->settings, name, &region, error));
    }
    sim->islands.handovers += region != meta->region;
    meta->region = region;
    meta->pinned = name[0] != '\0';
    return SW_OK;
}

static sw_status set_cohesion(sw_sim *sim, uint32_t slot, const char *name, sw_error *error)
{
    SW_TRY(sw_name_check(name, error));
    sim->bodies.meta[slot].cohesion = sw_name_hash(name);
    sim->bodies.lists_stale = true;
    return SW_OK;
}

/* The commands that set one field of the state. */
static sw_status set_field(sw_sim *sim, uint32_t slot, const sw_command *command, sw_error *error)
{
    sw_body_state state = sim->bodies.states[slot];
    if (command->kind == SW_COMMAND_CONTROLS) {
        SW_TRY(set_controls(&state, command->as.controls, error));
    } else if (command->kind == SW_COMMAND_MASS) {
        state.mass = command->as.value != 0.0f ? command->as.value : 0.0f; /* never -0 */
    } else if (command->kind == SW_COMMAND_GRAVITY_SCALE) {
        state.gravity_scale = command->as.value;
    } else if (command->kind == SW_COMMAND_BIND_WATER) {
        SW_TRY(set_water(sim, &state, command->as.name, error));
    } else {
        SW_TRY(set_motion(&state, command->as.motion, error));
        sim->bodies.spans_stale = true;
        sim->bodies.lists_stale = true; /* it may now be dynamic, with nothing to float by */
    }
    return keep(sim, slot, &state, error);
}

sw_status sw_do_to_body(sw_sim *sim, const sw_command *command, sw_error *error)
{
    uint32_t slot;
    SW_TRY(sw_bodies_need(&sim->bodies, command->body, &slot, error));
    switch (command->kind) {
    case SW_COMMAND_REMOVE:
        sw_sim_remove_body(sim, slot);
        return SW_OK;
    case SW_COMMAND_FORCE:
    case SW_COMMAND_IMPULSE:
        return push_body(sim, slot, command, error);
    case SW_COMMAND_PLACE:
        return place_body(sim, slot, &command->as.place, error);
    case SW_COMMAND_MODEL:
        return change_model(sim, slot, command->as.name, error);
    case SW_COMMAND_PIN:
        return pin_body(sim, slot, command->as.name, error);
    case SW_COMMAND_COHESION:
        return set_cohesion(sim, slot, command->as.name, error);
    case SW_COMMAND_HOLE:
        return sw_do_hole(sim, slot, &command->as.hole, error);
    case SW_COMMAND_PATCH:
        return sw_do_patch(sim, slot, &command->as.patch, error);
    case SW_COMMAND_CHANNELS:
        return sw_do_channels(sim, slot, &command->as.channels, error);
    case SW_COMMAND_BOARD:
        if (command->as.carrier != 0) {
            return sw_riders_board(&sim->bodies, slot, command->as.carrier, error);
        }
        sw_riders_leave(&sim->bodies, slot);
        return SW_OK;
    default:
        return set_field(sim, slot, command, error);
    }
}
