/* The course of a river or a current: a smooth path, as short straight segments. */
#ifndef SW_KERNEL_WATER_RIVER_H
#define SW_KERNEL_WATER_RIVER_H

#include "kernel/water/common.h"
#include "kernel/water/define.h"

/* A cross-section. Segment n runs from station n to the next, unless n ends a reach. */
typedef struct sw_station {
    double at[2];
    double level;
    double along; /* metres from the start of the reach */
    float tangent[2];
    float half_width, depth, speed;
    uint32_t reach;
} sw_station;

/* A stretch between waterfalls. */
typedef struct sw_reach {
    double length;
    double entry, exit; /* the widths of the bands in which its ends blend */
} sw_reach;

typedef struct sw_river {
    sw_station *stations;
    sw_reach *reaches;
    double blend; /* NaN to follow the width */
    uint32_t count;
} sw_river;

typedef struct sw_river_point {
    bool inside;
    double level, depth;
    double blend;  /* the width of the band inside its banks */
    double weight; /* 0 at the banks and ends, rising to 1 */
    double slope[2];
    double flow[2];
} sw_river_point;

sw_status sw_river_build(const sw_basin_def *def, sw_river *river, double *area, sw_error *error);
void sw_river_free(sw_river *river);

static inline bool sw_river_has_segment(const sw_river *river, uint32_t station)
{
    return station + 1 < river->count &&
           river->stations[station].reach == river->stations[station + 1].reach;
}

/* The columns that a segment can have a say in. */
sw_rect sw_river_rect(const sw_river *river, uint32_t segment);

/* Bounds on the level that a segment gives, and on its slope. */
sw_range sw_river_levels(const sw_river *river, uint32_t segment, double *slope);

/* The narrowest band in which some segments of one reach blend, and the widest at their banks. */
sw_range sw_river_bands(const sw_river *river, uint32_t first, uint32_t last);

/* Reads the segments from `first` to `last`, of one reach. They must include each one whose
 * rectangle holds the column; more change nothing. The level continues beyond the banks. */
sw_river_point sw_river_at(const sw_river *river, uint32_t first, uint32_t last, double x,
                           double z);

#endif
