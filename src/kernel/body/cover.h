/* Where the water lies under a large hull that reaches past its edge. The grid is far too coarse to
 * tell, so this looks under the hull's own wet facets. */
#ifndef SW_KERNEL_BODY_COVER_H
#define SW_KERNEL_BODY_COVER_H

#include "kernel/body/floats.h"
#include "kernel/water/probe.h"

#define SW_MAX_COVERING_WATERS 8

typedef struct sw_cover {
    const sw_water *water;
    sw_time time;
    sw_probe probe; /* as the grid's, but for its x and z */
    sw_v3 centre;   /* of mass, in the world */
    sw_v3 rows[3];  /* of the rotation into the world */

    /* Set by sw_cover_find_waters. */
    sw_water_id waters[SW_MAX_COVERING_WATERS]; /* those that the hull dips into */
    uint32_t water_count;
    sw_v3 deepest; /* the vertex that dips furthest, in the world */
    uint8_t known[SW_MAX_FACET_CORNERS];

    double lowest_level; /* any lower water lies beyond a fall */
} sw_cover;

/* For each of eight facets. */
typedef struct sw_facet_cover {
    float share[SW_LANES];   /* of the pressure on it that has water to give it */
    float bare[3][SW_LANES]; /* the centre of the rest */
} sw_facet_cover;

/* Finds the waters that the hull dips into, if their waves are `wave_height` above their levels. */
void sw_cover_find_waters(sw_cover *cover, const sw_floats *floats, double wave_height);

/* Whether a water that lies at that level under the hull may lift it. */
bool sw_cover_admits(const sw_cover *cover, sw_water_id water, double level);

/* `heads` is the pressure at each facet's corners, which is negative above the surface. */
void sw_cover_facets(sw_cover *cover, const sw_facets *facets, float heads[3][SW_LANES],
                     sw_facet_cover *found);

#endif
