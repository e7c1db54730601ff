/* A simulation's life: from a world's scene or a saved state to its end. */
#include <stdlib.h>

#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/sized.h"
#include "sim/commands/handlers.h"
#include "sim/store/saved_state.h"

#define MAX_COHESION_RANGE 100.0f /* metres */

void sw_sim_def_init(sw_sim_def *def, uint32_t size)
{
    const sw_sim_def full = {.threads = 1};
    sw_sized_give(def, size, &full, sizeof full);
}

static sw_status start_parts(sw_sim *sim, const sw_sim_def *def, const sw_contacts *lender,
                             sw_error *error)
{
    sw_sim_def full = sw_sim_def_default();
    SW_TRY(sw_sized_take(&full, sizeof full, def, error));
    sim->settings = sw_world_settings(sim->world);
    sim->tick = full.start_tick;
    SW_TRY(sw_world_commit(sim->world, error));
    SW_TRY(sw_workers_create(full.threads, &sim->workers, error));
    const sw_contact_context context = {sim->world,        &sim->bodies,  &sim->joints,
                                        &sim->broad_phase, &sim->islands, &sim->events,
                                        sim->workers,      lender};
    sim->contacts = sw_contacts_create(context, full.threads);
    sim->past_index = calloc(1, sizeof *sim->past_index);
    return sim->contacts && sim->past_index ? SW_OK : sw_fail_memory(error);
}

/* Derives the rest once the first bodies and joints are in. */
static sw_status begin(sw_sim *sim, sw_error *error)
{
    sw_bodies *bodies = &sim->bodies;
    const sw_settings *keeping =
        sim->borrows ? &(sw_settings){.tick_rate = sim->settings->tick_rate} : sim->settings;
    if (!sw_history_start(&sim->history, keeping, sim->tick) || !sw_bodies_list(bodies) ||
        !sw_islands_form(&sim->islands, bodies, &sim->joints, &sim->broad_phase) ||
        !sw_contacts_prepare(sim->contacts)) {
        return sw_fail_memory(error);
    }
    bodies->next_tick = sim->joints.changed_tick = sim->tick;
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        sw_bodies_note_jump(bodies, slot);
    }
    bodies->lists_stale = true; /* so that the first step looks for models that cannot float */
    sw_events_begin(&sim->events, sim->tick + 1);
    return sw_sim_commit_tick(sim) ? SW_OK : sw_fail_memory(error);
}

/* In an empty table, the scene's body number `ordinal` (from 1) takes the slot before that. */
static sw_body_id scene_id(const sw_sim *sim, uint64_t ordinal)
{
    return ordinal != 0 ? sim->bodies.slots[ordinal - 1].id : 0;
}

/* `item` and `id` are both 0 for the world. */
static sw_status give_values(sw_sim *sim, uint32_t item, sw_body_id id, sw_error *error)
{
    const sw_values *given = &sw_world_scene(sim->world)->values;
    const sw_holder_kind kind = id != 0 ? SW_HOLDER_BODY : SW_HOLDER_WORLD;
    sw_value value;
    for (size_t cursor = 0; sw_values_next(given, kind, item, &cursor, &value);) {
        value.id = id;
        SW_TRY(sw_values_set(&sim->values, &value, sim->tick, error));
    }
    return SW_OK;
}

static sw_status place_scene(sw_sim *sim, sw_error *error)
{
    if (sim->tick >= SW_MAX_TICK) {
        return sw_fail(error, SW_LIMIT, "the first tick must be below 2^52");
    }
    const sw_scene *scene = sw_world_scene(sim->world);
    const sw_step step = sw_sim_next_step(sim);
    sw_bodies *bodies = &sim->bodies;
    uint64_t id;
    SW_TRY(give_values(sim, 0, 0, error));
    if (!sw_bodies_reserve(bodies, scene->body_count)) {
        return sw_fail_memory(error);
    }
    for (uint32_t i = 0; i < scene->body_count; i++) {
        SW_TRY(sw_locate(sw_do_spawn(sim, &scene->bodies[i].spawn, &id, error), error, "bodies[%u]",
                         i));
        SW_TRY(
            sw_locate(give_values(sim, scene->bodies[i].item, id, error), error, "bodies[%u]", i));
        sw_start_gear(sim, i, &scene->bodies[i].channels);
        bodies->reports[i].flotation =
            sw_step_flotation(&step, bodies->slots[i].model, &bodies->states[i]);
    }
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const sw_body_id carrier = scene_id(sim, scene->bodies[i].carrier);
        if (carrier != 0) {
            SW_TRY(sw_locate(sw_riders_board(&sim->bodies, i, carrier, error), error, "bodies[%u]",
                             i));
        }
    }
    for (uint32_t i = 0; i < scene->joint_count; i++) {
        sw_joint_def joint = scene->joints[i];
        joint.bodies[0] = scene_id(sim, joint.bodies[0]);
        joint.bodies[1] = scene_id(sim, joint.bodies[1]);
        SW_TRY(sw_locate(sw_do_join(sim, &joint, &id, error), error, "joints[%u]", i));
    }
    return SW_OK;
}

