/* A person's step: what holds it, how it means to move, and the state that it ends in. */
#include <string.h>

#include "kernel/bounds.h"
#include "kernel/person/walk.h"

#define AIR_CONTROL 0.25 /* of its traction */
#define LEAST_GRIP 0.25  /* likewise, where the water bears its weight */
#define WADING_LOSS 0.6  /* of its pace, if it were wholly under */
#define KNOCK 0.5        /* m/s. What leaves it moving more slowly has only stopped it */
#define TUMBLING 10.0    /* rad/s */
#define STILL 2.0e-4     /* metres that one who stands may be off, and stay where it is */

static const sw_v3 ahead = {1.0, 0.0, 0.0};

static sw_frame unit_frame(const sw_body_state *state)
{
    return (sw_frame){sw_v3_load(state->position), sw_quat_unit(sw_quat_loadf(state->rotation))};
}

static void count_down(float *seconds, double dt)
{
    *seconds = (float)sw_max(*seconds - dt, 0.0);
}

/* The moving body that holds it, or NULL. */
static const sw_obstacle *deck_of(const sw_walk *walk)
{
    const sw_obstacle *holder =
        walk->holder != SW_GROUND_OWNER ? walk->near[walk->holder].obstacle : NULL;
    return holder && holder->to->motion <= SW_MOTION_KINEMATIC ? holder : NULL;
}

static void begin(sw_walk *walk, const sw_step *step, const sw_step_job *job)
{
    const sw_model *model = job->model;
    walk->step = step;
    walk->job = job;
    walk->traits = model->def->traits.swimmer;
    walk->person = &job->next_extension->person;
    walk->dt = 1.0 / step->settings->tick_rate;
    walk->firm = model->capsule.firm;
    walk->slope = sqrt(1.0 - walk->firm * walk->firm) / walk->firm;
    walk->wish = sw_person_wish(&job->from->controls);
    walk->rise = job->from->controls.axes[SW_AXIS_MOVE_Y] / (double)SW_AXIS_FULL;
    walk->capsule = (sw_upright){sw_person_foot(model, job->from), model->capsule.radius,
                                 model->capsule.length};
    walk->level = walk->capsule.foot.y + walk->person->level;
    walk->holder = SW_GROUND_OWNER;
    walk->carry = walk->travel = (sw_v3){0};
    walk->velocity = sw_v3_loadf(job->from->velocity);
    walk->grade = walk->landing = 0.0;
    walk->may_land = walk->blocked = walk->moved = false;
    walk->near_count = 0;
}

/* Counts a button's presses. Gives whether it must turn, and which way it is then to face. */
static bool read_channels(sw_walk *walk, sw_v3 *forward)
{
    const sw_swimmer *traits = walk->traits;
    const uint16_t *channels = walk->job->extension->gear.channels;
    sw_person *person = walk->person;
    if (traits->jump >= SW_AXIS_COUNT) {
        const uint32_t count = channels[traits->jump - SW_AXIS_COUNT];
        if (person->presses != 0 &&
            sw_button_presses((int32_t)person->presses - 1, (int32_t)count) > 0) {
            person->jump = SW_JUMP_WAIT;
        }
        person->presses = count + 1;
    }
    if (traits->facing == SW_NO_CONTROL ||
        person->facing == channels[traits->facing - SW_AXIS_COUNT] + 1U) {
        return false;
    }
    person->facing = channels[traits->facing - SW_AXIS_COUNT] + 1U;
    const double turns = (person->facing - 1.0) / SW_CHANNEL_TURN;
    *forward = (sw_v3){sw_cos_turns(turns), 0.0, -sw_sin_turns(turns)};
    return true;
}

