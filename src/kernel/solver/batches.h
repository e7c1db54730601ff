/* Contacts in batches of eight that share no dynamic body, laid out for the vector units. */
#ifndef SW_KERNEL_SOLVER_BATCHES_H
#define SW_KERNEL_SOLVER_BATCHES_H

#include "kernel/simd.h"
#include "kernel/solver/rows.h"

/* The heap does not align a whole vector. */
typedef float sw_stored_f8 __attribute__((vector_size(32), aligned(4)));

typedef struct sw_batch_row {
    sw_stored_f8 sides[2][SW_FREEDOMS];
    sw_stored_f8 error, impulse;
    sw_stored_f8 step; /* the impulse that changes its speed by 1; 0 in a lane that has no row */
    sw_stored_f8 weight;
} sw_batch_row;

typedef struct sw_batch {
    uint32_t contacts[SW_LANES];
    uint32_t bodies[2][SW_LANES]; /* the ground, in an idle lane */
    uint32_t count;
    uint32_t points; /* the most that any of its contacts has */
    sw_stored_f8 friction;
    sw_stored_f8 radii[SW_MANIFOLD_POINTS];
    sw_batch_row rows[SW_CONTACT_ROWS]; /* friction follows the room for all the points */
} sw_batch;

typedef struct sw_lane_body {
    float change[SW_LANES];
    uint32_t colours; /* a bit for each that one of its contacts has */
} sw_lane_body;

#endif
