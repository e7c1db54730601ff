/* People who wander at random through a cluttered yard. Each is checked by the rays and points of
 * the scene queries, which share no code with its step. */
#include <stdio.h>

#include "kernel/geometry/trace.h"
#include "kernel/random.h"
#include "tests/sim/people/orders.h"
#include "tests/sim/slab.h"

enum { PEOPLE = 6, THINGS = 40 };

static double between(sw_random *random, double low, double high)
{
    return low + (high - low) * (double)(sw_random_next(random) >> 11) * 0x1p-53;
}

static double dunes(double u, double v)
{
    return 0.5 + 0.5 * sin(23 * u) * cos(17 * v + 9 * u);
}

static double crumpled(double x, double z)
{
    return 0.5 * sin(3 * x) * sin(4 * z + x);
}

static sw_sim *cluttered_yard(sw_random *random, int tick_rate)
{
    static const char *const models[] = {"block", "plank", "ball", "pipe",
                                         "drum",  "wedge", "sheet"};
    write_heightmap("dunes.r16", 33, dunes);
    write_slab("sheet.obj", &(slab){.half = 1.5, .cells = 8, .top = crumpled});
    char things[THINGS * 160];
    size_t used = 0;
    for (int i = 0; i < THINGS; i++) {
        double at[7];
        for (int k = 0; k < 7; k++) {
            at[k] = between(random, -1, 1);
        }
        const double tilt = i % 3 ? 1.0 : 0.0;
        used += (size_t)snprintf(things + used, sizeof things - used,
                                 "- {model: %s, motion: static, at: [%.3f, %.3f, %.3f],"
                                 " rotation: [%.3f, %.3f, %.3f, %.3f]}\n",
                                 models[i % 7], 7 * at[0], 0.8 + at[1], 7 * at[2], tilt * at[3],
                                 at[4], tilt * at[5], 1.1 + at[6]);
    }
    return sim_of(
        "tick_rate: %d\nwater: [{name: pool, kind: ocean, level: -0.2}]\n"
        "terrain: {heightmap: dunes.r16, min: [-10, -1, -10], max: [10, 1, 10]}\n"
        "models:\n  " SAILOR "\n"
        "  block: {shapes: [{box: [1.5, 0.6, 1]}, {box: [0.7, 0.6, 1], at: [0.4, 0.3, 0]}],"
        " ladders: [{bottom: [0.75, -1, 0], top: [0.75, 0.6, 0], side: [1, 0, 0]}]}\n"
        "  plank: {shapes: [{box: [4, 0.02, 0.6]}]}\n"
        "  ball: {shapes: [{sphere: 0.6}]}\n"
        "  pipe: {shapes: [{capsule: {radius: 0.05, height: 4}}]}\n"
        "  drum: {shapes: [{cylinder: {radius: 0.6, height: 1}}]}\n"
        "  wedge: {shapes: [{convex: [[-1, 0, -1], [1, 0, -1], [0, 0, 1.5], [0, 1.2, 0]]}]}\n"
        "  sheet: {shapes: [{mesh: sheet.obj}], hull: {box: 1}}\n"
        "bodies:\n- {model: sailor, at: [-3, 5, -2], grid: {count: [3, 1, 2], step: 3}}\n%s",
        tick_rate, things);
}

/* No ray from its axis meets a solid within its radius, less 1 cm. Nor does the way that it came.
 */
