/* Reliable streams of frames between the servers of a cluster, over the broker's messages, which
 * may be lost. A frame is taken at most once, in order, and only by the server that it was sent to:
 * a node that gains or loses a territory has a new one. A server also has a pipe to itself. */
#ifndef SW_SERVER_ROUTING_PIPES_H
#define SW_SERVER_ROUTING_PIPES_H

#include "server/cluster/node.h"

#define SW_MAX_PIPES (2 * (size_t)SW_MAX_NODES)

typedef struct sw_pipe {
    uint64_t node; /* 0 while it is not in use */
    sw_territory territory;
    uint64_t term;
    char name[SW_NAME_SIZE];
    uint64_t seen_ns; /* when its node was last known to be alive */

    sw_writer outbox;     /* the frames that are not acknowledged, each as a span */
    uint64_t first, next; /* the numbers of the first of them, and of the next to be added */
    uint64_t sent;        /* the number of the first that has not been sent, */
    size_t sent_bytes;    /* where that starts, */
    uint64_t sent_ns;     /* and since when `first` has been waited for */
    uint64_t expected;    /* the number of the next frame to take */
    bool owes_acknowledgement;

    uint64_t mail_sent, mail_heard; /* the last serials; kept by mail.c */
} sw_pipe;

/* Starts zeroed but for the first four. */
typedef struct sw_pipes {
    sw_node *node;
    void *user;
    void (*take)(void *user, sw_pipe *from, sw_reader *frame);
    /* Its server is gone, and is known not to have taken the frames from `untaken` on. */
    void (*lose)(void *user, const sw_pipe *pipe, uint64_t untaken);
    sw_pipe at[SW_MAX_PIPES];
    sw_writer packet;
} sw_pipes;

void sw_pipes_free(sw_pipes *pipes);

sw_pipe *sw_pipe_to(sw_pipes *pipes, const sw_peer_node *peer);

/* Whether its server is alive, and is not being drained. */
bool sw_pipe_is_open(const sw_pipes *pipes, const sw_pipe *pipe);

/* False if there is no room for it. Otherwise its number is `pipe->next - 1`. */
bool sw_pipe_send(sw_pipe *pipe, const sw_writer *frame);

void sw_pipes_hear(sw_pipes *pipes, const sw_peer_node *from, sw_span bytes);

/* Finds which pipes are lost, and sends what is new or overdue. True if the server has taken frames
 * of its own. */
bool sw_pipes_flush(sw_pipes *pipes);

/* Sends all that waits, and tells every node that this server takes no more. */
void sw_pipes_close(sw_pipes *pipes);

#endif
