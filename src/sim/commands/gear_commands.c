/* A body's channels, and its gear when it is spawned or changes its model. */
#include <string.h>

#include "kernel/error.h"
#include "sim/commands/handlers.h"

/* Tells the game of each channel that has changed, unless a part follows it. */
static void report_inputs(sw_sim *sim, uint32_t slot, const sw_gear *before, uint64_t player)
{
    const sw_slot *body = &sim->bodies.slots[slot];
    const sw_traits *traits = &body->model->def->traits;
    for (uint32_t i = 0; i < traits->channel_count; i++) {
        const uint16_t was = before->channels[i], now = body->extension->gear.channels[i];
        if (was == now || sw_channel_drives_gear(traits, i)) {
            continue;
        }
        const sw_channel_def *channel = &traits->channels[i];
        const sw_event_detail detail = {.size = sizeof detail,
                                        .player = player,
                                        .name = channel->name,
                                        .seen = {.tick = sim->tick},
                                        .channel = i,
                                        .channel_kind = channel->kind,
                                        .value = sw_channel_value(channel->kind, now),
                                        .presses = channel->kind == SW_CHANNEL_BUTTON
                                                       ? (uint32_t)sw_button_presses(was, now)
                                                       : 0};
        sw_event event = {.kind = SW_EVENT_INPUT, .body = body->id, .detail = &detail};
        memcpy(event.position, sim->bodies.states[slot].position, sizeof event.position);
        sw_events_add(&sim->events, event);
    }
}

sw_status sw_do_channels(sw_sim *sim, uint32_t slot, const sw_command *command, sw_error *error)
{
    const sw_slot *body = &sim->bodies.slots[slot];
    const sw_traits *traits = &body->model->def->traits;
    sw_channel_change change;
    SW_TRY(sw_channel_change_from(traits, &command->as.channels, &change, error));
    if (change.given == 0) {
        return SW_OK;
    }
    const sw_gear before = body->extension->gear;
    sw_channels_apply(&body->extension->gear, traits, &change);
    if (memcmp(&before, &body->extension->gear, sizeof before) != 0) {
        sw_bodies_disturb(&sim->bodies, slot);
        report_inputs(sim, slot, &before, command->source);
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
