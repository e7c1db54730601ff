/* The thrust that a propeller makes of an engine's power. */
#ifndef SW_KERNEL_BODY_GEAR_ENGINE_H
#define SW_KERNEL_BODY_GEAR_ENGINE_H

#include "kernel/body/traits.h"

/* Watts for each square metre of a propeller's disc: what is usual from yachts to ships, and far
 * more than a racing boat's can take. */
#define SW_USUAL_DISC_LOADING 4.0e5
#define SW_MAX_DISC_LOADING 5.0e7

typedef struct sw_thrust {
    double newtons;
    double stiffness; /* newtons lost for each m/s gained */
} sw_thrust;

/* The radius of the disc that takes this power at that loading. */
double sw_engine_radius(double power, double loading);

/* For a propeller that states its `power`, wholly under water. `setting` is the share of its full
 * thrust that it would give at rest, and `advance` its speed through the water. */
sw_thrust sw_engine_thrust(const sw_propeller *propeller, double setting, double advance,
                           double density);

#endif
