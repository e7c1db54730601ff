/* Seas and waters that are defined again in a running world. */
#include "content/world.h"
#include "tests/support/test.h"

#define LAKE(level, side)                                                                          \
    "{name: lake, kind: lake, level: " #level ", outline: [[0, 0], [" #side ", 0], [" #side        \
    ", 9], [0, 9]]}"
#define SWELL "seas: {swell: {waves: [{amplitude: 1, length: 40}]}}\n"

static void define(sw_world *world, sw_content_kind kind, const char *name, const char *yaml)
{
    sw_world *from = test_world("%s", yaml);
    const uint8_t *bytes;
    size_t size;
    ASSERT_OK(sw_world_export(from, kind, name, &bytes, &size, &error));
    ASSERT_OK(sw_world_add(world, bytes, size, &error));
    ASSERT_OK(sw_world_commit(world, &error));
    sw_world_destroy(from);
}

static void change(sw_world *world, sw_change entry)
{
    ASSERT_OK(sw_world_add_change(world, &entry, &error));
}

static sw_sample sample_at(const sw_world *world, uint64_t tick, sw_water_id only, double x)
{
    sw_sample sample;
    sw_water_columns(sw_world_water(world), (sw_time){tick, 0}, only, (double[2]){x, 5}, 1,
                     &sample);
    return sample;
}

TEST(a_new_version_of_a_lake_takes_over_under_its_id_and_leaves_the_past_alone)
{
    sw_world *world = test_world(
        "water: [" LAKE(10, 9) ", {name: eddy, kind: current, current: [2, 0], water: lake}]\n"
                               "tides: [{water: lake, amplitude: 0.5, period: 1e9}]\n"
                               "levels: [{tick: 6000, water: lake, level: 3, over: 0}]");
    const sw_water_id id = sw_water_find(sw_world_water(world), "lake");
    define(world, SW_CONTENT_WATER, "lake", "water: [" LAKE(12, 30) "]");
    ck_assert(isnan(sample_at(world, 700, id, 20).height)); /* it waits */
    change(world, (sw_change){.kind = SW_CHANGE_ADD, .tick = 600, .over = 10, .water = "lake"});

    ck_assert_uint_eq(sw_water_find(sw_world_water(world), "lake"), id);
    ASSERT_NEAR(sample_at(world, 599, id, 5).height, 10.5, 1e-6);
    ck_assert(isnan(sample_at(world, 599, id, 20).height));
    ASSERT_NEAR(sample_at(world, 600, id, 20).height, 10.5, 1e-6);
    ASSERT_NEAR(sample_at(world, 900, 0, 20).height, 11.5, 1e-6);
    const sw_sample settled = sample_at(world, 1200, 0, 20);
    ASSERT_NEAR(settled.height, 12.5, 1e-6);
    ASSERT_NEAR(settled.velocity[0], 2.0, 1e-6);
    ck_assert_uint_eq(settled.water, id);
    ASSERT_NEAR(sample_at(world, 6001, id, 20).height, 3.5, 1e-6);
    sw_world_destroy(world);
}

TEST(a_new_version_keeps_the_comings_and_goings_that_lie_ahead)
{
    sw_world *world =
        test_world("water: [{name: lake, kind: ocean, from_tick: 900, until_tick: 1200}]");
    define(world, SW_CONTENT_WATER, "lake", "water: [{name: lake, kind: ocean, density: 1100}]");
    change(world, (sw_change){.kind = SW_CHANGE_REMOVE, .tick = 600, .water = "lake"});
    ck_assert(isnan(sample_at(world, 899, 0, 0).height) &&
              isnan(sample_at(world, 1200, 0, 0).height));
    ASSERT_NEAR(sample_at(world, 900, 0, 0).density, 1100.0, 0.0);
    sw_world_destroy(world);
}

TEST(an_ocean_can_be_edited_any_number_of_times_and_back_again)
{
    static const char *const versions[] = {SWELL "water: [{name: ocean, kind: ocean, sea: swell}]",
                                           SWELL "water: [{name: ocean, kind: ocean, level: 2}]"};
    sw_world *world = test_world("%s", versions[0]), *plain = test_world("%s", versions[0]);
    for (uint64_t i = 1; i <= 40; i++) {
        define(world, SW_CONTENT_WATER, "ocean", versions[i % 2]);
        change(world, (sw_change){.kind = SW_CHANGE_ADD, .tick = 100 * i, .water = "ocean"});
    }
    for (uint64_t i = 0; i <= 40; i++) {
        const double wanted = i % 2 ? 2.0 : sample_at(plain, 100 * i + 7, 0, 3).height;
        ASSERT_NEAR(sample_at(world, 100 * i + 7, 0, 3).height, wanted, 0.0);
    }
    sw_world_destroy(world);
    sw_world_destroy(plain);
}

TEST(a_water_cannot_change_its_kind)
{
    sw_world *world = test_world("water: [{name: lake, kind: ocean}]");
    sw_world *from = test_world("water: [" LAKE(0, 9) "]");
    const sw_item *lake = sw_world_item(from, 1);
    ASSERT_FAILS(sw_world_add(world, lake->bytes, lake->size, &error), SW_EXISTS, "cannot change");
    sw_world_destroy(world);
    sw_world_destroy(from);
}
