#include "kernel/random.h"
#include "sim/state.h"
#include "tests/sim/scene.h"

#define SHORES                                                                                     \
    "regions: [{name: west, min: [-100, -50, -100], max: [0, 50, 100]},\n"                         \
    "          {name: east, min: [0, -50, -100], max: [100, 50, 100]},\n"                          \
    "          {name: dock, min: [40, -50, -10], max: [60, 50, 10]}]\n"
#define BOAT "boat: {shapes: [{box: [4, 1, 2]}], mass: 3000}"

static bool share_an_island(const sw_sim *sim, const char *a, const char *b)
{
    return authority_of(sim, a).island != 0 &&
           authority_of(sim, a).island == authority_of(sim, b).island;
}

TEST(body_passes_through_nested_regions_and_onto_the_grid)
{
    sw_sim *sim =
        sim_of(SHORES "region_size: 64\nmodels: {" CRATE "}\nbodies: [{name: a, model: crate,"
                      " at: [-20, 0, -1], motion: kinematic, velocity: [6, 0, 0]}]");
    static const struct {
        const char *region;
        double from; /* the border, and the hysteresis of the region it must get clear of */
    } visits[] = {
        {"east", 4.0}, {"dock", 42.5}, {"east", 62.5}, {"grid:1,-1", 104.0}, {"grid:2,-1", 132.0}};
    const sw_authority first = authority_of(sim, "a");
    ck_assert_str_eq(first.region, "west");
    for (uint64_t i = 0; i < 5; i++) {
        while (sw_sim_statistics(sim).handovers == i && sw_sim_tick(sim) < 2000) {
            run_ticks(sim, 1);
        }
        const sw_authority authority = authority_of(sim, "a");
        ck_assert_str_eq(authority.region, visits[i].region);
        ASSERT_NEAR(position_of(sim, "a").x, visits[i].from + 0.9, 0.9);
    }
    sw_sim_destroy(sim);
}

TEST(body_that_bobs_on_a_border_is_never_handed_over)
{
    sw_sim *sim = sim_of(SWELL SHORES "models: {" CRATE "}\n"
                                      "bodies: [{name: a, model: crate, at: [0.01, 0, 0]}]");
    int crossings = 0;
    for (int tick = 0; tick < 1200; tick++) {
        const double before = position_of(sim, "a").x;
        run_ticks(sim, 1);
        crossings += before * position_of(sim, "a").x < 0.0;
    }
    ck_assert_int_ge(crossings, 2);
    ck_assert_uint_eq(sw_sim_statistics(sim).handovers, 0);
    sw_sim_destroy(sim);
}

static sw_sim *collision_at(double x, double z, const char *rest)
{
    return sim_of("%smodels: {" BOAT "}\n"
                  "bodies: [{name: a, model: boat, at: [%.1f, 0.125, %.1f], velocity: [3, 0, 0]},"
                  " {name: b, model: boat, at: [%.1f, 0.125, %.1f], velocity: [-1, 0, 0],"
                  " rotation: [0, 0.2, 0, 1]}]",
                  rest, x - 3.0, z, x + 3.0, z + 0.7);
}

TEST(boats_that_collide_on_a_border_conserve_momentum_as_they_do_mid_region)
{
    /* With no water, so that nothing but the contact can change the momentum. */
    sw_sim *sims[2] = {collision_at(0.0, 0.0, SHORES), collision_at(-48.0, 0.0, SHORES)};
    bool shared = false;
    for (int tick = 0; tick < 60; tick++) {
        for (int i = 0; i < 2; i++) {
            run_ticks(sims[i], 1);
            ASSERT_NEAR(state_of(sims[i], "a").velocity[0] + state_of(sims[i], "b").velocity[0],
                        2.0, 1.0e-4);
        }
        if (slot_of(sims[0], "a").touching) {
            const sw_authority ours = authority_of(sims[0], "a");
            const sw_authority theirs = authority_of(sims[0], "b");
            ck_assert_str_eq(ours.region, theirs.region);
            shared = share_an_island(sims[0], "a", "b");
        }
    }
    ck_assert(shared);
    ck_assert_float_gt(state_of(sims[0], "b").velocity[0], 0.0f);
    ASSERT_NEAR(state_of(sims[0], "b").velocity[0], state_of(sims[1], "b").velocity[0], 1.0e-3);
    sw_sim_destroy(sims[0]);
    sw_sim_destroy(sims[1]);
}

TEST(collision_900_km_out_matches_the_one_at_the_origin)
{
    sw_sim *near = collision_at(0.0, 0.0, CALM);
    sw_sim *far = collision_at(900000.0, -900000.0, CALM);
    run_ticks(near, 300);
    run_ticks(far, 300);
    ck_assert_uint_gt(slot_of(far, "a").disturbed_tick, 0);
    for (int i = 0; i < 2; i++) {
        const char *name = i == 0 ? "a" : "b";
        const sw_v3 moved = sw_v3_sub(position_of(far, name), (sw_v3){900000.0, 0.0, -900000.0});
        note_figure("difference, m", sw_v3_distance(moved, position_of(near, name)));
        ASSERT_NEAR(sw_v3_distance(moved, position_of(near, name)), 0.0, 0.01);
    }
    sw_sim_destroy(near);
    sw_sim_destroy(far);
}

