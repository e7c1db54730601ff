/* One step of the flow between compartments and the water outside. */
#ifndef SW_KERNEL_BODY_FLOOD_FLOW_H
#define SW_KERNEL_BODY_FLOOD_FLOW_H

#include <seaway/body.h>

/* An interior as a vessel. Every height here is from one datum. */
typedef struct sw_compartment {
    double level;
    double surface_area; /* above 0 */
    double water, room;  /* m3 that it can lose, and gain */
} sw_compartment;

/* A way into the compartment `inner`. */
typedef struct sw_opening {
    int32_t inner, outer; /* `outer` may be SW_OUTSIDE */
    double height;
    double outside_level; /* as its pressure gives it; at most `height` where it is dry */
    double area;
    double width;  /* for a stretch of gunwale, whose wet area grows up to `area`; otherwise 0 */
    double pumped; /* m3/s inwards, whatever the heads */
    double volume; /* the result: m3 that went inwards */
} sw_opening;

/* Finds each opening's `volume`. No compartment loses more than its water or gains more than its
 * room, and at any `dt` the levels approach each other without passing. */
void sw_flow_solve(const sw_compartment *compartments, uint32_t count, sw_opening *openings,
                   size_t opening_count, double gravity, double dt);

#endif
