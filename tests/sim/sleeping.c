/* Bodies at rest out of the water sleep, and wake when anything should move them. */
#include "tests/sim/measure.h"

#define QUAY_AND_CRATES                                                                            \
    "models: {quay: {shapes: [{box: [20, 1, 20]}]}, crate: {shapes: [{box: 1}], mass: 500}}\n"     \
    "bodies:\n"                                                                                    \
    "- {name: quay, model: quay, motion: static, at: [0, -0.5, 0]}\n"                              \
    "- {name: lower, model: crate, at: [0, 0.55, 0], rotation: [0.01, 0.2, 0, 1]}\n"               \
    "- {name: upper, model: crate, at: [0.1, 1.65, 0]}\n"

static bool is_still(const sw_sim *sim, const char *name)
{
    const sw_body_state state = state_of(sim, name);
    return speed_of(sim, name) == 0.0 && sw_v3_length(sw_v3_loadf(state.spin)) == 0.0;
}

static void check_asleep(sw_sim *sim, const char *name)
{
    REQUIRE(is_still(sim, name), "%s moves at %g m/s", name, speed_of(sim, name));
    const sw_body_state before = state_of(sim, name);
    run_seconds(sim, 1.0);
    const sw_body_state after = state_of(sim, name);
    ck_assert_mem_eq(&before, &after, sizeof before);
}

/* Two crates, one on the other, which have fallen asleep on a quay. It takes 7 s. */
static sw_sim *sleeping_stack(int tick_rate, const char *more)
{
    sw_sim *sim = sim_of("tick_rate: %d\n" QUAY_AND_CRATES "%s", tick_rate, more);
    run_seconds(sim, 5.0);
    check_asleep(sim, "lower");
    check_asleep(sim, "upper");
    return sim;
}

TEST_LOOP(bodies_at_rest_stop_exactly_and_keep_their_bits, TICK_RATE_COUNT)
{
    sw_sim *sim = sleeping_stack(tick_rates[_i], "");
    const sw_body_state before = state_of(sim, "upper");
    run_seconds(sim, 30.0);
    const sw_body_state after = state_of(sim, "upper");
    ck_assert_mem_eq(&before, &after, sizeof before);
    ASSERT_NEAR(after.position[1], 1.5, 0.005);
    sw_sim_destroy(sim);
}

static double gentle_slope(double u, double v)
{
    return (u + v) / 2.0;
}

TEST(crate_sleeps_on_a_slope_and_a_ball_rolls_on)
{
    write_heightmap("slope.r16", 2, gentle_slope);
    sw_sim *sim = sim_of("terrain: {heightmap: slope.r16, min: [-50, -1, -50], max: [50, 1, 50]}\n"
                         "models: {" CRATE ", ball: {shapes: [{sphere: 0.5}]}}\n"
                         "bodies: [{name: crate, model: crate, at: [10, 0.52, -10]},"
                         " {name: ball, model: ball, at: [0, 0.5, 0]}]");
    run_seconds(sim, 5.0);
    check_asleep(sim, "crate");
    const double resistance = 0.007 * sqrt(0.6 * 0.8);
    ASSERT_NEAR(speed_of(sim, "ball"), 5.0 / 7.0 * GRAVITY * (hypot(0.01, 0.01) - resistance) * 6.0,
                0.03);
    sw_sim_destroy(sim);
}

TEST_LOOP(pushed_body_wakes_slides_and_sleeps_again, TICK_RATE_COUNT)
{
    sw_sim *sim = sleeping_stack(tick_rates[_i], "- {name: lone, model: crate, at: [5, 0.5, 5]}");
    check_asleep(sim, "lone");
    sw_command push = command_for(sim, SW_COMMAND_IMPULSE, "lone");
    push.as.push.linear[0] = 500.0f * 3.0f;
    give(sim, &push);
    run_seconds(sim, 5.0);
    ASSERT_NEAR(position_of(sim, "lone").x, 5.0 + 9.0 / (2.0 * 0.6 * GRAVITY), 0.08);
    check_asleep(sim, "lone");
    sw_sim_destroy(sim);
}

/* Without friction and bounce, two equal masses go on at half the speed. */
TEST_LOOP(sleeping_body_that_is_hit_takes_its_share_of_the_momentum, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nmodels: {quay: {shapes: [{box: [40, 1, 40]}]},"
                         " puck: {shapes: [{box: [1, 0.4, 1]}], mass: 50, friction: 0}}\n"
                         "bodies: [{model: quay, motion: static, at: [0, -0.5, 0]},"
                         " {name: hit, model: puck, at: [0, 0.2, 0]}]",
                         tick_rates[_i]);
    run_seconds(sim, 5.0);
    check_asleep(sim, "hit");
    sw_command spawn = spawn_command("puck", "hitter", (sw_v3){-3.3, 0.2, 0.0});
    spawn.as.spawn.velocity[0] = 10.0f;
    give(sim, &spawn);
    run_seconds(sim, 0.5);
    ASSERT_NEAR(velocity_of(sim, "hit").x, 5.0, 0.1);
    ASSERT_NEAR(velocity_of(sim, "hitter").x, 5.0, 0.1);
    sw_sim_destroy(sim);
}

static sw_command take_away(const sw_sim *sim, int way, const char *name)
{
    static const sw_command_kind kinds[] = {SW_COMMAND_REMOVE, SW_COMMAND_MOTION, SW_COMMAND_PLACE};
    sw_command command = command_for(sim, kinds[way], name);
    if (command.kind == SW_COMMAND_MOTION) {
        command.as.motion = SW_MOTION_DISABLED;
    } else if (command.kind == SW_COMMAND_PLACE) {
        command.as.place.set = SW_PLACE_POSITION;
        command.as.place.position[0] = 100.0;
        command.as.place.teleport = true;
    }
    return command;
}

