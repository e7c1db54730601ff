/* One tick. Each phase gives false if memory ran out. */
#include "kernel/error.h"
#include "sim/body_events.h"
#include "sim/state.h"
#include "sim/support/clock.h"
#include "sim/wind_wake.h"

/* Until the bodies move, only commands have disturbed any. */
static bool list_commanded(sw_sim *sim)
{
    const sw_bodies *bodies = &sim->bodies;
    sim->commanded.count = 0;
    for (uint32_t slot = 0; sim->commands.due.count > 0 && slot < bodies->slot_count; slot++) {
        if (bodies->change_marks[slot] == (uint8_t)bodies->next_tick &&
            sw_bodies_is_disturbed(bodies, slot) && !SW_LIST_PUSH(sim->commanded, slot)) {
            return false;
        }
    }
    return true;
}

static bool run_commands(sw_sim *sim)
{
    sw_events_begin(&sim->events, sim->tick + 1);
    sw_values_forget_changes(&sim->values);
    if (!sw_command_queue_run(sim) || !sw_contacts_prepare(sim->contacts) ||
        (sim->bodies.holdings && !list_commanded(sim))) {
        return false;
    }
    sw_joints_compact(&sim->joints);
    if (sim->bodies.lists_stale) {
        sw_report_unfloatable(&sim->events, &sim->bodies);
        return sw_bodies_list(&sim->bodies);
    }
    return true;
}

static inline __attribute__((always_inline)) void prefetch_body(const sw_sim *sim, uint32_t slot)
{
    __builtin_prefetch(&sim->bodies.slots[slot].extension);
    __builtin_prefetch(&sim->bodies.meta[slot].loaded);
    __builtin_prefetch(&sim->broad_phase.proxies.at[slot]);
    __builtin_prefetch(&sim->broad_phase.grid.cubes.at[slot]);
}

static void move_chunk(void *user, size_t first, size_t end)
{
    sw_sim *sim = user;
    const sw_keyed *order = sim->bodies.uncarried.at;
    const sw_step step = sw_sim_next_step(sim);
    sw_step_job jobs[SW_CHUNK];
    sw_inertia *inertias[SW_CHUNK];
    for (size_t i = first; i < end; i++) {
        const uint32_t slot = order[i].index;
        sim->bodies.slots[slot].sheltered = false;
        jobs[i - first] = sw_bodies_job(&sim->bodies, slot);
        inertias[i - first] = sw_contacts_inertia(sim->contacts, slot);
    }
    sw_step_with_inertia(&step, jobs, end - first, inertias);
    /* The broad phase measures each body while that is still in the cache. */
    for (size_t i = first; i < end; i++) {
        sim->bodies.slots[order[i].index].touching = false;
        if (i + SW_CHUNK < sim->bodies.uncarried.count) {
            prefetch_body(sim, order[i + SW_CHUNK].index);
        }
        if (jobs[i - first].report->fast && !sim->bodies.meta[order[i].index].walking) {
            sw_fast_bodies_add(&sim->fast_bodies, &step, &sim->bodies, order[i].index);
        }
        sw_broad_phase_measure(&sim->broad_phase, order[i].index);
    }
}

/* Water and gravity act on every body as if it were alone. Most are, and keep this result. */
static bool move_alone(sw_sim *sim)
{
    const sw_step step = sw_sim_next_step(sim);
    if (!sw_people_weigh(&sim->people, &sim->bodies, &sim->joints) ||
        !sw_broad_phase_open(&sim->broad_phase, sim->world, &sim->bodies) ||
        !sw_riders_weigh(&sim->riders, &step, &sim->bodies)) {
        return false;
    }
    sw_fast_bodies_tether(&sim->bodies, &sim->joints);
    sw_workers_run_chunks(sim->workers, sim->bodies.uncarried.count, move_chunk, sim);
    sw_wake_in_wind(&step, &sim->bodies);
    return true;
}

