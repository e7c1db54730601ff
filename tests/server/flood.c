/* More queries than the ticks have room for. */
#include "tests/net/harbor.h"
#include "tests/net/raw.h"

enum { CROWD = 24 };

/* Each is estimated at 2.5 ms, and is 96 KiB. */
static sw_query largest_points(void)
{
    static const double points[3 * SW_MAX_QUERY_POINTS];
    sw_query query = sw_query_default(SW_QUERY_POINTS);
    query.numbers = points;
    query.count = SW_MAX_QUERY_POINTS;
    return query;
}

/* It is estimated at 1 ms, and is only a few bytes. */
static sw_query long_ray(sw_query_kind kind)
{
    static const double ray[] = {0, 50, 0, 10000, 50, 0};
    sw_query query = sw_query_default(kind);
    query.numbers = ray;
    query.count = 1;
    return query;
}

static test_rig *flooded_rig(rig_def def, const sw_query *query, int each)
{
    test_rig *rig = rig_create(harbor_world(""), def);
    const sw_client_def admin = harbor_def(SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    for (int i = 0; i < CROWD; i++) {
        rig_add(rig, &admin);
    }
    rig_run(rig, 0.5);
    for (int i = 0; i < CROWD * each; i++) {
        ASSERT_OK(sw_client_query(rig->clients[i % CROWD], query, NULL, &error));
    }
    return rig;
}

static int take_answers(sw_client *client)
{
    int count = 0;
    for (sw_reply reply; sw_client_next_reply(client, &reply); count++) {
        assert_done(reply);
    }
    return count;
}

TEST(clients_that_flood_take_turns_and_every_query_is_answered)
{
    enum { EACH = 5 };
    const sw_query query = largest_points();
    test_rig *rig = flooded_rig((rig_def){.sealed = true}, &query, EACH);
    int answered[CROWD] = {0};
    uint64_t before = 0;
    for (int ticks = 0, fewest = 0; fewest < EACH; ticks++) {
        rig_tick(rig);
        int most = 0;
        fewest = EACH;
        for (int i = 0; i < CROWD; i++) {
            answered[i] += take_answers(rig->clients[i]);
            fewest = answered[i] < fewest ? answered[i] : fewest;
            most = answered[i] > most ? answered[i] : most;
        }
        ck_assert_int_le(most - fewest, 2);
        const uint64_t total = sw_server_statistics(rig->server).queries;
        ck_assert(total - before <= 2 && ticks < 2 * CROWD * EACH);
        before = total;
    }
    ck_assert_uint_eq(refusals_of(rig, SW_QUERY_LIMITED), 0);
    rig_destroy(rig);
}

TEST(a_newcomer_is_answered_ahead_of_a_flood)
{
    const sw_query ray = long_ray(SW_QUERY_WATER_RAYS);
    test_rig *rig = flooded_rig((rig_def){0}, &ray, 8);
    sw_client *good = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_OBSERVER, 0);
    const uint64_t asked = sw_sim_tick(rig->sim);
    const sw_query status = sw_query_default(SW_QUERY_STATUS);
    assert_done(rig_query(rig, good, &status));
    ck_assert_uint_le(sw_sim_tick(rig->sim) - asked, 2);
    ck_assert_uint_lt(sw_server_statistics(rig->server).queries, CROWD * 8 / 2);
    rig_destroy(rig);
}

TEST(a_claim_that_waits_is_judged_by_when_it_came)
{
    const sw_query ray = long_ray(SW_QUERY_WATER_RAYS);
    test_rig *rig = flooded_rig((rig_def){0}, &ray, 0);
    sw_client *player = harbor_join(rig, SW_FOLLOW_BODIES, SW_ROLE_PLAYER, 7);
    rig_run(rig, 2);
    for (int i = 0; i < CROWD * 8; i++) {
        ASSERT_OK(sw_client_query(rig->clients[i % CROWD], &ray, NULL, &error));
    }
    rig_tick(rig);
    sw_query shot = long_ray(SW_QUERY_RAYS);
    shot.numbers = (const double[]){0, 50, 0, 45000, 50, 0};
    shot.when = SW_WHEN_SEEN;
    const sw_time seen = sw_replica_render_time(sw_client_replica(player));
    const sw_reply reply = rig_query(rig, player, &shot);
    assert_done(reply);
    ck_assert(reply.time.tick == seen.tick && reply.time.fraction == seen.fraction);
    ck_assert_uint_gt(sw_sim_tick(rig->sim) - seen.tick, 25); /* no link explains that much */
    rig_destroy(rig);
}

