/* Where bodies come to rest in still water. */
#include "tests/body/tank.h"

static const double densities[] = {0.1, 0.5, 0.9};
static const char *const masses[] = {"", ", mass: 1", ", mass: 1000000"};

TEST_LOOP(box_rides_at_its_density_whatever_its_mass, 18)
{
    const double density = densities[_i % 3];
    const double height = _i < 9 ? 0.25 : 1.0;
    tank t = tank_open("water: [{name: sea, kind: ocean, density: 1025}]\n",
                       "shapes: [{box: [%g, %g, %g]}], density: %g%s", 4 * height, height,
                       3 * height, density, masses[_i / 3 % 3]);
    t.state.position[1] = height;
    tank_turn(&t, (sw_v3){1, 0, 2}, 5);
    tank_run(&t, 30);
    ASSERT_NEAR(t.report.flotation.submerged, density, 0.001 * density);
    ASSERT_NEAR(0.5 - t.state.position[1] / height, density, 0.001 * density);
    ASSERT_NEAR(t.report.flotation.waterline, 0, 0);
    ASSERT_NEAR(tank_tilt(&t), 0, 0.05);
    tank_close(&t);
}

TEST(box_with_only_a_mass_displaces_real_water)
{
    tank t = tank_open("water: [{name: sea, kind: ocean, density: 1250}]\n",
                       "shapes: [{box: [2, 0.5, 2]}], mass: 1000");
    tank_run(&t, 20);
    ASSERT_NEAR(t.report.flotation.submerged, 0.4, 1e-4);
    tank_close(&t);
}

TEST_LOOP(sphere_rests_at_the_draft_of_its_cap, 9)
{
    static const double cases[][2] = {{0.1, 0.195800}, {0.25, 0.326352}, {0.5, 0.5}};
    static const double radii[] = {0.15, 1.0, 3.0};
    const double radius = radii[_i / 3];
    tank t = tank_open("tick_rate: 30\n" CALM, "shapes: [{sphere: %g}], density: %g", radius,
                       cases[_i % 3][0]);
    tank_turn(&t, (sw_v3){1, 2, 3}, 40.0 * _i);
    tank_run(&t, 40);
    const double draft = cases[_i % 3][1];
    tank_figure("sphere draws %.5f", 0.5 - t.state.position[1] / (2 * radius));
    ASSERT_NEAR(0.5 - t.state.position[1] / (2 * radius), draft, 0.005 * draft);
    tank_close(&t);
}

TEST_LOOP(square_bar_rests_at_the_heel_that_its_density_gives, 6)
{
    static const double cases[][2] = {{0.1, 0.0}, {0.25, 26.565}, {0.5, 45.0}};
    const double side = _i < 3 ? 0.2 : 1.0;
    tank t = tank_open(CALM, "shapes: [{box: [%g, %g, %g]}], density: %g", 8 * side, side, side,
                       cases[_i % 3][0]);
    t.state.position[1] = side * (0.5 - cases[_i % 3][0]);
    tank_turn(&t, (sw_v3){1, 0, 0}, 3);
    tank_run(&t, 60);
    tank_figure("bar heels %.2f degrees", tank_tilt(&t));
    ASSERT_NEAR(tank_tilt(&t), cases[_i % 3][1], 0.5);
    tank_close(&t);
}

TEST_LOOP(overlapping_shapes_lift_by_their_union, 3)
{
    static const struct {
        const char *shapes;
        double volume;
    } cases[] = {
        {"{box: [1, 1, 1]}, {sphere: 0.4}", 1.0},
        {"{box: [1, 1, 1]}, {box: [1, 1, 1], at: [0.5, 0, 0]}", 1.5},
        {"{box: [1, 1, 1]}, {box: [3, 3, 3], sensor: true}", 1.0},
    };
    tank t = tank_open(CALM, "shapes: [%s], mass: 100", cases[_i].shapes);
    t.state.position[1] = -900;
    ASSERT_NEAR(tank_force(&t, SW_FORCE_PRESSURE).force[1] / (1000 * GRAVITY), cases[_i].volume,
                1e-4);
    tank_close(&t);
}

