/* The ticks that --from and --to ask for. */
#include "cli/replay/replay.h"

void cli_replay_span(const sw_recording *recording, const cli_replay_options *options,
                     uint64_t *from, uint64_t *to)
{
    const sw_recording_info *info = sw_recording_describe(recording);
    *from = options->from == CLI_NO_TICK ? info->first_tick : options->from;
    *to = options->to == CLI_NO_TICK ? info->last_tick : options->to;
}

sw_status cli_replay_overlap(const sw_recording *recording, const cli_replay_options *options,
                             uint64_t *from, uint64_t *to, sw_error *error)
{
    const sw_recording_info *info = sw_recording_describe(recording);
    cli_replay_span(recording, options, from, to);
    if (*from > info->last_tick || *to < info->first_tick) {
        const sw_checkpoint *none;
        return sw_recording_checkpoint_for(recording, *from > info->last_tick ? *from : *to, 0,
                                           &none, error);
    }
    *from = *from > info->first_tick ? *from : info->first_tick;
    *to = *to < info->last_tick ? *to : info->last_tick;
    return SW_OK;
}
