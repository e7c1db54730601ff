/* What a client has of a body that floods. */
#include "client/replica/replica.h"
#include "tests/replication/pair.h"
#include "tests/replication/witness.h"
#include "tests/support/test.h"

#define POOR ((rig_def){.seed = 5, .network = NETWORK_POOR})

/* It goes on the harbour's list of models. */
#define LIGHTER                                                                                    \
    "  lighter:\n"                                                                                 \
    "    shapes:\n"                                                                                \
    "    - {box: [12, 0.2, 5], at: [0, -1.4, 0]}\n"                                                \
    "    - {box: [12, 3, 0.2], at: [0, 0, 2.4]}\n"                                                 \
    "    - {box: [12, 3, 0.2], at: [0, 0, -2.4]}\n"                                                \
    "    - {box: [0.2, 3, 5], at: [2.1, 0, 0]}\n"                                                  \
    "    - {box: [0.2, 3, 5], at: [-2.1, 0, 0]}\n"                                                 \
    "    hull: {box: [12, 3, 5]}\n"                                                                \
    "    mass: 50000\n"                                                                            \
    "    center_of_mass: [0, -0.8, 0]\n"                                                           \
    "    propellers: [{at: [-6, -1.4, 0], thrust: 20000}]\n"                                       \
    "    foils: [{at: [-6, -1.6, 0], area: 2}]\n"                                                  \
    "    interiors:\n"                                                                             \
    "    - {name: hold, min: [-2, -1.3, -2.3], max: [2, 1.5, 2.3], open: true, pumps: [{rate: "    \
    "1}]}\n"                                                                                       \
    "    - {name: fore, min: [2.2, -1.3, -2.3], max: [5.8, 1.5, 2.3]}\n"                           \
    "    - {name: aft, min: [-5.8, -1.3, -2.3], max: [-2.2, 1.5, 2.3]}\n"                          \
    "  ore: {shapes: [{box: [3, 0.5, 3]}], mass: 9000}\n"

#define EMPTY LIGHTER "bodies:\n- {name: boat, model: lighter, at: [0, 0.6, 0]}\n"
#define RIDDEN EMPTY "- {name: hand, model: person, at: [1, 0.2, 1], carrier: boat}\n"
#define LADEN RIDDEN "- {name: ore, model: ore, at: [0, -0.45, 0]}\n"

enum { KEPT_TICKS = 256 };

/* A client, the server's recent floodwater, and the events that each side has had. */
typedef struct voyage {
    witness *w;
    sw_client *client;
    sw_body_id boat;
    double floodwater[KEPT_TICKS];
    uint64_t happened[SW_EVENT_SUNK + 1], heard[SW_EVENT_SUNK + 1]; /* sums of keys */
    int exact_ticks;
    double worst_water, worst_place; /* errors, in kg and m */
} voyage;

static sw_command hole_in(sw_body_id body, double x, double y, double z, float area)
{
    sw_command command = sw_command_default(SW_COMMAND_HOLE);
    command.body = body;
    command.as.hole = (sw_hole_def){.at = {x, y, z}, .area = area, .local = true};
    return command;
}

static void tally(uint64_t *sums, const sw_event *events, size_t count)
{
    for (const sw_event *event = events; event != events + count; event++) {
        sums[event->kind] +=
            event->tick + (event->kind == SW_EVENT_FLOODING ? 100000 * event->detail->interior : 0);
    }
}

/* Requires that whatever is called exact has the server's bits, its floodwater included. */
static void sail(voyage *v, double seconds)
{
    const sw_sim *sim = v->w->rig->sim;
    const sw_replica *replica = sw_client_replica(v->client);
    v->exact_ticks = 0;
    v->worst_water = v->worst_place = 0.0;
    for (int tick = 0; tick < 60.0 * seconds; tick++) {
        witness_tick(v->w);
        v->floodwater[sw_sim_tick(sim) % KEPT_TICKS] = true_detail(sim, v->boat).floodwater;
        size_t count;
        const sw_event *events = sw_sim_events(sim, &count);
        if (count > 0) {
            tally(v->happened, events, count);
        }
        events = sw_replica_events(replica, &count);
        if (count > 0) {
            tally(v->heard, events, count);
        }
        const witness_audit audit = witness_check(v->w, v->client);
        REQUIRE(audit.false_claims == 0, "a state was wrongly called exact");
        sw_drawn_body drawn;
        const double water = drawn_detail(replica, v->boat, &drawn).floodwater;
        const double error = fabs(water - v->floodwater[drawn.tick % KEPT_TICKS]);
        REQUIRE(!(drawn.flags & SW_DRAWN_EXACT) || error == 0.0, "exact, but %g kg off", error);
        v->exact_ticks += (drawn.flags & SW_DRAWN_EXACT) != 0;
        v->worst_water = fmax(v->worst_water, error);
        v->worst_place = fmax(v->worst_place, audit.worst_error);
    }
}

