/* Territories that change hands, and nodes that cannot join. */
#include "tests/cluster/single.h"

#define WORLD                                                                                      \
    EAST SWELL "models: {" CRATE ", " LAUNCH "}\nbodies:\n"                                        \
               "- {name: boat, model: launch, at: [900, 0.4, 0], controls: {throttle: 1}}\n"       \
               "- {name: incoming, model: launch, at: [-22, 0.4, 0], controls: {throttle: 1}}\n"   \
               "- {model: crate, at: [-900, 0, 0]}\n"

typedef struct trio {
    test_fleet *fleet;
    single_process *single;
    fleet_node *west, *east, *spare;
    sw_body_id boat;
} trio;

static trio begin(void)
{
    trio made = {.fleet = fleet_create((fleet_def){.world = WORLD, .broker_latency_ms = 0.1})};
    made.single = single_process_follow(made.fleet, 16.0);
    made.boat = scene_body(made.fleet, "boat");
    made.west = fleet_start(made.fleet, "west", "rest");
    made.east = fleet_start(made.fleet, "east", "east");
    made.spare = fleet_start(made.fleet, "spare", NULL);
    fleet_run(made.fleet, 2.5);
    ck_assert_ptr_eq(fleet_holder(made.fleet, made.boat), made.east);
    return made;
}

static void end(trio ended)
{
    fleet_run(ended.fleet, 4.0);
    ck_assert_ptr_eq(fleet_holder(ended.fleet, scene_body(ended.fleet, "incoming")),
                     fleet_holder(ended.fleet, ended.boat));
    ck_assert_uint_gt(ended.single->compared, 1000);
    ck_assert_uint_eq(ended.single->unequal, 0);
    single_process_free(ended.single);
    fleet_destroy(ended.fleet);
}

/* Seconds until that node holds the boat, and is in the present. */
static double time_until_served(trio run, const fleet_node *node)
{
    int ticks = 0;
    while (fleet_holder(run.fleet, run.boat) != node ||
           sw_node_statistics(node->node).ticks_behind > 1) {
        REQUIRE(ticks++ < 1200, "%s never serves", node->name);
        fleet_tick(run.fleet);
    }
    return ticks / 60.0;
}

TEST(standby_takes_a_dead_node_s_bodies_to_the_present_bit_for_bit)
{
    const trio run = begin();
    fleet_kill(run.east);
    const double seconds = time_until_served(run, run.spare);
    ck_assert_msg(seconds >= 1.0 && seconds < 1.6, "it took %g s", seconds);
    ck_assert_ptr_nonnull(strstr(run.spare->last_log, "node \"east\" let its lease run out"));
    end(run);
}

TEST(drained_node_is_replaced_at_once)
{
    const trio run = begin();
    fleet_drain(run.east);
    ck_assert(time_until_served(run, run.spare) < 0.1);
    end(run);
}

TEST_LOOP(node_that_is_cut_off_or_paused_stops_before_its_successor_starts, 2)
{
    const trio run = begin();
    memory_hub_cut(run.east->broker, _i == 0);
    run.east->paused = _i == 1;
    ck_assert(time_until_served(run, run.spare) < 1.6);
    const uint64_t last = sw_sim_tick(run.east->sim);
    fleet_run(run.fleet, 0.5);
    ck_assert_uint_eq(sw_sim_tick(run.east->sim), last);
    memory_hub_cut(run.east->broker, false);
    run.east->paused = false;
    for (int tick = 0; tick < 60; tick++) {
        fleet_tick(run.fleet);
        ck_assert_ptr_eq(fleet_holder(run.fleet, run.boat), run.spare);
    }
    ck_assert_int_eq(sw_node_state_of(run.east->node), SW_NODE_STANDING_BY);
    ck_assert_ptr_nonnull(strstr(run.east->last_log, "another node has taken \"east\""));
    fleet_kill(run.spare);
    ck_assert(time_until_served(run, run.east) < 1.6);
    end(run);
}

TEST_LOOP(broker_restart_moves_no_territory, 3)
{
    static const double outages[] = {0.3, 2.0, 60.0};
    const trio run = begin();
    const uint64_t before = sw_sim_tick(run.east->sim);
    memory_hub_stop(run.fleet->hub);
    fleet_run(run.fleet, outages[_i]);
    ck_assert_int_eq(sw_node_state_of(run.east->node), _i == 0 ? SW_NODE_HOLDING : SW_NODE_CUT_OFF);
    memory_hub_restart(run.fleet->hub);
    fleet_run(run.fleet, 1.5);
    ck_assert(time_until_served(run, run.east) < 0.1);
    ck_assert_uint_eq(sw_node_statistics(run.spare->node).terms, 0);
    /* A long standstill is not made up for. */
    ASSERT_NEAR((double)(sw_sim_tick(run.east->sim) - before) / 60.0,
                _i < 2 ? outages[_i] + 1.5 : 2.75, 0.4);
    end(run);
}

