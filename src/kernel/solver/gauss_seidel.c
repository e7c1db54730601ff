/* Projected Gauss-Seidel, one row at a time, in double precision. */
#include "kernel/solver/rows.h"

typedef struct relaxation {
    const sw_solver_memory *memory;
    double *first, *second; /* the changes of the block's bodies */
    double largest;
} relaxation;

static double residual(const relaxation *s, const sw_row *row)
{
    return row->error + sw_row_speed(row, s->first, s->second) +
           sw_row_softness(s->memory, row) * row->impulse;
}

static void set_impulse(relaxation *s, sw_row *row, double impulse)
{
    const double change = impulse - row->impulse;
    if (change != 0.0) {
        row->impulse = impulse;
        sw_row_apply(row, change, s->first, s->second);
        s->largest = sw_max(s->largest, fabs(change) * row->weight);
    }
}

static void relax(relaxation *s, sw_row *row, double low, double high)
{
    const double step =
        low < high ? residual(s, row) / (row->weight + sw_row_softness(s->memory, row)) : 0.0;
    set_impulse(s, row, sw_clamp(row->impulse - step, low, high));
}

/* Both rows take one step size, so that sliding friction ends up directly against the slip. */
static void relax_friction(relaxation *s, sw_row rows[2], double most)
{
    double impulses[2] = {0.0, 0.0};
    if (most > 0.0) {
        const double step = 1.0 / sw_max(rows[0].weight, rows[1].weight);
        impulses[0] = rows[0].impulse - step * residual(s, &rows[0]);
        impulses[1] = rows[1].impulse - step * residual(s, &rows[1]);
    }
    const double square = impulses[0] * impulses[0] + impulses[1] * impulses[1];
    const double scale = square > most * most ? most / sqrt(square) : 1.0;
    set_impulse(s, &rows[0], impulses[0] * scale);
    set_impulse(s, &rows[1], impulses[1] * scale);
}

double sw_iterate_blocks(sw_solver *solver, bool backwards)
{
    relaxation s = {.memory = solver->memory};
    for (uint32_t i = 0; i < s.memory->blocks.count; i++) {
        const sw_block *block =
            &s.memory->blocks.at[backwards ? s.memory->blocks.count - 1 - i : i];
        sw_row *rows = s.memory->rows.at + block->first;
        s.first = solver->bodies[block->bodies[0]].change;
        s.second = solver->bodies[block->bodies[1]].change;
        double pressing = 0.0, gripping = 0.0;
        for (uint32_t j = 0; j < (block->points > 0 ? block->points : block->count); j++) {
            relax(&s, &rows[j], rows[j].low, rows[j].high);
        }
        for (uint32_t j = 0; j < block->points; j++) {
            pressing += block->friction * rows[j].impulse;
            gripping += block->friction * rows[j].impulse * block->radii[j];
        }
        if (block->points > 0) {
            relax(&s, &rows[block->points + 2], -gripping, gripping);
            relax_friction(&s, &rows[block->points], pressing);
        }
    }
    return s.largest;
}
