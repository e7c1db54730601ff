#include "kernel/dmath.h"
#include "kernel/random.h"
#include "tests/support/test.h"

TEST(functions_agree_with_libm)
{
    sw_random random = {1};
    for (int i = 0; i < 20000; i++) {
        const double x = sw_random_between(&random, -3.0, 3.0);
        const double y = sw_random_between(&random, -40.0, 40.0);
        ASSERT_NEAR(sw_sin_turns(x), sin(x * SW_TAU), 4e-15);
        ASSERT_NEAR(sw_cos_turns(x), cos(x * SW_TAU), 4e-15);
        ASSERT_NEAR(sw_atan2_turns(y, x * 10.0), atan2(y, x * 10.0) / SW_TAU, 1e-15);
        ASSERT_NEAR(sw_exp(y) / exp(y), 1.0, 1e-15);
        ASSERT_NEAR(sw_log(exp(y)), y, 2e-14);
        ASSERT_NEAR(sw_tanh(x * x * x) / tanh(x * x * x), 1.0, 2e-15);
        ASSERT_NEAR(sw_pow(fabs(y), x) / pow(fabs(y), x), 1.0, 2e-14);
    }
}

TEST(quarter_turns_and_extremes_are_exact)
{
    ck_assert(sw_sin_turns(1e9 + 0.5) == 0.0 && sw_cos_turns(-0.25) == 0.0);
    ck_assert(sw_sin_turns(0.25) == 1.0 && sw_cos_turns(0.5) == -1.0);
    ck_assert(sw_exp(-1e300) == 0.0 && isinf(sw_exp(1e300)) && sw_exp(0.0) == 1.0);
    ck_assert(sw_tanh(1e300) == 1.0 && sw_log(1.0) == 0.0 && sw_pow(0.0, 2.0) == 0.0);
}
