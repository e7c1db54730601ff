/* Bodies in waves, currents and at the water's edge. */
#include "kernel/water/probe.h"
#include "tests/body/tank.h"

/* The pressure force on one face of a box, from the unfiltered water at `side` squared points. */
static sw_v3 dense_face_force(const tank *t, const double size[3], int face, int side)
{
    const int axis = face / 2;
    const double sign = face % 2 ? 1 : -1;
    double heads = 0;
    for (int i = 0; i < side * side; i++) {
        const int row = i / side;
        double at[3];
        at[axis] = sign * size[axis] / 2;
        at[(axis + 1) % 3] = ((i % side + 0.5) / side - 0.5) * size[(axis + 1) % 3];
        at[(axis + 2) % 3] = ((row + 0.5) / side - 0.5) * size[(axis + 2) % 3];
        sw_probe probe = {0};
        sw_probe_answer water;
        sw_v3_store(sw_v3_add(sw_v3_load(t->state.position), tank_axis(t, sw_v3_load(at))),
                    probe.point);
        sw_water_probe(t->step.water, (sw_time){t->step.tick, 0}, &probe, 1, &water);
        heads += probe.point[1] < water.elevation ? water.head - probe.point[1] : 0;
    }
    const double area = size[0] * size[1] * size[2] / size[axis];
    return sw_v3_scale(tank_axis(t, (sw_v3){axis == 0, axis == 1, axis == 2}),
                       -sign * 1000 * GRAVITY * area * heads / (side * side));
}

TEST_LOOP(fitted_water_gives_the_force_of_dense_sampling_within_two_percent, 11)
{
    static const double boxes[][4] = {{1, 1, 1, 0.5},   {1, 1, 1, 0.1},       {2, 0.5, 2, 0.4},
                                      {6, 1, 2, 0.3},   {8, 1, 4, 0.125},     {30, 5, 8, 0.1},
                                      {3, 0.5, 3, 0.2}, {2.5, 0.4, 0.6, 0.3}, {12, 1, 5, 0.15},
                                      {16, 2, 16, 0.1}, {4.5, 1, 1.5, 0.15}};
    const double *box = boxes[_i];
    tank t = tank_open(TWO_METRE_SEA, "shapes: [{box: [%g, %g, %g]}], density: %g", box[0], box[1],
                       box[2], box[3]);
    double worst = 0;
    tank_run(&t, 10);
    for (int moment = 0; moment < 20; moment++) {
        tank_run(&t, 0.9);
        sw_v3 dense = {0};
        for (int face = 0; face < 6; face++) {
            dense = sw_v3_add(dense, dense_face_force(&t, box, face, 24));
        }
        const sw_load fitted = tank_force(&t, SW_FORCE_PRESSURE);
        worst = fmax(worst, sw_v3_distance(sw_v3_loadf(fitted.force), dense) / sw_v3_length(dense));
    }
    tank_figure("%g x %g x %g m at %g: %.2f%% from dense sampling", box[0], box[1], box[2], box[3],
                100 * worst);
    ASSERT_NEAR(worst, 0, 0.02);
    tank_close(&t);
}

/* Each sea is 2 m high. */
static void assert_one_path(const char *sea, const char *model)
{
    tank tanks[3];
    for (int i = 0; i < 3; i++) {
        tanks[i] =
            tank_in(test_world("tick_rate: %d\n%smodels: {it: {%s}}", 30 << i, sea, model), "it");
    }
    double worst = 0;
    for (int tenth = 0; tenth < 100; tenth++) {
        for (int i = 0; i < 3; i++) {
            tank_run(&tanks[i], 0.1);
        }
        for (int i = 0; i < 3; i++) {
            worst = fmax(worst, sw_v3_distance(sw_v3_load(tanks[i].state.position),
                                               sw_v3_load(tanks[(i + 1) % 3].state.position)));
        }
    }
    tank_figure("%s: paths part by %.3f m", model, worst);
    ASSERT_NEAR(worst, 0, 0.05 * 2);
    for (int i = 0; i < 3; i++) {
        tank_close(&tanks[i]);
    }
}

TEST_LOOP(hull_takes_one_path_at_any_tick_rate, 4)
{
    static const char *const models[] = {
        "shapes: [{box: [1, 0.5, 1]}]", "shapes: [{sphere: 0.4}], density: 0.3",
        "shapes: [{box: [6, 1, 2]}], mass: 3000", "shapes: [{box: [8, 1, 4]}], mass: 4000"};
    assert_one_path(TWO_METRE_SEA, models[_i]);
}

