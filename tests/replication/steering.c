/* A client's own bodies. */
#include "tests/replication/helm.h"
#include "tests/support/test.h"

static helmsman take_boat(network_conditions network)
{
    helmsman h =
        helm_take(witness_create("bodies: [{name: boat, model: boat, at: [500, 0.3, 0]}]\n",
                                 (rig_def){.seed = 3, .network = network}),
                  "boat", 30.0);
    helm_hold(&h, (sw_controls){0}, 3.0);
    return h;
}

static sw_controls weaving(int tick)
{
    return (sw_controls){{SW_AXIS_FULL, (int8_t)(120.0 * sin(tick / 20.0))}};
}

TEST(an_own_boat_responds_in_the_next_update)
{
    helmsman h = take_boat(NETWORK_POOR);
    helm_steer(&h, weaving(0));
    const sw_drawn_body drawn = helm_steer(&h, weaving(0));
    ck_assert(drawn.flags & SW_DRAWN_STEERED);
    ck_assert_int_eq(drawn.body.state.controls.axes[SW_AXIS_THROTTLE], SW_AXIS_FULL);
    const sw_body *served = witness_body(h.w, h.body, sw_sim_tick(h.w->rig->sim));
    ck_assert_int_eq(served->state.controls.axes[SW_AXIS_THROTTLE], 0);
    witness_destroy(h.w);
}

/* Controls reach the server in time for their ticks even when one input is lost. */
TEST(an_own_boat_is_predicted_to_the_servers_bits_under_changing_controls)
{
    enum { TICKS = 600, KEPT = 32 };
    helmsman h = take_boat(NETWORK_POOR);
    sw_drawn_body predicted[KEPT];
    int equal = 0;
    for (int tick = 0; tick < TICKS + KEPT; tick++) {
        const sw_drawn_body *old = &predicted[tick % KEPT];
        if (tick >= KEPT) {
            const sw_body *truth = witness_body(h.w, h.body, old->tick);
            equal += witness_same_bits(&truth->state, &old->body.state);
            ASSERT_NEAR(sw_v3_distance(sw_v3_load(truth->state.position),
                                       sw_v3_load(old->body.state.position)),
                        0.0, 0.02);
        }
        predicted[tick % KEPT] = helm_steer(&h, weaving(tick));
    }
    ck_assert_int_ge(equal, TICKS * 8 / 10);
    ck_assert_double_gt(sw_v3_length(sw_v3_loadf(predicted[0].body.state.velocity)), 1.0);
    witness_destroy(h.w);
}

TEST(an_own_boat_that_is_shoved_glides_to_where_the_server_has_it)
{
    helmsman h = take_boat(NETWORK_POOR);
    sw_drawn_body last = helm_hold(&h, (sw_controls){0}, 0.1);
    const double start = last.position[0];
    witness_push(h.w, h.body, 10000, 0, 0);
    double correction = 0.0;
    for (int tick = 0; tick < 90; tick++) {
        const sw_drawn_body drawn = helm_steer(&h, (sw_controls){0});
        correction = fmax(correction, drawn.body.state.position[0] - last.body.state.position[0]);
        ASSERT_NEAR(drawn.position[0], last.position[0], 0.3);
        last = drawn;
    }
    ck_assert_double_gt(correction, 0.6);
    ck_assert_double_gt(last.position[0] - start, 2.0);
    ASSERT_NEAR(last.position[0], last.body.state.position[0], 0.1);
    witness_destroy(h.w);
}

static double freeboard(const sw_water *water, sw_time time, const double position[3])
{
    double height;
    sw_water_heights(water, time, 0, (double[]){position[0], position[2]}, 1, &height);
    return position[1] - height;
}

TEST(an_own_boat_sits_in_the_water_that_is_drawn_though_it_is_ahead_of_it)
{
    helmsman h = take_boat(NETWORK_POOR);
    const sw_water *water = sw_world_water(sw_client_world(h.client));
    double seated = 0.0;
    double unseated = 0.0;
    for (int tick = 0; tick < 600; tick++) {
        const sw_drawn_body drawn = helm_steer(&h, (sw_controls){0});
        const sw_time render = sw_replica_render_time(h.replica);
        const double own = freeboard(water, (sw_time){drawn.tick, 0}, drawn.body.state.position);
        seated = fmax(seated, fabs(freeboard(water, render, drawn.position) - own));
        unseated = fmax(unseated, fabs(freeboard(water, render, drawn.body.state.position) - own));
    }
    ck_assert_double_gt(unseated, 0.2);
    ck_assert_double_lt(seated, 0.05);
    witness_destroy(h.w);
}

