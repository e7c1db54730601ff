/* A body's pose and velocities in the frame of the deck that it rests on or is carried by. There,
 * velocities are those over the deck, in the deck's axes. */
#ifndef SW_NET_SNAPSHOT_DECK_H
#define SW_NET_SNAPSHOT_DECK_H

#include "kernel/body/model.h"

/* Cargo lies on a boat, and a rider stands on the cargo. */
#define SW_MAX_DECKS 2

/* Each changes the pose and velocities, and leaves the rest. `deck` is in the world. */
void sw_state_to_deck(sw_body_state *state, const sw_model *model, const sw_body_state *deck,
                      const sw_model *deck_model);
void sw_state_from_deck(sw_body_state *state, const sw_model *model, const sw_body_state *deck,
                        const sw_model *deck_model);

/* A rider's keyframe gives its place on the deck, so its description has the origin instead. */
void sw_state_drop_deck_pose(sw_body_state *state);

/* The pose alone. `carrier` is that of the body's state. */
sw_frame sw_frame_from_deck(const sw_model *model, sw_body_id carrier, sw_frame deck,
                            sw_frame local);

#endif
