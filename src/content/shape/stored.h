/* Geometry as an item holds it, and the checks that make it safe to simulate. */
#ifndef SW_CONTENT_SHAPE_STORED_H
#define SW_CONTENT_SHAPE_STORED_H

#include "content/schema.h"
#include "kernel/body/geometry.h"

/* Metres from a model's origin to any part of it, along each axis. */
#define SW_MAX_SHAPE_REACH 1.0e4
#define SW_MIN_SHAPE_SIZE 1.0e-3

/* A shape within the limit, turned and moved by as much again. */
#define SW_MAX_PLACED_REACH (4.0 * SW_MAX_SHAPE_REACH)

extern const sw_schema sw_geometry_schema; /* sw_geometry */

/* For decoded geometry, which is not trusted: what its table's ranges cannot say. */
sw_status sw_geometry_check(const sw_geometry *geometry, sw_error *error);

#endif
