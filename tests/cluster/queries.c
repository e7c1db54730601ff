/* Queries about bodies that other nodes hold. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel/tables/queries.h"
#include "tests/cluster/orders.h"

/* The wall's crates are 1 m cubes, and do not move. */
#define RANGE                                                                                      \
    VOYAGE_MODELS "- {name: boat, model: boat, at: [-100, 0.4, 50]}\n"                             \
                  "- {name: near, model: crate, at: [100, 10, 0], motion: static}\n"               \
                  "- {name: far, model: crate, at: [700, 20, 0], motion: static}\n"                \
                  "- {name: behind, model: crate, at: [710, 20, 0], motion: static}\n"             \
                  "- {name: home, model: crate, at: [-700, 20, 0], motion: static}\n"              \
                  "- {name: runner, model: boat, at: [900, 0.4, 90], controls: {throttle: 1}}\n"

static sw_query by_name(const char *name)
{
    sw_query query = sw_query_default(SW_QUERY_BODY);
    set_name(query.name, name);
    return query;
}

static sw_query of_items(sw_query_kind kind, const double *numbers, size_t count)
{
    sw_query query = sw_query_default(kind);
    query.numbers = numbers;
    query.count = count;
    return query;
}

static uint64_t gathered(const fleet_node *node)
{
    return sw_server_statistics(node->server).routing.gathered;
}

TEST_LOOP(any_node_finds_any_body_and_says_who_holds_it, 2)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = RANGE, .broker_latency_ms = 12});
    sw_client *admin = join_admin(_i ? fleet_start(trip.fleet, "spare", NULL) : trip.west);
    static const char *const names[][2] = {{"far", "east"}, {"near", "east"}, {"boat", "west"}};
    for (size_t i = 0; i < SW_COUNT(names); i++) {
        sw_query query = by_name(names[i][0]);
        for (int by_id = 0; by_id < 2; by_id++) {
            const sw_inspection_answer *found = asked(&trip, admin, query).answers;
            ck_assert_str_eq(found->node, names[i][1]);
            query.body = scene_body(trip.fleet, names[i][0]);
            ck_assert_uint_eq(found->body.id, query.body);
        }
    }
    sw_query query = by_name("nobody");
    expect_refusal(fleet_query(trip.fleet, admin, &query), SW_NOT_FOUND, "no body is named");
    done(&trip, admin, spawn_command("crate", "far", (sw_v3){-900, 0, 0}));
    query = by_name("far");
    expect_refusal(fleet_query(trip.fleet, admin, &query), SW_INVALID, "are both named \"far\"");

    const double ids[] = {(double)scene_body(trip.fleet, "runner"), 12345678.0};
    query = of_items(SW_QUERY_POSES, ids, 2);
    query.ago = 10;
    query.time.fraction = 999;
    const sw_reply reply = asked(&trip, admin, query);
    const sw_body_pose *poses = reply.answers;
    sw_body_pose pose;
    ASSERT_OK(sw_sim_body_pose(trip.east->sim, reply.time, (sw_body_id)ids[0], &pose, &error));
    ck_assert_mem_eq(poses[0].position, pose.position, sizeof pose.position);
    ck_assert_uint_eq(poses[1].id, 0);
    fleet_destroy(trip.fleet);
}

TEST(rays_and_overlaps_reach_past_the_mirrors)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = RANGE, .broker_latency_ms = 3});
    sw_client *admin = join_admin(trip.west);
    const double close[] = {-50, 10, 0, 150, 10, 0};
    const sw_hit *hits = asked(&trip, admin, of_items(SW_QUERY_RAYS, close, 1)).answers;
    ck_assert_uint_eq(hits->body, scene_body(trip.fleet, "near"));
    ck_assert_uint_eq(gathered(trip.west), 0);

    const double rays[][6] = {{-600, 20, 0, 900, 20, 0}, {900, 20, 0, -900, 20, 0},
                              {600, 20, 0, -900, 20, 0}, {-600, 40, 0, 900, 40, 0},
                              {-50, 30, 9, 950, -10, 9}, {950, 30, 9, -450, -10, 9}};
    sw_query query = of_items(SW_QUERY_RAYS, rays[0], SW_COUNT(rays));
    query.details = true;
    query.ago = 5;
    const sw_reply reply = asked(&trip, admin, query);
    hits = reply.answers;
    static const char *const struck[] = {"far", "behind", "home"};
    static const double distances[] = {1299.5, 189.5, 1299.5};
    for (size_t i = 0; i < SW_COUNT(struck); i++) {
        ck_assert_uint_eq(hits[i].body, scene_body(trip.fleet, struck[i]));
        ASSERT_NEAR(hits[i].distance, distances[i], 1e-3);
        ASSERT_NEAR(hits[i].detail->local_point[0], i == 0 ? -0.5 : 0.5, 1e-3);
    }
    for (size_t i = SW_COUNT(struck); i < SW_COUNT(rays); i++) {
        sw_hit water;
        sw_water_raycast(sw_world_water(sw_sim_world(trip.west->sim)), reply.time, 0, rays[i], 1,
                         &water);
        ck_assert_int_eq(hits[i].kind, i == 3 ? SW_HIT_NOTHING : SW_HIT_WATER);
        ASSERT_NEAR(hits[i].position[0], i == 3 ? hits[i].position[0] : water.position[0], 1e-6);
    }

    hits = asked(&trip, admin, of_items(SW_QUERY_POINT_TESTS, (double[]){700, 20, 0}, 1)).answers;
    ck_assert_uint_eq(hits->body, scene_body(trip.fleet, "far"));
    query = sw_query_default(SW_QUERY_OVERLAPS);
    query.radius = 705;
    ck_assert_uint_eq(asked(&trip, admin, query).count, 4);
    query.radius = -1;
    expect_refusal(fleet_query(trip.fleet, admin, &query), SW_INVALID, "radius");
    fleet_destroy(trip.fleet);
}

