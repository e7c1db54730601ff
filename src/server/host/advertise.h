/* Where a node tells the others, and through them their clients, that it can be reached. */
#ifndef SW_SERVER_HOST_ADVERTISE_H
#define SW_SERVER_HOST_ADVERTISE_H

#include "server/cluster/node.h"

/* What the operator gave. Each may be NULL. */
typedef struct sw_advertised {
    const char *address; /* HOST or HOST:PORT */
    const char *url;     /* of a WebSocket */
} sw_advertised;

static inline bool sw_is_websocket_url(const char *text)
{
    return strncmp(text, "ws://", 5) == 0 || strncmp(text, "wss://", 6) == 0;
}

/* `listen` and `http` are the addresses that are bound; `http` is NULL without WebSockets. One that
 * is every interface, and is not advertised, is left empty. A host is looked up here, so that
 * clients need not. */
sw_status sw_card_make(sw_advertised given, const char *listen, const char *http,
                       sw_node_card *card, sw_error *error);

#endif
