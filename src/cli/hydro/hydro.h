/* How a model lies in still water, and plots of its righting curve. */
#ifndef SW_CLI_HYDRO_HYDRO_H
#define SW_CLI_HYDRO_HYDRO_H

#include "kernel/body/model.h"
#include "kernel/error.h"

/* The righting curve has an arm for every step of heel, from upright to upside down. */
enum { CLI_HEEL_STEP = 2, CLI_HEELS = 180 / CLI_HEEL_STEP + 1 };

/* Angles are in degrees. NaN stands for what a model does not have. */
typedef struct cli_statics {
    double capacity;  /* the most that it can displace */
    double displaced; /* upright */
    bool sinks;
    double waterline; /* y in the model's frame, over or under the centre of mass */
    double draft;
    double trim; /* positive with the long axis pointing down */
    char long_axis;
    double gm;
    double arms[CLI_HEELS]; /* positive where it rights itself */
    double rest_heel;       /* where it stops when released upright */
    double margin;          /* an arm or GM this small is none */
} cli_statics;

/* With a `waterline` that is not NaN, the model is loaded until it floats level there. */
sw_status cli_statics_solve(const sw_model *model, double water_density, double waterline,
                            cli_statics *statics, sw_error *error);

/* Reports give every this many of the curve's arms: one for each 10 degrees. */
enum { CLI_REPORTED_HEELS = 10 / CLI_HEEL_STEP };

/* A table with a bar for each arm. */
void cli_curve_print(const cli_statics *statics);

sw_status cli_curve_draw(const cli_statics *statics, const char *model, const char *path,
                         sw_error *error);

#endif
