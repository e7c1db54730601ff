/* glTF, FBX and COLLADA as real exporters write them, and choosing nodes. The boat's measures are
 * those that tests/fixtures/boat/export.py draws. */
#include <stdio.h>
#include <stdlib.h>

#include "content/file.h"
#include "import/mesh/scene_file.h"
#include "kernel/bytes.h"
#include "tests/import/shape/support.h"

static const char *const boats[] = {"boat.glb",      "boat.gltf", "boat.fbx",
                                    "boat-z-up.fbx", "boat.dae",  "boat.obj"};
enum { BOATS = SW_COUNT(boats) };

static const char *boat(const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "tests/fixtures/boat/%s", name);
    return test_source_path(path);
}

static void assert_at(sw_v3 point, sw_v3 expected, double within)
{
    REQUIRE(sw_v3_distance(point, expected) <= within, "[%g, %g, %g] is not [%g, %g, %g]", point.x,
            point.y, point.z, expected.x, expected.y, expected.z);
}

/* The volume is signed, so it also shows that faces are wound outwards. */
TEST_LOOP(each_part_lies_where_its_nodes_and_bones_put_it, BOATS)
{
    static const struct {
        const char *name;
        double volume;
        sw_v3 centre;
    } parts[] = {{"Hull", 4.5, {-0.1, 0.15, 0}},
                 {"Float.L", 0.16, {-1.0 / 3, 0.05, -1.5 - 0.4 / 3}},
                 {"Float.R", 0.16, {-1.0 / 3, 0.05, 1.5 + 0.4 / 3}},
                 {"Keel", 0.05, {0.5, -0.5, 0}}};
    for (size_t i = 0; i < SW_COUNT(parts); i++) {
        const sw_mesh_options one = {.nodes.picked = {(const char *[]){parts[i].name}, 1}};
        sw_mesh mesh = {0};
        ASSERT_OK(sw_mesh_load(boat(boats[_i]), &one, &mesh, &error));
        ASSERT_NEAR(sw_mesh_solid(&mesh).volume, parts[i].volume, 1e-5);
        assert_at(sw_mesh_solid(&mesh).centroid, parts[i].centre, 1e-5);
        sw_mesh_free(&mesh);
    }
}

static double volume_of(const char *file, const char *keys)
{
    return shape_compile("shapes: [{mesh: '%s', %s}]", boat(file), keys)->volume;
}

TEST_LOOP(nodes_are_picked_and_left_out_by_name, BOATS)
{
    ASSERT_NEAR(volume_of(boats[_i], "nodes: UCX_*"), 5.4, 1e-5);
    ASSERT_NEAR(volume_of(boats[_i], "nodes: [Keel, Float.*], without: '*.R'"), 0.21, 1e-5);
    sw_world *world;
    ASSERT_FAILS(shape_try(&world, &error, "shapes: [{mesh: '%s', without: [Sail, Float_L]}]",
                           boat(boats[_i])),
                 SW_NOT_FOUND, "\"Float.L\", \"Float.R\", \"Hull\", \"Keel\", ");
    ASSERT_FAILS(
        shape_try(&world, &error, "hull: {box_around: '%s', nodes: hull}", boat(boats[_i])),
        SW_NOT_FOUND, "\"UCX_Hull\"; did you mean \"Hull\"?");
}

TEST_LOOP(a_name_takes_all_below_its_node, BOATS - 1)
{
    ASSERT_NEAR(volume_of(boats[_i], "nodes: Boat, without: [Sail, Keel]"), 4.82, 1e-5);
    ASSERT_NEAR(volume_of(boats[_i], "without: [Boat, Keel]"), 5.4, 1e-5);
    sw_world *world;
    ASSERT_FAILS(shape_try(&world, &error, "shapes: [{mesh: '%s', nodes: Hull, without: Boat}]",
                           boat(boats[_i])),
                 SW_NOT_FOUND, "the chosen nodes have no faces; the file has \"Boat\"");
}

TEST(a_stated_up_takes_the_place_of_the_files)
{
    static const char *const cases[][2] = {
        {"boat.dae", "z"}, {"boat-z-up.fbx", "z"}, {"boat.fbx", "y"}, {"boat.glb", "y"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        const sw_geometry *keel =
            shape_compile("shapes: [{mesh: '%s', nodes: Keel, up: %s, scale: 2}]",
                          boat(cases[i][0]), cases[i][1]);
        assert_at(sw_v3_load(keel->centroid), (sw_v3){1, -1, 0}, 1e-5);
    }
    const sw_geometry *lying =
        shape_compile("shapes: [{mesh: '%s', nodes: Keel, up: y}]", boat("boat.dae"));
    assert_at(sw_v3_load(lying->centroid), (sw_v3){0.5, 0, -0.5}, 1e-5);
}

TEST(obj_objects_and_groups_are_nodes)
{
    static const char text[] =
        "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nv 0 0 -2\n"
        "o Ba\xCC\x8At 1 # in NFD\ng upper deck\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"
        "g lower deck\nf 1 2 3\nf 2 1 5\nf 3 2 5\nf 1 3 5\no flag\nf 4 5 2\n";
    static const struct {
        const char *keys;
        double volume;
    } cases[] = {{"nodes: upper", 1},
                 {"nodes: lower deck", 2},
                 {"nodes: deck", 3},
                 {"nodes: B\xC3\xA5t 1, without: upper", 2},
                 {"nodes: B\xC3\xA5*", 3}};
    test_scratch_file("m.obj", text, strlen(text));
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        ASSERT_NEAR(shape_compile("shapes: [{mesh: m.obj, %s}]", cases[i].keys)->volume,
                    cases[i].volume, 1e-9);
        ck_assert(!shape_warned(""));
    }
}

