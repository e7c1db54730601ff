/* Everything that a world's water is made of. Only this folder reads it. */
#ifndef SW_KERNEL_WATER_STORE_H
#define SW_KERNEL_WATER_STORE_H

#include "kernel/water/basin.h"
#include "kernel/water/grid.h"
#include "kernel/water/relief.h"

typedef struct sw_tide {
    double amplitude;
    double turns_per_tick, phase;
} sw_tide;

typedef struct sw_name_entry sw_name_entry;

struct sw_water {
    sw_settings settings; /* without its regions */
    sw_isa isa;
    uint64_t settled;
    sw_relief relief;

    SW_LIST_OF(sw_basin)
    basins; /* by ID - 1, with later versions among them; only reserve_basin may grow it */
    sw_pieces edgeless;
    sw_pieces pieces; /* the first `gridded` are in the grid; the rest are searched one by one */
    size_t gridded;
    sw_grid grid;
    sw_range beds; /* around all that are stated */

    SW_LIST_OF(sw_sea *) seas; /* by number - 1 */
    SW_LIST_OF(sw_tide) tides; /* by part - 1 */
    sw_curve wind;

    sw_name_entry *basin_names, *sea_names;
};

/* The number of a sea, 0 for "", or an error that suggests a near name. */
sw_status sw_water_need_sea(const sw_water *water, const char *name, uint32_t *number,
                            sw_error *error);
sw_status sw_water_need_basin(const sw_water *water, const char *name, sw_water_id *id,
                              sw_error *error);

/* The version of a water that answers for `tick`. */
sw_basin *sw_water_version_at(const sw_water *water, sw_water_id id, uint64_t tick);

/* If a new version of the water waits, it takes over as `key` says. */
sw_status sw_water_take_over(sw_water *water, sw_water_id id, sw_key key, sw_error *error);

sw_status sw_basin_set_present(sw_basin *basin, uint64_t tick, bool present, sw_error *error);

/* The basin must have a history. */
sw_status sw_basin_blend_to_sea(const sw_water *water, sw_basin *basin, const char *sea, sw_key key,
                                sw_error *error);

sw_basin_state sw_basin_state_at(const sw_water *water, const sw_basin *basin, sw_time time);

/* Visits each piece that meets the rectangle, perhaps more than once. False if it was stopped. */
bool sw_water_visit(const sw_water *water, const sw_rect *rect, sw_piece_visitor *visit,
                    void *user);

static inline uint32_t sw_water_time_flags(const sw_water *water, sw_time time)
{
    return time.tick > water->settled ? SW_SAMPLE_PROVISIONAL : 0;
}

#endif
