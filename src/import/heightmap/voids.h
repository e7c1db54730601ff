/* Filling the cells of a grid that have no data. */
#ifndef SW_IMPORT_HEIGHTMAP_VOIDS_H
#define SW_IMPORT_HEIGHTMAP_VOIDS_H

#include "kernel/error.h"

/* Gives each NaN the mean of the nearest numbers in its row and column, weighted by the inverse of
 * their distances, so a hole in a plane is filled exactly. One cell at least must be a number. */
sw_status sw_voids_fill(float *levels, size_t columns, size_t rows, sw_error *error);

#endif
