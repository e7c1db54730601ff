/* A recording's folder, file or draft lost at chosen moments. The recorder's calls that change the
 * disk are wrapped, so that a loss can come just before any one of them. */
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "kernel/error.h"
#include "tests/replay/session.h"

static const char *folder, *path, *draft;
static void (*_Atomic before_call)(const char *name);

static void hook(const char *name)
{
    void (*const act)(const char *) = before_call;
    if (act) {
        act(name);
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
#define WRAP(type, name, parameters, arguments)                                                    \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        hook(#name);                                                                               \
        return __real_##name arguments;                                                            \
    }

WRAP(ssize_t, pwrite, (int fd, const void *bytes, size_t size, off_t at), (fd, bytes, size, at))
WRAP(int, mkdirat, (int at, const char *name, mode_t mode), (at, name, mode))
WRAP(int, unlinkat, (int at, const char *name, int flags), (at, name, flags))
WRAP(int, renameat, (int a, const char *from, int b, const char *to), (a, from, b, to))
WRAP(int, renameat2, (int a, const char *from, int b, const char *to, unsigned flags),
     (a, from, b, to, flags))
WRAP(int, linkat, (int a, const char *from, int b, const char *to, int flags),
     (a, from, b, to, flags))

/* This file's hundreds of runs need not wait for a real disk. */
#define WRAP_SYNC(name)                                                                            \
    int __real_##name(int fd);                                                                     \
    int __wrap_##name(int fd);                                                                     \
    int __wrap_##name(int fd)                                                                      \
    {                                                                                              \
        hook(#name);                                                                               \
        return folder ? 0 : __real_##name(fd);                                                     \
    }

WRAP_SYNC(fsync)
WRAP_SYNC(fdatasync)
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

static void move_folder(void)
{
    static int moves;
    char away[PATH_MAX];
    snprintf(away, sizeof away, "%s-%d", folder, moves++);
    rename(folder, away);
}

static void delete_folder(void)
{
    static const char *const names[] = {"run.swr", ".run.swr.draft", "run.000001.swr",
                                        "run.000002.swr"};
    for (size_t i = 0; i < SW_COUNT(names); i++) {
        char name[PATH_MAX];
        snprintf(name, sizeof name, "%s/%s", folder, names[i]);
        unlink(name);
    }
    rmdir(folder);
}

static void make_folder(void)
{
    if (!folder) {
        folder = test_scratch_path("state");
        path = test_scratch_path("state/run.swr");
        draft = test_scratch_path("state/.run.swr.draft");
    }
    delete_folder();
    ck_assert(mkdir(folder, 0700) == 0);
}

/* As after a clean stop, with no tick since: the file lacks only its ending. */
static session resumed(void)
{
    make_folder();
    session run = *session_record("state/run.swr", NULL, 3);
    ASSERT_OK(sw_sim_resume(path, NULL, &run.sim, &run.recorder, &error));
    return run;
}

/* The draft then waits for a checkpoint, which only a tick or the stop can give. */
static void lose_file_and_await_draft(const session *run)
{
    ck_assert(unlink(path) == 0);
    for (sw_recorder_health health = {0}; health.failures == 0 || access(draft, F_OK) != 0;) {
        sw_recorder_flush(run->recorder);
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        sw_recorder_check(run->recorder, &health, NULL);
    }
}

static void assert_whole_after_stop(session *run, const char *when)
{
    const uint64_t tick = sw_sim_tick(run->sim), hash = sw_sim_hash(run->sim);
    sw_error cause;
    REQUIRE(sw_recorder_stop(run->recorder, &cause) == SW_OK, "%s: %s", when, cause.message);
    before_call = NULL;
    sw_recording *recording;
    REQUIRE(sw_recording_open(path, &recording, &cause) == SW_OK, "%s: %s", when, cause.message);
    const sw_recording_info *info = sw_recording_describe(recording);
    REQUIRE(info->complete && info->damage_count == 0 && info->last_tick == tick &&
                info->hash == hash,
            "%s: it is not whole", when);
    sw_recording_close(recording);
    REQUIRE(access(draft, F_OK) != 0, "%s: a draft is left", when);
}

static void verify_and_free(session *run)
{
    ASSERT_OK(verify_file(path, NULL, &error));
    sw_sim_destroy(run->sim);
}

static void delete_draft(void)
{
    unlink(draft);
}

static void empty_draft(void)
{
    ck_assert(truncate(draft, 0) == 0);
}

TEST_LOOP(a_draft_lost_before_the_stop_is_made_again, 4)
{
    static void (*const losses[])(void) = {move_folder, delete_folder, delete_draft, empty_draft};
    session run = resumed();
    lose_file_and_await_draft(&run);
    losses[_i]();
    assert_whole_after_stop(&run, "at the stop");
    verify_and_free(&run);
}

/* The folder is synced just after the draft takes the recording's name. */
static void overwrite_head_at_publishing(const char *call)
{
    if (strcmp(call, "fsync") == 0) {
        before_call = NULL;
        FILE *file = fopen(path, "r+");
        fputs("precious", file);
        fclose(file);
    }
}

TEST(a_head_overwritten_as_it_is_published_is_noticed)
{
    session run = resumed();
    lose_file_and_await_draft(&run);
    before_call = overwrite_head_at_publishing;
    assert_whole_after_stop(&run, "at the stop");
    verify_and_free(&run);
    const sw_writer kept = read_file(test_scratch_path("state/run.swr.found-1"));
    ck_assert(memcmp(kept.bytes, "precious", 8) == 0);
    free(kept.bytes);
}

static struct {
    void (*lose)(void);
    int first, count; /* the call before which the first loss comes, and how many come */
    atomic_int calls;
} plan;

/* Later losses come a few calls apart, while the recorder is mending the one before. */
static void lose_as_planned(const char *call)
{
    (void)call;
    const int since = plan.calls++ - plan.first, gap = 3 + plan.first % 11;
    if (since >= 0 && since % gap == 0 && since / gap < plan.count) {
        plan.lose();
    }
}

/* With no `old` file it records `run`'s simulation anew. */
static sw_status start_session(const sw_writer *old, session *run, sw_error *error)
{
    make_folder();
    if (old->bytes) {
        test_scratch_file("state/run.swr", old->bytes, old->size);
        sw_sim_destroy(run->sim);
    }
    plan.calls = 0;
    before_call = lose_as_planned;
    return old->bytes ? sw_sim_resume(path, NULL, &run->sim, &run->recorder, error)
                      : sw_recorder_start(run->sim, path, NULL, &run->recorder, error);
}

enum { NEW, IN_PLACE, IN_NEW_FILE, STARTS };

/* Each start, with the folder deleted or moved, once with no tick before the stop or three times
 * with one. The full size also has the other two pairings. */
TEST_LOOP(a_folder_lost_at_any_call_from_start_to_stop_leaves_a_whole_recording,
          STARTS *(getenv("SEAWAY_FULL_SIZE") ? 8 : 4))
{
    const int start = _i % STARTS, variant = _i / STARTS;
    plan.lose = variant & 1 ? move_folder : delete_folder;
    plan.count = variant & 2 ? 3 : 1;
    const bool ticks = !(variant & 2) != !(variant & 4);
    make_folder();
    const char *first = session_record("first.swr", NULL, 3)->path;
    if (start == IN_NEW_FILE) {
        first = edited_copy(first, "old.swr", SW_CHUNK_HEAD, 0, edit_to_another_revision);
    }
    const sw_writer old = start == NEW ? (sw_writer){0} : read_file(first);
    session run = {.sim = session_sim()};
    for (plan.first = 0; plan.first == 0 || plan.calls > plan.first; plan.first++) {
        char when[32];
        snprintf(when, sizeof when, "before call %d", plan.first);
        sw_error cause;
        REQUIRE(start_session(&old, &run, &cause) == SW_OK, "%s: %s", when, cause.message);
        if (ticks) {
            session_step(run.sim);
        }
        assert_whole_after_stop(&run, when);
    }
    ck_assert_int_ge(plan.first, 4);
    verify_and_free(&run);
    free(old.bytes);
}

static void move_folder_at_each_sync(const char *call)
{
    if (strcmp(call, "fdatasync") == 0) {
        move_folder();
    }
}

TEST_LOOP(a_stop_that_cannot_finish_the_recording_fails, 2)
{
    session run = resumed();
    if (_i == 0) {
        before_call = move_folder_at_each_sync;
    } else { /* in one step, or the recorder might make the folder again first */
        const char *file = test_scratch_file("other", "a file", 6);
        ck_assert(renameat2(AT_FDCWD, file, AT_FDCWD, folder, RENAME_EXCHANGE) == 0);
    }
    ASSERT_FAILS(sw_recorder_stop(run.recorder, &error), SW_IO, "its folder");
    before_call = NULL;
    sw_sim_destroy(run.sim);
}
