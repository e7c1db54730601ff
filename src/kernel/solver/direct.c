/* Gauss-Seidel alone takes thousands of iterations to carry a heavy load through a light body, or
 * down a chain. So it takes turns with a step that solves all rows together: the proximal method of
 * multipliers (Rockafellar, 1976). Each row becomes a stiff spring about its present impulse,
 * within its bounds, and Newton's method finds the velocities at which those springs balance. That
 * problem is convex, so a line search makes it safe however redundant the rows are. */
#include <string.h>

#include "kernel/solver/rows.h"
#include "kernel/solver/sparse.h"

enum {
    ROUNDS = 8,
    ITERATIONS_A_ROUND = 2,
    LAST_ITERATIONS = 16,
    NEWTON_STEPS = 3,
    MOST_TRIES = 24
};
enum { EDGES_PER_BODY = 6 };

/* Rows that one call may solve for, in all: so many, and this many times its own. */
enum { SPARE_WORK = 4096, WORK_PER_ROW = 3 };

/* The speed, in m/s, that takes a spring to its nearer bound. So stiffness follows load, and a
 * contact that bears little is not thrown to its bounds by its neighbours. It rises tenfold after a
 * step that does not balance. Until then, joints are exact. */
#define GIVE 1.0e-4

#define INSIDE (1.0 - 1.0e-6) /* of friction's bound */
#define FLAT_ENOUGH 1.0e-3    /* of its first slope, to end a line search */

/* A row as a spring. Sliding friction is bounded by a disc of radius `high`. */
typedef struct sw_spring {
    double stiffness, low, high;
    double residual; /* at the velocities reached so far */
    double slope;    /* of that, along the line being searched */
    double impulse;
    double grip; /* the share of its stiffness that its bounds leave it */
} sw_spring;

typedef struct sw_balance {
    double further[SW_FREEDOMS]; /* the change of velocity reached so far */
    double given[SW_FREEDOMS];   /* that which the springs give */
} sw_balance;

typedef struct stepper {
    sw_solver *solver;
    sw_solver_memory *memory;
    const sw_block *first, *end;
    sw_sparse system;
    int64_t work;
    double give;
} stepper;

static uint32_t edge_limit(const sw_solver *solver, uint32_t blocks)
{
    return blocks + EDGES_PER_BODY * solver->body_count;
}

bool sw_direct_reserve(sw_solver *solver, uint32_t blocks, uint32_t rows)
{
    sw_solver_memory *memory = solver->memory;
    return SW_LIST_RESERVE(memory->springs, rows) &&
           SW_LIST_RESERVE(memory->balances, solver->body_count) &&
           SW_LIST_RESERVE(memory->nodes, solver->body_count) &&
           SW_LIST_RESERVE(memory->edges, edge_limit(solver, blocks));
}

static double residual(const stepper *s, const sw_block *block, const sw_row *row)
{
    const sw_solver_body *bodies = s->solver->bodies;
    return row->error +
           sw_row_speed(row, bodies[block->bodies[0]].change, bodies[block->bodies[1]].change) +
           sw_row_softness(s->memory, row) * row->impulse;
}

static bool is_sliding_row(const sw_block *block, uint32_t index)
{
    return block->points > 0 && index - block->points < 2;
}

static double length_of(double a, double b)
{
    return sqrt(a * a + b * b);
}

/* The first guess is that rows which are within their bounds stay so, and the others stay at them.
 * Friction's bounds stand still for the step. */
