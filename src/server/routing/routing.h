/* A server's traffic with the other servers of its cluster: commands go to the node that holds
 * their body, queries to all that may know, and messages to their player's. */
#ifndef SW_SERVER_ROUTING_ROUTING_H
#define SW_SERVER_ROUTING_ROUTING_H

#include "server/core/session.h"

typedef struct sw_routing sw_routing;

sw_status sw_routing_create(sw_server *server, sw_routing **routing, sw_error *error);

/* Each of these three accepts NULL. */
void sw_routing_destroy(sw_routing *routing);

/* Sends what waits. Call it at the end of a service and of a tick. */
void sw_routing_flush(sw_routing *routing);

/* Call before a session closes. What it has asked for is still carried out. */
void sw_routing_forget(sw_routing *routing, const sw_session *session);

/* Call each right after the node's function of that name. */
void sw_routing_before_step(sw_routing *routing);
void sw_routing_after_step(sw_routing *routing);

/* The last step's events that are this node's to tell. Call it once for each step. */
const sw_event *sw_routing_own_events(sw_routing *routing, size_t *count);

/* Takes a join, a leave, or a message from `session`, whose `request` is answered unless it is 0.
 */
sw_status sw_routing_tell_game(sw_routing *routing, sw_event_kind kind,
                               const sw_event_detail *detail, sw_session *session, uint64_t request,
                               sw_error *error);

/* Has the other nodes reload their rules, and answers the request. */
sw_status sw_routing_reload(sw_routing *routing, sw_session *session, uint64_t request,
                            sw_error *error);

/* This node's clients, and then the players and roles of the others'. They last until the next
 * call.
 */
sw_status sw_routing_clients(sw_routing *routing, const sw_client_info **clients, size_t *count,
                             sw_error *error);

/* Tells a message to players from all others in the cluster. */
typedef struct sw_stamp {
    uint64_t node, serial;
} sw_stamp;

/* Stamps a message, and sends it to the other nodes that may have its players. True if any does. */
bool sw_routing_post(sw_routing *routing, const sw_game_message *message, sw_stamp *stamp);

/* Whether a client that is joining or moving here must not be sent that message now. */
bool sw_routing_intercepts(sw_routing *routing, const sw_session *session,
                           const sw_game_message *message, sw_stamp stamp);

/* Call once a client's join is proposed or its move here is admitted, and as one departs. */
sw_status sw_routing_expect(sw_routing *routing, sw_session *session, sw_error *error);
void sw_routing_see_off(sw_routing *routing, const sw_session *session);

struct sw_asking;
struct sw_answer;

/* Takes a query if other nodes must be asked, and replies later. `place` has its time and sight. */
sw_status sw_routing_gather(sw_routing *routing, const struct sw_asking *asking,
                            const struct sw_answer *place, bool *taken, sw_error *error);

/* Whether a ray, sweep, point test or overlap may meet bodies that this node has no mirror of. */
bool sw_routing_reaches_past_border(const sw_routing *routing, const sw_query *query);

/* Takes one for what a player saw, if that player is on another node. */
bool sw_routing_judge(sw_routing *routing, const struct sw_asking *asking);

sw_routing_stats sw_routing_statistics(const sw_routing *routing);

#endif
