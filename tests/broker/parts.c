#include <stdlib.h>

#include "server/cluster/nats_parts.h"
#include "tests/broker/site.h"

/* Adds a part, and checks what it completes; NULL for nothing. */
static void add(sw_assembler *assembler, sw_part part, const char *text, const char *expected)
{
    sw_writer writer = {0};
    sw_part_write(&writer, &part, text_span(text), NULL);
    sw_span whole;
    void *owned = NULL;
    ck_assert_int_eq(
        sw_assembler_add(assembler, (sw_span){writer.bytes, writer.size}, 0, &whole, &owned),
        expected ? SW_ASSEMBLED_WHOLE : SW_ASSEMBLED_NOTHING);
    if (expected) {
        assert_same_bytes(whole, text_span(expected));
    }
    free(owned);
    free(writer.bytes);
}

TEST(parts_may_be_mingled_repeated_or_late_but_not_missing)
{
    sw_assembler assembler = {0};
    add(&assembler, (sw_part){1, 5, 0, 4}, "ab", NULL);
    add(&assembler, (sw_part){2, 9, 0, 1}, "x", NULL);
    add(&assembler, (sw_part){1, 4, 2, 0}, "late", NULL);
    add(&assembler, (sw_part){1, 5, 0, 3}, "abc", NULL);
    add(&assembler, (sw_part){1, 5, 2, 0}, "cdef", "abcdef");
    add(&assembler, (sw_part){1, 5, 0, 0}, "abcdef", NULL);
    add(&assembler, (sw_part){2, 9, 1, 0}, "y", "xy");
    add(&assembler, (sw_part){2, 10, 0, 2}, "p", NULL);
    add(&assembler, (sw_part){2, 10, 2, 0}, "r", NULL);
    add(&assembler, (sw_part){2, 11, 0, 0}, "z", "z");

    sw_span whole;
    void *owned;
    const char *foreign[] = {"", "hello, this is no part", "\2writer..\1\1\1not zstd"};
    for (size_t i = 0; i < 3; i++) {
        ck_assert_int_eq(sw_assembler_add(&assembler, text_span(foreign[i]), 0, &whole, &owned),
                         SW_ASSEMBLED_MALFORMED);
    }
    sw_assembler_clear(&assembler);
}
