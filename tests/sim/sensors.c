/* Sensors report what enters and leaves them, and push nothing. */
#include "tests/sim/event_log.h"
#include "tests/support/vectors.h"

/* The gate fills x from 4.5 to 5.5. */
#define GATE_MODEL "gate: {shapes: [{box: [1, 6, 6], sensor: true}]}"
#define GATE "{name: gate, model: gate, motion: static, at: [5, 0, 0]}"
#define BALL_MODEL "ball: {shapes: [{sphere: 0.25}], mass: 2}"

/* Checks that the visitor entered the gate's sensor and left it, in the ticks of those times. */
static void assert_visit(const sw_sim *sim, const event_log *log, const char *visitor, double from,
                         double until)
{
    const sw_body_id id = id_of(sim, visitor);
    const double rate = sw_world_tick_rate(sw_sim_world(sim));
    const logged_event enter = only_logged(log, SW_EVENT_SENSOR_ENTER, id);
    const logged_event leave = only_logged(log, SW_EVENT_SENSOR_EXIT, id);
    ck_assert(enter.bodies[0] == id_of(sim, "gate") && enter.bodies[1] == id);
    ck_assert(leave.bodies[0] == id_of(sim, "gate") && leave.bodies[1] == id);
    ck_assert_uint_eq(enter.tick, (uint64_t)ceil(from * rate));
    ck_assert_uint_eq(leave.tick, (uint64_t)ceil(until * rate));
}

TEST_LOOP(ball_enters_and_leaves_a_gate_and_keeps_its_path, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nmodels: {" GATE_MODEL ", " BALL_MODEL "}\nbodies:\n"
                         "- " GATE "\n"
                         "- {name: ball, model: ball, at: [0, 1, 2], velocity: [7, 0, 0],"
                         " gravity_scale: 0}\n"
                         "- {name: wide, model: ball, at: [0, 1, 3.3], velocity: [7, 0, 0],"
                         " gravity_scale: 0}",
                         tick_rates[_i]);
    event_log log = {0};
    log_seconds(&log, sim, 1.5);
    ck_assert_int_eq(log.count, 2);
    assert_visit(sim, &log, "ball", 4.25 / 7.0, 5.76 / 7.0);
    ASSERT_WITHIN(0.002, log.at[0].position, (sw_v3){4.5, 1.0, 2.0});
    ASSERT_WITHIN(0.002, log.at[0].local_points[0], (sw_v3){-0.5, 1.0, 2.0});
    ASSERT_WITHIN(0.002, log.at[0].local_points[1], (sw_v3){0.25, 0.0, 0.0});
    ASSERT_WITHIN(1e-3, log.at[0].normal, (sw_v3){1.0, 0.0, 0.0});
    ASSERT_NEAR(log.at[0].speed, 7.0, 0.01);
    ASSERT_NEAR(log.at[0].impulse, 0.0, 0.0);
    ASSERT_NEAR(position_of(sim, "ball").x, position_of(sim, "wide").x, 0.0);
    sw_sim_destroy(sim);
}

TEST_LOOP(shot_that_crosses_a_thin_sensor_within_a_tick_enters_and_leaves, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\n"
                         "models: {gate: {shapes: [{box: [0.02, 6, 6], sensor: true}]},"
                         " shot: {shapes: [{sphere: 0.02}], mass: 1}}\nbodies:\n- " GATE "\n"
                         "- {name: shot, model: shot, velocity: [500, 0, 0], gravity_scale: 0}\n"
                         "- {model: shot, at: [0, 3.1, 0], velocity: [500, 0, 0],"
                         " gravity_scale: 0}",
                         tick_rates[_i]);
    event_log log = {0};
    log_seconds(&log, sim, 0.2);
    ck_assert_int_eq(log.count, 2);
    ck_assert_int_eq(log.at[0].kind, SW_EVENT_SENSOR_ENTER);
    assert_visit(sim, &log, "shot", 0.01, 0.01);
    ASSERT_WITHIN(0.002, log.at[0].position, (sw_v3){4.99, 0.0, 0.0});
    sw_sim_destroy(sim);
}

