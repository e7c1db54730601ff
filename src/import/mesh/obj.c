/* Wavefront OBJ. Only vertices and faces matter; groups, materials and the rest are passed over. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "import/mesh/mesh_file.h"
#include "import/shape/fill.h"
#include "import/shape/topology.h"
#include "import/shape/weld.h"
#include "kernel/array.h"

typedef struct face {
    uint32_t *corners;
    size_t count, capacity;
} face;

/* A corner is "v", "v/vt", "v//vn" or "v/vt/vn". A negative v counts back from the latest. */
static sw_status read_corner(const sw_scanner *text, sw_token word, const sw_mesh *mesh,
                             uint32_t *corner, sw_error *error)
{
    const char *slash = memchr(word.text, '/', word.size);
    int64_t number;
    if (!sw_token_integer((sw_token){word.text, slash ? (size_t)(slash - word.text) : word.size},
                          &number)) {
        return sw_scan_refuse(text, word, "a vertex number", error);
    }
    const int64_t index = number < 0 ? mesh->vertex_count + number : number - 1;
    if (index < 0 || index >= mesh->vertex_count) {
        return sw_fail(error, SW_MALFORMED,
                       "line %zu: a face names vertex %" PRId64
                       ", but %u come before it, numbered from 1",
                       text->line, number, mesh->vertex_count);
    }
    *corner = (uint32_t)index;
    return SW_OK;
}

static sw_status read_face(sw_scanner *text, face *ring, sw_mesh *mesh, sw_error *error)
{
    ring->count = 0;
    for (sw_token word = sw_scan_word(text); word.size > 0 || ring->count < 3;
         word = sw_scan_word(text)) {
        if (!SW_RESERVE(ring->corners, ring->capacity, ring->count + 1)) {
            return sw_fail_memory(error);
        }
        SW_TRY(read_corner(text, word, mesh, &ring->corners[ring->count++], error));
        SW_TRY(sw_mesh_check_limit(0, ring->count < 3 ? 0 : mesh->triangle_count + ring->count - 2,
                                   error));
    }
    sw_mesh_fill_ring(mesh, ring->corners, ring->count);
    return sw_mesh_status(mesh, error);
}

/* The format has no end mark. But exporters end their last line, and use every vertex. */
static sw_status check_whole(const sw_scanner *text, sw_mesh *mesh, sw_error *error)
{
    if (mesh->triangle_count == 0) {
        return SW_OK; /* the caller says so; the text may even be empty */
    }
    const uint32_t stated = mesh->vertex_count;
    const bool ends_mid_line = text->end[-1] != '\n' && text->end[-1] != '\r';
    sw_mesh_compact(mesh);
    const uint32_t unused = stated - mesh->vertex_count;
    if (unused <= (ends_mid_line ? 0 : stated / 4)) {
        return SW_OK;
    }
    sw_edge_census edges;
    SW_TRY(sw_mesh_weld(mesh, error));
    SW_TRY(sw_mesh_census(mesh, &edges, error));
    if (edges.lone > 0) {
        return sw_fail(error, SW_MALFORMED,
                       "the file looks truncated: its surface is open, and %u of its %u vertices "
                       "are in no face; export it again, without loose vertices",
                       unused, stated);
    }
    return SW_OK;
}

sw_status sw_obj_read(sw_scanner *text, sw_mesh *mesh, sw_error *error)
{
    face ring = {0};
    sw_status status = SW_OK;
    bool has_curves = false;
    do {
        const sw_token keyword = sw_scan_word(text);
        if (sw_token_is(keyword, "v")) {
            status = sw_mesh_scan_vertex(text, mesh, error);
        } else if (sw_token_is(keyword, "f")) {
            status = read_face(text, &ring, mesh, error);
        } else if (sw_token_is(keyword, "l") || sw_token_is(keyword, "p")) {
            has_curves = true;
        } else if (sw_token_is(keyword, "surf")) {
            status =
                sw_fail(error, SW_MALFORMED,
                        "line %zu: free-form surfaces are not read; export polygons", text->line);
        }
    } while (status == SW_OK && sw_scan_line(text));
    free(ring.corners);
    return status != SW_OK || has_curves ? status : check_whole(text, mesh, error);
}
