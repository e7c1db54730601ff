#include "server/core/queries.h"

#include <inttypes.h>
#include <stdio.h>

#include "server/core/query_work.h"
#include "server/routing/routing.h"
#include "sim/access.h"
#include "sim/answers.h"
#include "sim/rewind/queries.h"
#include "sim/support/clock.h"

/* Shares of a tick: for all queries, and beyond that for small ones from sparing clients. Larger
 * ones are answered on arrival only within part of the first, since what is yet to arrive in that
 * tick must be read. The rest wait for its end. */
#define SHARE_FOR_QUERIES 0.3
#define SHARE_IN_RESERVE 0.1
#define SHARE_ON_ARRIVAL 0.15
#define SMALL_QUERY_NS 50000

#define READ_BYTE_NS 1   /* to take it from the socket */
#define WORST_ESTIMATE 4 /* times too low */

#define LISTING_SECONDS 10 /* for which a list of bodies waits for its reader */

static int64_t share_of_tick(const sw_queries *queries, double share)
{
    return (int64_t)(share * SW_SECOND_NS / queries->tick_rate);
}

void sw_queries_new_tick(sw_queries *queries)
{
    const int64_t debt = queries->budget_ns < 0 ? queries->budget_ns : 0;
    queries->budget_ns = debt + share_of_tick(queries, SHARE_FOR_QUERIES);
    queries->any_large = false;
    const uint64_t tick = sw_sim_tick(queries->sim);
    const uint64_t wait = LISTING_SECONDS * (uint64_t)queries->tick_rate;
    sw_listings_forget(&queries->listings, tick > wait ? tick - wait : 0);
}

void sw_queries_free(sw_queries *queries)
{
    sw_listings_forget(&queries->listings, UINT64_MAX);
    sw_query_queue_free(&queries->queue);
}

static bool fits_on_arrival(const sw_queries *queries, const sw_session *session, int64_t work)
{
    if (work <= SMALL_QUERY_NS && session->work.balance > session->work.burst / 2) {
        return queries->budget_ns > -share_of_tick(queries, SHARE_IN_RESERVE);
    }
    return queries->queue.waiting.count == 0 &&
           queries->budget_ns - work >=
               share_of_tick(queries, SHARE_FOR_QUERIES - SHARE_ON_ARRIVAL);
}

/* The batch that a query continues, or `batch_count`. Its time was judged with its first part. */
static size_t find_batch(const sw_session *asker, const sw_query *query)
{
    size_t at = 0;
    while (at < asker->batch_count &&
           !(query->when == SW_WHEN_TIME && query->time.tick == asker->batches[at].tick &&
             query->time.fraction == asker->batches[at].fraction)) {
        at++;
    }
    return at;
}

static void note_batch(sw_session *asker, const sw_query *query, sw_time time, bool may_go_on)
{
    size_t ended = find_batch(asker, query);
    ended = may_go_on && ended == SW_OPEN_BATCHES ? 0 : ended;
    if (ended < asker->batch_count) {
        memmove(&asker->batches[ended], &asker->batches[ended + 1],
                (--asker->batch_count - ended) * sizeof time);
    }
    if (may_go_on) {
        asker->batches[asker->batch_count++] = time;
    }
}

static sw_status choose_time(const sw_queries *queries, const sw_session *asker,
                             const sw_query *query, sw_time *time, sw_error *error)
{
    const uint64_t latest = sw_sim_tick(queries->sim);
    *time = query->time;
    switch (query->when) {
    case SW_WHEN_SEEN:
    case SW_WHEN_CLAIMED:
        return sw_claims_judge(asker, queries->sim, query, time, error);
    case SW_WHEN_LATEST:
        if (query->ago > latest) {
            return sw_fail(error, SW_INVALID,
                           "%" PRIu64 " ticks ago is before tick 0: the latest is %" PRIu64,
                           query->ago, latest);
        }
        time->tick = latest - query->ago;
        break;
    case SW_WHEN_TIME:
        if (time->tick > SW_MAX_TICK) {
            return sw_fail(error, SW_LIMIT, "tick %" PRIu64 " is over the limit of 2^52",
                           time->tick);
        }
        break;
    default:
        return sw_fail(error, SW_INVALID, "when: %d is not in the schema", (int)query->when);
    }
    const sw_query claim = {.when = SW_WHEN_CLAIMED, .time = *time};
    return sw_query_rewinds(query) && asker->role == SW_ROLE_PLAYER &&
                   find_batch(asker, query) == asker->batch_count
               ? sw_claims_judge(asker, queries->sim, &claim, time, error)
               : SW_OK;
}

/* A tick that is settled for the simulation is not so for clients while an entry before it could
 * still be lost in a crash. */
