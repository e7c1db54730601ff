/* TIFF, EXR and BMP heightmaps. tests/fixtures/heightmaps/make tells how its files were saved. */
#include <stdio.h>
#include <stdlib.h>
#include <tiffio.h>

#include "content/file.h"
#include "kernel/bytes.h"
#include "tests/import/heights.h"

enum { COLUMNS = 19, ROWS = 18, LOWEST = 3, HIGHEST = 229 };

static double grey_at(uint32_t column, uint32_t row)
{
    const uint32_t grey = 3 + 5 * column + 2 * row + column * row / 3;
    return grey;
}

static const char *fixture(const char *name)
{
    char path[128];
    snprintf(path, sizeof path, "tests/fixtures/heightmaps/%s", name);
    return test_source_path(path);
}

static sw_writer bytes_of(const char *path)
{
    sw_writer file = {0};
    ASSERT_OK(sw_file_read(path, 1 << 20, &file.bytes, &file.size, &error));
    return file;
}

/* Heights are `scale` * grey + `offset`, within `greys`. */
static void assert_hill(const char *path, const char *keys, double scale, double offset,
                        double greys)
{
    const sw_terrain *map = terrain_of(path, keys);
    REQUIRE(map->columns == COLUMNS && map->rows == ROWS && !warned(""), "%s", path);
    for (uint32_t row = 0; row < ROWS; row++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            const double grey = (height_of(map, column, row) - offset) / scale;
            REQUIRE(fabs(grey - grey_at(column, row)) <= greys, "%s has %g at %u, %u", path, grey,
                    column, row);
        }
    }
}

#define STEP (0.51 * 255 / 65535) /* half of one, in greys */
#define HALF_STEP (255.0 / 2048)  /* of a 16-bit float below 1 */

TEST(unsigned_samples_run_from_0_to_their_full_scale)
{
    static const char *const names[] = {"gdal.bmp",
                                        "blender-rgb.bmp",
                                        "gimp-grey.bmp",
                                        "gimp-rgba.bmp",
                                        "gdal-u8-packbits.tif",
                                        "gdal-u16-lzw-big.tif",
                                        "gdal-u16-planar-zstd.tif",
                                        "gdal-u32-lzma.tif",
                                        "blender-rgba16.tif",
                                        "gimp-indexed.tif",
                                        "gimp-u32.tif",
                                        "oiio-turned.tif"};
    for (size_t i = 0; i < SW_COUNT(names); i++) {
        assert_hill(fixture(names[i]), "", 5.0 / 255, 0, 1e-9);
    }
    assert_hill(fixture("gdal-u12.tif"), "", 5.0 / 255, 0, 0.5 * 255 / 4095);
}

TEST(floats_and_signed_samples_run_from_their_lowest_to_their_highest)
{
    static const struct {
        const char *name;
        double greys;
    } cases[] = {
        {"gdal-i16-deflate.tif", STEP}, {"gdal-f16.tif", STEP},
        {"gdal-f32-tiles.tif", STEP},   {"gdal-f32-lerc.tif", STEP},
        {"gdal-f64-bigtiff.tif", STEP}, {"gdal-cog.tif", STEP},
        {"gimp-f32.tif", STEP},         {"blender-none.exr", STEP},
        {"blender-zip.exr", STEP},      {"blender-piz.exr", STEP},
        {"oiio-b44-floats.exr", STEP},  {"blender-zips.exr", HALF_STEP},
        {"blender-rle.exr", HALF_STEP}, {"oiio-mipmap.exr", HALF_STEP},
        {"blender-pxr24.exr", 0.01},    {"blender-b44.exr", 1.0}}; /* these two are lossy */
    const double scale = 5.0 / (HIGHEST - LOWEST);
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        assert_hill(fixture(cases[i].name), "", scale, -LOWEST * scale, cases[i].greys);
    }
}

TEST(gimp_saves_linear_light_in_an_exr)
{
    const sw_terrain *map = terrain_of(fixture("gimp-linear.exr"), "metres: true");
    ASSERT_NEAR(height_of(map, 7, 9), pow((grey_at(7, 9) / 255 + 0.055) / 1.055, 2.4), 1e-4);
}

