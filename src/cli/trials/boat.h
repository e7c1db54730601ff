/* A model made ready for trials: at rest in calm, deep water, with its scales and gear known. */
#ifndef SW_CLI_TRIALS_BOAT_H
#define SW_CLI_TRIALS_BOAT_H

#include "cli/hydro/hydro.h"
#include "cli/trials/bindings.h"
#include "cli/trials/fault.h"
#include "cli/trials/gauges.h"
#include "content/world.h"

/* The water in which trials run: a bottomless ocean at y = 0, with no waves or current. */
typedef struct cli_calm {
    uint32_t tick_rate;
    double gravity, density;
    double wind;      /* m/s, blowing from +x */
    double wind_rise; /* seconds from tick 0 over which it gets up */
} cli_calm;

sw_status cli_calm_create(const cli_calm *calm, sw_world **world, sw_error *error);

typedef struct cli_boat {
    sw_world *world; /* its own: one calm ocean, and the model */
    const sw_model *model;
    double density;
    cli_statics statics;
    cli_fault fault; /* why it can run no trial at all */

    sw_body_state rested; /* heading along +x, with its centre of mass over the origin */
    double rest_height;   /* of the centre of mass */
    double rest_heel;     /* degrees, starboard down */

    double length;     /* along x, of what is under water at rest */
    double unit_speed; /* sqrt(g length): the speed at a Froude number of 1 */
    double unit_time;  /* sqrt(length / g), by which every wait and limit is scaled */

    cli_bindings bindings;
    double sail; /* the share of each hoisted sail that is set for the polar; 1 at first */
    /* The yaw acceleration from full rudder, in rad/s2 at CLI_STEERING_FROUDE. It is negative if
     * the axis turns the bow to port, and 0 if there is no steering. */
    double steering;

    /* If set, called now and then while a trial runs. */
    void (*on_progress)(void *context);
    void *context;
} cli_boat;

#define CLI_STEERING_FROUDE 0.3

/* `density` is the water's, or NaN for that of the world's first ocean, else of its first water.
 * A model that does not float upright still opens, and has a `fault`. `world` is not kept. */
sw_status cli_boat_open(const sw_world *world, const char *model, double density, cli_boat *boat,
                        sw_error *error);
void cli_boat_close(cli_boat *boat);

#endif
