/* Writes a tick's frame, eight slots at a time. */
#include "kernel/columns.h"
#include "kernel/prefetch.h"
#include "sim/rewind/records.h"

#define AHEAD ((size_t)2) /* eights, of memory that is asked for early */

typedef int64_t wide_mask __attribute__((vector_size(32)));
typedef uint8_t bytes32 __attribute__((vector_size(32)));

/* Eight states, a lane for each. */
typedef struct columns {
    sw_d4 position[3][2];
    sw_f8 rotation[4], velocity[4], spin[4]; /* the fourth of a vector is not used */
} columns;

_Static_assert(offsetof(sw_body_state, velocity) == offsetof(sw_body_state, rotation) + 16 &&
                   offsetof(sw_body_state, spin) == offsetof(sw_body_state, velocity) + 12 &&
                   offsetof(sw_body_state, spin) + 16 <= sizeof(sw_body_state),
               "each is loaded as four floats");

SW_INLINE uint32_t wide_bits(wide_mask mask)
{
#ifdef __AVX__
    return (uint32_t)_mm256_movemask_pd((sw_d4)mask);
#else
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

/* Leaves the spins as a reader will find them. */
SW_INLINE void pack_spins(sw_f8 spin[3], sw_u8 packed[2])
{
    const sw_f8 most = sw_f8_max(sw_f8_max(sw_f8_abs(spin[0]), sw_f8_abs(spin[1])),
                                 sw_f8_max(sw_f8_abs(spin[2]), sw_f8_splat(0x1p-63F)));
    /* One that would round up to the next power of two takes that exponent. */
    const sw_u8 power = ((sw_u8)most + (1U << (24 - SW_SPIN_BITS))) & 0x7F800000U;
    const sw_u8 step = power - ((SW_SPIN_BITS - 2U) << 23);
    const sw_f8 per_step = (sw_f8)((254U << 23) - step);
    sw_u8 steps[3];
    SW_UNROLLED
    for (int i = 0; i < 3; i++) {
        steps[i] = sw_f8_whole(spin[i] * per_step);
        spin[i] = sw_f8_of(steps[i]) * (sw_f8)step;
    }
    packed[0] = (steps[0] & SW_SPIN_MASK) | steps[2] << SW_SPIN_BITS;
    packed[1] = (steps[1] & SW_SPIN_MASK) |
                (steps[2] & SW_SPIN_MASK) >> SW_SPIN_SPLIT << SW_SPIN_BITS |
                ((step >> 23) - (127 - SW_SPIN_BIAS)) << SW_SPIN_EXPONENT_SHIFT;
}

/* Gives the lanes whose guess is too far off for a twist. */
SW_INLINE uint32_t find_twists(const sw_u8 rotation[4], const sw_f8 spin[3],
                               const sw_past_poses *before, double seconds, sw_u8 *twists)
{
    sw_f8 q[4], h[3], guess[4];
    SW_UNROLLED
    for (int i = 0; i < 4; i++) {
        q[i] = sw_f8_of(rotation[i]);
    }
    SW_UNROLLED
    for (int i = 0; i < 3; i++) {
        h[i] = spin[i] * (float)(-0.5 * seconds);
    }
    SW_GUESS_ROTATION(q, h, guess);
    sw_u8 any = {0};
    *twists = any;
    SW_UNROLLED
    for (int i = 0; i < 4; i++) {
        sw_u8 miss;
        memcpy(&miss, before->rotation[i], sizeof miss);
        miss += 2 - sw_f8_whole(guess[i]);
        any |= miss;
        *twists |= miss << 2 * i;
    }
    return sw_i8_bits((sw_i8)(any >> 2) > 0);
}

/* The lanes whose velocities alone do not lead back to where they were. */
SW_INLINE uint32_t find_swerves(const columns *now, const sw_past_poses *before, double seconds)
{
    uint32_t lanes = 0;
    SW_UNROLLED
    for (int half = 0; half < 2; half++) {
        wide_mask differs = {0};
        SW_UNROLLED
        for (int i = 0; i < 3; i++) {
            sw_d4 from;
            memcpy(&from, &before->position[i][4 * half], sizeof from);
            differs |=
                now->position[i][half] - sw_d4_of_floats(now->velocity[i], half) * seconds != from;
        }
        lanes |= wide_bits(differs) << 4 * half;
    }
    return lanes;
}

SW_INLINE void store_motions(const sw_body_state *states, const sw_u8 spins[2], sw_u8 twists,
                             sw_past_motions *to)
{
    /* A fourth float goes with each velocity, and what comes next overwrites it. */
    SW_UNROLLED
    for (int i = 0; i < SW_LANES; i++) {
        memcpy((char *)to + i * (int)sizeof *to->velocities,
               (const char *)&states[i] + offsetof(sw_body_state, velocity), sizeof(sw_f4));
    }
    memcpy(to->spins[0], &spins[0], sizeof *spins);
    memcpy(to->spins[1], &spins[1], sizeof *spins);
    const bytes32 all = (bytes32)twists;
    const __typeof__(__builtin_shufflevector(all, all, 0, 0, 0, 0, 0, 0, 0, 0)) low =
        __builtin_shufflevector(all, all, 0, 4, 8, 12, 16, 20, 24, 28);
    memcpy(to->twists, &low, sizeof to->twists);
}

/* The group being written. */
typedef struct group_writer {
    sw_past_group kept; /* `keyed` starts with the keys that are due */
    uint64_t taken;
    double seconds;
    uint8_t *end; /* of its extras */
} group_writer;

SW_INLINE bool find_swing(const sw_past_poses *before, int lane, const sw_body_state *state,
                          double seconds, sw_past_swing *found)
{
    bool exact = true;
    SW_UNROLLED
    for (int i = 0; i < 3; i++) {
        const double from = before->position[i][lane], to = state->position[i];
        found->by[i] = (float)(to - from - state->velocity[i] * seconds);
        exact &= sw_moved_back(to, found->by[i], state->velocity[i], seconds) == from;
    }
    return exact;
}

SW_INLINE void write_extra(group_writer *group, uint64_t bit, const sw_past_poses *before, int lane,
                           const sw_body_state *state)
{
    sw_past_swing swing;
    if (!(group->kept.keyed & bit) && find_swing(before, lane, state, group->seconds, &swing)) {
        memcpy(group->end, &swing, sizeof swing);
        group->end += sizeof swing;
        group->kept.swung |= bit;
        return;
    }
    SW_UNROLLED
    for (int i = 0; i < 3; i++) {
        memcpy(group->end + i * (int)sizeof(double), &before->position[i][lane], sizeof(double));
    }
    group->end += offsetof(sw_past_key, rotation);
    SW_UNROLLED
    for (int i = 0; i < 4; i++) {
        const int16_t units = (int16_t)before->rotation[i][lane];
        memcpy(group->end, &units, sizeof units);
        group->end += sizeof units;
    }
    group->kept.keyed |= bit;
}

/* For the slots from the group's `first` on. Empty ones are worked on too, and get no extras. */
SW_INLINE void write_eight(group_writer *group, uint32_t first, const sw_body_state *states,
                           sw_past_poses *latest, sw_past_motions *motions)
{
    const void *const rows[SW_LANES] = {states,     states + 1, states + 2, states + 3,
                                        states + 4, states + 5, states + 6, states + 7};
    columns now;
    sw_columns_load(rows, offsetof(sw_body_state, rotation), now.rotation);
    sw_columns_load(rows, offsetof(sw_body_state, spin), now.spin);
    sw_u8 rotation[4], spins[2], twists;
    SW_UNROLLED
    for (int i = 0; i < 4; i++) {
        rotation[i] = sw_f8_whole(now.rotation[i] * SW_ROTATION_SCALE);
    }
    sw_u8 motion = (sw_u8)now.spin[0] | (sw_u8)now.spin[1] | (sw_u8)now.spin[2];
    pack_spins(now.spin, spins);
    const uint64_t twisted = find_twists(rotation, now.spin, latest, group->seconds, &twists);
    SW_PREFETCH_ITEM(latest, AHEAD);
    sw_columns_load(rows, offsetof(sw_body_state, velocity), now.velocity);
    motion |= (sw_u8)now.velocity[0] | (sw_u8)now.velocity[1] | (sw_u8)now.velocity[2];
    if (~sw_i8_bits((motion | (twists ^ SW_NO_TWIST)) == 0) & 0xFF & group->taken >> first) {
        store_motions(states, spins, twists, motions);
        SW_PREFETCH_ITEM(motions, 2 * AHEAD);
        group->kept.moving |= (uint8_t)(1U << first / SW_LANES);
    }

    sw_prefetch(states, (AHEAD * SW_LANES + SW_LANES / 2) * sizeof *states,
                SW_LANES / 2 * sizeof *states);
    sw_columns_load_point(rows, offsetof(sw_body_state, position), now.position);
    const uint64_t swerved = find_swerves(&now, latest, group->seconds);
    group->kept.keyed |= twisted << first & group->taken;
    for (uint64_t left = (group->kept.keyed | (swerved << first & group->taken)) >> first & 0xFF;
         left != 0; left &= left - 1) {
        const int lane = __builtin_ctzll(left);
        write_extra(group, (left & -left) << first, latest, lane, &states[lane]);
    }
    SW_UNROLLED
    for (int i = 0; i < 3; i++) {
        memcpy(latest->position[i], &now.position[i][0], sizeof(sw_d4));
        memcpy(latest->position[i] + 4, &now.position[i][1], sizeof(sw_d4));
    }
    SW_UNROLLED
    for (int i = 0; i < 4; i++) {
        memcpy(latest->rotation[i], &rotation[i], sizeof *rotation);
    }
}

void SW_SIMD(sw_past_frames_write)(sw_past_frames *frames, const sw_bodies *bodies, uint32_t group,
                                   uint64_t keyed)
{
    sw_past_frame *frame = &frames->ring[frames->index];
    uint8_t extras[SW_PAST_GROUP * sizeof(sw_past_key)];
    group_writer writer = {{.keyed = keyed}, bodies->taken[group], frames->tick_seconds, extras};
    for (uint32_t first = 0; first < SW_PAST_GROUP; first += SW_LANES) {
        if (((writer.taken | keyed) >> first & 0xFF) == 0) {
            continue;
        }
        const uint32_t slot = group * SW_PAST_GROUP + first, left = bodies->slot_count - slot;
        const sw_body_state *states = bodies->states + slot;
        sw_prefetch(states, AHEAD * SW_LANES * sizeof *states, SW_LANES / 2 * sizeof *states);
        sw_body_state last[SW_LANES];
        if (left < SW_LANES) {
            memset(last, 0, sizeof last);
            states = memcpy(last, states, left * sizeof *states);
        }
        write_eight(&writer, first, states, &frames->latest[slot / SW_LANES],
                    &frame->motions[slot / SW_LANES]);
    }
    const uint32_t size = (uint32_t)(writer.end - extras);
    writer.kept.at = atomic_fetch_add_explicit(&frame->size, size, memory_order_relaxed);
    memcpy(frame->extras + writer.kept.at, extras, size);
    *sw_past_group_in(frames, frames->index, group) = writer.kept;
}
