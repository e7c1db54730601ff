/* A simulation as bytes, which can be read without making one.
 *
 * The layout has a version of its own, apart from the simulation revision, so that a state saved by
 * another revision can still be restored. docs/recording-format.md specifies it. */
#ifndef SW_SIM_STORE_SAVED_STATE_H
#define SW_SIM_STORE_SAVED_STATE_H

#include "content/values.h"
#include "content/world.h"
#include "sim/store/joints.h"

/* The bodies, joints and values of one tick. It borrows its world's models, and the bytes. */
typedef struct sw_saved_state {
    uint64_t tick;
    sw_bodies bodies;
    sw_joints joints;
    sw_values values;
    bool has_contacts;
    sw_reader contacts; /* the rest, unchecked: only a simulation has a use for it */
} sw_saved_state;

/* All but the state of contacts, which must follow. */
void sw_saved_state_write(const sw_world *world, uint64_t tick, const sw_bodies *bodies,
                          const sw_joints *joints, const sw_values *values, sw_writer *writer);

/* The bytes are untrusted. The world must be committed, and hold just the items that it had at the
 * save. Free the state even if it fails. */
sw_status sw_saved_state_read(const sw_world *world, sw_reader reader, sw_saved_state *state,
                              sw_error *error);
void sw_saved_state_free(sw_saved_state *state);

#endif
