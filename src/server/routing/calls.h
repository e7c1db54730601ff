/* Calls: what this server asks one other to do, from when it is asked until the outcome is known.
 *
 * A call goes to the node that seems to hold its target. One that does not hold it sends it back
 * with its own best guess, so a call is in one place at a time, and is carried out at most once.
 * Calls with one `order` that are out together are a *run*. A run goes to one node, which sends
 * back all that follows the first it sends back, so they keep their order. */
#ifndef SW_SERVER_ROUTING_CALLS_H
#define SW_SERVER_ROUTING_CALLS_H

#include "kernel/keymap.h"
#include "server/routing/pipes.h"
#include "server/routing/routing.h"

#define SW_MAX_CALLS 200000

typedef enum sw_call_kind {
    SW_CALL_COMMAND,
    SW_CALL_EVENT,
    SW_CALL_RELOAD,
    SW_CALL_KIND_END
} sw_call_kind;

typedef enum sw_target_kind {
    SW_TARGET_BODY,      /* the holder of its slot */
    SW_TARGET_JOINT,     /* the holder of its first body */
    SW_TARGET_VACANCY,   /* any node that has an ID for a new body */
    SW_TARGET_TERRITORY, /* its holder */
    SW_TARGET_RULES,     /* that too, or failing that any node that runs rules */
    SW_TARGET_NODE,
    SW_TARGET_KIND_END
} sw_target_kind;

/* What the other node is told, beside the payload. */
typedef struct sw_call_head {
    sw_call_kind kind;
    sw_target_kind target;
    uint64_t id;           /* of the target. For a vacancy, the territory to try first */
    sw_body_id other;      /* a body that must be there too, if only as a mirror */
    uint64_t tick;         /* it is carried out in that step, or as soon as it can be */
    uint64_t items;        /* and not before the world has so many */
    sw_player_id newcomer; /* nor, if it can wait, before the commons there have this player */
    uint64_t serial;
    uint64_t run;
    sw_territory via;  /* whose word it is that the other node holds the target */
    sw_told_time seen; /* by the player who pressed a button or sent a message */
    bool durable;      /* its result waits until it is stored */
    bool streamed;     /* it is steering that nobody waits to hear of */
} sw_call_head;

typedef enum sw_call_stage { SW_CALL_WAITING, SW_CALL_OUT, SW_CALL_DONE } sw_call_stage;

typedef struct sw_call {
    uint64_t serial; /* first, for sw_compare_keys */
    sw_call_head head;
    sw_writer payload;
    uint64_t order, after; /* it also waits for the earlier calls whose `order` is `after` */
    bool repeatable;       /* it does no harm twice, so it is made again if its node is lost */
    bool with_next;        /* the two have one result: the first failure, or else the last */

    sw_session *session; /* that waits for the reply to `request`, or NULL */
    uint64_t request;
    uint64_t ticket;   /* of its command, whose result goes to the simulation */
    sw_joint_id joint; /* the ID that is reserved for the joint that it makes */
    bool queued;       /* the command is still in the queue here, for a mirror */
    bool seen;         /* there, by the last sweep */
    bool cancelled;

    sw_call_stage stage;
    sw_pipe *pipe; /* while it is out, with its frame's number */
    uint64_t frame;
    sw_territory guess;
    uint64_t tried; /* a bit for each territory that has sent it back */
    bool exists;    /* one of them knew the target */
    uint64_t retry_ns, ends_ns;
    sw_result result;
} sw_call;

/* Starts zeroed. */
typedef struct sw_calls {
    SW_LIST_OF(sw_call); /* by serial */
    uint64_t last_serial, last_run;
    bool due;            /* some may be ready to go */
    sw_keymap out, held; /* scratch: by order, the last call that is out, and any that waits */
    uint8_t holders[SW_MAX_BODIES]; /* by slot: the territory that last carried one out */
    uint64_t forwarded, failed;     /* totals; the second of those that no node answered */
} sw_calls;

void sw_calls_free(sw_calls *calls);

/* The caller writes its payload and fills in the rest. It lasts until the next is added. */
sw_status sw_calls_add(sw_routing *routing, sw_call_head head, sw_call **call, sw_error *error);

/* Has it refused, unless it has been carried out. */
void sw_call_cancel(sw_routing *routing, sw_call *call);

/* Sends those that can go, and ends those that have waited too long. */
void sw_calls_dispatch(sw_routing *routing);

/* Lists `held` afresh with the orders of all that are not done. */
void sw_calls_list_orders(sw_calls *calls);

/* Gives out the results that are known, and forgets those calls. */
void sw_calls_conclude(sw_routing *routing);

void sw_calls_hear_result(sw_routing *routing, const sw_pipe *from, sw_reader *frame);
void sw_calls_hear_redirect(sw_routing *routing, const sw_pipe *from, sw_reader *frame);
void sw_calls_lose(sw_routing *routing, const sw_pipe *pipe, uint64_t untaken);

void sw_call_head_write(const sw_call_head *head, sw_writer *writer);
void sw_call_head_read(sw_reader *reader, sw_call_head *head);

/* Who holds the target, as far as this node knows; 0 if it has no idea. */
sw_territory sw_target_holder(const sw_routing *routing, const sw_call_head *head);

#endif
