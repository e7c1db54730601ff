#include "tests/replication/scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/dmath.h"
#include "kernel/list.h"
#include "sim/access.h"
#include "tests/replication/witness.h"

enum { TICK_RATE = 60, BOATS = 8, TICKS_BETWEEN_LOOKS = 7 };

static const char drifting[] =
    "bodies:\n"
    "  - {model: crate, at: [-240, 0.5, -300], grid: {count: [40, 1, 25], step: 12}}\n";

/* The pen is far enough from the rest that nothing else is touched. */
static const char busy[] =
    "  wall_x: {shapes: [{box: [17, 8, 1]}]}\n"
    "  wall_z: {shapes: [{box: [1, 8, 17]}]}\n"
    "bodies:\n"
    "  - {model: crate, at: [-240, 0.5, -320], grid: {count: [36, 1, 25], step: 12}}\n"
    "  - {name: jostler, model: crate, at: [-5.4, 0.5, 14.6], grid: {count: [10, 1, 10], step: "
    "1.2}}\n"
    "  - {name: wall, model: wall_x, motion: static, at: [0, 0, 12.7], grid: {count: [1, 1, 2], "
    "step: 14.6}}\n"
    "  - {name: side, model: wall_z, motion: static, at: [-7.3, 0, 20], grid: {count: [2, 1, 1], "
    "step: 14.6}}\n"
    "  - {name: boat, model: boat, at: [-175, 0.5, 120], grid: {count: [8, 1, 1], step: 50}}\n";

static const char pen[] =
    "  wall_x: {shapes: [{box: [17, 8, 1]}]}\n"
    "  wall_z: {shapes: [{box: [1, 8, 17]}]}\n"
    "bodies:\n"
    "  - {name: jostler, model: crate, at: [-5.4, 0.5, 14.6], grid: {count: [10, 1, 8], step: "
    "1.2}}\n"
    "  - {name: wall, model: wall_x, motion: static, at: [0, 0, 12.7], grid: {count: [1, 1, 2], "
    "step: 12.2}}\n"
    "  - {name: side, model: wall_z, motion: static, at: [-7.3, 0, 20], grid: {count: [2, 1, 1], "
    "step: 14.6}}\n";

typedef SW_LIST_OF(float) error_list;

typedef struct scene {
    scene_def def;
    witness *w;
    sw_client *client;
    sw_body_id boats[BOATS];
    scene_figures figures;
    error_list errors, corner_errors;
} scene;

/* Each boat weaves in a circle, with its own rhythm. */
static void steer_boats(scene *s, uint64_t tick)
{
    for (int i = 0; s->def.kind == SCENE_BUSY && tick % 2 == 0 && i < BOATS; i++) {
        const double turns = (double)tick / TICK_RATE / (2.0 + 0.3 * i);
        sw_command command = sw_command_default(SW_COMMAND_CONTROLS);
        command.body = s->boats[i];
        command.as.controls.axes[SW_AXIS_THROTTLE] = (int8_t)(85 + 40 * sw_cos_turns(0.7 * turns));
        command.as.controls.axes[SW_AXIS_RUDDER] = (int8_t)(45 + 80 * sw_sin_turns(turns));
        if (i == 0 && s->def.steering && s->client) {
            sw_replica_steer(sw_client_replica(s->client), command.body, &command.as.controls,
                             NULL);
        } else {
            witness_command(s->w, &command);
        }
    }
}

static void tick_scene(scene *s)
{
    steer_boats(s, sw_sim_tick(s->w->rig->sim));
    witness_tick(s->w);
}

static void note_error(scene *s, const sw_drawn_body *drawn)
{
    const sw_replica *replica = sw_client_replica(s->client);
    const double error = witness_drawn_error(s->w, replica, drawn);
    const double corner_error = witness_corner_error(s->w, replica, drawn);
    if (!SW_LIST_PUSH(s->errors, isnan(error) ? INFINITY : (float)error) ||
        !SW_LIST_PUSH(s->corner_errors, isnan(corner_error) ? INFINITY : (float)corner_error)) {
        abort();
    }
}

