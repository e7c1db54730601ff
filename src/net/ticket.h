/* The two parts of a join token: a ticket, which the client shows and only the server can read,
 * and a secret, which the client never sends and the server derives from the ticket. */
#ifndef SW_NET_TICKET_H
#define SW_NET_TICKET_H

#include <seaway/token.h>

#define SW_TICKET_SIZE 256
#define SW_TICKET_ID_SIZE 24

typedef struct sw_token_parts {
    uint8_t ticket[SW_TICKET_SIZE];
    size_t ticket_size;
    uint8_t secret[SW_KEY_SIZE];
} sw_token_parts;

/* Fails with SW_INVALID if the text is not in the form of a token. */
sw_status sw_token_split(const char *token, sw_token_parts *parts, sw_error *error);

typedef struct sw_ticket {
    uint8_t id[SW_TICKET_ID_SIZE]; /* unique to the token */
    uint8_t secret[SW_KEY_SIZE];
    sw_token_def def;
} sw_ticket;

/* Fails with SW_TOKEN_FORGED. */
sw_status sw_ticket_open(const uint8_t key[SW_KEY_SIZE], const uint8_t *bytes, size_t size,
                         sw_ticket *ticket, sw_error *error);

/* Fails with SW_TOKEN_EXPIRED. */
sw_status sw_ticket_check_expiry(const sw_ticket *ticket, uint64_t now, sw_error *error);

/* Fails with SW_WRONG_MATCH. `match` is the server's name: NULL or "" if it has none. */
sw_status sw_token_check_match(const sw_token_def *def, const char *match, sw_error *error);

#endif