TEST(barge_sinks_with_its_cargo_and_rises_without)
{
    tank t = tank_open(CALM, "shapes: [{box: [8, 1, 4]}], mass: 4000");
    static const double stages[][2] = {{0, 0.125}, {6000, 0.1875}, {0, 0.125}};
    for (int i = 0; i < 3; i++) {
        t.state.mass = (float)stages[i][0];
        tank_run(&t, 20);
        ASSERT_NEAR(0.5 - t.state.position[1], stages[i][1], 1e-4);
    }
    tank_close(&t);
}

TEST(flooding_sinks_a_model_that_states_a_density)
{
    tank t = tank_open(CALM, "shapes: [{box: [2, 0.5, 2]}], density: 0.25, mass: 100");
    t.state.mass = 200;
    tank_run(&t, 20);
    ASSERT_NEAR(t.report.flotation.submerged, 0.5, 1e-3);
    t.state.mass = 500;
    tank_run(&t, 20);
    ck_assert(t.state.position[1] < -5 && t.report.flotation.submerged == 1);
    tank_close(&t);
}

TEST(gravity_scale_scales_weight_alone)
{
    tank t = tank_open(CALM, "shapes: [{box: [2, 0.5, 2]}], density: 0.5");
    t.state.gravity_scale = 0.5F;
    tank_run(&t, 20);
    ASSERT_NEAR(t.report.flotation.submerged, 0.25, 1e-3);
    tank_close(&t);
}

/* tan(heel) (GM + BM tan^2(heel) / 2) = the shift of the centre of mass, for a wall-sided hull. */
TEST(off_centre_mass_heels_a_barge_as_the_wall_sided_formula_says)
{
    tank t = tank_open(CALM, "shapes: [{box: [12, 2, 4]}], density: 0.5, "
                             "center_of_mass: [0, 0, 0.15]");
    tank_run(&t, 60);
    const double tangent = tan(tank_tilt(&t) * SW_PI / 180);
    const double bm = 16.0 / 12.0;
    ASSERT_NEAR(tangent * (bm - 0.5 + 0.5 * bm * tangent * tangent), 0.15, 5e-4);
    ck_assert(tank_axis(&t, (sw_v3){0, 0, 1}).y < 0);
    tank_close(&t);
}

TEST(shape_turned_within_its_model_floats_as_the_shape_does)
{
    tank t = tank_open(CALM, "shapes: [{box: [1.6, 0.3, 1], at: [3, 1, -2], "
                             "rotation: [0.2, 0.4, 0.1, 0.889]}], density: 0.4");
    tank_run(&t, 40);
    const sw_quat within = sw_quat_unit((sw_quat){0.2, 0.4, 0.1, 0.889});
    ASSERT_NEAR(fabs(tank_axis(&t, sw_quat_rotate(within, (sw_v3){0, 1, 0})).y), 1, 1e-5);
    ASSERT_NEAR(sw_body_centre(t.model, &t.state).y, 0.03, 1e-4);
    tank_close(&t);
}

TEST_LOOP(cargo_through_the_solver_sinks_a_barge_by_its_weight, 2)
{
    tank t =
        tank_open(_i ? "tick_rate: 20\n" CALM : CALM, "shapes: [{box: [8, 1, 4]}], mass: 4000");
    const float cargo = 2000;
    const float dt = 1.0F / (float)t.step.settings->tick_rate;
    t.state.position[1] = 0.375;
    for (int i = tank_ticks(&t, 20); i > 0; i--, t.step.tick++) {
        const sw_body_state from = t.state;
        const sw_step_job job = {
            .model = t.model, .from = &from, .to = &t.state, .report = &t.report};
        sw_inertia inertia;
        sw_step_with_inertia(&t.step, &job, 1, &(sw_inertia *){&inertia});
        double give = 0.0; /* the change of heave for each unit of impulse */
        for (int k = 0; k < SW_FREEDOMS; k++) {
            give += (double)inertia.inverse_root[1][k] * inertia.inverse_root[1][k];
        }
        const double cargo_speed = from.velocity[1] - GRAVITY * dt;
        const double speed =
            (t.state.velocity[1] + give * cargo * cargo_speed) / (1.0 + give * cargo);
        sw_step_replace_motion(&job,
                               (sw_frame){{0, from.position[1] + speed * dt, 0}, {0, 0, 0, 1}},
                               (sw_twist){.linear.y = speed});
    }
    ASSERT_NEAR(0.5 - t.state.position[1], 0.1875, 1e-4);
    tank_close(&t);
}
