/* An island sleeps while all its bodies have been at rest, out of the water, for long enough. */
#include "sim/contacts/graph.h"

#define RESTING_SPEED 0.005 /* m/s, of any point of a body */
#define RESTING_SECONDS 0.5

static uint32_t ticks_to_sleep(const sw_contacts *contacts)
{
    return (uint32_t)ceil(RESTING_SECONDS * contacts->tick_rate);
}

/* Water, floodwater, wind and riders that walk change a body's loads without any command. */
static bool has_steady_loads(const sw_contacts *contacts, const sw_contact_body *body)
{
    const uint32_t slot = SW_SLOT_OF(body->id);
    return !contacts->sim.bodies->next[slot].wet && !contacts->sim.bodies->states[slot].wet &&
           body->model->def->traits.sail_count == 0 &&
           contacts->sim.bodies->meta[slot].rider_count == 0 &&
           !sw_bodies_extension_changes(contacts->sim.bodies, slot);
}

bool sw_island_may_sleep(const sw_contacts *contacts, const sw_solver_island *island)
{
    for (uint32_t i = 0; i < island->count[SW_BODIES]; i++) {
        const sw_contact_body *body =
            &contacts->bodies.at[sw_island_member(contacts, island, SW_BODIES, i)];
        if (body->rest < ticks_to_sleep(contacts) || body->restless ||
            !has_steady_loads(contacts, body)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < island->count[SW_PAIRS]; i++) {
        const sw_contact_pair *pair =
            &contacts->now.pairs.at[sw_island_member(contacts, island, SW_PAIRS, i)];
        for (int side = 0; side < 2; side++) {
            if (pair->bodies[side] != SW_NONE && contacts->bodies.at[pair->bodies[side]].restless) {
                return false;
            }
        }
    }
    return true;
}

/* A body that is being eased out of an overlap has no velocity, but is not at rest. */
void sw_count_rest(const sw_contacts *contacts, sw_contact_body *body)
{
    const bool resting =
        body->pushed && !body->restless && has_steady_loads(contacts, body) &&
        sw_twist_top_speed(body->end_velocity, body->model->radius) < RESTING_SPEED &&
        sw_v3_distance(body->end.origin, body->frame.origin) * contacts->tick_rate < RESTING_SPEED;
    body->rest = !resting ? 0 : body->rest < ticks_to_sleep(contacts) ? body->rest + 1 : body->rest;
}