static void look(scene *s)
{
    scene_figures *figures = &s->figures;
    uint32_t bodies = 0;
    sw_drawn_body drawn;
    for (size_t cursor = 0; sw_replica_next_body(sw_client_replica(s->client), &cursor, &drawn);) {
        const sw_body *truth = witness_body(s->w, drawn.body.id, drawn.tick);
        const bool equal = truth && witness_same_bits(&truth->state, &drawn.body.state);
        const bool drifts = drawn.body.name[0] == '\0';
        const bool moves = drawn.body.state.motion == SW_MOTION_DYNAMIC;
        bodies++;
        figures->looks += drifts;
        figures->equal += drifts && equal;
        figures->false_claims += (drawn.flags & SW_DRAWN_EXACT) && !equal;
        if (drifts == (s->def.kind == SCENE_DRIFTING) && moves &&
            !(drawn.flags & SW_DRAWN_STEERED)) {
            note_error(s, &drawn);
        }
    }
    figures->fewest_bodies = bodies < figures->fewest_bodies ? bodies : figures->fewest_bodies;
}

static uint64_t count_touches(const sw_event *events, size_t count)
{
    uint64_t touches = 0;
    for (size_t i = 0; i < count; i++) {
        touches += events[i].kind == SW_EVENT_CONTACT || events[i].kind == SW_EVENT_CONTACT_END;
    }
    return touches;
}

static void observe(scene *s, long ticks)
{
    const sw_replica *replica = sw_client_replica(s->client);
    sw_replica_stats stats = {0};
    for (long tick = 0; tick < ticks; tick++) {
        tick_scene(s);
        const sw_body_table table = sw_sim_table(s->w->rig->sim);
        for (uint32_t slot = 0; slot < table.slot_count; slot++) {
            s->figures.touching +=
                table.slots[slot].touching && table.states[slot].motion == SW_MOTION_DYNAMIC
                    ? 1.0 / (double)ticks
                    : 0.0;
        }
        size_t count;
        const sw_event *events = sw_sim_events(s->w->rig->sim, &count);
        s->figures.touches += count_touches(events, count);
        events = sw_replica_events(replica, &count);
        s->figures.touches_heard += count_touches(events, count);
        sw_replica_statistics(replica, &stats);
        const double behind =
            (double)stats.newest_tick - witness_ticks(sw_replica_render_time(replica));
        s->figures.most_behind = sw_max(s->figures.most_behind, behind / TICK_RATE);
        if (tick % TICKS_BETWEEN_LOOKS == 0) {
            look(s);
        }
    }
    s->figures.checks = stats.checks;
    s->figures.mismatches = stats.mismatches;
}

static void join(scene *s)
{
    sw_client_def def = sw_client_def_default();
    def.follow = SW_FOLLOW_BODIES;
    def.plain = s->def.plain;
    def.budget = s->def.budget;
    sw_client *client = rig_add(s->w->rig, &def);
    const double origin[3] = {0.0, 0.0, 0.0};
    sw_replica_look_from(sw_client_replica(client), origin, NULL);
    while (!sw_replica_ready(sw_client_replica(client)) && s->figures.join_seconds < 60.0) {
        tick_scene(s);
        s->figures.join_seconds += 1.0 / TICK_RATE;
    }
    s->client = client;
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Frees the list. */
static double take_p99(error_list *errors)
{
    double p99 = 0.0;
    if (errors->count > 0) {
        qsort(errors->at, errors->count, sizeof *errors->at, compare_floats);
        p99 = errors->at[errors->count * 99 / 100];
    }
    free(errors->at);
    return p99;
}

scene_figures scene_measure(scene_def def)
{
    static const char *const worlds[] = {
        [SCENE_DRIFTING] = drifting, [SCENE_BUSY] = busy, [SCENE_PEN] = pen};
    scene s = {.def = def, .figures.fewest_bodies = UINT32_MAX};
    s.w = witness_create(worlds[def.kind],
                         (rig_def){.seed = def.seed, .network = NETWORK_POOR, .sealed = true});
    for (int i = 0; def.kind == SCENE_BUSY && i < BOATS; i++) {
        char name[SW_NAME_SIZE];
        snprintf(name, sizeof name, "boat-%d", i + 1);
        s.boats[i] = witness_find(s.w, name);
    }
    join(&s);
    const uint64_t bytes_at_start = witness_bytes(s.client);
    if (def.kind == SCENE_DRIFTING) {
        sw_command weather = sw_command_default(SW_COMMAND_CHANGE_WATER);
        weather.as.change =
            (sw_change){SW_CHANGE_WEATHER, .over = 4, .water = "ocean", .sea = "chop"};
        witness_command(s.w, &weather);
    }
    observe(&s, lround(def.seconds * TICK_RATE));
    s.figures.kbit_per_second =
        (double)(witness_bytes(s.client) - bytes_at_start) * 8e-3 / def.seconds;
    s.figures.error_p99 = take_p99(&s.errors);
    s.figures.corner_error_p99 = take_p99(&s.corner_errors);
    witness_destroy(s.w);
    return s.figures;
}
