/* What the parts of a track's writer share while they write one tick. */
#ifndef SW_REPLAY_FILE_TRACK_PASS_H
#define SW_REPLAY_FILE_TRACK_PASS_H

#include "replay/file/track_writer.h"

#define SW_TRACK_STILL 1.0e-3F /* m/s, of a body's furthest point */

enum {
    /* A body is checked at every tick, for this many samples, after a command, a touch, an event, a
     * key or a doubtful sample. */
    SW_TRACK_WATCHED_SAMPLES = 2,
    /* Slots are worked through so many at a time, which stay in the cache until their keys. */
    SW_TRACK_STRETCH = 2048,
    SW_TRACK_SPARE_SLOTS = 2 * SW_LANES
};

typedef struct sw_track_pass {
    sw_track_writer *track;
    const sw_track_frame *frame;
    sw_writer *out;
    uint32_t period;
    bool afresh;
    sw_isa isa;
    uint64_t *keyed; /* a bit for each slot of the stretch that needs a key */
} sw_track_pass;

static inline void sw_track_want_key(const sw_track_pass *now, uint32_t slot)
{
    now->keyed[slot % SW_TRACK_STRETCH / 64] |= UINT64_C(1) << slot % 64;
}

/* track_samples.c. The first is for the group that starts at a slot, at its turn. The second is for
 * slots that are watched between their turns, which have SW_TRACK_SPARE_SLOTS of room after them.
 */
SW_SIMD_DECLARE(void, sw_track_take_turns, (const sw_track_pass *now, uint32_t group));
SW_SIMD_DECLARE(void, sw_track_watch, (const sw_track_pass *now, uint32_t *slots, size_t count));

/* track_keys.c. Slots must come in order. */
void sw_track_write_key(const sw_track_pass *now, uint32_t slot);

#endif
