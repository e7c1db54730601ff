/* Hulls towed in calm water, against towing tanks and theory. */
#include "tests/body/lofting.h"

static double friction_line(double speed, double length)
{
    return 0.075 / pow(log10(speed * length / 1.14e-6) - 2.0, 2.0);
}

/* The force that holds a body at that velocity and heading, free to sink and trim. */
static double tow(tank *t, sw_v3 velocity, double seconds)
{
    const double mass = t->model->mass, rate = t->step.settings->tick_rate;
    const sw_v3 way = sw_v3_unit(velocity);
    double force = 0.0;
    sw_v3_storef(velocity, t->state.velocity);
    for (int i = tank_ticks(t, seconds); i > 0; i--) {
        const double lag = sw_v3_dot(sw_v3_sub(velocity, sw_v3_loadf(t->state.velocity)), way);
        force += 0.02 * mass * rate * lag;
        sw_v3_storef(sw_v3_scale(way, force + 0.3 * mass * rate * lag), t->load.force);
        tank_step(t);
        const sw_v3 side = sw_v3_cross(way, (sw_v3){0, 1, 0});
        const sw_v3 v = sw_v3_loadf(t->state.velocity);
        sw_v3_storef(sw_v3_along(v, side, -sw_v3_dot(v, side)), t->state.velocity);
        t->state.spin[1] = 0.0f;
    }
    return force;
}

static void check_total(const char *curve, tank *t, double length, double froude, double expected,
                        double tolerance)
{
    const double force = tow(t, (sw_v3){froude * sqrt(GRAVITY * length), 0, 0}, 30.0);
    tank_point(curve, froude, force, expected);
    ASSERT_NEAR(force / expected, 1.0, tolerance);
    tank_close(t);
}

/* The Iowa tank's residuary coefficients. */
TEST_LOOP(destroyer_model_meets_the_resistance_of_its_tank_test, 4)
{
    static const double cases[4][2] = {{0.19, 0.537}, {0.28, 0.907}, {0.34, 1.681}, {0.41, 4.025}};
    tank t = tank_with_destroyer(CALM, 3.048, "");
    if (t.model) {
        const double speed = cases[_i][0] * sqrt(GRAVITY * 3.048);
        const double coefficient = 1.03 * friction_line(speed, 3.048) + 1.0e-3 * cases[_i][1];
        check_total("destroyer-model", &t, 3.048, cases[_i][0],
                    coefficient * 500.0 * speed * speed * tank_wetted_area(&t), 0.25);
    }
}

TEST(destroyer_meets_about_a_hundred_kilonewtons_at_five_metres_a_second)
{
    tank t = tank_with_destroyer(CALM, 142.0, "");
    if (t.model) {
        check_total("destroyer", &t, 142.0, 5.0 / sqrt(GRAVITY * 142.0),
                    0.0025 * 500.0 * 25.0 * 3000.0, 0.25);
    }
}

/* The hull is 20 x 2 m and draws 1 m. Over its last 7 m it narrows to a transom 0.8 m wide, whose
 * face alone has the drag coefficient of a flat nose, 0.65, when it leads. */
TEST(transom_that_leads_has_the_drag_of_a_flat_face)
{
    double forces[2];
    for (int astern = 0; astern < 2; astern++) {
        tank t = tank_open(CALM, "shapes: [{convex: [[10, -1, 0], [10, 1, 0],"
                                 " [3, -1, 1], [3, 1, 1], [3, -1, -1], [3, 1, -1],"
                                 " [-3, -1, 1], [-3, 1, 1], [-3, -1, -1], [-3, 1, -1],"
                                 " [-10, -1, 0.4], [-10, 1, 0.4], [-10, -1, -0.4], [-10, 1, -0.4]"
                                 "]}], density: 0.5, center_of_mass: [-0.7, -0.7, 0]");
        forces[astern] = tow(&t, (sw_v3){astern ? -1.5 : 1.5, 0, 0}, 30.0);
        tank_close(&t);
    }
    const double pressure = 500.0 * 1.5 * 1.5, base = 0.3 * 0.8 * 0.8 / 2.0;
    tank_figure("%.0f N ahead and %.0f N astern", forces[0], forces[1]);
    ASSERT_NEAR((forces[1] - forces[0]) / ((0.65 * 0.8 - base) * pressure), 1.0, 0.2);
}

