/* Check, with tests that register themselves. Each file is one suite:
 * CK_RUN_SUITE=bytes runs tests/.../bytes.c alone, and CK_RUN_CASE=name one test. */
#ifndef SW_TESTS_SUPPORT_TEST_H
#define SW_TESTS_SUPPORT_TEST_H

#include <check.h>
#include <math.h>
#include <seaway/world.h>
#include <string.h>

void test_register(const char *file, const TTest *test, int loops);

/* Runs the body `loops` times, with `_i` counting from 0. */
#define TEST_LOOP(name, loops)                                                                     \
    static void name##_body(int _i);                                                               \
    __attribute__((constructor)) static void name##_register(void)                                 \
    {                                                                                              \
        static const TTest test = {#name, name##_body, __FILE__, __LINE__};                        \
        test_register(__FILE__, &test, (int)(loops));                                              \
    }                                                                                              \
    static void name##_body(int _i __attribute__((unused)))

#define TEST(name) TEST_LOOP(name, 1)

/* Check's own assertions make a system call even when they pass; these are cheap in loops. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            ck_abort_msg(__VA_ARGS__);                                                             \
        }                                                                                          \
    } while (0)

#define ASSERT_NEAR(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        const double got_ = (actual);                                                              \
        const double wanted_ = (expected);                                                         \
        REQUIRE(fabs(got_ - wanted_) <= (tolerance), "%s is %.9g, not %.9g +- %g", #actual, got_,  \
                wanted_, (double)(tolerance));                                                     \
    } while (0)

/* `call` names its error argument `&error`, which these declare. */
#define ASSERT_OK(call)                                                                            \
    do {                                                                                           \
        sw_error error = {0};                                                                      \
        const sw_status status_ = (call);                                                          \
        REQUIRE(status_ == SW_OK, "%s: %s: %s", #call, sw_status_name(status_), error.message);    \
    } while (0)

#define ASSERT_FAILS(call, expected, text)                                                         \
    do {                                                                                           \
        sw_error error = {0};                                                                      \
        const sw_status status_ = (call);                                                          \
        REQUIRE(status_ == (expected) && strstr(error.message, (text)),                            \
                "wanted %s with \"%s\", got %s: %s", sw_status_name(expected), (text),             \
                sw_status_name(status_), error.message);                                           \
    } while (0)

/* Compiles a world from formatted YAML, with "seaway: 1" put first. Its files are looked for in
 * the scratch folder. */
sw_world *test_world(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The paths below last until the test ends. */

/* A file of the source tree. */
const char *test_source_path(const char *name);

/* A file in this test's own empty folder, which is removed afterwards. */
const char *test_scratch_path(const char *name);
const char *test_scratch_file(const char *name, const void *bytes, size_t size);

/* A public data file kept beside the checkout. Where it is absent, says so and gives NULL. */
const char *test_data_path(const char *name);

#endif
