/* The subcommands of `seaway`. Each gets its own name as argv[0] and returns the exit status. */
#ifndef SW_CLI_CLI_H
#define SW_CLI_CLI_H

#include <seaway/sim.h>

#include "program/options.h"
#include "replay/file/parts.h"
#include "rules/rules.h"

int cli_annotations(int argc, char **argv);
int cli_check(int argc, char **argv);
int cli_ctl(int argc, char **argv);
int cli_hydro(int argc, char **argv);
int cli_load(int argc, char **argv);
int cli_plot(int argc, char **argv);
int cli_query(int argc, char **argv);
int cli_raycast(int argc, char **argv);
int cli_overlap(int argc, char **argv);
int cli_replay(int argc, char **argv);
int cli_simulate(int argc, char **argv);
int cli_token(int argc, char **argv);
int cli_trials(int argc, char **argv);
int cli_view(int argc, char **argv);
int cli_watch(int argc, char **argv);

/* Prints the error and returns its exit status. */
int cli_fail(const sw_error *error);

/* Prints the error and returns SW_EXIT_SERVER. */
int cli_fail_remote(const sw_error *error);

/* Loads a world file and prints its warnings. */
sw_status cli_load_world(const char *path, sw_world **world, sw_error *error);

/* Runs `job` on a world file, prints any error, and returns the exit status. */
int cli_with_world(const char *path, void *request,
                   sw_status (*job)(void *request, const sw_world *world, sw_error *error));

/* Loads a world file, prints its warnings, and starts a simulation of it. */
sw_status cli_load_sim(const char *path, const sw_sim_def *def, sw_sim **sim, sw_error *error);

/* Loads that script, or with NULL the world's. Its lines go to standard error. */
sw_status cli_load_rules(sw_sim *sim, const char *path, sw_rules **rules, sw_error *error);

/* Opens a file and prints its warnings. */
sw_status cli_open_part(sw_recording_list *files, const char *path, sw_error *error);

/* The same for the parts of one session. `more` ends with NULL, or is NULL. */
sw_status cli_open_recording(const char *path, char *const *more, sw_recording **recording,
                             sw_error *error);

/* The `parse` of --points and --rays. Appends the rows of a file, or of standard input for "-", to
 * an sw_rows, and prints its warnings. */
void cli_parse_rows(struct argp_state *state, const char *flag, const char *path, void *rows);

/* On a failure, prints the error and ends the program. */
void cli_exit_on_failure(sw_status status, const sw_error *error);

#endif
