/* Sharing contacts out among batches, by greedy graph colouring: no two contacts of one colour
 * share a dynamic body. Those for which the colours run out, as on a laden deck, start again. */
#include "kernel/solver/batches.h"

#include "kernel/aligned.h"

enum { COLOURS = 64 };

/* Contacts are coloured so many at a time, so that a colour's bodies are still in the cache. */
enum { STRETCH = 1024 };

/* In `places`, until a contact has a lane. */
#define COLOURED(colour) (UINT32_MAX - COLOURS + (colour))
#define WAITING COLOURED(COLOURS)

/* Gives the number of colours used. */
static uint32_t colour_contacts(const sw_solver *solver, uint32_t first, uint32_t end,
                                uint32_t counts[COLOURS])
{
    const sw_solver_memory *memory = solver->memory;
    uint32_t used = 0;
    for (uint32_t i = first; i < end; i++) {
        const uint32_t *bodies = solver->contacts[i].bodies;
        memory->colours.at[bodies[0]] = memory->colours.at[bodies[1]] = 0;
    }
    for (uint32_t i = first; i < end; i++) {
        const uint32_t *bodies = solver->contacts[i].bodies;
        const uint64_t taken = memory->colours.at[bodies[0]] | memory->colours.at[bodies[1]];
        if (memory->places.at[i] != WAITING || taken == UINT64_MAX) {
            continue;
        }
        const uint32_t colour = (uint32_t)__builtin_ctzll(~taken);
        for (int side = 0; side < 2; side++) {
            const uint64_t moves = solver->bodies[bodies[side]].inertia != NULL;
            memory->colours.at[bodies[side]] |= moves << colour;
        }
        counts[colour] = colour < used ? counts[colour] + 1 : 1;
        used += colour == used;
        memory->places.at[i] = COLOURED(colour);
    }
    return used;
}

static void put_in_lane(const sw_solver *solver, uint32_t index, uint32_t place)
{
    const sw_solver_contact *contact = &solver->contacts[index];
    sw_batch *batch = &solver->memory->batches.at[place / SW_LANES];
    const uint32_t lane = place % SW_LANES;
    for (uint32_t i = 0; lane == 0 && i < SW_LANES; i++) {
        batch->bodies[0][i] = batch->bodies[1][i] = SW_SOLVER_GROUND;
        batch->contacts[i] = index;
    }
    SW_ASSERT(contact->patch.count >= 1 && contact->patch.count <= SW_MANIFOLD_POINTS);
    batch->bodies[0][lane] = contact->bodies[0];
    batch->bodies[1][lane] = contact->bodies[1];
    batch->contacts[lane] = index;
    batch->count = lane + 1;
    if (lane == 0 || contact->patch.count > batch->point_count) {
        batch->point_count = contact->patch.count;
    }
    solver->memory->places.at[index] = place;
}

static bool batch_stretch(sw_solver *solver, uint32_t first, uint32_t end)
{
    sw_solver_memory *memory = solver->memory;
    for (uint32_t i = first; i < end; i++) {
        memory->places.at[i] = WAITING;
    }
    for (uint32_t left = end - first; left > 0;) {
        uint32_t counts[COLOURS], next[COLOURS];
        const uint32_t used = colour_contacts(solver, first, end, counts);
        for (uint32_t colour = 0; colour < used; colour++) {
            next[colour] = SW_LANES * (uint32_t)memory->batches.count;
            memory->batches.count += (counts[colour] + SW_LANES - 1) / SW_LANES;
            left -= counts[colour];
        }
        if (!SW_LIST_RESERVE_ALIGNED(memory->batches, memory->batches.count)) {
            return false;
        }
        for (uint32_t i = first; i < end; i++) {
            const uint32_t colour = memory->places.at[i] - COLOURED(0);
            if (colour < used) {
                put_in_lane(solver, i, next[colour]++);
            }
        }
    }
    return true;
}

bool sw_batches_form(sw_solver *solver)
{
    sw_solver_memory *memory = solver->memory;
    const uint32_t count = solver->contact_count;
    bool has_room = SW_LIST_RESERVE_ALIGNED(memory->changes, solver->body_count) &&
                    SW_LIST_RESERVE(memory->colours, solver->body_count) &&
                    SW_LIST_RESERVE(memory->places, count);
    memory->batches.count = 0;
    for (uint32_t first = 0; has_room && first < count; first += STRETCH) {
        has_room = batch_stretch(solver, first, count - first > STRETCH ? first + STRETCH : count);
    }
    return has_room;
}

void sw_batches_load_changes(const sw_solver *solver)
{
    for (uint32_t i = 0; i < solver->body_count; i++) {
        for (int k = 0; k < SW_FREEDOMS; k++) {
            solver->memory->changes.at[i].parts[k] = (float)solver->bodies[i].change[k];
        }
    }
}

static uint32_t batch_row_of(const sw_block *block, uint32_t row)
{
    return row < block->points ? row : row - block->points + SW_SLIDING_ROW;
}

static void unpack_row(const sw_batch_row *packed, uint32_t lane, sw_row *row)
{
    double weight = 0.0;
    for (int side = 0; side < 2; side++) {
        for (int k = 0; k < SW_FREEDOMS; k++) {
            row->sides[side][k] = packed->sides[side][k][lane];
            weight += (double)row->sides[side][k] * row->sides[side][k];
        }
    }
    row->weight = sw_row_weight(weight);
    row->error = packed->error[lane];
    row->impulse = packed->impulse[lane];
    row->softness = 0.0;
}

void sw_batches_unpack(sw_solver *solver, bool friction)
{
    sw_solver_memory *memory = solver->memory;
    for (uint32_t i = 0; i < solver->contact_count; i++) {
        uint32_t lane;
        const sw_batch *batch = sw_batch_of(memory, i, &lane);
        SW_ASSERT(memory->rows.count + SW_CONTACT_ROWS <= memory->rows.capacity);
        sw_block *block = sw_block_add(memory, solver->contacts[i].bodies);
        block->points = solver->contacts[i].patch.count;
        block->count = block->points + SW_CONTACT_ROWS - SW_SLIDING_ROW;
        block->friction = friction ? batch->friction[lane] : 0.0F;
        for (uint32_t k = 0; k < block->count; k++) {
            sw_row *row = &memory->rows.at[memory->rows.count++];
            unpack_row(&batch->rows[batch_row_of(block, k)], lane, row);
            row->high = k < block->points ? batch->most_impulse[lane] : INFINITY;
            row->low = k < block->points ? 0.0 : -INFINITY;
            if (!friction && k < block->points && batch->points[k].gap[lane] < -SW_MISPLACED) {
                row->softness = SW_MISPLACED_SLACK * row->weight;
            }
        }
        for (uint32_t k = 0; k < block->points; k++) {
            block->radii[k] = batch->radii[k][lane];
        }
    }
}

void sw_batches_repack(sw_solver *solver, uint32_t first_block)
{
    sw_solver_memory *memory = solver->memory;
    for (uint32_t i = 0; i < solver->contact_count; i++) {
        uint32_t lane;
        sw_batch *batch = sw_batch_of(memory, i, &lane);
        const sw_block *block = &memory->blocks.at[first_block + i];
        for (uint32_t k = 0; k < block->count; k++) {
            batch->rows[batch_row_of(block, k)].impulse[lane] =
                (float)sw_clamp(memory->rows.at[block->first + k].impulse, -1.0e30, 1.0e30);
        }
        memory->rows.count -= block->count;
    }
    memory->blocks.count = first_block;
}
