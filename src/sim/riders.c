#include "sim/riders.h"

#include <inttypes.h>
#include <string.h>

#include "kernel/body/state.h"
#include "kernel/error.h"

static void clear_deck(sw_body_state *state)
{
    const sw_body_state plain = sw_state_default(state->model);
    state->carrier = 0;
    memcpy(state->deck_position, plain.deck_position, sizeof plain.deck_position);
    memcpy(state->deck_rotation, plain.deck_rotation, sizeof plain.deck_rotation);
}

/* `change` is 1 for a rider that has come aboard and -1 for one that has left. */
static void count_rider(sw_sim *sim, uint32_t rider, sw_body_id carrier, int change)
{
    sim->bodies.ledgers[SW_SLOT_OF(carrier)].rider_count += (uint32_t)change;
    sim->bodies.lists_stale = true;
    sw_sim_disturb(sim, SW_SLOT_OF(carrier));
    sw_sim_disturb(sim, rider);
}

sw_status sw_riders_check(const sw_sim *sim, uint32_t rider, sw_body_id carrier, sw_error *error)
{
    const sw_bodies *bodies = &sim->bodies;
    const sw_body_id id = bodies->slots[rider].id;
    uint32_t deck;
    SW_TRY(sw_bodies_need(bodies, carrier, &deck, error));
    if (deck == rider) {
        return sw_fail(error, SW_INVALID, "a body cannot carry itself");
    }
    if (bodies->states[deck].carrier != 0) {
        return sw_fail(error, SW_INVALID, "body %" PRIu64 " is carried, so it cannot carry another",
                       carrier);
    }
    if (bodies->ledgers[rider].rider_count > 0 || bodies->ledgers[rider].joint_count > 0) {
        return sw_fail(error, SW_INVALID,
                       "body %" PRIu64 " has riders or joints, so it cannot be carried", id);
    }
    return SW_OK;
}

sw_status sw_riders_board(sw_sim *sim, uint32_t rider, sw_body_id carrier, sw_error *error)
{
    SW_TRY(sw_riders_check(sim, rider, carrier, error));
    sw_body_state aboard = sim->bodies.states[rider];
    sw_rider_board(&aboard, carrier, &sim->bodies.states[SW_SLOT_OF(carrier)]);
    SW_TRY(sw_state_check(&aboard, error));
    sw_riders_leave(sim, rider);
    sim->bodies.states[rider] = aboard;
    sim->bodies.slots[rider].touching = sim->bodies.slots[rider].sheltered = false;
    count_rider(sim, rider, carrier, 1);
    return SW_OK;
}

void sw_riders_leave(sw_sim *sim, uint32_t rider)
{
    sw_body_state *state = &sim->bodies.states[rider];
    if (state->carrier != 0) {
        count_rider(sim, rider, state->carrier, -1);
        clear_deck(state);
    }
}

void sw_riders_release(sw_sim *sim, uint32_t carrier)
{
    const sw_bodies *bodies = &sim->bodies;
    for (uint32_t slot = 0; slot < bodies->slot_count && bodies->ledgers[carrier].rider_count > 0;
         slot++) {
        if (bodies->slots[slot].id != 0 &&
            bodies->states[slot].carrier == bodies->slots[carrier].id) {
            sw_riders_leave(sim, slot);
        }
    }
}

void sw_riders_weigh(sw_sim *sim)
{
    sw_bodies *bodies = &sim->bodies;
    const sw_step step = sw_sim_next_step(sim);
    for (size_t i = 0; i < bodies->riders.count; i++) {
        const sw_step_job rider = sw_bodies_job(bodies, bodies->riders.at[i].index);
        const uint32_t deck = SW_SLOT_OF(rider.from->carrier);
        sw_load *load = sw_bodies_load(bodies, deck);
        const sw_step_job carrier = sw_bodies_job(bodies, deck);
        sw_rider_add_load(&step, &rider, &carrier, load);
    }
}

static void step_rider(sw_sim *sim, const sw_step *step, uint32_t slot)
{
    sw_bodies *bodies = &sim->bodies;
    const sw_step_job rider = sw_bodies_job(bodies, slot);
    const uint32_t deck = SW_SLOT_OF(rider.from->carrier);
    const sw_step_job carrier = sw_bodies_job(bodies, deck);
    if (carrier.report->events & 1U << SW_EVENT_LOST) {
        /* It waits where it is to be let go, so that the carrier is lost alone. */
        *rider.to = *rider.from;
        if (rider.extension) {
            *rider.next_extension = *rider.extension;
        }
        rider.report->events = 0;
        return;
    }
    sw_rider_step(step, &rider, &carrier);
    if (rider.to->carrier == 0) {
        count_rider(sim, slot, rider.from->carrier, -1);
    }
    const uint64_t coming = sim->tick + 1;
    if (bodies->slots[slot].disturbed_tick == coming) {
        sw_sim_disturb(sim, deck);
    }
    if (bodies->slots[deck].teleported_tick == coming) {
        bodies->slots[slot].teleported_tick = coming;
    }
}

void sw_riders_carry(sw_sim *sim)
{
    const sw_bodies *bodies = &sim->bodies;
    const sw_step step = sw_sim_next_step(sim);
    for (size_t i = 0; i < bodies->riders.count; i++) {
        step_rider(sim, &step, bodies->riders.at[i].index);
    }
    for (size_t i = 0; i < bodies->riders.count; i++) {
        const uint32_t slot = bodies->riders.at[i].index;
        if (bodies->slots[SW_SLOT_OF(bodies->states[slot].carrier)].disturbed_tick > sim->tick) {
            sw_sim_disturb(sim, slot);
        }
    }
}
