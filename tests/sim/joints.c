#include "tests/sim/scene.h"

#define WEIGHT "weight: {shapes: [{box: [2, 2, 2]}], mass: 50000}"
#define ROD "rod: {shapes: [{box: [2, 0.2, 0.2]}], mass: 10}"

static double opening(sw_joint joint)
{
    return sw_v3_distance(sw_v3_load(joint.ends[0]), sw_v3_load(joint.ends[1]));
}

static sw_v3 axis_of(const sw_sim *sim, const char *name, sw_v3 axis)
{
    const sw_body_state state = state_of(sim, name);
    return sw_quat_rotate(sw_quat_loadf(state.rotation), axis);
}

static const char *const kinds[] = {"fixed", "ball", "hinge, axis: [0, 0, 1]",
                                    "rope, to: [0, 5, 0]"};

TEST_LOOP(joint_to_the_world_holds_fifty_tonnes_and_reports_the_load, 4)
{
    sw_sim *sim = sim_of("models: {" WEIGHT "}\nbodies: [{name: w, model: weight, at: [0, 0, 0]}]\n"
                         "joints: [{kind: %s, between: [w], at: [0, 1, 0]}]",
                         kinds[_i]);
    run_ticks(sim, 120);
    ASSERT_NEAR(position_of(sim, "w").y, 0.0, 0.001);
    ASSERT_NEAR(joint_at(sim, 0).force, 50000 * 9.81, 500.0);
    ck_assert(!joint_at(sim, 0).crosses_islands);
    sw_sim_destroy(sim);
}

TEST(each_link_of_a_chain_carries_what_hangs_below_it)
{
    sw_sim *sim = sim_of("models: {bead: {shapes: [{sphere: 0.3}], mass: 10}}\n"
                         "bodies: [{name: a, model: bead, at: [0, -1, 0]},"
                         " {name: b, model: bead, at: [0, -2, 0]},"
                         " {name: c, model: bead, at: [0, -3, 0]}]\n"
                         "joints: [{kind: ball, between: [a], at: [0, -0.5, 0]},"
                         " {kind: ball, between: [a, b], at: [0, -1.5, 0]},"
                         " {kind: ball, between: [b, c], at: [-0.2, -2.5, 0]},"
                         " {kind: ball, between: [b, c], at: [0.2, -2.5, 0]}]");
    run_ticks(sim, 60);
    const double hanging[] = {30.0, 20.0, 5.0, 5.0};
    for (size_t i = 0; i < 4; i++) {
        ASSERT_NEAR(joint_at(sim, i).force, hanging[i] * 9.81, 1.0);
    }
    sw_sim_destroy(sim);
}

TEST(load_that_the_floor_bears_is_not_the_joints)
{
    sw_sim *sim = sim_of("models: {" WEIGHT "}\n"
                         "bodies: [{model: weight, at: [0, -1.9996, 0], motion: static},"
                         " {name: low, model: weight, at: [0, 0, 0]},"
                         " {name: high, model: weight, at: [0, 3, 0]}]\n"
                         "joints: [{kind: fixed, between: [low, high], at: [0, 1.5, 0]}]");
    run_ticks(sim, 60);
    ASSERT_NEAR(joint_at(sim, 0).force, 50000 * 9.81, 5000.0);
    sw_sim_destroy(sim);
}

TEST(fixed_joint_keeps_bodies_turned_as_they_were_made)
{
    sw_sim *sim = sim_of("models: {" ROD "}\n"
                         "bodies: [{name: a, model: rod, at: [0, 0, 0], spin: [1, 2, 0]},"
                         " {name: b, model: rod, at: [0.9, 0.9, 0], rotation: [0, 0, 1, 1]}]\n"
                         "joints: [{kind: fixed, between: [a, b], at: [0.9, 0, 0]}]");
    run_ticks(sim, 180);
    const sw_v3 x = {1.0, 0.0, 0.0};
    const sw_v3 z = {0.0, 0.0, 1.0};
    ASSERT_NEAR(sw_v3_dot(axis_of(sim, "a", x), axis_of(sim, "b", x)), 0.0, 0.01);
    ASSERT_NEAR(sw_v3_distance(axis_of(sim, "a", z), axis_of(sim, "b", z)), 0.0, 0.01);
    ASSERT_NEAR(opening(joint_at(sim, 0)), 0.0, 0.005);
    sw_sim_destroy(sim);
}

