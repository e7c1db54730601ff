#include "sim/posing.h"

#include <inttypes.h>

#include "kernel/error.h"
#include "sim/commands/handlers.h"
#include "sim/store/saved_state.h"

/* Contacts that were restored would outlive their bodies. */
static bool drop_contacts(sw_sim *sim)
{
    if (sim->posed) {
        return true;
    }
    const sw_contact_context context = {sim->world,        &sim->bodies,  &sim->joints,
                                        &sim->broad_phase, &sim->islands, &sim->events,
                                        sim->workers,      NULL};
    sw_contacts *none = sw_contacts_create(context, 1);
    if (none) {
        sw_contacts_destroy(sim->contacts);
        sim->contacts = none;
        sim->posed = true;
    }
    return sim->posed;
}

sw_status sw_sim_pose_open(sw_sim *sim, sw_error *error)
{
    sw_events_begin(&sim->events, sim->tick + 1);
    sw_values_forget_changes(&sim->values);
    return drop_contacts(sim) ? SW_OK : sw_fail_memory(error);
}

/* A rider whose carrier cannot be is set down. */
static void count_riders(sw_bodies *bodies)
{
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        bodies->meta[slot].rider_count = 0;
    }
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        sw_body_id *carrier = &bodies->states[slot].carrier;
        if (bodies->slots[slot].id == 0 || *carrier == 0) {
            continue;
        }
        if (sw_riders_check(bodies, slot, *carrier, NULL) == SW_OK) {
            bodies->meta[SW_SLOT_OF(*carrier)].rider_count++;
        } else {
            *carrier = 0;
        }
    }
}

/* A saved state needs a region for each body, and a generation for each slot. */
static void fill_in_slots(sw_sim *sim)
{
    sw_bodies *bodies = &sim->bodies;
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        sw_body_meta *meta = &bodies->meta[slot];
        meta->generation += meta->generation == 0;
        if (bodies->slots[slot].id != 0 && meta->region == 0) {
            meta->region = sw_region_at(sim->settings, bodies->states[slot].position);
        }
    }
}

static sw_status commit(sw_sim *sim, sw_error *error)
{
    sw_bodies *bodies = &sim->bodies;
    sw_joints_compact(&sim->joints);
    if (bodies->lists_stale) {
        count_riders(bodies);
        fill_in_slots(sim);
        if (!sw_bodies_list(bodies) ||
            !sw_islands_form(&sim->islands, bodies, &sim->joints, &sim->broad_phase)) {
            return sw_fail_memory(error);
        }
    }
    return sw_sim_commit_tick(sim) ? SW_OK : sw_fail_memory(error);
}

/* One that stalled has wound its rope no shorter than the bodies are apart. */
static void run_winches(sw_sim *sim)
{
    SW_LIST_EACH (sw_joint_state, joint, sim->joints) {
        if (joint->winch_speed > 0.0F && !joint->removed) {
            const sw_joint now = sw_joint_describe(&sim->bodies, joint);
            const double apart =
                sw_v3_length(sw_v3_sub(sw_v3_load(now.ends[0]), sw_v3_load(now.ends[1])));
            const double most = joint->winch_speed / (double)sim->settings->tick_rate;
            const double wound =
                joint->length + sw_clamp((double)joint->winch_length - joint->length, -most, most);
            joint->length = (float)sw_max(wound, sw_min(joint->length, apart));
        }
    }
}

sw_status sw_sim_pose_close(sw_sim *sim, sw_error *error)
{
    SW_ASSERT(sim->posed);
    run_winches(sim);
    sim->tick++;
    return commit(sim, error);
}

sw_status sw_sim_pose_content(sw_sim *sim, const sw_command *command, sw_error *error)
{
    if (command->kind == SW_COMMAND_CHANGE_WATER) {
        sw_change change = command->as.change;
        return sw_do_change_water(sim, &change, error);
    }
    sw_content_id id;
    return command->kind == SW_COMMAND_DEFINE && command->as.content.size > 0
               ? sw_do_define(sim, command->as.content.bytes, command->as.content.size, &id, error)
               : SW_OK;
}

void sw_sim_pose_joints(sw_sim *sim, const sw_command *command)
{
    const sw_command_kind kind = command->kind;
    if (kind == SW_COMMAND_JOIN || kind == SW_COMMAND_UNJOIN || kind == SW_COMMAND_WINCH ||
        kind == SW_COMMAND_MOTOR || kind == SW_COMMAND_PIN || kind == SW_COMMAND_COHESION ||
        kind == SW_COMMAND_SKIP_IDS) {
        sw_command copy = *command;
        sw_result ignored;
        sw_do_command(sim, &copy, &ignored);
        sim->bodies.lists_stale = true;
    } else if (kind == SW_COMMAND_SET_VALUE) {
        sw_do_set_value(sim, &command->as.set_value, NULL);
    } else if (kind == SW_COMMAND_PARCEL) {
        sw_pose_parcel(sim, command->as.content.bytes, command->as.content.size);
    }
}

