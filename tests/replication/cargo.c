/* What a player's boat carries, tows and bumps into. */
#include "client/replica/replica.h"
#include "sim/access.h"
#include "tests/replication/course.h"
#include "tests/support/vectors.h"

static const char *scratch(void)
{
    return test_scratch_path("");
}

static sw_controls weaving(int tick, int throttle)
{
    return (sw_controls){{(int8_t)throttle, (int8_t)(70.0 * sin(tick / 50.0))}};
}

static sw_frame true_frame(const witness *w, const char *name, uint64_t tick)
{
    return sw_frame_of(&witness_body(w, witness_find(w, name), tick)->state);
}

/* How far a piece is drawn from where the server had it on its deck, at the render time. */
static double misplacement(const helmsman *h, const char *piece, const char *deck)
{
    const sw_time time = sw_replica_render_time(h->replica);
    sw_v3 places[2];
    for (uint64_t i = 0; i < 2; i++) {
        places[i] = sw_frame_to_local(true_frame(h->w, deck, time.tick + i),
                                      true_frame(h->w, piece, time.tick + i).origin);
    }
    return sw_v3_distance(sw_frame_to_local(course_drawn(h, deck), course_drawn(h, piece).origin),
                          sw_v3_lerp(places[0], places[1], time.fraction / 65536.0));
}

/* A jump shows as a sudden change in how far a body is drawn to move in a frame. */
typedef struct trail {
    sw_v3 last, step;
    int frames;
    double jump, longest_step;
} trail;

static void follow(trail *t, sw_v3 at)
{
    const sw_v3 step = sw_v3_sub(at, t->last);
    t->jump = t->frames > 1 ? fmax(t->jump, sw_v3_distance(step, t->step)) : 0.0;
    t->longest_step = t->frames++ > 0 ? fmax(t->longest_step, sw_v3_length(step)) : 0.0;
    t->last = at;
    t->step = step;
}

#define LADEN                                                                                      \
    "bodies:\n"                                                                                    \
    "  - {name: boat, model: %s, at: [0, 0.25, 0]}\n"                                              \
    "  - {name: fore, model: crate, at: [0.6, 0.96, 0.3]}\n"                                       \
    "  - {name: aft, model: crate, at: [-1, 0.96, -0.3]}\n"                                        \
    "  - {name: top, model: drum, at: [-1, 1.32, -0.3]}\n"

TEST_LOOP(cargo_is_drawn_in_its_place_on_a_boat_that_is_predicted_with_it, 4)
{
    static const char *const pieces[] = {"fore", "aft", "top"};
    helmsman h = helm_take(course_create(scratch(), _i & 1, 7, LADEN, _i & 2 ? "vee" : "box"),
                           "boat", 100.0);
    helm_hold(&h, (sw_controls){0}, 1.0);
    course_hindsight log = {0};
    double worst = 0.0, lead = 0.0;
    for (int tick = 0; tick < 420; tick++) {
        course_look_back(&log, &h, helm_steer(&h, weaving(tick, 50)));
        for (int i = 0; i < 3; i++) {
            worst = fmax(worst, misplacement(&h, pieces[i], "boat"));
        }
        const sw_frame drawn = course_drawn(&h, "boat");
        lead = sw_v3_distance(
            drawn.origin, true_frame(h.w, "boat", sw_replica_render_time(h.replica).tick).origin);
    }
    sw_drawn_body top;
    ck_assert(sw_replica_body(h.replica, witness_find(h.w, "top"), &top) &&
              top.flags & SW_DRAWN_AHEAD);
    ck_assert_double_gt(lead, 1.0);
    ck_assert_double_lt(worst, 0.05);
    ck_assert_double_lt(log.worst, 0.02);
    witness_destroy(h.w);
}

TEST(cargo_comes_aboard_and_goes_over_the_side_without_a_jump)
{
    helmsman h = helm_take(
        course_create(scratch(), false, 8, "bodies: [{name: boat, model: box}]\n"), "boat", 100.0);
    const sw_controls ahead = {{60}};
    helm_hold(&h, ahead, 6.0);
    const sw_body_state *boat = &witness_body(h.w, h.body, sw_sim_tick(h.w->rig->sim))->state;
    sw_command spawn = sw_command_default(SW_COMMAND_SPAWN);
    strcpy(spawn.as.spawn.model, "drum");
    strcpy(spawn.as.spawn.name, "drum");
    sw_v3_store(sw_v3_add(sw_v3_load(boat->position), (sw_v3){0, 0.75, 0}),
                spawn.as.spawn.position);
    memcpy(spawn.as.spawn.velocity, boat->velocity, sizeof boat->velocity);
    witness_command(h.w, &spawn);
    helm_hold(&h, ahead, 0.4);
    trail drum = {0};
    for (int tick = 0; tick < 300; tick++) {
        helm_steer(&h, ahead);
        const sw_v3 at = course_drawn(&h, "drum").origin;
        follow(&drum, (sw_v3){at.x, 0.0, 0.0}); /* the way in which the two times differ */
        if (tick == 120) {
            ck_assert_double_lt(misplacement(&h, "drum", "boat"), 0.05);
            witness_push(h.w, witness_find(h.w, "drum"), 0, 90, 120);
        }
    }
    const uint64_t tick = sw_replica_render_time(h.replica).tick;
    ASSERT_WITHIN(0.1, course_drawn(&h, "drum").origin, true_frame(h.w, "drum", tick).origin);
    ck_assert_double_gt(course_drawn(&h, "drum").origin.z, 1.2);
    ck_assert_double_lt(drum.jump, 0.05);
    witness_destroy(h.w);
}

