/* The game's messages to players on other nodes. Each has its sender's next serial.
 *
 * A client that is moving must get each once. Its new node asks every node for its mail too, and
 * keeps that. As it departs, its old node tells how far it had come with each sender's, and the new
 * one delivers the rest. Mail is also kept for a client that is joining, since the game on another
 * node may greet it before this one has. */
#ifndef SW_SERVER_ROUTING_MAIL_H
#define SW_SERVER_ROUTING_MAIL_H

#include "server/routing/pipes.h"
#include "server/routing/routing.h"

/* A client that is joining or moving here, or has just moved. */
typedef struct sw_arrival {
    sw_session *session;
    sw_writer kept;         /* each message with its stamp */
    size_t kept_in_advance; /* bytes of that, from before it arrived */
    uint64_t arrived_ns;    /* 0 until it has */
    bool moves, released;
    size_t mark_count; /* 0 until its old node has told */
    sw_stamp marks[SW_MAX_NODES];
} sw_arrival;

/* A player that is moving to another node. */
typedef struct sw_mover {
    sw_player_id player;
    uint64_t node, ends_ns;
} sw_mover;

/* Starts zeroed. */
typedef struct sw_mail {
    uint64_t serial;
    SW_LIST_OF(sw_arrival) arrivals;
    SW_LIST_OF(sw_mover) movers;
    sw_writer encoded;
} sw_mail;

void sw_mail_free(sw_mail *mail);

void sw_mail_hear(sw_routing *routing, sw_pipe *from, sw_reader *frame);
void sw_mail_hear_mover(sw_routing *routing, const sw_pipe *from, sw_reader *frame);
void sw_mail_hear_marks(sw_routing *routing, sw_reader *frame);

/* Delivers what is kept for clients that have arrived. */
void sw_mail_review(sw_routing *routing);

void sw_mail_forget(sw_mail *mail, const sw_session *session);

#endif
