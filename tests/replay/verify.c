#include <stdio.h>
#include <stdlib.h>

#include "replay/playback.h"
#include "sim/access.h"
#include "tests/replay/session.h"

TEST(session_with_commands_verifies_whole_and_in_ranges)
{
    const session *run = session_record("run.swr", NULL, 70);
    sw_recording *recording = open_recording(run->path);
    sw_verdict verdict;
    ASSERT_OK(verify_range(recording, 0, 70, &verdict, &error));
    ck_assert_uint_eq(verdict.hash, run->hashes[70]);
    ASSERT_OK(verify_range(recording, 23, 45, &verdict, &error));
    ck_assert_uint_eq(verdict.first_tick, 20);
    ck_assert_uint_eq(verdict.last_tick, 45);
    ck_assert_uint_eq(verdict.hash, run->hashes[45]);
    ASSERT_FAILS(verify_range(recording, 0, 71, NULL, &error), SW_OUT_OF_WINDOW, "0 to 70");
    sw_recording_close(recording);
}

static const session *record_with_fault(const char *name, bool full_detail, uint64_t ticks)
{
    sw_record_def def = session_def();
    def.full_detail = full_detail;
    session *run = session_start(name, &def);
    session_play(run, 32);
    session_fault(run->sim, "second", 0.001f);
    session_play(run, ticks);
    session_stop(run);
    return run;
}

TEST(fault_in_a_velocity_is_named_at_its_tick_with_full_detail)
{
    sw_verdict verdict;
    const session *run = record_with_fault("run.swr", true, 50);
    ASSERT_FAILS(verify_file(run->path, &verdict, &error), SW_DIVERGED, "tick 33");
    const sw_divergence *found = &verdict.divergence;
    ck_assert_uint_eq(found->tick, 33);
    ck_assert_uint_eq(found->hashes[0], run->hashes[33]);
    ck_assert_uint_eq(found->bodies_tick, 33);
    ck_assert_str_eq(found->bodies.name, "second");
    ck_assert_uint_eq(found->bodies.body_count, 1);
    ck_assert_str_eq(found->bodies.first.field, "velocity[1]");
    const double gap =
        strtod(found->bodies.first.values[0], NULL) - strtod(found->bodies.first.values[1], NULL);
    ASSERT_NEAR(gap, 0.0008, 0.0002); /* one step of drag takes a little */
}

TEST_LOOP(fault_is_otherwise_named_at_the_next_checkpoint_or_the_end, 2)
{
    sw_verdict verdict;
    const session *run = record_with_fault("run.swr", false, _i ? 50 : 36);
    ASSERT_FAILS(verify_file(run->path, &verdict, &error), SW_DIVERGED, "tick 33");
    ck_assert_uint_eq(verdict.last_tick, 32);
    ck_assert_uint_eq(verdict.divergence.bodies_tick, _i ? 40 : 36);
    ck_assert_str_eq(verdict.divergence.bodies.name, "second");
    /* By then the fault has spread, and the component that differs most may be another. */
    const sw_state_difference *field = &verdict.divergence.bodies.first;
    ck_assert(strstr(field->field, "velocity") || strstr(field->field, "spin"));
    ck_assert_str_ne(field->values[0], field->values[1]);
}

static void double_a_push(uint8_t *ticks, size_t size)
{
    const float from = 64, to = 128;
    uint8_t *push = memmem(ticks, size, &from, sizeof from);
    REQUIRE(push, "no push in the chunk");
    memcpy(push, &to, sizeof to);
}

TEST(altered_command_fails_at_its_tick)
{
    const session *run = session_record("run.swr", NULL, 50);
    const char *altered = edited_copy(run->path, "altered.swr", SW_CHUNK_TICKS, 31, double_a_push);
    ASSERT_FAILS(verify_file(altered, NULL, &error), SW_DIVERGED, "tick 31");
}

static void rename_a_body(uint8_t *state, size_t size)
{
    uint8_t *name = memmem(state, size, "second", 6);
    REQUIRE(name, "no such name in the checkpoint");
    name[0] = 'S';
}

TEST(checkpoint_that_disagrees_with_the_steps_fails)
{
    const session *run = session_record("run.swr", NULL, 50);
    const char *altered =
        edited_copy(run->path, "altered.swr", SW_CHUNK_CHECKPOINT, 20, rename_a_body);
    ASSERT_FAILS(verify_file(altered, NULL, &error), SW_DIVERGED, "tick 20");
}

