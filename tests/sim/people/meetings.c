/* A person among loose things, ropes, sensors and other people. */
#include "tests/sim/people/orders.h"

static const sw_v3 east = {1, 0, 0}, still = {0, 0, 0};

/* The man stands at the origin. `thing` has a model's keys, and `body` those of a body of it. */
static sw_sim *meet(int tick_rate, const char *thing, const char *body)
{
    return sim_of("tick_rate: %d\nmodels: {" SAILOR ", " FLOOR
                  ", thing: {%s}}\nbodies: [" FLOOR_BODY
                  ", " MAN_AT("0, 0.9, 0") ", {name: thing, model: thing, %s}]",
                  tick_rate, thing, body);
}

/* Its 400 N overcome the friction of 68 kg. */
TEST_LOOP(person_pushes_light_things_and_not_heavy_ones, 3 * TICK_RATE_COUNT)
{
    static const char *const crates[] = {"shapes: [{box: 1}], mass: 2",
                                         "shapes: [{box: 1}], mass: 30",
                                         "shapes: [{box: 1}], mass: 200"};
    sw_sim *sim = meet(tick_rates[_i / 3], crates[_i % 3], "at: [2, 0.5, 0]");
    go(sim, east, 4.0);
    const double crate = position_of(sim, "thing").x;
    REQUIRE(_i % 3 == 2 ? crate < 2.05 : crate > 5.5, "it is at x = %g", crate);
    ASSERT_NEAR(crate - sole_of(sim).x, 0.8, 0.03);
    ck_assert_double_lt(top_speed(sim), 1.7);
    sw_sim_destroy(sim);
}

TEST_LOOP(heavy_thing_knocks_a_person_aside_and_a_light_one_bounces_off, 2 * TICK_RATE_COUNT)
{
    const double mass = _i % 2 ? 500 : 0.5;
    sw_sim *sim =
        meet(tick_rates[_i / 2],
             _i % 2 ? "shapes: [{sphere: 0.4}], mass: 500" : "shapes: [{sphere: 0.4}], mass: 0.5",
             "at: [-3, 1, 0], velocity: [10, 0, 0], gravity_scale: 0");
    double fastest = 0.0;
    for (int i = ticks_in(sim, 0.5); i > 0; i--) {
        run_ticks(sim, 1);
        fastest = sw_max(fastest, speed_of(sim, "man"));
        ck_assert_double_gt(sole_of(sim).x - position_of(sim, "thing").x, 0.65);
    }
    ASSERT_NEAR(fastest, 10 * mass / (mass + 80), 0.1);
    sw_sim_destroy(sim);
}

TEST(person_squeezed_against_a_wall_stays_out_of_the_wall)
{
    sw_sim *sim =
        sim_of("models: {" SAILOR ", " FLOOR ", wall: {shapes: [{box: [0.1, 9, 9]}]}}\n"
               "bodies: [" FLOOR_BODY ", " MAN_AT(
                   "0, 0.9, 0") ", {model: wall, at: [2.05, 0, 0],"
                                " motion: static}, {model: wall, at: [-1, 0, 0], motion: kinematic,"
                                " velocity: [2, 0, 0]}]");
    for (int i = 0; i < 240; i++) {
        run_ticks(sim, 1);
        ck_assert(sole_of(sim).x < 1.701 && sole_of(sim).y < 0.01 && speed_of(sim, "man") < 2.01);
    }
    ck_assert(sole_of(sim).x > 1.0);
    sw_sim_destroy(sim);
}

TEST_LOOP(two_people_who_walk_at_each_other_meet_half_way, TICK_RATE_COUNT)
{
    sw_sim *sim =
        meet(tick_rates[_i], "shapes: [{capsule: {radius: 0.3, height: 1.8}}], swimmer: {}",
             "at: [4, 0.9, 0], controls: {move_x: -1}");
    event_log log = {0};
    order(sim, east, 0);
    log_seconds(&log, sim, 3.0);
    ASSERT_WITHIN(0.002, sole_of(sim), (sw_v3){1.7, 0, 0});
    ASSERT_NEAR(position_of(sim, "thing").x, 2.3, 0.002);
    ck_assert_int_eq(count_logged(&log, SW_EVENT_CONTACT, id_of(sim, "man")), 2);
    ck_assert_int_eq(count_logged(&log, SW_EVENT_CONTACT_END, id_of(sim, "man")), 0);
    sw_sim_destroy(sim);
}

