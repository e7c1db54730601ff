/* Greedy graph colouring: no two contacts of one colour share a dynamic body. */
#include "kernel/solver/batches.h"

#include "kernel/array.h"

/* A contact of a body that has them all, such as a laden deck, gets a batch to itself. */
enum { COLOURS = 32 };

static void colour_contacts(sw_solver *solver, uint32_t counts[COLOURS + 1])
{
    sw_solver_memory *memory = solver->memory;
    for (uint32_t i = 0; i < solver->body_count; i++) {
        memory->lane_bodies[i].colours = 0;
    }
    for (uint32_t i = 0; i < solver->contact_count; i++) {
        const uint32_t *bodies = solver->contacts[i].bodies;
        const uint32_t taken =
            memory->lane_bodies[bodies[0]].colours | memory->lane_bodies[bodies[1]].colours;
        const uint32_t colour = taken == UINT32_MAX ? COLOURS : (uint32_t)__builtin_ctz(~taken);
        for (int side = 0; colour < COLOURS && side < 2; side++) {
            if (solver->bodies[bodies[side]].inertia) {
                memory->lane_bodies[bodies[side]].colours |= 1U << colour;
            }
        }
        memory->colours[i] = colour;
        counts[colour]++;
    }
}

bool sw_batches_form(sw_solver *solver)
{
    sw_solver_memory *memory = solver->memory;
    if (!SW_RESERVE(memory->lane_bodies, memory->capacities.lane_bodies, solver->body_count) ||
        !SW_RESERVE(memory->colours, memory->capacities.colours, solver->contact_count)) {
        return false;
    }
    uint32_t counts[COLOURS + 1] = {0};
    uint32_t next[COLOURS + 1]; /* the batch that each colour is filling */
    colour_contacts(solver, counts);
    memory->batch_count = 0;
    for (uint32_t colour = 0; colour <= COLOURS; colour++) {
        next[colour] = memory->batch_count;
        memory->batch_count +=
            colour < COLOURS ? (counts[colour] + SW_LANES - 1) / SW_LANES : counts[colour];
    }
    if (!SW_RESERVE(memory->batches, memory->capacities.batches, memory->batch_count)) {
        return false;
    }
    for (sw_batch *batch = memory->batches; batch < memory->batches + memory->batch_count;
         batch++) {
        batch->count = batch->points = 0;
        memset(batch->bodies, SW_SOLVER_GROUND, sizeof batch->bodies);
    }
    for (uint32_t i = 0; i < solver->contact_count; i++) {
        const sw_solver_contact *contact = &solver->contacts[i];
        const uint32_t colour = memory->colours[i];
        sw_batch *batch = &memory->batches[next[colour]];
        batch->bodies[0][batch->count] = contact->bodies[0];
        batch->bodies[1][batch->count] = contact->bodies[1];
        batch->contacts[batch->count++] = i;
        batch->points = contact->patch.count > batch->points ? contact->patch.count : batch->points;
        next[colour] += colour == COLOURS || batch->count == SW_LANES;
    }
    return true;
}
