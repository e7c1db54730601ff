/* Answers the queries about bodies, joints and the server itself. */
#ifndef SW_SERVER_CORE_REPORTS_H
#define SW_SERVER_CORE_REPORTS_H

#include "net/query_codec.h"
#include "server/core/session.h"

#define SW_TIMED_SECONDS 10

typedef struct sw_reports {
    const sw_sim *sim;
    const sw_node *node; /* NULL outside a cluster */
    const sw_sessions *sessions;
    const sw_durability *durability;
    const sw_settled *announced;
    uint64_t epoch;
    float tick_ms[SW_TIMED_SECONDS * SW_MAX_TICK_RATE]; /* a ring */
    uint64_t ticks_timed, late_ticks;
} sw_reports;

void sw_reports_note_tick(sw_reports *reports, uint64_t busy_ns, bool late);

sw_status sw_reports_answer(const sw_reports *reports, const sw_query *query, uint64_t cursor,
                            sw_answer *answer, sw_error *error);

#endif
