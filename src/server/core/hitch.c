#include "server/core/hitch.h"

#include "kernel/vec.h"
#include "server/core/session.h"

/* All in seconds. A client stops its clock after less silence than the longest. */
#define SHORTEST_HITCH 0.1
#define LONGEST_HITCH 1.0
#define FORGOTTEN_EACH_SECOND 0.25 /* a client's clock gives way faster than this */

/* Of one session's waiting requests. */
#define MOST_BYTES (256U << 10)
#define MOST_ADMIN_BYTES (8U << 20)

/* In the queue, the request's body follows. */
typedef struct early_request {
    uint64_t id, due_tick;
    uint32_t tag, size;
} early_request;

static double seconds_behind(const sw_sessions *sessions)
{
    const sw_hitch *hitch = &sessions->hitch;
    const double since =
        hitch->tick_ns != 0 ? (double)(sessions->now.ns - hitch->tick_ns) * 1e-9 : 0.0;
    return sw_min(hitch->behind + since, LONGEST_HITCH);
}

void sw_hitch_note_tick(sw_sessions *sessions, uint32_t tick_rate)
{
    const double behind = seconds_behind(sessions) - (1.0 + FORGOTTEN_EACH_SECOND) / tick_rate;
    sessions->hitch = (sw_hitch){sessions->now.ns, sw_max(behind, 0.0)};
}

static uint64_t due_tick(sw_time time)
{
    return time.tick + (time.fraction != 0);
}

bool sw_hitch_explains(const sw_sessions *sessions, const sw_sim *sim, sw_time time)
{
    const double rate = sw_world_tick_rate(sw_sim_world(sim)), behind = seconds_behind(sessions);
    return due_tick(time) > sw_sim_tick(sim) && behind >= SHORTEST_HITCH + 1.0 / rate &&
           (double)(time.tick - sw_sim_tick(sim)) <= behind * rate;
}

bool sw_hitch_is_holding(const sw_session *session)
{
    return session->early.queue.size > 0 && !session->early.releasing;
}

sw_status sw_hitch_hold(sw_session *session, const sw_message *request, sw_time time,
                        sw_error *error)
{
    sw_writer *queue = &session->early.queue;
    if (session->early.releasing) { /* it only waited its turn */
        return sw_fail(error, SW_OUT_OF_WINDOW, "it claimed a time that nobody had yet seen");
    }
    const size_t before = queue->size;
    if (before > (session->role == SW_ROLE_ADMIN ? MOST_ADMIN_BYTES : MOST_BYTES)) {
        return sw_fail(error, SW_RATE_LIMITED,
                       "too many requests are waiting for the server to catch up after a hitch");
    }
    session->all->any_early = true;
    const early_request head = {request->id, due_tick(time), request->tag,
                                (uint32_t)request->body.size};
    sw_write_bytes(queue, &head, sizeof head);
    sw_write_bytes(queue, request->body.bytes, request->body.size);
    if (queue->failed) {
        queue->failed = false;
        queue->size = before;
        return sw_fail_memory(error);
    }
    return SW_OK;
}

static void release(sw_session *session, uint64_t tick, sw_request_taker *take, void *user)
{
    sw_writer *queue = &session->early.queue;
    size_t at = 0;
    session->early.releasing = true;
    for (early_request head; at < queue->size; at += sizeof head + head.size) {
        memcpy(&head, queue->bytes + at, sizeof head);
        if (head.due_tick > tick) {
            break;
        }
        take(user, session,
             &(sw_message){head.id, head.tag, {queue->bytes + at + sizeof head, head.size}});
    }
    session->early.releasing = false;
    queue->size -= at;
    memmove(queue->bytes, queue->bytes + at, queue->size);
}

void sw_hitch_release(sw_sessions *sessions, uint64_t tick, sw_request_taker *take, void *user)
{
    const bool any = sessions->any_early;
    sessions->any_early = false;
    for (size_t i = 0; any && i < sessions->list.count; i++) {
        sw_session *session = sessions->list.at[i];
        if (session->early.queue.size > 0 && session->identity && !session->link->ending) {
            release(session, tick, take, user);
        }
        sessions->any_early |= session->early.queue.size > 0;
    }
}
