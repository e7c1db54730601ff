/* The part of an upright hull that lies under a level waterline, cut into stations along x. */
#ifndef SW_KERNEL_BODY_SECTIONS_H
#define SW_KERNEL_BODY_SECTIONS_H

#include "kernel/body/facets.h"

enum { SW_STATIONS = 65, SW_SOURCE_DEPTHS = 8, SW_SOURCE_BREADTHS = 6 };

typedef struct sw_immersed {
    sw_v3 min, max; /* max.y is the waterline */
    double volume;
    sw_v3 centroid;
    double waterplane;   /* its area */
    double stiffness[2]; /* and its second moments, in roll and in pitch */
} sw_immersed;

sw_immersed sw_immerse(const sw_facet_mesh *mesh, double waterline);

/* The waterline that has that volume under it. */
double sw_waterline_for(const sw_facet_mesh *mesh, double volume);

/* Stations run from the stern to the bow. */
typedef struct sw_sections {
    sw_immersed whole;
    double spacing;
    double half_beam; /* from the centroid */
    double drafts[SW_STATIONS], half_breadths[SW_STATIONS];
    /* The area that faces forward, less that which faces aft: by depth, by distance from the centre
     * plane, and by station. These are the sources of thin-ship theory. */
    float sources[SW_SOURCE_DEPTHS][SW_SOURCE_BREADTHS][SW_STATIONS];
    /* Of the section just aft of each station, and its moment about the surface. */
    double areas[SW_STATIONS + 1], heads[SW_STATIONS + 1];
} sw_sections;

void sw_sections_cut(const sw_facet_mesh *mesh, double waterline, sw_sections *sections);

/* wave_making.c: the resistance of the waves that the hull makes at that Froude number, over the
 * dynamic pressure. */
double sw_wave_drag(const sw_sections *sections, double froude);

#endif
