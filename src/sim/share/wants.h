/* What a node asks to be sent mirrors of, beyond the borders of its territory. */
#ifndef SW_SIM_SHARE_WANTS_H
#define SW_SIM_SHARE_WANTS_H

#include "sim/share/atlas.h"
#include "sim/share/share.h"

typedef enum sw_want_kind {
    SW_WANT_BODY,
    SW_WANT_GROUP,  /* by its hash */
    SW_WANT_CIRCLE, /* as sw_circle_key gives it */
    SW_WANT_KINDS
} sw_want_kind;

/* Starts zeroed. */
typedef struct sw_wants {
    sw_sorter keys[SW_WANT_KINDS];
} sw_wants;

typedef struct sw_circle {
    double x, z, radius;
} sw_circle;

/* A slightly larger circle on a coarse grid, so that one which drifts seldom changes. */
uint64_t sw_circle_key(const double at[3], double radius);
sw_circle sw_circle_of(uint64_t key);

void sw_wants_free(sw_wants *wants);
void sw_wants_clear(sw_wants *wants);

/* Adds what a simulation needs: the surroundings of its bodies that are outside its territory, the
 * bodies that they are joined to, and the rest of their cohesion groups. False if memory ran out.
 */
bool sw_wants_add_needs(sw_wants *wants, const sw_sim *sim, const sw_atlas *atlas);

/* Sorts them, and writes each once. */
void sw_wants_write(sw_wants *wants, sw_writer *writer);

/* Replaces them with untrusted ones. False if memory ran out, or the reader failed. */
bool sw_wants_read(sw_wants *wants, sw_reader *reader);

/* Of wants that have been written or read. */
bool sw_wants_have(const sw_wants *wants, sw_want_kind kind, uint64_t key);

#endif
