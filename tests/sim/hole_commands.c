/* Making and patching holes, and what floodwater adds to the hash and to a checkpoint. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/sim/flooded.h"

#define TWO_HOLDS                                                                                  \
    "interiors: [{name: aft, min: [-5, -2, -4], max: [0, 2, 4], pumps: [{rate: 1}]},"              \
    " {name: fore, min: [0, -2, -4], max: [5, 2, 4]}]"

/* Its bow points along -z. */
static sw_sim *fixed_barge(void)
{
    return sim_of(
        CALM
        "models:\n"
        "  barge: {" BOX_BARGE ", " TWO_HOLDS "}\n"
        "  short: {" BOX_BARGE ", interiors: [{min: [-5, -2, -4], max: [0, 2, 4]}]}\n"
        "  " CRATE "\n"
        "bodies:\n"
        "- {name: barge, model: barge, at: [100, 1, 0], rotation: [0, 1, 0, 1], motion: static}\n"
        "- {name: crate, model: crate, motion: static}");
}

TEST(a_hole_at_a_point_of_the_world_floods_the_interior_behind_it_until_it_is_patched)
{
    sw_sim *sim = fixed_barge();
    sw_command hole = command_for(sim, SW_COMMAND_HOLE, "barge");
    hole.as.hole = (sw_hole_def){.at = {104, -0.5, -3}, .area = 0.1F};
    carry_out(sim, &hole);
    size_t count;
    const sw_event *events = sw_sim_events(sim, &count);
    ck_assert_uint_eq(count, 1);
    ck_assert(events->kind == SW_EVENT_FLOODING && events->body == hole.body);
    ck_assert_uint_eq(events->detail->interior, 1);

    const sw_body_detail detail = detail_of(sim, "barge");
    ck_assert(detail.hole_count == 1 && detail.holes[0].to == SW_OUTSIDE);
    ck_assert_str_eq(detail.interiors[detail.holes[0].interior].name, "fore");
    ASSERT_NEAR(sw_v3_distance(sw_v3_loadf(detail.holes[0].at), (sw_v3){3, -1.5, 4}), 0.0, 1e-5);

    run_ticks(sim, 599);
    const sw_command patch = patch_command(sim, "barge", (sw_v3){3.5, -1.5, 4});
    carry_out(sim, &patch);
    run_seconds(sim, 5.0);
    ASSERT_NEAR(water_in(sim, "barge", 1), 10.0 * orifice_flow(0.1, 0.5), 1e-4);
    ASSERT_NEAR(water_in(sim, "barge", 0), 0.0, 0.0);
    ck_assert_uint_eq(detail_of(sim, "barge").hole_count, 0);
    sw_sim_destroy(sim);
}

TEST(a_hole_of_the_model_can_be_patched)
{
    sw_sim *sim =
        sim_of(CALM "models: {barge: {" BOX_BARGE ", interiors: [{" MIDSHIP_HOLD ", holes:"
                    " [{at: [0, -2, 0], area: 1}, {at: [0, -2, 0.8], area: 0.1}]}]}}\n"
                    "bodies: [{name: barge, model: barge, at: [0, 1, 0], motion: static}]");
    const sw_command patch = patch_command(sim, "barge", (sw_v3){0, -2, 0.3});
    carry_out(sim, &patch);
    ASSERT_NEAR(water_in(sim, "barge", 0) * 60.0 / orifice_flow(0.1, 1.0), 1.0, 0.001);
    carry_out(sim, &patch);
    ASSERT_FAILS(try_command(sim, &patch, &error), SW_NOT_FOUND, "no hole to patch");
    sw_sim_destroy(sim);
}

TEST(a_hole_in_a_bulkhead_joins_its_two_sides_unless_told_otherwise)
{
    sw_sim *sim = fixed_barge();
    sw_command hole = hole_command(sim, "barge", (sw_v3){0, -2, 0}, 0.1F);
    carry_out(sim, &hole);
    ASSERT_NEAR(detail_of(sim, "barge").floodwater, 0.0, 0.0);
    set_name(hole.as.hole.interior, "fore");
    set_name(hole.as.hole.to, "outside");
    carry_out(sim, &hole);
    const sw_body_detail detail = detail_of(sim, "barge");
    ck_assert(detail.holes[0].interior == 0 && detail.holes[0].to == 1);
    ck_assert(detail.holes[1].interior == 1 && detail.holes[1].to == SW_OUTSIDE);
    sw_sim_destroy(sim);
}

