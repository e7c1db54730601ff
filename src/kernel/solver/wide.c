/* Projected Gauss-Seidel on eight contacts at a time, in single precision. */
#include "kernel/solver/batches.h"

/* A body without inertia may be in several lanes; its change stays zero in all of them. */
SW_INLINE void scatter(sw_lane_change *changes, const sw_batch *batch, sw_batch_changes *c)
{
    SW_UNROLLED
    for (int side = 0; side < 2; side++) {
        c->sides[side][6] = c->sides[side][7] = (sw_f8){0};
        sw_f8_transpose(c->sides[side]);
        SW_UNROLLED
        for (int lane = 0; lane < SW_LANES; lane++) {
            sw_f8_store(c->sides[side][lane], changes[batch->bodies[side][lane]].parts);
        }
    }
}

SW_INLINE void apply(const sw_batch_row *row, sw_f8 impulse, sw_batch_changes *c)
{
    sw_prefetch(row, sizeof(sw_batch), sizeof *row);
    SW_UNROLLED
    for (int i = 0; i < SW_FREEDOMS; i++) {
        c->sides[0][i] += row->sides[0][i] * impulse;
        c->sides[1][i] += row->sides[1][i] * impulse;
    }
}

/* The impulse that would bring the row to rest, were it unbounded. */
SW_INLINE sw_f8 wanted(const sw_batch_row *row, const sw_batch_changes *c)
{
    return row->impulse - row->step * (sw_batch_row_speed(row, c) + row->error);
}

/* Gives the change of speed, in a lane that has the row. */
SW_INLINE sw_f8 set_impulse(sw_batch_row *row, sw_f8 impulse, sw_batch_changes *c)
{
    const sw_f8 change = impulse - row->impulse;
    row->impulse = impulse;
    apply(row, change, c);
    return sw_f8_abs(change) / sw_f8_at_least(row->step, 1.0e-30F);
}

SW_INLINE sw_f8 relax(sw_batch *batch, bool friction, sw_batch_changes *c)
{
    sw_f8 pressing = {0}, gripping = {0}, largest = {0};
    for (uint32_t i = 0; i < batch->point_count; i++) {
        sw_batch_row *row = &batch->rows[i];
        largest = sw_f8_max(
            largest,
            set_impulse(row, sw_f8_min(sw_f8_at_least(wanted(row, c), 0.0F), batch->most_impulse),
                        c));
        pressing += row->impulse;
        gripping += row->impulse * batch->radii[i];
    }
    if (!friction) {
        return largest;
    }
    sw_batch_row *rows = &batch->rows[SW_SLIDING_ROW];
    pressing *= batch->friction;
    gripping *= batch->friction;
    const sw_f8 twist = sw_f8_min(sw_f8_max(wanted(&rows[2], c), -gripping), gripping);
    largest = sw_f8_max(largest, set_impulse(&rows[2], twist, c));
    const sw_f8 along = wanted(&rows[0], c), across = wanted(&rows[1], c);
    const sw_f8 size = sw_f8_sqrt(along * along + across * across);
    const sw_f8 scale = sw_f8_min(pressing / sw_f8_at_least(size, 1.0e-20F), sw_f8_splat(1.0F));
    largest = sw_f8_max(largest, set_impulse(&rows[0], along * scale, c));
    return sw_f8_max(largest, set_impulse(&rows[1], across * scale, c));
}

static float iteration(const sw_solver_memory *memory, bool friction)
{
    sw_f8 largest = {0};
    SW_LIST_EACH (sw_batch, batch, memory->batches) {
        sw_batch_changes c;
        sw_prefetch(batch, sizeof *batch, offsetof(sw_batch, rows));
        sw_batch_gather(memory->changes.at, batch, &c);
        largest = sw_f8_max(largest, relax(batch, friction, &c));
        scatter(memory->changes.at, batch, &c);
    }
    return sw_f8_largest(largest)[0];
}

static void warm_start(const sw_solver_memory *memory, const sw_batch *batch)
{
    sw_batch_changes c;
    sw_batch_gather(memory->changes.at, batch, &c);
    for (uint32_t i = 0; i < SW_CONTACT_ROWS; i = sw_batch_next_row(batch, i)) {
        apply(&batch->rows[i], batch->rows[i].impulse, &c);
    }
    scatter(memory->changes.at, batch, &c);
}

double SW_SIMD(sw_wide_iterate)(sw_solver *solver, sw_iterations plan)
{
    const sw_solver_memory *memory = solver->memory;
    sw_batches_load_changes(solver);
    for (uint32_t i = 0; plan.warm_start && i < memory->batches.count; i++) {
        warm_start(memory, &memory->batches.at[i]);
    }
    double largest = INFINITY;
    for (uint32_t i = 0; i < plan.count && !(largest <= plan.tolerance); i++) {
        largest = iteration(memory, plan.friction);
    }
    for (uint32_t i = 0; i < solver->body_count; i++) {
        for (int k = 0; k < SW_FREEDOMS; k++) {
            solver->bodies[i].change[k] = memory->changes.at[i].parts[k];
        }
    }
    return largest;
}
