/* An open recording: what it holds, and the world as it stood at any point of it. It is one file,
 * or the parts of a session that parts.h has joined. */
#ifndef SW_REPLAY_FILE_RECORDING_H
#define SW_REPLAY_FILE_RECORDING_H

#include <seaway/world.h>

typedef struct sw_recording sw_recording;

/* Who wrote a file, and how. */
typedef struct sw_recording_head {
    uint32_t revision;
    uint32_t tick_rate;
    uint32_t part;    /* from 1, rising with each rotation */
    uint64_t started; /* Unix time */
    uint64_t session; /* the same in all its parts; 0 in a file that names none */
    bool full_detail;
    char release[SW_NAME_SIZE];
    char solver[2 * SW_NAME_SIZE];
} sw_recording_head;

/* Bytes in the middle of a file that cannot be read. */
typedef struct sw_damage {
    uint64_t offset, size;
} sw_damage;

typedef struct sw_checkpoint {
    uint64_t tick;
    uint64_t last_tick; /* the furthest that can be simulated from it, short of any gap */
    uint64_t offset;
    uint32_t item_count;
    uint32_t part : 31;    /* the index of its file */
    uint32_t restarts : 1; /* it opens a part, and steps in the part before do not lead to it */
} sw_checkpoint;

/* Of several parts, the head and what concerns the end are the last's, and the format is the
 * oldest. Revision and format can differ from part to part: see sw_recording_part_at. */
typedef struct sw_recording_info {
    const char *path;
    sw_recording_head head;
    uint32_t version; /* of the format */
    uint64_t first_tick, last_tick;
    uint64_t hash;        /* at the last tick */
    uint64_t size;        /* of the file */
    uint64_t torn_bytes;  /* at its end, left by a write that did not finish */
    uint32_t chunk_count; /* before the torn tail */
    uint32_t resumes;
    uint32_t item_count;              /* of the world at the last tick */
    bool complete;                    /* closed in good order, and with no damage */
    bool rotated;                     /* the session went on in another file */
    const sw_checkpoint *checkpoints; /* at least one, by tick */
    size_t checkpoint_count;
    const sw_damage *damage;
    size_t damage_count;
    size_t part_count;
} sw_recording_info;

/* Checks every chunk. A torn tail, damage after the first checkpoint and another revision do not
 * fail it: see sw_recording_warning. Errors start with the path. */
sw_status sw_recording_open(const char *path, sw_recording **recording, sw_error *error);
void sw_recording_close(sw_recording *recording);

const sw_recording_info *sw_recording_describe(const sw_recording *recording);

/* Its files in order, each as a recording of its own. A single file is its own only part. */
const sw_recording *sw_recording_part(const sw_recording *recording, size_t index);

/* The part that holds a tick, or the nearest. Where two meet or overlap, that is the later. */
const sw_recording *sw_recording_part_at(const sw_recording *recording, uint64_t tick);

/* What a user should be told about the file, from index 0; NULL after the last. */
const char *sw_recording_warning(const sw_recording *recording, size_t index);

/* A new world with the whole timeline, for surface queries at any tick. The caller destroys it.
 * Ticks after the last are provisional. */
sw_status sw_recording_world(const sw_recording *recording, sw_world **world, sw_error *error);

/* SW_MALFORMED, with the offset, if there is damage in the middle. */
sw_status sw_recording_check_damage(const sw_recording *recording, sw_error *error);

/* SW_REVISION if this build cannot repeat the steps of every part. */
sw_status sw_recording_check_revision(const sw_recording *recording, sw_error *error);

/* The last checkpoint from which `tick` can be reached after at least `history` steps, or failing
 * that the first from which it can be reached. Fails as sw_playback_seek does. */
sw_status sw_recording_checkpoint_for(const sw_recording *recording, uint64_t tick,
                                      uint64_t history, const sw_checkpoint **checkpoint,
                                      sw_error *error);

/* Fails as that does unless it holds every tick of the span. */
sw_status sw_recording_check_unbroken(const sw_recording *recording, uint64_t from, uint64_t to,
                                      sw_error *error);

#endif
