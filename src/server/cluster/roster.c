#include "server/cluster/state.h"

#define BEAT_NS (SW_SECOND_NS / 20)
#define FORGOTTEN_NS SW_SECOND_NS

enum { LEAVING = 1, GONE = 2 };

const sw_peer_node *sw_node_self(const sw_node *node)
{
    return &node->roster.peers[0];
}

const sw_peer_node *sw_node_next_peer(const sw_node *node, size_t *cursor)
{
    while (*cursor < SW_MAX_NODES) {
        const sw_peer_node *peer = &node->roster.peers[(*cursor)++];
        if (peer->id != 0) {
            return peer;
        }
    }
    return NULL;
}

/* With an ID of 0, a free place. SW_MAX_NODES if there is none. */
static size_t place_of(const sw_node_roster *roster, uint64_t id)
{
    size_t place = 0;
    while (place < SW_MAX_NODES && roster->peers[place].id != id) {
        place++;
    }
    return place;
}

const sw_peer_node *sw_node_peer(const sw_node *node, uint64_t id)
{
    const size_t place = place_of(&node->roster, id);
    return id != 0 && place < SW_MAX_NODES ? &node->roster.peers[place] : NULL;
}

const sw_peer_node *sw_node_holder(const sw_node *node, sw_territory territory)
{
    for (size_t i = 0; territory != 0 && i < SW_MAX_NODES; i++) {
        const sw_peer_node *peer = &node->roster.peers[i];
        if (peer->id != 0 && peer->territory == territory &&
            peer->term == node->roster.terms[territory]) {
            return peer;
        }
    }
    return NULL;
}

void sw_node_set_card(sw_node *node, const sw_node_card *card)
{
    node->roster.peers[0].card = *card;
}

static void beat(sw_node *node, uint32_t flags)
{
    const sw_peer_node *self = sw_node_self(node);
    sw_writer *message = sw_node_begin_message(node, SW_NODE_BEAT);
    sw_write_uint(message, flags | (self->leaving ? LEAVING : 0U), 1);
    sw_write_text(message, self->name);
    sw_write_text(message, self->card.address);
    sw_write_text(message, self->card.websocket);
    sw_write_uint(message, self->access, 8);
    sw_write_uint(message, self->rules, 8);
    sw_write_f64s(message, &self->border, 1);
    const uint64_t numbers[] = {self->card.clients,
                                self->territory,
                                self->term,
                                sw_territories_parted_from(node),
                                self->tick,
                                self->bodies,
                                self->mirrors,
                                self->vacancies,
                                self->bodies_given,
                                self->bodies_received,
                                self->bytes_sent,
                                self->bytes_received,
                                sw_clock_run_ns(&node->clock, node->now_ns),
                                node->clock.slipped_ns};
    for (size_t i = 0; i < SW_COUNT(numbers); i++) {
        sw_write_varint(message, numbers[i]);
    }
    for (sw_territory other = 1; other <= node->charter.atlas.count; other++) {
        sw_write_varint(message, node->post.with[other].acknowledged);
    }
    sw_node_publish(node, 0);
    node->roster.beat_ns = node->now_ns;
    node->roster.beat_due = false;
}

static void forget(sw_node *node, size_t place)
{
    const sw_peer_node *peer = &node->roster.peers[place];
    sw_log_to(&node->def.log, peer->leaving ? SW_LOG_INFO : SW_LOG_WARNING, "node_gone",
              "node \"%s\" %s", peer->name, peer->leaving ? "has left" : "has gone silent");
    node->roster.peers[place].id = 0;
    sw_border_note_peer(node, place);
}

static uint32_t read_count(sw_reader *message)
{
    return (uint32_t)sw_read_varint(message);
}

