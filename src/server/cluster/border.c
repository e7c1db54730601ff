#include <stdlib.h>
#include <xxhash.h>

#include "server/cluster/state.h"

#define ASKED_NS (2 * SW_SECOND_NS)
#define REVIEW_SECONDS 0.25
#define REVIEW_NS ((uint64_t)(REVIEW_SECONDS * 1e9))
#define REPEAT_NS SW_SECOND_NS /* of wants that have not changed */

/* Mirrors that are further than this from a simulation's tick are of no use to it. */
#define MOST_ASTRAY 1.0 /* seconds */

/* A holder repeats each mirror once a second, so one that it has left out for this long is gone. */
#define EXPIRY 3.0 /* seconds */

enum { EXPIRY_PERIOD = 32, MOST_ASKED = 65536 };

void sw_border_free(sw_border *border)
{
    sw_mirroring_free(&border->mirroring);
    free(border->inbox.bytes);
    free(border->asked.at);
    free(border->asked_indices.cells);
    sw_wants_free(&border->wants);
}

void sw_border_restart(sw_node *node)
{
    sw_border *border = &node->border;
    sw_mirroring_restart(&border->mirroring);
    border->inbox.size = 0;
    border->wants_due = true;
    for (size_t i = 0; i < SW_COUNT(border->unsteady_ticks); i++) {
        border->unsteady_ticks[i] = sw_sim_tick(node->sim);
    }
}

void sw_border_note_peer(sw_node *node, size_t place)
{
    const sw_peer_node *peer = &node->roster.peers[place];
    sw_border *border = &node->border;
    sw_watcher *watcher = &border->mirroring.watchers[place];
    watcher->present = peer->id != 0;
    watcher->territory = peer->territory;
    sw_wants_clear(&watcher->wants);
    sw_mirroring_forget(&border->mirroring, place);
    border->heard_hashes[place] = border->wants_sent_ns = 0;
    border->mirroring.stale = border->wants_due = true;
}

static void ask(sw_node *node, sw_want_kind kind, uint64_t key)
{
    sw_border *border = &node->border;
    const sw_asked asked = {key, kind, node->now_ns + ASKED_NS};
    const uint32_t index = sw_keymap_get(&border->asked_indices, sw_key_mix(kind, key));
    if (index != SW_NONE) {
        border->asked.at[index] = asked;
    } else if (border->asked.count < MOST_ASKED && SW_LIST_ROOM(border->asked, 1) &&
               sw_keymap_put(&border->asked_indices, sw_key_mix(kind, key),
                             (uint32_t)border->asked.count)) {
        border->asked.at[border->asked.count++] = asked;
        border->wants_due |= kind == SW_WANT_BODY;
    }
}

void sw_node_want_body(sw_node *node, sw_body_id body)
{
    ask(node, SW_WANT_BODY, body);
}

void sw_node_want_circle(sw_node *node, const double at[3], double radius)
{
    if (isfinite(at[0] + at[2]) && radius >= 0.0) {
        ask(node, SW_WANT_CIRCLE, sw_circle_key(at, radius));
    }
}

/* The want waits for a review, and each body for another. A tenth of a second is for the way. */
uint64_t sw_node_circle_ticks(const sw_node *node)
{
    const bool alone = sw_node_territories(node) == 1ULL << sw_node_self(node)->territory;
    return alone ? 0 : sw_node_ticks_in(node, REVIEW_SECONDS + 0.1) + SW_MIRROR_REVIEW_TICKS;
}

static bool list_wants(sw_node *node)
{
    sw_border *border = &node->border;
    sw_wants_clear(&border->wants);
    sw_keymap_clear(&border->asked_indices);
    bool has_room = sw_wants_add_needs(&border->wants, node->sim, &node->charter.atlas);
    uint32_t kept = 0;
    SW_LIST_EACH (const sw_asked, asked, border->asked) {
        if (asked->until_ns > node->now_ns) {
            has_room &=
                sw_sorter_add(&border->wants.keys[asked->kind], asked->key, 0) &&
                sw_keymap_put(&border->asked_indices, sw_key_mix(asked->kind, asked->key), kept);
            border->asked.at[kept++] = *asked;
        }
    }
    border->asked.count = kept;
    return has_room;
}

