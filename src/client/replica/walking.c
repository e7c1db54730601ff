#include "client/replica/walking.h"

#include <stdlib.h>

#include "client/replica/replica.h"
#include "kernel/body/flood/shelter.h"
#include "net/snapshot/deck.h"

#define LIST_SECONDS 0.2      /* for which a list of neighbours is used */
#define HANDOVER_SECONDS 0.25 /* in which a change of anchor fades by the factor e */

/* Off its feet, it is drawn with a larger moving body within this, and until twice as far. */
#define ANCHOR_METRES 2.0

enum { MOST_FLOATING = 4 }; /* the nearest, as stepping a hull costs far more than a person */

static bool is_fastened(const sw_replica *replica, sw_body_id id, bool ropes_count)
{
    SW_LIST_EACH (const sw_known_joint, joint, replica->joints) {
        if ((joint->record.bodies[0] == id || joint->record.bodies[1] == id) &&
            (ropes_count || joint->record.kind != SW_JOINT_ROPE)) {
            return true;
        }
    }
    return false;
}

static bool walks(const sw_replica *replica, sw_body_id id, const sw_model *model,
                  const sw_body_state *state)
{
    return sw_body_walks(model, state) && !is_fastened(replica, id, false);
}

static const sw_walking_neighbour *find_neighbour(const sw_walking *walking, sw_body_id id)
{
    SW_EACH (const sw_walking_neighbour, each, walking->neighbours, walking->count) {
        if (each->id == id) {
            return each;
        }
    }
    return NULL;
}

/* All that is known to lie or stand on a floating neighbour. */
static sw_load burden_of(const sw_replica *replica, const sw_steered_body *steered,
                         const sw_walking_neighbour *deck)
{
    const sw_person *own = &steered->group[0].extension.person;
    const double gravity = sw_world_settings(replica->world)->gravity;
    const bool laden = sw_body_known(replica, deck->id)->was_deck;
    sw_load load = {0};
    if (own->deck == deck->id) {
        sw_person_weigh(own, deck->model, &deck->from, &load);
    }
    for (size_t i = 0; laden && i < replica->bodies.count; i++) {
        const sw_known_body *body = &replica->bodies.at[i];
        if (body->deck == deck->id && body->model && body->id != steered->body) {
            sw_person weight = {.load[1] = (float)(-gravity * body->state.gravity_scale *
                                                   sw_body_mass(body->model, &body->state))};
            sw_v3_storef(sw_body_on_deck(replica, body, replica->render).origin, weight.foot);
            sw_person_weigh(&weight, deck->model, &deck->from, &load);
        }
    }
    return load;
}

static void step_afloat(const sw_replica *replica, const sw_steered_body *steered,
                        sw_walking_neighbour *body, const sw_known_body *known, uint64_t tick)
{
    const sw_step step = sw_replica_step(replica, tick);
    const sw_load load = burden_of(replica, steered, body);
    sw_step_report report;
    const sw_step_job job = {.model = body->model,
                             .from = &body->from,
                             .load = &load,
                             .to = &body->to,
                             .report = &report,
                             .extension = sw_body_extension(known)};
    sw_step_bodies(&step, &job, 1);
    if (sw_step_is_lost(&report)) {
        body->to = body->from;
    }
}

/* Takes every neighbour to that tick. What lies on another goes with the guess at that one. */
static void advance_neighbours(const sw_replica *replica, sw_steered_body *steered, uint64_t tick)
{
    sw_walking *walking = &steered->walking;
    for (int on_deck = 0; on_deck < 2; on_deck++) {
        SW_EACH (sw_walking_neighbour, each, walking->neighbours, walking->count) {
            const sw_known_body *known = sw_body_known(replica, each->id);
            if (!known || !known->model) {
                each->from = each->to;
                continue;
            }
            const sw_walking_neighbour *deck =
                known->deck ? find_neighbour(walking, known->deck) : NULL;
            if ((deck != NULL) != on_deck) {
                continue;
            }
            each->from = each->to;
            if (deck) {
                sw_path_sample(&known->path, each->model, (double)tick, replica->tick_rate,
                               &each->to);
                sw_state_from_deck(&each->to, each->model, &deck->to, deck->model);
            } else if (each->floats && tick > known->tick) {
                step_afloat(replica, steered, each, known, tick - 1);
            } else {
                each->to = sw_surroundings_state(replica, known, tick);
            }
        }
    }
}

static int compare_slots(const void *a, const void *b)
{
    return (int)SW_SLOT_OF(((const sw_walking_neighbour *)a)->id) -
           (int)SW_SLOT_OF(((const sw_walking_neighbour *)b)->id);
}

