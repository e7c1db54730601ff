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

/* The most that choppiness x wavenumber x amplitude may sum to in one sea. At 1 the surface folds.
 */
#define SW_MAX_STEEPNESS 0.8

#define SW_MIN_WAVE_LENGTH 0.01  /* metres */
#define SW_MAX_WAVE_LENGTH 1.0e5 /* metres */
#define SW_MAX_AMPLITUDE 100.0   /* metres */
#define SW_MAX_CHOPPINESS 10.0
#define SW_MAX_BASINS SW_MAX_NAMED_CONTENT
#define SW_MAX_EDGELESS 16 /* basins with no outline, path or box */
#define SW_MAX_OUTLINE_POINTS 4096
#define SW_MAX_PATH_POINTS 4096
#define SW_MAX_PIECES 1000000    /* outlines, boxes and the straight parts of paths, together */
#define SW_MAX_STORMS_AT_ONCE 32 /* on one water */

typedef struct sw_wave_def {
    double length, amplitude;
    double direction, phase; /* degrees */
    double choppiness;
} sw_wave_def;

/* A wave as a world file states it. What is NaN comes from `period` or from the sea. */
typedef struct sw_wave_source {
    sw_wave_def wave;
    double period;
} sw_wave_source;

typedef enum sw_spectrum {
    SW_SPECTRUM_NONE,
    SW_SPECTRUM_JONSWAP,
    SW_SPECTRUM_PIERSON_MOSKOWITZ
} sw_spectrum;

/* A sea as a world file states it: a Beaufort number, else a spectrum, else explicit waves. */
typedef struct sw_sea_source {
    sw_wave_source *waves;
    uint32_t wave_count;
    double depth;    /* NaN for deep water */
    double beaufort; /* or NaN */
    sw_spectrum spectrum;
    double height;            /* significant */
    double period;            /* of the peak; NaN for that of a fully developed sea */
    double direction, spread; /* degrees */
    double choppiness;
    double gamma; /* JONSWAP's peak enhancement */
    uint32_t count;
    uint64_t seed;
} sw_sea_source;

/* A sea as it is stored and sent: always explicit waves. */
typedef struct sw_sea_def {
    char name[SW_NAME_SIZE];
    sw_wave_def *waves;
    uint32_t wave_count;
    double depth;
} sw_sea_def;

typedef enum sw_basin_kind {
    SW_BASIN_OCEAN,
    SW_BASIN_LAKE,
    SW_BASIN_POOL,
    SW_BASIN_RIVER,
    /* The rest hold no water, but act on the kinds above. */
    SW_BASIN_CURRENT,
    SW_BASIN_ISLAND,
    SW_BASIN_DRY,
    SW_BASIN_KIND_COUNT
} sw_basin_kind;

/* The kinds as a world file names them, then NULL. */
extern const char *const sw_basin_kinds[SW_BASIN_KIND_COUNT + 1];

typedef struct sw_path_point {
    double at[3]; /* on the surface, in midstream */
    double width, depth, speed;
} sw_path_point;

/* One entry of a world's `water` list. The code calls it a basin, to tell it from a rigid body. */
typedef struct sw_basin_def {
    char name[SW_NAME_SIZE];
    char sea[SW_NAME_SIZE]; /* "" for still water */
    sw_basin_kind kind;
    double level;
    double bed; /* NaN to reach the terrain */
    double density;
    int32_t priority;
    double blend;      /* width of the band inside its edge; NaN to suit its size */
    double fade;       /* waves are at full height no shallower than this */
    double current[2]; /* along x and z */
    double (*outline)[2];
    uint32_t outline_count;
    sw_path_point *path;
    uint32_t path_count;
    double min[3], max[3];    /* of a dry volume */
    char water[SW_NAME_SIZE]; /* the only one that a current, island or dry volume acts on, or "" */
} sw_basin_def;

/* Fills all of `sea` but its name. `sea->waves` must have room for SW_MAX_WAVES. */
sw_status sw_sea_compile(const sw_sea_source *source, double gravity, sw_sea_def *sea,
                         sw_error *error);

/* Here and below, a definition is within the ranges of its table in content/. */
sw_status sw_water_create(const sw_settings *settings, sw_water **water, sw_error *error);
void sw_water_destroy(sw_water *water);

/* At most once, before any basin. */
sw_status sw_water_set_terrain(sw_water *water, const sw_terrain *terrain, sw_error *error);

/* It takes over its name, for the entries that are added after it. */
sw_status sw_water_add_sea(sw_water *water, const sw_sea_def *sea, sw_error *error);

/* Basins take IDs 1, 2, ... and are absent until an SW_CHANGE_ADD. One whose name is taken is a
 * new version of that water, with its ID, and takes over at its next SW_CHANGE_ADD or _REMOVE. */
sw_status sw_water_add_basin(sw_water *water, const sw_basin_def *basin, sw_error *error);

/* The definition of a basin, or NULL. */
const sw_basin_def *sw_water_basin(const sw_water *water, sw_water_id id);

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

/* As sw_water_find, for the stored spelling only. */
sw_water_id sw_water_find_exact(const sw_water *water, const char *name);

#endif
