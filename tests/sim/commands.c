#include "tests/sim/scene.h"

#define HARBOUR                                                                                    \
    CALM "seas: {gale: {beaufort: 8}}\nregions: [{name: port, min: [-9, -9, -9], max: [9, 9, "     \
         "9]}]\n"                                                                                  \
         "models: {" CRATE ", " BARGE "}\n"                                                        \
         "bodies: [{name: a, model: crate, at: [0, 50, 0]}, {name: b, model: barge, at: [20, 0, "  \
         "0]},"                                                                                    \
         " {name: c, model: crate, at: [20, 1, 0], carrier: b},"                                   \
         " {name: rock, model: crate, at: [40, 0, 0], motion: static}]\n"

/* Gives a command to one of two equal simulations. It must fail, and leave them equal. */
static void expect_refusal(sw_sim *sims[2], const sw_command *command, sw_status status,
                           const char *text)
{
    const uint64_t refused = sw_sim_statistics(sims[0]).commands_refused;
    ASSERT_FAILS(try_command(sims[0], command, &error), status, text);
    run_ticks(sims[1], 1);
    REQUIRE(sw_sim_hash(sims[0]) == sw_sim_hash(sims[1]), "refusing \"%s\" changed the world",
            text);
    ck_assert_uint_eq(sw_sim_statistics(sims[0]).commands_refused, refused + 1);
    ck_assert_uint_eq(slot_of(sims[0], "a").disturbed_tick, 0);
}

#define REFUSED(command, change, status, text)                                                     \
    do {                                                                                           \
        sw_command bad = (command);                                                                \
        (void)(change);                                                                            \
        expect_refusal(sims, &bad, (status), (text));                                              \
    } while (0)

static sw_sim *sims[2];

static void start_twins(void)
{
    sims[0] = sim_of(HARBOUR);
    sims[1] = sim_of(HARBOUR);
}

static void end_twins(void)
{
    sw_sim_destroy(sims[0]);
    sw_sim_destroy(sims[1]);
}

static sw_command on_a(sw_command_kind kind)
{
    return command_for(sims[0], kind, "a");
}

TEST(bad_spawns_are_refused_and_change_nothing)
{
    start_twins();
    const sw_command spawn = spawn_command("crate", "new", (sw_v3){0});
    REFUSED(spawn, bad.size += 8, SW_VERSION, "_default");
    REFUSED(spawn, bad.kind = 99, SW_INVALID, "99");
    REFUSED(spawn, bad.tick = 1, SW_TOO_LATE, "has passed");
    REFUSED(spawn, bad.tick = UINT64_MAX, SW_LIMIT, "2^52");
    REFUSED(spawn, set_name(bad.as.spawn.model, "crat"), SW_NOT_FOUND, "\"crate\"");
    REFUSED(spawn, memset(bad.as.spawn.name, 'x', SW_NAME_SIZE), SW_LIMIT, "name");
    REFUSED(spawn, set_name(bad.as.spawn.water, "lake"), SW_NOT_FOUND, "lake");
    REFUSED(spawn, set_name(bad.as.spawn.region, "prot"), SW_NOT_FOUND, "did you mean \"port\"");
    REFUSED(spawn, bad.as.spawn.position[0] = NAN, SW_INVALID, "position");
    REFUSED(spawn, bad.as.spawn.position[2] = 1.1e6, SW_LIMIT, "position");
    REFUSED(spawn, bad.as.spawn.rotation[3] = 0.0f, SW_INVALID, "rotation");
    REFUSED(spawn, bad.as.spawn.motion = 256, SW_INVALID, "motion");
    end_twins();
}

