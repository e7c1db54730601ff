/* Where bodies were and how they moved, and ropes tied where they were hit. */
#include "kernel/body/model.h"
#include "sim/rewind/records.h"
#include "sim/share/share.h"
#include "sim/state.h"
#include "tests/sim/scene.h"

static sw_body_pose pose_at(const sw_sim *sim, sw_time time, sw_body_id id)
{
    sw_body_pose pose;
    ASSERT_OK(sw_sim_body_pose(sim, time, id, &pose, &error));
    return pose;
}

/* Packing keeps each component to 2^-17 of the greatest. */
static void assert_blend(const float found[3], const float from[3], const float to[3], double share)
{
    const sw_v3 a = sw_v3_loadf(from), b = sw_v3_loadf(to);
    ASSERT_NEAR(sw_v3_distance(sw_v3_loadf(found), sw_v3_lerp(a, b, share)), 0.0,
                1.4e-5 * sw_max(sw_v3_length(a), sw_v3_length(b)));
}

TEST(every_tick_of_the_window_gives_the_state_that_the_body_had)
{
    sw_sim *sim = sim_of(SWELL "models: {" BARGE "}\nbodies: [{name: a, model: barge,"
                               " at: [9000, 3, 0], velocity: [40, -2, -7], spin: [1, -2, 0.5]}]");
    const sw_body_id id = id_of(sim, "a");
    sw_body_state states[101];
    for (int tick = 0; tick <= 100; tick++) {
        run_ticks(sim, tick > 0);
        states[tick] = state_of(sim, "a");
    }
    for (uint64_t tick = 40; tick < 100; tick++) {
        const sw_body_state *from = &states[tick], *to = from + 1;
        sw_body_pose pose = pose_at(sim, (sw_time){tick, 0}, id);
        ck_assert_mem_eq(pose.position, from->position, sizeof pose.position);
        for (int i = 0; i < 4; i++) {
            ASSERT_NEAR(pose.rotation[i], from->rotation[i], 1.0e-4);
        }
        assert_blend(pose.velocity, from->velocity, to->velocity, 0.0);
        assert_blend(pose.spin, from->spin, to->spin, 0.0);
        pose = pose_at(sim, (sw_time){tick, 16384}, id);
        ASSERT_NEAR(pose.position[0], 0.75 * from->position[0] + 0.25 * to->position[0], 1.0e-9);
        assert_blend(pose.velocity, from->velocity, to->velocity, 0.25);
        assert_blend(pose.spin, from->spin, to->spin, 0.25);
    }
    const sw_time outside[] = {{39, 65535}, {100, 1}, {101, 0}};
    for (size_t i = 0; i < 3; i++) {
        sw_body_pose pose;
        size_t count;
        ASSERT_FAILS(sw_sim_body_pose(sim, outside[i], id, &pose, &error), SW_OUT_OF_WINDOW,
                     "40 to 100");
        ASSERT_FAILS(sw_sim_body_poses(sim, outside[i], &pose, 1, &count, &error), SW_OUT_OF_WINDOW,
                     "40 to 100");
    }
    sw_sim_destroy(sim);
}

static void require_pose(const sw_sim *sim, uint64_t tick, sw_body_id id, const sw_body_state *had)
{
    const sw_body_pose pose = pose_at(sim, (sw_time){tick, 0}, id);
    const sw_quat off = sw_quat_mul(sw_quat_loadf(pose.rotation),
                                    sw_quat_inverse(sw_quat_unit(sw_quat_loadf(had->rotation))));
    const sw_v3 spin = sw_v3_loadf(had->spin);
    REQUIRE(sw_v3_distance(sw_v3_load(pose.position), sw_v3_load(had->position)) == 0.0 &&
                sw_v3_distance(sw_v3_loadf(pose.velocity), sw_v3_loadf(had->velocity)) == 0.0 &&
                2.0 * sw_v3_length((sw_v3){off.x, off.y, off.z}) < 7.0e-5 &&
                sw_v3_distance(sw_v3_loadf(pose.spin), spin) <= 1.0e-5 * sw_v3_length(spin),
            "slot %u differs at tick %d", SW_SLOT_OF(id), (int)tick);
}

