#include "client/replica/island.h"

#include <stdlib.h>

#include "client/replica/replica.h"
#include "kernel/water/probe.h"

#define LOOK_SECONDS 0.2 /* between searches for neighbours */
#define LOOK_SPEED 10.0  /* m/s at which one may be coming, or the member may speed up */
/* For which other bodies are predicted without news of the steered one. */
#define GUESS_SECONDS 0.1
#define MOST_MISFIT 0.2 /* metres; a joint that is open by more truly is */
#define AFLOAT_SECONDS 0.3

enum { MAX_LOOSE_NEIGHBOURS = 32, MAX_JOINTS = 4 * SW_MAX_MEMBERS };

sw_local_island *sw_local_island_create(sw_replica *replica)
{
    sw_local_island *island = calloc(1, sizeof *island);
    if (island) {
        island->replica = replica;
    }
    return island;
}

void sw_local_island_destroy(sw_local_island *island)
{
    if (island) {
        free(island->joints.at);
        free(island->neighbours.at);
        free(island->bodies.at);
        free(island->graph_joints.at);
        free(island->counting.at);
        sw_pair_set_free(&island->now);
        sw_pair_set_free(&island->last);
        sw_workspace_free(&island->work);
        free(island);
    }
}

uint32_t sw_local_island_find(const sw_local_island *island, sw_body_id id)
{
    for (uint32_t i = 0; i < island->member_count; i++) {
        if (island->members[i].id == id) {
            return i;
        }
    }
    return SW_NONE;
}

static const sw_local_island *island_drawing(const sw_replica *replica, const sw_known_body *body)
{
    for (uint32_t i = 0; i < replica->steered_count; i++) {
        const sw_local_island *island = replica->steered[i].island;
        const uint32_t index = island ? sw_local_island_find(island, body->id) : SW_NONE;
        if (index == 0 || (index != SW_NONE && island->members[index].follows)) {
            return island;
        }
    }
    return NULL;
}

const sw_member *sw_follower(const sw_replica *replica, const sw_known_body *body)
{
    const sw_local_island *island = body->follows ? island_drawing(replica, body) : NULL;
    const sw_member *member =
        island ? &island->members[sw_local_island_find(island, body->id)] : NULL;
    return member && member->follows ? member : NULL;
}

const sw_known_body *sw_host_of(const sw_replica *replica, const sw_known_body *body,
                                sw_frame *ahead)
{
    const sw_local_island *island = island_drawing(replica, body);
    const sw_known_body *host = island ? sw_body_known(replica, island->host) : NULL;
    if (!host || !sw_body_is_drawn(replica, host)) {
        return NULL;
    }
    const uint32_t index = sw_local_island_find(island, host->id);
    sw_body_state state;
    if (index != SW_NONE) {
        sw_path_sample(&island->members[index].path, host->model, replica->lead, replica->tick_rate,
                       &state);
        *ahead = sw_frame_of(&state);
        return host;
    }
    const uint64_t tick = (uint64_t)replica->lead;
    state = sw_surroundings_state(replica, host, tick);
    const sw_body_state next = sw_surroundings_state(replica, host, tick + 1);
    const sw_frame from = sw_frame_of(&state);
    *ahead = sw_frame_moved(from, sw_twist_between(from, sw_frame_of(&next), 1.0),
                            replica->lead - (double)tick);
    return host;
}

static const sw_predicted_joint *find_joint(const sw_local_island *island, sw_joint_id id)
{
    SW_LIST_EACH (const sw_predicted_joint, joint, island->joints) {
        if (joint->state.id == id) {
            return joint;
        }
    }
    return NULL;
}

const sw_predicted_joint *sw_joint_predicted(const sw_replica *replica, sw_joint_id id)
{
    const sw_predicted_joint *found = NULL;
    for (uint32_t i = 0; !found && i < replica->steered_count; i++) {
        found = replica->steered[i].island ? find_joint(replica->steered[i].island, id) : NULL;
    }
    return found;
}

/* The riders of the steered body are stepped with it, and weigh on it there. */
static void weigh_cargo(const sw_replica *replica, sw_member *member, bool with_riders,
                        uint64_t tick)
{
    SW_LIST_EACH (const sw_known_body, piece, replica->bodies) {
        if (piece->deck == member->id && piece->model && piece->gone_tick > tick &&
            piece->state.motion == SW_MOTION_DYNAMIC &&
            (with_riders || piece->state.carrier == 0)) {
            sw_cargo_add(&member->cargo, member->model, piece->model, &piece->state,
                         sw_body_on_deck(replica, piece, (double)tick));
        } else if (piece->model && piece->extensions &&
                   piece->extensions->now.person.deck == member->id && piece->steerable) {
            /* A person that this client steers comes in the world's frame, but knows its place. */
            const sw_frame place = {sw_v3_loadf(piece->extensions->now.person.foot), {.w = 1.0}};
            sw_cargo_add(&member->cargo, member->model, piece->model, &piece->state, place);
        }
    }
}

