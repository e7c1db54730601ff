/* Sweeps alone take thousands of passes to carry a heavy load through a light body, or down a
 * chain. So a few sweeps find which rows are within their bounds, and those are then solved
 * together, exactly (Morales, Nocedal and Smelyanskiy, 2008). A row that this takes past a bound is
 * fixed there, and the rest are solved again. */
#include "kernel/array.h"
#include "kernel/solver/rows.h"
#include "kernel/solver/sparse.h"

enum { ROUNDS = 8, SWEEPS_A_ROUND = 2, LAST_SWEEPS = 16, MOST_PIVOTS = 12, EDGES_PER_BODY = 6 };

/* Rows that one call may solve for, in all: so many, and this many times its own. */
enum { SPARE_WORK = 8192, WORK_PER_ROW = 8 };

#define INSIDE (1.0 - 1.0e-6) /* of friction's bound */
#define OUTSIDE (1.0 + 1.0e-3)

typedef struct sw_trial {
    double start; /* the row's impulse before this step */
    double impulse;
    double stiffness; /* the inverse of its softness while it is free, and otherwise 0 */
} sw_trial;

typedef struct stepper {
    sw_solver *solver;
    sw_solver_memory *memory;
    sw_span span;
    sw_sparse system;
    int64_t work;
} stepper;

static uint32_t edge_limit(const sw_solver *solver, uint32_t blocks)
{
    return blocks + EDGES_PER_BODY * solver->body_count;
}

bool sw_direct_reserve(sw_solver *solver, uint32_t blocks, uint32_t rows)
{
    sw_solver_memory *memory = solver->memory;
    return SW_RESERVE(memory->trials, memory->capacities.trials, rows) &&
           SW_RESERVE(memory->nodes, memory->capacities.nodes, solver->body_count) &&
           SW_RESERVE(memory->edges, memory->capacities.edges, edge_limit(solver, blocks));
}

typedef struct grip {
    double sliding, twisting;
} grip;

static grip grip_of(const sw_block *block, const sw_trial *trials)
{
    grip most = {0.0, 0.0};
    for (uint32_t i = 0; i < block->points; i++) {
        most.sliding += block->friction * trials[i].impulse;
        most.twisting += block->friction * trials[i].impulse * block->radii[i];
    }
    return most;
}

static double sliding_impulse(const sw_trial friction[2])
{
    return sqrt(friction[0].impulse * friction[0].impulse +
                friction[1].impulse * friction[1].impulse);
}

static void choose_free_rows(const stepper *s, const sw_block *block)
{
    const sw_row *rows = s->memory->rows + block->first;
    sw_trial *trials = s->memory->trials + block->first;
    for (uint32_t i = 0; i < block->count; i++) {
        const bool inside = rows[i].impulse > rows[i].low && rows[i].impulse < rows[i].high;
        trials[i] = (sw_trial){rows[i].impulse, rows[i].impulse,
                               inside ? 1.0 / sw_row_softness(s->memory, &rows[i]) : 0.0};
    }
    if (block->points > 0) {
        const grip most = grip_of(block, trials);
        sw_trial *friction = trials + block->points;
        if (!(sliding_impulse(friction) < INSIDE * most.sliding)) {
            friction[0].stiffness = friction[1].stiffness = 0.0;
        }
        if (!(fabs(friction[2].impulse) < INSIDE * most.twisting)) {
            friction[2].stiffness = 0.0;
        }
    }
}

static void add_square(sw_matrix6 to, const float *first, const float *second, double weight)
{
    double columns[SW_FREEDOMS];
    for (int i = 0; i < SW_FREEDOMS; i++) {
        columns[i] = second[i] * weight;
    }
    for (int row = 0; row < SW_FREEDOMS; row++) {
        const double scale = first[row];
        for (int column = 0; column < SW_FREEDOMS; column++) {
            to[row][column] += scale * columns[column];
        }
    }
}

static double residual(const stepper *s, const sw_block *block, const sw_row *row)
{
    const sw_solver_body *bodies = s->solver->bodies;
    return row->error +
           sw_row_speed(row, bodies[block->bodies[0]].change, bodies[block->bodies[1]].change) +
           sw_row_softness(s->memory, row) * row->impulse;
}

/* The unknowns are the bodies' further changes of velocity. False if there is no room. */
static bool add_terms(stepper *s, const sw_block *block)
{
    sw_node *nodes[2] = {NULL, NULL};
    sw_edge *edge = NULL;
    for (uint32_t i = block->first; i < block->first + block->count; i++) {
        const sw_row *row = &s->memory->rows[i];
        const double stiffness = s->memory->trials[i].stiffness;
        if (stiffness == 0.0) {
            continue;
        }
        s->work--;
        const double pull = -stiffness * residual(s, block, row);
        for (int side = 0; side < 2; side++) {
            if (s->solver->bodies[block->bodies[side]].inertia) {
                nodes[side] = sw_sparse_node(&s->system, block->bodies[side]);
                add_square(nodes[side]->diagonal, row->sides[side], row->sides[side], stiffness);
                for (int k = 0; k < SW_FREEDOMS; k++) {
                    nodes[side]->value[k] += pull * row->sides[side][k];
                }
            }
        }
        if (nodes[0] && nodes[1]) {
            edge = edge ? edge : sw_sparse_edge(&s->system, block->bodies[0], block->bodies[1]);
            if (!edge) {
                return false;
            }
            const int first = edge->nodes[0] != block->bodies[0];
            add_square(edge->block, row->sides[first], row->sides[!first], stiffness);
        }
    }
    return true;
}

