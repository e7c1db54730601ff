/* Wavefront OBJ. Only vertices, faces and the names of objects and groups matter. */
#include <inttypes.h>
#include <stdio.h>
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
    sw_node_filter *filter;           /* NULL takes every face */
    unsigned object_bits, group_bits; /* from that */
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
    if (!self->filter || sw_node_filter_takes(self->filter, self->object_bits | self->group_bits)) {
        sw_mesh_fill_ring(mesh, self->face.at, self->face.count);
    }
    return sw_mesh_status(mesh, error);
}

static unsigned match_name(sw_node_filter *filter, sw_word word, bool listed)
{
    char name[1024];
    snprintf(name, sizeof name, "%.*s", (int)word.size, word.text);
    if (listed) {
        sw_node_filter_list(filter, name);
    }
    return sw_node_filter_match(filter, name);
}

/* A name may hold blanks, but the words after "g" may also be several groups. */
static unsigned read_names(obj_reader *self, bool are_groups)
{
    unsigned bits = 0;
    sw_word whole = {.text = ""};
    for (sw_word word = sw_scan_word(self->text); word.size > 0; word = sw_scan_word(self->text)) {
        whole.text = whole.size > 0 ? whole.text : word.text;
        whole.size = (size_t)(word.text + word.size - whole.text);
        bits |= are_groups ? match_name(self->filter, word, true) : 0;
    }
    return bits | match_name(self->filter, whole, !are_groups);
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
    if (self->filter && sw_word_is(keyword, "o")) {
        self->object_bits = read_names(self, false);
        self->group_bits = 0;
    } else if (self->filter && sw_word_is(keyword, "g")) {
        self->group_bits = read_names(self, true);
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

static sw_status read_text(sw_scanner text, sw_node_filter *filter, sw_mesh *mesh, sw_error *error)
{
    obj_reader self = {.text = &text, .start = text.at, .mesh = mesh, .filter = filter};
    sw_status status;
    do {
        status = read_statement(&self, error);
    } while (status == SW_OK && sw_scan_line(&text));
    free(self.face.at);
    SW_TRY(status);
    return filter ? sw_node_filter_check(filter, mesh->triangle_count > 0, error)
                  : check_whole(&self, error);
}

/* Only the whole file shows a cut, so a choice of nodes takes a second pass. The limit on triangles
 * is on the chosen ones. */
sw_status sw_obj_read(sw_scanner *text, const sw_node_choice *choice, sw_mesh *mesh,
                      sw_error *error)
{
    sw_status status = read_text(*text, NULL, mesh, error);
    if (sw_node_choice_is_stated(choice) && (status == SW_OK || status == SW_LIMIT)) {
        sw_node_filter filter = {.choice = *choice};
        sw_mesh_replace(mesh, &(sw_mesh){0});
        status = read_text(*text, &filter, mesh, error);
        sw_node_filter_free(&filter);
    }
    return status;
}