static void add_neighbour(const sw_replica *replica, sw_steered_body *steered,
                          const sw_nearby_body *near, int *floating)
{
    const sw_known_body *known = sw_body_known(replica, near->id);
    sw_walking_neighbour *added = &steered->walking.neighbours[steered->walking.count++];
    *added = (sw_walking_neighbour){near->id, near->model, near->state, near->state,
                                    .person = walks(replica, near->id, near->model, &near->state)};
    added->floats =
        !added->person && known->state.motion == SW_MOTION_DYNAMIC && known->state.wet &&
        known->deck == 0 &&
        ((*floating)++ < MOST_FLOATING || near->id == steered->group[0].extension.person.deck);
    /* One that the client steps has got only as far as the render time. */
    if (added->floats && (known->running || known->reckoned_until != 0) &&
        known->tick < steered->tick && steered->tick - known->tick <= replica->tick_rate) {
        added->to = known->state;
        for (uint64_t tick = known->tick; tick < steered->tick; tick++) {
            added->from = added->to;
            step_afloat(replica, steered, added, known, tick);
        }
    }
}

void sw_walking_restart(sw_replica *replica, sw_steered_body *steered)
{
    sw_walking *walking = &steered->walking;
    const sw_group_member *own = &steered->group[0];
    walking->active = own->extended && walks(replica, own->id, own->model, &own->state);
    walking->count = 0;
    walking->listed_lead = replica->lead;
    if (!walking->active || !steered->active) {
        walking->anchor = 0;
        walking->handover = walking->shift = (sw_v3){0};
    }
    if (!walking->active) {
        return;
    }
    const double seconds =
        sw_max(replica->lead - (double)steered->tick, 0.0) / replica->tick_rate + LIST_SECONDS;
    const double speed =
        sw_v3_length(sw_v3_loadf(own->state.velocity)) + own->model->def->traits.swimmer->run_speed;
    size_t count;
    const sw_nearby_body *found = sw_surroundings_near(
        replica, sw_v3_load(own->state.position),
        own->model->radius + 2.0 * ANCHOR_METRES + speed * seconds, steered->tick, &count);
    int floating = 0;
    SW_EACH (const sw_nearby_body, near, found, count) {
        if (near->id != own->id && walking->count < SW_MAX_WALKING_NEIGHBOURS &&
            sw_person_heeds(own->model, &own->state, near->model, &near->state,
                            is_fastened(replica, near->id, true))) {
            add_neighbour(replica, steered, near, &floating);
        }
    }
    qsort(walking->neighbours, walking->count, sizeof *walking->neighbours, compare_slots);
    SW_EACH (sw_walking_neighbour, each, walking->neighbours, walking->count) {
        const sw_known_body *known = sw_body_known(replica, each->id);
        const sw_walking_neighbour *deck =
            known->deck ? find_neighbour(walking, known->deck) : NULL;
        if (deck) {
            sw_path_sample(&known->path, each->model, (double)steered->tick, replica->tick_rate,
                           &each->to);
            sw_state_from_deck(&each->to, each->model, &deck->to, deck->model);
        }
        each->from = each->to;
    }
}

bool sw_walking_is_stale(const sw_replica *replica, const sw_walking *walking)
{
    return walking->active &&
           replica->lead - walking->listed_lead > 0.5 * LIST_SECONDS * replica->tick_rate;
}

/* The smallest neighbour whose interior it is in keeps the sea from it. */
static sw_load find_shelter(const sw_replica *replica, const sw_walking *walking,
                            const sw_group_member *own)
{
    sw_load load = {0};
    float least = INFINITY;
    SW_EACH (const sw_walking_neighbour, host, walking->neighbours, walking->count) {
        const float radius = host->model->outer.radius;
        const sw_known_body *known = sw_body_known(replica, host->id);
        const int32_t interior =
            known && host->model->has_interior && radius > own->model->radius && radius < least
                ? sw_person_interior(own->model, &own->state, host->model, &host->from)
                : SW_OUTSIDE;
        if (interior != SW_OUTSIDE) {
            sw_step_report report = {.flotation.waterline = NAN};
            const sw_step_job job = {.model = host->model,
                                     .from = &host->from,
                                     .report = &report,
                                     .extension = sw_body_extension(known)};
            least = radius;
            load.sheltered = true;
            load.floodwater =
                sw_floodwater_at(&job, (uint32_t)interior, sw_body_centre(own->model, &own->state));
        }
    }
    return load;
}

bool sw_walking_step(const sw_replica *replica, sw_steered_body *steered)
{
    sw_walking *walking = &steered->walking;
    sw_group_member *own = &steered->group[0];
    const sw_walking_neighbour *deck = find_neighbour(walking, own->extension.person.deck);
    if (own->extension.person.deck != 0 && !deck) {
        return false; /* its triangles are on their way */
    }
    advance_neighbours(replica, steered, steered->tick + 1);
    if (deck) {
        sw_person_follow(own->model, &own->extension.person, deck->model, &deck->from, &own->state);
    }
    sw_obstacle obstacles[SW_MAX_WALKING_NEIGHBOURS];
    for (uint32_t i = 0; i < walking->count; i++) {
        const sw_walking_neighbour *each = &walking->neighbours[i];
        obstacles[i] = (sw_obstacle){each->id, each->model, &each->from, &each->to, each->person};
    }
    const sw_person_scene around = {.self = own->id,
                                    .terrain = sw_world_terrain(replica->world),
                                    .obstacles = obstacles,
                                    .obstacle_count = walking->count};
    const sw_step step = sw_replica_step(replica, steered->tick);
    const sw_load load = find_shelter(replica, walking, own);
    sw_body_state next;
    sw_step_report report;
    const sw_step_job job = {own->model, &own->state,     load.sheltered ? &load : NULL, &next,
                             &report,    &own->extension, &own->next_extension};
    sw_step_bodies(&step, &job, 1);
    sw_person_step(&step, &job, &around, NULL);
    if (sw_step_is_lost(&report)) {
        return false;
    }
    /* The step starts from the guess at its deck, so the path must too. */
    sw_path_add(&steered->path, steered->tick, &own->state, false, replica->lead);
    own->state = next;
    own->extension = own->next_extension;
    steered->flotation = report.flotation;
    sw_path_add(&steered->path, ++steered->tick, &own->state, false, replica->lead);
    return true;
}

