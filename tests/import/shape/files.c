#include <stdio.h>
#include <stdlib.h>

#include "import/mesh/mesh_file.h"
#include "kernel/bytes.h"
#include "kernel/geometry/collision_mesh.h"
#include "tests/import/shape/support.h"

#define CORNERS "v 0 0 0\nv 1.5 0 0\nv 0 2 0\nv 0 0 2\n"
#define MORE "v 3 0 0\nv 4 1 0\nv 3 2 0\nv 3 0 2\n"
#define FACES "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"

static double volume_of(const char *name, const void *bytes, size_t size)
{
    test_scratch_file(name, bytes, size);
    const double volume = shape_compile("shapes: [{mesh: %s}]", name)->volume;
    REQUIRE(!shape_warned(""), "%s was warned about", name);
    return volume;
}

TEST(obj_loads_however_it_was_saved)
{
    static const char *const files[] = {
        CORNERS FACES,
        "\xEF\xBB\xBF" CORNERS FACES,
        "v 0 0 0\r\nv 1.5 0 0\r\nv 0 2 0\r\nv 0 0 2\r\nf 1 3 2\r\nf 1 2 4\r\nf 2 3 4\r\nf 3 1 4",
        "v 0 0 0\rv 1.5 0 0\rv 0 2 0\rv 0 0 2\rf 1 3 2\rf 1 2 4\rf 2 3 4\rf 3 1 4\r",
        "v 0,0 0,0 0,0\nv 1,5 0 0\nv 0 2,00 0\nv 0 0 2\n" FACES,
        " v\t-0. +.0 0e5 1\nv 15E-1 0 0 0.2 0.3 0.4\nv 0 \\\n 2 0 # top\nv 0 0 0.02e+002\n" FACES,
        "# B\xE5t in C:\\\nmtllib a b.mtl\no f\n" CORNERS "vt 0 0\nvn 0 1 0\ng v\ns off\nl 1 2\n"
        "f 1/1 3/1 2/1\nf 1//1 2//1 4//1\nf -3/1/1 -2/1/1 -1/1/1\nf 3 1\\\r\n4\n\x1A",
        "v 0 0 0#a\nv 1.5 0 0.0#b\nv 0 2 0\nv 0 0 2\nvn 1.#QNAN0 0 0\n" FACES,
        "g a\\\nv 0 0 0 \\\n1\nv 1.5 0 \\\n0\nv 0 2 0\nv 0 0 2\nvn 0 \\\n1 \\ \r\n0\nvt 0\\\n.5\n"
        "g a \\\n2 b\n" FACES
        "l 1 \\\n2\np \\\n1\ncurv 0 1 \\\n1 2\nparm u 0 \\\n\t1\ntrim 0 \\\n-1 1\n",
        CORNERS "v 9 9 9\n" FACES "f 1 1 2\n"};
    for (size_t i = 0; i < SW_COUNT(files); i++) {
        ASSERT_NEAR(volume_of("Hull.OBJ", files[i], strlen(files[i])), 1, 1e-12);
    }
}

TEST_LOOP(utf16_loads_in_either_order_with_or_without_a_mark, 4)
{
    const char *text = CORNERS FACES;
    uint8_t wide[256] = {_i % 2 ? 0xFE : 0xFF, _i % 2 ? 0xFF : 0xFE};
    for (size_t i = 0; text[i]; i++) {
        wide[2 + 2 * i + (size_t)_i % 2] = (uint8_t)text[i];
    }
    const size_t skipped = _i < 2 ? 0 : 2;
    ASSERT_NEAR(volume_of("m.obj", wide + skipped, 2 + 2 * strlen(text) - skipped), 1, 1e-12);
}

TEST(concave_polygons_are_filled_without_overlap)
{
    const char *prism = "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n";
    sw_mesh mesh = {0};
    ASSERT_OK(sw_mesh_parse("m.obj", (const uint8_t *)prism, strlen(prism), NULL, &mesh, &error));
    ASSERT_NEAR(sw_mesh_solid(&mesh).area, 3, 1e-12);
    sw_mesh_free(&mesh);
}

