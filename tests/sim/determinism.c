#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernel/body/rider.h"
#include "kernel/body/state.h"
#include "kernel/random.h"
#include "tests/sim/scene.h"

enum { START = 560, CHECKPOINT = 600, END = 660 };

static sw_sim *start_busy(uint32_t threads)
{
    sw_sim_def def = sw_sim_def_default();
    def.threads = threads;
    def.start_tick = START;
    sw_sim *sim = NULL;
    ASSERT_OK(sw_sim_create(busy_world(), &def, &sim, &error));
    return sim;
}

/* Spawns, shoves and removes bodies as a function of the tick and the state. */
static void meddle(sw_sim *sim)
{
    sw_random random = {sw_sim_tick(sim)};
    const sw_body_table table = sw_sim_table(sim);
    sw_command command = spawn_command("crate", "", (sw_v3){-55.0, 2.0, -55.0});
    if (sw_sim_tick(sim) % 8 != 0) {
        command =
            sw_command_default(sw_sim_tick(sim) % 8 == 1 ? SW_COMMAND_REMOVE : SW_COMMAND_IMPULSE);
        command.body = table.slots[2 + sw_random_below(&random, 150)].id;
        command.as.push.linear[0] = (float)sw_random_between(&random, -900.0, 900.0);
    }
    give(sim, &command);
}

static uint64_t step_and_hash(sw_sim *sim)
{
    meddle(sim);
    run_ticks(sim, 1);
    return sw_sim_hash(sim);
}

TEST(hashes_are_the_same_on_1_2_3_and_8_threads)
{
    static const uint32_t threads[] = {1, 2, 3, 8};
    uint64_t hashes[END];
    for (size_t run = 0; run < 4; run++) {
        sw_sim *sim = start_busy(threads[run]);
        for (int tick = START; tick < END; tick++) {
            const uint64_t hash = step_and_hash(sim);
            REQUIRE(run == 0 || hash == hashes[tick], "%u threads differ at %d", threads[run],
                    tick);
            hashes[tick] = hash;
        }
        /* More than one chunk, so that the solver ran on several threads. */
        ck_assert_uint_gt(sw_sim_statistics(sim).bodies_in_solver, 140);
        ck_assert_uint_gt(sw_sim_statistics(sim).handovers, 10);
        sw_sim_destroy(sim);
    }
}

/* In a process that has never run Bullet: restores what the pipe brings, and sends back hashes. */
static void restore_in_child(int from, int to)
{
    static uint8_t bytes[1 << 20];
    size_t size = 0;
    for (ssize_t got; (got = read(from, bytes + size, sizeof bytes - size)) > 0;) {
        size += (size_t)got;
    }
    sw_sim *sim = NULL;
    bool sent = sw_sim_restore(busy_world(), NULL, bytes, size, &sim, NULL) == SW_OK;
    for (int tick = CHECKPOINT; sent && tick <= END; tick++) {
        const uint64_t hash = tick == CHECKPOINT ? sw_sim_hash(sim) : step_and_hash(sim);
        sent = write(to, &hash, sizeof hash) == sizeof hash;
    }
    _exit(sent ? 0 : 1);
}

TEST(pile_restored_in_a_fresh_process_gives_every_later_hash)
{
    int down[2];
    int up[2];
    REQUIRE(pipe(down) == 0 && pipe(up) == 0, "cannot make pipes");
    const pid_t child = fork();
    if (child == 0) {
        close(down[1]);
        restore_in_child(down[0], up[1]);
    }
    close(up[1]);
    sw_sim *sim = start_busy(1);
    do {
        step_and_hash(sim);
    } while (sw_sim_tick(sim) < CHECKPOINT);
    sw_writer saved = {0};
    sw_sim_save(sim, &saved);
    ck_assert_int_eq(write(down[1], saved.bytes, saved.size), (ssize_t)saved.size);
    close(down[1]);
    for (int tick = CHECKPOINT; tick <= END; tick++) {
        const uint64_t ours = tick == CHECKPOINT ? sw_sim_hash(sim) : step_and_hash(sim);
        uint64_t theirs = 0;
        REQUIRE(read(up[0], &theirs, sizeof theirs) == sizeof theirs && theirs == ours,
                "the restored run differs at %d", tick);
    }
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
    free(saved.bytes);
    sw_sim_destroy(sim);
}

