/* One tick. */
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "sim/casualties.h"
#include "sim/contacts/contacts.h"
#include "sim/gusts.h"
#include "sim/interiors.h"
#include "sim/riders.h"
#include "sim/state.h"
#include "sim/support/clock.h"
#include "sim/swift.h"

static void name_models_that_cannot_float(sw_sim *sim)
{
    const sw_bodies *bodies = &sim->bodies;
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        const sw_model *model = bodies->slots[slot].model;
        if (model && model->float_mode == SW_FLOAT_NONE &&
            bodies->states[slot].motion == SW_MOTION_DYNAMIC &&
            sw_keymap_get(&sim->sinkers, model->id) == SW_NONE &&
            sw_keymap_put(&sim->sinkers, model->id, slot)) {
            sw_sim_report_body(sim, SW_EVENT_CANNOT_FLOAT, slot, 0);
        }
    }
}

static bool run_commands(sw_sim *sim)
{
    sim->events.count = 0;
    if (!sw_command_queue_run(sim) || !sw_contacts_prepare(sim)) {
        return false;
    }
    sw_joints_sweep(&sim->joints);
    if (sim->bodies.lists_stale) {
        name_models_that_cannot_float(sim);
        return sw_bodies_list(&sim->bodies);
    }
    return true;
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
    sw_step_and_weigh(&step, jobs, end - first, inertias);
    /* The broad phase takes each body's measure while that is still in the cache. */
    for (size_t i = first; i < end; i++) {
        sim->bodies.slots[order[i].index].touching = false;
        if (jobs[i - first].report->swift) {
            sw_swift_show_path(sim, order[i].index);
        }
        sw_broad_phase_measure(sim, order[i].index);
    }
}

/* Water and gravity act on every body as if it were alone. Most are, and keep this result. */
static bool move_alone(sw_sim *sim)
{
    if (!sw_broad_phase_open(sim)) {
        return false;
    }
    sw_riders_weigh(sim);
    sw_swift_tether(sim);
    sw_workers_run_chunks(sim->workers, sim->bodies.uncarried.count, move_chunk, sim);
    sw_gusts_wake(sim);
    return true;
}

static bool form_islands(sw_sim *sim)
{
    return sw_broad_phase_find_neighbours(sim) && sw_interiors_shelter(sim) && sw_swift_aim(sim) &&
           sw_broad_phase_find_pairs(sim) && sw_islands_form(sim);
}

static bool solve_contacts(sw_sim *sim)
{
    if (!sw_contacts_solve(sim)) {
        return false;
    }
    sw_swift_settle(sim);
    sw_riders_carry(sim);
    sw_interiors_note_displacement(sim);
    return sw_contacts_sense(sim);
}

static void report_water_events(sw_sim *sim)
{
    const sw_bodies *bodies = &sim->bodies;
    const sw_step step = sw_sim_next_step(sim);
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        for (uint32_t kinds = bodies->reports[slot].events; kinds != 0; kinds &= kinds - 1) {
            const sw_step_job job = sw_bodies_job(bodies, slot);
            const sw_event_kind kind = (sw_event_kind)__builtin_ctz(kinds);
            sw_sim_report(sim, sw_step_event(&step, &job, bodies->slots[slot].id, kind));
            sim->stats.bodies_lost += kind == SW_EVENT_LOST;
        }
    }
}

static void remove_lost_bodies(sw_sim *sim)
{
    for (uint32_t slot = 0; slot < sim->bodies.slot_count; slot++) {
        if (sim->bodies.reports[slot].events & 1U << SW_EVENT_LOST) {
            sw_sim_remove_body(sim, slot);
        }
    }
}

/* The states that the step has made become the present ones. */
static bool advance(sw_sim *sim)
{
    const uint64_t lost_before = sim->stats.bodies_lost;
    report_water_events(sim);
    sw_casualties_report(sim);
    sw_bodies_advance(&sim->bodies);
    if (sim->stats.bodies_lost != lost_before) {
        remove_lost_bodies(sim);
    }
    sw_joints_sweep(&sim->joints);
    sim->tick++;
    return sw_sim_seal(sim);
}

static void end_phase(sw_sim *sim, sw_phase phase, uint64_t *began)
{
    const uint64_t now = sw_now_ns();
    sim->stats.phase_ns[phase] = now - *began;
    *began = now;
}

static sw_status enough_memory(bool succeeded, sw_error *error)
{
    return succeeded ? SW_OK : sw_fail_memory(error);
}

sw_status sw_sim_step(sw_sim *sim, sw_error *error)
{
    if (sim->tick >= SW_MAX_TICK) {
        return sw_fail(error, SW_LIMIT, "the clock has reached its limit of 2^52 ticks");
    }
    if (sim->mid_step) {
        return sw_fail(error, SW_INVALID,
                       "an earlier step failed, so this simulation cannot go on");
    }
    sim->mid_step = true;
    uint64_t began = sw_now_ns();

    SW_TRY(enough_memory(run_commands(sim), error));
    end_phase(sim, SW_PHASE_COMMANDS, &began);

    SW_TRY(enough_memory(move_alone(sim), error));
    end_phase(sim, SW_PHASE_FORCES, &began);

    SW_TRY(enough_memory(form_islands(sim), error));
    end_phase(sim, SW_PHASE_ISLANDS, &began);

    SW_TRY(enough_memory(solve_contacts(sim), error));
    end_phase(sim, SW_PHASE_CONTACTS, &began);

    SW_TRY(enough_memory(advance(sim), error));
    end_phase(sim, SW_PHASE_HISTORY, &began);

    sim->mid_step = false;
    if (sim->journal.stepped) {
        sim->journal.stepped(sim->journal.user, sim);
    }
    end_phase(sim, SW_PHASE_JOURNAL, &began);
    return SW_OK;
}

bool sw_sim_is_whole(const sw_sim *sim)
{
    return !sim->mid_step;
}

const char *sw_phase_name(sw_phase phase)
{
    static const char *const names[SW_PHASE_COUNT] = {"commands", "forces",  "islands",
                                                      "contacts", "history", "journal"};
    return names[phase];
}