static sw_writer cube_stl(bool binary)
{
    sw_mesh cube = {0};
    shape_add_box(&cube, (sw_v3){0, 0, 0}, (sw_v3){1, 1, 1});
    sw_writer out = {0};
    char text[80] = "solid my vertex loop\n";
    sw_write_bytes(&out, text, binary ? 80 : strlen(text));
    if (binary) {
        sw_write_uint(&out, 12, 4);
    }
    for (uint32_t t = 0; t < 12; t++) {
        float facet[4][3] = {{0}};
        char lines[256] = "facet normal nan 0 0\n outer loop\n";
        for (size_t k = 0; k < 3; k++) {
            const sw_v3 p = sw_mesh_corner(&cube, t, k);
            sw_v3_storef(p, facet[1 + k]);
            sprintf(lines + strlen(lines), "  VERTEX %E %g %f\n", p.x, p.y, p.z);
        }
        sprintf(lines + strlen(lines), " endloop\nendfacet\n%s", t == 11 ? "endsolid" : "");
        for (int i = 0; binary && i < 4; i++) {
            sw_write_f32s(&out, facet[i], 3);
        }
        sw_write_bytes(&out, lines, binary ? 2 : strlen(lines));
    }
    sw_mesh_free(&cube);
    return out;
}

TEST_LOOP(stl_loads_whole_and_is_refused_at_every_shorter_length, 2)
{
    sw_writer file = cube_stl(_i);
    ASSERT_NEAR(volume_of("m.stl", file.bytes, file.size), 1, 1e-12);
    for (size_t size = 1; size < file.size; size++) {
        sw_mesh mesh = {0};
        ASSERT_FAILS(sw_mesh_parse("m.stl", file.bytes, size, NULL, &mesh, &error), SW_MALFORMED,
                     "truncated");
        sw_mesh_free(&mesh);
    }
    sw_write_uint(&file, '\n', 1);
    ASSERT_NEAR(volume_of("m.STL", file.bytes, file.size), 1, 1e-12);
    free(file.bytes);
}

TEST(zero_bytes_that_pad_a_name_do_not_make_text_binary)
{
    sw_writer stl = cube_stl(false);
    memset(stl.bytes + strlen("solid my"), 0, 7);
    ASSERT_NEAR(volume_of("m.stl", stl.bytes, stl.size), 1, 1e-12);
    free(stl.bytes);
    static const char obj[] = "o hull\0\0\0\0\n" CORNERS FACES;
    ASSERT_NEAR(volume_of("m.obj", obj, sizeof obj - 1), 1, 1e-12);
}

TEST(binary_stl_loses_no_triangle_to_a_wrong_count)
{
    sw_writer stl = cube_stl(true);
    sw_mesh mesh = {0};
    sw_store_uint(stl.bytes + 80, 10, 4);
    ASSERT_FAILS(sw_mesh_parse("m.stl", stl.bytes, stl.size, NULL, &mesh, &error), SW_MALFORMED,
                 "promises 10 triangles, but it holds the bytes of 12");
    sw_store_uint(stl.bytes + 80, 0, 4);
    ASSERT_NEAR(volume_of("m.stl", stl.bytes, stl.size), 1, 1e-12);
    ASSERT_FAILS(sw_mesh_parse("m.stl", stl.bytes, stl.size - 20, NULL, &mesh, &error),
                 SW_MALFORMED, "truncated");
    sw_store_uint(stl.bytes + 80, 12, 4);
    sw_write_bytes(&stl, (char[128]){0}, 128);
    ASSERT_NEAR(volume_of("m.stl", stl.bytes, stl.size), 1, 1e-12);
    free(stl.bytes);
}

TEST(an_open_mesh_with_a_spare_vertex_needs_no_last_line_ending)
{
    static const char *const endings[] = {"", " ", "\n", "\n# end"};
    for (size_t i = 0; i < SW_COUNT(endings); i++) {
        char text[128];
        sprintf(text, CORNERS "v 7 7 7\nf 1 3 2\nf 1 2 4\nf 3 1 4%s", endings[i]);
        test_scratch_file("m.obj", text, strlen(text));
        ASSERT_NEAR(shape_compile("shapes: [{convex_around: m.obj}]")->volume, 1, 1e-12);
        ASSERT_NEAR(shape_compile("shapes: [{mesh: m.obj}]")->volume, 1, 1e-12);
        ck_assert(shape_warned("is open"));
    }
}

