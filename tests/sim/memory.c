#include <malloc.h>

#include "tests/sim/scene.h"
#include "tests/support/allocations.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizers choose this name
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

/* Bullet's included. */
static double megabytes_in_use(void)
{
    if (__sanitizer_get_current_allocated_bytes) {
        return (double)__sanitizer_get_current_allocated_bytes() / 1.0e6;
    }
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / 1.0e6;
}

static void steer_and_step(sw_sim *sim, int ticks)
{
    sw_command steer = command_for(sim, SW_COMMAND_CONTROLS, "deck");
    for (int tick = 0; tick < ticks; tick++) {
        steer.as.controls.axes[SW_AXIS_RUDDER] = (int8_t)(tick % 100);
        carry_out(sim, &steer);
    }
}

TEST(steady_tick_allocates_nothing)
{
    sw_sim *sim = sim_on_threads(
        test_world(
            "tick_rate: 20\nwater: [{name: ocean, kind: ocean, current: [1, 0]}]\n"
            "models: {" CRATE ", " BARGE "}\n"
            "bodies: [{name: deck, model: barge, at: [0, 0.3, 0], velocity: [1, 0, 0]},"
            " {name: load, model: crate, at: [0, 1.3, 0], velocity: [1, 0, 0]},"
            " {model: crate, at: [0, 1.3, 1.2], carrier: deck},"
            " {name: a, model: barge, at: [0, 0.3, -9]}, {name: b, model: barge, at: [9, 0.3, -9]},"
            " {model: barge, at: [0, 0.375, 30], grid: {count: [15, 1, 15], step: [30, 1, 30]}}]\n"
            "joints: [{kind: ball, between: [a, b], at: [4.5, 0.3, -9]},"
            " {kind: rope, between: [a], at: [-4, 0.3, -9], to: [-9, 0, -9]}]"),
        2);
    steer_and_step(sim, 100);
    const size_t before = test_allocations();
    steer_and_step(sim, 150);
    const size_t after = test_allocations();
    ck_assert_uint_gt(before, 0);
    ck_assert_uint_eq(after, before);
    ck_assert(slot_of(sim, "load").touching);
    sw_sim_destroy(sim);
}

TEST(first_contact_opens_no_connection_to_bullet)
{
    sw_sim *sim = sim_of(CALM "models: {" CRATE "}\nbodies: [{model: crate, at: [0, 0, 0]}]");
    const double before = megabytes_in_use();
    run_ticks(sim, 10);
    ASSERT_NEAR(megabytes_in_use(), before, 1.0);
    const sw_command spawn = spawn_command("crate", "", (sw_v3){1.0, 0.0, 0.0});
    carry_out(sim, &spawn);
    ck_assert_uint_eq(sw_sim_statistics(sim).bodies_in_solver, 2);
    ASSERT_NEAR(megabytes_in_use(), before, 1.0);
    sw_sim_destroy(sim);
}

/* Replaces the bodies with a row of overlapping ones, two of them joined. */
static uint64_t churn(sw_sim *sim, int count)
{
    sw_body body;
    sw_command command = sw_command_default(SW_COMMAND_REMOVE);
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        command.body = body.id;
        give(sim, &command);
    }
    for (int i = 0; i < count; i++) {
        command = spawn_command(i % 2 ? "crate" : "buoy", "flotsam",
                                (sw_v3){0.95 * i, 0.0, (double)sw_sim_tick(sim)});
        give(sim, &command);
    }
    run_ticks(sim, 1);
    ck_assert(sw_sim_table(sim).slots[0].touching);
    command = sw_command_default(SW_COMMAND_JOIN);
    command.as.joint.bodies[0] = sw_sim_table(sim).slots[0].id;
    command.as.joint.bodies[1] = sw_sim_table(sim).slots[1].id;
    command.as.joint.at[2] = (double)sw_sim_tick(sim);
    carry_out(sim, &command);
    return (uint64_t)count;
}

/* scripts/sim-check runs the whole million. */
TEST(spawns_and_removals_with_contacts_leave_memory_flat)
{
    sw_sim *sim = sim_of("tick_rate: 20\n" CALM "models: {" CRATE
                         ", buoy: {shapes: [{sphere: 0.5}], density: 0.5}}");
    const int batch = full_size() ? 100 : 20;
    uint64_t spawns = 0;
    while (sw_sim_tick(sim) < 400) {
        churn(sim, batch);
    }
    const double before = megabytes_in_use();
    while (spawns < (full_size() ? 1000000U : 6000U)) {
        spawns += churn(sim, batch);
    }
    note_figure("megabytes before", before);
    note_figure("megabytes after", megabytes_in_use());
    ASSERT_NEAR(megabytes_in_use(), before, 0.25);
    sw_sim_destroy(sim);
}
