#include <stdio.h>

#include "client/client.h"
#include "kernel/error.h"
#include "kernel/random.h"
#include "net/query_codec.h"
#include "sim/access.h"
#include "tests/net/harbor.h"
#include "tests/net/raw.h"

static double *random_numbers(size_t count, size_t per_item)
{
    sw_random random = {5};
    double *numbers = calloc(count * per_item, sizeof *numbers);
    REQUIRE(numbers, "out of memory");
    for (size_t i = 0; i < count * per_item; i++) {
        const bool is_y = per_item != 2 && i % 3 == 1;
        numbers[i] =
            is_y ? sw_random_between(&random, -3, 3) : sw_random_between(&random, -50, 200);
    }
    return numbers;
}

static void answer_locally(const sw_water *water, sw_time time, const sw_query *query, void *out)
{
    const double *at = query->numbers;
    switch (query->kind) {
    case SW_QUERY_HEIGHTS:
        sw_water_heights(water, time, 0, at, query->count, out);
        break;
    case SW_QUERY_COLUMNS:
        sw_water_columns(water, time, 0, at, query->count, out);
        break;
    case SW_QUERY_POINTS:
        sw_water_points(water, time, 0, at, query->count, out);
        break;
    case SW_QUERY_DISPLACE:
        sw_water_displace(water, time, 0, at, query->count, out);
        break;
    case SW_QUERY_IMMERSIONS:
        sw_water_immersions(water, time, 0, at, query->count, 0.3f, 1.8f, out);
        break;
    case SW_QUERY_WATER_RAYS:
        sw_water_raycast(water, time, 0, at, query->count, out);
        break;
    default:
        sw_water_wave_bounds(water, time, 0, at, query->count, out);
    }
}

TEST_LOOP(a_large_batch_gets_the_librarys_bits_at_one_past_tick, SW_QUERY_WAVE_BOUNDS)
{
    test_rig *rig = harbor_rig(ROUGH, true);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_OBSERVER, 0);
    sw_query query = sw_query_default((sw_query_kind)(_i + 1));
    const sw_query_type *type = sw_query_type_of(query.kind);
    query.count = 2 * type->most + 7;
    double *numbers = random_numbers(query.count, type->numbers);
    query.numbers = numbers;
    query.ago = 6;
    query.time.fraction = 12345;
    query.radius = 0.3f;
    query.height = 1.8f;
    const sw_reply reply = rig_query(rig, client, &query);
    assert_done(reply);
    ck_assert(reply.count == query.count && reply.time.fraction == 12345 && !reply.provisional);
    ck_assert_uint_eq(sw_server_statistics(rig->server).queries, 3);
    void *expected = calloc(query.count, type->answer->size);
    answer_locally(sw_world_water(sw_sim_world(rig->sim)), reply.time, &query, expected);
    ck_assert(memcmp(reply.answers, expected, query.count * type->answer->size) == 0);
    free(expected);
    free(numbers);
    rig_destroy(rig);
}

TEST(costly_rays_are_answered_a_few_at_a_time)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_OBSERVER, 0);
    double rays[10][6];
    for (int i = 0; i < 10; i++) {
        memcpy(rays[i], (const double[]){0, 50, -i, 7000, -5, -i}, sizeof rays[i]);
    }
    sw_query query = sw_query_default(SW_QUERY_WATER_RAYS);
    query.numbers = rays[0];
    query.count = 10;
    const sw_reply reply = rig_query(rig, client, &query);
    ck_assert(reply.count == 10 && sw_server_statistics(rig->server).queries == 5);
    sw_hit expected[10];
    answer_locally(sw_world_water(sw_sim_world(rig->sim)), reply.time, &query, expected);
    ck_assert_mem_eq(reply.answers, expected, sizeof expected);
    rig_destroy(rig);
}

TEST(a_query_is_answered_on_arrival_with_no_tick)
{
    test_rig *rig = harbor_rig((network_conditions){0}, false);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    rig_run(rig, 1);
    sw_query query = sw_query_default(SW_QUERY_COLUMNS);
    query.numbers = (const double[]){0, 0, 120, 120};
    query.count = 2;
    query.ago = 6;
    ASSERT_OK(sw_client_query(client, &query, NULL, &error));
    ASSERT_OK(sw_client_update(client, network_now_ns(), &error));
    sw_core_service(rig->server, rig_now());
    ASSERT_OK(sw_client_update(client, network_now_ns(), &error));
    sw_reply reply;
    ck_assert(sw_client_next_reply(client, &reply));
    ck_assert_uint_eq(reply.time.tick, sw_sim_tick(rig->sim) - 6);
    const sw_sample *samples = reply.answers;
    ck_assert_str_eq(sw_client_water_name(client, samples[0].water), "ocean");
    ck_assert_str_eq(sw_client_water_name(client, samples[1].water), "tarn");
    ck_assert(samples[1].height == 40 && samples[1].bed == 35);
    rig_destroy(rig);
}

