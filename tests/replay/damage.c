#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/replay/session.h"

/* Each spoilt file is opened. Starting a simulation is slow, so only at full size is each verified.
 */
enum { VERIFIED_ONE_IN = 19 };

/* A spoilt file may be refused, or may verify as far as it goes; it is never whole or wrong. */
static bool check_spoilt(const session *run, const char *path, size_t where)
{
    sw_recording *recording;
    sw_error error;
    const sw_status opened = sw_recording_open(path, &recording, &error);
    if (opened != SW_OK) {
        REQUIRE(opened == SW_MALFORMED || opened == SW_VERSION, "%zu: %s", where, error.message);
        return false;
    }
    const sw_recording_info *info = sw_recording_describe(recording);
    REQUIRE(!info->complete && sw_recording_warning(recording, 0), "%zu: passed as whole", where);
    REQUIRE(info->hash == run->hashes[info->last_tick], "%zu: the last hash is wrong", where);
    if (where % VERIFIED_ONE_IN == 0 || getenv("SEAWAY_FULL_SIZE")) {
        const sw_status status =
            verify_range(recording, info->first_tick, info->last_tick, NULL, &error);
        REQUIRE(status == SW_OK || (status == SW_MALFORMED && info->damage_count > 0), "%zu: %s",
                where, error.message);
    }
    const bool torn = info->damage_count == 0;
    sw_recording_close(recording);
    return torn;
}

TEST(cut_at_every_length_is_never_whole)
{
    const session *run = session_record("run.swr", NULL, 30);
    const sw_writer file = read_file(run->path);
    sw_chunk first;
    const size_t usable = find_chunk(&file, SW_CHUNK_CHECKPOINT, 0, &first) +
                          SW_CHUNK_HEADER_BYTES + first.stored_size;
    for (size_t size = file.size; size-- > 0;) {
        REQUIRE(truncate(run->path, (off_t)size) == 0, "cannot cut");
        REQUIRE(check_spoilt(run, run->path, size) == (size >= usable), "%zu: misjudged", size);
    }
    free(file.bytes);
}

TEST(each_byte_flipped_is_never_whole)
{
    const session *run = session_record("run.swr", NULL, 30);
    const sw_writer file = read_file(run->path);
    sw_chunk end;
    const size_t last_chunk = find_chunk(&file, SW_CHUNK_END, 0, &end);
    const int fd = open(run->path, O_WRONLY);
    for (size_t at = 0; at < file.size; at++) {
        const uint8_t flipped = file.bytes[at] ^ (uint8_t)(1U << at % 8);
        REQUIRE(pwrite(fd, &flipped, 1, (off_t)at) == 1, "cannot flip");
        REQUIRE(check_spoilt(run, run->path, at) == (at >= last_chunk), "%zu: misjudged", at);
        REQUIRE(pwrite(fd, &file.bytes[at], 1, (off_t)at) == 1, "cannot mend");
    }
    close(fd);
    free(file.bytes);
}

TEST(damage_is_named_by_offset_and_the_rest_stays_readable)
{
    const session *run = session_record("run.swr", NULL, 90);
    const sw_writer file = read_file(run->path);
    /* It takes ticks 21 to 30, and with them the first copy of the weather that tick 25 added. */
    sw_chunk chunk;
    size_t start = find_chunk(&file, SW_CHUNK_CHECKPOINT, 20, &chunk);
    start += SW_CHUNK_HEADER_BYTES + chunk.stored_size;
    memset(file.bytes + start, 0, find_chunk(&file, SW_CHUNK_TICKS, 31, &chunk) - start);
    sw_recording *recording = open_recording(test_scratch_file("bad.swr", file.bytes, file.size));

    char offset[32];
    snprintf(offset, sizeof offset, "offset %zu", start);
    sw_verdict verdict;
    ASSERT_FAILS(verify_range(recording, 0, 90, &verdict, &error), SW_MALFORMED, offset);
    ASSERT_FAILS(verify_range(recording, 35, 36, &verdict, &error), SW_MALFORMED, offset);
    ASSERT_OK(verify_range(recording, 0, 20, &verdict, &error));
    ASSERT_OK(verify_range(recording, 40, 90, &verdict, &error));
    ck_assert_uint_eq(verdict.hash, run->hashes[90]);
    sw_recording_close(recording);
    free(file.bytes);
}

TEST_LOOP(chunk_left_out_or_written_twice_is_damage, 2)
{
    const session *run = session_record("run.swr", NULL, 50);
    const sw_writer file = read_file(run->path);
    sw_chunk chunk;
    const size_t start = find_chunk(&file, SW_CHUNK_CHECKPOINT, 20, &chunk);
    const size_t end = start + SW_CHUNK_HEADER_BYTES + chunk.stored_size;
    const size_t keep = _i ? end : start, from = _i ? start : end;
    sw_writer spliced = {0};
    sw_write_bytes(&spliced, file.bytes, keep);
    sw_write_bytes(&spliced, file.bytes + from, file.size - from);
    const char *path = test_scratch_file("bad.swr", spliced.bytes, spliced.size);
    sw_verdict verdict;
    ASSERT_FAILS(verify_file(path, &verdict, &error), SW_MALFORMED, "offset");
    ck_assert_uint_eq(verdict.last_tick, 50);
    free(spliced.bytes);
    free(file.bytes);
}

TEST(bytes_after_the_end_are_a_torn_tail)
{
    const session *run = session_record("run.swr", NULL, 10);
    sw_writer file = read_file(run->path);
    sw_write_uint(&file, 0, 8);
    ck_assert(check_spoilt(run, test_scratch_file("long.swr", file.bytes, file.size), 0));
    free(file.bytes);
}

TEST(other_files_are_refused_by_name)
{
    sw_recording *recording;
    ASSERT_FAILS(sw_recording_open(test_scratch_file("a", "", 0), &recording, &error), SW_MALFORMED,
                 "is empty");
    ASSERT_FAILS(sw_recording_open(test_source_path("LICENSE"), &recording, &error), SW_MALFORMED,
                 "LICENSE: is not a Seaway recording");
    ASSERT_FAILS(sw_recording_open(test_scratch_file("b", SW_RECORDING_MAGIC "\3\0\0\0", 12),
                                   &recording, &error),
                 SW_VERSION, "format 3");
    ASSERT_FAILS(sw_recording_open(test_scratch_path(""), &recording, &error), SW_INVALID,
                 "regular file");
}