/* Those whose radius is at least `least` and under `most`. */
static void add_near_bodies_sized(sw_walk *walk, float least, float most)
{
    const sw_step_job *job = walk->job;
    const sw_v3 foot = walk->capsule.foot;
    const sw_v3 middle = {foot.x, foot.y + 0.5 * walk->capsule.length, foot.z};
    const sw_v3 flight = sw_v3_sub(sw_v3_load(job->to->position), sw_v3_load(job->from->position));
    const double reach = 0.5 * walk->capsule.length + walk->capsule.radius +
                         sw_person_reach(job->model, walk->step->settings) +
                         sw_v3_length(walk->around->drag);
    SW_EACH (const sw_obstacle, body, walk->around->obstacles, walk->around->obstacle_count) {
        bool holds = body->id == walk->person->deck;
        if (body->person || walk->near_count + !holds >= SW_MAX_NEAR_BODIES ||
            body->model->outer.radius < least || body->model->outer.radius >= most) {
            continue;
        }
        const sw_frame from = unit_frame(body->from), to = unit_frame(body->to);
        const sw_v3 local = sw_frame_to_local(from, middle);
        const sw_v3 nearest = sw_v3_min(sw_v3_max(local, sw_v3_loadf(body->model->outer.min)),
                                        sw_v3_loadf(body->model->outer.max));
        /* What tumbles is no deck, and only its own points move with it. */
        const bool tumbles = sw_v3_length(sw_twist_of(body->to).angular) > TUMBLING;
        const sw_v3 start = tumbles ? sw_frame_to_world(from, nearest) : foot;
        const sw_v3 end = body->to->motion <= SW_MOTION_KINEMATIC
                              ? sw_frame_to_world(to, sw_frame_to_local(from, start))
                              : start;
        const sw_v3 shift = sw_v3_sub(end, start);
        holds &= !tumbles;
        if (holds || sw_v3_distance(local, nearest) <= reach + sw_v3_distance(shift, flight)) {
            walk->holder = holds ? walk->near_count : walk->holder;
            walk->near[walk->near_count++] =
                (sw_near_body){.obstacle = body,
                               .transform = sw_transform_of(to),
                               .velocity = sw_velocity_at(body->model, body->to, end),
                               .shift = shift};
        }
    }
}

/* Where there may be too many, floors and walls come before the clutter on them. */
static void add_near_bodies(sw_walk *walk)
{
    if (walk->around->obstacle_count < SW_MAX_NEAR_BODIES) {
        add_near_bodies_sized(walk, 0.0F, INFINITY);
        return;
    }
    add_near_bodies_sized(walk, walk->job->model->radius, INFINITY);
    add_near_bodies_sized(walk, 0.0F, walk->job->model->radius);
}

/* Another person is taken to keep its place on what holds this one, unless it is going away. It is
 * widened by half the gap, as the other half is its own to take. */
static void add_near_people(sw_walk *walk, sw_v3 start)
{
    const sw_v3 base = sw_owner_velocity(walk, walk->holder);
    const sw_v3 drift =
        walk->holder != SW_GROUND_OWNER ? walk->near[walk->holder].shift : (sw_v3){0};
    const double stride = sw_v3_distance(sw_v3_scale(walk->travel, walk->dt), drift);
    SW_EACH (const sw_obstacle, body, walk->around->obstacles, walk->around->obstacle_count) {
        if (!body->person || walk->near_count == SW_MAX_NEAR_BODIES) {
            continue;
        }
        const sw_capsule *shape = &body->model->capsule;
        const sw_v3 foot = sw_person_foot(body->model, body->from);
        sw_v3 apart = sw_v3_sub(foot, start);
        apart.y =
            sw_max(apart.y - walk->capsule.length, 0.0) + sw_min(apart.y + shape->length, 0.0);
        const double gap = sw_v3_length(apart) - shape->radius - walk->capsule.radius;
        if (gap > 2.0 * stride + walk->capsule.radius) {
            continue;
        }
        const sw_v3 away = sw_v3_unit(sw_level_part(apart));
        const sw_v3 retreat = sw_v3_scale(
            away, sw_max(sw_v3_dot(sw_v3_sub(sw_v3_loadf(body->from->velocity), base), away), 0.0));
        const sw_v3 shift = sw_v3_along(drift, retreat, walk->dt);
        walk->near[walk->near_count++] =
            (sw_near_body){.obstacle = body,
                           .velocity = sw_v3_add(base, retreat),
                           .shift = shift,
                           .capsule = {sw_v3_add(sw_v3_add(foot, walk->carry), shift),
                                       sw_max(shape->radius + 0.5 * gap, 0.001), shape->length}};
    }
}

/* It goes with what holds it, and `travel` is what it does besides. */
static void ride(sw_walk *walk, sw_v3 over, sw_v3 mean)
{
    if (walk->holder != SW_GROUND_OWNER) {
        walk->carry = walk->near[walk->holder].shift;
    }
    walk->capsule.foot = sw_v3_add(walk->capsule.foot, walk->carry);
    walk->level += walk->carry.y;
    for (int i = 0; i < walk->near_count; i++) {
        walk->near[i].shift = sw_v3_sub(walk->near[i].shift, walk->carry);
    }
    walk->velocity = sw_v3_add(sw_owner_velocity(walk, walk->holder), over);
    walk->travel = mean;
    walk->moved = true;
}

