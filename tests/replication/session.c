/* A small game, played through the public client API over the poor link. A captain brings a laden,
 * leaking ship and its tow alongside a pier. A sailor walks its deck and steps ashore. A gunner
 * sails beside them with cargo and a tow of its own, and shoots at all that it draws. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/replication/course.h"
#include "tests/replication/pair.h"
#include "tests/support/ferry.h"
#include "tests/support/vectors.h"

static const char world[] =
    "  " SAILOR "\n"
    "  ship: {shapes: [{box: [10, 1.6, 4]}], mass: 14000, center_of_mass: [0, -0.3, 0],\n"
    "         interiors: [{min: [-1.5, -0.8, -1], max: [1.5, 0.8, 1]}],\n"
    "         propellers: [{at: [-4.9, -0.8, 0], thrust: 25000, steer: 30}],\n"
    "         foils: [{at: [-4.5, -1.1, 0], area: 1}]}\n"
    "  quay: {shapes: [{box: [60, 6, 20]}], friction: 0.3}\n"
    "bodies:\n"
    "  - {name: quay, model: quay, at: [75, -2, 13], motion: static}\n"
    "  - {name: ship, model: ship, at: [0, 0.45, 0]}\n"
    "  - {name: load, model: crate, at: [3.5, 1.46, -1]}\n"
    "  - {name: lighter, model: barge, at: [-14, 0.3, 0]}\n"
    "  - {name: man, model: sailor, at: [0, 2.2, 0]}\n"
    "  - {name: gunboat, model: box, at: [0, 0.3, -16]}\n"
    "  - {name: ammo, model: crate, at: [-1, 1.01, -16]}\n"
    "  - {name: dinghy, model: barge, at: [-11, 0.3, -16]}\n"
    "joints:\n"
    "  - {kind: rope, between: [ship, lighter], at: [-5, 0.4, 0], to: [-11.5, 0.4, 0],"
    " stiffness: 2e4}\n"
    "  - {kind: rope, between: [gunboat, dinghy], at: [-2.5, 0.3, -16], to: [-8.5, 0.3, -16],"
    " stiffness: 2e4}\n";

enum { CAPTAIN, SAILOR_SEAT, GUNNER, PLAYERS };
enum { BODIES = 7, KEPT = 256 };
static const char *const names[BODIES] = {"man",  "load",    "ammo",   "dinghy",
                                          "ship", "lighter", "gunboat"};
#define QUAY_SIDE 3.0
#define QUAY_TOP 1.0
#define BERTH 60.0

typedef struct shot {
    sw_hit seen;
    sw_v3 local; /* the point seen, in the drawn body's frame */
    bool aimed;  /* otherwise the drawn segment was sent as it was */
} shot;

typedef struct trail {
    sw_v3 at, step;
    double jump; /* the greatest change in a frame's step */
} trail;

typedef struct game {
    witness *w;
    helmsman players[PLAYERS];
    int frame;
    trail trails[PLAYERS][BODIES];
    double into_quay[PLAYERS], off_feet[PLAYERS], overstretch[PLAYERS];
    shot shots[KEPT]; /* by ticket */
    int judged[2], wrong[2], hits[BODIES];
    double worst_point, true_stretch;
} game;

static sw_drawn_body drawn_by(const helmsman *h, const char *name)
{
    sw_drawn_body drawn;
    REQUIRE(sw_replica_body(h->replica, sw_replica_find_body(h->replica, name), &drawn),
            "%s is not in view", name);
    return drawn;
}

static int8_t axis(double share)
{
    return (int8_t)lround(SW_AXIS_FULL * sw_clamp(share, -1.0, 1.0));
}

/* Along the line at `z`, to a stop at the berth. */
static void steer(const helmsman *h, const char *name, double z)
{
    const sw_drawn_body boat = drawn_by(h, name);
    const sw_v3 bow = sw_quat_rotate(sw_quat_loadf(boat.rotation), (sw_v3){1, 0, 0});
    const double speed = sw_clamp(0.5 * (BERTH - boat.position[0]), -1.0, 4.5);
    const double throttle = 0.2 * speed + 0.6 * (speed - boat.body.state.velocity[0]);
    const double turn = sw_clamp(0.08 * (z - boat.position[2]), -0.3, 0.3) - atan2(bow.z, bow.x);
    const double rudder = 4.0 * turn + 2.0 * boat.body.state.spin[1];
    const sw_controls controls = {{axis(throttle), axis(throttle < 0.0 ? -rudder : rudder)}};
    ASSERT_OK(sw_replica_steer(h->replica, h->body, &controls, &error));
}

