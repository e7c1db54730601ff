/* What a frame holds, for its writer and its reader alone. */
#ifndef SW_SIM_REWIND_RECORDS_H
#define SW_SIM_REWIND_RECORDS_H

#include "sim/rewind/frames.h"

/* Ticks between keys, and so the most records that a pose is unpacked from. */
#define SW_KEY_PERIOD 16U

/* Units in a quaternion's 1: they fit 16 bits, and turn a body by under 0.0001 rad. */
#define SW_ROTATION_SCALE 32000.0F

/* A spin is three whole numbers of this many bits, in steps of 2^(exponent - SW_SPIN_BIAS). */
#define SW_SPIN_BITS 19
#define SW_SPIN_MASK ((1U << SW_SPIN_BITS) - 1)
#define SW_SPIN_BIAS 80U
#define SW_SPIN_SPLIT (32 - SW_SPIN_BITS)
#define SW_SPIN_EXPONENT_SHIFT (2 * SW_SPIN_BITS - SW_SPIN_SPLIT)

#define SW_NO_TWIST 0xAAU

/* Eight slots' part of a frame. It is left out, and never touched, while all of them lie still. */
typedef struct sw_past_motions {
    float velocities[SW_LANES][3];
    /* The first word has x and the low SW_SPIN_SPLIT bits of z; the second has y, the rest of z,
     * and the exponent. */
    uint32_t spins[2][SW_LANES];
    /* The rotation before, less the guess: two bits a component, for -2 to 1. */
    uint8_t twists[SW_LANES];
} sw_past_motions;

/* Beside its motion, a slot may have a swing or a key among the frame's extras. */
typedef struct sw_past_group {
    uint64_t swung, keyed;
    uint32_t at;    /* where its extras start, in order of slot */
    uint8_t moving; /* a bit for each eight slots that have motions */
} sw_past_group;

/* How far the origin went beside the centre of mass, about which a body turns; or the last bit of a
 * coordinate, which the step rounded away. */
typedef struct sw_past_swing {
    float by[3];
} sw_past_swing;

typedef struct sw_past_key {
    double position[3];
    int16_t rotation[4];
} sw_past_key;

static inline sw_past_group *sw_past_group_in(const sw_past_frames *frames, uint32_t index,
                                              uint32_t group)
{
    return &frames->groups[(size_t)group * frames->count + index];
}

/* A coordinate a tick before. */
SW_INLINE double sw_moved_back(double to, float swing, float velocity, double seconds)
{
    return to - (swing + velocity * seconds);
}

/* Turns the quaternion `q` by twice the small angle `h`. The first terms of the sine
 * and the cosine hold up to about 0.25 rad. The writer's numbers are vectors, the reader's are
 * floats, and both get the same bits. */
#define SW_GUESS_ROTATION(q, h, to)                                                                \
    do {                                                                                           \
        const __typeof__((h)[0]) square = (h)[0] * (h)[0] + (h)[1] * (h)[1] + (h)[2] * (h)[2];     \
        const __typeof__((h)[0]) c = 1.0F - 0.5F * square, s = 1.0F - (1.0F / 6.0F) * square;      \
        const __typeof__((h)[0]) x = s * (h)[0], y = s * (h)[1], z = s * (h)[2];                   \
        (to)[0] = (c * (q)[0] + x * (q)[3]) + (y * (q)[2] - z * (q)[1]);                           \
        (to)[1] = (c * (q)[1] + y * (q)[3]) + (z * (q)[0] - x * (q)[2]);                           \
        (to)[2] = (c * (q)[2] + z * (q)[3]) + (x * (q)[1] - y * (q)[0]);                           \
        (to)[3] = (c * (q)[3] - x * (q)[0]) - (y * (q)[1] + z * (q)[2]);                           \
    } while (0)

SW_SIMD_DECLARE(void, sw_past_frames_write,
                (sw_past_frames * frames, const sw_bodies *bodies, uint32_t group, uint64_t keyed));

#endif
