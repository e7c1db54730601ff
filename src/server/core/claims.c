#include "server/core/claims.h"

#include <inttypes.h>
#include <math.h>

#include "server/core/session.h"
#include "sim/access.h"

/* A press is sent ahead of its tick, by a margin that grows with jitter and loss. */
#define PRESS_LEAD_SECONDS 0.15

/* A game's server may hold a claim for a frame or two without saying so. */
#define FREE_HOLD_SECONDS 0.1
#define LONGEST_HOLD_SECONDS 60.0f

static bool is_same(sw_time a, sw_time b)
{
    return a.tick == b.tick && a.fraction == b.fraction;
}

static uint64_t round_trip_ns(const sw_session *session)
{
    return session->link ? sw_link_state(session->link).round_trip_ms * 1000000ULL : 0;
}

/* For a claim that has spent `held` seconds on its way beyond the player's own link. */
static uint64_t earliest_claim(const sw_session *player, const sw_sim *sim, double held)
{
    const sw_settings *settings = sw_world_settings(sw_sim_world(sim));
    double lag = player->view ? sw_view_longest_lag(player->view, round_trip_ns(player))
                              : (double)round_trip_ns(player) * 1e-9 + 0.5 / settings->tick_rate;
    if (settings->max_rewind > 0.0) {
        lag = fmin(lag, settings->max_rewind);
    }
    const uint64_t reach = (uint64_t)ceil((lag + held) * settings->tick_rate);
    return sw_sim_tick(sim) > reach ? sw_sim_tick(sim) - reach : 0;
}

static sw_told_time clamp(const sw_session *session, const sw_sim *sim, sw_time claimed,
                          double held)
{
    const sw_time latest = {.tick = sw_sim_tick(sim)};
    const bool stated = claimed.tick != 0;
    if (!session->view ||
        (!stated && !sw_view_seen(session->view, round_trip_ns(session), &claimed))) {
        return (sw_told_time){latest, false};
    }
    const uint64_t by_link = earliest_claim(session, sim, held);
    const uint64_t earliest = by_link > sw_sim_oldest_tick(sim) ? by_link : sw_sim_oldest_tick(sim);
    const sw_time time = claimed.tick >= latest.tick ? latest
                         : claimed.tick < earliest   ? (sw_time){.tick = earliest}
                                                     : claimed;
    return (sw_told_time){time, stated && !is_same(time, claimed)};
}

static sw_time keep(sw_claims *claims, sw_told_time told)
{
    const sw_told_time *last = &claims->checked[(claims->checked_count - 1) % SW_KEPT_CLAIMS];
    if (claims->checked_count == 0 || !is_same(told.time, last->time) ||
        told.altered != last->altered) {
        claims->checked[claims->checked_count++ % SW_KEPT_CLAIMS] = told;
    }
    return told.time;
}

sw_time sw_claims_check(sw_session *session, const sw_sim *sim, sw_time claimed)
{
    return keep(&session->claims, clamp(session, sim, claimed, 0.0));
}

sw_told_time sw_claims_last_told(const sw_claims *claims)
{
    return claims->checked[(claims->checked_count - 1) % SW_KEPT_CLAIMS];
}

/* The one that came so many before the last, or NULL. */
static const struct sw_relayed_claim *relayed_claim(const sw_sessions *sessions, uint64_t back)
{
    const sw_relayed_claims *relayed = &sessions->relayed;
    return back < relayed->count && back < SW_COUNT(relayed->at)
               ? &relayed->at[(relayed->count - 1 - back) % SW_COUNT(relayed->at)]
               : NULL;
}

sw_time sw_claims_note_relayed(sw_sessions *sessions, const sw_sim *sim, sw_player_id player,
                               sw_body_id body, sw_told_time told)
{
    const uint64_t oldest = sw_sim_oldest_tick(sim), latest = sw_sim_tick(sim);
    if (told.time.tick < oldest || told.time.tick >= latest) {
        told.time = (sw_time){.tick = told.time.tick < oldest ? oldest : latest};
    }
    sw_relayed_claims *relayed = &sessions->relayed;
    relayed->at[relayed->count++ % SW_COUNT(relayed->at)] =
        (struct sw_relayed_claim){player, body, latest + 1, told};
    return told.time;
}

