/* One tick and one timeline for all nodes. */
#include "tests/cluster/single.h"

#define WORLD                                                                                      \
    EAST SWELL "models: {" CRATE "}\nbodies: [{name: crate, model: crate, at: [-9, 0, 0]}]\n"

static sw_command level_change(double level, uint64_t tick)
{
    sw_command command = sw_command_default(SW_COMMAND_CHANGE_WATER);
    command.as.change.kind = SW_CHANGE_LEVEL;
    command.as.change.tick = tick;
    command.as.change.level = level;
    command.as.change.over = 0.5;
    set_name(command.as.change.water, "ocean");
    return command;
}

static uint64_t world_hash(const fleet_node *node)
{
    const sw_world *world = sw_sim_world(node->sim);
    return sw_world_hash(world, sw_world_item_count(world));
}

TEST(changes_from_any_node_reach_all_in_one_order_even_through_a_partition)
{
    test_fleet *fleet = fleet_create((fleet_def){.world = WORLD, .broker_latency_ms = 1.0});
    fleet_node *west = fleet_start(fleet, "west", "rest"),
               *east = fleet_start(fleet, "east", "east");
    sw_client *admin = fleet_join(east, NULL);
    const size_t items = sw_world_item_count(sw_sim_world(west->sim));
    sw_command change = level_change(1.0, 0);
    give(west->sim, &change);
    give(east->sim, &change);
    memory_hub_cut(west->broker, true);
    change = level_change(3.0, 0);
    const sw_reply reply = fleet_command(fleet, admin, &change);
    ck_assert_int_eq(reply.error.status, SW_OK);
    fleet_run(fleet, 2.5);
    ck_assert_uint_lt(sw_sim_tick(west->sim), reply.time.tick);
    memory_hub_cut(west->broker, false);
    fleet_node *spare = fleet_start(fleet, "spare", NULL);
    fleet_run(fleet, 0.5);
    ck_assert_uint_eq(sw_world_item_count(sw_sim_world(west->sim)), items + 3);
    ck_assert_uint_eq(world_hash(west), world_hash(east));
    ck_assert_uint_eq(world_hash(spare), world_hash(east));
    ASSERT_NEAR((double)sw_sim_tick(spare->sim), (double)sw_sim_tick(east->sim), 1.0);

    change = level_change(0.0, sw_sim_tick(east->sim) + 70);
    ck_assert_int_eq(fleet_command(fleet, admin, &change).error.status, SW_TOO_LATE);
    fleet_kill(west);
    fleet_run(fleet, 2.0);
    ck_assert_ptr_eq(fleet_holder(fleet, scene_body(fleet, "crate")), spare);
    ck_assert_uint_eq(world_hash(spare), world_hash(east));
    fleet_destroy(fleet);
}

TEST(model_that_is_defined_and_spawned_at_once_crosses_the_border)
{
    test_fleet *fleet = fleet_create((fleet_def){.world = WORLD, .broker_latency_ms = 1.0});
    fleet_node *west = fleet_start(fleet, "west", "rest"),
               *east = fleet_start(fleet, "east", "east");
    sw_world *other = test_world("models: {" BARGE "}\n");
    const sw_item *item;
    ASSERT_OK(sw_world_need(other, SW_ITEM_MODEL, "barge", &item, &error));
    sw_command define = sw_command_default(SW_COMMAND_DEFINE);
    define.as.content.bytes = item->bundle;
    define.as.content.size = item->bundle_size;
    const sw_command spawn = spawn_command("barge", "new", (sw_v3){3000.0, 0.0, 0.0});
    memory_hub_set_latency(east->broker, 40000000, 0);
    give(west->sim, &define);
    give(west->sim, &spawn);
    fleet_run(fleet, 0.5);
    ck_assert_ptr_eq(fleet_holder(fleet, id_of(east->sim, "new")), east);
    sw_world_destroy(other);
    fleet_destroy(fleet);
}

TEST(overloaded_node_holds_the_others_back_but_a_pause_does_not)
{
    test_fleet *fleet = fleet_create((fleet_def){.world = WORLD, .lease = 3.0});
    fleet_node *west = fleet_start(fleet, "west", "rest"),
               *east = fleet_start(fleet, "east", "east");
    east->paused = true;
    fleet_run(fleet, 2.0);
    east->paused = false;
    fleet_run(fleet, 0.5);
    ck_assert_uint_eq(sw_node_statistics(west->node).slipped_ns, 0);
    ck_assert_uint_eq(sw_sim_tick(east->sim), sw_sim_tick(west->sim));

    east->step_ns = 25000000;
    fleet_run(fleet, 20.0);
    ck_assert_uint_lt(sw_sim_tick(west->sim) - sw_sim_tick(east->sim), 30);
    ASSERT_NEAR((double)sw_node_statistics(west->node).slipped_ns / 1e9, 20.0 / 3.0, 1.5);
    fleet_destroy(fleet);
}

/* Every tenth step is long, as one with a checkpoint is. */
static void take_uneven_steps(fleet_node *node)
{
    const uint64_t *usual_ns = node->fleet->user;
    if (node->step_ns != 0) {
        node->step_ns = *usual_ns * (sw_sim_tick(node->sim) % 10 == 0 ? 4 : 1);
    }
}

TEST_LOOP(node_that_is_behind_and_has_no_time_to_spare_gets_back_in_step, 3)
{
    uint64_t usual_ns = (const uint64_t[]){16000000, 25000000, 100000000}[_i];
    test_fleet *fleet = fleet_create((fleet_def){.world = WORLD, .lease = 3.0});
    fleet_node *west = fleet_start(fleet, "west", "rest"),
               *east = fleet_start(fleet, "east", "east");
    east->paused = true;
    fleet_run(fleet, 2.0);
    east->paused = false;
    east->step_ns = usual_ns;
    fleet->user = &usual_ns;
    fleet->stepped = take_uneven_steps;
    fleet_run(fleet, 30.0);
    /* Mirrors are of no use beyond a second. */
    ck_assert_uint_lt(sw_sim_tick(west->sim) - sw_sim_tick(east->sim), 60);
    fleet_destroy(fleet);
}

TEST(slow_moment_in_a_long_catch_up_does_not_stop_the_others)
{
    test_fleet *fleet = fleet_create((fleet_def){.world = WORLD});
    fleet_node *west = fleet_start(fleet, "west", "rest");
    fleet_kill(fleet_start(fleet, "east", "east"));
    fleet_run(fleet, 30.0);
    fleet_node *heir = fleet_add(fleet, "heir", "east", NULL);
    while (!heir->sim || sw_sim_territory(heir->sim) == 0) {
        fleet_tick(fleet);
    }
    heir->step_ns = 30000000;
    fleet_run(fleet, 0.6);
    heir->step_ns = 0;
    fleet_run(fleet, 3.0);
    const uint64_t slipped_ns = sw_node_statistics(west->node).slipped_ns;
    ck_assert(slipped_ns > 0 && slipped_ns < 1500000000);
    ck_assert_uint_le(sw_node_statistics(heir->node).ticks_behind, 1);
    fleet_destroy(fleet);
}
