#include "tests/cross/cross.h"

#include <string.h>

#include "kernel/body/state.h"
#include "kernel/error.h"

static void place(const sw_world *world, const sw_spawn *spawn, sw_body_state *state)
{
    *state = sw_state_default(sw_world_find_model(world, spawn->model));
    memcpy(state->position, spawn->position, sizeof state->position);
    memcpy(state->rotation, spawn->rotation, sizeof state->rotation);
    memcpy(state->velocity, spawn->velocity, sizeof state->velocity);
    memcpy(state->spin, spawn->spin, sizeof state->spin);
    state->controls = spawn->controls;
    state->motion = (uint8_t)spawn->motion;
}

sw_status cross_open(const char *path, cross_scene *scene, sw_error *error)
{
    SW_TRY(sw_world_load(path, &scene->world, error));
    const sw_scene *placed = sw_world_scene(scene->world);
    if (placed->body_count > CROSS_MOST_BODIES) {
        return sw_fail(error, SW_LIMIT, "%s: it has over %d bodies", path, CROSS_MOST_BODIES);
    }
    scene->count = placed->body_count;
    for (size_t i = 0; i < scene->count; i++) {
        place(scene->world, &placed->bodies[i].spawn, &scene->bodies[i]);
    }
    return SW_OK;
}