static void check_clear(const sw_sim *sim, sw_random *random, sw_v3 before, sw_v3 at)
{
    const sw_body_table table = sw_sim_table(sim);
    const sw_v3 origin = {at.x, at.y + 0.6 * (int)between(random, -1.99, 1.99), at.z};
    const sw_v3 way =
        sw_v3_unit((sw_v3){between(random, -1, 1), between(random, -1, 1), between(random, -1, 1)});
    const sw_trace_ray rays[2] = {{origin, way}, {before, sw_v3_unit(sw_v3_sub(at, before))}};
    const double lengths[2] = {0.29, sw_v3_distance(at, before)};
    for (uint32_t slot = PEOPLE; slot < table.slot_count; slot++) {
        const sw_frame frame = sw_frame_of(&table.states[slot]);
        const sw_model *model = table.slots[slot].model;
        for (int i = 0; i < 2 && sw_v3_distance(frame.origin, at) < 4.0; i++) {
            REQUIRE(lengths[i] == 0.0 ||
                        sw_trace_model(model, sw_trace_ray_to_local(frame, rays[i])).distance >
                            lengths[i],
                    "at tick %d one is %s a %s", (int)sw_sim_tick(sim), i ? "through" : "in",
                    model->def->name);
        }
    }
    const sw_v3 point = sw_v3_along(origin, way, 0.29);
    REQUIRE(point.y >
                sw_terrain_height(sw_world_terrain(sw_sim_world(sim)), point.x, point.z, NULL),
            "at tick %d one is in the ground", (int)sw_sim_tick(sim));
}

static void change_mind(sw_sim *sim, sw_random *random, sw_body_id id, sw_v3 at)
{
    sw_command command = sw_command_default(SW_COMMAND_CONTROLS);
    int8_t *axes = command.as.controls.axes;
    command.body = id;
    axes[SW_AXIS_MOVE_X] = (int8_t)sw_clamp(between(random, -150, 150) - 20 * at.x, -127, 127);
    axes[SW_AXIS_MOVE_Z] = (int8_t)sw_clamp(between(random, -150, 150) - 20 * at.z, -127, 127);
    axes[SW_AXIS_MOVE_Y] = (int8_t)(SW_AXIS_FULL * (int)between(random, -1.3, 1.99));
    axes[SW_AXIS_THROTTLE] = between(random, 0, 1) < 0.5 ? SW_AXIS_FULL : 0;
    give(sim, &command);
}

TEST_LOOP(wanderers_are_never_in_a_solid_never_lost_and_never_launched, full_size() ? 150 : 6)
{
    sw_random random = {(uint64_t)_i + 1};
    const int rate = tick_rates[_i % TICK_RATE_COUNT];
    sw_sim *sim = cluttered_yard(&random, rate);
    sw_v3 places[PEOPLE];
    double walked[PEOPLE] = {0}, highest_held[PEOPLE];
    for (int tick = 0; tick < 30 * rate; tick++) {
        for (int i = 0; i < PEOPLE; i++) {
            const sw_body_table table = sw_sim_table(sim);
            places[i] = sw_v3_load(table.states[i].position);
            const sw_person *person = &table.slots[i].extension->person;
            if (tick == 0 || person->footing != SW_FOOTING_NONE || person->grace > 0 ||
                table.states[i].wet) {
                highest_held[i] = places[i].y;
            }
            if (between(&random, 0, rate) < 2) {
                change_mind(sim, &random, table.slots[i].id, places[i]);
            }
        }
        run_ticks(sim, 1);
        ck_assert_uint_eq(sw_sim_table(sim).body_count, PEOPLE + THINGS);
        for (int i = 0; i < PEOPLE; i++) {
            const sw_body_state *state = &sw_sim_table(sim).states[i];
            const sw_v3 at = sw_v3_load(state->position);
            check_clear(sim, &random, places[i], at);
            walked[i] += sw_v3_distance(at, places[i]);
            /* A running jump up a steep face may turn all its speed into height. */
            REQUIRE(at.y - highest_held[i] < 0.6 + 25 / (2 * GRAVITY) + 0.05, "one was launched");
            REQUIRE(hypotf(state->velocity[0], state->velocity[2]) < 10.0, "one was flung");
        }
    }
    for (int i = 0; i < PEOPLE; i++) {
        REQUIRE(walked[i] > 10.0, "one got stuck after %g m", walked[i]);
    }
    sw_sim_destroy(sim);
}
