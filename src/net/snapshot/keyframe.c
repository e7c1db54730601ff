#include "net/snapshot/keyframe.h"

#include <xxhash.h>

#include "kernel/geometry/frame.h"

#define MAX_GUESSED_SWING_SECONDS 0.5

/* A guess that misses by d in a time t has a velocity that is off by about 1.25 d / t: between what
 * a blow at its start and a steady force would give. After a long time, the cause is recent. */
#define MISS_GAIN 1.25
#define MIN_CAUSE_SECONDS 0.1
#define MAX_CAUSE_SECONDS 0.4

#define MAX_RESIDUAL (1U << 30) /* so that adding a guess cannot overflow */

enum { PARTS = 4, MAX_ORDER = 13 };

static float spin_scale(uint8_t fineness)
{
    return (float)(1 << 2 * fineness);
}

sw_packed_pose sw_keyframe_pack(const sw_body_state *state, float radius)
{
    return sw_pose_pack_as(state, sw_pose_fineness(radius), spin_scale(sw_pose_fineness(radius)));
}

void sw_keyframe_unpack(const sw_packed_pose *pose, sw_body_state *state)
{
    sw_pose_unpack(pose, state);
    for (int i = 0; i < 3; i++) {
        state->spin[i] /= spin_scale(pose->fineness);
    }
}

void sw_copy_motion(sw_body_state *to, const sw_body_state *from)
{
    memcpy(to->position, from->position, sizeof to->position);
    memcpy(to->rotation, from->rotation, sizeof to->rotation);
    memcpy(to->velocity, from->velocity, sizeof to->velocity);
    memcpy(to->spin, from->spin, sizeof to->spin);
}

/* It uses no model, since a client's may not have arrived. */
sw_guess sw_guess_from(const sw_baseline *baseline, uint64_t tick, uint32_t tick_rate)
{
    const double seconds = (double)(tick - baseline->tick) / tick_rate;
    const uint8_t fineness = baseline->pose.fineness;
    sw_body_state state;
    sw_keyframe_unpack(&baseline->pose, &state);
    sw_coast_about(&state, (sw_v3){0}, sw_min(seconds, SW_MAX_DRIFT_SECONDS),
                   sw_min(seconds, MAX_GUESSED_SWING_SECONDS));
    return (sw_guess){sw_pose_pack_as(&state, fineness, spin_scale(fineness)), seconds};
}

static int32_t whole(double steps)
{
    return (int32_t)floor(sw_clamp(steps, -0x1p24, 0x1p24) + 0.5);
}

static sw_quat rotation_of(const sw_packed_pose *pose)
{
    const int32_t *q = pose->rotation;
    return sw_quat_unit((sw_quat){q[0], q[1], q[2], q[3]});
}

/* Adds `sign` times the velocities to expect, given how far the guess lies from `pose`. */
static void add_velocities(sw_packed_pose *to, int32_t sign, const sw_packed_pose *pose,
                           const sw_guess *guess)
{
    const double rate = MISS_GAIN / sw_clamp(guess->seconds, MIN_CAUSE_SECONDS, MAX_CAUSE_SECONDS);
    const sw_quat turn = sw_quat_mul(rotation_of(pose), sw_quat_inverse(rotation_of(&guess->pose)));
    const double angles[3] = {2.0 * turn.x * turn.w, 2.0 * turn.y * turn.w, 2.0 * turn.z * turn.w};
    for (int i = 0; i < 3; i++) {
        const double missed =
            ((double)pose->position[i] - guess->pose.position[i]) / SW_STEPS_PER_METRE;
        to->velocity[i] +=
            sign * (guess->pose.velocity[i] + whole(missed * rate * SW_STEPS_PER_METRE_PER_SECOND));
        to->spin[i] +=
            sign * (guess->pose.spin[i] + whole(angles[i] * rate * SW_STEPS_PER_RADIAN_PER_SECOND *
                                                spin_scale(pose->fineness)));
    }
}