static void make_springs(const stepper *s, const sw_block *block)
{
    const sw_row *rows = s->memory->rows.at + block->first;
    sw_spring *springs = s->memory->springs.at + block->first;
    double pressing = 0.0, gripping = 0.0;
    for (uint32_t i = 0; i < block->count; i++) {
        const bool sliding = is_sliding_row(block, i);
        const sw_row *pair = rows + block->points;
        const double weight = sliding ? sw_max(pair[0].weight, pair[1].weight) : rows[i].weight;
        const double softness = rows[i].softness + s->memory->slack * weight;
        sw_spring spring = {
            .low = rows[i].low, .high = rows[i].high, .residual = residual(s, block, &rows[i])};
        double room = sw_min(rows[i].impulse - spring.low, spring.high - rows[i].impulse);
        if (i < block->points) {
            pressing += block->friction * rows[i].impulse;
            gripping += block->friction * rows[i].impulse * block->radii[i];
        } else if (block->points > 0) {
            spring.high = sliding ? pressing : gripping;
            spring.low = -spring.high;
            room = INSIDE * spring.high -
                   (sliding ? length_of(pair[0].impulse, pair[1].impulse) : fabs(rows[i].impulse));
        }
        const bool inside = room > 0.0;
        const bool yields = block->points > 0 || s->give > GIVE;
        const double yield = yields ? 1.0 / (sw_max(room, 0.0) / s->give + 1.0 / weight) : 0.0;
        spring.stiffness = 1.0 / (softness + yield);
        spring.grip = inside;
        spring.impulse = rows[i].impulse - spring.grip * spring.stiffness * spring.residual;
        springs[i] = spring;
    }
}

