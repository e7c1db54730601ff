/* The values that one connection has been sent. It keeps no log of changes: a holder that may have
 * changed waits in a queue, and at its turn is compared with what the client has. So a slow client
 * gets the latest, and who may see a value is judged as it is sent. */
#ifndef SW_SERVER_REPLICATION_VALUE_VIEW_H
#define SW_SERVER_REPLICATION_VALUE_VIEW_H

#include "net/message.h"
#include "server/replication/audience.h"
#include "server/replication/replication.h"

typedef struct sw_value_view sw_value_view;

typedef struct sw_value_view_def {
    const sw_audiences *audiences;
    const sw_view *bodies; /* may be NULL */
    const sw_sight *sight; /* likewise; `bodies` keeps to it by itself */
    bool every_body;
    const sw_holder_key *only; /* if not NULL, no other holder is within reach */
    sw_player_id player;
    sw_role role;
    uint32_t tick_rate;
} sw_value_view_def;

/* NULL if memory ran out. */
sw_value_view *sw_value_view_create(const sw_value_view_def *def);
void sw_value_view_destroy(sw_value_view *view);

/* Call after each step, once `bodies` has been written, and write if it gives true. `queued` is the
 * bytes that the client has yet to acknowledge. Different views may do both at once. */
bool sw_value_view_look(sw_value_view *view, uint64_t tick);
void sw_value_view_write(sw_value_view *view, size_t queued);

/* What that wrote: a `Values` message that must be delivered, or nothing. False if memory ran out,
 * and the view is then of no more use. */
bool sw_value_view_message(const sw_value_view *view, sw_span *message);

/* Whether that must keep up with a body that has just come into view or left it. */
bool sw_value_view_is_urgent(const sw_value_view *view);

#endif
