#include "import/heightmap/heightmap.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/import/heights.h"

enum { COLUMNS = 11, ROWS = 7, SIDE = 32 };

typedef struct png_kind {
    int colour, bits, interlace;
} png_kind;

static unsigned sample_at(int column, int row, int bits)
{
    return (unsigned)(column * 5003 + row * 1291) % (1U << bits);
}

/* With a gamma that a reader must not apply. The palette runs backwards. */
static const char *write_png(png_kind kind, uint8_t tint)
{
    const char *path = test_scratch_path("map.png");
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, COLUMNS, ROWS, kind.bits, kind.colour, kind.interlace, 0, 0);
    png_set_gAMA(png, info, 0.8);
    png_color palette[256];
    for (int i = 0; i < 256; i++) {
        palette[i] = (png_color){(png_byte)(255 - i), (png_byte)(255 - i), (png_byte)(255 - i)};
    }
    if (kind.colour == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette, 256);
    }
    const int channels = png_get_channels(png, info), width = kind.bits == 16 ? 2 : 1;
    png_byte pixels[ROWS][COLUMNS * 8], *rows[ROWS];
    for (int row = 0; row < ROWS; row++) {
        rows[row] = pixels[row];
        for (int i = 0; i < COLUMNS * channels * width; i++) {
            const int channel = i / width % channels;
            unsigned value = sample_at(i / width / channels, row, kind.bits);
            value = kind.colour == PNG_COLOR_TYPE_PALETTE ? 255 - value : value;
            value = kind.colour & PNG_COLOR_MASK_ALPHA && channel == channels - 1 ? 9 : value;
            pixels[row][i] =
                (png_byte)((value >> 8 * (width - 1 - i % width)) + (channel ? tint : 0));
        }
    }
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    return path;
}

TEST(png_samples_are_taken_raw_from_every_kind)
{
    static const png_kind kinds[] = {
        {PNG_COLOR_TYPE_GRAY, 8, 0},    {PNG_COLOR_TYPE_GRAY, 16, 0},
        {PNG_COLOR_TYPE_GRAY, 4, 0},    {PNG_COLOR_TYPE_GRAY, 16, 1},
        {PNG_COLOR_TYPE_RGB, 8, 0},     {PNG_COLOR_TYPE_RGB, 16, 0},
        {PNG_COLOR_TYPE_RGBA, 8, 1},    {PNG_COLOR_TYPE_GRAY_ALPHA, 16, 0},
        {PNG_COLOR_TYPE_PALETTE, 8, 0}, {PNG_COLOR_TYPE_PALETTE, 8, 1}};
    for (const png_kind *kind = kinds; kind < kinds + SW_COUNT(kinds); kind++) {
        const sw_terrain *terrain = terrain_of(write_png(*kind, 0), "");
        ck_assert(terrain->columns == COLUMNS && terrain->rows == ROWS && !warned(""));
        for (int row = 0; row < ROWS; row++) {
            for (int column = 0; column < COLUMNS; column++) {
                ASSERT_NEAR(sw_terrain_height(terrain, column, row, NULL),
                            5.0 * sample_at(column, row, kind->bits) / ((1 << kind->bits) - 1),
                            1e-9);
            }
        }
    }
}

TEST(png_in_colour_is_warned_about)
{
    terrain_of(write_png((png_kind){PNG_COLOR_TYPE_RGB, 8, 0}, 40), "");
    ck_assert(warned("red channel"));
}

TEST(png_cut_at_any_length_is_said_to_be_truncated)
{
    uint8_t bytes[1024] = {0};
    FILE *file = fopen(write_png((png_kind){PNG_COLOR_TYPE_GRAY, 16, 0}, 0), "rb");
    const size_t whole = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    for (size_t size = 4; size < whole; size++) {
        ASSERT_FAILS(load_terrain(test_scratch_file("cut.png", bytes, size), "", &error),
                     SW_MALFORMED, "cut.png: the PNG image is truncated");
    }
    bytes[whole / 2] ^= 1;
    ASSERT_FAILS(load_terrain(test_scratch_file("bad.png", bytes, whole), "", &error), SW_MALFORMED,
                 "damaged");
}

