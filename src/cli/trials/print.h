/* The results of trials on standard output. */
#ifndef SW_CLI_TRIALS_PRINT_H
#define SW_CLI_TRIALS_PRINT_H

#include "cli/trials/programme.h"

/* For people: a heading, then each trial as it ends. */
void cli_trials_print_heading(const cli_vessel *vessel);
void cli_trials_print_trial(const cli_results *results, cli_trial trial);

/* For scripts: one object. */
void cli_trials_print_json(const cli_vessel *vessel, const cli_programme *programme,
                           const cli_results *results);

#endif
