/* What the daemon reads of its GameServer, which is the message of that name in Agones' sdk.proto.
 */
#ifndef SW_SERVER_AGONES_GAMESERVER_H
#define SW_SERVER_AGONES_GAMESERVER_H

#include <jansson.h>
#include <seaway/base.h>

/* The annotation, or else the label, by which an allocation names its match. */
#define SW_MATCH_KEY "seaway/match"

typedef enum sw_gameserver_state {
    SW_GAMESERVER_STARTING, /* any before RequestReady, and any that is unknown */
    SW_GAMESERVER_READY,    /* or RequestReady */
    SW_GAMESERVER_RESERVED,
    SW_GAMESERVER_ALLOCATED,
    SW_GAMESERVER_UNHEALTHY, /* or Error */
    SW_GAMESERVER_SHUTDOWN
} sw_gameserver_state;

typedef struct sw_allocation {
    char server[SW_NAME_SIZE]; /* the GameServer's own name */
    char match[SW_NAME_SIZE];  /* "" if the allocation names none */
    sw_error fault;            /* set if either name cannot be used */
} sw_allocation;

typedef struct sw_gameserver {
    sw_gameserver_state state;
    bool being_deleted;
    sw_allocation allocation;
    char allocated_at[64]; /* changes with each allocation */

    /* Where players can be reported. The list and the counter are both named "players". */
    bool has_list, has_counter, tracks_players;
    int64_t counter_capacity;
} sw_gameserver;

/* Whatever is missing, or of another type, is zero. */
sw_gameserver sw_gameserver_read(const json_t *json);

#endif