TEST_LOOP(moving_sensor_feels_a_sleeping_body_and_leaves_it_asleep, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nmodels: {" GATE_MODEL ", " CRATE ","
                         " quay: {shapes: [{box: [4, 1, 4]}]}}\nbodies:\n"
                         "- {model: quay, motion: static, at: [0, -0.5, 0]}\n"
                         "- {name: crate, model: crate, at: [0, 0.5, 0]}\n"
                         "- {name: gate, model: gate, motion: kinematic, at: [-15.1, 3.5, 0],"
                         " velocity: [7, 0, 0]}",
                         tick_rates[_i]);
    run_seconds(sim, 1.5);
    const sw_v3 asleep = position_of(sim, "crate");
    event_log log = {0};
    log_seconds(&log, sim, 1.5);
    ck_assert_int_eq(log.count, 2);
    assert_visit(sim, &log, "crate", 14.1 / 7.0, 16.11 / 7.0);
    ASSERT_WITHIN(0.0, position_of(sim, "crate"), asleep);
    sw_sim_destroy(sim);
}

TEST_LOOP(body_with_no_shape_is_felt_as_a_point, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nmodels: {" GATE_MODEL ","
                         " mote: {pontoons: [{at: [0, 0, 0], radius: 0.5}], mass: 5}}\nbodies:\n"
                         "- " GATE "\n"
                         "- {name: mote, model: mote, velocity: [7, 0, 0], gravity_scale: 0}\n"
                         "- {model: mote, at: [0, 0, 3.1], velocity: [7, 0, 0], gravity_scale: 0}",
                         tick_rates[_i]);
    event_log log = {0};
    log_seconds(&log, sim, 1.5);
    ck_assert_int_eq(log.count, 2);
    assert_visit(sim, &log, "mote", 4.5 / 7.0, 5.51 / 7.0);
    sw_sim_destroy(sim);
}

TEST_LOOP(rider_is_felt_as_its_deck_carries_it_through, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nmodels: {" GATE_MODEL ", " BALL_MODEL ", " BARGE "}\n"
                         "bodies:\n- " GATE "\n"
                         "- {name: deck, model: barge, motion: kinematic, at: [0, -4, 0],"
                         " velocity: [7, 0, 0]}\n"
                         "- {name: lookout, model: ball, at: [0, -2, 0], carrier: deck}",
                         tick_rates[_i]);
    event_log log = {0};
    log_seconds(&log, sim, 1.5);
    ck_assert_int_eq(log.count, 2);
    assert_visit(sim, &log, "lookout", 4.25 / 7.0, 5.76 / 7.0);
    sw_sim_destroy(sim);
}

TEST(sensor_feels_only_the_layers_that_it_would_collide_with)
{
    sw_sim *sim =
        sim_of("models:\n"
               "  gate: {shapes: [{box: [1, 6, 6], sensor: true}], layers: 4, mask: [1, 2]}\n"
               "  boat: {shapes: [{sphere: 0.25}], layers: 2}\n"
               "  gull: {shapes: [{sphere: 0.25}], layers: 3}\n"
               "  spy: {shapes: [{sphere: 0.25}], layers: 2, mask: {except: [4]}}\n"
               "bodies:\n- " GATE "\n"
               "- {name: boat, model: boat, velocity: [7, 0, 0], gravity_scale: 0}\n"
               "- {model: gull, at: [0, 1, 0], velocity: [7, 0, 0], gravity_scale: 0}\n"
               "- {model: spy, at: [0, 2, 0], velocity: [7, 0, 0], gravity_scale: 0}");
    event_log log = {0};
    log_seconds(&log, sim, 1.5);
    ck_assert_int_eq(log.count, 2);
    assert_visit(sim, &log, "boat", 4.25 / 7.0, 5.76 / 7.0);
    sw_sim_destroy(sim);
}

TEST(model_senses_with_its_sensor_and_blocks_with_its_solid_shape)
{
    sw_sim *sim = sim_of("models: {" BALL_MODEL ", mine: {shapes: [{sphere: 0.5},"
                         " {sphere: 2, sensor: true}]}}\n"
                         "bodies: [{model: mine, motion: static, at: [5, 0, 0]},"
                         " {name: ball, model: ball, velocity: [7, 0, 0], gravity_scale: 0}]");
    const sw_body_id ball = id_of(sim, "ball");
    event_log log = {0};
    log_seconds(&log, sim, 2.0);
    ck_assert_int_eq(log.count, 2);
    ASSERT_NEAR(only_logged(&log, SW_EVENT_SENSOR_ENTER, ball).position.x, 3.0, 0.002);
    ASSERT_NEAR(only_logged(&log, SW_EVENT_CONTACT, ball).position.x, 4.5, 0.005);
    ASSERT_NEAR(position_of(sim, "ball").x, 4.25, 0.005);
    sw_sim_destroy(sim);
}

