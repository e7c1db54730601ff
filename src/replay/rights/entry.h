/* The entries of a recording's section of rights, as docs/recording-format.md specifies them. */
#ifndef SW_REPLAY_RIGHTS_ENTRY_H
#define SW_REPLAY_RIGHTS_ENTRY_H

#include "kernel/bounds.h"
#include "kernel/bytes.h"

typedef enum sw_rights_kind {
    /* Changes. */
    SW_RIGHTS_JOINED = 1,
    SW_RIGHTS_LEFT,
    SW_RIGHTS_KICKED,
    SW_RIGHTS_GRANTED,
    SW_RIGHTS_STREAMED,
    /* The state at a checkpoint. */
    SW_RIGHTS_CLIENT,
    SW_RIGHTS_TOKEN,
    SW_RIGHTS_PLAYER,
    SW_RIGHTS_GRANT,
    SW_RIGHTS_STREAM,
    SW_RIGHTS_SKIP_OWED,
    /* Two more changes, each with its state. */
    SW_RIGHTS_SIGHT_SET,
    SW_RIGHTS_SIGHT,
    SW_RIGHTS_HIDDEN_SET,
    SW_RIGHTS_HIDDEN,
    SW_RIGHTS_KIND_END
} sw_rights_kind;

/* Bits of `flags`. */
enum {
    SW_IS_GUEST = 1,    /* the server picked the player's ID */
    SW_IS_REUSABLE = 2, /* of the token */
    SW_IS_CONNECTED = 4,
    SW_IS_KICKED = 8,
    SW_IS_FROM_TOKEN = 16 /* of a grant, and not recorded */
};

/* Bits of `allowed` and `denied`. */
enum { SW_MAY_STEER = 1, SW_MAY_SEE = 2, SW_MAY_ALL = 3 };

/* In `inputs`, above a bit for each channel. */
#define SW_INPUT_CONTROLS (1ULL << 32)

/* Set in every token's fingerprint, so that none is a player's ID. */
#define SW_TOKEN_BIT (1ULL << 63)

#define SW_SIGHT_STEPS 1000 /* to a metre, in `at` and `range` */

/* `at` counts from the world's corner. */
static inline double sw_sight_coordinate(uint64_t steps)
{
    return ((double)steps - SW_MAX_DISTANCE * SW_SIGHT_STEPS) / SW_SIGHT_STEPS;
}

/* Each kind uses some of the members, and the rest are 0. */
typedef struct sw_rights_entry {
    sw_rights_kind kind;
    uint64_t player;
    uint64_t holder; /* of a grant: a player, or a token that no longer gives the body */
    uint64_t admin;  /* who made the change; 0 for a token's own grant */
    uint64_t body, allowed, denied, inputs;
    uint64_t client[2], token; /* fingerprints, from which neither can be had; no token is 0 */
    uint64_t expires;          /* the token's, in Unix seconds */
    uint64_t role, flags;
    uint64_t has_point, at[2], range, hidden;
    uint64_t status; /* why the client left */
    uint64_t tick;   /* when it was last connected */
} sw_rights_entry;

static inline bool sw_rights_is_change(sw_rights_kind kind)
{
    return kind < SW_RIGHTS_CLIENT || kind == SW_RIGHTS_SIGHT_SET || kind == SW_RIGHTS_HIDDEN_SET;
}

void sw_rights_entry_write(sw_writer *writer, const sw_rights_entry *entry);

/* The bytes are untrusted. An error names the entry's offset in the section. */
sw_status sw_rights_entry_read(sw_reader *section, sw_rights_entry *entry, sw_error *error);

#endif
