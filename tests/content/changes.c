#include "content/changes.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/support/test.h"

#define SEAS "seas: {swell: {height: 1}}\n"
#define WATER "water: [{name: ocean, kind: ocean, sea: swell}]\n"
#define MODELS "models: {crate: {shapes: [{box: 1}], mass: 400}, raft: {shapes: [{box: 3}]}}\n"
#define WEATHER "weather: [{tick: 600, water: ocean}]\n"
#define HARBOUR SEAS WATER MODELS WEATHER

static void expect_differences(const sw_world *session, const char *yaml, const char *wanted)
{
    sw_world *file = test_world("%s", yaml);
    sw_differences found = {0};
    ASSERT_OK(sw_world_compare(session, file, true, &found, &error));
    char all[1024] = "";
    for (size_t i = 0; i < found.count; i++) {
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s; ", found.at[i].text);
    }
    ck_assert_str_eq(all, wanted);
    free(found.at);
    sw_world_destroy(file);
}

static const char *const edits[][2] = {
    {HARBOUR "bodies: [{model: crate}]", ""},
    {HARBOUR "notice: 2\nrewind: 3", "the settings differ in notice, rewind; "},
    {SEAS WATER WEATHER
     "models: {crate: {shapes: [{box: 2}], mass: 500}, buoy: {pontoons: [{radius: 1}]}}",
     "model \"buoy\" is new; model \"crate\" differs in shapes, mass; "
     "model \"raft\" is not in the file; "},
    {"seas: {swell: {height: 2}}\n" WATER MODELS WEATHER, "sea \"swell\" differs in waves; "},
    {SEAS MODELS WEATHER "water: [{name: ocean, kind: ocean, sea: swell, level: 1},"
                         " {name: pond, kind: lake, outline: [[0, 0], [9, 0], [0, 9]]}]",
     "water \"ocean\" differs in level; water \"pond\" is new; "},
    {SEAS WATER MODELS, "the timeline differs in 1 entry, from tick 600; "},
    {SEAS WATER MODELS "weather: [{tick: 300, water: ocean}]",
     "the timeline differs in 2 entries, from tick 300; "},
};

TEST_LOOP(an_edit_is_named_with_its_keys, SW_COUNT(edits))
{
    sw_world *session = test_world(HARBOUR);
    expect_differences(session, edits[_i][0], edits[_i][1]);
    sw_world_destroy(session);
}

TEST(what_commands_added_to_a_session_is_no_difference)
{
    sw_world *session = test_world(HARBOUR),
             *other = test_world("models: {ball: {shapes: [{sphere: 1}]}}");
    const sw_change wind = {.kind = SW_CHANGE_WIND, .tick = 90, .speed = 4};
    const sw_item *ball = sw_world_item(other, 1);
    ASSERT_OK(sw_world_add(session, ball->bundle, ball->bundle_size, &error));
    ASSERT_OK(sw_world_add_change(session, &wind, &error));
    expect_differences(session, HARBOUR, "");
    sw_world_destroy(session);
    sw_world_destroy(other);
}
