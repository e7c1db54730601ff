/* A substep: solve for the velocities to move at, then for those to end with, and then for a
 * displacement that mends what has drifted. That last gives no body any speed, so it adds no
 * kinetic energy. */
#include <stdlib.h>
#include <string.h>

#include "kernel/aligned.h"
#include "kernel/bounds.h"
#include "kernel/solver/batches.h"

/* Every row is a little soft, so that redundant ones share their load. The softness shrinks with
 * the island's length and its spread of masses, so that it never shows, as far as rounding allows.
 */
#define SLACK 1.0e-5
#define LEAST_SLACK 1.0e-9
#define LEAST_CORRECTING_SLACK 1.0e-6

#define SLOWEST_SETTLING 0.01 /* m/s left over from closing a gap, that is worth a second pass */

/* Metres and radians, in one substep. */
#define MOST_CORRECTION 0.1
#define MOST_CORRECTING_TURN 0.1

#define SLIGHT_GAIN 1.02 /* a ratio of spin energies, up to which the spin is only scaled */

/* Within a tick, speeds may go this many times past the limits of a state. A thin rod that starts
 * to roll needs that. */
#define HEADROOM 100.0

/* An island with more loses far more energy in its blows than restitution could add. */
enum { FEW_CONTACTS = 32 };

enum { MOST_TRIES = 3 }; /* at a pass, while its joints turn out tauter than was thought */

bool sw_solver_reserve(sw_solver *solver)
{
    solver->memory = solver->memory ? solver->memory : calloc(1, sizeof *solver->memory);
    return solver->memory && sw_passes_reserve(solver) &&
           (solver->contact_count > FEW_CONTACTS ||
            SW_LIST_RESERVE(solver->memory->saved, solver->body_count));
}

void sw_solver_free_memory(sw_solver *solver)
{
    sw_solver_memory *memory = solver->memory;
    if (memory) {
        free(memory->rows.at);
        free(memory->blocks.at);
        free(memory->springs.at);
        free(memory->balances.at);
        free(memory->nodes.at);
        free(memory->edges.at);
        sw_aligned_free(memory->batches.at);
        sw_aligned_free(memory->changes.at);
        free(memory->places.at);
        free(memory->saved.at);
        free(memory->colours.at);
        free(memory);
    }
    solver->memory = NULL;
}

static void invert_own_inertia(const sw_inertia *inertia, float inverse_root[SW_FREEDOMS][8])
{
    memset(inverse_root, 0, sizeof inertia->inverse_root);
    for (int k = 0; k < SW_FREEDOMS; k++) {
        inverse_root[k][k] = 1.0F / sqrtf(inertia->mass * (k < 3 ? 1.0F : inertia->moments[k - 3]));
    }
}

/* Column k is the whitened form of a unit force (k < 3) or torque along world axis k. */
static void find_whitening(sw_solver_body *body)
{
    memset(body->whitening, 0, sizeof body->whitening);
    if (!body->inertia) {
        return;
    }
    const sw_transform principal = sw_transform_of((sw_frame){
        .rotation = sw_quat_mul(body->frame.rotation, sw_quat_loadf(body->inertia->axes))});
    float axes[3][3], own[SW_FREEDOMS][8];
    const void *root = body->inertia->inverse_root;
    if (body->plunging || body->turned > SW_TUMBLED) {
        invert_own_inertia(body->inertia, own);
        root = own;
    }
    sw_v3_storef(principal.x, axes[0]);
    sw_v3_storef(principal.y, axes[1]);
    sw_v3_storef(principal.z, axes[2]);
    for (int k = 0; k < SW_FREEDOMS; k++) {
        const float(*columns)[8] = (const float(*)[8])root + (k < 3 ? 0 : 3);
        for (int i = 0; i < 8; i++) {
            body->whitening[k][i] = columns[0][i] * axes[0][k % 3] +
                                    columns[1][i] * axes[1][k % 3] + columns[2][i] * axes[2][k % 3];
        }
    }
}

static sw_twist change_of(const sw_solver_body *body)
{
    double parts[SW_FREEDOMS] = {0};
    SW_PREFETCH_ITEM(body, 4);
    for (int k = 0; k < SW_FREEDOMS; k++) {
        for (int i = 0; i < SW_FREEDOMS; i++) {
            parts[k] += body->whitening[k][i] * body->change[i];
        }
    }
    return (sw_twist){sw_v3_load(parts), sw_v3_load(parts + 3)};
}