static void add_pose(sw_packed_pose *to, int32_t sign, const sw_packed_pose *guess)
{
    const int32_t facing = guess->rotation[to->largest] < 0 ? -sign : sign;
    for (int i = 0; i < 4; i++) {
        to->rotation[i] += facing * guess->rotation[i];
    }
    for (int i = 0; i < 3; i++) {
        to->position[i] += sign * guess->position[i];
    }
}

/* A residual's `largest` is 0 where the guess has the same. */
sw_packed_pose sw_keyframe_subtract(const sw_packed_pose *pose, const sw_guess *guess)
{
    sw_packed_pose residual = *pose;
    add_pose(&residual, -1, &guess->pose);
    add_velocities(&residual, -1, pose, guess);
    /* The three parts that are sent come first. */
    memmove(&residual.rotation[pose->largest], &residual.rotation[pose->largest + 1],
            (3U - pose->largest) * sizeof *residual.rotation);
    residual.rotation[3] = 0;
    residual.largest ^= guess->pose.largest;
    return residual;
}

bool sw_keyframe_restore(sw_packed_pose *pose, const sw_guess *guess)
{
    pose->fineness = guess->pose.fineness;
    pose->largest ^= guess->pose.largest;
    memmove(&pose->rotation[pose->largest + 1], &pose->rotation[pose->largest],
            (3U - pose->largest) * sizeof *pose->rotation);
    add_pose(pose, 1, &guess->pose);
    sw_packed_pose placed = *pose;
    memset(placed.velocity, 0, sizeof placed.velocity);
    memset(placed.spin, 0, sizeof placed.spin);
    if (!sw_pose_restore(&placed, NULL, 0, 0)) {
        return false;
    }
    add_velocities(pose, 1, &placed, guess);
    return sw_pose_restore(pose, NULL, 0, 0);
}

bool sw_keyframe_parity(const sw_packed_pose *pose)
{
    return XXH3_64bits(pose, offsetof(sw_packed_pose, largest)) & 1;
}

/* All twelve numbers share the order of their codes, which goes before them. */
static unsigned best_order(const int32_t *const parts[PARTS])
{
    unsigned best = 0;
    unsigned least = UINT32_MAX;
    for (unsigned order = 0; order <= MAX_ORDER; order++) {
        unsigned bits = 0;
        for (int i = 0; i < 3 * PARTS; i++) {
            bits += 2 * sw_bit_length(sw_fold_sign(parts[i / 3][i % 3]) + (1U << order)) - order;
        }
        if (bits >= least) {
            break;
        }
        best = order;
        least = bits;
    }
    return best;
}

void sw_put_residual(sw_bit_writer *writer, const sw_packed_pose *residual)
{
    const int32_t *const parts[PARTS] = {residual->position, residual->rotation, residual->velocity,
                                         residual->spin};
    const unsigned order = best_order(parts);
    if (sw_put_flag(writer, residual->largest != 0)) {
        sw_put_bits(writer, residual->largest, 2);
    }
    sw_put_code(writer, order, 1);
    for (int i = 0; i < PARTS; i++) {
        sw_put_three_codes(writer, parts[i], (const unsigned[]){order, order, order});
    }
}

void sw_get_residual(sw_bit_reader *reader, sw_packed_pose *residual)
{
    *residual =
        (sw_packed_pose){.largest = sw_get_flag(reader) ? (uint8_t)sw_get_bits(reader, 2) : 0};
    int32_t *const parts[PARTS] = {residual->position, residual->rotation, residual->velocity,
                                   residual->spin};
    const unsigned order = (unsigned)sw_get_code(reader, 1, MAX_ORDER);
    for (int i = 0; i < 3 * PARTS; i++) {
        parts[i / 3][i % 3] = (int32_t)sw_get_signed_code(reader, order, MAX_RESIDUAL);
    }
}
