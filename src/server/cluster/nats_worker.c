#include "server/cluster/nats_worker.h"

#include <stdarg.h>
#include <stdlib.h>

#include "kernel/text.h"
#include "sim/support/clock.h"

#define LOOK_NS (25 * SW_MS)
#define REDIAL_NS (100 * SW_MS)  /* after an attempt that found nobody */
#define OVERLAP_NS (500 * SW_MS) /* after one that has not ended, or was refused */
#define RETELL_NS (10000 * SW_MS)

enum { HEADER_BYTES = 256, FLUSH_MS = 250 };

static void tell(sw_nats_worker *worker, sw_heard_kind kind, const char *sentence)
{
    sw_mailbox_post(worker->heard, (sw_letter){.kind = (int)kind, .name = sentence});
}

void sw_nats_trouble(sw_nats_worker *worker, sw_nats_told *told, const char *format, ...)
{
    char sentence[sizeof told->sentence];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    sw_text_mend(sentence);
    if (strcmp(sentence, told->sentence) != 0 || worker->now_ns - told->at_ns > RETELL_NS) {
        memcpy(told->sentence, sentence, sizeof sentence);
        told->at_ns = worker->now_ns;
        tell(worker, SW_HEARD_TROUBLE, sentence);
    }
}

static void release_message(void *message)
{
    natsMsg_Destroy(message);
}

/* This and the next run on libnats's thread. */
static void on_message(natsConnection *connection, natsSubscription *subscription, natsMsg *message,
                       void *mailbox)
{
    (void)connection;
    (void)subscription;
    sw_mailbox_post(
        mailbox,
        (sw_letter){.kind = SW_NATS_RECEIVED, .object = message, .release = release_message});
}

static void on_last_message(void *mailbox)
{
    sw_mailbox_let_go(mailbox);
}

natsSubscription *sw_nats_subscribe(sw_nats_worker *worker, const char *subject)
{
    natsSubscription *made = NULL;
    sw_mailbox_hold(worker->mailbox);
    if (natsConnection_Subscribe(&made, worker->connection, subject, on_message, worker->mailbox) !=
            NATS_OK ||
        natsSubscription_SetOnCompleteCB(made, on_last_message, worker->mailbox) != NATS_OK) {
        sw_mailbox_let_go(worker->mailbox);
        worker->broken = true;
    }
    return made;
}

static void subscribe_for_good(sw_nats_worker *worker, const char *subject)
{
    sw_nats_need(SW_LIST_ROOM(worker->subscriptions, 1) ? worker : NULL);
    worker->subscriptions.at[worker->subscriptions.count++] = sw_nats_subscribe(worker, subject);
}

void sw_nats_send(sw_nats_worker *worker, const char *subject, uint64_t request, const char *header,
                  const char *value, sw_span bytes)
{
    if (!worker->connection || worker->broken) {
        return;
    }
    char reply[SW_SUBJECT_SIZE];
    snprintf(reply, sizeof reply, "%s%" PRIu64, worker->inbox, request);
    const char *data = (const char *)bytes.bytes;
    natsStatus status;
    if (request == 0) {
        status = natsConnection_Publish(worker->connection, subject, data, (int)bytes.size);
    } else {
        natsMsg *message = NULL;
        status = natsMsg_Create(&message, subject, reply, data, (int)bytes.size);
        if (status == NATS_OK && header) {
            status = natsMsgHeader_Set(message, header, value);
        }
        if (status == NATS_OK) {
            status = natsConnection_PublishMsg(worker->connection, message);
        }
        natsMsg_Destroy(message);
    }
    worker->broken = status != NATS_OK;
}

void sw_nats_worker_connect(sw_nats_worker *worker, sw_letter *dialled)
{
    worker->connection = dialled->object;
    dialled->release = NULL;
    worker->url = dialled->number;
    worker->broken = false;
    const int64_t room = natsConnection_GetMaxPayload(worker->connection) - HEADER_BYTES;
    worker->part_bytes = room > SW_MOST_PART_BYTES ? SW_MOST_PART_BYTES
                         : room > HEADER_BYTES     ? (size_t)room
                                                   : HEADER_BYTES;
    char subject[SW_SUBJECT_SIZE];
    snprintf(subject, sizeof subject, "%s*", worker->inbox);
    subscribe_for_good(worker, subject);
    SW_LIST_EACH (char *, topic, worker->topics) {
        subscribe_for_good(worker, *topic);
    }
}

static void disconnect(sw_nats_worker *worker)
{
    natsConnection_Close(worker->connection);
    for (sw_nats_log *log = worker->logs; log; log = log->next) {
        sw_nats_follow_drop_consumer(&log->follow);
        log->inspected = false;
        sw_nats_task *tasks[] = {&log->append.task, &log->follow.task, &log->purge.task};
        for (size_t i = 0; i < SW_COUNT(tasks); i++) {
            tasks[i]->request = tasks[i]->due_ns = tasks[i]->failing_ns = 0;
        }
    }
    SW_LIST_EACH (natsSubscription *, each, worker->subscriptions) {
        natsSubscription_Destroy(*each);
    }
    worker->subscriptions.count = 0;
    natsConnection_Destroy(worker->connection);
    worker->connection = NULL;
    worker->dial_ns = 0;
}

