/* Contact events: when a touch begins and ends, and what each event says. */
#include <stdlib.h>

#include "kernel/random.h"
#include "sim/store/saved_state.h"
#include "tests/sim/event_log.h"
#include "tests/support/vectors.h"

/* The quay's top is at y = 0. */
#define QUAY_MODEL "quay: {shapes: [{box: [40, 1, 40]}]}"
#define QUAY "{name: quay, model: quay, motion: static, at: [0, -0.5, 0]}"
#define CRATE_ON_QUAY                                                                              \
    "models: {" QUAY_MODEL ", crate: {shapes: [{box: 1}], mass: 100}}\n"                           \
    "bodies: [" QUAY ", {name: crate, model: crate, at: [3, 0.5, 2]}]\n"

/* The wall is turned a quarter about y, which takes its -z to the world's -x, and the ball a
 * quarter about z, which takes its -y to the world's +x. Neither's origin is its centre of mass. */
TEST_LOOP(ball_that_strikes_a_wall_gives_the_point_the_normal_and_the_impulse, 2 * TICK_RATE_COUNT)
{
    const int rate = tick_rates[_i / 2];
    const double far = _i % 2 ? 900000.0 : 0.0, mass = 2.0, speed = 3.0, restitution = 0.5;
    sw_sim *sim =
        sim_of("tick_rate: %d\nmodels:\n"
               "  wall: {shapes: [{box: [8, 8, 1], at: [0, 1, 0]}], restitution: %g}\n"
               "  ball: {shapes: [{sphere: 0.25, at: [0, -1, 0]}], mass: %g, restitution: %g}\n"
               "bodies:\n"
               "- {name: wall, model: wall, motion: static, at: [%.1f, 0, 0],"
               " rotation: [0, 1, 0, 1]}\n"
               "- {name: ball, model: ball, at: [%.2f, 2, 1], rotation: [0, 0, 1, 1],"
               " velocity: [%g, 0, 0], gravity_scale: 0}",
               rate, restitution, mass, restitution, far + 2.5, far - 0.18, speed);
    const sw_body_id ball = id_of(sim, "ball");
    event_log log = {0};
    log_seconds(&log, sim, 1.0);
    ck_assert_int_eq(log.count, 2);

    const logged_event begin = seen_from(only_logged(&log, SW_EVENT_CONTACT, ball), ball);
    ck_assert_uint_eq(begin.bodies[1], id_of(sim, "wall"));
    ck_assert_uint_eq(begin.tick, (uint64_t)ceil(0.93 / speed * rate));
    ASSERT_WITHIN(0.005, begin.position, (sw_v3){far + 2.0, 2.0, 1.0});
    ASSERT_WITHIN(0.005, begin.local_points[0], (sw_v3){0.0, -1.25, 0.0});
    ASSERT_WITHIN(0.005, begin.local_points[1], (sw_v3){-1.0, 2.0, -0.5});
    ASSERT_WITHIN(1e-4, begin.normal, (sw_v3){-1.0, 0.0, 0.0});
    ASSERT_NEAR(begin.impulse / ((1.0 + restitution) * mass * speed), 1.0, 0.01);
    ASSERT_NEAR(begin.speed, speed, 0.01);

    const logged_event end = seen_from(only_logged(&log, SW_EVENT_CONTACT_END, ball), ball);
    ck_assert_uint_eq(end.bodies[1], begin.bodies[1]);
    ck_assert_uint_gt(end.tick, begin.tick);
    ASSERT_NEAR((double)(end.tick - begin.tick) / rate, 0.01 / (restitution * speed), 2.5 / rate);
    ASSERT_WITHIN(0.005, end.position, begin.position);
    ASSERT_NEAR(end.impulse, 0.0, 0.0);
    sw_sim_destroy(sim);
}