TEST(nodes_are_refused_where_there_are_none)
{
    sw_world *world;
    ASSERT_FAILS(shape_try(&world, &error, "shapes: [{mesh: '%s', nodes: a}]", boat("boat.stl")),
                 SW_INVALID, "an STL file has no nodes");
    ASSERT_FAILS(shape_try(&world, &error, "shapes: [{box: 1, without: a}]"), SW_INVALID,
                 "without: chooses parts of a mesh file");
    ASSERT_FAILS(shape_try(&world, &error, "shapes: [{mesh: a.glb, nodes: []}]"), SW_INVALID,
                 "picks nothing");
    ASSERT_FAILS(shape_try(&world, &error, "shapes: [{mesh: a.glb, nodes: [[a]]}]"), SW_INVALID,
                 "a name");
}

TEST_LOOP(a_truncated_file_is_refused_by_name, BOATS - 1)
{
    uint8_t *bytes;
    size_t size;
    ASSERT_OK(sw_file_read(boat(boats[_i]), 1 << 20, &bytes, &size, &error));
    for (size_t share = 1; share < 100; share += 16) {
        sw_mesh mesh = {0};
        sw_error error;
        const char *path = test_scratch_file(boats[_i], bytes, size * share / 100);
        ck_assert_int_eq(sw_mesh_load(path, NULL, &mesh, &error), SW_MALFORMED);
        REQUIRE(strstr(error.message, boats[_i]) && strstr(error.message, "truncated"), "%s",
                error.message);
        sw_mesh_free(&mesh);
    }
    free(bytes);
}

TEST(a_damaged_reply_from_the_reader_is_refused)
{
    sw_writer reply = {0};
    sw_write_uint(&reply, SW_OK, 1);
    sw_write_bytes(&reply, (uint32_t[]){3, 1}, 8);
    sw_write_f64s(&reply, (double[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 9);
    sw_write_bytes(&reply, (uint32_t[]){0, 1, 2}, 12);
    sw_mesh mesh = {0};
    ASSERT_OK(sw_scene_decode_reply(reply.bytes, reply.size, &mesh, &error));
    for (size_t size = 0; size < reply.size; size++) {
        ASSERT_FAILS(sw_scene_decode_reply(reply.bytes, size, &mesh, &error), SW_MALFORMED,
                     "damaged");
    }
    reply.bytes[reply.size - 4] = 3;
    ASSERT_FAILS(sw_scene_decode_reply(reply.bytes, reply.size, &mesh, &error), SW_MALFORMED,
                 "damaged");
    sw_mesh_free(&mesh);
    free(reply.bytes);
}

TEST_LOOP(public_scenes_have_their_known_sizes, 4)
{
    static const struct {
        const char *name;
        sw_v3 size;
        double convex_volume, within; /* half of its last digit */
    } cases[] = {{"hulls/kenney_ship_small.glb", {4.8, 9.96, 8.8}, 192.8, 0.05},
                 {"hulls/wam_v_base.dae", {5.01, 1.29, 2.49}, 10.55, 0.005},
                 {"meshes/gz_box.glb", {2, 2, 2}, 8, 1e-5},
                 {"meshes/gz_box.fbx", {2, 2, 2}, 8, 1e-5}};
    const char *path = test_data_path(cases[_i].name);
    if (!path) {
        return;
    }
    const sw_geometry *box = shape_compile("shapes: [{box_around: '%s'}]", path);
    const sw_v3 size = sw_v3_scale(sw_v3_loadf(box->colliders[0].size), 2);
    ASSERT_NEAR(size.x, cases[_i].size.x, 0.005);
    ASSERT_NEAR(size.y, cases[_i].size.y, 0.005);
    ASSERT_NEAR(size.z, cases[_i].size.z, 0.005);
    ASSERT_NEAR(shape_compile("shapes: [{convex_around: '%s'}]", path)->volume,
                cases[_i].convex_volume, cases[_i].within);
    if (cases[_i].convex_volume == 8) {
        ASSERT_NEAR(shape_compile("shapes: [{mesh: '%s'}]", path)->volume, 8, 1e-5);
    }
    ck_assert(!shape_warned(""));
}
