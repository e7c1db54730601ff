/* Quantised poses and velocities, and their differences from a baseline. */
#ifndef SW_NET_SNAPSHOT_POSE_H
#define SW_NET_SNAPSHOT_POSE_H

#include "net/snapshot/bits.h"

#define SW_STEPS_PER_METRE 256
#define SW_STEPS_PER_METRE_PER_SECOND 64
#define SW_STEPS_PER_RADIAN_PER_SECOND 32

/* A baseline is at most this many ticks older than a pose that refers to it. */
#define SW_MAX_BASELINE_AGE 4096

typedef struct sw_packed_pose {
    int32_t position[3];
    int32_t rotation[4]; /* the largest is positive, and follows from the others */
    int32_t velocity[3];
    int32_t spin[3];
    uint8_t largest;
    uint8_t fineness; /* 0 to 3: a rotation's unit is 512 * 4^fineness steps */
} sw_packed_pose;

/* A pose that both ends hold. */
typedef struct sw_baseline {
    sw_packed_pose pose;
    uint64_t tick;
    bool valid;
    sw_body_id deck; /* in whose frame a keyframe is, or 0 */
} sw_baseline;

/* The rotation is fine enough to place a point `radius` from the centre within about 5 mm. */
sw_packed_pose sw_pose_pack(const sw_body_state *state, float radius);

/* The same in two parts, with the spin multiplied by `spin_scale`. */
uint8_t sw_pose_fineness(float radius);
sw_packed_pose sw_pose_pack_as(const sw_body_state *state, uint8_t fineness, float spin_scale);

/* Sets the pose and velocities, and leaves the rest. */
void sw_pose_unpack(const sw_packed_pose *pose, sw_body_state *state);

bool sw_pose_is_still(const sw_packed_pose *pose);
bool sw_pose_equal(const sw_packed_pose *a, const sw_packed_pose *b);

/* Whether a pose at `tick` can be sent against the baseline. */
bool sw_baseline_serves(const sw_baseline *baseline, const sw_packed_pose *pose, uint64_t tick);

/* What is left of `pose` after the guess that the baseline gives. */
sw_packed_pose sw_pose_subtract(const sw_packed_pose *pose, const sw_baseline *baseline,
                                uint64_t tick, uint32_t tick_rate);

/* Turns an untrusted pose as read into a whole one, by adding the baseline's guess unless that is
 * NULL. False if the baseline does not serve or the result is out of range. */
bool sw_pose_restore(sw_packed_pose *pose, const sw_baseline *baseline, uint64_t tick,
                     uint32_t tick_rate);

void sw_put_pose(sw_bit_writer *writer, const sw_packed_pose *pose, bool relative);
void sw_get_pose(sw_bit_reader *reader, sw_packed_pose *pose, bool relative);

#endif