TEST(hinged_rod_swings_about_its_axis_with_a_pendulums_period)
{
    /* It hangs 0.1 rad from the vertical, and is also shoved along the axis. */
    sw_sim *sim = sim_of("models: {" ROD "}\nbodies: [{name: a, model: rod, velocity: [0, 0, 1],"
                         " at: [%.6f, %.6f, 0], rotation: [0, 0, %.6f, %.6f]}]\n"
                         "joints: [{kind: hinge, between: [a], at: [0, 0, 0], axis: [0, 0, 1]}]",
                         sin(0.1), -cos(0.1), sin(0.05 - M_PI / 4), cos(0.05 - M_PI / 4));
    int crossings[4];
    for (int found = 0, tick = 0; found < 4; tick++) {
        const double before = position_of(sim, "a").x;
        run_ticks(sim, 1);
        ASSERT_NEAR(position_of(sim, "a").z, 0.0, 0.005);
        REQUIRE(tick < 900, "it does not swing");
        if (before > 0.0 && position_of(sim, "a").x <= 0.0) {
            crossings[found++] = tick;
        }
    }
    const double moment = 1.0 + (4.0 + 0.04) / 12.0;
    ASSERT_NEAR((crossings[3] - crossings[0]) / 180.0, 2.0 * M_PI * sqrt(moment / 9.81), 0.02);
    sw_sim_destroy(sim);
}

TEST_LOOP(joint_breaks_just_above_its_breaking_force, 4)
{
    sw_sim *sim =
        sim_of("models: {" ROD "}\nbodies: [{name: w, model: rod, at: [0, 0, 0]}]\n"
               "joints: [{kind: %s, between: [w], at: [0, 0.1, 0], breaking_force: 200%s}]",
               kinds[_i], strstr(kinds[_i], "rope") ? ", stiffness: 1e9" : "");
    sw_command pull = command_for(sim, SW_COMMAND_FORCE, "w");
    for (int tick = 0; tick < 30; tick++) {
        pull.as.push.linear[1] = -90.0f;
        carry_out(sim, &pull);
    }
    ck_assert_uint_eq(sw_sim_statistics(sim).joints, 1);
    pull.as.push.linear[1] = -115.0f;
    carry_out(sim, &pull);
    ck_assert_int_eq(count_events(sim, SW_EVENT_JOINT_BROKEN), 1);
    ck_assert_uint_eq(authority_of(sim, "w").joint_count, 0);
    run_ticks(sim, 60);
    ASSERT_NEAR(state_of(sim, "w").velocity[1], -9.81, 0.05);
    sw_sim_destroy(sim);
}

TEST(slack_rope_disturbs_nothing)
{
    sw_sim *sim =
        sim_of(SWELL "models: {" CRATE "}\nbodies: [{name: a, model: crate, at: [0, 0, 0]}]\n"
                     "joints: [{kind: rope, between: [a], at: [0, 0, 0], to: [0, -5, 0],"
                     " length: 30}]");
    run_ticks(sim, 120);
    ck_assert_uint_eq(slot_of(sim, "a").disturbed_tick, 0);
    sw_sim_destroy(sim);
}

TEST(unjoined_bodies_collide_again_and_removal_takes_joints_along)
{
    sw_sim *sim =
        sim_of(CALM "models: {" CRATE "}\nbodies: [{name: a, model: crate, at: [0, 0, 0]},"
                    " {name: b, model: crate, at: [0.5, 0, 0]}]");
    sw_command join = sw_command_default(SW_COMMAND_JOIN);
    join.as.joint.bodies[0] = id_of(sim, "a");
    join.as.joint.bodies[1] = id_of(sim, "b");
    give(sim, &join);
    give(sim, &join);
    run_ticks(sim, 30);
    sw_command unjoin = sw_command_default(SW_COMMAND_UNJOIN);
    for (int left = 2; left > 0; left--) {
        ASSERT_NEAR(position_of(sim, "b").x - position_of(sim, "a").x, 0.5, 0.001);
        unjoin.as.joint_id = joint_at(sim, 0).id;
        carry_out(sim, &unjoin);
        run_ticks(sim, 60);
    }
    ck_assert_double_gt(position_of(sim, "b").x - position_of(sim, "a").x, 0.99);
    ck_assert_uint_eq(carry_out(sim, &join), 3);
    const sw_command removal = command_for(sim, SW_COMMAND_REMOVE, "a");
    carry_out(sim, &removal);
    ck_assert_uint_eq(sw_sim_statistics(sim).joints, 0);
    ck_assert_uint_eq(authority_of(sim, "b").joint_count, 0);
    sw_sim_destroy(sim);
}

