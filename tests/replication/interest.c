/* Which bodies, joints and events reach a client, and at what cost. */
#include "tests/replication/witness.h"
#include "tests/support/test.h"

#define POOR ((rig_def){.seed = 9, .network = NETWORK_POOR})

static bool sees(sw_client *client, sw_body_id id)
{
    sw_drawn_body drawn;
    return sw_replica_body(sw_client_replica(client), id, &drawn);
}

static sw_client *join_within(witness *w, double radius)
{
    sw_client_def def = sw_client_def_default();
    def.radius = radius;
    def.player = 7;
    return witness_join(w, &def);
}

TEST(a_body_comes_into_view_at_the_radius_and_leaves_a_tenth_beyond)
{
    witness *w = witness_create("bodies: [{name: rock, model: buoy, motion: static}]\n", POOR);
    sw_client *client = join_within(w, 100.0);
    const struct {
        double x;
        bool seen;
    } walk[] = {{105, true}, {115, false}, {105, false}, {-105, false}, {-99, true}, {9e5, false}};
    for (size_t i = 0; i < sizeof walk / sizeof *walk; i++) {
        ASSERT_OK(
            sw_replica_look_from(sw_client_replica(client), (double[]){walk[i].x, 0, 0}, &error));
        witness_run(w, 1.5);
        REQUIRE(sees(client, witness_find(w, "rock")) == walk[i].seen, "from x = %g", walk[i].x);
    }
    ASSERT_FAILS(sw_replica_look_from(sw_client_replica(client), (double[]){NAN, 0, 0}, &error),
                 SW_LIMIT, "1,000 km");
    witness_destroy(w);
}

TEST(a_body_granted_to_see_is_in_view_at_any_distance)
{
    witness *w =
        witness_create("bodies: [{name: far, model: buoy, at: [-900000, 0, 65536]}]\n", POOR);
    sw_client *client = join_within(w, 100.0);
    const sw_body_id far = witness_find(w, "far");
    ck_assert(!sees(client, far));
    ASSERT_OK(sw_client_grant(client, 7, far, SW_GRANT_SEE, NULL, &error));
    witness_run(w, 2.0);
    ck_assert_uint_eq(witness_check(w, client).equal, 1);
    ASSERT_OK(sw_client_grant(client, 7, far, 0, NULL, &error));
    witness_run(w, 2.0);
    ck_assert(!sees(client, far));
    witness_destroy(w);
}

TEST(a_body_that_takes_over_a_slot_is_not_mistaken_for_the_old_one)
{
    witness *w = witness_create("bodies: [{name: old, model: crate}]\n", POOR);
    sw_client *client = join_within(w, 100.0);
    sw_command command = sw_command_default(SW_COMMAND_REMOVE);
    command.body = witness_find(w, "old");
    witness_command(w, &command);
    witness_tick(w);
    witness_spawn(w, "buoy", "new", 3, 0, 3);
    witness_run(w, 1.5);
    ck_assert(!sees(client, command.body));
    ck_assert(sees(client, witness_find(w, "new")));
    ck_assert_uint_eq(witness_check(w, client).bodies, 1);
    witness_destroy(w);
}

TEST(a_small_budget_is_kept_and_goes_first_to_what_is_near)
{
    witness *w = witness_create("bodies: [{name: crate, model: crate, grid: {count: [150, 1, 1], "
                                "step: 6}}]\n",
                                (rig_def){.seed = 9, .network = NETWORK_POOR, .sealed = true});
    sw_client_def def = sw_client_def_default();
    def.plain = true;
    def.budget = 40000;
    sw_client *client = witness_join(w, &def);
    witness_run(w, 2.0);
    const uint64_t before = network_traffic_of(sw_client_socket(client)).bytes_to;
    double errors[2] = {0.0, 0.0};
    for (int tick = 0; tick < 600; tick++) {
        witness_tick(w);
        for (int far = 0; far < 2; far++) {
            sw_drawn_body drawn;
            sw_replica_body(sw_client_replica(client),
                            witness_find(w, far ? "crate-150" : "crate-1"), &drawn);
            errors[far] += witness_drawn_error(w, sw_client_replica(client), &drawn) / 600.0;
        }
    }
    const double bits =
        8.0 * (double)(network_traffic_of(sw_client_socket(client)).bytes_to - before);
    ASSERT_NEAR(bits / 10.0, 40000.0, 3000.0);
    ck_assert_double_lt(errors[0], errors[1] / 2.0);
    ck_assert_double_lt(errors[1], 0.5);
    witness_destroy(w);
}

