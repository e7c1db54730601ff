#include <stdlib.h>

#include "server/cluster/state.h"

/* Of a holder's beats, before its ledger is followed. */
#define SILENCE_NS (SW_SECOND_NS * 3 / 10)

/* Ticks that clients may have seen and the ledger lacks can have given out so many IDs. */
#define LOST_SPAWNS (1U << 16)

static sw_territory territory_named(const sw_node *node, const char *log)
{
    for (sw_territory territory = 1; territory <= node->charter.atlas.count; territory++) {
        char name[SW_LEDGER_NAME_SIZE];
        sw_ledger_name(territory, name);
        if (strcmp(name, log) == 0) {
            return territory;
        }
    }
    return 0;
}

static void set_following(sw_node *node, sw_territory territory, bool following)
{
    sw_watched *watched = &node->watch.territories[territory];
    if (watched->following != following) {
        char name[SW_LEDGER_NAME_SIZE];
        sw_ledger_name(territory, name);
        (following ? node->broker->follow : node->broker->unfollow)(node->broker, name);
        free(watched->records.bytes);
        *watched = (sw_watched){.following = following, .was_held = watched->was_held};
    }
}

static sw_status read_entry(sw_node *node, sw_territory territory, const sw_heard *heard,
                            sw_error *error)
{
    sw_watched *watched = &node->watch.territories[territory];
    sw_reader entry = sw_reader_of(heard->bytes);
    sw_ledger_read_head(&entry, &watched->head);
    if (entry.failed) {
        return sw_fail(error, SW_MALFORMED,
                       "the log of territory \"%s\" has an entry that seawayd did not write",
                       sw_node_territory_name(node, territory));
    }
    watched->last = heard->number;
    watched->records.size = watched->head.whole ? 0 : watched->records.size;
    const sw_span records = sw_rest_of(&entry);
    if (records.size > 0) {
        sw_write_bytes(&watched->records, records.bytes, records.size);
    }
    return watched->records.failed ? sw_fail_memory(error) : SW_OK;
}

static sw_status win(sw_node *node, uint64_t number, sw_error *error)
{
    sw_watch *watch = &node->watch;
    const sw_ledger_head before = watch->territories[watch->claimed].head;
    if (watch->revival.restored && !before.released) {
        sw_command skip = sw_command_default(SW_COMMAND_SKIP_IDS);
        skip.as.skip = LOST_SPAWNS;
        SW_TRY(sw_sim_command(watch->revival.sim, &skip, NULL, error));
    }
    sw_ledger ledger = {.territory = watch->claimed,
                        .term = watch->claimed_term,
                        .last = number,
                        .lease_ends_ns = watch->claimed_ns + sw_node_lease_ns(node),
                        .stored_tick = sw_sim_tick(watch->revival.sim),
                        .sent_ns = watch->claimed_ns};
    sw_ledger_name(ledger.territory, ledger.name);
    sw_node_hold(node, &ledger, &watch->revival, &before);
    sw_watch_end(node);
    return SW_OK;
}

sw_status sw_watch_hear(sw_node *node, const sw_heard *heard, sw_error *error)
{
    sw_watch *watch = &node->watch;
    const sw_territory territory = territory_named(node, heard->name);
    sw_watched *watched = &watch->territories[territory];
    const bool is_outcome = heard->kind == SW_HEARD_APPENDED || heard->kind == SW_HEARD_OVERTAKEN;
    if (!watched->following || (is_outcome && territory != watch->claimed)) {
        return SW_OK;
    }
    watched->quiet_since_ns = node->now_ns;
    if (heard->kind == SW_HEARD_APPENDED) {
        return win(node, heard->number, error);
    }
    if (heard->kind == SW_HEARD_OVERTAKEN) {
        sw_revival_free(&watch->revival);
        watch->claimed = 0;
        set_following(node, territory, false); /* to hear afresh what came first */
        return sw_node_load_world(node, error);
    }
    watched->current |= heard->kind == SW_HEARD_END;
    return heard->kind == SW_HEARD_ENTRY && territory != watch->claimed
               ? read_entry(node, territory, heard, error)
               : SW_OK;
}