TEST(another_revision_is_not_judged_but_still_answers)
{
    session *run = session_start("run.swr", NULL);
    session_play(run, 70);
    const double height = height_at(sw_sim_world(run->sim), 65);
    session_stop(run);
    const char *other =
        edited_copy(run->path, "other.swr", SW_CHUNK_HEAD, 0, edit_to_another_revision);
    ASSERT_FAILS(verify_file(other, NULL, &error), SW_REVISION, "cannot repeat or judge");

    sw_recording *recording = open_recording(other);
    sw_world *world;
    ASSERT_OK(sw_recording_world(recording, &world, &error));
    ck_assert_double_eq(height_at(world, 65), height);
    sw_sim *unchanged = session_sim();
    ck_assert_double_ne(height_at(sw_sim_world(unchanged), 65), height);
    sw_sim_destroy(unchanged);
    sw_world_destroy(world);
    sw_recording_close(recording);
}

TEST(diff_names_the_first_tick_and_the_body)
{
    sw_recording *good = open_recording(session_record("good.swr", NULL, 70)->path);
    sw_recording *shorter = open_recording(session_record("shorter.swr", NULL, 45)->path);
    sw_recording *detailed = open_recording(record_with_fault("detailed.swr", true, 50)->path);
    sw_recording *plain = open_recording(record_with_fault("plain.swr", false, 50)->path);
    sw_verdict verdict;
    ASSERT_OK(sw_diff(good, shorter, &verdict, &error));
    ck_assert_uint_eq(verdict.last_tick, 45);

    ASSERT_FAILS(sw_diff(good, detailed, &verdict, &error), SW_DIVERGED, "tick 33");
    ck_assert_uint_eq(verdict.divergence.bodies_tick, 33);
    ck_assert_str_eq(verdict.divergence.bodies.first.field, "velocity[1]");
    ASSERT_FAILS(sw_diff(plain, good, &verdict, &error), SW_DIVERGED, "tick 33");
    ck_assert_uint_eq(verdict.divergence.bodies_tick, 40);
    ck_assert_str_eq(verdict.divergence.bodies.name, "second");
    ck_assert(!verdict.divergence.commands_differ);
    sw_recording_close(good);
    sw_recording_close(shorter);
    sw_recording_close(detailed);
    sw_recording_close(plain);
}

TEST(diff_names_a_command_and_a_body_that_one_side_lacks)
{
    session *run = session_start("other.swr", NULL);
    session_play(run, 3);
    sw_command removal = sw_command_default(SW_COMMAND_REMOVE);
    removal.body = sw_sim_find_body(run->sim, "second");
    ASSERT_OK(sw_sim_command(run->sim, &removal, NULL, &error));
    session_play(run, 6);
    session_stop(run);
    sw_recording *sides[] = {open_recording(run->path),
                             open_recording(session_record("usual.swr", NULL, 6)->path)};
    for (int lacking = 0; lacking < 2; lacking++) {
        sw_verdict verdict;
        ASSERT_FAILS(sw_diff(sides[lacking], sides[!lacking], &verdict, &error), SW_DIVERGED,
                     "tick 4");
        ck_assert_uint_eq(verdict.divergence.commands_tick, 4);
        ck_assert_uint_eq(verdict.divergence.bodies.id, removal.body);
        ck_assert_uint_eq(verdict.divergence.bodies.body_count, 1);
        ck_assert_str_eq(verdict.divergence.bodies.first.values[lacking], "false");
    }
    sw_recording_close(sides[0]);
    sw_recording_close(sides[1]);
}

TEST(player_seeks_both_ways_and_keeps_history)
{
    const session *run = session_record("run.swr", NULL, 70);
    sw_recording *recording = open_recording(run->path);
    sw_playback *playback;
    ASSERT_OK(sw_playback_create(recording, NULL, &playback, &error));
    static const uint64_t ticks[] = {55, 3, 4, 70, 0, 40, 39};
    for (size_t i = 0; i < sizeof ticks / sizeof *ticks; i++) {
        ASSERT_OK(sw_playback_seek(playback, ticks[i], 0, &error));
        ck_assert_uint_eq(sw_sim_hash(sw_playback_sim(playback)), run->hashes[ticks[i]]);
        ASSERT_OK(sw_playback_check(playback, &error));
    }
    ASSERT_OK(sw_playback_seek(playback, 60, 0, &error));
    ASSERT_OK(sw_playback_seek(playback, 60, 5, &error));
    ck_assert_uint_le(sw_sim_oldest_tick(sw_playback_sim(playback)), 55);
    ASSERT_OK(sw_playback_seek(playback, 70, 0, &error));
    ASSERT_FAILS(sw_playback_step(playback, &error), SW_OUT_OF_WINDOW, "not tick 71");
    sw_playback_destroy(playback);
    sw_recording_close(recording);
}

