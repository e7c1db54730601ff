#include "content/triangles.h"

#include <stdlib.h>

#include "kernel/error.h"
#include "kernel/geometry/collision_mesh.h"
#include "tests/import/shape/support.h"

/* A model "m" of one triangle, whose bounds, and so its item, are the same for any `apex`. */
static sw_world *sheet_world(double apex)
{
    sw_mesh mesh = {0};
    sw_mesh_add_vertex(&mesh, (sw_v3){0, 0, 0});
    sw_mesh_add_vertex(&mesh, (sw_v3){4, 0, 0});
    sw_mesh_add_vertex(&mesh, (sw_v3){apex, 0, 4});
    sw_mesh_add_triangle(&mesh, 0, 1, 2);
    shape_write_obj("m.obj", &mesh);
    sw_mesh_free(&mesh);
    return test_world("models: {m: {shapes: [{mesh: m.obj}, {sphere: 1, sensor: true}]}}");
}

static const sw_item *item_of(const sw_world *world)
{
    return sw_world_find_item(world, sw_world_find_model(world, "m"));
}

static const sw_collision_mesh *mesh_of(const sw_world *world, sw_content_id id)
{
    return sw_world_model(world, id)->mesh;
}

static sw_content_id define(sw_world *into, const sw_world *from)
{
    const uint8_t *bytes;
    size_t size;
    ASSERT_OK(sw_world_export(from, SW_CONTENT_MODEL, "m", &bytes, &size, &error));
    ASSERT_OK(sw_world_add(into, bytes, size, &error));
    return sw_world_find_model(into, "m");
}

TEST(an_exported_model_keeps_its_id_and_its_triangles)
{
    sw_mesh torus = {0};
    shape_add_torus(&torus, 60, 30);
    shape_write_obj("m.obj", &torus);
    sw_mesh_free(&torus);
    sw_world *from = test_world("models: {m: {shapes: [{mesh: m.obj}]}}"), *into = test_world(" ");
    const sw_item *item = item_of(from);
    ck_assert_uint_eq(define(into, from), sw_item_id(item->bytes, item->size));
    const sw_collision_mesh *a = mesh_of(from, item->id), *b = mesh_of(into, item->id);
    ck_assert(a->triangle_count == 3600 && b->triangle_count == 3600 && a->replaced == b->replaced);
    ck_assert_mem_eq(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices);
    ck_assert_mem_eq(a->triangles, b->triangles, a->triangle_count * sizeof *a->triangles);
    ck_assert_mem_eq(a->nodes, b->nodes, a->node_count * sizeof *a->nodes);
    ck_assert_uint_lt(item->bundle_size - item->size, 12 * 3600);
    sw_world_destroy(from);
    sw_world_destroy(into);
}

TEST(an_item_alone_gives_the_same_world_hash_and_a_model_without_triangles)
{
    sw_world *from = sheet_world(1), *into = test_world(" ");
    const sw_item *item = item_of(from);
    ASSERT_OK(sw_world_add(into, item->bytes, item->size, &error));
    ck_assert_uint_eq(sw_world_hash(into, 2), sw_world_hash(from, 2));
    ck_assert_ptr_null(mesh_of(into, item->id));

    /* Bodies of that model go on as they were, so triangles that come later get another. */
    const sw_content_id later = define(into, from);
    ck_assert(later != item->id && mesh_of(into, later) && !mesh_of(into, item->id));
    sw_world_destroy(from);
    sw_world_destroy(into);
}

