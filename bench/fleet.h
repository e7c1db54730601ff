/* Rows of like bodies afloat in one sea, described once for Seaway and for its peer. */
#ifndef SW_BENCH_FLEET_H
#define SW_BENCH_FLEET_H

#include <seaway/sim.h>

#include "bench/jolt/peer.h"

enum { FLEET_TICK_RATE = 60, FLEET_WALLS = 4 };

/* The bodies are half as dense as the water, and their rows start at the origin. */
typedef struct fleet {
    peer_shape shape;
    int columns, rows; /* along x and z */
    float gap;         /* between neighbours */
    bool penned;       /* within walls, as near as the neighbours, that keep them jammed */
} fleet;

size_t fleet_count(const fleet *bodies);
void fleet_place(const fleet *bodies, size_t index, float at[3]);

/* Returns how many there are. */
size_t fleet_walls(const fleet *bodies, peer_box walls[FLEET_WALLS]);

/* On one thread. `model_keys` is "", or more keys for the model, after a comma. */
sw_sim *fleet_sim(const fleet *bodies, const char *model_keys);

/* The mean height of the bodies' centres over the water. */
double fleet_freeboard(const sw_sim *sim);

/* The share of the bodies that a contact pushed in the last step. */
double fleet_touching(const sw_sim *sim);

/* A time counts only if the bodies are still afloat, so this ends the run if they are not. */
void fleet_require_afloat(const char *engine, double freeboard);

#endif
