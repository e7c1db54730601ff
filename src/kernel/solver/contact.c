/* Contacts as rows. A point with a gap is speculative: it lets the bodies close by just that. */
#include "kernel/solver/rows.h"

#define SLOWEST_BOUNCE 0.5 /* m/s; a faster approach is a blow */
#define PRESSING_GAP                                                                               \
    0.002 /* metres above the deepest, at which a point is half as likely to press */

/* Friction acts where the points are expected to press. */
static sw_v3 centre_of_friction(const sw_patch_state *patch)
{
    float total = 0.0F;
    for (uint32_t i = 0; i < patch->count; i++) {
        total += patch->forces[i];
    }
    sw_v3 sum = {0};
    double weights = 0.0;
    for (uint32_t i = 0; i < patch->count; i++) {
        const float shallow = (patch->gaps[i] - patch->gaps[0]) * (float)(1.0 / PRESSING_GAP);
        const double weight =
            (total > 0.0F ? patch->forces[i] + 0.05F * total : 1.0F) / (1.0F + shallow * shallow);
        sum = sw_v3_along(sum, sw_v3_loadf(patch->arms[i]), weight);
        weights += weight;
    }
    return weights > 0.0 ? sw_v3_scale(sum, 1.0 / weights) : sw_v3_loadf(patch->arms[0]);
}

static void add_rows(sw_solver *solver, const sw_solver_contact *contact, double duration)
{
    const sw_patch_state *patch = &contact->patch;
    const sw_solver_body *first = &solver->bodies[contact->bodies[0]];
    const sw_solver_body *second = &solver->bodies[contact->bodies[1]];
    const sw_v3 between = sw_v3_sub(first->frame.origin, second->frame.origin);
    const sw_v3 normal = sw_v3_loadf(patch->normal);
    const sw_v3 centre = centre_of_friction(patch);
    const double per_second = 1.0 / duration;
    sw_block *block = sw_block_add(solver->memory, contact->bodies);
    block->points = patch->count;
    block->friction = contact->friction;
    block->most_correction = contact->most_correction;
    for (uint32_t i = 0; i < patch->count; i++) {
        const sw_v3 arm = sw_v3_loadf(patch->arms[i]);
        const sw_v3 arms[2] = {arm, sw_v3_add(arm, between)};
        sw_row *row = sw_row_add_at(solver, normal, arms);
        row->error += patch->gaps[i] > SW_CLOSED_GAP ? patch->gaps[i] * per_second : 0.0;
        row->impulse = patch->forces[i] * duration;
        row->low = 0.0;
        row->gap = patch->gaps[i];
        row->role = SW_ROW_RIGID;
        row->approach = (float)sw_v3_dot(sw_v3_sub(sw_twist_at(second->velocity, arms[1]),
                                                   sw_twist_at(first->velocity, arms[0])),
                                         normal);
        block->radii[i] = (float)sw_v3_length(sw_v3_cross(sw_v3_sub(arm, centre), normal));
    }
    const sw_v3 arms[2] = {centre, sw_v3_add(centre, between)};
    const sw_v3 tangent = sw_v3_across(normal);
    const sw_v3 directions[2] = {tangent, sw_v3_cross(normal, tangent)};
    for (int i = 0; i < 2; i++) {
        sw_v3_storef(directions[i], block->directions[i]);
        sw_row_add_at(solver, directions[i], arms)->impulse =
            sw_v3_dot(sw_v3_loadf(patch->friction), directions[i]) * duration;
    }
    sw_row_add_about(solver, normal)->impulse = patch->torque * duration;
}

void sw_contacts_add_rows(sw_solver *solver, double duration)
{
    for (uint32_t i = 0; i < solver->contact_count; i++) {
        add_rows(solver, &solver->contacts[i], duration);
    }
}

/* The speed at which a point must leave. The velocity of a body in free flight is the mean over its
 * tick, so it is the true one only in the middle of that, and its path is a chord of the true arc.
 */
