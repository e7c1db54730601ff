#include "import/mesh/mesh_file.h"

#include <stdlib.h>
#include <string.h>

#include "content/file.h"
#include "import/asset.h"
#include "import/mesh/scene_file.h"
#include "kernel/bounds.h"

sw_status sw_mesh_check_limit(uint64_t vertices, uint64_t triangles, sw_error *error)
{
    if (triangles > SW_MAX_MESH_TRIANGLES || vertices > 3 * SW_MAX_MESH_TRIANGLES) {
        return sw_fail(error, SW_LIMIT,
                       "the mesh is past the limit of 1,000,000 triangles; export a coarser one");
    }
    return SW_OK;
}

sw_status sw_mesh_scan_vertex(sw_scanner *text, sw_mesh *mesh, sw_error *error)
{
    double point[3];
    for (int axis = 0; axis < 3; axis++) {
        const sw_word word = sw_scan_word(text);
        if (!sw_word_number(word, &point[axis]) || fabs(point[axis]) > 1e30) {
            return sw_scan_refuse(text, word, "a finite coordinate", error);
        }
    }
    SW_TRY(sw_mesh_check_limit(mesh->vertex_count + 1, 0, error));
    sw_mesh_add_vertex(mesh, sw_v3_load(point));
    return sw_mesh_status(mesh, error);
}

/* A binary STL may start with "solid" too, but its triangle count holds a zero byte. So may a name
 * in a text file, where an exporter has padded it. */
static bool looks_like_text(sw_scanner text, const char *keyword)
{
    const size_t length = (size_t)(text.end - text.at);
    bool found = !memchr(text.at, 0, length < 256 ? length : 256);
    while (!found && sw_scan_line(&text)) {
        found = sw_word_is(sw_scan_word(&text), keyword);
    }
    return found;
}

static sw_status read_stl(const uint8_t *bytes, size_t size, sw_scanner *text,
                          const sw_mesh_options *options, sw_mesh *mesh, sw_error *error)
{
    if (sw_node_choice_is_stated(&options->nodes)) {
        return sw_fail(error, SW_INVALID,
                       "an STL file has no nodes for `nodes` or `without` to choose from");
    }
    return text ? sw_stl_read_text(text, mesh, error)
                : sw_stl_read_binary(bytes, size, mesh, error);
}

static sw_status read_format(const char *name, const uint8_t *bytes, size_t size, sw_scanner *text,
                             const sw_mesh_options *options, sw_mesh *mesh, sw_error *error)
{
    if (sw_stl_has_binary_size(bytes, size)) {
        return read_stl(bytes, size, NULL, options, mesh, error);
    }
    const size_t length = (size_t)(text->end - text->at);
    sw_scanner ahead = *text;
    const sw_word first = sw_scan_next_word(&ahead);
    if (sw_word_is(first, "version") && memmem(text->at, length, "git-lfs", 7)) {
        return sw_fail(error, SW_MALFORMED, "this is a Git LFS pointer; run `git lfs pull`");
    }
    if ((sw_word_is(first, "solid") || sw_path_has_extension(name, "stl")) &&
        looks_like_text(*text, "facet")) {
        return read_stl(bytes, size, text, options, mesh, error);
    }
    if (sw_path_has_extension(name, "stl")) {
        return read_stl(bytes, size, NULL, options, mesh, error);
    }
    if (sw_path_has_extension(name, "obj") && looks_like_text(*text, "v")) {
        return sw_obj_read(text, &options->nodes, mesh, error);
    }
    if (sw_scene_format(name, bytes, size)) {
        return sw_scene_read(name, bytes, size, options, mesh, error);
    }
    return sw_fail(
        error, SW_MALFORMED,
        "this is not a glTF, GLB, FBX, COLLADA (.dae), OBJ or STL file; export it as one");
}

sw_status sw_mesh_parse(const char *name, const uint8_t *bytes, size_t size,
                        const sw_mesh_options *options, sw_mesh *mesh, sw_error *error)
{
    static const sw_mesh_options whole = {0};
    if (size == 0) {
        return sw_fail(error, SW_MALFORMED, "the file is empty");
    }
    sw_scanner text = sw_scanner_open(bytes, size);
    const sw_status status =
        read_format(name, bytes, size, &text, options ? options : &whole, mesh, error);
    sw_scanner_close(&text);
    SW_TRY(status);
    sw_mesh_compact(mesh);
    SW_TRY(sw_mesh_status(mesh, error));
    if (mesh->triangle_count == 0) {
        return sw_fail(error, SW_MALFORMED,
                       "the file has no faces: it is truncated, or holds only points and curves");
    }
    return SW_OK;
}

sw_status sw_mesh_load(const char *path, const sw_mesh_options *options, sw_mesh *mesh,
                       sw_error *error)
{
    uint8_t *bytes;
    size_t size;
    SW_TRY(sw_asset_read(path, SW_MAX_MESH_FILE_BYTES, &bytes, &size, error));
    const sw_status status = sw_mesh_parse(path, bytes, size, options, mesh, error);
    free(bytes);
    return sw_locate(status, error, "%s", path);
}
