/* Coloured triangles for a model that has no artwork. */
#ifndef SW_GODOT_DRAW_SOLIDS_H
#define SW_GODOT_DRAW_SOLIDS_H

#include "kernel/body/model.h"
#include "kernel/list.h"

/* Three corners make a triangle, clockwise from outside as Godot winds them. Starts zeroed. */
typedef struct sw_solids {
    SW_LIST_OF(float[3]) positions, normals;
    SW_LIST_OF(float[4]) colors; /* sRGB */
    bool failed;                 /* for want of memory */
} sw_solids;

void sw_solids_free(sw_solids *solids);

/* Its shapes and masts. Its triangles stand for its convex shapes, if it has them by now. */
void sw_solids_add_model(sw_solids *solids, const sw_model *model);

/* A sail is only an area and a centre, so it is drawn as a triangle that has both. That runs up and
 * astern from its tack, from which its corners are measured. */
void sw_solids_add_sail(sw_solids *solids, const sw_sail *sail);
sw_v3 sw_sail_tack(const sw_sail *sail);

#endif
