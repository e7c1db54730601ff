#include "tests/net/harbor.h"

#include <stdio.h>

#include "content/world.h"

sw_world *harbor_world(const char *more)
{
    return test_world(
        "seas: {swell: {spectrum: jonswap, height: 2, period: 8}, storm: {beaufort: 8}}\n"
        "water:\n"
        "  - {name: ocean, kind: ocean, level: 0, sea: swell}\n"
        "  - {name: tarn, kind: lake, level: 40, bed: 35,\n"
        "     outline: [[100, 100], [150, 100], [150, 150], [100, 150]]}\n"
        "models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}\n"
        "bodies:\n"
        "  - {name: first, model: crate, at: [0, 0, 0]}\n"
        "  - {name: second, model: crate, at: [20, 0, 0]}\n"
        "%s\n",
        more);
}

test_rig *harbor_rig(network_conditions network, bool sealed)
{
    return rig_create(harbor_world(""), (rig_def){.seed = 7, .network = network, .sealed = sealed});
}

sw_client_def harbor_def(sw_follow follow, sw_role role, sw_player_id player)
{
    sw_client_def def = sw_client_def_default();
    def.follow = follow;
    def.role = role;
    def.player = player;
    return def;
}

sw_client *harbor_join(test_rig *rig, sw_follow follow, sw_role role, sw_player_id player)
{
    const sw_client_def def = harbor_def(follow, role, player);
    return rig_join(rig, &def);
}

sw_connection connection_of(const sw_client *client)
{
    sw_connection connection;
    sw_client_connection(client, &connection);
    return connection;
}

uint64_t refusals_of(const test_rig *rig, sw_status reason)
{
    return sw_server_statistics(rig->server).refusals[reason];
}

sw_command spawn_crate(double x, double z)
{
    sw_command command = sw_command_default(SW_COMMAND_SPAWN);
    snprintf(command.as.spawn.model, SW_NAME_SIZE, "crate");
    command.as.spawn.position[0] = x;
    command.as.spawn.position[2] = z;
    return command;
}

sw_command change_weather(const char *sea)
{
    sw_command command = sw_command_default(SW_COMMAND_CHANGE_WATER);
    snprintf(command.as.change.water, SW_NAME_SIZE, "ocean");
    snprintf(command.as.change.sea, SW_NAME_SIZE, "%s", sea);
    command.as.change.over = 1.0;
    return command;
}

void assert_refused(sw_reply reply, sw_status status, const char *text)
{
    REQUIRE(reply.error.status == status && strstr(reply.error.message, text),
            "wanted %s with \"%s\", got %s: %s", sw_status_name(status), text,
            sw_status_name(reply.error.status), reply.error.message);
}

void assert_done(sw_reply reply)
{
    assert_refused(reply, SW_OK, "");
}

void assert_same_world(const test_rig *rig, const sw_client *client)
{
    const sw_world *theirs = sw_sim_world(rig->sim);
    const sw_world *ours = sw_client_world(client);
    const size_t count = sw_world_item_count(theirs);
    ck_assert_uint_eq(sw_world_item_count(ours), count);
    ck_assert_uint_eq(sw_world_hash(ours, count), sw_world_hash(theirs, count));
    ck_assert_uint_le(sw_water_settled_tick(sw_world_water(ours)),
                      sw_water_settled_tick(sw_world_water(theirs)));
}