static bool is_loose(const sw_known_body *body)
{
    const sw_person *person = body->extensions ? &body->extensions->now.person : NULL;
    return body->state.motion == SW_MOTION_DYNAMIC && body->state.carrier == 0 && body->deck == 0 &&
           !(person && (person->deck != 0 || person->footing != SW_FOOTING_NONE));
}

static sw_member *add_member(sw_local_island *island, const sw_known_body *body, uint64_t tick)
{
    sw_replica *replica = island->replica;
    const sw_model_pieces *pieces = sw_surroundings_pieces(replica, body->model);
    if (!pieces || island->member_count == SW_MAX_MEMBERS) {
        return NULL;
    }
    const bool first = island->member_count == 0;
    sw_member *member = &island->members[island->member_count++];
    *member = (sw_member){.id = body->id, .model = body->model, .pieces = pieces};
    if (body->was_deck) {
        weigh_cargo(replica, member, !first, tick);
    }
    if (!first) {
        member->state = sw_surroundings_stepped(replica, body, tick);
        member->afloat = member->state.wet;
        sw_path_add(&member->path, tick, &member->state, false, replica->lead);
    }
    return member;
}

/* What floats in a hold is left to the server, which alone knows that the sea does not reach it. */
static bool is_within_a_member(const sw_local_island *island, const sw_known_body *body)
{
    const sw_replica *replica = island->replica;
    SW_EACH (const sw_member, member, island->members, island->member_count) {
        const sw_known_body *host = sw_body_known(replica, member->id);
        if (host && member->model->has_interior && body->model->radius < member->model->radius) {
            const sw_body_state then = sw_surroundings_state(replica, body, host->tick);
            double centre[3];
            sw_v3_store(
                sw_frame_to_local(sw_frame_of(&host->state), sw_body_centre(body->model, &then)),
                centre);
            if (sw_model_interior_at(member->model, centre) != SW_OUTSIDE) {
                return true;
            }
        }
    }
    return false;
}

sw_member *sw_local_island_meet(sw_local_island *island, const sw_known_body *body, uint64_t tick)
{
    if (island->met_count == SW_MAX_MET || !is_loose(body) || is_within_a_member(island, body)) {
        return NULL;
    }
    island->met_count++;
    return add_member(island, body, tick);
}

static void add_neighbour(sw_local_island *island, sw_body_id id, bool dynamic)
{
    SW_LIST_EACH (const sw_neighbour, neighbour, island->neighbours) {
        if (neighbour->id == id) {
            return;
        }
    }
    island->replica->session.out_of_memory |=
        !SW_LIST_PUSH(island->neighbours, (sw_neighbour){id, dynamic, {0}});
}

/* Takes in the far end of a member's joint. False if the joint cannot be predicted. */
static bool reach(sw_local_island *island, sw_body_id id, uint64_t tick)
{
    if (id == 0 || sw_local_island_find(island, id) != SW_NONE) {
        return true;
    }
    const sw_known_body *body = sw_body_known(island->replica, id);
    if (!body || !body->model || body->path.count == 0 ||
        body->state.motion == SW_MOTION_DISABLED) {
        return false;
    }
    if (body->state.motion != SW_MOTION_DYNAMIC) {
        return true;
    }
    sw_member *member = is_loose(body) ? add_member(island, body, tick) : NULL;
    if (member) {
        member->joined = true;
    }
    return member != NULL;
}

typedef struct joint_end {
    sw_v3 at, velocity;
} joint_end;

static joint_end end_of(const sw_joint_state *joint, int side, const sw_model *model,
                        const sw_body_state *state)
{
    const sw_v3 at = sw_frame_to_world(sw_frame_of(state), sw_v3_load(joint->points[side]));
    return (joint_end){
        at, sw_twist_at(sw_twist_of(state), sw_v3_sub(at, sw_body_centre(model, state)))};
}

/* The steered body's state is exact, and a tow's is a guess that knows nothing of the pull on it.
 * So where the two do not fit their joint, the tow alone gives way. */
