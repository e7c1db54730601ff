/* Making a reduced hull float as its original does. */
#ifndef SW_IMPORT_SHAPE_FIT_H
#define SW_IMPORT_SHAPE_FIT_H

#include "content/shape/mesh.h"

/* Nudges the hull's vertices until it displaces the original's volume, about the same centre,
 * over a range of drafts, heels and trims. */
sw_status sw_hull_fit(sw_mesh *hull, const sw_mesh *original, sw_error *error);

/* Compares the two at drafts and heels that the fit does not use. */
sw_reduction sw_hull_compare(const sw_mesh *hull, const sw_mesh *original);

/* The level axis that a hull heels about: x, or z if it is longer that way. */
sw_v3 sw_long_axis(double x_length, double z_length);

#endif
