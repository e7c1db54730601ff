#include <inttypes.h>

#include "server/cluster/state.h"

/* Longer than a node takes to find a broker that has restarted. */
#define QUIET_NS (2 * SW_SECOND_NS)

#define EDITION "simulation revision %" PRIu64 " and format %" PRIu64 ", from seawayd %s"
#define EDITION_OF(edition) (edition)->revision, (edition)->format, (edition)->release

void sw_edition_write(const sw_node *node, sw_writer *entry)
{
    sw_write_varint(entry, node->def.revision);
    sw_write_text(entry, sw_version());
    sw_write_text(entry, sw_node_self(node)->name);
}

sw_status sw_edition_read(sw_node *node, uint64_t format, sw_reader *entry, sw_error *error)
{
    sw_edition *edition = &node->charter.edition;
    edition->format = format;
    edition->revision = sw_read_varint(entry);
    sw_read_text(entry, edition->release, sizeof edition->release);
    sw_read_text(entry, edition->node, sizeof edition->node);
    if (entry->failed || (format <= SW_CLUSTER_FORMAT && edition->revision <= node->def.revision)) {
        return SW_OK;
    }
    return sw_fail(error, SW_VERSION,
                   "node \"%s\" has given the cluster " EDITION ", but this is revision %u and "
                   "format %d; run that release or a later one",
                   edition->node, EDITION_OF(edition), node->def.revision, SW_CLUSTER_FORMAT);
}

bool sw_edition_is_outdated(const sw_node *node)
{
    const sw_edition *edition = &node->charter.edition;
    return edition->format < SW_CLUSTER_FORMAT || edition->revision < node->def.revision;
}

sw_status sw_edition_may_upgrade(const sw_node *node, bool *may, sw_error *error)
{
    const sw_stranger *stranger = &node->stranger;
    const uint64_t since_ns =
        stranger->heard_ns > node->listening_ns ? stranger->heard_ns : node->listening_ns;
    *may = node->stats.connected && node->now_ns - since_ns >= QUIET_NS;
    if (!stranger->running[0]) {
        return SW_OK;
    }
    return sw_fail(error, SW_VERSION,
                   "node \"%s\" runs " EDITION
                   ", but this is revision %u and format %d; to upgrade "
                   "the cluster, stop all its nodes and then start the new ones",
                   stranger->running, EDITION_OF(&node->charter.edition), node->def.revision,
                   SW_CLUSTER_FORMAT);
}

void sw_edition_hear_stranger(sw_node *node, bool is_of_this_cluster, sw_reader *beat)
{
    sw_stranger *stranger = &node->stranger;
    const bool is_leaving = sw_read_uint(beat, 1) != 0;
    char name[SW_NAME_SIZE];
    sw_read_text(beat, name, sizeof name);
    if (is_of_this_cluster && !is_leaving) {
        memcpy(stranger->running, name, sizeof name);
    } else if (!is_of_this_cluster && node->now_ns - stranger->heard_ns > QUIET_NS) {
        sw_log_to(&node->def.log, SW_LOG_ERROR, "node_differs",
                  "node \"%s\" is of another cluster with this name, so one of the two began on a "
                  "store that had been emptied; stop the nodes of that one",
                  name);
    }
    stranger->heard_ns = node->now_ns;
}