TEST(cohesion_group_follows_its_pinned_member_and_a_pier_joins_nobody)
{
    sw_sim *sim = sim_of(CALM SHORES
                         "models: {" CRATE ", pier: {shapes: [{box: [60, 2, 1]}], mass: 1}}\n"
                         "bodies: [{name: a, model: crate, at: [-20, 0, 1], cohesion: fleet},"
                         " {name: b, model: crate, at: [20, 0, 1]},"
                         " {name: c, model: crate, at: [500, 0, 0], cohesion: fleet, region: dock},"
                         " {model: pier, at: [0, 0, 0], motion: static}]");
    run_ticks(sim, 1);
    ck_assert(share_an_island(sim, "a", "c"));
    ck_assert_uint_eq(authority_of(sim, "b").island, 0);
    sw_authority a = authority_of(sim, "a");
    ck_assert_str_eq(a.region, "dock");
    ck_assert(!a.pinned && authority_of(sim, "c").pinned);
    const sw_command leave = command_for(sim, SW_COMMAND_COHESION, "a");
    carry_out(sim, &leave);
    run_ticks(sim, 16);
    a = authority_of(sim, "a");
    ck_assert_str_eq(a.region, "west");
    sw_sim_destroy(sim);
}

static bool names_agree(void *user, const sw_body *a, const sw_body *b)
{
    ++*(int *)user;
    return a->name[0] == b->name[0];
}

TEST(embedders_test_joins_islands_within_its_range)
{
    sw_sim *sim = sim_of(CALM SHORES "models: {" CRATE "}\n"
                                     "bodies: [{name: a1, model: crate, at: [-8, 0, 0]},"
                                     " {name: a2, model: crate, at: [8, 0, 0]},"
                                     " {name: b, model: crate, at: [8, 0, 5]},"
                                     " {name: a3, model: crate, at: [31, 0, -5]}]");
    int calls = 0;
    run_ticks(sim, 1);
    ASSERT_FAILS(sw_sim_set_cohesion(sim, names_agree, &calls, NAN, &error), SW_LIMIT, "range");
    ASSERT_OK(sw_sim_set_cohesion(sim, names_agree, &calls, 20.0f, &error));
    run_ticks(sim, 1);
    ck_assert_int_eq(calls, 3);
    ck_assert(share_an_island(sim, "a1", "a2"));
    ck_assert(!share_an_island(sim, "a2", "b") && !share_an_island(sim, "a2", "a3"));
    const sw_authority a2 = authority_of(sim, "a2");
    ck_assert_str_eq(a2.region, "west");
    ASSERT_OK(sw_sim_set_cohesion(sim, NULL, NULL, 0.0f, &error));
    run_ticks(sim, 1);
    ck_assert(!share_an_island(sim, "a1", "a2"));
    sw_sim_destroy(sim);
}

static const char *const couplings[] = {"ball", "fixed", "rope, to: [0.6, 0, 0]"};

TEST_LOOP(joint_between_pins_crosses_islands_is_named_once_and_still_holds, 3)
{
    sw_sim *sim =
        sim_of(SWELL SHORES "models: {" CRATE "}\n"
                            "bodies: [{name: a, model: crate, at: [-0.6, 0, 0], region: west},"
                            " {name: b, model: crate, at: [0.6, 0, 0], region: east},"
                            " {name: c, model: crate, at: [9, 0, 9], region: dock}]\n"
                            "joints: [{kind: %s, between: [a, b], at: [0, 0, 0]},"
                            " {kind: ball, between: [c], at: [9, 0, 9]}]",
               couplings[_i]);
    ck_assert(joint_at(sim, 0).crosses_islands && !joint_at(sim, 1).crosses_islands);
    int warnings = 0;
    for (int tick = 0; tick < 900; tick++) {
        run_ticks(sim, 1);
        warnings += count_events(sim, SW_EVENT_JOINT_SPLIT);
        const sw_joint joint = joint_at(sim, 0);
        ck_assert_double_lt(sw_v3_distance(sw_v3_load(joint.ends[0]), sw_v3_load(joint.ends[1])),
                            joint.length + 0.05);
    }
    ck_assert_int_eq(warnings, 2);
    ck_assert(!share_an_island(sim, "a", "b"));
    const sw_command unpin = command_for(sim, SW_COMMAND_PIN, "a");
    carry_out(sim, &unpin);
    ck_assert(share_an_island(sim, "a", "b") && !joint_at(sim, 0).crosses_islands);
    ck_assert_uint_eq(sw_sim_joints_changed_tick(sim), sw_sim_tick(sim));
    sw_sim_destroy(sim);
}