/* A steep wave shows any slip that comes of the step alone. */
TEST_LOOP(hull_rides_a_steep_wave_alike_at_any_tick_rate, 8)
{
    static const char *const seas[] = {
        SEA("waves: [{length: 20, amplitude: 1, phase: 90, choppiness: 0}]"),
        SEA("waves: [{length: 20, amplitude: 1, phase: 90, choppiness: 1}]")};
    static const char *const models[] = {
        "shapes: [{box: [1, 0.5, 1]}]", "shapes: [{sphere: 0.4}], density: 0.3",
        "shapes: [{box: [6, 1, 2]}], mass: 3000",
        "shapes: [{box: [3, 0.3, 3]}], mass: 260, pontoon_preset: raft"};
    assert_one_path(seas[_i / 4], models[_i % 4]);
}

TEST_LOOP(waves_too_short_for_a_hull_do_not_move_it, 6)
{
    /* The last three are as long as the hull's grid and facets are fine. */
    static const double lengths[] = {2, 1.7, 3.125, 5, 6.25, 12.5};
    tank t = tank_in(
        test_world(SEA("waves: [{length: %g, amplitude: 0.05}]") "models: {it: "
                                                                 "{shapes: [{box: [100, 10, 20]}], "
                                                                 "mass: 10000000}}",
                   lengths[_i]),
        "it");
    for (int i = tank_ticks(&t, 15); i > 0; i--) {
        tank_step(&t);
        ASSERT_NEAR(t.state.position[1], 0, 0.001);
    }
    ASSERT_NEAR(t.report.flotation.submerged, 0.5, 1e-4);
    tank_close(&t);
}

/* A small body that floats moves as the water that it displaces would have. */
TEST_LOOP(body_orbits_with_a_long_wave, 5)
{
    static const char *const models[] = {"shapes: [{box: [1, 0.5, 1]}]",
                                         "shapes: [{box: [4, 0.5, 3]}]", "shapes: [{sphere: 0.3}]",
                                         "shapes: [{box: [1, 0.5, 1]}], pontoon_preset: raft",
                                         "shapes: [{box: [4, 0.5, 3]}], pontoon_preset: raft"};
    tank t = tank_open(SEA("waves: [{period: 8, amplitude: 1, choppiness: 1}]"), "%s", models[_i]);
    t.state.position[1] = 1;
    t.state.velocity[0] = tank_water(&t).velocity[0];
    tank_run(&t, 24);
    const double start = t.state.position[0];
    for (int i = tank_ticks(&t, 8); i > 0; i--) {
        tank_step(&t);
        const sw_sample water = tank_water(&t);
        ASSERT_NEAR(t.state.position[1], water.height, 0.015);
        ASSERT_NEAR(t.state.velocity[0], water.velocity[0], 0.04);
        if (_i != 2) {
            ASSERT_NEAR(tank_axis(&t, (sw_v3){0, 1, 0}).x, water.normal[0], 0.01);
        }
    }
    ASSERT_NEAR(t.state.position[0], start, 0.15);
    tank_close(&t);
}

TEST_LOOP(body_of_any_density_rides_a_steep_sea_at_the_slowest_tick, 15)
{
    static const char *const models[] = {
        "shapes: [{box: 0.05}]", "shapes: [{box: 1}]", "shapes: [{box: [5, 0.6, 2]}]",
        "shapes: [{box: [1, 0.3, 1]}], pontoon_preset: raft", "shapes: [{box: 1}], float: column"};
    static const double densities[] = {0.001, 0.03, 0.7};
    tank t = tank_open("tick_rate: 20\n" SEA("spectrum: jonswap, height: 4, period: 7"),
                       "%s, density: %g", models[_i % 5], densities[_i / 5]);
    t.state.position[1] = 3;
    tank_run(&t, 10);
    for (int i = tank_ticks(&t, 60); i > 0; i--) {
        tank_step(&t);
        /* A light body leaps from the sharpest crests. */
        ASSERT_NEAR(t.state.position[1], tank_water(&t).height, 0.5 + t.model->radius);
        ck_assert(tank_speed(&t) < 15);
    }
    tank_close(&t);
}

TEST_LOOP(deep_body_barely_feels_the_waves_above, 2)
{
    tank t = tank_open(SEA("waves: [{length: 40, amplitude: 2}]"),
                       "shapes: [{box: %d}], density: 1", _i ? 5 : 1);
    t.state.position[1] = -60;
    tank_run(&t, 12);
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(t.state.position), (sw_v3){0, -60, 0}), 0, 0.05);
    ASSERT_NEAR(tank_tilt(&t), 0, 0.5);
    tank_close(&t);
}

