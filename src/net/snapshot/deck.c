#include "net/snapshot/deck.h"

#include <string.h>

#include "kernel/person/person.h"

/* A person who does not ride stays upright, and only its foot keeps its place. */
static bool stays_upright(const sw_model *model, sw_body_id carrier)
{
    return model->walks && carrier == 0;
}

sw_frame sw_frame_from_deck(const sw_model *model, sw_body_id carrier, sw_frame deck,
                            sw_frame local)
{
    return stays_upright(model, carrier) ? sw_person_from_deck(model, deck, local)
                                         : (sw_frame){sw_frame_to_world(deck, local.origin),
                                                      sw_quat_mul(deck.rotation, local.rotation)};
}

static sw_v3 deck_spin(const sw_body_state *state, const sw_model *model, const sw_body_state *deck)
{
    return stays_upright(model, state->carrier) ? (sw_v3){0.0, deck->spin[1], 0.0}
                                                : sw_v3_loadf(deck->spin);
}

/* The velocity that the deck has at the centre of mass of a body, which is in the world. */
static sw_v3 deck_velocity(const sw_body_state *state, const sw_model *model,
                           const sw_body_state *deck, const sw_model *deck_model)
{
    const sw_v3 point = stays_upright(model, state->carrier) ? sw_person_foot(model, state)
                                                             : sw_body_centre(model, state);
    return sw_twist_at((sw_twist){sw_v3_loadf(deck->velocity), sw_v3_loadf(deck->spin)},
                       sw_v3_sub(point, sw_body_centre(deck_model, deck)));
}

void sw_state_to_deck(sw_body_state *state, const sw_model *model, const sw_body_state *deck,
                      const sw_model *deck_model)
{
    const sw_frame frame = sw_frame_of(deck);
    const sw_v3 velocity =
        sw_v3_sub(sw_v3_loadf(state->velocity), deck_velocity(state, model, deck, deck_model));
    const sw_v3 spin = sw_v3_sub(sw_v3_loadf(state->spin), deck_spin(state, model, deck));
    sw_v3_storef(sw_quat_unrotate(frame.rotation, velocity), state->velocity);
    sw_v3_storef(sw_quat_unrotate(frame.rotation, spin), state->spin);
    const sw_frame pose = sw_frame_of(state);
    const sw_frame local =
        stays_upright(model, state->carrier)
            ? sw_person_to_deck(model, frame, pose)
            : (sw_frame){sw_frame_to_local(frame, pose.origin),
                         sw_quat_mul(sw_quat_inverse(frame.rotation), pose.rotation)};
    sw_v3_store(local.origin, state->position);
    sw_quat_storef(local.rotation, state->rotation);
}

void sw_state_from_deck(sw_body_state *state, const sw_model *model, const sw_body_state *deck,
                        const sw_model *deck_model)
{
    const sw_frame frame = sw_frame_of(deck);
    const sw_frame pose = sw_frame_from_deck(model, state->carrier, frame, sw_frame_of(state));
    sw_v3_store(pose.origin, state->position);
    sw_quat_storef(pose.rotation, state->rotation);
    sw_v3_storef(sw_v3_add(sw_quat_rotate(frame.rotation, sw_v3_loadf(state->velocity)),
                           deck_velocity(state, model, deck, deck_model)),
                 state->velocity);
    sw_v3_storef(sw_v3_add(sw_quat_rotate(frame.rotation, sw_v3_loadf(state->spin)),
                           deck_spin(state, model, deck)),
                 state->spin);
}

void sw_state_drop_deck_pose(sw_body_state *state)
{
    if (state->carrier != 0) {
        memset(state->deck_position, 0, sizeof state->deck_position);
        sw_quat_storef((sw_quat){0.0, 0.0, 0.0, 1.0}, state->deck_rotation);
    }
}