static void watch_connection(sw_nats_worker *worker)
{
    const char *address = sw_nats_address(&worker->settings, worker->url);
    const bool closed = natsConnection_Status(worker->connection) != NATS_CONN_STATUS_CONNECTED;
    const char *words = "";
    const natsStatus status = natsConnection_GetLastError(worker->connection, &words);
    if (worker->broken || closed) {
        char sentence[SW_NATS_URL_SIZE + 512];
        const bool silent = status == NATS_STALE_CONNECTION || status == NATS_TIMEOUT;
        snprintf(sentence, sizeof sentence, "the broker at %s has %s%s%s; trying it again", address,
                 silent ? "stopped answering" : "closed the connection", *words ? ": " : "", words);
        sw_text_mend(sentence);
        tell(worker, SW_HEARD_DISCONNECTED, sentence);
        disconnect(worker);
    } else if (status == NATS_NOT_PERMITTED) {
        sw_nats_trouble(worker, &worker->told, "the broker at %s forbids what a node needs (%s)",
                        address, words);
    }
}

static void hear_dialled(sw_nats_worker *worker, sw_letter *letter)
{
    if (worker->connection) {
        return;
    }
    if (letter->object) {
        sw_nats_worker_connect(worker, letter);
        char sentence[SW_NATS_URL_SIZE + 64];
        snprintf(sentence, sizeof sentence, "connected to the broker at %s",
                 sw_nats_address(&worker->settings, worker->url));
        sw_text_mend(sentence);
        tell(worker, SW_HEARD_CONNECTED, sentence);
    } else if (letter->detail != SW_IO) {
        if (worker->now_ns - worker->told.at_ns > RETELL_NS) {
            sw_nats_trouble(worker, &worker->told, "%s", letter->name);
        }
    } else if (worker->dial_ns > worker->now_ns + REDIAL_NS) {
        worker->dial_ns = worker->now_ns + REDIAL_NS;
    }
}

void sw_nats_assemble(sw_nats_worker *worker, sw_assembler *assembler, natsMsg *message,
                      sw_letter heard)
{
    const sw_span bytes = {(const uint8_t *)natsMsg_GetData(message),
                           (size_t)natsMsg_GetDataLength(message)};
    switch (sw_assembler_add(assembler, bytes, worker->now_ns, &heard.bytes, &heard.object)) {
    case SW_ASSEMBLED_NOTHING:
        break;
    case SW_ASSEMBLED_WHOLE:
        heard.release = heard.object ? free : NULL;
        sw_mailbox_post(worker->heard, heard);
        break;
    case SW_ASSEMBLED_MALFORMED:
        sw_nats_trouble(worker, &worker->told, "\"%s\" carries something that no node wrote",
                        heard.name);
        break;
    }
}

static void hear_reply(sw_nats_worker *worker, uint64_t id, natsMsg *message)
{
    for (sw_nats_log *log = worker->logs; log && id != 0; log = log->next) {
        sw_nats_task *tasks[] = {&log->append.task, &log->follow.task, &log->purge.task};
        for (size_t i = 0; i < SW_COUNT(tasks); i++) {
            if (tasks[i]->request == id) {
                sw_nats_task_hear(tasks[i], message);
                return;
            }
        }
        if (log->follow.inbox == id) {
            sw_nats_follow_hear_status(log, message);
            return;
        }
    }
}

static void hear_message(sw_nats_worker *worker, natsMsg *message)
{
    const char *subject = natsMsg_GetSubject(message), *kind = strchr(subject, '.');
    const size_t inbox_length = strlen(worker->inbox);
    if (strncmp(subject, worker->inbox, inbox_length) == 0) {
        hear_reply(worker, strtoull(subject + inbox_length, NULL, 10), message);
    } else if (kind && strncmp(kind, ".topic.", 7) == 0) {
        sw_nats_assemble(worker, &worker->assembler, message,
                         (sw_letter){.kind = SW_HEARD_MESSAGE, .name = kind + 7});
    } else if (natsMsg_GetReply(message)) {
        for (sw_nats_log *log = worker->logs; log && !sw_nats_follow_hear(log, message);) {
            log = log->next;
        }
    }
}

static void name_topic(const sw_nats_worker *worker, const char *topic,
                       char subject[SW_SUBJECT_SIZE])
{
    snprintf(subject, SW_SUBJECT_SIZE, "%s.topic.%s", worker->settings.cluster, topic);
}

