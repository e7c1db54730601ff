/* Contact and sensor events on their way to a client. The tests report them as the solver does. */
#include "net/snapshot/snapshot.h"
#include "sim/state.h"
#include "tests/replication/pair.h"
#include "tests/support/test.h"

#define BODIES                                                                                     \
    "bodies:\n"                                                                                    \
    "  - {name: near, model: crate, at: [10, 0, 0]}\n"                                             \
    "  - {name: far, model: crate, at: [5000, 0, 0], grid: {count: [2, 1, 1], step: 5}}\n"         \
    "  - {model: crate, at: [0, 0, 20], grid: {count: [20, 1, 20], step: 5}}\n"

enum {
    NEAR = 0,
    FAR = 1,
    FARTHER = 2,
    CROWD = 3,
    CROWD_SIZE = 400,
    KINDS = SW_EVENT_SENSOR_EXIT + 1
};

typedef struct tally {
    int ticks;
    int reported, heard[KINDS], loud, loud_ends;
    sw_event last;
    sw_event_detail last_detail;
} tally;

static sw_body_id in_slot(uint32_t slot)
{
    return UINT64_C(1) << SW_SLOT_BITS | slot;
}

/* Adds to the events of the step just taken. */
static void report(test_pair *pair, sw_event_kind kind, uint32_t first, uint32_t second,
                   double impulse)
{
    sw_sim *sim = pair->sim;
    const sw_touch_report touch = {{in_slot(first), in_slot(second)},
                                   sw_v3_load(sim->bodies.states[first].position),
                                   {{0.5, 0.25, 0}, {-0.5, 0, 0.125}},
                                   {0, 1, 0},
                                   impulse,
                                   2.0};
    sw_events_add_touch(&sim->events, kind, &touch);
    ((tally *)pair->user)->reported++;
}

static void listen(test_pair *pair)
{
    tally *t = pair->user;
    size_t count;
    const sw_event *events = sw_replica_events(pair->replica, &count);
    for (size_t i = 0; i < count; i++) {
        t->heard[events[i].kind]++;
        REQUIRE(!events[i].detail == !sw_event_is_touch(events[i].kind),
                "only touches have details");
        if (events[i].detail) {
            t->last = events[i];
            t->last_detail = *events[i].detail;
            t->loud += events[i].detail->impulse > 1000.0f;
            t->loud_ends +=
                events[i].kind == SW_EVENT_CONTACT_END && events[i].body == in_slot(NEAR);
        }
    }
}

static test_pair *listening(sw_view_options options, tally *t)
{
    test_pair *pair = pair_create(BODIES, 0, options);
    pair_run(pair, 60);
    pair->user = t;
    pair->updated = listen;
    return pair;
}

/* Reports for so many ticks, and waits for the last to be heard or given up. */
static void play(test_pair *pair, void (*stepped)(test_pair *), int ticks)
{
    pair->stepped = stepped;
    pair_run(pair, ticks);
    pair->stepped = NULL;
    pair_run(pair, 180);
}

static void touch_near_and_far(test_pair *pair)
{
    report(pair, SW_EVENT_SENSOR_ENTER, FAR, FARTHER, 0.0);
    report(pair, SW_EVENT_SENSOR_EXIT, FAR, NEAR, 0.0);
    report(pair, SW_EVENT_CONTACT, NEAR, CROWD, 300.0);
}

TEST(a_touch_is_heard_once_if_either_body_is_in_view_through_loss)
{
    tally t = {0};
    test_pair *pair = listening((sw_view_options){.touches = true}, &t);
    const uint64_t dropped = sw_view_statistics(pair->view).events_dropped;
    pair->snapshots_lost_in = 4;
    play(pair, touch_near_and_far, 100);
    ck_assert_int_eq(t.heard[SW_EVENT_CONTACT], 100);
    ck_assert_int_eq(t.heard[SW_EVENT_SENSOR_EXIT], 100);
    ck_assert_int_eq(t.heard[SW_EVENT_SENSOR_ENTER], 0);
    ck_assert_uint_eq(sw_view_statistics(pair->view).events_dropped, dropped);
    pair_destroy(pair);
}

TEST(a_touch_comes_with_both_bodies_its_points_its_normal_and_its_impulse)
{
    tally t = {0};
    test_pair *pair = listening((sw_view_options){.touches = true, .plain = true}, &t);
    pair->stepped = touch_near_and_far;
    pair_run(pair, 1);
    const uint64_t tick = sw_sim_tick(pair->sim);
    const sw_v3 at = sw_v3_load(pair->sim->bodies.states[NEAR].position);
    play(pair, NULL, 0);
    ck_assert(t.last.kind == SW_EVENT_CONTACT && t.last.tick == tick && t.last.speed == 2.0f);
    ck_assert(t.last.body == in_slot(NEAR) && t.last.other == in_slot(CROWD));
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(t.last.position), at), 0.0, 0.004);
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(t.last_detail.local_points[0]), (sw_v3){0.5, 0.25, 0}), 0,
                0);
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(t.last_detail.local_points[1]), (sw_v3){-0.5, 0, 0.125}),
                0, 0);
    ck_assert(t.last_detail.normal[1] == 1.0f && t.last_detail.impulse == 300.0f);
    ck_assert_uint_eq(t.last_detail.size, sizeof t.last_detail);
    pair_destroy(pair);
}

