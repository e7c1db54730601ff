/* Real collisions, from the solver to a client over a poor network, and what their events cost. */
#include "kernel/dmath.h"
#include "sim/access.h"
#include "tests/replication/witness.h"
#include "tests/support/vectors.h"

enum { MOST_EVENTS = 4096 };

typedef struct touch_list {
    struct kept_touch {
        sw_event event;
        sw_event_detail detail;
    } at[MOST_EVENTS];
    size_t count;
} touch_list;

static touch_list happened, heard;

static void keep_touches(touch_list *list, const sw_event *events, size_t count)
{
    for (const sw_event *event = events; event < events + count; event++) {
        if (event->detail) {
            REQUIRE(list->count < MOST_EVENTS, "too many events");
            list->at[list->count++] = (struct kept_touch){*event, *event->detail};
        }
    }
}

static void listen_for(witness *w, sw_client *client, int ticks)
{
    for (int tick = 0; tick < ticks; tick++) {
        size_t count;
        witness_tick(w);
        const sw_event *events = sw_sim_events(w->rig->sim, &count);
        keep_touches(&happened, events, count);
        events = sw_replica_events(sw_client_replica(client), &count);
        keep_touches(&heard, events, count);
    }
}

static struct kept_touch *find_same(touch_list *list, const sw_event *event)
{
    for (struct kept_touch *touch = list->at; touch < list->at + list->count; touch++) {
        if (touch->event.kind == event->kind && touch->event.tick == event->tick &&
            touch->event.body == event->body && touch->event.other == event->other) {
            return touch;
        }
    }
    return NULL;
}

/* Within what docs/client.md promises. Each event that happened answers for one that was heard. */
static void assert_heard_are_true(void)
{
    const double point_error = 0.002 * sqrt(3.0);
    for (const struct kept_touch *got = heard.at; got < heard.at + heard.count; got++) {
        struct kept_touch *sent = find_same(&happened, &got->event);
        REQUIRE(sent, "an event of tick %d was heard twice or never happened",
                (int)got->event.tick);
        ASSERT_WITHIN(point_error, sw_v3_load(got->event.position),
                      sw_v3_load(sent->event.position));
        for (int side = 0; side < 2; side++) {
            ASSERT_WITHIN(point_error, sw_v3_load(got->detail.local_points[side]),
                          sw_v3_load(sent->detail.local_points[side]));
        }
        ASSERT_WITHIN(0.5 * SW_PI / 180.0, sw_v3_loadf(got->detail.normal),
                      sw_v3_loadf(sent->detail.normal));
        ASSERT_NEAR(got->detail.impulse, sent->detail.impulse, 0.004 * sent->detail.impulse);
        sent->event.tick = 0;
    }
}

TEST(client_hears_every_touch_of_crates_that_are_dropped_on_a_jetty)
{
    witness *w = witness_create("bodies: [{model: raft, motion: static, at: [0, 5, 0]}]\n",
                                (rig_def){.seed = 9, .network = NETWORK_POOR});
    sw_client *client = witness_join(w, NULL);
    happened.count = heard.count = 0;
    for (int i = 0; i < 6; i++) {
        witness_spawn(w, "crate", "", i % 2 * 2.0 - 1.0, 9.0, 0.1 * i);
        listen_for(w, client, 60);
    }
    listen_for(w, client, 180);
    ck_assert_uint_ge(happened.count, 6);
    ck_assert_uint_eq(heard.count, happened.count);
    assert_heard_are_true();
    witness_destroy(w);
}

TEST_LOOP(jam_of_crates_in_a_sea_keeps_to_a_clients_budget, 2)
{
    witness *w =
        witness_create("bodies: [{model: crate, grid: {count: [10, 1, 10], step: 1.02}}]\n",
                       (rig_def){.seed = 9, .network = NETWORK_POOR, .sealed = true});
    sw_client_def def = sw_client_def_default();
    def.plain = _i;
    def.budget = 60000;
    sw_client *client = witness_join(w, &def);
    happened.count = heard.count = 0;
    listen_for(w, client, 60);
    heard.count = 0;
    const size_t earlier = happened.count;
    const uint64_t before = network_traffic_of(sw_client_socket(client)).bytes_to;
    listen_for(w, client, 360);
    const uint64_t bytes = network_traffic_of(sw_client_socket(client)).bytes_to - before;
    ck_assert_double_lt(8.0 * (double)bytes / 6.0, 1.05 * def.budget);
    /* Events have an eighth of the budget, at about 22 bytes each, and the jam makes more. */
    const double room = 6.0 * def.budget / 8.0 / 8.0 / 22.0;
    ck_assert_double_gt((double)(happened.count - earlier), room);
    ck_assert_double_gt((double)heard.count, 0.5 * room);
    assert_heard_are_true();
    witness_destroy(w);
}
