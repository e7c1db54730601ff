/* Bodies that cross a border, or meet on one, against a single process. */
#include <seaway/record.h>

#include "replay/verify.h"
#include "tests/cluster/single.h"

#define MODELS                                                                                     \
    EAST SWELL                                                                                     \
        "models:\n  " CRATE "\n  " BARGE "\n  " LAUNCH "\n"                                        \
        "  sailor: {shapes: [{capsule: {radius: 0.3, height: 1.8}}], mass: 80, swimmer: {}}\n"     \
        "  pier: {shapes: [{box: [2, 6, 30]}]}\n"                                                  \
        "  ship:\n"                                                                                \
        "    shapes: [{box: [24, 3, 8]}]\n"                                                        \
        "    mass: 200000\n"                                                                       \
        "    center_of_mass: [0, -1, 0]\n"                                                         \
        "    propellers: [{at: [-11, -1.6, 0], power: 900000, spool: 8}]\n"                        \
        "    interiors: [{min: [-3, -1.5, -4], max: [3, 1.5, 4], holes: [{at: [0, -1.5, 0], "      \
        "area: 0.02}]}]\n"                                                                         \
        "bodies:\n"

#define FREE_BOAT                                                                                  \
    MODELS "- {name: boat, model: launch, at: [-12, 0.4, 0], controls: {throttle: 1}}\n"
#define TOW                                                                                        \
    MODELS                                                                                         \
    "- {name: boat, model: launch, at: [-6, 0.4, 0], controls: {throttle: 1}}\n"                   \
    "- {name: tow, model: barge, at: [-24, 0.4, 0]}\n"                                             \
    "- {model: crate, at: [-24, 1.45, 0]}\n"                                                       \
    "joints: [{kind: rope, between: [boat, tow], local_at: [-3, 0, 0], local_to: [4, 0, 0],"       \
    " length: 11.5, stiffness: 40000}]\n"
#define LADEN_SHIP                                                                                 \
    MODELS                                                                                         \
    "- {name: boat, model: ship, at: [-8, 0.5, 0], velocity: [4, 0, 0], values: {gold: 7},"        \
    " controls: {throttle: 1}}\n"                                                                  \
    "- {model: crate, at: [-14, 2.52, -2], velocity: [4, 0, 0], grid: {count: [3, 2, 2], "         \
    "step: 1.02}}\n"                                                                               \
    "- {model: sailor, at: [-10, 2.92, 2], velocity: [4, 0, 0], controls: {move_x: 0.25}}\n"       \
    "- {model: sailor, at: [-2, 2.92, -3], velocity: [4, 0, 0], controls: {move_z: 0.15}}\n"       \
    "- {model: crate, at: [-4, 2.52, 3], carrier: boat}\n"
#define COLLISION                                                                                  \
    MODELS "- {name: other, model: launch, at: [11, 0.4, 0.5], rotation: [0, 1, 0, 0],"            \
           " controls: {throttle: 1}}\n"                                                           \
           "- {name: boat, model: launch, at: [-11, 0.4, 0], controls: {throttle: 1}}\n"
#define PIER_ACROSS                                                                                \
    MODELS "- {model: pier, at: [5, 0, 0], motion: static}\n"                                      \
           "- {name: boat, model: launch, at: [-15, 0.4, 0], controls: {throttle: 1}}\n"

typedef struct crossing {
    test_fleet *fleet;
    single_process *single;
    fleet_node *west, *east;
} crossing;

static crossing begin(const char *world, double latency_ms)
{
    crossing made = {
        .fleet = fleet_create((fleet_def){.world = world, .broker_latency_ms = latency_ms})};
    made.single = single_process_follow(made.fleet, 13.0);
    made.west = fleet_start(made.fleet, "west", "rest");
    made.east = fleet_start(made.fleet, "east", "east");
    return made;
}

static void end(crossing ended)
{
    single_process_free(ended.single);
    fleet_destroy(ended.fleet);
}

/* The second is further than a tick from its broker, so its handovers and mirrors are all late. */
static const double latencies_ms[] = {0.1, 12.0};

TEST_LOOP(free_boat_crosses_with_the_bits_of_a_single_process, 2)
{
    const crossing run = begin(FREE_BOAT, latencies_ms[_i]);
    const sw_body_id boat = scene_body(run.fleet, "boat");
    ck_assert_ptr_eq(fleet_holder(run.fleet, boat), run.west);
    fleet_run(run.fleet, 12.0);
    ck_assert_ptr_eq(fleet_holder(run.fleet, boat), run.east);
    ck_assert_uint_ge(run.single->compared, 12 * 60 - 5);
    ck_assert_uint_eq(run.single->unequal, 0);
    ck_assert_uint_eq(sw_node_statistics(run.east->node).late_handovers, (uint64_t)_i);
    const uint64_t tick = sw_sim_tick(run.west->sim);
    const sw_body_state mirrored = state_of(run.west->sim, "boat");
    ck_assert_mem_eq(&mirrored, &run.single->states[tick], sizeof mirrored);
    end(run);
}

