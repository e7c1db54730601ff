#include "replay/file/retention.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "tests/replay/session.h"

enum { PARTS = 5, HOUR = 3600 };

static const char *part_path(int number)
{
    char name[32];
    snprintf(name, sizeof name, "run.%06d.swr", number);
    return test_scratch_path(name);
}

/* Five numbered parts and the live file. */
static session *record_parts(sw_record_def def)
{
    def.rotate_seconds = 1;
    def.offline = true;
    return session_record("run.swr", &def, PARTS * SESSION_RATE + 5);
}

/* The numbers of the parts that exist, as digits. */
static const char *parts_left(void)
{
    static char digits[10];
    size_t count = 0;
    for (int number = 1; number <= 9; number++) {
        if (access(part_path(number), F_OK) == 0) {
            digits[count++] = (char)('0' + number);
        }
    }
    digits[count] = '\0';
    return digits;
}

static uint64_t size_of(const char *path)
{
    struct stat file;
    ck_assert_int_eq(stat(path, &file), 0);
    return (uint64_t)file.st_size;
}

static void set_age(const char *path, time_t seconds)
{
    const struct timespec then = {.tv_sec = time(NULL) - seconds};
    ck_assert_int_eq(utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, 0), 0);
}

static uint64_t apply(sw_retention retention, bool live_is_there)
{
    sw_record_files files;
    sw_recording *live = open_recording(test_scratch_path("run.swr"));
    ASSERT_OK(sw_record_files_open(&files, test_scratch_path("run.swr"), &error));
    ASSERT_OK(sw_retention_apply(&retention, &files, &sw_recording_describe(live)->head,
                                 live_is_there, 0, &error));
    sw_close(&files.folder);
    sw_recording_close(live);
    return retention.deleted;
}

TEST(nothing_is_deleted_unless_asked)
{
    record_parts(session_def());
    set_age(part_path(1), (time_t)HOUR * 24 * 3650);
    ck_assert_uint_eq(apply((sw_retention){0}, true), 0);
    ck_assert_str_eq(parts_left(), "12345");
}

TEST(oldest_parts_go_until_the_rest_fit)
{
    record_parts(session_def());
    const uint64_t two = size_of(part_path(4)) + size_of(part_path(5));
    ck_assert_uint_eq(apply((sw_retention){.bytes = two}, true), 3);
    ck_assert_str_eq(parts_left(), "45");
    apply((sw_retention){.bytes = two - 1}, true);
    ck_assert_str_eq(parts_left(), "5");
}

TEST(old_parts_go_and_leave_no_gap)
{
    const session *run = record_parts(session_def());
    const int old[] = {1, 2, 4};
    for (size_t i = 0; i < SW_COUNT(old); i++) {
        set_age(part_path(old[i]), (time_t)2 * HOUR);
    }
    set_age(run->path, (time_t)2 * HOUR);
    apply((sw_retention){.seconds = HOUR}, true);
    ck_assert_str_eq(parts_left(), "345");
    ASSERT_OK(verify_file(run->path, NULL, &error));
}

TEST(newest_part_stays_while_there_is_no_live_file)
{
    record_parts(session_def());
    apply((sw_retention){.bytes = 1}, false);
    ck_assert_str_eq(parts_left(), "5");
}

TEST(only_the_sessions_own_parts_are_deleted)
{
    record_parts(session_def());
    const sw_writer own = read_file(part_path(1));
    const sw_writer foreign = read_file(session_record("other.swr", NULL, 3)->path);
    const char *const others[] = {
        test_scratch_file("run.000006.swr", foreign.bytes, foreign.size),
        test_scratch_file("run.000007.swr", "notes", 5),
        test_scratch_file("run.1.swr", own.bytes, own.size),
        test_scratch_file("run.000001.swr.copy", own.bytes, own.size),
        test_scratch_file("rerun.000001.swr", own.bytes, own.size),
        test_scratch_file("run.swr.found-1", own.bytes, own.size),
    };
    ck_assert_int_eq(symlink("run.1.swr", part_path(8)), 0);
    ck_assert_uint_eq(apply((sw_retention){.bytes = 1}, true), PARTS);
    ck_assert_str_eq(parts_left(), "678");
    for (size_t i = 0; i < SW_COUNT(others); i++) {
        ck_assert_uint_gt(size_of(others[i]), 0);
    }
    free(foreign.bytes);
    free(own.bytes);
}

TEST(recorder_deletes_as_it_rotates_and_keeps_the_live_file)
{
    sw_record_def def = session_def();
    def.keep_bytes = 1;
    const session *run = record_parts(def);
    ck_assert_str_eq(parts_left(), "");
    sw_verdict verdict;
    ASSERT_OK(verify_file(run->path, &verdict, &error));
    ck_assert_uint_eq(verdict.hash, run->hashes[PARTS * SESSION_RATE + 5]);
}