/* Each line of bodies makes another kind of record, and the table grows meanwhile. */
TEST_LOOP(poses_are_kept_however_a_body_moves, 4)
{
    enum { TICKS = 60, MOST = 160 };
    sw_sim *sim = sim_of(
        "tick_rate: %d\nrewind: %g\n" SWELL "models: {" CRATE ", " BARGE ","
        " keeled: {shapes: [{box: 1, at: [0.3, -0.4, 0.1]}], density: 0.5},"
        " person: {shapes: [{capsule: {radius: 0.3, height: 1.8}}], mass: 80, swimmer: {}}}\n"
        "bodies:\n"
        "- {model: crate, at: [-9, 0, 0], grid: {count: [50, 1, 1], step: 4}}\n"
        "- {model: keeled, at: [0, 0, 9], grid: {count: [20, 1, 1], step: 40000}}\n"
        "- {model: crate, at: [0, 4, 20], velocity: [9, -40, 0], spin: [50, 3, -20]}\n"
        "- {model: crate, at: [0, 9, 30], motion: kinematic, spin: [0, 1.99999988, 0]}\n"
        "- {model: crate, at: [0, 9, 35], motion: static}\n"
        "- {name: deck, model: barge, at: [0, 1, 50], velocity: [3, 0, 0]}\n"
        "- {model: crate, at: [1, 3, 50]}\n"
        "- {model: crate, at: [-2, 3, 50], carrier: deck}\n"
        "- {model: person, at: [0, 1, 70], controls: {move_x: 1}}\n",
        (int[]){60, 20, 60, 240}[_i], (double[]){0.3, 0.05, 0.0, 0.1}[_i]);
    sim->history.frames.isa = (sw_isa)(_i % ((int)sw_isa_best() + 1));
    static sw_body_state had[TICKS + 1][MOST];
    uint32_t counts[TICKS + 1];
    for (uint64_t now = 0; now <= TICKS; now++) {
        if (now > 0) {
            const sw_command spawn = spawn_command("crate", "", (sw_v3){4.0 * (double)now, 1, -9});
            carry_out(sim, &spawn);
        }
        const sw_body_table table = sw_sim_table(sim);
        counts[now] = table.slot_count;
        memcpy(had[now], table.states, table.slot_count * sizeof *table.states);
        for (uint64_t tick = sw_sim_oldest_tick(sim); tick <= now; tick++) {
            for (uint32_t slot = 0; slot < counts[tick]; slot++) {
                require_pose(sim, tick, table.slots[slot].id, &had[tick][slot]);
            }
        }
    }
    sw_sim_destroy(sim);
}

/* A whole pose with its velocities would be 53. */
TEST_LOOP(a_free_body_takes_24_bytes_a_tick_or_35_if_off_centre_and_a_still_one_2, 3)
{
    sw_sim *sim =
        sim_of(SWELL "models: {m: {shapes: [{box: 1, at: [0, %g, 0]}], density: 0.5}}\n"
                     "bodies: [{model: m, motion: %s, grid: {count: [8, 1, 8], step: 9}}]",
               _i == 1 ? 0.3 : 0.0, _i == 2 ? "static" : "dynamic");
    run_ticks(sim, 200);
    const sw_past_frames *frames = &sim->history.frames;
    size_t bytes = 0;
    for (uint64_t tick = 153; tick <= 200; tick++) {
        const uint32_t index = (uint32_t)(tick % frames->count);
        const uint8_t moving = sw_past_group_in(frames, index, 0)->moving;
        bytes +=
            frames->ring[index].size + (size_t)__builtin_popcount(moving) * sizeof(sw_past_motions);
    }
    ASSERT_NEAR((double)bytes / (48.0 * 64.0), ((double[]){23.5, 35.0, 2.0}[_i]), 1.0);
    sw_sim_destroy(sim);
}

TEST(bodies_that_a_node_drops_at_tick_0_were_never_there)
{
    sw_sim *sim = sim_of("models: {" CRATE "}\nbodies: [{model: crate}]");
    ASSERT_OK(sw_sim_share(sim, SW_FIRST_TERRITORY + 1, &error));
    for (uint64_t tick = 0; tick < 2; tick++) {
        size_t count;
        ASSERT_OK(sw_sim_body_poses(sim, (sw_time){tick, 0}, NULL, 0, &count, &error));
        ck_assert_uint_eq(count, 0);
        run_ticks(sim, 1);
    }
    sw_sim_destroy(sim);
}