/* The quay or the lower crate is removed, disabled or teleported. */
TEST_LOOP(sleeping_body_falls_at_once_when_its_support_goes, 6)
{
    sw_sim *sim = sleeping_stack(60, "");
    const sw_command command = take_away(sim, _i / 2, _i % 2 ? "lower" : "quay");
    give(sim, &command);
    run_seconds(sim, 0.3);
    ASSERT_NEAR(velocity_of(sim, "upper").y, -GRAVITY * 0.3, 1.1 * GRAVITY / 60.0);
    sw_sim_destroy(sim);
}

/* The last is slower than anything that is at rest need be. */
static const sw_v3 quay_velocities[] = {
    {0.3, 0.0, 0.0}, {0.0, 0.3, 0.0}, {0.0, -0.3, 0.0}, {0.004, -0.004, 0.0}};

TEST_LOOP(sleeping_bodies_follow_a_support_that_starts_to_move, 4)
{
    sw_sim *sim = sleeping_stack(60, "");
    const sw_v3 before = position_on(sim, "upper", "quay");
    sw_command command = command_for(sim, SW_COMMAND_MOTION, "quay");
    command.as.motion = SW_MOTION_KINEMATIC;
    carry_out(sim, &command);
    run_seconds(sim, 3.0);
    command = command_for(sim, SW_COMMAND_PLACE, "quay");
    command.as.place.set = SW_PLACE_VELOCITY;
    sw_v3_storef(quay_velocities[_i], command.as.place.velocity);
    carry_out(sim, &command);
    run_seconds(sim, 15.0);
    ASSERT_NEAR(sw_v3_distance(position_on(sim, "upper", "quay"), before), 0.0, 0.03);
    sw_sim_destroy(sim);
}

TEST(sleeping_body_rises_when_its_gravity_is_reversed)
{
    sw_sim *sim = sleeping_stack(60, "");
    sw_command command = command_for(sim, SW_COMMAND_GRAVITY_SCALE, "upper");
    command.as.value = -1.0f;
    give(sim, &command);
    run_seconds(sim, 0.5);
    ASSERT_NEAR(velocity_of(sim, "upper").y, GRAVITY * 0.5, 0.05);
    sw_sim_destroy(sim);
}

TEST(hanging_body_sleeps_and_falls_when_its_joint_is_undone)
{
    sw_sim *sim = sim_of("models: {" CRATE "}\nbodies: [{name: lamp, model: crate}]\n"
                         "joints: [{kind: ball, between: [lamp], at: [0, 2, 0]}]");
    run_seconds(sim, 5.0);
    check_asleep(sim, "lamp");
    sw_command command = sw_command_default(SW_COMMAND_UNJOIN);
    command.as.joint_id = joint_at(sim, 0).id;
    give(sim, &command);
    run_seconds(sim, 0.5);
    ASSERT_NEAR(velocity_of(sim, "lamp").y, -GRAVITY * 0.5, 0.05);
    sw_sim_destroy(sim);
}

TEST_LOOP(sleeping_body_floats_off_when_the_water_rises_to_it, TICK_RATE_COUNT)
{
    const int rate = tick_rates[_i];
    sw_sim *sim = sim_of("tick_rate: %d\nwater: [{name: ocean, kind: ocean, level: -3}]\n"
                         "levels: [{tick: %d, water: ocean, level: 1, over: 6}]\n"
                         "models: {quay: {shapes: [{box: [20, 1, 20]}]},"
                         " tray: {shapes: [{box: [2, 0.4, 2]}], density: 0.5}}\n"
                         "bodies: [{model: quay, motion: static, at: [0, -0.5, 0]},"
                         " {name: tray, model: tray, at: [0, 0.2, 0]}]",
                         rate, 6 * rate);
    run_seconds(sim, 5.0);
    check_asleep(sim, "tray");
    run_seconds(sim, 16.0);
    ASSERT_NEAR(position_of(sim, "tray").y, 1.0, 0.005);
    sw_sim_destroy(sim);
}

/* After a long calm the level creeps up, far more slowly than a body that may sleep moves. */
TEST(bodies_afloat_and_their_cargo_never_sleep)
{
    sw_sim *sim = sim_of(CALM "levels: [{tick: 1200, water: ocean, level: 0.02, over: 40}]\n"
                              "models: {" BARGE ", load: {shapes: [{box: 1}], mass: 2000}}\n"
                              "bodies: [{name: empty, model: barge, at: [0, 0.375, 30]},"
                              " {name: laden, model: barge, at: [0, 0.3125, 0]},"
                              " {name: load, model: load, at: [0, 1.3125, 0]}]");
    run_seconds(sim, 20.0);
    for (int second = 0; second < 40; second++) {
        run_seconds(sim, 1.0);
        sw_sample water;
        sw_water_columns(sw_world_water(sw_sim_world(sim)), (sw_time){.tick = sw_sim_tick(sim)}, 0,
                         (const double[2]){0.0, 0.0}, 1, &water);
        ASSERT_NEAR(position_of(sim, "empty").y, water.height + 0.375, 0.001);
        ASSERT_NEAR(position_of(sim, "laden").y, water.height + 0.3125, 0.001);
        ASSERT_NEAR(position_on(sim, "load", "laden").y, 1.0, 0.002);
    }
    ASSERT_NEAR(position_of(sim, "empty").y, 0.395, 0.001);
    sw_sim_destroy(sim);
}