TEST(cluster_that_was_stopped_goes_on_where_it_was)
{
    trio run = begin();
    fleet_kill(run.spare);
    fleet_drain(run.east);
    const uint64_t last = sw_sim_tick(run.west->sim);
    fleet_drain(run.west);
    fleet_run(run.fleet, 30.0);
    run.east = fleet_start(run.fleet, "east", "east");
    run.west = fleet_start(run.fleet, "west", "rest");
    ASSERT_NEAR((double)sw_sim_tick(run.west->sim), (double)last, 30.0);
    ck_assert(time_until_served(run, run.east) < 0.1);
    end(run);
}

TEST(logs_stay_short)
{
    const trio run = begin();
    fleet_run(run.fleet, 20.0);
    ck_assert_uint_lt(memory_hub_kept(run.fleet->hub, "territory-1"), 60);
    ck_assert_uint_lt(memory_hub_kept(run.fleet->hub, "world"), 6);
    end(run);
}

static void expect_refusal(test_fleet *fleet, const char *holds, const char *world,
                           const char *text)
{
    fleet_node *node = fleet_add(fleet, "odd", holds, world);
    node->may_fail = true;
    fleet_run(fleet, 0.5);
    REQUIRE(!node->node && strstr(node->failure.message, text), "got \"%s\"",
            node->failure.message);
}

TEST(node_with_another_world_or_part_of_a_territory_is_refused)
{
    const trio run = begin();
    run.fleet->world_path = "worlds/harbour.yaml";
    expect_refusal(run.fleet, NULL, WORLD "- {model: crate, at: [5, 0, 5]}\n", "a different world");
    expect_refusal(run.fleet, "east,grid:-3,2", NULL, "is in the cluster's territory \"east\"");
    end(run);
}

TEST(node_whose_file_was_edited_gets_the_cluster_s_world)
{
    trio run = begin();
    static const char edited[] = "tick_rate: 20\n" CALM "models: {" CRATE "}\n";
    fleet_kill(run.spare);
    fleet_drain(run.east);
    run.fleet->def.world = edited;
    run.east = fleet_start(run.fleet, "east", "east");
    run.fleet->def.world = WORLD;
    ck_assert(sw_node_world_was_edited(run.east->node));
    ck_assert(!sw_node_world_was_edited(run.west->node));
    ck_assert(time_until_served(run, run.east) < 0.1);
    end(run);
}

TEST(node_of_a_later_revision_is_refused_while_others_run)
{
    const trio run = begin();
    run.fleet->revision = sw_simulation_revision() + 1;
    expect_refusal(run.fleet, NULL, NULL, "stop all its nodes and then start the new ones");
    ck_assert_str_eq(run.west->last_log, "");
    end(run);
}

/* The steps are this build's, so all must keep their bits. Only a node that was killed has ticks
 * to take again. */
TEST_LOOP(later_revision_takes_over_a_stopped_cluster_and_shuts_out_the_earlier, 2)
{
    trio run = begin();
    fleet_run(run.fleet, 0.5);
    const uint64_t last = sw_sim_tick(run.east->sim);
    run.spare->paused = run.spare->may_fail = true;
    (_i == 0 ? fleet_drain : fleet_kill)(run.east);
    (_i == 0 ? fleet_drain : fleet_kill)(run.west);
    run.fleet->revision = sw_simulation_revision() + 1;
    run.west = fleet_add(run.fleet, "west", "rest", NULL);
    run.east = fleet_add(run.fleet, "east", "east", NULL);
    for (int tick = 0; fleet_holder(run.fleet, run.boat) != run.east; tick++) {
        ck_assert_int_lt(tick, 4 * 60);
        fleet_tick(run.fleet);
    }
    sw_body_pose pose;
    const sw_status earlier =
        sw_sim_body_pose(run.east->sim, (sw_time){.tick = last - 10}, run.boat, &pose, NULL);
    ck_assert_int_eq(earlier == SW_OK, _i == 1);
    run.spare->paused = false;
    fleet_run(run.fleet, 0.1);
    ck_assert_ptr_nonnull(strstr(run.spare->failure.message, "has given the cluster simulation"));
    run.fleet->revision = 0;
    expect_refusal(run.fleet, NULL, NULL, "run that release or a later one");
    end(run);
}

TEST(cluster_of_a_later_format_is_refused_by_name)
{
    test_fleet *fleet = fleet_create((fleet_def){.world = WORLD});
    static const uint8_t founding[] = {7, 1, 2, 3, '9', '.', '0', 1, 'a'};
    sw_broker *other = memory_hub_connect(fleet->hub);
    other->append(other, "world", 0, SW_ENTRY_LASTING, (sw_span){founding, sizeof founding});
    fleet_run(fleet, 0.1);
    expect_refusal(
        fleet, "rest", NULL,
        "\"a\" has given the cluster simulation revision 2 and format 7, from seawayd 9.0");
    fleet_destroy(fleet);
}
