/* From the IDs of a recording's bodies or joints to those that they have in a rerun. */
#ifndef SW_REPLAY_RERUN_ID_MAP_H
#define SW_REPLAY_RERUN_ID_MAP_H

#include <seaway/sim.h>

/* Starts zeroed. */
typedef struct sw_id_map {
    struct sw_id_pair *pairs;
    bool shifted; /* some ID maps to another, or to none */
} sw_id_map;

/* `now` is 0 for one that the rerun lacks. False if memory ran out. */
bool sw_id_map_set(sw_id_map *map, uint64_t then, uint64_t now);

/* 0 if there is none. */
uint64_t sw_id_map_get(const sw_id_map *map, uint64_t then);

void sw_id_map_free(sw_id_map *map);

/* Pairs the bodies of two simulations: by name, and those with none by model and place. Then
 * pairs the joints, by kind and bodies. Ties go in order. False if memory ran out. */
bool sw_id_maps_match(const sw_sim *then, const sw_sim *now, sw_id_map *bodies, sw_id_map *joints);

#endif