TEST(a_client_may_leave_while_its_queries_wait)
{
    const sw_query query = largest_points();
    test_rig *rig = flooded_rig((rig_def){.sealed = true}, &query, 2);
    rig_run(rig, 0.04);
    for (int i = 1; i < CROWD; i++) {
        rig_remove(rig, rig->clients[i]);
    }
    rig_run(rig, 0.3);
    ck_assert_int_eq(take_answers(rig->clients[0]), 2);
    ck_assert_uint_eq(sw_server_statistics(rig->server).clients, 1);
    rig_destroy(rig);
}

TEST(what_the_queue_has_no_room_for_is_refused_by_name)
{
    const sw_query ray = long_ray(SW_QUERY_WATER_RAYS);
    test_rig *rig = flooded_rig((rig_def){0}, &ray, 8);
    raw_client raw = raw_join(rig, SW_ROLE_ADMIN);
    sw_query small = ray;
    small.numbers = (const double[]){0, 50, 0, 1, 50, 0};
    for (int i = 0; i < 900; i++) {
        raw_ask(&raw, 1, &small);
    }
    raw_run(rig, &raw, 1.5);
    ck_assert_uint_gt(raw.refusals[SW_QUERY_LIMITED], 0);
    ck_assert_ptr_nonnull(strstr(raw.last_refusal.message, "waiting their turn"));
    ck_assert_uint_eq(raw.refusals[SW_QUERY_LIMITED] + raw.messages[sw_pb_ServerMessage_answer_tag],
                      900);
    raw_close(&raw);
    rig_destroy(rig);
}

/* By this, every large query takes 3 ms. */
static uint64_t slow_stopwatch(void)
{
    static uint64_t ns;
    return ns += 3000000;
}

TEST(a_tick_answers_fewer_queries_where_they_take_longer_than_estimated)
{
    const sw_query ray = long_ray(SW_QUERY_WATER_RAYS);
    uint64_t answered[2];
    for (int slow = 0; slow < 2; slow++) {
        test_rig *rig = flooded_rig((rig_def){.stopwatch = slow ? slow_stopwatch : NULL}, &ray, 4);
        for (int tick = 0; tick < 12; tick++) {
            rig_tick(rig);
        }
        answered[slow] = sw_server_statistics(rig->server).queries;
        rig_destroy(rig);
    }
    ck_assert_uint_ge(answered[0], 4 * 11);
    ck_assert_uint_le(answered[1], 12 * 5 / 3 + 1);
}

TEST(large_messages_that_come_together_are_taken_over_several_ticks_and_in_order)
{
    const sw_query query = largest_points();
    test_rig *rig = flooded_rig((rig_def){.sealed = true}, &query, 2);
    uint64_t taken = 0;
    for (int tick = 0; tick < 10; tick++) {
        rig_tick(rig);
        const uint64_t now = sw_server_statistics(rig->server).queries_delayed;
        ck_assert_uint_le(now - taken, 19); /* 50 MB a second, and a tick's worth saved up */
        taken = now;
    }
    ck_assert_uint_ge(taken, 2 * CROWD - 1); /* the first is answered on arrival */
    /* A sealed packet that is out of order ends its connection. */
    ck_assert_uint_eq(sw_server_statistics(rig->server).joins, CROWD);
    ck_assert_uint_eq(sw_server_statistics(rig->server).clients, CROWD);
    rig_destroy(rig);
}
