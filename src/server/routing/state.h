/* The parts of routing, for the files of this folder. */
#ifndef SW_SERVER_ROUTING_STATE_H
#define SW_SERVER_ROUTING_STATE_H

#include "server/cluster/wire.h"
#include "server/core/state.h"
#include "server/routing/calls.h"
#include "server/routing/events.h"
#include "server/routing/gather.h"
#include "server/routing/mail.h"
#include "server/routing/players.h"
#include "server/routing/tasks.h"
#include "sim/support/clock.h"

typedef enum sw_frame_kind {
    SW_FRAME_CALL = 1,
    SW_FRAME_CANCEL,
    SW_FRAME_RESULT,
    SW_FRAME_REDIRECT,
    SW_FRAME_INQUIRY,
    SW_FRAME_ANSWER,
    SW_FRAME_MAIL,
    SW_FRAME_MOVER,
    SW_FRAME_MARKS
} sw_frame_kind;

struct sw_routing {
    sw_server *server;
    sw_node *node;
    sw_sim *sim;
    sw_pipes pipes;
    sw_calls calls;
    sw_tasks tasks;
    sw_gather gather;
    sw_players players;
    sw_mail mail;
    sw_own_events events;
    sw_writer frame;
    bool closed;

    /* Scratch for commands.c. */
    sw_keymap steering;   /* calls, by their command's ticket */
    sw_keymap new_joints; /* indices into `new_joint_bodies`, by ID */
    SW_LIST_OF(sw_body_id) new_joint_bodies;
    SW_LIST_OF(sw_command) mirrored;
};

static inline uint64_t sw_routing_now(const sw_routing *routing)
{
    return sw_node_self(routing->node)->heard_ns;
}

/* For how long a call waits: until a successor has taken over, and a little more. */
static inline uint64_t sw_routing_patience(const sw_routing *routing)
{
    return (uint64_t)((sw_node_lease(routing->node) + 4.0) * SW_SECOND_NS);
}

static inline bool sw_has_reached(const sw_routing *routing, sw_time time)
{
    return time.tick + (time.fraction != 0) <= sw_sim_tick(routing->sim);
}

/* Write the rest of it, and give it to sw_pipe_send. */
sw_writer *sw_begin_frame(sw_routing *routing, sw_frame_kind kind);

void sw_write_time(sw_writer *writer, sw_time time);
sw_time sw_read_time(sw_reader *reader);
void sw_write_error(sw_writer *writer, const sw_error *error);
void sw_read_error(sw_reader *reader, sw_error *error);

/* For lists whose items each own a buffer: those past `count` keep theirs for the next. */
#define SW_LIST_KEEP(list, kept, item)                                                             \
    do {                                                                                           \
        const __typeof__(*(item)) sw_spare = (list).at[kept];                                      \
        (list).at[(kept)++] = *(item);                                                             \
        *(item) = sw_spare;                                                                        \
    } while (0)

static inline sw_writer sw_writer_emptied(sw_writer writer)
{
    return (sw_writer){.bytes = writer.bytes, .capacity = writer.capacity};
}

/* commands.c. Takes the commands that are for other nodes out of the simulation's queue. */
void sw_route_commands(sw_routing *routing);

/* Gives the simulation a command that has come as a call. */
sw_status sw_carry_out_command(sw_routing *routing, sw_task *task, sw_error *error);

/* game.c. Likewise. */
sw_status sw_carry_out_event(sw_routing *routing, const sw_task *task, sw_error *error);
sw_status sw_carry_out_reload(sw_routing *routing, sw_error *error);

#endif