TEST(holes_past_the_limit_merge_and_keep_their_area)
{
    sw_sim *sim = fixed_barge();
    for (int i = 0; i < 40; i++) {
        const sw_command hole = hole_command(sim, "barge", (sw_v3){0.5 + 0.1 * i, 1, 4}, 0.25F);
        carry_out(sim, &hole);
    }
    const sw_command aft = hole_command(sim, "barge", (sw_v3){-3, 1, 4}, 0.25F);
    carry_out(sim, &aft);
    const sw_body_detail detail = detail_of(sim, "barge");
    double areas[2] = {0}, moments[2] = {0};
    for (uint32_t i = 0; i < detail.hole_count; i++) {
        areas[detail.holes[i].interior] += detail.holes[i].area;
        moments[detail.holes[i].interior] += detail.holes[i].area * detail.holes[i].at[0];
    }
    ck_assert_uint_eq(detail.hole_count, 16);
    ASSERT_NEAR(areas[0], 0.25, 0.0);
    ASSERT_NEAR(moments[0] / areas[0], -3.0, 0.0);
    ASSERT_NEAR(areas[1], 10.0, 0.0);
    ASSERT_NEAR(moments[1] / areas[1], 2.45, 1e-5);
    sw_sim_destroy(sim);
}

TEST(a_hole_past_the_limit_is_refused_if_no_two_join_the_same_spaces)
{
    char world[2048] = CALM "bodies: [{name: barge, model: barge, motion: static}]\n"
                            "models:\n  barge: {" BOX_BARGE ", interiors: [";
    for (int i = 0; i < 16; i++) {
        snprintf(world + strlen(world), sizeof world - strlen(world),
                 "{min: [%d, -2, -4], max: [%d, 2, 4]}%s", i - 8, i - 7, i < 15 ? ", " : "]}");
    }
    sw_sim *sim = sim_of("%s", world);
    for (int i = 0; i < 16; i++) {
        const sw_command hole = hole_command(sim, "barge", (sw_v3){i - 7.5, 1, 4}, 0.25F);
        carry_out(sim, &hole);
    }
    const sw_command door = hole_command(sim, "barge", (sw_v3){0, 0, 0}, 0.25F);
    ASSERT_FAILS(try_command(sim, &door, &error), SW_LIMIT, "patch one first");
    sw_sim_destroy(sim);
}

TEST(a_pointed_bow_can_be_holed_where_it_lies_deep_in_the_box_of_its_hold)
{
    sw_sim *sim =
        sim_of(CALM "models:\n"
                    "  wedge:\n"
                    "    shapes: [{convex: [[10, 2, 0], [10, -2, 0], [-10, 2, 4], [-10, -2, 4],\n"
                    "                       [-10, 2, -4], [-10, -2, -4]]}]\n"
                    "    interiors: [{min: [-10, -2, -4], max: [10, 2, 4]}]\n"
                    "bodies: [{name: wedge, model: wedge, motion: static}]");
    sw_command hole = hole_command(sim, "wedge", (sw_v3){5, -0.5, 0.7}, 0.1F);
    ASSERT_FAILS(try_command(sim, &hole, &error), SW_INVALID, "1.5 m inside interiors[0]");
    hole = hole_command(sim, "wedge", (sw_v3){5, -0.5, 1.3}, 0.1F);
    ASSERT_FAILS(try_command(sim, &hole, &error), SW_INVALID, "1.5 m inside interiors[0]");
    hole = hole_command(sim, "wedge", (sw_v3){5, -0.5, 1}, 0.1F);
    carry_out(sim, &hole);
    run_ticks(sim, 59);
    ASSERT_NEAR(water_in(sim, "wedge", 0), orifice_flow(0.1, 0.5), 0.005);
    sw_sim_destroy(sim);
}

