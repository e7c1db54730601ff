/* Recording a simulation, resuming one from its recording, and reading a recording's bodies.
 *
 * A recorder compresses, writes and syncs on a thread of its own. Call these functions from the
 * thread that steps the simulation. A failing disk never stops or changes the simulation. */
#ifndef SEAWAY_RECORD_H
#define SEAWAY_RECORD_H

#include <seaway/sim.h>

/* In place of a tick to resume from: the recording's last. */
#define SW_LAST_TICK UINT64_MAX

/* Writes one simulation's session to a file, or to a series of them. */
typedef struct sw_recorder sw_recorder;

/* How a session is recorded. By default it has a checkpoint every 10 s, in one file that is kept
 * whole. */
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

/* An sw_record_def with every member at its default. Start from this. */
static inline sw_record_def sw_record_def_default(void)
{
    sw_record_def def;
    sw_record_def_init(&def, sizeof def);
    return def;
}

/* Records every later step of `sim`, which must have no other recorder. `def` may be NULL for the
 * defaults. On return the file is durable, unless `start_when_full` has let it be put off. End it
 * with sw_recorder_stop. Fails with SW_EXISTS if the file is there, and with SW_IO if it cannot be
 * written. */
SW_API sw_status sw_recorder_start(sw_sim *sim, const char *path, const sw_record_def *def,
                                   sw_recorder **recorder, sw_error *error);

/* Finishes the file and frees the recorder, which may be NULL. Call it before sw_sim_destroy.
 * If the last step failed, or there was no memory to record it, the file ends at the tick before.
 * If recording has broken off, it tries to save the state in a new file. Fails if the last tick
 * could not be written, or with `offline` any tick. */
SW_API sw_status sw_recorder_stop(sw_recorder *recorder, sw_error *error);

/* Asks for the steps so far to be synced now, and does not wait: watch `durable_tick`. */
SW_API void sw_recorder_flush(sw_recorder *recorder);

/* A recorder's progress and totals. */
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

/* How a session goes on from its recording. */
typedef struct sw_resume_def {
    uint32_t size;
    const sw_sim_def *sim;       /* NULL for the defaults; `start_tick` is not used */
    const sw_record_def *record; /* NULL for the defaults */
    const char *record_path;     /* NULL to go on in the same file */
    /* Optional: hears of a torn tail, damage, or ticks that could not be repeated exactly. */
    void (*warn)(void *user, const char *message);
    void *user;
    /* SW_LAST_TICK, the default; or an earlier tick, at which to branch into `record_path`. */
    uint64_t from_tick;
} sw_resume_def;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_resume_def_init(sw_resume_def *def, uint32_t size);

/* An sw_resume_def with every member at its default. Start from this. */
static inline sw_resume_def sw_resume_def_default(void)
{
    sw_resume_def def;
    sw_resume_def_init(&def, sizeof def);
    return def;
}

/* Makes a simulation at the recording's last whole tick, and a recorder that goes on from there.
 * The caller owns both. `def` may be NULL for the defaults. A file that cannot simply be extended
 * is kept whole under a numbered name, as in a rotation. Fails with SW_IO if the file cannot be
 * read, and with SW_MALFORMED if no state can be had from it. */
SW_API sw_status sw_sim_resume(const char *path, const sw_resume_def *def, sw_sim **sim,
                               sw_recorder **recorder, sw_error *error);

/* Reads the bodies of a recording at any tick, whichever release made it. Call it from one thread
 * at a time. */
typedef struct sw_replay sw_replay;

/* How a recording is read. */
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

/* An sw_replay_def with every member at its default. Start from this. */
static inline sw_replay_def sw_replay_def_default(void)
{
    sw_replay_def def;
    sw_replay_def_init(&def, sizeof def);
    return def;
}

/* Opens a recording for sw_replay_seek. `def` may be NULL for the defaults. Free it with
 * sw_replay_close. Fails with SW_IO if a file cannot be read, with SW_MALFORMED if it is no
 * recording, and with SW_VERSION if a later release made it. */
SW_API sw_status sw_replay_open(const char *path, const sw_replay_def *def, sw_replay **replay,
                                sw_error *error);

/* Frees a replay, or does nothing for NULL. */
SW_API void sw_replay_close(sw_replay *replay);

/* The first and the last tick that can be sought. */
SW_API uint64_t sw_replay_first_tick(const sw_replay *replay);
SW_API uint64_t sw_replay_last_tick(const sw_replay *replay);

/* Points *sim at the world, bodies and events of `tick`, for sw_sim_next_body, sw_sim_events,
 * sw_sim_raycast and the like. It is the replay's, and lasts until the next seek. Going forwards a
 * little is cheap. Fails with SW_OUT_OF_WINDOW outside the recording, and SW_MALFORMED within its
 * damage. */
SW_API sw_status sw_replay_seek(sw_replay *replay, uint64_t tick, const sw_sim **sim,
                                sw_error *error);

/* Where a replay's poses come from, and so how near they are to what happened. */
typedef enum sw_pose_source {
    SW_POSES_SIMULATED,    /* exact: the simulation has the recorded hash, as sw_sim_hash shows */
    SW_POSES_STORED,       /* exact: a checkpoint, the state at a stop, or full detail */
    SW_POSES_TRACKED,      /* within 1 cm, at the 99th percentile */
    SW_POSES_RECONSTRUCTED /* simulated by other physics, and bent to meet the stored states */
} sw_pose_source;

/* Where the poses of the last seek came from. */
SW_API sw_pose_source sw_replay_pose_source(const sw_replay *replay);

#endif
