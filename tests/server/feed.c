/* The feed, against a list of what the server's own ticks told. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel/list.h"
#include "net/game_codec.h"
#include "replay/file/format.h"
#include "sim/state.h"
#include "tests/net/harbor.h"
#include "tests/support/crash.h"

/* Balls that bounce for ever, and a boat far from them. */
#define BUSY                                                                                       \
    "seas: {swell: {waves: [{length: 10, amplitude: 0.6}]}}\n"                                     \
    "water: [{name: ocean, kind: ocean, sea: swell}]\n"                                            \
    "models:\n"                                                                                    \
    "  quay: {shapes: [{box: [40, 1, 40]}], restitution: 1}\n"                                     \
    "  ball: {shapes: [{sphere: 0.3}], mass: 5, restitution: 1}\n"                                 \
    "  boat: {shapes: [{box: [2, 1, 1]}], density: 0.3}\n"                                         \
    "bodies:\n"                                                                                    \
    "  - {model: quay, at: [5000, 3, 0], motion: static}\n"                                        \
    "  - {model: ball, at: [5000, 5, 0], grid: {count: [4, 1, 1], step: 2}}\n"                     \
    "  - {name: boat, model: boat}\n"

enum { PLAYER = 42, GAME = 9 };

typedef struct told {
    sw_event_kind kind;
    uint64_t tick, player, last_tick;
    uint64_t digest; /* of all its members */
} told;

typedef SW_LIST_OF(told) told_list;

static test_rig *rig;
static sw_recorder *recorder;
static const char *path;
static sw_client *game, *player;
static bool reading;
static told_list truth, heard, present, notices; /* the last are gaps and voids */

static told describe(const sw_event *event)
{
    const sw_event_detail d = event->detail ? *event->detail : (sw_event_detail){0};
    const double members[] = {event->position[0],
                              event->position[1],
                              event->position[2],
                              event->speed,
                              event->radius,
                              event->water,
                              (double)event->body,
                              (double)event->other,
                              (double)event->joint,
                              d.impulse,
                              d.normal[1],
                              d.local_points[0][1],
                              d.local_points[1][0],
                              d.role,
                              d.reason,
                              (double)d.seen.tick,
                              d.seen.fraction};
    uint64_t digest =
        sw_checksum(d.data, d.data_size) +
        (d.name ? sw_checksum((const uint8_t *)d.name, strlen(d.name)) : sw_checksum(NULL, 0));
    for (size_t i = 0; i < SW_COUNT(members); i++) {
        const double positive_zero = members[i] + 0.0;
        digest = 31 * digest + sw_checksum((const uint8_t *)&positive_zero, sizeof(double));
    }
    return (told){event->kind, event->tick, d.player, d.last_tick, digest};
}

static void forget_from(told_list *list, uint64_t tick)
{
    while (list->count > 0 && list->at[list->count - 1].tick >= tick) {
        list->count--;
    }
}

static void read_some(size_t most)
{
    for (sw_event event; most > 0 && sw_client_next_feed_event(game, &event); most--) {
        told_list *list = event.kind == SW_EVENT_GAP || event.kind == SW_EVENT_VOID ? &notices
                          : event.kind == SW_EVENT_JOIN && event.detail->present    ? &present
                                                                                    : &heard;
        REQUIRE(SW_LIST_PUSH(*list, describe(&event)), "no memory");
        if (event.kind == SW_EVENT_VOID) {
            forget_from(&heard, event.tick);
        }
    }
}

/* As a daemon whose disk keeps up, with a player who chats. */
static void run(double seconds)
{
    for (int i = 0; i < seconds * 60; i++) {
        const uint64_t tick = sw_sim_tick(rig->sim);
        if (player && tick % 7 == 0) {
            const sw_game_message chat = {sizeof chat, .name = "chat", .data = &tick,
                                          .data_size = sizeof tick};
            ASSERT_OK(sw_client_send(player, &chat, NULL, &error));
        }
        sw_server_set_durable(rig->server, true, tick);
        rig_tick(rig);
        size_t count;
        const sw_event *events = sw_server_events(rig->server, &count);
        SW_EACH (const sw_event, event, events, count) {
            REQUIRE(SW_LIST_PUSH(truth, describe(event)), "no memory");
        }
        read_some(game && reading ? SIZE_MAX : 0);
    }
}

