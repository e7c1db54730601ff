/* Contacts into rows and back, eight at a time. A point with a gap is speculative: it lets the
 * bodies close by just that. */
#include "kernel/solver/batches.h"

/* Metres above the deepest, at which a point is half as likely to press. */
#define PRESSING_GAP 0.002F

/* Eight of sw_contact_patch. */
typedef struct patches {
    sw_i8 count;
    sw_vec8 normal;
    sw_vec8 arms[SW_MANIFOLD_POINTS];
    sw_f8 gaps[SW_MANIFOLD_POINTS];
    sw_f8 forces[SW_MANIFOLD_POINTS];
    sw_vec8 friction;
    sw_f8 torque;
} patches;

/* Eight of sw_solver_contact, from `friction` on to its results. */
typedef union contacts {
    struct {
        sw_f8 friction, restitution, most_correction, most_impulse;
        patches patch;
    };
    sw_f8 words[4 * SW_LANES];
} contacts;

#define FIRST_WORD offsetof(sw_solver_contact, friction)
#define FORCES_WORD offsetof(sw_solver_contact, patch.forces)
#define RESULTS_WORD offsetof(sw_solver_contact, impulse)
_Static_assert(sizeof(patches) == SW_LANES * sizeof(sw_contact_patch) &&
                   offsetof(contacts, patch.forces) == SW_LANES * (FORCES_WORD - FIRST_WORD) &&
                   FIRST_WORD + sizeof(contacts) / SW_LANES <= sizeof(sw_solver_contact) &&
                   FORCES_WORD + sizeof(sw_f8) == RESULTS_WORD,
               "the two forms of a contact must match");

typedef struct twists {
    sw_vec8 linear, angular;
} twists;

/* One side of a batch. */
typedef struct bodies {
    sw_f8 whitening[SW_FREEDOMS][SW_LANES];
    twists unconstrained, velocity;
} bodies;

/* Eight consecutive floats from each lane's item, as eight vectors. */
SW_INLINE void gather(const void *items, size_t stride, const uint32_t indices[SW_LANES],
                      sw_f8 words[SW_LANES])
{
    sw_f8 rows[SW_LANES];
    SW_UNROLLED
    for (int lane = 0; lane < SW_LANES; lane++) {
        memcpy(&rows[lane], (const char *)items + indices[lane] * stride, sizeof rows[0]);
    }
    sw_f8_transpose(rows);
    SW_UNROLLED
    for (int i = 0; i < SW_LANES; i++) {
        words[i] = rows[i];
    }
}

static void gather_contacts(const sw_solver *solver, const sw_batch *batch, contacts *c)
{
    const sw_solver_memory *memory = solver->memory;
    for (int lane = 0; batch + 1 < memory->batches.at + memory->batches.count && lane < SW_LANES;
         lane++) {
        SW_PREFETCH_ITEM(&solver->contacts[batch[1].contacts[lane]], 0);
    }
    for (size_t first = 0; first < sizeof c->words / sizeof(sw_f8); first += SW_LANES) {
        gather((const char *)solver->contacts + FIRST_WORD + first * sizeof(float),
               sizeof(sw_solver_contact), batch->contacts, c->words + first);
    }
    c->patch.count &= (sw_i8){0, 1, 2, 3, 4, 5, 6, 7} < (int32_t)batch->count;
}

SW_INLINE twists gather_twists(const float *first, const uint32_t indices[SW_LANES])
{
    sw_f8 words[SW_LANES];
    gather(first, sizeof(sw_solver_body), indices, words);
    return (twists){{words[0], words[1], words[2]}, {words[3], words[4], words[5]}};
}

static void gather_bodies(const sw_solver *solver, const uint32_t indices[SW_LANES], bodies *b)
{
    for (int k = 0; k < SW_FREEDOMS; k++) {
        gather(solver->bodies->whitening[k], sizeof(sw_solver_body), indices, b->whitening[k]);
    }
    b->unconstrained = gather_twists(solver->bodies->rounded[0], indices);
    b->velocity = gather_twists(solver->bodies->rounded[1], indices);
}