static void lash(sw_sim *sim, sw_joint_kind kind, int log, double z)
{
    const sw_slot *slots = sw_sim_table(sim).slots;
    sw_command join = sw_command_default(SW_COMMAND_JOIN);
    join.as.joint = (sw_joint_def){.kind = kind,
                                   .bodies = {slots[log].id, slots[log + 1].id},
                                   .at = {0.4 * log + 0.2, 0.0, z}};
    give(sim, &join);
}

/* Welded, and with a lashing at each end. scripts/sim-check runs all ten minutes. */
TEST_LOOP(lashed_raft_crosses_borders_in_a_sea_without_opening, 2)
{
    sw_sim *sim = sim_of(
        "seas: {swell: {spectrum: jonswap, height: 2, period: 8, spread: 25, seed: 7}}\n"
        "water: [{name: ocean, kind: ocean, sea: swell, current: [2, 0.5]}]\nregion_size: 16\n"
        "models: {log: {shapes: [{cylinder: {radius: 0.2, height: 5},"
        " rotation: [1, 0, 0, 1]}], density: 0.6}}\n"
        "bodies: [{model: log, at: [0, 0, 0], velocity: [2, 0, 0.5],"
        " grid: {count: [20, 1, 1], step: [0.4, 1, 1]}}]");
    for (int log = 0; log < 19; log++) {
        lash(sim, _i == 0 ? SW_JOINT_FIXED : SW_JOINT_BALL, log, _i == 0 ? 0.0 : -2.0);
        if (_i == 1) {
            lash(sim, SW_JOINT_BALL, log, 2.0);
        }
    }
    double widest = 0.0;
    for (int tick = 0; tick < (full_size() ? 600 : 21) * 60; tick++) {
        run_ticks(sim, 1);
        sw_joint joint;
        for (size_t cursor = 0; sw_sim_next_joint(sim, &cursor, &joint);) {
            widest = sw_max(widest, opening(joint));
        }
        REQUIRE(sw_sim_statistics(sim).islands == 1, "the raft is split at tick %d", tick);
    }
    note_figure("widest opening, m", widest);
    ck_assert_double_lt(widest, 0.05);
    ck_assert_uint_eq(sw_sim_statistics(sim).bodies, 20);
    ck_assert_uint_ge(sw_sim_statistics(sim).handovers, 2 * 20);
    sw_sim_destroy(sim);
}

TEST(tow_rope_carries_the_barges_drag)
{
    const char *scene =
        CALM "models: {" CRATE ", barge: {shapes: [{box: [16, 2, 5]}], mass: 50000}}\n"
             "bodies:\n- {name: barge, model: barge, at: [0, 0.375, 0],"
             " velocity: [1, 0, 0]}\n";
    /* The drag, measured apart: the steady force that holds the barge alone at 1 m/s. */
    sw_sim *alone = sim_of("%s", scene);
    sw_command push = command_for(alone, SW_COMMAND_FORCE, "barge");
    double drag = 0.0;
    for (int tick = 0; tick < 1200; tick++) {
        const double lag = 1.0 - state_of(alone, "barge").velocity[0];
        drag += 1500.0 * lag;
        push.as.push.linear[0] = (float)(drag + 1.5e5 * lag);
        carry_out(alone, &push);
    }
    sw_sim *towed = sim_of("%s- {name: tug, model: crate, at: [30, 0.375, 0], motion: kinematic,"
                           " velocity: [1, 0, 0]}\n"
                           "joints: [{kind: rope, between: [barge, tug], at: [8, 0.375, 0],"
                           " to: [30, 0.375, 0]}]",
                           scene);
    run_ticks(towed, 1200);
    note_figure("tension over drag", joint_at(towed, 0).force / drag);
    ck_assert_double_gt(drag, 100.0);
    ASSERT_NEAR(state_of(towed, "barge").velocity[0], 1.0, 0.001);
    ASSERT_NEAR(joint_at(towed, 0).force, drag, 0.1 * drag);
    sw_sim_destroy(alone);
    sw_sim_destroy(towed);
}