/* Five rows of ten, each row tied together, crowded in a pen. */
static sw_sim *penned_hulls(void)
{
    char *lists = NULL;
    size_t size;
    FILE *text = open_memstream(&lists, &size);
    for (int i = 0; i < 50; i++) {
        const int row = i / 10;
        fprintf(text, "  - {name: h%d, model: hull, at: [%g, 0.2, %g]}\n", i, i % 10 * 2.02 - 9.09,
                row * 1.02 - 2.04);
    }
    fputs("joints:\n", text);
    for (int i = 0; i < 50; i++) {
        const int row = i / 10;
        if (i % 10 < 9) {
            fprintf(text, "  - {kind: %s, between: [h%d, h%d], at: [%g, 0.2, %g]}\n",
                    i % 2 ? "ball" : "hinge", i, i + 1, i % 10 * 2.02 - 8.08, row * 1.02 - 2.04);
        }
    }
    fclose(text);
    sw_world *world = test_world(
        "seas: {swell: {spectrum: jonswap, height: 0.8, period: 5, direction: 60, count: 8}}\n"
        "water: [{name: ocean, kind: ocean, level: 0, sea: swell}]\n"
        "models:\n"
        "  hull: {shapes: [{box: [2, 0.6, 1]}, {box: [0.8, 0.4, 0.6], at: [-0.3, 0.45, 0]}],\n"
        "         density: 0.35}\n"
        "  side: {shapes: [{box: [24, 8, 1]}], density: 1}\n"
        "  end: {shapes: [{box: [1, 8, 5]}], density: 1}\n"
        "bodies:\n"
        "  - {model: side, at: [0, 0, 3.08], motion: static}\n"
        "  - {model: side, at: [0, 0, -3.08], motion: static}\n"
        "  - {model: end, at: [10.8, 0, 0], motion: static}\n"
        "  - {model: end, at: [-10.8, 0, 0], motion: static}\n%s",
        lists);
    free(lists);
    sw_sim *sim;
    ASSERT_OK(sw_sim_create(world, NULL, &sim, &error));
    return sim;
}

/* scripts/recovery-check runs the full 10,000 ticks. */
TEST(touching_jointed_hulls_verify_from_every_checkpoint)
{
    const bool full = getenv("SEAWAY_FULL_SIZE");
    const uint64_t ticks = full ? 10000 : 640;
    const char *path = test_scratch_path("hulls.swr");
    sw_sim *sim = penned_hulls();
    sw_record_def def = sw_record_def_default();
    def.offline = true;
    sw_recorder *recorder;
    ASSERT_OK(sw_recorder_start(sim, path, &def, &recorder, &error));
    size_t contacts = 0, count;
    while (sw_sim_tick(sim) < ticks) {
        ASSERT_OK(sw_sim_step(sim, &error));
        sw_sim_contacts(sim, &count);
        contacts += count;
    }
    ck_assert_uint_gt(contacts, 10 * ticks);
    ck_assert_uint_eq(sw_sim_statistics(sim).joints, 45);
    ASSERT_OK(sw_recorder_stop(recorder, &error));

    sw_recording *recording = open_recording(path);
    const sw_recording_info *info = sw_recording_describe(recording);
    ck_assert_uint_gt(info->checkpoint_count, ticks / 600);
    for (size_t i = 0; i < info->checkpoint_count; i++) {
        sw_verdict verdict;
        ASSERT_OK(verify_range(recording, info->checkpoints[i].tick, ticks, &verdict, &error));
        ck_assert_uint_eq(verdict.first_tick, info->checkpoints[i].tick);
        ck_assert_uint_eq(verdict.hash, sw_sim_hash(sim));
    }
    sw_recording_close(recording);
    sw_sim_destroy(sim);
}
