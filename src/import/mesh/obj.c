/* Wavefront OBJ. Only vertices and faces matter; groups, materials and the rest are passed over. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "import/mesh/mesh_file.h"
#include "import/shape/fill.h"
#include "import/shape/topology.h"
#include "import/shape/weld.h"
#include "kernel/list.h"

typedef struct obj_reader {
    sw_scanner *text;
    const char *start; /* of the text */
    sw_mesh *mesh;
    SW_LIST_OF(uint32_t) face; /* the corners of the latest */
    bool cut_short;            /* that face ends the text, and may have lost its end */
    bool has_curves;
} obj_reader;

/* A corner is "v", "v/vt", "v//vn" or "v/vt/vn". A negative v counts back from the latest. */
static sw_status read_corner(const sw_scanner *text, sw_word word, const sw_mesh *mesh,
                             uint32_t *corner, sw_error *error)
{
    const char *slash = memchr(word.text, '/', word.size);
    int64_t number;
    if (!sw_word_integer((sw_word){word.text, slash ? (size_t)(slash - word.text) : word.size},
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

static sw_status read_face(obj_reader *self, sw_error *error)
{
    sw_scanner *text = self->text;
    sw_mesh *mesh = self->mesh;
    const size_t corners_before = self->face.count;
    uint32_t corner = 0;
    self->face.count = 0;
    for (sw_word word = sw_scan_word(text); word.size > 0 || self->face.count < 3;
         word = sw_scan_word(text)) {
        SW_TRY(read_corner(text, word, mesh, &corner, error));
        if (!SW_LIST_PUSH(self->face, corner)) {
            return sw_fail_memory(error);
        }
        const size_t count = self->face.count;
        SW_TRY(sw_mesh_check_limit(0, count < 3 ? 0 : mesh->triangle_count + count - 2, error));
    }
    const bool fewer_corners = corners_before == 0 || self->face.count < corners_before;
    const bool fewer_digits = 10 * (corner + 1) <= mesh->vertex_count;
    self->cut_short = text->at == text->end && (fewer_corners || fewer_digits);
    sw_mesh_fill_ring(mesh, self->face.at, self->face.count);
    return sw_mesh_status(mesh, error);
}

/* Whether a word is numbers that a lost blank has joined to "v" or "f", or that a line broken with
 * no backslash has parted from it. Passing over those would renumber the vertices, or drop part of
 * a face. */
static bool is_stray_number(const obj_reader *self, sw_word word)
{
    const size_t keyword = word.size > 1 && strchr("vVfF", word.text[0]);
    if (word.size == 0 || !strchr("0123456789+-.,;", word.text[keyword])) {
        return false;
    }
    const char *before = word.text;
    while (before > self->start && strchr(" \t\r\n", *--before)) {
    }
    return *before != '\\';
}

static sw_status read_statement(obj_reader *self, sw_error *error)
{
    const sw_word keyword = sw_scan_word(self->text);
    if (sw_word_is(keyword, "v")) {
        return sw_mesh_scan_vertex(self->text, self->mesh, error);
    }
    if (sw_word_is(keyword, "f")) {
        return read_face(self, error);
    }
    if (sw_word_is(keyword, "surf")) {
        return sw_fail(error, SW_MALFORMED,
                       "line %zu: free-form surfaces are not read; export polygons",
                       self->text->line);
    }
    self->has_curves |= sw_word_is(keyword, "l") || sw_word_is(keyword, "p");
    return is_stray_number(self, keyword)
               ? sw_scan_refuse(self->text, keyword, "a keyword such as v or f, then a blank",
                                error)
               : SW_OK;
}

/* The format has no end mark, but a cut leaves an open surface and vertices that no face uses. A
 * few of those are only spare, unless the last face looks cut too. */
static sw_status check_whole(const obj_reader *self, sw_error *error)
{
    sw_mesh *mesh = self->mesh;
    if (mesh->triangle_count == 0 || self->has_curves) {
        return SW_OK; /* the caller refuses the first; the text may even be empty */
    }
    const uint32_t stated = mesh->vertex_count;
    const bool ends_mid_line = self->text->end[-1] != '\n' && self->text->end[-1] != '\r';
    sw_mesh_compact(mesh);
    const uint32_t unused = stated - mesh->vertex_count;
    if (unused <= (ends_mid_line ? 0 : stated / 4)) {
        return SW_OK;
    }
    sw_mesh_weld(mesh, NULL);
    if (sw_mesh_count_edges(mesh).boundary > 0 && (self->cut_short || unused > stated / 4)) {
        return sw_fail(error, SW_MALFORMED,
                       "the file looks truncated: its surface is open, and %u of its %u vertices "
                       "are in no face; export it again, without loose vertices",
                       unused, stated);
    }
    return sw_mesh_status(mesh, error);
}

sw_status sw_obj_read(sw_scanner *text, sw_mesh *mesh, sw_error *error)
{
    obj_reader self = {.text = text, .start = text->at, .mesh = mesh};
    sw_status status;
    do {
        status = read_statement(&self, error);
    } while (status == SW_OK && sw_scan_line(text));
    free(self.face.at);
    return status == SW_OK ? check_whole(&self, error) : status;
}
