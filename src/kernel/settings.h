/* The constants of one world. */
#ifndef SW_KERNEL_SETTINGS_H
#define SW_KERNEL_SETTINGS_H

#include <seaway/base.h>

#define SW_MAX_SIGHT 3.0e6 /* metres: from any place to any other */

typedef struct sw_region_def {
    char name[SW_NAME_SIZE];
    double min[3], max[3];
} sw_region_def;

typedef struct sw_settings {
    uint32_t tick_rate;
    double gravity;
    double notice;      /* seconds from a live change to the water until it may start */
    double rewind;      /* seconds of body poses kept for lag compensation */
    double region_size; /* side of the default grid's cells */
    sw_region_def *regions;
    uint32_t region_count;
    double sight;      /* metres around its bodies within which a player may see */
    double max_rewind; /* seconds that a player's claim may reach back; 0 for the whole window */
} sw_settings;

#endif