static double rebound(const sw_solver *solver, const sw_solver_contact *contact, const sw_row *row,
                      sw_substep substep)
{
    if (row->approach <= SLOWEST_BOUNCE || contact->restitution == 0.0F) {
        return 0.0;
    }
    const double pull = sw_v3_dot(sw_v3_sub(solver->bodies[contact->bodies[1]].acceleration,
                                            solver->bodies[contact->bodies[0]].acceleration),
                                  sw_v3_loadf(contact->patch.normal));
    const double from = substep.elapsed, to = from + substep.duration, tick = substep.tick;
    const double start = row->approach + pull * (from > 0.0 ? from - 0.5 * tick : 0.5 * tick);
    const double fall = sw_max(row->gap, 0.0) + 0.5 * pull * from * (tick - from);
    const double square =
        contact->restitution * contact->restitution * (start * start + 2.0 * pull * fall) -
        pull * pull * to * (tick - to);
    return square > 0.0 ? sw_max(sqrt(square) + pull * (to - 0.5 * tick), 0.0) : 0.0;
}

double sw_contacts_aim_at_rest(sw_solver *solver, sw_substep substep)
{
    double most = 0.0;
    for (uint32_t i = 0; i < solver->contact_count; i++) {
        const sw_block *block = &solver->memory->blocks[i];
        sw_row *rows = solver->memory->rows + block->first;
        double reach = -1.0; /* the widest gap that closed, as the speed that it allowed */
        for (uint32_t point = 0; point < block->points; point++) {
            const sw_row *row = &rows[point];
            reach = row->impulse > 0.0 ? sw_max(reach, row->error - row->rate) : reach;
        }
        for (sw_row *row = rows; reach >= 0.0 && row < rows + block->points; row++) {
            const double allowed = row->error - row->rate;
            const bool closed = allowed <= reach + 1.0e-3;
            const double bounce =
                closed ? rebound(solver, &solver->contacts[i], row, substep) : 0.0;
            const double raised = sw_min(allowed, reach) + bounce;
            row->error -= raised;
            most = sw_max(most, raised);
        }
    }
    return most;
}

static void take_result(sw_solver_contact *contact, const sw_block *block, const sw_row *rows,
                        sw_substep substep)
{
    sw_patch_state *patch = &contact->patch;
    double impulse = 0.0, approach = 0.0;
    sw_v3 moment = {0};
    for (uint32_t i = 0; i < patch->count; i++) {
        impulse += rows[i].impulse;
        approach = rows[i].impulse > 0.0 ? sw_max(approach, rows[i].approach) : approach;
        moment = sw_v3_along(moment, sw_v3_loadf(patch->arms[i]), rows[i].impulse);
    }
    contact->impulse = (float)sw_min(impulse, 1.0e30);
    contact->approach = (float)approach;
    sw_v3_storef(impulse > 0.0 ? sw_v3_scale(moment, 1.0 / impulse) : moment, contact->arm);
    if (approach > SLOWEST_BOUNCE) {
        return; /* a blow is no guide to the force that follows it */
    }
    double total = 0.0;
    for (uint32_t i = 0; i < patch->count; i++) {
        patch->forces[i] = sw_force_after(patch->forces[i], rows[i].impulse, substep);
        total += patch->forces[i];
    }
    const sw_row *friction = rows + patch->count;
    const double scale = impulse > 0.0 ? total / impulse : 0.0;
    sw_v3_storef(
        sw_v3_along(sw_v3_scale(sw_v3_loadf(block->directions[0]), friction[0].impulse * scale),
                    sw_v3_loadf(block->directions[1]), friction[1].impulse * scale),
        patch->friction);
    patch->torque = (float)(friction[2].impulse * scale);
}

void sw_contacts_take_results(sw_solver *solver, sw_substep substep)
{
    for (uint32_t i = 0; i < solver->contact_count; i++) {
        const sw_block *block = &solver->memory->blocks[i];
        take_result(&solver->contacts[i], block, solver->memory->rows + block->first, substep);
    }
}