/* To and fro with a jump now and then, and once the ship is in, over the side and inland. */
static void walk(const game *g)
{
    const helmsman *h = &g->players[SAILOR_SEAT];
    const sw_frame ship = course_drawn(h, "ship");
    const sw_v3 at = course_drawn(h, "man").origin;
    const bool landing = ship.origin.x > BERTH - 5.0 || at.z > QUAY_SIDE + 1.0;
    const sw_v3 goal = landing
                           ? (sw_v3){at.x, 0, QUAY_SIDE + 4.0}
                           : sw_frame_to_world(ship, (sw_v3){g->frame / 180 % 2 ? 2 : -2, 2, 0});
    sw_controls controls = {0};
    controls.axes[SW_AXIS_MOVE_X] = axis(goal.x - at.x);
    controls.axes[SW_AXIS_MOVE_Z] = axis(goal.z - at.z);
    controls.axes[SW_AXIS_MOVE_Y] = axis(
        landing ? at.z < QUAY_SIDE && sw_frame_to_local(ship, at).z > 1.6 : g->frame % 200 > 195);
    ASSERT_OK(sw_replica_steer(h->replica, h->body, &controls, &error));
}

static void send_shot(game *g, const double segment[6], float radius, sw_body_id ignore, shot fired)
{
    sw_query query = sw_query_default(radius > 0.0F ? SW_QUERY_SWEEPS : SW_QUERY_RAYS);
    query.when = SW_WHEN_SEEN;
    query.numbers = segment;
    query.count = 1;
    query.radius = radius;
    query.body = ignore;
    query.details = true;
    uint64_t ticket;
    ASSERT_OK(sw_client_query(g->players[GUNNER].client, &query, &ticket, &error));
    g->shots[ticket % KEPT] = fired;
}

/* From its masthead, at the middle of each body in turn, and then at the water just astern of its
 * tow, which is where the server has that. */
static void shoot(game *g, int turn)
{
    const helmsman *h = &g->players[GUNNER];
    const int target = turn % 5;
    const sw_v3 muzzle = sw_frame_to_world(course_drawn(h, "gunboat"), (sw_v3){0, 8, 0});
    const sw_v3 mark = target < 4 ? course_drawn(h, names[target]).origin
                                  : sw_frame_to_world(course_drawn(h, "dinghy"), (sw_v3){-4, 0, 0});
    const float radius = turn % 3 == 0 ? 0.05F : 0.0F;
    double segment[6];
    sw_v3_store(muzzle, segment);
    sw_v3_store(sw_v3_lerp(muzzle, mark, 1.5), segment + 3);
    shot fired = {0};
    ASSERT_OK(sw_replica_sweep(h->replica, segment, segment + 3, radius, 0, &fired.seen, &error));
    for (int i = 0; i < BODIES; i++) {
        if (fired.seen.body == witness_find(g->w, names[i])) {
            fired.local =
                sw_frame_to_local(course_drawn(h, names[i]), sw_v3_load(fired.seen.position));
            g->hits[i] += i == target;
        }
    }
    send_shot(g, segment, radius, 0, fired);
    sw_body_id ignore = 0;
    ASSERT_OK(sw_replica_aim(h->replica, segment, segment + 3, radius, &ignore, &error));
    fired.aimed = true;
    send_shot(g, segment, radius, ignore, fired);
}

static void take_replies(game *g)
{
    for (sw_reply reply; sw_client_next_reply(g->players[GUNNER].client, &reply);) {
        REQUIRE(reply.error.status == SW_OK, "a shot was refused: %s", reply.error.message);
        const shot *fired = &g->shots[reply.ticket % KEPT];
        const sw_hit *hit = reply.answers;
        const bool same = hit->kind == fired->seen.kind && hit->body == fired->seen.body;
        g->judged[fired->aimed]++;
        g->wrong[fired->aimed] += !same;
        if (same && fired->aimed && hit->kind == SW_HIT_BODY) {
            g->worst_point = fmax(
                g->worst_point, sw_v3_distance(sw_v3_load(hit->detail->local_point), fired->local));
        }
    }
}