static sw_world *chained_hulls(void)
{
    sw_writer text = {0};
    for (int i = 0; i < 50; i++) {
        char line[128];
        const int length =
            snprintf(line, sizeof line, "- {name: h%d, model: hull, at: [%g, 0, %g]}\n", i,
                     3.01 * (i % 5), 1.21 * floor(i / 5.0));
        sw_write_bytes(&text, line, (size_t)length);
    }
    sw_write_bytes(&text, "joints:\n", 8);
    for (int i = 0; i < 45; i++) {
        char line[128];
        const int length =
            snprintf(line, sizeof line, "- {kind: ball, between: [h%d, h%d], at: [%g, 0, %g]}\n", i,
                     i % 5 < 4 ? i + 1 : i + 5, 3.01 * (i % 5) + 1.5, 1.21 * floor(i / 5.0) + 0.6);
        sw_write_bytes(&text, line, (size_t)length);
    }
    sw_world *world =
        test_world("tick_rate: 20\n" SWELL "models: {hull: {shapes: [{box: [3, 0.6, 1.2]},"
                   " {box: [1, 0.8, 0.8], at: [0, 0.5, 0]}], mass: 700}}\nbodies:\n%.*s",
                   (int)text.size, (const char *)text.bytes);
    free(text.bytes);
    return world;
}

/* A run restored at a checkpoint is followed until the next, where it must save the same bytes, and
 * is then replaced by one restored from those. scripts/sim-check runs all 10,000 ticks. */
TEST(fifty_jointed_compound_hulls_go_on_alike_from_every_checkpoint)
{
    sw_sim *sim = sim_on_threads(chained_hulls(), 1);
    sw_sim *restored = NULL;
    sw_writer saves[2] = {0};
    int checkpoints = 0;
    size_t touches = 0;
    for (int tick = 0; tick < (full_size() ? 10000 : 260); tick++) {
        if (tick % 37 == 0) {
            saves[0].size = saves[1].size = 0;
            sw_sim_save(sim, &saves[0]);
            sw_sim_save(restored ? restored : sim, &saves[1]);
            ck_assert_uint_eq(saves[0].size, saves[1].size);
            ck_assert_mem_eq(saves[0].bytes, saves[1].bytes, saves[0].size);
            sw_sim_destroy(restored);
            ASSERT_OK(sw_sim_restore(chained_hulls(), NULL, saves[0].bytes, saves[0].size,
                                     &restored, &error));
            checkpoints++;
        }
        run_ticks(sim, 1);
        run_ticks(restored, 1);
        REQUIRE(sw_sim_hash(sim) == sw_sim_hash(restored), "they differ at %d", tick);
        size_t contacts;
        sw_sim_contacts(sim, &contacts);
        touches += contacts;
    }
    ck_assert_uint_gt(touches, 200);
    ck_assert_int_eq(checkpoints, full_size() ? 271 : 8);
    free(saves[0].bytes);
    free(saves[1].bytes);
    sw_sim_destroy(sim);
    sw_sim_destroy(restored);
}

static void pass_on(void *user, const sw_command *command)
{
    give(user, command);
}

static void pry(void *user, const sw_sim *sim)
{
    size_t count;
    sw_writer saved = {0};
    sw_sim_save(sim, &saved);
    free(saved.bytes);
    sw_sim_contacts(sim, &count);
    run_ticks(user, 1);
}

static bool always(void *user, const sw_body *a, const sw_body *b)
{
    return user || a || b;
}

TEST(listener_replays_a_run_and_watching_changes_no_hash)
{
    sw_sim *watched = start_busy(1);
    sw_sim *replica = start_busy(1);
    sw_sim_set_listener(watched, &(sw_sim_listener){replica, pass_on, pry});
    ASSERT_OK(sw_sim_set_cohesion(watched, always, NULL, 3.0f, &error));
    const sw_command refused = spawn_command("nothing", "", (sw_v3){0});
    sw_command wind = sw_command_default(SW_COMMAND_CHANGE_WATER);
    wind.as.change.kind = SW_CHANGE_WIND;
    give(watched, &wind);
    for (int tick = START; tick < CHECKPOINT + 10; tick++) {
        give(watched, &refused);
        const uint64_t hash = step_and_hash(watched);
        REQUIRE(hash == sw_sim_hash(replica), "they differ at %d", tick);
    }
    sw_sim_destroy(watched);
    sw_sim_destroy(replica);
}