/* NaN becomes 0. */
static sw_v3 limited(sw_v3 v, double most)
{
    const double square = sw_v3_dot(v, v);
    return square <= most * most ? v
           : isfinite(square)    ? sw_v3_scale(v, most / sqrt(square))
                                 : (sw_v3){0};
}

static sw_twist solved_velocity(const sw_solver_body *body)
{
    if (!body->inertia) {
        return body->unconstrained;
    }
    const sw_twist solved = sw_twist_along(body->unconstrained, change_of(body), 1.0);
    return (sw_twist){limited(solved.linear, HEADROOM * SW_MAX_SPEED),
                      limited(solved.angular, HEADROOM * SW_MAX_SPIN)};
}

/* From each body's `unconstrained` velocity. */
static void weigh_bodies(sw_solver *solver)
{
    sw_solver_memory *memory = solver->memory;
    double lightest = INFINITY, total = 0.0, count = 0.0;
    SW_EACH (sw_solver_body, body, solver->bodies, solver->body_count) {
        SW_PREFETCH_ITEM(body, 4);
        if (body + 2 < solver->bodies + solver->body_count) {
            sw_prefetch(body[2].inertia, 0, sizeof(sw_inertia));
        }
        find_whitening(body);
        sw_solver_body_round(body);
        if (body->inertia) {
            lightest = sw_min(lightest, body->inertia->mass);
            total += body->inertia->mass;
            count++;
        }
    }
    memory->slack = sw_max(SLACK * lightest / (total * count * count), LEAST_SLACK);
    sw_joint_rows_begin(solver);
}

/* By the forces of the last solve. */
static void resist_turning(sw_solver *solver, double duration)
{
    SW_EACH (const sw_solver_contact, contact, solver->contacts, solver->contact_count) {
        const float *forces = contact->patch.forces;
        if (contact->rolling > 0.0F) {
            sw_resist_turning(solver, contact->bodies,
                              contact->rolling * duration *
                                  (forces[0] + forces[1] + forces[2] + forces[3]));
        }
    }
    sw_joint_rows_resist_swivelling(solver, duration);
}

static void make_rows(sw_solver *solver, double duration)
{
    solver->memory->deepest_overlap =
        SW_SIMD_FOR(solver->isa, sw_contact_rows_make)(solver, duration);
    sw_joint_rows_add(solver, duration);
}

static void solve_velocities(sw_solver *solver, sw_substep substep)
{
    const double duration = substep.duration;
    int tries = 0;
    do {
        make_rows(solver, duration);
        sw_pass_run(solver, SW_PASS_MOVE, duration);
    } while (++tries < MOST_TRIES && sw_joint_rows_stiffen(solver, duration, 1.0 / duration));
    SW_EACH (sw_solver_body, body, solver->bodies, solver->body_count) {
        body->motion = solved_velocity(body);
    }
    if (SW_SIMD_FOR(solver->isa, sw_contact_rows_aim_at_rest)(solver, substep) > SLOWEST_SETTLING) {
        const bool guarded = solver->contact_count <= FEW_CONTACTS;
        const double saved_work = guarded ? sw_energy_save(solver) : 0.0;
        sw_pass_run(solver, SW_PASS_SETTLE, duration);
        if (guarded) {
            sw_energy_limit(solver, saved_work, substep.tick);
        }
    }
}

static void note_pushed(sw_solver *solver)
{
    SW_EACH (sw_solver_body, body, solver->bodies, solver->body_count) {
        for (int i = 0; i < SW_FREEDOMS && !body->pushed; i++) {
            body->pushed = body->change[i] != 0.0;
        }
    }
}