/* Sets the springs' impulses for a point along the line. Gives the work that they do along it. */
static double stretch(const stepper *s, const sw_block *block, double along)
{
    const sw_row *rows = s->memory->rows.at + block->first;
    sw_spring *springs = s->memory->springs.at + block->first;
    for (uint32_t i = 0; i < block->count; i++) {
        sw_spring *spring = &springs[i];
        const double wanted =
            rows[i].impulse - spring->stiffness * (spring->residual + along * spring->slope);
        spring->grip = wanted > spring->low && wanted < spring->high;
        spring->impulse =
            is_sliding_row(block, i) ? wanted : sw_clamp(wanted, spring->low, spring->high);
    }
    if (block->points > 0) {
        sw_spring *pair = springs + block->points;
        const double wanted = length_of(pair[0].impulse, pair[1].impulse);
        const double share = wanted < pair->high ? 1.0 : wanted > 0.0 ? pair->high / wanted : 0.0;
        for (int i = 0; i < 2; i++) {
            pair[i].impulse *= share;
            pair[i].grip = share;
        }
    }
    double work = 0.0;
    for (uint32_t i = 0; i < block->count; i++) {
        work += springs[i].slope * (springs[i].impulse - rows[i].impulse);
    }
    return work;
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

/* Friction that slips still resists a change in the direction of slip. */
static sw_row across_slip(const sw_row pair[2], const sw_spring springs[2])
{
    sw_row across = pair[0];
    const float cosine = (float)(springs[0].impulse / springs->high);
    const float sine = (float)(springs[1].impulse / springs->high);
    for (int k = 0; k < 2 * SW_FREEDOMS; k++) {
        across.sides[k % 2][k / 2] =
            cosine * pair[1].sides[k % 2][k / 2] - sine * pair[0].sides[k % 2][k / 2];
    }
    return across;
}

/* False if there is no room. */
static bool add_stiffness(stepper *s, const sw_block *block)
{
    sw_node *nodes = s->system.nodes;
    const uint32_t *ends = block->bodies;
    sw_edge *edge = NULL;
    for (uint32_t i = 0; i < block->count; i++) {
        const sw_spring *spring = &s->memory->springs.at[block->first + i];
        const bool slips = is_sliding_row(block, i) && spring->grip < 1.0;
        if (spring->grip == 0.0 || (slips && i > block->points)) {
            continue;
        }
        sw_row across;
        const sw_row *row = &s->memory->rows.at[block->first + i];
        if (slips) {
            across = across_slip(row, spring);
            row = &across;
        }
        const double stiffness = spring->grip * spring->stiffness;
        for (int side = 0; side < 2; side++) {
            if (nodes[ends[side]].waiting) {
                add_square(nodes[ends[side]].diagonal, row->sides[side], row->sides[side],
                           stiffness);
            }
        }
        if (nodes[ends[0]].waiting && nodes[ends[1]].waiting) {
            edge = edge ? edge : sw_sparse_edge(&s->system, ends[0], ends[1]);
            if (!edge) {
                return false;
            }
            const int first = edge->nodes[0] != ends[0];
            add_square(edge->block, row->sides[first], row->sides[!first], stiffness);
        }
    }
    s->work -= block->count;
    return true;
}

/* Gives the square of the greatest speed by which a body is out of balance. */
static double weigh_springs(const stepper *s)
{
    sw_balance *balances = s->memory->balances.at;
    for (uint32_t i = 0; i < s->solver->body_count; i++) {
        memset(balances[i].given, 0, sizeof balances[i].given);
    }
    for (const sw_block *block = s->first; block < s->end; block++) {
        for (uint32_t i = block->first; i < block->first + block->count; i++) {
            const sw_row *row = &s->memory->rows.at[i];
            if (s->memory->springs.at[i].impulse != row->impulse) {
                sw_row_apply(row, s->memory->springs.at[i].impulse - row->impulse,
                             balances[block->bodies[0]].given, balances[block->bodies[1]].given);
            }
        }
    }
    double greatest = 0.0;
    for (uint32_t i = 0; i < s->solver->body_count; i++) {
        const sw_inertia *inertia = s->solver->bodies[i].inertia;
        double square = 0.0;
        for (int k = 0; k < SW_FREEDOMS; k++) {
            const double excess = balances[i].given[k] - balances[i].further[k];
            square += excess * excess;
        }
        greatest = inertia ? sw_max(greatest, square / inertia->mass) : greatest;
    }
    return greatest;
}

/* Leaves Newton's direction in the nodes, and the springs' slopes along it. False if the system is
 * too dense to be worth solving. */
static bool find_direction(stepper *s)
{
    sw_sparse_clear(&s->system);
    for (uint32_t i = 0; i < s->solver->body_count; i++) {
        const sw_balance *balance = &s->memory->balances.at[i];
        sw_node *node = s->solver->bodies[i].inertia ? sw_sparse_node(&s->system, i) : NULL;
        for (int k = 0; node && k < SW_FREEDOMS; k++) {
            node->value[k] = balance->given[k] - balance->further[k];
        }
    }
    for (const sw_block *block = s->first; block < s->end; block++) {
        if (!add_stiffness(s, block)) {
            return false;
        }
    }
    if (!sw_sparse_solve(&s->system)) {
        return false;
    }
    const sw_node *nodes = s->system.nodes;
    for (const sw_block *block = s->first; block < s->end; block++) {
        for (uint32_t i = block->first; i < block->first + block->count; i++) {
            s->memory->springs.at[i].slope =
                sw_row_speed(&s->memory->rows.at[i], nodes[block->bodies[0]].value,
                             nodes[block->bodies[1]].value);
        }
    }
    return true;
}

/* The slope of the energy along the line, which only rises. */
static double slope_at(const stepper *s, double along)
{
    double slope = 0.0;
    for (uint32_t i = 0; i < s->solver->body_count; i++) {
        const double *direction = s->system.nodes[i].value;
        for (int k = 0; k < SW_FREEDOMS; k++) {
            slope += direction[k] * (s->memory->balances.at[i].further[k] + along * direction[k]);
        }
    }
    for (const sw_block *block = s->first; block < s->end; block++) {
        slope -= stretch(s, block, along);
    }
    return slope;
}

/* By the Illinois method. The springs are left at the point that it gives. */
static double search_line(const stepper *s)
{
    double ends[2] = {0.0, 1.0}, slopes[2] = {0.0, 0.0};
    slopes[0] = slope_at(s, 0.0);
    slopes[1] = slope_at(s, 1.0);
    const double flat = -FLAT_ENOUGH * slopes[0];
    double along = 1.0;
    if (slopes[1] <= flat || !(flat > 0.0)) {
        return along;
    }
    for (int tries = 0, last = -1; tries < MOST_TRIES; tries++) {
        along = ends[0] + (ends[1] - ends[0]) * slopes[0] / (slopes[0] - slopes[1]);
        along = tries % 3 == 2 ? 0.5 * (ends[0] + ends[1]) : along;
        const double slope = slope_at(s, along);
        if (fabs(slope) <= flat) {
            break;
        }
        const int side = slope > 0.0;
        ends[side] = along;
        slopes[side] = slope;
        slopes[!side] *= side == last ? 0.5 : 1.0;
        last = side;
    }
    return along;
}

static void advance(const stepper *s, double along)
{
    for (uint32_t i = 0; i < s->solver->body_count; i++) {
        for (int k = 0; k < SW_FREEDOMS; k++) {
            s->memory->balances.at[i].further[k] += along * s->system.nodes[i].value[k];
        }
    }
    for (const sw_block *block = s->first; block < s->end; block++) {
        sw_spring *springs = s->memory->springs.at + block->first;
        SW_EACH (sw_spring, spring, springs, block->count) {
            spring->residual += along * spring->slope;
        }
    }
}

/* Goes towards the springs' impulses for as long as that helps, which it does all the way once
 * they balance. */
static void take_impulses(const stepper *s, bool balanced)
{
    sw_solver_body *bodies = s->solver->bodies;
    double gain = 0.0, cost = 0.0;
    for (const sw_block *block = s->first; !balanced && block < s->end; block++) {
        for (uint32_t i = block->first; i < block->first + block->count; i++) {
            const sw_row *row = &s->memory->rows.at[i];
            const double change = s->memory->springs.at[i].impulse - row->impulse;
            gain -= change * residual(s, block, row);
            cost += change * change * sw_row_softness(s->memory, row);
        }
    }
    for (uint32_t i = 0; !balanced && i < SW_FREEDOMS * s->solver->body_count; i++) {
        const double given = s->memory->balances.at[i / SW_FREEDOMS].given[i % SW_FREEDOMS];
        cost += given * given;
    }
    if (!balanced && !(gain > 0.0 && cost > 0.0)) {
        return;
    }
    const double share = balanced ? 1.0 : sw_min(gain / cost, 1.0);
    for (const sw_block *block = s->first; block < s->end; block++) {
        for (uint32_t i = block->first; i < block->first + block->count; i++) {
            sw_row *row = &s->memory->rows.at[i];
            const double wanted = s->memory->springs.at[i].impulse;
            row->impulse = share < 1.0 ? row->impulse + share * (wanted - row->impulse) : wanted;
        }
    }
    for (uint32_t i = 0; i < s->solver->body_count; i++) {
        for (int k = 0; k < SW_FREEDOMS; k++) {
            bodies[i].change[k] += share * s->memory->balances.at[i].given[k];
        }
    }
}

/* False if it could not be afforded. */
static bool step(stepper *s, double tolerance)
{
    memset(s->memory->balances.at, 0, s->solver->body_count * sizeof(sw_balance));
    for (const sw_block *block = s->first; block < s->end; block++) {
        make_springs(s, block);
    }
    weigh_springs(s);
    if (s->work <= 0 || !find_direction(s)) {
        return false;
    }
    slope_at(s, 1.0);
    advance(s, 1.0);
    bool balanced = weigh_springs(s) <= tolerance * tolerance;
    for (int i = 1; !balanced && i < NEWTON_STEPS && s->work > 0 && find_direction(s); i++) {
        advance(s, search_line(s));
        balanced = weigh_springs(s) <= tolerance * tolerance;
    }
    take_impulses(s, balanced);
    s->give = balanced ? sw_max(0.3 * s->give, GIVE) : 10.0 * s->give;
    return true;
}

static bool iteration_until(sw_solver *solver, int iterations, double tolerance)
{
    for (int i = 0; i < iterations; i++) {
        if (sw_iterate_blocks(solver, i % 2 == 1) <= tolerance) {
            return true;
        }
    }
    return false;
}

void sw_direct_solve(sw_solver *solver, double tolerance)
{
    sw_solver_memory *memory = solver->memory;
    if (memory->blocks.count == 0) {
        return;
    }
    stepper s = {solver,
                 memory,
                 memory->blocks.at,
                 memory->blocks.at + memory->blocks.count,
                 {memory->nodes.at, memory->edges.at, solver->body_count, 0,
                  edge_limit(solver, (uint32_t)memory->blocks.count)},
                 SPARE_WORK + WORK_PER_ROW * (int64_t)memory->rows.count,
                 GIVE};
    for (int round = 0; round < ROUNDS; round++) {
        /* Iterations cannot see how redundant joints share a load, so those always take one step.
         */
        if (iteration_until(solver, ITERATIONS_A_ROUND, tolerance) &&
            (round > 0 || solver->joint_count == 0)) {
            return;
        }
        if (!step(&s, tolerance)) {
            break;
        }
    }
    iteration_until(solver, LAST_ITERATIONS, tolerance);
}
