#include "sim/contacts/gather.h"

#include <cglm/vec3.h>
#include <stdlib.h>

#include "sim/contacts/ground.h"
#include "sim/islands/box.h"

typedef struct gatherer {
    sw_gathering *out;
    const sw_sim *sim;
    bool failed; /* memory ran out; the solid index 0 stands in from then on */
} gatherer;

static bool is_dynamic(const sw_sim *sim, uint32_t slot)
{
    return slot != SW_NONE && sim->bodies.states[slot].motion == SW_MOTION_DYNAMIC;
}

static sw_region_id realm_of(const sw_sim *sim, uint32_t slot)
{
    const sw_body_ledger *leader = &sim->bodies.ledgers[sw_islands_leader(&sim->islands, slot)];
    return leader->pinned ? leader->region : 0;
}

static uint32_t add_solid(gatherer *g, const sw_solver_solid *solid, sw_source source)
{
    sw_gathering *out = g->out;
    const uint32_t index = (uint32_t)out->problem.solids.count;
    g->failed |= !SW_LIST_PUSH(out->sources, source) ||
                 !SW_LIST_PUSH(out->problem.solids, *solid) ||
                 !sw_keymap_put(&out->indices, solid->key, index);
    return g->failed ? 0 : index;
}

static uint32_t body_solid(gatherer *g, uint32_t slot, sw_region_id realm)
{
    const sw_slot *body = &g->sim->bodies.slots[slot];
    const uint64_t key = sw_key_mix(body->id, realm);
    const uint32_t known = sw_keymap_get(&g->out->indices, key);
    if (known != SW_NONE) {
        return known;
    }
    static const sw_solid_kind kinds[] = {[SW_MOTION_DYNAMIC] = SW_SOLID_DYNAMIC,
                                          [SW_MOTION_KINEMATIC] = SW_SOLID_KINEMATIC,
                                          [SW_MOTION_STATIC] = SW_SOLID_STATIC};
    sw_body_state *state = &g->sim->bodies.states[slot];
    sw_solver_solid solid = {.key = key,
                             .kind = kinds[state->motion],
                             .model = body->model,
                             .frame = {sw_body_centre(body->model, state),
                                       sw_quat_mul(sw_quat_loadf(state->rotation),
                                                   sw_quat_loadf(body->model->principal_axes))},
                             .radius = body->model->radius};
    if (solid.kind == SW_SOLID_KINEMATIC) {
        glm_vec3_copy(state->velocity, solid.body.velocity);
        glm_vec3_copy(state->spin, solid.body.spin);
    }
    g->sim->bodies.ledgers[slot].gathered = true;
    const bool ghost = solid.kind == SW_SOLID_DYNAMIC && realm_of(g->sim, slot) != realm;
    g->out->body_count += solid.kind == SW_SOLID_DYNAMIC && !ghost;
    return add_solid(g, &solid, (sw_source){body->id, ghost});
}

static void add_meeting(gatherer *g, uint32_t mover, uint32_t other)
{
    g->failed |= !SW_LIST_PUSH(g->out->problem.meetings, (sw_meeting){{mover, other}});
}

/* Whether a side of a pair or a joint needs a meeting, link or rope of its own. Within a realm one
 * does for both sides; across realms each side has its own, with the other's ghost. */
static bool side_counts(const sw_sim *sim, const uint32_t slots[2], int side)
{
    return is_dynamic(sim, slots[side]) && (side == 0 || !is_dynamic(sim, slots[0]) ||
                                            realm_of(sim, slots[0]) != realm_of(sim, slots[1]));
}

static void gather_pair(gatherer *g, sw_pair pair)
{
    const uint32_t slots[2] = {pair.a, pair.b};
    for (int side = 0; side < 2; side++) {
        if (side_counts(g->sim, slots, side)) {
            const sw_region_id realm = realm_of(g->sim, slots[side]);
            const uint32_t mover = body_solid(g, slots[side], realm);
            add_meeting(g, mover, body_solid(g, slots[!side], realm));
        }
    }
}

