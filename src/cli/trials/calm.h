/* The water in which trials run: a bottomless ocean at y = 0, with no waves or current. */
#ifndef SW_CLI_TRIALS_CALM_H
#define SW_CLI_TRIALS_CALM_H

#include "content/world.h"

typedef struct cli_calm {
    uint32_t tick_rate;
    double gravity, density;
    double wind;      /* m/s, blowing from +x */
    double wind_rise; /* seconds from tick 0 over which it gets up */
} cli_calm;

sw_status cli_calm_create(const cli_calm *calm, sw_world **world, sw_error *error);

/* The density of a world's first ocean, else of its first water, else of fresh water. */
double cli_calm_density_of(const sw_world *world);

#endif
