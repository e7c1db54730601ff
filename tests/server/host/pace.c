#include "server/host/pace.h"

#include "kernel/random.h"
#include "tests/support/test.h"

TEST(jitter_does_not_add_up)
{
    sw_pace pace = {.rate = 60, .origin_ns = 5};
    sw_random random = {1};
    for (int tick = 1; tick < 3600 * 60; tick++) {
        sw_pace_begin(&pace, sw_pace_deadline(&pace) + sw_random_below(&random, 10000000));
    }
    ck_assert_uint_eq(sw_pace_deadline(&pace), 5 + 3600 * SW_SECOND_NS);
    ck_assert_uint_eq(pace.late_ticks, 0);
}

TEST(deadline_is_exact_after_ten_years)
{
    const uint64_t seconds = 10ULL * 365 * 24 * 3600;
    const sw_pace pace = {.rate = 240, .ticks = seconds * 240 + 119};
    ck_assert_uint_eq(sw_pace_deadline(&pace), seconds * SW_SECOND_NS + SW_SECOND_NS / 2);
}

static int run_what_is_due(sw_pace *pace, uint64_t now_ns)
{
    int ticks = 0;
    for (; sw_pace_deadline(pace) <= now_ns; ticks++) {
        sw_pace_begin(pace, now_ns);
    }
    return ticks;
}

TEST(short_pause_is_caught_up_and_counted)
{
    sw_pace pace = {.rate = 100};
    ck_assert_int_eq(run_what_is_due(&pace, SW_SECOND_NS / 10), 10);
    ck_assert_uint_eq(pace.late_ticks, 9);
    ck_assert_uint_eq(pace.slipped_ns, 0);
}

TEST(long_pause_is_caught_up_only_within_the_bound)
{
    sw_pace pace = {.rate = 100};
    ck_assert_int_eq(run_what_is_due(&pace, 10 * SW_SECOND_NS), 26);
    ck_assert_uint_eq(pace.slipped_ns, 9740000000);
    ck_assert_int_eq(run_what_is_due(&pace, 10 * SW_SECOND_NS + 10000000), 1);
}
