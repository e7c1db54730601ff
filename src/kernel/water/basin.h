/* A basin in the form that queries read: its shape, and its history. */
#ifndef SW_KERNEL_WATER_BASIN_H
#define SW_KERNEL_WATER_BASIN_H

#include "kernel/water/curve.h"
#include "kernel/water/outline.h"
#include "kernel/water/river.h"
#include "kernel/water/storms.h"

/* What is the same all over a basin at one time. */
typedef struct sw_basin_state {
    double rise; /* of the level above its definition's, tide included */
    float tidal; /* 1 once a tide has eased in, and 0 without one */
    float rise_speed;
    float per_depth; /* see sw_shore_gain */
    sw_mix mix;
} sw_basin_state;

typedef struct sw_basin_history {
    sw_curve weather; /* parts are seas */
    sw_curve tide;    /* parts are tides */
    sw_curve rise;
    sw_storms storms;
} sw_basin_history;

/* What every query reads comes first. */
typedef struct sw_basin {
    _Alignas(64) sw_basin_kind kind;
    sw_water_id id;
    uint64_t present_from;     /* if `presence` has at most one key */
    sw_basin_history *history; /* NULL while the basin is always as `rest` says */
    double level;              /* of a river: at its first point */
    double bed;                /* -infinity if unstated */
    double area;
    double blend;
    int32_t priority;
    bool comes_and_goes;
    bool has_path;
    union {
        sw_outline outline; /* with no corners: the basin has no edge, or is a box */
        sw_river river;
    };
    float current[2];
    float density;
    uint32_t sea; /* its number, or 0 */
    sw_basin_state rest;
    sw_curve presence;
    sw_rect rect; /* unless it has a path */
    const sw_basin_def *def;

    /* Versions of one water have the ID of the first. These two are places among the basins,
     * from 1. */
    uint32_t newest;       /* of the first: the version that was defined last */
    uint32_t older;        /* of the others: the one defined before it */
    uint64_t since, until; /* the ticks that it answers for; `since` is UINT64_MAX while it waits */
} sw_basin;

/* Sets all but `id`, `sea`, `rest` and what tells versions apart. */
sw_status sw_basin_build(const sw_basin_def *def, sw_basin *basin, sw_error *error);
void sw_basin_free(sw_basin *basin);

static inline bool sw_basin_holds_water(const sw_basin *basin)
{
    return basin->kind <= SW_BASIN_RIVER;
}

static inline bool sw_basin_is_present(const sw_basin *basin, uint64_t tick)
{
    if (!basin->comes_and_goes) {
        return tick >= basin->present_from;
    }
    const sw_key *key = sw_curve_find(&basin->presence, tick);
    return key && key->to[0] > 0.0;
}

/* Higher priority wins, then smaller area, then the name that sorts first. */
static inline bool sw_basin_outranks(const sw_basin *a, const sw_basin *b)
{
    if (a->priority != b->priority) {
        return a->priority > b->priority;
    }
    return a->area != b->area ? a->area < b->area : strcmp(a->def->name, b->def->name) < 0;
}

#endif
