#include "sim/store/riders.h"

#include <inttypes.h>

#include "kernel/body/state.h"
#include "kernel/error.h"

/* `change` is 1 for a rider that has come aboard and -1 for one that has left. */
static void count_rider(sw_bodies *bodies, uint32_t rider, sw_body_id carrier, int change)
{
    bodies->meta[SW_SLOT_OF(carrier)].rider_count += (uint32_t)change;
    bodies->lists_stale = true;
    sw_bodies_disturb(bodies, SW_SLOT_OF(carrier));
    sw_bodies_disturb(bodies, rider);
}

sw_status sw_riders_check(const sw_bodies *bodies, uint32_t rider, sw_body_id carrier,
                          sw_error *error)
{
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
    if (bodies->meta[rider].rider_count > 0 || bodies->meta[rider].joint_count > 0) {
        return sw_fail(error, SW_INVALID,
                       "body %" PRIu64 " has riders or joints, so it cannot be carried", id);
    }
    return SW_OK;
}

sw_status sw_riders_board(sw_bodies *bodies, uint32_t rider, sw_body_id carrier, sw_error *error)
{
    SW_TRY(sw_riders_check(bodies, rider, carrier, error));
    sw_body_state aboard = bodies->states[rider];
    sw_rider_board(&aboard, carrier, &bodies->states[SW_SLOT_OF(carrier)]);
    SW_TRY(sw_state_check(&aboard, error));
    sw_riders_leave(bodies, rider);
    bodies->states[rider] = aboard;
    bodies->slots[rider].touching = bodies->slots[rider].sheltered = false;
    count_rider(bodies, rider, carrier, 1);
    return SW_OK;
}

void sw_riders_leave(sw_bodies *bodies, uint32_t rider)
{
    sw_body_state *state = &bodies->states[rider];
    if (state->carrier != 0) {
        count_rider(bodies, rider, state->carrier, -1);
        sw_rider_leave(state);
    }
}

void sw_riders_release(sw_bodies *bodies, uint32_t carrier)
{
    for (uint32_t slot = 0; slot < bodies->slot_count && bodies->meta[carrier].rider_count > 0;
         slot++) {
        if (bodies->slots[slot].id != 0 &&
            bodies->states[slot].carrier == bodies->slots[carrier].id) {
            sw_riders_leave(bodies, slot);
        }
    }
}

bool sw_riders_weigh(sw_riders *riders, const sw_step *step, sw_bodies *bodies)
{
    if (!SW_LIST_RESIZE(*riders, bodies->riders.count)) {
        return false;
    }
    for (size_t i = 0; i < riders->count; i++) {
        const uint32_t slot = bodies->riders.at[i].index;
        const uint32_t deck = SW_SLOT_OF(bodies->states[slot].carrier);
        sw_load *load = sw_bodies_load(bodies, deck);
        riders->at[i] = (sw_ride){bodies->slots[slot].id, sw_bodies_job(bodies, slot),
                                  sw_bodies_job(bodies, deck), load};
    }
    sw_rides_weigh(step, riders->at, riders->count);
    return true;
}

void sw_riders_carry(const sw_riders *riders, const sw_step *step, sw_bodies *bodies)
{
    sw_rides_step(step, riders->at, riders->count);
    SW_LIST_EACH (const sw_ride, ride, *riders) {
        const uint32_t slot = SW_SLOT_OF(ride->id), deck = SW_SLOT_OF(ride->rider.from->carrier);
        if (sw_step_is_lost(ride->carrier.report)) {
            continue;
        }
        if (sw_bodies_is_disturbed(bodies, slot)) {
            sw_bodies_disturb(bodies, deck);
        }
        if (bodies->slots[deck].teleported_tick == bodies->next_tick) {
            bodies->slots[slot].teleported_tick = bodies->next_tick;
        }
    }
    for (size_t i = 0; i < riders->count; i++) {
        if (sw_bodies_is_disturbed(bodies, SW_SLOT_OF(riders->at[i].rider.from->carrier))) {
            sw_bodies_disturb(bodies, SW_SLOT_OF(riders->at[i].id));
        }
    }
}
