#include "kernel/solver/rows.h"

#include <string.h>

static void whiten(const sw_solver_body *body, sw_v3 force, sw_v3 torque, float sign,
                   float *restrict side)
{
    const float parts[SW_FREEDOMS] = {(float)force.x,  (float)force.y,  (float)force.z,
                                      (float)torque.x, (float)torque.y, (float)torque.z};
    const float(*columns)[8] = body->whitening;
    for (int i = 0; i < 8; i++) {
        side[i] = sign * ((columns[0][i] * parts[0] + columns[1][i] * parts[1]) +
                          (columns[2][i] * parts[2] + columns[3][i] * parts[3]) +
                          (columns[4][i] * parts[4] + columns[5][i] * parts[5]));
    }
}

sw_row *sw_row_add(sw_solver *solver, sw_v3 force, sw_v3 first_torque, sw_v3 second_torque)
{
    sw_solver_memory *memory = solver->memory;
    sw_block *block = &memory->blocks.at[memory->blocks.count - 1];
    const sw_solver_body *first = &solver->bodies[block->bodies[0]];
    const sw_solver_body *second = &solver->bodies[block->bodies[1]];
    SW_ASSERT(memory->rows.count < memory->rows.capacity);
    SW_ASSERT(block->bodies[0] < solver->body_count && block->bodies[1] < solver->body_count);
    sw_row *row = &memory->rows.at[memory->rows.count++];
    block->count++;
    whiten(first, force, first_torque, 1.0F, row->sides[0]);
    whiten(second, force, second_torque, -1.0F, row->sides[1]);
    float squares[4];
    for (int i = 0; i < 4; i++) {
        squares[i] =
            (row->sides[0][i] * row->sides[0][i] + row->sides[0][i + 4] * row->sides[0][i + 4]) +
            (row->sides[1][i] * row->sides[1][i] + row->sides[1][i + 4] * row->sides[1][i + 4]);
    }
    row->weight = sw_row_weight((squares[0] + squares[2]) + (squares[1] + squares[3]));
    row->rate = row->error =
        sw_v3_dot(force, sw_v3_sub(first->unconstrained.linear, second->unconstrained.linear)) +
        (sw_v3_dot(first_torque, first->unconstrained.angular) -
         sw_v3_dot(second_torque, second->unconstrained.angular));
    row->impulse = row->softness = 0.0;
    row->low = -INFINITY;
    row->high = INFINITY;
    row->gap = 0.0F;
    row->role = SW_ROW_IDLE;
    return row;
}

void sw_rows_apply(sw_solver *solver)
{
    const sw_solver_memory *memory = solver->memory;
    for (uint32_t i = 0; i < solver->body_count; i++) {
        memset(solver->bodies[i].change, 0, sizeof solver->bodies[i].change);
    }
    SW_LIST_EACH (const sw_block, block, memory->blocks) {
        SW_EACH (const sw_row, row, memory->rows.at + block->first, block->count) {
            if (row->impulse != 0.0) {
                sw_row_apply(row, row->impulse, solver->bodies[block->bodies[0]].change,
                             solver->bodies[block->bodies[1]].change);
            }
        }
    }
}
