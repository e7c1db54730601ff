/* Territories in the charter: naming one, and removing one.
 *
 * A territory that is removed is first *closing*: its regions are those of `rest`, so its bodies
 * leave as across any border, and its empty slots follow them. Every other holder stores that it
 * has heard of this, and writes it no more letters. Once all letters to it and from it are stored
 * by their takers, its holder says that it is *closed*. One closes at a time, and no number is used
 * again. */
#ifndef SW_SERVER_CLUSTER_TERRITORIES_H
#define SW_SERVER_CLUSTER_TERRITORIES_H

#include "server/cluster/node.h"

/* Each reads an entry after its kind. */
sw_status sw_territories_read_new(sw_node *node, sw_reader *entry, sw_error *error);
void sw_territories_read_closing(sw_node *node, sw_reader *entry);
void sw_territories_read_closed(sw_node *node, sw_reader *entry);

/* Each may append an entry to the charter. The first is for a node that has yet to find the
 * territory that it was started to hold, or to remove. */
sw_status sw_territories_find_home(sw_node *node, sw_error *error);
sw_status sw_territories_service(sw_node *node, sw_error *error);

/* The territory that is closing, if no letter from this node's can reach it any more; or 0. */
sw_territory sw_territories_parted_from(const sw_node *node);

#endif
