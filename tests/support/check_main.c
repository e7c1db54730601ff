/* The runner and the helpers that every Check program shares. */
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/test.h"

enum { TIMEOUT_SECONDS = 240, MAX_PATHS = 4096 };

static SRunner *runner;
static char scratch[] = "/tmp/seaway-test-XXXXXX";
static char *kept[MAX_PATHS];
static size_t kept_count;

static const char *keep(char *text)
{
    if (!text || kept_count == MAX_PATHS) {
        abort();
    }
    return kept[kept_count++] = text;
}

static const char *join(const char *folder, const char *name)
{
    char *path;
    return keep(asprintf(&path, "%s/%s", folder, name) < 0 ? NULL : path);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *where)
{
    (void)about;
    (void)kind;
    return where->level > 0 ? remove(path) : 0;
}

static void empty_scratch(void)
{
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void test_register(const char *file, const TTest *test, int loops)
{
    static const char *suite_file;
    static Suite *suite;
    if (!runner) {
        runner = srunner_create(NULL);
    }
    if (!suite_file || strcmp(suite_file, file) != 0) {
        const char *name = strrchr(file, '/') + 1;
        suite_file = file;
        suite = suite_create(keep(strndup(name, strcspn(name, "."))));
        srunner_add_suite(runner, suite);
    }
    TCase *test_case = tcase_create(test->name);
    tcase_set_timeout(test_case, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(test_case, empty_scratch, NULL);
    tcase_add_loop_test(test_case, test, 0, loops);
    suite_add_tcase(suite, test_case);
}

const char *test_source_path(const char *name)
{
    const char *root = getenv("SEAWAY_SOURCE");
    return join(root ? root : ".", name);
}

const char *test_scratch_path(const char *name)
{
    return join(scratch, name);
}

const char *test_scratch_file(const char *name, const void *bytes, size_t size)
{
    const char *path = test_scratch_path(name);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s",
            path);
    return path;
}

const char *test_data_path(const char *name)
{
    char *path = realpath(join(test_source_path("../shared/data"), name), NULL);
    if (!path) {
        printf("skipped: the public data file %s is absent\n", name);
        fflush(stdout);
        return NULL;
    }
    return keep(path);
}

sw_world *test_world(const char *format, ...)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fputs("seaway: 1\n", stream);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    fclose(stream);

    char path[sizeof scratch + sizeof "/world.yaml"];
    snprintf(path, sizeof path, "%s/world.yaml", scratch);
    sw_world *world = NULL;
    ASSERT_OK(sw_world_parse(text, size, path, &world, &error));
    free(text);
    return world;
}

int main(void)
{
    if (!runner || !mkdtemp(scratch)) {
        return EXIT_FAILURE;
    }
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    empty_scratch();
    rmdir(scratch);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
