/* The parts of a server, for the files that implement its functions. */
#ifndef SW_SERVER_CORE_STATE_H
#define SW_SERVER_CORE_STATE_H

#include "server/core/common.h"
#include "server/core/feed.h"
#include "server/core/game.h"
#include "server/core/moderation.h"
#include "server/core/moves.h"
#include "server/core/queries.h"
#include "server/core/sights.h"
#include "server/core/snapshots.h"
#include "server/core/value_updates.h"
#include "server/routing/routing.h"

/* Each part borrows those above it that it needs. */
struct sw_server {
    struct sw_host *host; /* NULL for a bare core */
    struct sw_node *node; /* NULL outside a cluster */
    sw_core_def def;
    sw_sim *sim;
    uint32_t tick_rate;
    sw_address_text address;
    sw_durability durability;
    sw_endpoint endpoint;
    sw_transport *custom;    /* the game's own, which the endpoint holds; or NULL */
    sw_transport *websocket; /* likewise */
    sw_logger logger;
    sw_sessions sessions;
    sw_rights rights;
    sw_grants grants;
    sw_sights sights;
    sw_streams streams;
    sw_uploads uploads;
    sw_admission admission;
    sw_commands commands;
    sw_moderation moderation;
    sw_reports reports;
    sw_queries queries;
    sw_snapshots snapshots;
    sw_audiences audiences;
    sw_feed feed;
    sw_game game;
    sw_common common;
    sw_visits visits;
    struct sw_routing *routing; /* NULL outside a cluster */
    sw_rules *rules;            /* NULL until they are loaded */
    /* A recording lacks the commands that the rules gave after its last tick. So a clean stop runs
     * a closing tick that the rules do not hear of, and a resume tells them of the last tick. */
    bool closing, resumed;
};

/* updates.c. Call once after each step. */
void sw_core_update_clients(sw_server *server);

/* rules.c. Takes a Reload. */
sw_status sw_server_take_reload(sw_server *server, sw_session *session, uint64_t request,
                                sw_error *error);

/* transports.c: gives the endpoint what the def asks for. */
sw_status sw_core_open_transports(sw_server *server, sw_error *error);
sw_websocket_stats sw_core_websocket_statistics(const sw_server *server);

#endif
