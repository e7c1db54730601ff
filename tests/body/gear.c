/* Engines, hoists and the channels that work them. */
#include "tests/body/tank.h"

#define DEGREE (SW_PI / 180)
#define BLOCK "shapes: [{box: 1}], mass: 1e9, "
#define BREEZE "wind: {speed: 10, direction: 90}\n"
#define ENGINE "at: [0, -3, 0], power: 50000, radius: 0.3"
#define DISC (SW_PI * 0.3 * 0.3)
#define SAIL(hoist)                                                                                \
    BLOCK "channels: [{name: main}], "                                                             \
          "sails: [{at: [0, 6, 0], area: 16, angles: [45, 45], hoist: {control: main" hoist "}}]"

static const int tick_rates[] = {20, 60, 240};

static tank tank_at_rate(int rate, const char *world, const char *keys)
{
    return tank_in(test_world("tick_rate: %d\n%smodels: {it: {%s}}\n", rate, world, keys), "it");
}

static double thrust(const tank *t)
{
    return tank_force(t, SW_FORCE_PROPELLER).force[0];
}

static void set_channel(tank *t, uint32_t index, double number)
{
    const sw_channel_kind kind = t->model->def->traits.channels[index].kind;
    int32_t value;
    ASSERT_OK(sw_channel_from_number(kind, number, &value, &error));
    t->extension.gear.channels[index] = (uint16_t)value;
}

/* Steps the gear, and keeps the body where it is. */
static void hold(tank *t, double seconds)
{
    const sw_body_state held = t->state;
    for (int i = tank_ticks(t, seconds); i > 0; i--) {
        tank_step(t);
        t->state = held;
    }
}

/* An ideal disc at rest gives the cube root of 2 rho A P^2. */
TEST(an_engines_bollard_pull_is_that_of_momentum_theory)
{
    tank t = tank_open(CALM, BLOCK "propellers: [{" ENGINE ", efficiency: 0.6}]");
    const double pull = cbrt(2 * 1000 * DISC * 30000 * 30000);
    static const double cases[][2] = {{127, 1}, {32, 32.0 / 127}, {0, 0}, {-127, -0.5}};
    for (int i = 0; i < 4; i++) {
        t.state.controls.axes[SW_AXIS_THROTTLE] = (int8_t)cases[i][0];
        ASSERT_NEAR(thrust(&t), cases[i][1] * pull, 1e-5 * pull);
    }
    t.state.position[1] = 3;
    ASSERT_NEAR(thrust(&t), -0.25 * pull, 1e-5 * pull);
    t.state.position[1] = 3.4;
    ASSERT_NEAR(thrust(&t), 0, 0);
    tank_close(&t);
}

/* Froude's efficiency is 2 / (1 + sqrt(1 + C)), where C is the thrust over the disc's area and the
 * dynamic pressure. */
TEST_LOOP(an_engine_under_way_has_the_efficiency_of_an_actuator_disc, 5)
{
    static const double speeds[] = {0.3, 2, 5, 15, 60};
    const double speed = speeds[_i];
    tank t = tank_open(CALM, BLOCK "propellers: [{" ENGINE "}]");
    t.state.controls.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL;
    t.state.velocity[0] = (float)speed;
    const double loading = thrust(&t) / (0.5 * 1000 * DISC * speed * speed);
    const double useful = 0.7 * 50000 * 2 / (1 + sqrt(1 + loading));
    ASSERT_NEAR(thrust(&t) * speed, useful, 1e-4 * useful);
    tank_close(&t);
}

TEST(an_engine_with_no_radius_gets_a_disc_of_the_usual_loading)
{
    tank t = tank_open(
        CALM, "shapes: [{box: 9}], mass: 1e12, propellers: [{at: [0, -9, 0], power: 2e7}]");
    t.state.controls.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL;
    const double pull = cbrt(2 * 1000 * 50 * 1.4e7 * 1.4e7);
    ASSERT_NEAR(thrust(&t), pull, 1e-5 * pull);
    tank_close(&t);
}

TEST_LOOP(an_engine_spools_in_its_stated_time_at_any_tick_rate, 3)
{
    tank t = tank_at_rate(tick_rates[_i], CALM,
                          BLOCK "propellers: [{at: [0, -3, 0], thrust: 1000, spool: 4}]");
    t.state.controls.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL;
    ASSERT_NEAR(thrust(&t), 0, 0);
    hold(&t, 1);
    ASSERT_NEAR(thrust(&t), 250, 0.001);
    hold(&t, 2.95);
    ck_assert_double_lt(thrust(&t), 990);
    hold(&t, 0.05);
    ck_assert_int_eq(t.extension.gear.engines[0], SW_GEAR_FULL);
    t.state.controls.axes[SW_AXIS_THROTTLE] = -SW_AXIS_FULL;
    hold(&t, 4);
    ASSERT_NEAR(thrust(&t), 0, 0.001);
    hold(&t, 5);
    ASSERT_NEAR(thrust(&t), -500, 0.001);
    tank_close(&t);
}

