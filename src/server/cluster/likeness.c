#include <sodium.h>
#include <xxhash.h>

#include "content/script.h"
#include "server/cluster/state.h"

/* A reload does not reach all nodes in the same tick. */
#define RELOAD_NS (2 * SW_SECOND_NS)

uint64_t sw_digest_access(const uint8_t key[SW_KEY_SIZE], const char *match)
{
    char text[2 * SW_NAME_SIZE];
    snprintf(text, sizeof text, "seaway cluster access %s", match);
    uint8_t digest[crypto_generichash_BYTES_MIN];
    crypto_generichash(digest, sizeof digest, (const uint8_t *)text, strlen(text), key,
                       SW_KEY_SIZE);
    return sw_load_uint(digest, 8) | 1;
}

uint64_t sw_digest_rules(const sw_world *world)
{
    const sw_script *script = sw_world_script(world);
    uint64_t digest = script->text ? XXH3_64bits(script->text, script->size) : 0;
    SW_LIST_EACH (const sw_script_module, module, script->modules) {
        digest = XXH3_64bits_withSeed(module->text, module->size, digest);
    }
    return digest;
}

static const char *access_difference(const sw_peer_node *self, const sw_peer_node *peer)
{
    return self->access == 0   ? "has a --key-file, and this node has none"
           : peer->access == 0 ? "has no --key-file, and this node has one"
                               : "has another key or --match than this node";
}

static void compare_options(const sw_node *node, const sw_peer_node *peer)
{
    const sw_peer_node *self = sw_node_self(node);
    if (peer->access != self->access) {
        sw_log_to(&node->def.log, SW_LOG_ERROR, "node_differs",
                  "node \"%s\" %s, so clients cannot move between them; stop the one that is wrong",
                  peer->name, access_difference(self, peer));
    }
    if (peer->border != self->border) {
        sw_log_to(&node->def.log, SW_LOG_WARNING, "node_differs",
                  "node \"%s\" has a --border of %g m, and this node of %g m; give all the same",
                  peer->name, peer->border, self->border);
    }
    if (strcmp(peer->name, self->name) == 0) {
        sw_log_to(&node->def.log, SW_LOG_WARNING, "node_differs",
                  "another node is also named \"%s\", so logs and metrics cannot tell them apart",
                  peer->name);
    }
}

/* A standby runs none. */
static void compare_rules(const sw_node *node, const sw_peer_node *peer, sw_likeness *likeness)
{
    const sw_peer_node *self = sw_node_self(node);
    if (self->territory == 0 || peer->territory == 0 || self->rules == peer->rules) {
        likeness->rules_alike_ns = peer->heard_ns;
        likeness->rules_told = false;
    } else if (!likeness->rules_told && peer->heard_ns - likeness->rules_alike_ns > RELOAD_NS) {
        likeness->rules_told = true;
        sw_log_to(&node->def.log, SW_LOG_WARNING, "rules_differ",
                  "node \"%s\" runs other rules than this node; give both the same files, and then "
                  "run `seaway ctl reload`",
                  peer->name);
    }
}

sw_status sw_compare_nodes(sw_node *node, sw_error *error)
{
    const sw_peer_node *self = sw_node_self(node), *peer;
    for (size_t cursor = 1; (peer = sw_node_next_peer(node, &cursor));) {
        if (node->state == SW_NODE_JOINING && peer->access != self->access) {
            return sw_fail(
                error, SW_INVALID,
                "node \"%s\" %s; give every node the same, or stop them all to change it",
                peer->name, access_difference(self, peer));
        }
        sw_likeness *likeness = &node->likenesses[cursor - 1];
        if (likeness->peer != peer->id) {
            *likeness = (sw_likeness){.peer = peer->id, .rules_alike_ns = peer->heard_ns};
            compare_options(node, peer);
        }
        compare_rules(node, peer, likeness);
    }
    return SW_OK;
}
