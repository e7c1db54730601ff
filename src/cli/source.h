/* Where `query`, `raycast` and `overlap` get their answers: a server, a world file or a recording.
 */
#ifndef SW_CLI_SOURCE_H
#define SW_CLI_SOURCE_H

#include "cli/remote.h"
#include "program/options.h"
#include "replay/motion.h"

/* Starts zeroed. */
typedef struct cli_source {
    cli_remote remote; /* first, for cli_remote_options */
    const char *world_path, *recording_path;
    SW_LIST_OF(char *) more_parts; /* of the recording; ends with NULL */
    char water[SW_NAME_SIZE];
    uint64_t ago;
    sw_time time;
    const char *tick_given, *ago_given;
    const void *answers; /* to the last query. A server's first fixes the tick for later ones. */
    size_t answer_count;
    bool reconstructed; /* they rest on poses that the recording does not hold */

    sw_client *client;
    sw_world *world;
    sw_recording *recording;
    sw_motion_reader *reader;
    sw_sim *sim;
    SW_LIST_OF(char) found; /* the answers, if they were worked out here */
    SW_LIST_OF(sw_hit_detail) details;
} cli_source;

/* The source, time and --water options, as the base of a command line. */
extern const sw_command_line cli_source_options;

sw_status cli_source_open(cli_source *source, sw_error *error);

/* Answers a query that is not a report, at the source's time. */
sw_status cli_source_ask(cli_source *source, sw_query query, sw_error *error);

/* NULL for no water. */
const char *cli_source_water_name(const cli_source *source, sw_water_id water);

/* Closes the source, reports `error` if `status` is a failure, and returns the exit status. */
int cli_source_finish(cli_source *source, sw_status status, const sw_error *error);

/* Says so if simulating the recording did not give its hashes. */
void cli_warn_of_divergence(const sw_motion_reader *reader);

/* Prints the hits of the last query, as JSON lines or as a table. */
void cli_print_hits(const cli_source *source, bool json);

/* "water", "terrain", "body" or "interior"; NULL for nothing. */
const char *cli_hit_name(sw_hit_kind kind);

#endif
