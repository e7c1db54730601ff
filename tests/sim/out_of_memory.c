/* Whichever of a step's allocations fails, its recording can still be finished. */
#include <seaway/record.h>
#include <stdio.h>

#include "replay/recorder.h"
#include "replay/verify.h"
#include "tests/sim/scene.h"
#include "tests/support/allocations.h"

enum { QUIET_TICKS = 3, NEW_CRATES = 24, IDLE_COMMANDS = 20000 };

/* Gives more commands for one tick than a new recorder has room for. */
static void steer_often(sw_sim *sim)
{
    const sw_command steer = command_for(sim, SW_COMMAND_CONTROLS, "first");
    for (int i = 0; i < IDLE_COMMANDS; i++) {
        give(sim, &steer);
    }
}

static void spawn_touching_crates(sw_sim *sim)
{
    for (int i = 0; i < NEW_CRATES; i++) {
        const sw_command spawn = spawn_command("crate", "", (sw_v3){0.99 * (i + 1), 0.0, 0.0});
        give(sim, &spawn);
    }
}

static void check_finished(const char *path, uint64_t tick, uint64_t hash)
{
    sw_recording *recording;
    ASSERT_OK(sw_recording_open(path, &recording, &error));
    const sw_recording_info *info = sw_recording_describe(recording);
    ck_assert(info->complete);
    ck_assert_uint_eq(info->last_tick, tick);
    sw_verdict verdict;
    ASSERT_OK(sw_verify(recording, &(sw_verify_def){.from = info->first_tick, .to = tick}, &verdict,
                        &error));
    ck_assert_uint_eq(verdict.hash, hash);
    sw_recording_close(recording);
}

static void check_resumes(const char *path, uint64_t tick, uint64_t hash)
{
    sw_sim *sim;
    sw_recorder *recorder;
    ASSERT_OK(sw_sim_resume(path, NULL, &sim, &recorder, &error));
    ck_assert_uint_eq(sw_sim_tick(sim), tick);
    ck_assert_uint_eq(sw_sim_hash(sim), hash);
    run_ticks(sim, 1);
    ASSERT_OK(sw_recorder_stop(recorder, &error));
    sw_sim_destroy(sim);
}

typedef enum outcome { STEP_FAILED, NOT_RECORDED, RECORDED, NONE_REFUSED, OUTCOME_COUNT } outcome;

/* Runs a session whose last step is granted only so many allocations. */
static outcome run_short_of_memory(size_t granted)
{
    const char *path = test_scratch_path("run.swr");
    remove(path);
    sw_sim *sim = sim_of("rewind: 0.05\n" CALM "models: {" CRATE "}\n"
                         "bodies: [{name: first, model: crate}]");
    sw_recorder *recorder;
    ASSERT_OK(sw_recorder_start(sim, path, NULL, &recorder, &error));
    run_ticks(sim, QUIET_TICKS);
    uint64_t tick = sw_sim_tick(sim);
    uint64_t hash = sw_sim_hash(sim);
    spawn_touching_crates(sim);

    test_refuse_allocations_after(granted);
    const sw_status status = sw_sim_step(sim, NULL);
    const bool refused = test_allow_allocations();

    outcome result = NOT_RECORDED;
    if (status != SW_OK) {
        ck_assert_int_eq(status, SW_NO_MEMORY);
        ASSERT_FAILS(sw_sim_step(sim, &error), SW_INVALID, "an earlier step failed");
        result = STEP_FAILED;
    } else if (!sw_recorder_is_out_of_memory(recorder)) {
        tick = sw_sim_tick(sim);
        hash = sw_sim_hash(sim);
        result = refused ? RECORDED : NONE_REFUSED;
    }
    ASSERT_OK(sw_recorder_stop(recorder, &error));
    sw_sim_destroy(sim);
    check_finished(path, tick, hash);
    check_resumes(path, tick, hash);
    return result;
}

TEST(recording_ends_at_the_last_whole_tick_whichever_allocation_fails)
{
    int seen[OUTCOME_COUNT] = {0};
    for (size_t granted = 0; seen[NONE_REFUSED] == 0; granted += full_size() ? 1 : 7) {
        seen[run_short_of_memory(granted)]++;
    }
    note_figure("allocations whose failure fails a step", seen[STEP_FAILED]);
    ck_assert_int_gt(seen[STEP_FAILED], 3);
}

TEST(step_that_there_is_no_memory_to_record_is_left_out_of_a_finished_recording)
{
    const char *path = test_scratch_path("run.swr");
    sw_sim *sim = sim_of(CALM "models: {" CRATE "}\nbodies: [{name: first, model: crate}]");
    steer_often(sim); /* so that the simulation's own lists have grown */
    run_ticks(sim, 1);
    sw_recorder *recorder;
    ASSERT_OK(sw_recorder_start(sim, path, NULL, &recorder, &error));
    run_ticks(sim, QUIET_TICKS);
    const uint64_t tick = sw_sim_tick(sim);
    const uint64_t hash = sw_sim_hash(sim);
    steer_often(sim);

    test_refuse_allocations_after(0);
    const sw_status status = sw_sim_step(sim, NULL);
    test_allow_allocations();

    ck_assert_int_eq(status, SW_OK);
    ck_assert(sw_recorder_is_out_of_memory(recorder));
    ASSERT_OK(sw_recorder_stop(recorder, &error));
    sw_sim_destroy(sim);
    check_finished(path, tick, hash);
    check_resumes(path, tick, hash);
}