static void add_bulk(size_t mebibytes)
{
    static const char bytes[SW_MAX_MESSAGE_DATA];
    const sw_game_message bulk = {sizeof bulk, .name = "bulk", .data = bytes,
                                  .data_size = sizeof bytes};
    for (size_t i = 1; i <= 64 * mebibytes; i++) {
        ASSERT_OK(sw_server_send(rig->server, &bulk, &error));
        run(i % 64 == 0 ? 0.01 : 0);
    }
}

static sw_client *add(sw_role role, sw_player_id id)
{
    const sw_client_def def = harbor_def(SW_FOLLOW_NOTHING, role, id);
    return rig_add(rig, &def);
}

static void subscribe(uint64_t kinds, const sw_feed_cursor *from)
{
    game = add(SW_ROLE_ADMIN, GAME);
    reading = true;
    ASSERT_OK(sw_client_subscribe(game, kinds, from, &error));
}

static sw_record_def record_def(void)
{
    sw_record_def def = sw_record_def_default();
    def.checkpoint_seconds = 2;
    def.offline = true;
    return def;
}

static void start(network_conditions network)
{
    rig = rig_create(test_world(BUSY), (rig_def){.seed = 5, .network = network});
    path = test_scratch_path("run.swr");
    const sw_record_def record = record_def();
    ASSERT_OK(sw_recorder_start(rig->sim, path, &record, &recorder, &error));
    sw_server_record_rights(rig->server, recorder);
    player = add(SW_ROLE_PLAYER, PLAYER);
    run(1.5);
}

static void start_reading(network_conditions network)
{
    start(network);
    subscribe(0, &(sw_feed_cursor){0});
    run(2);
}

static void stop(void)
{
    ASSERT_OK(sw_recorder_stop(recorder, &error));
    rig_destroy(rig);
}

/* A `tick` of 0 is the last. Returns the first tick of the new run. */
static uint64_t resume(const char *from, uint64_t tick)
{
    ASSERT_OK(sw_recorder_stop(recorder, &error));
    const sw_record_def record = record_def();
    sw_resume_def def = sw_resume_def_default();
    def.record = &record;
    def.record_path = tick != 0 ? test_scratch_path("branch.swr") : NULL;
    def.from_tick = tick != 0 ? tick : SW_LAST_TICK;
    sw_sim *sim;
    ASSERT_OK(sw_sim_resume(from, &def, &sim, &recorder, &error));
    path = tick != 0 ? def.record_path : from;
    rig_restart(rig, sim);
    sw_server_record_rights(rig->server, recorder);
    forget_from(&truth, sw_sim_tick(sim) + 1);
    return sw_sim_tick(sim) + 1;
}

static void cut_off(bool cut)
{
    network_cut(sw_client_socket(game), cut);
}

/* Runs until the reader has all up to now, and drops what is later from both lists. */
static void catch_up(void)
{
    const uint64_t end = sw_sim_tick(rig->sim) + 60;
    sw_feed_cursor cursor = {0};
    reading = true;
    for (int i = 0; cursor.tick < end || cursor.epoch != connection_of(game).epoch ||
                    sw_sim_tick(rig->sim) < end || connection_of(game).state != SW_CLIENT_JOINED;
         i++) {
        REQUIRE(i < 900, "the reader is stuck at tick %d", (int)cursor.tick);
        run(0.1);
        sw_client_feed_cursor(game, &cursor);
    }
    forget_from(&truth, end);
    forget_from(&heard, end);
}

static size_t count_of(const told_list *list, sw_event_kind kind)
{
    size_t count = 0;
    SW_LIST_EACH (const told, each, *list) {
        count += each->kind == kind;
    }
    return count;
}

