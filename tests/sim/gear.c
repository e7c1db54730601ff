/* Channels by command, and what gear adds to the hash and to a checkpoint. */
#include <stdlib.h>

#include "tests/sim/flooded.h"

#define HULL "shapes: [{box: [6, 1, 2]}], mass: 3000, center_of_mass: [0, -0.4, 0]"
#define YAWL                                                                                       \
    "  yawl: {" HULL ",\n"                                                                         \
    "    channels: [{name: engine}, {name: pod, kind: angle, start: -90},"                         \
    " {name: fire, kind: button}, {name: main, start: 0.5}],\n"                                    \
    "    propellers: [{at: [-3, -0.7, 0], power: 5000, spool: 2, control: engine,"                 \
    " steer_control: pod, steer_time: 9}],\n"                                                      \
    "    sails: [{at: [0, 2, 0], area: 8, hoist: {control: main, time: 4}}]}\n"

enum { ENGINE, POD, FIRE, MAIN };

static sw_world *yawl_world(const char *keys)
{
    return test_world(SWELL "wind: {speed: 5, direction: 70}\nmodels:\n" YAWL "  bare: {" HULL "}\n"
                            "  other: {" HULL ", channels: [{name: main}, {name: fire},"
                            " {name: pod, kind: angle}, {name: lamp, start: 1}]}\n"
                            "  " BARGE "\n"
                            "bodies:\n- {name: boat, model: yawl%s}\n"
                            "- {name: barge, model: barge, at: [0, 0.4, 30]}",
                      keys);
}

static sw_sim *yawl(const char *keys)
{
    return sim_on_threads(yawl_world(keys), 1);
}

static sw_command channel_command(const sw_sim *sim, uint32_t index, int32_t value)
{
    sw_command command = command_for(sim, SW_COMMAND_CHANNELS, "boat");
    for (command.as.channels.count = 0; command.as.channels.count < index;) {
        command.as.channels.values[command.as.channels.count++] = SW_CHANNEL_KEEP;
    }
    command.as.channels.values[command.as.channels.count++] = value;
    return command;
}

/* Takes a step. */
static void set_channel(sw_sim *sim, uint32_t index, int32_t value)
{
    const sw_command command = channel_command(sim, index, value);
    carry_out(sim, &command);
}

static int32_t channel(const sw_sim *sim, uint32_t index)
{
    return detail_of(sim, "boat").channels[index].value;
}

TEST(a_body_starts_with_its_gear_where_its_channels_ask)
{
    sw_sim *sim = yawl(", channels: {engine: -1, fire: 1}");
    sw_body_detail detail = detail_of(sim, "boat");
    ck_assert_uint_eq(detail.channel_count, 4);
    ck_assert_str_eq(detail.channels[POD].name, "pod");
    ck_assert(channel(sim, POD) == -16384 && channel(sim, FIRE) == 1);
    ASSERT_NEAR(detail.throttles[0], -1, 0);
    ASSERT_NEAR(detail.propeller_angles[0], -90, 0);
    ASSERT_NEAR(detail.sails[0], 0.5, 1e-4);

    const sw_command spawn = spawn_command("yawl", "second", (sw_v3){50, 0, 0});
    carry_out(sim, &spawn);
    detail = detail_of(sim, "second");
    ASSERT_NEAR(detail.throttles[0], 0, 0);
    ASSERT_NEAR(detail.sails[0], 0.5, 1e-4);
    sw_sim_destroy(sim);
}

TEST(a_command_sets_only_the_channels_that_it_gives)
{
    sw_sim *sim = yawl("");
    set_channel(sim, MAIN, 7);
    set_channel(sim, POD, SW_CHANNEL_TURN + 40000);
    set_axis(sim, "boat", SW_AXIS_RUDDER, 5);
    run_ticks(sim, 1);
    ck_assert(channel(sim, ENGINE) == 0 && channel(sim, MAIN) == 7);
    ck_assert_int_eq(channel(sim, POD), 40000 - SW_CHANNEL_TURN);
    sw_sim_destroy(sim);
}

