/* A body's channels, and its gear when it is spawned or changes its model. */
#include <string.h>

#include "kernel/error.h"
#include "sim/commands/handlers.h"

sw_status sw_do_channels(sw_sim *sim, uint32_t slot, const sw_channel_values *values,
                         sw_error *error)
{
    const sw_slot *body = &sim->bodies.slots[slot];
    const sw_traits *traits = &body->model->def->traits;
    sw_channel_change change;
    SW_TRY(sw_channel_change_from(traits, values, &change, error));
    if (change.given == 0) {
        return SW_OK;
    }
    const sw_gear before = body->extension->gear;
    sw_channels_apply(&body->extension->gear, traits, &change);
    if (memcmp(&before, &body->extension->gear, sizeof before) != 0) {
        sw_bodies_disturb(&sim->bodies, slot);
    }
    return SW_OK;
}

void sw_start_gear(sw_sim *sim, uint32_t slot, const sw_channel_change *channels)
{
    const sw_slot *body = &sim->bodies.slots[slot];
    if (!body->model->has_gear) {
        return;
    }
    sw_gear *gear = &body->extension->gear;
    for (uint32_t i = 0; channels && i < SW_MAX_CHANNELS; i++) {
        gear->channels[i] = channels->given >> i & 1 ? channels->values[i] : gear->channels[i];
    }
    sw_gear_settle(gear, &body->model->def->traits, &sim->bodies.states[slot].controls);
}

void sw_refit_gear(sw_sim *sim, uint32_t slot, const sw_model *model)
{
    const sw_slot *body = &sim->bodies.slots[slot];
    if (body->extension && model != body->model) {
        const sw_inputs before =
            sw_body_inputs(body->model, &sim->bodies.states[slot], body->extension);
        body->extension->gear = sw_gear_refit(&before, &model->def->traits);
    }
}
