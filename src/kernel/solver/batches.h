/* The rows of contacts, in batches of eight that share no dynamic body, laid out for the vector
 * units. */
#ifndef SW_KERNEL_SOLVER_BATCHES_H
#define SW_KERNEL_SOLVER_BATCHES_H

#include "kernel/body/lanes.h"
#include "kernel/solver/rows.h"

/* A batch's rows are the points, two of sliding friction, and one of twisting friction. */
enum { SW_SLIDING_ROW = SW_MANIFOLD_POINTS, SW_TWISTING_ROW = SW_SLIDING_ROW + 2, SW_CONTACT_ROWS };

typedef struct sw_batch_row {
    sw_f8 sides[2][SW_FREEDOMS];
    sw_f8 error, impulse;
    sw_f8 step; /* the impulse that changes its speed by 1; 0 in a lane that has no row */
} sw_batch_row;

typedef struct sw_batch_point {
    sw_f8 gap;
    sw_f8 rate;     /* its speed before any impulse */
    sw_f8 approach; /* its closing speed before any load */
    sw_f8 ahead;    /* its gap after the substep's motion */
} sw_batch_point;

typedef struct sw_batch {
    _Alignas(32) uint32_t bodies[2][SW_LANES]; /* the ground, in an idle lane */
    uint32_t count;
    uint32_t point_count; /* the most that any of its contacts has */
    sw_f8 friction, most_impulse;
    sw_f8 radii[SW_MANIFOLD_POINTS]; /* from the centre of friction */
    sw_batch_row rows[SW_CONTACT_ROWS];
    /* Iterations need none of the rest. */
    uint32_t contacts[SW_LANES]; /* an idle lane repeats the first */
    sw_f8 restitution, most_correction;
    sw_batch_point points[SW_MANIFOLD_POINTS];
} sw_batch;

/* A body's `change`, in single precision. */
typedef struct sw_lane_change {
    _Alignas(32) float parts[SW_LANES];
} sw_lane_change;

static inline sw_batch *sw_batch_of(const sw_solver_memory *memory, uint32_t contact,
                                    uint32_t *lane)
{
    *lane = memory->places.at[contact] % SW_LANES;
    return &memory->batches.at[memory->places.at[contact] / SW_LANES];
}

/* Skips the points that none of the batch's contacts has. */
static inline uint32_t sw_batch_next_row(const sw_batch *batch, uint32_t row)
{
    return row + 1 == batch->point_count ? SW_SLIDING_ROW : row + 1;
}

/* The changes of a batch's bodies. */
typedef struct sw_batch_changes {
    sw_f8 sides[2][SW_LANES];
} sw_batch_changes;

SW_INLINE void sw_batch_gather(const sw_lane_change *changes, const sw_batch *batch,
                               sw_batch_changes *gathered)
{
    SW_UNROLLED
    for (int side = 0; side < 2; side++) {
        SW_UNROLLED
        for (int lane = 0; lane < SW_LANES; lane++) {
            gathered->sides[side][lane] = sw_f8_load(changes[batch->bodies[side][lane]].parts);
        }
        sw_f8_transpose(gathered->sides[side]);
    }
}

SW_INLINE sw_f8 sw_batch_row_speed(const sw_batch_row *row, const sw_batch_changes *changes)
{
    sw_f8 terms[SW_FREEDOMS];
    SW_UNROLLED
    for (int i = 0; i < SW_FREEDOMS; i++) {
        terms[i] =
            row->sides[0][i] * changes->sides[0][i] + row->sides[1][i] * changes->sides[1][i];
    }
    return (terms[0] + terms[1]) + (terms[2] + terms[3]) + (terms[4] + terms[5]);
}

/* batches.c */
bool sw_batches_form(sw_solver *solver); /* false if memory ran out */
void sw_batches_load_changes(const sw_solver *solver);

/* Adds a block of rows for each contact, after the joints', for a direct solve. The second takes
 * their impulses back, and removes them. */
void sw_batches_unpack(sw_solver *solver, bool friction);
void sw_batches_repack(sw_solver *solver, uint32_t first_block);

/* contact.c. The first gives the deepest overlap. */
SW_SIMD_DECLARE(double, sw_contact_rows_make, (sw_solver * solver, double duration));
SW_SIMD_DECLARE(void, sw_contact_rows_take_results, (sw_solver * solver, sw_substep substep));

/* aims.c: what a pass asks of the contacts' points. */

/* Those that have closed their gaps must end at rest, or bounce. Gives the most that this raises
 * the speed asked of any. */
SW_SIMD_DECLARE(double, sw_contact_rows_aim_at_rest, (sw_solver * solver, sw_substep substep));
SW_SIMD_DECLARE(void, sw_contact_rows_aim_at_correction, (sw_solver * solver));
SW_SIMD_DECLARE(void, sw_contact_rows_aim_at_load, (sw_solver * solver));

typedef struct sw_iterations {
    uint32_t count; /* the most to make */
    double tolerance;
    bool friction;
    bool warm_start; /* the contacts' impulses have yet to be applied */
} sw_iterations;

/* wide.c: gives the largest change of speed in the last iteration. */
SW_SIMD_DECLARE(double, sw_wide_iterate, (sw_solver * solver, sw_iterations plan));

#endif