/* Its velocity over what held it when the step began. */
static sw_v3 velocity_over(const sw_walk *walk)
{
    const sw_obstacle *deck = deck_of(walk);
    return deck && deck->id == walk->job->extension->person.deck
               ? sw_v3_loadf(walk->person->velocity)
               : sw_v3_sub(sw_v3_loadf(walk->job->from->velocity),
                           sw_owner_velocity(walk, walk->holder));
}

/* `outside` is the change of velocity that gravity, water, wind and commands would give it. */
static void go_on_foot(sw_walk *walk, sw_v3 outside)
{
    const double wet = walk->job->report->flotation.submerged;
    const double pace = sw_person_pace(walk->job) * (1.0 - WADING_LOSS * wet);
    const double most = walk->traits->traction * sw_max(1.0 - wet, LEAST_GRIP) * walk->dt;
    const sw_v3 before = sw_level_part(velocity_over(walk));
    const sw_v3 pushed = sw_v3_add(before, sw_level_part(outside));
    const sw_v3 target = sw_v3_scale(walk->wish, pace), lacking = sw_v3_sub(target, pushed);
    const sw_v3 after =
        sw_v3_length(lacking) <= most ? target : sw_v3_add(pushed, sw_v3_limited(lacking, most));
    ride(walk, after, sw_v3_lerp(before, after, 0.5));
}

/* The free step takes a tick's whole fall before it moves. Starting with half of one puts every
 * later place on the true parabola. */
static void jump(sw_walk *walk, sw_v3 outside)
{
    const double speed = sqrt(2.0 * walk->step->settings->gravity * walk->traits->jump_height);
    const sw_v3 over = sw_level_part(velocity_over(walk));
    const bool held = walk->person->footing != SW_FOOTING_NONE;
    walk->velocity = sw_v3_add(sw_owner_velocity(walk, walk->holder), over);
    walk->velocity.y += speed + 0.5 * outside.y;
    walk->travel = walk->velocity;
    walk->landing = held ? speed : 0.0;
    walk->person->footing = SW_FOOTING_NONE;
    walk->person->jump = walk->person->grace = 0.0F;
    walk->moved = true;
}

/* In the air it can steer a little, but gains no speed beyond its pace. */
static void fly(sw_walk *walk, bool swims)
{
    const sw_step_job *job = walk->job;
    walk->person->footing = SW_FOOTING_NONE;
    walk->velocity = sw_v3_loadf(job->to->velocity);
    walk->travel = sw_v3_scale(sw_v3_sub(sw_person_foot(job->model, job->to), walk->capsule.foot),
                               1.0 / walk->dt);
    if (swims || sw_v3_dot(walk->wish, walk->wish) == 0.0) {
        return;
    }
    const sw_v3 over =
        sw_level_part(sw_v3_sub(walk->velocity, sw_owner_velocity(walk, walk->holder)));
    const sw_v3 way = sw_v3_unit(walk->wish);
    const double pace = sw_person_pace(job) * sw_v3_length(walk->wish);
    const double gain =
        sw_clamp(pace - sw_v3_dot(over, way), 0.0, AIR_CONTROL * walk->traits->traction * walk->dt);
    const sw_v3 change = sw_v3_sub(
        sw_v3_limited(sw_v3_along(over, way, gain), sw_max(sw_v3_length(over), pace)), over);
    walk->velocity = sw_v3_add(walk->velocity, change);
    walk->travel = sw_v3_add(walk->travel, change);
    walk->moved = true;
}

/* A body in its way stops it in the move, so only a rope or a blow counts here. */
static sw_v3 knock_of(const sw_walk *walk)
{
    const sw_v3 shove = walk->around->shove;
    const sw_v3 after = sw_v3_add(velocity_over(walk), shove);
    return walk->around->roped || sw_v3_dot(after, sw_v3_unit(shove)) > KNOCK ? shove : (sw_v3){0};
}