TEST(bad_commands_on_a_body_are_refused_and_change_nothing)
{
    start_twins();
    REFUSED(on_a(SW_COMMAND_REMOVE), bad.body += 1U << SW_SLOT_BITS, SW_NOT_FOUND, "no body");
    REFUSED(on_a(SW_COMMAND_FORCE), bad.as.push.linear[1] = INFINITY, SW_INVALID, "finite");
    REFUSED(on_a(SW_COMMAND_IMPULSE), bad.as.push.angular[0] = 1.0e9f, SW_LIMIT, "rad/s");
    REFUSED(on_a(SW_COMMAND_FORCE), bad.body = id_of(sims[0], "rock"), SW_INVALID, "not dynamic");
    REFUSED(on_a(SW_COMMAND_PLACE), bad.as.place.set = 0, SW_INVALID, "set");
    sw_command place = on_a(SW_COMMAND_PLACE);
    place.as.place.set = SW_PLACE_POSITION | SW_PLACE_SPIN;
    REFUSED(place, bad.as.place.spin[0] = NAN, SW_INVALID, "spin");
    REFUSED(on_a(SW_COMMAND_MASS), bad.as.value = -1.0f, SW_INVALID, "mass");
    REFUSED(on_a(SW_COMMAND_GRAVITY_SCALE), bad.as.value = NAN, SW_INVALID, "gravity");
    REFUSED(on_a(SW_COMMAND_CONTROLS), bad.as.controls.axes[0] = -128, SW_INVALID, "controls");
    REFUSED(on_a(SW_COMMAND_MODEL), set_name(bad.as.name, "yacht"), SW_NOT_FOUND, "yacht");
    REFUSED(on_a(SW_COMMAND_PIN), set_name(bad.as.name, "grid:1,x"), SW_NOT_FOUND, "no region");
    REFUSED(on_a(SW_COMMAND_PIN), set_name(bad.as.name, "grid:99999,0"), SW_NOT_FOUND, "no region");
    REFUSED(on_a(SW_COMMAND_COHESION), set_name(bad.as.name, "\n"), SW_INVALID, "name");
    REFUSED(on_a(SW_COMMAND_BOARD), bad.as.carrier = bad.body, SW_INVALID, "itself");
    REFUSED(on_a(SW_COMMAND_BOARD), bad.as.carrier = id_of(sims[0], "c"), SW_INVALID, "is carried");
    end_twins();
}

TEST(bad_joints_and_content_are_refused_and_change_nothing)
{
    start_twins();
    sw_command join = sw_command_default(SW_COMMAND_JOIN);
    join.as.joint.bodies[0] = id_of(sims[0], "a");
    REFUSED(join, bad.as.joint.bodies[1] = 12345, SW_NOT_FOUND, "no body has the ID 12345");
    REFUSED(join, bad.as.joint.bodies[0] = 0, SW_NOT_FOUND, "no body");
    REFUSED(join, bad.as.joint.bodies[1] = bad.as.joint.bodies[0], SW_INVALID, "itself");
    REFUSED(join, bad.as.joint.bodies[1] = id_of(sims[0], "c"), SW_INVALID, "carried");
    REFUSED(join, bad.as.joint.kind = 7, SW_INVALID, "kind");
    REFUSED(join, bad.as.joint.at[0] = 5.0e4, SW_LIMIT, "10 km");
    REFUSED(join, bad.as.joint.breaking_force = -1.0f, SW_INVALID, "breaking_force");
    REFUSED(join, bad.as.joint.kind = SW_JOINT_ROPE, SW_INVALID, "length");
    join.as.joint.kind = SW_JOINT_HINGE;
    REFUSED(join, bad.as.joint.axis[1] = 0.0f, SW_INVALID, "axis");
    REFUSED(sw_command_default(SW_COMMAND_UNJOIN), bad.as.joint_id = 1, SW_NOT_FOUND, "no joint");

    sw_command define = sw_command_default(SW_COMMAND_DEFINE);
    REFUSED(define, bad.as.content.size = 9, SW_INVALID, "no content");
    const sw_item *settings = sw_world_item(sw_sim_world(sims[0]), 0);
    define.as.content.bytes = settings->bytes;
    REFUSED(define, bad.as.content.size = settings->size, SW_INVALID, "only a model");

    sw_command weather = sw_command_default(SW_COMMAND_CHANGE_WATER);
    set_name(weather.as.change.water, "ocean");
    REFUSED(weather, set_name(bad.as.change.sea, "calm"), SW_NOT_FOUND, "calm");
    REFUSED(weather, bad.as.change.tick = sw_sim_tick(sims[0]) + 2, SW_TOO_LATE, "settled");
    end_twins();
}

TEST(commands_run_at_their_tick_by_source_whatever_order_they_came_in)
{
    start_twins();
    for (int run = 0; run < 2; run++) {
        for (int i = 0; i < 4; i++) {
            const int source = (i + run) % 2;
            sw_command spawn =
                spawn_command("crate", "", (sw_v3){10.0 * source, 9.0, i < 2 ? 0 : 9});
            spawn.source = (uint64_t)source;
            spawn.tick = 3;
            give(sims[run], &spawn);
        }
        run_ticks(sims[run], 2);
        ck_assert_uint_eq(sw_sim_statistics(sims[run]).bodies, 4);
        run_ticks(sims[run], 1);
    }
    ck_assert_uint_eq(sw_sim_hash(sims[0]), sw_sim_hash(sims[1]));
    size_t count;
    const sw_result *results = sw_sim_results(sims[1], &count);
    static const uint64_t tickets[] = {2, 4, 1, 3};
    ck_assert_uint_eq(count, 4);
    for (size_t i = 0; i < 4; i++) {
        ck_assert_uint_eq(results[i].ticket, tickets[i]);
        ck_assert_uint_eq(results[i].tick, 3);
    }
    end_twins();
}

