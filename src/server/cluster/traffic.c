/* Messages between nodes. Each starts with its kind and its sender's ID, cluster, format and
 * revision, and goes to the topic of one node or to that of all. */
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>

#include "server/cluster/state.h"

typedef struct topic {
    char name[sizeof "node-" + 16];
} topic;

static topic topic_of(uint64_t id)
{
    topic made = {"all"};
    if (id != 0) {
        snprintf(made.name, sizeof made.name, "node-%016" PRIx64, id);
    }
    return made;
}

uint64_t sw_random_id(void)
{
    uint64_t id;
    randombytes_buf(&id, sizeof id);
    return id | 1;
}

void sw_node_listen(sw_node *node)
{
    node->broker->listen(node->broker, topic_of(0).name);
    node->broker->listen(node->broker, topic_of(sw_node_self(node)->id).name);
}

sw_writer *sw_node_begin_message(sw_node *node, sw_node_message kind)
{
    node->message.size = 0;
    node->message.failed = false;
    sw_write_uint(&node->message, kind, 1);
    sw_write_uint(&node->message, sw_node_self(node)->id, 8);
    sw_write_uint(&node->message, node->founding.id, 8);
    sw_write_uint(&node->message, SW_CLUSTER_FORMAT, 1);
    sw_write_varint(&node->message, node->def.revision);
    return &node->message;
}

void sw_node_publish(sw_node *node, uint64_t to)
{
    if (!node->message.failed) {
        node->broker->publish(node->broker, topic_of(to).name, sw_span_of(&node->message));
        node->stats.bytes_sent += node->message.size;
    }
}

sw_status sw_node_append(sw_node *node, const char *log, uint64_t after, sw_entry_life life,
                         const sw_writer *entry, sw_error *error)
{
    if (entry->failed) {
        return sw_fail_memory(error);
    }
    node->broker->append(node->broker, log, after, life, sw_span_of(entry));
    node->stats.bytes_stored += entry->size;
    return SW_OK;
}

void sw_node_send(sw_node *node, uint64_t to, sw_span bytes)
{
    sw_writer *message = sw_node_begin_message(node, SW_NODE_ROUTED);
    if (bytes.size > 0) {
        sw_write_bytes(message, bytes.bytes, bytes.size);
    }
    sw_node_publish(node, to);
}

void sw_node_set_listener(sw_node *node, const sw_node_listener *listener)
{
    node->listener = listener ? *listener : (sw_node_listener){0};
}

sw_commons *sw_node_commons(sw_node *node)
{
    return &node->commons;
}

/* A node beats before it says anything else, and again for each that it newly hears. */
void sw_node_hear_message(sw_node *node, sw_span bytes)
{
    sw_reader message = sw_reader_of(bytes);
    const uint64_t kind = sw_read_uint(&message, 1), id = sw_read_uint(&message, 8);
    const bool is_of_this_cluster = sw_read_uint(&message, 8) == node->founding.id;
    const uint64_t format = sw_read_uint(&message, 1), revision = sw_read_varint(&message);
    const sw_peer_node *from = sw_node_peer(node, id);
    node->stats.bytes_received += bytes.size;
    if (message.failed || node->founding.id == 0) {
        return;
    }
    if (!is_of_this_cluster || format != SW_CLUSTER_FORMAT || revision != node->def.revision) {
        if (kind == SW_NODE_BEAT) {
            sw_edition_hear_stranger(node, is_of_this_cluster, &message);
        }
    } else if (kind == SW_NODE_BEAT && id != 0) {
        sw_roster_hear_beat(node, id, &message);
    } else if (from && kind == SW_NODE_WANTS) {
        sw_border_hear_wants(node, from, &message);
    } else if (from && kind == SW_NODE_MIRRORS && node->sim) {
        sw_border_hear_mirrors(node, from, &message);
    } else if (kind == SW_NODE_LETTER && node->sim) {
        sw_post_hear_letter(node, &message);
    } else if (from && kind == SW_NODE_ROUTED && node->listener.hear && sw_node_may_act(node)) {
        node->listener.hear(node->listener.user, from, sw_rest_of(&message));
    }
}
