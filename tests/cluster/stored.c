/* The logs that a release left in its broker, from which every later one must go on. Before a
 * release, SEAWAY_WRITE_FIXTURES=1 writes those of its simulation revision. */
#include <stdio.h>
#include <stdlib.h>

#include "server/cluster/wire.h"
#include "server/commons/commons.h"
#include "tests/cluster/orders.h"

#define WORLD                                                                                      \
    "values: {round: 3}\n" VOYAGE_MODELS                                                           \
    "- {name: tug, model: boat, at: [60, 0.4, 0], values: {flag: red}}\n"                          \
    "- {name: tow, model: crate, at: [52, 0, 0]}\n"                                                \
    "- {name: cargo, model: crate, at: [60, 1.5, 0]}\n"                                            \
    "- {name: buoy, model: crate, at: [-60, 0, 0]}\n"                                              \
    "joints: [{kind: rope, between: [tug, tow], length: 9}]\n"

static const char *const logs[] = {"world", "commons", "territory-1", "territory-2"};

static const char *fixture_path(uint32_t revision)
{
    char name[64];
    snprintf(name, sizeof name, "tests/fixtures/v%u/cluster.logs", revision);
    return test_source_path(name);
}

/* For each entry, the index of its log and its bytes. */
static void write_logs(test_fleet *fleet, const char *path)
{
    sw_writer all = {0};
    for (size_t log = 0; log < SW_COUNT(logs); log++) {
        sw_broker *reader = memory_hub_connect(fleet->hub);
        reader->follow(reader, logs[log]);
        fleet_tick(fleet);
        for (sw_heard heard; reader->next(reader, &heard) && heard.kind == SW_HEARD_ENTRY;) {
            sw_write_uint(&all, log, 1);
            sw_write_span(&all, heard.bytes);
        }
    }
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(all.bytes, all.size, 1, file) == 1 && fclose(file) == 0, "%s", path);
    free(all.bytes);
}

/* One node is drained. The other dies with a handover that it has stored and not sent. */
static void write_fixture(const char *path)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = WORLD, .broker_latency_ms = 0.1});
    sw_client *admin = join_admin(trip.east);
    sw_command command = sw_command_default(SW_COMMAND_CHANGE_WATER);
    command.as.change.kind = SW_CHANGE_WIND;
    done(&trip, admin, command);
    command = sw_command_default(SW_COMMAND_SET_VALUE);
    command.as.set_value = (sw_value){SW_HOLDER_PLAYER, SW_VALUE_NUMBER, VOYAGER,
                                      "gold",           .number = 12,    .increment = true};
    done(&trip, admin, command);
    let_steer(&trip, admin, VOYAGER, scene_body(trip.fleet, "tug"));
    WITHIN(&trip, 3, sw_sim_tick(trip.west->sim) > 130);
    trip.east->paused = true;
    command = spawn_command("crate", "late", (sw_v3){200, 0, 0});
    ASSERT_OK(sw_sim_command(trip.west->sim, &command, NULL, &error));
    fleet_run(trip.fleet, 0.1);
    fleet_kill(trip.west);
    sw_node_leave(trip.east->node);
    trip.east->paused = false;
    fleet_drain(trip.east);
    write_logs(trip.fleet, path);
    fleet_destroy(trip.fleet);
}

static void load_logs(test_fleet *fleet, const char *path)
{
    static uint8_t bytes[1 << 18];
    FILE *file = fopen(path, "rb");
    REQUIRE(file, "%s", path);
    sw_reader all = {.bytes = bytes, .size = fread(bytes, 1, sizeof bytes, file)};
    fclose(file);
    sw_broker *writer = memory_hub_connect(fleet->hub);
    while (all.at < all.size) {
        const char *log = logs[sw_read_uint(&all, 1) % SW_COUNT(logs)];
        writer->append(writer, log, SW_AFTER_ANY, SW_ENTRY_LASTING, sw_read_span(&all));
        memory_hub_advance(fleet->hub, network_now_ns());
    }
}

static void expect_body(const fleet_node *node, const char *name, double x)
{
    sw_body body;
    ASSERT_OK(sw_sim_body(node->sim, id_of(node->sim, name), &body, &error));
    ck_assert(sw_sim_holds(node->sim, body.id));
    ASSERT_NEAR(body.state.position[0], x, 3.0);
}

TEST_LOOP(logs_of_revision_2_open_whole_in_this_revision_and_the_next, 2)
{
    if (_i == 0 && getenv("SEAWAY_WRITE_FIXTURES")) {
        write_fixture(fixture_path(sw_simulation_revision()));
    }
    voyage trip = {.fleet = fleet_create((fleet_def){.world = CALM})};
    trip.fleet->revision = sw_simulation_revision() + (uint32_t)_i;
    load_logs(trip.fleet, fixture_path(2));
    const fleet_node *west = fleet_add(trip.fleet, "west", "rest", NULL);
    const fleet_node *east = fleet_add(trip.fleet, "east", "east", NULL);
    WITHIN(&trip, 5,
           east->sim && sw_sim_share_counts(east->sim).bodies == 4 && west->sim &&
               sw_sim_share_counts(west->sim).bodies == 1);
    fleet_run(trip.fleet, 0.1);
    expect_body(west, "buoy", -60);
    expect_body(east, "tug", 60);
    expect_body(east, "tow", 52);
    expect_body(east, "cargo", 60);
    expect_body(east, "late", 200);
    const sw_body_id tug = id_of(east->sim, "tug");
    sw_value value;
    ck_assert(sw_sim_value(east->sim, SW_HOLDER_BODY, tug, "flag", &value));
    ck_assert_str_eq(value.text, "red");
    ck_assert(sw_sim_value(west->sim, SW_HOLDER_WORLD, 0, "round", &value) && value.number == 3);
    ck_assert(sw_sim_value(west->sim, SW_HOLDER_PLAYER, VOYAGER, "gold", &value) &&
              value.number == 12);
    ck_assert(sw_sim_joint_state(east->sim, 1) != NULL);
    const sw_rights *rights = &sw_node_commons(west->node)->agreed.rights;
    ck_assert(sw_rights_grant(rights, VOYAGER, tug).allowed & SW_MAY_STEER);
    const sw_world *world = sw_sim_world(west->sim);
    ck_assert_int_eq(sw_world_item(world, sw_world_item_count(world) - 1)->kind, SW_ITEM_CHANGE);
    fleet_destroy(trip.fleet);
}
