/* A predicted body is not drawn just where it is predicted: it is lifted into the drawn waves, a
 * correction may be fading, and what moves around it is drawn at an earlier time. So each frame it
 * is pushed out of the obstacles and the ground as they are drawn, and back within its ropes. The
 * push becomes part of its correction, so the next frame starts from a pose that was clear. */
#include "client/replica/replica.h"

#define DEPTH 0.01    /* metres of overlap or of stretch that are left alone */
#define SETTLED 0.002 /* a push this short ends the rounds */

/* Each new prediction finds another stretch in a tow's rope. Holding the tow to that at once would
 * jerk it, so the rope may be drawn this many metres longer while the correction fades. */
#define TOW_GIVE 0.08

/* A correction that is held back this far, for this long, has something between it and the truth.
 */
#define STUCK_METRES 1.0
#define STUCK_SECONDS 1.0

enum { MOST_ROUNDS = 4 };

/* A body at its drawn pose, as the narrow phase takes it. */
typedef struct drawn_shape {
    sw_body_state state;
    sw_contact_body body;
} drawn_shape;

typedef struct clearing {
    sw_local_island *island;
    const sw_member *member;
    sw_frame pose;
    double leeway; /* how far the moving obstacles that it met go while it is ahead of them */
} clearing;

static void place(drawn_shape *shape, sw_body_id id, const sw_model *model,
                  const sw_model_pieces *pieces, sw_frame pose, sw_motion motion)
{
    shape->state = (sw_body_state){.motion = (uint8_t)motion};
    sw_v3_store(pose.origin, shape->state.position);
    sw_quat_storef(pose.rotation, shape->state.rotation);
    sw_contact_body_start(&shape->body, id, &(sw_step_job){.model = model, .from = &shape->state},
                          pieces);
}

static sw_box box_of(const drawn_shape *shape)
{
    return sw_box_of(shape->body.model, &shape->state, &shape->state, 1.0);
}

/* `other` is NULL for the ground. Gives whether they overlapped. */
static bool push_out(clearing *c, const drawn_shape *own, const drawn_shape *other)
{
    const sw_replica *replica = c->island->replica;
    const sw_graph graph = {.step = sw_replica_step(replica, (uint64_t)replica->render),
                            .terrain = c->island->ground.terrain};
    const bool in_order = !other || sw_comes_first(&own->body, &other->body);
    const sw_contact_body *first = in_order ? &own->body : &other->body;
    const sw_contact_body *second = !other ? NULL : in_order ? &other->body : &own->body;
    const sw_shape_pair shapes = sw_graph_shapes(&graph, first, second);
    const sw_pair_motion still = {
        .frames = {first->frame, second ? second->frame : (sw_frame){.rotation.w = 1.0}}};
    sw_proximity found;
    sw_narrow_phase(&shapes, &still, NULL, 0, &found);
    sw_v3 push = {0};
    SW_EACH (const sw_manifold_group, group, found.manifolds.groups, found.manifolds.count) {
        const sw_v3 normal =
            sw_v3_scale(sw_transform_rotate(&found.space, group->normal), in_order ? 1.0 : -1.0);
        push =
            sw_v3_along(push, normal, sw_max(-DEPTH - group->gap - sw_v3_dot(push, normal), 0.0));
    }
    c->pose.origin = sw_v3_add(c->pose.origin, push);
    return sw_v3_dot(push, push) > 0.0;
}

static void allow_for(clearing *c, const sw_known_body *body)
{
    const sw_replica *replica = c->island->replica;
    const double speed = sw_twist_top_speed(sw_twist_of(&body->state), body->model->outer.radius);
    c->leeway = sw_max(c->leeway, speed * (replica->lead - replica->render) / replica->tick_rate);
}

static void place_member(const clearing *c, drawn_shape *own)
{
    place(own, c->member->id, c->member->model, c->member->pieces, c->pose, SW_MOTION_DYNAMIC);
}

