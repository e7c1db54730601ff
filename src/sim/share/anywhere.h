/* A shared simulation cannot tell whether a body exists, unless it has the body or holds its slot.
 */
#ifndef SW_SIM_SHARE_ANYWHERE_H
#define SW_SIM_SHARE_ANYWHERE_H

#include "sim/share/share.h"

static inline bool sw_sim_has_body(const sw_sim *sim, sw_body_id id)
{
    const sw_body_table table = sw_sim_table(sim);
    return id != 0 && SW_SLOT_OF(id) < table.slot_count && table.slots[SW_SLOT_OF(id)].id == id;
}

/* False only if the body is in no simulation. */
static inline bool sw_sim_may_have_body(const sw_sim *sim, sw_body_id id)
{
    return sw_sim_has_body(sim, id) ||
           (id > SW_MAX_SLOT && id <= SW_MAX_ID && !sw_sim_holds(sim, id));
}

/* The same, with the reason. */
static inline sw_status sw_sim_need_body_anywhere(const sw_sim *sim, sw_body_id id, sw_error *error)
{
    sw_body body;
    return sw_sim_may_have_body(sim, id) ? SW_OK : sw_sim_body(sim, id, &body, error);
}

#endif
