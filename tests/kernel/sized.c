#include "kernel/sized.h"
#include "tests/support/test.h"

TEST(an_older_struct_gets_the_defaults_that_it_lacks)
{
    uint32_t full[] = {12, 1, 2};
    uint32_t older[2];
    sw_sized_give(older, sizeof older, full, sizeof full);
    ck_assert(older[0] == 8 && older[1] == 1);
    older[1] = 7;
    ASSERT_OK(sw_sized_take(full, sizeof full, older, &error));
    ck_assert(full[0] == 12 && full[1] == 7 && full[2] == 2);
}

TEST(a_newer_or_unset_struct_is_refused)
{
    uint32_t full[] = {8, 1};
    ASSERT_FAILS(sw_sized_take(full, 8, (uint32_t[]){12, 0, 0}, &error), SW_VERSION, "12 bytes");
    ASSERT_FAILS(sw_sized_take(full, 8, (uint32_t[]){0, 0}, &error), SW_INVALID, "_default");
}
