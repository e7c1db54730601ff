/* The route /connect: who may open a WebSocket, and its opening handshake (RFC 6455, 4.2). It runs
 * on the HTTP server's thread, and hands each socket to the core. */
#ifndef SW_SERVER_HOST_CONNECT_H
#define SW_SERVER_HOST_CONNECT_H

#include <pthread.h>
#include <seaway/server.h>

#include "program/http.h"
#include "server/cluster/node.h"
#include "server/host/origins.h"

/* Starts zeroed. */
typedef struct sw_connect_route {
    sw_server *server; /* set before the route is added */
    bool has_key, insecure;
    sw_origins origins;
    pthread_mutex_t lock;                           /* guards the next two */
    char nodes[SW_MAX_NODES][SW_NODE_ADDRESS_SIZE]; /* the hosts of a cluster's WebSockets */
    size_t node_count;
} sw_connect_route;

/* Takes what it needs of the def. Free the route even if this fails. */
sw_status sw_connect_route_init(sw_connect_route *route, const sw_server_def *def, sw_error *error);
sw_status sw_connect_route_add(sw_connect_route *route, sw_http *http, sw_error *error);

/* A page that any node has served may join, also once that node has gone. Call it now and then. */
void sw_connect_route_allow_nodes(sw_connect_route *route, const sw_node *node);

void sw_connect_route_free(sw_connect_route *route);

#endif
