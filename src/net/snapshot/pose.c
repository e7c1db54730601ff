#include "net/snapshot/pose.h"

#include <stdlib.h>

#include "kernel/bounds.h"
#include "kernel/vec.h"

#define MAX_POSITION ((int64_t)SW_MAX_DISTANCE * SW_STEPS_PER_METRE)
#define MAX_VELOCITY ((int64_t)SW_MAX_SPEED * SW_STEPS_PER_METRE_PER_SECOND)
#define MAX_SPIN ((int64_t)SW_MAX_SPIN * SW_STEPS_PER_RADIAN_PER_SECOND)
/* No field on the wire is larger, so adding a guess to one cannot overflow. */
#define MAX_FIELD (1U << 30)

enum { POSITION_ORDER = 4, ROTATION_ORDER = 5, VELOCITY_ORDER = 5, SPIN_ORDER = 4 };

static int32_t rotation_unit(uint8_t fineness)
{
    return 512 << 2 * fineness;
}

static int32_t quantise(double value, double steps, int64_t most)
{
    const double scaled = sw_clamp(value * steps, (double)-most, (double)most);
    return (int32_t)(scaled + copysign(0.5, scaled));
}

/* Sets the largest component from the other three; false if they leave no room for it. */
static bool complete_rotation(sw_packed_pose *pose)
{
    const int64_t unit = rotation_unit(pose->fineness);
    int64_t left = unit * unit;
    for (int i = 0; i < 4; i++) {
        left -= i == pose->largest ? 0 : (int64_t)pose->rotation[i] * pose->rotation[i];
    }
    pose->rotation[pose->largest] = left > 0 ? (int32_t)sqrt((double)left) : 0;
    return left > 0;
}

uint8_t sw_pose_fineness(float radius)
{
    return (uint8_t)((radius > 1.5F) + (radius > 6.0F) + (radius > 24.0F));
}

sw_packed_pose sw_pose_pack(const sw_body_state *state, float radius)
{
    return sw_pose_pack_as(state, sw_pose_fineness(radius), 1.0F);
}

sw_packed_pose sw_pose_pack_as(const sw_body_state *state, uint8_t fineness, float spin_scale)
{
    sw_packed_pose pose = {.fineness = fineness};
    for (uint8_t i = 0; i < 3; i++) {
        pose.position[i] = quantise(state->position[i], SW_STEPS_PER_METRE, MAX_POSITION);
        pose.velocity[i] =
            quantise(state->velocity[i], SW_STEPS_PER_METRE_PER_SECOND, MAX_VELOCITY);
        pose.spin[i] =
            quantise(state->spin[i] * spin_scale, SW_STEPS_PER_RADIAN_PER_SECOND, MAX_SPIN);
        if (fabsf(state->rotation[i + 1]) > fabsf(state->rotation[pose.largest])) {
            pose.largest = (uint8_t)(i + 1);
        }
    }
    const int32_t unit = rotation_unit(pose.fineness);
    const double steps = copysign(unit, state->rotation[pose.largest]);
    for (int i = 0; i < 4; i++) {
        pose.rotation[i] = quantise(state->rotation[i], steps, unit);
    }
    complete_rotation(&pose);
    return pose;
}

void sw_pose_unpack(const sw_packed_pose *pose, sw_body_state *state)
{
    for (int i = 0; i < 3; i++) {
        state->position[i] = (double)pose->position[i] / SW_STEPS_PER_METRE;
        state->velocity[i] = (float)pose->velocity[i] / SW_STEPS_PER_METRE_PER_SECOND;
        state->spin[i] = (float)pose->spin[i] / SW_STEPS_PER_RADIAN_PER_SECOND;
    }
    const int32_t *q = pose->rotation;
    sw_quat_storef(sw_quat_unit((sw_quat){q[0], q[1], q[2], q[3]}), state->rotation);
}

bool sw_pose_is_still(const sw_packed_pose *pose)
{
    int32_t any = 0;
    for (int i = 0; i < 3; i++) {
        any |= pose->velocity[i] | pose->spin[i];
    }
    return any == 0;
}

bool sw_pose_equal(const sw_packed_pose *a, const sw_packed_pose *b)
{
    return memcmp(a, b, offsetof(sw_packed_pose, largest)) == 0;
}

