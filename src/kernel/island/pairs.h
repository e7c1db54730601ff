/* The pairs of bodies that may touch during one tick. Each starts from its record of the tick
 * before. */
#ifndef SW_KERNEL_ISLAND_PAIRS_H
#define SW_KERNEL_ISLAND_PAIRS_H

#include <string.h>

#include "kernel/geometry/narrow_phase.h"
#include "kernel/keymap.h"
#include "kernel/solver/solver.h"

/* Metres by which bodies must part for a touch to end, or to leave a sensor. */
#define SW_PARTING_GAP 0.01

/* Two bodies may form several pairs, of different kinds. */
typedef enum sw_pair_kind {
    SW_PAIR_SOLID,
    SW_PAIR_FIRST_GHOST, /* each body is solved against a ghost of the other */
    SW_PAIR_SECOND_GHOST,
    SW_PAIR_SENSOR, /* the first body's sensors, and the second body */
    SW_PAIR_KIND_COUNT
} sw_pair_kind;

enum {
    SW_PAIR_TOUCHING = 1, /* they have pressed, and not yet parted */
    SW_PAIR_REPORTED = 2  /* an event has said so */
};

/* The lasting part. It has no padding, so it is hashed as it lies. */
typedef struct sw_pair_record {
    sw_body_id ids[2]; /* the second is 0 for the ground */
    /* Where they last pressed: in the world, and in each model's frame. */
    double position[3];
    float points[2][3];
    float normal[3];
    uint8_t kind, flags, patch_count, hint_count;
} sw_pair_record;

typedef struct sw_contact_pair {
    sw_pair_record record;
    uint32_t first_patch, first_hint;
    uint8_t patch_room, hint_room;
    bool continued;     /* the next tick has this pair too */
    bool crushed;       /* a kinematic body is going through the other, which has nowhere to go */
    bool closes;        /* its bodies, left alone, would press */
    bool merged;        /* a ghost's pair that is solved as a solid one in this tick */
    uint32_t previous;  /* its index in the last tick, or SW_NONE */
    uint32_t bodies[2]; /* among the contact bodies; the ground is SW_NONE */
    uint32_t solver_bodies[2]; /* in its island's solver */
    uint32_t manifolds_cut;
    float leeway; /* metres by which its bodies may deviate from a path that was checked */
    /* From the last narrow phase. */
    double separation, safe_time, impact_time, allowed_overlap;
    /* Over the tick. */
    double impulse, greatest_impulse, speed;
} sw_contact_pair;

/* Starts zeroed. */
typedef struct sw_pair_set {
    SW_LIST_OF(sw_contact_pair) pairs;
    SW_LIST_OF(sw_contact_patch) patches;
    SW_LIST_OF(sw_piece_hint) hints;
    SW_LIST_OF(uint64_t) ordered; /* the keys of the first pairs, for as long as those rise */
    sw_keymap others;
    size_t cursor; /* just past the pair that was last continued */
} sw_pair_set;

void sw_pair_set_clear(sw_pair_set *set);
void sw_pair_set_free(sw_pair_set *set);

/* The index of a pair, or SW_NONE. Slots that have since been given to other bodies do not match.
 */
uint32_t sw_pair_set_find(const sw_pair_set *set, const sw_body_id ids[2], sw_pair_kind kind);

/* Adds a pair that has no manifolds yet, with room for so many. NULL if memory ran out. */
sw_contact_pair *sw_pair_set_add(sw_pair_set *set, const sw_body_id ids[2], sw_pair_kind kind,
                                 uint32_t patch_room, uint32_t hint_room);

/* The same for a whole record, in place of any pair of those slots. Fill in its manifolds next. */
sw_contact_pair *sw_pair_set_put(sw_pair_set *set, const sw_pair_record *record);

/* Matches a pair to its record in the last tick's set, if it has one, and takes its flags. */
void sw_pair_continue(sw_contact_pair *pair, sw_pair_set *last);

/* Sets a pair back to that record, manifolds and all. */
void sw_pair_rewind(sw_pair_set *set, sw_contact_pair *pair, const sw_pair_set *last);

static inline sw_contact_patch *sw_pair_patches(const sw_pair_set *set, const sw_contact_pair *pair)
{
    return pair->patch_room > 0 ? set->patches.at + pair->first_patch : NULL;
}

static inline sw_piece_hint *sw_pair_hints(const sw_pair_set *set, const sw_contact_pair *pair)
{
    return pair->hint_room > 0 ? set->hints.at + pair->first_hint : NULL;
}

/* Most pairs have one manifold and one hint, for which a call to memcpy costs more than the copy.
 */
#define SW_COPY_FEW(to, from, count)                                                               \
    ((count) == 1  ? (void)(*(to) = *(from))                                                       \
     : (count) > 1 ? (void)memcpy(to, from, (count) * sizeof *(to))                                \
                   : (void)0)

/* Whether a side of a solid pair is only a ghost. Of two that have merged, the first moves neither
 * body and the second both. */
static inline bool sw_pair_is_ghost(const sw_contact_pair *pair, int side)
{
    return pair->record.kind == SW_PAIR_FIRST_GHOST + (pair->merged ? 0 : side);
}

#endif
