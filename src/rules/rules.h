/* A game's rules, in Lua. They run between ticks, and change the world only by commands. */
#ifndef SW_RULES_RULES_H
#define SW_RULES_RULES_H

#include <seaway/message.h>
#include <seaway/query.h>
#include <seaway/sim.h>
#include <stdio.h>

typedef struct sw_rules sw_rules;

/* What the rules need beyond the simulation. With no server, all but `log` are NULL. */
typedef struct sw_rules_host {
    void *user;
    /* `event` is a fixed identifier, and `text` is printable UTF-8. */
    void (*log)(void *user, bool is_fault, const char *event, const char *text);
    const char *match; /* its name, or ""; borrowed, and read at each use */
    /* Hears of each command that is queued. */
    void (*note_command)(void *user, const sw_command *command, uint64_t ticket);
    sw_status (*send)(void *user, const sw_game_message *message, sw_error *error);
    sw_status (*grant)(void *user, sw_player_id player, sw_body_id body, bool steer, bool see,
                       sw_error *error);
    sw_status (*set_sight)(void *user, sw_player_id player, const double at[3], double range,
                           sw_error *error);
    sw_status (*hide)(void *user, sw_player_id player, sw_body_id body, bool hidden,
                      sw_error *error);
    sw_status (*kick)(void *user, sw_player_id player, sw_error *error);
    /* For what only a server knows. The answers last until the next query. */
    sw_status (*query)(void *user, const sw_query *query, const void **answers, size_t *count,
                       sw_error *error);
    /* These two are NULL outside a cluster. */
    bool (*holds_world)(void *user);
    bool (*reaches_past_border)(void *user, const sw_query *query);
} sw_rules_host;

/* Loads the script at `path`, or with NULL the one that the world has, if any. The simulation is
 * borrowed. Its world keeps the text, for a recorder to find. */
sw_status sw_rules_create(sw_sim *sim, const char *path, const sw_rules_host *host,
                          sw_rules **rules, sw_error *error);

void sw_rules_destroy(sw_rules *rules);

/* Calls the "start" handlers. Call it before a step; it does nothing if they have run. */
void sw_rules_start(sw_rules *rules);

/* Call after each step, with its events. */
void sw_rules_tick(sw_rules *rules, const sw_event *events, size_t count);

/* Its two halves, which a restart can come between. The first ends what the rules gave for the
 * step: it logs refusals, and grants new bodies. The second calls the handlers and timers. */
void sw_rules_settle(sw_rules *rules);
void sw_rules_raise(sw_rules *rules, const sw_event *events, size_t count);

/* Reads the script's file again, and starts it. After a failure the old one goes on. */
sw_status sw_rules_reload(sw_rules *rules, sw_error *error);

/* Logs the reason, unless the match has ended already. From the next tick on no handler is called.
 */
void sw_rules_end_match(sw_rules *rules, const char *reason);

/* Why the match has ended, or NULL. */
const char *sw_rules_match_end(const sw_rules *rules);

/* All but `memory` are totals. */
typedef struct sw_rules_stats {
    bool running;
    uint64_t calls;
    uint64_t errors;  /* calls that failed */
    uint64_t stopped; /* those of them that ran out of steps or memory */
    uint64_t commands, commands_refused;
    uint64_t loads, lines_dropped;
    uint64_t busy_ns;
    uint64_t memory; /* bytes */
} sw_rules_stats;

sw_rules_stats sw_rules_statistics(const sw_rules *rules);

/* Describes all that a script can call, for the Lua language server. */
void sw_rules_print_annotations(FILE *to);

#endif
