/* A simulation's life, and what can be asked of it. */
#include <stdlib.h>
#include <string.h>

#include "kernel/body/flood/detail.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/sized.h"
#include "sim/commands/handlers.h"

#define MAX_COHESION_RANGE 100.0f /* metres */

void sw_sim_def_init(sw_sim_def *def, uint32_t size)
{
    const sw_sim_def full = {.threads = 1};
    sw_sized_give(def, size, &full, sizeof full);
}

static sw_status start_parts(sw_sim *sim, const sw_sim_def *def, const uint64_t *tick,
                             sw_error *error)
{
    sw_sim_def full = sw_sim_def_default();
    SW_TRY(sw_sized_take(&full, sizeof full, def, error));
    sim->tick = tick ? *tick : full.start_tick;
    if (sim->tick >= SW_MAX_TICK) {
        return sw_fail(error, SW_LIMIT, "the first tick must be below 2^52");
    }
    SW_TRY(sw_world_commit(sim->world, error));
    SW_TRY(sw_workers_create(full.threads, &sim->workers, error));
    sim->bodies.next_tick = sim->tick + 1;
    sw_events_begin(&sim->events, sim->tick + 1);
    const sw_contact_context context = {sim->world,        &sim->bodies,  &sim->joints,
                                        &sim->broad_phase, &sim->islands, &sim->events,
                                        sim->workers};
    sim->contacts = sw_contacts_create(context, full.threads);
    if (!sim->contacts || !sw_history_start(&sim->history, sim->settings, sim->tick)) {
        return sw_fail_memory(error);
    }
    return SW_OK;
}

sw_status sw_sim_open(sw_world *world, const sw_sim_def *def, const uint64_t *tick, sw_sim **sim,
                      sw_error *error)
{
    *sim = NULL;
    if (!world || sw_world_item_count(world) == 0) {
        sw_world_destroy(world);
        return sw_fail(error, SW_INVALID, "there is no world to simulate");
    }
    sw_sim *opened = calloc(1, sizeof *opened);
    if (!opened) {
        sw_world_destroy(world);
        return sw_fail_memory(error);
    }
    opened->world = world;
    opened->settings = sw_world_settings(world);
    const sw_status status = start_parts(opened, def, tick, error);
    if (status != SW_OK) {
        sw_sim_destroy(opened);
        return status;
    }
    *sim = opened;
    return SW_OK;
}

sw_status sw_sim_begin(sw_sim *sim, sw_error *error)
{
    sw_bodies *bodies = &sim->bodies;
    if (!sw_bodies_list(bodies) ||
        !sw_islands_form(&sim->islands, bodies, &sim->joints, &sim->broad_phase) ||
        !sw_contacts_prepare(sim->contacts)) {
        return sw_fail_memory(error);
    }
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        bodies->slots[slot].disturbed_tick = sim->tick;
        bodies->slots[slot].teleported_tick = sim->tick;
    }
    sim->joints.changed_tick = sim->tick;
    bodies->spans_stale = true;
    bodies->lists_stale = true; /* so that the first step looks for models that cannot float */
    return sw_sim_commit_tick(sim) ? SW_OK : sw_fail_memory(error);
}

/* In an empty table, the scene's body number `ordinal` (from 1) takes the slot before that. */
static sw_body_id scene_id(const sw_sim *sim, uint64_t ordinal)
{
    return ordinal != 0 ? sim->bodies.slots[ordinal - 1].id : 0;
}

static sw_status locate(sw_status status, const char *list, uint32_t index, sw_error *error)
{
    if (status != SW_OK) {
        sw_error_locate(error, "%s[%u]", list, index);
    }
    return status;
}

static sw_status place_scene(sw_sim *sim, sw_error *error)
{
    const sw_scene *scene = sw_world_scene(sim->world);
    const sw_step step = sw_sim_next_step(sim);
    sw_bodies *bodies = &sim->bodies;
    uint64_t id;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        SW_TRY(locate(sw_do_spawn(sim, &scene->bodies[i].spawn, &id, error), "bodies", i, error));
        sw_start_gear(sim, i, &scene->bodies[i].channels);
        bodies->reports[i].flotation =
            sw_step_flotation(&step, bodies->slots[i].model, &bodies->states[i]);
    }
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const sw_body_id carrier = scene_id(sim, scene->bodies[i].carrier);
        if (carrier != 0) {
            SW_TRY(locate(sw_riders_board(&sim->bodies, i, carrier, error), "bodies", i, error));
        }
    }
    for (uint32_t i = 0; i < scene->joint_count; i++) {
        sw_joint_def joint = scene->joints[i];
        joint.bodies[0] = scene_id(sim, joint.bodies[0]);
        joint.bodies[1] = scene_id(sim, joint.bodies[1]);
        SW_TRY(locate(sw_do_join(sim, &joint, &id, error), "joints", i, error));
    }
    return sw_sim_begin(sim, error);
}

sw_status sw_sim_create(sw_world *world, const sw_sim_def *def, sw_sim **sim, sw_error *error)
{
    SW_TRY(sw_sim_open(world, def, NULL, sim, error));
    const sw_status status = place_scene(*sim, error);
    if (status != SW_OK) {
        sw_sim_destroy(*sim);
        *sim = NULL;
    }
    return status;
}

