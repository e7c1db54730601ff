/* The inspector: a page, and the routes that serve it from a live simulation or a recording. It
 * only reads, so it changes no result. */
#ifndef SW_INSPECTOR_INSPECTOR_H
#define SW_INSPECTOR_INSPECTOR_H

#include <jansson.h>
#include <seaway/sim.h>
#include <seaway/token.h>

#include "program/http.h"
#include "replay/motion.h"
#include "sim/sight.h"

typedef struct sw_inspector sw_inspector;

/* All of it is borrowed. */
typedef struct sw_inspector_def {
    const char *path;   /* of the world or the recording, for the page's title */
    const uint8_t *key; /* SW_KEY_SIZE bytes that browsers' tokens must match, or NULL */
    /* Optional: judges a token that the key has made, and that has not expired. */
    sw_status (*check_token)(void *user, const char *token, sw_error *error);
    /* What a player's token may see. Without this, such a token is refused. */
    const sw_sight *(*sight_of)(void *user, const char *token);
    /* The narrowest audience of a body's values that a token is in. Without this, only an admin is
     * shown those that are not for all. */
    sw_audience (*audience_of)(void *user, const char *token, sw_role role, sw_body_id body);
    /* In a cluster: its nodes, which a player is not shown, and the one that holds a body. */
    json_t *(*describe_cluster)(void *user);
    const char *(*holder_of)(void *user, sw_body_id body);
    void *user;
    const sw_sim *sim; /* a live simulation, or else: */
    sw_motion_reader *reader;
    uint64_t first_tick, last_tick; /* of the reader's recording */
} sw_inspector_def;

/* Adds "/" and "/inspector/..." to a server that has not started yet. The routes that read a live
 * simulation run inside sw_http_serve, and each takes a few milliseconds at most, whatever the
 * size of the world. */
sw_status sw_inspector_create(sw_http *http, const sw_inspector_def *def, sw_inspector **inspector,
                              sw_error *error);

/* Only after its server has been destroyed. Accepts NULL. */
void sw_inspector_destroy(sw_inspector *inspector);

/* What the page's graphs show. */
typedef struct sw_inspector_load {
    uint64_t tick_ns;                    /* that the last tick took */
    uint64_t bytes_sent, bytes_received; /* totals */
    uint32_t clients;
} sw_inspector_load;

/* Allocates nothing. */
void sw_inspector_after_tick(sw_inspector *inspector, const sw_inspector_load *load);

#endif