TEST(an_engine_keeps_its_pace_through_a_tick_that_is_taken_in_substeps)
{
    tank t = tank_at_rate(20, CALM,
                          "shapes: [{box: [2, 0.3, 0.3]}], mass: 150, "
                          "propellers: [{at: [-1, 0, 0], thrust: 100, spool: 1}]");
    t.state.controls.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL;
    t.state.position[1] = 1;
    t.state.velocity[1] = -60;
    tank_step(&t);
    ck_assert(t.report.fast);
    ASSERT_NEAR((double)t.extension.gear.engines[0] / SW_GEAR_FULL, 0.05, 1e-6);
    tank_close(&t);
}

TEST_LOOP(a_sail_is_set_reefed_and_furled_in_its_stated_time, 3)
{
    tank whole = tank_open(BREEZE, BLOCK "sails: [{at: [0, 6, 0], area: 16, angles: [45, 45]}]");
    const double drive = tank_force(&whole, SW_FORCE_SAIL).force[0];
    ck_assert_double_gt(drive, 500);
    tank t = tank_at_rate(tick_rates[_i], BREEZE, SAIL(", time: 8"));
    /* The control, the seconds that follow, and the share of the sail that is then set. */
    static const double steps[][3] = {{0, 1, 0},     {1, 2, 0.25}, {1, 6, 1}, {0.5, 2, 0.75},
                                      {0.5, 9, 0.5}, {0, 4.05, 0}, {-1, 1, 0}};
    for (int i = 0; i < 7; i++) {
        set_channel(&t, 0, steps[i][0]);
        hold(&t, steps[i][1]);
        ASSERT_NEAR(tank_force(&t, SW_FORCE_SAIL).force[0], steps[i][2] * drive, 1e-4 * drive);
    }
    tank_close(&whole);
    tank_close(&t);
}

/* A quarter of the area is half of the height. A triangle of 16 m2, twice as tall as it is wide,
 * has its centre 8/3 m above its foot. */
TEST_LOOP(a_reef_lowers_the_centre_of_effort, 2)
{
    tank t = tank_open(BREEZE, "%s", _i ? SAIL(", foot: 2") : SAIL(""));
    set_channel(&t, 0, 0.25);
    hold(&t, 3);
    const sw_load push = tank_force(&t, SW_FORCE_SAIL);
    ASSERT_NEAR(push.torque[0] / push.force[2], _i ? 4 : 6 - 4.0 / 3, 1e-3);
    tank_close(&t);
}

TEST(an_angle_turns_a_pod_all_round_in_steps_of_sixteen_bits)
{
    tank t =
        tank_open(CALM, BLOCK "channels: [{name: pod, kind: angle}], "
                              "propellers: [{at: [0, -3, 0], thrust: 1000, steer_control: pod}]");
    t.state.controls.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL;
    static const uint16_t bits[] = {0, 1, 2, 16384, 32767, 32768, 50001, 65535};
    for (int i = 0; i < 8; i++) {
        t.extension.gear.channels[0] = bits[i];
        const sw_load push = tank_force(&t, SW_FORCE_PROPELLER);
        const double angle = atan2(-(double)push.force[2], (double)push.force[0]);
        ASSERT_NEAR(remainder(angle - SW_TAU * bits[i] / 65536, SW_TAU), 0, 0.05 * SW_TAU / 65536);
    }
    tank_close(&t);
}

/* One step of an axis is 30 / 32,767 degrees here. The lift slope is 2 pi A / (A + 2). */
TEST(an_axis_turns_a_rudder_in_steps_of_sixteen_bits)
{
    tank t = tank_open(CALM, BLOCK "channels: [{name: helm}], foils: [{at: [0, -3, 0], area: 1, "
                                   "span: 2, steer: 30, control: helm}]");
    t.state.velocity[0] = 5;
    t.state.controls.axes[SW_AXIS_RUDDER] = SW_AXIS_FULL;
    const double per_step = 0.5 * 1000 * 25 * SW_TAU * 4 / 6 * 30 * DEGREE / 32767;
    for (int step = -3; step <= 3; step++) {
        t.extension.gear.channels[0] = (uint16_t)step;
        ASSERT_NEAR(-tank_force(&t, SW_FORCE_FOIL).force[2], step * per_step, 0.02 * per_step);
    }
    tank_close(&t);
}