TEST(samples_can_be_metres_or_have_a_stated_range)
{
    assert_hill(fixture("gdal-f32-tiles.tif"), "metres: true", 1, 0, STEP);
    assert_hill(fixture("gdal-i16-deflate.tif"), "metres: true", 1, -200, STEP);
    assert_hill(fixture("gdal-scaled.tif"), "metres: true", 1, -100, STEP);
    assert_hill(fixture("gdal.bmp"), "metres: true", 1, 0, STEP);
    assert_hill(fixture("blender-zip.exr"), "range: [0, 1]", 5.0 / 255, 0, STEP);
    assert_hill(fixture("blender-zip.exr"), "range: [1, 0]", -5.0 / 255, 5, STEP);
    terrain_of(fixture("gdal-scaled.tif"), "");
    ck_assert(warned("nearly flat; state `metres: true`, or `range: [30, 2290]`"));
    const sw_terrain *cut = terrain_of(fixture("gdal-f16.tif"), "range: [10, 100]");
    ck_assert(warned("from 3 to 229, and is cut off") && height_of(cut, 0, 0) == 0 &&
              height_of(cut, 18, 17) == 5);
}

TEST(a_channel_is_chosen_by_name_and_a_band_by_number)
{
    const char *layers = fixture("oiio-layers.exr"), *bands = fixture("blender-rgba16.tif");
    ASSERT_FAILS(load_terrain(layers, "", &error), SW_INVALID,
                 "`channel`: Layer.Height.X, Layer.Mist.Z");
    ASSERT_FAILS(load_terrain(layers, "channel: X", &error), SW_INVALID,
                 "`channel`: Layer.Height.X");
    assert_hill(layers, "channel: Layer.Height.X, metres: true", 1.0 / 255, 0, STEP);
    assert_hill(layers, "channel: Layer.Mist.Z, metres: true", -1.0 / 255, 1, STEP);
    assert_hill(bands, "channel: 3", 5.0 / 255, 0, STEP);
    ck_assert(height_of(terrain_of(bands, "channel: 4"), 0, 0) == 5);
    ASSERT_FAILS(load_terrain(bands, "channel: 5", &error), SW_INVALID, "from 1 to 4");
    ASSERT_FAILS(load_terrain(fixture("gdal.bmp"), "channel: 1", &error), SW_INVALID,
                 "only for TIFF");
}

/* Each lacks the 3 x 2 cells of its last corner. */
TEST(every_way_that_gdal_marks_no_data_is_known)
{
    static const char *const names[] = {"hole-i16.tif",     "hole-u16.tif", "hole-f32.tif",
                                        "hole-inexact.tif", "hole-nan.tif", "hole-alpha.tif",
                                        "hole-sparse.tif",  "hole-mask.tif"};
    for (size_t i = 0; i < SW_COUNT(names); i++) {
        const sw_terrain *map = terrain_of(fixture(names[i]), "metres: true, no_data_height: -25");
        REQUIRE(!warned(""), "%s", names[i]);
        for (uint32_t k = 0; k < COLUMNS * ROWS; k++) {
            const uint32_t column = k % COLUMNS, row = k / COLUMNS;
            ASSERT_NEAR(height_of(map, column, row),
                        column >= 16 && row >= 16 ? -25 : grey_at(column, row), STEP);
        }
        map = terrain_of(fixture(names[i]), "metres: true");
        REQUIRE(warned("no data in 6 of its 342 cells"), "%s", names[i]);
        ck_assert(map->min[1] == LOWEST && map->max[1] == grey_at(18, 15));
        ASSERT_NEAR(height_of(map, 16, 16), (grey_at(15, 16) + grey_at(16, 15)) / 2, STEP);
    }
}

TEST(the_public_dem_has_its_known_corners)
{
    static const double corners[] = {215.823, 216.050, 142.227, 209.148}, low = 65.358,
                        high = 318.441;
    const char *path = test_data_path("heightmaps/gz_dem_squared.tif");
    for (uint32_t k = 0; path && k < 8; k++) {
        const sw_terrain *map = terrain_of(path, k < 4 ? "metres: true" : "");
        const double y = height_of(map, k % 2 * (map->columns - 1), k / 2 % 2 * (map->rows - 1));
        /* Half a step of the terrain's, and the figures' own rounding. */
        ASSERT_NEAR(k < 4 ? y : low + y / 5 * (high - low), corners[k % 4],
                    (high - low) / 65535 / 2 + 0.001);
        ck_assert(!warned(""));
    }
}