TEST_LOOP(impulse_between_two_free_bodies_is_that_of_their_reduced_mass, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\n"
                         "models: {light: {shapes: [{sphere: 0.5}], mass: 10},"
                         " heavy: {shapes: [{sphere: 1}], mass: 30}}\nbodies:\n"
                         "- {name: light, model: light, velocity: [0, 0, 4], gravity_scale: 0}\n"
                         "- {name: heavy, model: heavy, at: [0, 0, 3.12], velocity: [0, 0, -2],"
                         " gravity_scale: 0}",
                         tick_rates[_i]);
    const sw_body_id heavy = id_of(sim, "heavy");
    event_log log = {0};
    log_seconds(&log, sim, 1.0);
    const logged_event begin = seen_from(only_logged(&log, SW_EVENT_CONTACT, heavy), heavy);
    ASSERT_NEAR(begin.impulse / (10.0 * 30.0 / 40.0 * 6.0), 1.0, 0.01);
    ASSERT_NEAR(begin.speed, 6.0, 0.01);
    ASSERT_WITHIN(1e-4, begin.normal, (sw_v3){0.0, 0.0, 1.0});
    ASSERT_WITHIN(0.01, begin.position, (sw_v3){0.0, 0.0, 4.0 * 0.27 + 0.5});
    ASSERT_WITHIN(0.01, begin.local_points[0], (sw_v3){0.0, 0.0, -1.0});
    ASSERT_WITHIN(0.01, begin.local_points[1], (sw_v3){0.0, 0.0, 0.5});
    sw_sim_destroy(sim);
}

TEST(touch_of_the_ground_has_no_other_body_and_gives_the_worlds_point)
{
    sw_sim *sim = sim_of("water: [{name: ocean, kind: ocean, bed: -3}]\n"
                         "models: {stone: {shapes: [{sphere: 0.3}], density: 3}}\n"
                         "bodies: [{name: stone, model: stone, at: [7, -2, 5]}]");
    event_log log = {0};
    log_seconds(&log, sim, 3.0);
    ck_assert_int_eq(log.count, 1);
    ck_assert_uint_eq(log.at[0].bodies[0], id_of(sim, "stone"));
    ck_assert_uint_eq(log.at[0].bodies[1], 0);
    ASSERT_WITHIN(0.005, log.at[0].position, (sw_v3){7.0, -3.0, 5.0});
    ASSERT_WITHIN(0.0, log.at[0].local_points[1], log.at[0].position);
    ASSERT_WITHIN(1e-4, log.at[0].normal, (sw_v3){0.0, 1.0, 0.0});
    sw_sim_destroy(sim);
}

/* The blow is 10 N s. */
static const struct {
    double wall, ball;
    int events;
} thresholds[] = {{0, 0, 2}, {9, 0, 2}, {9, 9, 2}, {11, 0, 0}, {0, 11, 0}, {9, 11, 0}};

TEST_LOOP(touch_is_reported_if_it_reaches_the_larger_least_impulse,
          TICK_RATE_COUNT *(sizeof thresholds / sizeof *thresholds))
{
    const int row = _i / TICK_RATE_COUNT;
    sw_sim *sim =
        sim_of("tick_rate: %d\nmodels:\n"
               "  wall: {shapes: [{box: [1, 8, 8]}], restitution: 1, least_impulse: %g}\n"
               "  ball: {shapes: [{sphere: 0.25}], mass: 1, restitution: 1,"
               " least_impulse: %g}\n"
               "bodies: [{model: wall, motion: static, at: [2.1, 0, 0]},"
               " {name: ball, model: ball, velocity: [5, 0, 0], gravity_scale: 0}]",
               tick_rates[_i % TICK_RATE_COUNT], thresholds[row].wall, thresholds[row].ball);
    event_log log = {0};
    log_seconds(&log, sim, 1.0);
    ASSERT_NEAR(velocity_of(sim, "ball").x, -5.0, 0.05);
    ck_assert_int_eq(log.count, thresholds[row].events);
    sw_sim_destroy(sim);
}

TEST(light_touch_is_reported_once_a_blow_passes_through_it)
{
    sw_sim *sim = sim_of("models: {" QUAY_MODEL ","
                         " crate: {shapes: [{box: 1}], mass: 100, least_impulse: 50}}\n"
                         "bodies: [" QUAY ", {name: crate, model: crate, at: [0, 0.5, 0]}]");
    event_log log = {0};
    log_seconds(&log, sim, 2.0);
    ck_assert_int_eq(log.count, 0);
    sw_command stamp = command_for(sim, SW_COMMAND_IMPULSE, "crate");
    stamp.as.push.linear[1] = -200.0f;
    give(sim, &stamp);
    log_seconds(&log, sim, 1.0);
    ck_assert_int_eq(log.count, 1);
    ASSERT_NEAR(log.at[0].impulse / (200.0 + 100.0 * GRAVITY / 60.0), 1.0, 0.02);
    sw_sim_destroy(sim);
}

