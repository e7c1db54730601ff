/* Reporting the players to Agones, in each place that the GameServer declares for them. */
#ifndef SW_SERVER_AGONES_PLAYERS_H
#define SW_SERVER_AGONES_PLAYERS_H

#include <seaway/token.h>

#include "kernel/list.h"
#include "server/agones/gameserver.h"
#include "server/agones/sidecar.h"

typedef SW_LIST_OF(sw_player_id) sw_player_list;

/* Starts zeroed. For the list and for player tracking: those whom Agones may still list, and who
 * have been connected. Any other entry is not ours to remove: an allocation may hold seats. */
typedef struct sw_player_report {
    sw_player_list listed, tracked;
} sw_player_report;

/* Brings Agones up to date with `connected`, which is sorted and has no repeats. After a failure
 * it must be called again. That is SW_NOT_READY if only time ran out, at `until_ns`. */
sw_status sw_player_report_send(sw_player_report *report, sw_sidecar *sidecar,
                                const sw_gameserver *gameserver, const sw_player_list *connected,
                                uint64_t until_ns, sw_error *error);

void sw_player_report_free(sw_player_report *report);

#endif
