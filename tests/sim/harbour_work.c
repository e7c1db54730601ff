/* Contacts, joints, interiors and sensors together, as a game uses them. */
#include "kernel/dmath.h"
#include "tests/sim/event_log.h"
#include "tests/support/vectors.h"

/* A tug tows a barge through a swell. Their cargo is loose, or else is part of their own mass. */
static sw_sim *tow(int tick_rate, bool loose)
{
    return sim_of(
        "tick_rate: %d\n"
        "seas: {swell: {spectrum: jonswap, height: 0.8, period: 7, direction: 160, spread: 20,"
        " seed: 3, count: 8}}\n"
        "water: [{name: ocean, kind: ocean, sea: swell}]\nmodels:\n"
        "  tug: {shapes: [{box: [8, 1, 3]}], mass: %d,"
        " propellers: [{at: [-4, -0.9, 0], thrust: 6000}],"
        " foils: [{at: [-3.5, -0.9, 0], area: 1}]}\n"
        "  barge: {shapes: [{box: [10, 1, 4]}], mass: %d, foils: [{at: [-4.5, -0.9, 0], area: "
        "1}]}\n"
        "  bale: {shapes: [{box: [1, 0.4, 1]}], mass: 300}\n"
        "bodies:\n"
        "- {name: tug, model: tug, at: [0, 0.2, 0], controls: {throttle: 1}}\n"
        "- {name: barge, model: barge, at: [-24, 0.25, 0]}\n%s"
        "joints: [{kind: rope, between: [tug, barge], local_at: [-4, 0, 0], local_to: [5, 0, 0],"
        " length: 16, stiffness: 2e4, breaking_force: 6e4}]",
        tick_rate, loose ? 6900 : 7200, loose ? 9700 : 10000,
        loose ? "- {name: stores, model: bale, at: [0, 0.9, 0]}\n"
                "- {name: cargo, model: bale, at: [-24, 0.95, 0]}\n"
              : "");
}

TEST_LOOP(laden_tug_tows_a_laden_barge_through_waves_as_if_their_cargo_were_built_in,
          TICK_RATE_COUNT)
{
    sw_sim *sim = tow(tick_rates[_i], true), *built_in = tow(tick_rates[_i], false);
    run_seconds(sim, 5.0);
    const sw_v3 stores = position_on(sim, "stores", "tug");
    const sw_v3 cargo = position_on(sim, "cargo", "barge");
    event_log log = {0};
    log_seconds(&log, sim, 25.0);
    run_seconds(built_in, 30.0);
    ck_assert_int_eq(log.count, 0);
    ASSERT_WITHIN(0.01, position_on(sim, "stores", "tug"), stores);
    ASSERT_WITHIN(0.01, position_on(sim, "cargo", "barge"), cargo);
    ASSERT_NEAR(stores.y, 0.7, 0.003);
    ASSERT_NEAR(cargo.y, 0.7, 0.003);

    const double run = position_of(built_in, "barge").x + 24.0;
    ck_assert_double_gt(run, 20.0);
    ASSERT_NEAR((position_of(sim, "barge").x + 24.0) / run, 1.0, 0.02);
    const sw_joint rope = joint_at(sim, 0);
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(rope.ends[0]), sw_v3_load(rope.ends[1])), 16.0, 0.6);
    sw_sim_destroy(sim);
    sw_sim_destroy(built_in);
}

/* A barge of 20 by 8 m whose hold, below the waterline, has a sensor at its mouth. A jib slews on
 * its deck, and a slack rope hangs from the jib's tip to a crate on the floor of the hold. */