SW_INLINE sw_vec8 between_bodies(const sw_solver *solver, const sw_batch *batch)
{
    float between[3][SW_LANES];
    for (int lane = 0; lane < SW_LANES; lane++) {
        const sw_v3 offset = sw_v3_sub(solver->bodies[batch->bodies[0][lane]].frame.origin,
                                       solver->bodies[batch->bodies[1][lane]].frame.origin);
        between[0][lane] = (float)offset.x;
        between[1][lane] = (float)offset.y;
        between[2][lane] = (float)offset.z;
    }
    return (sw_vec8){sw_f8_load(between[0]), sw_f8_load(between[1]), sw_f8_load(between[2])};
}

/* Two directions across a unit vector (Duff et al., 2017). */
SW_INLINE void find_tangents(sw_vec8 normal, sw_vec8 tangents[2])
{
    const sw_f8 sign = sw_f8_select(normal.y < 0.0F, sw_f8_splat(-1.0F), sw_f8_splat(1.0F));
    const sw_f8 scale = -normal.x / (sign + normal.y);
    tangents[0] =
        (sw_vec8){1.0F + sign * normal.x * scale, -sign * normal.x, sign * normal.z * scale};
    tangents[1] = sw_vec8_cross(normal, tangents[0]);
}

/* Friction acts where the points are expected to press. */
SW_INLINE sw_vec8 centre_of_friction(const patches *patch)
{
    const sw_f8 total =
        (patch->forces[0] + patch->forces[1]) + (patch->forces[2] + patch->forces[3]);
    const sw_f8 per_newton = 1.0F / sw_f8_at_least(total, 1.0e-20F);
    sw_vec8 sum = {0};
    sw_f8 weights = {0};
    for (int i = 0; i < SW_MANIFOLD_POINTS; i++) {
        const sw_f8 shallow = (patch->gaps[i] - patch->gaps[0]) * (1.0F / PRESSING_GAP);
        const sw_f8 weight = sw_f8_where(patch->count > i, (patch->forces[i] * per_newton + 0.05F) /
                                                               (1.0F + shallow * shallow));
        sum = sw_vec8_along(sum, patch->arms[i], weight);
        weights += weight;
    }
    return sw_vec8_scale(sum, 1.0F / sw_f8_at_least(weights, 1.0e-20F));
}

/* Columns `first` to `first + 2` of a whitening, times a vector. */
SW_INLINE sw_f8 whitened(const bodies *b, int first, int part, sw_vec8 v)
{
    return b->whitening[first][part] * v.x + b->whitening[first + 1][part] * v.y +
           b->whitening[first + 2][part] * v.z;
}

/* A force on both bodies, whitened once for all the rows that have it. */
typedef struct push {
    sw_f8 sides[2][SW_FREEDOMS];
    sw_f8 rate;
} push;

SW_INLINE push push_along(const bodies sides[2], sw_vec8 force)
{
    push made;
    SW_UNROLLED
    for (int i = 0; i < 2 * SW_FREEDOMS; i++) {
        made.sides[i / SW_FREEDOMS][i % SW_FREEDOMS] =
            whitened(&sides[i / SW_FREEDOMS], 0, i % SW_FREEDOMS, force);
    }
    made.rate = sw_vec8_dot(
        force, sw_vec8_sub(sides[0].unconstrained.linear, sides[1].unconstrained.linear));
    return made;
}

/* A row that is absent, or can move neither body, gets no step. Gives its weight. */
SW_INLINE sw_f8 make_row(const bodies sides[2], const push *force, const sw_vec8 torques[2],
                         sw_i8 present, sw_batch_row *row)
{
    sw_f8 weight = {0};
    SW_UNROLLED
    for (int i = 0; i < SW_FREEDOMS; i++) {
        const sw_f8 first = force->sides[0][i] + whitened(&sides[0], 3, i, torques[0]);
        const sw_f8 second = force->sides[1][i] + whitened(&sides[1], 3, i, torques[1]);
        row->sides[0][i] = first;
        row->sides[1][i] = -second;
        weight += first * first + second * second;
    }
    row->error = force->rate + (sw_vec8_dot(torques[0], sides[0].unconstrained.angular) -
                                sw_vec8_dot(torques[1], sides[1].unconstrained.angular));
    row->step = sw_f8_where(present & (weight > 1.0e-30F), 1.0F / sw_f8_at_least(weight, 1.0e-30F));
    return weight;
}

