#include <stdio.h>

#include "content/world.h"
#include "kernel/vec.h"
#include "tests/support/test.h"

static uint64_t hash_and_destroy(sw_world *world)
{
    const uint64_t hash = sw_world_hash(world, sw_world_item_count(world));
    sw_world_destroy(world);
    return hash;
}

#define PLAIN                                                                                      \
    "seas: {swell: {spectrum: jonswap, height: 2, period: 8}}\n"                                   \
    "water: [{name: a, kind: ocean, sea: swell}, {name: b, kind: ocean, level: -50}]\n"            \
    "models:\n"                                                                                    \
    "  crate: {shapes: [{box: [1, 1, 1]}], density: %s}\n"                                         \
    "  drum: {shapes: [{box: [1, 1, 1]}], density: 0.25}\n"

TEST(content_ids_ignore_how_the_file_is_written)
{
    const uint64_t plain = hash_and_destroy(test_world(PLAIN, "0.5"));
    const uint64_t rewritten = hash_and_destroy(test_world(
        "models: # in another order, with defaults spelt out\r\n"
        "  drum: &drum {density: .25, shapes: [{box: [1.0, 1e0, +1], at: [0, -0, 0]}]}\r\n"
        "  \"crate\": {<<: *drum, density: 0.50, mass: }\r\n"
        "tick_rate: 60.0\r\n"
        "gravity: !!float 9.81\r\n"
        "water:\r\n- {level: -50, kind: ocean, name: b}\r\n"
        "- {sea: swell, kind: Ocean, name: a}\r\n"
        "seas: {swell: {period: !!int '8', height: !!float \"2.0\", spectrum: jonswap}}\r\n"));
    ck_assert_uint_eq(rewritten, plain);
    ck_assert_uint_ne(hash_and_destroy(test_world(PLAIN, "0.5000001")), plain);
}

TEST(only_the_changed_model_gets_a_new_id)
{
    sw_world *a = test_world(PLAIN, "0.5");
    sw_world *b = test_world(PLAIN, "0.6");
    ck_assert_uint_ne(sw_world_find_model(a, "crate"), sw_world_find_model(b, "crate"));
    ck_assert_uint_eq(sw_world_find_model(a, "drum"), sw_world_find_model(b, "drum"));
    ck_assert_str_eq(sw_world_model_name(b, sw_world_find_model(a, "drum")), "drum");
    sw_world_destroy(a);
    sw_world_destroy(b);
}

#define DRAWN_AS "models: {boat: {shapes: [{box: 1}], artwork: %s}}"

TEST(a_model_carries_the_name_of_its_artwork)
{
    const char *name = "res://assets/vehicles/sailing boats/north atlantic/skútur/färöer_sloop.glb";
    sw_world *plain = test_world(DRAWN_AS, "\"\""), *drawn = test_world(DRAWN_AS, name);
    sw_world *unstated = test_world(DRAWN_AS, "");
    const sw_content_id id = sw_world_find_model(drawn, "boat");
    ck_assert_uint_eq(sw_world_find_model(plain, "boat"), sw_world_find_model(unstated, "boat"));
    ck_assert_ptr_null(sw_world_model_artwork(plain, sw_world_find_model(plain, "boat")));
    ck_assert_ptr_null(sw_world_model_artwork(plain, id));

    const uint8_t *bytes;
    size_t size;
    ASSERT_OK(sw_world_export(drawn, SW_CONTENT_MODEL, "boat", &bytes, &size, &error));
    ASSERT_FAILS(sw_world_add(plain, bytes, size - 1, &error), SW_MALFORMED, "cut short");
    ASSERT_OK(sw_world_add(plain, bytes, size, &error));
    sw_world_destroy(drawn);
    ck_assert_str_eq(sw_world_model_artwork(plain, id), name);
    sw_world_destroy(plain);
    sw_world_destroy(unstated);
}

TEST(artwork_is_one_short_line)
{
    char text[1024];
    sw_world *world;
    snprintf(text, sizeof text, "seaway: 1\n" DRAWN_AS, "\"a\\nb\"");
    ASSERT_FAILS(sw_world_parse(text, strlen(text), "w", &world, &error), SW_INVALID,
                 "models.boat.artwork: it must be one line");
    snprintf(text, sizeof text, "seaway: 1\nmodels: {boat: {artwork: %0513d}}", 0);
    ASSERT_FAILS(sw_world_parse(text, strlen(text), "w", &world, &error), SW_LIMIT, "512 bytes");
}

