/* `seaway replay cut`. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/replay/replay.h"
#include "kernel/error.h"
#include "replay/cut.h"

sw_status cli_replay_cut(const sw_recording *recording, const cli_replay_options *options,
                         sw_error *error)
{
    uint64_t from, to;
    sw_pose_source start;
    SW_TRY(cli_replay_overlap(recording, options, &from, &to, error));
    cli_replay_span(recording, options, &from, &to);
    SW_TRY(sw_cut(recording, from, to, &options->sim, options->output, &start, error));
    if (start == SW_POSES_RECONSTRUCTED) {
        fprintf(stderr,
                "warning: %s holds no poses for tick %" PRIu64
                ", so the clip starts from reconstructed ones; `seaway replay upgrade --poses` "
                "gives it a track\n",
                sw_recording_describe(recording)->path, from);
    }
    if (options->json) {
        cli_print_json(json_pack("{so sI sI sb}", "file", cli_json_path(options->output),
                                 "first_tick", (json_int_t)from, "last_tick", (json_int_t)to,
                                 "reconstructed", start == SW_POSES_RECONSTRUCTED));
    } else {
        printf("%s: ticks %" PRIu64 " to %" PRIu64 "\n", options->output, from, to);
    }
    return SW_OK;
}
