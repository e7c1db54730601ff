/* One tick of the island around a steered body. Functions that give a bool give false if memory ran
 * out. */
#include "client/replica/replica.h"

#define PUSHED_SECONDS 1.0 /* for which a body that was pushed is drawn with what pushed it */
#define OUTDATED_DEPTH 0.1 /* metres */
#define UPRIGHT 0.5F       /* a contact whose normal is steeper than this bears a body up */

typedef struct island_tick {
    sw_local_island *island;
    const sw_step *step;
    double rate;
    bool lost; /* a member has left the world */
    sw_step_job jobs[SW_MAX_MEMBERS];
    sw_load loads[SW_MAX_MEMBERS];
    sw_box boxes[SW_MAX_MEMBERS];
} island_tick;

static bool is_tethered(const sw_local_island *island, sw_body_id id)
{
    SW_LIST_EACH (const sw_predicted_joint, joint, island->joints) {
        if (joint->state.force > 0.0F &&
            (joint->state.bodies[0] == id || joint->state.bodies[1] == id)) {
            return true;
        }
    }
    return false;
}

static sw_step_job job_of(const sw_replica *replica, sw_member *member)
{
    const sw_known_body *body = sw_body_known(replica, member->id);
    return (sw_step_job){.model = member->model,
                         .from = &member->state,
                         .to = &member->next,
                         .report = &member->report,
                         .extension =
                             body && body->model == member->model ? sw_body_extension(body) : NULL};
}

/* Takes the members from `first` on through the tick as if each were alone, but for its cargo. */
static void move_alone(island_tick *t, uint32_t first)
{
    sw_local_island *island = t->island;
    const uint32_t end = island->member_count;
    sw_inertia *inertias[SW_MAX_MEMBERS] = {0};
    for (uint32_t i = first; i < end; i++) {
        sw_member *member = &island->members[i];
        sw_step_job *job = &t->jobs[i];
        *job = i > 0 ? job_of(island->replica, member) : *job;
        const bool tethered = is_tethered(island, member->id);
        if (tethered || member->cargo.mass > 0.0) {
            t->loads[i] = job->load ? *job->load : (sw_load){0};
            t->loads[i].tethered |= tethered;
            sw_cargo_weigh(&member->cargo, t->step, job, &t->loads[i]);
            job->load = &t->loads[i];
        }
        inertias[i] = &island->bodies.at[i].inertia;
    }
    sw_step_with_inertia(t->step, t->jobs + first, end - first, inertias + first);
    for (uint32_t i = first; i < end; i++) {
        const sw_member *member = &island->members[i];
        t->lost |= sw_step_is_lost(t->jobs[i].report);
        if (member->cargo.mass > 0.0 && !t->lost) {
            sw_cargo_carry(&member->cargo, t->step, &t->jobs[i], inertias[i]);
        }
        t->boxes[i] = sw_box_of(member->model, t->jobs[i].from, t->jobs[i].to, t->rate);
    }
}

static bool may_meet(const island_tick *t, uint32_t member, const sw_model *model,
                     const sw_box *box)
{
    const sw_model *own = t->island->members[member].model;
    return own->solid && model->solid && sw_layers_meet(own, model) &&
           sw_boxes_may_meet(&t->boxes[member], box);
}

/* Poses a neighbour for this tick. NULL if it is a member, is gone, or is out of every member's
 * reach. */
static const sw_known_body *pose_neighbour(const island_tick *t, sw_neighbour *neighbour)
{
    const sw_local_island *island = t->island;
    const sw_known_body *body = sw_body_known(island->replica, neighbour->id);
    if (!body || !sw_surroundings_blocks(body, t->step->tick)) {
        return NULL;
    }
    for (uint32_t i = 0; i < island->member_count; i++) {
        const sw_box *box = &t->boxes[i];
        const double range =
            sw_v3_length(sw_v3_load(box->half)) + sw_v3_length(box->travel) + box->swing;
        if (sw_surroundings_may_be_near(island->replica, body, box->center, range, t->step->tick)) {
            if (sw_local_island_find(island, body->id) != SW_NONE) {
                return NULL;
            }
            neighbour->state = sw_surroundings_state(island->replica, body, t->step->tick);
            return body;
        }
    }
    return NULL;
}