/* A cut may take only what is not read, such as a thumbnail or the smaller levels of a mipmap. */
TEST_LOOP(an_image_cut_at_any_length_is_refused_or_whole, 7)
{
    static const char *const names[] = {
        "gdal.bmp",        "gdal-f32-tiles.tif", "hole-mask.tif",  "blender-rgba16.tif",
        "blender-zip.exr", "blender-b44.exr",    "oiio-mipmap.exr"};
    uint16_t whole[COLUMNS * ROWS];
    memcpy(whole, terrain_of(fixture(names[_i]), "")->samples, sizeof whole);
    const sw_writer file = bytes_of(fixture(names[_i]));
    for (size_t size = 4; size < file.size; size += 7) {
        const char *path = test_scratch_file("cut", file.bytes, size);
        sw_error cause;
        if (load_terrain(path, "", &cause) == SW_OK) {
            REQUIRE(memcmp(terrain_of(path, "")->samples, whole, sizeof whole) == 0, "%zu bytes",
                    size);
        } else {
            REQUIRE(strstr(cause.message, "/cut: the ") &&
                        strstr(cause.message, " image is truncated"),
                    "%zu bytes: %s", size, cause.message);
        }
    }
    free(file.bytes);
}

/* Replaces the first `size` bytes that are `from`. */
static const char *edited(const char *name, const char *from, const char *to, size_t size)
{
    const sw_writer file = bytes_of(fixture(name));
    void *found = memmem(file.bytes, file.size, from, size);
    REQUIRE(found, "%s lacks those bytes", name);
    memcpy(found, to, size);
    const char *path = test_scratch_file(name, file.bytes, file.size);
    free(file.bytes);
    return path;
}

#define EDITED(name, from, to) edited(name, from, to, sizeof(from) - 1)
#define TIFF_SHORT(tag, value) tag "\3\0\1\0\0\0" value

TEST(broken_and_oversized_images_are_refused_with_the_cause)
{
    const struct {
        const char *path;
        sw_status status;
        const char *message;
    } cases[] = {
        {EDITED("gdal.bmp", "\x13\0\0\0\x12", "\x13\0\1\0\x12"), SW_LIMIT,
         "gdal.bmp: 65555 x 18 samples are past"},
        {EDITED("gimp-grey.bmp", "\x13\0\0\0\x12\0", "\0\x20\0\0\0\x20"), SW_MALFORMED,
         "truncated"},
        {EDITED("blender-rgb.bmp", "\1\0\x18\0\0", "\1\0\x18\0\4"), SW_MALFORMED,
         "compression 4 is not read"},
        {EDITED("gdal-f16.tif", TIFF_SHORT("\0\1", "\x13\0"), TIFF_SHORT("\0\1", "\x13\x70")),
         SW_LIMIT, "gdal-f16.tif: 28691 x 18 samples are past"},
        {EDITED("hole-i16.tif", TIFF_SHORT("\3\1", "\1\0"), TIFF_SHORT("\3\1", "\x98\x87")),
         SW_MALFORMED, "compression 34712 is not read"},
        {EDITED("gdal-u12.tif", TIFF_SHORT("\6\1", "\1"), TIFF_SHORT("\6\1", "\5")), SW_MALFORMED,
         "CMYK"},
        {EDITED("gdal-u8-packbits.tif", TIFF_SHORT("\1\1", "\x12"), TIFF_SHORT("\1\1", "\x72")),
         SW_MALFORMED, "damaged: Incorrect count"},
        {EDITED("gdal-i16-deflate.tif", "\x78\x9C", "\x78\x9D"), SW_MALFORMED,
         "the TIFF image is damaged"},
        {EDITED("blender-zip.exr", "\x12\0\0\0\x11\0\0\0", "\x12\x70\0\0\x11\0\0\0"), SW_LIMIT,
         "blender-zip.exr: 28691 x 18 samples are past"},
        {EDITED("blender-zips.exr", "\x78\x5E", "\x78\x5F"), SW_MALFORMED, "damaged"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        ASSERT_FAILS(load_terrain(cases[i].path, "", &error), cases[i].status, cases[i].message);
    }
}

/* Whether it is read depends on the release of OpenEXR. */
TEST(dwa_is_read_or_refused_by_name)
{
    sw_error cause;
    if (load_terrain(fixture("blender-dwaa.exr"), "", &cause) == SW_OK) {
        assert_hill(fixture("blender-dwaa.exr"), "range: [0, 1]", 5.0 / 255, 0, 16);
    } else {
        REQUIRE(strstr(cause.message, "DWAA or DWAB; export it with ZIP"), "%s", cause.message);
    }
}

/* Three by two pixels. */
static const char *write_tiff(const uint8_t *pixels, int bands, int photometric, int orientation,
                              int pages)
{
    const char *path = test_scratch_path("map.tif");
    TIFF *tiff = TIFFOpen(path, "w");
    for (int page = 0; page < pages; page++) {
        uint8_t strip[3 * 2 * 3];
        memcpy(strip, pixels, (size_t)bands * 6);
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 3);
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 2);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
        TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, bands);
        TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric);
        TIFFSetField(tiff, TIFFTAG_ORIENTATION, orientation);
        TIFFWriteEncodedStrip(tiff, 0, strip, (tmsize_t)bands * 6);
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    return path;
}