TEST_LOOP(resting_sleeping_waking_and_sliding_are_one_touch, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\n" CRATE_ON_QUAY, tick_rates[_i]);
    event_log log = {0};
    log_seconds(&log, sim, 2.0);
    ASSERT_NEAR(speed_of(sim, "crate"), 0.0, 0.0);
    sw_command shove = command_for(sim, SW_COMMAND_IMPULSE, "crate");
    shove.as.push.linear[0] = 300.0f;
    give(sim, &shove);
    log_seconds(&log, sim, 3.0);
    ck_assert_double_gt(position_of(sim, "crate").x, 3.5);
    ASSERT_NEAR(speed_of(sim, "crate"), 0.0, 0.0);
    ck_assert_int_eq(log.count, 1);
    ck_assert_int_eq(log.at[0].kind, SW_EVENT_CONTACT);
    sw_sim_destroy(sim);
}

TEST_LOOP(touch_outlasts_a_hop_of_under_a_centimetre, 2 * TICK_RATE_COUNT)
{
    const bool high = _i % 2;
    sw_sim *sim = sim_of("tick_rate: %d\n" CRATE_ON_QUAY, tick_rates[_i / 2]);
    run_seconds(sim, 1.0);
    sw_command hop = command_for(sim, SW_COMMAND_IMPULSE, "crate");
    hop.as.push.linear[1] = (float)(100.0 * sqrt(2.0 * GRAVITY * (high ? 0.05 : 0.007)));
    give(sim, &hop);
    event_log log = {0};
    log_seconds(&log, sim, 1.0);
    ck_assert_int_eq(count_logged(&log, SW_EVENT_CONTACT_END, hop.body), high);
    ck_assert_int_eq(count_logged(&log, SW_EVENT_CONTACT, hop.body), high);
    sw_sim_destroy(sim);
}

enum { REMOVED, TELEPORTED, DISABLED, WAY_COUNT };

static sw_command taking_away(const sw_sim *sim, int way, const char *name)
{
    static const sw_command_kind kinds[] = {SW_COMMAND_REMOVE, SW_COMMAND_PLACE, SW_COMMAND_MOTION};
    sw_command command = command_for(sim, kinds[way], name);
    if (way == TELEPORTED) {
        command.as.place =
            (sw_place){.position = {500, 50, 0}, .set = SW_PLACE_POSITION, .teleport = true};
    } else if (way == DISABLED) {
        command.as.motion = SW_MOTION_DISABLED;
    }
    return command;
}

TEST_LOOP(touch_ends_at_once_when_either_body_is_taken_away_awake_or_asleep, 4 * WAY_COUNT)
{
    sw_sim *sim = sim_of(CRATE_ON_QUAY);
    const sw_body_id crate = id_of(sim, "crate"), quay = id_of(sim, "quay");
    run_seconds(sim, _i & 1 ? 2.0 : 0.1);
    const sw_command command = taking_away(sim, _i / 4, _i & 2 ? "quay" : "crate");
    give(sim, &command);
    event_log log = {0};
    log_ticks(&log, sim, 1);
    const logged_event end = seen_from(only_logged(&log, SW_EVENT_CONTACT_END, crate), crate);
    ck_assert_uint_eq(end.bodies[1], quay);
    ASSERT_WITHIN(0.71, end.position, (sw_v3){3.0, 0.0, 2.0});
    ASSERT_NEAR(end.position.y, 0.0, 0.003);
    log_seconds(&log, sim, 0.5);
    ck_assert_int_eq(log.count, 1);
    sw_sim_destroy(sim);
}

