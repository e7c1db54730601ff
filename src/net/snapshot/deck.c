#include "net/snapshot/deck.h"

#include <string.h>

#include "kernel/geometry/frame.h"

/* The velocity that the deck has at the centre of mass of a body, which is in the world. */
static sw_v3 deck_velocity(const sw_body_state *state, const sw_model *model,
                           const sw_body_state *deck, const sw_model *deck_model)
{
    return sw_twist_at((sw_twist){sw_v3_loadf(deck->velocity), sw_v3_loadf(deck->spin)},
                       sw_v3_sub(sw_body_centre(model, state), sw_body_centre(deck_model, deck)));
}

void sw_state_to_deck(sw_body_state *state, const sw_model *model, const sw_body_state *deck,
                      const sw_model *deck_model)
{
    const sw_frame frame = sw_frame_of(deck);
    const sw_v3 velocity =
        sw_v3_sub(sw_v3_loadf(state->velocity), deck_velocity(state, model, deck, deck_model));
    const sw_v3 spin = sw_v3_sub(sw_v3_loadf(state->spin), sw_v3_loadf(deck->spin));
    sw_v3_storef(sw_quat_unrotate(frame.rotation, velocity), state->velocity);
    sw_v3_storef(sw_quat_unrotate(frame.rotation, spin), state->spin);
    sw_v3_store(sw_frame_to_local(frame, sw_v3_load(state->position)), state->position);
    sw_quat_storef(sw_quat_mul(sw_quat_inverse(frame.rotation), sw_quat_loadf(state->rotation)),
                   state->rotation);
}

void sw_state_from_deck(sw_body_state *state, const sw_model *model, const sw_body_state *deck,
                        const sw_model *deck_model)
{
    const sw_frame frame = sw_frame_of(deck);
    sw_v3_store(sw_frame_to_world(frame, sw_v3_load(state->position)), state->position);
    sw_quat_storef(sw_quat_mul(frame.rotation, sw_quat_loadf(state->rotation)), state->rotation);
    sw_v3_storef(sw_v3_add(sw_quat_rotate(frame.rotation, sw_v3_loadf(state->velocity)),
                           deck_velocity(state, model, deck, deck_model)),
                 state->velocity);
    sw_v3_storef(sw_v3_add(sw_quat_rotate(frame.rotation, sw_v3_loadf(state->spin)),
                           sw_v3_loadf(deck->spin)),
                 state->spin);
}

void sw_state_drop_deck_pose(sw_body_state *state)
{
    if (state->carrier != 0) {
        memset(state->deck_position, 0, sizeof state->deck_position);
        sw_quat_storef((sw_quat){0.0, 0.0, 0.0, 1.0}, state->deck_rotation);
    }
}