static uint64_t read_peer(sw_reader *message, sw_peer_node *peer)
{
    const uint64_t flags = sw_read_uint(message, 1);
    peer->leaving = flags & LEAVING;
    sw_read_text(message, peer->name, sizeof peer->name);
    sw_read_text(message, peer->card.address, sizeof peer->card.address);
    sw_read_text(message, peer->card.websocket, sizeof peer->card.websocket);
    peer->access = sw_read_uint(message, 8);
    peer->rules = sw_read_uint(message, 8);
    sw_read_f64s(message, &peer->border, 1);
    peer->card.clients = read_count(message);
    peer->territory = read_count(message);
    peer->term = sw_read_varint(message);
    peer->parted_from = read_count(message);
    peer->tick = sw_read_varint(message);
    peer->bodies = read_count(message);
    peer->mirrors = read_count(message);
    peer->vacancies = read_count(message);
    peer->bodies_given = sw_read_varint(message);
    peer->bodies_received = sw_read_varint(message);
    peer->bytes_sent = sw_read_varint(message);
    peer->bytes_received = sw_read_varint(message);
    message->failed |= peer->territory > SW_MAX_TERRITORY || peer->tick >= SW_MAX_TICK;
    return flags;
}

static void read_confirmation(sw_node *node, sw_territory from, sw_reader *message)
{
    uint64_t count = 0;
    for (sw_territory other = 1; other <= sw_node_self(node)->territory; other++) {
        count = sw_read_varint(message);
    }
    if (from != 0 && !message->failed) {
        sw_post_hear_confirmation(node, from, count);
    }
}

/* A beat may come before the log that names its territory. */
static void log_part(const sw_node *node, const sw_peer_node *peer)
{
    const char *name = sw_node_territory_name(node, peer->territory);
    if (name[0]) {
        sw_log_to(&node->def.log, SW_LOG_INFO, "node_heard", "node \"%s\" holds \"%s\"", peer->name,
                  name);
    } else {
        sw_log_to(&node->def.log, SW_LOG_INFO, "node_heard", "node \"%s\" %s", peer->name,
                  peer->territory != 0 ? "holds a territory" : "stands by");
    }
}

void sw_roster_hear_beat(sw_node *node, uint64_t id, sw_reader *message)
{
    sw_node_roster *roster = &node->roster;
    sw_peer_node peer = {.id = id, .heard_ns = node->now_ns};
    const uint64_t flags = read_peer(message, &peer);
    const uint64_t run_ns = sw_read_varint(message), slipped_ns = sw_read_varint(message);
    const bool is_new = !sw_node_peer(node, id);
    const size_t place = place_of(roster, is_new ? 0 : id);
    if (message->failed || place == 0 || place == SW_MAX_NODES || (is_new && (flags & GONE))) {
        return;
    }
    const bool has_changed = is_new || roster->peers[place].territory != peer.territory ||
                             roster->peers[place].term != peer.term;
    roster->peers[place] = peer;
    if (peer.term > roster->terms[peer.territory]) {
        roster->terms[peer.territory] = peer.term;
    }
    sw_clock_hear(&node->clock, run_ns, slipped_ns, node->now_ns);
    read_confirmation(node, peer.territory, message);
    if (flags & GONE) {
        forget(node, place);
    } else if (has_changed) {
        log_part(node, &peer);
        roster->beat_due = true;
        sw_border_note_peer(node, place);
    }
}

void sw_roster_service(sw_node *node)
{
    sw_node_roster *roster = &node->roster;
    roster->peers[0].heard_ns = node->now_ns;
    for (size_t place = 1; place < SW_MAX_NODES; place++) {
        if (roster->peers[place].id != 0 &&
            node->now_ns - roster->peers[place].heard_ns > FORGOTTEN_NS) {
            forget(node, place);
        }
    }
    if (node->sim && node->state != SW_NODE_CUT_OFF && node->state != SW_NODE_LEFT &&
        (roster->beat_due || node->now_ns - roster->beat_ns >= BEAT_NS)) {
        beat(node, 0);
    }
}

void sw_roster_sign_off(sw_node *node)
{
    beat(node, GONE);
}