static sw_status load_state(sw_sim *sim, sw_reader reader, sw_error *error)
{
    sw_saved_state saved;
    const sw_status status = sw_saved_state_read(sim->world, reader, &saved, error);
    sim->tick = saved.tick;
    sim->bodies = saved.bodies;
    sim->joints = saved.joints;
    sim->values = saved.values;
    SW_TRY(status);
    if (saved.has_contacts && !sw_contacts_read(sim->contacts, &saved.contacts)) {
        return sw_fail_memory(error);
    }
    if (saved.contacts.failed || saved.contacts.at != reader.size) {
        return sw_fail(error, SW_MALFORMED, "saved state: it is cut short or damaged near byte %zu",
                       saved.contacts.at);
    }
    return SW_OK;
}

static sw_status start(sw_sim *sim, const sw_sim_def *def, const sw_reader *saved, sw_error *error)
{
    SW_TRY(start_parts(sim, def, NULL, error));
    SW_TRY(saved ? load_state(sim, *saved, error) : place_scene(sim, error));
    sw_world_drop_scene(sim->world);
    return begin(sim, error);
}

/* From a saved state, or with NULL from the world's scene. Takes the world, even on failure. */
static sw_status create(sw_world *world, const sw_sim_def *def, const sw_reader *saved,
                        sw_sim **sim, sw_error *error)
{
    const bool empty = !world || sw_world_item_count(world) == 0;
    *sim = empty ? NULL : calloc(1, sizeof **sim);
    if (!*sim) {
        sw_world_destroy(world);
        return empty ? sw_fail(error, SW_INVALID, "there is no world to simulate")
                     : sw_fail_memory(error);
    }
    (*sim)->world = world;
    const sw_status status = start(*sim, def, saved, error);
    if (status != SW_OK) {
        sw_sim_destroy(*sim);
        *sim = NULL;
    }
    return status;
}

sw_status sw_sim_create(sw_world *world, const sw_sim_def *def, sw_sim **sim, sw_error *error)
{
    return create(world, def, NULL, sim, error);
}

sw_status sw_sim_restore(sw_world *world, const sw_sim_def *def, const uint8_t *bytes, size_t size,
                         sw_sim **sim, sw_error *error)
{
    return create(world, def, &(sw_reader){.bytes = bytes, .size = size}, sim, error);
}

sw_status sw_sim_create_beside(sw_sim *lender, uint64_t tick, sw_sim **sim, sw_error *error)
{
    sw_sim *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    made->world = lender->world;
    made->borrows = true;
    sw_sim_def def = sw_sim_def_default();
    def.start_tick = tick;
    sw_status status = start_parts(made, &def, lender->contacts, error);
    status = status == SW_OK ? begin(made, error) : status;
    if (status != SW_OK) {
        sw_sim_destroy(made);
        return status;
    }
    *sim = made;
    return SW_OK;
}

void sw_sim_save(const sw_sim *sim, sw_writer *writer)
{
    sw_saved_state_write(sim->world, sim->tick, &sim->bodies, &sim->joints, &sim->values, writer);
    sw_contacts_write(sim->contacts, writer);
}

void sw_sim_destroy(sw_sim *sim)
{
    if (!sim) {
        return;
    }
    sw_workers_destroy(sim->workers);
    sw_contacts_destroy(sim->contacts);
    sw_history_free(&sim->history);
    if (sim->past_index) {
        sw_past_index_free(sim->past_index);
        free(sim->past_index);
    }
    sw_islands_free(&sim->islands);
    sw_broad_phase_free(&sim->broad_phase);
    sw_command_queue_free(&sim->commands);
    sw_bodies_free(&sim->bodies);
    free(sim->joints.at);
    sw_values_free(&sim->values);
    free(sim->occupants.at);
    free(sim->riders.at);
    sw_people_free(&sim->people);
    sw_events_free(&sim->events);
    free(sim->commanded.at);
    if (!sim->borrows) {
        sw_world_destroy(sim->world);
    }
    free(sim);
}

void sw_sim_remove_body(sw_sim *sim, uint32_t slot)
{
    sw_riders_leave(&sim->bodies, slot);
    sw_riders_release(&sim->bodies, slot);
    sw_joints_remove_from(&sim->joints, &sim->bodies, slot);
    sw_values_clear(&sim->values, sw_holder_key_of(SW_HOLDER_BODY, sim->bodies.slots[slot].id));
    sw_bodies_remove(&sim->bodies, slot);
}

sw_status sw_sim_set_cohesion(sw_sim *sim, sw_cohesion_test *test, void *user, float range,
                              sw_error *error)
{
    if (test && !(range >= 0.0f && range <= MAX_COHESION_RANGE)) {
        return sw_fail(error, SW_LIMIT, "a cohesion test's range must be from 0 to %g m",
                       MAX_COHESION_RANGE);
    }
    sim->islands.test = test;
    sim->islands.test_user = user;
    sim->broad_phase.extra_range = test ? range : 0.0f;
    return SW_OK;
}

void sw_sim_set_listener(sw_sim *sim, const sw_sim_listener *listener)
{
    sim->listener = listener ? *listener : (sw_sim_listener){0};
}

void sw_sim_parallel(sw_sim *sim, size_t count, void (*task)(void *user, size_t index), void *user)
{
    sw_workers_run(sim->workers, count, task, user);
}