static voyage set_out(const char *world)
{
    voyage v = {.w = witness_create(world, POOR)};
    v.boat = witness_find(v.w, "boat");
    v.client = witness_join(v.w, NULL);
    sw_command ahead = sw_command_default(SW_COMMAND_CONTROLS);
    ahead.body = v.boat;
    ahead.as.controls.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL;
    witness_command(v.w, &ahead);
    sail(&v, 5.0);
    return v;
}

static void make_hole(voyage *v, double x, double y, double z, float area)
{
    const sw_command hole = hole_in(v->boat, x, y, z, area);
    witness_command(v->w, &hole);
}

static sw_replica_stats stats_of(const sw_replica *replica)
{
    sw_replica_stats stats;
    sw_replica_statistics(replica, &stats);
    return stats;
}

TEST(a_ship_is_predicted_bit_for_bit_from_its_holing_to_its_sinking)
{
    voyage v = set_out(RIDDEN);
    make_hole(&v, 4, -1.5, 0, 1.5F);
    make_hole(&v, 2.1, -0.5, 0, 1.0F);
    make_hole(&v, -2.1, -0.5, 0, 1.0F);
    sail(&v, 2.0);
    const uint64_t bytes = witness_bytes(v.client);
    sail(&v, 90.0);
    const sw_replica_stats stats = stats_of(sw_client_replica(v.client));
    ck_assert_uint_gt(stats.checks, 500);
    ck_assert_uint_eq(stats.mismatches, 0);
    ck_assert_int_gt(v.exact_ticks, 60 * 70);
    ASSERT_NEAR(v.worst_water, 0.0, 0.0);
    ck_assert_uint_lt((witness_bytes(v.client) - bytes) / 90, 1500);
    ck_assert(v.happened[SW_EVENT_FLOODING] > 300000 && v.happened[SW_EVENT_SUNK] > 0);
    for (int kind = SW_EVENT_FLOODING; kind <= SW_EVENT_SUNK; kind++) {
        ck_assert_uint_eq(v.heard[kind], v.happened[kind]);
    }
    witness_destroy(v.w);
}

TEST(a_laden_boat_holed_under_way_in_waves_is_followed_through_a_lossy_link)
{
    voyage v = set_out(LADEN);
    const sw_sim *sim = v.w->rig->sim;
    make_hole(&v, 0, -1.2, 2.5, 0.15F);
    sail(&v, 30.0);
    const double flooded = true_detail(sim, v.boat).floodwater;
    ck_assert_double_gt(flooded, 5000.0);
    ck_assert_double_lt(v.worst_water, 250.0);
    ck_assert_double_lt(v.worst_place, 0.1);
    ck_assert_uint_gt(v.happened[SW_EVENT_FLOODING], 0);
    ck_assert_uint_eq(v.heard[SW_EVENT_FLOODING], v.happened[SW_EVENT_FLOODING]);

    sw_command command = sw_command_default(SW_COMMAND_PATCH);
    command.body = v.boat;
    command.as.patch = (sw_hole_patch){.at = {0, -1.2, 2.5}, .radius = 1, .local = true};
    witness_command(v.w, &command);
    command = sw_command_default(SW_COMMAND_CONTROLS);
    command.body = v.boat;
    command.as.controls.axes[SW_AXIS_THROTTLE] = command.as.controls.axes[SW_AXIS_AUX_1] =
        SW_AXIS_FULL;
    witness_command(v.w, &command);
    sail(&v, flooded / 1000.0 + 2.0);
    sw_drawn_body drawn;
    const sw_body_detail seen = drawn_detail(sw_client_replica(v.client), v.boat, &drawn);
    ck_assert(seen.floodwater == 0.0 && seen.hole_count == 0);
    ck_assert_double_gt(hypot(drawn.position[0], drawn.position[2]), 30.0);
    ck_assert_uint_eq(v.happened[SW_EVENT_SUNK] + v.happened[SW_EVENT_CAPSIZED], 0);
    ck_assert_uint_gt(stats_of(sw_client_replica(v.client)).snapshots_lost, 10);
    witness_destroy(v.w);
}