TEST(bodies_at_rest_cost_a_plain_client_nothing)
{
    witness *w = witness_create(
        "bodies: [{model: crate, motion: static, grid: {count: [20, 1, 20], step: 5}}]\n", POOR);
    sw_client_def def = sw_client_def_default();
    def.plain = true;
    sw_client *client = witness_join(w, &def);
    witness_run(w, 4.0);
    const uint64_t before = witness_bytes(client);
    witness_run(w, 5.0);
    ck_assert_double_lt((double)(witness_bytes(client) - before) * 8.0 / 5.0, 10000.0);
    const witness_audit audit = witness_check(w, client);
    ck_assert_uint_eq(audit.bodies, 400);
    ck_assert_double_lt(audit.worst_error, 0.004);
    witness_destroy(w);
}

/* A client that predicts makes the events itself; a plain one is sent them. */
TEST_LOOP(each_event_reaches_a_client_once_as_the_render_time_passes_it, 2)
{
    witness *w = witness_create("bodies: [{model: crate, at: [0, 30, 0], grid: {count: [6, 1, 1], "
                                "step: 9}}]\n",
                                (rig_def){.seed = 9, .network = {150, 20, .loss = 0.15}});
    sw_client_def def = sw_client_def_default();
    def.follow = SW_FOLLOW_BODIES;
    def.plain = _i == 1;
    const sw_replica *replica = sw_client_replica(rig_add(w->rig, &def));
    uint64_t sums[2] = {0, 0};
    int splashes = 0;
    for (int tick = 0; tick < 600; tick++) {
        witness_tick(w);
        size_t counts[2];
        const sw_event *events[2] = {sw_sim_events(w->rig->sim, &counts[0]),
                                     sw_replica_events(replica, &counts[1])};
        for (int side = 0; side < 2; side++) {
            for (size_t i = 0; i < counts[side]; i++) {
                const sw_event *event = &events[side][i];
                if (event->kind != SW_EVENT_WAKE && event->tick < 500) {
                    sums[side] += event->body * event->tick * (event->kind + 1);
                }
                if (side == 1 && event->kind == SW_EVENT_SPLASH) {
                    ck_assert_uint_le(event->tick, sw_replica_render_time(replica).tick);
                    splashes += event->speed > 15.0F && fabs(event->position[1]) < 3.0;
                }
            }
        }
    }
    ck_assert_int_eq(splashes, 6);
    ck_assert_uint_eq(sums[1], sums[0]);
    witness_destroy(w);
}

TEST(a_joint_is_drawn_on_its_bodies_until_it_breaks)
{
    witness *w = witness_create("bodies: [{name: buoy, model: buoy, at: [10, 0, 0]}]\n"
                                "joints: [{kind: rope, between: [buoy], at: [10, -0.4, 0], to: "
                                "[10, -9, 0], length: 12, breaking_force: 20000}]\n",
                                POOR);
    sw_client *client = join_within(w, 100.0);
    const sw_replica *replica = sw_client_replica(client);
    witness_run(w, 2.0);
    size_t cursor = 0;
    sw_drawn_joint joint;
    sw_drawn_body buoy;
    ck_assert(sw_replica_next_joint(replica, &cursor, &joint));
    ck_assert(sw_replica_body(replica, joint.bodies[0], &buoy));
    ck_assert(joint.kind == SW_JOINT_ROPE && joint.length == 12.0F && joint.bodies[1] == 0);
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(joint.ends[0]), sw_v3_load(buoy.position)), 0.4, 0.005);
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(joint.ends[1]), (sw_v3){10, -9, 0}), 0.0, 0.005);

    witness_push(w, buoy.body.id, 0, 5000, 0);
    int breaks = 0;
    for (int tick = 0; tick < 120; tick++) {
        witness_tick(w);
        size_t count;
        const sw_event *events = sw_replica_events(replica, &count);
        for (size_t i = 0; i < count; i++) {
            breaks += events[i].kind == SW_EVENT_JOINT_BROKEN && events[i].joint == joint.id;
        }
    }
    ck_assert_int_eq(breaks, 1);
    ck_assert(!sw_replica_next_joint(replica, &(size_t){0}, &joint));
    witness_destroy(w);
}