static bool form_islands(sw_sim *sim)
{
    const sw_step step = sw_sim_next_step(sim);
    sw_broad_phase *broad = &sim->broad_phase;
    if (!sw_broad_phase_find_neighbours(broad) ||
        !sw_interiors_shelter(&sim->occupants, &step, &sim->bodies, broad, sim->contacts) ||
        !sw_fast_bodies_cast(&sim->fast_bodies, &step, broad)) {
        return false;
    }
    sw_people_lean(&sim->people, &step, &sim->bodies);
    if (!sw_broad_phase_find_pairs(broad) ||
        !sw_islands_form(&sim->islands, &sim->bodies, &sim->joints, broad)) {
        return false;
    }
    sw_islands_assign_regions(&sim->islands, &step, &sim->bodies);
    sw_islands_report_split_joints(&sim->islands, &sim->joints, &sim->bodies, &sim->events);
    return sw_islands_apply_test(&sim->islands, broad);
}

static bool solve_contacts(sw_sim *sim)
{
    const sw_step step = sw_sim_next_step(sim);
    if (!sw_contacts_solve(sim->contacts, &step)) {
        return false;
    }
    sw_fast_bodies_finish(&sim->fast_bodies, &step, &sim->bodies);
    if (!sw_people_step(&sim->people, &step, &sim->bodies, &sim->broad_phase, sim->contacts,
                        sim->workers)) {
        return false;
    }
    sw_riders_carry(&sim->riders, &step, &sim->bodies);
    sw_interiors_note_displacement(&sim->occupants, &sim->bodies);
    return sw_contacts_sense(sim->contacts);
}

static void remove_lost_bodies(sw_sim *sim)
{
    for (uint32_t slot = 0; slot < sim->bodies.slot_count; slot++) {
        if (sw_step_is_lost(&sim->bodies.reports[slot])) {
            sw_sim_remove_body(sim, slot);
            sim->bodies.lost_count++;
        }
    }
}

/* The states that the step has made become the present ones. */
static bool advance(sw_sim *sim)
{
    const sw_step step = sw_sim_next_step(sim);
    const uint32_t lost = sw_report_body_events(&sim->events, &step, &sim->bodies);
    sw_bodies_advance(&sim->bodies);
    if (lost > 0) {
        remove_lost_bodies(sim);
    }
    sw_joints_compact(&sim->joints);
    sim->tick++;
    return sw_sim_commit_tick(sim);
}

/* The state is that of a whole tick again, and may be recorded. */
static bool tell_listener(sw_sim *sim)
{
    sim->progress.mid_step = false;
    if (sim->listener.stepped) {
        sim->listener.stepped(sim->listener.user, sim);
    }
    return true;
}

static sw_status begin_step(sw_sim *sim, sw_error *error)
{
    if (sim->tick >= SW_MAX_TICK) {
        return sw_fail(error, SW_LIMIT, "the clock has reached its limit of 2^52 ticks");
    }
    if (sim->progress.mid_step) {
        return sw_fail(error, SW_INVALID,
                       "an earlier step failed, so this simulation cannot go on");
    }
    SW_ASSERT(sim->bodies.next_tick == sim->tick + 1);
    sim->progress.mid_step = true;
    sim->progress.began_ns = sw_now_ns();
    return SW_OK;
}

static sw_status run_phase(sw_sim *sim, sw_phase phase, bool (*run)(sw_sim *), sw_error *error)
{
    if (!run(sim)) {
        return sw_fail_memory(error);
    }
    const uint64_t now = sw_now_ns();
    sim->progress.phase_ns[phase] = now - sim->progress.began_ns;
    sim->progress.began_ns = now;
    return SW_OK;
}

sw_status sw_sim_step(sw_sim *sim, sw_error *error)
{
    SW_TRY(begin_step(sim, error));
    SW_TRY(run_phase(sim, SW_PHASE_COMMANDS, run_commands, error));
    SW_TRY(run_phase(sim, SW_PHASE_FORCES, move_alone, error));
    SW_TRY(run_phase(sim, SW_PHASE_ISLANDS, form_islands, error));
    SW_TRY(run_phase(sim, SW_PHASE_CONTACTS, solve_contacts, error));
    SW_TRY(run_phase(sim, SW_PHASE_HISTORY, advance, error));
    return run_phase(sim, SW_PHASE_JOURNAL, tell_listener, error);
}

bool sw_sim_is_whole(const sw_sim *sim)
{
    return !sim->progress.mid_step;
}

const char *sw_phase_name(sw_phase phase)
{
    static const char *const names[SW_PHASE_COUNT] = {"commands", "forces",  "islands",
                                                      "contacts", "history", "journal"};
    return names[phase];
}