TEST(every_encoding_gives_the_same_name)
{
    static const char utf8[] = "\xEF\xBB\xBFseaway: 1\nwater: [{name: bå, kind: ocean}]";
    static const char latin[] = "seaway: 1\nwater: [{name: b\xE5, kind: ocean}]";
    char wide[2 * sizeof latin] = "\xFF\xFE";
    for (size_t i = 0; latin[i]; i++) {
        wide[2 + 2 * i] = latin[i];
    }
    const char *const texts[] = {utf8, latin, wide};
    const size_t sizes[] = {sizeof utf8 - 1, sizeof latin - 1, sizeof wide};
    for (size_t i = 0; i < 3; i++) {
        sw_world *world;
        ASSERT_OK(sw_world_parse(texts[i], sizes[i], "w.yaml", &world, &error));
        ck_assert_str_eq(sw_water_name(sw_world_water(world), 1), "bå");
        ck_assert((sw_world_warning(world, 0) != NULL) == (texts[i] == latin));
        sw_world_destroy(world);
    }
}

TEST(missing_values_take_their_defaults)
{
    sw_world *world = test_world(PLAIN "bodies: [{model: crate, rotation: }]\n", "0.5");
    const sw_spawn *spawn = &sw_world_scene(world)->bodies[0].spawn;
    ck_assert(spawn->rotation[3] == 1.0f && spawn->gravity_scale == 1.0f);
    ck_assert(sw_world_settings(world)->gravity == 9.81 && sw_world_tick_rate(world) == 60);
    sw_world_destroy(world);
}

TEST(a_grid_places_and_numbers_its_bodies)
{
    sw_world *world = test_world(
        PLAIN
        "bodies: [{name: c, model: crate, at: [1, 2, 3], grid: {count: [2, 1, 3], step: 4}}]\n"
        "joints: [{kind: rope, between: [c-6, world], at: [0, -9, 0], length: 20}]\n",
        "0.5");
    const sw_scene *scene = sw_world_scene(world);
    ck_assert_uint_eq(scene->body_count, 6);
    ck_assert_str_eq(scene->bodies[5].spawn.name, "c-6");
    ck_assert_mem_eq(scene->bodies[5].spawn.position, ((double[]){5, 2, 11}), 24);
    ck_assert(scene->joints[0].bodies[0] == 6 && scene->joints[0].bodies[1] == 0);
    ck_assert_mem_eq(scene->joints[0].at, ((double[]){5, 2, 11}), 24);
    ck_assert_mem_eq(scene->joints[0].to, ((double[]){0, -9, 0}), 24);
    sw_world_destroy(world);
}

TEST(a_water_is_there_only_between_its_ticks)
{
    sw_world *world = test_world("water: [{name: a, kind: ocean, from_tick: 10, until_tick: 20},\n"
                                 "        {name: b, kind: ocean, level: 5, present: false}]\n");
    for (uint64_t tick = 0; tick < 30; tick++) {
        double height;
        sw_water_heights(sw_world_water(world), (sw_time){.tick = tick}, 0, (double[]){0, 0}, 1,
                         &height);
        ck_assert(tick >= 10 && tick < 20 ? height == 0.0 : isnan(height));
    }
    sw_world_destroy(world);
}

TEST_LOOP(a_max_rewind_that_would_refuse_most_shots_is_warned_of, 3)
{
    static const double seconds[] = {0.1, 0.4, 0};
    sw_world *world = test_world("max_rewind: %g\n", seconds[_i]);
    const char *warning = sw_world_warning(world, 0);
    ck_assert(_i == 0 ? warning && strstr(warning, "max_rewind: 0.1 s refuses") : !warning);
    sw_world_destroy(world);
}

TEST(a_model_that_cannot_float_is_warned_of_once_by_name)
{
    sw_world *world =
        test_world("models: {ghost: {shapes: [{box: [1, 1, 1], sensor: true}], mass: 5}}\n");
    ck_assert_ptr_nonnull(strstr(sw_world_warning(world, 0), "models.ghost: nothing to float by"));
    ck_assert_ptr_null(sw_world_warning(world, 1));
    sw_world_destroy(world);
}