/* Bodies that are squeezed from both sides could be sent a long way, so all moves shrink alike. */
static void correct(sw_solver *solver, double duration)
{
    sw_solver_memory *memory = solver->memory;
    memory->slack = sw_max(memory->slack, LEAST_CORRECTING_SLACK);
    for (int tries = 1;; tries++) {
        SW_SIMD_FOR(solver->isa, sw_contact_rows_aim_at_correction)(solver);
        sw_joint_rows_aim_at_correction(solver, duration);
        sw_pass_run(solver, SW_PASS_CORRECT, duration);
        if (tries == MOST_TRIES ||
            !sw_joint_rows_stiffen(solver, duration, 1.0 / (duration * duration))) {
            break;
        }
        SW_EACH (sw_solver_body, body, solver->bodies, solver->body_count) {
            body->unconstrained = body->motion;
            memset(body->change, 0, sizeof body->change);
        }
        sw_joint_rows_add(solver, duration);
    }
    note_pushed(solver);
    double excess = 1.0;
    SW_EACH (sw_solver_body, body, solver->bodies, solver->body_count) {
        const sw_twist change = change_of(body);
        body->correction =
            (sw_twist){limited(change.linear, 1.0e6), limited(change.angular, 1.0e6)};
        excess = sw_max(excess, sw_v3_length(body->correction.linear) / MOST_CORRECTION);
        excess = sw_max(excess, sw_v3_length(body->correction.angular) / MOST_CORRECTING_TURN);
    }
    SW_EACH (sw_solver_body, body, solver->bodies, solver->body_count) {
        body->motion = sw_twist_along(body->motion, body->correction, 1.0 / (excess * duration));
    }
}

void sw_solver_solve(sw_solver *solver, sw_substep substep)
{
    SW_ASSERT(substep.duration > 0.0 && !solver->bodies[SW_SOLVER_GROUND].inertia);
    SW_EACH (sw_solver_body, body, solver->bodies, solver->body_count) {
        const double share = body->eager ? 1.0 : substep.share;
        body->unconstrained = sw_twist_along(body->velocity, body->load, share);
        body->load = sw_twist_along(body->load, body->load, -share);
    }
    weigh_bodies(solver);
    resist_turning(solver, substep.duration);
    do {
        solve_velocities(solver, substep);
    } while (sw_joint_rows_break(solver, substep.duration));
    SW_SIMD_FOR(solver->isa, sw_contact_rows_take_results)(solver, substep);
    sw_joint_rows_take_results(solver, substep);
    note_pushed(solver);
    SW_EACH (sw_solver_body, body, solver->bodies, solver->body_count) {
        body->velocity = solved_velocity(body);
    }
    if (solver->memory->deepest_overlap > SW_WORTH_CORRECTING ||
        sw_joint_rows_need_correcting(solver)) {
        correct(solver, substep.duration);
    }
}

static double spin_energy(const sw_inertia *inertia, sw_v3 own_spin)
{
    const sw_v3 spin = sw_quat_unrotate(sw_quat_loadf(inertia->axes), own_spin);
    return spin.x * spin.x * inertia->moments[0] + spin.y * spin.y * inertia->moments[1] +
           spin.z * spin.z * inertia->moments[2];
}

/* A rod may spin very fast about its length with little energy. Were it turned under that spin, it
 * would gain a great deal, so then the spin turns with it. */
static void carry_spin(sw_solver_body *body, sw_quat before)
{
    sw_v3 *spin = &body->velocity.angular;
    const sw_v3 own = sw_quat_unrotate(before, *spin);
    const double allowed = spin_energy(body->inertia, own);
    const double energy = spin_energy(body->inertia, sw_quat_unrotate(body->frame.rotation, *spin));
    if (energy > allowed) {
        *spin = energy > SLIGHT_GAIN * allowed ? sw_quat_rotate(body->frame.rotation, own)
                                               : sw_v3_scale(*spin, sqrt(allowed / energy));
    }
}

void sw_solver_move_body(sw_solver_body *body, double duration)
{
    const sw_quat before = body->frame.rotation;
    body->frame = sw_frame_moved(body->frame, body->motion, duration);
    body->turned += sw_v3_length(body->motion.angular) * duration;
    if (body->inertia && sw_v3_dot(body->velocity.angular, body->velocity.angular) > 1.0) {
        carry_spin(body, before);
    }
}

void sw_solver_lead(sw_solver *solver, double tick_duration)
{
    for (uint32_t i = 0; i < solver->body_count; i++) {
        solver->bodies[i].unconstrained = solver->bodies[i].load;
    }
    weigh_bodies(solver);
    make_rows(solver, tick_duration);
    SW_SIMD_FOR(solver->isa, sw_contact_rows_aim_at_load)(solver);
    sw_joint_rows_aim_at_load(solver);
    sw_pass_run(solver, SW_PASS_MOVE, tick_duration);
    note_pushed(solver);
    SW_EACH (sw_solver_body, body, solver->bodies, solver->body_count) {
        const sw_twist unresisted = solved_velocity(body);
        body->velocity = sw_twist_along(body->velocity, unresisted, 1.0);
        body->load = sw_twist_along(body->load, unresisted, -1.0);
    }
}
