/* What each link carried, from what its solids received from all their links together.
 *
 * Where links form no loop there is one answer. Where they do, as with two lashings between the
 * same logs, this is the answer of least squares, which shares the load evenly. */
#ifndef SW_SIM_CONTACTS_STRAIN_H
#define SW_SIM_CONTACTS_STRAIN_H

#include "sim/solver/solver.h"

typedef struct sw_strain_node {
    sw_v3 potential; /* a link's impulse is the difference between its two solids' */
    sw_v3 residual, search, response;
    bool unknown;
} sw_strain_node;

/* Starts zeroed. */
typedef struct sw_strain {
    SW_LIST_OF(sw_strain_node) nodes; /* by solid */
    SW_LIST_OF(uint32_t) unknowns;    /* the dynamic solids that have links */
} sw_strain;

/* False if memory ran out. */
bool sw_strain_solve(sw_strain *strain, const sw_problem *problem);

double sw_strain_impulse(const sw_strain *strain, const sw_solver_link *link);

void sw_strain_free(sw_strain *strain);

#endif