static sw_body_id choose_anchor(const sw_steered_body *steered)
{
    const sw_walking *walking = &steered->walking;
    const sw_group_member *own = &steered->group[0];
    const sw_person *person = &own->extension.person;
    if (person->deck != 0 || person->footing != SW_FOOTING_NONE) {
        return person->deck;
    }
    const sw_walking_neighbour *largest = NULL;
    SW_EACH (const sw_walking_neighbour, each, walking->neighbours, walking->count) {
        const sw_bounds *box = &each->model->outer;
        const sw_v3 local =
            sw_frame_to_local(sw_frame_of(&each->to), sw_v3_load(own->state.position));
        const double distance = sw_v3_distance(
            local, sw_v3_min(sw_v3_max(local, sw_v3_loadf(box->min)), sw_v3_loadf(box->max)));
        const bool held = each->id == walking->anchor;
        if (each->to.motion <= SW_MOTION_KINEMATIC && (held || own->state.wet) &&
            distance < (held ? 2.0 : 1.0) * ANCHOR_METRES &&
            box->radius > (largest ? largest->model->outer.radius : 2.0F * own->model->radius)) {
            largest = each;
        }
    }
    return largest ? largest->id : 0;
}

/* Where the anchor is guessed to be at the predicted time. */
static sw_body_state guessed_state(const sw_replica *replica, const sw_steered_body *steered,
                                   const sw_walking_neighbour *anchor)
{
    sw_path path = {0};
    sw_body_state state = anchor->to;
    sw_path_add(&path, steered->tick - (steered->tick > 0), &anchor->from, false, replica->lead);
    sw_path_add(&path, steered->tick, &anchor->to, false, replica->lead);
    sw_path_sample(&path, anchor->model, replica->lead, replica->tick_rate, &state);
    return state;
}

sw_body_id sw_walking_to_anchor(const sw_replica *replica, const sw_steered_body *steered,
                                sw_body_state *state)
{
    const sw_walking_neighbour *guess = find_neighbour(&steered->walking, steered->walking.anchor);
    if (!guess) {
        return 0;
    }
    const sw_body_state deck = guessed_state(replica, steered, guess);
    sw_state_to_deck(state, steered->group[0].model, &deck, guess->model);
    return guess->id;
}

sw_frame sw_walking_pose(const sw_replica *replica, const sw_steered_body *steered,
                         const sw_frame *anchor, sw_frame pose)
{
    const sw_walking_neighbour *guess = find_neighbour(&steered->walking, steered->walking.anchor);
    const sw_model *model = steered->group[0].model;
    if (anchor && guess) {
        const sw_body_state deck = guessed_state(replica, steered, guess);
        pose =
            sw_person_from_deck(model, *anchor, sw_person_to_deck(model, sw_frame_of(&deck), pose));
    }
    pose.origin = sw_v3_add(pose.origin, steered->walking.handover);
    return pose;
}

static sw_v3 shift_of(const sw_replica *replica, const sw_steered_body *steered)
{
    const sw_known_body *anchor = sw_body_known(replica, steered->walking.anchor);
    if (!anchor || !sw_body_is_drawn(replica, anchor)) {
        return (sw_v3){0};
    }
    sw_body_state state;
    sw_path_sample(&steered->path, steered->group[0].model, replica->lead, replica->tick_rate,
                   &state);
    const sw_frame drawn = sw_drawn_pose(replica, anchor), pose = sw_frame_of(&state);
    return sw_v3_sub(sw_walking_pose(replica, steered, &drawn, pose).origin,
                     sw_v3_add(pose.origin, steered->walking.handover));
}

void sw_walking_anchor(const sw_replica *replica, sw_steered_body *steered, double elapsed_ticks,
                       bool began)
{
    sw_walking *walking = &steered->walking;
    const sw_body_id anchor = choose_anchor(steered);
    const bool changes = anchor != walking->anchor;
    const sw_v3 before = walking->shift;
    walking->anchor = anchor;
    walking->shift = shift_of(replica, steered);
    walking->handover = sw_v3_scale(walking->handover,
                                    exp(-elapsed_ticks / (HANDOVER_SECONDS * replica->tick_rate)));
    if (changes && !began) {
        walking->handover = sw_v3_add(walking->handover, sw_v3_sub(before, walking->shift));
    }
}
