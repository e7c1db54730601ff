/* Keyframes: the poses of compact snapshots. A client carries a body on from its last one, by the
 * kernel's free step or by coasting. The server does the same, and makes another when that strays.
 */
#ifndef SW_NET_SNAPSHOT_KEYFRAME_H
#define SW_NET_SNAPSHOT_KEYFRAME_H

#include "kernel/body/coast.h"
#include "net/snapshot/pose.h"

/* A keyframe that moves is replaced before it is this old. */
#define SW_MAX_KEYFRAME_SECONDS 2.0

/* As sw_pose_pack and sw_pose_unpack, but the spin is as fine as the rotation. */
sw_packed_pose sw_keyframe_pack(const sw_body_state *state, float radius);
void sw_keyframe_unpack(const sw_packed_pose *pose, sw_body_state *state);

/* Copies the pose and velocities, which are all that a step from a keyframe changes. */
void sw_copy_motion(sw_body_state *to, const sw_body_state *from);

/* What a keyframe is coded against: where its baseline leads in `seconds`. */
typedef struct sw_guess {
    sw_packed_pose pose;
    double seconds;
} sw_guess;

/* By the baseline's velocities alone. */
sw_guess sw_guess_from(const sw_baseline *baseline, uint64_t tick, uint32_t tick_rate);

sw_packed_pose sw_keyframe_subtract(const sw_packed_pose *pose, const sw_guess *guess);

/* Undoes that for an untrusted pose. False if the result is out of range. */
bool sw_keyframe_restore(sw_packed_pose *pose, const sw_guess *guess);

/* One bit of a hash. Keyframes build on each other, so a client whose steps differ from the
 * server's soon finds that out from it. */
bool sw_keyframe_parity(const sw_packed_pose *pose);

/* What sw_keyframe_subtract leaves. */
void sw_put_residual(sw_bit_writer *writer, const sw_packed_pose *residual);
void sw_get_residual(sw_bit_reader *reader, sw_packed_pose *residual);

#endif
