#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "kernel/random.h"
#include "replay/file/disk_writer.h"
#include "tests/replay/session.h"

static void nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

static int files_in_scratch(void)
{
    DIR *folder = opendir(test_scratch_path(""));
    REQUIRE(folder, "no scratch folder");
    int count = -2;
    while (readdir(folder)) {
        count++;
    }
    closedir(folder);
    return count;
}

TEST(recording_changes_no_hash)
{
    sw_record_def def = session_def();
    def.full_detail = true;
    const session *run = session_record("run.swr", &def, 70);
    sw_sim *plain = session_sim();
    for (uint64_t tick = 1; tick <= 70; tick++) {
        session_step(plain);
        ck_assert_uint_eq(sw_sim_hash(plain), run->hashes[tick]);
    }
    sw_sim_destroy(plain);
}

TEST(file_describes_its_session)
{
    const session *run = session_record("run.swr", NULL, 47);
    sw_recording *recording = open_recording(run->path);
    const sw_recording_info *info = sw_recording_describe(recording);
    ck_assert(info->complete && !info->rotated);
    ck_assert_uint_eq(info->first_tick, 0);
    ck_assert_uint_eq(info->last_tick, 47);
    ck_assert_uint_eq(info->hash, run->hashes[47]);
    ck_assert_uint_eq(info->head.revision, sw_simulation_revision());
    ck_assert_ptr_nonnull(strstr(info->head.solver, "Bullet"));
    ck_assert_uint_eq(info->checkpoints[1].tick, 20);
    ck_assert_uint_eq(info->checkpoints[2].tick, 40);
    ck_assert_ptr_null(sw_recording_warning(recording, 0));
    ck_assert_int_eq(files_in_scratch(), 1);
    sw_recording_close(recording);
}

TEST(ticks_reach_the_file_unasked)
{
    session *run = session_start("run.swr", NULL);
    session_play(run, 9);
    for (sw_recorder_health health = {0}; health.durable_tick < 9; nap()) {
        sw_recorder_check(run->recorder, &health, NULL);
    }
    sw_verdict verdict;
    ASSERT_OK(verify_file(run->path, &verdict, &error));
    ck_assert_uint_eq(verdict.last_tick, 9);
    session_stop(run);
}

TEST(existing_file_is_overwritten_only_if_asked)
{
    const char *path = test_scratch_file("run.swr", "precious", 8);
    sw_sim *sim = session_sim();
    sw_recorder *recorder;
    ASSERT_FAILS(sw_recorder_start(sim, path, NULL, &recorder, &error), SW_EXISTS, "run.swr");
    const sw_writer file = read_file(path);
    ck_assert_str_eq((const char *)file.bytes, "precious");
    ck_assert_int_eq(files_in_scratch(), 1);

    sw_record_def def = session_def();
    def.overwrite = true;
    ASSERT_OK(verify_file(session_record("run.swr", &def, 3)->path, NULL, &error));
    free(file.bytes);
    sw_sim_destroy(sim);
}

TEST(unusable_paths_are_refused_with_the_cause)
{
    session *live = session_start("live.swr", NULL);
    sw_sim *sim = session_sim();
    sw_record_def def = session_def();
    def.overwrite = true;
    sw_recorder *recorder;
    ck_assert_int_eq(mkfifo(test_scratch_path("pipe"), 0600), 0);
    ASSERT_FAILS(sw_recorder_start(sim, test_scratch_path("pipe"), &def, &recorder, &error),
                 SW_INVALID, "not a regular file");
    ASSERT_FAILS(sw_recorder_start(sim, test_scratch_path("no/run.swr"), &def, &recorder, &error),
                 SW_IO, "No such file or directory");
    ASSERT_FAILS(sw_recorder_start(sim, live->path, &def, &recorder, &error), SW_IO,
                 "another recorder");
    sw_sim_destroy(sim);
    session_stop(live);
}

/* Verifies a part alone, and gives its last tick. */
static uint64_t check_part(const session *run, const char *name, uint64_t first_tick, bool last)
{
    sw_verdict verdict;
    ASSERT_OK(verify_file(test_scratch_path(name), &verdict, &error));
    ck_assert_uint_eq(verdict.first_tick, first_tick);
    ck_assert_uint_eq(verdict.hash, run->hashes[verdict.last_tick]);
    sw_recording *recording = open_recording(test_scratch_path(name));
    ck_assert(sw_recording_describe(recording)->complete);
    ck_assert(sw_recording_describe(recording)->rotated != last);
    sw_recording_close(recording);
    return verdict.last_tick;
}

TEST(files_rotate_by_time_and_each_stands_alone)
{
    sw_record_def def = sw_record_def_default();
    def.rotate_seconds = 2;
    test_scratch_file("run.000002.swr", "taken", 5);
    const session *run = session_record("run.swr", &def, 100);
    ck_assert_uint_eq(check_part(run, "run.000001.swr", 0, false), 40);
    ck_assert_uint_eq(check_part(run, "run.000003.swr", 40, false), 80);
    ck_assert_uint_eq(check_part(run, "run.swr", 80, true), 100);
    ck_assert_int_eq(files_in_scratch(), 4);
}

TEST(files_rotate_by_size)
{
    sw_record_def def = sw_record_def_default();
    def.rotate_bytes = 5000;
    def.full_detail = true;
    const session *run = session_record("run.swr", &def, 150);
    const int parts = files_in_scratch();
    ck_assert_int_ge(parts, 3);
    uint64_t tick = 0;
    for (int part = 1; part < parts; part++) {
        char name[32];
        snprintf(name, sizeof name, "run.%06d.swr", part);
        tick = check_part(run, name, tick, false);
    }
    ck_assert_uint_eq(check_part(run, "run.swr", tick, true), 150);
}

