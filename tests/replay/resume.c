#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/access.h"
#include "tests/replay/session.h"

static char warnings[8192];

static void keep_warning(void *user, const char *message)
{
    (void)user;
    const size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s\n", message);
}

static sw_status try_resume(session *run, const char *path, const char *target, sw_error *error)
{
    const sw_record_def record = session_def();
    sw_resume_def def = sw_resume_def_default();
    def.record = &record;
    def.record_path = target;
    def.warn = keep_warning;
    warnings[0] = '\0';
    run->path = target ? target : path;
    return sw_sim_resume(path, &def, &run->sim, &run->recorder, error);
}

static void assert_holds(const char *path, const sw_writer *expected)
{
    const sw_writer file = read_file(path);
    ck_assert_uint_eq(file.size, expected->size);
    ck_assert_mem_eq(file.bytes, expected->bytes, file.size);
    free(file.bytes);
}

static void finish_and_verify(session *run, uint64_t tick, uint64_t first_tick)
{
    session_play(run, tick);
    session_stop(run);
    sw_verdict verdict;
    ASSERT_OK(verify_file(run->path, &verdict, &error));
    ck_assert_uint_eq(verdict.first_tick, first_tick);
    ck_assert_uint_eq(verdict.last_tick, tick);
}

TEST(closed_recording_goes_on_as_if_it_had_never_stopped)
{
    const session *unbroken = session_record("unbroken.swr", NULL, 90);
    session *run = session_record("run.swr", NULL, 43);
    ASSERT_OK(try_resume(run, run->path, NULL, &error));
    ck_assert_str_eq(warnings, "");
    ck_assert_uint_eq(sw_sim_tick(run->sim), 43);
    ck_assert_uint_le(sw_sim_oldest_tick(run->sim), 43 - SESSION_RATE);
    finish_and_verify(run, 90, 0);
    ck_assert_uint_eq(run->hashes[90], unbroken->hashes[90]);
}

TEST(torn_tail_is_dropped_with_the_content_of_its_ticks)
{
    session *run = session_record("run.swr", NULL, 30);
    const sw_writer file = read_file(run->path);
    sw_chunk torn;
    const size_t start = find_chunk(&file, SW_CHUNK_TICKS, 25, &torn);
    ck_assert_int_eq(truncate(run->path, (off_t)start + SW_CHUNK_HEADER_BYTES + 3), 0);
    ASSERT_OK(try_resume(run, run->path, NULL, &error));
    ck_assert_ptr_nonnull(strstr(warnings, "torn tail"));
    ck_assert_uint_eq(sw_sim_tick(run->sim), torn.first_tick - 1);

    /* Another entry now takes the place that the lost one had among the items. */
    sw_command wind = sw_command_default(SW_COMMAND_CHANGE_WATER);
    wind.as.change.kind = SW_CHANGE_WIND;
    wind.as.change.speed = 9;
    ASSERT_OK(sw_sim_command(run->sim, &wind, NULL, &error));
    finish_and_verify(run, 50, 0);
    sw_recording *recording = open_recording(run->path);
    ASSERT_OK(verify_range(recording, 40, 50, NULL, &error));
    ck_assert(sw_recording_describe(recording)->complete);
    ck_assert_uint_eq(sw_recording_describe(recording)->resumes, 1);
    sw_recording_close(recording);
    free(file.bytes);
}

TEST(resume_into_a_new_file_leaves_the_old_one_alone)
{
    session *run = session_record("old.swr", NULL, 65);
    const char *old = run->path;
    const sw_writer before = read_file(old);
    ASSERT_FAILS(try_resume(run, old, test_scratch_file("taken", "x", 1), &error), SW_EXISTS,
                 "taken");
    ASSERT_OK(try_resume(run, old, test_scratch_path("new.swr"), &error));
    ck_assert_uint_eq(sw_sim_hash(run->sim), run->hashes[65]);
    finish_and_verify(run, 80, 40);
    assert_holds(old, &before);
    free(before.bytes);
}

TEST(another_revision_resumes_and_is_kept_whole)
{
    session *run = session_record("run.swr", NULL, 65);
    const char *path =
        edited_copy(run->path, "other.swr", SW_CHUNK_HEAD, 0, edit_to_another_revision);
    const sw_writer before = read_file(path);
    ASSERT_OK(try_resume(run, path, NULL, &error));
    ck_assert_ptr_nonnull(strstr(warnings, "revision"));
    ck_assert_uint_eq(sw_sim_hash(run->sim), run->hashes[65]);
    const uint64_t first_tick = sw_sim_oldest_tick(run->sim);
    finish_and_verify(run, 80, first_tick);
    assert_holds(test_scratch_path("other.000001.swr"), &before);
    free(before.bytes);
}

TEST(damaged_recording_resumes_with_its_whole_timeline)
{
    session *run = session_start("run.swr", NULL);
    session_play(run, 24);
    session_sync(run);
    session_play(run, 38);
    session_sync(run);
    const double height = height_at(sw_sim_world(run->sim), 100);
    const sw_writer file = read_file(run->path);
    session_stop(run);
    sw_chunk lost;
    file.bytes[find_chunk(&file, SW_CHUNK_TICKS, 21, &lost) + SW_CHUNK_HEADER_BYTES] ^= 1;

    ASSERT_OK(try_resume(run, test_scratch_file("bad.swr", file.bytes, file.size), NULL, &error));
    ck_assert_ptr_nonnull(strstr(warnings, "ticks 21 to 38 cannot be reached"));
    ck_assert_double_eq(height_at(sw_sim_world(run->sim), 100), height);
    finish_and_verify(run, 24, 0);
    assert_holds(test_scratch_path("bad.000001.swr"), &file);
    free(file.bytes);
}

TEST(live_file_and_rotated_part_are_not_extended)
{
    sw_record_def def = session_def();
    def.rotate_seconds = 1;
    session *live = session_start("run.swr", &def);
    session_play(live, 30);
    static session second;
    ASSERT_FAILS(try_resume(&second, live->path, NULL, &error), SW_IO, "another recorder");
    ASSERT_FAILS(try_resume(&second, test_scratch_path("run.000001.swr"), NULL, &error), SW_INVALID,
                 "later file");
    ASSERT_FAILS(try_resume(&second, test_scratch_path("absent"), NULL, &error), SW_IO, "absent");
    session_stop(live);
}
