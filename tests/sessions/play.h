/* A session that is being played, in the process that session_try made for it. */
#ifndef SW_TESTS_SESSIONS_PLAY_H
#define SW_TESTS_SESSIONS_PLAY_H

#include "sim/access.h"
#include "tests/replication/witness.h"
#include "tests/sessions/outcome.h"

enum { MOST_SLOTS = 128, SEATS = 4 };

typedef struct game {
    const session *session;
    const char *folder;
    test_rig rig; /* whose server is a whole one, with its recorder and rules */
    witness witness;
    uint32_t tick_rate;
    uint64_t epoch;
    double seconds; /* on the network's clock */
    /* By slot: the last step carried out a command that may have given it energy, or that put it
     * where it is. */
    bool driven[MOST_SLOTS], placed[MOST_SLOTS];
} game;

/* play.c. It ends the process at the first failure. */
void session_play(const session *all, const char *folder, outcome *into);

extern outcome *result;

_Noreturn void fail(verdict why, const char *format, ...) SW_PRINTF(2, 3);

/* `call` names its error argument `&error`. */
#define MUST(why, call)                                                                            \
    do {                                                                                           \
        sw_error error = {0};                                                                      \
        if ((call) != SW_OK) {                                                                     \
            fail((why), "%.*s: %s", (int)strcspn(#call, "("), #call, error.message);               \
        }                                                                                          \
    } while (0)

static inline void note(feature seen, bool if_so)
{
    result->features |= (uint64_t)if_so << seen;
}

/* 0 if the key names no body that there is now. */
static inline sw_body_id key_body(const game *g, const part_keys *keys, const char *key)
{
    return key_word(keys, key)[0] ? sw_sim_find_body(g->rig.sim, key_word(keys, key)) : 0;
}

/* host.c: the server, and its recording. */
void host_start(game *g, const part_keys *keys);
void host_tick(game *g);
void host_restart(game *g, const part_keys *keys, bool crashes);
void host_finish(game *g);

/* commands.c. False if no command has that name. */
bool command_give(game *g, const char *name, const part_keys *keys);
sw_controls key_controls(const part_keys *keys);
size_t key_channels(const part_keys *keys, int32_t values[SW_MAX_CHANNELS]);

/* seats.c: the clients. The first gives false if it has no such verb. */
bool seats_act(game *g, const char *verb, const part_keys *keys);
sw_client *seat_client(const part_keys *keys);
void seats_expect_reply(const part_keys *keys, uint64_t ticket);
void seats_update(game *g);
bool seats_are_taken(void);
void seats_mend(game *g);
bool seats_are_ready(game *g, bool last_chance);
void seats_empty(game *g);

/* faults.c: does by stealth what a check is there to find. */
void fault_seed(game *g, const part_keys *keys);

#endif
