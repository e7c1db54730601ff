/* STL, binary and text. The stated normals are ignored, as exporters often leave them zero. */
#include <inttypes.h>

#include "import/mesh/mesh_file.h"
#include "kernel/bytes.h"

enum { COUNT_AT = 80, HEADER_BYTES = 84, FACET_BYTES = 50 };

bool sw_stl_has_binary_size(const uint8_t *bytes, size_t size)
{
    return size >= HEADER_BYTES &&
           size - HEADER_BYTES == sw_load_uint(bytes + COUNT_AT, 4) * FACET_BYTES;
}

static sw_status count_facets(const uint8_t *bytes, size_t size, uint64_t *count, sw_error *error)
{
    if (size < HEADER_BYTES) {
        return sw_fail(error, SW_MALFORMED, "the STL file is truncated within its header");
    }
    const size_t present = (size - HEADER_BYTES) / FACET_BYTES;
    *count = sw_load_uint(bytes + COUNT_AT, 4);
    if (*count == 0) { /* left so by writers that stream; a line ending may follow the last */
        *count = (size - HEADER_BYTES + FACET_BYTES - sizeof "\r\n") / FACET_BYTES;
    }
    if (*count > present) {
        return sw_fail(error, SW_MALFORMED,
                       "the STL file is truncated: its header promises %" PRIu64
                       " triangles, and it holds %zu",
                       *count, present);
    }
    for (size_t at = HEADER_BYTES + *count * FACET_BYTES; *count < present && at < size; at++) {
        if (bytes[at] > ' ') { /* more than padding */
            return sw_fail(error, SW_MALFORMED,
                           "the STL file's header promises %" PRIu64
                           " triangles, but it holds the bytes of %zu; export it again",
                           *count, present);
        }
    }
    return sw_mesh_check_limit(0, *count, error);
}

sw_status sw_stl_read_binary(const uint8_t *bytes, size_t size, sw_mesh *mesh, sw_error *error)
{
    uint64_t count;
    SW_TRY(count_facets(bytes, size, &count, error));
    for (uint32_t t = 0; t < count; t++) {
        sw_reader facet = {.bytes = bytes + HEADER_BYTES + (size_t)t * FACET_BYTES,
                           .size = FACET_BYTES,
                           .at = 3 * sizeof(float)};
        for (int k = 0; k < 3; k++) {
            float point[3];
            sw_read_f32s(&facet, point, 3);
            if (facet.failed || !isfinite(sw_v3_length(sw_v3_loadf(point)))) {
                return sw_fail(error, SW_MALFORMED,
                               "triangle %u has a coordinate that is not finite", t + 1);
            }
            sw_mesh_add_vertex(mesh, sw_v3_loadf(point));
        }
        sw_mesh_add_triangle(mesh, 3 * t, 3 * t + 1, 3 * t + 2);
    }
    return sw_mesh_status(mesh, error);
}

static sw_status read_loop(sw_scanner *text, sw_mesh *mesh, sw_error *error)
{
    const uint32_t first = mesh->vertex_count;
    sw_word word = sw_scan_next_word(text);
    for (; sw_word_is(word, "vertex"); word = sw_scan_next_word(text)) {
        SW_TRY(sw_mesh_scan_vertex(text, mesh, error));
        if (mesh->vertex_count >= first + 3) {
            sw_mesh_add_triangle(mesh, first, mesh->vertex_count - 2, mesh->vertex_count - 1);
        }
    }
    if (mesh->vertex_count < first + 3) {
        return sw_scan_refuse(text, word, "\"vertex\"", error);
    }
    if (!sw_word_is(word, "endloop") && !sw_word_is(word, "end")) {
        return sw_scan_refuse(text, word, "\"endloop\"", error);
    }
    return sw_mesh_check_limit(0, mesh->triangle_count, error);
}

/* A file may hold several solids, each with any name. */
sw_status sw_stl_read_text(sw_scanner *text, sw_mesh *mesh, sw_error *error)
{
    bool ended = false;
    size_t name_line = 0;
    sw_word before = {0};
    for (sw_word word = sw_scan_next_word(text); word.size > 0; word = sw_scan_next_word(text)) {
        if (sw_word_is(before, "outer") && sw_word_is(word, "loop")) {
            SW_TRY(read_loop(text, mesh, error));
            ended = false;
        } else if (sw_word_is(word, "endsolid") ||
                   (sw_word_is(before, "end") && sw_word_is(word, "solid"))) {
            ended = true;
            name_line = text->line;
        } else if (sw_word_is(word, "solid")) {
            name_line = text->line;
        } else if (sw_word_is(word, "vertex") && text->line != name_line) {
            return sw_scan_refuse(text, word, "\"outer loop\"", error);
        }
        before = word;
    }
    return ended ? SW_OK : sw_scan_refuse(text, before, "\"endsolid\"", error);
}