static void choose_motion(sw_walk *walk, sw_v3 outside, sw_v3 knock)
{
    const sw_step_job *job = walk->job;
    sw_person *person = walk->person;
    const bool swims = job->to->mode == SW_MODE_SWIMMING;
    const bool afloat = swims && job->report->flotation.submerged >= walk->traits->start;
    const bool lifted = afloat || outside.y + knock.y > 0.0;
    const bool jumps = person->jump > 0.0F && walk->traits->jump_height > 0.0F && !swims;
    const bool leaps_off =
        jumps && person->footing == SW_FOOTING_LADDER && walk->traits->jump != SW_AXIS_MOVE_Y;
    sw_v3 climbing;
    if (!leaps_off && sw_walk_climb(walk, walk->rise > 0.5 || person->jump > 0.0F, &climbing)) {
        person->jump = 0.0F;
        ride(walk, climbing, climbing);
    } else if (jumps && (person->footing != SW_FOOTING_NONE || person->grace > 0.0F)) {
        if (leaps_off) {
            const sw_v3 away = sw_v3_scale(walk->wish, job->model->def->traits.walk_speed);
            jump(walk, outside);
            walk->travel = walk->velocity = sw_v3_add(walk->velocity, away);
        } else {
            jump(walk, outside);
        }
    } else if (person->footing == SW_FOOTING_GROUND && !lifted) {
        go_on_foot(walk, outside);
    } else {
        if (afloat) {
            walk->holder = SW_GROUND_OWNER;
            person->jump = 0.0F;
        }
        fly(walk, swims);
        walk->may_land = !afloat;
    }
    if (sw_v3_dot(knock, knock) > 0.0) {
        const sw_v3 drag = walk->around->roped ? walk->around->drag : (sw_v3){0};
        walk->velocity = sw_v3_add(walk->velocity, knock);
        walk->travel =
            sw_v3_along(walk->travel, sw_v3_limited(drag, walk->capsule.radius), 1.0 / walk->dt);
        walk->moved = true;
    }
}

/* The mass that a deck shows to a push straight down at a point. */
static double mass_under(const sw_obstacle *deck, sw_v3 point)
{
    const sw_model *model = deck->model;
    const sw_v3 lever =
        sw_v3_cross(sw_model_to_principal(model, point),
                    sw_quat_unrotate(sw_quat_loadf(model->principal_axes), sw_body_up(deck->to)));
    return sw_body_mass(model, deck->to) /
           (1.0 + lever.x * lever.x / model->moments[0] + lever.y * lever.y / model->moments[1] +
            lever.z * lever.z / model->moments[2]);
}

/* Its weight, with its landings and jumps, reaches the deck a tick late. So a light deck is eased
 * into it, and spared what its own giving way takes off. Along the deck it hands on only what it
 * has got from other bodies, so neither walking nor leaning drives a boat. */
static sw_v3 load_on(const sw_walk *walk, const sw_obstacle *deck, sw_v3 outside)
{
    const sw_person *before = &walk->job->extension->person, *person = walk->person;
    if (deck->to->motion != SW_MOTION_DYNAMIC ||
        (person->footing == SW_FOOTING_NONE && walk->landing == 0.0)) {
        return (sw_v3){0};
    }
    const double mass = sw_body_mass(walk->job->model, walk->job->from);
    const sw_v3 foot = sw_v3_loadf(person->foot);
    const double share = mass / (mass + mass_under(deck, foot));
    const double heave =
        sw_velocity_at(deck->model, deck->to, walk->capsule.foot).y -
        sw_velocity_at(deck->model, deck->from, sw_frame_to_world(sw_frame_of(deck->from), foot)).y;
    const bool stood = before->deck == deck->id && before->footing != SW_FOOTING_NONE;
    const sw_v3 shove = stood && !walk->struck ? walk->around->shove : (sw_v3){0};
    const double pressed = sw_max(walk->landing + share * heave - outside.y - shove.y, 0.0);
    sw_v3 load = sw_v3_scale(sw_level_part(shove), (1.0 - share) * mass / walk->dt);
    load = sw_v3_along(load, sw_v3_loadf(before->load), stood ? share : 0.0);
    load.y -= (1.0 - share) * mass * pressed / walk->dt;
    return load;
}

/* Gives the way that it faces in the world. */
static sw_v3 settle_on_deck(sw_walk *walk, const sw_obstacle *deck, sw_v3 forward, bool turned,
                            sw_v3 outside)
{
    sw_person *person = walk->person;
    const sw_frame frame = unit_frame(deck->to);
    const sw_v3 foot = sw_frame_to_local(frame, walk->capsule.foot);
    const sw_v3 over = sw_v3_sub(walk->velocity, sw_owner_velocity(walk, walk->holder));
    const bool same = person->deck == deck->id;
    if (!same || sw_v3_length(over) > 0.0 ||
        sw_v3_distance(foot, sw_v3_loadf(person->foot)) > STILL) {
        sw_v3_storef(foot, person->foot);
    }
    if (!same || turned) {
        sw_v3_storef(sw_person_forward_on(frame.rotation, forward), person->forward);
    }
    person->deck = deck->id;
    sw_v3_storef(sw_v3_limited(over, 0.999 * SW_MAX_SPEED), person->velocity);
    sw_v3_storef(load_on(walk, deck, outside), person->load);
    walk->capsule.foot = sw_frame_to_world(frame, sw_v3_loadf(person->foot));
    walk->velocity = sw_v3_add(sw_velocity_at(deck->model, deck->to, walk->capsule.foot), over);
    return sw_quat_rotate(frame.rotation, sw_v3_loadf(person->forward));
}