void sw_sim_destroy(sw_sim *sim)
{
    if (!sim) {
        return;
    }
    sw_workers_destroy(sim->workers);
    sw_contacts_destroy(sim->contacts);
    sw_history_free(&sim->history);
    sw_islands_free(&sim->islands);
    sw_broad_phase_free(&sim->broad_phase);
    sw_command_queue_free(&sim->commands);
    sw_bodies_free(&sim->bodies);
    free(sim->joints.at);
    free(sim->occupants.at);
    free(sim->riders.at);
    sw_events_free(&sim->events);
    sw_world_destroy(sim->world);
    free(sim);
}

void sw_sim_remove_body(sw_sim *sim, uint32_t slot)
{
    sw_riders_leave(&sim->bodies, slot);
    sw_riders_release(&sim->bodies, slot);
    sw_joints_remove_from(&sim->joints, &sim->bodies, slot);
    sw_bodies_remove(&sim->bodies, slot);
}

const sw_event *sw_sim_events(const sw_sim *sim, size_t *count)
{
    *count = sim->events.list.count;
    return sim->events.list.at;
}

uint64_t sw_sim_tick(const sw_sim *sim)
{
    return sim->tick;
}

const sw_world *sw_sim_world(const sw_sim *sim)
{
    return sim->world;
}

sw_status sw_sim_body(const sw_sim *sim, sw_body_id id, sw_body *body, sw_error *error)
{
    uint32_t slot;
    SW_TRY(sw_bodies_need(&sim->bodies, id, &slot, error));
    *body = sw_bodies_describe(&sim->bodies, slot);
    return SW_OK;
}

bool sw_sim_next_body(const sw_sim *sim, size_t *cursor, sw_body *body)
{
    while (*cursor < sim->bodies.slot_count) {
        const uint32_t slot = (uint32_t)(*cursor)++;
        if (sim->bodies.slots[slot].id != 0) {
            *body = sw_bodies_describe(&sim->bodies, slot);
            return true;
        }
    }
    return false;
}

sw_status sw_sim_body_detail(const sw_sim *sim, sw_body *body, sw_body_detail *detail,
                             uint32_t size, sw_error *error)
{
    uint32_t slot;
    SW_TRY(sw_bodies_need(&sim->bodies, body->id, &slot, error));
    const sw_slot *found = &sim->bodies.slots[slot];
    return sw_body_add_detail(body, found->model, found->extension, detail, size, error);
}

sw_body_id sw_sim_find_body(const sw_sim *sim, const char *name)
{
    const sw_bodies *bodies = &sim->bodies;
    const uint64_t hash = sw_name_hash(name);
    for (uint32_t slot = 0; hash != 0 && slot < bodies->slot_count; slot++) {
        if (bodies->meta[slot].name_hash == hash && strcmp(bodies->slots[slot].name, name) == 0) {
            return bodies->slots[slot].id;
        }
    }
    return 0;
}

bool sw_sim_next_joint(const sw_sim *sim, size_t *cursor, sw_joint *joint)
{
    if (*cursor >= sim->joints.count) {
        return false;
    }
    *joint = sw_joint_describe(&sim->bodies, &sim->joints.at[(*cursor)++]);
    return true;
}

uint64_t sw_sim_joints_changed_tick(const sw_sim *sim)
{
    return sim->joints.changed_tick;
}

sw_body_table sw_sim_table(const sw_sim *sim)
{
    return sw_bodies_table(&sim->bodies);
}

sw_sim_stats sw_sim_statistics(const sw_sim *sim)
{
    sw_sim_stats stats = {.bodies = sim->bodies.count,
                          .joints = (uint32_t)sim->joints.count,
                          .islands = sim->islands.solved.island_count,
                          .commands_refused = sim->commands.refused,
                          .bodies_lost = sim->bodies.lost_count,
                          .events_dropped = sim->events.dropped,
                          .handovers = sim->islands.handovers,
                          .contacts_cut = sim->broad_phase.pairs_cut};
    memcpy(stats.phase_ns, sim->progress.phase_ns, sizeof stats.phase_ns);
    sw_contacts_count(sim->contacts, &stats);
    return stats;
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

sw_status sw_sim_authority(const sw_sim *sim, sw_body_id id, sw_authority *authority,
                           sw_error *error)
{
    uint32_t slot;
    SW_TRY(sw_bodies_need(&sim->bodies, id, &slot, error));
    *authority = sw_islands_authority(&sim->islands, sim->settings, &sim->bodies, slot);
    return SW_OK;
}

const sw_contact *sw_sim_contacts(const sw_sim *sim, size_t *count)
{
    return sw_contacts_points(sim->contacts, count);
}

void sw_sim_set_listener(sw_sim *sim, const sw_sim_listener *listener)
{
    sim->listener = listener ? *listener : (sw_sim_listener){0};
}

void sw_sim_parallel(sw_sim *sim, size_t count, void (*task)(void *user, size_t index), void *user)
{
    sw_workers_run(sim->workers, count, task, user);
}