TEST(a_removed_body_keeps_its_name_and_motion_while_another_has_its_slot)
{
    sw_sim *sim = sim_of("models: {" CRATE "}\nbodies: [{name: a, model: crate, motion: kinematic,"
                         " velocity: [6, 0, 0]}, {model: crate, at: [0, 9, 0], motion: disabled}]");
    const sw_body_id first = id_of(sim, "a");
    sw_command command = command_for(sim, SW_COMMAND_PLACE, "a");
    command.as.place = (sw_place){.position = {50.0},
                                  .velocity = {-3.0F},
                                  .set = SW_PLACE_POSITION | SW_PLACE_VELOCITY,
                                  .teleport = true};
    carry_out(sim, &command);
    command.kind = SW_COMMAND_REMOVE;
    carry_out(sim, &command);
    command = spawn_command("crate", "b", (sw_v3){70.0, 0.0, 0.0});
    const sw_body_id second = carry_out(sim, &command);

    sw_body_pose pose = pose_at(sim, (sw_time){0, 32768}, first);
    ck_assert(pose.position[0] == 0.0 && pose.velocity[0] == 6.0F);
    ck_assert_str_eq(pose.name, "a");
    ASSERT_FAILS(sw_sim_body_pose(sim, (sw_time){2, 0}, first, &pose, &error), SW_NOT_FOUND,
                 "tick 2");
    ASSERT_FAILS(sw_sim_body_pose(sim, (sw_time){1, 0}, second, &pose, &error), SW_NOT_FOUND,
                 "tick 1");
    run_ticks(sim, 58); /* its first span has left the window */
    sw_body_pose all[2];
    size_t count;
    ASSERT_OK(sw_sim_body_poses(sim, (sw_time){1, 32768}, all, 2, &count, &error));
    ck_assert(count == 2 && all[0].id == first && all[0].velocity[0] == -3.0F);
    ck_assert(!all[0].disabled && all[1].disabled && all[1].name[0] == '\0');
    ck_assert_str_eq(all[0].name, "a");
    ck_assert_str_eq(all[0].model, "crate");
    all[1].id = 0;
    ASSERT_OK(sw_sim_body_poses(sim, (sw_time){3, 0}, all, 1, &count, &error));
    ck_assert(count == 2 && all[0].id == second && all[1].id == 0);
    sw_sim_destroy(sim);
}

/* A ray, a sweep and an overlap each strike the same spot on the barge's side. */
TEST_LOOP(a_rope_is_tied_where_a_moving_rolling_boat_was_struck, 3)
{
    sw_sim *sim = sim_of(SWELL "models: {" BARGE "}\nbodies: [{name: a, model: barge,"
                               " at: [0, 2, 0], velocity: [9, 0, 1], spin: [1.5, 0.4, 0]}]");
    run_ticks(sim, 5);
    const sw_body_state then = state_of(sim, "a");
    run_ticks(sim, 40);
    const sw_time seen = {5, 0};
    const sw_v3 spot = {3.0, 0.25, -2.0};
    double from[3], to[3];
    sw_v3_store(sw_frame_to_world(sw_frame_of(&then), (sw_v3){3.0, 0.25, -4.0}), from);
    sw_v3_store(sw_frame_to_world(sw_frame_of(&then), (sw_v3){3.0, 0.25, 0.0}), to);
    sw_hit hit;
    size_t count;
    const sw_volume blast = {{from[0], from[1], from[2]}, .radius = 2.5F};
    ASSERT_OK(_i == 0   ? sw_sim_raycast(sim, seen, from, to, 0, &hit, &error)
              : _i == 1 ? sw_sim_sweep(sim, seen, from, to, 0.2F, 0, &hit, &error)
                        : sw_sim_overlap(sim, seen, &blast, 0, &hit, 1, &count, &error));
    sw_hit_detail detail;
    ASSERT_OK(sw_sim_hit_detail(sim, seen, &hit, &detail, sizeof detail, &error));

    sw_command tie = sw_command_default(SW_COMMAND_JOIN);
    tie.as.joint = (sw_joint_def){SW_JOINT_ROPE,
                                  {hit.body, 0},
                                  .to = {from[0], from[1], from[2]},
                                  .length = 50.0F,
                                  .local = SW_JOINT_LOCAL_AT};
    memcpy(tie.as.joint.at, detail.local_point, sizeof detail.local_point);
    carry_out(sim, &tie);
    run_ticks(sim, 20);
    const sw_body_state now = state_of(sim, "a");
    const sw_joint rope = joint_at(sim, 0);
    const sw_v3 end = sw_v3_load(rope.ends[0]);
    ASSERT_NEAR(sw_v3_distance(end, sw_frame_to_world(sw_frame_of(&now), spot)), 0.0, 1.0e-3);
    ck_assert_double_gt(sw_v3_distance(end, sw_v3_load(hit.position)), 3.0);
    sw_sim_destroy(sim);
}