TEST_LOOP(a_negative_scale_mirrors_a_shape, 8)
{
    static const struct {
        const char *shape;
        double volume;
        sw_v3 centre;
    } cases[] = {
        {"mesh: m.obj", 1, {0.375, 0.5, 0.5}},
        {"convex_around: m.obj", 1, {0.375, 0.5, 0.5}},
        {"convex: [[0, 0, 0], [1.5, 0, 0], [0, 2, 0], [0, 0, 2]]", 1, {0.375, 0.5, 0.5}},
        {"box_around: m.obj", 6, {0.75, 1, 1}},
        {"box: [1, 2, 3]", 6, {0, 0, 0}},
    };
    const sw_v3 s = {_i & 1 ? -1 : 1, _i & 2 ? -1 : 1, _i & 4 ? -1 : 1};
    test_scratch_file("m.obj", CORNERS FACES, strlen(CORNERS FACES));
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        const sw_geometry *shape = shape_compile(
            "shapes: [{%s, scale: [%g, %g, %g], at: [5, 0, 0]}]", cases[i].shape, s.x, s.y, s.z);
        const sw_v3 c = cases[i].centre, centre = {5 + c.x * s.x, c.y * s.y, c.z * s.z};
        ASSERT_NEAR(shape->volume, cases[i].volume, 1e-9);
        ASSERT_NEAR(sw_v3_distance(sw_v3_load(shape->centroid), centre), 0, 1e-9);
        ck_assert(!shape_warned(""));
    }
    sw_world *world;
    ASSERT_FAILS(shape_try(&world, &error, "shapes: [{mesh: m.obj, scale: [1, 0, %g]}]", s.z),
                 SW_INVALID, "scale: must not be 0");
}

TEST(mirrored_triangles_collide_facing_outwards)
{
    test_scratch_file("m.obj", CORNERS FACES, strlen(CORNERS FACES));
    shape_compile("shapes: [{mesh: m.obj, scale: [-2, 1, 1]}]");
    const sw_collision_mesh *drawn = shape_model()->mesh;
    sw_mesh mesh = {0};
    for (uint32_t t = 0; t < drawn->triangle_count; t++) {
        for (int k = 0; k < 3; k++) {
            sw_mesh_add_vertex(&mesh, sw_v3_loadf(drawn->vertices[drawn->triangles[t].corners[k]]));
        }
        sw_mesh_add_triangle(&mesh, 3 * t, 3 * t + 1, 3 * t + 2);
    }
    ASSERT_NEAR(sw_mesh_solid(&mesh).volume, 2, 1e-9);
    ASSERT_NEAR(sw_mesh_solid(&mesh).centroid.x, -0.75, 1e-9);
    sw_mesh_free(&mesh);
}

