/* Bodies cross the inner edges of meshes, and the seams between boxes, without catching. */
#include "tests/sim/measure.h"
#include "tests/sim/slab.h"

#define REST_HEIGHT 0.25

/* Each has its top at y = 0, and a seam or many between x = -5 and 5. */
static const struct {
    const char *shapes, *bodies;
} floors[] = {
    {"{mesh: deck.obj}", "{model: floor, motion: static}"},
    {"{box: [6, 1, 12], at: [0, -0.5, 0]}", "{model: floor, motion: static, at: [-3, 0, 0]}, "
                                            "{model: floor, motion: static, at: [3, 0, 0]}"},
    {"{box: [6, 1, 12], at: [-3, -0.5, 0]}, {box: [6, 1, 12], at: [3, -0.5, 0]}",
     "{model: floor, motion: static}"},
};

enum { FLOOR_COUNT = sizeof floors / sizeof floors[0] };

static const char *const sliders[] = {
    "{box: [0.8, 0.5, 0.6]}",
    "{cylinder: {radius: 0.4, height: 0.5}}",
    "{convex: [[-0.5, -0.25, -0.5], [0.5, -0.25, -0.5], [0, -0.25, 0.5], [0, 0.25, 0]]}",
    "{capsule: {radius: 0.25, height: 1}, rotation: [0, 0, 1, 1]}",
};

static const char *const rollers[] = {
    "{sphere: 0.25}",
    "{cylinder: {radius: 0.25, height: 0.6}, rotation: [1, 0, 0, 1]}",
    "{capsule: {radius: 0.25, height: 1}, rotation: [1, 0, 0, 1]}",
};

/* Sends one of each shape across a floor, side by side, and checks that none is slowed or jolted.
 */
static void check_crossing(int test, const char *const *shapes, int count, sw_v3 velocity,
                           bool rolls)
{
    const int floor = test / TICK_RATE_COUNT;
    write_slab("deck.obj", &(slab){.half = 6.0, .cells = 60});
    sw_sim *sim = sim_of("tick_rate: %d\nmodels:\n  floor: {shapes: [%s]}\n"
                         "  0: &0 {shapes: [%s], mass: 50, friction: %d}\n"
                         "  1: {<<: *0, shapes: [%s]}\n  2: {<<: *0, shapes: [%s]}\n"
                         "  3: {<<: *0, shapes: [%s]}\nbodies: [%s]",
                         tick_rates[test % TICK_RATE_COUNT], floors[floor].shapes, shapes[0], rolls,
                         shapes[1], shapes[2], shapes[count - 1], floors[floor].bodies);
    static const char *const names[] = {"0", "1", "2", "3"};
    for (int i = 0; i < count; i++) {
        sw_command spawn =
            spawn_command(names[i], names[i], (sw_v3){-5.0, REST_HEIGHT, 2.03 * i - 4.0});
        sw_v3_storef(velocity, spawn.as.spawn.velocity);
        spawn.as.spawn.spin[2] = rolls ? (float)(-velocity.x / REST_HEIGHT) : 0.0f;
        give(sim, &spawn);
    }
    for (int tick = 0; tick < ticks_in(sim, 10.0 / velocity.x); tick++) {
        run_ticks(sim, 1);
        for (int i = 0; i < count; i++) {
            const sw_v3 at = position_of(sim, names[i]);
            const double jolt = sw_v3_distance(velocity_of(sim, names[i]), velocity);
            REQUIRE(fabs(at.y - REST_HEIGHT) < 0.003 && jolt < 0.02 * velocity.x,
                    "%s is at x = %g, y = %g with its velocity %g m/s off", shapes[i], at.x, at.y,
                    jolt);
        }
    }
    sw_sim_destroy(sim);
}

TEST_LOOP(shapes_slide_over_seams_without_catching, FLOOR_COUNT *TICK_RATE_COUNT)
{
    check_crossing(_i, sliders, 4, (sw_v3){5.0, 0.0, 0.7}, false);
}

TEST_LOOP(shapes_roll_over_seams_without_hopping, FLOOR_COUNT *TICK_RATE_COUNT)
{
    check_crossing(_i, rollers, 3, (sw_v3){5.0, 0.0, 0.0}, true);
}

TEST_LOOP(friction_stops_a_box_over_seams_in_the_distance_that_it_gives,
          FLOOR_COUNT *TICK_RATE_COUNT)
{
    const int floor = _i / TICK_RATE_COUNT;
    write_slab("deck.obj", &(slab){.half = 6.0, .cells = 60});
    sw_sim *sim =
        sim_of("tick_rate: %d\nmodels: {floor: {shapes: [%s], friction: 0.3},"
               " box: {shapes: [{box: [0.8, 0.2, 0.6]}], mass: 50, friction: 0.3}}\n"
               "bodies: [%s, {name: box, model: box, at: [-3, 0.1, 0.07],"
               " velocity: [5, 0, 0]}]",
               tick_rates[_i % TICK_RATE_COUNT], floors[floor].shapes, floors[floor].bodies);
    run_seconds(sim, 2.0);
    const sw_v3 rest = {-3.0 + 25.0 / (2.0 * 0.3 * GRAVITY), 0.1, 0.07};
    ASSERT_NEAR(sw_v3_distance(position_of(sim, "box"), rest), 0.0, 0.05);
    sw_sim_destroy(sim);
}

/* Level within 2 m of the middle, and rising from there. */
static double dish(double x, double z)
{
    return fmax(0.0, fmax(fabs(x), fabs(z)) - 2.0);
}

/* The crate rises with the dish from the start, and slips until friction has it up to speed. */
TEST_LOOP(kinematic_mesh_carries_a_crate_on_its_triangles, TICK_RATE_COUNT)
{
    write_slab("dish.obj", &(slab){.half = 4.0, .cells = 16, .top = dish});
    sw_sim *sim = sim_of("tick_rate: %d\nmodels: {dish: {shapes: [{mesh: dish.obj}]},"
                         " crate: {shapes: [{box: [0.6, 0.3, 0.6]}], mass: 20}}\n"
                         "bodies: [{name: dish, model: dish, motion: kinematic,"
                         " velocity: [2, 0.5, 0]},"
                         " {name: crate, model: crate, at: [0, 0.15, 0], velocity: [0, 0.5, 0]}]",
                         tick_rates[_i]);
    run_seconds(sim, 5.0);
    const sw_v3 at = position_on(sim, "crate", "dish");
    ASSERT_NEAR(at.x, -2.0 * 2.0 / (2.0 * 0.6 * GRAVITY), 0.02);
    ASSERT_NEAR(at.y, 0.15, 0.003);
    ASSERT_NEAR(sw_v3_distance(velocity_of(sim, "crate"), (sw_v3){2.0, 0.5, 0.0}), 0.0, 0.01);
    ASSERT_NEAR(sw_v3_distance(position_of(sim, "dish"), (sw_v3){10.0, 2.5, 0.0}), 0.0, 1.0e-4);
    sw_sim_destroy(sim);
}
