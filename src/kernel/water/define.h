/* Building a world's water. It only grows, and a call that fails changes nothing. Definitions are
 * untrusted; those passed by pointer are borrowed for the water's lifetime.
 *
 * An error about one key starts with it, as in "outline: ..." or "path[2]: ...". */
#ifndef SW_KERNEL_WATER_DEFINE_H
#define SW_KERNEL_WATER_DEFINE_H

#include <seaway/command.h>
#include <seaway/water.h>

#include "kernel/bounds.h"
#include "kernel/isa.h"
#include "kernel/settings.h"
#include "kernel/water/terrain.h"

typedef struct sw_wave_def {
    double length, amplitude;
    double direction, phase; /* degrees */
    double choppiness;
} sw_wave_def;

/* A sea as a world file states it. */
typedef struct sw_sea_source {
    sw_wave_def *waves;
    uint32_t wave_count;
    double depth; /* NaN for deep water */
} sw_sea_source;

/* A sea as it is stored and sent: always explicit waves. */
typedef struct sw_sea_def {
    char name[SW_NAME_SIZE];
    sw_wave_def *waves;
    uint32_t wave_count;
    double depth;
} sw_sea_def;

/* One entry of a world's `water` list. The code calls it a basin, to tell it from a rigid body. */
typedef struct sw_basin_def {
    char name[SW_NAME_SIZE];
    char sea[SW_NAME_SIZE]; /* "" for still water */
} sw_basin_def;

/* Fills all of `sea` but its name. `sea->waves` must have room for SW_MAX_WAVES. */
sw_status sw_sea_compile(const sw_sea_source *source, double gravity, sw_sea_def *sea,
                         sw_error *error);

sw_status sw_water_create(const sw_settings *settings, sw_water **water, sw_error *error);
void sw_water_destroy(sw_water *water);

/* At most once, before any basin. */
sw_status sw_water_set_terrain(sw_water *water, const sw_terrain *terrain, sw_error *error);

/* A name that is taken fails with SW_EXISTS. */
sw_status sw_water_add_sea(sw_water *water, const sw_sea_def *sea, sw_error *error);

/* Basins take IDs 1, 2, ... and are absent until an SW_CHANGE_ADD. */
sw_status sw_water_add_basin(sw_water *water, const sw_basin_def *basin, sw_error *error);

/* Copies an entry onto the timeline. Entries may come in any order of tick; those of one tick
 * apply in the order given. Answers before `change->tick` keep their bits. */
sw_status sw_water_add_change(sw_water *water, const sw_change *change, sw_error *error);

/* Brings the search structures up to date. Call it after additions and before queries. */
sw_status sw_water_commit(sw_water *water, sw_error *error);

/* Answers after this tick are marked provisional. At first every tick is settled. */
void sw_water_settle(sw_water *water, uint64_t tick);

/* The water starts with the best instruction set; tests and benchmarks choose another. */
void sw_water_use_isa(sw_water *water, sw_isa isa);
sw_isa sw_water_isa(const sw_water *water);

#endif