TEST(a_query_names_one_water_and_says_when_it_is_provisional)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_OBSERVER, 0);
    sw_query query = sw_query_default(SW_QUERY_HEIGHTS);
    query.numbers = (const double[]){120, 120};
    query.count = 1;
    query.when = SW_WHEN_TIME;
    query.time.tick = 100000;
    snprintf(query.name, sizeof query.name, "ocean");
    const sw_reply reply = rig_query(rig, client, &query);
    ck_assert(reply.provisional && fabs(*(const double *)reply.answers) < 4);
    snprintf(query.name, sizeof query.name, "ocaen");
    assert_refused(rig_query(rig, client, &query), SW_NOT_FOUND, "did you mean \"ocean\"");
    query.time.tick = UINT64_MAX;
    assert_refused(rig_query(rig, client, &query), SW_LIMIT, "2^52");
    query.when = SW_WHEN_LATEST;
    query.ago = 100000;
    assert_refused(rig_query(rig, client, &query), SW_INVALID, "before tick 0");
    rig_destroy(rig);
}

TEST(the_wind_is_answered_as_it_was_commanded)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    sw_command command = sw_command_default(SW_COMMAND_CHANGE_WATER);
    command.as.change = (sw_change){.kind = SW_CHANGE_WIND, .over = 1, .speed = 8, .direction = 90};
    sw_query query = sw_query_default(SW_QUERY_WIND);
    query.when = SW_WHEN_TIME;
    query.time.tick = rig_command(rig, client, &command).time.tick + 60;
    const float *wind = rig_query(rig, client, &query).answers;
    ASSERT_NEAR(wind[0], 0, 1e-5);
    ASSERT_NEAR(wind[2], 8, 1e-5);
    rig_destroy(rig);
}

TEST(a_message_just_past_a_limit_is_refused_and_the_connection_lasts)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    raw_client raw = raw_join(rig, SW_ROLE_ADMIN);
    static double numbers[3 * 4097];
    const struct {
        sw_query_kind kind;
        size_t count;
        const char *limit;
    } cases[] = {{SW_QUERY_HEIGHTS, 4097, "4096"},
                 {SW_QUERY_POINTS, 4097, "4096"},
                 {SW_QUERY_RAYS, 65, "64"},
                 {SW_QUERY_WATER_RAYS, 1, "50 km"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        sw_query query = sw_query_default(cases[i].kind);
        numbers[3] = cases[i].count == 1 ? 50001 : 0;
        query.numbers = numbers;
        query.count = cases[i].count;
        raw_ask(&raw, 1, &query);
        raw_run(rig, &raw, 0.5);
        ck_assert_uint_eq(raw.refusals[SW_LIMIT], i + 1);
        ck_assert_ptr_nonnull(strstr(raw.last_refusal.message, cases[i].limit));
    }
    raw_send(&raw, "\x08\x02\x3a\x01\xff", 5); /* a query that is cut short */
    raw_run(rig, &raw, 0.2);
    ck_assert(raw.refusals[SW_MALFORMED] == 1 && !raw.disconnected);
    raw_send(&raw, "\xff\xff\xff", 3);
    raw_run(rig, &raw, 0.3);
    ck_assert(raw.disconnected && raw.reason == SW_MALFORMED && raw.last_refusal.closing);
    raw_close(&raw);
    rig_destroy(rig);
}