TEST(impossible_holes_and_patches_are_refused_and_change_nothing)
{
    static const struct {
        sw_hole_def hole;
        sw_status status;
        const char *message;
    } mistakes[] = {
        {{.at = {3, -2, 0}, .area = 0}, SW_INVALID, "the limits are 1e-06 and 100000"},
        {{.at = {3, -2, 0}, .area = NAN}, SW_INVALID, "area: must be a finite number"},
        {{.at = {3, -2, 0}, .area = 41}, SW_INVALID, "more than the largest wall of interiors[1]"},
        {{.at = {NAN, -2, 0}, .area = 1}, SW_INVALID, "at: must be a finite number"},
        {{.at = {3, -3, 0}, .area = 1}, SW_INVALID, "at: it is 1 m clear of the body"},
        {{.at = {9, -2, 0}, .area = 1}, SW_INVALID, "at: it is 4 m outside interiors[1]"},
        {{.at = {2.5, 0, 0}, .area = 1}, SW_INVALID, "at: it is 2 m inside interiors[1]"},
        {{.at = {3, -2, 0}, .area = 1, .interior = "aft"}, SW_INVALID, "3 m outside interiors[0]"},
        {{.at = {3, -2, 0}, .area = 1, .interior = "bow"},
         SW_NOT_FOUND,
         "no interior named \"bow\""},
        {{.at = {3, -2, 0}, .area = 1, .to = "fore"}, SW_INVALID, "its own interior"},
    };
    sw_sim *sim = fixed_barge(), *untouched = fixed_barge();
    sw_command command = command_for(sim, SW_COMMAND_HOLE, "barge");
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        command.as.hole = mistakes[i].hole;
        command.as.hole.local = true;
        ASSERT_FAILS(try_command(sim, &command, &error), mistakes[i].status, mistakes[i].message);
    }
    command = hole_command(sim, "crate", (sw_v3){0.5, 0, 0}, 0.1F);
    ASSERT_FAILS(try_command(sim, &command, &error), SW_INVALID, "\"crate\" has no interior");
    command = patch_command(sim, "barge", (sw_v3){0});
    command.as.patch.radius = NAN;
    ASSERT_FAILS(try_command(sim, &command, &error), SW_INVALID, "radius");
    run_ticks(untouched, (int)sw_sim_tick(sim));
    ck_assert_uint_eq(sw_sim_hash(sim), sw_sim_hash(untouched));

    command = hole_command(sim, "barge", (sw_v3){3, -2, 0}, 0.1F);
    carry_out(sim, &command);
    command = patch_command(sim, "barge", (sw_v3){1, -2, 0});
    ASSERT_FAILS(try_command(sim, &command, &error), SW_NOT_FOUND, "the nearest is 2 m away");
    sw_sim_destroy(sim);
    sw_sim_destroy(untouched);
}

static size_t saved_size(const sw_sim *sim)
{
    sw_writer saved = {0};
    sw_sim_save(sim, &saved);
    free(saved.bytes);
    return saved.size;
}

TEST(floodwater_is_hashed_and_a_body_that_is_pumped_dry_is_as_one_that_never_flooded)
{
    sw_sim *sims[2] = {fixed_barge(), fixed_barge()};
    const sw_command hole = hole_command(sims[0], "barge", (sw_v3){-3, -2, 0}, 0.1F);
    const sw_command patch = patch_command(sims[0], "barge", (sw_v3){-3, -2, 0});
    carry_out(sims[0], &hole);
    carry_out(sims[0], &patch);
    run_ticks(sims[1], 2);
    ck_assert_uint_ne(sw_sim_hash(sims[0]), sw_sim_hash(sims[1]));
    ck_assert_uint_gt(saved_size(sims[0]), saved_size(sims[1]));
    for (int i = 0; i < 2; i++) {
        set_axis(sims[i], "barge", SW_AXIS_AUX_1, SW_AXIS_FULL);
        run_ticks(sims[i], 2);
    }
    ck_assert_uint_eq(sw_sim_hash(sims[0]), sw_sim_hash(sims[1]));
    ck_assert_uint_eq(saved_size(sims[0]), saved_size(sims[1]));
    sw_sim_destroy(sims[0]);
    sw_sim_destroy(sims[1]);
}

