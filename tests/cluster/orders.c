#include "tests/cluster/orders.h"

sw_client *join_admin(fleet_node *node)
{
    sw_client_def def = sw_client_def_default();
    def.follow = SW_FOLLOW_NOTHING;
    def.role = SW_ROLE_ADMIN;
    return fleet_join(node, &def);
}

sw_command on_body(sw_command_kind kind, sw_body_id body)
{
    sw_command command = sw_command_default(kind);
    command.body = body;
    return command;
}

sw_command teleport(sw_body_id body, double x)
{
    sw_command command = on_body(SW_COMMAND_PLACE, body);
    command.as.place = (sw_place){.position = {x}, .set = SW_PLACE_POSITION, .teleport = true};
    return command;
}

sw_reply done(const voyage *trip, sw_client *client, sw_command command)
{
    const sw_reply reply = fleet_command(trip->fleet, client, &command);
    REQUIRE(reply.error.status == SW_OK, "%s", reply.error.message);
    return reply;
}

void expect_refusal(sw_reply reply, sw_status status, const char *text)
{
    REQUIRE(reply.error.status == status && strstr(reply.error.message, text), "got %s: %s",
            sw_status_name(reply.error.status), reply.error.message);
}

sw_client *join_player(fleet_node *node, sw_player_id player)
{
    sw_client_def def = sw_client_def_default();
    def.follow = SW_FOLLOW_NOTHING;
    def.role = SW_ROLE_PLAYER;
    def.player = player;
    return fleet_join(node, &def);
}

sw_reply asked(const voyage *trip, sw_client *client, sw_query query)
{
    const sw_reply reply = fleet_query(trip->fleet, client, &query);
    REQUIRE(reply.error.status == SW_OK, "%s", reply.error.message);
    return reply;
}

void await_ticket(const voyage *trip, sw_client *client, uint64_t ticket)
{
    const sw_reply reply = fleet_wait(trip->fleet, client, ticket);
    REQUIRE(reply.error.status == SW_OK, "%s", reply.error.message);
}

void let_steer(const voyage *trip, sw_client *admin, sw_player_id player, sw_body_id body)
{
    uint64_t ticket;
    ASSERT_OK(sw_client_grant(admin, player, body, SW_GRANT_STEER, &ticket, &error));
    await_ticket(trip, admin, ticket);
}
