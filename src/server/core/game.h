/* What the server keeps for the game in its own process: see <seaway/server.h>. */
#ifndef SW_SERVER_CORE_GAME_H
#define SW_SERVER_CORE_GAME_H

#include <seaway/server.h>

#include "kernel/bounds.h"
#include "kernel/list.h"

/* Starts zeroed. */
typedef struct sw_game {
    SW_LIST_OF(struct sw_game_command) waiting; /* by rising ticket */
    SW_LIST_OF(sw_result) results;
    SW_LIST_OF(uint8_t) answers;
    SW_LIST_OF(sw_hit_detail) details;
    sw_client_info players[SW_MAX_CLIENTS];
} sw_game;

/* Takes the results of a step. True if one now waits for the recorder. */
bool sw_game_collect(sw_server *server);

void sw_game_free(sw_game *game);

#endif