#define TOWING                                                                                     \
    "bodies:\n"                                                                                    \
    "  - {name: boat, model: box, at: [0, 0.3, 0]}\n"                                              \
    "  - {name: first, model: barge, at: [-10, 0.3, 0]}\n"                                         \
    "  - {name: second, model: barge, at: [-20, 0.3, 0]}\n"                                        \
    "  - {name: load, model: crate, at: [-20, 1.01, 0]}\n"                                         \
    "joints:\n"                                                                                    \
    "  - {kind: rope, between: [boat, first], local_at: [-1, 0, 0], local_to: [2.5, 0, 0], "       \
    "length: 7%s}\n"                                                                               \
    "  - {kind: rope, between: [first, second], local_at: [-2.5, 0, 0], local_to: [2.5, 0, 0], "   \
    "length: 5.5}\n"

static double span_of(const sw_drawn_joint *joint)
{
    return sw_v3_distance(sw_v3_load(joint->ends[0]), sw_v3_load(joint->ends[1]));
}

TEST_LOOP(a_chain_of_tows_is_drawn_at_the_ends_of_its_ropes, 4)
{
    const double stiffness = _i & 2 ? 1e4 : INFINITY;
    helmsman h =
        helm_take(course_create(scratch(), _i & 1, 9, TOWING, _i & 2 ? ", stiffness: 1e4" : ""),
                  "boat", 100.0);
    helm_hold(&h, (sw_controls){0}, 1.0);
    course_hindsight log = {0};
    trail tow = {0};
    double stretch[2] = {0}, worst = 0.0;
    for (int tick = 0; tick < 480; tick++) {
        course_look_back(&log, &h, helm_steer(&h, weaving(tick, 110)));
        follow(&tow, course_drawn(&h, "second").origin);
        worst = fmax(worst, misplacement(&h, "load", "second"));
        sw_drawn_joint rope;
        for (size_t i = 0, cursor = 0; sw_replica_next_joint(h.replica, &cursor, &rope); i++) {
            stretch[i] = fmax(stretch[i], span_of(&rope) - rope.length);
        }
    }
    /* A sudden pull stretches a spring by at most twice what a steady one does. */
    ck_assert_double_lt(stretch[0], 0.1 + 2.0 * 9000.0 / stiffness);
    ck_assert_double_gt(stretch[0], 0.5 * 9000.0 / stiffness);
    ck_assert_double_lt(stretch[1], 0.1);
    ck_assert_double_lt(worst, 0.05);
    ck_assert_double_lt(log.worst, 0.1);
    ck_assert_double_lt(tow.jump, 0.06);
    witness_destroy(h.w);
}

TEST(a_tow_that_is_cast_off_goes_back_to_its_own_time_without_a_jump)
{
    helmsman h = helm_take(course_create(scratch(), false, 10, TOWING, ""), "boat", 100.0);
    helm_hold(&h, (sw_controls){{SW_AXIS_FULL}}, 6.0);
    sw_joint rope;
    ck_assert(sw_sim_next_joint(h.w->rig->sim, &(size_t){0}, &rope));
    sw_command cut = sw_command_default(SW_COMMAND_UNJOIN);
    cut.as.joint_id = rope.id;
    witness_command(h.w, &cut);
    trail tow = {0};
    for (int tick = 0; tick < 150; tick++) {
        helm_steer(&h, (sw_controls){{SW_AXIS_FULL}});
        follow(&tow, course_drawn(&h, "first").origin);
    }
    ck_assert_double_lt(tow.jump, 0.03);
    ASSERT_WITHIN(0.1, course_drawn(&h, "first").origin,
                  true_frame(h.w, "first", sw_replica_render_time(h.replica).tick).origin);
    witness_destroy(h.w);
}