TEST(player_learns_nothing_from_another_node_that_is_out_of_its_sight)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = "sight: 805\n" RANGE, .sealed = true});
    sw_client *admin = join_admin(trip.west);
    const sw_body_id far = scene_body(trip.fleet, "far");
    let_steer(&trip, admin, VOYAGER, scene_body(trip.fleet, "boat"));
    sw_client *player = join_player(trip.west, VOYAGER);
    const double back[] = {900, 20, 0, 300, 20, 0};
    const sw_query ray = of_items(SW_QUERY_RAYS, back, 1);
    ck_assert_uint_eq(((const sw_hit *)asked(&trip, player, ray).answers)->body, far);
    const sw_query behind = by_name("behind");
    expect_refusal(fleet_query(trip.fleet, player, &behind), SW_NOT_FOUND, "no body is named");
    uint64_t ticket;
    ASSERT_OK(sw_client_hide(admin, VOYAGER, far, true, &ticket, &error));
    await_ticket(&trip, admin, ticket);
    ck_assert_int_eq(((const sw_hit *)asked(&trip, player, ray).answers)->kind, SW_HIT_NOTHING);
    const sw_status_answer *status =
        asked(&trip, player, sw_query_default(SW_QUERY_STATUS)).answers;
    ck_assert_uint_eq(status->member_count, 0);
    fleet_destroy(trip.fleet);
}

/* West has more than a page and east less, and the list outlasts the rewind window. */
TEST(lists_have_each_body_and_joint_once)
{
    enum { CRATES = 900, JOINTS = 300 };
    char *world = calloc(JOINTS + 9, 128), *at = world;
    at +=
        sprintf(at,
                "rewind: 0.2\n" VOYAGE_MODELS "- {model: crate, at: [-2100, 9, 0], motion: static,"
                " grid: {count: [%d, 1, 1], step: 3}}\n- {name: a, model: crate, at: [-900, 9, 9], "
                "motion: static}\n"
                "- {name: b, model: crate, at: [900, 9, 9], motion: static}\njoints:\n",
                CRATES);
    for (int i = 0; i < JOINTS; i++) {
        at += sprintf(at, "- {kind: rope, between: [%s], to: [0, 0, 0], length: 999}\n",
                      i % 30 ? "a" : "b");
    }
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = world, .network = {.round_trip_ms = 240}});
    sw_client *admin = join_admin(trip.east);
    sw_reply reply = asked(&trip, admin, sw_query_default(SW_QUERY_BODIES));
    ck_assert_uint_eq(reply.count, CRATES + 2);
    for (size_t i = 0; i < reply.count; i++) {
        REQUIRE(SW_SLOT_OF(((const sw_body_pose *)reply.answers)[i].id) == i, "body %zu", i);
    }
    sw_query joints = sw_query_default(SW_QUERY_JOINTS);
    reply = asked(&trip, admin, joints);
    ck_assert_uint_eq(reply.count, JOINTS);
    for (size_t i = 0; i < reply.count; i++) {
        REQUIRE(((const sw_joint *)reply.answers)[i].id == i + 1, "joint %zu", i);
    }
    joints.body = scene_body(trip.fleet, "a");
    ck_assert_uint_eq(asked(&trip, admin, joints).count, JOINTS - JOINTS / 30);
    fleet_destroy(trip.fleet);
    free(world);
}