/* Only what the steered body and its tows meet joins in, and not what those meet in turn. */
static void meet_loose_neighbours(island_tick *t)
{
    sw_local_island *island = t->island;
    SW_LIST_EACH (sw_neighbour, neighbour, island->neighbours) {
        const sw_known_body *body = neighbour->dynamic ? pose_neighbour(t, neighbour) : NULL;
        if (!body) {
            continue;
        }
        const sw_box box = sw_box_of(body->model, &neighbour->state, &neighbour->state, t->rate);
        bool met = false;
        for (uint32_t i = 0; i < island->member_count && (i == 0 || island->members[i].joined);
             i++) {
            met = met || may_meet(t, i, body->model, &box);
        }
        if (met && sw_local_island_meet(island, body, t->step->tick)) {
            move_alone(t, island->member_count - 1);
        }
    }
}

/* The index of a static or kinematic body in the graph, which has room for it. */
static uint32_t add_obstacle(sw_local_island *island, const sw_known_body *body,
                             sw_body_state *state)
{
    for (uint32_t i = island->member_count; i < island->bodies.count; i++) {
        if (island->bodies.at[i].id == body->id) {
            return i;
        }
    }
    const sw_model_pieces *pieces = sw_surroundings_pieces(island->replica, body->model);
    if (!pieces) {
        return SW_NONE;
    }
    const sw_step_job job = {.model = body->model, .from = state, .to = state};
    sw_contact_body_start(&island->bodies.at[island->bodies.count], body->id, &job, pieces);
    return (uint32_t)island->bodies.count++;
}

/* False if the body at that end is gone, or no longer holds it. */
static bool find_end(const island_tick *t, sw_predicted_joint *joint, int side, uint32_t *index)
{
    sw_local_island *island = t->island;
    const sw_body_id id = joint->state.bodies[side];
    *index = id != 0 ? sw_local_island_find(island, id) : SW_NONE;
    if (id == 0 || *index != SW_NONE) {
        return true;
    }
    const sw_known_body *body = sw_body_known(island->replica, id);
    if (body && body->model &&
        (body->state.motion == SW_MOTION_STATIC || body->state.motion == SW_MOTION_KINEMATIC)) {
        joint->holder = sw_surroundings_state(island->replica, body, t->step->tick);
        *index = add_obstacle(island, body, &joint->holder);
    }
    return *index != SW_NONE;
}

static bool add_joints(const island_tick *t)
{
    sw_local_island *island = t->island;
    for (uint32_t i = 0; i < island->joints.count; i++) {
        sw_predicted_joint *joint = &island->joints.at[i];
        sw_graph_joint added = {.kept = &joint->state, .index = i};
        if (joint->broken || !find_end(t, joint, 0, &added.bodies[0]) ||
            !find_end(t, joint, 1, &added.bodies[1])) {
            joint->broken = true;
            continue;
        }
        sw_contact_body *bodies[2] = {
            &island->bodies.at[added.bodies[0]],
            added.bodies[1] != SW_NONE ? &island->bodies.at[added.bodies[1]] : NULL};
        added.may_act = sw_joint_may_act(&joint->state, bodies, t->rate);
        for (int side = 0; side < 2 && bodies[side]; side++) {
            bodies[side]->held |= added.may_act;
        }
        if (added.may_act && !SW_LIST_PUSH(island->graph_joints, added)) {
            return false;
        }
        joint->spans[1] = joint->spans[0];
        joint->spans[0] = 0.0;
    }
    return true;
}

bool sw_local_island_joins(const sw_local_island *island, sw_body_id one, sw_body_id other)
{
    SW_LIST_EACH (const sw_predicted_joint, joint, island->joints) {
        const sw_body_id *ids = joint->state.bodies;
        if (joint->state.kind != SW_JOINT_ROPE &&
            ((ids[0] == one && ids[1] == other) || (ids[0] == other && ids[1] == one))) {
            return true;
        }
    }
    return false;
}

/* `other` is SW_NONE for the ground. */
static bool add_pair(sw_local_island *island, uint32_t one, uint32_t other)
{
    sw_contact_body *all = island->bodies.at;
    if (other != SW_NONE && sw_local_island_joins(island, all[one].id, all[other].id)) {
        return true;
    }
    const bool in_order = other == SW_NONE || sw_comes_first(&all[one], &all[other]);
    return sw_pair_set_add_bodies(
        &island->now, &island->last, all,
        (const uint32_t[]){in_order ? one : other, in_order ? other : one}, SW_PAIR_SOLID);
}