TEST(commands_are_carried_out_once_and_in_order_on_a_rough_link)
{
    test_rig *rig = harbor_rig(ROUGH, true);
    const sw_client_def def = harbor_def(SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    sw_client *client = rig_add(rig, &def);
    enum { COUNT = 1500 };
    uint64_t ticket = 0;
    for (int i = 0; i < COUNT; i++) { /* before it has even connected */
        sw_command command = spawn_crate(100 + 3 * i, 0);
        command.as.spawn.motion = SW_MOTION_DISABLED;
        ASSERT_OK(sw_client_command(client, &command, 0, &ticket, &error));
    }
    for (uint64_t i = 0; i < COUNT; i++) {
        const sw_reply reply = rig_wait(rig, client, ticket - COUNT + 1 + i);
        assert_done(reply);
        sw_body body;
        ASSERT_OK(sw_sim_body(rig->sim, reply.id, &body, &error));
        ASSERT_NEAR(body.state.position[0], 100 + 3 * (double)i, 0);
    }
    ck_assert_uint_eq(sw_sim_statistics(rig->sim).bodies, COUNT + 2);
    rig_destroy(rig);
}

TEST(a_command_waits_for_its_tick_and_a_bad_one_says_why)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    sw_command command = spawn_crate(50, 0);
    command.tick = 100;
    ck_assert_uint_eq(rig_command(rig, client, &command).time.tick, 100);
    assert_refused(rig_command(rig, client, &command), SW_TOO_LATE, "100");
    command = sw_command_default(SW_COMMAND_REMOVE);
    command.body = sw_sim_find_body(rig->sim, "first");
    assert_done(rig_command(rig, client, &command));
    assert_refused(rig_command(rig, client, &command), SW_NOT_FOUND, "");

    command = spawn_crate(60, 0); /* its sender leaves before it is due */
    command.tick = sw_sim_tick(rig->sim) + 30;
    ASSERT_OK(sw_client_command(client, &command, 0, NULL, &error));
    rig_remove(rig, client);
    rig_run(rig, 1);
    ck_assert_uint_eq(sw_sim_statistics(rig->sim).bodies, 3);
    rig_destroy(rig);
}

TEST(an_inspection_is_the_simulations_own_view)
{
    test_rig *rig = harbor_rig((network_conditions){0}, false);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_OBSERVER, 0);
    sw_query query = sw_query_default(SW_QUERY_BODY);
    snprintf(query.name, sizeof query.name, "second");
    rig_tick(rig);
    sw_body body;
    ASSERT_OK(sw_sim_body(rig->sim, sw_sim_find_body(rig->sim, "second"), &body, &error));
    const uint64_t tick = sw_sim_tick(rig->sim);
    const sw_reply reply = rig_query(rig, client, &query);
    const sw_inspection *seen = reply.answers;
    ck_assert(reply.time.tick == tick && seen->id == body.id);
    ck_assert_mem_eq(&seen->state, &body.state, sizeof body.state);
    ck_assert_mem_eq(&seen->flotation, &body.flotation, sizeof body.flotation);
    ck_assert_str_eq(seen->model, "crate");
    ck_assert_str_eq(seen->forces[0].kind, "gravity");
    ASSERT_NEAR(seen->forces[0].force[1], -500 * 9.81, 0.01);
    rig_destroy(rig);
}

TEST(a_list_of_joints_longer_than_a_message_comes_whole)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_OBSERVER, 0);
    sw_command command = sw_command_default(SW_COMMAND_JOIN);
    command.as.joint.kind = SW_JOINT_ROPE;
    command.as.joint.length = 100;
    for (int i = 0; i < 301; i++) {
        command.as.joint.bodies[0] = sw_sim_find_body(rig->sim, i == 280 ? "second" : "first");
        ASSERT_OK(sw_sim_command(rig->sim, &command, NULL, &error));
    }
    rig_tick(rig);
    sw_query query = sw_query_default(SW_QUERY_JOINTS);
    sw_reply reply = rig_query(rig, client, &query);
    ck_assert_uint_eq(reply.count, 301);
    const sw_joint last_of_second = ((const sw_joint *)reply.answers)[280];
    query.body = sw_sim_find_body(rig->sim, "second");
    reply = rig_query(rig, client, &query);
    const sw_joint *joint = reply.answers;
    ck_assert(reply.count == 1 && joint->id == last_of_second.id && joint->length == 100);
    rig_destroy(rig);
}

TEST(status_gives_the_percentiles_of_the_last_ten_seconds)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_OBSERVER, 0);
    sw_server_report_tick(rig->server, 900000000, true);
    for (uint64_t i = 0; i < 600; i++) {
        sw_server_report_tick(rig->server, i * 7 % 600 * 10000, false);
    }
    const sw_query query = sw_query_default(SW_QUERY_STATUS);
    const sw_server_status *status = rig_query(rig, client, &query).answers;
    ASSERT_NEAR(status->tick_p50_ms, 3.0, 0.011);
    ASSERT_NEAR(status->tick_p99_ms, 5.94, 0.011);
    ck_assert(status->late_ticks == 1 && status->bodies == 2 && status->clients == 1);
    ck_assert(status->epoch == connection_of(client).epoch && !status->recording);
    rig_destroy(rig);
}

static sw_query ray_down(const double segment[6], sw_when when, sw_player_id player)
{
    sw_query query = sw_query_default(SW_QUERY_RAYS);
    query.numbers = segment;
    query.count = 1;
    query.when = when;
    query.player = player;
    return query;
}

