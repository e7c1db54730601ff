/* Headerless floats, and cells with no data. */
#include <float.h>

#include "tests/import/heights.h"

enum { SIDE = 33, COUNT = SIDE * SIDE };

/* From 0 to 1, as Gaea and World Machine save them. */
static float dune(int i)
{
    const int column = i % SIDE, row = i / SIDE;
    return (float)(0.5 + 0.25 * sin(column / 5.0) + 0.25 * cos(row / 7.0));
}

static float plane(int i)
{
    const int column = i % SIDE, row = i / SIDE;
    return (float)(3 * column - 2 * row);
}

static void sample(float (*ground)(int), float cells[COUNT])
{
    for (int i = 0; i < COUNT; i++) {
        cells[i] = ground(i);
    }
}

static void assert_ground(const sw_terrain *map, float (*ground)(int), double scale)
{
    ck_assert(map->columns == SIDE);
    for (uint32_t i = 0; i < map->columns * map->rows; i++) {
        ASSERT_NEAR(height_of(map, i % SIDE, i / SIDE), scale * ground((int)i),
                    0.51 * (map->max[1] - map->min[1]) / 65535);
    }
}

TEST_LOOP(raw_floats_are_known_by_name_or_by_their_bytes_in_either_order, 4)
{
    float (*ground)(int) = _i % 2 ? plane : dune;
    float cells[COUNT];
    sample(ground, cells);
    uint32_t words[COUNT];
    memcpy(words, cells, sizeof words);
    for (int i = 0; i < COUNT && _i >= 2; i++) {
        words[i] = __builtin_bswap32(words[i]);
    }
    static const char *const cases[][2] = {{"a.r32", "metres: true"},
                                           {"a.F32", "metres: true"},
                                           {"a.raw", "metres: true"},
                                           {"a.bin", "metres: true, bits: 32"},
                                           {"a.raw", "metres: true, sample_type: float"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        assert_ground(terrain_of(test_scratch_file(cases[i][0], words, sizeof words), cases[i][1]),
                      ground, 1);
        REQUIRE(!warned(""), "%s", cases[i][0]);
    }
    const char *oblong = test_scratch_file("oblong.raw", words, sizeof(float) * SIDE * 20);
    assert_ground(terrain_of(oblong, "metres: true, size: [33, 20]"), ground, 1);
    ASSERT_FAILS(load_terrain(oblong, "", &error), SW_INVALID, "state `size");
    ASSERT_FAILS(load_terrain(test_scratch_path("a.r32"),
                              _i < 2 ? "byte_order: big" : "byte_order: little", &error),
                 SW_MALFORMED, "check `byte_order`");
}

TEST(raw_doubles_halves_and_other_integers_can_be_stated)
{
    const double doubles[] = {-1.5, 0, 1, 2.5};
    const uint16_t halves[] = {0xBE00, 0, 0x3C00, 0x4100}, small[] = {0, 0x0200, 0x0400, 0x7C00};
    const int16_t shorts[] = {-3, 0, 2, 5};
    const struct {
        const char *path, *keys;
    } cases[] = {{test_scratch_file("doubles.raw", doubles, sizeof doubles), "bits: 64"},
                 {test_scratch_file("halves.r16", halves, sizeof halves), "sample_type: float"},
                 {test_scratch_file("shorts.raw", shorts, sizeof shorts), "sample_type: signed"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        const sw_terrain *map = terrain_of(cases[i].path, cases[i].keys);
        ck_assert(memcmp(map->samples, (uint16_t[]){0, 24576, 40959, 65535}, 8) == 0);
    }
    const sw_terrain *map =
        terrain_of(test_scratch_file("small.r16", small, sizeof small), "sample_type: float");
    ck_assert(map->samples[1] == 32768 && warned("no data in 1 of"));
}

/* Release 1.0 read these as integers, so they stay that. */
TEST(raw_floats_that_fit_a_square_of_integers_are_warned_of)
{
    float cells[COUNT];
    sample(dune, cells);
    ck_assert(terrain_of(test_scratch_file("a.raw", cells, sizeof(float) * 32 * 16), "")->columns ==
              32);
    ck_assert(warned("looks like 32-bit floats"));
    const char *halves = test_scratch_file("a.r16", (uint16_t[]){0, 0x3800, 0x3A00, 0x3C00}, 8);
    ck_assert(terrain_of(halves, "")->samples[3] == 0x3C00 && warned("looks like 16-bit floats"));
    terrain_of(halves, "sample_type: unsigned");
    ck_assert(!warned(""));
}

TEST(integers_are_not_taken_for_floats)
{
    uint16_t shallow[2 * COUNT]; /* as floats, all between 0.01 and 2 */
    uint32_t wide[COUNT];
    for (int i = 0; i < 2 * COUNT; i++) {
        shallow[i] = (uint16_t)(0x3C40 + 900 * dune(i));
        wide[i / 2] = (uint32_t)(dune(i / 2) * 4e9);
    }
    ASSERT_FAILS(load_terrain(test_scratch_file("a.raw", shallow, sizeof shallow), "", &error),
                 SW_INVALID, "ambiguous");
    const char *path = test_scratch_file("a.r32", wide, sizeof wide);
    ASSERT_FAILS(load_terrain(path, "", &error), SW_MALFORMED, "`sample_type: unsigned`");
    assert_ground(terrain_of(path, "sample_type: unsigned, range: [0, 4e9]"), dune, 5);
}

TEST(a_headerless_file_may_start_as_an_image_does)
{
    ck_assert(terrain_of(test_scratch_file("a.raw", "BMBM", 4), "")->samples[0] == 'B');
    ck_assert(terrain_of(test_scratch_file("a.bin", "II*", 4), "bits: 8")->samples[2] == '*');
}

TEST(holes_in_a_plane_are_filled_exactly)
{
    static const float marks[] = {NAN, INFINITY, -INFINITY, -FLT_MAX, 1e10F, -9999};
    float cells[COUNT];
    sample(plane, cells);
    for (int i = 0; i < COUNT; i++) {
        const int x = i % SIDE - 12, z = i / SIDE - 17;
        cells[i] = x * x + z * z < 90 ? marks[i % 6] : cells[i];
    }
    const char *path = test_scratch_file("a.r32", cells, sizeof cells);
    assert_ground(terrain_of(path, "metres: true, no_data: -9999, fill: true"), plane, 1);
    ck_assert(!warned(""));
    terrain_of(path, "");
    ck_assert(warned("state `no_data: -9999`"));
    ASSERT_FAILS(load_terrain(path, "fill: false", &error), SW_INVALID, "cells have no data");
}

TEST(one_cell_is_enough_to_fill_a_map_and_none_is_refused)
{
    float cells[COUNT];
    for (int i = 0; i < COUNT; i++) {
        cells[i] = NAN;
    }
    ASSERT_FAILS(load_terrain(test_scratch_file("a.r32", cells, sizeof cells), "", &error),
                 SW_INVALID, "a.r32: none of its 33 x 33 cells has data");
    cells[COUNT - 40] = 0.75F;
    const char *path = test_scratch_file("a.r32", cells, sizeof cells);
    const sw_terrain *map = terrain_of(path, "range: [0, 1]");
    for (int i = 0; i < COUNT; i++) {
        REQUIRE(map->samples[i] == 49151, "cell %d", i);
    }
    ck_assert(height_of(terrain_of(path, ""), 3, 3) == 0 && warned("every sample"));
}

TEST(cells_with_no_data_can_be_sea_in_any_format)
{
    const char *path = test_scratch_file("a.pgm", "P2 2 2 100 7 0 50 100", 21);
    static const char *const keys[] = {"no_data: 7, no_data_height: -15",
                                       "no_data: 7, no_data_height: 9"};
    for (int i = 0; i < 2; i++) {
        const sw_terrain *map = terrain_of(path, keys[i]);
        const double wanted[] = {i ? 9 : -15, 0, 2.5, 5};
        for (uint32_t k = 0; k < 4; k++) {
            ASSERT_NEAR(height_of(map, k % 2, k / 2), wanted[k], 10.0 / 65535);
        }
    }
}

TEST(keys_that_cannot_hold_are_refused)
{
    const char *path = test_scratch_file("a.r32", (float[]){0, 1, 2, 3e6F}, 16);
    static const char *const cases[][2] = {{"range: [1, 1]", "must differ"},
                                           {"range: [0, 1], metres: true", "cannot stand beside"},
                                           {"fill: true, no_data_height: 0", "cannot stand beside"},
                                           {"bits: 8, sample_type: float", "a float has"},
                                           {"size: 4, sample_type: float", "take 64"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        ASSERT_FAILS(load_terrain(path, cases[i][0], &error), SW_INVALID, cases[i][1]);
    }
    ASSERT_FAILS(load_terrain(path, "metres: true", &error), SW_LIMIT,
                 "from 0 to 3e+06, are not metres");
}