TEST(every_lasting_fact_is_in_the_hash)
{
    static const sw_command_kind kinds[] = {SW_COMMAND_PIN, SW_COMMAND_COHESION, SW_COMMAND_JOIN,
                                            SW_COMMAND_CHANGE_WATER};
    for (size_t i = 0; i < 4; i++) {
        start_twins();
        sw_command command = command_for(sims[0], kinds[i], "rock");
        if (kinds[i] == SW_COMMAND_JOIN) {
            command.as.joint.bodies[0] = command.body;
        } else if (kinds[i] == SW_COMMAND_CHANGE_WATER) {
            command.as.change.kind = SW_CHANGE_WIND;
        } else {
            set_name(command.as.name, "grid:0,0");
        }
        carry_out(sims[0], &command);
        run_ticks(sims[1], 1);
        ck_assert_uint_ne(sw_sim_hash(sims[0]), sw_sim_hash(sims[1]));
        end_twins();
    }
}

TEST(stale_id_never_names_the_next_body_in_its_slot)
{
    sw_sim *sim = sim_of(HARBOUR);
    const sw_command removal = command_for(sim, SW_COMMAND_REMOVE, "a");
    carry_out(sim, &removal);
    const sw_command spawn = spawn_command("crate", "a", (sw_v3){0});
    const sw_body_id id = carry_out(sim, &spawn);
    ck_assert_uint_eq(SW_SLOT_OF(id), SW_SLOT_OF(removal.body));
    ASSERT_FAILS(try_command(sim, &removal, &error), SW_NOT_FOUND, "no body");
    ck_assert_uint_eq(id_of(sim, "a"), id);
    sw_sim_destroy(sim);
}

TEST(impulse_off_centre_gives_its_momentum_and_a_force_lasts_one_tick)
{
    sw_sim *sim = sim_of("models: {cube: {shapes: [{box: [1, 1, 1]}], mass: 6}}\n"
                         "bodies: [{name: a, model: cube, at: [0, 0, 0], gravity_scale: 0}]");
    sw_command push = command_for(sim, SW_COMMAND_IMPULSE, "a");
    push.as.push = (sw_push){.linear = {12.0f}, .at = {0.0, 0.0, 0.5}, .at_point = true};
    carry_out(sim, &push);
    ASSERT_NEAR(state_of(sim, "a").velocity[0], 2.0, 1.0e-5);
    ASSERT_NEAR(state_of(sim, "a").spin[1], 6.0, 1.0e-4);
    push.kind = SW_COMMAND_FORCE;
    push.as.push = (sw_push){.linear = {0.0f, 360.0f, 0.0f}};
    carry_out(sim, &push);
    run_ticks(sim, 5);
    ASSERT_NEAR(state_of(sim, "a").velocity[1], 1.0, 1.0e-5);
    ck_assert_uint_eq(slot_of(sim, "a").disturbed_tick, 2);
    sw_sim_destroy(sim);
}

TEST(only_new_controls_disturb_and_only_a_teleport_jumps)
{
    sw_sim *sim = sim_of(HARBOUR);
    sw_command steer = command_for(sim, SW_COMMAND_CONTROLS, "a");
    steer.as.controls.axes[SW_AXIS_THROTTLE] = 90;
    carry_out(sim, &steer);
    carry_out(sim, &steer);
    ck_assert_uint_eq(slot_of(sim, "a").disturbed_tick, 1);
    sw_command place = command_for(sim, SW_COMMAND_PLACE, "a");
    place.as.place = (sw_place){.position = {7.0, 60.0, 0.0}, .set = SW_PLACE_POSITION};
    carry_out(sim, &place);
    ck_assert_uint_eq(slot_of(sim, "a").teleported_tick, 0);
    ASSERT_NEAR(position_of(sim, "a").x, 7.0, 0.0);
    ASSERT_NEAR(state_of(sim, "a").velocity[1], -9.81 * 3 / 60, 1.0e-3);
    place.as.place.teleport = true;
    carry_out(sim, &place);
    ck_assert_uint_eq(slot_of(sim, "a").teleported_tick, 4);
    sw_sim_destroy(sim);
}

TEST(change_to_the_water_starts_just_after_what_is_settled)
{
    sw_sim *sim = sim_of(HARBOUR "notice: 0.5");
    run_ticks(sim, 10);
    ck_assert_uint_eq(sw_water_settled_tick(sw_world_water(sw_sim_world(sim))), 40);
    sw_command weather = sw_command_default(SW_COMMAND_CHANGE_WATER);
    set_name(weather.as.change.water, "ocean");
    set_name(weather.as.change.sea, "gale");
    carry_out(sim, &weather);
    size_t count;
    ck_assert_uint_eq(sw_sim_results(sim, &count)->tick, 41);
    sw_sim_destroy(sim);
}

