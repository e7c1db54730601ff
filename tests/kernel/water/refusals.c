#include <stdio.h>

#include "tests/kernel/water/support.h"

#define SEA(text) "seaway: 1\nseas: {s: " text "}"
#define WATER(text) "seaway: 1\nwater: [{name: w, " text "}]"
#define TRIANGLE "outline: [[0, 0], [9, 0], [0, 9]]"
#define AT(x, y) "{at: [" #x ", " #y ", 0], width: 2}, "

static const struct {
    const char *text;
    const char *message;
} bad_worlds[] = {
    {SEA("{waves: [{length: 20, amplitude: 2.6, choppiness: 1}]}"),
     "sums to 0.8168, and the limit is 0.8"},
    {SEA("{waves: [{amplitude: 1}]}"), "either a \"length\" or a \"period\""},
    {SEA("{waves: [{length: 9, period: 2, amplitude: 1}]}"), "either a \"length\" or a \"period\""},
    {SEA("{waves: [], height: 2}"), "height: a sea of explicit waves does not take"},
    {SEA("{beaufort: 3, height: 2}"), "height: a Beaufort sea does not take"},
    {SEA("{spectrum: jonswap}"), "needs a spectrum's \"height\""},
    {SEA("{spectrum: pm, height: 1, gamma: 2}"), "gamma"},
    {SEA("{height: 1, count: 65}"), "64"},
    {SEA("{beaufort: 13}"), "12"},
    {WATER("kind: lake, outline: [[0, 0], [9, 9], [9, 0], [0, 9]]"), "outline: crosses itself"},
    {WATER("kind: lake, outline: [[0, 0], [9, 0], [4, 0], [4, 4]]"), "outline: crosses itself"},
    {WATER("kind: lake, outline: [[0, 0], [4, 4], [9, 9]]"), "encloses no area"},
    {WATER("kind: lake, outline: [[1, 1], [1, 1], [1, 1]]"), "encloses no area"},
    {WATER("kind: lake, outline: [[0, 0], [9, 9]]"), "at least 3 points"},
    {WATER("kind: ocean, outline: []"), "at least 3 points"},
    {WATER("kind: lake, outline: [[0, 0], [2e6, 0], [0, 9]]"), "outline[1]"},
    {WATER("kind: lake"), "needs the key \"outline\""},
    {WATER("kind: pool, level: 1, bed: 2, " TRIANGLE), "bed: is a world y"},
    {WATER("kind: river, level: 1, path: [" AT(0, 0) AT(9, 0) "]"),
     "level: \"kind: river\" does not take"},
    {WATER("kind: river, path: [" AT(0, 0) "]"), "at least 2 points"},
    {WATER("kind: river, path: [" AT(0, 0) AT(9, 0) AT(9, -5) "]"),
     "path[2]: lies at the same x and z"},
    {WATER("kind: dry, min: [0, 0, 0], max: [1, 0, 1]"), "max: must be above min"},
    {WATER("kind: current, " TRIANGLE), "a current needs either"},
    {WATER("kind: island, " TRIANGLE) "\nlevels: [{water: w, level: 1}]", "no surface to change"},
};

TEST_LOOP(a_bad_sea_or_water_is_refused_with_its_place_and_cause, SW_COUNT(bad_worlds))
{
    sw_error error;
    ck_assert(parse_world(bad_worlds[_i].text, &error) != SW_OK);
    REQUIRE(strncmp(error.message, "w.yaml:", 7) == 0 &&
                strstr(error.message, bad_worlds[_i].message),
            "wanted \"%s\", got: %s", bad_worlds[_i].message, error.message);
}

TEST(the_longest_outline_loads_and_a_longer_one_names_the_limit)
{
    static char text[(SW_MAX_OUTLINE_POINTS + 9) * 20];
    size_t size = (size_t)sprintf(
        text, "seaway: 1\nwater:\n- name: comb\n  kind: lake\n  outline:\n  - [0, -9]\n");
    for (int i = 1; i < SW_MAX_OUTLINE_POINTS - 1; i++) {
        size += (size_t)sprintf(text + size, "  - [%d, %d]\n", i, i % 2 * 900);
    }
    size += (size_t)sprintf(text + size, "  - [5000, -9]\n");
    ASSERT_OK(parse_world(text, &error));
    sprintf(text + size, "  - [9, -20]\n");
    ASSERT_FAILS(parse_world(text, &error), SW_LIMIT, "4096");
}

TEST(too_many_waters_without_an_edge_name_the_limit)
{
    char text[1000];
    size_t size = (size_t)sprintf(text, "seaway: 1\nwater:\n");
    for (int i = 0; i < SW_MAX_EDGELESS; i++) {
        size += (size_t)sprintf(text + size, "- {name: o%d, kind: ocean}\n", i);
    }
    ASSERT_OK(parse_world(text, &error));
    sprintf(text + size, "- {name: more, kind: ocean}\n");
    ASSERT_FAILS(parse_world(text, &error), SW_LIMIT, "the limit is 16 oceans");
}
