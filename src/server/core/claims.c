#include "server/core/claims.h"

#include "server/core/session.h"
#include "sim/access.h"

/* A press is sent ahead of its tick, by a margin that grows with jitter and loss. */
#define PRESS_LEAD_NS 150000000ULL

static bool is_same(sw_time a, sw_time b)
{
    return a.tick == b.tick && a.fraction == b.fraction;
}

static sw_time clamp(const sw_session *session, const sw_sim *sim, sw_time claimed,
                     uint64_t lead_ns)
{
    const sw_time latest = {.tick = sw_sim_tick(sim)};
    const uint64_t round_trip_ns = sw_link_state(session->link).round_trip_ms * 1000000ULL;
    if (!session->view ||
        (claimed.tick == 0 && !sw_view_seen(session->view, round_trip_ns, &claimed))) {
        return latest;
    }
    const uint64_t by_latency = sw_view_earliest_claim(session->view, round_trip_ns + lead_ns);
    const uint64_t earliest =
        by_latency > sw_sim_oldest_tick(sim) ? by_latency : sw_sim_oldest_tick(sim);
    return claimed.tick >= latest.tick ? latest
           : claimed.tick < earliest   ? (sw_time){.tick = earliest}
                                       : claimed;
}

static sw_time keep(sw_claims *claims, sw_time time)
{
    if (claims->checked_count == 0 ||
        !is_same(time, claims->checked[(claims->checked_count - 1) % SW_KEPT_CLAIMS])) {
        claims->checked[claims->checked_count++ % SW_KEPT_CLAIMS] = time;
    }
    return time;
}

sw_time sw_claims_check(sw_session *session, const sw_sim *sim, sw_time claimed)
{
    return keep(&session->claims, clamp(session, sim, claimed, 0));
}

bool sw_claims_vouch(const sw_sessions *sessions, sw_player_id player, sw_time time)
{
    for (size_t i = 0; i < sessions->list.count; i++) {
        const sw_session *session = sessions->list.at[i];
        const sw_claims *claims = &session->claims;
        for (size_t k = 0;
             session->player == player && k < claims->checked_count && k < SW_KEPT_CLAIMS; k++) {
            if (is_same(claims->checked[k], time)) {
                return true;
            }
        }
    }
    return false;
}

void sw_claims_note_change(sw_claims *claims, const sw_control_change *change)
{
    if (change->seen.tick != 0) {
        claims->presses[claims->press_count++ % SW_KEPT_PRESSES] = *change;
    }
}

/* What the first change that set the button so says, or nothing. */
static sw_time claim_for(const sw_claims *claims, const sw_event *event)
{
    const uint32_t channel = event->detail->channel;
    const uint64_t oldest =
        claims->press_count > SW_KEPT_PRESSES ? claims->press_count - SW_KEPT_PRESSES : 0;
    for (uint64_t i = oldest; i < claims->press_count; i++) {
        const sw_control_change *change = &claims->presses[i % SW_KEPT_PRESSES];
        if (change->tick == event->tick && change->body == event->body &&
            change->channels.given >> channel & 1 &&
            change->channels.values[channel] == event->detail->value) {
            return change->seen;
        }
    }
    return (sw_time){0};
}

/* Of a player's connections, the one that says, or else one that follows bodies. */
static void time_press(const sw_sessions *sessions, const sw_sim *sim, const sw_event *event,
                       sw_time *seen)
{
    sw_session *presser = NULL;
    sw_time claimed = {0};
    for (size_t i = 0; i < sessions->list.count && claimed.tick == 0; i++) {
        sw_session *session = sessions->list.at[i];
        if (session->identity && session->player == event->detail->player &&
            (!presser || session->view)) {
            presser = session;
            claimed = claim_for(&session->claims, event);
        }
    }
    if (presser) {
        *seen = keep(&presser->claims, clamp(presser, sim, claimed, PRESS_LEAD_NS));
    }
}

void sw_claims_time_presses(sw_sessions *sessions, const sw_sim *sim)
{
    sw_journal *journal = &sessions->journal;
    SW_LIST_EACH (sw_journal_press, press, journal->presses) {
        time_press(sessions, sim, &journal->events.at[press->index], &press->detail.seen);
    }
}
