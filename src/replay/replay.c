/* The public reader: a recording and its sw_motion_reader, behind one handle. */
#include <seaway/record.h>
#include <stdlib.h>

#include "kernel/error.h"
#include "kernel/sized.h"
#include "replay/file/parts.h"
#include "replay/motion.h"

struct sw_replay {
    sw_recording *recording;
    sw_motion_reader *reader;
};

void sw_replay_def_init(sw_replay_def *def, uint32_t size)
{
    const sw_replay_def full = {.threads = 1};
    sw_sized_give(def, size, &full, sizeof full);
}

static sw_status start(sw_replay *replay, const char *path, const sw_replay_def *def,
                       sw_error *error)
{
    sw_replay_def full = sw_replay_def_default();
    SW_TRY(sw_sized_take(&full, sizeof full, def, error));
    sw_sim_def sim = sw_sim_def_default();
    sim.threads = full.threads;
    SW_TRY(sw_recording_open_parts(path, full.parts, full.part_count, &replay->recording, error));
    SW_TRY(sw_motion_reader_create(replay->recording, &sim, &replay->reader, error));
    if (full.stored) {
        sw_motion_reader_prefer_stored(replay->reader);
    }
    return SW_OK;
}

sw_status sw_replay_open(const char *path, const sw_replay_def *def, sw_replay **replay,
                         sw_error *error)
{
    sw_replay *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    const sw_status status = start(made, path, def, error);
    if (status != SW_OK) {
        sw_replay_close(made);
        return status;
    }
    *replay = made;
    return SW_OK;
}

void sw_replay_close(sw_replay *replay)
{
    if (replay) {
        sw_motion_reader_destroy(replay->reader);
        sw_recording_close(replay->recording);
        free(replay);
    }
}

uint64_t sw_replay_first_tick(const sw_replay *replay)
{
    return sw_recording_describe(replay->recording)->first_tick;
}

uint64_t sw_replay_last_tick(const sw_replay *replay)
{
    return sw_recording_describe(replay->recording)->last_tick;
}

sw_status sw_replay_seek(sw_replay *replay, uint64_t tick, const sw_sim **sim, sw_error *error)
{
    const sw_status status = sw_motion_reader_seek(replay->reader, tick, 1, error);
    *sim = sw_motion_reader_sim(replay->reader);
    return status;
}

sw_pose_source sw_replay_pose_source(const sw_replay *replay)
{
    return sw_motion_reader_source(replay->reader);
}
