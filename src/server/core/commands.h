/* Clients' commands on their way to the simulation, and their results on the way back. */
#ifndef SW_SERVER_CORE_COMMANDS_H
#define SW_SERVER_CORE_COMMANDS_H

#include "server/core/grants.h"
#include "server/core/streams.h"

typedef struct sw_commands {
    sw_sim *sim;
    const sw_grants *grants;
    sw_streams *streams;
    const sw_durability *durability;
    SW_LIST_OF(struct sw_pending_command) pending; /* by rising ticket */
    uint64_t total;
} sw_commands;

/* Whether that field of a ClientMessage is a Command. */
static inline bool sw_is_command_tag(uint32_t tag)
{
    return tag == sw_pb_ClientMessage_command_tag ||
           tag == sw_pb_ClientMessage_durable_command_tag ||
           tag == sw_pb_ClientMessage_player_command_tag ||
           tag == sw_pb_ClientMessage_durable_player_command_tag;
}

/* These take a Command, a Part of one (in parts.c), and a change from an input. */
sw_status sw_commands_request(sw_commands *commands, sw_session *session, const sw_message *message,
                              sw_error *error);
sw_status sw_commands_take_part(sw_commands *commands, sw_session *session,
                                const sw_message *message, sw_error *error);
sw_status sw_commands_steer(sw_commands *commands, sw_session *session,
                            const sw_control_change *change, sw_error *error);

/* An admin needs no grant, so its view steers the bodies that it has steered most lately. */
sw_status sw_commands_note_steered(const sw_commands *commands, sw_session *session,
                                   sw_body_id body, sw_error *error);

/* Fails unless a command can be made durable now. */
sw_status sw_commands_need_recorder(const sw_commands *commands, sw_error *error);

/* Whether a client waits to hear of that command, and if so whether it must be durable first. */
bool sw_commands_awaits(const sw_commands *commands, uint64_t ticket, bool *durable);

/* Takes the results of a step. True if a reply now waits for the recorder. */
bool sw_commands_collect(sw_commands *commands);

/* Sends the replies that need wait no longer. */
void sw_commands_reply(sw_commands *commands);

/* Refuses what a player has given ahead to steer a body, or if that is 0, all that it has given.
 * What it streamed there is centred. */
void sw_commands_cancel(sw_commands *commands, sw_player_id player, sw_body_id body);

/* Call before a session closes. Its commands are still carried out. */
void sw_commands_forget(sw_commands *commands, const sw_session *session);

#endif