/* Michell's integral. */
TEST_LOOP(wigley_hull_meets_the_resistance_of_theory, 3)
{
    static const double cases[3][2] = {{0.25, 1.06}, {0.316, 1.83}, {0.4, 2.73}};
    tank t = tank_with(CALM, &wigley, -0.1, "");
    const double speed = cases[_i][0] * sqrt(GRAVITY * 3.0);
    const double coefficient = friction_line(speed, 3.0) + 1.0e-3 * cases[_i][1];
    check_total("wigley", &t, 3.0, cases[_i][0],
                coefficient * 500.0 * speed * speed * tank_wetted_area(&t), 0.25);
}

/* The Delft series gives residuary resistance for each 1,000 of weight. */
TEST_LOOP(yacht_meets_its_hull_speed, 5)
{
    static const double cases[5][2] = {
        {0.2, 0.79}, {0.3, 4.14}, {0.35, 9.07}, {0.4, 24.1}, {0.45, 55.4}};
    tank t = tank_with(CALM, &yacht, -0.2, "");
    ASSERT_NEAR(t.model->mass, 9200.0, 400.0);
    const double speed = cases[_i][0] * sqrt(GRAVITY * 10.0);
    const double friction =
        friction_line(speed, 10.0) * 500.0 * speed * speed * tank_wetted_area(&t);
    check_total("yacht", &t, 10.0, cases[_i][0],
                friction + 1.0e-3 * cases[_i][1] * t.model->mass * GRAVITY, 0.3);
}

#define PRISM                                                                                      \
    "shapes: [{convex: [[0, 0, 0], [0, 0.2813, 1.05], [0, 0.2813, -1.05], [0, 1, 1.05], [0, 1, "   \
    "-1.05],"                                                                                      \
    " [7, 0, 0], [7, 0.2813, 1.05], [7, 0.2813, -1.05], [7, 1, 1.05], [7, 1, -1.05]]}], mass: "    \
    "2000,"                                                                                        \
    " center_of_mass: [2.5, 0.5, 0], gyration: [0.7, 1.7, 1.7]"

/* Savitsky's method, for 15 degrees of deadrise, gives 18 m/s on 4.1 kN and 5 degrees at 8 m/s. */
TEST_LOOP(planing_prism_trims_and_runs_as_savitsky_says, 3)
{
    tank t = tank_in(test_world("tick_rate: %d\n" CALM "models: {it: {" PRISM "}}",
                                (const int[]){20, 60, 240}[_i]),
                     "it");
    t.state.position[1] = -0.3;
    tow(&t, (sw_v3){8, 0, 0}, 15.0);
    const double trim = asin(tank_axis(&t, (sw_v3){1, 0, 0}).y) * 360.0 / SW_TAU;
    t.load = (sw_load){.force = {4100, 0, 0}};
    tank_run(&t, 60.0);
    tank_figure("trim %.1f degrees at 8 m/s; %.1f m/s on 4.1 kN", trim, tank_speed(&t));
    ASSERT_NEAR(trim, 5.0, 2.0);
    ASSERT_NEAR(tank_speed(&t), 18.0, 0.15 * 18.0);
    tank_close(&t);
}

TEST_LOOP(ship_pushed_sideways_meets_the_drag_of_cross_flow, 2)
{
    tank t = _i ? tank_with_destroyer(CALM, 142.0, "") : tank_with(CALM, &merchant, -1.0, "");
    if (t.model) {
        const double profile = _i ? 142.0 * 6.15 : merchant.length * merchant.draft;
        const double coefficient = tow(&t, (sw_v3){0, 0, 0.5}, 120.0) / (500.0 * 0.25 * profile);
        tank_figure("a coefficient of %.2f", coefficient);
        ASSERT_NEAR(coefficient, 0.8, 0.2);
        tank_close(&t);
    }
}

TEST(box_costs_many_times_what_a_fine_hull_of_its_size_does)
{
    tank fine = tank_with(CALM, &wigley, -0.1, "");
    tank box = tank_open(
        CALM, "shapes: [{box: [3, 0.375, 0.3]}], density: 0.5, center_of_mass: [0, -0.12, 0]");
    const sw_v3 slowly = {0.25, 0, 0};
    const double area = 0.3 * 0.1875,
                 blunt = tow(&box, slowly, 30.0) - friction_line(0.25, 3.0) * 31.25 * 3.0 * 0.675;
    tank_figure("the box's pressure drag has a coefficient of %.2f", blunt / (31.25 * area));
    ASSERT_NEAR(blunt / (31.25 * area), 1.0, 0.2);
    ck_assert(tow(&fine, slowly, 30.0) < 0.2 * blunt);
    tank_close(&fine);
    tank_close(&box);
}
