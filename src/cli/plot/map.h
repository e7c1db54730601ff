/* Drawing a survey as two maps side by side: ground, depth and flow; and the waves. */
#ifndef SW_CLI_PLOT_MAP_H
#define SW_CLI_PLOT_MAP_H

#include "cli/plot/survey.h"

sw_status cli_map_draw(const cli_survey *survey, const sw_world *world, const char *title,
                       const char *subtitle, const char *path, sw_error *error);

#endif
