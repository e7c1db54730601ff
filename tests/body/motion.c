/* How bodies move in still water and in the air. */
#include "tests/body/tank.h"

typedef struct decay {
    double period, ratio;
} decay;

/* Over the first three swings of a body let go above its rest at y = 0. */
static decay measure_decay(tank *t, double drop)
{
    t->state.position[1] = drop;
    double crossings[4];
    double peaks[4] = {drop};
    for (int swing = 0; swing < 4;) {
        const double before = t->state.position[1];
        tank_step(t);
        const double now = t->state.position[1];
        peaks[swing] = fmax(peaks[swing], now);
        if (before > 0 && now <= 0) {
            crossings[swing++] = (double)t->step.tick + now / (before - now);
        }
        REQUIRE(t->step.tick < 10000, "it does not swing");
    }
    const double decrement = log(peaks[0] / peaks[3]) / 3;
    return (decay){(crossings[3] - crossings[0]) / 3 / t->step.settings->tick_rate,
                   decrement / hypot(SW_TAU, decrement)};
}

TEST(small_sphere_decays_as_in_the_tank_test_of_kramer)
{
    tank t = tank_open(CALM, "shapes: [{sphere: 0.15}], density: 0.5");
    const decay found = measure_decay(&t, 0.03);
    tank_figure("0.3 m sphere: period %.4f s, ratio %.3f", found.period, found.ratio);
    ASSERT_NEAR(found.period, 0.7561, 0.05 * 0.7561);
    ASSERT_NEAR(found.ratio, 0.105, 0.035);
    tank_close(&t);
}

TEST_LOOP(small_sphere_dropped_from_the_surface_swings_as_in_that_test, 3)
{
    static const double extrema[] = {-0.858, 0.670, -0.489, 0.369, -0.267};
    tank t = tank_in(test_world("tick_rate: %d\n" CALM
                                "models: {it: {shapes: [{sphere: 0.15}], density: 0.5}}",
                                60 << _i),
                     "it");
    t.state.position[1] = 0.15;
    for (int swing = 0; swing < 5; swing++) {
        double height = 0;
        do {
            height = t.state.position[1];
            tank_step(&t);
        } while (t.state.velocity[1] * extrema[swing] > 0);
        tank_point(_i == 0 ? "drop" : "finer-drop", swing + 1, height / 0.15, extrema[swing]);
        ASSERT_NEAR(height / 0.15, extrema[swing], 0.1);
    }
    tank_close(&t);
}

TEST_LOOP(large_sphere_decays_as_in_oes_task_10, 2)
{
    const char *mesh = _i ? test_data_path("hulls/oes_task10_sphere.obj") : "";
    if (!mesh) {
        return;
    }
    tank t = _i ? tank_open(CALM, "shapes: [{mesh: '%s', up: z}], density: 0.5", mesh)
                : tank_open(CALM, "shapes: [{sphere: 5}], density: 0.5");
    ASSERT_NEAR(t.model->center_of_mass[1], 0, 0.01);
    const decay found = measure_decay(&t, 1.0);
    tank_figure("10 m sphere: period %.3f s, ratio %.3f", found.period, found.ratio);
    ASSERT_NEAR(found.period, 4.35, 0.05 * 4.35);
    ASSERT_NEAR(found.ratio, 0.105, 0.035);
    tank_close(&t);
}

TEST(damping_of_one_settles_and_of_zero_keeps_bobbing)
{
    double left[2];
    for (int damping = 0; damping < 2; damping++) {
        tank t = tank_open(CALM, "shapes: [{box: [1.5, 0.5, 1.5]}], damping: %d", damping);
        left[damping] = exp(-5 * SW_TAU * measure_decay(&t, 0.02).ratio);
        tank_close(&t);
    }
    REQUIRE(left[0] > 0.7 && left[1] < 0.05, "five swings leave %g and %g", left[0], left[1]);
}

TEST_LOOP(deep_light_sphere_is_held_back_by_its_added_mass, 2)
{
    tank t = tank_open(CALM, "shapes: [{sphere: %g}], density: 0.1", _i ? 2.0 : 0.5);
    t.state.position[1] = -50;
    tank_step(&t);
    tank_figure("rises at %.2f m/s^2", t.state.velocity[1] * 60);
    ASSERT_NEAR(t.state.velocity[1] * 60, 14.715, 0.15);
    tank_close(&t);
}

TEST_LOOP(very_light_box_lands_without_rebounding, 4)
{
    static const int rates[] = {20, 30, 60, 240};
    tank t = tank_in(test_world("tick_rate: %d\n" CALM
                                "models: {it: {shapes: [{box: [1, 1, 1]}], mass: 1}}",
                                rates[_i]),
                     "it");
    t.state.position[1] = 1.5;
    double rebound = -1;
    bool landed = false;
    for (int i = tank_ticks(&t, 10); i > 0; i--) {
        tank_step(&t);
        landed = landed || t.state.wet;
        rebound = landed ? fmax(rebound, t.state.position[1] - 0.5) : rebound;
    }
    tank_figure("%d Hz: rebounds to %.4f m", rates[_i], rebound);
    REQUIRE(landed && rebound < 0.05, "it rebounds to %g m", rebound);
    ASSERT_NEAR(0.5 - t.state.position[1], 0.001, 1e-5);
    tank_close(&t);
}

