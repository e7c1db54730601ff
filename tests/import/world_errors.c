#include <stdio.h>
#include <stdlib.h>

#include "kernel/error.h"
#include "tests/support/test.h"

#define HEAD "seaway: 1\n"
#define CRATE HEAD "models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}\n"
#define OCEAN HEAD "water: [{name: ocean, kind: ocean}]\n"

static const struct {
    const char *text, *message;
} cases[] = {
    {"", "w.yaml:1:1: not a Seaway world"},
    {"- 1\n", "w.yaml:1:1: not a Seaway world"},
    {"seaway: 2\n", "w.yaml:1:9: seaway: format version 2 is unknown"},
    {HEAD "gravity: [1\n", "w.yaml:3:1: syntax error"},
    {HEAD "models:\n\tcrate: {}\n", "w.yaml:3:1: syntax error: YAML is indented with spaces"},
    {HEAD "gravity: \x01\n", "w.yaml:2:10: syntax error: control characters"},
    {HEAD "---\nseaway: 1\n", "w.yaml:3:1: a second document"},
    {HEAD "gravity: *g\n", "w.yaml:2:10: no anchor &g"},
    {HEAD "gravity: 9\ngravity: 9\n", "w.yaml:3:1: gravity: duplicate key; it is also on line 2"},
    {HEAD "models:\n  \u00E5: {}\n  b: {}\n  a\u030A: {}\n", "duplicate key; it is also on line 3"},
    {HEAD "water: [{name: \u00E5, kind: ocean}, {name: a\u030A, kind: ocean}]\n",
     "water[1].name: water[0] is also"},
    {HEAD "models: {m: {channels: [{name: \u00E5}, {name: b}, {name: a\u030A}]}}\n",
     "channels[2].name: channels[0] is also"},
    {HEAD "<<: {gravity: 1}\n<<: {gravity: 2}\n",
     "w.yaml:3:1: <<: duplicate key; it is also on line 2"},
    {HEAD "gravity: !fps2 32\n", "w.yaml:2:10: the tag !fps2 is unknown"},
    {HEAD "water: !include [a.yaml]\n", "the tag !include is unknown"},
    {HEAD "models: !!set {a}\n", "the tag tag:yaml.org,2002:set is unknown"},
    {HEAD "gravity: !!str 9\n", "expected a number, found the quoted text \"9\""},
    {HEAD "gravty: 9\n", "w.yaml:2:1: gravty: unknown key; did you mean \"gravity\"?"},
    {HEAD "models:\n  crate: {densty: 1}\n",
     "w.yaml:3:11: models.crate.densty: unknown key; did you mean \"density\"?"},
    {HEAD "models: {a: {swimmer: {walk_speed: 2}}}\n",
     "a.swimmer.walk_speed: unknown key; it belongs further out, beside \"swimmer\""},
    {HEAD "models: {a: {run_speed: 2}}\n",
     "a.run_speed: unknown key; it belongs under \"swimmer\""},
    {HEAD "models: {a: {column: {reach: 2}}}\n", "unknown key; it belongs under \"swimmer\""},
    {HEAD "models: {a: {shapes: [{box: 1, mass: 2}]}}\n", "further out, beside \"shapes\""},
    {HEAD "models: {a: {max_head: 2}}\n", "under \"interiors.pumps\" or \"interiors.ballast\""},
    {HEAD "models: {a: {motion: static}}\n", "a.motion: unknown key; it is a key of a body"},
    {CRATE "bodies: [{model: crate, friction: 1}]\n", "unknown key; it is a key of a model"},
    {HEAD "models: {a: {swimmer: {facing: rudder}}}\n",
     "facing: expected none or a name from \"channels\", found \"rudder\"; it takes a channel of"},
    {CRATE "joints: [{kind: hinge, limits: [30, -30]}]\n",
     "limits: give two angles, the lower first"},
    {HEAD "models: {a: {density: 0,5}}\n", "decimal point and no commas"},
    {HEAD "gravity: 9,81\n", "w.yaml:2:10: gravity: expected a number with a decimal point"},
    {HEAD "gravity: heavy\n", "w.yaml:2:10: gravity: expected a number, found \"heavy\""},
    {HEAD "gravity: .nan\n", "w.yaml:2:10: gravity: must be a finite number"},
    {HEAD "gravity: -.inf\n", "must be a finite number"},
    {HEAD "gravity: 1e999\n", "must be a finite number"},
    {HEAD "tick_rate: 241\n",
     "w.yaml:2:12: tick_rate: 241 is out of range: the limits are 20 and 240"},
    {HEAD "tick_rate: 19\n", "the limits are 20 and 240"},
    {HEAD "tick_rate: 60.5\n", "60.5 is not a whole number"},
    {HEAD "water: {name: a}\n", "w.yaml:2:8: water: expected a list, found a mapping"},
    {HEAD "water: [{name: a, kind: ocean, sea: swel}]\nseas: {swell: {beaufort: 3}}\n",
     "w.yaml:2:37: water[0].sea: no sea is named \"swel\"; did you mean \"swell\"?"},
    {HEAD "water: [{name: a, kind: ocean}, {name: a, kind: ocean}]\n",
     "w.yaml:2:40: water[1].name: water[0] is also \"a\""},
    {OCEAN "weather: [{tick: 5, water: sea}]\n",
     "w.yaml:3:28: weather[0].water: no water is named"},
    {OCEAN "levels: [{tick: 5, water: ocean}]\n", "levels[0]: needs a value for \"level\""},
    {OCEAN "levels: [{water: ocean, level: 1, over: -1}]\n", "w.yaml:3:41: levels[0].over: "},
    {CRATE "bodies: [{model: crat}]\n", "w.yaml:3:18: bodies[0].model: no model is named \"crat\""},
    {CRATE "bodies: [{model: crate, at: [1, 2]}]\n",
     "w.yaml:3:29: bodies[0].at: expected a list of 3 numbers, found a list of 2"},
    {CRATE "bodies: [{model: crate, at: [0, 1000001, 0]}]\n",
     "w.yaml:3:33: bodies[0].at[1]: 1000001 is out"},
    {CRATE "bodies: [{model: crate, rotation: [0, 0, 0, 0]}]\n", "must not be all zeros"},
    {CRATE "bodies: [{model: crate, region: north}]\n", "bodies[0].region: no region is named"},
    {CRATE "bodies: [{model: crate, name: a}, {model: crate, name: a}]\n",
     "bodies[1].name: bodies[0] is also \"a\""},
    {CRATE "bodies: [{model: crate, grid: {count: [100001, 1, 1], step: 2}}]\n", "100000"},
    {CRATE "bodies: [{model: crate, grid: {count: [1000, 1, 100], step: 2}}, {model: crate}]\n",
     "bodies[1]: more than the limit of 100000 bodies"},
    {CRATE "bodies: [{model: crate, name: a}]\njoints: [{kind: ball, between: [a, zed]}]\n",
     "w.yaml:4:36: joints[0].between[1]: no body is named \"zed\""},
    {CRATE "bodies: [{model: crate, name: a}]\njoints: [{kind: ball, between: [a], length: 2}]\n",
     "joints[0].length: only a rope has this key"},
    {CRATE
     "bodies: [{model: crate, name: a}]\njoints: [{kind: ball, between: [a], stiffness: 2}]\n",
     "w.yaml:4:48: joints[0].stiffness: only a rope has this key"},
    {CRATE
     "bodies: [{model: crate, name: a}]\njoints: [{kind: hinge, between: [a], limits: [9, 9]}]\n",
     "w.yaml:4:46: joints[0].limits: give two angles, the lower first"},
    {CRATE
     "bodies: [{model: crate, name: a}]\njoints: [{kind: hinge, between: [a], limits: [0, 270]}]\n",
     "w.yaml:4:50: joints[0].limits[1]: 270 is out of range"},
    {CRATE "bodies: [{model: crate, name: a}]\njoints: [{kind: hinge, between: [a], motor: {speed: "
           "5}}]\n",
     "joints[0].motor: needs a value for \"torque\""},
    {CRATE "bodies: [{model: crate, name: a}]\njoints: [{kind: ball, between: [a], at: [0, 0, 0], "
           "local_at: [0, 0, 0]}]\n",
     "joints[0].local_at: give this or \"at\", not both"},
    {CRATE "bodies: [{model: crate, name: a, at: [2e4, 0, 0]}]\n"
           "joints: [{kind: ball, between: [a], at: [0, 1, 0]}]\n",
     "w.yaml:4:10: joints[0]: its anchor is over the limit of 10 km from \"a\""},
    {CRATE "bodies: [{model: crate, name: a}, {model: crate, name: b}]\n"
           "joints: [{kind: ball, between: [a, b], local_at: [0, 0, 0], local_to: [0, 2e4, 0]}]\n",
     "w.yaml:4:10: joints[0]: its anchor is over the limit of 10 km from \"b\""},
    {"seaway: 1\nmodels: {m: {shapes: [{box: 1}], layers: [0, 32]}}\n",
     "w.yaml:2:46: models.m.layers[1]: 32 is out of range: the limits are 0 and 31"},
    {"seaway: 1\nmodels: {m: {shapes: [{box: 1}], mask: boats}}\n",
     "models.m.mask: expected a list of numbers from 0 to 31, all, or {except: [...]}"},
    {CRATE "bodies: [{model: crate, name: a}]\njoints: [{kind: rope, between: [a]}]\n",
     "w.yaml:4:10: joints[0]: the rope's ends are at one point"},
    {CRATE "bodies: [{model: crate, position: [0, 0, 0]}]\n", "unknown key; did you mean \"at\"?"},
    {CRATE "bodies: [{model: crate, rotation: [0, 90, 0]}]\n", "list of 3; it is a quaternion"},
    {HEAD "models: {a: {density: 500}}\n", "it is relative to the water"},
    {HEAD "gravity: -9.81\n", "the size of the pull"},
    {HEAD "regions: [{name: a, min: [0, 0, 0], max: [1, 0, 1]}]\n",
     "w.yaml:2:42: regions[0].max: must be above min in y"},
    {HEAD "terrain: {heightmap: none.png, min: [0, 0, 0], max: [1, 1, 1]}\n",
     "none.png: cannot open"},
};

