/* The time at which a shot is judged, over a poor link and through hitches of the server. */
#include <seaway/server.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/rig.h"
#include "tests/support/test.h"

enum { PLAYER = 7, SHOTS = 10000, HITCH_TICKS = 60, CAUGHT_UP_TICKS = 15, KEPT = 1024 };

static const double segment[6] = {0, 9, 0, 0, 8, 0};

typedef struct range {
    test_rig *rig;
    sw_client *player, *game;
    sw_time fired[KEPT]; /* by ticket */
    unsigned judged, refused;
} range;

static range open_range(const char *settings, network_conditions network)
{
    range made = {.rig = rig_create(test_world("%swater: [{name: ocean, kind: ocean}]", settings),
                                    (rig_def){.seed = 5, .network = network})};
    sw_client_def def = sw_client_def_default();
    def.follow = SW_FOLLOW_NOTHING;
    def.role = SW_ROLE_ADMIN;
    made.game = rig_join(made.rig, &def);
    def.follow = SW_FOLLOW_BODIES;
    def.role = SW_ROLE_PLAYER;
    def.player = PLAYER;
    made.player = rig_join(made.rig, &def);
    rig_run(made.rig, 5);
    return made;
}

static sw_time seen_by(sw_client *player)
{
    return sw_replica_render_time(sw_client_replica(player));
}

static sw_query shot(sw_when when, sw_time time)
{
    sw_query query = sw_query_default(SW_QUERY_RAYS);
    query.when = when;
    query.time = time;
    query.player = PLAYER;
    query.numbers = segment;
    query.count = 1;
    return query;
}

static void count(range *at, const sw_reply *reply, sw_time fired)
{
    at->judged++;
    at->refused += reply->error.status != SW_OK;
    REQUIRE(reply->error.status != SW_OK ||
                (reply->time.tick == fired.tick && reply->time.fraction == fired.fraction),
            "a shot of tick %d was judged at %d", (int)fired.tick, (int)reply->time.tick);
}

typedef enum route { CLAIMED, SEEN, BY_MESSAGE } route;

static void fire(range *at, route by)
{
    const sw_time seen = seen_by(at->player);
    if (by == BY_MESSAGE) {
        const sw_game_message message = {.size = sizeof message,
                                         .to = SW_TO_GAME,
                                         .name = "fire",
                                         .data = &seen,
                                         .data_size = sizeof seen};
        ASSERT_OK(sw_client_send(at->player, &message, NULL, &error));
        return;
    }
    const sw_query query =
        by == SEEN ? shot(SW_WHEN_SEEN, (sw_time){0}) : shot(SW_WHEN_CLAIMED, seen);
    uint64_t ticket;
    ASSERT_OK(sw_client_query(at->player, &query, &ticket, &error));
    at->fired[ticket % KEPT] = seen;
}

/* As a game that hosts the server does after each tick. */
static void judge_messages(range *at)
{
    size_t event_count;
    const sw_event *events = sw_server_events(at->rig->server, &event_count);
    for (size_t i = 0; i < event_count; i++) {
        if (events[i].kind == SW_EVENT_MESSAGE) {
            const sw_query query = shot(SW_WHEN_CLAIMED, events[i].detail->seen);
            sw_reply reply;
            sw_time fired;
            memcpy(&fired, events[i].detail->data, sizeof fired);
            sw_server_query(at->rig->server, &query, &reply, NULL);
            count(at, &reply, fired);
        }
    }
}

/* After a hitch, a server runs some ticks back to back and gives up the rest of the time. */
static void tick(range *at, bool frozen)
{
    for (int i = 0; at->rig->server_frozen && !frozen && i < CAUGHT_UP_TICKS; i++) {
        ASSERT_OK(sw_core_tick(at->rig->server, rig_now(), &error));
        judge_messages(at);
    }
    at->rig->server_frozen = frozen;
    rig_tick(at->rig);
    if (!frozen) {
        judge_messages(at);
    }
}

