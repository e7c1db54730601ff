/* What an admin does in tests of a cluster. Each fails the test if it is refused. */
#ifndef SW_TESTS_CLUSTER_ORDERS_H
#define SW_TESTS_CLUSTER_ORDERS_H

#include "tests/cluster/voyage.h"

/* These follow nothing, so they are never moved. */
sw_client *join_admin(fleet_node *node);
sw_client *join_player(fleet_node *node, sw_player_id player);

sw_command on_body(sw_command_kind kind, sw_body_id body);
sw_command teleport(sw_body_id body, double x);

sw_reply done(const voyage *trip, sw_client *client, sw_command command);
sw_reply asked(const voyage *trip, sw_client *client, sw_query query);

/* For a request that has just been made. */
void await_ticket(const voyage *trip, sw_client *client, uint64_t ticket);

void let_steer(const voyage *trip, sw_client *admin, sw_player_id player, sw_body_id body);

void expect_refusal(sw_reply reply, sw_status status, const char *text);

#endif
