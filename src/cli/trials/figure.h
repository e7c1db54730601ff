/* The results of trials as a PNG: a graph for each that ran, and the reason for each that did not.
 */
#ifndef SW_CLI_TRIALS_FIGURE_H
#define SW_CLI_TRIALS_FIGURE_H

#include "cli/trials/programme.h"

sw_status cli_trials_draw(const cli_vessel *vessel, const cli_programme *programme,
                          const cli_results *results, const char *path, sw_error *error);

#endif