TEST(a_tiff_is_read_as_it_is_shown)
{
    static const uint8_t stored[18] = {1, 2, 3, 4, 5, 6, 90};
    static const uint16_t shown[8][6] = {{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1},
                                         {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3},
                                         {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
    for (int i = 0; i < 8; i++) {
        const sw_terrain *map =
            terrain_of(write_tiff(stored, 1, PHOTOMETRIC_MINISBLACK, i + 1, 1), "");
        ck_assert(map->columns == (i < 4 ? 3 : 2) && map->full_scale == 255);
        ck_assert(memcmp(map->samples, shown[i], sizeof shown[i]) == 0);
    }
    ck_assert(terrain_of(write_tiff(stored, 1, PHOTOMETRIC_MINISWHITE, 1, 1), "")->samples[0] ==
              254);
    ck_assert(terrain_of(write_tiff(stored, 3, PHOTOMETRIC_RGB, 1, 1), "")->samples[2] == 90 &&
              warned("red channel"));
    terrain_of(write_tiff(stored, 1, PHOTOMETRIC_MINISBLACK, 1, 2), "");
    ck_assert(warned("several pages or layers"));
}

typedef struct bmp_kind {
    uint32_t header, bits, compression;
    int32_t rows;
    const char *pixels;
    size_t size;
} bmp_kind;

/* Three pixels wide. Its palette has 16 greys, ten apart, and a gap follows it. */
static const char *write_bmp(bmp_kind kind)
{
    const size_t number = kind.header == 12 ? 2 : 4;
    sw_writer file = {0};
    sw_write_uint(&file, 'B' | 'M' << 8, 6);
    sw_write_uint(&file, 0, 8);
    sw_write_uint(&file, kind.header, 4);
    sw_write_uint(&file, 3, number);
    sw_write_uint(&file, (uint32_t)kind.rows, number);
    sw_write_uint(&file, 1 | kind.bits << 16, 4);
    const uint32_t rest[28] = {kind.compression, [6] = 0xFF000000, 0xFF0000, 0xFF00};
    sw_write_bytes(&file, rest, 14 + kind.header - file.size);
    for (uint64_t i = 0; i < 16; i++) {
        sw_write_uint(&file, i * 0x0A0A0A, kind.header == 12 ? 3 : 4);
    }
    sw_write_uint(&file, 0, 2);
    sw_store_uint(file.bytes + 10, file.size, 4);
    sw_write_bytes(&file, kind.pixels, kind.size);
    const char *path = test_scratch_file("map.bmp", file.bytes, file.size);
    free(file.bytes);
    return path;
}

#define PIXELS(text) text, sizeof(text) - 1

TEST(bmp_is_read_with_each_header_and_with_run_lengths)
{
    static const bmp_kind kinds[] = {
        {40, 8, 0, 2, PIXELS("\17\17\0\0\1\2\3\0")},
        {40, 8, 0, -2, PIXELS("\1\2\3\0\17\17\xF0\0")},
        {12, 4, 0, 2, PIXELS("\xFF\0\0\0\x12\x30\0\0")},
        {124, 8, 1, 2, PIXELS("\2\17\0\2\1\0\0\0\0\3\1\2\3\0\0\1")},
        {40, 4, 2, 2, PIXELS("\2\xFF\0\0\0\3\x12\x30\0\1")},
        {56, 32, 3, 2,
         PIXELS("\0\x96\x96\x96\0\x96\x96\x96\7\0\0\0\0\12\12\12\0\24\24\24\0\36\36\36")}};
    for (size_t i = 0; i < SW_COUNT(kinds); i++) {
        const sw_terrain *map = terrain_of(write_bmp(kinds[i]), "");
        REQUIRE(memcmp(map->samples, (uint16_t[]){10, 20, 30, 150, 150, 0}, 12) == 0 && !warned(""),
                "kind %zu", i);
    }
    ASSERT_FAILS(
        load_terrain(write_bmp((bmp_kind){40, 8, 1, 2, PIXELS("\3\1\0\0\0\3\1")}), "", &error),
        SW_MALFORMED, "truncated");
    ASSERT_FAILS(load_terrain(write_bmp((bmp_kind){40, 8, 1, 2, PIXELS("\xFF\1\0\1")}), "", &error),
                 SW_MALFORMED, "a run leaves its row");
    terrain_of(write_bmp((bmp_kind){40, 24, 0, 2, PIXELS("1119111110001111111110000")}), "");
    ck_assert(warned("red channel"));
}