TEST_LOOP(islands_cross_and_collide_as_in_a_single_process, 8)
{
    static const char *const worlds[] = {TOW, LADEN_SHIP, COLLISION, PIER_ACROSS};
    const crossing run = begin(worlds[_i % 4], latencies_ms[_i / 4]);
    uint32_t solved = 0;
    for (int tick = 0; tick < 12 * 60; tick++) {
        fleet_tick(run.fleet);
        size_t points;
        sw_sim_contacts(run.east->sim, &points);
        solved += points > 0;
    }
    ck_assert_uint_gt(sw_node_statistics(run.east->node).bodies_received, 0);
    ck_assert_uint_gt(solved, 0);
    note_figure("furthest from a single process, m", run.single->furthest);
    ASSERT_NEAR(run.single->furthest, 0.0, 0.05);
    if (_i % 4 < 2) {
        ck_assert_uint_eq(sw_sim_share_counts(run.west->sim).bodies, 0);
        ck_assert_uint_eq(sw_sim_share_counts(run.east->sim).bodies, run.single->slots);
    }
    end(run);
}

TEST(ship_takes_its_floodwater_values_and_riders_along)
{
    const crossing run = begin(LADEN_SHIP, 0.1);
    fleet_run(run.fleet, 8.0);
    sw_body ship;
    sw_body_detail detail;
    sw_value gold;
    ASSERT_OK(sw_sim_body(run.east->sim, id_of(run.east->sim, "boat"), &ship, &error));
    ck_assert_ptr_eq(fleet_holder(run.fleet, ship.id), run.east);
    ASSERT_OK(sw_sim_body_detail(run.east->sim, &ship, &detail, sizeof detail, &error));
    ck_assert(detail.interiors[0].volume > 0.1);
    ck_assert(sw_sim_value(run.east->sim, SW_HOLDER_BODY, ship.id, "gold", &gold));
    ASSERT_NEAR(gold.number, 7.0, 0.0);
    ck_assert_uint_eq(sw_sim_table(run.east->sim).states[run.single->slots - 1].carrier, ship.id);
    end(run);
}

TEST(far_bodies_are_not_mirrored_until_they_are_asked_for)
{
    const crossing run = begin(MODELS "- {name: far, model: crate, at: [-2000, 0, 0]}\n"
                                      "- {name: seen, model: crate, at: [-2000, 0, 900]}\n"
                                      "- {name: near, model: crate, at: [-200, 0, 0]}\n",
                               0.1);
    fleet_run(run.fleet, 1.0);
    ck_assert(sw_sim_find_body(run.east->sim, "near") && !sw_sim_find_body(run.east->sim, "far"));
    sw_node_want_body(run.east->node, scene_body(run.fleet, "far"));
    fleet_run(run.fleet, 0.1);
    ck_assert_uint_eq(sw_sim_share_counts(run.east->sim).mirrors, 2);
    sw_node_want_circle(run.east->node, (const double[]){-1900.0, 0.0, 900.0}, 150.0);
    fleet_run(run.fleet, 0.7);
    ck_assert_uint_eq(sw_sim_share_counts(run.east->sim).mirrors, 3);
    fleet_run(run.fleet, 2.5);
    ck_assert_uint_eq(sw_sim_share_counts(run.east->sim).mirrors, 1);

    const sw_command removal = command_for(run.west->sim, SW_COMMAND_REMOVE, "near");
    give(run.west->sim, &removal);
    fleet_run(run.fleet, 0.05);
    ck_assert_uint_eq(sw_sim_share_counts(run.east->sim).mirrors, 0);
    end(run);
}

TEST(cohesion_group_comes_together_from_any_distance)
{
    const crossing run = begin(MODELS "- {name: flag, model: crate, at: [3000, 0, 0]}\n"
                                      "- {name: escort, model: crate, at: [-3000, 0, 0]}\n",
                               0.1);
    const sw_body_id escort = scene_body(run.fleet, "escort");
    fleet_run(run.fleet, 1.0);
    for (int i = 0; i < 2; i++) {
        sw_sim *sim = i == 0 ? run.east->sim : run.west->sim;
        sw_command group = command_for(sim, SW_COMMAND_COHESION, i == 0 ? "flag" : "escort");
        set_name(group.as.name, "convoy");
        give(sim, &group);
    }
    fleet_run(run.fleet, 2.0);
    ck_assert_ptr_eq(fleet_holder(run.fleet, escort), run.east);
    const uint64_t given = sw_node_statistics(run.west->node).bodies_given;
    fleet_run(run.fleet, 3.0);
    ck_assert_uint_eq(sw_node_statistics(run.west->node).bodies_given, given);
    ck_assert_uint_eq(run.single->unequal, 0);
    end(run);
}