/* That the reader heard just the events of `kinds`, but for some in a gap that it was told of. */
static void assert_heard(uint64_t kinds, const told *gap)
{
    size_t at = 0;
    SW_LIST_EACH (const told, each, truth) {
        const told *next = at < heard.count ? &heard.at[at] : &(told){0};
        const bool same = next->kind == each->kind && next->tick == each->tick &&
                          next->player == each->player && next->digest == each->digest;
        const bool excused = !(kinds & SW_EVENT_BIT(each->kind)) ||
                             (gap && each->tick >= gap->tick && each->tick <= gap->last_tick);
        REQUIRE(same || excused, "event %zu is kind %d of tick %d, not %d of %d", at, next->kind,
                (int)next->tick, each->kind, (int)each->tick);
        at += same;
    }
    ck_assert_uint_eq(at, heard.count);
}

enum {
    FROZEN,
    NOT_TAKING,
    CUT_OFF,
    RESTART,
    CUT_OFF_OVER_TWO_RESTARTS,
    BEHIND_AT_RESTART,
    NEW_READER,
    UPSETS
};

static void upset(int kind)
{
    sw_feed_cursor stored;
    switch (kind) {
    case FROZEN:
        rig->frozen[1] = true;
        run(10);
        rig->frozen[1] = false;
        break;
    case NOT_TAKING:
        reading = false;
        add_bulk(5); /* more than a link may queue */
        run(10);
        ck_assert_uint_gt(sw_server_statistics(rig->server).feed.unsent_bytes, 3 << 20);
        ck_assert_uint_eq(connection_of(game).joins, 1);
        break;
    case CUT_OFF:
        cut_off(true);
        run(17);
        cut_off(false);
        break;
    case RESTART:
        resume(path, 0);
        break;
    case CUT_OFF_OVER_TWO_RESTARTS:
        cut_off(true);
        for (int i = 0; i < 2; i++) {
            run(3);
            ASSERT_OK(sw_server_send(
                rig->server, &(sw_game_message){sizeof(sw_game_message), .name = "last word"},
                &error));
            resume(path, 0);
            run(0.01);
            ck_assert_uint_eq(truth.at[truth.count - 1].tick, sw_sim_tick(rig->sim));
            size_t count;
            const sw_event *first = sw_server_events(rig->server, &count);
            ck_assert_str_eq(first->detail->name, "last word");
        }
        cut_off(false);
        break;
    case BEHIND_AT_RESTART:
        reading = false;
        add_bulk(2);
        run(3);
        resume(path, 0);
        run(3);
        break;
    default: /* the game's server stops in the middle of a tick's events, and so does Seaway */
        reading = false;
        add_bulk(1);
        run(4);
        while (count_of(&heard, SW_EVENT_MESSAGE) == 0 || heard.at[heard.count - 1].player != 0 ||
               heard.at[heard.count - 1].kind != SW_EVENT_MESSAGE) {
            read_some(1);
        }
        sw_client_feed_cursor(game, &stored);
        rig_remove(rig, game);
        game = NULL;
        run(1);
        resume(path, 0);
        subscribe(0, &stored);
    }
}

TEST_LOOP(every_event_comes_once_and_in_order_whatever_befalls_the_reader, UPSETS)
{
    start_reading(NETWORK_POOR);
    upset(_i);
    sw_client *visitor = add(SW_ROLE_OBSERVER, 7);
    run(2);
    rig_remove(rig, visitor);
    catch_up();
    ck_assert_uint_eq(notices.count + present.count, 0);
    assert_heard(UINT64_MAX, NULL);
    ck_assert_uint_gt(count_of(&heard, SW_EVENT_CONTACT), 20);
    ck_assert_uint_gt(count_of(&heard, SW_EVENT_MESSAGE), 20);
    ck_assert_uint_ge(count_of(&heard, SW_EVENT_JOIN), 3);
    ck_assert_uint_eq(refusals_of(rig, SW_BACKLOG), 0);
    stop();
}

