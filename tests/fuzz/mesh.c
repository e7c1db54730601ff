/* OBJ and STL files, through to a model's geometry and triangles; and the reply of the program
 * that reads the other formats. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "import/mesh/scene_file.h"
#include "import/shape/source.h"
#include "kernel/geometry/collision_mesh.h"
#include "tests/fuzz/fuzz.h"

/* The name that a file has decides how a doubtful one is read, so it is tried under both. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const extensions[] = {"obj", "stl"};
    sw_mesh reply = {0}, chosen = {0};
    sw_error error;
    sw_scene_decode_reply(data, size, &reply, &error);
    sw_mesh_free(&reply);
    const sw_mesh_options some = {
        .nodes = {{(const char *[]){"*"}, 1}, {(const char *[]){"a"}, 1}}};
    sw_mesh_parse("m.obj", data, size, &some, &chosen, &error);
    sw_mesh_free(&chosen);
    for (size_t i = 0; i < SW_COUNT(extensions); i++) {
        char path[64];
        snprintf(path, sizeof path, "/tmp/seaway-fuzz-XXXXXX.%s", extensions[i]);
        const int file = mkstemps(path, 4);
        if (file < 0 || write(file, data, size) != (ssize_t)size || close(file) != 0) {
            abort();
        }
        sw_shape_source shape = {.kind = SW_SHAPE_MESH,
                                 .mesh = path,
                                 .scale = {1, 1, 1},
                                 .rotation = {0, 0, 0, 1},
                                 .buoyant = true};
        const sw_geometry_source source = {.shapes = &shape, .shape_count = 1};
        sw_arena arena = {0};
        sw_notes notes = {0};
        sw_geometry geometry;
        sw_triangles triangles;
        if (sw_geometry_compile(&source, &arena, &notes, &geometry, &triangles, NULL) == SW_OK) {
            sw_geometry_check(&geometry, NULL);
            sw_collision_mesh *mesh;
            sw_collision_mesh_create(&triangles.mesh, triangles.replaced, &mesh, NULL);
            sw_collision_mesh_destroy(mesh);
        }
        sw_notes_free(&notes);
        sw_arena_free(&arena);
        unlink(path);
    }
    return 0;
}
