/* What lets a server bear many clients: work that is put off, shared or spread over threads. */
#include "sim/access.h"
#include "tests/replication/pair.h"
#include "tests/replication/witness.h"
#include "tests/support/test.h"

static void command(test_pair *pair, const sw_command *given)
{
    ASSERT_OK(sw_sim_command(pair->sim, given, NULL, &error));
}

static void launch(test_pair *pair, double x, float speed)
{
    sw_command spawn = sw_command_default(SW_COMMAND_SPAWN);
    strcpy(spawn.as.spawn.model, "buoy");
    strcpy(spawn.as.spawn.name, "comer");
    spawn.as.spawn.position[0] = x;
    spawn.as.spawn.position[1] = 50.0;
    spawn.as.spawn.velocity[0] = -speed;
    spawn.as.spawn.motion = SW_MOTION_KINEMATIC;
    command(pair, &spawn);
}

static int ticks_until_view_has(test_pair *pair, uint32_t bodies)
{
    int ticks = 0;
    for (; sw_view_statistics(pair->view).bodies != bodies; ticks++) {
        REQUIRE(ticks < 600, "the view never had %u bodies", bodies);
        pair_run(pair, 1);
    }
    return ticks;
}

/* A quarter of a second late, or 3% of the radius, and then the wait for a snapshot. */
TEST_LOOP(a_body_that_crosses_into_view_is_not_seen_much_later, 12)
{
    const float speed = (float[]){2.0F, 8.0F, 40.0F}[_i % 3];
    test_pair *pair = pair_create("", 0, (sw_view_options){.radius = 100.0});
    pair_run(pair, 17 * (_i / 3));
    launch(pair, 100.4 + 1.2 * speed, speed);
    const double late = ticks_until_view_has(pair, 1) / 60.0 - 1.2;
    REQUIRE(late >= 0.0 && late <= sw_min(3.0 / speed + 0.25, 1.0) + 0.07, "it was %g s late",
            late);
    pair_destroy(pair);
}

TEST_LOOP(a_spawn_or_a_teleport_is_in_the_next_snapshot, 4)
{
    test_pair *pair = pair_create("", 0, (sw_view_options){.radius = 100.0});
    pair_run(pair, 17 * _i);
    launch(pair, 90.0, 0.0F);
    ck_assert_int_le(ticks_until_view_has(pair, 1), 3);
    sw_command place = sw_command_default(SW_COMMAND_PLACE);
    place.body = sw_sim_find_body(pair->sim, "comer");
    place.as.place.set = SW_PLACE_POSITION;
    place.as.place.teleport = true;
    for (uint32_t near = 0; near < 2; near++) {
        pair_run(pair, 20);
        place.as.place.position[0] = near ? -90.0 : 5000.0;
        command(pair, &place);
        ck_assert_int_le(ticks_until_view_has(pair, near), 3);
    }
    pair_destroy(pair);
}

typedef struct tap {
    int server;
    uint64_t datagrams, bytes;
} tap;

static void count_sent(void *user, int from, int to, uint8_t *bytes, size_t size)
{
    (void)to;
    (void)bytes;
    tap *sent = user;
    sent->datagrams += from == sent->server;
    sent->bytes += from == sent->server ? size * sent->datagrams : 0;
}

/* More slots and more clients than go to a worker at once. Crates at both ends are pushed.
 */
TEST(what_clients_are_sent_does_not_depend_on_the_threads)
{
    tap sent[2] = {0};
    for (uint32_t run = 0; run < 2; run++) {
        witness *w = witness_create(
            "bodies:\n  - {model: crate, grid: {count: [3, 1, 3], step: 1.1}}\n"
            "  - {model: buoy, motion: static, at: [900, 9, 0], grid: {count: [33, 1, 33], step: "
            "5}}\n"
            "  - {model: crate, at: [20, 0, 0], grid: {count: [3, 1, 3], step: 1.1}}\n",
            (rig_def){.seed = 4, .network = NETWORK_POOR, .threads = 1 + 2 * run});
        sent[run].server = sw_server_socket(w->rig->server);
        network_tap(count_sent, &sent[run]);
        sw_client_def def = sw_client_def_default();
        def.radius = 100.0;
        for (uint32_t i = 0; i < 18; i++) {
            def.player = i + 1;
            def.plain = i % 2;
            def.role = i % 3 ? SW_ROLE_PLAYER : SW_ROLE_OBSERVER;
            rig_add(w->rig, &def);
        }
        const sw_body_table table = sw_sim_table(w->rig->sim);
        const sw_body_id first = table.slots[0].id, last = table.slots[table.slot_count - 1].id;
        for (int push = 0; push < 15; push++) {
            witness_push(w, first, 60.0F, 0.0F, 60.0F);
            witness_push(w, last, -60.0F, 0.0F, -60.0F);
            witness_run(w, 0.2);
        }
        const witness_audit audit = witness_check(w, w->rig->clients[0]);
        REQUIRE(audit.bodies == 18 && audit.predicted < 18 && audit.worst_error < 0.05,
                "%u bodies, %u predicted, %g m off", audit.bodies, audit.predicted,
                audit.worst_error);
        ck_assert_uint_eq(sw_server_statistics(w->rig->server).prediction_mismatches, 0);
        network_tap(NULL, NULL);
        witness_destroy(w);
    }
    ck_assert_uint_eq(sent[0].datagrams, sent[1].datagrams);
    ck_assert_uint_eq(sent[0].bytes, sent[1].bytes);
}

TEST_LOOP(a_client_that_only_skims_costs_the_server_what_any_does, 2)
{
    witness *w = witness_create("bodies:\n  - {name: boat, model: boat, at: [0, 0.3, -90]}\n"
                                "  - {model: crate, grid: {count: [6, 1, 6], step: 20}}\n",
                                (rig_def){.seed = 4, .network = {.round_trip_ms = 40}});
    sw_client_def def = sw_client_def_default();
    def.plain = _i;
    sw_client *clients[2] = {rig_add(w->rig, &def), rig_add(w->rig, &def)};
    sw_replica *skimmer = sw_client_replica(clients[1]);
    sw_replica_skim(skimmer);
    witness_run(w, 6.0);
    const double whole = (double)witness_bytes(clients[0]);
    ck_assert_double_eq_tol((double)witness_bytes(clients[1]), whole, 0.05 * whole);
    sw_replica_stats stats;
    sw_replica_statistics(skimmer, &stats);
    ck_assert(sw_replica_ready(skimmer) && stats.bodies == 0 && stats.snapshots_malformed == 0);

    const sw_body_id boat = witness_find(w, "boat");
    ASSERT_OK(sw_replica_steer(skimmer, boat, &(sw_controls){{60}}, &error));
    witness_run(w, 0.5);
    sw_body body;
    ASSERT_OK(sw_sim_body(w->rig->sim, boat, &body, &error));
    ck_assert_int_eq(body.state.controls.axes[0], 60);
    witness_destroy(w);
}