TEST(an_event_comes_within_a_tick_of_the_links_own_delay)
{
    start_reading(NEARBY);
    ASSERT_OK(sw_server_send(rig->server,
                             &(sw_game_message){sizeof(sw_game_message), .name = "now"}, &error));
    const uint64_t tick = sw_sim_tick(rig->sim) + 1;
    run(2.5 / 60);
    ck_assert_uint_ge(heard.at[heard.count - 1].tick, tick);
    stop();
}

enum { CRASH, CRASH_THEN_STOP, TWO_CRASHES, BRANCH, BRANCH_PAST_A_RESTART, LOSSES };

TEST_LOOP(a_reader_is_told_the_tick_from_which_its_events_are_void, LOSSES)
{
    start_reading(NETWORK_POOR);
    const int kind = _i;
    const uint64_t durable = sw_sim_tick(rig->sim);
    const char *left = crash_copy(recorder, rig->sim, path);
    run(2);
    if (kind == BRANCH_PAST_A_RESTART) {
        resume(path, 0);
        run(8);
    }
    ck_assert_uint_gt(heard.at[heard.count - 1].tick, durable);
    cut_off(kind == CRASH_THEN_STOP || kind == TWO_CRASHES);
    ck_assert_uint_eq(kind >= BRANCH ? resume(path, durable) : resume(left, 0), durable + 1);
    uint64_t second = 0;
    if (kind == CRASH_THEN_STOP || kind == TWO_CRASHES) {
        run(1);
        second = resume(kind == TWO_CRASHES ? crash_copy(recorder, rig->sim, path) : path, 0);
        cut_off(false);
    }
    run(8);
    catch_up();
    ck_assert_uint_eq(notices.count, kind == TWO_CRASHES ? 2 : 1);
    ck_assert_int_eq(notices.at[0].kind, SW_EVENT_VOID);
    ck_assert_uint_eq(notices.at[0].tick, durable + 1);
    if (kind == TWO_CRASHES) {
        ck_assert_int_eq(notices.at[1].kind, SW_EVENT_GAP);
        ck_assert_uint_eq(notices.at[1].tick, durable + 1);
        ck_assert_uint_eq(notices.at[1].last_tick, second - 1);
    }
    assert_heard(UINT64_MAX, kind == TWO_CRASHES ? &notices.at[1] : NULL);
    stop();
}

/* It may have had the results of commands from the ticks that are lost. */
TEST(a_reader_that_was_behind_at_a_crash_is_told_of_the_void_and_of_its_gap)
{
    start_reading(NEARBY);
    cut_off(true);
    run(1);
    const uint64_t first = resume(crash_copy(recorder, rig->sim, path), 0);
    cut_off(false);
    catch_up();
    ck_assert_uint_eq(notices.count, 2);
    ck_assert(notices.at[0].kind == SW_EVENT_VOID && notices.at[0].tick == first);
    ck_assert(notices.at[1].kind == SW_EVENT_GAP && notices.at[1].last_tick == first - 1);
    ck_assert_uint_gt(notices.at[1].tick, first - 75);
    assert_heard(UINT64_MAX, &notices.at[1]);
    stop();
}

TEST(a_wholly_new_session_voids_everything)
{
    start_reading(NEARBY);
    ASSERT_OK(sw_recorder_stop(recorder, &error));
    recorder = NULL;
    sw_sim *sim;
    ASSERT_OK(sw_sim_create(test_world(BUSY), NULL, &sim, &error));
    rig_restart(rig, sim);
    truth.count = 0;
    run(6);
    catch_up();
    ck_assert(notices.count == 1 && notices.at[0].kind == SW_EVENT_VOID && notices.at[0].tick == 0);
    assert_heard(UINT64_MAX, NULL);
    stop();
}

