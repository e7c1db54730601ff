/* Restitution asks each point to leave at a share of the speed at which it came. With friction, or
 * with several blows at once, that can take more energy than there was. */
#include "kernel/solver/batches.h"

/* The impulses times their rows' first speeds. With half the square of the bodies' changes, that is
 * the energy that they give. */
static double first_work(const sw_solver *solver)
{
    const sw_solver_memory *memory = solver->memory;
    double work = 0.0;
    SW_LIST_EACH (const sw_row, row, memory->rows) {
        work += row->impulse * row->rate;
    }
    SW_LIST_EACH (const sw_batch, batch, memory->batches) {
        for (uint32_t i = 0; i < SW_CONTACT_ROWS; i = sw_batch_next_row(batch, i)) {
            for (uint32_t lane = 0; lane < batch->count; lane++) {
                const sw_batch_row *row = &batch->rows[i];
                work += (double)row->impulse[lane] *
                        (i < SW_SLIDING_ROW ? batch->points[i].rate[lane] : row->error[lane]);
            }
        }
    }
    return work;
}

/* What a rebound may rightly add, to make up for the fall in the rest of its tick. */
static double allowance(const sw_solver *solver, double tick)
{
    double energy = 0.0;
    for (uint32_t i = 0; i < solver->contact_count; i++) {
        uint32_t lane;
        const sw_batch *batch = sw_batch_of(solver->memory, i, &lane);
        const double pull = fabs(sw_contact_pull(solver, &solver->contacts[i]));
        for (uint32_t k = 0; k < batch->point_count; k++) {
            energy += 0.5 * tick * pull * batch->rows[k].impulse[lane];
        }
    }
    return energy;
}

double sw_energy_save(sw_solver *solver)
{
    for (uint32_t i = 0; i < solver->body_count; i++) {
        memcpy(&solver->memory->saved.at[i], solver->bodies[i].change, sizeof(sw_saved_change));
    }
    return first_work(solver);
}

/* The energy is a quadratic in the share of the way from the saved solution. */
void sw_energy_limit(sw_solver *solver, double saved_work, double tick)
{
    const sw_saved_change *from = solver->memory->saved.at;
    double constant = saved_work, linear = first_work(solver) - saved_work, square = 0.0;
    for (uint32_t i = 0; i < solver->body_count; i++) {
        for (int k = 0; k < SW_FREEDOMS; k++) {
            const double way = solver->bodies[i].change[k] - from[i].parts[k];
            constant += 0.5 * from[i].parts[k] * from[i].parts[k];
            linear += from[i].parts[k] * way;
            square += 0.5 * way * way;
        }
    }
    const double room = sw_max(-constant, 0.0) + allowance(solver, tick);
    if (!(linear + square > room && square > 0.0)) {
        return;
    }
    const double share = (sqrt(linear * linear + 4.0 * square * room) - linear) / (2.0 * square);
    for (uint32_t i = 0; i < solver->body_count; i++) {
        for (int k = 0; k < SW_FREEDOMS; k++) {
            double *change = &solver->bodies[i].change[k];
            *change = from[i].parts[k] + share * (*change - from[i].parts[k]);
        }
    }
}