static void make_points(const patches *patch, const bodies sides[2], sw_vec8 between,
                        float duration, sw_batch *batch)
{
    const push normal = push_along(sides, patch->normal);
    const sw_f8 closing =
        sw_vec8_dot(patch->normal, sw_vec8_sub(sides[1].velocity.linear, sides[0].velocity.linear));
    for (int i = 0; i < (int)batch->point_count; i++) {
        const sw_i8 present = patch->count > i;
        const sw_vec8 torques[2] = {
            sw_vec8_cross(patch->arms[i], patch->normal),
            sw_vec8_cross(sw_vec8_add(patch->arms[i], between), patch->normal)};
        sw_batch_row *row = &batch->rows[i];
        sw_batch_point *point = &batch->points[i];
        make_row(sides, &normal, torques, present, row);
        point->gap = sw_f8_where(present, patch->gaps[i]);
        point->rate = row->error;
        point->approach =
            sw_f8_where(present, closing + (sw_vec8_dot(torques[1], sides[1].velocity.angular) -
                                            sw_vec8_dot(torques[0], sides[0].velocity.angular)));
        row->error += sw_f8_where(point->gap > (float)SW_CLOSED_GAP, point->gap / duration);
        row->impulse = sw_f8_where(present, patch->forces[i] * duration);
    }
}

/* Both rows of sliding take one step size, so that friction ends up directly against the slip. */
static void make_friction(const patches *patch, const bodies sides[2], sw_vec8 between,
                          float duration, sw_batch *batch)
{
    const sw_i8 present = patch->count > 0;
    const sw_vec8 centre = centre_of_friction(patch);
    for (uint32_t i = 0; i < batch->point_count; i++) {
        batch->radii[i] =
            sw_vec8_length(sw_vec8_cross(sw_vec8_sub(patch->arms[i], centre), patch->normal));
    }
    sw_vec8 tangents[2];
    sw_f8 weights[2];
    sw_batch_row *rows = &batch->rows[SW_SLIDING_ROW];
    find_tangents(patch->normal, tangents);
    /* A body keeps its place on a turning deck by moving along the chord, not the tangent. */
    const sw_vec8 spin = sides[1].unconstrained.angular;
    const sw_vec8 inward = sw_vec8_cross(spin, sw_vec8_cross(spin, between));
    for (int i = 0; i < 2; i++) {
        const push along = push_along(sides, tangents[i]);
        const sw_vec8 torques[2] = {sw_vec8_cross(centre, tangents[i]),
                                    sw_vec8_cross(sw_vec8_add(centre, between), tangents[i])};
        weights[i] = make_row(sides, &along, torques, present, &rows[i]);
        rows[i].error -= 0.5F * duration * sw_vec8_dot(inward, tangents[i]);
        rows[i].impulse =
            sw_f8_where(present, sw_vec8_dot(patch->friction, tangents[i]) * duration);
    }
    rows[0].step = rows[1].step = sw_f8_select(weights[0] > weights[1], rows[0].step, rows[1].step);
    make_row(sides, &(push){0}, (const sw_vec8[]){patch->normal, patch->normal}, present, &rows[2]);
    rows[2].impulse = sw_f8_where(present, patch->torque * duration);
}

