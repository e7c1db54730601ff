/* What a model shows to the wind: triangles in the principal frame, about the centre of mass. */
#ifndef SW_KERNEL_BODY_PANELS_H
#define SW_KERNEL_BODY_PANELS_H

#include "kernel/body/inertia.h"
#include "kernel/body/lanes.h"

/* Eight of them. The levers are as in sw_facets. */
typedef struct sw_panel_block {
    float corners[3][3][SW_LANES];
    float normal[3][SW_LANES];
    float area[SW_LANES];
    float lever[3][SW_LANES];
    float corner_levers[2][3][SW_LANES];
} sw_panel_block;

typedef struct sw_panels {
    sw_panel_block *blocks;
    uint32_t count; /* of triangles */
    /* The integral over them all of a a^T, where a is the normal and then the lever. */
    float resistance[SW_FREEDOMS][SW_FREEDOMS];
} sw_panels;

/* The caller frees `blocks`, even after a failure. */
sw_status sw_panels_create(const sw_model *model, sw_panels *panels, sw_error *error);

#endif
