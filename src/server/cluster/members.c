#include "server/cluster/members.h"

#include <stdio.h>
#include <stdlib.h>

#include "kernel/text.h"

_Static_assert(SW_MAX_MEMBERS >= SW_MAX_NODES + SW_MAX_TERRITORY, "all are listed");

static void copy_text(char to[SW_NAME_SIZE], const char *text)
{
    if (snprintf(to, SW_NAME_SIZE, "%s", text) >= SW_NAME_SIZE) {
        memcpy(to + SW_NAME_SIZE - sizeof "...", "...", sizeof "...");
    }
    sw_text_mend(to);
}

static sw_member_info describe(const sw_node *node, const sw_peer_node *peer,
                               sw_territory territory)
{
    sw_member_info member = {.state = peer->leaving    ? SW_MEMBER_LEAVING
                                      : territory != 0 ? SW_MEMBER_HOLDING
                                                       : SW_MEMBER_STANDBY,
                             .bodies = territory != 0 ? peer->bodies : 0,
                             .mirrors = peer->mirrors,
                             .clients = peer->card.clients,
                             .ticks_behind = sw_node_lag_of(node, peer),
                             .bodies_given = peer->bodies_given,
                             .bodies_received = peer->bodies_received,
                             .bytes_sent = peer->bytes_sent,
                             .bytes_received = peer->bytes_received};
    copy_text(member.name, peer->name);
    copy_text(member.address, peer->card.address);
    return member;
}

void sw_name_territory(const sw_node *node, sw_territory territory, char name[SW_NAME_SIZE])
{
    copy_text(name, sw_node_territory_name(node, territory));
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const sw_member_info *)a)->name, ((const sw_member_info *)b)->name);
}

uint32_t sw_list_members(const sw_node *node, sw_member_info members[SW_MAX_MEMBERS])
{
    const uint64_t open = sw_node_territories(node);
    const uint32_t territories = (uint32_t)__builtin_popcountll(open);
    uint32_t count = 0;
    for (uint64_t left = open; left != 0; left &= left - 1) {
        const sw_territory each = (sw_territory)__builtin_ctzll(left);
        const sw_peer_node *holder = sw_node_holder(node, each);
        members[count] =
            holder ? describe(node, holder, each) : (sw_member_info){.state = SW_MEMBER_VACANT};
        sw_name_territory(node, each, members[count++].holds);
    }
    const sw_peer_node *peer;
    for (size_t cursor = 0; (peer = sw_node_next_peer(node, &cursor));) {
        if (!(open >> peer->territory & 1) || sw_node_holder(node, peer->territory) != peer) {
            members[count++] = describe(node, peer, 0);
        }
    }
    qsort(members + territories, count - territories, sizeof *members, compare_names);
    return count;
}

const char *sw_holder_name(const sw_node *node, const sw_sim *sim, sw_body_id body)
{
    const sw_peer_node *holder = sw_node_holder(node, sw_sim_holder(sim, body));
    return holder ? holder->name : "";
}
