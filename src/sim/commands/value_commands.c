/* A game's values in a simulation. */
#include "kernel/error.h"
#include "sim/commands/handlers.h"

sw_status sw_do_set_value(sw_sim *sim, const sw_value *value, sw_error *error)
{
    if (value->holder == SW_HOLDER_BODY) {
        uint32_t slot;
        SW_TRY(sw_bodies_need(&sim->bodies, value->id, &slot, error));
    }
    return sw_values_set(&sim->values, value, sim->bodies.next_tick, error);
}

bool sw_sim_value(const sw_sim *sim, sw_holder_kind holder, uint64_t id, const char *name,
                  sw_value *value)
{
    return sw_values_get(&sim->values, holder, id, name, value);
}

bool sw_sim_next_value(const sw_sim *sim, sw_holder_kind holder, uint64_t id, size_t *cursor,
                       sw_value *value)
{
    return sw_values_next(&sim->values, holder, id, cursor, value);
}

const sw_values *sw_sim_values(const sw_sim *sim)
{
    return &sim->values;
}