/* The last time that the game was told that a player saw just this, or NULL. */
static const sw_told_time *find_told(const sw_sessions *sessions, sw_player_id player, sw_time time)
{
    const struct sw_relayed_claim *relayed;
    for (uint64_t back = 0; (relayed = relayed_claim(sessions, back)); back++) {
        if (relayed->player == player && is_same(relayed->told.time, time)) {
            return &relayed->told;
        }
    }
    for (size_t i = 0; i < sessions->list.count; i++) {
        const sw_claims *claims = &sessions->list.at[i]->claims;
        for (uint64_t back = 1; sessions->list.at[i]->player == player &&
                                back <= claims->checked_count && back <= SW_KEPT_CLAIMS;
             back++) {
            const sw_told_time *told =
                &claims->checked[(claims->checked_count - back) % SW_KEPT_CLAIMS];
            if (is_same(told->time, time)) {
                return told;
            }
        }
    }
    return NULL;
}

static sw_status find_player(const sw_session *asker, sw_player_id id, const sw_session **player,
                             sw_error *error)
{
    *player = asker;
    if (id == 0 || id == asker->player) {
        return SW_OK;
    }
    SW_TRY(sw_session_need_admin(asker, "ask what another player sees", error));
    for (size_t i = 0; i < asker->all->list.count; i++) {
        const sw_session *each = asker->all->list.at[i];
        if (each->player == id && each->view && !each->link->ending) {
            *player = each;
            return SW_OK;
        }
    }
    return sw_fail(error, SW_NOT_FOUND, "player %" PRIu64 " is not here, or follows no bodies", id);
}

static sw_status estimate(const sw_session *player, const sw_sim *sim, sw_time *time,
                          sw_error *error)
{
    if (!player->view || !sw_view_seen(player->view, round_trip_ns(player), time)) {
        return sw_fail(error, SW_NOT_READY, "player %" PRIu64 " has not said what it sees",
                       player->player);
    }
    if (time->tick == sw_sim_tick(sim) &&
        sw_hitch_explains(player->all, sim, (sw_time){time->tick, 1})) {
        return sw_fail(error, SW_NOT_READY,
                       "player %" PRIu64
                       " sees a tick that the server, after a hitch, has yet to reach",
                       player->player);
    }
    return SW_OK;
}

static sw_status check(const sw_session *player, const sw_sim *sim, sw_time time, double held,
                       sw_error *error)
{
    const uint64_t latest = sw_sim_tick(sim), earliest = earliest_claim(player, sim, held);
    if (sw_hitch_explains(player->all, sim, time)) {
        return sw_fail(error, SW_NOT_READY,
                       "the server is catching up after a hitch; ask again after tick %" PRIu64,
                       time.tick + (time.fraction != 0));
    }
    if (time.tick < earliest || time.tick > latest) {
        return sw_fail(error, SW_OUT_OF_WINDOW,
                       "with a round trip of %" PRIu64 " ms%s, player %" PRIu64
                       " can have been seeing ticks %" PRIu64 " to %" PRIu64 ", not %" PRIu64,
                       round_trip_ns(player) / 1000000,
                       sw_world_settings(sw_sim_world(sim))->max_rewind > 0.0
                           ? " and the world's max_rewind"
                           : "",
                       player->player, earliest, latest, time.tick);
    }
    return SW_OK;
}

