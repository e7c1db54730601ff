#include "replay/motion.h"

#include <stdlib.h>

#include "kernel/error.h"
#include "replay/playback.h"

struct sw_motion_reader {
    sw_playback *playback;
    const sw_sim *sim;
    sw_pose_source source;
};

sw_status sw_motion_reader_create(const sw_recording *recording, const sw_sim_def *def,
                                  sw_motion_reader **reader, sw_error *error)
{
    sw_motion_reader *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    const sw_status status = sw_playback_create(recording, def, &made->playback, error);
    if (status != SW_OK) {
        free(made);
        return status;
    }
    *reader = made;
    return SW_OK;
}

void sw_motion_reader_destroy(sw_motion_reader *reader)
{
    if (reader) {
        sw_playback_destroy(reader->playback);
        free(reader);
    }
}

sw_status sw_motion_reader_seek(sw_motion_reader *reader, uint64_t tick, uint64_t history,
                                sw_error *error)
{
    reader->sim = NULL;
    SW_TRY(sw_playback_seek(reader->playback, tick, history, error));
    reader->sim = sw_playback_sim(reader->playback);
    const bool exact = sw_playback_check(reader->playback, NULL) == SW_OK;
    reader->source = exact ? SW_POSES_SIMULATED : SW_POSES_RECONSTRUCTED;
    return SW_OK;
}

const sw_sim *sw_motion_reader_sim(const sw_motion_reader *reader)
{
    return reader->sim;
}

sw_pose_source sw_motion_reader_source(const sw_motion_reader *reader)
{
    return reader->source;
}
