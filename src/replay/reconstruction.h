/* The motion between two saved states of a recording that has no track.
 *
 * The ticks are simulated twice. The first pass finds by how much each body misses the later state.
 * The second adds a growing share of that miss, from the earlier state or the body's last jump. */
#ifndef SW_REPLAY_RECONSTRUCTION_H
#define SW_REPLAY_RECONSTRUCTION_H

#include "kernel/list.h"
#include "kernel/vec.h"
#include "replay/playback.h"

/* What takes a simulated body to its saved state. */
typedef struct sw_bend {
    sw_body_id id;       /* of the slot's body in the later state, or 0 */
    uint64_t first_tick; /* at which none of it is added yet */
    sw_v3 position, velocity, spin;
    sw_quat rotation;
} sw_bend;

/* Set `recording` and `def`, and zero the rest. */
typedef struct sw_reconstruction {
    const sw_recording *recording;
    sw_sim_def def;
    sw_sim *sim;               /* the second pass, or NULL before its first tick */
    uint64_t last_tick;        /* of the later state */
    SW_LIST_OF(sw_bend) bends; /* by slot; empty if no state follows */
} sw_reconstruction;

/* Call at each saved state, to start from it. It also frees all that is held. */
void sw_reconstruction_reset(sw_reconstruction *job);

/* Poses the bodies and events of the tick that is open in `shown`, whose record the cursor is at.
 */
sw_status sw_reconstruction_pose(sw_reconstruction *job, const sw_cursor *cursor, sw_sim *shown,
                                 sw_error *error);

#endif