TEST(model_that_cannot_float_is_named_once_and_floats_once_given_a_hull)
{
    const char *stone = "shapes: [{box: [1, 0.5, 1], buoyant: false}], mass: 250";
    sw_sim *sim = sim_of(CALM "models: {stone: {%s}}\nbodies: [{name: a, model: stone,"
                              " at: [0, 0, 0]}, {model: stone, at: [5, 0, 0]}]",
                         stone);
    run_ticks(sim, 1);
    ck_assert_int_eq(count_events(sim, SW_EVENT_CANNOT_FLOAT), 1);
    const sw_command spawn = spawn_command("stone", "", (sw_v3){9.0, 0.0, 0.0});
    carry_out(sim, &spawn);
    ck_assert_int_eq(count_events(sim, SW_EVENT_CANNOT_FLOAT), 0);

    sw_world *mended = test_world("models: {stone: {%s, hull: {box: [1, 0.5, 1]}}}", stone);
    sw_command define = sw_command_default(SW_COMMAND_DEFINE);
    ASSERT_OK(sw_world_export(mended, SW_CONTENT_MODEL, "stone", &define.as.content.bytes,
                              &define.as.content.size, &error));
    give(sim, &define);
    sw_world_destroy(mended);
    sw_command change = command_for(sim, SW_COMMAND_MODEL, "a");
    set_name(change.as.name, "stone");
    give(sim, &change);
    run_ticks(sim, 600);
    ASSERT_NEAR(position_of(sim, "a").y, 0.0, 0.005);
    sw_sim_destroy(sim);
}

TEST(falling_crate_enters_and_splashes)
{
    sw_sim *sim = sim_of(CALM "models: {" CRATE "}\nbodies: [{model: crate, at: [0, 5.5, 0]}]");
    int splashes = 0;
    while (count_events(sim, SW_EVENT_ENTER) == 0) {
        REQUIRE(sw_sim_tick(sim) < 100, "it never enters");
        run_ticks(sim, 1);
        splashes += count_events(sim, SW_EVENT_SPLASH);
    }
    size_t count;
    ck_assert_uint_eq(sw_sim_events(sim, &count)->tick, sw_sim_tick(sim));
    ASSERT_NEAR((double)sw_sim_tick(sim), 60.0 * sqrt(10.0 / 9.81), 2.0);
    ck_assert_int_eq(splashes, 1);
    sw_sim_destroy(sim);
}

TEST(body_that_leaves_the_world_is_lost_alone)
{
    sw_sim *sim =
        sim_of("models: {" CRATE "}\n"
               "bodies: [{name: a, model: crate, at: [999990, 0, 0], velocity: [900, 0, 0]},"
               " {name: rider, model: crate, at: [999990, 1, 0], carrier: a},"
               " {name: b, model: crate, at: [999980, 0, 0]}]\n"
               "joints: [{kind: rope, between: [a, b], at: [999990, 0, 0], to: [999980, 0, 0]}]");
    run_ticks(sim, 1);
    ck_assert_int_eq(count_events(sim, SW_EVENT_LOST), 1);
    ck_assert_uint_eq(sw_sim_find_body(sim, "a"), 0);
    ck_assert_uint_eq(state_of(sim, "rider").carrier, 0);
    ck_assert_uint_eq(authority_of(sim, "b").joint_count, 0);
    ck_assert_uint_eq(sw_sim_statistics(sim).bodies_lost, 1);
    run_ticks(sim, 1);
    ck_assert_uint_eq(sw_sim_statistics(sim).bodies, 2);
    sw_sim_destroy(sim);
}

TEST(limits_on_bodies_and_threads_are_named)
{
    sw_sim *sim = sim_of("rewind: 0\nmodels: {" CRATE "}\nbodies: [{model: crate, at: [0, 0, 0],"
                         " motion: disabled, grid: {count: [1000, 1, 100], step: [2, 2, 2]}}]");
    const sw_command spawn = spawn_command("crate", "", (sw_v3){0});
    ASSERT_FAILS(try_command(sim, &spawn, &error), SW_LIMIT, "100000 bodies");
    sw_sim_destroy(sim);
    sw_sim_def def = sw_sim_def_default();
    def.threads = 257;
    ASSERT_FAILS(sw_sim_create(test_world(CALM), &def, &sim, &error), SW_LIMIT, "threads");
}
