/* Join tokens. A server and the backend that admits its players share a key; the backend gives each
 * player a token over a channel that it trusts. A token holds a secret: treat it as a password. */
#ifndef SEAWAY_TOKEN_H
#define SEAWAY_TOKEN_H

#include <seaway/base.h>

/* Bytes in a server's key. */
#define SW_KEY_SIZE 32

/* The most bytes in a token's text, with its terminator. */
#define SW_TOKEN_SIZE 512

/* The most bodies that a token lets its holder steer, and the most that it lets it see. */
#define SW_TOKEN_BODIES 8

/* What a client may do. */
typedef enum sw_role {
    SW_ROLE_OBSERVER, /* sees bodies and asks queries */
    SW_ROLE_PLAYER,   /* also steers the bodies that it was given */
    SW_ROLE_ADMIN     /* may do anything */
} sw_role;

/* Who a client is, as the game knows it: below 2^53. It lasts across reconnections. */
typedef uint64_t sw_player_id;

/* What a token says. `expires` must be set. */
typedef struct sw_token_def {
    uint32_t size;
    sw_role role;
    sw_player_id player;                /* 0 lets the server choose */
    uint64_t expires;                   /* seconds since 1970, UTC */
    sw_body_id steers[SW_TOKEN_BODIES]; /* bodies that it may steer; unused entries are 0 */
    sw_body_id sees[SW_TOKEN_BODIES];   /* bodies that it sees at any distance */
    bool reusable;                      /* admits any number of clients, not just the first */
    uint8_t reserved[7];
    char match[SW_NAME_SIZE]; /* it admits only to servers of this name; "" to those with none */
} sw_token_def;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_token_def_init(sw_token_def *def, uint32_t size);

/* An sw_token_def with every member at its default. Start from this. */
static inline sw_token_def sw_token_def_default(void)
{
    sw_token_def def;
    sw_token_def_init(&def, sizeof def);
    return def;
}

/* Reads a key file: 32 random bytes, raw, in base64, or in hex as `seaway token --new-key` writes
 * them. Fails with SW_IO if it cannot be read. */
SW_API sw_status sw_key_load(const char *path, uint8_t key[SW_KEY_SIZE], sw_error *error);

/* Makes a token: text that is safe in URLs and on command lines. Fails with SW_LIMIT for an ID or a
 * name that is too large. */
SW_API sw_status sw_token_make(const uint8_t key[SW_KEY_SIZE], const sw_token_def *def,
                               char token[SW_TOKEN_SIZE], sw_error *error);

/* Checks a token without using it up. `def`, from sw_token_def_default, receives what the token
 * says; it may be NULL. The caller judges its `match`. Fails with SW_TOKEN_FORGED, or with
 * SW_TOKEN_EXPIRED by `now`, which is in seconds since 1970. */
SW_API sw_status sw_token_verify(const uint8_t key[SW_KEY_SIZE], const char *token, uint64_t now,
                                 sw_token_def *def, sw_error *error);

#endif