static void gather_ground(gatherer *g, uint32_t slot)
{
    sw_footing footing;
    sw_find_footing(g->sim, slot, &footing);
    if (footing.count == 0) {
        return;
    }
    const uint32_t mover = body_solid(g, slot, realm_of(g->sim, slot));
    for (uint32_t i = 0; i < footing.count && !g->failed; i++) {
        g->out->problem.solids.at[mover].strike = footing.strike;
        const sw_solver_solid pad = {
            .key = sw_key_mix(footing.pads[i].feature, g->sim->bodies.slots[slot].id),
            .kind = SW_SOLID_PAD,
            .frame = {footing.pads[i].center, {0.0, 0.0, 0.0, 1.0}},
            .radius = (float)SW_PAD_RADIUS};
        if (sw_keymap_get(&g->out->indices, pad.key) == SW_NONE) {
            add_meeting(g, mover, add_solid(g, &pad, (sw_source){0}));
        }
    }
}

/* A joint is idle while one of its bodies is disabled or lost, and a rope while it is slack. */
static bool joint_acts(const sw_sim *sim, const sw_kept_joint *joint, const uint32_t slots[2],
                       const sw_frame ends[2])
{
    const sw_bodies *bodies = &sim->bodies;
    double reach = sw_v3_distance(ends[0].origin, ends[1].origin) + SW_CONTACT_MARGIN;
    for (int side = 0; side < 2 && slots[side] != SW_NONE; side++) {
        sw_body_state *next = &bodies->next[slots[side]];
        if (next->motion == SW_MOTION_DISABLED ||
            bodies->reports[slots[side]].events & 1U << SW_EVENT_LOST) {
            return false;
        }
        const double lever = sw_v3_distance(ends[side].origin,
                                            sw_body_centre(bodies->slots[slots[side]].model, next));
        reach += sim->broad_phase.lookahead *
                 (glm_vec3_norm(next->velocity) + glm_vec3_norm(next->spin) * lever);
    }
    return joint->kind != SW_JOINT_ROPE || reach >= joint->length;
}

static uint32_t anchor_solid(gatherer *g, const sw_kept_joint *joint, sw_frame end)
{
    const sw_solver_solid anchor = {.key = sw_key_mix(sw_key_mix(joint->id, SW_SOLID_ANCHOR), 0),
                                    .kind = SW_SOLID_ANCHOR,
                                    .frame = end};
    return add_solid(g, &anchor, (sw_source){0});
}

static void gather_joint(gatherer *g, uint32_t index)
{
    const sw_kept_joint *joint = &g->sim->joints.at[index];
    const uint32_t slots[2] = {SW_SLOT_OF(joint->bodies[0]),
                               joint->bodies[1] != 0 ? SW_SLOT_OF(joint->bodies[1]) : SW_NONE};
    const sw_frame ends[2] = {sw_joint_end(&g->sim->bodies, joint, 0),
                              sw_joint_end(&g->sim->bodies, joint, 1)};
    const bool acts = joint_acts(g->sim, joint, slots, ends);
    for (int side = 0; acts && side < 2; side++) {
        if (!side_counts(g->sim, slots, side)) {
            continue;
        }
        const sw_region_id realm = realm_of(g->sim, slots[side]);
        const uint32_t mover = body_solid(g, slots[side], realm);
        const uint32_t other = slots[!side] != SW_NONE ? body_solid(g, slots[!side], realm)
                                                       : anchor_solid(g, joint, ends[1]);
        if (joint->kind == SW_JOINT_ROPE) {
            const sw_rope rope = {.joint = index,
                                  .solids = {mover, other},
                                  .ends = {ends[side].origin, ends[!side].origin},
                                  .length = joint->length,
                                  .impulse = joint->force / (double)g->sim->settings->tick_rate};
            g->failed |= !SW_LIST_PUSH(g->out->ropes, rope);
        } else {
            const sw_solver_link link = {joint->id << 1 | (unsigned)side,
                                         joint->kind,
                                         {mover, other},
                                         {ends[side], ends[!side]}};
            g->failed |= !SW_LIST_PUSH(g->out->problem.links, link) ||
                         !SW_LIST_PUSH(g->out->link_joints, index);
        }
    }
}