/* A punt of 4 x 2 m, with a thwart amidships. Its floor alone bears 400 kg. */
TEST_LOOP(an_open_boat_that_would_float_swamped_is_warned_of, 4)
{
    static const char *const keys[] = {"mass: 500", "mass: 500, hull: {box: [4, 0.6, 2]}",
                                       "mass: 300", "density: 0.9"};
    sw_world *world = test_world(
        "models: {punt: {%s, shapes: [{box: [4, 0.05, 2], at: [0, -0.275, 0]},"
        " {box: [4, 0.6, 0.05], at: [0, 0, 0.975]}, {box: [4, 0.6, 0.05], at: [0, 0, -0.975]},"
        " {box: [0.05, 0.6, 2], at: [1.975, 0, 0]}, {box: [0.05, 0.6, 2], at: [-1.975, 0, 0]},"
        " {box: [0.3, 0.05, 2], at: [0, 0.2, 0]}]}}\n",
        keys[_i]);
    const char *warning = sw_world_warning(world, 0);
    ck_assert(_i == 0 ? warning && strstr(warning, "models.punt: is open above") : !warning);
    sw_world_destroy(world);
}

TEST_LOOP(the_world_may_be_named_first_in_a_joint, 2)
{
    static const char *const ends[] = {"at: [0, -9, 0]", "at: [0, -9, 0], to: [1, 2, 3]"};
    sw_world *world = test_world(PLAIN "bodies: [{name: c, model: crate, at: [1, 2, 3]}]\n"
                                       "joints: [{kind: rope, between: [world, c], %s}]\n",
                                 "0.5", ends[_i]);
    const sw_joint_def *joint = &sw_world_scene(world)->joints[0];
    ck_assert(joint->bodies[0] == 1 && joint->bodies[1] == 0);
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(joint->at), (sw_v3){1, 2, 3}), 0, 0);
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(joint->to), (sw_v3){0, -9, 0}), 0, 0);
    sw_world_destroy(world);
}

TEST(json_may_escape_a_character_as_a_surrogate_pair)
{
    static const char json[] = "{\"seaway\": 1, \"water\": [{\"kind\": \"ocean\", "
                               "\"name\": \"\\ud83c\\udf0a \\u00e5 \\\\ud83c\\\\udf0a\"}]}";
    sw_world *world;
    ASSERT_OK(sw_world_parse(json, sizeof json - 1, "w.json", &world, &error));
    ck_assert_str_eq(sw_water_name(sw_world_water(world), 1), "\U0001F30A å \\ud83c\\udf0a");
    sw_world_destroy(world);
}

#define RIVER(from, to)                                                                            \
    "water: [{name: r, kind: river, path: [{at: [0, " #from ", 0], width: 3}, {at: [9, " #to       \
    ", 0], width: 3}]}]"
#define CAVE "water: [{name: cave, kind: dry, min: [-9, -9, -9], max: [9, -1, 9]}]\n"
#define JOINED(keys) "bodies: [{name: a, model: crate}]\njoints: [{between: [a], " keys "}]"

static const struct {
    const char *text, *warning;
} doubts[] = {
    {"water: [{name: a, kind: ocean, density: 1.025}]", "water[0].density: 1.025 kg/m3 floats"},
    {"water: [{name: a, kind: ocean, density: 800}]", NULL},
    {RIVER(0, 5), "water[0].path: flows uphill"},
    {RIVER(5, 0), NULL},
    {"bodies: [{model: crate, rotation: [0, 1, 0, 90]}]", "not an axis and an angle"},
    {"bodies: [{model: crate, rotation: [0, 1, 0, 1]}]", NULL},
    {"bodies: [{model: crate, at: [0, -5, 0]}]", "bodies[0]: starts under the ground"},
    {"bodies: [{model: crate, at: [0, -5, 0], motion: static}]", NULL},
    {"bodies: [{model: crate, at: [0, -0.2, 0]}]", NULL},
    {CAVE "bodies: [{model: crate, at: [0, -5, 0]}]", NULL},
    {CAVE "bodies: [{model: crate, at: [20, -5, 0]}]", "starts under the ground"},
    {JOINED("kind: hinge, limits: [20, 80]"), "joints[0].limits: the hinge starts outside them"},
    {JOINED("kind: hinge, limits: [-80, -25]"), "forced round by 25 degrees"},
    {JOINED("kind: hinge, limits: [0, 80]"), NULL},
    {JOINED("kind: rope, at: [30, 40, 0], length: 5"),
     "length: is 5 m, but the rope's ends start 50 m"},
    {JOINED("kind: rope, at: [30, 40, 0], length: 49"), NULL},
    {JOINED("kind: rope, at: [30, 40, 0]"), NULL},
};