TEST(moored_buoy_stays_within_its_rope)
{
    sw_sim *sim =
        sim_of("seas: {swell: {spectrum: jonswap, height: 2, period: 8, spread: 25, seed: 7}}\n"
               "water: [{name: ocean, kind: ocean, sea: swell, current: [1, 0]}]\n"
               "models: {buoy: {shapes: [{sphere: 0.4}], density: 0.3}}\n"
               "bodies: [{name: buoy, model: buoy, at: [0, 0, 0]}]\n"
               "joints: [{kind: rope, between: [buoy], at: [0, -0.4, 0], to: [0, -10, 0],"
               " length: 12}]");
    double longest = 0.0;
    for (int tick = 0; tick < 120 * 60; tick++) {
        run_ticks(sim, 1);
        longest = sw_max(longest, opening(joint_at(sim, 0)));
    }
    note_figure("longest rope, m", longest);
    ASSERT_NEAR(longest, 12.0, 0.005);
    sw_sim_destroy(sim);
}

TEST(heavy_anchor_on_the_bed_holds_a_boat_in_a_current)
{
    sw_sim *sim = sim_of("water: [{name: ocean, kind: ocean, current: [1, 0]}]\n"
                         "models: {" BARGE ", anchor: {shapes: [{box: [1, 0.3, 1]}], density: 7},"
                         " bed: {shapes: [{box: [80, 1, 80]}], mass: 1}}\n"
                         "bodies: [{model: bed, at: [0, -5.5, 0], motion: static},"
                         " {name: anchor, model: anchor, at: [0, -4.85, 0]},"
                         " {name: boat, model: barge, at: [18, 0.375, 0]}]\n"
                         "joints: [{kind: rope, between: [anchor, boat], at: [0, -4.85, 0],"
                         " to: [14, 0, 0], length: 15}]");
    run_ticks(sim, 5 * 60); /* it drags a little as the rope snaps taut */
    const double set = position_of(sim, "anchor").x;
    run_ticks(sim, 25 * 60);
    ASSERT_NEAR(position_of(sim, "anchor").x, set, 0.002);
    ASSERT_NEAR(opening(joint_at(sim, 0)), 15.0, 0.02);
    sw_sim_destroy(sim);
}

TEST(chain_of_ball_joints_holds_an_end_a_hundred_times_heavier_than_a_link)
{
    sw_sim *sim =
        sim_of("models: {link: {shapes: [{box: [0.8, 0.1, 0.1]}], mass: 10},"
               " ball: {shapes: [{sphere: 0.4}], mass: 1000}}\n"
               "bodies: [{model: link, at: [0.5, 0, 0], grid: {count: [7, 1, 1], step: 1}},"
               " {name: end, model: ball, at: [7.5, 0, 0]}]");
    const sw_slot *slots = sw_sim_table(sim).slots;
    for (int i = 0; i < 8; i++) {
        sw_command join = sw_command_default(SW_COMMAND_JOIN);
        join.as.joint = (sw_joint_def){
            .kind = SW_JOINT_BALL, .bodies = {slots[i].id, i > 0 ? slots[i - 1].id : 0}, .at = {i}};
        give(sim, &join);
    }
    double reach = 0.0;
    for (int tick = 0; tick < 360; tick++) {
        run_ticks(sim, 1);
        reach = sw_max(reach, sw_v3_length(position_of(sim, "end")));
    }
    note_figure("reach of a 7.5 m chain, m", reach);
    ck_assert_double_lt(reach, 8.25);
    sw_sim_destroy(sim);
}