TEST(pgm_loads_as_text_and_as_bytes)
{
    static const char *const files[] = {"P2\n# made by a tool\n2 2 # size\n1000\n257 258\n259 1000",
                                        "\xEF\xBB\xBFP2\r\n2\r\n2\r\n1000\r\n257 258 259 1000\r\n",
                                        "P5 2 2 1000\n\1\1\1\2\1\3\3\xE8",
                                        "P5\r\n2 2\r\n1000 \r\n\1\1\1\2\1\3\3\xE8",
                                        "P5 2 2 1000# a\n\1\1\1\2\1\3\3\xE8\n",
                                        "P5 2 2 1000 # a\r\n\1\1\1\2\1\3\3\xE8\r\n",
                                        "P5 2 2 1000\n\1\1\1\2\1\3\3\xE8P5 1 1 9\n\1"};
    for (size_t i = 0; i < SW_COUNT(files); i++) {
        const sw_terrain *map =
            terrain_of(test_scratch_file("map.PGM", files[i], strlen(files[i])), "");
        ck_assert(map->full_scale == 1000);
        ck_assert(memcmp(map->samples, (uint16_t[]){257, 258, 259, 1000}, 8) == 0);
    }
    const sw_terrain *blanks = terrain_of(test_scratch_file("map", "P5 2 2 255\n\n #\r", 15), "");
    ck_assert(memcmp(blanks->samples, (uint16_t[]){'\n', ' ', '#', '\r'}, 8) == 0);
}