TEST(letting_go_centres_the_controls_and_the_boat_joins_the_rest)
{
    helmsman h = take_boat(NETWORK_POOR);
    helm_hold(&h, weaving(10), 1.0);
    ASSERT_OK(sw_replica_steer(h.replica, h.body, NULL, &error));
    witness_run(h.w, 2.0);
    sw_drawn_body drawn;
    ck_assert(sw_replica_body(h.replica, h.body, &drawn));
    ck_assert(!(drawn.flags & SW_DRAWN_STEERED));
    ck_assert_int_eq(drawn.body.state.controls.axes[SW_AXIS_THROTTLE], 0);
    ck_assert_uint_eq(witness_check(h.w, h.client).equal, 1);
    witness_destroy(h.w);
}

TEST(steering_refuses_what_cannot_be_sent)
{
    helmsman h = take_boat(NETWORK_POOR);
    const sw_controls centred = {0};
    ASSERT_FAILS(sw_replica_steer(h.replica, 0, &centred, &error), SW_INVALID, "not a body's ID");
    ASSERT_FAILS(sw_replica_steer(h.replica, h.body, &(sw_controls){{0, -128}}, &error), SW_INVALID,
                 "axis 1 is -128");
    for (sw_body_id id = 1; id < 8; id++) {
        ASSERT_OK(sw_replica_steer(h.replica, id, &centred, &error));
    }
    ASSERT_FAILS(sw_replica_steer(h.replica, 8, &centred, &error), SW_LIMIT, "at most 8");
    witness_destroy(h.w);
}

TEST(a_removed_boat_is_steered_no_longer)
{
    witness *w = witness_create(
        "bodies: [{model: boat, at: [0, 0.3, 0], grid: {count: [12, 1, 1], step: [20, 1, 1]}}]\n",
        (rig_def){.seed = 3, .network = NETWORK_POOR});
    sw_client_def def = sw_client_def_default();
    sw_client *admin = witness_join(w, &def);
    sw_command remove = sw_command_default(SW_COMMAND_REMOVE);
    sw_body boat;
    for (size_t cursor = 0; sw_sim_next_body(w->rig->sim, &cursor, &boat);) {
        ASSERT_OK(sw_replica_steer(sw_client_replica(admin), boat.id, &(sw_controls){{9}}, &error));
        witness_run(w, 0.5);
        remove.body = boat.id;
        ASSERT_OK(sw_sim_command(w->rig->sim, &remove, NULL, &error));
        witness_run(w, 1.0);
    }
    ck_assert(!sw_sim_next_body(w->rig->sim, &(size_t){0}, &boat));
    witness_destroy(w);
}

TEST(an_admin_keeps_in_view_only_the_last_bodies_that_it_steered)
{
    witness *w = witness_create("bodies: [{model: boat, at: [500, 0.3, 0], grid: {count: [12, 1, "
                                "1], step: [200, 1, 1]}}]\n",
                                (rig_def){.seed = 3, .network = NETWORK_POOR});
    sw_client_def def = sw_client_def_default();
    def.radius = 30.0;
    sw_replica *replica = sw_client_replica(witness_join(w, &def));
    size_t cursor = 0;
    sw_body held, boat;
    sw_sim_next_body(w->rig->sim, &cursor, &held);
    ASSERT_OK(sw_replica_steer(replica, held.id, &(sw_controls){{9}}, &error));
    while (sw_sim_next_body(w->rig->sim, &cursor, &boat)) {
        ASSERT_OK(sw_replica_steer(replica, boat.id, &(sw_controls){{9}}, &error));
        witness_run(w, 0.5);
        ASSERT_OK(sw_replica_steer(replica, boat.id, NULL, &error));
        witness_run(w, 0.5);
    }
    sw_replica_stats stats;
    sw_replica_statistics(replica, &stats);
    ck_assert_uint_eq(stats.bodies, 8);
    ck_assert(sw_replica_body(replica, held.id, &(sw_drawn_body){0}));
    witness_destroy(w);
}

TEST(an_own_rider_walks_at_once_and_stays_on_a_deck_that_is_drawn_in_the_past)
{
    helmsman h =
        helm_take(witness_create("bodies:\n"
                                 "  - {name: boat, model: boat, controls: {throttle: 1}}\n"
                                 "  - {name: me, model: person, at: [0, 1.35, 0], carrier: boat}\n",
                                 (rig_def){.seed = 3, .network = NETWORK_POOR}),
                  "me", 30.0);
    helm_hold(&h, (sw_controls){0}, 4.0);
    const sw_drawn_body me =
        helm_hold(&h, (sw_controls){.axes[SW_AXIS_MOVE_X] = SW_AXIS_FULL}, 0.2);
    sw_drawn_body boat;
    ck_assert(sw_replica_body(h.replica, witness_find(h.w, "boat"), &boat));
    const sw_v3 aboard =
        sw_quat_unrotate(sw_quat_loadf(boat.rotation),
                         sw_v3_sub(sw_v3_load(me.position), sw_v3_load(boat.position)));
    ASSERT_NEAR(sw_v3_distance(aboard, (sw_v3){1.5 * 0.2, 1.35, 0.0}), 0.0, 0.06);
    witness_destroy(h.w);
}