static void flag_provisional(sw_answer *answer)
{
    const sw_schema *schema = sw_query_type_of(answer->kind)->answer;
    answer->provisional = true;
    for (size_t i = 0; i < answer->count; i++) {
        if (schema == &sw_sample_schema) {
            ((sw_sample *)answer->items)[i].flags |= SW_SAMPLE_PROVISIONAL;
        } else if (schema == &sw_hit_schema) {
            ((sw_hit *)answer->items)[i].flags |= SW_SAMPLE_PROVISIONAL;
        }
    }
}

static bool chooses_time(const sw_query *query)
{
    return sw_query_type_of(query->kind)->scope != SW_SCOPE_REPORT || sw_query_rewinds(query);
}

/* Gives the answer its time and sight. */
static sw_status place_answer(const sw_queries *queries, const sw_session *session,
                              const sw_query *query, bool judged, sw_answer *answer,
                              sw_error *error)
{
    const sw_query_type *type = sw_query_type_of(query->kind);
    if (type->admin_only) {
        char action[SW_NAME_SIZE];
        snprintf(action, sizeof action, "ask for the %s", type->name);
        SW_TRY(sw_session_need_admin(session, action, error));
    }
    answer->time = judged ? query->time : (sw_time){.tick = sw_sim_tick(queries->sim)};
    if (!judged && chooses_time(query)) {
        SW_TRY(choose_time(queries, session, query, &answer->time, error));
    }
    answer->sight = sw_sights_renew(queries->sights, session);
    return SW_OK;
}

/* Without `listings`, each page of all bodies must be asked for within the rewind window. */
static sw_status find_answer(const sw_queries *queries, sw_listings *listings,
                             const sw_query *query, uint64_t cursor, sw_answer *answer,
                             sw_error *error)
{
    if (sw_query_type_of(query->kind)->scope == SW_SCOPE_REPORT) {
        if (answer->time.tick == sw_sim_tick(queries->sim) && answer->time.fraction == 0) {
            return sw_reports_answer(queries->reports, query, cursor, answer, error);
        }
        return sw_sim_inspect_past(queries->sim, query, answer, error);
    }
    SW_TRY(listings && query->kind == SW_QUERY_BODIES
               ? sw_listings_answer(listings, queries->sim, query, cursor, answer, error)
               : sw_sim_answer(queries->sim, query, cursor, answer, error));
    if (answer->time.tick > queries->reports->announced->tick) {
        flag_provisional(answer);
    }
    return SW_OK;
}

/* The broad phase serves everyone, so no one client pays for its upkeep. */
static sw_status find_and_charge(sw_queries *queries, const sw_query *query, uint64_t cursor,
                                 sw_answer *answer, sw_error *error)
{
    const int64_t upkeep = sw_query_upkeep(queries->sim, query);
    SW_TRY(find_answer(queries, &queries->listings, query, cursor, answer, error));
    queries->budget_ns -= sw_query_page_work(queries->sim, answer, cursor) + upkeep;
    return SW_OK;
}

sw_status sw_queries_reply(sw_queries *queries, const sw_asking *asking, const sw_answer *answer,
                           sw_error *error)
{
    sw_session *session = asking->session;
    const sw_query *query = &asking->query;
    session->work.balance -= sw_query_page_work(queries->sim, answer, asking->cursor);
    if (sw_query_rewinds(query)) {
        note_batch(session, query, answer->time,
                   answer->next != 0 || query->count < asking->asked ||
                       asking->asked == sw_query_type_of(query->kind)->most);
    }
    SW_TRY(sw_answer_write(&session->all->message, asking->request, answer,
                           sw_world_water(sw_sim_world(queries->sim)), error));
    sw_link_send(session->link, SW_CHANNEL_CONTROL,
                 (sw_span){session->all->message.bytes, session->all->message.size});
    queries->total++;
    return SW_OK;
}

sw_status sw_queries_serve(sw_queries *queries, const sw_asking *asking, sw_error *error)
{
    const sw_query *query = &asking->query;
    sw_hit_detail details[SW_MAX_QUERY_BODIES];
    sw_answer answer = {.kind = query->kind,
                        .items = queries->answers,
                        .details = sw_query_wants_details(query) ? details : NULL};
    const sw_status placed =
        place_answer(queries, asking->session, query, asking->judged, &answer, error);
    if (placed == SW_NOT_FOUND && queries->routing && sw_routing_judge(queries->routing, asking)) {
        return SW_OK;
    }
    SW_TRY(placed);
    bool gathers = false;
    if (queries->routing) {
        SW_TRY(sw_routing_gather(queries->routing, asking, &answer, &gathers, error));
    }
    if (gathers) {
        return SW_OK;
    }
    SW_TRY(find_and_charge(queries, query, asking->cursor, &answer, error));
    return sw_queries_reply(queries, asking, &answer, error);
}

/* Where there is a clock, the tick is charged what a large query took, if that was more than its
 * estimate. Far more means that the thread was not running. */