static void clear_obstacles(clearing *c)
{
    const sw_replica *replica = c->island->replica;
    const sw_model *model = c->member->model;
    drawn_shape own, other;
    place_member(c, &own);
    const sw_box box = box_of(&own);
    SW_LIST_EACH (const sw_neighbour, neighbour, c->island->neighbours) {
        const sw_known_body *body =
            neighbour->dynamic ? NULL : sw_body_known(replica, neighbour->id);
        if (!body || !sw_surroundings_blocks(body, (uint64_t)replica->render) ||
            body->state.motion == SW_MOTION_DYNAMIC || !sw_body_is_drawn(replica, body) ||
            !sw_layers_meet(model, body->model) ||
            sw_local_island_joins(c->island, c->member->id, body->id)) {
            continue;
        }
        const sw_model_pieces *pieces = sw_surroundings_pieces(c->island->replica, body->model);
        if (!pieces) {
            continue;
        }
        place(&other, body->id, body->model, pieces, sw_drawn_pose(replica, body),
              SW_MOTION_STATIC);
        const sw_box its = box_of(&other);
        if (sw_boxes_may_meet(&box, &its) && push_out(c, &own, &other)) {
            allow_for(c, body);
            place_member(c, &own);
        }
    }
    if (sw_local_island_is_near_ground(c->island, model, &box)) {
        push_out(c, &own, NULL);
    }
}

/* A member gives way to the world, to obstacles, and to members nearer the steered body. */
static void keep_within(clearing *c, const sw_predicted_joint *joint, int side)
{
    const sw_replica *replica = c->island->replica;
    const sw_body_id id = joint->state.bodies[!side];
    const sw_known_body *holder = id != 0 ? sw_body_known(replica, id) : NULL;
    const uint32_t index = sw_local_island_find(c->island, id);
    if ((id != 0 && (!holder || !sw_body_is_drawn(replica, holder))) ||
        (index != SW_NONE && &c->island->members[index] > c->member)) {
        return;
    }
    const sw_v3 point = sw_v3_load(joint->state.points[!side]);
    const sw_v3 way =
        sw_v3_sub(holder ? sw_frame_to_world(sw_drawn_pose(replica, holder), point) : point,
                  sw_frame_to_world(c->pose, sw_v3_load(joint->state.points[side])));
    const double length =
        joint->state.kind != SW_JOINT_ROPE ? 0.0
        : sw_rope_stretches(&joint->state)
            ? sw_max(joint->state.length, sw_max(joint->spans[0], joint->spans[1]))
            : joint->state.length;
    const bool gives =
        index != SW_NONE && joint->state.kind == SW_JOINT_ROPE && sw_rope_stretches(&joint->state);
    const double excess = sw_v3_length(way) - length - DEPTH - (gives ? TOW_GIVE : 0.0);
    if (excess > 0.0) {
        c->pose.origin = sw_v3_along(c->pose.origin, sw_v3_unit(way), excess);
        if (holder) {
            allow_for(c, holder);
        }
    }
}

static void keep_clear(sw_local_island *island, const sw_member *member, sw_known_body *body)
{
    const sw_replica *replica = island->replica;
    const sw_frame drawn = sw_drawn_pose(replica, body);
    clearing c = {island, member, drawn, 0.0};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const sw_v3 before = c.pose.origin;
        SW_LIST_EACH (const sw_predicted_joint, joint, island->joints) {
            for (int side = 0; side < 2 && !joint->broken; side++) {
                if (joint->state.bodies[side] == member->id) {
                    keep_within(&c, joint, side);
                }
            }
        }
        if (member->model->solid) {
            clear_obstacles(&c);
        }
        if (sw_v3_distance(before, c.pose.origin) < SETTLED) {
            break;
        }
    }
    const sw_v3 push = sw_v3_sub(c.pose.origin, drawn.origin);
    const double length = sw_v3_length(push);
    if (!(length > 0.0 && isfinite(length)) ||
        sw_correction_push(replica, body, push) < STUCK_METRES + c.leeway) {
        body->clear_at = replica->render;
    } else if (replica->render - body->clear_at > STUCK_SECONDS * replica->tick_rate) {
        body->fade.since = -INFINITY;
        body->clear_at = replica->render;
    }
}

void sw_local_island_keep_clear(sw_local_island *island)
{
    if (island->neighbours.count + island->joints.count == 0 && !island->ground_is_near) {
        return;
    }
    for (uint32_t i = 0; i < island->member_count; i++) {
        const sw_member *member = &island->members[i];
        sw_known_body *body = sw_body_known(island->replica, member->id);
        if ((i == 0 || member->follows) && body && sw_body_is_drawn(island->replica, body)) {
            keep_clear(island, member, body);
        }
    }
}
