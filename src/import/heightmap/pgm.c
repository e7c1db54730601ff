/* Netpbm's grey maps: P2 holds its samples as text, P5 as big-endian bytes. */
#include <string.h>

#include "import/heightmap/formats.h"
#include "import/scanner.h"

/* The next whole number, across lines and comments. */
static sw_status next_number(sw_scanner *text, const char *what, uint64_t *value, sw_error *error)
{
    *value = 0;
    const sw_word word = sw_scan_next_word(text);
    if (word.size == 0) {
        return sw_fail(error, SW_MALFORMED, "the PGM image is truncated: it ends before %s", what);
    }
    int64_t number;
    if (!sw_word_integer(word, &number) || number < 0) {
        return sw_scan_refuse(text, word, "a whole number", error);
    }
    *value = (uint64_t)number;
    return SW_OK;
}

/* Another image may follow the first, and is not read. */
static bool is_magic(sw_word word)
{
    return sw_word_is(word, "p2") || sw_word_is(word, "p5");
}

static sw_status read_plain(sw_scanner *text, sw_terrain *terrain, sw_error *error)
{
    uint64_t sample;
    for (size_t i = 0; i < (size_t)terrain->columns * terrain->rows; i++) {
        SW_TRY(next_number(text, "its last sample", &sample, error));
        if (sample > terrain->full_scale) {
            return sw_fail(error, SW_MALFORMED, "line %zu: a sample is above the full scale of %u",
                           text->line, terrain->full_scale);
        }
        terrain->samples[i] = (uint16_t)sample;
    }
    const sw_word extra = sw_scan_next_word(text);
    if (extra.size > 0 && !is_magic(extra)) {
        return sw_fail(error, SW_MALFORMED, "line %zu: more samples than the header's %u x %u",
                       text->line, terrain->columns, terrain->rows);
    }
    return SW_OK;
}

/* One blank ends the header, but some writers put spaces, a comment or CR before their LF. `spare`
 * bytes are more than the samples take. */
static const char *find_samples(const char *header_end, size_t spare)
{
    const char *last = header_end, *limit = header_end + spare - 1;
    while (last < limit && (*last == ' ' || *last == '\r' || *last == '\t')) {
        last++;
    }
    const char *line_end = *last == '#' ? memchr(last, '\n', (size_t)(limit - last) + 1) : last;
    return line_end && *line_end == '\n' ? line_end + 1 : header_end + 1;
}

static sw_status read_binary(const sw_scanner *text, sw_terrain *terrain, sw_error *error)
{
    const size_t width = terrain->full_scale > UINT8_MAX ? 2 : 1;
    const size_t needed = (size_t)terrain->columns * terrain->rows * width;
    const size_t left = (size_t)(text->end - text->at);
    if (left <= needed) {
        return sw_fail(error, SW_MALFORMED,
                       "the PGM image is truncated: its samples take %zu bytes, and %zu are there",
                       needed, left ? left - 1 : 0);
    }
    const char *samples = find_samples(text->at, left - needed);
    sw_scanner rest = {.at = samples + needed, .end = text->end};
    const size_t extra = (size_t)(rest.end - rest.at);
    const bool only_line_end = extra <= 2 && memcmp(rest.at, &"\r\n"[2 - extra], extra) == 0;
    if (samples[-1] == '#' || !(only_line_end || is_magic(sw_scan_next_word(&rest)))) {
        return sw_fail(error, SW_MALFORMED,
                       "the PGM image does not end with its %u x %u samples, which must start just "
                       "after the line with the full scale; export it again",
                       terrain->columns, terrain->rows);
    }
    return sw_terrain_unpack((const uint8_t *)samples, width, SW_BIG_ENDIAN, terrain, error);
}

static sw_status read_image(sw_scanner *text, sw_arena *arena, sw_terrain *terrain, sw_error *error)
{
    const sw_word magic = sw_scan_next_word(text);
    const bool plain = sw_word_is(magic, "p2");
    if (!is_magic(magic)) {
        return sw_fail(error, SW_MALFORMED, "this is not a PGM image, which starts with P2 or P5");
    }
    uint64_t columns, rows, full_scale;
    SW_TRY(next_number(text, "its width", &columns, error));
    SW_TRY(next_number(text, "its height", &rows, error));
    SW_TRY(next_number(text, "its full scale", &full_scale, error));
    if (full_scale == 0 || full_scale > UINT16_MAX) {
        return sw_fail(error, SW_MALFORMED, "the PGM image's full scale must be 1 to 65535");
    }
    terrain->full_scale = (uint32_t)full_scale;
    SW_TRY(sw_terrain_allocate(columns, rows, arena, terrain, error));
    return plain ? read_plain(text, terrain, error) : read_binary(text, terrain, error);
}

sw_status sw_heightmap_read_pgm(const sw_heightmap_file *file, sw_terrain *terrain, sw_error *error)
{
    sw_scanner text = sw_scanner_open(file->bytes, file->size);
    const sw_status status = read_image(&text, file->arena, terrain, error);
    sw_scanner_close(&text);
    return status;
}
