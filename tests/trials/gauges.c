/* The measuring, on made-up motions whose answers are known in closed form. */
#include "cli/trials/gauges.h"
#include "cli/trials/trials.h"
#include "tests/support/test.h"

#define DT 0.05

/* Straight for `lead` metres from (100, -40) on a heading of 30 degrees, then round a circle. */
static cli_reading on_circle(double time, double side, double lead, double radius, double speed)
{
    const double angle = fmax(speed * time - lead, 0.0) / radius, course = 30.0 * CLI_DEGREE;
    const double ahead = fmin(speed * time, lead) + radius * sin(angle);
    const double across = side * radius * (1.0 - cos(angle));
    return (cli_reading){.time = 7.0 + time,
                         .x = 100.0 + ahead * cos(course) - across * sin(course),
                         .z = -40.0 + ahead * sin(course) + across * cos(course),
                         .heading = 30.0 + side * angle / CLI_DEGREE,
                         .yaw_rate = side * speed / radius / CLI_DEGREE,
                         .speed = speed,
                         .heel = 1.0 - side * 4.0};
}

TEST_LOOP(a_circular_track_gives_its_radius_to_either_side, 2)
{
    const double side = _i == 0 ? -1.0 : 1.0, lead = 15.0, radius = 40.0, speed = 3.0;
    const double length = 20.0;
    cli_turn turn = cli_turn_begin(side * 35.0, 4.0);
    const cli_reading origin = on_circle(0.0, side, lead, radius, speed);
    cli_reading now = cli_reading_from(&origin, &origin);
    for (int i = 1; i < 3000; i++) {
        const cli_reading before = now, next = on_circle(i * DT, side, lead, radius, speed);
        now = cli_reading_from(&origin, &next);
        cli_turn_measure(&turn, length, &before, &now);
    }
    cli_turn_measure_steady(&turn, length, 1.0, &now);
    ASSERT_NEAR(turn.advance, lead + radius, 1e-3);
    ASSERT_NEAR(turn.advance_lengths, 2.75, 1e-4);
    ASSERT_NEAR(turn.transfer, radius, 1e-3);
    ASSERT_NEAR(turn.transfer_lengths, 2.0, 1e-4);
    ASSERT_NEAR(turn.tactical_diameter, 2.0 * radius, 1e-3);
    ASSERT_NEAR(turn.tactical_diameter_lengths, 4.0, 1e-4);
    ASSERT_NEAR(turn.time_to_90, (lead + radius * SW_PI / 2.0) / speed, 1e-6);
    ASSERT_NEAR(turn.time_to_180, (lead + radius * SW_PI) / speed, 1e-6);
    ASSERT_NEAR(turn.steady_diameter, 2.0 * radius, 1e-9);
    ASSERT_NEAR(turn.steady_diameter_lengths, 4.0, 1e-9);
    ASSERT_NEAR(turn.speed_loss, 0.25, 1e-9);
    ASSERT_NEAR(turn.heel, 4.0, 1e-9);
}

/* With a yaw acceleration a that follows the rudder, the first reversal comes at sqrt(2 angle / a).
 * It swings on by `angle`, falls back through 3 angles, and so swings on by that much next. */
TEST_LOOP(a_frictionless_zigzag_overshoots_by_one_angle_then_three, 2)
{
    const double angle = 10.0, acceleration = 0.2, dt = 0.001;
    cli_zigzag zigzag = cli_zigzag_begin(_i == 0 ? angle : -angle);
    cli_reading now = {0};
    for (double side = _i == 0 ? 1.0 : -1.0; side != 0.0;) {
        const cli_reading before = now;
        now.heading += (now.yaw_rate + side * acceleration * dt / 2.0) * dt;
        now.yaw_rate += side * acceleration * dt;
        now.time += dt;
        now.distance += 2.0 * dt;
        side = cli_zigzag_measure(&zigzag, 5.0, &before, &now);
        REQUIRE(now.time < 1000.0, "it never ends");
    }
    ASSERT_NEAR(zigzag.initial_time, 10.0, 1e-3);
    ASSERT_NEAR(zigzag.initial_lengths, 4.0, 1e-3);
    ASSERT_NEAR(zigzag.first_overshoot, angle, 0.02);
    ASSERT_NEAR(zigzag.second_overshoot, 3.0 * angle, 0.05);
    ASSERT_NEAR(zigzag.period, 10.0 * (1.0 + 2.0 * sqrt(3.0) + sqrt(5.0)), 0.05);
}

