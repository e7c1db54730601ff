/* People as their players and others see them, over a poor link. */
#include <stdio.h>
#include <stdlib.h>

#include "client/replica/replica.h"
#include "sim/access.h"
#include "tests/replication/helm.h"
#include "tests/support/ferry.h"
#include "tests/support/test.h"
#include "tests/support/vectors.h"

static const sw_controls idle;

static sw_controls moving(sw_v3 way)
{
    sw_controls controls = idle;
    controls.axes[SW_AXIS_MOVE_X] = (int8_t)lround(SW_AXIS_FULL * way.x);
    controls.axes[SW_AXIS_MOVE_Y] = (int8_t)lround(SW_AXIS_FULL * way.y);
    controls.axes[SW_AXIS_MOVE_Z] = (int8_t)lround(SW_AXIS_FULL * way.z);
    return controls;
}

static sw_frame drawn_frame(const sw_replica *replica, sw_body_id id)
{
    sw_drawn_body drawn;
    REQUIRE(sw_replica_body(replica, id, &drawn), "it is not in view");
    return (sw_frame){sw_v3_load(drawn.position), sw_quat_loadf(drawn.rotation)};
}

static sw_v3 foot_of(sw_v3 position)
{
    return (sw_v3){position.x, position.y - 0.6, position.z};
}

static sw_v3 drawn_foot_on(const sw_replica *replica, sw_body_id person, sw_body_id deck)
{
    return sw_frame_to_local(drawn_frame(replica, deck),
                             foot_of(drawn_frame(replica, person).origin));
}

static const sw_person *served(const witness *w, sw_body_id person)
{
    return &sw_sim_table(w->rig->sim).slots[SW_SLOT_OF(person)].extension->person;
}

static witness *ferry_at_sea(uint64_t seed, const char *controls, const char *bodies)
{
    char more[2000];
    snprintf(more, sizeof more,
             "  " SAILOR "\n  " FERRY "\nbodies: [{name: ship, model: ferry, controls: {%s}},"
             " {name: man, model: sailor, at: [-12, 3.5, 2]}%s]\n",
             write_ferry(test_scratch_path("ferry.obj")), controls, bodies);
    return witness_create(more, (rig_def){.seed = seed, .network = NETWORK_POOR});
}

TEST(steered_person_is_drawn_on_the_quay_and_not_in_it)
{
    sw_world *world;
    ASSERT_OK(
        sw_world_load(test_source_path("tests/fixtures/standing-in-floor.yaml"), &world, &error));
    helmsman h = helm_take(witness_create_on(world, (rig_def){.seed = 1, .network = NETWORK_POOR}),
                           "man", 50);
    helm_hold(&h, idle, 1.0);
    for (int tick = 0; tick < 240; tick++) {
        const sw_drawn_body drawn = helm_steer(&h, tick < 120 ? idle : moving((sw_v3){1, 0, 0}));
        ck_assert(drawn.flags & SW_DRAWN_STEERED);
        ASSERT_NEAR(drawn.position[1], 2.4, 1e-3);
    }
    ASSERT_NEAR(drawn_frame(h.replica, h.body).origin.x, 2.9, 0.1);
    witness_destroy(h.w);
}

typedef struct corrections {
    double sizes[4096];
    size_t count;
} corrections;

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Steers for a tick, and notes how far from its prediction the last correction left the person
 * drawn. */
static void steer_and_note(helmsman *h, sw_controls controls, corrections *noted)
{
    helm_steer(h, controls);
    const sw_known_body *body = sw_body_known(h->replica, h->body);
    REQUIRE(noted->count < SW_COUNT(noted->sizes), "the walk has not ended");
    noted->sizes[noted->count++] = sw_v3_length(body->fade.offset.linear);
}

