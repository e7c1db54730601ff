/* What the parts of a client share. */
#ifndef SW_CLIENT_CLIENT_H
#define SW_CLIENT_CLIENT_H

#include <seaway/client.h>

#include "client/download.h"
#include "client/inbox.h"
#include "client/meshes.h"
#include "client/move.h"
#include "client/requests.h"
#include "client/values.h"
#include "net/snapshot/limits.h"
#include "net/ticket.h"

typedef struct sw_client_feed {
    uint32_t subscription; /* how many there have been */
    uint64_t kinds;
    bool from_now;                  /* it has no place yet */
    sw_feed_cursor received, taken; /* the places after those events */
    size_t held;                    /* bytes of credit that the events in the inbox have used */
    int64_t owed;                   /* and that are yet to be given back */
    sw_inbox inbox;
} sw_client_feed;

struct sw_client {
    sw_client_def def; /* without its strings */
    char server[sizeof(((sw_pb_Node *)0)->url)];
    sw_token_parts token; /* its ticket is empty if there is none */
    uint8_t instance[16];

    bool has_custom_transport;
    sw_endpoint endpoint;
    sw_link *link;             /* NULL between attempts */
    sw_token_parts link_token; /* the token that this link began with */
    uint8_t random[SW_RANDOM_SIZE];
    uint64_t now_ns, retry_ns, retry_delay_ns;
    sw_error ending; /* why this link is ending, if that is known; once closed, why it is */
    sw_connection connection;
    uint64_t joined_epoch;
    bool same_cluster; /* as the last connection's, and at about the same tick */
    sw_move move;

    sw_body_id steered[SW_MAX_GRANTS];
    size_t steered_count;
    sw_download download;
    sw_meshes meshes;
    sw_replica *replica;
    sw_requests requests;
    sw_value_copy values;
    sw_writer message;

    sw_inbox inbox;              /* the game's messages */
    uint64_t unreliable_paid_ns; /* when those that it has sent will have been earned */
    sw_client_feed feed;
};

/* As sw_client_create, for a `transport` that opens a socket for each peer that it is to send to.
 * The first is to `url`, and later ones to `move.dialled[peer].url`. */
sw_status sw_client_create_dialling(const sw_client_def *def, const char *url, sw_client **client,
                                    sw_error *error);
void sw_client_received_from(sw_client *client, uint64_t peer, const void *bytes, size_t size);
void sw_client_lost_peer(sw_client *client, uint64_t peer);

/* For `seaway ctl reload`. Admins only. */
sw_status sw_client_reload_rules(sw_client *client, uint64_t *ticket, sw_error *error);

/* For a tool that has joined, and follows nothing: asks for the values of one holder, until the
 * connection ends. Call it once. */
sw_status sw_client_follow_holder(sw_client *client, sw_holder_kind holder, uint64_t id,
                                  sw_error *error);

/* protocol.c: the first message on a new link, and each that arrives. A failure ends the link. */
sw_status sw_protocol_start(sw_client *client, sw_link *link, sw_error *error);
sw_status sw_protocol_receive(sw_client *client, sw_net_channel channel, sw_span bytes,
                              sw_error *error);

/* Its parts, for the other link of a move. The last takes what follows a welcome. */
sw_status sw_protocol_take_challenge(sw_client *client, sw_link *link, sw_span body,
                                     sw_error *error);
sw_status sw_protocol_read_welcome(const sw_client *client, const sw_link *link, sw_span body,
                                   sw_pb_Welcome *welcome, sw_error *error);
sw_status sw_protocol_take(sw_client *client, const sw_message *message, sw_error *error);

/* Sends a message that is no request. */
sw_status sw_protocol_send(sw_client *client, uint32_t tag, const pb_msgdesc_t *fields,
                           const void *body, sw_error *error);

/* Fails, with the reason, once the client is closed. */
sw_status sw_client_check_open(const sw_client *client, sw_error *error);

/* messages.c: takes a GameMessage. */
sw_status sw_client_take_message(sw_client *client, sw_span body, sw_error *error);

/* feed.c: after each welcome, for each Feed, and in each update while the client is admitted. */
sw_status sw_client_feed_start(sw_client *client, sw_error *error);
sw_status sw_client_feed_take(sw_client *client, sw_span body, sw_error *error);
void sw_client_feed_give_credit(sw_client *client);

#endif