TEST(pinned_bodies_that_meet_push_each_others_ghosts)
{
    sw_sim *sim = sim_of(
        SHORES "models: {" BOAT ", ice: {shapes: [{box: [90, 1, 9]}], mass: 1, friction: 0}}\n"
               "bodies: [{name: a, model: boat, at: [-3, 0, 0], velocity: [2, 0, 0], region: west},"
               " {name: b, model: boat, at: [3, 0, 0], region: east},"
               " {model: ice, at: [0, -1, 0], motion: static}]");
    for (int tick = 0; tick < 120; tick++) {
        run_ticks(sim, 1);
        ck_assert(!share_an_island(sim, "a", "b"));
        ck_assert_double_gt(position_of(sim, "b").x - position_of(sim, "a").x, 3.95);
    }
    ASSERT_NEAR(state_of(sim, "a").velocity[0] + state_of(sim, "b").velocity[0], 2.0, 0.05);
    sw_sim_destroy(sim);
}

/* The crate's ghost knows nothing of the wall, and gives way. */
TEST_LOOP(boat_cannot_squeeze_through_a_crate_that_is_pinned_elsewhere, 3)
{
    sw_sim *sim = sim_of(
        SHORES
        "models: {" BOAT ", box: {shapes: [{box: 1}], mass: 20, friction: 0},"
        " ice: {shapes: [{box: [90, 1, 9]}], mass: 1, friction: 0},"
        " wall: {shapes: [{box: [1, 4, 9]}], mass: 1}}\n"
        "bodies: [{name: a, model: boat, at: [-2.6, 0, 0], velocity: [%g, 0, 0], region: west},"
        " {name: b, model: box, at: [0, 0, 0], region: east},"
        " {model: wall, at: [1, 1.5, 0], motion: static},"
        " {model: ice, at: [0, -1, 0], motion: static}]",
        (double[]){0.2, 2, 20}[_i]);
    int blows = 0;
    for (int tick = 0; tick < 120; tick++) {
        run_ticks(sim, 1);
        blows += count_events(sim, SW_EVENT_CONTACT);
        ck_assert(!share_an_island(sim, "a", "b"));
        ck_assert_double_gt(position_of(sim, "b").x - position_of(sim, "a").x, 2.45);
        ck_assert_double_lt(position_of(sim, "b").x, 0.05);
    }
    ck_assert_int_ge(blows, 4);
    ck_assert_double_lt(state_of(sim, "a").velocity[0], 0.01);
    sw_sim_destroy(sim);
}

static void scramble(sw_sim *sim, sw_random *random)
{
    static const char *const models[] = {"pebble", "crate", "crate", "barge", "quay"};
    const sw_v3 at = {sw_random_between(random, -20.0, 20.0), sw_random_between(random, -3.0, 3.0),
                      sw_random_between(random, -20.0, 20.0)};
    sw_command command = spawn_command(models[sw_random_below(random, 5)], "", at);
    command.as.spawn.motion = (sw_motion)(sw_random_below(random, 8) % 5 % 4);
    command.as.spawn.velocity[0] = (float)sw_random_between(random, -20.0, 20.0);
    command.as.spawn.gravity_scale = 0.0f;
    give(sim, &command);
    command =
        sw_command_default(sw_random_below(random, 2) ? SW_COMMAND_REMOVE : SW_COMMAND_MOTION);
    command.body =
        sw_sim_table(sim).slots[sw_random_below(random, sw_sim_table(sim).slot_count)].id;
    give(sim, &command);
}

TEST(broad_phase_keeps_every_pair_whose_spheres_overlap_just_once)
{
    sw_sim *sim =
        sim_of("models: {" CRATE ", " BARGE ", pebble: {shapes: [{sphere: 0.1}], mass: 1},"
               " quay: {shapes: [{box: [300, 0.2, 0.2]}], mass: 1e5}}\n"
               "bodies: [{model: crate, at: [0, 0, 0]}]");
    const sw_broad_phase *broad = &sim->broad_phase;
    sw_random random = {5};
    int overlaps = 0;
    for (int tick = 0; tick < 150; tick++) {
        scramble(sim, &random);
        run_ticks(sim, 1);
        static uint8_t listed[160][160];
        memset(listed, 0, sizeof listed);
        for (size_t i = 0; i < broad->neighbours.count; i++) {
            listed[broad->neighbours.at[i].a][broad->neighbours.at[i].b]++;
        }
        for (size_t b = 0; b < broad->proxies.count; b++) {
            for (size_t a = 0; a < b; a++) {
                const sw_proxy *p = &broad->proxies.at[a];
                const sw_proxy *q = &broad->proxies.at[b];
                const bool may =
                    sw_broad_phase_can_push(broad, (sw_pair){(uint32_t)a, (uint32_t)b});
                const bool near = sw_v3_distance(p->center, q->center) <= p->radius + q->radius;
                REQUIRE(listed[a][b] <= may && listed[a][b] >= (may && near),
                        "%zu and %zu are listed %d times at %d", a, b, listed[a][b], tick);
                overlaps += may && near;
            }
        }
    }
    ck_assert_int_gt(overlaps, 10000);
    sw_sim_destroy(sim);
}