double SW_SIMD(sw_contact_rows_make)(sw_solver *solver, double duration)
{
    const sw_solver_memory *memory = solver->memory;
    sw_f8 deepest = {0};
    SW_LIST_EACH (sw_batch, batch, memory->batches) {
        contacts c;
        bodies sides[2];
        gather_contacts(solver, batch, &c);
        gather_bodies(solver, batch->bodies[0], &sides[0]);
        gather_bodies(solver, batch->bodies[1], &sides[1]);
        const sw_vec8 between = between_bodies(solver, batch);
        batch->most_impulse = c.most_impulse;
        batch->friction = c.friction;
        batch->restitution = c.restitution;
        batch->most_correction = c.most_correction;
        make_points(&c.patch, sides, between, (float)duration, batch);
        make_friction(&c.patch, sides, between, (float)duration, batch);
        deepest = sw_f8_max(-c.patch.gaps[0], deepest);
    }
    return sw_f8_largest(deepest)[0];
}

/* The next solve's starting forces, as sw_force_after gives them. */
SW_INLINE void renew_forces(const patches *patch, const sw_batch *batch, sw_f8 impulse,
                            sw_substep substep, sw_f8 words[SW_LANES])
{
    const float duration = (float)substep.duration, per_usual = (float)(1.0 / substep.usual);
    sw_f8 total = {0};
    for (uint32_t i = 0; i < SW_MANIFOLD_POINTS; i++) {
        const sw_f8 taken = i < batch->point_count ? batch->rows[i].impulse : (sw_f8){0};
        const sw_f8 excess = taken - patch->forces[i] * duration;
        words[i] = sw_f8_min(
            sw_f8_select(excess > 0.0F, patch->forces[i] + excess * per_usual, taken / duration),
            sw_f8_splat(1.0e30F));
        total += words[i];
    }
    const sw_f8 scale = sw_f8_where(impulse > 0.0F, total / sw_f8_at_least(impulse, 1.0e-30F));
    const sw_batch_row *rows = &batch->rows[SW_SLIDING_ROW];
    sw_vec8 tangents[2];
    find_tangents(patch->normal, tangents);
    const sw_vec8 friction = sw_vec8_along(sw_vec8_scale(tangents[0], rows[0].impulse * scale),
                                           tangents[1], rows[1].impulse * scale);
    words[4] = friction.x;
    words[5] = friction.y;
    words[6] = friction.z;
    words[7] = rows[2].impulse * scale;
}

static void take_results(sw_solver *solver, const sw_batch *batch, sw_substep substep)
{
    contacts c;
    gather_contacts(solver, batch, &c);
    sw_f8 impulse = {0}, approach = {0};
    sw_vec8 moment = {0};
    for (uint32_t i = 0; i < batch->point_count; i++) {
        const sw_f8 taken = batch->rows[i].impulse;
        impulse += taken;
        approach = sw_f8_max(sw_f8_where(taken > 0.0F, batch->points[i].approach), approach);
        moment = sw_vec8_along(moment, c.patch.arms[i], taken);
    }
    const sw_vec8 arm = sw_vec8_scale(moment, 1.0F / sw_f8_at_least(impulse, 1.0e-30F));
    sw_f8 results[SW_LANES] = {sw_f8_min(impulse, sw_f8_splat(1.0e30F)), approach, arm.x, arm.y,
                               arm.z};
    sw_f8 forces[SW_LANES];
    renew_forces(&c.patch, batch, impulse, substep, forces);
    sw_f8_transpose(results);
    sw_f8_transpose(forces);
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        sw_solver_contact *contact = &solver->contacts[batch->contacts[lane]];
        memcpy((char *)contact + RESULTS_WORD, &results[lane], sizeof *contact - RESULTS_WORD);
        if (!(approach[lane] >
              SW_RESTITUTION_THRESHOLD)) { /* a blow is no guide to the force after it */
            memcpy((char *)contact + FORCES_WORD, &forces[lane], sizeof forces[0]);
        }
        solver->bodies[contact->bodies[0]].pushed |= impulse[lane] > 0.0F;
        solver->bodies[contact->bodies[1]].pushed |= impulse[lane] > 0.0F;
    }
}

void SW_SIMD(sw_contact_rows_take_results)(sw_solver *solver, sw_substep substep)
{
    for (uint32_t i = 0; i < solver->memory->batches.count; i++) {
        take_results(solver, &solver->memory->batches.at[i], substep);
    }
}
