#include "content/names.h"

#include "content/world.h"
#include "kernel/water/define.h"
#include "tests/support/test.h"

#define COMPOSED "b\u00E5t"
#define DECOMPOSED "ba\u030At"

static const char *const spellings[][2] = {
    {COMPOSED, DECOMPOSED},
    {DECOMPOSED, COMPOSED},
    {"\uD55C", "\u1112\u1161\u11AB"},   /* Hangul */
    {"q\u0323\u0307", "q\u0307\u0323"}, /* marks in either order */
    {"K", "\u212A"},                    /* the kelvin sign */
};

TEST_LOOP(spellings_of_a_name_are_equal_and_sort_together, SW_COUNT(spellings))
{
    const char *a = spellings[_i][0], *b = spellings[_i][1];
    ck_assert(sw_name_compare(a, b) == 0 && sw_name_key(a) == sw_name_key(b));
    static const char *const others[] = {"", "b", "ba", "bat", "bb", "bz", "q", "\u00E5", "\uD55D"};
    for (size_t i = 0; i < SW_COUNT(others); i++) {
        ck_assert(sw_name_compare(a, others[i]) * sw_name_compare(others[i], b) < 0);
    }
}

TEST(case_ligatures_and_bytes_that_are_not_text_still_differ)
{
    ck_assert(sw_name_compare("\u00C5", "\u00E5") && sw_name_compare("\uFB01n", "fin"));
    ck_assert(sw_name_compare("\xE5", "\xE6") && sw_name_key("\xE5") != sw_name_key("\xE6"));
}

TEST(a_list_gives_the_same_spelling_before_another)
{
    const sw_region_def regions[] = {{.name = "bat"}, {.name = COMPOSED}, {.name = DECOMPOSED}};
    ck_assert_int_eq(SW_NAME_FIND(regions, 3, DECOMPOSED), 2);
    ck_assert_int_eq(SW_NAME_FIND(regions, 2, DECOMPOSED), 1);
    ck_assert_int_eq(SW_NAME_FIND(regions, 1, DECOMPOSED), -1);
}

/* Names a sea, a water, an interior, a channel and a model `own`, and refers to them as `used`. */
static sw_world *world_naming(const char *own, const char *used)
{
    return test_world(
        "seas: {%s: {waves: [{amplitude: 1, length: 40}]}}\n"
        "water: [{name: %s, kind: ocean, sea: %s},\n"
        "        {name: A, kind: dry, min: [0, -9, 0], max: [9, 9, 9], water: %s}]\n"
        "weather: [{tick: 600, water: %s, sea: %s}]\n"
        "models:\n"
        "  %s:\n"
        "    shapes: [{box: 4}]\n"
        "    channels: [{name: %s}]\n"
        "    propellers: [{at: [0, -2, 0], thrust: 10, control: %s}]\n"
        "    interiors: [{name: %s, min: [0, -1, -1], max: [1, 1, 1]},\n"
        "      {min: [-1, -1, -1], max: [0, 1, 1], holes: [{at: [0, 0, 0], area: 0.1, to: %s}]}]\n"
        "bodies: [{model: %s, water: %s}]\n",
        own, own, used, used, used, used, own, own, used, own, used, used, used);
}

static uint64_t hash_of(const sw_world *world)
{
    return sw_world_hash(world, sw_world_item_count(world));
}

TEST_LOOP(either_spelling_finds_a_thing_and_its_own_is_stored, SW_COUNT(spellings))
{
    const char *own = spellings[_i][0], *other = spellings[_i][1];
    sw_world *plain = world_naming(own, own), *mixed = world_naming(own, other);
    ck_assert_uint_eq(hash_of(mixed), hash_of(plain));
    ck_assert_str_eq(sw_world_model_name(mixed, sw_world_find_model(mixed, other)), own);
    const sw_water *water = sw_world_water(mixed);
    ck_assert_str_eq(sw_water_name(water, sw_water_find(water, other)), own);
    ck_assert(!sw_water_find(water, "bat") && !sw_world_find_model(mixed, "bat"));

    sw_change change = sw_command_default(SW_COMMAND_CHANGE_WATER).as.change;
    change.kind = SW_CHANGE_WEATHER;
    change.tick = 60000;
    memcpy(change.water, other, strlen(other) + 1);
    memcpy(change.sea, other, strlen(other) + 1);
    ASSERT_OK(sw_world_add_change(mixed, &change, &error));
    const sw_change *stored = sw_world_item(mixed, sw_world_item_count(mixed) - 1)->value;
    ck_assert(strcmp(stored->water, own) == 0 && strcmp(stored->sea, own) == 0);
    sw_world_destroy(plain);
    sw_world_destroy(mixed);
}

static void define(sw_world *into, const sw_world *from, sw_content_kind kind, const char *name)
{
    const uint8_t *bytes;
    size_t size;
    ASSERT_OK(sw_world_export(from, kind, name, &bytes, &size, &error));
    ASSERT_OK(sw_world_add(into, bytes, size, &error));
}

TEST(a_model_takes_over_every_spelling_and_a_water_only_its_own)
{
    sw_world *world = world_naming(COMPOSED, COMPOSED);
    sw_world *later = world_naming(DECOMPOSED, DECOMPOSED);
    const sw_water *water = sw_world_water(world);
    const sw_water_id first = sw_water_find(water, COMPOSED);
    ck_assert(sw_world_find_model(world, COMPOSED) != sw_world_find_model(later, COMPOSED));
    define(world, later, SW_CONTENT_MODEL, COMPOSED);
    ck_assert(sw_world_find_model(world, COMPOSED) == sw_world_find_model(later, COMPOSED));

    define(world, later, SW_CONTENT_WATER, COMPOSED);
    const sw_water_id second = sw_water_find(water, DECOMPOSED);
    ck_assert(sw_water_find(water, COMPOSED) == first && second != first);
    ck_assert_str_eq(sw_water_basin(water, second)->sea, COMPOSED);
    char name[SW_NAME_SIZE] = COMPOSED;
    sw_world_respell(world, SW_ITEM_WATER, name);
    ck_assert_str_eq(name, COMPOSED);
    sw_world_destroy(world);
    sw_world_destroy(later);
}

TEST_LOOP(a_file_is_found_by_either_spelling, 2)
{
    const char *mesh = "v 0 0 0\nv 3 0 0\nv 0 1 0\nv 0 0 2\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";
    test_scratch_file(_i ? COMPOSED ".obj" : DECOMPOSED ".obj", mesh, strlen(mesh));
    sw_world *world =
        test_world("models: {m: {shapes: [{mesh: %s.obj}]}}", _i ? DECOMPOSED : COMPOSED);
    ASSERT_NEAR(sw_world_model(world, sw_world_find_model(world, "m"))->def->geometry.volume, 1,
                1e-12);
    sw_world_destroy(world);
}
