/* The handshake. Without a key: Hello, Welcome. With one: Hello with a ticket, Challenge, and then
 * Hello and Welcome under seal, by which each side shows that it has the token's secret. */
#ifndef SW_SERVER_CORE_ADMISSION_H
#define SW_SERVER_CORE_ADMISSION_H

#include "server/core/commands.h"
#include "server/core/uploads.h"

typedef struct sw_admission {
    const sw_sim *sim;
    sw_grants *grants;
    sw_streams *streams;
    sw_uploads *uploads;
    const sw_durability *durability;
    sw_rights *rights;
    char match[SW_NAME_SIZE];
    bool has_key;
    uint8_t key[SW_KEY_SIZE];
    uint32_t max_clients;
    uint64_t epoch;
    sw_identities identities;
    uint64_t joins;
    bool welcomes_wait;
    sw_server *clustered; /* its server, if that is a node of a cluster */
} sw_admission;

/* Takes a Hello. After a failure the session must be kicked. */
sw_status sw_admission_hello(sw_admission *admission, sw_session *session, sw_span body,
                             sw_error *error);

/* For visits.c. The first fails if that join, beside `others` under way, would find no room. The
 * second admits and welcomes a client whose join the rights already have. */
sw_status sw_admission_check_room(const sw_admission *admission, const sw_rights_entry *join,
                                  uint32_t others, sw_error *error);
sw_status sw_admission_seat(sw_admission *admission, sw_session *session, const sw_pb_Hello *hello,
                            const sw_rights_entry *join, sw_error *error);

/* Sends the welcomes that need wait no longer. True if one waits for the last tick. */
bool sw_admission_welcome(sw_admission *admission);

/* Notes that an admitted client has gone, and lets go of what it steered. Others are passed over.
 */
void sw_admission_leave(sw_admission *admission, sw_session *session, sw_status reason);

/* After a resume: those who were connected at the last tick have left. */
void sw_admission_note_restart(sw_admission *admission);

/* Fails for a token of another match, or one that was withdrawn. */
sw_status sw_admission_check_token(const sw_admission *admission, const char *token,
                                   sw_error *error);

/* The player that a token names or has joined as, or 0. */
sw_player_id sw_admission_player_of(const sw_admission *admission, const char *token);

#endif