TEST(body_that_takes_a_removed_ones_slot_and_place_begins_its_own_touch)
{
    sw_sim *sim = sim_of(CRATE_ON_QUAY);
    run_seconds(sim, 1.0);
    const sw_command removal = command_for(sim, SW_COMMAND_REMOVE, "crate");
    const sw_command spawn = spawn_command("crate", "next", (sw_v3){3.0, 0.5, 2.0});
    give(sim, &removal);
    give(sim, &spawn);
    event_log log = {0};
    log_seconds(&log, sim, 1.0);
    ck_assert_int_eq(log.count, 2);
    ck_assert_int_eq(count_logged(&log, SW_EVENT_CONTACT_END, removal.body), 1);
    ck_assert_int_eq(count_logged(&log, SW_EVENT_CONTACT, id_of(sim, "next")), 1);
    sw_sim_destroy(sim);
}

static sw_world *bouncing_world(void)
{
    return test_world("models:\n"
                      "  quay: {shapes: [{box: [40, 1, 40]}], restitution: 0.5}\n"
                      "  gate: {shapes: [{box: [40, 0.2, 40], sensor: true}]}\n"
                      "  die: {shapes: [{box: 0.4}], mass: 5, restitution: 0.5, least_impulse: 1}\n"
                      "bodies:\n- " QUAY "\n"
                      "- {model: gate, motion: static, at: [0, 0.7, 0]}\n"
                      "- {model: die, at: [0, 1.2, 0], rotation: [0.2, 0.1, 0.3, 1],"
                      " grid: {count: [2, 3, 1], step: 0.7}}");
}

static void assert_same(const logged_event *got, const logged_event *wanted)
{
    ck_assert(got->kind == wanted->kind && got->tick == wanted->tick);
    for (int side = 0; side < 2; side++) {
        ck_assert_uint_eq(got->bodies[side], wanted->bodies[side]);
        ASSERT_WITHIN(0.0, got->local_points[side], wanted->local_points[side]);
    }
    ASSERT_WITHIN(0.0, got->position, wanted->position);
    ASSERT_WITHIN(0.0, got->normal, wanted->normal);
    ck_assert(got->impulse == wanted->impulse && got->speed == wanted->speed);
}

static sw_sim *restored_from(const sw_sim *sim)
{
    sw_writer saved = {0};
    sw_sim *restored = NULL;
    sw_sim_save(sim, &saved);
    ASSERT_OK(sw_sim_restore(bouncing_world(), NULL, saved.bytes, saved.size, &restored, &error));
    free(saved.bytes);
    return restored;
}

/* As a later revision finds them: once while the crate is awake, and once while it sleeps. */
TEST_LOOP(a_state_with_manifolds_of_another_form_goes_on_with_the_same_touches, 2)
{
    sw_sim *sim = sim_of(CRATE_ON_QUAY), *restored = NULL;
    run_ticks(sim, _i == 0 ? 10 : 90);
    sw_writer saved = {0};
    sw_sim_save(sim, &saved);
    sw_saved_state state;
    const sw_reader whole = {.bytes = saved.bytes, .size = saved.size};
    ASSERT_OK(sw_saved_state_read(sw_sim_world(sim), whole, &state, &error));
    saved.bytes[state.contacts.at]++;
    sw_saved_state_free(&state);
    ASSERT_OK(sw_sim_restore(test_world(CRATE_ON_QUAY), NULL, saved.bytes, saved.size, &restored,
                             &error));
    ck_assert_uint_ne(sw_sim_hash(restored), sw_sim_hash(sim));

    event_log log = {0};
    log_ticks(&log, restored, 60);
    ck_assert_int_eq(log.count, 0);
    ASSERT_WITHIN(0.001, position_of(restored, "crate"), position_of(sim, "crate"));
    sw_command lift = command_for(restored, SW_COMMAND_IMPULSE, "crate");
    lift.as.push.linear[1] = 500.0F;
    give(restored, &lift);
    log_ticks(&log, restored, 10);
    only_logged(&log, SW_EVENT_CONTACT_END, lift.body);
    free(saved.bytes);
    sw_sim_destroy(restored);
    sw_sim_destroy(sim);
}

