#include "kernel/random.h"
#include "tests/sim/scene.h"

static double ground_at(const sw_sim *sim, sw_v3 at)
{
    const double column[2] = {at.x, at.z};
    sw_sample sample;
    sw_water_columns(sw_world_water(sw_sim_world(sim)), (sw_time){0}, 0, column, 1, &sample);
    return sample.bed;
}

static double rough(double u, double v)
{
    sw_random random = {(uint64_t)(u * 1000.0) * 1009 + (uint64_t)(v * 1000.0)};
    return sw_random_between(&random, 0.0, 1.0);
}

static double beach(double u, double v)
{
    (void)v;
    return u;
}

/* Cells are oblong and rough, so that swapped axes or the other diagonal would be far out. Some of
 * the balls fall beyond the heightmap's edge. */
TEST(balls_touch_the_ground_where_the_query_says_it_is)
{
    write_heightmap("rough.r16", 17, rough);
    sw_sim *sim = sim_of("terrain: {heightmap: rough.r16, min: [900000, -1, -16],"
                         " max: [900048, 0, 16]}\n"
                         "models: {ball: {shapes: [{sphere: 0.05}], mass: 1}}\n"
                         "bodies: [{model: ball, at: [899994.3, 0.3, -20.4],"
                         " grid: {count: [9, 1, 9], step: [7.1, 1, 5.3]}}]");
    size_t seen = 0;
    for (int tick = 0; tick < 60; tick++) {
        run_ticks(sim, 1);
        size_t count;
        const sw_contact *contacts = sw_sim_contacts(sim, &count);
        for (size_t i = 0; i < count; i++, seen++) {
            ck_assert_uint_eq(contacts[i].bodies[1], 0);
            REQUIRE(contacts[i].normal[1] > 0.0f, "the ground pushes downwards");
            /* The point is on the ball or on the ground, which overlap a little at impact. */
            const sw_v3 at = sw_v3_load(contacts[i].position);
            ASSERT_NEAR(at.y, ground_at(sim, at), tick < 45 ? 0.04 : 0.02);
        }
    }
    ck_assert_uint_gt(seen, 1000);
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        const sw_v3 at = sw_v3_load(body.state.position);
        ck_assert_double_gt(at.y - ground_at(sim, at), 0.03);
    }
    sw_sim_destroy(sim);
}

TEST(boat_runs_aground_where_the_water_is_as_shallow_as_its_draft)
{
    write_heightmap("beach.r16", 33, beach);
    sw_sim *sim =
        sim_of("terrain: {heightmap: beach.r16, min: [-32, -3.2, -32], max: [32, 3.2, 32]}\n"
               "water: [{name: ocean, kind: ocean, current: [0.5, 0]}]\n"
               "models: {boat: {shapes: [{box: [4, 1, 2]}], density: 0.5}}\n"
               "bodies: [{name: boat, model: boat, at: [-10, 0, 3], velocity: [0.5, 0, 0]}]");
    for (int tick = 0; !slot_of(sim, "boat").touching; tick++) {
        REQUIRE(tick < 1200, "it never touches");
        run_ticks(sim, 1);
    }
    const sw_v3 bow = sw_v3_add(position_of(sim, "boat"), (sw_v3){2.0, 0.0, 0.0});
    ASSERT_NEAR(ground_at(sim, bow), -0.5, 0.005);
    run_ticks(sim, 600);
    ASSERT_NEAR(position_of(sim, "boat").x + 2.0, bow.x, 0.4);
    ASSERT_NEAR(state_of(sim, "boat").velocity[0], 0.0, 0.01);
    sw_sim_destroy(sim);
}

static const char *const shots[] = {"0, -100, 0", "70, -70, 10", "99, -10, 0"};

TEST_LOOP(fast_ball_does_not_pass_through_the_terrain, 6)
{
    write_heightmap("rough.r16", 33, rough);
    sw_sim *sim = sim_of("terrain: {heightmap: rough.r16, min: [-32, -1, -32], max: [32, 0, 32]}\n"
                         "models: {ball: {shapes: [{sphere: %g}], mass: 1}}\n"
                         "bodies: [{model: ball, at: [-30, 1, -30], velocity: [%s],"
                         " grid: {count: [1, 12, 3], step: [1, 0.31, 17.3]}}]",
                         _i < 3 ? 0.05 : 0.1, shots[_i % 3]);
    for (int tick = 0; tick < 45; tick++) {
        run_ticks(sim, 1);
        sw_body body;
        for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
            const sw_v3 at = sw_v3_load(body.state.position);
            REQUIRE(at.y > ground_at(sim, at), "ball %zu is %g m under at tick %d", cursor,
                    ground_at(sim, at) - at.y, tick);
        }
    }
    ck_assert_uint_eq(sw_sim_statistics(sim).bodies, 36);
    sw_sim_destroy(sim);
}

TEST(boat_in_deep_water_never_reaches_the_solver)
{
    write_heightmap("beach.r16", 33, beach);
    sw_sim *sim =
        sim_of("terrain: {heightmap: beach.r16, min: [-32, -3.2, -32], max: [32, 3.2, 32]}\n" CALM
               "models: {" BARGE "}\nbodies: [{model: barge, at: [-12, 0.375, 0]}]");
    run_ticks(sim, 30);
    ck_assert(sw_sim_can_save(sim));
    ck_assert_uint_eq(sw_sim_statistics(sim).bodies_in_solver, 0);
    sw_sim_destroy(sim);
}