TEST(a_helmsman_predicts_what_the_pump_does)
{
    voyage v = set_out(EMPTY);
    sw_replica *replica = sw_client_replica(v.client);
    make_hole(&v, 0, -1.5, 0, 0.3F);
    sail(&v, 10.0);
    const sw_controls pumping = {.axes[SW_AXIS_AUX_1] = SW_AXIS_FULL};
    ASSERT_OK(sw_replica_steer(replica, v.boat, &pumping, &error));
    sail(&v, 3.0);
    sw_drawn_body drawn;
    const double predicted = drawn_detail(replica, v.boat, &drawn).floodwater;
    ck_assert(drawn.flags & SW_DRAWN_STEERED);
    ck_assert_uint_gt(drawn.tick, sw_sim_tick(v.w->rig->sim));
    sail(&v, 1.0);
    ck_assert_double_gt(predicted, 1000.0);
    ASSERT_NEAR(predicted, v.floodwater[drawn.tick % KEPT_TICKS], 0.0);
    witness_destroy(v.w);
}

/* As the decoder of a client that knows nothing of floodwater. */
static void require_plain_states(test_pair *pair)
{
    sw_bit_reader reader = {.bytes = pair->snapshot, .size = pair->snapshot_size};
    const uint64_t tick = sw_get_heading(&reader).tick;
    sw_event_detail detail;
    for (sw_event event; sw_get_event(&reader, tick, &event, &detail);) {
        REQUIRE(event.kind <= SW_EVENT_CANNOT_FLOAT, "an event of kind %d was sent", event.kind);
    }
    for (sw_joint_record joint; sw_get_joint(&reader, &joint);) {
    }
    sw_body_record record;
    for (uint32_t next = 0; sw_get_body(&reader, tick, next, &record); next = record.slot + 1) {
        REQUIRE(!record.extended, "an extension was sent");
    }
}

static void require_followed_as_poses(test_pair *pair, sw_body_id boat)
{
    sw_drawn_body drawn;
    sw_body truth;
    ASSERT_NEAR(drawn_detail(pair->replica, boat, &drawn).floodwater, 0.0, 0.0);
    ASSERT_OK(sw_sim_body(pair->sim, boat, &truth, &error));
    ck_assert_double_gt(true_detail(pair->sim, boat).floodwater, 1000.0);
    ck_assert(!(drawn.flags & SW_DRAWN_PREDICTED));
    ASSERT_NEAR(drawn.position[1], truth.state.position[1], 0.3);
    ck_assert_uint_eq(stats_of(pair->replica).mismatches, 0);
}

TEST(a_client_that_does_not_announce_floodwater_gets_poses_and_none_of_it)
{
    test_pair *pair = pair_create(EMPTY, 0, (sw_view_options){0});
    const sw_command hole = hole_in(sw_sim_find_body(pair->sim, "boat"), 0, -1.5, 0, 0.3F);
    ASSERT_OK(sw_sim_command(pair->sim, &hole, NULL, &error));
    pair->updated = require_plain_states;
    pair_run(pair, 600);
    require_followed_as_poses(pair, hole.body);
    pair_destroy(pair);
}

/* The pair's datagrams are the smallest that a transport may offer. */
TEST(a_body_whose_holes_do_not_fit_a_datagram_goes_as_poses)
{
    test_pair *pair = pair_create(EMPTY, 0, (sw_view_options){.floodwater = true});
    const sw_body_id boat = sw_sim_find_body(pair->sim, "boat");
    for (int i = 0; i < 16; i++) {
        const sw_command hole = hole_in(boat, 0.1 * i, -1.5, 0, 0.02F);
        ASSERT_OK(sw_sim_command(pair->sim, &hole, NULL, &error));
    }
    pair_run(pair, 600);
    require_followed_as_poses(pair, boat);
    pair_destroy(pair);
}

TEST(a_checksum_finds_wrong_floodwater_and_heals_it)
{
    test_pair *pair = pair_create(EMPTY, 0, (sw_view_options){.floodwater = true});
    const sw_command hole = hole_in(sw_sim_find_body(pair->sim, "boat"), 4, 1.5, 0, 0.3F);
    ASSERT_OK(sw_sim_command(pair->sim, &hole, NULL, &error));
    pair_run(pair, 120);
    sw_body_known(pair->replica, hole.body)->extensions->now.flood.holes[0].area = 0.2F;
    pair_run(pair, 120);
    sw_drawn_body drawn;
    ASSERT_NEAR(drawn_detail(pair->replica, hole.body, &drawn).holes[0].area, 0.3F, 0.0);
    ck_assert_uint_eq(stats_of(pair->replica).mismatches, 1);
    pair_destroy(pair);
}
