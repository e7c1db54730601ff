/* Choosing how to solve an island's rows: directly, or by iterations on the vector units. */
#ifndef SW_KERNEL_SOLVER_PASSES_H
#define SW_KERNEL_SOLVER_PASSES_H

#include "kernel/solver/rows.h"

typedef enum sw_pass {
    SW_PASS_MOVE,   /* for velocities during the substep; starts from the rows' impulses */
    SW_PASS_SETTLE, /* for those at its end; goes on from the last pass */
    SW_PASS_CORRECT /* for displacements, with no friction; starts from the rows' impulses */
} sw_pass;

/* False if memory ran out. */
bool sw_passes_reserve(sw_solver *solver);

void sw_pass_run(sw_solver *solver, sw_pass pass, double duration);

#endif
