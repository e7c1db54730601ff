#include <stdlib.h>

#include "content/items.h"
#include "tests/support/test.h"

static sw_world *load_sample(void)
{
    sw_world *world;
    ASSERT_OK(
        sw_world_load(test_source_path("tests/fuzz/seeds/world/everything.yaml"), &world, &error));
    return world;
}

static sw_world *copy_first(const sw_world *from, size_t count)
{
    sw_world *copy = sw_world_create();
    for (size_t i = 0; i < count; i++) {
        const sw_item *item = sw_world_item(from, i);
        ASSERT_OK(sw_world_add(copy, item->bytes, item->size, &error));
    }
    return copy;
}

TEST(a_world_built_from_its_items_gives_the_same_answers)
{
    sw_world *world = load_sample();
    const size_t count = sw_world_item_count(world);
    sw_world *copy = copy_first(world, count);
    ASSERT_OK(sw_world_commit(copy, &error));
    ck_assert_uint_eq(sw_world_hash(copy, count), sw_world_hash(world, count));
    for (uint64_t tick = 0; tick < 3000; tick += 37) {
        const double place[] = {(double)tick * 0.1 - 100.0, 3.0};
        sw_sample a;
        sw_sample b;
        sw_water_columns(sw_world_water(world), (sw_time){.tick = tick}, 0, place, 1, &a);
        sw_water_columns(sw_world_water(copy), (sw_time){.tick = tick}, 0, place, 1, &b);
        ck_assert(a.water != 0 && a.height == b.height && a.velocity[0] == b.velocity[0]);
    }
    sw_world_destroy(copy);
    sw_world_destroy(world);
}

TEST(an_item_cut_short_is_refused_and_changes_nothing)
{
    sw_world *world = load_sample();
    sw_world *copy = sw_world_create();
    for (size_t i = 0; i < sw_world_item_count(world); i++) {
        const sw_item *item = sw_world_item(world, i);
        for (size_t size = 0; size < item->size; size += 1 + item->size / 100) {
            REQUIRE(sw_world_add(copy, item->bytes, size, NULL) != SW_OK, "item %zu at %zu", i,
                    size);
        }
        ck_assert_uint_eq(sw_world_item_count(copy), i);
        ASSERT_OK(sw_world_add(copy, item->bytes, item->size, &error));
    }
    sw_world_destroy(copy);
    sw_world_destroy(world);
}

static sw_status define(sw_world *into, const sw_world *from, sw_content_kind kind,
                        const char *name, sw_error *error)
{
    const uint8_t *bytes;
    size_t size;
    SW_TRY(sw_world_export(from, kind, name, &bytes, &size, error));
    return sw_world_add(into, bytes, size, error);
}

TEST(a_model_takes_over_its_name_and_a_sea_does_not)
{
    sw_world *world = load_sample();
    sw_world *original = load_sample();
    sw_world *other = test_world("seas: {swell: {beaufort: 2}}\n"
                                 "models: {crate: {shapes: [{sphere: 1}], mass: 9}}\n");
    const sw_content_id first = sw_world_find_model(world, "crate");
    ASSERT_OK(define(world, other, SW_CONTENT_MODEL, "crate", &error));
    ck_assert_uint_eq(sw_world_find_model(world, "crate"), sw_world_find_model(other, "crate"));
    ck_assert_ptr_nonnull(sw_world_model(world, first));
    ASSERT_OK(define(world, original, SW_CONTENT_MODEL, "crate", &error));
    ck_assert_uint_eq(sw_world_find_model(world, "crate"), first);

    const sw_world *versions[] = {other, original, original, other};
    for (size_t i = 0; i < SW_COUNT(versions); i++) {
        const sw_item *held, *given;
        ASSERT_OK(define(world, versions[i], SW_CONTENT_SEA, "swell", &error));
        ASSERT_OK(sw_world_need(world, SW_ITEM_SEA, "swell", &held, &error));
        ASSERT_OK(sw_world_need(versions[i], SW_ITEM_SEA, "swell", &given, &error));
        ck_assert_uint_eq(held->id, given->id);
    }
    sw_world_destroy(other);
    sw_world_destroy(original);
    sw_world_destroy(world);
}

typedef struct sample {
    double a, b;
} sample;

TEST(a_table_that_grows_keeps_its_bytes_and_reads_the_old_ones)
{
    static const sw_field fields[] = {{SW_FIELD(sample, a, "a", F64), .max = 9},
                                      {SW_FIELD(sample, b, "b", F64), .max = 9, .fallback = {7}}};
    const sw_schema before = {.size = sizeof(sample), .fields = fields, .field_count = 1};
    const sw_schema after = {SW_SCHEMA(sample, fields)};
    sw_writer old = {0};
    sw_writer new = {0};
    sw_schema_encode(&before, &(sample){.a = 3}, &old);
    sw_schema_encode(&after, &(sample){3, 7}, &new);
    ck_assert(old.size == new.size &&memcmp(old.bytes, new.bytes, old.size) == 0);

    sample read;
    sw_arena arena = {0};
    ASSERT_OK(sw_schema_decode(&after, &(sw_reader){.bytes = old.bytes, .size = old.size}, &arena,
                               &read, &error));
    ck_assert(read.a == 3 && read.b == 7);

    new.size = 0;
    sw_schema_encode(&after, &(sample){3, 8}, &new);
    ASSERT_FAILS(sw_schema_decode(&before, &(sw_reader){.bytes = new.bytes, .size = new.size},
                                  &arena, &read, &error),
                 SW_VERSION, "later release");
    free(old.bytes);
    free(new.bytes);
}
