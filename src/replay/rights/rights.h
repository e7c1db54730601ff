/* What a server must remember of its clients across a restart: who they are, which tokens they have
 * used, what they were granted, may see and are steering. It changes by entries, so that a server
 * and the reader of its recording come to the same state. Forgetting is not recorded: a server
 * forgets again what no longer matters. */
#ifndef SW_REPLAY_RIGHTS_RIGHTS_H
#define SW_REPLAY_RIGHTS_RIGHTS_H

#include <seaway/token.h>
#include <uthash.h>

#include "kernel/list.h"
#include "replay/rights/entry.h"
#include "sim/sight.h"

/* One client with one token, over all its connections. */
typedef struct sw_identity {
    uint64_t client[2];
    sw_player_id player;
    uint64_t token, expires;
    uint64_t seen_tick; /* when it last joined or left */
    sw_role role;
    uint32_t flags;
    struct sw_session *session; /* the server's, and not recorded */
    UT_hash_handle hh;
} sw_identity;

typedef struct sw_used_token {
    uint64_t token, expires;
    sw_player_id player; /* 0 if each of its clients is another guest */
    uint32_t flags;
    UT_hash_handle hh;
} sw_used_token;

typedef struct sw_grant {
    sw_body_id body;
    uint8_t allowed;
    uint8_t denied; /* by an admin, so that no token gives it */
    bool missed;    /* the server's, and not recorded: the body was gone at its last look */
} sw_grant;

/* As in an entry. All zeroes is the default. */
typedef struct sw_given_sight {
    bool has_point;
    uint64_t at[2], range;
} sw_given_sight;

/* A player; or a token that guests share, whose grants only deny. */
typedef struct sw_holder {
    uint64_t id;
    uint64_t token;     /* the last that it joined with */
    uint64_t seen_tick; /* when it was last connected, or given a grant */
    uint32_t flags;
    SW_LIST_OF(sw_grant) grants;
    sw_given_sight sight;
    SW_LIST_OF(sw_hidden_body) hidden; /* by ID */
    uint64_t sight_serial;             /* rises when either of those two is set */
    UT_hash_handle hh;
} sw_holder;

/* The controls and channels of a body that a player's inputs have set. */
typedef struct sw_stream {
    sw_player_id player;
    uint64_t inputs;
    /* These are the server's, and not recorded. */
    const struct sw_session *session; /* NULL once it has ended */
    uint64_t last_tick;               /* of its changes */
} sw_stream;

typedef struct sw_streamed_body {
    sw_body_id id;
    SW_LIST_OF(sw_stream) streams;
    UT_hash_handle hh;
} sw_streamed_body;

#define SW_TOKEN_REUSED_TEXT                                                                       \
    "another client has used this join token; get a new one, or make one with `seaway token "      \
    "--reusable`"

/* Hears of each change that is made through sw_rights_change. */
typedef struct sw_rights_listener {
    void *user;
    void (*changed)(void *user, const sw_rights_entry *entry, uint64_t tick);
} sw_rights_listener;

/* Starts zeroed. */
typedef struct sw_rights {
    sw_rights_listener listener;
    sw_identity *identities;
    sw_used_token *tokens;
    sw_holder *holders;
    sw_streamed_body *streamed;
    uint64_t grants_serial; /* rises whenever a grant may have changed */
    uint64_t skip_tick;     /* until this tick, IDs that a crash lost have yet to be skipped */
    bool may_hide;          /* false only while no holder has a hidden body */
    sw_writer changes;      /* entries that are not yet recorded */
} sw_rights;

void sw_rights_free(sw_rights *rights);

/* Fails only for want of memory. */
sw_status sw_rights_apply(sw_rights *rights, const sw_rights_entry *entry, uint64_t tick,
                          sw_error *error);

/* Applies a change, and keeps it for the next tick's record. */
sw_status sw_rights_change(sw_rights *rights, const sw_rights_entry *entry, uint64_t tick,
                           sw_error *error);

/* Each is NULL if there is none. */
sw_identity *sw_rights_identity(const sw_rights *rights, const uint64_t client[2]);
sw_used_token *sw_rights_token(const sw_rights *rights, uint64_t token);
sw_holder *sw_rights_holder(const sw_rights *rights, uint64_t id);
sw_streamed_body *sw_rights_streamed(const sw_rights *rights, sw_body_id body);
sw_stream *sw_rights_stream(const sw_rights *rights, sw_player_id player, sw_body_id body);

/* What a holder has of a body, which may be nothing. */
sw_grant sw_rights_grant(const sw_rights *rights, uint64_t holder, sw_body_id body);

/* `holder` may be NULL. */
bool sw_holder_hides(const sw_holder *holder, sw_body_id body);

static inline bool sw_holder_has_sight(const sw_holder *holder)
{
    return holder->sight.has_point || holder->sight.range != 0;
}

void sw_rights_forget_identity(sw_rights *rights, sw_identity *identity);
void sw_rights_forget_token(sw_rights *rights, sw_used_token *token);
void sw_rights_forget_holder(sw_rights *rights, sw_holder *holder);
void sw_rights_forget_streamed(sw_rights *rights, sw_streamed_body *body);

#endif