sw_status sw_claims_judge(const sw_session *asker, const sw_sim *sim, const sw_query *query,
                          sw_time *time, sw_error *error)
{
    *time = query->time;
    const sw_told_time *told = query->when == SW_WHEN_CLAIMED && asker->role == SW_ROLE_ADMIN
                                   ? find_told(asker->all, query->player, *time)
                                   : NULL;
    if (told) {
        return told->altered
                   ? sw_fail(error, SW_OUT_OF_WINDOW,
                             "player %" PRIu64 " claimed a time that it cannot have been seeing; "
                             "tick %" PRIu64 " is only the nearest that it can",
                             query->player, time->tick)
                   : SW_OK;
    }
    const sw_session *player;
    SW_TRY(find_player(asker, query->player, &player, error));
    if (query->when == SW_WHEN_SEEN) {
        return estimate(player, sim, time, error);
    }
    if (!(query->held >= 0.0f && query->held <= LONGEST_HOLD_SECONDS)) {
        return sw_fail(error, SW_INVALID, "held: it must be from 0 to %g seconds",
                       LONGEST_HOLD_SECONDS);
    }
    const double held = (double)round_trip_ns(asker) * 1e-9 + FREE_HOLD_SECONDS + query->held;
    return check(player, sim, *time, player == asker ? 0.0 : held, error);
}

void sw_claims_note_change(sw_claims *claims, const sw_control_change *change)
{
    if (change->seen.tick != 0) {
        claims->presses[claims->press_count++ % SW_KEPT_PRESSES] = *change;
    }
}

/* A change of a body's channels, in a player's name. */
typedef struct press {
    sw_player_id player;
    sw_body_id body;
    uint64_t tick;
    const sw_event_detail *button; /* NULL for any */
} press;

/* What the first change that set the button so says, or nothing. */
static sw_time claim_for(const sw_claims *claims, const press *which)
{
    const sw_event_detail *button = which->button;
    const uint64_t oldest =
        claims->press_count > SW_KEPT_PRESSES ? claims->press_count - SW_KEPT_PRESSES : 0;
    for (uint64_t i = oldest; i < claims->press_count; i++) {
        const sw_control_change *change = &claims->presses[i % SW_KEPT_PRESSES];
        if (change->tick == which->tick && change->body == which->body &&
            (!button || (change->channels.given >> button->channel & 1 &&
                         change->channels.values[button->channel] == button->value))) {
            return change->seen;
        }
    }
    return (sw_time){0};
}

/* Of a player's connections, the one that says, or else one that follows bodies. False if it has
 * none. */
static bool time_press(const sw_sessions *sessions, const sw_sim *sim, const press *which,
                       sw_told_time *told)
{
    sw_session *presser = NULL;
    sw_time claimed = {0};
    for (size_t i = 0; i < sessions->list.count && claimed.tick == 0; i++) {
        sw_session *session = sessions->list.at[i];
        if (session->identity && session->player == which->player && (!presser || session->view)) {
            presser = session;
            claimed = claim_for(&session->claims, which);
        }
    }
    if (presser) {
        *told = clamp(presser, sim, claimed, PRESS_LEAD_SECONDS);
        keep(&presser->claims, *told);
    }
    return presser != NULL;
}

sw_told_time sw_claims_time_command(sw_sessions *sessions, const sw_sim *sim,
                                    const sw_command *command)
{
    sw_told_time told = {0};
    time_press(sessions, sim, &(press){command->source, command->body, command->tick, NULL}, &told);
    return told;
}

static bool find_relayed(const sw_sessions *sessions, const press *which, sw_told_time *told)
{
    const struct sw_relayed_claim *relayed;
    for (uint64_t back = 0;
         (relayed = relayed_claim(sessions, back)) && relayed->tick == which->tick; back++) {
        if (relayed->player == which->player && relayed->body == which->body) {
            *told = relayed->told;
            return true;
        }
    }
    return false;
}

void sw_claims_time_presses(sw_sessions *sessions, const sw_sim *sim)
{
    sw_journal *journal = &sessions->journal;
    SW_LIST_EACH (sw_journal_press, each, journal->presses) {
        const sw_event *event = &journal->events.at[each->index];
        const press which = {each->detail.player, event->body, event->tick, &each->detail};
        sw_told_time told;
        if (find_relayed(sessions, &which, &told) || time_press(sessions, sim, &which, &told)) {
            each->detail.seen = told.time;
        }
    }
}
