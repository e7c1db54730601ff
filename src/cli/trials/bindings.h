/* Which of a model's controls a trial works as its throttle, rudder, sheet and hoist. */
#ifndef SW_CLI_TRIALS_BINDINGS_H
#define SW_CLI_TRIALS_BINDINGS_H

#include "kernel/body/gear/gear.h"
#include "kernel/body/model.h"

/* Degrees that count as full rudder, for gear that states no limit. */
#define CLI_USUAL_RUDDER_ANGLE 35.0

typedef enum cli_role { CLI_THROTTLE, CLI_RUDDER, CLI_SHEET, CLI_HOIST, CLI_ROLE_COUNT } cli_role;

typedef struct cli_bindings {
    /* By sw_control: its setting when the role is at 1, or 0 if it has no part in the role. */
    float gains[CLI_ROLE_COUNT][SW_AXIS_COUNT + SW_MAX_CHANNELS];
    double rudder_angle; /* degrees at full rudder */
} cli_bindings;

/* The axes of those names, and each channel by what it works. */
cli_bindings cli_bindings_of(const sw_model *model);

/* Sets every control of a role, for a `value` from -1 to 1. */
void cli_bindings_set(const cli_bindings *bindings, const sw_traits *traits, cli_role role,
                      double value, sw_controls *controls, sw_gear *gear);

#endif