TEST(pinned_islands_stay_apart_and_pull_on_ghosts)
{
    const crossing run = begin(
        MODELS
        "- {name: tug, model: launch, at: [8, 0.4, 0], region: east, controls: {throttle: 1}}\n"
        "- {name: tow, model: barge, at: [-10, 0.4, 0], region: dock}\n"
        "joints: [{kind: rope, between: [tug, tow], local_at: [-3, 0, 0],"
        " local_to: [4, 0, 0], length: 11.5, stiffness: 20000}]\n",
        0.1);
    fleet_run(run.fleet, 10.0);
    ck_assert_ptr_eq(fleet_holder(run.fleet, scene_body(run.fleet, "tug")), run.east);
    ck_assert_ptr_eq(fleet_holder(run.fleet, scene_body(run.fleet, "tow")), run.west);
    ck_assert(position_of(run.west->sim, "tow").x > 5.0);
    ck_assert(joint_at(run.west->sim, 0).crosses_islands &&
              joint_at(run.east->sim, 0).crosses_islands);
    ASSERT_NEAR(run.single->furthest, 0.0, 0.05);
    end(run);
}

TEST(bodies_and_joints_made_on_both_sides_have_their_own_ids)
{
    const crossing run = begin(MODELS "- {model: crate, at: [0, 0, 50]}\n", 0.1);
    for (int i = 0; i < 40; i++) {
        sw_sim *sim = i % 2 ? run.east->sim : run.west->sim;
        sw_command spawn =
            spawn_command("crate", "", (sw_v3){i % 4 < 2 ? 30.0 : -30.0, 0.0, 3.0 * i});
        ASSERT_OK(sw_sim_command_first(sim, &spawn, NULL, &error));
        sw_command anchor = sw_command_default(SW_COMMAND_JOIN);
        anchor.as.joint = (sw_joint_def){.kind = SW_JOINT_ROPE,
                                         .bodies = {spawn.as.spawn.id},
                                         .local = SW_JOINT_LOCAL_AT,
                                         .length = 500.0F};
        ASSERT_OK(sw_sim_command_first(sim, &anchor, NULL, &error));
        fleet_run(run.fleet, i % 3 == 0 ? 0.05 : 0.0);
    }
    fleet_run(run.fleet, 1.0);
    const sw_share_counts west = sw_sim_share_counts(run.west->sim),
                          east = sw_sim_share_counts(run.east->sim);
    ck_assert_uint_eq(west.bodies + east.bodies, 41);
    ck_assert_uint_eq(west.bodies + west.vacancies + east.bodies + east.vacancies, SW_MAX_BODIES);
    ck_assert_uint_eq(west.mirrors, east.bodies);
    ck_assert_uint_eq(sw_sim_statistics(run.west->sim).joints, 40);
    ck_assert_uint_eq(sw_sim_statistics(run.east->sim).joints, 40);
    end(run);
}

TEST_LOOP(each_node_records_what_verifies_alone, 2)
{
    const crossing run = begin(_i == 0 ? LADEN_SHIP : COLLISION, latencies_ms[_i]);
    sw_sim *sims[] = {run.west->sim, run.east->sim};
    const char *paths[] = {test_scratch_path("west.swr"), test_scratch_path("east.swr")};
    sw_recorder *recorders[2];
    sw_record_def def = sw_record_def_default();
    def.checkpoint_seconds = 1;
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(sw_recorder_start(sims[i], paths[i], &def, &recorders[i], &error));
    }
    fleet_run(run.fleet, 8.0);
    ck_assert_uint_gt(sw_node_statistics(run.west->node).bodies_given, 0);
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(sw_recorder_stop(recorders[i], &error));
        sw_recording *recording;
        ASSERT_OK(sw_recording_open(paths[i], &recording, &error));
        const sw_recording_info *info = sw_recording_describe(recording);
        const sw_verify_def whole = {.from = info->first_tick, .to = info->last_tick};
        sw_verdict verdict;
        ASSERT_OK(sw_verify(recording, &whole, &verdict, &error));
        ck_assert_uint_eq(verdict.hash, sw_sim_hash(sims[i]));
        sw_recording_close(recording);
        sw_sim *resumed;
        sw_recorder *recorder;
        const sw_resume_def how = sw_resume_def_default();
        ASSERT_FAILS(sw_sim_resume(paths[i], &how, &resumed, &recorder, &error), SW_INVALID,
                     "one node's part of a cluster");
    }
    end(run);
}

/* The removal follows the body, and in some of these it is carried out as the body arrives. */
TEST_LOOP(body_that_is_removed_as_it_crosses_leaves_no_mirror, 4)
{
    const crossing run = begin(FREE_BOAT, 12.0);
    const sw_command removal = command_for(run.west->sim, SW_COMMAND_REMOVE, "boat");
    while (sw_sim_holds(run.west->sim, removal.body)) {
        fleet_tick(run.fleet);
    }
    for (int tick = 0; tick < _i; tick++) {
        fleet_tick(run.fleet);
    }
    give(run.west->sim, &removal);
    fleet_run(run.fleet, 0.5);
    ck_assert_uint_eq(sw_node_statistics(run.east->node).bodies_received, 1);
    ck_assert(!sw_sim_find_body(run.east->sim, "boat") && !sw_sim_find_body(run.west->sim, "boat"));
    end(run);
}