static void assert_refused(const char *text, const char *message)
{
    sw_world *world;
    sw_error error = {0};
    const sw_status status = sw_world_parse(text, strlen(text), "w.yaml", &world, &error);
    REQUIRE(status != SW_OK && status == error.status && !world && strstr(error.message, message),
            "wanted \"%s\", got \"%s\"", message, error.message);
}

TEST_LOOP(a_mistake_is_named_with_its_place, SW_COUNT(cases))
{
    assert_refused(cases[_i].text, cases[_i].message);
}

TEST(nesting_past_the_limit_is_refused)
{
    char text[128] = HEAD "x: ";
    memset(text + strlen(text), '[', 32);
    assert_refused(text, "w.yaml:2:35: nested deeper than the limit of 32 levels");
}

TEST(aliases_count_at_their_expanded_size)
{
    char text[1024] = HEAD "k0: &a0 [x, x, x, x]\n";
    for (int i = 1; i < 14; i++) {
        snprintf(text + strlen(text), 64, "k%d: &a%d [*a%d, *a%d, *a%d, *a%d]\n", i, i, i - 1,
                 i - 1, i - 1, i - 1);
    }
    assert_refused(text, "aliases written out, this is larger than the limit of 32 MB");
}

TEST(a_file_past_the_limit_is_refused)
{
    const size_t size = (32U << 20) + 1;
    char *text = calloc(size, 1);
    sw_world *world;
    ASSERT_FAILS(sw_world_load(test_scratch_file("big.yaml", text, size), &world, &error), SW_LIMIT,
                 "limit of 32 MB");
    free(text);
}