static sw_status serve_and_spend(sw_queries *queries, const sw_asking *asking, int64_t work,
                                 sw_error *error)
{
    const bool timed = work > SMALL_QUERY_NS && queries->stopwatch;
    const uint64_t began = timed ? queries->stopwatch() : 0;
    const int64_t left = queries->budget_ns;
    queries->budget_ns -= work;
    queries->any_large |= work > SMALL_QUERY_NS;
    const sw_status status = sw_queries_serve(queries, asking, error);
    const int64_t took = timed ? (int64_t)(queries->stopwatch() - began) : 0;
    const int64_t charged = took < WORST_ESTIMATE * work ? took : WORST_ESTIMATE * work;
    queries->budget_ns = left - charged < queries->budget_ns ? left - charged : queries->budget_ns;
    return status;
}

/* A claim is judged by when it came, and not by how long the server made it wait. */
static sw_status make_wait(sw_queries *queries, const sw_asking *asking, sw_span body, int64_t work,
                           sw_error *error)
{
    const sw_query *query = &asking->query;
    sw_waiting_query waiting = {.session = asking->session,
                                .request = asking->request,
                                .work = work,
                                .count = query->count,
                                .body = body};
    if (query->when != SW_WHEN_LATEST && chooses_time(query)) {
        sw_answer answer = {0};
        const sw_status placed =
            place_answer(queries, asking->session, query, false, &answer, error);
        if (placed != SW_OK && !(placed == SW_NOT_FOUND && queries->routing)) {
            return placed;
        }
        waiting.judged = placed == SW_OK;
        waiting.time = answer.time;
    }
    return sw_query_queue_add(&queries->queue, waiting, error);
}

static sw_status serve_waited(sw_queries *queries, const sw_waiting_query *waiting, sw_error *error)
{
    if (!waiting->session->identity) { /* it has left, as for another node */
        return sw_fail(error, SW_QUERY_LIMITED, "the client left before its query's turn came");
    }
    sw_asking asking = {
        .session = waiting->session, .request = waiting->request, .judged = waiting->judged};
    SW_TRY(sw_query_read(waiting->body, &asking.query, queries->numbers, &asking.cursor, error));
    asking.asked = asking.query.count;
    asking.query.count = waiting->count;
    asking.query.time = waiting->judged ? waiting->time : asking.query.time;
    return serve_and_spend(queries, &asking, waiting->work, error);
}

/* However much there was to read, a tick answers one large query. */
void sw_queries_serve_waiting(sw_queries *queries, uint64_t bytes_read)
{
    const int64_t reading_ns = READ_BYTE_NS * (int64_t)(bytes_read - queries->bytes_read);
    queries->bytes_read = bytes_read;
    for (const sw_waiting_query *next;
         (next = sw_query_queue_next(&queries->queue)) &&
         (next->work <= queries->budget_ns - reading_ns ||
          (!queries->any_large && queries->budget_ns > -share_of_tick(queries, SHARE_IN_RESERVE)));
         sw_query_queue_drop_next(&queries->queue)) {
        sw_error error;
        if (!next->session->link->ending && serve_waited(queries, next, &error) != SW_OK) {
            sw_session_refuse(next->session, next->request, &error);
        }
    }
}

sw_status sw_queries_request(sw_queries *queries, sw_session *session, const sw_message *message,
                             sw_error *error)
{
    sw_asking asking = {.session = session, .request = message->id};
    sw_query *query = &asking.query;
    SW_TRY(sw_query_read(message->body, query, queries->numbers, &asking.cursor, error));
    if (query->when == SW_WHEN_CLAIMED &&
        sw_hitch_explains(session->all, queries->sim, query->time)) {
        return sw_hitch_hold(session, message, query->time, error);
    }
    asking.asked = query->count;
    int64_t work;
    SW_TRY(sw_query_estimate(queries->sim, query, &work, error));
    if (session->work.balance <= 0) {
        return sw_fail(error, SW_QUERY_LIMITED,
                       "this client has used up its allowance of query work; ask again shortly");
    }
    if (!fits_on_arrival(queries, session, work)) {
        SW_TRY(make_wait(queries, &asking, message->body, work, error));
        session->work.balance -= work;
        return SW_OK;
    }
    session->work.balance -= work;
    return serve_and_spend(queries, &asking, work, error);
}

/* The node that asks has cut the query short already, by its own estimate. */
sw_status sw_queries_answer_node(sw_queries *queries, const sw_query *query, uint64_t cursor,
                                 sw_answer *answer, sw_error *error)
{
    sw_query estimated = *query;
    int64_t work;
    SW_TRY(sw_query_estimate(queries->sim, &estimated, &work, error));
    queries->budget_ns -= work;
    return find_and_charge(queries, query, cursor, answer, error);
}

sw_status sw_queries_answer(const sw_queries *queries, const sw_session *asker,
                            const sw_query *query, uint64_t cursor, sw_answer *answer,
                            sw_error *error)
{
    SW_TRY(place_answer(queries, asker, query, false, answer, error));
    return find_answer(queries, NULL, query, cursor, answer, error);
}