static void watch(game *g, int seat)
{
    const helmsman *h = &g->players[seat];
    for (int i = 0; i < BODIES; i++) {
        trail *t = &g->trails[seat][i];
        const sw_v3 at = course_drawn(h, names[i]).origin, step = sw_v3_sub(at, t->at);
        *t = (trail){at, step, g->frame > 2 ? fmax(t->jump, sw_v3_distance(step, t->step)) : 0.0};
    }
    const sw_frame ship = course_drawn(h, "ship");
    for (int i = 0; i < 8; i++) {
        const sw_v3 corner =
            sw_frame_to_world(ship, (sw_v3){i & 1 ? 5 : -5, i & 2 ? 0.8 : -0.8, i & 4 ? 2 : -2});
        g->into_quay[seat] =
            fmax(g->into_quay[seat],
                 fmin(corner.x - 45.0, fmin(corner.z - QUAY_SIDE, QUAY_TOP - corner.y)));
    }
    const sw_v3 man = course_drawn(h, "man").origin;
    const sw_v3 aboard = sw_frame_to_local(ship, (sw_v3){man.x, man.y - 0.6, man.z});
    const double sunk = man.z > QUAY_SIDE && man.x > 45.0 ? QUAY_TOP + 0.9 - man.y
                        : fabs(aboard.z) < 2.0            ? 1.1 - aboard.y
                                                          : 0.0;
    g->off_feet[seat] = fmax(g->off_feet[seat], sunk);
    sw_drawn_joint rope;
    for (size_t cursor = 0; sw_replica_next_joint(h->replica, &cursor, &rope);) {
        const double span = sw_v3_distance(sw_v3_load(rope.ends[0]), sw_v3_load(rope.ends[1]));
        g->overstretch[seat] = fmax(g->overstretch[seat], span - rope.length);
    }
}

static void note_true_stretch(game *g)
{
    sw_joint rope;
    for (size_t cursor = 0; sw_sim_next_joint(g->w->rig->sim, &cursor, &rope);) {
        const double span = sw_v3_distance(sw_v3_load(rope.ends[0]), sw_v3_load(rope.ends[1]));
        g->true_stretch = fmax(g->true_stretch, span - rope.length);
    }
}

static void require_good_view(const game *g, int seat)
{
    const helmsman *h = &g->players[seat];
    ck_assert_double_lt(g->into_quay[seat], 0.05);
    ck_assert_double_lt(g->off_feet[seat], 0.05);
    ck_assert_double_lt(g->overstretch[seat], g->true_stretch + 0.1);
    /* A take-off or a landing changes a frame's step by 6 cm, and so does a bump at the quay. */
    static const double most_jump[BODIES] = {0.15, 0.1, 0.02, 0.02, 0.1, 0.05, 0.02};
    for (int i = 0; i < BODIES; i++) {
        REQUIRE(g->trails[seat][i].jump < most_jump[i], "player %d draws %s with a jump of %g m",
                seat, names[i], g->trails[seat][i].jump);
    }
    const sw_v3 man = course_drawn(h, "man").origin;
    ASSERT_NEAR(man.y, QUAY_TOP + 0.9, 0.01);
    ASSERT_NEAR(man.z, QUAY_SIDE + 4.0, 0.1);
    const sw_body_id ship = g->players[CAPTAIN].body;
    const double water = true_detail(g->w->rig->sim, ship).floodwater;
    ck_assert_double_gt(water, 800.0);
    ASSERT_NEAR(drawn_detail(h->replica, ship, &(sw_drawn_body){0}).floodwater, water,
                0.03 * water);
}

static void hole_ship(game *g)
{
    sw_command hole = sw_command_default(SW_COMMAND_HOLE);
    hole.body = witness_find(g->w, "ship");
    hole.as.hole = (sw_hole_def){.at = {0, -0.8, 0}, .area = 0.04F, .local = true};
    witness_command(g->w, &hole);
}

