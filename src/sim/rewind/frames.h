/* The poses and velocities of every body over the last few ticks.
 *
 * A free step moves a body by its new velocity and turns it by its new spin. So a tick's frame
 * keeps those two, and whatever else it takes to undo the step; the whole pose before it, or *key*,
 * is kept only every few ticks and where that fails. The writer checks each record, so nothing is
 * assumed of the step: a change to it can cost memory, but no accuracy. */
#ifndef SW_SIM_REWIND_FRAMES_H
#define SW_SIM_REWIND_FRAMES_H

#include <stdatomic.h>

#include "kernel/simd.h"
#include "sim/store/bodies.h"

/* Slots are kept a group at a time, and a set of a group's slots is one word. */
#define SW_PAST_GROUP 64

/* The position is exact. The quaternion is in whole units, and must be normalised. */
typedef struct sw_past_pose {
    double position[3];
    float rotation[4];
} sw_past_pose;

/* Those of eight slots. */
typedef struct sw_past_poses {
    double position[3][SW_LANES];
    int32_t rotation[4][SW_LANES];
} sw_past_poses;

/* One tick: see records.h. */
typedef struct sw_past_frame {
    struct sw_past_motions *motions;
    uint8_t *extras;
    _Atomic uint32_t size; /* of those */
} sw_past_frame;

typedef struct sw_past_frames {
    sw_past_frame *ring;
    uint32_t count;
    size_t capacity;              /* in slots */
    struct sw_past_group *groups; /* for each group, its part of each frame */
    sw_past_poses *latest;
    uint32_t slot_count; /* of those */
    uint64_t tick;
    uint32_t index; /* that tick's, in the ring */
    bool repeated;  /* it has been kept before */
    double tick_seconds;
    sw_isa isa;
} sw_past_frames;

/* These two give false if memory ran out. */
bool sw_past_frames_start(sw_past_frames *frames, uint32_t window, uint32_t tick_rate);

/* Empties the frame of a tick, which is the latest or the one after it. */
bool sw_past_frames_open(sw_past_frames *frames, const sw_bodies *bodies, uint64_t tick);

/* Fills in one group; different ones may be kept at once. `changed` has the slots whose bodies
 * have come, gone or jumped. */
void sw_past_frames_keep(sw_past_frames *frames, const sw_bodies *bodies, uint32_t group,
                         uint64_t changed);

void sw_past_frames_free(sw_past_frames *frames);

/* The rest are for a slot that held a body at the tick. */

/* Gives the poses at `tick` and at `next`, which is the same tick or the one after. Without
 * `turned` it is quicker, and the rotations mean nothing. */
void sw_past_frames_poses(const sw_past_frames *frames, uint32_t slot, uint64_t tick, uint64_t next,
                          bool turned, sw_past_pose poses[2]);

/* The velocity is exact, and each component of the spin within 2^-17 of the greatest. */
void sw_past_frames_motion(const sw_past_frames *frames, uint32_t slot, uint64_t tick,
                           float velocity[3], float spin[3]);

#endif