TEST_LOOP(body_that_starts_inside_enters_once_and_leaves_when_either_is_removed, 2)
{
    sw_sim *sim = sim_of("models: {" GATE_MODEL ", " BALL_MODEL "}\nbodies: [" GATE ","
                         " {name: ball, model: ball, at: [5, 0, 0], gravity_scale: 0}]");
    const sw_body_id ball = id_of(sim, "ball");
    event_log log = {0};
    log_ticks(&log, sim, 100);
    const sw_command removal = command_for(sim, SW_COMMAND_REMOVE, _i ? "gate" : "ball");
    give(sim, &removal);
    log_ticks(&log, sim, 10);
    ck_assert_uint_eq(only_logged(&log, SW_EVENT_SENSOR_ENTER, ball).tick, 1);
    ck_assert_uint_eq(only_logged(&log, SW_EVENT_SENSOR_EXIT, ball).tick, 101);
    sw_sim_destroy(sim);
}

TEST(teleport_across_a_sensor_does_not_pass_through_it)
{
    sw_sim *sim = sim_of("models: {" GATE_MODEL ", " BALL_MODEL "}\nbodies: [" GATE ","
                         " {name: ball, model: ball, at: [4, 0, 0], gravity_scale: 0}]");
    sw_command jump = command_for(sim, SW_COMMAND_PLACE, "ball");
    jump.as.place = (sw_place){.position = {6, 0, 0}, .set = SW_PLACE_POSITION, .teleport = true};
    event_log log = {0};
    give(sim, &jump);
    log_ticks(&log, sim, 5);
    ck_assert_int_eq(log.count, 0);
    jump.as.place.position[0] = 5.0;
    give(sim, &jump);
    log_ticks(&log, sim, 5);
    ck_assert_uint_eq(only_logged(&log, SW_EVENT_SENSOR_ENTER, jump.body).tick, 6);
    sw_sim_destroy(sim);
}

/* Left alone, the puck would not move, so the broad phase sees no reason to pair it with the gate.
 */
TEST_LOOP(body_that_is_knocked_through_a_sensor_is_felt, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nmodels:\n"
                         "  gate: {shapes: [{box: [0.02, 0.2, 0.2], sensor: true}], mask: 1}\n"
                         "  bat: {shapes: [{sphere: 0.1}], mass: 100, restitution: 1}\n"
                         "  puck: {shapes: [{sphere: 0.1}], mass: 1, restitution: 1, layers: 1}\n"
                         "bodies:\n- " GATE "\n"
                         "- {name: puck, model: puck, at: [4.4, 0, 0], gravity_scale: 0}\n"
                         "- {model: bat, at: [4.1, 0, 0], velocity: [100, 0, 0], gravity_scale: 0}",
                         tick_rates[_i]);
    event_log log = {0};
    log_seconds(&log, sim, 0.2);
    ck_assert_int_eq(count_logged(&log, SW_EVENT_SENSOR_ENTER, id_of(sim, "puck")), 1);
    ck_assert_int_eq(count_logged(&log, SW_EVENT_SENSOR_EXIT, id_of(sim, "puck")), 1);
    sw_sim_destroy(sim);
}

/* The ball meets the floor in the middle of a tick. The chord of that tick misses the sensor that
 * it passes through, and crosses one that it does not. */
TEST(bounce_within_a_tick_is_followed_along_its_path)
{
    sw_sim *sim = sim_of("tick_rate: 20\nmodels:\n"
                         "  floor: {shapes: [{box: [40, 1, 40]}], restitution: 1, friction: 0}\n"
                         "  spot: {shapes: [{sphere: 0.1, sensor: true}], mask: 1}\n"
                         "  ball: {shapes: [{sphere: 0.1}], restitution: 1, layers: 1}\n"
                         "bodies:\n"
                         "- {model: floor, motion: static, at: [0, -0.5, 0]}\n"
                         "- {name: low, model: spot, motion: static, at: [1, 0.2, 0]}\n"
                         "- {name: high, model: spot, motion: static, at: [1, 1.1, 0]}\n"
                         "- {model: ball, at: [0, 1.1, 0], velocity: [40, -40, 0],"
                         " gravity_scale: 0}");
    event_log log = {0};
    log_ticks(&log, sim, 3);
    ck_assert_int_eq(count_logged(&log, SW_EVENT_SENSOR_ENTER, id_of(sim, "low")), 1);
    ck_assert_int_eq(count_logged(&log, SW_EVENT_SENSOR_ENTER, id_of(sim, "high")), 0);
    sw_sim_destroy(sim);
}