static bool add_obstacle_pairs(const island_tick *t, sw_neighbour *neighbour)
{
    sw_local_island *island = t->island;
    const sw_known_body *body = neighbour->dynamic ? NULL : pose_neighbour(t, neighbour);
    if (!body || body->state.motion == SW_MOTION_DYNAMIC) {
        return true;
    }
    const sw_box box = sw_box_of(body->model, &neighbour->state, &neighbour->state, t->rate);
    for (uint32_t i = 0; i < island->member_count; i++) {
        if (may_meet(t, i, body->model, &box)) {
            const uint32_t index = add_obstacle(island, body, &neighbour->state);
            if (index == SW_NONE || !add_pair(island, i, index)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_pairs(const island_tick *t)
{
    sw_local_island *island = t->island;
    bool has_room = true;
    for (uint32_t i = 0; i < island->member_count; i++) {
        const sw_model *model = island->members[i].model;
        for (uint32_t k = 0; k < i; k++) {
            has_room = has_room && (!may_meet(t, k, model, &t->boxes[i]) || add_pair(island, k, i));
        }
        if (sw_local_island_is_near_ground(island, model, &t->boxes[i])) {
            has_room = has_room && add_pair(island, i, SW_NONE);
        }
    }
    SW_LIST_EACH (sw_neighbour, neighbour, island->neighbours) {
        has_room = has_room && add_obstacle_pairs(t, neighbour);
    }
    return has_room;
}

bool sw_local_island_is_near_ground(const sw_local_island *island, const sw_model *model,
                                    const sw_box *box)
{
    const double radius =
        sw_v3_length(sw_v3_load(box->half)) + sw_v3_length(box->travel) + SW_CONTACT_MARGIN;
    return model->solid && sw_box_is_near_ground(&island->ground, box, box->center, radius, 0.0);
}

/* The server lets no two bodies sink this far into each other. So the news of the blow has not come
 * for one of them, and to solve the pair would be to deal that blow again. */
static void pass_over_if_outdated(const sw_local_island *island, sw_contact_pair *pair)
{
    if (pair->bodies[0] < island->member_count && pair->bodies[1] < island->member_count &&
        pair->separation < -OUTDATED_DEPTH) {
        pair->record.patch_count = 0;
        pair->crushed = true;
    }
}

static bool solve(const island_tick *t)
{
    sw_local_island *island = t->island;
    const sw_solver_island whole = {.count = {island->member_count,
                                              (uint32_t)island->now.pairs.count,
                                              (uint32_t)island->graph_joints.count}};
    while (island->counting.count <
           whole.count[SW_BODIES] + whole.count[SW_PAIRS] + whole.count[SW_JOINTS]) {
        const uint32_t next = (uint32_t)island->counting.count;
        if (!SW_LIST_PUSH(island->counting, next)) {
            return false;
        }
    }
    const uint32_t *counting = island->counting.at;
    const sw_graph graph = {*t->step,
                            t->rate,
                            island->ground.terrain,
                            {0},
                            island->bodies.at,
                            &island->now,
                            &island->last,
                            island->graph_joints.at,
                            {counting, counting, counting}};
    SW_EACH (sw_contact_body, body, island->bodies.at, island->member_count) {
        sw_contact_body_find_load(body);
    }
    SW_LIST_EACH (sw_contact_pair, pair, island->now.pairs) {
        sw_graph_start_pair(&graph, pair);
        pass_over_if_outdated(island, pair);
    }
    island->work.failed = false;
    sw_island_step(&graph, &whole, &island->work);
    return !island->work.failed;
}

/* The first that it meets stays its host for as long as they keep meeting. */
static void offer_host(sw_local_island *island, sw_body_id id)
{
    const sw_replica *replica = island->replica;
    if (island->next_host == id || island->hosted_until <= replica->lead) {
        island->next_host = id;
        island->hosted_until = replica->lead + PUSHED_SECONDS * replica->tick_rate;
    }
}

static void take_touch(sw_local_island *island, sw_contact_pair *pair)
{
    const bool touching = pair->impulse > 0.0 ||
                          (pair->record.flags & SW_PAIR_TOUCHING && pair->record.patch_count > 0);
    pair->record.flags = touching ? SW_PAIR_TOUCHING : 0;
    for (int side = 0; touching && side < 2; side++) {
        if (pair->bodies[side] >= island->member_count) {
            continue;
        }
        sw_member *member = &island->members[pair->bodies[side]];
        const uint32_t other = pair->bodies[!side];
        const float upright = side == 0 ? pair->record.normal[1] : -pair->record.normal[1];
        const sw_contact_body *met = other != SW_NONE ? &island->bodies.at[other] : NULL;
        const bool on_deck = met && upright > UPRIGHT && met->model->radius > member->model->radius;
        if (pair->bodies[side] == 0 && met && (met->dynamic ? on_deck : met->restless)) {
            offer_host(island, met->id);
        }
        if (other >= island->member_count || on_deck) {
            member->aground |= upright > UPRIGHT;
        } else if (fabsf(upright) < UPRIGHT && (other == 0 || island->members[other].joined)) {
            member->pushed_until =
                island->replica->lead + PUSHED_SECONDS * island->replica->tick_rate;
        }
    }
}

static void take_joint(sw_local_island *island, const sw_graph_joint *from)
{
    sw_predicted_joint *joint = &island->joints.at[from->index];
    sw_v3 ends[2];
    for (int side = 0; side < 2; side++) {
        ends[side] = sw_frame_to_world(island->work.bodies.at[from->solved.bodies[side]].frame,
                                       from->solved.anchors[side].origin);
    }
    for (int side = 0; side < 2 && from->bodies[side] != SW_NONE; side++) {
        if (island->bodies.at[from->bodies[side]].restless && from->solved.greatest_force > 0.0F) {
            offer_host(island, joint->state.bodies[side]);
        }
    }
    joint->spans[0] = sw_v3_distance(ends[0], ends[1]);
    joint->broken = from->solved.broken || !isfinite(joint->spans[0] + from->solved.greatest_force);
    if (!joint->broken) {
        joint->state.length = (float)from->solved.length;
        joint->state.force = from->solved.greatest_force;
        memcpy(joint->state.loads, from->solved.loads, sizeof joint->state.loads);
    }
}

/* A fast body's own step took substeps that the solver's path knows nothing of. */
static void take_results(const island_tick *t)
{
    sw_local_island *island = t->island;
    for (uint32_t i = 0; i < island->member_count; i++) {
        const sw_contact_body *body = &island->bodies.at[i];
        if (body->report->fast ? body->pushed : sw_contact_body_was_moved(body)) {
            sw_step_replace_motion(&t->jobs[i], body->end, body->end_velocity);
            island->touched = true;
        }
    }
    SW_LIST_EACH (sw_contact_pair, pair, island->now.pairs) {
        take_touch(island, pair);
    }
    SW_LIST_EACH (const sw_graph_joint, joint, island->graph_joints) {
        take_joint(island, joint);
    }
}

static bool resolve(island_tick *t)
{
    sw_local_island *island = t->island;
    const sw_pair_set older = island->last;
    island->last = island->now;
    island->now = older;
    sw_pair_set_clear(&island->now);
    island->graph_joints.count = 0;
    island->bodies.count = island->member_count;
    for (uint32_t i = 0; i < island->member_count; i++) {
        sw_member *member = &island->members[i];
        member->aground = false;
        sw_contact_body_start(&island->bodies.at[i], member->id, &t->jobs[i], member->pieces);
    }
    if (!add_joints(t) || !add_pairs(t)) {
        return false;
    }
    if (island->now.pairs.count + island->graph_joints.count == 0) {
        return true;
    }
    if (!solve(t)) {
        return false;
    }
    take_results(t);
    return true;
}

static bool is_alone(const sw_local_island *island)
{
    return island->member_count == 0 ||
           (island->member_count == 1 && island->neighbours.count + island->joints.count == 0 &&
            island->members[0].cargo.mass == 0.0 && !island->ground_is_near);
}

void sw_local_island_step(sw_local_island *island, const sw_step *step, const sw_step_job *job)
{
    sw_replica *replica = island->replica;
    const size_t most = SW_MAX_MEMBERS + island->neighbours.count + island->joints.count;
    if (is_alone(island) || !SW_LIST_RESERVE(island->bodies, most)) {
        sw_step_bodies(step, job, 1);
        return;
    }
    island_tick t = {.island = island, .step = step, .rate = replica->tick_rate};
    t.jobs[0] = *job;
    move_alone(&t, 0);
    meet_loose_neighbours(&t);
    replica->session.out_of_memory |= !t.lost && !resolve(&t);
    for (uint32_t i = 1; i < island->member_count; i++) {
        sw_member *member = &island->members[i];
        member->state = sw_step_is_lost(&member->report) ? member->state : member->next;
        sw_path_add(&member->path, step->tick + 1, &member->state, false, replica->lead);
    }
}