/* Gives a range of solids their effective inertias and free velocities. The step has weighed those
 * that the solver had before; the others take it again, for that alone. */
static void weigh_solids(void *user, size_t first, size_t end)
{
    const gatherer *g = user;
    const sw_bodies *bodies = &g->sim->bodies;
    sw_solver_solid *solids = g->out->problem.solids.at;
    const sw_source *sources = g->out->sources.at;
    sw_step_job jobs[SW_CHUNK];
    sw_solver_body *weights[SW_CHUNK];
    sw_body_state unused_state;
    sw_step_report unused_report;
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        const uint32_t slot = SW_SLOT_OF(sources[i].id);
        if (solids[i].kind != SW_SOLID_DYNAMIC) {
            continue;
        }
        if (bodies->ledgers[slot].weighed && bodies->states[slot].carrier == 0) {
            solids[i].body = bodies->weights[slot];
            continue;
        }
        jobs[count] = sw_bodies_job(bodies, slot);
        jobs[count].to = &unused_state;
        jobs[count].report = &unused_report;
        weights[count++] = &solids[i].body;
    }
    const sw_step step = sw_sim_next_step(g->sim);
    sw_step_and_weigh(&step, jobs, count, weights);
    for (size_t i = first; i < end; i++) {
        if (sources[i].ghost) {
            sw_body_state *state = &bodies->states[SW_SLOT_OF(sources[i].id)];
            glm_vec3_copy(state->velocity, solids[i].body.velocity);
            glm_vec3_copy(state->spin, solids[i].body.spin);
        }
    }
}

/* A taut joint swings its lever back into line faster than a step can follow, and would spin a
 * light link up. That geometric stiffness is taken implicitly, as added inertia, from the force of
 * the last step. */
static void stiffen(sw_gathering *gathering, const sw_sim *sim, uint32_t joint, uint32_t index,
                    sw_v3 end)
{
    sw_solver_solid *solid = &gathering->problem.solids.at[index];
    const double rate = sim->settings->tick_rate;
    const double added =
        sim->joints.at[joint].force * sw_v3_distance(end, solid->frame.origin) / (rate * rate);
    glm_vec3_adds(solid->body.moments, (float)added, solid->body.moments);
}

static void stiffen_joined_solids(sw_gathering *gathering, const sw_sim *sim)
{
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < gathering->problem.links.count; i++) {
            const sw_solver_link *link = &gathering->problem.links.at[i];
            stiffen(gathering, sim, gathering->link_joints.at[i], link->solids[side],
                    link->ends[side].origin);
        }
        for (size_t i = 0; i < gathering->ropes.count; i++) {
            const sw_rope *rope = &gathering->ropes.at[i];
            stiffen(gathering, sim, rope->joint, rope->solids[side], rope->ends[side]);
        }
    }
}

bool sw_gather(sw_gathering *gathering, sw_sim *sim)
{
    sw_problem *problem = &gathering->problem;
    problem->solids.count = problem->meetings.count = problem->links.count = 0;
    gathering->sources.count = gathering->link_joints.count = gathering->ropes.count = 0;
    gathering->body_count = 0;
    sw_keymap_clear(&gathering->indices);

    gatherer g = {.out = gathering, .sim = sim};
    for (size_t i = 0; i < sim->broad_phase.pairs.count; i++) {
        gather_pair(&g, sw_broad_phase_pair(&sim->broad_phase, i));
    }
    for (size_t i = 0; i < sim->broad_phase.grounded.count; i++) {
        gather_ground(&g, sim->broad_phase.grounded.at[i]);
    }
    for (uint32_t i = 0; i < sim->joints.count; i++) {
        gather_joint(&g, i);
    }
    if (!g.failed) {
        sw_workers_run_chunks(sim->workers, problem->solids.count, weigh_solids, &g);
        stiffen_joined_solids(gathering, sim);
    }
    return !g.failed;
}

void sw_gathering_free(sw_gathering *gathering)
{
    free(gathering->problem.solids.at);
    free(gathering->problem.meetings.at);
    free(gathering->problem.links.at);
    free(gathering->sources.at);
    free(gathering->link_joints.at);
    free(gathering->ropes.at);
    free(gathering->indices.cells);
}