/* The ship is under way and turning in a 2 m sea: by itself, or steered by another player. */
TEST_LOOP(walk_over_a_ship_its_stairs_its_side_and_its_ladder_is_corrected_by_under_5_cm,
          getenv("SEAWAY_FULL_SIZE") ? 16 : 2)
{
    static const struct {
        sw_v3 foot;
        double rise;
    } route[] = {{{-5, 2.3, 0}, 0}, {{1.2, -0.7, 0}, 0}, {{-6, 2.3, 0}, 0}, {{-6, 2.3, 4}, 0},
                 {{-6, -1, 6}, 0},  {{-6, 2.3, 4}, 1},   {{-12, 2.3, 2}, 0}};
    witness *w = ferry_at_sea(5 + (uint64_t)_i, "throttle: 0.15, rudder: 1", "");
    const sw_body_id ship = witness_find(w, "ship");
    helmsman captain = _i % 2 ? helm_take(w, "ship", 100) : (helmsman){0};
    helmsman h = helm_take(w, "man", 100);
    helm_hold(&h, idle, 3.0);
    static corrections noted;
    noted.count = 0;
    unsigned footings = 0, modes = 0;
    sw_v3 last = drawn_foot_on(h.replica, h.body, ship);
    for (size_t leg = 0; leg < SW_COUNT(route);) {
        const sw_v3 foot = drawn_foot_on(h.replica, h.body, ship);
        sw_v3 left = sw_v3_sub(route[leg].foot, foot);
        /* A swimmer makes for the ladder first, as the ship is leaving it behind. */
        const bool astray = leg == 5 && fabs(left.x) > 0.3;
        left.z = astray ? 5.4 - foot.z : left.z;
        sw_v3 way =
            sw_quat_rotate(drawn_frame(h.replica, ship).rotation, (sw_v3){left.x, 0, left.z});
        way = sw_v3_limited(sw_v3_scale((sw_v3){way.x, 0, way.z}, 3.0), 1.0);
        way.y = foot.y < 0.0 && !astray ? route[leg].rise : 0.0;
        if (captain.replica) {
            const int8_t rudder = noted.count / 90 % 2 ? SW_AXIS_FULL : -SW_AXIS_FULL;
            ASSERT_OK(
                sw_replica_steer(captain.replica, ship, &(sw_controls){{25, rudder}}, &error));
        }
        steer_and_note(&h, moving(way), &noted);
        const sw_mode mode = witness_body(w, h.body, sw_sim_tick(w->rig->sim))->state.mode;
        footings |= 1U << served(w, h.body)->footing;
        modes |= 1U << mode;
        REQUIRE(sw_v3_distance(foot, last) < 0.2, "it is drawn to jump on leg %zu", leg);
        REQUIRE(leg > 3 || (mode == SW_MODE_LAND && (leg == 1 || leg == 2 || foot.y > 2.29)),
                "it is wet or sunk on leg %zu", leg);
        last = foot;
        leg += leg == 4 ? mode == SW_MODE_SWIMMING : sw_v3_length(left) < 0.3;
    }
    ck_assert(footings >> SW_FOOTING_LADDER & 1 && modes >> SW_MODE_SWIMMING & 1);
    qsort(noted.sizes, noted.count, sizeof *noted.sizes, compare);
    if (getenv("SEAWAY_FULL_SIZE")) {
        fprintf(stderr, "%zu frames: p99 %.4f m, worst %.4f m\n", noted.count,
                noted.sizes[noted.count * 99 / 100], noted.sizes[noted.count - 1]);
    }
    ck_assert_double_lt(noted.sizes[noted.count * 99 / 100], 0.05);
    witness_destroy(w);
}

/* Steps of 0.33 by 0.4 m, on land or afloat, which a walker climbs by 2 cm a frame on average. */
TEST_LOOP(stairs_are_drawn_smoothly_up_and_down_for_a_player_and_an_onlooker, 2)
{
    char more[1000];
    snprintf(more, sizeof more,
             "  " SAILOR "\n  stairs: {density: 0.2, shapes: [{box: [30, 6, 20]},"
             " {box: [6, 0.66, 2], at: [3, 3, 0]}, {box: [5.6, 1.32, 2], at: [3.2, 3, 0]},"
             " {box: [5.2, 1.98, 2], at: [3.4, 3, 0]}, {box: [4.8, 2.64, 2], at: [3.6, 3, 0]}]}\n"
             "bodies: [{name: stairs, model: stairs, at: [0, 1.8, 0], motion: %s},"
             " {name: man, model: sailor, at: [-1, 6.5, 0]}]\n",
             _i ? "dynamic" : "static");
    witness *w = witness_create(more, (rig_def){.seed = 6, .network = NETWORK_POOR});
    const sw_body_id stairs = witness_find(w, "stairs");
    const sw_replica *onlooker = sw_client_replica(witness_join(w, NULL));
    helmsman h = helm_take(w, "man", 100);
    helm_hold(&h, idle, 3.0);
    const sw_replica *const views[] = {h.replica, onlooker};
    double heights[] = {3.3, 3.3}, rises[] = {0, 0};
    for (int tick = 0; tick < 420; tick++) {
        const bool back = tick >= 210;
        helm_steer(&h, tick % 210 < 150 ? moving((sw_v3){back ? -1 : 1, 0, 0}) : idle);
        for (int i = 0; i < 2; i++) {
            const double height = drawn_foot_on(views[i], h.body, stairs).y;
            const double rise = height - heights[i];
            REQUIRE(fabs(rise) < 0.04 && fabs(rise - rises[i]) < 0.015,
                    "view %d rises by %g and then %g at tick %d", i, rises[i], rise, tick);
            heights[i] = height;
            rises[i] = rise;
            if (tick % 210 == 209) {
                ASSERT_NEAR(height, back ? 3.3 : 4.62, 0.01);
            }
        }
    }
    witness_destroy(w);
}

