/* Which regions make up each territory. */
#ifndef SW_SIM_SHARE_ATLAS_H
#define SW_SIM_SHARE_ATLAS_H

#include "kernel/sort.h"
#include "sim/store/holdings.h"
#include "sim/store/regions.h"

/* In a list of regions: all that no territory names. */
#define SW_REST_OF_WORLD 0

typedef SW_LIST_OF(sw_region_id) sw_region_list;

/* Starts zeroed. */
typedef struct sw_atlas {
    sw_sorter regions; /* keyed by ID, with the territory for an index */
    uint32_t count;    /* of territories */
} sw_atlas;

/* Reads names between commas into a sorted list, which must be empty. */
sw_status sw_regions_parse(const sw_settings *settings, const char *text, sw_region_list *list,
                           sw_error *error);

/* The territory that has just these regions; or 0, if none has any. Fails if one has only some, or
 * others too, and gives that one. */
sw_status sw_atlas_find(const sw_atlas *atlas, const sw_region_list *list, sw_territory *territory);

/* Adds the next territory, whose regions must be no other's. False if memory ran out. */
bool sw_atlas_add(sw_atlas *atlas, const sw_region_list *list);

/* Leaves a territory with no regions. It keeps its number. */
void sw_atlas_vacate(sw_atlas *atlas, sw_territory territory);

/* 0 if no territory has been named for it. */
sw_territory sw_atlas_holder(const sw_atlas *atlas, sw_region_id region);

/* A bit for each territory that may reach into a box, and bit 0 for regions that none names. */
uint64_t sw_atlas_overlap(const sw_atlas *atlas, const sw_settings *settings, const double min[3],
                          const double max[3]);

#endif
