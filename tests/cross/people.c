/* Steps people among other bodies in the order that the server and its clients do. Nothing else
 * collides, so no solver is needed. */
#include "tests/cross/cross.h"

#include <xxhash.h>

#include "kernel/error.h"
#include "kernel/person/person.h"
#include "kernel/random.h"

enum { STEPS = 450, FIRST_TURN = 90, TURN_EVERY = 20 };
enum { ON_DECK, ON_GROUND, ON_LADDER, ON_LEDGE, IN_AIR, WADING, SWIMMING, WAY_COUNT };

static const char *const ways[WAY_COUNT] = {"stood on a deck",
                                            "stood on the ground",
                                            "climbed a ladder",
                                            "climbed a ledge",
                                            "jumped",
                                            "waded",
                                            "swam"};

/* Its ID is 1 + its index. */
typedef struct body {
    const sw_model *model;
    sw_body_state from, to;
    sw_extension extension, next_extension;
    sw_load load;
    sw_step_report report;
} body;

static void turn(body *person, sw_random *random)
{
    sw_controls controls = {0};
    controls.axes[SW_AXIS_MOVE_X] = (int8_t)sw_random_between(random, -127, 127);
    controls.axes[SW_AXIS_MOVE_Y] = (int8_t)sw_random_between(random, -60, 127);
    controls.axes[SW_AXIS_MOVE_Z] = (int8_t)sw_random_between(random, -127, 127);
    controls.axes[SW_AXIS_THROTTLE] = (int8_t)sw_random_between(random, 0, 40);
    sw_person_note_controls(person->model, &person->from.controls, &controls, &person->extension);
    person->from.controls = controls;
}

static void put_on_deck(body *bodies, body *person)
{
    const sw_person *state = &person->extension.person;
    if (state->deck != 0) {
        body *deck = &bodies[state->deck - 1];
        sw_person_follow(person->model, state, deck->model, &deck->from, &person->from);
        sw_person_weigh(state, deck->model, &deck->from, &deck->load);
    }
}

static void walk(const cross_scene *scene, const body *bodies, size_t index, const sw_step *step,
                 const sw_step_job *job)
{
    sw_obstacle obstacles[CROSS_MOST_BODIES];
    sw_person_scene around = {
        .self = index + 1, .terrain = sw_world_terrain(scene->world), .obstacles = obstacles};
    for (size_t i = 0; i < scene->count; i++) {
        const body *other = &bodies[i];
        const bool person = other->model->walks;
        if (i != index &&
            sw_person_heeds(job->model, job->from, other->model, &other->from, false)) {
            obstacles[around.obstacle_count++] = (sw_obstacle){i + 1, other->model, &other->from,
                                                               person ? NULL : &other->to, person};
        }
    }
    sw_person_step(step, job, &around, NULL);
}

static void note_ways(const body *person, bool seen[WAY_COUNT])
{
    const sw_person *state = &person->next_extension.person;
    seen[state->deck ? ON_DECK : ON_GROUND] |= state->footing == SW_FOOTING_GROUND;
    seen[ON_LADDER] |= state->footing == SW_FOOTING_LADDER;
    seen[ON_LEDGE] |= state->footing == SW_FOOTING_LEDGE;
    seen[IN_AIR] |= state->footing == SW_FOOTING_NONE && person->to.velocity[1] > 2;
    seen[WADING] |= person->to.mode == SW_MODE_WADING && state->footing == SW_FOOTING_GROUND;
    seen[SWIMMING] |= person->to.mode == SW_MODE_SWIMMING;
}

static void take_step(const cross_scene *scene, body *bodies, uint64_t tick, bool seen[WAY_COUNT])
{
    const sw_step step = {sw_world_water(scene->world), sw_world_settings(scene->world), tick};
    sw_step_job jobs[CROSS_MOST_BODIES];
    for (size_t i = 0; i < scene->count; i++) {
        body *each = &bodies[i];
        put_on_deck(bodies, each);
        jobs[i] = (sw_step_job){each->model,   &each->from,      &each->load,          &each->to,
                                &each->report, &each->extension, &each->next_extension};
    }
    sw_step_bodies(&step, jobs, scene->count);
    for (size_t i = 0; i < scene->count; i++) {
        if (bodies[i].model->walks) {
            walk(scene, bodies, i, &step, &jobs[i]);
            note_ways(&bodies[i], seen);
        }
    }
}

sw_status cross_hash_people(const cross_scene *scene, uint64_t *hash, sw_error *error)
{
    static body bodies[CROSS_MOST_BODIES];
    for (size_t i = 0; i < scene->count; i++) {
        const sw_model *model = sw_world_model(scene->world, scene->bodies[i].model);
        bodies[i] = (body){model, scene->bodies[i], .extension = sw_extension_default(model)};
    }
    sw_random random = {1};
    bool seen[WAY_COUNT] = {0};
    for (uint64_t tick = 0; tick < STEPS; tick++) {
        take_step(scene, bodies, tick, seen);
        for (body *each = bodies; each < bodies + scene->count; each++) {
            uint8_t packed[SW_BODY_MAX_BYTES];
            const size_t size = sw_body_pack(&each->to, &each->next_extension, packed);
            *hash = XXH3_64bits_withSeed(packed, size, *hash);
            each->from = each->to;
            each->extension = each->next_extension;
            each->load = (sw_load){0};
            if (each->model->walks && tick >= FIRST_TURN && tick % TURN_EVERY == 0) {
                turn(each, &random);
            }
        }
    }
    for (size_t i = 0; i < WAY_COUNT; i++) {
        if (!seen[i]) {
            return sw_fail(error, SW_INVALID, "nobody %s", ways[i]);
        }
    }
    return SW_OK;
}
