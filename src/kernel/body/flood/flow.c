/* Backward Euler on the levels. Each opening's flow, Cd A sqrt(2 g head), is written as a
 * conductance times the head; the linear system is solved, and the conductances are taken again
 * from its answer. A full compartment stores nothing, so its level becomes its pressure, which it
 * passes on to the next. */
#include "kernel/body/flood/flow.h"

#include "kernel/vec.h"

#define DISCHARGE_COEFFICIENT 0.6 /* of a sharp-edged orifice */
#define LEAST_HEAD 1.0e-6         /* metres, below which the flow is linear in the head */
/* Share of its surface that a full compartment keeps, to stay solvable. */
#define FULL_STORAGE 1.0e-8
#define SETTLED 1.0e-7 /* metres by which the levels may still move in the last pass */
#define MAX_PASSES 16

typedef struct network {
    const sw_compartment *compartments;
    uint32_t count;
    double speed_per_root_head; /* times dt */
    double dt;
    double rises[SW_MAX_INTERIORS]; /* of the levels over the step: the unknowns */
    double matrix[SW_MAX_INTERIORS][SW_MAX_INTERIORS + 1];
} network;

/* An opening's inward volume as `constant` + `outer` * that side's rise - `inner` * this side's. */
typedef struct linear_flow {
    double constant, outer, inner;
} linear_flow;

static double level_before(const network *net, const sw_opening *opening, int32_t side)
{
    return side == SW_OUTSIDE ? opening->outside_level : net->compartments[side].level;
}

static double rise_of(const double *rises, int32_t side)
{
    return side == SW_OUTSIDE ? 0.0 : rises[side];
}

/* Over a gunwale, the orifice law summed over the depth gives the weir's: the part that is under
 * both levels counts whole, and the part between them by two thirds. */
static linear_flow linearise(const network *net, const sw_opening *opening)
{
    const double outer_before = level_before(net, opening, opening->outer) - opening->height;
    const double inner_before = level_before(net, opening, opening->inner) - opening->height;
    const double outer = sw_max(outer_before + rise_of(net->rises, opening->outer), 0.0);
    const double inner = sw_max(inner_before + rise_of(net->rises, opening->inner), 0.0);
    const double head = fabs(outer - inner);
    const double area =
        opening->width > 0.0
            ? sw_min(opening->width * (sw_min(outer, inner) + 2.0 / 3.0 * head), opening->area)
            : opening->area;
    const double conductance = area * net->speed_per_root_head / sqrt(sw_max(head, LEAST_HEAD));
    linear_flow flow = {.outer = outer > 0.0 ? conductance : 0.0,
                        .inner = inner > 0.0 ? conductance : 0.0};
    flow.constant = opening->pumped * net->dt + (outer > 0.0 ? conductance * outer_before : 0.0) -
                    (inner > 0.0 ? conductance * inner_before : 0.0);
    return flow;
}

/* Each row says that what a compartment stores is what flows into it. */
static void assemble(network *net, const sw_opening *openings, size_t opening_count)
{
    const uint32_t last = net->count;
    for (uint32_t i = 0; i < net->count; i++) {
        const sw_compartment *vessel = &net->compartments[i];
        const bool full = net->rises[i] * vessel->surface_area > vessel->room;
        for (uint32_t k = 0; k < last; k++) {
            net->matrix[i][k] = 0.0;
        }
        net->matrix[i][i] = vessel->surface_area * (full ? FULL_STORAGE : 1.0);
        net->matrix[i][last] = full ? -vessel->room * (1.0 - FULL_STORAGE) : 0.0;
    }
    for (const sw_opening *way = openings; way < openings + opening_count; way++) {
        const linear_flow flow = linearise(net, way);
        net->matrix[way->inner][way->inner] += flow.inner;
        net->matrix[way->inner][last] += flow.constant;
        if (way->outer != SW_OUTSIDE) {
            net->matrix[way->inner][way->outer] -= flow.outer;
            net->matrix[way->outer][way->outer] += flow.outer;
            net->matrix[way->outer][way->inner] -= flow.inner;
            net->matrix[way->outer][last] -= flow.constant;
        }
    }
}