/* Drag goes as the square of the slip, so a long hull takes minutes to get the last of its speed.
 */
TEST_LOOP(current_carries_a_hull_without_turning_it, 2)
{
    tank t = tank_open("water: [{name: sea, kind: ocean, current: [2, 0]}]\n",
                       "shapes: [{box: [%s]}]", _i ? "6, 1, 2" : "1, 0.5, 1");
    tank_run(&t, 40);
    ASSERT_NEAR(tank_axis(&t, (sw_v3){1, 0, 0}).z, 0, 0.05);
    tank_run(&t, _i ? 440 : 50);
    ASSERT_NEAR(sw_v3_distance(sw_v3_loadf(t.state.velocity), (sw_v3){2, 0, 0}), 0, 0.005);
    tank_close(&t);
}

#define HIGH_POOL                                                                                  \
    "{name: pool, kind: pool, level: 10, bed: 8, outline: [[-50, -9], [0, -9], [0, 9], [-50, 9]]"

TEST_LOOP(body_past_a_lip_gets_no_lift_and_falls, 3)
{
    static const char *const modes[] = {"hull", "column", "pontoons, pontoon_preset: sphere"};
    tank t = tank_open("water: [{name: sea, kind: ocean}, " HIGH_POOL ", current: [2, 0]}]\n",
                       "shapes: [{box: [0.5, 0.2, 0.5]}], float: %s", modes[_i]);
    sw_v3_store((sw_v3){-20, 10, 0}, t.state.position);
    while (t.state.position[0] <= 0 && t.step.tick < 2000) {
        tank_step(&t);
    }
    const uint64_t lip = t.step.tick;
    while (t.state.position[1] > 1 && t.step.tick < 2000) {
        ck_assert(tank_force(&t, SW_FORCE_PRESSURE).force[1] == 0);
        tank_step(&t);
    }
    ASSERT_NEAR((double)(t.step.tick - lip), sqrt(2 * 9 / GRAVITY) * 60, 2);
    tank_close(&t);
}

TEST_LOOP(long_hull_over_an_edge_is_lifted_only_where_there_is_water, 2)
{
    tank t = tank_open(_i ? "water: [" HIGH_POOL "}]\n"
                          : "water: [{name: sea, kind: ocean}, " HIGH_POOL "}]\n",
                       "shapes: [{box: [12, 1, 3]}], density: 0.5");
    sw_v3_store((sw_v3){-3, 10, 0}, t.state.position);
    const sw_load pressure = tank_force(&t, SW_FORCE_PRESSURE);
    const double weight = t.model->mass * GRAVITY;
    ASSERT_NEAR(pressure.force[1] / weight, 0.75, 0.02);
    ASSERT_NEAR(pressure.force[0] / weight, 0, 1e-4);
    ASSERT_NEAR(pressure.torque[2] / weight, -0.75 * 1.5, 0.1);
    tank_close(&t);
}

TEST(boat_goes_over_a_fall_bow_first_and_floats_below)
{
    tank t = tank_open("water: [{name: sea, kind: ocean}, " HIGH_POOL ", current: [3, 0]}]\n",
                       "shapes: [{box: [6, 1, 2]}], density: 0.3");
    sw_v3_store((sw_v3){-20, 10.2, 0}, t.state.position);
    while (t.state.position[1] > 7 && t.step.tick < 2000) {
        tank_step(&t);
        ck_assert(t.state.position[1] < 10.3);
    }
    ck_assert(tank_axis(&t, (sw_v3){1, 0, 0}).y < -0.2);
    tank_run(&t, 40);
    ASSERT_NEAR(t.state.position[1], 0.2, 0.01);
    tank_close(&t);
}

TEST_LOOP(bound_body_falls_through_other_water, 2)
{
    tank t = tank_open("water: [{name: sea, kind: ocean}, " HIGH_POOL "}]\n",
                       "shapes: [{box: [%s]}]", _i ? "6, 1, 2" : "1, 0.5, 1");
    sw_v3_store((sw_v3){-20, 11, 0}, t.state.position);
    tank_run(&t, 20);
    ASSERT_NEAR(t.state.position[1], 10, 0.01);
    t.state.water = sw_water_find(t.step.water, "sea");
    tank_run(&t, 30);
    ASSERT_NEAR(t.state.position[1], 0, 0.01);
    ck_assert(t.report.flotation.water == t.state.water);
    tank_close(&t);
}
