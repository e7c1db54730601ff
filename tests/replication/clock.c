#include "client/replica/clock.h"
#include "tests/replication/witness.h"
#include "tests/support/test.h"

enum { SEEDS = 4 };

typedef struct watched_clock {
    witness *w;
    sw_client *client;
    double server, render;
} watched_clock;

/* Gives the error in ticks, and requires that neither time runs backwards. The rig updates its
 * clients half a tick before the server's. */
static double run(watched_clock *clock, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        witness_tick(clock->w);
        const sw_replica *replica = sw_client_replica(clock->client);
        const double server = witness_ticks(sw_replica_server_time(replica));
        const double render = witness_ticks(sw_replica_render_time(replica));
        REQUIRE(server >= clock->server && render >= clock->render, "a time ran backwards");
        clock->server = server;
        clock->render = render;
    }
    return clock->server - ((double)sw_sim_tick(clock->w->rig->sim) - 0.5);
}

/* With an even seed, a freeze outlasts the connection. */
static watched_clock join(int seed)
{
    watched_clock clock = {
        .w = witness_create("bodies: [{model: buoy}]\n",
                            (rig_def){.seed = (uint64_t)seed, .network = NETWORK_POOR})};
    witness_run(clock.w, 1.0);
    sw_client_def def = sw_client_def_default();
    def.follow = SW_FOLLOW_BODIES;
    def.reconnect = true;
    def.timeout_ms = seed % 2 == 0 ? 5000 : 20000;
    clock.client = rig_join(clock.w->rig, &def);
    return clock;
}

TEST_LOOP(the_clock_is_within_a_tick_two_seconds_after_joining_and_stays_smooth, SEEDS)
{
    watched_clock clock = join(_i);
    ASSERT_NEAR(run(&clock, 120), 0.0, 1.0);
    for (int tick = 0; tick < 600; tick++) {
        const double render = clock.render;
        ASSERT_NEAR(run(&clock, 1), 0.0, 1.0);
        ASSERT_NEAR(clock.render - render, 1.0, 0.03);
    }
    witness_destroy(clock.w);
}

TEST_LOOP(the_clock_is_within_a_tick_two_seconds_after_the_client_froze_for_ten, SEEDS)
{
    watched_clock clock = join(_i);
    run(&clock, 180);
    clock.w->rig->frozen[0] = true;
    run(&clock, 600);
    clock.w->rig->frozen[0] = false;
    ASSERT_NEAR(run(&clock, 120), 0.0, 1.0);
    ck_assert_uint_eq(witness_check(clock.w, clock.client).equal, 1);
    witness_destroy(clock.w);
}

static bool joined(const sw_client *client)
{
    sw_connection connection;
    sw_client_connection(client, &connection);
    return connection.state == SW_CLIENT_JOINED;
}

/* The server's tick stands still meanwhile, and a client's clock cannot go back to it. Where the
 * connection was lost, the two seconds count from joining again. */
TEST_LOOP(the_clock_is_within_a_tick_two_seconds_after_the_server_froze_for_ten, SEEDS)
{
    watched_clock clock = join(_i);
    run(&clock, 180);
    clock.w->rig->server_frozen = true;
    run(&clock, 600);
    clock.w->rig->server_frozen = false;
    for (int tick = 0; !joined(clock.client); tick++) {
        REQUIRE(tick < 600, "the client did not join again");
        run(&clock, 1);
    }
    ASSERT_NEAR(run(&clock, 120), 0.0, 1.0);
    witness_destroy(clock.w);
}

TEST(the_clock_follows_a_route_that_has_become_slower)
{
    watched_clock clock = join(1);
    run(&clock, 240);
    network_set_conditions((network_conditions){.round_trip_ms = 400, .jitter_ms = 20});
    ASSERT_NEAR(run(&clock, 420), 0.0, 1.0);
    sw_replica_stats stats;
    sw_replica_statistics(sw_client_replica(clock.client), &stats);
    ASSERT_NEAR(stats.round_trip_ms, 400, 30);
    ck_assert_double_lt(clock.render, (double)stats.newest_tick);
    witness_destroy(clock.w);
}

TEST(one_late_snapshot_does_not_move_the_clock)
{
    sw_clock clock = {0};
    for (uint64_t tick = 600; tick < 900; tick += 6) {
        const double now = (double)tick / 60.0 + (tick == 894 ? 0.09 : 0.0);
        sw_clock_take(&clock, 60, now, tick, 0.0);
    }
    ASSERT_NEAR(clock.offset, 0.0, 1e-9);
}
