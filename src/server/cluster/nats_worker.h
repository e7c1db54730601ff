/* The thread that speaks to NATS, and what its files share. It waits only for its mailbox:
 * libnats's own JetStream calls block, so it sends their requests itself.
 *
 * With C for the cluster's name, and W for a writer in hexadecimal:
 *
 *   C.topic.TOPIC           messages
 *   C.log.LOG.entry.W       the last part of an entry, whose sequence is the entry's number
 *   C.log.LOG.part.W        the parts before it
 *   C.log.LOG.loose.W       the same, for an entry that goes after any
 *   C.receipt.W-SERIAL      the number of an entry that has been dropped
 *   C.inbox.W.ID            replies
 *
 * A log is the stream C_log_LOG. */
#ifndef SW_SERVER_CLUSTER_NATS_WORKER_H
#define SW_SERVER_CLUSTER_NATS_WORKER_H

#include <inttypes.h>
#include <jansson.h>

#include "kernel/error.h"
#include "server/cluster/nats_dial.h"
#include "server/cluster/nats_parts.h"

#define SW_MS 1000000ULL
#define SW_WRITER "%016" PRIx64

enum { SW_SUBJECT_SIZE = 384, SW_LOG_NAME_SIZE = 128 };

/* What the worker's mailbox brings. */
typedef enum sw_nats_letter {
    SW_NATS_LISTEN,
    SW_NATS_PUBLISH,
    SW_NATS_FOLLOW, /* `detail` comes back with all that is heard for it */
    SW_NATS_UNFOLLOW,
    SW_NATS_APPEND, /* `number` is its `after`, and `detail` its life */
    SW_NATS_STOP,
    SW_NATS_DIALLED,
    SW_NATS_RECEIVED
} sw_nats_letter;

typedef struct sw_nats_worker sw_nats_worker;
typedef struct sw_nats_log sw_nats_log;
typedef struct sw_nats_task sw_nats_task;

typedef void sw_nats_step(sw_nats_task *task);
typedef void sw_nats_answer(sw_nats_task *task, json_t *reply);

/* A chain of requests about one log. After any fault it goes back to `begin`. */
struct sw_nats_task {
    sw_nats_log *log;
    sw_nats_step *begin; /* NULL while it has nothing to do */
    uint64_t due_ns;     /* when it begins, or begins again for want of an answer */
    uint64_t failing_ns; /* since when it has had no answer, or 0 */
    uint64_t request;    /* that it waits for, or 0 */
    sw_nats_answer *answer;
    sw_nats_step *inspected;
    uint64_t first, last; /* the stream's sequences when it was inspected */
};

typedef struct sw_nats_append {
    sw_nats_task task;
    uint64_t after, serial;
    sw_entry_life life;
    sw_span bytes;
    sw_writer small; /* holds the bytes, unless `large` does */
    void *large;
    size_t stored, sent;     /* bytes in parts that are stored, and in the one on its way */
    uint64_t first, part_ns; /* the sequence of the first part, and when the last was stored */
    uint64_t end;            /* the stream has no entry after `after` and up to here */
    uint64_t probe;
    bool in_doubt;                      /* the last part may have been stored */
    uint64_t last_entry, last_fleeting; /* of this writer's own */
} sw_nats_append;

typedef struct sw_nats_follow {
    sw_nats_task task;
    uint64_t tag;
    uint64_t cursor, goal; /* the last sequence heard, and that at which the end is told */
    bool has_goal, told_end;
    char consumer[48];
    natsSubscription *subscription;
    uint64_t inbox, delivered;
    unsigned idle_beats;
    sw_assembler assembler;
} sw_nats_follow;

typedef struct sw_nats_purge {
    sw_nats_task task;
    uint64_t whole, first; /* the entry that supersedes, and its first part */
    json_t *subjects;      /* of the stream */
    void *subject;         /* an iterator over those */
    uint64_t part;
} sw_nats_purge;

/* The same sentence is not told again for a while. */
typedef struct sw_nats_told {
    char sentence[512];
    uint64_t at_ns;
} sw_nats_told;