static void fit_tow(const sw_joint_state *joint, const sw_model *model, const sw_body_state *ahead,
                    sw_member *tow)
{
    const int side = joint->bodies[1] == tow->id;
    const joint_end lead = end_of(joint, !side, model, ahead),
                    own = end_of(joint, side, tow->model, &tow->state);
    sw_v3 way = sw_v3_sub(lead.at, own.at), lag = sw_v3_sub(lead.velocity, own.velocity);
    if (joint->kind == SW_JOINT_ROPE) {
        const double excess = sw_v3_length(way) - joint->length;
        if (excess <= 0.0 || sw_rope_stretches(joint) || sw_joint_is_driven(joint)) {
            return;
        }
        const sw_v3 along = sw_v3_unit(way);
        way = sw_v3_scale(along, excess);
        lag = sw_v3_scale(along, sw_max(sw_v3_dot(lag, along), 0.0));
    }
    if (sw_v3_length(way) < MOST_MISFIT) {
        sw_v3_store(sw_v3_add(sw_v3_load(tow->state.position), way), tow->state.position);
        sw_v3_storef(sw_v3_add(sw_v3_loadf(tow->state.velocity), lag), tow->state.velocity);
    }
}

/* Outwards from the steered body, so that the nearest are kept where there are too many. */
static void add_joints(sw_local_island *island, const sw_known_body *steered)
{
    const uint64_t tick = steered->tick;
    sw_replica *replica = island->replica;
    for (uint32_t i = 0; i < island->member_count; i++) {
        SW_LIST_EACH (const sw_known_joint, known, replica->joints) {
            const sw_body_id *ids = known->record.bodies;
            const sw_member *member = &island->members[i];
            const sw_body_id own = member->id;
            const uint32_t added = island->member_count;
            if ((ids[0] == own || ids[1] == own) && ids[0] != 0 && ids[0] != ids[1] &&
                known->record.kind <= SW_JOINT_ROPE && island->joints.count < MAX_JOINTS &&
                !find_joint(island, known->record.id) && reach(island, ids[ids[0] == own], tick)) {
                const sw_predicted_joint joint = {.state = sw_joint_at(replica, known, tick)};
                replica->session.out_of_memory |= !SW_LIST_PUSH(island->joints, joint);
                if (island->member_count > added) {
                    fit_tow(&joint.state, member->model, i == 0 ? &steered->state : &member->state,
                            &island->members[added]);
                }
            }
        }
    }
}

/* What a restart keeps of a body that is drawn with the steered one. */
typedef struct follower {
    sw_body_id id;
    double afloat, pushed_until;
} follower;

static uint32_t release_followers(sw_local_island *island, follower *followers)
{
    uint32_t count = 0;
    SW_EACH (const sw_member, member, island->members, island->member_count) {
        sw_known_body *body = member->follows ? sw_body_known(island->replica, member->id) : NULL;
        if (body) {
            sw_correction_begin(island->replica, body);
            body->follows = false;
            followers[count++] = (follower){member->id, member->afloat, member->pushed_until};
        }
    }
    return count;
}

static void keep_follower(sw_local_island *island, const follower *old, uint64_t tick)
{
    const sw_replica *replica = island->replica;
    const uint32_t index = sw_local_island_find(island, old->id);
    sw_member *member = index != SW_NONE ? &island->members[index] : NULL;
    if (index == SW_NONE && old->pushed_until > replica->lead) {
        member = sw_local_island_meet(island, sw_body_known(replica, old->id), tick);
    }
    if (member) {
        member->afloat = old->afloat;
        member->pushed_until = old->pushed_until;
    }
}

void sw_local_island_restart(sw_local_island *island, const sw_known_body *steered)
{
    const sw_replica *replica = island->replica;
    follower followers[SW_MAX_MEMBERS];
    const uint32_t follower_count = release_followers(island, followers);
    const bool was_empty = island->member_count == 0;
    island->member_count = island->met_count = 0;
    island->joints.count = 0;
    island->touched = island->members[0].aground = false;
    island->started_at = replica->lead;
    sw_pair_set_clear(&island->now);
    if (!steered || steered->state.motion != SW_MOTION_DYNAMIC || steered->state.carrier != 0 ||
        !add_member(island, steered, steered->tick)) {
        return;
    }
    const sw_water *water = sw_world_water(replica->world);
    island->ground =
        (sw_ground){sw_world_terrain(replica->world), water, sw_water_states_a_bed(water)};
    if (was_empty || steered->jumped_at > replica->render) {
        island->next_look = 0.0;
        island->host = island->next_host = 0;
    }
    add_joints(island, steered);
    SW_EACH (const follower, old, followers, follower_count) {
        keep_follower(island, old, steered->tick);
    }
    const sw_known_body *host = sw_body_known(replica, island->host);
    if (host && host->model && sw_local_island_find(island, host->id) == SW_NONE) {
        sw_local_island_meet(island, host, steered->tick);
    }
}

