/* Shots aimed by what a client draws, and judged by the server a round trip later. */
#include "tests/replication/witness.h"
#include "tests/support/test.h"

/* Each test runs for the server's present, for the time that the shooter claims, and for the time
 * that the server knows it to be seeing. */
static const sw_when whens[] = {SW_WHEN_LATEST, SW_WHEN_CLAIMED, SW_WHEN_SEEN};

typedef struct shooter {
    witness *w;
    sw_client *client;
    const sw_replica *replica;
    sw_body_id target;
} shooter;

static shooter arm(const char *bodies)
{
    shooter s = {.w = witness_create(bodies, (rig_def){.seed = 3, .network = NETWORK_POOR})};
    sw_client_def def = sw_client_def_default();
    def.role = SW_ROLE_PLAYER;
    def.player = 7;
    s.client = witness_join(s.w, &def);
    s.replica = sw_client_replica(s.client);
    s.target = witness_find(s.w, "target");
    witness_run(s.w, 3.0);
    return s;
}

static sw_hit shoot(shooter *s, sw_when when, const double segment[6])
{
    sw_query query = sw_query_default(SW_QUERY_RAYS);
    query.when = when;
    query.time = when == SW_WHEN_CLAIMED ? sw_replica_render_time(s->replica) : (sw_time){0};
    query.numbers = segment;
    query.count = 1;
    const sw_reply reply = rig_query(s->w->rig, s->client, &query);
    REQUIRE(reply.error.status == SW_OK, "%s", reply.error.message);
    return *(const sw_hit *)reply.answers;
}

TEST_LOOP(a_shot_that_misses_a_bobbing_buoy_now_hits_it_at_the_shooters_tick, 3)
{
    shooter s = arm("bodies: [{name: target, model: buoy}]\n");
    sw_drawn_body buoy = {0};
    for (int tick = 0; buoy.body.state.velocity[1] > -0.6F; tick++) {
        REQUIRE(tick < 3600, "the buoy never sinks fast");
        witness_tick(s.w);
        sw_replica_body(s.replica, s.target, &buoy);
    }
    /* Level, and 7 cm under its top. */
    const double *at = buoy.position;
    const double segment[6] = {at[0], at[1] + 0.33, at[2] - 1.0, at[0], at[1] + 0.33, at[2] + 1.0};
    ck_assert_uint_eq(shoot(&s, whens[_i], segment).body, _i == 0 ? 0 : s.target);
    witness_destroy(s.w);
}

static bool crest_blocks(const shooter *s, const double segment[6], uint64_t ticks_on)
{
    sw_hit hit;
    const sw_time time = {sw_replica_render_time(s->replica).tick + ticks_on, 0};
    sw_water_raycast(sw_world_water(sw_client_world(s->client)), time, 0, segment, 1, &hit);
    return hit.kind == SW_HIT_WATER;
}

TEST_LOOP(a_shot_that_a_crest_blocked_at_the_shooters_tick_is_blocked_though_clear_now, 3)
{
    shooter s = arm("bodies: [{name: target, model: crate, motion: static, at: [0, 0.6, 0]}]\n");
    const double segment[6] = {-8.0, 0.6, 0.0, 0.0, 0.6, 0.0};
    for (int tick = 0; !crest_blocks(&s, segment, 0) || !crest_blocks(&s, segment, 5) ||
                       crest_blocks(&s, segment, 12);
         tick++) {
        REQUIRE(tick < 3600, "no crest passes");
        witness_tick(s.w);
    }
    ck_assert_int_eq(shoot(&s, whens[_i], segment).kind, _i == 0 ? SW_HIT_BODY : SW_HIT_WATER);
    witness_destroy(s.w);
}

TEST(volleys_too_large_for_one_message_are_each_judged_at_the_shooters_tick)
{
    shooter s = arm("bodies: [{name: target, model: crate, motion: static, at: [0, 9, 0]}]\n");
    enum { PELLETS = 100 };
    double segments[PELLETS][6];
    for (int i = 0; i < PELLETS; i++) {
        memcpy(segments[i], (double[]){-8.0, 9.0, 0.0, 0.0, 9.0, 0.001 * i}, sizeof segments[i]);
    }
    sw_query query = sw_query_default(SW_QUERY_RAYS);
    query.when = SW_WHEN_CLAIMED;
    query.numbers = segments[0];
    query.count = PELLETS;
    for (int i = 0; i < 2; i++) {
        query.time = sw_replica_render_time(s.replica);
        ASSERT_OK(sw_client_query(s.client, &query, NULL, &error));
        witness_tick(s.w);
    }
    sw_reply reply;
    for (int replies = 0, tick = 0; replies < 2; tick++) {
        REQUIRE(tick < 600, "a volley has no reply");
        witness_tick(s.w);
        for (; sw_client_next_reply(s.client, &reply); replies++) {
            REQUIRE(reply.error.status == SW_OK, "%s", reply.error.message);
            ck_assert_uint_eq(reply.count, PELLETS);
            ck_assert_uint_eq(((const sw_hit *)reply.answers)[PELLETS - 1].body, s.target);
        }
    }
    /* A batch that has ended is no licence to ask for its time again. */
    query.when = SW_WHEN_TIME;
    reply = rig_query(s.w->rig, s.client, &query);
    ck_assert_ptr_nonnull(strstr(reply.error.message, "can have been seeing"));
    witness_destroy(s.w);
}