TEST(a_barge_that_is_pushed_is_drawn_at_the_bow)
{
    helmsman h = helm_take(course_create(scratch(), false, 11,
                                         "bodies: [{name: boat, model: box, at: [0, 0.3, 0]}, "
                                         "{name: barge, model: barge, at: [5.5, 0.3, 0]}]\n"),
                           "boat", 100.0);
    double deepest = 0.0;
    sw_drawn_body boat;
    for (int tick = 0; tick < 240; tick++) {
        boat = helm_steer(&h, (sw_controls){{60}});
        const sw_v3 bow = sw_frame_to_world(course_drawn(&h, "boat"), (sw_v3){2.5, 0, 0});
        deepest = fmax(deepest, 2.5 + sw_frame_to_local(course_drawn(&h, "barge"), bow).x);
    }
    ck_assert_double_gt(boat.body.state.velocity[0], 2.0);
    ck_assert_double_lt(deepest, 0.1);
    witness_destroy(h.w);
}

/* The other player swerves and brakes, which cannot be foreseen. A boat at 8 m/s goes 13 cm in a
 * frame, and a correction may add 4 m/s to that. */
TEST_LOOP(bumping_another_players_boat_is_corrected_smoothly, 4)
{
    witness *w = course_create(scratch(), _i & 1, 12,
                               "bodies: [{name: boat, model: box, at: [0, 0.3, 0]}, {name: other, "
                               "model: box, at: [%s]}]\n",
                               _i & 2 ? "25, 0.3, 0.8], rotation: [0, 1, 0, 0"
                                      : "13, 0.3, 11], rotation: [0, 0.7071, 0, 0.7071");
    helmsman h = helm_take(w, "boat", 100.0), other = helm_take(w, "other", 100.0);
    helm_hold(&h, (sw_controls){0}, 0.5);
    course_hindsight log = {0};
    trail boat = {0};
    bool touched = false;
    for (int tick = 0; tick < 360; tick++) {
        const sw_controls erratic = {
            {tick % 40 < 32 ? SW_AXIS_FULL : -SW_AXIS_FULL, tick % 30 < 15 ? 60 : -60}};
        ASSERT_OK(sw_replica_steer(other.replica, other.body, &erratic, &error));
        const sw_drawn_body drawn = helm_steer(&h, (sw_controls){{100}});
        course_look_back(&log, &h, drawn);
        follow(&boat, sw_v3_load(drawn.position));
        size_t count;
        sw_sim_contacts(w->rig->sim, &count);
        touched |= count > 0;
    }
    ck_assert(touched);
    ck_assert_double_lt(log.worst, 0.3);
    ck_assert_double_lt(boat.longest_step, 0.2);
    ck_assert_double_lt(boat.jump, 0.13);
    witness_destroy(w);
}

TEST(a_boat_that_is_rammed_without_warning_glides_to_its_new_place)
{
    helmsman h = helm_take(course_create(scratch(), true, 13,
                                         "bodies: [{name: boat, model: box, at: [0, 0.3, 0]}, "
                                         "{name: other, model: barge, at: [-5.5, 0.3, 0]}]\n"),
                           "boat", 100.0);
    helm_hold(&h, (sw_controls){0}, 0.5);
    witness_push(h.w, witness_find(h.w, "other"), 30000, 0, 0);
    trail drawn_trail = {0}, predicted = {0};
    sw_drawn_body drawn;
    for (int tick = 0; tick < 120; tick++) {
        drawn = helm_steer(&h, (sw_controls){0});
        follow(&drawn_trail, sw_v3_load(drawn.position));
        follow(&predicted, sw_v3_load(drawn.body.state.position));
    }
    ck_assert_double_gt(predicted.longest_step, 0.5);
    ck_assert_double_lt(drawn_trail.longest_step, 0.2);
    ASSERT_NEAR(drawn.position[0], drawn.body.state.position[0], 0.1);
    witness_destroy(h.w);
}

TEST_LOOP(a_barge_on_a_weld_a_ball_or_a_hinge_is_predicted_and_drawn_with_its_boat, 3)
{
    static const char *const kinds[] = {"fixed", "ball", "hinge, axis: [0, 0, 1], limits: [-5, 5]"};
    helmsman h = helm_take(
        course_create(scratch(), true, 14,
                      "bodies: [{name: boat, model: box, at: [0, 0.3, 0]},\n"
                      "         {name: barge, model: barge, at: [-4.5, 0.3, 0], rotation: [0, "
                      "0.7071, 0, 0.7071]}]\n"
                      "joints: [{kind: %s, between: [boat, barge], at: [-2.9, 0.3, 0]}]\n",
                      kinds[_i]),
        "boat", 100.0);
    helm_hold(&h, (sw_controls){0}, 1.0);
    course_hindsight log = {0};
    for (int tick = 0; tick < 180; tick++) {
        course_look_back(&log, &h, helm_steer(&h, weaving(tick, 110)));
        sw_drawn_joint joint;
        ck_assert(sw_replica_next_joint(h.replica, &(size_t){0}, &joint));
        ASSERT_NEAR(span_of(&joint), 0.0, 0.02);
    }
    ck_assert_double_lt(log.worst, 0.05);
    witness_destroy(h.w);
}
