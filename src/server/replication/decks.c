/* Which body each one rests on. It is found from the contacts that bear its weight. */
#include "server/replication/replicator.h"

#define LOOK_SECONDS 0.1

/* Cargo that hops keeps its deck for this long. */
#define LINGER_SECONDS 0.35

/* A contact bears a body if its normal is this steep, and such contacts this share of its weight.
 */
#define LEAST_UPRIGHT 0.5
#define LEAST_SHARE 0.3

enum { MAX_STACK = 32 };

/* Each body's lift, and what presses it up hardest. */
static void sum_lift(sw_replicator *replicator)
{
    size_t count;
    const sw_contact *points = sw_sim_contacts(replicator->sim, &count);
    for (size_t i = 0; i < count; i++) {
        const int upper = points[i].normal[1] < 0.0F;
        const float upright = fabsf(points[i].normal[1]);
        if (upright < LEAST_UPRIGHT || !sw_replicator_body(replicator, points[i].bodies[upper])) {
            continue;
        }
        sw_support *support = &replicator->supports.at[SW_SLOT_OF(points[i].bodies[upper])];
        const float lift = points[i].force * upright;
        support->lift += lift;
        if (lift > support->greatest_lift) {
            support->greatest_lift = lift;
            support->lifter = points[i].bodies[!upper];
        }
    }
}

static void update_support(sw_replicator *replicator, uint32_t slot, double gravity)
{
    const sw_slot *body = &replicator->table.slots[slot];
    const sw_body_state *state = &replicator->table.states[slot];
    sw_support *support = &replicator->supports.at[slot];
    if (body->id != 0 && support->lift > 0.0F && state->motion == SW_MOTION_DYNAMIC &&
        support->lift >=
            LEAST_SHARE * sw_body_mass(body->model, state) * gravity * state->gravity_scale) {
        support->below = support->lifter;
        support->tick = replicator->tick;
    } else if (replicator->tick - support->tick > sw_ticks_in(replicator, LINGER_SECONDS)) {
        support->below = 0;
    }
    support->lift = support->greatest_lift = 0.0F;
}

/* The largest body in the stack under it, if that is larger than itself. So a deck has none. */
static sw_body_id find_deck(const sw_replicator *replicator, uint32_t slot)
{
    const sw_slot_record *largest = &replicator->records.at[slot];
    sw_body_id deck = 0;
    sw_body_id id = replicator->supports.at[slot].below;
    for (int depth = 0; id != 0 && depth < MAX_STACK; depth++) {
        const sw_slot_record *body = sw_replicator_body(replicator, id);
        if (!body || replicator->table.states[SW_SLOT_OF(id)].motion >= SW_MOTION_STATIC) {
            break;
        }
        if (body->carrier == 0 && body->radius > largest->radius) {
            largest = body;
            deck = id;
        }
        id = body->carrier != 0 ? body->carrier : replicator->supports.at[SW_SLOT_OF(id)].below;
    }
    return deck;
}

sw_body_id sw_replicator_deck_of(const sw_replicator *replicator, sw_body_id id)
{
    const bool known =
        sw_replicator_body(replicator, id) && SW_SLOT_OF(id) < replicator->supports.capacity;
    return known ? sw_replicator_deck(replicator, SW_SLOT_OF(id)) : 0;
}

void sw_replicator_find_decks(sw_replicator *replicator)
{
    if (replicator->tick - replicator->decks_tick < sw_ticks_in(replicator, LOOK_SECONDS)) {
        return;
    }
    replicator->decks_tick = replicator->tick;
    const double gravity = sw_world_settings(sw_sim_world(replicator->sim))->gravity;
    sum_lift(replicator);
    for (uint32_t slot = 0; slot < replicator->table.slot_count; slot++) {
        update_support(replicator, slot, gravity);
    }
    for (uint32_t slot = 0; slot < replicator->table.slot_count; slot++) {
        replicator->supports.at[slot].deck = find_deck(replicator, slot);
    }
}

sw_body_id sw_replicator_deck(const sw_replicator *replicator, uint32_t slot)
{
    const sw_slot *slots = replicator->table.slots;
    const sw_support *support = &replicator->supports.at[slot];
    const sw_body_id carrier = replicator->records.at[slot].carrier;
    const bool walks = carrier == 0 && slots[slot].model->walks; /* and so knows its own */
    const sw_body_id deck = carrier != 0 ? carrier
                            : walks      ? slots[slot].extension->person.deck
                                         : support->deck;
    if (!sw_replicator_body(replicator, deck)) {
        return 0;
    }
    /* One that has boarded is no deck, and a teleport of either alone parts the two. */
    const uint64_t own = slots[slot].teleported_tick;
    const uint64_t decks = slots[SW_SLOT_OF(deck)].teleported_tick;
    const bool stands = replicator->records.at[SW_SLOT_OF(deck)].carrier == 0 &&
                        (own == decks || (own <= support->tick && decks <= support->tick));
    return carrier != 0 || walks || stands ? deck : 0;
}