sw_status sw_border_service(sw_node *node, sw_error *error)
{
    sw_border *border = &node->border;
    if (!border->wants_due && node->now_ns - border->wants_reviewed_ns < REVIEW_NS) {
        return SW_OK;
    }
    border->wants_due = false;
    border->wants_reviewed_ns = node->now_ns;
    if (!list_wants(node)) {
        return sw_fail_memory(error);
    }
    sw_writer *message = sw_node_begin_message(node, SW_NODE_WANTS);
    sw_wants_write(&border->wants, message);
    const uint64_t hash = XXH3_64bits(message->bytes, message->size);
    if (hash != border->wants_hash || node->now_ns - border->wants_sent_ns >= REPEAT_NS) {
        border->wants_hash = hash;
        border->wants_sent_ns = node->now_ns;
        sw_node_publish(node, 0);
    }
    return SW_OK;
}

void sw_border_hear_wants(sw_node *node, const sw_peer_node *from, sw_reader *message)
{
    sw_border *border = &node->border;
    const size_t place = (size_t)(from - node->roster.peers);
    const uint64_t hash = XXH3_64bits(message->bytes, message->size);
    if (hash == border->heard_hashes[place]) {
        return;
    }
    border->heard_hashes[place] = hash;
    border->mirroring.stale = true;
    if (!sw_wants_read(&border->mirroring.watchers[place].wants, message)) {
        sw_wants_clear(&border->mirroring.watchers[place].wants);
    }
}

static bool is_near(const sw_node *node, uint64_t tick)
{
    const uint64_t own = sw_sim_tick(node->sim);
    return (tick > own ? tick - own : own - tick) <= sw_node_ticks_in(node, MOST_ASTRAY);
}

void sw_border_hear_mirrors(sw_node *node, const sw_peer_node *from, sw_reader *message)
{
    const sw_span parcel = sw_rest_of(message);
    if (sw_node_holder(node, from->territory) == from &&
        is_near(node, sw_parcel_tick(sw_reader_of(parcel)))) {
        sw_write_span(&node->border.inbox, parcel);
    }
}

static sw_status expire(sw_node *node, sw_error *error)
{
    const uint64_t tick = sw_sim_tick(node->sim), ticks = sw_node_ticks_in(node, EXPIRY);
    uint64_t steady = 0;
    for (sw_territory other = 1; other <= node->charter.atlas.count; other++) {
        const sw_peer_node *holder = sw_node_holder(node, other);
        if (holder ? !is_near(node, holder->tick) : !sw_node_is_closed(node, other)) {
            node->border.unsteady_ticks[other] = tick;
        }
        steady |= (uint64_t)(tick > node->border.unsteady_ticks[other] + ticks) << other;
    }
    return tick % EXPIRY_PERIOD == 0
               ? sw_intake_expire(&node->intake, node->sim, steady, (uint32_t)ticks, error)
               : SW_OK;
}

/* One that cannot be read, or has content that is still on its way, is as good as lost. */
sw_status sw_border_before_step(sw_node *node, sw_error *error)
{
    sw_writer *inbox = &node->border.inbox;
    if (inbox->failed) {
        return sw_fail_memory(error);
    }
    size_t kept = 0;
    for (sw_reader parcels = sw_reader_of(sw_span_of(inbox)); parcels.at < parcels.size;) {
        const size_t start = parcels.at;
        const sw_span parcel = sw_read_span(&parcels);
        if (sw_parcel_tick(sw_reader_of(parcel)) > sw_sim_tick(node->sim)) {
            memmove(inbox->bytes + kept, inbox->bytes + start, parcels.at - start);
            kept += parcels.at - start;
        } else if (sw_intake_mirrors(&node->intake, node->sim, sw_reader_of(parcel), NULL) ==
                   SW_NO_MEMORY) {
            return sw_fail_memory(error);
        }
    }
    inbox->size = kept;
    return expire(node, error);
}

sw_status sw_border_after_step(sw_node *node, sw_error *error)
{
    sw_mirroring *mirroring = &node->border.mirroring;
    if (!is_near(node, sw_clock_tick(&node->clock, node->now_ns))) {
        sw_mirroring_restart(mirroring);
        return SW_OK;
    }
    if (!sw_mirroring_update(mirroring, node->sim, &node->charter.atlas)) {
        return sw_fail_memory(error);
    }
    for (size_t place = 1; place < SW_MAX_NODES; place++) {
        const sw_writer *parcel = &mirroring->watchers[place].parcel;
        if (parcel->size > 0) {
            sw_write_bytes(sw_node_begin_message(node, SW_NODE_MIRRORS), parcel->bytes,
                           parcel->size);
            sw_node_publish(node, node->roster.peers[place].id);
        }
    }
    return SW_OK;
}

double sw_node_border(const sw_node *node)
{
    return node->def.border;
}

uint64_t sw_node_territories_in(const sw_node *node, const double min[3], const double max[3])
{
    return sw_atlas_overlap(&node->charter.atlas, &node->settings, min, max);
}
