#include "kernel/text.h"
#include "tests/support/test.h"

TEST(mending_keeps_utf8_and_drops_escapes)
{
    char text[] = "båt 船 \033[2J \xC0\xAF \xED\xA0\x80 \xE8";
    sw_text_mend(text);
    ck_assert_str_eq(text, "båt 船 ?[2J ?? ??? ?");
}

TEST(a_long_name_is_refused_with_the_limit)
{
    char name[SW_NAME_SIZE + 1] = {0};
    memset(name, 'a', SW_NAME_SIZE);
    ASSERT_FAILS(sw_name_check(name, &error), SW_LIMIT, "63 bytes");
    ASSERT_OK(sw_name_check(name + 1, &error));
}

TEST(only_near_words_are_suggested)
{
    sw_suggestion near = {.word = "densty"};
    sw_suggestion far = {.word = "colour"};
    const char *const keys[] = {"damping", "density", "mass"};
    for (size_t i = 0; i < 3; i++) {
        sw_suggestion_offer(&near, keys[i]);
        sw_suggestion_offer(&far, keys[i]);
    }
    ck_assert_str_eq(near.best, "density");
    ck_assert_ptr_null(far.best);
}
