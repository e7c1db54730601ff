/* The jobs of `seaway replay`. Each fails with the error that decides the exit status. */
#ifndef SW_CLI_REPLAY_REPLAY_H
#define SW_CLI_REPLAY_REPLAY_H

#include <seaway/sim.h>

#include "cli/output.h"
#include "replay/file/recording.h"

#define CLI_NO_TICK UINT64_MAX

typedef struct cli_replay_options {
    uint64_t from, to; /* CLI_NO_TICK for the recording's own first and last */
    uint64_t every;    /* 0 for only the last tick */
    sw_sim_def sim;
    bool json, csv;
    bool commands, joins, grants, checkpoints, events, values;
    const char *body, *source_given; /* which commands to export; NULL for any */
    uint64_t source;
    const char *poses;          /* of an upgrade, or NULL */
    const char *world, *record; /* of a rerun, or NULL */
    const char *output;         /* of a cut */
    double tolerance;           /* metres */
} cli_replay_options;

sw_status cli_replay_verify(const sw_recording *recording, const cli_replay_options *options,
                            sw_error *error);
sw_status cli_replay_diff(const sw_recording *a, const sw_recording *b,
                          const cli_replay_options *options, sw_error *error);
sw_status cli_replay_info(const sw_recording *recording, const cli_replay_options *options,
                          sw_error *error);
sw_status cli_replay_export(const sw_recording *recording, const cli_replay_options *options,
                            sw_error *error);
sw_status cli_replay_upgrade(const sw_recording *old, const char *path,
                             const cli_replay_options *options, sw_error *error);
sw_status cli_replay_commands(const sw_recording *recording, const cli_replay_options *options,
                              sw_error *error);
sw_status cli_replay_rights(const sw_recording *recording, const cli_replay_options *options,
                            sw_error *error);
sw_status cli_replay_cut(const sw_recording *recording, const cli_replay_options *options,
                         sw_error *error);
sw_status cli_replay_rerun(const sw_recording *recording, const cli_replay_options *options,
                           sw_error *error);

/* --from and --to, with the recording's own ends for those that were not given. */
void cli_replay_span(const sw_recording *recording, const cli_replay_options *options,
                     uint64_t *from, uint64_t *to);

/* The same, narrowed to the ticks that it holds. Fails if that leaves none. */
sw_status cli_replay_overlap(const sw_recording *recording, const cli_replay_options *options,
                             uint64_t *from, uint64_t *to, sw_error *error);

/* A path as JSON, whatever its bytes. A recording's is that of its newest part. */
json_t *cli_json_path(const char *path);
json_t *cli_json_file(const sw_recording *recording);

#endif