TEST(broken_files_are_refused_with_their_place_and_cause)
{
    static const char *const cases[][3] = {
        {"m.obj", "", "empty"},
        {"m.obj", CORNERS, "no faces"},
        {"m.obj", "v 0 0 0\nv 1 0", "line 2: the file is truncated"},
        {"m.obj", CORNERS "f 1 3 2\nf 1 2", "line 6: the file is truncated"},
        {"m.obj", CORNERS "f 1 3 2", "looks truncated"},
        {"m.obj", CORNERS "f 1 2 5\n", "line 5: a face names vertex 5"},
        {"m.obj", CORNERS "f 0 1 2\n", "numbered from 1"},
        {"m.obj", "v 0 nan 0\n", "line 1: expected a finite coordinate, not \"nan\""},
        {"m.obj", "v 0 0 1.#INF00\n", "line 1: expected a finite coordinate, not \"1.#INF00\""},
        {"m.obj", "v 0 0 -1,#QNAN\n", "not \"-1,#QNAN\""},
        {"m.obj", "v-1 0 0\n" CORNERS FACES, "line 1: expected a keyword"},
        {"m.obj", CORNERS "f 1 2 3\n4\n" FACES, "line 6: expected a keyword"},
        {"m.obj", CORNERS MORE "v 9 9 9\nf 1 2 3 4\nf 5 6 7 8\nf 1 2 6", "looks truncated"},
        {"m.obj",
         CORNERS MORE "v 7 0 0\nv 8 1 0\nv 7 2 0\nv 7 0 2\nf 1 2 3\nf 4 5 6\nf 7 8 9\nf 10 11 1",
         "looks truncated"},
        {"m.stl", "solid\nouter loop\nvertex 0 0 1.#IND\n", "line 3: expected a finite coordinate"},
        {"m.stl", "solid\nfacet\nouterloop\nvertex 0 0 0\nendsolid\n",
         "line 4: expected \"outer loop\""},
        {"m.obj", "v 0 1e999 0\n", "finite"},
        {"m.obj", "v 1,0,0\n", "\"1,0,0\""},
        {"m.stl", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"m.blend", "BLENDER-v304", "not a glTF, GLB, FBX, COLLADA (.dae), OBJ or STL file"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        sw_world *world;
        test_scratch_file(cases[i][0], cases[i][1], strlen(cases[i][1]));
        ASSERT_FAILS(shape_try(&world, &error, "shapes: [{mesh: %s}]", cases[i][0]), SW_MALFORMED,
                     cases[i][2]);
    }
}

TEST(meshes_past_a_limit_are_refused_by_its_name)
{
    const size_t size = 84 + 50 * (size_t)1000001;
    uint8_t *stl = calloc(size, 1);
    REQUIRE(stl, "no memory");
    sw_store_uint(stl + 80, 1000001, 4);
    sw_mesh mesh = {0};
    ASSERT_FAILS(sw_mesh_parse("m.stl", stl, size, NULL, &mesh, &error), SW_LIMIT, "1,000,000");
    free(stl);

    sw_world *world;
    test_scratch_file("m.obj", CORNERS FACES, strlen(CORNERS FACES));
    ASSERT_FAILS(shape_try(&world, &error, "shapes: [{mesh: m.obj, scale: 5001}]"), SW_LIMIT,
                 "scale: 0.001");
}

TEST(up_turns_a_mesh_and_scale_follows_in_the_models_axes)
{
    static const struct {
        const char *up;
        sw_v3 centre;
    } cases[] = {{"y", {1, 2, 3}},    {"z", {1, 3, -2}},  {"x", {-2, 1, 3}},
                 {"-y", {1, -2, -3}}, {"-z", {1, -3, 2}}, {"-x", {2, -1, 3}}};
    sw_mesh box = {0};
    shape_add_box(&box, (sw_v3){0, 0, 0}, (sw_v3){2, 4, 6});
    shape_write_obj("m.obj", &box);
    sw_mesh_free(&box);
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        const sw_geometry *turned =
            shape_compile("shapes: [{mesh: m.obj, up: %s, scale: [1, 2, 1]}]", cases[i].up);
        const sw_v3 centre = {cases[i].centre.x, 2 * cases[i].centre.y, cases[i].centre.z};
        ASSERT_NEAR(sw_v3_distance(sw_v3_load(turned->centroid), centre), 0, 1e-9);
    }
}

TEST_LOOP(public_meshes_have_their_known_volumes, 6)
{
    static const struct {
        const char *name;
        double volume;
    } cases[] = {{"meshes/gz_box.obj", 8},
                 {"meshes/trimesh_negative_indices.obj", 8},
                 {"meshes/gz_cube.stl", 8000},
                 {"meshes/trimesh_unit_cube.STL", 1},
                 {"meshes/bullet_duck_vhacd.obj", 1.25374},
                 {"hulls/oes_task10_sphere.obj", 522.443}};
    const char *path = test_data_path(cases[_i].name);
    if (path) {
        ASSERT_NEAR(shape_compile("shapes: [{mesh: '%s'}]", path)->volume / cases[_i].volume, 1,
                    5e-6);
        ck_assert(!shape_warned(""));
    }
}

TEST(teapot_is_said_to_be_open_and_what_to_do)
{
    const char *path = test_data_path("meshes/trimesh_teapot.stl");
    if (path) {
        shape_compile("shapes: [{mesh: '%s'}]", path);
        ck_assert(shape_warned("is open along 64 edges") && shape_warned("close the mesh"));
    }
}