/* What a client does: the kernel's step for one body, with the weight of any rider. */
static sw_body_state predict(const sw_sim *sim, const sw_body_state *before, uint32_t slot)
{
    const sw_world *world = sw_sim_world(sim);
    const sw_body_table table = sw_sim_table(sim);
    const sw_step step = {sw_world_water(world), sw_world_settings(world), sw_sim_tick(sim) - 1};
    const uint32_t deck = before[slot].carrier != 0 ? SW_SLOT_OF(before[slot].carrier) : slot;
    sw_body_state after[2];
    sw_step_report reports[2];
    sw_load load = {0};
    sw_step_job carrier = {.model = table.slots[deck].model,
                           .from = &before[deck],
                           .to = &after[0],
                           .report = &reports[0]};
    sw_step_job rider = {
        .model = table.slots[1].model, .from = &before[1], .to = &after[1], .report = &reports[1]};
    const sw_ride ride = {table.slots[1].id, rider, carrier, &load};
    if (before[1].carrier == table.slots[deck].id) {
        sw_rides_weigh(&step, &ride, 1);
        carrier.load = &load;
    }
    sw_step_bodies(&step, &carrier, 1);
    if (deck != slot) {
        sw_rides_step(&step, &ride, 1);
    }
    return after[deck != slot];
}

TEST(undisturbed_bodies_are_just_what_the_kernel_predicts)
{
    sw_sim *sim = start_busy(1);
    static sw_body_state before[256];
    int predicted = 0;
    for (int tick = START; tick < END; tick++) {
        memcpy(before, sw_sim_table(sim).states, sw_sim_table(sim).slot_count * sizeof *before);
        step_and_hash(sim);
        const sw_body_table table = sw_sim_table(sim);
        for (uint32_t slot = 0; slot < table.slot_count; slot++) {
            if (table.slots[slot].id != 0 && table.slots[slot].disturbed_tick < sw_sim_tick(sim)) {
                const sw_body_state expected = predict(sim, before, slot);
                sw_state_difference difference;
                REQUIRE(!sw_state_differ(&expected, &table.states[slot], &difference),
                        "slot %u has another %s at %d", slot, difference.field, tick);
                predicted++;
            }
        }
    }
    ck_assert_int_gt(predicted, 1000);
    sw_sim_destroy(sim);
}

TEST(damaged_saves_are_refused)
{
    const char *scene = CALM "models: {" CRATE "}\nbodies: [{name: a, model: crate, at: [0, 0, 0],"
                             " cohesion: fleet}, {model: crate, at: [0, 2, 0], carrier: a}]\n"
                             "joints: [{kind: ball, between: [a], at: [0, 0, 0]}]";
    sw_sim *sim = sim_of("%s", scene);
    sw_writer saved = {0};
    sw_sim_save(sim, &saved);
    sw_sim *restored;
    for (size_t size = 0; size < saved.size; size++) {
        ASSERT_FAILS(
            sw_sim_restore(test_world("%s", scene), NULL, saved.bytes, size, &restored, &error),
            SW_MALFORMED, "saved state");
    }
    ASSERT_FAILS(sw_sim_restore(test_world(CALM), NULL, saved.bytes, saved.size, &restored, &error),
                 SW_MALFORMED, "other content");
    saved.bytes[1] = 64;
    ASSERT_FAILS(
        sw_sim_restore(test_world("%s", scene), NULL, saved.bytes, saved.size, &restored, &error),
        SW_VERSION, "a part that a later release added");
    saved.bytes[0] = 9;
    ASSERT_FAILS(
        sw_sim_restore(test_world("%s", scene), NULL, saved.bytes, saved.size, &restored, &error),
        SW_VERSION, "version 9");
    free(saved.bytes);
    sw_sim_destroy(sim);
}