void sw_sim_pose_removal(sw_sim *sim, uint32_t slot)
{
    sw_bodies *bodies = &sim->bodies;
    if (slot < bodies->slot_count && bodies->slots[slot].id != 0) {
        bodies->meta[slot].rider_count = 0;
        sw_joints_remove_from(&sim->joints, bodies, slot);
        sw_values_clear(&sim->values, sw_holder_key_of(SW_HOLDER_BODY, bodies->slots[slot].id));
        sw_bodies_remove(bodies, slot);
    }
}

static bool add_body(sw_sim *sim, const sw_body *body, const sw_model *model)
{
    sw_sim_pose_removal(sim, SW_SLOT_OF(body->id));
    return sw_bodies_add_as(&sim->bodies, body->id, model, &body->state, body->name);
}

sw_status sw_sim_pose_body(sw_sim *sim, const sw_body *body, const sw_extension *extension,
                           bool jumped, sw_error *error)
{
    sw_bodies *bodies = &sim->bodies;
    const uint32_t slot = SW_SLOT_OF(body->id);
    const sw_model *model = sw_world_model(sim->world, body->state.model);
    if (!model || body->id <= SW_MAX_SLOT || body->id > SW_MAX_ID || slot >= SW_MAX_BODIES) {
        return sw_fail(error, SW_MALFORMED, "body %" PRIu64 " has %s", body->id,
                       model ? "an ID that none can have" : "a model that is unknown");
    }
    const bool is_new = sw_bodies_find(bodies, body->id) == SW_NONE;
    if ((is_new && !add_body(sim, body, model)) ||
        ((extension || sw_model_is_extended(model)) && !sw_bodies_give_extension(bodies, slot))) {
        return sw_fail_memory(error);
    }
    sw_slot *held = &bodies->slots[slot];
    const sw_body_state *before = &bodies->states[slot];
    if (held->model != model || before->motion != body->state.motion ||
        before->carrier != body->state.carrier) {
        bodies->lists_stale = bodies->spans_stale = true;
    }
    held->model = model;
    bodies->states[slot] = body->state;
    if (held->extension) {
        *held->extension = extension ? *extension : (sw_extension){0};
        sw_extension_fit(held->extension, model);
    }
    if (is_new || jumped) {
        sw_bodies_note_jump(bodies, slot);
    }
    return SW_OK;
}

sw_body_state *sw_sim_pose_motion(sw_sim *sim, uint32_t slot)
{
    SW_ASSERT(slot < sim->bodies.slot_count && sim->bodies.slots[slot].id != 0);
    return &sim->bodies.states[slot];
}

void sw_sim_pose_event(sw_sim *sim, const sw_event *event)
{
    sw_events_add(&sim->events, *event);
    sw_joint_state *broken =
        event->kind == SW_EVENT_JOINT_BROKEN ? sw_joints_find(&sim->joints, event->joint) : NULL;
    if (broken) {
        sw_joints_remove(&sim->joints, &sim->bodies, broken);
        sim->bodies.lists_stale = true;
    }
}

/* The table never shrinks, as the pose history still names its slots. */
static sw_status swap_state(sw_sim *sim, sw_saved_state *saved, sw_error *error)
{
    if (saved->tick != sim->tick) {
        return sw_fail(error, SW_MALFORMED, "the checkpoint holds another tick");
    }
    if (!drop_contacts(sim) || !sw_bodies_extend(&saved->bodies, sim->bodies.slot_count)) {
        return sw_fail_memory(error);
    }
    for (uint32_t slot = 0; slot < sim->bodies.slot_count; slot++) {
        saved->bodies.slots[slot].teleported_tick = sim->bodies.slots[slot].teleported_tick;
    }
    const sw_saved_state posed = {
        .bodies = sim->bodies, .joints = sim->joints, .values = sim->values};
    sim->bodies = saved->bodies;
    sim->joints = saved->joints;
    sim->values = saved->values;
    *saved = posed;
    sim->bodies.lists_stale = sim->bodies.spans_stale = true;
    return commit(sim, error);
}

sw_status sw_sim_pose_saved(sw_sim *sim, sw_reader saved, sw_error *error)
{
    sw_saved_state state;
    sw_status status = sw_saved_state_read(sim->world, saved, &state, error);
    if (status == SW_OK) {
        status = swap_state(sim, &state, error);
    }
    sw_saved_state_free(&state);
    return status;
}

void sw_sim_pose_flotation(sw_sim *sim)
{
    const sw_step step = sw_sim_next_step(sim);
    sw_bodies *bodies = &sim->bodies;
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        if (bodies->slots[slot].id != 0) {
            bodies->reports[slot].flotation =
                sw_step_flotation(&step, bodies->slots[slot].model, &bodies->states[slot]);
        }
    }
}