bool sw_local_island_is_stale(const sw_local_island *island)
{
    const sw_replica *replica = island->replica;
    return (island->touched || island->member_count > 1) &&
           replica->lead - island->started_at > GUESS_SECONDS * replica->tick_rate;
}

static void look_around(sw_local_island *island, const sw_member *member,
                        const sw_body_state *state)
{
    sw_replica *replica = island->replica;
    const double seconds = LOOK_SECONDS + (replica->lead - replica->render) / replica->tick_rate;
    const double range = member->model->outer.radius +
                         (sw_v3_length(sw_v3_loadf(state->velocity)) + LOOK_SPEED) * seconds;
    const sw_v3 centre = sw_body_centre(member->model, state);
    island->ground_is_near |= sw_sphere_is_near_ground(&island->ground, centre, range);
    size_t count, loose = 0;
    const sw_nearby_body *found =
        sw_surroundings_near(replica, centre, range, (uint64_t)replica->lead, &count);
    SW_EACH (const sw_nearby_body, near, found, count) {
        if (near->id != island->members[0].id && sw_layers_meet(member->model, near->model) &&
            (near->state.motion != SW_MOTION_DYNAMIC ||
             (is_loose(sw_body_known(replica, near->id)) && loose++ < MAX_LOOSE_NEIGHBOURS))) {
            add_neighbour(island, near->id, near->state.motion == SW_MOTION_DYNAMIC);
        }
    }
}

void sw_local_island_look(sw_local_island *island, const sw_body_state *state)
{
    const sw_replica *replica = island->replica;
    if (replica->lead < island->next_look) {
        return;
    }
    island->next_look = replica->lead + LOOK_SECONDS * replica->tick_rate;
    island->neighbours.count = 0;
    island->ground_is_near = false;
    for (uint32_t i = 0; i < island->member_count; i++) {
        const sw_member *member = &island->members[i];
        if (member->model->solid &&
            (i == 0 || member->joined || member->pushed_until > replica->lead)) {
            look_around(island, member, i == 0 ? state : &member->state);
        }
    }
}

double sw_ease_afloat(const sw_replica *replica, double afloat, bool floats, double elapsed_ticks)
{
    const double ease = elapsed_ticks / (AFLOAT_SECONDS * replica->tick_rate);
    return sw_clamp(afloat + (floats ? ease : -ease), 0.0, 1.0);
}

/* Another player's boat stays in its own time, unless it is tied on: its next move is not known. */
static bool should_follow(const sw_replica *replica, const sw_member *member,
                          const sw_known_body *body)
{
    static const sw_controls idle;
    const bool pushed = member->pushed_until > replica->lead &&
                        memcmp(&member->state.controls, &idle, sizeof idle) == 0;
    return (member->joined || pushed) && !body->follows && !sw_steering_find(replica, body->id);
}

static void change_host(sw_local_island *island)
{
    sw_replica *replica = island->replica;
    const sw_known_body *next =
        island->hosted_until > replica->lead ? sw_body_known(replica, island->next_host) : NULL;
    const sw_body_id host = next && !sw_body_is_ahead(replica, next) ? next->id : 0;
    for (uint32_t i = 0; host != island->host && i < island->member_count; i++) {
        sw_known_body *body = sw_body_known(replica, island->members[i].id);
        if (body && (i == 0 || island->members[i].follows)) {
            sw_correction_begin(replica, body);
        }
    }
    island->host = host;
}

void sw_local_island_finish(sw_local_island *island, double elapsed_ticks)
{
    sw_replica *replica = island->replica;
    for (uint32_t i = 1; i < island->member_count; i++) {
        sw_member *member = &island->members[i];
        sw_known_body *body = sw_body_known(replica, member->id);
        member->afloat = sw_ease_afloat(replica, member->afloat,
                                        member->state.wet && !member->aground, elapsed_ticks);
        if (body && should_follow(replica, member, body)) {
            sw_correction_begin(replica, body);
            body->follows = member->follows = true;
        }
    }
    change_host(island);
}
