/* The broad phase of rewound queries, against a twin simulation that looks at every body. */
#include "kernel/random.h"
#include "sim/rewind/queries.h"
#include "sim/state.h"
#include "tests/sim/scene.h"

static sw_sim *crowd(void)
{
    return sim_of("rewind: 0.25\nwater: [{name: ocean, kind: ocean, level: -3}]\n"
                  "models: {" CRATE ", pier: {shapes: [{box: [400, 1, 6]}], mass: 1000000},"
                  " sub: {shapes: [{box: [6, 4, 4]}], density: 0.9,"
                  " interiors: [{min: [-2, -1.5, -1], max: [2, 1.5, 1]}]}}\n"
                  "bodies:\n"
                  "- {model: crate, at: [-50, 0, -50], motion: kinematic,"
                  " grid: {count: [10, 1, 10], step: [10, 1, 10]}}\n"
                  "- {model: crate, at: [-50, 0, -50], motion: kinematic}\n" /* for ties */
                  "- {model: crate, at: [999000, 0, -999000], motion: kinematic}\n");
}

static sw_v3 random_vector(sw_random *random, double across, double up)
{
    const double x = sw_random_between(random, -across, across);
    const double y = sw_random_between(random, -up, up);
    return (sw_v3){x, y, sw_random_between(random, -across, across)};
}

static sw_command random_command(sw_random *random, const sw_sim *sim)
{
    static const char *const models[] = {"crate", "crate", "sub", "pier"};
    static const double speeds[] = {0.0, 3.0, 30.0, 550.0};
    const sw_v3 at = random_vector(random, 60.0, 3.0);
    const double speed = speeds[sw_random_next(random) % 4];
    const sw_v3 velocity = random_vector(random, speed, speed / 50.0);
    const uint64_t choice = sw_random_next(random) % 8;
    if (choice < 2) {
        sw_command spawn = spawn_command(models[sw_random_next(random) % 4], "", at);
        spawn.as.spawn.motion =
            sw_random_next(random) % 8 ? SW_MOTION_KINEMATIC : SW_MOTION_DISABLED;
        sw_v3_storef(velocity, spawn.as.spawn.velocity);
        return spawn;
    }
    sw_command command = sw_command_default(choice < 4 ? SW_COMMAND_REMOVE : SW_COMMAND_PLACE);
    const sw_body_table table = sw_sim_table(sim);
    while (command.body == 0) {
        command.body = table.slots[sw_random_next(random) % table.slot_count].id;
    }
    if (choice >= 4) {
        command.as.place = (sw_place){.spin = {0.0F, 2.0F},
                                      .teleport = choice == 4,
                                      .set = SW_PLACE_VELOCITY | SW_PLACE_SPIN |
                                             (choice < 6 ? SW_PLACE_POSITION : 0)};
        sw_v3_store(at, command.as.place.position);
        sw_v3_storef(velocity, command.as.place.velocity);
    }
    return command;
}

enum { MOST_HITS = 256 };

/* It passes near a body that there was, so that the fast and the far are asked about too. */
static size_t ask(const sw_sim *sim, sw_random random, sw_hit hits[MOST_HITS])
{
    const uint64_t oldest = sw_sim_oldest_tick(sim);
    sw_time time = {oldest + sw_random_next(&random) % (sim->tick - oldest + 1), 0};
    time.fraction = time.tick < sim->tick ? (uint16_t)sw_random_next(&random) : 0;
    sw_past_body target;
    while (!sw_sim_past_body_in(
        sim, time, (uint32_t)sw_random_next(&random) % sim->bodies.slot_count, &target)) {
    }
    const sw_v3 near = sw_v3_add(sw_v3_load(target.position), random_vector(&random, 0.7, 0.7));
    const sw_v3 run = random_vector(&random, 80.0, 4.0);
    double from[3], to[3];
    sw_v3_store(sw_v3_sub(near, run), from);
    sw_v3_store(sw_v3_add(near, run), to);
    const float radius = (float)sw_random_between(&random, 0.1, 15.0);
    const sw_volume volume = {{near.x, near.y, near.z}, .radius = radius};
    const uint64_t kind = sw_random_next(&random) % 4;
    size_t count = 1;
    ASSERT_OK(kind == 0   ? sw_sim_raycast(sim, time, from, to, 0, hits, &error)
              : kind == 1 ? sw_sim_test_point(sim, time, volume.at, 0, hits, &error)
              : kind == 2 ? sw_sim_sweep(sim, time, from, to, radius / 5.0F, 0, hits, &error)
                          : sw_sim_overlap(sim, time, &volume, 0, hits, MOST_HITS, &count, &error));
    return count;
}

