#include <stdlib.h>

#include "server/cluster/state.h"

uint64_t sw_node_territories(const sw_node *node)
{
    return ((1ULL << node->charter.atlas.count) - 1) << 1 & ~node->charter.closed;
}

sw_territory sw_node_closing_territory(const sw_node *node)
{
    return node->charter.closing;
}

bool sw_node_is_closed(const sw_node *node, sw_territory territory)
{
    return territory <= SW_MAX_TERRITORY && node->charter.closed >> territory & 1;
}

/* One that is closing lets go before it says that it is closed, so no two hold it at once. */
bool sw_node_holds_world(const sw_node *node)
{
    const sw_territory own = sw_node_self(node)->territory;
    return own != 0 && own != node->charter.closing &&
           (sw_node_territories(node) & ((2ULL << own) - 1)) == 1ULL << own;
}

const char *sw_node_territory_name(const sw_node *node, sw_territory territory)
{
    return territory != 0 && territory <= node->charter.atlas.count ? node->charter.names[territory]
                                                                    : "";
}

sw_territory sw_node_territory_at(const sw_node *node, const double point[3])
{
    return sw_atlas_holder(&node->charter.atlas, sw_region_at(&node->settings, point));
}

sw_status sw_territories_read_new(sw_node *node, sw_reader *entry, sw_error *error)
{
    sw_charter *charter = &node->charter;
    const sw_span text = sw_read_span(entry);
    if (text.size == 0 || charter->atlas.count == SW_MAX_TERRITORY) {
        entry->failed = true;
        return SW_OK;
    }
    char *name = charter->names[charter->atlas.count + 1] =
        strndup((const char *)text.bytes, text.size);
    sw_region_list regions = {0};
    sw_status status =
        name ? sw_regions_parse(&node->settings, name, &regions, error) : sw_fail_memory(error);
    if (status == SW_OK && !sw_atlas_add(&charter->atlas, &regions)) {
        status = sw_fail_memory(error);
    }
    free(regions.at);
    node->border.mirroring.stale = true;
    return status;
}

void sw_territories_read_closing(sw_node *node, sw_reader *entry)
{
    sw_charter *charter = &node->charter;
    const sw_territory territory = (sw_territory)sw_read_uint(entry, 1);
    entry->failed |= charter->closing != 0 || territory > SW_MAX_TERRITORY ||
                     !(sw_node_territories(node) >> territory & 1);
    if (entry->failed) {
        return;
    }
    charter->closing = territory;
    charter->closings++;
    sw_atlas_vacate(&charter->atlas, territory);
    node->border.mirroring.stale = node->border.wants_due = true;
    sw_log_to(&node->def.log, charter->current ? SW_LOG_INFO : SW_LOG_DEBUG, "territory_closing",
              "\"%s\" is being removed, and its bodies go to \"rest\"", charter->names[territory]);
}

void sw_territories_read_closed(sw_node *node, sw_reader *entry)
{
    sw_charter *charter = &node->charter;
    const sw_territory territory = (sw_territory)sw_read_uint(entry, 1);
    entry->failed |= territory == 0 || territory != charter->closing;
    if (entry->failed) {
        return;
    }
    charter->closing = 0;
    charter->closed |= 1ULL << territory;
    sw_log_to(&node->def.log, charter->current ? SW_LOG_INFO : SW_LOG_DEBUG, "territory_removed",
              "\"%s\" is removed", charter->names[territory]);
}

static sw_status begin_closing(sw_node *node, sw_territory territory, sw_error *error)
{
    const sw_charter *charter = &node->charter;
    const sw_territory heir = sw_atlas_holder(&charter->atlas, SW_REST_OF_WORLD);
    if (territory == 0) {
        return sw_fail(error, SW_NOT_FOUND,
                       "--remove-territory %s: the cluster has no such territory; `seaway ctl "
                       "status` lists them",
                       node->holds);
    }
    if (heir == 0 || heir == territory) {
        return sw_fail(error, SW_INVALID,
                       "--remove-territory %s: another territory must have `rest`, to take its "
                       "regions",
                       node->holds);
    }
    if (charter->closing != 0) {
        return SW_OK;
    }
    sw_write_uint(sw_charter_begin_entry(node, SW_CHARTER_CLOSING), territory, 1);
    return sw_charter_append(node, error);
}

sw_status sw_territories_find_home(sw_node *node, sw_error *error)
{
    const sw_charter *charter = &node->charter;
    if (node->def.removes && charter->closing != 0 &&
        strcmp(charter->names[charter->closing], node->holds) == 0) {
        node->home = charter->closing;
        return SW_OK;
    }
    sw_territory found;
    if (sw_atlas_find(&charter->atlas, &node->regions, &found) != SW_OK) {
        return sw_fail(error, SW_INVALID,
                       "%s %s: some of that is in the cluster's territory \"%s\"; name all of that "
                       "territory or none of it",
                       sw_node_regions_flag(node), node->holds, charter->names[found]);
    }
    node->home = found;
    if (node->def.removes) {
        return begin_closing(node, found, error);
    }
    if (found != 0) {
        return SW_OK;
    }
    if (charter->atlas.count == SW_MAX_TERRITORY) {
        return sw_fail(error, SW_LIMIT,
                       "--holds: the cluster has had the limit of %d territories, counting those "
                       "that were removed",
                       SW_MAX_TERRITORY);
    }
    sw_write_text(sw_charter_begin_entry(node, SW_CHARTER_TERRITORY), node->holds);
    return sw_charter_append(node, error);
}

sw_territory sw_territories_parted_from(const sw_node *node)
{
    const sw_charter *charter = &node->charter;
    return node->ledger.stored_closings == charter->closings &&
                   node->post.with[charter->closing].outbox.size == 0
               ? charter->closing
               : 0;
}

static bool may_close(const sw_node *node)
{
    const sw_territory own = node->ledger.territory;
    if (own == 0 || own != node->charter.closing || !node->sim || !sw_sim_is_idle(node->sim)) {
        return false;
    }
    for (uint64_t left = sw_node_territories(node) & ~(1ULL << own); left != 0; left &= left - 1) {
        const sw_territory other = (sw_territory)__builtin_ctzll(left);
        const sw_peer_node *holder = sw_node_holder(node, other);
        if (!holder || holder->parted_from != own || node->post.with[other].outbox.size > 0) {
            return false;
        }
    }
    return true;
}

sw_status sw_territories_service(sw_node *node, sw_error *error)
{
    const sw_territory home = node->home;
    if (node->def.removes && home != node->charter.closing && !sw_node_is_closed(node, home)) {
        return begin_closing(node, home, error);
    }
    if (!may_close(node)) {
        return SW_OK;
    }
    sw_write_uint(sw_charter_begin_entry(node, SW_CHARTER_CLOSED), node->ledger.territory, 1);
    return sw_charter_append(node, error);
}
