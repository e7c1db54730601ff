/* A client's clock runs on while the server stands still, so after a hitch honest players claim
 * ticks that have yet to be simulated. Their requests wait here for those ticks. */
#ifndef SW_SERVER_CORE_HITCH_H
#define SW_SERVER_CORE_HITCH_H

#include <seaway/sim.h>

#include "net/message.h"

struct sw_session;
struct sw_sessions;

/* The server's side. Starts zeroed. */
typedef struct sw_hitch {
    uint64_t tick_ns; /* when the last tick ran */
    double behind;    /* the seconds that clients' clocks may then have been ahead */
} sw_hitch;

/* One session's requests, in order. Starts zeroed. */
typedef struct sw_early_requests {
    sw_writer queue;
    bool releasing;
} sw_early_requests;

/* Call as each tick begins. */
void sw_hitch_note_tick(struct sw_sessions *sessions, uint32_t tick_rate);

/* Whether `time` is still to come, but a client may honestly be seeing it. */
bool sw_hitch_explains(const struct sw_sessions *sessions, const sw_sim *sim, sw_time time);

/* Whether a request that must keep its order has others waiting before it. */
bool sw_hitch_is_holding(const struct sw_session *session);

/* Keeps a copy of a request until the simulation has reached `time`. */
sw_status sw_hitch_hold(struct sw_session *session, const sw_message *request, sw_time time,
                        sw_error *error);

/* Hands each request whose time has come to `take`. */
typedef void sw_request_taker(void *user, struct sw_session *session, const sw_message *request);
void sw_hitch_release(struct sw_sessions *sessions, uint64_t tick, sw_request_taker *take,
                      void *user);

#endif