TEST_LOOP(a_likely_mistake_loads_with_a_warning, SW_COUNT(doubts))
{
    sw_world *world = test_world("terrain: {heightmap: %s, min: [-50, 0, -50], max: [50, 1, 50]}\n"
                                 "models: {crate: {shapes: [{box: 1}]}}\n%s\n",
                                 test_scratch_file("flat.r16", (char[8]){0}, 8), doubts[_i].text);
    const char *warning = sw_world_warning(world, 0);
    REQUIRE(doubts[_i].warning ? warning && strstr(warning, doubts[_i].warning) : !warning,
            "got \"%s\"", warning ? warning : "");
    sw_world_destroy(world);
}

#define QUAY "shapes: [{box: [10, 6, 10]}], "
#define LADDER(x, side)                                                                            \
    "ladders: [{bottom: [" #x ", -2, 0], top: [" #x ", 3, 0], side: [" side "]}]"

static const struct {
    const char *keys, *warning;
} ladders[] = {
    {QUAY LADDER(5, "1, 0, 0"), NULL},
    {QUAY LADDER(4.8, "1, 0, 0"), NULL},
    {QUAY LADDER(5.5, "1, 0, 0"), NULL},
    {QUAY LADDER(5, "-1, 0, 0"), "ladders[0].side: points into the model"},
    {"shapes: [{box: [0.2, 6, 9]}], " LADDER(0.1, "-1, 0, 0"), "at the climber, as [1, 0, 0]"},
    {QUAY LADDER(5, "0, 0, 1"), "ladders[0]: the model's shapes leave no room"},
    {QUAY LADDER(2, "1, 0, 0"), "ladders[0]: the model's shapes leave no room"},
    {QUAY LADDER(50, "1, 0, 0"), "ladders[0]: is 45 m from the model's shapes"},
    {QUAY "ladders: [{bottom: [5, 0, -2], top: [5, 0, 3], side: [1, 0, 0]}]", "lies nearly level"},
    {"shapes: [{box: 9, sensor: true}], mass: 1, " LADDER(5, "1, 0, 0"), "has no solid shape"},
};

TEST_LOOP(a_ladder_that_cannot_be_climbed_is_warned_of_even_on_scenery, SW_COUNT(ladders))
{
    sw_world *world =
        test_world("models: {q: {%s}}\nbodies: [{model: q, motion: static}]\n", ladders[_i].keys);
    const char *warning = sw_world_warning(world, 0);
    REQUIRE(ladders[_i].warning ? warning && strstr(warning, ladders[_i].warning) : !warning,
            "got \"%s\"", warning ? warning : "");
    sw_world_destroy(world);
}

TEST(facing_none_is_the_default)
{
    sw_world *a = test_world("models: {p: {shapes: [{box: 1}], swimmer: {facing: none}}}\n");
    sw_world *b = test_world("models: {p: {shapes: [{box: 1}], swimmer: {}}}\n");
    ck_assert_uint_eq(sw_world_find_model(a, "p"), sw_world_find_model(b, "p"));
    sw_world_destroy(a);
    sw_world_destroy(b);
}

static const struct {
    const char *keys;
    uint32_t layers, mask;
} layerings[] = {{"layers: 0, mask: all", 1, UINT32_MAX},
                 {"layers: [1, 31], mask: []", 0x80000002, 0},
                 {"layers: 4, mask: {except: [0, 4]}", 16, ~UINT32_C(17)}};

TEST_LOOP(layers_are_stated_by_number_and_only_new_values_change_a_content_id, 3)
{
    sw_world *plain = test_world("models: {m: {shapes: [{box: 1}]}}");
    sw_world *world = test_world("models: {m: {shapes: [{box: 1}], %s}}", layerings[_i].keys);
    const sw_model *unedited, *model;
    ASSERT_OK(sw_world_need_model(plain, "m", &unedited, &error));
    ASSERT_OK(sw_world_need_model(world, "m", &model, &error));
    ck_assert_uint_eq(model->def->traits.layers, layerings[_i].layers);
    ck_assert_uint_eq(model->def->traits.mask, layerings[_i].mask);
    ck_assert((model->id == unedited->id) == (_i == 0));
    sw_world_destroy(plain);
    sw_world_destroy(world);
}
