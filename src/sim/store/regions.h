/* Regions: the world file's named boxes, and a grid of columns wherever those do not reach. */
#ifndef SW_SIM_STORE_REGIONS_H
#define SW_SIM_STORE_REGIONS_H

#include "kernel/settings.h"

#define SW_CELL_PREFIX "grid:"

/* 1 + the index of a named box, or a grid cell; never 0. */
typedef uint64_t sw_region_id;

/* The smallest box that holds the point, or else its grid cell. */
sw_region_id sw_region_at(const sw_settings *settings, const double point[3]);

/* The region for a body at `point` that `current` holds. It crosses a border only once it is well
 * past it, so one that bobs on a border stays where it is. */
sw_region_id sw_region_follow(const sw_settings *settings, sw_region_id current,
                              const double point[3]);

/* A box by its name, or a grid cell as "grid:COLUMN,ROW". */
sw_status sw_region_find(const sw_settings *settings, const char *name, sw_region_id *region,
                         sw_error *error);

bool sw_region_exists(const sw_settings *settings, sw_region_id region);

/* The first leaves a cell without its name. */
sw_region_def sw_region_box(const sw_settings *settings, sw_region_id region);
sw_region_def sw_region_describe(const sw_settings *settings, sw_region_id region);

#endif
