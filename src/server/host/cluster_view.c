#include "server/host/cluster_view.h"

#include "server/cluster/members.h"

void sw_measure_cluster(const sw_node *node, const sw_sim *sim, sw_metrics *metrics)
{
    const sw_peer_node *self = sw_node_self(node);
    sw_cluster_metrics *cluster = &metrics->cluster;
    *cluster = (sw_cluster_metrics){.state = sw_node_state_of(node),
                                    .counts = sw_sim_share_counts(sim),
                                    .stats = sw_node_statistics(node)};
    memcpy(cluster->node, self->name, sizeof cluster->node);
    sw_name_territory(node, self->territory, cluster->holds);
    const sw_peer_node *peer;
    for (size_t cursor = 0; (peer = sw_node_next_peer(node, &cursor));) {
        cluster->nodes++;
        cluster->standbys += peer->territory == 0;
    }
    for (uint64_t left = sw_node_territories(node); left != 0; left &= left - 1) {
        cluster->territories++;
        cluster->vacant += !sw_node_holder(node, (sw_territory)__builtin_ctzll(left));
    }
    metrics->sim.bodies = cluster->counts.bodies;
}

static json_t *describe_member(const sw_member_info *member)
{
    return json_pack(
        "{ss ss ss si si si sI sI sI sI}", "name", member->name, "state",
        sw_member_states[member->state], "holds", member->holds, "bodies", member->bodies,
        "mirrors", member->mirrors, "clients", member->clients, "ticksBehind",
        (json_int_t)member->ticks_behind, "given", (json_int_t)member->bodies_given, "received",
        (json_int_t)member->bodies_received, "bytesSent", (json_int_t)member->bytes_sent);
}

json_t *sw_describe_cluster(const sw_node *node)
{
    sw_member_info members[SW_MAX_MEMBERS];
    const uint32_t count = sw_list_members(node, members);
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        json_array_append_new(list, describe_member(&members[i]));
    }
    return json_pack("{ss sb sb so}", "node", sw_node_self(node)->name, "connected",
                     sw_node_statistics(node).connected, "cutOff",
                     sw_node_state_of(node) == SW_NODE_CUT_OFF, "members", list);
}
