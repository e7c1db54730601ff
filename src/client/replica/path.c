#include "client/replica/path.h"

#include <cglm/vec3.h>
#include <string.h>

#include "kernel/assert.h"
#include "net/snapshot/keyframe.h"

/* Over a longer gap the velocities at its ends say little, and a curve through them would swing. */
#define MAX_CURVE_SECONDS 1.0

const sw_path_knot *sw_path_point(const sw_path *path, uint32_t index)
{
    SW_ASSERT(index < path->count);
    return &path->points[(path->first + index) % SW_PATH_POINTS];
}

uint64_t sw_path_last_tick(const sw_path *path)
{
    return sw_path_point(path, path->count - 1)->tick;
}

void sw_path_add(sw_path *path, uint64_t tick, const sw_body_state *state, bool jumped,
                 double render)
{
    while (path->count > 0 && sw_path_last_tick(path) >= tick) {
        path->count--;
    }
    if (path->count == SW_PATH_POINTS) {
        const uint32_t second = (path->first + 1) % SW_PATH_POINTS;
        if ((double)path->points[second].tick > render) {
            path->points[(second + 1) % SW_PATH_POINTS].jumped |= path->points[second].jumped;
            path->points[second] = path->points[path->first];
        }
        path->first = second;
        path->count--;
    }
    sw_path_knot *point = &path->points[(path->first + path->count++) % SW_PATH_POINTS];
    point->tick = tick;
    point->jumped = jumped;
    point->carrier = state->carrier;
    memcpy(point->position, state->position, sizeof point->position);
    memcpy(point->rotation, state->rotation, sizeof point->rotation);
    memcpy(point->velocity, state->velocity, sizeof point->velocity);
    memcpy(point->spin, state->spin, sizeof point->spin);
    memcpy(point->deck_position, state->deck_position, sizeof point->deck_position);
    memcpy(point->deck_rotation, state->deck_rotation, sizeof point->deck_rotation);
}

/* A point's rotation after spinning on for `seconds`, which may be negative. */
static sw_quat spun(const sw_path_knot *point, double seconds)
{
    return sw_quat_turned(sw_quat_loadf(point->rotation),
                          sw_v3_scale(sw_v3_loadf(point->spin), seconds));
}

/* Velocities are those of the centre of mass, so that is what moves along a curve. */
static sw_v3 centre_of(const sw_path_knot *point, const sw_model *model)
{
    return sw_v3_add(
        sw_v3_load(point->position),
        sw_quat_rotate(sw_quat_loadf(point->rotation), sw_v3_load(model->center_of_mass)));
}

static void place(sw_body_state *state, const sw_model *model, sw_v3 centre, sw_quat rotation)
{
    sw_v3_store(sw_v3_sub(centre, sw_quat_rotate(rotation, sw_v3_load(model->center_of_mass))),
                state->position);
    sw_quat_storef(rotation, state->rotation);
}

static void stand_on(const sw_path_knot *point, sw_body_state *state)
{
    state->carrier = point->carrier;
    memcpy(state->position, point->position, sizeof point->position);
    memcpy(state->rotation, point->rotation, sizeof point->rotation);
    memcpy(state->velocity, point->velocity, sizeof point->velocity);
    memcpy(state->spin, point->spin, sizeof point->spin);
    memcpy(state->deck_position, point->deck_position, sizeof point->deck_position);
    memcpy(state->deck_rotation, point->deck_rotation, sizeof point->deck_rotation);
}

static void blend_vectors(const float a[3], const float b[3], double share, float out[3])
{
    glm_vec3_lerp((float *)a, (float *)b, (float)share, out); /* cglm only reads them */
}

/* A cubic Hermite curve, `share` of the way through a gap of `seconds`. */
static void curve(const sw_path_knot *a, const sw_path_knot *b, const sw_model *model,
                  double seconds, double share, sw_body_state *state)
{
    const double span = seconds <= MAX_CURVE_SECONDS ? seconds : 0.0;
    const double rest = 1.0 - share;
    const double eased = share * share * (3.0 - 2.0 * share);
    sw_v3 centre = sw_v3_lerp(centre_of(a, model), centre_of(b, model), eased);
    centre = sw_v3_along(centre, sw_v3_loadf(a->velocity), span * share * rest * rest);
    centre = sw_v3_along(centre, sw_v3_loadf(b->velocity), -span * share * share * rest);
    place(state, model, centre, sw_quat_blend(spun(a, span * share), spun(b, -span * rest), eased));
    blend_vectors(a->velocity, b->velocity, share, state->velocity);
    blend_vectors(a->spin, b->spin, share, state->spin);
    if (a->carrier != b->carrier) {
        state->carrier = 0;
    } else if (a->carrier != 0) {
        blend_vectors(a->deck_position, b->deck_position, share, state->deck_position);
        sw_quat_storef(
            sw_quat_blend(sw_quat_loadf(a->deck_rotation), sw_quat_loadf(b->deck_rotation), share),
            state->deck_rotation);
    }
}

void sw_path_sample(const sw_path *path, const sw_model *model, double tick, uint32_t tick_rate,
                    sw_body_state *state)
{
    uint32_t index = path->count - 1;
    while (index > 0 && (double)sw_path_point(path, index)->tick > tick) {
        index--;
    }
    const sw_path_knot *from = sw_path_point(path, index);
    const sw_path_knot *to = index + 1 < path->count ? sw_path_point(path, index + 1) : NULL;
    const double past = tick - (double)from->tick;
    stand_on(from, state);
    if (past <= 0.0) {
        return;
    }
    if (!to || to->jumped) {
        sw_coast(state, model, past / tick_rate);
    } else {
        const double gap = (double)(to->tick - from->tick);
        curve(from, to, model, gap / tick_rate, past / gap, state);
    }
}