bool sw_baseline_serves(const sw_baseline *baseline, const sw_packed_pose *pose, uint64_t tick)
{
    return baseline->valid && baseline->pose.fineness == pose->fineness &&
           tick - baseline->tick <= SW_MAX_BASELINE_AGE;
}

/* Adds `sign` times the guess: the baseline, carried on at its velocity. */
static void add_guess(sw_packed_pose *pose, int32_t sign, const sw_baseline *baseline,
                      uint64_t tick, uint32_t tick_rate)
{
    const sw_packed_pose *old = &baseline->pose;
    const int32_t age =
        (int32_t)(tick - baseline->tick) * (SW_STEPS_PER_METRE / SW_STEPS_PER_METRE_PER_SECOND);
    for (int i = 0; i < 3; i++) {
        pose->position[i] +=
            sign * (old->position[i] + old->velocity[i] * age / (int32_t)tick_rate);
        pose->velocity[i] += sign * old->velocity[i];
        pose->spin[i] += sign * old->spin[i];
    }
    const int32_t facing = old->rotation[pose->largest] < 0 ? -sign : sign;
    for (int i = 0; i < 4; i++) {
        pose->rotation[i] += facing * old->rotation[i];
    }
}

sw_packed_pose sw_pose_subtract(const sw_packed_pose *pose, const sw_baseline *baseline,
                                uint64_t tick, uint32_t tick_rate)
{
    sw_packed_pose difference = *pose;
    add_guess(&difference, -1, baseline, tick, tick_rate);
    return difference;
}

bool sw_pose_restore(sw_packed_pose *pose, const sw_baseline *baseline, uint64_t tick,
                     uint32_t tick_rate)
{
    if (baseline) {
        pose->fineness = baseline->pose.fineness;
        if (!sw_baseline_serves(baseline, pose, tick)) {
            return false;
        }
        add_guess(pose, 1, baseline, tick, tick_rate);
    }
    for (int i = 0; i < 3; i++) {
        if (abs(pose->position[i]) > MAX_POSITION || abs(pose->velocity[i]) > MAX_VELOCITY ||
            abs(pose->spin[i]) > MAX_SPIN) {
            return false;
        }
    }
    return complete_rotation(pose);
}

void sw_put_pose(sw_bit_writer *writer, const sw_packed_pose *pose, bool relative)
{
    if (!relative) {
        sw_put_bits(writer, pose->fineness, 2);
    }
    for (int i = 0; i < 3; i++) {
        if (relative) {
            sw_put_three_codes(
                writer, (const int32_t[]){pose->position[i], pose->velocity[i], pose->spin[i]},
                (const unsigned[]){POSITION_ORDER, VELOCITY_ORDER, SPIN_ORDER});
        } else {
            sw_put_signed_wide(writer, pose->position[i]);
            sw_put_signed_code(writer, pose->velocity[i], VELOCITY_ORDER);
            sw_put_signed_code(writer, pose->spin[i], SPIN_ORDER);
        }
    }
    sw_put_bits(writer, pose->largest, 2);
    const int32_t *q = pose->rotation;
    const int32_t others[3] = {q[pose->largest == 0], q[1 + (pose->largest <= 1)],
                               q[2 + (pose->largest <= 2)]};
    sw_put_three_codes(writer, others,
                       (const unsigned[]){ROTATION_ORDER, ROTATION_ORDER, ROTATION_ORDER});
}

void sw_get_pose(sw_bit_reader *reader, sw_packed_pose *pose, bool relative)
{
    pose->fineness = relative ? 0 : (uint8_t)sw_get_bits(reader, 2);
    for (int i = 0; i < 3; i++) {
        pose->position[i] =
            (int32_t)(relative ? sw_get_signed_code(reader, POSITION_ORDER, MAX_FIELD)
                               : sw_get_signed_wide(reader, MAX_FIELD));
        pose->velocity[i] = (int32_t)sw_get_signed_code(reader, VELOCITY_ORDER, MAX_FIELD);
        pose->spin[i] = (int32_t)sw_get_signed_code(reader, SPIN_ORDER, MAX_FIELD);
    }
    pose->largest = (uint8_t)sw_get_bits(reader, 2);
    for (int i = 0; i < 4; i++) {
        pose->rotation[i] =
            i == pose->largest ? 0 : (int32_t)sw_get_signed_code(reader, ROTATION_ORDER, MAX_FIELD);
    }
}
