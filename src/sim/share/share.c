#include "sim/share/share.h"

#include "kernel/error.h"
#include "sim/state.h"

static void drop_bodies(sw_sim *sim)
{
    SW_LIST_EACH (sw_joint_state, joint, sim->joints) {
        sw_joints_remove(&sim->joints, &sim->bodies, joint);
    }
    sw_joints_compact(&sim->joints);
    for (uint32_t slot = 0; slot < sim->bodies.slot_count; slot++) {
        if (sim->bodies.slots[slot].id != 0) {
            sw_sim_remove_body(sim, slot);
        }
    }
}

sw_status sw_sim_share(sw_sim *sim, sw_territory territory, sw_error *error)
{
    SW_ASSERT(!sim->bodies.holdings && territory <= SW_MAX_TERRITORY);
    if (territory != SW_FIRST_TERRITORY) {
        drop_bodies(sim);
    }
    sim->bodies.next_tick = sim->tick;
    if (!sw_holdings_start(&sim->bodies, territory) || !sw_bodies_list(&sim->bodies) ||
        !sw_islands_form(&sim->islands, &sim->bodies, &sim->joints, &sim->broad_phase)) {
        return sw_fail_memory(error);
    }
    sim->bodies.lists_stale = true; /* so that the first step looks for models that cannot float */
    return sw_sim_commit_tick(sim) ? SW_OK : sw_fail_memory(error);
}

bool sw_sim_is_shared(const sw_sim *sim)
{
    return sim->bodies.holdings != NULL;
}

sw_territory sw_sim_territory(const sw_sim *sim)
{
    return sim->bodies.holdings ? sim->bodies.holdings->territory : 0;
}

sw_share_counts sw_sim_share_counts(const sw_sim *sim)
{
    const sw_holdings *holdings = sim->bodies.holdings;
    const uint32_t own = holdings ? holdings->bodies : sim->bodies.count;
    return (sw_share_counts){own, sim->bodies.count - own,
                             (holdings ? holdings->slots : SW_MAX_BODIES) - own};
}

void sw_sim_set_tap(sw_sim *sim, const sw_sim_listener *tap)
{
    sim->tap = tap ? *tap : (sw_sim_listener){0};
}

/* No slot is so high, and any simulation can say that there is no such body. */
sw_territory sw_sim_holder(const sw_sim *sim, sw_body_id body)
{
    const sw_holdings *holdings = sim->bodies.holdings;
    return holdings && SW_SLOT_OF(body) < SW_MAX_BODIES ? holdings->promised[SW_SLOT_OF(body)]
                                                        : sw_sim_territory(sim);
}

bool sw_sim_holds(const sw_sim *sim, sw_body_id body)
{
    return sw_sim_holder(sim, body) == sw_sim_territory(sim);
}

bool sw_sim_held(const sw_sim *sim, sw_body_id body)
{
    return SW_SLOT_OF(body) >= SW_MAX_BODIES || sw_bodies_holds(&sim->bodies, SW_SLOT_OF(body));
}

bool sw_sim_is_idle(const sw_sim *sim)
{
    return sim->bodies.holdings && sim->bodies.holdings->slots == 0;
}

bool sw_sim_arrived(const sw_sim *sim, sw_body_id body)
{
    const sw_holdings *holdings = sim->bodies.holdings;
    return holdings && SW_SLOT_OF(body) < SW_MAX_BODIES && sw_sim_held(sim, body) &&
           holdings->heard[SW_SLOT_OF(body)] + 1 == (uint32_t)sim->tick;
}

/* A giver's mirror is the only one for as long as the taker has not been heard of. */
sw_claim sw_sim_claim(const sw_sim *sim, sw_body_id body, uint64_t tick)
{
    const sw_holdings *holdings = sim->bodies.holdings;
    const uint32_t slot = SW_SLOT_OF(body);
    if (!holdings || slot >= SW_MAX_BODIES) {
        return SW_CLAIM_HELD;
    }
    const uint64_t handed = holdings->handed[slot];
    if (holdings->promised[slot] == holdings->territory) {
        return tick > handed || handed == 0 ? SW_CLAIM_HELD : SW_CLAIM_PASSING;
    }
    if (handed == 0 || tick <= handed) {
        return handed != 0 ? SW_CLAIM_HELD : SW_CLAIM_NONE;
    }
    return tick <= handed + sim->settings->tick_rate || holdings->heard[slot] == (uint32_t)handed
               ? SW_CLAIM_PASSING
               : SW_CLAIM_NONE;
}

size_t sw_sim_joint_cursor(const sw_sim *sim, sw_joint_id id)
{
    return id != 0 ? SW_LIST_COUNT_UP_TO(sim->joints, id - 1) : 0;
}

void sw_sim_postpone(sw_sim *sim, sw_command_test *test, void *user)
{
    SW_LIST_EACH (sw_waiting, entry, sim->commands.waiting) {
        entry->command.tick += entry->command.tick == sim->tick + 1 && !entry->first &&
                               test(user, &entry->command, entry->ticket);
    }
}

bool sw_sim_add_result(sw_sim *sim, const sw_result *result)
{
    return SW_LIST_PUSH(sim->commands.added, *result);
}