static sw_sim *crane_barge(int tick_rate)
{
    return sim_of("tick_rate: %d\n" CALM "models:\n"
                  "  barge:\n"
                  "    shapes:\n"
                  "    - {box: [20, 0.2, 8], at: [0, -1.4, 0]}\n"
                  "    - {box: [8, 3, 8], at: [-6, 0, 0]}\n"
                  "    - {box: [8, 3, 8], at: [6, 0, 0]}\n"
                  "    - {box: [4, 3, 2], at: [0, 0, -3]}\n"
                  "    - {box: [4, 3, 2], at: [0, 0, 3]}\n"
                  "    - {box: [4, 0.2, 4], at: [0, 1.4, 0], sensor: true}\n"
                  "    hull: {box: [20, 3, 8]}\n"
                  "    mass: 237000\n"
                  "    center_of_mass: [0, -0.5, 0]\n"
                  "    interiors: [{min: [-2, -1.3, -2], max: [2, 1.5, 2]}]\n"
                  "  jib: {shapes: [{box: [8, 0.4, 0.4]}], mass: 1000}\n"
                  "  crate: {shapes: [{box: 1}], mass: 2000}\n"
                  "bodies:\n"
                  "- {name: barge, model: barge}\n"
                  "- {name: jib, model: jib, at: [3, 6, 0]}\n"
                  "- {name: crate, model: crate, at: [0, -0.8, 0]}\n"
                  "joints:\n"
                  "- {kind: rope, between: [jib, crate], local_at: [-3, 0, 0],"
                  " local_to: [0, 0.5, 0], length: 6.5, stiffness: 5e5}\n"
                  "- {kind: hinge, between: [jib, barge], at: [3, 6, 0], motor: {torque: 1e5}}",
                  tick_rate);
}

static void work_crane(sw_sim *sim, double rope_length, double slewing_speed)
{
    sw_command winch = sw_command_default(SW_COMMAND_WINCH);
    sw_command motor = sw_command_default(SW_COMMAND_MOTOR);
    winch.as.winch = (sw_winch){joint_at(sim, 0).id, (float)rope_length, 0.5f, .force = 4e4f};
    motor.as.motor = (sw_motor){joint_at(sim, 1).id, (float)slewing_speed, 1e5f};
    give(sim, &winch);
    give(sim, &motor);
}

TEST_LOOP(crane_afloat_lifts_a_crate_out_of_a_dry_hold_and_lands_it_on_deck, TICK_RATE_COUNT)
{
    const double weight = 2000.0 * GRAVITY;
    sw_sim *sim = crane_barge(tick_rates[_i]);
    const sw_body_id crate = id_of(sim, "crate");
    run_seconds(sim, 3.0);
    ASSERT_NEAR(position_on(sim, "crate", "barge").y, -0.8, 0.003);
    ASSERT_NEAR(joint_at(sim, 0).force, 0.0, 0.0);

    event_log log = {0};
    work_crane(sim, 2.5, 0.0);
    log_seconds(&log, sim, 12.0);
    ck_assert_int_eq(log.count, 3);
    ck_assert(log.at[0].kind == SW_EVENT_CONTACT_END && log.at[1].kind == SW_EVENT_SENSOR_ENTER &&
              log.at[2].kind == SW_EVENT_SENSOR_EXIT);
    ASSERT_NEAR(joint_at(sim, 0).force / weight, 1.0, 0.01);
    ASSERT_NEAR(position_on(sim, "crate", "barge").y, 6.0 - 2.5 - 0.5 - weight / 5e5, 0.005);
    /* It floats 240 t, wherever the crate is. */
    ASSERT_NEAR(position_of(sim, "barge").y, 0.0, 0.002);

    work_crane(sim, 2.5, 9.0);
    log_seconds(&log, sim, 20.0);
    work_crane(sim, 4.5, 0.0);
    log_seconds(&log, sim, 12.0);
    ASSERT_NEAR(fabsf(joint_at(sim, 1).angle), 180.0, 0.5);
    ASSERT_WITHIN(0.5, position_on(sim, "crate", "barge"), (sw_v3){6.0, 2.0, 0.0});
    ASSERT_NEAR(position_on(sim, "crate", "barge").y, 2.0, 0.003);
    ASSERT_NEAR(joint_at(sim, 0).force, 0.0, 0.0);
    ck_assert_int_eq(count_logged(&log, SW_EVENT_CONTACT, crate),
                     count_logged(&log, SW_EVENT_CONTACT_END, crate));
    /* It trims by the moment over the displacement times GM, which is KB + BM - KG. */
    const double centre_of_gravity = 1.5 + (237.0 * -0.5 + 1.0 * 6.0 + 2.0 * 2.0) / 240.0;
    const double metacentric_height = 0.75 + 20.0 * 20.0 / (12.0 * 1.5) - centre_of_gravity;
    const double moment = 1.0 * 3.0 + 2.0 * position_on(sim, "crate", "barge").x;
    const double trim = -2.0 * state_of(sim, "barge").rotation[2];
    ASSERT_NEAR(trim / (moment / (240.0 * metacentric_height)), 1.0, 0.05);
    sw_sim_destroy(sim);
}
