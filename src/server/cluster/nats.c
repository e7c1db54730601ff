/* The caller's side of the broker, which only posts and takes letters. */
#include "server/cluster/nats.h"

#include <errno.h>
#include <sodium.h>
#include <stdlib.h>

#include "server/cluster/nats_worker.h"
#include "sim/support/clock.h"

#define OPEN_NS (5000 * SW_MS)

/* What is heard under another tag belongs to a `follow` that has ended. */
typedef struct followed {
    char log[SW_LOG_NAME_SIZE];
    uint64_t tag;
} followed;

typedef struct nats_broker {
    sw_broker broker;
    sw_nats_worker worker;
    pthread_t thread;
    SW_LIST_OF(followed) follows;
    uint64_t tags;
} nats_broker;

static void post(sw_broker *broker, sw_letter letter)
{
    sw_mailbox_post(((nats_broker *)broker)->worker.mailbox, letter);
}

static void listen_to(sw_broker *broker, const char *topic)
{
    post(broker, (sw_letter){.kind = SW_NATS_LISTEN, .name = topic});
}

static void publish(sw_broker *broker, const char *topic, sw_span bytes)
{
    post(broker, (sw_letter){.kind = SW_NATS_PUBLISH, .name = topic, .bytes = bytes});
}

static uint64_t *tag_of(nats_broker *nats, const char *log)
{
    SW_LIST_EACH (followed, each, nats->follows) {
        if (strcmp(each->log, log) == 0) {
            return &each->tag;
        }
    }
    const bool added = SW_LIST_PUSH(nats->follows, (followed){0});
    followed *made = sw_nats_need(added ? &nats->follows.at[nats->follows.count - 1] : NULL);
    snprintf(made->log, sizeof made->log, "%s", log);
    return &made->tag;
}

static void follow(sw_broker *broker, const char *log)
{
    nats_broker *nats = (nats_broker *)broker;
    *tag_of(nats, log) = ++nats->tags;
    post(broker, (sw_letter){.kind = SW_NATS_FOLLOW, .name = log, .detail = nats->tags});
}

static void unfollow(sw_broker *broker, const char *log)
{
    *tag_of((nats_broker *)broker, log) = 0;
    post(broker, (sw_letter){.kind = SW_NATS_UNFOLLOW, .name = log});
}

static void append(sw_broker *broker, const char *log, uint64_t after, sw_entry_life life,
                   sw_span bytes)
{
    post(broker,
         (sw_letter){
             .kind = SW_NATS_APPEND, .name = log, .number = after, .detail = life, .bytes = bytes});
}

static bool next(sw_broker *broker, sw_heard *heard)
{
    nats_broker *nats = (nats_broker *)broker;
    for (const sw_letter *letter; (letter = sw_mailbox_take(nats->worker.heard));) {
        if (letter->detail == 0 || letter->detail == *tag_of(nats, letter->name)) {
            *heard = (sw_heard){(sw_heard_kind)letter->kind, letter->name, letter->number,
                                letter->bytes};
            return true;
        }
    }
    return false;
}

static void free_broker(nats_broker *nats)
{
    if (nats->worker.mailbox) {
        sw_mailbox_close(nats->worker.mailbox);
    }
    if (nats->worker.heard) {
        sw_mailbox_close(nats->worker.heard);
    }
    free(nats->follows.at);
    free(nats);
}

static void destroy(sw_broker *broker)
{
    nats_broker *nats = (nats_broker *)broker;
    post(broker, (sw_letter){.kind = SW_NATS_STOP});
    pthread_join(nats->thread, NULL);
    free_broker(nats);
}

/* Of several failures, a refusal says most. */
static sw_status connect_first(sw_nats_worker *worker, sw_error *error)
{
    sw_error failure = {0};
    sw_error_set(&failure, SW_IO, "no broker answers at %s in time",
                 sw_nats_address(&worker->settings, 0));
    sw_nats_dial(&worker->settings, worker->mailbox, SW_NATS_DIALLED);
    const uint64_t end_ns = sw_now_ns() + OPEN_NS;
    size_t failures = 0;
    for (uint64_t now_ns;
         failures < worker->settings.url_count && (now_ns = sw_now_ns()) < end_ns;) {
        sw_letter *letter = sw_mailbox_take(worker->mailbox);
        if (!letter) {
            sw_mailbox_wait(worker->mailbox, end_ns - now_ns);
        } else if (letter->object) {
            sw_nats_worker_connect(worker, letter);
            return SW_OK;
        } else if (failures++ == 0 || letter->detail != SW_IO) {
            sw_error_set(&failure, (sw_status)letter->detail, "%s", letter->name);
        }
    }
    return sw_fail(error, failure.status, "%s", failure.message);
}

static sw_status start(nats_broker *nats, const sw_nats_def *def, sw_error *error)
{
    sw_nats_worker *worker = &nats->worker;
    SW_TRY(sw_nats_settings_read(def, &worker->settings, error));
    worker->mailbox = sw_mailbox_create();
    worker->heard = sw_mailbox_create();
    if (!worker->mailbox || !worker->heard || sodium_init() < 0) {
        return sw_fail(error, SW_IO, "cannot prepare for the broker: %s", strerror(errno));
    }
    randombytes_buf(&worker->writer, sizeof worker->writer);
    snprintf(worker->inbox, sizeof worker->inbox, "%s.inbox." SW_WRITER ".",
             worker->settings.cluster, worker->writer);
    SW_TRY(connect_first(worker, error));
    const int failure = sw_nats_start_thread(&nats->thread, sw_nats_worker_run, worker);
    if (failure != 0) {
        post(&nats->broker, (sw_letter){.kind = SW_NATS_STOP});
        sw_nats_worker_run(worker);
        return sw_fail(error, SW_IO, "cannot start a thread for the broker: %s", strerror(failure));
    }
    return SW_OK;
}

sw_status sw_nats_open(const sw_nats_def *def, sw_broker **broker, sw_error *error)
{
    nats_broker *nats = calloc(1, sizeof *nats);
    if (!nats) {
        return sw_fail_memory(error);
    }
    const sw_status status = start(nats, def, error);
    if (status != SW_OK) {
        free_broker(nats);
        return status;
    }
    const int fd = sw_mailbox_fd(nats->worker.heard);
    nats->broker = (sw_broker){listen_to, publish, follow, unfollow, append, next, destroy, fd};
    *broker = &nats->broker;
    return SW_OK;
}