TEST(body_is_listed_once_at_every_tick_of_its_handover)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = RANGE, .broker_latency_ms = 20});
    sw_client *admin = join_admin(trip.west);
    int lists = 0;
    for (int tick = 0; tick < 90; tick++) {
        const sw_command jump = teleport(scene_body(trip.fleet, "home"), tick % 60 ? -1500 : 1500);
        sw_query query = tick % 2 ? sw_query_default(SW_QUERY_BODIES) : by_name("home");
        query.ago = tick % 3 ? 0 : 4;
        ASSERT_OK(tick % 30 ? SW_OK : sw_client_command(admin, &jump, 0, NULL, &error));
        ASSERT_OK(sw_client_query(admin, &query, NULL, &error));
        fleet_tick(trip.fleet);
        for (sw_reply reply; sw_client_next_reply(admin, &reply); lists += reply.count == 6) {
            REQUIRE(reply.error.status == SW_OK && (reply.count <= 1 || reply.count == 6),
                    "%zu bodies at tick %d: %s", reply.count, tick, reply.error.message);
        }
    }
    ck_assert_int_ge(lists, 40);
    ck_assert_uint_ge(sw_node_statistics(trip.west->node).bodies_received, 1);
    fleet_destroy(trip.fleet);
}

TEST(admin_asks_about_a_player_on_another_node)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = RANGE, .network = {.round_trip_ms = 80}});
    sw_client *admin = join_admin(trip.east);
    let_steer(&trip, admin, VOYAGER, scene_body(trip.fleet, "boat"));
    voyage_join(&trip, trip.west);
    fleet_run(trip.fleet, 0.5);
    ck_assert_uint_eq(asked(&trip, admin, sw_query_default(SW_QUERY_CLIENTS)).count, 2);

    const double ray[] = {0, 20, 0, -900, 20, 0};
    sw_query query = of_items(SW_QUERY_RAYS, ray, 1);
    query.when = SW_WHEN_SEEN;
    query.player = VOYAGER;
    const uint64_t now = sw_sim_tick(trip.east->sim);
    const sw_reply reply = asked(&trip, admin, query);
    ck_assert_uint_eq(((const sw_hit *)reply.answers)->body, scene_body(trip.fleet, "home"));
    ck_assert(reply.time.tick < now + 2 && reply.time.tick > now - 20);
    query.when = SW_WHEN_CLAIMED;
    query.time.tick = sw_sim_tick(trip.east->sim) - 55;
    expect_refusal(fleet_query(trip.fleet, admin, &query), SW_OUT_OF_WINDOW,
                   "can have been seeing");
    query.player = 99;
    expect_refusal(fleet_query(trip.fleet, admin, &query), SW_NOT_FOUND, "player 99");
    fleet_destroy(trip.fleet);
}

TEST(client_that_takes_all_values_has_those_of_every_node)
{
    voyage trip;
    voyage_begin(
        &trip, (fleet_def){.world = RANGE
                           "- {name: chest, model: crate, at: [3000, 0, 0], values: {gold: 7}}\n"});
    sw_client_def def = sw_client_def_default();
    def.follow = SW_FOLLOW_NOTHING;
    def.values = SW_VALUES_ALL;
    const sw_client *admin = fleet_join(trip.west, &def);
    WITHIN(&trip, 2, sw_client_values_ready(admin));
    sw_value gold;
    ck_assert(
        sw_client_value(admin, SW_HOLDER_BODY, scene_body(trip.fleet, "chest"), "gold", &gold));
    ck_assert_uint_eq(sw_sim_share_counts(trip.west->sim).mirrors, 2);
    fleet_destroy(trip.fleet);
}

TEST(only_what_lies_in_a_vacant_territory_is_refused)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = RANGE});
    sw_client *admin = join_admin(trip.west);
    const sw_query status = sw_query_default(SW_QUERY_STATUS), far = by_name("far");
    const sw_status_answer *told = asked(&trip, admin, status).answers;
    ck_assert_uint_eq(told->member_count, 2);
    ck_assert(told->server.bodies == 2 && told->mirrors == 1 && told->members[1].bodies == 4);
    ck_assert_str_eq(told->members[1].name, "east");
    ck_assert_uint_eq(told->members[1].bodies_received, 4);

    fleet_kill(trip.east);
    expect_refusal(fleet_query(trip.fleet, admin, &far), SW_UNREACHABLE, "\"east\" may know");
    const sw_query all = sw_query_default(SW_QUERY_BODIES);
    expect_refusal(fleet_query(trip.fleet, admin, &all), SW_UNREACHABLE, "no node holds \"east\"");
    asked(&trip, admin, by_name("home"));
    told = asked(&trip, admin, status).answers;
    ck_assert_int_eq(told->members[1].state, SW_MEMBER_VACANT);
    ck_assert_str_eq(told->members[1].holds, "east");
    fleet_destroy(trip.fleet);
}