TEST(a_buttons_count_wraps_and_never_goes_back)
{
    sw_sim *sim = yawl("");
    static const int32_t counts[][2] = {{5, 5},         {3, 5},         {5, 5}, {30000, 30000},
                                        {60000, 60000}, {59999, 60000}, {2, 2}, {65535, 2}};
    for (int i = 0; i < 8; i++) {
        set_channel(sim, FIRE, counts[i][0]);
        ck_assert_int_eq(channel(sim, FIRE), counts[i][1]);
    }
    sw_sim_destroy(sim);
}

TEST(a_refused_command_sets_no_channel)
{
    sw_sim *sim = yawl("");
    sw_command command = channel_command(sim, MAIN, SW_CHANNEL_FULL + 1);
    command.as.channels.values[ENGINE] = 9;
    ASSERT_FAILS(try_command(sim, &command, &error), SW_INVALID, "\"main\" is 32768; an axis runs");
    command.as.channels.values[MAIN] = 0;
    command.as.channels.count = 5;
    ASSERT_FAILS(try_command(sim, &command, &error), SW_INVALID,
                 "5 were given, and the body's model has 4");
    command.as.channels.count = UINT32_MAX;
    ASSERT_FAILS(try_command(sim, &command, &error), SW_LIMIT, "more than the limit of 32");
    command.as.channels.count = 1;
    command.body = id_of(sim, "barge");
    ASSERT_FAILS(try_command(sim, &command, &error), SW_INVALID, "the body's model has 0");
    ck_assert_int_eq(channel(sim, ENGINE), 0);
    sw_sim_destroy(sim);
}

TEST_LOOP(gear_works_unless_its_body_is_disabled, 5)
{
    static const char *const keys[] = {"", ", motion: static", ", motion: kinematic",
                                       ", at: [0, 1.5, 30], carrier: barge", ", motion: disabled"};
    sw_sim *sim = yawl(keys[_i]);
    set_channel(sim, ENGINE, SW_CHANNEL_FULL);
    run_ticks(sim, 59);
    ASSERT_NEAR(detail_of(sim, "boat").throttles[0], _i < 4 ? 0.5 : 0, 1e-6);
    sw_sim_destroy(sim);
}

TEST(an_engine_spools_on_a_boat_that_was_asleep_ashore)
{
    sw_sim *sim =
        sim_of("models: {quay: {shapes: [{box: [20, 1, 20]}]}, launch: {" HULL ","
               " channels: [{name: engine}],"
               " propellers: [{at: [-3, 0, 0], power: 900, spool: 5, control: engine}]}}\n"
               "bodies: [{model: quay, motion: static},"
               " {name: boat, model: launch, at: [0, 1, 0]}]");
    run_seconds(sim, 5.0);
    ASSERT_NEAR(speed_of(sim, "boat"), 0, 0);
    set_channel(sim, ENGINE, SW_CHANNEL_FULL);
    run_seconds(sim, 5.0);
    ASSERT_NEAR(detail_of(sim, "boat").throttles[0], 1, 0);
    sw_sim_destroy(sim);
}

TEST(pumps_and_ballast_follow_named_channels)
{
    sw_sim *sim =
        sim_of(CALM "models: {barge: {" BOX_BARGE ",\n"
                    " channels: [{name: tank}, {name: pump, kind: button}],\n"
                    " interiors: [{" MIDSHIP_HOLD ", pumps: [{rate: 0.5, control: pump}],"
                    " ballast: {rate: 4, control: tank}}]}}\n"
                    "bodies: [{name: boat, model: barge, at: [0, 1, 0], motion: static}]");
    const sw_command fill = channel_command(sim, 0, 8192);
    give(sim, &fill);
    ck_assert_int_eq(count_events_for(sim, 5.0, SW_EVENT_FLOODING), 0);
    ASSERT_NEAR(water_in(sim, "boat", 0), 5.0, 1e-3);
    sw_command drain = channel_command(sim, 1, 1);
    drain.as.channels.values[0] = 0;
    give(sim, &drain);
    run_seconds(sim, 4.0);
    set_channel(sim, 1, 2);
    run_seconds(sim, 1.0);
    ASSERT_NEAR(water_in(sim, "boat", 0), 3.0, 1e-3);
    sw_sim_destroy(sim);
}

