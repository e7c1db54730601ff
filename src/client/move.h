/* A client in a cluster: the other nodes that it knows of, and its move from one to the next.
 *
 * It makes the new connection before it breaks the old. When the new node's first snapshot comes,
 * the two links change places. The old one stays until it has given its replies. */
#ifndef SW_CLIENT_MOVE_H
#define SW_CLIENT_MOVE_H

#include <seaway/client.h>

#include "net/link.h"

/* Two for a move, and two that may be ending. */
#define SW_CLIENT_LINKS 4

typedef enum sw_move_stage {
    SW_MOVE_NONE,
    SW_MOVE_JOINING,   /* `link` is to the new node, */
    SW_MOVE_WAITING,   /* which has welcomed it, and is to send a snapshot */
    SW_MOVE_DEPARTING, /* `link` is to the old node, which is to send Departed */
    SW_MOVE_FINISHING  /* and then the last replies */
} sw_move_stage;

/* Starts zeroed. */
typedef struct sw_move {
    bool can_dial;    /* its transport reaches any node that it is told of */
    uint64_t cluster; /* by the last welcome */
    sw_pb_Node given; /* the address that the game gave */
    sw_pb_Nodes others;
    size_t turn;       /* among those, and then `given` */
    sw_pb_Node target; /* of a move that a loss cut short: it is tried first */
    bool has_target;
    sw_pb_Node dialled[SW_CLIENT_LINKS];

    sw_move_stage stage;
    sw_link *link;
    bool unasked;                /* the node has fallen silent, so the client chose to go */
    uint32_t minor;              /* of the new node's protocol */
    uint64_t began_ns, heard_ns; /* the second is of the client's own node */
} sw_move;

/* Connects to the given address, or after a loss in a cluster, to each node in turn. */
void sw_move_connect(sw_client *client);

/* Takes `nodes` or `move`. */
sw_status sw_move_take(sw_client *client, const sw_message *message, sw_error *error);

/* For the link of the move. A failure of the first ends it. */
sw_status sw_move_receive(sw_client *client, sw_net_channel channel, sw_span bytes,
                          sw_error *error);
void sw_move_end(sw_client *client, const sw_error *why);

/* The client's own link has closed. True if the move has given it another. */
bool sw_move_replaces_link(sw_client *client, bool may_go_on);

/* In each update, and after each input that is sent. */
void sw_move_update(sw_client *client);
void sw_move_probe(sw_client *client);

#endif
