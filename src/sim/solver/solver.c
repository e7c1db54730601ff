#include "sim/solver/solver.h"

#include <stdlib.h>

#include "kernel/error.h"
#include "sim/solver/seating.h"

struct sw_solver {
    double step;
    sw_seating seating;
    sw_lane lanes[SW_LANE_COUNT];
};

sw_solver *sw_solver_create(uint32_t tick_rate)
{
    sw_solver *solver = calloc(1, sizeof *solver);
    if (solver) {
        solver->step = 1.0 / tick_rate;
    }
    return solver;
}

void sw_solver_destroy(sw_solver *solver)
{
    if (!solver) {
        return;
    }
    for (int i = 0; i < SW_LANE_COUNT; i++) {
        sw_lane_free(&solver->lanes[i]);
    }
    sw_seating_free(&solver->seating);
    free(solver);
}

static void solve_lane(void *user, size_t index)
{
    sw_solver *solver = user;
    sw_lane *lane = &solver->lanes[index];
    if (lane->solids.count > 0) {
        sw_lane_solve(lane, solver->step);
    }
}

sw_status sw_solver_solve(sw_solver *solver, sw_problem *problem, sw_workers *workers,
                          sw_error *error)
{
    if (!sw_seating_arrange(&solver->seating, problem, solver->step, solver->lanes)) {
        return sw_fail_memory(error);
    }
    size_t busy = SW_LANE_COUNT;
    while (busy > 0 && solver->lanes[busy - 1].solids.count == 0) {
        busy--;
    }
    sw_workers_run(workers, busy, solve_lane, solver);
    for (size_t i = 0; i < busy; i++) {
        if (solver->lanes[i].bullet.failed) {
            return sw_fail(error, SW_SOLVER, "Bullet refused a command, or memory ran out");
        }
    }
    return SW_OK;
}

void sw_solver_forget(sw_solver *solver)
{
    sw_seating_forget(&solver->seating);
    for (int i = 0; i < SW_LANE_COUNT; i++) {
        /* A lane that has been idle since the last time gives its memory back. The first stays,
         * because connecting takes longer than a tick. */
        if (i > 0 && !solver->lanes[i].remembers) {
            sw_lane_free(&solver->lanes[i]);
        }
        solver->lanes[i].remembers = false;
    }
}

bool sw_solver_remembers(const sw_solver *solver)
{
    for (int i = 0; i < SW_LANE_COUNT; i++) {
        if (solver->lanes[i].remembers) {
            return true;
        }
    }
    return false;
}

#ifdef __x86_64__
#define ARCHITECTURE "x86-64"
#elif defined(__aarch64__)
#define ARCHITECTURE "aarch64"
#else
#define ARCHITECTURE "other"
#endif

const char *sw_solver_build(void)
{
    return "Bullet " SW_BULLET_VERSION " float32 " ARCHITECTURE;
}

void sw_solver_visit_touches(sw_solver *solver, sw_touch_visitor *visit, void *user)
{
    for (int i = 0; i < SW_LANE_COUNT; i++) {
        if (solver->lanes[i].solids.count > 0) {
            sw_lane_visit_touches(&solver->lanes[i], visit, user);
        }
    }
}
