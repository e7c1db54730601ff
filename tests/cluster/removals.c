/* Territories that are removed from a running cluster. */
#include "tests/cluster/orders.h"

#define WORLD                                                                                      \
    EAST SWELL "models:\n  " CRATE "\n  " LAUNCH "\nbodies:\n"                                     \
               "- {name: boat, model: launch, at: [900, 0.4, 0], controls: {throttle: 1}}\n"       \
               "- {name: pinned, model: crate, at: [-900, 0, 0], region: east}\n"                  \
               "- {name: moored, model: crate, at: [-85, 0, 4005]}\n"                              \
               "- {model: launch, at: [-22, 0.4, 0], controls: {throttle: 1}, grid: {count: [1, "  \
               "1, 6], step: 20}}\n"                                                               \
               "- {model: crate, at: [30, 0, 300], grid: {count: [4, 1, 4], step: 9}}\n"

enum { BODIES = 25 };

static fleet_node *begin_removal(test_fleet *fleet, const char *regions)
{
    fleet->removing = true;
    fleet_node *remover = fleet_add(fleet, "remover", regions, NULL);
    fleet->removing = false;
    remover->may_fail = true;
    return remover;
}

static void await_removal(test_fleet *fleet, fleet_node *remover, double seconds)
{
    WITHIN(&(voyage){.fleet = fleet}, seconds,
           !remover->node || sw_node_state_of(remover->node) == SW_NODE_LEFT);
    REQUIRE(remover->node, "%s", remover->failure.message);
    fleet_kill(remover);
}

/* fleet_holder fails if a body has two. */
static bool is_all_there(test_fleet *fleet)
{
    uint32_t slots = 0, bodies = 0;
    SW_EACH (const fleet_node, node, &fleet->nodes[0], FLEET_NODES) {
        const sw_share_counts counts =
            node->sim ? sw_sim_share_counts(node->sim) : (sw_share_counts){0};
        slots += counts.bodies + counts.vacancies;
    }
    for (uint32_t slot = 0; slot < BODIES; slot++) {
        bodies += fleet_holder(fleet, 1U << SW_SLOT_BITS | slot) != NULL;
    }
    return slots == SW_MAX_BODIES && bodies == BODIES;
}

TEST(the_first_territory_goes_to_the_rest_with_its_bits_and_can_be_named_again)
{
    voyage trip = {.fleet = fleet_create((fleet_def){.world = WORLD, .broker_latency_ms = 0.1})};
    test_fleet *fleet = trip.fleet;
    single_process *single = single_process_follow(fleet, 12.0);
    const sw_body_id boat = scene_body(fleet, "boat");
    fleet_node *east = fleet_start(fleet, "east", "east");
    fleet_node *west = fleet_start(fleet, "west", "rest");
    fleet_node *dock = fleet_start(fleet, "dock", "dock");
    fleet_run(fleet, 1.0);
    ck_assert(sw_node_holds_world(east->node) && !sw_node_holds_world(west->node));
    await_removal(fleet, begin_removal(fleet, "east"), 1.5);
    fleet_run(fleet, 0.2);
    ck_assert_int_eq(sw_node_state_of(east->node), SW_NODE_STANDING_BY);
    ck_assert(sw_node_holds_world(west->node) && !sw_node_holds_world(dock->node));
    fleet_drain(east);
    WITHIN(&trip, 1, is_all_there(fleet));
    ck_assert_ptr_eq(fleet_holder(fleet, boat), west);

    /* The dock's node last heard that the first territory has the boat. */
    sw_client *admin = join_admin(dock);
    sw_query query = sw_query_default(SW_QUERY_BODY);
    query.body = boat;
    ck_assert_uint_eq(asked(&trip, admin, query).count, 1);
    sw_command name = on_body(SW_COMMAND_SET_VALUE, 0);
    name.as.set_value = (sw_value){SW_HOLDER_BODY, SW_VALUE_NUMBER, boat, "found", .number = 1};
    done(&trip, admin, name);

    await_removal(fleet, begin_removal(fleet, "dock"), 1.5);
    const fleet_node *both = fleet_start(fleet, "both", "east,dock");
    WITHIN(&trip, 2,
           fleet_holder(fleet, boat) == both &&
               fleet_holder(fleet, scene_body(fleet, "moored")) == both);
    ck_assert_int_eq(__builtin_popcountll(sw_node_territories(west->node)), 2);
    ck_assert_uint_gt(single->compared, 1000);
    ck_assert_uint_eq(single->unequal, 0);
    single_process_free(single);
    fleet_destroy(fleet);
}

/* Each run strikes at a later moment of the removal, and at one of the three holders. */
TEST_LOOP(no_body_or_id_is_lost_if_a_node_dies_during_a_removal, 9)
{
    voyage trip = {.fleet = fleet_create((fleet_def){.seed = (uint64_t)_i,
                                                     .world = "tick_rate: 30\n" WORLD,
                                                     .broker_latency_ms = 15})};
    test_fleet *fleet = trip.fleet;
    fleet_node *holders[] = {fleet_start(fleet, "west", "rest"), fleet_start(fleet, "east", "east"),
                             fleet_start(fleet, "dock", "dock")};
    fleet_start(fleet, "spare", NULL);
    fleet_run(fleet, 1.0);
    fleet_node *remover = begin_removal(fleet, "east");
    WITHIN(&trip, 2, sw_node_closing_territory(holders[1]->node) != 0);
    fleet_run(fleet, 0.065 * _i);
    fleet_kill(holders[_i % 3]);
    await_removal(fleet, remover, 5.0);
    fleet_run(fleet, 1.5);
    WITHIN(&trip, 1, is_all_there(fleet));
    const sw_sim *heir = fleet_holder(fleet, scene_body(fleet, "boat"))->sim;
    ck_assert_uint_eq(sw_sim_share_counts(heir).bodies, BODIES - 1);
    fleet_destroy(fleet);
}

TEST(only_a_whole_territory_beside_the_rest_can_be_removed)
{
    static const char *const cases[][2] = {{"rest", "another territory must have `rest`"},
                                           {"east", "name all of that territory"},
                                           {"grid:9,9", "no such territory"}};
    test_fleet *fleet = fleet_create((fleet_def){.world = WORLD});
    fleet_start(fleet, "west", "rest");
    fleet_start(fleet, "east", "east,dock");
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        const fleet_node *remover = begin_removal(fleet, cases[i][0]);
        fleet_run(fleet, 0.5);
        REQUIRE(strstr(remover->failure.message, cases[i][1]), "got \"%s\"",
                remover->failure.message);
    }
    fleet_destroy(fleet);
}
