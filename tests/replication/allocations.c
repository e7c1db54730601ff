#include <seaway/record.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/replication/witness.h"
#include "tests/support/allocations.h"
#include "tests/support/test.h"

/* Returns what the tick allocated while the clients steered and asked about the water. */
static size_t play(test_rig *rig, sw_body_id boat, int ticks)
{
    sw_query query = sw_query_default(SW_QUERY_COLUMNS);
    query.numbers = (const double[]){3, 4};
    query.count = 1;
    size_t made = 0;
    rig->server_frozen = true;
    for (int tick = 0; tick < ticks; tick++) {
        const sw_controls controls = {{60, (int8_t)(tick % 100)}};
        ASSERT_OK(sw_replica_steer(sw_client_replica(rig->clients[0]), boat, &controls, &error));
        ASSERT_OK(sw_client_query(rig->clients[1], &query, NULL, &error));
        rig_tick(rig);
        const size_t before = test_allocations_on_this_thread();
        ASSERT_OK(sw_core_tick(rig->server, rig_now(), &error));
        made += test_allocations_on_this_thread() - before;
    }
    return made;
}

TEST(a_steady_tick_with_clients_and_a_recorder_allocates_nothing_outside_enet)
{
    test_rig *rig =
        rig_create(witness_world("bodies:\n  - {name: boat, model: boat, at: [0, 0.3, -90]}\n"
                                 "  - {model: crate, grid: {count: [6, 1, 6], step: 20}}\n"
                                 "  - {name: raft, model: raft, at: [0, 0.2, 300]}\n"
                                 "  - {model: person, at: [0, 1.4, 300]}\n"),
                   (rig_def){.seed = 3, .sealed = true});
    char path[] = "/tmp/seaway-test-XXXXXX";
    close(mkstemp(path));
    sw_record_def record = sw_record_def_default();
    record.overwrite = true;
    sw_recorder *recorder;
    ASSERT_OK(sw_recorder_start(rig->sim, path, &record, &recorder, &error));
    sw_client_def def = sw_client_def_default();
    rig_join(rig, &def);
    def.plain = true;
    rig_join(rig, &def);

    const sw_body_id boat = sw_sim_find_body(rig->sim, "boat");
    ck_assert_uint_gt(play(rig, boat, 1300), 0);
    const sw_server_stats before = sw_server_statistics(rig->server);
    ck_assert_uint_eq(play(rig, boat, 650), 0);
    const sw_server_stats after = sw_server_statistics(rig->server);
    ck_assert(after.commands > before.commands + 300 && after.queries > before.queries + 600);
    ASSERT_OK(sw_recorder_stop(recorder, &error));
    remove(path);
    rig_destroy(rig);
}
