/* An admin's grants, revocations, changes of sight and kicks. Each takes effect at once, and while
 * the server records it is acknowledged only when it would survive a crash. */
#ifndef SW_SERVER_CORE_MODERATION_H
#define SW_SERVER_CORE_MODERATION_H

#include "server/core/admission.h"
#include "server/core/sights.h"

/* A change whose sender has yet to hear of it. */
typedef struct sw_pending_change {
    sw_session *session; /* NULL once it has closed */
    uint64_t request;
    uint64_t tick;   /* whose record holds it */
    sw_body_id body; /* that it names, until this node has seen that it exists; or 0 */
} sw_pending_change;

typedef struct sw_moderation {
    sw_admission *admission;
    sw_commands *commands;
    sw_sights *sights;
    struct sw_node *node; /* NULL outside a cluster */
    SW_LIST_OF(struct sw_pending_change) pending;
} sw_moderation;

/* The changes themselves. `admin` is 0 for the server's own game. */
sw_status sw_moderation_set_grant(sw_moderation *moderation, sw_player_id admin,
                                  const sw_pb_Grant *grant, sw_error *error);
sw_status sw_moderation_remove(sw_moderation *moderation, sw_player_id admin, sw_player_id player,
                               sw_error *error);
sw_status sw_moderation_set_sight(sw_moderation *moderation, sw_player_id admin,
                                  const sw_pb_Sight *sight, sw_error *error);
sw_status sw_moderation_hide(sw_moderation *moderation, sw_player_id admin, const sw_pb_Hide *hide,
                             sw_error *error);

/* Ends the commands and connections of a player who has been kicked. */
void sw_moderation_expel(sw_moderation *moderation, sw_player_id player);

/* These take a Sight or a Hide, a Grant, and a Kick. */
sw_status sw_moderation_sight(sw_moderation *moderation, sw_session *session,
                              const sw_message *message, sw_error *error);
sw_status sw_moderation_grant(sw_moderation *moderation, sw_session *session,
                              const sw_message *message, sw_error *error);
sw_status sw_moderation_kick(sw_moderation *moderation, sw_session *session,
                             const sw_message *message, sw_error *error);

/* Replies once the next tick is safe in the recording, if there is one. `pending` must have room.
 */
void sw_moderation_acknowledge(sw_moderation *moderation, sw_session *session, uint64_t request);

/* Sends the replies that need wait no longer. True if one waits for the last tick. */
bool sw_moderation_reply(sw_moderation *moderation);

/* Call before a session closes. */
void sw_moderation_forget(sw_moderation *moderation, const sw_session *session);

/* Sends the replies that are due first. */
void sw_moderation_free(sw_moderation *moderation);

#endif