/* A scan goes by the balls too, so they are held to the poses themselves. */
static void require_one_ball_for_each_body(const sw_sim *sim, sw_time time)
{
    const sw_instant instant = sw_history_instant(&sim->history, time);
    int balls[1024] = {0};
    size_t cursor = 0;
    for (const sw_past_ball *ball;
         (ball = sw_past_balls_next(&sim->history.balls, time.tick, &cursor));) {
        const sw_pose_span *span = sw_instant_span(&instant, ball->slot);
        REQUIRE(span && ball->slot < SW_COUNT(balls), "slot %u has a ball and no body", ball->slot);
        const sw_v3 at = sw_instant_position(&instant, span);
        REQUIRE(sw_v3_distance(at, sw_v3_loadf(ball->centre)) + span->reach < ball->radius,
                "slot %u is out of its ball", ball->slot);
        balls[ball->slot]++;
    }
    for (uint32_t slot = 0; slot < sim->bodies.slot_count; slot++) {
        const sw_pose_span *span = sw_instant_span(&instant, slot);
        REQUIRE(balls[slot] == (span && !span->disabled), "slot %u has %d", slot, balls[slot]);
    }
}

TEST_LOOP(answers_are_those_of_a_scan_through_spawns_removals_jumps_and_pauses, 2)
{
    sw_sim *sim = crowd(), *twin = crowd();
    sw_random random = {(uint64_t)_i};
    int indexed = 0, struck = 0;
    for (int tick = 0; tick < (full_size() ? 5000 : 300); tick++) {
        for (int i = 0; i < 3 && tick % 4 == 0; i++) {
            const sw_command command = random_command(&random, sim);
            give(sim, &command);
            give(twin, &command);
        }
        run_ticks(sim, 1);
        run_ticks(twin, 1);
        require_one_ball_for_each_body(sim, (sw_time){sim->tick - 1, UINT16_MAX});
        require_one_ball_for_each_body(sim, (sw_time){sw_sim_oldest_tick(sim), 0});
        /* One pause is shorter than the window, and one longer. */
        const bool paused = (tick % 150 >= 50 && tick % 150 < 60) || tick % 150 >= 130;
        for (int i = 0; i < 24 && !paused; i++) {
            const sw_random seed = {sw_random_next(&random)};
            sw_hit found[MOST_HITS], expected[MOST_HITS];
            indexed += sw_sim_rewind_load(sim).scanned == 0;
            twin->past_index->demand = 0;
            const size_t count = ask(twin, seed, expected);
            REQUIRE(ask(sim, seed, found) == count &&
                        memcmp(found, expected, count * sizeof *found) == 0,
                    "query %d of tick %d differs", i, tick);
            struck += count > 0 && found[0].body != 0;
        }
    }
    ck_assert(!twin->past_index->started);
    ck_assert_int_gt(indexed, 5000);
    ck_assert_int_gt(struck, 3000);
    sw_sim_destroy(sim);
    sw_sim_destroy(twin);
}

TEST(the_index_waits_for_demand_and_does_not_grow_as_bodies_travel)
{
    sw_sim *sim =
        sim_of("models: {" CRATE "}\nbodies: [{model: crate, motion: kinematic,"
               " velocity: [300, 0, 20], grid: {count: [10, 1, 10], step: [10, 1, 10]}}]");
    const sw_past_index *index = sim->past_index;
    size_t entries = 0, nodes = 0;
    for (int tick = 0; tick < 1200; tick++) {
        run_ticks(sim, 1);
        sw_hit hit;
        if (tick >= 200 || tick % 70 == 0) {
            ASSERT_OK(
                sw_sim_test_point(sim, (sw_time){sim->tick, 0}, (double[3]){0}, 0, &hit, &error));
        }
        REQUIRE(tick >= 200 || !index->started, "a query now and then has started it");
        entries = tick == 500 ? index->tree.entries.count : entries;
        nodes = tick == 500 ? index->tree.nodes.count : nodes;
    }
    ck_assert(index->started && sw_sim_rewind_load(sim).followed == 0);
    ck_assert_uint_eq(index->tree.entries.count, entries);
    ck_assert_uint_lt(index->tree.nodes.count, 2 * nodes);
    run_ticks(sim, 20);
    ck_assert_int_ne(sw_past_index_backlog(index, &sim->history), 0);
    sw_sim_destroy(sim);
}
