/* A client's requests from when they are given until their replies are taken. They are sent no
 * faster than a server allows. */
#ifndef SW_CLIENT_REQUESTS_H
#define SW_CLIENT_REQUESTS_H

#include <seaway/client.h>

#include "kernel/tables/schema.h"
#include "net/link.h"
#include "net/rates.h"

typedef struct sw_request sw_request;

/* Starts zeroed. */
typedef struct sw_requests {
    sw_request *commands, *queries; /* lists of those not yet sent */
    sw_request *sent;               /* a table by ticket */
    sw_request *replied;            /* a list */
    sw_request *taken;              /* whose answers the user is reading */
    uint64_t last_ticket;
    size_t count;
    bool has_notice;
    size_t left_behind; /* of those sent, how many went to the node before this one */
    /* Later commands wait for the replies to those of them that are prompt, and for that node to
     * have had the rest. */
    size_t prompt_left_behind;
    bool commands_wait;

    size_t commands_out, queries_out, points_out;
    size_t queries_withheld; /* how far the window is narrowed after a refusal for pace */
    uint64_t resume_ns;
    sw_message_rate rate; /* the server's limit, from its welcome on */
    uint32_t minor;       /* of the server's protocol, likewise */
    uint64_t paid_ns;     /* when what has been sent will have been earned */

    char (*water_names)[SW_NAME_SIZE]; /* by ID */
    size_t water_capacity;
} sw_requests;

typedef struct sw_request_def {
    sw_requirement need; /* it fails, unsent, on an older server */
    bool prompt;         /* its reply is due within a tick */
    bool hurried;        /* it names what the player saw, so it must not wait out a loss */
} sw_request_def;

/* Fails with SW_VERSION if the server is too old. One would skip the fields that it does not know,
 * and do something else. */
sw_status sw_requests_check(const sw_requests *requests, sw_requirement need, sw_error *error);

/* `message` is a whole ClientMessage with the ID that sw_requests_next_ticket gave. */
uint64_t sw_requests_next_ticket(const sw_requests *requests);
sw_status sw_requests_add_message(sw_requests *requests, const sw_writer *message,
                                  sw_request_def def, uint64_t *ticket, sw_error *error);

sw_status sw_requests_add_query(sw_requests *requests, const sw_query *query, uint64_t *ticket,
                                sw_error *error);

void sw_requests_send(sw_requests *requests, sw_link *link, uint64_t now_ns, sw_writer *scratch);

/* For a request that is kept elsewhere: whether it may be sent now. If so it is counted, as that
 * many messages. */
bool sw_requests_spend(sw_requests *requests, const sw_link *link, uint64_t now_ns,
                       uint32_t messages);

/* Takes a Result or an Answer. */
sw_status sw_requests_take(sw_requests *requests, const sw_message *message, sw_error *error);

/* Takes a Refusal of a request, or with ticket 0, of an input. */
void sw_requests_refused(sw_requests *requests, uint64_t ticket, const sw_error *refusal,
                         uint64_t now_ns);

/* Fails those that were sent on a connection now lost, and if `all`, the rest too. */
void sw_requests_fail(sw_requests *requests, bool all, const sw_error *why);

/* Those that have been sent are left behind, and their replies are still taken. */
void sw_requests_change_node(sw_requests *requests);
void sw_requests_fail_left_behind(sw_requests *requests, const sw_error *why);

bool sw_requests_next_reply(sw_requests *requests, sw_reply *reply);

void sw_requests_free(sw_requests *requests);

#endif
