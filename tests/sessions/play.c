/* The actions take the session's `seconds`. Then, if it has clients, their links are mended and the
 * world is left alone, until they should agree with the server. */
#include "tests/sessions/play.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/sessions/checks/checks.h"

#define SETTLING_SECONDS 1.5
#define FADING_SECONDS 2.5 /* more, as a correction of up to 10 m fades at 4 m/s */
#define MOST_HEALING_SECONDS 40.0

outcome *result;
static game playing;

void fail(verdict why, const char *format, ...)
{
    const int used =
        snprintf(result->message, sizeof result->message, "at %.3f s: ", playing.seconds);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result->message + used, sizeof result->message - (size_t)used, format, arguments);
    va_end(arguments);
    result->verdict = why;
    _exit(EXIT_SUCCESS);
}

/* SEAWAY_TRACE names a body to print after each tick. */
static void trace(const game *g)
{
    const char *name = getenv("SEAWAY_TRACE");
    sw_body body;
    if (name && sw_sim_body(g->rig.sim, sw_sim_find_body(g->rig.sim, name), &body, NULL) == SW_OK) {
        const sw_body_state *s = &body.state;
        printf("%.3f s: at [%.3f, %.3f, %.3f] velocity [%.3f, %.3f, %.3f] spin [%.2f, %.2f, %.2f] "
               "waterline %.3f%s\n",
               g->seconds, s->position[0], s->position[1], s->position[2], s->velocity[0],
               s->velocity[1], s->velocity[2], s->spin[0], s->spin[1], s->spin[2],
               body.flotation.waterline,
               sw_sim_table(g->rig.sim).slots[SW_SLOT_OF(body.id)].touching ? " touching" : "");
        fflush(stdout);
    }
}

static void tick(game *g)
{
    enum { TURNS = 2 };
    for (int turn = 0; turn < TURNS; turn++) {
        network_advance(1000000000U / TURNS / g->tick_rate);
        g->seconds += 1.0 / TURNS / g->tick_rate;
        seats_update(g);
        while (network_readable(sw_server_socket(g->rig.server))) {
            MUST(FAILED_CALL, sw_server_service(g->rig.server, network_now_ns(), &error));
        }
    }
    memset(g->driven, 0, sizeof g->driven);
    memset(g->placed, 0, sizeof g->placed);
    host_tick(g);
    if (sw_sim_table(g->rig.sim).slot_count > MOST_SLOTS) {
        fail(INVALID, "the checks have room for %d bodies", MOST_SLOTS);
    }
    trace(g);
    witness_remember(&g->witness);
    check_finite(g);
    check_passages(g);
    check_energy(g);
    check_heap();
    note_features(g);
}

static void act(game *g, const char *action)
{
    char verb[32];
    snprintf(verb, sizeof verb, "%.*s", (int)strcspn(action, " "), action);
    part_keys keys;
    sw_error cause;
    if (part_read(action + strlen(verb), &keys, &cause) != SW_OK) {
        fail(INVALID, "%s: %s", action, cause.message);
    }
    if (strcmp(verb, "stop") == 0 || strcmp(verb, "crash") == 0) {
        host_restart(g, &keys, verb[0] == 'c');
        forget_passages();
        forget_energy();
    } else if (strcmp(verb, "reload") == 0) {
        sw_server_reload_rules(g->rig.server, NULL);
    } else if (strcmp(verb, "fault") == 0) {
        fault_seed(g, &keys);
    } else if (!seats_act(g, verb, &keys) && !command_give(g, verb, &keys)) {
        fail(INVALID, "no action is named \"%s\"", verb);
    }
}

static void run_until(game *g, double seconds)
{
    while (g->seconds < seconds - 1e-9) {
        tick(g);
    }
}

/* The value tells the rules to stop. A restart's clients take their time to come back. */
static void settle(game *g)
{
    sw_command quiet = sw_command_default(SW_COMMAND_SET_VALUE);
    quiet.as.set_value = (sw_value){.type = SW_VALUE_BOOLEAN, .name = "quiet", .boolean = true};
    MUST(FAILED_CALL, sw_server_command(g->rig.server, &quiet, 0, NULL, &error));
    seats_mend(g);
    const double began = g->seconds;
    for (double since = began; g->seconds < since + SETTLING_SECONDS;) {
        tick(g);
        since = seats_are_ready(g, g->seconds > began + MOST_HEALING_SECONDS) ? since : g->seconds;
        note_views(g, g->seconds > since + SETTLING_SECONDS - 0.7);
    }
    for (const double since = g->seconds;
         g->seconds < since + FADING_SECONDS && !corrections_have_faded(g);) {
        tick(g);
        note_views(g, true);
    }
    for (size_t i = 0; i < g->rig.client_count; i++) {
        if (g->rig.clients[i]) {
            check_view(g, g->rig.clients[i]);
        }
    }
}

static double start(game *g)
{
    const char *how = "{}";
    for (size_t i = 0; i < g->session->count; i++) {
        const char *text = part_after(g->session->parts[i], "#session");
        how = text ? text : how;
    }
    part_keys keys;
    MUST(INVALID, session_save(g->session, g->folder, &error));
    MUST(INVALID, part_read(how, &keys, &error));
    network_start(1, (network_conditions){0});
    host_start(g, &keys);
    return key_number(&keys, "seconds", 0.0);
}

void session_play(const session *all, const char *folder, outcome *into)
{
    game *g = &playing;
    result = into;
    g->session = all;
    g->folder = folder;
    g->witness.rig = &g->rig;
    watch_heap();
    const double seconds = start(g);
    for (size_t i = 0; i < all->count; i++) {
        const char *action = part_after(all->parts[i], "#at");
        if (action) {
            char *rest;
            run_until(g, strtod(action, &rest));
            act(g, rest + strspn(rest, " "));
        }
    }
    run_until(g, seconds);
    if (seats_are_taken()) {
        settle(g);
    }
    judge_energy(g);
    seats_empty(g);
    host_finish(g);
    forget_passages();
    witness_forget(&g->witness);
    part_forget();
    check_heap_is_empty();
}