TEST(run_that_is_restored_before_every_tick_gives_the_same_events)
{
    sw_sim *steady = sim_on_threads(bouncing_world(), 1);
    sw_sim *broken = sim_on_threads(bouncing_world(), 1);
    event_log wanted = {0}, got = {0};
    for (int tick = 0; tick < 150; tick++) {
        sw_sim *restored = restored_from(broken);
        sw_sim_destroy(broken);
        broken = restored;
        log_ticks(&wanted, steady, 1);
        log_ticks(&got, broken, 1);
    }
    unsigned kinds = 0;
    ck_assert_int_eq(got.count, wanted.count);
    for (int i = 0; i < wanted.count; i++) {
        assert_same(&got.at[i], &wanted.at[i]);
        kinds |= 1U << (wanted.at[i].kind - SW_EVENT_CONTACT);
    }
    ck_assert_uint_eq(kinds, 0xF);
    sw_sim_destroy(steady);
    sw_sim_destroy(broken);
}

static double off_box(sw_v3 point, sw_v3 half)
{
    const sw_v3 out = sw_v3_sub(sw_v3_max(point, sw_v3_negate(point)), half);
    return fabs(sw_v3_length(sw_v3_max(out, (sw_v3){0})) +
                fmin(fmax(out.x, fmax(out.y, out.z)), 0.0));
}

/* Balls and bolts fly along a hull that turns, and clip its side or its corner. */
TEST_LOOP(fast_glancing_blow_is_placed_on_both_bodies, 2 * TICK_RATE_COUNT)
{
    const sw_v3 hull = {6.0, 1.0, 2.0}, bolt = {0.3, 0.05, 0.05};
    const bool round = _i % 2;
    sw_sim *sim = sim_of("tick_rate: %d\nmodels: {hull: {shapes: [{box: [12, 2, 4]}], mass: 9000},"
                         " shot: {shapes: [{%s}], mass: 20}}",
                         tick_rates[_i / 2], round ? "sphere: 0.16" : "box: [0.6, 0.1, 0.1]");
    sw_random random = {(uint64_t)_i};
    double worst[2] = {0.0, 0.0};
    int blows = 0;
    for (int shot = 0; shot < (full_size() ? 3000 : 150); shot++) {
        const double angle = sw_random_between(&random, -0.01, shot % 2 ? 0.03 : 0.4);
        const sw_v3 aim = {sw_random_between(&random, -6.3, 6.3),
                           sw_random_between(&random, -1.2, 1.2), 2.1};
        const sw_v3 velocity = sw_v3_scale((sw_v3){cos(angle), 0.0, -sin(angle)},
                                           sw_random_between(&random, 30.0, 200.0));
        sw_command spawns[2] = {
            spawn_command("hull", "hull", (sw_v3){0}),
            spawn_command(
                "shot", "shot",
                sw_v3_along(aim, sw_v3_unit(velocity), -sw_random_between(&random, 13.0, 16.0)))};
        spawns[0].as.spawn.gravity_scale = spawns[1].as.spawn.gravity_scale = 0.0F;
        spawns[0].as.spawn.spin[1] = (float)sw_random_between(&random, -0.1, 0.1);
        sw_v3_storef(velocity, spawns[1].as.spawn.velocity);
        give(sim, &spawns[0]);
        give(sim, &spawns[1]);
        event_log log = {0};
        log_seconds(&log, sim, 30.0 / sw_v3_length(velocity));
        for (int i = 0; i < log.count; i++) {
            if (log.at[i].kind != SW_EVENT_CONTACT) {
                continue;
            }
            const logged_event blow = seen_from(log.at[i], id_of(sim, "hull"));
            worst[0] = fmax(worst[0], off_box(blow.local_points[0], hull));
            worst[1] = fmax(worst[1], round ? fabs(sw_v3_length(blow.local_points[1]) - 0.16)
                                            : off_box(blow.local_points[1], bolt));
            blows++;
        }
        const sw_command removals[2] = {command_for(sim, SW_COMMAND_REMOVE, "hull"),
                                        command_for(sim, SW_COMMAND_REMOVE, "shot")};
        give(sim, &removals[0]);
        give(sim, &removals[1]);
        run_ticks(sim, 1);
    }
    note_figure("metres from a blow to the hull", worst[0]);
    note_figure("and to the shot", worst[1]);
    ck_assert_int_gt(blows, 50);
    ASSERT_NEAR(worst[0], 0.0, 0.01);
    ASSERT_NEAR(worst[1], 0.0, 0.01);
    sw_sim_destroy(sim);
}
