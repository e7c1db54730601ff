/* Choosing how to solve an island's rows: directly, or by iterations on the vector units. */
#include "kernel/solver/batches.h"

/* Numbers of contacts. Fewer than WIDE are always solved directly. Up to SMALL are, wherever
 * iterations have not converged, and up to LARGE if some body also bears a heavy load. */
enum { WIDE = 8, SMALL = 32, LARGE = 1024 };

/* Iterations in a pass of a sixtieth of a second: small islands share a budget of contacts. */
enum { FEWEST_ITERATIONS = 6, MOST_ITERATIONS = 32, ITERATION_BUDGET = 4096 };

#define TOLERANCE 1.0e-5   /* m/s, or metres of correction */
#define UNCONVERGED 2.0e-4 /* m/s */
#define HEAVY_LOAD 80.0    /* newtons on a body, for each kilogram of its own */
#define CRUSHING_RATIO 20.0
#define TUMBLING_SPEED 0.2 /* m/s */

static bool is_wide(const sw_solver *solver)
{
    return solver->contact_count >= WIDE;
}

bool sw_passes_reserve(sw_solver *solver)
{
    sw_solver_memory *memory = solver->memory;
    const uint32_t steadied = solver->joint_count > 0 ? solver->body_count : 0;
    const uint32_t unpacked = solver->contact_count <= LARGE ? solver->contact_count : 0;
    const uint32_t blocks = unpacked + solver->joint_count + steadied;
    const uint32_t rows =
        SW_CONTACT_ROWS * unpacked + SW_JOINT_ROWS * solver->joint_count + 3 * steadied;
    return SW_LIST_RESERVE(memory->blocks, blocks) && SW_LIST_RESERVE(memory->rows, rows) &&
           (blocks == 0 || sw_direct_reserve(solver, blocks, rows)) && sw_batches_form(solver);
}

/* Whether a body bears many times its own weight, as low in a stack. While a heap is tumbling, that
 * matters only where one body could crush another. */
static bool bears_heavy_load(const sw_solver *solver)
{
    bool laden = false, tumbling = false;
    for (uint32_t i = 0; i < solver->contact_count; i++) {
        uint32_t lane;
        const sw_batch *batch = sw_batch_of(solver->memory, i, &lane);
        const sw_contact_patch *patch = &solver->contacts[i].patch;
        const sw_inertia *first = solver->bodies[batch->bodies[0][lane]].inertia;
        const sw_inertia *second = solver->bodies[batch->bodies[1][lane]].inertia;
        const double lighter =
            sw_min(first ? first->mass : INFINITY, second ? second->mass : INFINITY);
        bool pressed = false;
        float force = 0.0F;
        for (uint32_t k = 0; k < patch->count; k++) {
            force += patch->forces[k];
            pressed |= batch->rows[k].impulse[lane] > 0.0F &&
                       batch->points[k].approach[lane] > TUMBLING_SPEED;
        }
        const bool heavy = force > HEAVY_LOAD * lighter;
        if ((heavy || pressed) && first && second &&
            first->mass + second->mass > CRUSHING_RATIO * lighter) {
            return true;
        }
        laden |= heavy && fabsf(patch->normal[1]) > 0.5F;
        tumbling |= pressed;
    }
    return laden && !tumbling;
}

static uint32_t iterations_for(const sw_solver *solver, sw_pass pass, double duration)
{
    const double full = sw_clamp((double)ITERATION_BUDGET / solver->contact_count,
                                 FEWEST_ITERATIONS, MOST_ITERATIONS) *
                        sw_max(60.0 * duration, 0.5);
    return (uint32_t)(pass == SW_PASS_MOVE ? full + 0.5 : 0.5 * full);
}

/* Joints take turns with the contacts, and have the last word. */
static double iteration_widely(sw_solver *solver, sw_pass pass, double duration)
{
    const uint32_t turns = solver->joint_count > 0 ? 2 : 1;
    sw_iterations plan = {(iterations_for(solver, pass, duration) + turns - 1) / turns, TOLERANCE,
                          pass != SW_PASS_CORRECT, pass == SW_PASS_MOVE};
    if (pass != SW_PASS_SETTLE) {
        sw_rows_apply(solver);
    }
    double largest = 0.0;
    for (uint32_t turn = 0; turn < turns; turn++) {
        largest = SW_SIMD_FOR(solver->isa, sw_wide_iterate)(solver, plan);
        sw_direct_solve(solver, TOLERANCE);
        plan.warm_start = false;
    }
    return largest;
}

void sw_pass_run(sw_solver *solver, sw_pass pass, double duration)
{
    const uint32_t count = solver->contact_count;
    if (is_wide(solver) && (solver->joint_count == 0 || count > SMALL)) {
        const bool converged = iteration_widely(solver, pass, duration) <= UNCONVERGED;
        if (converged || count > LARGE || (count > SMALL && !bears_heavy_load(solver))) {
            return;
        }
    }
    const uint32_t joint_blocks = (uint32_t)solver->memory->blocks.count;
    sw_batches_unpack(solver, pass != SW_PASS_CORRECT);
    sw_rows_apply(solver);
    sw_direct_solve(solver, TOLERANCE);
    sw_batches_repack(solver, joint_blocks);
}