TEST(a_model_that_comes_back_with_other_triangles_gets_an_id_of_its_own)
{
    sw_world *versions[3] = {sheet_world(1), sheet_world(2), sheet_world(3)};
    sw_world *world = test_world(" "), *replayed = sw_world_create(), *client = sw_world_create();
    sw_content_id ids[3];
    for (int i = 0; i < 3; i++) {
        ck_assert_uint_eq(item_of(versions[i])->id, item_of(versions[0])->id);
        ids[i] = define(world, versions[i]);
    }
    for (int i = 0; i < 3; i++) {
        ck_assert_uint_eq(define(world, versions[i]), ids[i]);
    }
    const size_t count = sw_world_item_count(world);
    for (size_t i = 0; i < count; i++) {
        const sw_item *item = sw_world_item(world, i);
        ASSERT_OK(sw_world_add(replayed, item->bundle, item->bundle_size, &error));
        ASSERT_OK(sw_world_add(client, item->bytes, item->size, &error));
    }
    ck_assert_uint_eq(sw_world_hash(replayed, count), sw_world_hash(world, count));
    ck_assert_uint_eq(sw_world_hash(client, count), sw_world_hash(world, count));
    for (int i = 0; i < 3; i++) {
        ASSERT_NEAR(mesh_of(world, ids[i])->vertices[2][0], i + 1, 0);
        ASSERT_NEAR(mesh_of(replayed, ids[i])->vertices[2][0], i + 1, 0);
        sw_world_destroy(versions[i]);
    }
    sw_world_destroy(world);
    sw_world_destroy(replayed);
    sw_world_destroy(client);
}

TEST(a_bundle_that_is_cut_anywhere_is_refused_and_changes_nothing)
{
    sw_world *from = sheet_world(1), *into = test_world(" ");
    const sw_item *item = item_of(from);
    for (size_t size = 0; size < item->bundle_size; size++) {
        REQUIRE(sw_world_add(into, item->bundle, size, NULL) != SW_OK, "at %zu", size);
    }
    ck_assert(sw_world_item_count(into) == 1 && sw_world_find_model(into, "m") == 0);
    sw_world_destroy(from);
    sw_world_destroy(into);
}

/* The triangles of a sheet are three counts of a byte each, nine floats and three steps. */
static const struct {
    int offset; /* into the triangles; if negative, into the bundle */
    uint8_t bytes[4];
    size_t size;
    sw_status status;
    const char *message;
} faults[] = {
    {-1, {2}, 1, SW_VERSION, "format 2 is unknown"},
    {-2, {255, 255, 255, 255}, 4, SW_MALFORMED, "cut short"},
    {-6, {SW_CONTENT_SEA}, 1, SW_MALFORMED, "must follow a model"},
    {0, {0}, 1, SW_MALFORMED, "solid colliders"},
    {0, {3}, 1, SW_MALFORMED, "solid colliders"},
    {0, {5}, 1, SW_MALFORMED, "solid colliders"},
    {1, {4}, 1, SW_LIMIT, "3 vertices for each"},
    {2, {255, 255, 255, 1}, 4, SW_LIMIT, "2000000 triangles"},
    {2, {2}, 1, SW_MALFORMED, "cut short"},
    {15, {0, 0, 0xc0, 0x7f}, 4, SW_MALFORMED, "vertex 1 is not within"},
    {15, {0, 0, 0, 0x7f}, 4, SW_MALFORMED, "vertex 1 is not within"},
    {39, {1}, 1, SW_MALFORMED, "triangle 0 names a missing vertex"},
    {41, {4}, 1, SW_MALFORMED, "triangle 0 names a missing vertex"},
    {41, {0}, 1, SW_INVALID, "none of its triangles has any area"},
    {42, {0}, 1, SW_MALFORMED, "1 bytes follow"},
};

TEST_LOOP(a_damaged_bundle_is_refused_with_the_cause, SW_COUNT(faults))
{
    sw_world *from = sheet_world(1), *into = test_world(" ");
    const sw_item *item = item_of(from);
    uint8_t *bytes = memcpy(calloc(item->bundle_size + 4, 1), item->bundle, item->bundle_size);
    const int offset = faults[_i].offset;
    const size_t at = offset < 0 ? (size_t)-offset : 6 + item->size + (size_t)offset;
    memcpy(bytes + at, faults[_i].bytes, faults[_i].size);
    ASSERT_FAILS(sw_world_add(into, bytes, item->bundle_size + (at == item->bundle_size), &error),
                 faults[_i].status, faults[_i].message);
    ck_assert_uint_eq(sw_world_item_count(into), 1);
    free(bytes);
    sw_world_destroy(from);
    sw_world_destroy(into);
}