TEST(a_batch_of_hits_has_details_only_if_they_are_asked_for)
{
    test_rig *rig =
        rig_create(test_world("models: {slab: {shapes: [{box: [200, 1, 2]}]}}\n"
                              "bodies: [{model: slab, at: [50, 10, 0], motion: static}]"),
                   (rig_def){0});
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    double rays[100][6];
    for (int i = 0; i < 100; i++) {
        memcpy(rays[i], (const double[]){i, 20, 0.5, i, 0, 0.5}, sizeof rays[i]);
    }
    sw_query query = ray_down(rays[0], SW_WHEN_LATEST, 0);
    query.count = 100;
    ck_assert_ptr_null(((const sw_hit *)rig_query(rig, client, &query).answers)->detail);
    query.details = true;
    const sw_hit *hits = rig_query(rig, client, &query).answers;
    for (int i = 0; i < 100; i++) {
        const double *point = hits[i].detail->local_point;
        ASSERT_NEAR(fabs(point[0] - (i - 50)) + fabs(point[1] - 0.5) + fabs(point[2] - 0.5), 0.0,
                    1e-4);
    }
    rig_destroy(rig);
}

TEST(a_joint_with_gear_is_not_sent_to_a_server_that_would_skip_the_gear)
{
    test_rig *rig = rig_create(test_world("models: {door: {shapes: [{box: 1}]}}\n"
                                          "bodies: [{name: door, model: door}]"),
                               (rig_def){0});
    sw_client *admin = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    sw_command plain = sw_command_default(SW_COMMAND_JOIN);
    plain.as.joint.kind = SW_JOINT_HINGE;
    plain.as.joint.bodies[0] = sw_sim_find_body(rig->sim, "door");
    sw_command geared = plain;
    geared.as.joint.local = SW_JOINT_LOCAL_AT;
    ck_assert_uint_eq(rig_command(rig, admin, &geared).id, 1);

    admin->requests.minor = 0; /* as after the welcome of release 1.0 */
    assert_refused(rig_command(rig, admin, &geared), SW_VERSION, "local_at: the server is too old");
    ck_assert_uint_eq(rig_command(rig, admin, &plain).id, 2);
    rig_destroy(rig);
}

TEST(a_shot_is_judged_at_the_tick_that_the_player_saw)
{
    test_rig *rig = harbor_rig((network_conditions){.round_trip_ms = 150}, false);
    sw_client *player = harbor_join(rig, SW_FOLLOW_BODIES, SW_ROLE_PLAYER, 42);
    sw_client *game = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    sw_command flyer = spawn_crate(0, -20);
    flyer.as.spawn.position[1] = 10;
    flyer.as.spawn.velocity[0] = 20;
    flyer.as.spawn.motion = SW_MOTION_KINEMATIC;
    const sw_body_id target = rig_command(rig, game, &flyer).id;
    rig_run(rig, 3);
    sw_drawn_body drawn;
    ck_assert(sw_replica_body(sw_client_replica(player), target, &drawn));
    const double segment[6] = {drawn.position[0], 20, -20, drawn.position[0], 5, -20};

    sw_query claimed = ray_down(segment, SW_WHEN_CLAIMED, 42);
    claimed.time = sw_replica_render_time(sw_client_replica(player));
    const sw_query queries[] = {claimed, ray_down(segment, SW_WHEN_SEEN, 42),
                                ray_down(segment, SW_WHEN_LATEST, 0)};
    uint64_t tickets[SW_COUNT(queries)];
    for (size_t i = 0; i < SW_COUNT(queries); i++) {
        ASSERT_OK(sw_client_query(game, &queries[i], &tickets[i], &error));
    }
    for (size_t i = 0; i < SW_COUNT(queries); i++) {
        const sw_reply reply = rig_wait(rig, game, tickets[i]);
        assert_done(reply);
        ck_assert_uint_eq(((const sw_hit *)reply.answers)->body, i < 2 ? target : 0);
    }

    claimed.time.tick = sw_sim_tick(rig->sim) - 45; /* within the window, but not its latency */
    assert_refused(rig_query(rig, game, &claimed), SW_OUT_OF_WINDOW, "can have been seeing");
    sw_query direct = ray_down(segment, SW_WHEN_LATEST, 0);
    direct.ago = 50;
    assert_refused(rig_query(rig, player, &direct), SW_OUT_OF_WINDOW, "can have been seeing");
    assert_done(rig_query(rig, game, &direct));
    direct.ago = 100;
    assert_refused(rig_query(rig, game, &direct), SW_OUT_OF_WINDOW, "");
    direct = ray_down(segment, SW_WHEN_SEEN, connection_of(game).player);
    assert_refused(rig_query(rig, player, &direct), SW_FORBIDDEN, "another player");
    rig_destroy(rig);
}