static void add_entry(sw_writer *batch, sw_chunk_kind kind, uint64_t tick, const void *payload,
                      size_t size)
{
    sw_write_bytes(batch, &(sw_queue_entry){.kind = kind, .tick = tick, .size = size},
                   sizeof(sw_queue_entry));
    sw_write_bytes(batch, payload, size);
}

TEST(large_content_is_drafted_between_syncs)
{
    enum { PIECES = 5, SIZE = PIECES * SW_CHUNK_TARGET_BYTES };
    const uint8_t zeros[16] = {0};
    uint8_t *terrain = malloc(SIZE);
    sw_random random = {1};
    for (size_t i = 0; i < SIZE; i += 8) {
        sw_store_uint(terrain + i, sw_random_next(&random), 8);
    }
    sw_disk_writer disk;
    sw_writer batch = {0};
    ASSERT_OK(sw_disk_writer_init(&disk, test_scratch_path("run.swr"), &error));
    disk.rotate_ticks = 1;
    ASSERT_OK(sw_disk_writer_begin(&disk, 0, &error));
    add_entry(&batch, SW_CHUNK_ITEMS, 0, &(sw_item_span){terrain, SIZE}, sizeof(sw_item_span));
    add_entry(&batch, SW_CHUNK_CHECKPOINT, 0, zeros, sizeof zeros);
    sw_disk_writer_write(&disk, &batch, 1);
    ASSERT_OK(sw_disk_writer_publish(&disk, SW_REFUSE_OLD, &error));

    for (uint64_t tick = 1; tick <= PIECES; tick++) {
        const uint64_t before = disk.packer.bytes_written;
        ck_assert(!sw_disk_writer_wants_checkpoint(&disk));
        batch.size = 0;
        add_entry(&batch, SW_CHUNK_TICKS, tick, zeros, sizeof zeros);
        sw_disk_writer_write(&disk, &batch, 1);
        ck_assert_uint_eq(disk.durable_tick, tick);
        ck_assert_uint_lt(disk.packer.bytes_written - before, SW_CHUNK_TARGET_BYTES + 4096);
    }
    ck_assert(sw_disk_writer_wants_checkpoint(&disk));
    sw_disk_writer_free(&disk);
    ck_assert_int_eq(files_in_scratch(), 1);
    free(batch.bytes);
    free(terrain);
}

/* Check reports through a file, so the limit is lifted before anything is asserted. */
TEST(full_disk_is_reported_and_recording_starts_again)
{
    session *run = session_start("run.swr", NULL);
    session_play(run, 30);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, before.rlim_max});
    sw_recorder_health health = {0};
    sw_error cause;
    sw_sim_step(run->sim, NULL);
    for (sw_recorder_flush(run->recorder); health.failures == 0; nap()) {
        sw_recorder_check(run->recorder, &health, &cause);
    }
    setrlimit(RLIMIT_FSIZE, &before);
    ck_assert_ptr_nonnull(strstr(cause.message, "run.swr: cannot write: File too large"));
    ck_assert_uint_eq(health.durable_tick, 30);

    for (; sw_recorder_check(run->recorder, &health, NULL) != SW_OK; nap()) {
        session_step(run->sim);
    }
    const uint64_t hash = sw_sim_hash(run->sim);
    session_stop(run);
    sw_verdict verdict;
    ASSERT_OK(verify_file(test_scratch_path("run.000001.swr"), &verdict, &error));
    ck_assert_uint_eq(verdict.last_tick, 30);
    ASSERT_OK(verify_file(run->path, &verdict, &error));
    ck_assert_uint_gt(verdict.first_tick, 30);
    ck_assert_uint_eq(verdict.hash, hash);
}

TEST(stop_saves_the_state_if_the_file_goes_at_the_last_moment)
{
    /* At a checkpoint's tick a stop has no state of its own to write. */
    for (uint64_t last = SESSION_RATE; last <= SESSION_RATE + 1; last++) {
        sw_record_def def = session_def();
        def.overwrite = true;
        def.offline = false;
        session *run = session_start("run.swr", &def);
        session_play(run, last);
        session_sync(run);
        ck_assert_int_eq(remove(run->path), 0);
        session_stop(run);
        ck_assert_uint_eq(check_part(run, "run.swr", last, true), last);
        ck_assert_int_eq(files_in_scratch(), 1);
    }
}

TEST(offline_recording_that_lost_ticks_fails_at_its_stop)
{
    sw_record_def def = session_def();
    def.offline = true;
    session *run = session_start("run.swr", &def);
    session_play(run, 5);
    ck_assert_int_eq(remove(run->path), 0);
    ASSERT_FAILS(sw_recorder_stop(run->recorder, &error), SW_IO, "run.swr: was deleted or moved");
    ck_assert_uint_eq(check_part(run, "run.swr", 5, true), 5);
    sw_sim_destroy(run->sim);
}

TEST(link_that_a_crash_left_is_not_archived_twice)
{
    sw_record_def def = sw_record_def_default();
    def.rotate_seconds = 2;
    session *run = session_start("run.swr", &def);
    ck_assert_int_eq(link(run->path, test_scratch_path("run.000001.swr")), 0);
    session_play(run, 50);
    session_stop(run);
    ck_assert_uint_eq(check_part(run, "run.000001.swr", 0, false), 40);
    ck_assert_int_eq(files_in_scratch(), 2);
}
