/* The speeds that each later pass asks of the contacts' points. */
#include "kernel/solver/batches.h"

#define SAME_REACH 1.0e-3F /* m/s */

static sw_f8 pull_of(const sw_solver *solver, const sw_batch *batch)
{
    float pulls[SW_LANES];
    for (int lane = 0; lane < SW_LANES; lane++) {
        pulls[lane] = (float)sw_contact_pull(solver, &solver->contacts[batch->contacts[lane]]);
    }
    return sw_f8_load(pulls);
}

/* The speed at which a point must leave. The velocity of a body in free flight is the mean over its
 * tick, so it is the true one only in the middle of that, and its path is a chord of the true arc.
 */
static void find_rebound(const sw_solver *solver, const sw_batch *batch,
                         const sw_batch_point *point, sw_substep substep, sw_f8 *speed)
{
    const sw_f8 pull = pull_of(solver, batch);
    const float from = (float)substep.elapsed, tick = (float)substep.tick;
    const float to = (float)(substep.elapsed + substep.duration);
    const sw_f8 start = point->approach + pull * (from > 0.0F ? from - 0.5F * tick : 0.5F * tick);
    const sw_f8 fall = sw_f8_at_least(point->gap, 0.0F) + pull * (0.5F * from * (tick - from));
    const sw_f8 square =
        batch->restitution * batch->restitution * (start * start + 2.0F * pull * fall) -
        pull * pull * (to * (tick - to));
    const sw_f8 leaving = sw_f8_sqrt(sw_f8_at_least(square, 0.0F)) + pull * (to - 0.5F * tick);
    *speed = sw_f8_where(square > 0.0F, sw_f8_at_least(leaving, 0.0F));
}

/* Also notes where the motion that was solved leaves each point. */
static float aim_at_rest(const sw_solver *solver, sw_batch *batch, sw_substep substep)
{
    sw_batch_changes changes;
    sw_batch_gather(solver->memory->changes.at, batch, &changes);
    sw_f8 reach = sw_f8_splat(-1.0F); /* the widest gap that closed, as the speed that it allowed */
    for (uint32_t i = 0; i < batch->point_count; i++) {
        const sw_batch_row *row = &batch->rows[i];
        sw_batch_point *point = &batch->points[i];
        const sw_f8 speed = point->rate + sw_batch_row_speed(row, &changes);
        point->ahead = point->gap + (float)substep.duration * speed;
        reach =
            sw_f8_select(row->impulse > 0.0F, sw_f8_max(reach, row->error - point->rate), reach);
    }
    sw_f8 most = {0};
    for (uint32_t i = 0; i < batch->point_count; i++) {
        sw_batch_row *row = &batch->rows[i];
        const sw_batch_point *point = &batch->points[i];
        const sw_f8 allowed = row->error - point->rate;
        const sw_i8 bounces = (allowed <= reach + SAME_REACH) & (batch->restitution > 0.0F) &
                              (point->approach > (float)SW_RESTITUTION_THRESHOLD) &
                              (point->gap > (float)-SW_MISPLACED);
        sw_f8 rebound = {0};
        if (sw_i8_any(bounces)) {
            find_rebound(solver, batch, point, substep, &rebound);
        }
        const sw_f8 raised =
            sw_f8_where(reach >= 0.0F, sw_f8_min(allowed, reach) + sw_f8_where(bounces, rebound));
        row->error -= raised;
        most = sw_f8_max(raised, most);
    }
    return sw_f8_largest(most)[0];
}

double SW_SIMD(sw_contact_rows_aim_at_rest)(sw_solver *solver, sw_substep substep)
{
    double most = 0.0;
    if (solver->contact_count > 0) {
        sw_batches_load_changes(solver);
    }
    for (uint32_t i = 0; i < solver->memory->batches.count; i++) {
        most = sw_max(most, aim_at_rest(solver, &solver->memory->batches.at[i], substep));
    }
    return most;
}

/* A point may close what the substep's motion leaves of its gap. */
void SW_SIMD(sw_contact_rows_aim_at_correction)(sw_solver *solver)
{
    const sw_solver_memory *memory = solver->memory;
    SW_LIST_EACH (sw_batch, batch, memory->batches) {
        for (uint32_t i = 0; i < SW_CONTACT_ROWS; i = sw_batch_next_row(batch, i)) {
            batch->rows[i].impulse = batch->rows[i].error = (sw_f8){0};
        }
        for (uint32_t i = 0; i < batch->point_count; i++) {
            const sw_batch_point *point = &batch->points[i];
            const sw_f8 overlap = sw_f8_max(point->ahead, point->gap) + (float)SW_LEFT_OVERLAP;
            batch->rows[i].error =
                sw_f8_select(point->ahead >= 0.0F, point->ahead,
                             sw_f8_min(sw_f8_max(overlap, -batch->most_correction), (sw_f8){0}));
        }
    }
}

/* Only points that are closed, or that have been pressing, resist a load. */
void SW_SIMD(sw_contact_rows_aim_at_load)(sw_solver *solver)
{
    const sw_solver_memory *memory = solver->memory;
    SW_LIST_EACH (sw_batch, batch, memory->batches) {
        for (uint32_t i = 0; i < batch->point_count; i++) {
            const sw_batch_point *point = &batch->points[i];
            const sw_i8 open =
                (batch->rows[i].impulse == 0.0F) & (point->gap > (float)SW_WORTH_CORRECTING);
            batch->rows[i].error = sw_f8_select(open, sw_f8_splat(SW_OUT_OF_REACH), point->rate);
        }
    }
}