TEST(step_off_the_top_of_a_ladder_is_drawn_smoothly)
{
    witness *w = witness_create(
        "  " SAILOR "\n  quay: {shapes: [{box: [10, 6, 10]}],"
        " ladders: [{bottom: [5, -2, 0], top: [5, 3, 0], side: [1, 0, 0]}]}\n"
        "bodies: [{model: quay, motion: static}, {name: man, model: sailor, at: [5.4, 0, 0]}]\n",
        (rig_def){.seed = 7, .network = NETWORK_POOR});
    helmsman h = helm_take(w, "man", 50);
    double height = helm_hold(&h, moving((sw_v3){-1, 0, 0}), 2.0).position[1];
    for (int tick = 0; tick < 240; tick++) {
        const double next = helm_steer(&h, moving((sw_v3){-1, 0, 0})).position[1];
        ASSERT_NEAR(next, height, 0.04);
        height = next;
    }
    ASSERT_NEAR(height, 3.9, 1e-3);
    witness_destroy(w);
}

TEST(person_stays_put_on_a_boat_that_its_own_player_throws_about)
{
    witness *w = witness_create("  " SAILOR "\nbodies: [{name: boat, model: boat, at: [0, 0.3, 0]},"
                                " {name: man, model: sailor, at: [1, 2.5, 0.5]}]\n",
                                (rig_def){.seed = 2, .network = NETWORK_POOR});
    const sw_body_id boat = witness_find(w, "boat");
    helmsman h = helm_take(w, "man", 100);
    sw_client *admin = rig_join(w->rig, NULL);
    uint64_t ticket;
    ASSERT_OK(sw_client_grant(admin, h.body, boat, SW_GRANT_STEER, &ticket, &error));
    helm_hold(&h, idle, 2.0);
    for (int tick = 0; tick < 600; tick++) {
        const sw_controls weaving = {{SW_AXIS_FULL, (int8_t)(120.0 * sin(tick / 20.0))}};
        ASSERT_OK(sw_replica_steer(h.replica, boat, &weaving, &error));
        helm_steer(&h, idle);
        ASSERT_WITHIN(0.01, drawn_foot_on(h.replica, h.body, boat),
                      sw_v3_loadf(served(w, h.body)->foot));
    }
    ck_assert(sw_steering_find(h.replica, boat));
    witness_destroy(w);
}

TEST(every_jump_is_made_once_although_a_third_of_the_packets_are_lost)
{
    witness *w = witness_create(
        "  " SAILOR "\n  quay: {shapes: [{box: 10}]}\nbodies: [{model: quay, motion: static},"
        " {name: man, model: sailor, at: [0, 5.9, 0]}]\n",
        (rig_def){.seed = 4, .network = {.round_trip_ms = 150, .jitter_ms = 20, .loss = 0.33}});
    helmsman h = helm_take(w, "man", 50);
    helm_hold(&h, idle, 3.0);
    int jumps = 0;
    for (int tick = 0; tick < 20 * 90; tick++) {
        const uint32_t footing = served(w, h.body)->footing;
        helm_steer(&h, tick % 90 == 0 ? moving((sw_v3){0, 1, 0}) : idle);
        jumps += footing == SW_FOOTING_GROUND && served(w, h.body)->footing == SW_FOOTING_NONE;
    }
    ck_assert_int_eq(jumps, 20);
    witness_destroy(w);
}

/* The bytes that an onlooker takes in 10 s. All the while it must draw the man where he stands. */
static double bytes_with(const char *crew)
{
    witness *w = ferry_at_sea(3, "throttle: 0.5, rudder: 1", crew);
    const sw_body_id man = witness_find(w, "man"), ship = witness_find(w, "ship");
    sw_client *client = witness_join(w, NULL);
    witness_run(w, 4.0);
    const uint64_t before = witness_bytes(client);
    for (int tick = 0; tick < 600; tick++) {
        witness_tick(w);
        const sw_replica *replica = sw_client_replica(client);
        ASSERT_WITHIN(0.01, drawn_foot_on(replica, man, ship), sw_v3_loadf(served(w, man)->foot));
        ASSERT_NEAR(sw_quat_rotate(drawn_frame(replica, man).rotation, (sw_v3){0, 1, 0}).y, 1,
                    1e-6);
    }
    const double bytes = (double)(witness_bytes(client) - before);
    witness_destroy(w);
    return bytes;
}

TEST(people_who_stand_on_a_deck_are_drawn_on_it_and_cost_no_bytes)
{
    const double alone = bytes_with("");
    const double crowded =
        bytes_with(", {model: sailor, at: [4, 3.5, -3], grid: {count: [6, 1, 5], step: 1.5}}");
    ASSERT_NEAR(crowded, alone, 0.05 * alone);
}