struct sw_nats_log {
    sw_nats_log *next;
    sw_nats_worker *worker;
    char name[SW_LOG_NAME_SIZE], stream[SW_NAME_SIZE + SW_LOG_NAME_SIZE + 8];
    char identity[48]; /* that the stream had when first seen */
    uint64_t highest;  /* sequence seen in it */
    bool inspected;    /* on this connection */
    sw_nats_told told;
    sw_nats_append append;
    sw_nats_follow follow;
    sw_nats_purge purge;
};

struct sw_nats_worker {
    sw_nats_settings settings;
    sw_mailbox *mailbox, *heard;
    uint64_t writer, serials, now_ns;
    char inbox[SW_NAME_SIZE + 32];

    natsConnection *connection; /* or NULL */
    size_t url;
    bool broken;
    size_t part_bytes;
    uint64_t dial_ns;
    SW_LIST_OF(char *) topics;
    SW_LIST_OF(natsSubscription *) subscriptions;

    sw_nats_log *logs;
    sw_assembler assembler;
    ZSTD_CCtx *compressor;
    sw_writer part;
    sw_nats_told told;
};

/* nats_worker.c */

/* Takes the connection that a letter from sw_nats_dial brings. */
void sw_nats_worker_connect(sw_nats_worker *worker, sw_letter *dialled);

/* The thread. It frees all that the worker holds but its mailboxes. */
void *sw_nats_worker_run(void *user);

natsSubscription *sw_nats_subscribe(sw_nats_worker *worker, const char *subject);

/* Asks for a reply to `request` unless that is 0. `header` and `value` may be NULL. */
void sw_nats_send(sw_nats_worker *worker, const char *subject, uint64_t request, const char *header,
                  const char *value, sw_span bytes);

/* Adds a part to an assembler, and posts what it completes as `heard`. */
void sw_nats_assemble(sw_nats_worker *worker, sw_assembler *assembler, natsMsg *message,
                      sw_letter heard);

void sw_nats_trouble(sw_nats_worker *worker, sw_nats_told *told, const char *format, ...)
    SW_PRINTF(3, 4);

/* nats_task.c */

void sw_nats_task_start(sw_nats_task *task, sw_nats_step *begin);
void sw_nats_task_stop(sw_nats_task *task);

/* Begins it if that is due. */
void sw_nats_task_service(sw_nats_task *task);

/* Gives the ID for a request whose reply goes to `answer`. */
uint64_t sw_nats_task_expect(sw_nats_task *task, sw_nats_answer *answer);
void sw_nats_task_hear(sw_nats_task *task, natsMsg *reply);

/* Sends JSON to $JS.API.`call`.`stream`. With no `answer`, it wants no reply. */
void sw_nats_task_ask(sw_nats_task *task, const char *call, const char *stream,
                      sw_nats_answer *answer, const char *format, ...) SW_PRINTF(5, 6);

/* Makes the log's stream if need be, and goes on only if it is the one that was known. */
void sw_nats_task_inspect(sw_nats_task *task, sw_nats_step *inspected);

/* JetStream's code for the reply's error, or 0. */
int sw_nats_error_code(const json_t *reply);

/* If the reply is an error, tells of it and has the task begin again soon. */
bool sw_nats_task_failed(sw_nats_task *task, const json_t *reply);

uint64_t sw_nats_number(const json_t *object, const char *key);

/* Of a reply to STREAM.MSG.GET: its first bytes, and the header that they hold. */
size_t sw_nats_stored_bytes(const json_t *reply, uint8_t *bytes, size_t most);
bool sw_nats_stored_part(const json_t *reply, sw_part *part);

/* Whether a subject of this log has the `kind` "entry", "part" or "loose". */
bool sw_nats_subject_is(const sw_nats_log *log, const char *subject, const char *kind);

/* nats_append.c */

void sw_nats_append_start(sw_nats_log *log, sw_letter *letter);

/* nats_follow.c */

void sw_nats_follow_start(sw_nats_log *log, uint64_t tag);
void sw_nats_follow_stop(sw_nats_log *log);
void sw_nats_follow_drop_consumer(sw_nats_follow *follow);

/* Takes a stored message, if it is for this log's consumer. */
bool sw_nats_follow_hear(sw_nats_log *log, natsMsg *message);
void sw_nats_follow_hear_status(sw_nats_log *log, natsMsg *message);

/* nats_purge.c */

/* Drops what comes before a whole entry, whose first part has the sequence `first`. */
void sw_nats_purge_start(sw_nats_log *log, uint64_t whole, uint64_t first);

#endif