/* Alone or in bursts, with and without a hitch of a second in every ten. */
TEST_LOOP(honest_shots_are_judged_at_the_time_that_they_were_made, 6)
{
    const route by = (route)(_i % 3);
    const bool hitches = _i >= 3;
    range at = open_range("", NETWORK_POOR);
    for (unsigned now = 0, fired = 0; at.judged < SHOTS; now++) {
        REQUIRE(now < 10 * SHOTS, "%u shots have no verdict", SHOTS - at.judged);
        if (fired < SHOTS && now % (now % 700 < 400 ? 3 : 20) == 0) {
            fire(&at, by);
            fired++;
        }
        tick(&at, hitches && now % 600 >= 600 - HITCH_TICKS);
        for (sw_reply reply; sw_client_next_reply(at.player, &reply);) {
            if (by != BY_MESSAGE || reply.error.status != SW_OK) {
                count(&at, &reply, at.fired[reply.ticket % KEPT]);
            }
        }
    }
    if (getenv("SEAWAY_FULL_SIZE")) {
        printf("route %d, hitches %d: %u of %d refused\n", by, hitches, at.refused, SHOTS);
    }
    ck_assert_uint_le(at.refused, 10);
    rig_destroy(at.rig);
}

static sw_status verdict(range *at, sw_client *asker, int ticks_on, float held)
{
    sw_query query =
        shot(SW_WHEN_CLAIMED, (sw_time){sw_sim_tick(at->rig->sim) + (uint64_t)ticks_on, 0});
    query.held = held;
    return rig_query(at->rig, asker, &query).error.status;
}

TEST(a_claim_that_no_honest_link_explains_is_refused)
{
    range at = open_range("rewind: 3\n", (network_conditions){.round_trip_ms = 150});
    ck_assert_int_eq(verdict(&at, at.player, -15, 0), SW_OK);
    ck_assert_int_eq(verdict(&at, at.player, -30, 0), SW_OUT_OF_WINDOW);
    ck_assert_int_eq(verdict(&at, at.player, -30, 1), SW_OUT_OF_WINDOW); /* only a game holds one */
    ck_assert_int_eq(verdict(&at, at.player, 30, 0), SW_OUT_OF_WINDOW);
    network_set_conditions(NETWORK_POOR);
    rig_run(at.rig, 20);
    ck_assert_int_eq(verdict(&at, at.player, -30, 0), SW_OK); /* it may have been sent twice */
    ck_assert_int_eq(verdict(&at, at.player, -55, 0), SW_OUT_OF_WINDOW);
    for (int i = 0; i <= HITCH_TICKS; i++) {
        tick(&at, i < HITCH_TICKS);
    }
    ck_assert_int_eq(verdict(&at, at.player, 20, 0), SW_OK);
    ck_assert_int_eq(verdict(&at, at.player, 120, 0), SW_OUT_OF_WINDOW);
    rig_destroy(at.rig);
}

TEST(a_games_server_may_hold_a_claim_for_as_long_as_it_says)
{
    range at = open_range("rewind: 3\n", (network_conditions){.round_trip_ms = 20});
    ck_assert_int_eq(verdict(&at, at.game, -20, 0), SW_OK);
    ck_assert_int_eq(verdict(&at, at.game, -70, 0), SW_OUT_OF_WINDOW);
    ck_assert_int_eq(verdict(&at, at.game, -70, 1), SW_OK);
    ck_assert_int_eq(verdict(&at, at.game, -100, 1), SW_OUT_OF_WINDOW);
    ck_assert_int_eq(verdict(&at, at.game, -5, NAN), SW_INVALID);
    rig_destroy(at.rig);
}

TEST(a_shot_past_the_worlds_greatest_rewind_is_refused_and_never_judged_at_another_time)
{
    range at = open_range("max_rewind: 0.2\n", (network_conditions){.round_trip_ms = 150});
    ck_assert_int_eq(verdict(&at, at.player, -5, 0), SW_OK);
    const sw_query query = shot(SW_WHEN_SEEN, (sw_time){0});
    ck_assert_ptr_nonnull(strstr(rig_query(at.rig, at.player, &query).error.message, "max_rewind"));
    fire(&at, BY_MESSAGE);
    for (int i = 0; i < 30; i++) {
        tick(&at, false);
    }
    ck_assert(at.judged == 1 && at.refused == 1);
    rig_destroy(at.rig);
}