TEST(dry_body_falls_freely_and_samples_nothing)
{
    tank t = tank_open(TWO_METRE_SEA, "shapes: [{box: [1, 2, 3]}]");
    t.state.position[1] = 100;
    tank_turn(&t, (sw_v3){1, 2, 3}, 50);
    tank_run(&t, 1);
    ASSERT_NEAR(t.state.velocity[1], -GRAVITY, 1e-4);
    ck_assert(t.state.position[0] == 0 && t.state.position[2] == 0);
    ck_assert(isnan(t.report.flotation.waterline) && t.report.flotation.water == 0);
    tank_close(&t);
}

static sw_v3 angular_momentum(const tank *t)
{
    const sw_quat axes =
        sw_quat_mul(sw_quat_loadf(t->state.rotation), sw_quat_loadf(t->model->principal_axes));
    const sw_v3 spin = sw_quat_unrotate(axes, sw_v3_loadf(t->state.spin));
    const float *m = t->model->moments;
    return sw_quat_rotate(axes, (sw_v3){spin.x * m[0], spin.y * m[1], spin.z * m[2]});
}

TEST(tumbling_body_keeps_its_angular_momentum_and_its_centre)
{
    tank t = tank_open("", "shapes: [{box: [1, 2, 3], at: [2, 0, 1]}]");
    t.state.gravity_scale = 0;
    sw_v3_storef((sw_v3){0.3, 2, 0.2}, t.state.spin);
    const sw_v3 before = angular_momentum(&t);
    tank_run(&t, 10);
    ASSERT_NEAR(sw_v3_distance(angular_momentum(&t), before) / sw_v3_length(before), 0, 0.03);
    ASSERT_NEAR(sw_v3_distance(sw_body_centre(t.model, &t.state), (sw_v3){2, 0, 1}), 0, 1e-4);
    tank_close(&t);
}

TEST(load_acts_through_the_mass_and_the_moments)
{
    tank t = tank_open("", "shapes: [{box: [1, 1, 1]}], mass: 6");
    t.load = (sw_load){.force = {12, 0, 0}, .torque = {0, 3, 0}};
    tank_run(&t, 1);
    ASSERT_NEAR(t.state.velocity[0], 2, 1e-4);
    ASSERT_NEAR(t.state.spin[1], 3, 1e-4);
    tank_close(&t);
}

TEST_LOOP(spinning_round_hull_comes_to_rest, 2)
{
    tank t = tank_open(CALM, "shapes: [%s]",
                       _i ? "{sphere: 0.4}" : "{cylinder: {radius: 0.6, height: 0.3}}");
    t.state.spin[1] = 10;
    tank_run(&t, 40);
    ASSERT_NEAR(tank_spin(&t), 0, 0.02);
    tank_close(&t);
}

/* The drag coefficient of a cube is 1.05 (Hoerner). */
TEST(heavy_cube_sinks_at_its_terminal_speed)
{
    tank t = tank_open(CALM, "shapes: [{box: [1, 1, 1]}], density: 2");
    t.state.position[1] = -10;
    tank_run(&t, 15);
    const double terminal = sqrt(2 * GRAVITY / 1.05);
    ASSERT_NEAR(-t.state.velocity[1], terminal, 0.05 * terminal);
    tank_close(&t);
}

TEST(forces_by_kind_add_up_to_the_step)
{
    tank t = tank_open("wind: {speed: 5}\n" TWO_METRE_SEA,
                       "shapes: [{box: [5, 1, 2]}], mass: 2000, "
                       "propellers: [{at: [-2, -0.7, 0], thrust: 3000}], "
                       "foils: [{at: [-2, -0.8, 0], area: 0.3, steer: 30}], "
                       "interiors: [{min: [0, -0.5, -0.5], max: [1, 0.5, 0.5], fill: 0.3}], "
                       "sails: [{at: [0, 3, 0], area: 10}]");
    t.state.controls = (sw_controls){{100, 50}};
    tank_run(&t, 5);
    sw_v3 total = {0};
    for (int kind = 0; kind < SW_FORCE_KIND_COUNT; kind++) {
        const sw_load part = tank_force(&t, (sw_force_kind)kind);
        const sw_v3 force = sw_v3_loadf(part.force);
        REQUIRE((sw_v3_length(force) > 0) == (kind != SW_FORCE_SWIMMING), "%s",
                sw_force_kind_name((sw_force_kind)kind));
        total = sw_v3_add(total, force);
    }
    const sw_v3 before = sw_v3_loadf(t.state.velocity);
    tank_step(&t);
    const sw_v3 change = sw_v3_sub(sw_v3_loadf(t.state.velocity), before);
    ASSERT_NEAR(sw_v3_distance(total, sw_v3_scale(change, 2000 * 60)), 0, 1.0);
    tank_close(&t);
}

TEST(only_dynamic_bodies_feel_forces)
{
    tank t = tank_open(CALM, "shapes: [{box: [1, 1, 1]}], density: 0.1");
    t.state.velocity[0] = 2;
    t.state.spin[1] = (float)(SW_PI / 2);
    for (int motion = SW_MOTION_DISABLED; motion > SW_MOTION_DYNAMIC; motion--) {
        t.state.motion = (uint8_t)motion;
        tank_run(&t, 1);
        ASSERT_NEAR(t.state.position[0], motion == SW_MOTION_KINEMATIC ? 2 : 0, 1e-9);
        ASSERT_NEAR(t.state.position[1], 0, 0);
        ASSERT_NEAR(t.report.flotation.submerged, motion == SW_MOTION_DISABLED ? 0 : 0.5, 1e-5);
    }
    ASSERT_NEAR(tank_axis(&t, (sw_v3){1, 0, 0}).z, -1, 1e-6);
    tank_close(&t);
}
