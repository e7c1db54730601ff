/* The life cycle of an Agones GameServer: ready, healthy, allocated and shut down. A thread of its
 * own talks to the sidecar, so that it cannot delay a tick. */
#ifndef SW_SERVER_AGONES_AGONES_H
#define SW_SERVER_AGONES_AGONES_H

#include <seaway/token.h>

#include "server/agones/gameserver.h"

typedef struct sw_agones sw_agones;

/* Gives NULL outside Agones. Nothing is sent while `tick_end_ns`, which is borrowed, says that the
 * tick has stalled. */
sw_status sw_agones_create(const _Atomic uint64_t *tick_end_ns, sw_agones **agones,
                           sw_error *error);

/* Reports ready, and from then on health and the players. */
sw_status sw_agones_start(sw_agones *agones, sw_error *error);

/* How many allocations have been seen, and the latest. */
uint32_t sw_agones_allocation_count(const sw_agones *agones);
sw_allocation sw_agones_allocation(sw_agones *agones);

/* Whether the GameServer has been seen in the state Shutdown. */
bool sw_agones_is_shut_down(const sw_agones *agones);

/* Copies those who are connected: SW_MAX_CLIENTS at most, in any order, and perhaps repeated. */
void sw_agones_set_players(sw_agones *agones, const sw_player_id *players, size_t count);

/* If it was started, asks for shutdown until that is accepted, so call it last: Agones may then
 * delete the pod. `stop_signals` says how many have come; they shorten its patience. */
void sw_agones_destroy(sw_agones *agones, int (*stop_signals)(void));

#endif