static void read_as_the_first_release(test_pair *pair)
{
    sw_bit_reader reader = {.bytes = pair->snapshot, .size = pair->snapshot_size};
    const uint64_t tick = sw_get_heading(&reader).tick;
    for (sw_event event; sw_get_event(&reader, tick, &event, &(sw_event_detail){0});) {
        REQUIRE(event.kind <= SW_EVENT_CANNOT_FLOAT, "it was sent an event of kind %d", event.kind);
    }
    sw_joint_record joint;
    REQUIRE(!sw_get_joint(&reader, &joint), "there are no joints");
    sw_body_record body;
    for (uint32_t next = 0; sw_get_body(&reader, tick, next, &body);) {
        next = body.slot + 1;
    }
    sw_get_ending(&reader);
    REQUIRE(sw_bit_reader_done(&reader), "the snapshot goes on after its ending");
}

TEST(a_client_that_does_not_announce_touches_is_sent_none)
{
    tally t = {0};
    test_pair *pair = listening((sw_view_options){.plain = true}, &t);
    pair->updated = read_as_the_first_release;
    play(pair, touch_near_and_far, 30);
    pair_destroy(pair);
}

static void part_from_the_removed(test_pair *pair)
{
    report(pair, SW_EVENT_CONTACT_END, NEAR, FAR, 0.0);
}

TEST(the_end_of_a_touch_is_heard_although_its_body_is_gone)
{
    tally t = {0};
    test_pair *pair = listening((sw_view_options){.touches = true}, &t);
    sw_command remove = sw_command_default(SW_COMMAND_REMOVE);
    remove.body = in_slot(NEAR);
    ASSERT_OK(sw_sim_command(pair->sim, &remove, NULL, &error));
    play(pair, part_from_the_removed, 1);
    ck_assert_int_eq(t.heard[SW_EVENT_CONTACT_END], 1);
    pair_destroy(pair);
}

/* 12,000 bumps a second, and three times a second a crash, its end, a sensor and a broken joint. */
static void jam(test_pair *pair)
{
    const int tick = ((tally *)pair->user)->ticks++;
    for (int i = 0; i < 200; i++) {
        const uint32_t first = (uint32_t)(tick / 2 * 200 + i) % CROWD_SIZE;
        report(pair, tick % 2 ? SW_EVENT_CONTACT_END : SW_EVENT_CONTACT, CROWD + first,
               CROWD + (first + 1) % CROWD_SIZE, tick % 2 ? 0.0 : 1.0 + i % 50);
    }
    if (tick % 20 == 0) {
        report(pair, SW_EVENT_CONTACT, NEAR, FAR, 5000.0);
        report(pair, SW_EVENT_SENSOR_ENTER, FARTHER, NEAR, 0.0);
    } else if (tick % 20 == 1) {
        report(pair, SW_EVENT_CONTACT_END, NEAR, FAR, 0.0);
        sw_events_add_body(&pair->sim->events, SW_EVENT_JOINT_BROKEN, &pair->sim->bodies, NEAR, 1);
    }
}

static uint64_t poses_in_four_seconds(void (*stepped)(test_pair *), tally *t, uint64_t *dropped)
{
    test_pair *pair = listening((sw_view_options){.touches = true, .plain = true}, t);
    const sw_view_stats before = sw_view_statistics(pair->view);
    pair->stepped = stepped;
    pair_run(pair, 240);
    const uint64_t poses = sw_view_statistics(pair->view).poses - before.poses;
    play(pair, NULL, 0);
    *dropped = sw_view_statistics(pair->view).events_dropped - before.events_dropped;
    pair_destroy(pair);
    return poses;
}

TEST(a_jam_costs_poses_an_eighth_keeps_what_matters_and_counts_the_rest)
{
    tally calm = {0}, t = {0};
    uint64_t dropped_anyway, dropped;
    const uint64_t usual = poses_in_four_seconds(NULL, &calm, &dropped_anyway);
    ck_assert_uint_ge(poses_in_four_seconds(jam, &t, &dropped), usual * 17 / 20);
    ck_assert_int_eq(t.loud, 12);
    ck_assert_int_eq(t.loud_ends, 12);
    ck_assert_int_eq(t.heard[SW_EVENT_SENSOR_ENTER], 12);
    ck_assert_int_eq(t.heard[SW_EVENT_JOINT_BROKEN], 12);
    ck_assert_int_gt(t.heard[SW_EVENT_CONTACT], 80);
    ck_assert_uint_eq(dropped_anyway, 0);
    ck_assert_int_eq((int)dropped + t.heard[SW_EVENT_CONTACT] + t.heard[SW_EVENT_CONTACT_END] +
                         t.heard[SW_EVENT_SENSOR_ENTER],
                     t.reported);
}

TEST(a_touch_is_not_repeated_when_its_acknowledgement_is_lost_for_long)
{
    tally t = {0};
    test_pair *pair =
        listening((sw_view_options){.touches = true, .plain = true, .budget = 1000000}, &t);
    pair->inputs_lost = true;
    pair->stepped = touch_near_and_far;
    pair_run(pair, 1);
    pair->stepped = NULL;
    pair_run(pair, 55);
    pair->inputs_lost = false;
    pair_run(pair, 180);
    ck_assert_int_eq(t.heard[SW_EVENT_SENSOR_EXIT], 1);
    pair_destroy(pair);
}