/* A foil's force lies along its normal. */
static double rudder_degrees(const tank *t)
{
    const sw_load push = tank_force(t, SW_FORCE_FOIL);
    return atan((double)push.force[0] / push.force[2]) / DEGREE;
}

TEST_LOOP(a_rudder_swings_in_its_stated_time_at_any_tick_rate, 3)
{
    tank t = tank_at_rate(tick_rates[_i], CALM,
                          BLOCK "foils: [{at: [0, -3, 0], area: 1, steer: 35, steer_time: 14}]");
    t.state.velocity[0] = 5;
    /* The control, the seconds that follow, and the degrees then. */
    static const double steps[][3] = {{1, 2, 5},   {1, 11, 32.5}, {1, 3, 35},
                                      {-1, 4, 25}, {-1, 20, -25}, {-1, 9, -35}};
    for (int i = 0; i < 6; i++) {
        t.state.controls.axes[SW_AXIS_RUDDER] = (int8_t)(steps[i][0] * SW_AXIS_FULL);
        hold(&t, steps[i][1]);
        ASSERT_NEAR(rudder_degrees(&t), steps[i][2], 1e-3);
    }
    tank_close(&t);
}

TEST_LOOP(a_pod_swings_the_short_way_round_at_any_tick_rate, 3)
{
    tank t =
        tank_at_rate(tick_rates[_i], CALM,
                     BLOCK "channels: [{name: pod, kind: angle}], propellers: [{at: [0, -3, 0],"
                           " thrust: 1000, steer_control: pod, steer_time: 18}]");
    t.state.controls.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL;
    /* The control, the seconds that follow, and the degrees then. */
    static const double steps[][3] = {{135, 3, 30},    {135, 12, 135}, {-135, 6, -165},
                                      {-135, 4, -135}, {90, 5, 175},   {180, 1, 180}};
    for (int i = 0; i < 6; i++) {
        set_channel(&t, 0, steps[i][0]);
        hold(&t, steps[i][1]);
        const sw_load push = tank_force(&t, SW_FORCE_PROPELLER);
        const double angle = atan2(-(double)push.force[2], (double)push.force[0]) / DEGREE;
        ASSERT_NEAR(remainder(angle - steps[i][2], 360), 0, 1e-3);
    }
    tank_close(&t);
}

TEST(a_button_works_a_part_while_it_is_down)
{
    tank t = tank_open(CALM, BLOCK "channels: [{name: boost, kind: button}], "
                                   "propellers: [{at: [0, -3, 0], thrust: 1000, control: boost}]");
    for (uint16_t count = 0; count < 5; count++) {
        t.extension.gear.channels[0] = count;
        ASSERT_NEAR(thrust(&t), count % 2 * 1000, 0.01);
    }
    tank_close(&t);
}

TEST(presses_are_counted_across_the_wrap)
{
    ck_assert_int_eq(sw_button_presses(0, 1), 1);
    ck_assert_int_eq(sw_button_presses(1, 2), 0);
    ck_assert_int_eq(sw_button_presses(1, 6), 2);
    ck_assert_int_eq(sw_button_presses(65535, 0), 0);
    ck_assert_int_eq(sw_button_presses(65534, 3), 3);
    ck_assert_int_eq(sw_count_after_presses(65535, 2, true), 3);
    ck_assert_int_eq(sw_count_after_presses(65535, 0, false), 0);
}

TEST(gear_is_unpacked_as_it_was_packed_and_refused_out_of_range)
{
    sw_gear gear = {.channels = {[0] = 1, [31] = 65535},
                    .engines = {[15] = -SW_GEAR_FULL},
                    .sails = {[3] = 77},
                    .propeller_angles = {[1] = -5},
                    .foil_angles = {[15] = SW_GEAR_FULL}};
    uint8_t bytes[SW_GEAR_MAX_BYTES] = {0};
    sw_gear read = {0};
    sw_reader reader = {.bytes = bytes, .size = sw_gear_pack(&gear, bytes)};
    sw_gear_unpack(&reader, &read);
    ck_assert(!reader.failed && reader.at == 32 && reader.size == 32);
    ck_assert(memcmp(&read, &gear, sizeof gear) == 0);
    gear.sails[3] = -1;
    reader = (sw_reader){.bytes = bytes, .size = sw_gear_pack(&gear, bytes)};
    sw_gear_unpack(&reader, &read);
    ck_assert(reader.failed);
}