static void store_state(sw_walk *walk, sw_v3 forward, bool turned, sw_v3 outside)
{
    const sw_step_job *job = walk->job;
    sw_person *person = walk->person;
    const sw_obstacle *deck = deck_of(walk);
    sw_body_state *to = job->to;
    const bool held = person->footing != SW_FOOTING_NONE;
    if (person->footing == SW_FOOTING_GROUND) {
        const sw_v3 base = sw_owner_velocity(walk, walk->holder);
        walk->velocity.y =
            base.y + walk->grade * sw_v3_length(sw_level_part(sw_v3_sub(walk->velocity, base)));
    }
    person->level = held ? (float)(walk->level - walk->capsule.foot.y) : 0.0F;
    if (deck) {
        forward = settle_on_deck(walk, deck, forward, turned, outside);
    } else {
        *person = (sw_person){.level = person->level,
                              .grace = person->grace,
                              .jump = person->jump,
                              .soaked = person->soaked,
                              .footing = person->footing,
                              .presses = person->presses,
                              .facing = person->facing};
    }
    if (!walk->moved && !walk->blocked && !turned && !deck) {
        return;
    }
    if (deck || turned) {
        sw_quat_storef(sw_person_pose(job->model, (sw_v3){0}, forward).rotation, to->rotation);
    } else if (held) {
        memcpy(to->rotation, job->from->rotation, sizeof to->rotation);
    }
    to->spin[1] = deck ? deck->to->spin[1] : held || turned ? 0.0F : to->spin[1];
    sw_v3 origin =
        sw_v3_sub(walk->capsule.foot, sw_quat_rotate(sw_quat_loadf(to->rotation),
                                                     sw_v3_loadf(job->model->capsule.foot)));
    if (!deck && sw_v3_length(walk->velocity) == 0.0 &&
        sw_v3_distance(origin, sw_v3_load(job->from->position)) <= STILL) {
        origin = sw_v3_load(job->from->position);
    }
    sw_v3_store(origin, to->position);
    sw_v3_storef(sw_v3_limited(walk->velocity, 0.999 * SW_MAX_SPEED), to->velocity);
}

void sw_person_step(const sw_step *step, const sw_step_job *job, const sw_person_scene *around,
                    sw_person_touches *touches)
{
    if (touches) {
        touches->count = 0;
    }
    if (sw_step_is_lost(job->report)) {
        return;
    }
    sw_walk walk;
    walk.around = around;
    walk.touches = touches;
    begin(&walk, step, job);
    sw_person *person = walk.person;
    sw_v3 forward = sw_quat_rotate(sw_quat_loadf(job->from->rotation), ahead);
    const bool turned = read_channels(&walk, &forward);
    add_near_bodies(&walk);
    if (person->deck != 0 && walk.holder == SW_GROUND_OWNER) {
        sw_person_let_go(person);
    }
    const sw_v3 start = walk.capsule.foot;
    const sw_v3 outside = sw_v3_sub(sw_v3_loadf(job->to->velocity), walk.velocity);
    const sw_v3 knock = knock_of(&walk);
    walk.struck = !around->roped && sw_v3_dot(knock, knock) > 0.0;
    choose_motion(&walk, outside, knock);
    count_down(&person->grace, walk.dt);
    count_down(&person->jump, walk.dt);
    count_down(&person->soaked, walk.dt);
    add_near_people(&walk, start);
    sw_walk_move(&walk);
    /* One who is wedged between steep faces can jump out. */
    if (walk.blocked && walk.may_land && person->footing == SW_FOOTING_NONE && !job->to->wet &&
        sw_v3_distance(walk.velocity, sw_owner_velocity(&walk, walk.holder)) < -0.1 * outside.y) {
        person->grace = SW_JUMP_WAIT;
    }
    store_state(&walk, forward, turned, outside);
    job->to->mode = (uint8_t)sw_walk_mode(&walk);
    if (!sw_v3_within(sw_v3_load(job->to->position), SW_MAX_DISTANCE) ||
        !sw_v3_within(sw_v3_loadf(job->to->velocity), SW_MAX_SPEED)) {
        *job->to = *job->from;
        *person = (sw_person){0};
        job->report->events = 1U << SW_EVENT_LOST;
    }
}
