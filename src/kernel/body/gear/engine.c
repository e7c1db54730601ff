#include "kernel/body/gear/engine.h"

#include "kernel/dmath.h"

/* The first guess is within 11%, so this many leave only rounding. */
#define NEWTON_STEPS 4

double sw_engine_radius(double power, double loading)
{
    return sqrt(power / (SW_PI * loading));
}

/* By the momentum theory of Rankine and Froude. A disc of area A that adds w to the speed V of the
 * water through it has the thrust 2 rho A w (V + w), and puts that times V + w into the water. */
sw_thrust sw_engine_thrust(const sw_propeller *propeller, double setting, double advance,
                           double density)
{
    const double power = (double)propeller->efficiency * propeller->power * setting * sqrt(setting);
    const double cube = power / (2.0 * density * SW_PI * propeller->radius * propeller->radius);
    if (!(cube > 0.0)) {
        return (sw_thrust){0};
    }
    const double inflow = sw_max(advance, 0.0);
    double added = cube / (inflow * inflow + sw_pow(cube, 2.0 / 3.0));
    for (int i = 0; i < NEWTON_STEPS; i++) {
        const double through = inflow + added;
        added -= (added * through * through - cube) / (through * (inflow + 3.0 * added));
    }
    const double newtons = power / (inflow + added);
    return (sw_thrust){newtons, newtons / (inflow + 3.0 * added)};
}