static void set_impulse(const stepper *s, const sw_block *block, uint32_t index, double impulse)
{
    sw_row *row = &s->memory->rows[block->first + index];
    sw_solver_body *bodies = s->solver->bodies;
    if (impulse != row->impulse) {
        sw_row_apply(row, impulse - row->impulse, bodies[block->bodies[0]].change,
                     bodies[block->bodies[1]].change);
        row->impulse = impulse;
    }
}

static void read_trial(const stepper *s, const sw_block *block)
{
    const sw_node *nodes = s->system.nodes;
    for (uint32_t i = block->first; i < block->first + block->count; i++) {
        const sw_row *row = &s->memory->rows[i];
        sw_trial *trial = &s->memory->trials[i];
        if (trial->stiffness > 0.0) {
            const double further =
                sw_row_speed(row, nodes[block->bodies[0]].value, nodes[block->bodies[1]].value);
            trial->impulse = row->impulse - trial->stiffness * (residual(s, block, row) + further);
        }
    }
}

static void fix(const stepper *s, const sw_block *block, uint32_t index, double impulse)
{
    sw_trial *trial = &s->memory->trials[block->first + index];
    set_impulse(s, block, index, impulse);
    trial->impulse = impulse;
    trial->stiffness = 0.0;
}

/* Rows of one block are nearly redundant, so only the first to reach a bound is fixed there. */
static bool fix_first_violation(const stepper *s, const sw_block *block)
{
    const sw_row *rows = s->memory->rows + block->first;
    const sw_trial *trials = s->memory->trials + block->first;
    uint32_t first = block->count;
    double soonest = INFINITY;
    for (uint32_t i = 0; i < block->count; i++) {
        const double bound = sw_clamp(trials[i].impulse, rows[i].low, rows[i].high);
        const double share = (bound - rows[i].impulse) / (trials[i].impulse - rows[i].impulse);
        if (bound != trials[i].impulse && share < soonest) {
            soonest = share;
            first = i;
        }
    }
    if (first < block->count) {
        fix(s, block, first, sw_clamp(trials[first].impulse, rows[first].low, rows[first].high));
    }
    return first < block->count;
}

static bool fix_slipping(const stepper *s, const sw_block *block)
{
    const sw_trial *trials = s->memory->trials + block->first;
    const sw_trial *friction = trials + block->points;
    const grip most = grip_of(block, trials);
    const double sliding = sliding_impulse(friction);
    const bool slides = friction[0].stiffness > 0.0 && sliding > OUTSIDE * most.sliding;
    const bool twists =
        friction[2].stiffness > 0.0 && fabs(friction[2].impulse) > OUTSIDE * most.twisting;
    for (uint32_t i = 0; slides && i < 2; i++) {
        fix(s, block, block->points + i, friction[i].impulse * most.sliding / sliding);
    }
    if (twists) {
        fix(s, block, block->points + 2, copysign(most.twisting, friction[2].impulse));
    }
    return slides || twists;
}

typedef enum outcome { SOLVED, VIOLATED, TOO_DENSE } outcome;

static outcome try_free_rows(stepper *s)
{
    const sw_block *first = s->memory->blocks + s->span.first;
    const sw_block *end = s->memory->blocks + s->span.end;
    sw_sparse_clear(&s->system);
    for (const sw_block *block = first; block < end; block++) {
        if (!add_terms(s, block)) {
            return TOO_DENSE;
        }
    }
    if (!sw_sparse_solve(&s->system)) {
        return TOO_DENSE;
    }
    for (const sw_block *block = first; block < end; block++) {
        read_trial(s, block);
    }
    bool violated = false;
    for (const sw_block *block = first; block < end; block++) {
        violated |= fix_first_violation(s, block) || (block->points > 0 && fix_slipping(s, block));
    }
    return violated ? VIOLATED : SOLVED;
}

/* False, with the impulses as they were, if it cannot be afforded. */
static bool step(stepper *s)
{
    const sw_block *first = s->memory->blocks + s->span.first;
    const sw_block *end = s->memory->blocks + s->span.end;
    for (const sw_block *block = first; block < end; block++) {
        choose_free_rows(s, block);
    }
    outcome last = VIOLATED;
    for (int pivot = 0; last == VIOLATED && pivot < MOST_PIVOTS && s->work > 0; pivot++) {
        last = try_free_rows(s);
    }
    for (const sw_block *block = first; block < end; block++) {
        for (uint32_t i = 0; i < block->count; i++) {
            const sw_trial *trial = &s->memory->trials[block->first + i];
            set_impulse(s, block, i, last == SOLVED ? trial->impulse : trial->start);
        }
    }
    return last == SOLVED;
}

static bool sweep_until(sw_solver *solver, sw_span span, int sweeps, double tolerance)
{
    for (int i = 0; i < sweeps; i++) {
        if (sw_sweep_blocks(solver, span, i % 2 == 1) <= tolerance) {
            return true;
        }
    }
    return false;
}

void sw_direct_solve(sw_solver *solver, sw_span span, double tolerance)
{
    sw_solver_memory *memory = solver->memory;
    if (span.first == span.end) {
        return;
    }
    stepper s = {solver,
                 memory,
                 span,
                 {memory->nodes, memory->edges, solver->body_count, 0,
                  edge_limit(solver, span.end - span.first)},
                 SPARE_WORK + (int64_t)WORK_PER_ROW *
                                  (memory->row_count - memory->blocks[span.first].first)};
    for (int round = 0; round < ROUNDS; round++) {
        /* Sweeps cannot see how redundant joints share a load, so those always take one step. */
        if (sweep_until(solver, span, SWEEPS_A_ROUND, tolerance) &&
            (round > 0 || solver->joint_count == 0)) {
            return;
        }
        if (!step(&s)) {
            break;
        }
    }
    sweep_until(solver, span, LAST_SWEEPS, tolerance);
}