static void change_model(sw_sim *sim, const char *model)
{
    sw_command command = command_for(sim, SW_COMMAND_MODEL, "boat");
    set_name(command.as.name, model);
    carry_out(sim, &command);
}

TEST(another_model_keeps_the_channels_of_the_same_name_and_kind)
{
    sw_sim *sim = yawl(", channels: {engine: 1, pod: 45, fire: 1, main: -1}");
    change_model(sim, "other");
    static const int32_t kept[] = {-SW_CHANNEL_FULL, 0, 8192, SW_CHANNEL_FULL};
    for (uint32_t i = 0; i < 4; i++) {
        ck_assert_int_eq(channel(sim, i), kept[i]);
    }
    change_model(sim, "bare");
    ck_assert_uint_eq(detail_of(sim, "boat").channel_count, 0);
    change_model(sim, "yawl");
    ck_assert(channel(sim, ENGINE) == 0 && channel(sim, POD) == -16384);
    sw_sim_destroy(sim);
}

TEST(a_rudder_keeps_its_angle_under_another_model_as_far_as_that_allows)
{
    static const char rudder[] = HULL ", foils: [{at: [-3, -0.7, 0], area: 0.2";
    sw_sim *sim = sim_of(CALM "models: {prompt: {%s, steer: 20}]},"
                              " wide: {%s, steer: 40, steer_time: 3600}]},"
                              " narrow: {%s, steer: -10, steer_time: 3600}]}}\n"
                              "bodies: [{name: boat, model: prompt, controls: {rudder: 1}}]",
                         rudder, rudder, rudder);
    change_model(sim, "wide");
    ASSERT_NEAR(detail_of(sim, "boat").foil_angles[0], 20, 0.001);
    change_model(sim, "narrow");
    ASSERT_NEAR(detail_of(sim, "boat").foil_angles[0], 10, 0.001);
    sw_sim_destroy(sim);
}

TEST(a_channel_that_works_no_part_is_hashed)
{
    sw_sim *sims[] = {yawl(""), yawl("")};
    set_channel(sims[0], FIRE, 0);
    run_ticks(sims[1], 1);
    ck_assert_uint_eq(sw_sim_hash(sims[0]), sw_sim_hash(sims[1]));
    set_channel(sims[0], FIRE, 2);
    run_ticks(sims[1], 1);
    ck_assert_uint_ne(sw_sim_hash(sims[0]), sw_sim_hash(sims[1]));
    sw_sim_destroy(sims[0]);
    sw_sim_destroy(sims[1]);
}

TEST(a_boat_with_only_axes_has_no_extension)
{
    sw_sim *sim = sim_of(CALM "models: {launch: {" HULL ", sails: [{at: [0, 2, 0], area: 8}],"
                              " propellers: [{at: [-3, -0.7, 0], power: 5000}]}}\n"
                              "bodies: [{name: boat, model: launch, controls: {throttle: 1}}]");
    run_seconds(sim, 3.0);
    ck_assert_double_gt(velocity_of(sim, "boat").x, 0.5);
    ck_assert_ptr_null(slot_of(sim, "boat").extension);
    sw_sim_destroy(sim);
}

TEST(a_checkpoint_of_gear_in_motion_gives_every_later_hash)
{
    sw_sim *sim = yawl(""), *restored = NULL;
    set_channel(sim, ENGINE, 30000);
    set_channel(sim, MAIN, 0);
    set_channel(sim, FIRE, 3);
    for (int tick = 0; tick < 200; tick++) {
        if (tick % 45 == 0) {
            sw_writer saved = {0};
            sw_sim_save(sim, &saved);
            sw_sim_destroy(restored);
            const sw_sim_def def = sw_sim_def_default();
            ASSERT_OK(
                sw_sim_restore(yawl_world(""), &def, saved.bytes, saved.size, &restored, &error));
            free(saved.bytes);
        }
        run_ticks(sim, 1);
        run_ticks(restored, 1);
        REQUIRE(sw_sim_hash(sim) == sw_sim_hash(restored), "they differ at %d", tick);
    }
    ck_assert_int_eq(channel(restored, FIRE), 3);
    ASSERT_NEAR(detail_of(restored, "boat").sails[0], 0, 0);
    sw_sim_destroy(sim);
    sw_sim_destroy(restored);
}