/* The diagonal dominates each column, so Gauss needs no pivoting. No pivot is truly less than a
 * full compartment's storage, so holding it there undoes only rounding. */
static void eliminate(network *net, double rises[SW_MAX_INTERIORS])
{
    const uint32_t last = net->count;
    for (uint32_t i = 0; i < last; i++) {
        double *pivot = net->matrix[i];
        pivot[i] = sw_max(pivot[i], FULL_STORAGE * net->compartments[i].surface_area);
        for (uint32_t row = i + 1; row < last; row++) {
            const double factor = net->matrix[row][i] / pivot[i];
            for (uint32_t k = i + 1; factor != 0.0 && k <= last; k++) {
                net->matrix[row][k] -= factor * pivot[k];
            }
        }
    }
    for (uint32_t i = last; i-- > 0;) {
        double rest = net->matrix[i][last];
        for (uint32_t k = i + 1; k < last; k++) {
            rest -= net->matrix[i][k] * rises[k];
        }
        rises[i] = rest / net->matrix[i][i];
    }
}

/* A side that the pass took to be wet may have fallen below the opening. It gives nothing then, and
 * does not suck. */
static double volume_through(const network *net, const sw_opening *way, const double *rises)
{
    const linear_flow flow = linearise(net, way);
    const double volume =
        flow.constant + flow.outer * rise_of(rises, way->outer) - flow.inner * rises[way->inner];
    if (way->pumped != 0.0) {
        return volume;
    }
    return (volume > 0.0 ? flow.outer : flow.inner) > 0.0 ? volume : 0.0;
}

/* Cuts what enters a compartment that would overflow, or what leaves one that would run dry.
 * Returns whether it had to. */
static bool limit(const sw_compartment *vessel, int32_t index, sw_opening *openings, size_t count)
{
    double in = 0.0;
    double out = 0.0;
    for (const sw_opening *way = openings; way < openings + count; way++) {
        const double gain = way->volume * ((way->inner == index) - (way->outer == index));
        in += sw_max(gain, 0.0);
        out += sw_max(-gain, 0.0);
    }
    const double slack = 1e-12 * (in + out);
    const double in_share = in > vessel->room + out + slack ? (vessel->room + out) / in : 1.0;
    const double out_share = out > vessel->water + in + slack ? (vessel->water + in) / out : 1.0;
    if (in_share == 1.0 && out_share == 1.0) {
        return false;
    }
    for (sw_opening *way = openings; way < openings + count; way++) {
        const double gain = way->volume * ((way->inner == index) - (way->outer == index));
        way->volume *= gain > 0.0 ? in_share : gain < 0.0 ? out_share : 1.0;
    }
    return true;
}

void sw_flow_solve(const sw_compartment *compartments, uint32_t count, sw_opening *openings,
                   size_t opening_count, double gravity, double dt)
{
    network net;
    net.compartments = compartments;
    net.count = count;
    net.speed_per_root_head = DISCHARGE_COEFFICIENT * sqrt(2.0 * gravity) * dt;
    net.dt = dt;
    double rises[SW_MAX_INTERIORS] = {0};
    double moved = INFINITY;
    for (int pass = 0; pass < MAX_PASSES && moved > SETTLED; pass++) {
        for (uint32_t i = 0; i < SW_MAX_INTERIORS; i++) {
            net.rises[i] = rises[i];
        }
        assemble(&net, openings, opening_count);
        eliminate(&net, rises);
        moved = 0.0;
        for (uint32_t i = 0; i < count; i++) {
            moved = sw_max(moved, fabs(rises[i] - net.rises[i]));
        }
    }
    for (size_t i = 0; i < opening_count; i++) {
        openings[i].volume = volume_through(&net, &openings[i], rises);
    }
    /* A cut in one compartment's flows may call for one in its neighbour's. */
    bool cut = true;
    for (uint32_t pass = 0; cut && pass <= count; pass++) {
        cut = false;
        for (uint32_t i = 0; i < count; i++) {
            cut |= limit(&compartments[i], (int32_t)i, openings, opening_count);
        }
    }
}
