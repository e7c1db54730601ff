#include "tests/replication/pair.h"

#include <stdlib.h>

#include "content/world.h"
#include "tests/replication/witness.h"
#include "tests/support/test.h"

static void deliver_content(test_pair *pair)
{
    const sw_world *served = sw_sim_world(pair->sim);
    for (size_t i = sw_world_item_count(pair->world); i < sw_world_item_count(served); i++) {
        const sw_item *item = sw_world_item(served, i);
        ASSERT_OK(sw_world_add(pair->world, item->bytes, item->size, &error));
    }
    ASSERT_OK(sw_world_commit(pair->world, &error));
    sw_world_settle(pair->world, sw_water_settled_tick(sw_world_water(served)));
}

static void tick_pair(test_pair *pair)
{
    pair->now_ns += 1000000000U / sw_world_tick_rate(pair->world);
    ASSERT_OK(sw_sim_step(pair->sim, &error));
    if (pair->stepped) {
        pair->stepped(pair);
    }
    ASSERT_OK(sw_replicator_update(pair->replicator, &error));
    if (!pair->content_stalled) {
        deliver_content(pair);
    }
    size_t size = sw_view_write(pair->view, pair->now_ns, pair->snapshot, SW_MIN_DATAGRAM);
    const uint64_t lost_in = (uint64_t)pair->snapshots_lost_in;
    if (size > 0 && (lost_in == 0 || sw_view_statistics(pair->view).datagrams % lost_in != 0)) {
        pair->snapshot_size = size;
        ASSERT_OK(sw_replica_read(pair->replica, pair->now_ns, pair->snapshot, size, &error));
    }
    ASSERT_OK(sw_replica_update(pair->replica, pair->now_ns, &error));
    if (pair->updated) {
        pair->updated(pair);
    }
    size = sw_replica_write(pair->replica, pair->now_ns, pair->input, SW_MIN_DATAGRAM);
    if (size > 0 && !pair->inputs_lost) {
        sw_view_controls controls;
        pair->input_size = size;
        ASSERT_OK(sw_view_read(pair->view, pair->now_ns, pair->input, size, &controls, &error));
    }
}

void pair_run(test_pair *pair, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        tick_pair(pair);
    }
}

test_pair *pair_create(const char *more, uint64_t start_tick, sw_view_options options)
{
    test_pair *pair = calloc(1, sizeof *pair);
    if (!pair) {
        abort();
    }
    sw_sim_def def = sw_sim_def_default();
    def.start_tick = start_tick;
    ASSERT_OK(sw_sim_create(witness_world(more), &def, &pair->sim, &error));
    ASSERT_OK(sw_replicator_create(pair->sim, &pair->replicator, &error));
    ASSERT_OK(sw_view_create(pair->replicator, &options, &pair->view, &error));
    pair->world = sw_world_create();
    pair->replica = sw_replica_create();
    deliver_content(pair);
    sw_replica_reset(pair->replica, pair->world, true);
    for (int tick = 0; !sw_replica_ready(pair->replica); tick++) {
        REQUIRE(tick < 3600, "the replica never became ready");
        tick_pair(pair);
    }
    return pair;
}

void pair_destroy(test_pair *pair)
{
    sw_replica_destroy(pair->replica);
    sw_world_destroy(pair->world);
    sw_view_destroy(pair->view);
    sw_replicator_destroy(pair->replicator);
    sw_sim_destroy(pair->sim);
    free(pair);
}

sw_body_detail true_detail(const sw_sim *sim, sw_body_id id)
{
    sw_body body;
    sw_body_detail detail;
    ASSERT_OK(sw_sim_body(sim, id, &body, &error));
    ASSERT_OK(sw_sim_body_detail(sim, &body, &detail, sizeof detail, &error));
    return detail;
}

sw_body_detail drawn_detail(const sw_replica *replica, sw_body_id id, sw_drawn_body *drawn)
{
    sw_body_detail detail;
    REQUIRE(sw_replica_body(replica, id, drawn), "the boat is not in view");
    ASSERT_OK(sw_replica_body_detail(replica, &drawn->body, &detail, sizeof detail, &error));
    drawn->body.detail = NULL;
    return detail;
}
