#include <stdlib.h>

#include "kernel/bytes.h"
#include "tests/support/test.h"

TEST(fields_are_little_endian_and_round_trip)
{
    sw_writer writer = {0};
    sw_write_uint(&writer, 0x0102, 2);
    sw_write_f32s(&writer, &(float){1.0f}, 1);
    sw_write_varint(&writer, UINT64_MAX);
    sw_write_name(&writer, "båt");
    ck_assert_mem_eq(writer.bytes, "\x02\x01\x00\x00\x80\x3f", 6);

    sw_reader reader = {.bytes = writer.bytes, .size = writer.size};
    float number;
    char name[SW_NAME_SIZE];
    ck_assert_uint_eq(sw_read_uint(&reader, 2), 0x0102);
    sw_read_f32s(&reader, &number, 1);
    ck_assert_uint_eq(sw_read_varint(&reader), UINT64_MAX);
    sw_read_name(&reader, name);
    ck_assert(number == 1.0f && strcmp(name, "båt") == 0 && !reader.failed);
    free(writer.bytes);
}

TEST(reading_past_the_end_fails_for_good)
{
    sw_reader reader = {.bytes = (const uint8_t *)"abc", .size = 3};
    ck_assert_uint_eq(sw_read_uint(&reader, 4), 0);
    ck_assert_uint_eq(sw_read_uint(&reader, 1), 0);
    ck_assert(reader.failed);
}

TEST(a_name_with_a_hidden_terminator_is_refused)
{
    sw_reader reader = {.bytes = (const uint8_t *)"\3a\0b", .size = 4};
    char name[SW_NAME_SIZE];
    sw_read_name(&reader, name);
    ck_assert(reader.failed);
}