TEST_LOOP(a_damped_sine_gives_its_period_and_ratio, 10)
{
    static const double ratios[] = {0.0, 0.004, 0.05, 0.3, 0.7};
    const double ratio = ratios[_i / 2], release = _i % 2 ? -10.0 : 3.0, period = 1.37;
    const double frequency = SW_TAU / period, rate = frequency * ratio / sqrt(1.0 - ratio * ratio);
    cli_decay decay = cli_decay_begin(release, DT);
    bool wants_more = true;
    for (int i = 1; wants_more; i++) {
        const double time = i * DT, phase = frequency * time;
        wants_more = cli_decay_add(&decay, release * exp(-rate * time) *
                                               (cos(phase) + rate / frequency * sin(phase)));
        REQUIRE(time < 6.0 * period, "it never ends");
    }
    ASSERT_NEAR(cli_decay_period(&decay), period, 0.005 * period);
    ASSERT_NEAR(cli_decay_damping_ratio(&decay), ratio, 1e-4 + 0.002 * ratio);
}

TEST(a_creep_back_to_rest_has_no_period)
{
    cli_decay decay = cli_decay_begin(10.0, DT);
    for (int i = 1; i < 1000; i++) {
        cli_decay_add(&decay, 10.0 * exp(-i * DT));
    }
    ck_assert(isnan(cli_decay_period(&decay)) && isnan(cli_decay_damping_ratio(&decay)));
}

/* The mean surge once it is steady within 0.001, or NaN if it never is. */
static double settled_surge(double (*surge)(double time, double scale), double scale)
{
    cli_steady steady = {.span = 20, .absolute = {.surge = 1e-3}};
    for (int i = 0; i < 400000; i++) {
        if (cli_steady_add(&steady, &(cli_reading){.time = i, .surge = surge(i * DT, scale)}) &&
            cli_steady_reached(&steady)) {
            return cli_steady_mean(&steady)->surge;
        }
    }
    return NAN;
}

static double closing_on_five(double time, double scale)
{
    return 5.0 - 0.2 * exp(-time / scale);
}

static double swinging_about_five(double time, double scale)
{
    return 5.0 + 0.5 * sin(time / scale);
}

static double drifting(double time, double scale)
{
    return 5.0 + time / scale;
}

TEST(a_slow_approach_is_not_taken_for_its_limit)
{
    ASSERT_NEAR(settled_surge(closing_on_five, 1.0), 5.0, 1e-3);
    ASSERT_NEAR(settled_surge(closing_on_five, 1000.0), 5.0, 1.5e-3);
}

TEST(a_lasting_oscillation_settles_at_its_mean)
{
    ASSERT_NEAR(settled_surge(swinging_about_five, 0.37), 5.0, 0.01);
}

TEST(a_steady_drift_never_settles)
{
    ck_assert(isnan(settled_surge(drifting, 1e4)));
}

TEST(an_exponential_approach_is_extrapolated_to_its_limit)
{
    cli_steady steady = {.span = 20};
    double surge = 0.0;
    for (int i = 0; i < 100; i++) {
        surge = closing_on_five(i * DT, 50.0);
        cli_steady_add(&steady, &(cli_reading){.surge = surge});
    }
    ASSERT_NEAR(surge + cli_steady_surge_to_come(&steady), 5.0, 1e-3);
}

TEST(a_track_stays_evenly_spaced_over_a_long_run)
{
    static cli_track track;
    for (int i = 0; i < 100000; i++) {
        cli_track_add(&track, &(cli_reading){.time = i});
    }
    const double spacing = track.readings[1].time;
    ck_assert(track.count >= CLI_TRACK_CAPACITY / 2 && (double)track.count * spacing >= 100000.0);
    for (size_t i = 0; i < track.count; i++) {
        ASSERT_NEAR(track.readings[i].time, (double)i * spacing, 0.0);
    }
}
