/* Controls and buttons that a client sets by its inputs last only while it is there and may steer.
 * Those that a command sets stay. */
#ifndef SW_SERVER_CORE_STREAMS_H
#define SW_SERVER_CORE_STREAMS_H

#include "server/core/session.h"

/* A command, not yet due, that takes inputs out of the streams of a body. */
typedef struct sw_setting {
    uint64_t ticket, tick;
    sw_player_id player;
    sw_body_id body;
    uint64_t inputs;
} sw_setting;

typedef struct sw_streams {
    sw_sim *sim;
    sw_rights *rights;
    SW_LIST_OF(sw_setting) settings; /* by rising ticket */
    bool any_ended;                  /* a stream has no session, and has yet to be let go of */
} sw_streams;

/* Each follows a command into the simulation. For the second, `settings` must have room. */
sw_status sw_streams_note_input(sw_streams *streams, sw_session *session,
                                const sw_control_change *change, sw_error *error);
void sw_streams_note_command(sw_streams *streams, const sw_command *command, uint64_t ticket);

/* Ends a connection's streams, with what they hold for later ticks. */
void sw_streams_end_session(sw_streams *streams, const sw_session *session);

/* Forgets them instead, since the client goes on with them through another node. */
void sw_streams_hand_over(sw_streams *streams, sw_session *session);

/* For a stream that ended with another node: centres those of its inputs, and forgets it. */
void sw_streams_let_go(sw_streams *streams, sw_player_id player, sw_body_id body, uint64_t inputs);

/* Ends a player's stream to a body, or with 0 to all, once its commands have been cancelled. */
void sw_streams_end_grant(sw_streams *streams, sw_player_id player, sw_body_id body);

/* Centres what ended streams have left. It is recorded in one tick with the end itself, so that no
 * crash or stop comes between the two. */
void sw_streams_before_step(sw_streams *streams);

/* Forgets the streams that hold nothing, and those of bodies that are gone. */
void sw_streams_prune(sw_streams *streams);

#endif
