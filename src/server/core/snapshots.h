/* The unreliable channel: snapshots and the settled tick go out, and inputs come in. */
#ifndef SW_SERVER_CORE_SNAPSHOTS_H
#define SW_SERVER_CORE_SNAPSHOTS_H

#include "server/core/commands.h"

typedef struct sw_snapshots {
    sw_sim *sim;
    sw_grants *grants;
    sw_commands *commands;
    sw_replicator *replicator; /* owned */
} sw_snapshots;

/* For a client that has the world. */
sw_status sw_snapshots_open_view(sw_snapshots *snapshots, sw_session *session, sw_error *error);

/* These take a Ready, and an input. */
sw_status sw_snapshots_start(sw_snapshots *snapshots, sw_session *session, sw_error *error);
sw_status sw_snapshots_input(sw_snapshots *snapshots, sw_session *session, sw_span bytes,
                             sw_error *error);

/* Call once after each step. Unless it gives false, write each session, which may be done on
 * several threads, and then send each that is ready. */
bool sw_snapshots_prepare(sw_snapshots *snapshots, const sw_sessions *sessions);
void sw_snapshots_write(sw_session *session);
void sw_snapshots_send(sw_session *session, sw_settled settled);

#endif
