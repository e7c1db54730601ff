/* Plots of the righting curve. */
#ifndef SW_CLI_HYDRO_CURVE_H
#define SW_CLI_HYDRO_CURVE_H

#include "cli/hydro/statics.h"

/* Reports give every this many of the curve's arms: one for each 10 degrees. */
enum { CLI_REPORTED_HEELS = 10 / CLI_HEEL_STEP };

/* A table with a bar for each arm. */
void cli_curve_print(const cli_statics *statics);

sw_status cli_curve_draw(const cli_statics *statics, const char *model, const char *path,
                         sw_error *error);

#endif
