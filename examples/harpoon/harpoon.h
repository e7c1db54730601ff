/* What beside.c and single.c share: the game's numbers, its one message, and its commands. */
#ifndef HARPOON_H
#define HARPOON_H

#include <inttypes.h>
#include <math.h>
#include <seaway/client.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { DAMAGE = 25, RANGE = 40 /* m */, MUZZLE_HEIGHT = 1 /* m */, BERTH_WIDTH = 8 /* m */ };

static inline uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

/* A boat is found by its name, which lasts across reconnections and restarts. */
static inline void name_boat(char name[SW_NAME_SIZE], sw_player_id player)
{
    snprintf(name, SW_NAME_SIZE, "boat-%" PRIu64, player);
}

/* "fire" carries the point aimed at, as "X Y Z". The bytes are the player's, so trust none. */
static inline bool read_aim(const sw_event_detail *message, double aim[3])
{
    const char *text = message->data;
    if (message->role != SW_ROLE_PLAYER || strcmp(message->name, "fire") != 0 ||
        message->data_size > 100) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        char *end;
        aim[i] = strtod(text, &end);
        if (end == text || !(fabs(aim[i]) <= 1e6) || *end != (i < 2 ? ' ' : '\0')) {
            return false;
        }
        text = end;
    }
    return text == (const char *)message->data + message->data_size;
}

/* A query of the world as it was drawn when the message was sent. */
static inline sw_query as_seen(sw_query_kind kind, const sw_event_detail *message)
{
    sw_query query = sw_query_default(kind);
    query.when = SW_WHEN_CLAIMED;
    query.player = message->player;
    query.time = message->seen;
    return query;
}

/* The harpoon's path, from and to. False if the aim is too near to give a direction. */
static inline bool flight(const double boat[3], const double aim[3], double path[6])
{
    memcpy(path, boat, 3 * sizeof *path);
    path[1] += MUZZLE_HEIGHT;
    const double distance = hypot(hypot(aim[0] - path[0], aim[1] - path[1]), aim[2] - path[2]);
    if (distance < 1) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        path[3 + i] = path[i] + (aim[i] - path[i]) * RANGE / distance;
    }
    return true;
}

static inline sw_command spawn_boat(sw_player_id player, double berth)
{
    sw_command spawn = sw_command_default(SW_COMMAND_SPAWN);
    snprintf(spawn.as.spawn.model, SW_NAME_SIZE, "boat");
    name_boat(spawn.as.spawn.name, player);
    spawn.as.spawn.position[1] = 0.3;
    spawn.as.spawn.position[2] = BERTH_WIDTH * berth;
    return spawn;
}

/* From the boat's stern to the point struck. The prize has moved since, so that is in its frame. */
static inline sw_command tie_rope(sw_body_id boat, const sw_hit *hit)
{
    sw_command tie = sw_command_default(SW_COMMAND_JOIN);
    tie.as.joint = (sw_joint_def){.kind = SW_JOINT_ROPE,
                                  .bodies = {boat, hit->body},
                                  .local = SW_JOINT_LOCAL_AT | SW_JOINT_LOCAL_TO,
                                  .at = {-2, 0, 0},
                                  .stiffness = 5000};
    memcpy(tie.as.joint.to, hit->detail->local_point, sizeof tie.as.joint.to);
    return tie;
}

static inline sw_command on_body(sw_command_kind kind, sw_body_id body)
{
    sw_command command = sw_command_default(kind);
    command.body = body;
    return command;
}

static inline sw_command set_number(sw_holder_kind holder, uint64_t id, const char *name,
                                    double number)
{
    sw_command set = sw_command_default(SW_COMMAND_SET_VALUE);
    set.as.set_value =
        (sw_value){.holder = holder, .id = id, .type = SW_VALUE_NUMBER, .number = number};
    snprintf(set.as.set_value.name, SW_NAME_SIZE, "%s", name);
    return set;
}

#endif
