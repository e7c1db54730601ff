/* The broad phase pairs bodies along the paths that they would take alone. One that a blow has sent
 * elsewhere may have run into a body that it was not paired with. */
#include "sim/contacts/graph.h"

/* How much further than the broad phase's margin and the allowed overlap it has gone. Each of two
 * bodies has half of those. */
static double excess_of(const sw_contacts *contacts, uint32_t slot)
{
    const uint32_t index = sw_graph_find(contacts, slot);
    if (index == SW_NONE) {
        return -0.5 * SW_CONTACT_MARGIN;
    }
    const sw_contact_body *body = &contacts->bodies.at[index];
    return body->deviation -
           0.5 * (SW_CONTACT_MARGIN + sw_allowed_overlap(body->pieces->thickness));
}

static bool add_pairs_around(sw_contacts *contacts, uint32_t slot, double excess)
{
    sw_broad_phase *broad = contacts->sim.broad_phase;
    if (sw_broad_phase_is_near_ground(broad, slot, excess + SW_CONTACT_MARGIN) &&
        !sw_graph_add_pair(contacts, slot, SW_NONE)) {
        return false;
    }
    /* Of two deflected bodies, the one that has gone further finds the other. */
    if (!sw_broad_phase_search(broad, slot, 2.0 * excess)) {
        return false;
    }
    for (size_t i = 0; i < broad->found.count; i++) {
        const uint32_t other = broad->found.at[i].index;
        const double both = excess + excess_of(contacts, other);
        if (both > 0.0 && sw_broad_phase_may_meet(broad, slot, other, both) &&
            !sw_graph_add_pair(contacts, slot, other)) {
            return false;
        }
    }
    return true;
}

bool sw_graph_add_deflected_pairs(sw_contacts *contacts)
{
    const size_t count = contacts->bodies.count;
    for (size_t i = 0; i < count; i++) {
        const sw_contact_body *body = &contacts->bodies.at[i];
        const uint32_t slot = SW_SLOT_OF(body->id);
        const double excess = body->awake && body->model->solid ? excess_of(contacts, slot) : 0.0;
        if (excess > 0.0 && !add_pairs_around(contacts, slot, excess)) {
            return false;
        }
    }
    return true;
}
