/* Recording a simulation, resuming one from its recording, and reading a recording's bodies.
 *
 * A recorder compresses, writes and syncs on a thread of its own. Call these functions from the
 * thread that steps the simulation. A failing disk never stops or changes the simulation. */
#ifndef SEAWAY_RECORD_H
#define SEAWAY_RECORD_H

#include <seaway/sim.h>

typedef struct sw_recorder sw_recorder;

typedef struct sw_record_def {
    uint32_t size;
    uint32_t checkpoint_seconds; /* of simulated time between checkpoints */
    /* When the file reaches this size, or holds this much simulated time, "run.swr" becomes
     * "run.000001.swr" and a new "run.swr" starts. 0 means never. */
    uint64_t rotate_bytes;
    uint64_t rotate_seconds;
    bool overwrite;   /* replace a file that exists; otherwise that is SW_EXISTS */
    bool full_detail; /* store every body at every tick, to place a divergence exactly */
    bool offline;     /* a step waits for a disk that has fallen behind, and nothing is dropped */
    bool start_when_full; /* a full disk fails no start or resume: recording begins when it can */
    uint8_t reserved[4];
    /* The session's oldest numbered files are deleted while together they are over this size, or
     * once they were last written this many seconds ago. 0 means no limit. */
    uint64_t keep_bytes;
    uint64_t keep_seconds;
} sw_record_def;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_record_def_init(sw_record_def *def, uint32_t size);

static inline sw_record_def sw_record_def_default(void)
{
    sw_record_def def;
    sw_record_def_init(&def, sizeof def);
    return def;
}

/* Records every later step of `sim`, which must have no other recorder. `def` may be NULL for the
 * defaults. On return the file is durable, unless `start_when_full` has let it be put off. */
SW_API sw_status sw_recorder_start(sw_sim *sim, const char *path, const sw_record_def *def,
                                   sw_recorder **recorder, sw_error *error);

/* Finishes the file and frees the recorder, which may be NULL. Call it before sw_sim_destroy.
 * If the last step failed, or there was no memory to record it, the file ends at the tick before.
 * If recording has broken off, it tries to save the state in a new file. Fails if the last tick
 * could not be written, or with `offline` any tick. */
SW_API sw_status sw_recorder_stop(sw_recorder *recorder, sw_error *error);

/* Asks for the steps so far to be synced now, and does not wait: watch `durable_tick`. */
SW_API void sw_recorder_flush(sw_recorder *recorder);

typedef struct sw_recorder_health {
    uint64_t durable_tick; /* the last tick that would survive a power cut */
    uint64_t bytes;        /* written, over all files */
    uint64_t failures;     /* times that recording broke off */
    uint64_t rotations;
    uint64_t deleted_parts; /* for `keep_bytes` and `keep_seconds` */
    uint64_t reserved[3];
} sw_recorder_health;

/* Always fills `health`. Fails, with the cause, while ticks are not reaching the disk, or the
 * file has been deleted, moved, replaced or truncated; the recorder keeps trying to start a new
 * file. */
SW_API sw_status sw_recorder_check(sw_recorder *recorder, sw_recorder_health *health,
                                   sw_error *error);

typedef struct sw_resume_def {
    uint32_t size;
    const sw_sim_def *sim;       /* NULL for the defaults; `start_tick` is not used */
    const sw_record_def *record; /* NULL for the defaults */
    const char *record_path;     /* NULL to go on in the same file */
    /* Optional: hears of a torn tail, damage, or ticks that could not be repeated exactly. */
    void (*warn)(void *user, const char *message);
    void *user;
    /* With `at_tick`, the session branches at `tick` instead of its last, into `record_path`. */
    uint64_t tick;
    bool at_tick;
    uint8_t reserved[7];
} sw_resume_def;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_resume_def_init(sw_resume_def *def, uint32_t size);

static inline sw_resume_def sw_resume_def_default(void)
{
    sw_resume_def def;
    sw_resume_def_init(&def, sizeof def);
    return def;
}

/* A simulation at the recording's last whole tick, and its recorder. `def` may be NULL. A file that
 * cannot simply be extended is kept whole under a numbered name, as in a rotation. */
SW_API sw_status sw_sim_resume(const char *path, const sw_resume_def *def, sw_sim **sim,
                               sw_recorder **recorder, sw_error *error);

/* Reads the bodies of a recording at any tick, whichever release made it. Call it from one thread
 * at a time. */
typedef struct sw_replay sw_replay;

typedef struct sw_replay_def {
    uint32_t size;
    uint32_t threads; /* for what it simulates */
    /* Give what the file holds even where this build could simulate it exactly. Seeking in a track
     * is several times quicker. */
    bool stored;
    uint8_t reserved[7];
    /* The session's other files, in any order. A gap, or a part of another session, is an error. */
    const char *const *parts;
    size_t part_count;
} sw_replay_def;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_replay_def_init(sw_replay_def *def, uint32_t size);

static inline sw_replay_def sw_replay_def_default(void)
{
    sw_replay_def def;
    sw_replay_def_init(&def, sizeof def);
    return def;
}

/* `def` may be NULL for the defaults. */
SW_API sw_status sw_replay_open(const char *path, const sw_replay_def *def, sw_replay **replay,
                                sw_error *error);

/* Accepts NULL. */
SW_API void sw_replay_close(sw_replay *replay);

SW_API uint64_t sw_replay_first_tick(const sw_replay *replay);
SW_API uint64_t sw_replay_last_tick(const sw_replay *replay);

/* Points *sim at the world, bodies and events of `tick`, for sw_sim_next_body, sw_sim_events,
 * sw_sim_raycast and the like. It lasts until the next seek. Going forwards a little is cheap.
 * Fails with SW_OUT_OF_WINDOW outside the recording, and SW_MALFORMED within its damage. */
SW_API sw_status sw_replay_seek(sw_replay *replay, uint64_t tick, const sw_sim **sim,
                                sw_error *error);

typedef enum sw_pose_source {
    SW_POSES_SIMULATED,    /* exact: the simulation has the recorded hash, as sw_sim_hash shows */
    SW_POSES_STORED,       /* exact: a checkpoint, the state at a stop, or full detail */
    SW_POSES_TRACKED,      /* within 1 cm, at the 99th percentile */
    SW_POSES_RECONSTRUCTED /* simulated by other physics, and bent to meet the stored states */
} sw_pose_source;

/* Where the poses of the last seek came from. */
SW_API sw_pose_source sw_replay_pose_source(const sw_replay *replay);

#endif