TEST(no_reader_has_a_runs_epoch_until_the_recording_does)
{
    start_reading(NEARBY);
    const uint64_t first = resume(path, 0), old_epoch = connection_of(game).epoch;
    sw_server_set_durable(rig->server, true, first - 1);
    rig_run(rig, 2);
    ck_assert_uint_ne(connection_of(game).epoch, old_epoch);
    read_some(SIZE_MAX);
    sw_feed_cursor cursor;
    sw_client_feed_cursor(game, &cursor);
    ck_assert_uint_eq(cursor.epoch, old_epoch);
    run(0.5);
    sw_client_feed_cursor(game, &cursor);
    ck_assert_uint_eq(cursor.epoch, connection_of(game).epoch);
    stop();
}

TEST_LOOP(what_the_backlog_has_dropped_is_a_gap_and_then_the_reader_learns_who_is_there, 2)
{
    start(NEARBY);
    if (_i == 1) {
        subscribe(0, &(sw_feed_cursor){0});
        run(0.5);
        reading = false;
    }
    add_bulk(_i == 1 ? 66 : 5);
    run(1);
    if (_i == 0) {
        subscribe(0, &(sw_feed_cursor){0});
    }
    for (reading = true; notices.count == 0 && sw_sim_tick(rig->sim) < 1000;) {
        run(0.1);
    }
    ck_assert(notices.count == 1 && notices.at[0].kind == SW_EVENT_GAP);
    ck_assert(present.count == 1 + (size_t)_i && present.at[0].player == PLAYER);
    if (_i == 0) { /* the other has 64 MiB to go */
        catch_up();
        assert_heard(UINT64_MAX, &notices.at[0]);
        ck_assert_uint_lt(heard.count, truth.count);
    }
    const sw_feed_stats stats = sw_server_statistics(rig->server).feed;
    ck_assert(stats.gaps == 1 && stats.readers == 1 && stats.bytes <= stats.capacity);
    stop();
}

TEST(a_tick_in_which_the_simulation_dropped_events_is_a_gap_whatever_the_filter)
{
    start(NEARBY);
    subscribe(SW_EVENT_BIT(SW_EVENT_CONTACT) | SW_EVENT_BIT(SW_EVENT_LEAVE), &(sw_feed_cursor){0});
    run(1);
    rig->sim->events.dropped++;
    const uint64_t tick = sw_sim_tick(rig->sim) + 1;
    catch_up();
    ck_assert(notices.count == 1 && notices.at[0].tick == tick && notices.at[0].last_tick == tick);
    assert_heard(SW_EVENT_BIT(SW_EVENT_CONTACT), NULL);
    ck_assert(heard.count > 0 && heard.count == count_of(&heard, SW_EVENT_CONTACT));
    stop();
}

TEST_LOOP(a_new_reader_learns_who_was_there_at_its_first_tick, 3)
{
    start(NEARBY);
    sw_client *visitor = add(SW_ROLE_OBSERVER, 7);
    run(1);
    const uint64_t during = sw_sim_tick(rig->sim);
    rig_remove(rig, visitor);
    run(1);
    const sw_feed_cursor past = {.tick = during}, future = {.tick = during + 100};
    subscribe(0, _i == 0 ? NULL : _i == 1 ? &past : &future);
    catch_up();
    const sw_player_id second[] = {GAME, 7, GAME};
    ck_assert(present.count >= 1 && present.at[0].player == PLAYER);
    ck_assert(present.count == 2 && present.at[1].player == second[_i]);
    ck_assert(_i == 0 || present.at[0].tick == (_i == 1 ? past : future).tick);
    ck_assert_uint_eq(notices.count, 0);
    ck_assert_uint_ge(heard.at[0].tick, present.at[0].tick);
    assert_heard(UINT64_MAX, &(told){.last_tick = present.at[0].tick - 1});
    stop();
}

TEST(only_an_admin_has_the_feed)
{
    start(NEARBY);
    ASSERT_FAILS(sw_client_subscribe(player, 0, NULL, &error), SW_FORBIDDEN, "only an admin");
    sw_client *early = add(SW_ROLE_OBSERVER, 7);
    ASSERT_OK(sw_client_subscribe(early, 0, NULL, &error));
    run(1);
    ASSERT_FAILS(sw_client_update(early, network_now_ns(), &error), SW_FORBIDDEN, "only an admin");
    stop();
}