TEST_LOOP(three_players_see_one_game_and_hit_what_they_draw, getenv("SEAWAY_FULL_SIZE") ? 12 : 1)
{
    static game played;
    game *g = &played;
    *g = (game){.w = course_create(test_scratch_path(""), true, 1 + (uint64_t)_i, "%s", world)};
    g->players[CAPTAIN] = helm_take(g->w, "ship", 200);
    g->players[SAILOR_SEAT] = helm_take(g->w, "man", 200);
    g->players[GUNNER] = helm_take(g->w, "gunboat", 200);
    for (int frame = -60; frame < 25 * 60; frame++) {
        g->frame = frame < 0 ? 0 : frame;
        const double x = course_drawn(&g->players[CAPTAIN], "ship").origin.x;
        steer(&g->players[CAPTAIN], "ship", x < 42.0 ? 0.0 : 6.0);
        steer(&g->players[GUNNER], "gunboat", -16.0);
        walk(g);
        if (frame == 300) {
            hole_ship(g);
        }
        if (frame >= 0 && frame % 4 == 0) {
            shoot(g, frame / 4);
        }
        witness_tick(g->w);
        take_replies(g);
        note_true_stretch(g);
        for (int seat = 0; seat < PLAYERS; seat++) {
            watch(g, seat);
        }
    }
    for (int seat = 0; seat < PLAYERS; seat++) {
        require_good_view(g, seat);
    }
    for (int target = 0; target < 4; target++) {
        ck_assert_int_gt(g->hits[target], 50);
    }
    ck_assert_int_gt(g->judged[true], 360);
    ck_assert_int_eq(g->wrong[true], 0);
    ck_assert_double_lt(g->worst_point, 0.1);
    ck_assert_int_gt(g->wrong[false], g->judged[false] / 10);
    if (getenv("SEAWAY_FULL_SIZE")) {
        fprintf(stderr, "of %d shots, %d meet another thing unaimed and %d aimed; worst %.3f m\n",
                g->judged[true], g->wrong[false], g->wrong[true], g->worst_point);
    }
    witness_destroy(g->w);
}

TEST(aim_refuses_what_cannot_be_traced_and_leaves_a_plain_shot_alone)
{
    witness *w =
        witness_create("bodies: [{name: post, model: crate, at: [0, 5, 0], motion: static}]",
                       (rig_def){.seed = 1, .network = NETWORK_POOR});
    sw_client_def def = sw_client_def_default();
    def.follow = SW_FOLLOW_BODIES;
    sw_replica *replica = sw_client_replica(rig_add(w->rig, &def));
    double segment[6] = {-9, 5, 0, 9, 5, 0};
    sw_body_id ignore = 0;
    ASSERT_FAILS(sw_replica_aim(replica, segment, segment + 3, 0, &ignore, &error), SW_NOT_READY,
                 "drawn");
    witness_run(w, 4.0);
    ASSERT_FAILS(sw_replica_aim(replica, segment, segment + 3, NAN, &ignore, &error), SW_INVALID,
                 "radius");
    ASSERT_FAILS(sw_replica_aim(replica, (double[3]){NAN}, segment, 0, &ignore, &error), SW_INVALID,
                 "segment");
    sw_hit hit;
    ASSERT_OK(
        sw_replica_sweep(replica, (double[3]){0, 9, 0}, (double[3]){0, 9, 0}, 0, 0, &hit, &error));
    ck_assert_int_eq(hit.kind, SW_HIT_NOTHING);
    ASSERT_OK(sw_replica_sweep(replica, segment, segment + 3, 0.25F, 0, &hit, &error));
    ck_assert(hit.body == witness_find(w, "post"));
    ASSERT_NEAR(hit.distance, 8.25, 1e-3);
    ASSERT_OK(sw_replica_aim(replica, segment, segment + 3, 0.25F, &ignore, &error));
    ASSERT_WITHIN(1e-6, sw_v3_load(segment), (sw_v3){-9, 5, 0});
    ck_assert(ignore == 0);
    witness_destroy(w);
}