TEST(a_hole_that_stays_dry_changes_no_bit_of_the_motion)
{
    sw_sim *sim = sim_of(SWELL "models: {whole: {" BOX_BARGE "}}\n"
                               "bodies: [{name: barge, model: whole, at: [0, 1, 0]}]");
    sw_sim *holed = sim_of(SWELL "models:\n"
                                 "  holed: {" BOX_BARGE ", interiors: [{" MIDSHIP_HOLD
                                 ", open: true, holes: [{at: [0, 1.9, 4], area: 1}]}]}\n"
                                 "bodies: [{name: barge, model: holed, at: [0, 1, 0]}]");
    run_seconds(sim, 10.0);
    run_seconds(holed, 10.0);
    sw_body_state states[2] = {state_of(sim, "barge"), state_of(holed, "barge")};
    states[1].model = states[0].model;
    sw_state_difference difference;
    REQUIRE(!sw_state_differ(&states[0], &states[1], &difference), "%s differs", difference.field);
    sw_sim_destroy(sim);
    sw_sim_destroy(holed);
}

TEST(a_new_model_keeps_the_water_and_holes_of_the_interiors_that_it_has)
{
    sw_sim *sim = fixed_barge();
    for (int side = -1; side <= 1; side += 2) {
        const sw_command hole = hole_command(sim, "barge", (sw_v3){3.0 * side, -2, 0}, 1.0F);
        give(sim, &hole);
    }
    run_seconds(sim, 40.0);
    sw_command change = command_for(sim, SW_COMMAND_MODEL, "barge");
    set_name(change.as.name, "short");
    carry_out(sim, &change);
    set_name(change.as.name, "barge");
    carry_out(sim, &change);
    ck_assert_uint_eq(detail_of(sim, "barge").hole_count, 1);
    ASSERT_NEAR(water_in(sim, "barge", 0), 40.0, 1e-3);
    ASSERT_NEAR(water_in(sim, "barge", 1), 0.0, 0.0);
    sw_sim_destroy(sim);
}

static sw_world *foundering_world(void)
{
    return test_world(SWELL
                      "models:\n"
                      "  " CRATE "\n"
                      "  barge:\n"
                      "    shapes: [{box: [20, 0.2, 8], at: [0, -2.1, 0]}]\n"
                      "    hull: {box: [20, 4, 8]}\n"
                      "    mass: 300000\n"
                      "    interiors:\n"
                      "    - {min: [-9, -2, -4], max: [0, 2, 4], open: true, fill: 0.1,"
                      " holes: [{at: [0, -1, 0], area: 4}]}\n"
                      "    - {min: [0, -2, -4], max: [9, 2, 4]}\n"
                      "bodies:\n"
                      "- {name: barge, model: barge}\n"
                      "- {model: crate, at: [-6, -1.5, 0], grid: {count: [2, 1, 2], step: 2}}");
}

TEST(a_checkpoint_of_a_sinking_ship_gives_every_later_hash_and_event_on_any_threads)
{
    sw_sim *sim = sim_on_threads(foundering_world(), 1), *restored = NULL;
    const sw_command hole = hole_command(sim, "barge", (sw_v3){5, -1.5, 4}, 3.0F);
    carry_out(sim, &hole);
    int sunk = 0;
    for (int tick = 0; tick < 3000; tick++) {
        if (tick % 401 == 0) {
            sw_writer saved = {0};
            sw_sim_save(sim, &saved);
            sw_sim_destroy(restored);
            sw_sim_def def = sw_sim_def_default();
            def.threads = 2;
            ASSERT_OK(sw_sim_restore(foundering_world(), &def, saved.bytes, saved.size, &restored,
                                     &error));
            free(saved.bytes);
        }
        run_ticks(sim, 1);
        run_ticks(restored, 1);
        REQUIRE(sw_sim_hash(sim) == sw_sim_hash(restored), "they differ at %d", tick);
        for (sw_event_kind kind = SW_EVENT_FLOODING; kind <= SW_EVENT_SUNK; kind++) {
            REQUIRE(count_events(sim, kind) == count_events(restored, kind), "events at %d", tick);
        }
        sunk += count_events(sim, SW_EVENT_SUNK);
    }
    ck_assert_int_eq(sunk, 1);
    sw_sim_destroy(sim);
    sw_sim_destroy(restored);
}