static void listen_to(sw_nats_worker *worker, const char *topic)
{
    char subject[SW_SUBJECT_SIZE];
    name_topic(worker, topic, subject);
    SW_LIST_EACH (char *, each, worker->topics) {
        if (strcmp(*each, subject) == 0) {
            return;
        }
    }
    sw_nats_need(SW_LIST_ROOM(worker->topics, 1) ? worker : NULL);
    worker->topics.at[worker->topics.count++] = sw_nats_need(strdup(subject));
    if (worker->connection) {
        subscribe_for_good(worker, subject);
    }
}

static void publish(sw_nats_worker *worker, const char *topic, sw_span bytes)
{
    char subject[SW_SUBJECT_SIZE];
    name_topic(worker, topic, subject);
    sw_part part = {.writer = worker->writer, .serial = ++worker->serials, .rest = bytes.size};
    do {
        const size_t size = part.rest < worker->part_bytes ? part.rest : worker->part_bytes;
        part.rest -= size;
        const sw_span plain = {size > 0 ? bytes.bytes + part.offset : NULL, size};
        sw_part_write(&worker->part, &part, plain, NULL);
        sw_nats_send(worker, subject, 0, NULL, NULL,
                     (sw_span){worker->part.bytes, worker->part.size});
        part.offset += size;
    } while (part.rest > 0);
}

static sw_nats_log *log_named(sw_nats_worker *worker, const char *name)
{
    for (sw_nats_log *log = worker->logs; log; log = log->next) {
        if (strcmp(log->name, name) == 0) {
            return log;
        }
    }
    sw_nats_log *log = sw_nats_need(calloc(1, sizeof *log));
    log->worker = worker;
    log->append.task.log = log->follow.task.log = log->purge.task.log = log;
    snprintf(log->name, sizeof log->name, "%s", name);
    snprintf(log->stream, sizeof log->stream, "%s_log_%s", worker->settings.cluster, name);
    log->next = worker->logs;
    return worker->logs = log;
}

/* False once it is told to stop. */
static bool read_letter(sw_nats_worker *worker, sw_letter *letter)
{
    switch ((sw_nats_letter)letter->kind) {
    case SW_NATS_LISTEN:
        listen_to(worker, letter->name);
        break;
    case SW_NATS_PUBLISH:
        publish(worker, letter->name, letter->bytes);
        break;
    case SW_NATS_FOLLOW:
        sw_nats_follow_start(log_named(worker, letter->name), letter->detail);
        break;
    case SW_NATS_UNFOLLOW:
        sw_nats_follow_stop(log_named(worker, letter->name));
        break;
    case SW_NATS_APPEND:
        sw_nats_append_start(log_named(worker, letter->name), letter);
        break;
    case SW_NATS_DIALLED:
        hear_dialled(worker, letter);
        break;
    case SW_NATS_RECEIVED:
        hear_message(worker, letter->object);
        break;
    case SW_NATS_STOP:
        return false;
    }
    return true;
}

static void look_around(sw_nats_worker *worker)
{
    if (worker->connection) {
        watch_connection(worker);
    }
    if (!worker->connection && worker->now_ns >= worker->dial_ns) {
        worker->dial_ns = worker->now_ns + OVERLAP_NS;
        sw_nats_dial(&worker->settings, worker->mailbox, SW_NATS_DIALLED);
    }
    for (sw_nats_log *log = worker->logs; log; log = log->next) {
        sw_nats_task_service(&log->append.task);
        sw_nats_task_service(&log->follow.task);
        sw_nats_task_service(&log->purge.task);
    }
}

static void clear(sw_nats_worker *worker)
{
    if (worker->connection) {
        natsConnection_FlushTimeout(worker->connection, FLUSH_MS);
        disconnect(worker);
    }
    for (sw_nats_log *log = worker->logs, *next; log; log = next) {
        next = log->next;
        sw_nats_follow_stop(log);
        free(log->append.small.bytes);
        free(log->append.large);
        json_decref(log->purge.subjects);
        free(log);
    }
    SW_LIST_EACH (char *, topic, worker->topics) {
        free(*topic);
    }
    free(worker->topics.at);
    free(worker->subscriptions.at);
    free(worker->part.bytes);
    sw_assembler_clear(&worker->assembler);
    ZSTD_freeCCtx(worker->compressor);
}

void *sw_nats_worker_run(void *user)
{
    sw_nats_worker *worker = user;
    worker->compressor = sw_nats_need(ZSTD_createCCtx());
    for (uint64_t look_ns = 0;;) {
        sw_letter *letter = sw_mailbox_take(worker->mailbox);
        worker->now_ns = sw_now_ns();
        if (letter && !read_letter(worker, letter)) {
            break;
        }
        if (worker->now_ns >= look_ns) {
            look_ns = worker->now_ns + LOOK_NS;
            look_around(worker);
        } else if (!letter) {
            sw_mailbox_wait(worker->mailbox, look_ns - worker->now_ns);
        }
    }
    clear(worker);
    return NULL;
}