void sw_watch_note_reconnection(sw_node *node)
{
    for (sw_territory territory = 1; territory <= SW_MAX_TERRITORY; territory++) {
        node->watch.territories[territory].quiet_since_ns = node->now_ns;
    }
}

/* When a cluster starts, each territory waits one lease for the node that was meant for it. */
static bool is_free(const sw_node *node, sw_territory territory)
{
    const sw_watched *watched = &node->watch.territories[territory];
    const bool is_home = territory == node->home;
    if (!watched->current || watched->head.closings > node->charter.closings ||
        (!is_home && !watched->was_held &&
         node->now_ns - node->watch.since_ns < sw_node_lease_ns(node))) {
        return false;
    }
    const uint64_t quiet_ns = node->now_ns - watched->quiet_since_ns;
    return watched->last == 0 ? is_home || quiet_ns >= sw_node_lease_ns(node)
                              : watched->head.released || quiet_ns >= watched->head.lease_ns;
}

/* The simulation is made first, so that however long that takes, the lease is whole. */
static sw_status claim(sw_node *node, sw_territory territory, sw_error *error)
{
    sw_watch *watch = &node->watch;
    const sw_watched *watched = &watch->territories[territory];
    const sw_status status =
        sw_revive(node, territory, sw_span_of(&watched->records), &watch->revival, error);
    if (status != SW_OK) {
        sw_revival_free(&watch->revival);
        return status == SW_NOT_READY ? SW_OK : status;
    }
    watch->claimed = territory;
    watch->claimed_term = watched->head.term + 1;
    watch->claimed_ns = node->now_ns;
    sw_ledger_head head = {.term = watch->claimed_term,
                           .lease_ns = sw_node_lease_ns(node),
                           .closings = node->charter.closings};
    memcpy(head.holder, sw_node_self(node)->name, SW_NAME_SIZE);
    node->scratch.size = 0;
    sw_ledger_write_head(&head, &node->scratch);
    char name[SW_LEDGER_NAME_SIZE];
    sw_ledger_name(territory, name);
    return sw_node_append(node, name, watched->last, SW_ENTRY_LASTING, &node->scratch, error);
}

bool sw_watch_awaits_home(const sw_node *node)
{
    const sw_watched *home = &node->watch.territories[node->home];
    return node->holds && (node->home == 0 || node->watch.claimed != 0 ||
                           (home->following && (!home->current || is_free(node, node->home))));
}

sw_status sw_watch_service(sw_node *node, sw_error *error)
{
    sw_watch *watch = &node->watch;
    watch->since_ns = watch->since_ns != 0 ? watch->since_ns : node->now_ns;
    sw_territory vacant = 0;
    for (sw_territory territory = 1; territory <= node->charter.atlas.count; territory++) {
        const sw_peer_node *holder = sw_node_holder(node, territory);
        watch->territories[territory].was_held |= holder != NULL;
        const bool is_quiet =
            !holder || holder->leaving || node->now_ns - holder->heard_ns > SILENCE_NS;
        set_following(node, territory,
                      territory == watch->claimed ||
                          (is_quiet && !sw_node_is_closed(node, territory)));
        if (is_free(node, territory) && (vacant == 0 || territory == node->home)) {
            vacant = territory;
        }
    }
    if (vacant == 0 || watch->claimed != 0 || !node->stats.connected ||
        (vacant != node->home && sw_watch_awaits_home(node))) {
        return SW_OK;
    }
    return claim(node, vacant, error);
}

void sw_watch_end(sw_node *node)
{
    for (sw_territory territory = 1; territory <= SW_MAX_TERRITORY; territory++) {
        set_following(node, territory, false);
    }
    sw_revival_free(&node->watch.revival);
    node->watch.claimed = 0;
}