TEST(people_who_start_in_one_place_step_apart)
{
    sw_sim *sim = sim_of("models: {" SAILOR ", " FLOOR "}\nbodies: [" FLOOR_BODY "]");
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h"};
    for (size_t i = 0; i < SW_COUNT(names); i++) {
        const sw_command spawn = spawn_command("sailor", names[i], (sw_v3){0, 0.9, 0});
        give(sim, &spawn);
    }
    run_seconds(sim, 3.0);
    for (size_t i = 0; i < SW_COUNT(names); i++) {
        ASSERT_NEAR(position_of(sim, names[i]).y, 0.9, 1e-3);
        ck_assert_double_lt(sw_v3_length(position_of(sim, names[i])), 2.0);
        for (size_t k = 0; k < i; k++) {
            ck_assert_double_gt(
                sw_v3_distance(position_of(sim, names[i]), position_of(sim, names[k])), 0.59);
        }
    }
    sw_sim_destroy(sim);
}

TEST(person_sets_off_a_sensor_and_reports_a_wall_and_a_landing)
{
    sw_sim *sim = meet(60,
                       "shapes: [{box: [1, 3, 3], at: [2, 0, 0], sensor: true},"
                       " {box: [1, 9, 3], at: [5.5, 0, 0]}]",
                       "motion: static");
    run_seconds(sim, 0.5);
    event_log log = {0};
    order(sim, east, 0);
    log_seconds(&log, sim, 4.0);
    const sw_body_id man = id_of(sim, "man");
    ASSERT_NEAR(only_logged(&log, SW_EVENT_SENSOR_ENTER, man).position.x, 1.5, 0.03);
    ck_assert_int_eq(count_logged(&log, SW_EVENT_SENSOR_EXIT, man), 1);
    const logged_event wall = seen_from(only_logged(&log, SW_EVENT_CONTACT, man), man);
    ASSERT_WITHIN(1e-6, wall.normal, sw_v3_negate(east));
    ASSERT_NEAR(wall.position.x, 5.0, 1e-6);
    ASSERT_NEAR(wall.impulse, 80 * 1.5, 0.1);
    log.count = 0;
    order(sim, (sw_v3){0, 1, 0}, 0);
    log_seconds(&log, sim, 1.0);
    ck_assert_int_eq(count_logged(&log, SW_EVENT_CONTACT_END, id_of(sim, "floor")), 1);
    ASSERT_NEAR(only_logged(&log, SW_EVENT_CONTACT, man).speed, sqrt(2 * GRAVITY * 0.6), 0.17);
    sw_sim_destroy(sim);
}

TEST(person_passes_through_what_its_layers_leave_out)
{
    sw_sim *sim = meet(60, "shapes: [{box: 3}], mask: [1]", "at: [3, 0, 0], motion: static");
    run_seconds(sim, 0.2);
    go(sim, east, 4.0);
    ASSERT_WITHIN(0.01, sole_of(sim), (sw_v3){5.925, 0, 0});
    sw_sim_destroy(sim);
}

TEST_LOOP(rope_holds_a_runner_and_lifts_it_off_its_feet, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nmodels: {" SAILOR ", " FLOOR "}\nbodies: [" FLOOR_BODY
                         ", " MAN_AT("0, 0.9, 0") "]\njoints: [{kind: rope, between: [man, world],"
                                                  " at: [0, 0.9, 0], to: [0, 3.9, 0], length: 5}]",
                         tick_rates[_i]);
    order(sim, east, 0);
    run_seconds(sim, 6.0);
    ASSERT_WITHIN(0.1, sole_of(sim), (sw_v3){4, 0, 0});
    sw_command winch = sw_command_default(SW_COMMAND_WINCH);
    winch.as.winch = (sw_winch){.joint = joint_at(sim, 0).id, .length = 2, .speed = 0.5F};
    give(sim, &winch);
    go(sim, still, 10.0);
    ASSERT_NEAR(sw_v3_distance(sole_of(sim), (sw_v3){0, 3, 0}), 2.0, 0.03);
    sw_sim_destroy(sim);
}

TEST(person_amid_more_bodies_than_it_can_heed_keeps_its_floor)
{
    sw_sim *sim = sim_of("models: {" SAILOR ", " FLOOR ", stud: {shapes: [{box: 0.02}]}}\n"
                         "bodies: [{model: stud, motion: static, at: [0.5, 0.5, -0.2],"
                         " grid: {count: [1, 10, 10], step: 0.05}}, " FLOOR_BODY
                         ", " MAN_AT("0, 0.9, 0") "]");
    run_seconds(sim, 1.0);
    ASSERT_WITHIN(0.005, sole_of(sim), (sw_v3){0, 0, 0});
    sw_sim_destroy(sim);
}