TEST(pgm_with_more_than_its_samples_is_refused)
{
    static const char *const cases[][2] = {
        {"P5 2 2 255\n# a note\n\1\2\3\4", "does not end with its 2 x 2 samples"},
        {"P5 2 2 255\n\n\1\2\3\4", "does not end with"},
        {"P5 2 2 255\n\1\1\2\2\3\3\4\4", "does not end with"},
        {"P5 2 2 255#note", "does not end with"},
        {"P2 2 2 255\n1 2 3 4\n5.5\n", "line 3: more samples"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        const char *path = test_scratch_file("map.pgm", cases[i][0], strlen(cases[i][0]));
        ASSERT_FAILS(load_terrain(path, "", &error), SW_MALFORMED, cases[i][1]);
    }
}

TEST(raw_oblong_with_as_many_samples_as_a_square_is_warned_of)
{
    uint8_t slope[64 * 36];
    for (size_t i = 0; i < sizeof slope; i++) {
        slope[i] = (uint8_t)(2 * (i % 64) + i / 64);
    }
    const char *path = test_scratch_file("slope.r8", slope, sizeof slope);
    terrain_of(path, "");
    ck_assert(warned("`size: [64, 36]`, or `size: 48`"));
    terrain_of(path, "size: 48");
    ck_assert(!warned(""));
    for (size_t i = 0; i < sizeof slope; i++) {
        slope[i] = (uint8_t)(5 * (i / 48));
    }
    terrain_of(test_scratch_file("beach.r8", slope, sizeof slope), "");
    ck_assert(!warned(""));
}

TEST(raw_size_and_depth_are_inferred_and_its_orders_can_be_stated)
{
    const uint8_t bytes[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    const char *words = test_scratch_file("map.RAW", bytes, 8);
    ck_assert_uint_eq(terrain_of(words, "")->samples[1], 0x0403);
    ck_assert_uint_eq(terrain_of(words, "byte_order: big")->samples[1], 0x0304);
    ck_assert_uint_eq(terrain_of(words, "row_order: reversed")->samples[1], 0x0807);
    ck_assert_uint_eq(terrain_of(words, "size: [4, 2]")->full_scale, 255);
    ck_assert_uint_eq(terrain_of(test_scratch_file("small.raw", bytes, 9), "")->columns, 3);
    ck_assert_uint_eq(terrain_of(test_scratch_file("wide.r16", bytes, 12), "size: [3, 2]")->rows,
                      2);
}

TEST(raw_that_would_be_misread_is_caught_by_its_roughness)
{
    uint8_t hill[SIDE * SIDE * 2];
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE, z = i / SIDE, height = 9000 + 311 * x + 7 * z * z;
        hill[2 * i] = (uint8_t)(height >> 8);
        hill[2 * i + 1] = (uint8_t)height;
    }
    const char *path = test_scratch_file("hill.r16", hill, sizeof hill);
    terrain_of(path, "");
    ck_assert(warned("byte_order: big"));
    terrain_of(path, "byte_order: big");
    ck_assert(!warned(""));
    /* 32 x 16 samples of 16 bits are as long as 32 x 32 of 8. */
    ASSERT_FAILS(load_terrain(test_scratch_file("half.raw", hill, sizeof hill / 2), "", &error),
                 SW_INVALID, "ambiguous");
}

TEST(bad_heightmaps_are_refused_with_the_cause)
{
    static const struct {
        const char *name, *bytes, *keys;
        sw_status status;
        const char *message;
    } cases[] = {{"a.raw", "123456789012", "", SW_INVALID, "ambiguous"},
                 {"a.r16", "123456789", "", SW_INVALID, "no square of 16-bit"},
                 {"a.raw", "1234567", "size: [2, 2]", SW_INVALID, "take 8"},
                 {"a.raw", "12", "", SW_INVALID, "at least 2 x 2"},
                 {"a.raw", "1234", "bits: 12", SW_INVALID, "8 or 16"},
                 {"a.png", "", "", SW_MALFORMED, "empty"},
                 {"a.png", "\xFF\xD8\xFF\xE0 JFIF", "", SW_MALFORMED, "not a PNG"},
                 {"a.pgm", "P5 2 2 255\nabc", "", SW_MALFORMED, "truncated"},
                 {"a.pgm", "P2 2 2 9 1 2 3", "", SW_MALFORMED, "truncated"},
                 {"a.pgm", "P2 2 2 9\n1 2 3 10", "", SW_MALFORMED, "line 2: a sample is above"},
                 {"a.pgm", "P2 2 2 9 1 2 3 4 5", "", SW_MALFORMED, "more samples"},
                 {"a.pgm", "P2 2 2 9 1 2 3 4", "size: 3", SW_INVALID, "`size` says"},
                 {"a.pgm", "P5 8194 2 255\n", "", SW_LIMIT, "limit of 8193"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        const char *path = test_scratch_file(cases[i].name, cases[i].bytes, strlen(cases[i].bytes));
        ASSERT_FAILS(load_terrain(path, cases[i].keys, &error), cases[i].status, cases[i].message);
    }
}

TEST_LOOP(public_heightmaps_have_their_known_corners, 3)
{
    static const struct {
        const char *name;
        uint16_t corners[4];
    } cases[] = {{"heightmaps/panda3d_1024_16bit.png", {26676, 34007, 26082, 25300}},
                 {"heightmaps/gameplay3d_256.r16", {21914, 6834, 25215, 40518}},
                 {"heightmaps/heightmap_bowl.png", {0, 253, 254, 254}}};
    const char *path = test_data_path(cases[_i].name);
    if (path) {
        const sw_terrain *map = terrain_of(path, "");
        for (uint32_t k = 0; k < 4; k++) {
            const uint32_t at = k / 2 * (map->rows - 1) * map->columns + k % 2 * (map->columns - 1);
            ck_assert_uint_eq(map->samples[at], cases[_i].corners[k]);
        }
        ck_assert(!warned(""));
    }
}
