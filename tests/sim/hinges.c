/* A hinge's limits, and its motor. */
#include "kernel/dmath.h"
#include "tests/sim/measure.h"

/* A boom of 60 kg and 2 m along +x, hinged about z at its end. */
#define BOOM_INERTIA (60.0 * (2.0 * 2.0 + 0.2 * 0.2) / 12.0 + 60.0)
#define BOOM_MOMENT (60.0 * GRAVITY)
#define DEGREES (180.0 / SW_PI)

static sw_sim *boom(int tick_rate, double gravity_scale, const char *keys)
{
    return sim_of("tick_rate: %d\nmodels: {boom: {shapes: [{box: [2, 0.2, 0.2]}], mass: 60}}\n"
                  "bodies: [{name: boom, model: boom, at: [1, 0, 0], gravity_scale: %g}]\n"
                  "joints: [{kind: hinge, between: [boom], at: [0, 0, 0], axis: [0, 0, 1]%s}]",
                  tick_rate, gravity_scale, keys);
}

static void drive(sw_sim *sim, double speed, double torque)
{
    sw_command command = sw_command_default(SW_COMMAND_MOTOR);
    command.as.motor = (sw_motor){joint_at(sim, 0).id, (float)speed, (float)torque};
    give(sim, &command);
}

static double spin_of(const sw_sim *sim, const char *name)
{
    return state_of(sim, name).spin[2];
}

TEST_LOOP(falling_boom_stops_at_either_limit_and_never_passes_it, 2 * TICK_RATE_COUNT)
{
    const bool rises = _i % 2;
    sw_sim *sim = boom(tick_rates[_i / 2], rises ? -1.0 : 1.0, ", limits: [-30, 50]");
    for (int tick = ticks_in(sim, 2.0); tick > 0; tick--) {
        run_ticks(sim, 1);
        ASSERT_NEAR(joint_at(sim, 0).angle, 10.0, 40.2);
    }
    const double angle = rises ? 50.0 : -30.0;
    ASSERT_NEAR(joint_at(sim, 0).angle, angle, 0.1);
    ASSERT_NEAR(position_of(sim, "boom").y, sin(angle / DEGREES), 0.002);
    ASSERT_NEAR(speed_of(sim, "boom"), 0.0, 0.001);
    sw_sim_destroy(sim);
}

TEST_LOOP(limits_that_are_not_reached_take_nothing_from_a_swing, TICK_RATE_COUNT)
{
    sw_sim *limited = boom(tick_rates[_i], 1.0, ", limits: [-170, 10]");
    sw_sim *plain = boom(tick_rates[_i], 1.0, "");
    run_seconds(limited, 0.7);
    run_seconds(plain, 0.7);
    const double angle = joint_at(limited, 0).angle;
    ASSERT_NEAR(angle, joint_at(plain, 0).angle, 0.01);
    ASSERT_NEAR(spin_of(limited, "boom") /
                    -sqrt(2.0 * BOOM_MOMENT * sin(-angle / DEGREES) / BOOM_INERTIA),
                1.0, 0.02);
    sw_sim_destroy(limited);
    sw_sim_destroy(plain);
}

TEST_LOOP(strong_motor_keeps_its_speed_through_whole_turns_under_load, TICK_RATE_COUNT)
{
    sw_sim *sim = boom(tick_rates[_i], 1.0, ", motor: {speed: 100, torque: 1e6}");
    for (int second = 1; second <= 5; second++) {
        run_seconds(sim, 1.0);
        ASSERT_NEAR(spin_of(sim, "boom") * DEGREES, 100.0, 0.2);
        ASSERT_NEAR(joint_at(sim, 0).angle, remainder(100.0 * second, 360.0), 0.5);
    }
    sw_sim_destroy(sim);
}

TEST_LOOP(weak_motor_and_brake_change_the_spin_by_their_torque_over_the_inertia, TICK_RATE_COUNT)
{
    sw_sim *sim = boom(tick_rates[_i], 0.0, ", motor: {speed: -720, torque: 40}");
    run_seconds(sim, 2.0);
    const double spin = -40.0 * 2.0 / BOOM_INERTIA;
    ASSERT_NEAR(spin_of(sim, "boom") / spin, 1.0, 0.01);
    drive(sim, 0.0, 0.0);
    run_seconds(sim, 1.0);
    ASSERT_NEAR(spin_of(sim, "boom") / spin, 1.0, 0.01);
    drive(sim, 0.0, 80.0);
    run_seconds(sim, 0.5);
    ASSERT_NEAR(spin_of(sim, "boom") / spin, 0.5, 0.01);
    run_seconds(sim, 1.0);
    ASSERT_NEAR(spin_of(sim, "boom"), 0.0, 1e-4);
    sw_sim_destroy(sim);
}

TEST_LOOP(brake_holds_a_boom_within_its_torque_and_slips_beyond_it, TICK_RATE_COUNT)
{
    sw_sim *sim = boom(tick_rates[_i], 1.0, "");
    drive(sim, 0.0, 1.05 * BOOM_MOMENT);
    run_seconds(sim, 5.0);
    ASSERT_NEAR(joint_at(sim, 0).angle, 0.0, 0.05);
    drive(sim, 0.0, 0.9 * BOOM_MOMENT);
    run_seconds(sim, 0.3);
    ASSERT_NEAR(spin_of(sim, "boom") / (-0.1 * BOOM_MOMENT / BOOM_INERTIA * 0.3), 1.0, 0.02);
    sw_sim_destroy(sim);
}

TEST_LOOP(motor_stalls_at_a_limit_and_backs_away_from_it, TICK_RATE_COUNT)
{
    sw_sim *sim = boom(tick_rates[_i], 1.0, ", limits: [-20, 80], motor: {speed: 60, torque: 1e5}");
    run_seconds(sim, 3.0);
    ASSERT_NEAR(joint_at(sim, 0).angle, 80.0, 0.1);
    ASSERT_NEAR(spin_of(sim, "boom"), 0.0, 0.001);
    drive(sim, -30.0, 1e5);
    run_seconds(sim, 1.0);
    ASSERT_NEAR(joint_at(sim, 0).angle, 50.0, 0.3);
    sw_sim_destroy(sim);
}

/* Its tip moves more slowly than a body that may sleep. */
TEST(slow_motor_does_not_fall_asleep)
{
    sw_sim *sim = boom(60, 1.0, ", motor: {speed: 0.05, torque: 1e5}");
    run_seconds(sim, 10.0);
    ASSERT_NEAR(joint_at(sim, 0).angle, 0.5, 0.01);
    sw_sim_destroy(sim);
}

TEST_LOOP(motor_between_free_bodies_keeps_their_angular_momentum, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nmodels: {rotor: {shapes: [{box: 1}], mass: 10},"
                         " stator: {shapes: [{box: 1}], mass: 30}}\n"
                         "bodies: [{name: rotor, model: rotor, gravity_scale: 0},"
                         " {name: stator, model: stator, at: [0, 0, 1.2], gravity_scale: 0}]\n"
                         "joints: [{kind: hinge, between: [rotor, stator], axis: [0, 0, 1],"
                         " motor: {speed: 120, torque: 50}}]",
                         tick_rates[_i]);
    run_seconds(sim, 1.0);
    ASSERT_NEAR(spin_of(sim, "rotor") * DEGREES, 90.0, 0.1);
    ASSERT_NEAR(spin_of(sim, "stator") * DEGREES, -30.0, 0.1);
    sw_sim_destroy(sim);
}
