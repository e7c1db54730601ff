/* Commands on one body. Each builds the state it wants, and that is checked before it is kept. */
#include <inttypes.h>
#include <string.h>

#include "content/names.h"
#include "kernel/body/state.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/person/person.h"
#include "kernel/tables/commands.h"
#include "kernel/tables/field.h"
#include "sim/commands/handlers.h"

/* A push is refused if, on the bare body, it alone would pass the limits of speed or spin. */
static sw_status check_push(const sw_model *model, const sw_body_state *state, sw_v3 impulse,
                            sw_v3 twist, sw_error *error)
{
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
sw_status sw_do_push(sw_sim *sim, uint32_t slot, const sw_command *command, sw_error *error)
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

static sw_status set_water(const sw_sim *sim, sw_body_state *state, const char *name,
                           sw_error *error)
{
    state->water = name[0] != '\0' ? sw_water_find(sw_world_water(sim->world), name) : 0;
    if (name[0] != '\0' && state->water == 0) {
        return sw_fail(error, SW_NOT_FOUND, "no water is named \"%s\"", name);
    }
    return SW_OK;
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

sw_status sw_do_spawn(sw_sim *sim, const sw_spawn *spawn, sw_body_id *id, sw_error *error)
{
    sw_bodies *bodies = &sim->bodies;
    const sw_model *model;
    SW_TRY(sw_world_need_model(sim->world, spawn->model, &model, error));
    sw_body_state state = sw_state_default(model->id);
    sw_state_set_fields(&sw_spawn_schema, spawn, &state);
    SW_TRY(set_water(sim, &state, spawn->water, error));
    SW_TRY(sw_state_check(&state, error));
    const bool pinned = spawn->region[0] != '\0';
    sw_region_id region = sw_region_at(sim->settings, state.position);
    if (pinned) {
        SW_TRY(sw_region_find(sim->settings, spawn->region, &region, error));
    }
    const uint32_t slot = spawn->id != 0 ? SW_SLOT_OF(spawn->id) : sw_bodies_vacancy(bodies);
    if (slot >= SW_MAX_BODIES) {
        return sw_fail_no_vacancy(bodies, error);
    }
    if (spawn->id != 0 ? !sw_bodies_add_as(bodies, spawn->id, model, &state, spawn->name)
                       : !sw_bodies_add(bodies, slot, model, &state, spawn->name)) {
        return sw_fail_memory(error);
    }
    bodies->meta[slot].cohesion = sw_bodies_cohesion_group(bodies, spawn->cohesion);
    bodies->meta[slot].region = region;
    bodies->meta[slot].pinned = pinned;
    sw_start_gear(sim, slot, NULL);
    sw_bodies_note_jump(&sim->bodies, slot);
    *id = bodies->slots[slot].id;
    return SW_OK;
}

sw_status sw_do_place(sw_sim *sim, uint32_t slot, const sw_place *place, sw_error *error)
{
    const uint32_t pose = SW_PLACE_POSITION | SW_PLACE_ROTATION;
    if (place->set == 0) {
        return sw_fail(error, SW_INVALID,
                       "`set` must choose among position, rotation, velocity and spin");
    }
    sw_body_state state = sim->bodies.states[slot];
    sw_state_set_fields(&sw_place_schema, place, &state);
    if (place->teleport && (sim->bodies.meta[slot].joint_count > 0 ||
                            sw_aboard_may_be_any(&sim->commands.cargo, &sim->bodies, slot))) {
        return sw_do_teleport(sim, slot, &state, place->set, error);
    }
    if (state.carrier != 0 && (place->set & pose)) {
        sw_rider_board(&state, state.carrier, &sim->bodies.states[SW_SLOT_OF(state.carrier)]);
    }
    SW_TRY(keep(sim, slot, &state, error));
    if (sim->bodies.slots[slot].model->walks) {
        sw_person_let_go(&sim->bodies.slots[slot].extension->person);
        sw_bodies_disturb(&sim->bodies, slot);
    }
    if (place->teleport) {
        sw_bodies_note_jump(&sim->bodies, slot);
    } else if (place->set & pose) {
        sim->commands.cargo.indexed = false;
    }
    return SW_OK;
}

sw_status sw_do_model(sw_sim *sim, uint32_t slot, const char *name, sw_error *error)
{
    const sw_model *model;
    SW_TRY(sw_world_need_model(sim->world, name, &model, error));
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
    sim->commands.cargo.indexed = false;
    return SW_OK;
}

static bool is_older_version(const sw_slot *body, const sw_model *latest)
{
    return body->id != 0 && body->model != latest &&
           sw_name_compare(body->model->def->name, latest->def->name) == 0;
}

sw_status sw_do_update_bodies(sw_sim *sim, const char *name, sw_error *error)
{
    sw_bodies *bodies = &sim->bodies;
    const sw_model *model;
    SW_TRY(sw_world_need_model(sim->world, name, &model, error));
    /* Only this can fail, and an empty extension changes nothing. */
    for (uint32_t slot = 0; sw_model_is_extended(model) && slot < bodies->slot_count; slot++) {
        if (is_older_version(&bodies->slots[slot], model) &&
            !sw_bodies_give_extension(bodies, slot)) {
            return sw_fail_memory(error);
        }
    }
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        if (is_older_version(&bodies->slots[slot], model)) {
            SW_TRY(sw_do_model(sim, slot, name, error));
        }
    }
    return SW_OK;
}

sw_status sw_do_pin(sw_sim *sim, uint32_t slot, const char *name, sw_error *error)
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

sw_status sw_do_bind_water(sw_sim *sim, uint32_t slot, const char *name, sw_error *error)
{
    sw_body_state state = sim->bodies.states[slot];
    SW_TRY(set_water(sim, &state, name, error));
    return keep(sim, slot, &state, error);
}

sw_status sw_do_set_fields(sw_sim *sim, uint32_t slot, const sw_command *command, sw_error *error)
{
    const sw_schema schema = sw_command_schema(sw_command_type_of(command->kind));
    sw_body_state state = sim->bodies.states[slot];
    sw_state_set_fields(&schema, command, &state);
    state.mass += 0.0F; /* never -0 */
    sw_person_note_controls(sim->bodies.slots[slot].model, &sim->bodies.states[slot].controls,
                            &state.controls, sim->bodies.slots[slot].extension);
    if (command->kind == SW_COMMAND_MOTION) {
        /* It may now be disabled, or dynamic with nothing to float by. */
        sim->bodies.spans_stale = sim->bodies.lists_stale = true;
    }
    return keep(sim, slot, &state, error);
}
