/* Who holds what, for those who watch a cluster. */
#ifndef SW_SERVER_CLUSTER_MEMBERS_H
#define SW_SERVER_CLUSTER_MEMBERS_H

#include "kernel/tables/queries.h"
#include "server/cluster/node.h"

/* Each territory in order, with its holder if it has one, and then the other nodes by name. */
uint32_t sw_list_members(const sw_node *node, sw_member_info members[SW_MAX_MEMBERS]);

/* Its regions, cut short if they do not fit; "" for 0. */
void sw_name_territory(const sw_node *node, sw_territory territory, char name[SW_NAME_SIZE]);

/* The node that holds a body, or "" if none does. */
const char *sw_holder_name(const sw_node *node, const sw_sim *sim, sw_body_id body);

#endif
