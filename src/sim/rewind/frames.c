#include <stdlib.h>

#include "sim/rewind/records.h"

bool sw_past_frames_start(sw_past_frames *frames, uint32_t window, uint32_t tick_rate)
{
    frames->ring = calloc(window, sizeof *frames->ring);
    frames->count = frames->ring ? window : 0;
    frames->tick_seconds = 1.0 / tick_rate;
    frames->isa = sw_isa_best();
    return frames->ring != NULL;
}

void sw_past_frames_free(sw_past_frames *frames)
{
    for (uint32_t i = 0; i < frames->count; i++) {
        free(frames->ring[i].motions);
        free(frames->ring[i].extras);
    }
    free(frames->ring);
    free(frames->groups);
    free(frames->latest);
}

/* One slot's part of a frame. */
typedef struct record {
    const sw_past_motions *motions; /* NULL while it lies still */
    const uint8_t *extra;           /* or NULL */
    bool keyed;
} record;

SW_INLINE record record_in(const sw_past_frames *frames, uint32_t index, uint32_t slot)
{
    const sw_past_frame *frame = &frames->ring[index];
    const sw_past_group *group = sw_past_group_in(frames, index, slot / SW_PAST_GROUP);
    const uint32_t place = slot % SW_PAST_GROUP;
    record found = {0};
    if (group->moving >> place / SW_LANES & 1) {
        found.motions = &frame->motions[slot / SW_LANES];
        __builtin_prefetch(found.motions->velocities[slot % SW_LANES]);
    }
    if ((group->keyed | group->swung) >> place & 1) {
        const uint64_t before = (UINT64_C(1) << place) - 1;
        found.extra = frame->extras + group->at +
                      (size_t)__builtin_popcountll(group->swung & before) * sizeof(sw_past_swing) +
                      (size_t)__builtin_popcountll(group->keyed & before) * sizeof(sw_past_key);
        found.keyed = group->keyed >> place & 1;
        __builtin_prefetch(found.extra);
    }
    return found;
}

SW_INLINE void unpack_spin(const sw_past_motions *motions, uint32_t lane, float spin[3])
{
    const uint32_t low = motions->spins[0][lane], high = motions->spins[1][lane];
    const uint32_t fields[3] = {low, high,
                                low >> SW_SPIN_BITS | high >> SW_SPIN_BITS << SW_SPIN_SPLIT};
    const uint32_t bits = ((high >> SW_SPIN_EXPONENT_SHIFT) + 127 - SW_SPIN_BIAS) << 23;
    const int32_t sign = 1 << (SW_SPIN_BITS - 1);
    float step;
    memcpy(&step, &bits, sizeof step);
    SW_UNROLLED
    for (int i = 0; i < 3; i++) {
        spin[i] = (float)(((int32_t)(fields[i] & SW_SPIN_MASK) ^ sign) - sign) * step;
    }
}

SW_INLINE void turn_back(const sw_past_motions *motions, uint32_t lane, double seconds,
                         float rotation[4])
{
    float spin[3], guess[4];
    unpack_spin(motions, lane, spin);
    const float back = (float)(-0.5 * seconds);
    const float h[3] = {spin[0] * back, spin[1] * back, spin[2] * back};
    SW_GUESS_ROTATION(rotation, h, guess);
    SW_UNROLLED
    for (int i = 0; i < 4; i++) {
        const int twist = (motions->twists[lane] >> 2 * i & 3) - 2;
        rotation[i] = ((guess[i] + 0x1.8p23F) - 0x1.8p23F) + (float)twist;
    }
}

/* Takes a pose from the record's tick to the one before. */
SW_INLINE void undo(record kept, uint32_t lane, double seconds, bool turned, sw_past_pose *pose)
{
    if (kept.keyed) {
        sw_past_key key;
        memcpy(&key, kept.extra, sizeof key);
        *pose =
            (sw_past_pose){{key.position[0], key.position[1], key.position[2]},
                           {key.rotation[0], key.rotation[1], key.rotation[2], key.rotation[3]}};
        return;
    }
    sw_past_swing swing = {0};
    if (kept.extra) {
        memcpy(&swing, kept.extra, sizeof swing);
    }
    static const float still[3];
    const float *velocity = kept.motions ? kept.motions->velocities[lane] : still;
    SW_UNROLLED
    for (int i = 0; i < 3; i++) {
        pose->position[i] = sw_moved_back(pose->position[i], swing.by[i], velocity[i], seconds);
    }
    if (turned && kept.motions) {
        turn_back(kept.motions, lane, seconds, pose->rotation);
    }
}

static sw_past_pose latest_pose(const sw_past_frames *frames, uint32_t slot)
{
    const sw_past_poses *latest = &frames->latest[slot / SW_LANES];
    sw_past_pose pose;
    for (int i = 0; i < 3; i++) {
        pose.position[i] = latest->position[i][slot % SW_LANES];
    }
    for (int i = 0; i < 4; i++) {
        pose.rotation[i] = (float)latest->rotation[i][slot % SW_LANES];
    }
    return pose;
}

void sw_past_frames_poses(const sw_past_frames *frames, uint32_t slot, uint64_t tick, uint64_t next,
                          bool turned, sw_past_pose poses[2])
{
    SW_ASSERT(next - tick <= 1 && next <= frames->tick && frames->tick - tick <= frames->count);
    /* All the records are found before any is read, so that their memory comes together. */
    record chain[SW_KEY_PERIOD + 1];
    uint32_t length = 0, index = (uint32_t)(tick % frames->count);
    bool keyed = false;
    for (uint64_t at = tick + 1; at <= frames->tick && !keyed && length <= SW_KEY_PERIOD; at++) {
        index = index + 1 < frames->count ? index + 1 : 0;
        chain[length] = record_in(frames, index, slot);
        keyed = chain[length++].keyed && at > next;
    }
    SW_ASSERT(keyed || tick + length == frames->tick);
    sw_past_pose pose = keyed ? (sw_past_pose){0} : latest_pose(frames, slot);
    poses[1] = pose;
    while (length > 0) {
        undo(chain[--length], slot % SW_LANES, frames->tick_seconds, turned, &pose);
        if (tick + length == next) {
            poses[1] = pose;
        }
    }
    poses[0] = pose;
}

void sw_past_frames_motion(const sw_past_frames *frames, uint32_t slot, uint64_t tick,
                           float velocity[3], float spin[3])
{
    static const sw_past_motions still;
    const record kept = record_in(frames, (uint32_t)(tick % frames->count), slot);
    const sw_past_motions *motions = kept.motions ? kept.motions : &still;
    memcpy(velocity, motions->velocities[slot % SW_LANES], sizeof *motions->velocities);
    unpack_spin(motions, slot % SW_LANES, spin);
}

/* A frame has room for the worst case, so that no tick allocates. That room is not zeroed, and so
 * only what is used becomes resident. */
static bool widen_frame(sw_past_frame *frame, size_t eights)
{
    sw_past_motions *motions = realloc(frame->motions, eights * sizeof *motions);
    frame->motions = motions ? motions : frame->motions;
    uint8_t *extras = motions ? malloc(eights * SW_LANES * sizeof(sw_past_key)) : NULL;
    if (!extras) {
        return false;
    }
    if (frame->extras) {
        memcpy(extras, frame->extras, frame->size);
    }
    free(frame->extras);
    frame->extras = extras;
    return true;
}

static bool widen(sw_past_frames *frames, size_t capacity)
{
    const size_t eights = capacity / SW_LANES + 1;
    const size_t parts = (capacity / SW_PAST_GROUP + 1) * frames->count;
    sw_past_poses *latest = realloc(frames->latest, eights * sizeof *latest);
    frames->latest = latest ? latest : frames->latest;
    sw_past_group *groups = realloc(frames->groups, parts * sizeof *groups);
    frames->groups = groups ? groups : frames->groups;
    bool widened = latest && groups;
    for (uint32_t i = 0; widened && i < frames->count; i++) {
        widened = widen_frame(&frames->ring[i], eights);
    }
    frames->capacity = widened ? capacity : frames->capacity;
    return widened;
}

/* The latest poses become those of the tick before. */
static void take_back(sw_past_frames *frames)
{
    for (uint32_t slot = 0; slot < frames->slot_count; slot++) {
        sw_past_poses *latest = &frames->latest[slot / SW_LANES];
        sw_past_pose poses[2];
        sw_past_frames_poses(frames, slot, frames->tick - 1, frames->tick - 1, true, poses);
        for (int i = 0; i < 3; i++) {
            latest->position[i][slot % SW_LANES] = poses[0].position[i];
        }
        for (int i = 0; i < 4; i++) {
            latest->rotation[i][slot % SW_LANES] = (int32_t)poses[0].rotation[i];
        }
    }
}

bool sw_past_frames_open(sw_past_frames *frames, const sw_bodies *bodies, uint64_t tick)
{
    if (bodies->capacity > frames->capacity && !widen(frames, bodies->capacity)) {
        return false;
    }
    frames->repeated = tick == frames->tick;
    if (frames->repeated && tick > 0) {
        take_back(frames);
    }
    for (; frames->slot_count < bodies->slot_count; frames->slot_count++) {
        if (frames->slot_count % SW_LANES == 0) {
            frames->latest[frames->slot_count / SW_LANES] = (sw_past_poses){0};
        }
    }
    frames->tick = tick;
    frames->index = (uint32_t)(tick % frames->count);
    frames->ring[frames->index].size = 0;
    return true;
}

void sw_past_frames_keep(sw_past_frames *frames, const sw_bodies *bodies, uint32_t group,
                         uint64_t changed)
{
    SW_ASSERT(group * SW_PAST_GROUP < frames->slot_count);
    const uint32_t slots = frames->slot_count - group * SW_PAST_GROUP;
    const uint64_t all = slots < SW_PAST_GROUP ? (UINT64_C(1) << slots) - 1 : UINT64_MAX;
    /* Groups take turns, so that every frame is about as full. */
    const uint64_t due = (frames->tick + group) % SW_KEY_PERIOD == 0 ? bodies->taken[group] : 0;
    SW_SIMD_FOR(frames->isa, sw_past_frames_write)
    (frames, bodies, group, frames->repeated ? all : changed | due);
}
