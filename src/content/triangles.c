#include "content/triangles.h"

#include <math.h>
#include <seaway/world.h>

#include "content/shape/stored.h"
#include "kernel/error.h"

enum { BUNDLE_FORMAT = 1, VERTEX_BYTES = 12 };

#define REACH SW_MAX_PLACED_REACH

/* An index is stored as its step from the one before, with the sign in the lowest bit. Neighbours
 * in a file are mostly neighbours in space, so that takes one or two bytes. */
void sw_triangles_encode(const sw_triangles *triangles, sw_writer *writer)
{
    const sw_trimesh *mesh = &triangles->mesh;
    sw_write_varint(writer, triangles->replaced);
    sw_write_varint(writer, mesh->vertex_count);
    sw_write_varint(writer, mesh->triangle_count);
    sw_write_bytes(writer, mesh->vertices, mesh->vertex_count * (size_t)VERTEX_BYTES);
    int64_t last = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        for (int k = 0; k < 3; k++) {
            sw_write_varint(writer, sw_fold_sign(mesh->triangles[t][k] - last));
            last = mesh->triangles[t][k];
        }
    }
}

static sw_status fail_short(sw_error *error)
{
    return sw_fail(error, SW_MALFORMED, "the data is cut short");
}

static sw_status read_replaced(sw_reader *reader, const sw_geometry *geometry, uint32_t *replaced,
                               sw_error *error)
{
    uint64_t solid = 0;
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        solid |= (uint64_t)!geometry->colliders[i].sensor << i;
    }
    const uint64_t bits = sw_read_varint(reader);
    if (bits == 0 || (bits & ~solid) != 0) {
        return sw_fail(error, SW_MALFORMED, "they must stand for solid colliders of their model");
    }
    *replaced = (uint32_t)bits;
    return SW_OK;
}

/* Takes memory only for what the bytes can hold. */
static sw_status read_counts(sw_reader *reader, sw_arena *arena, sw_trimesh *mesh, sw_error *error)
{
    const uint64_t vertices = sw_read_varint(reader), triangles = sw_read_varint(reader);
    if (triangles > SW_MAX_STORED_TRIANGLES || vertices > 3 * triangles) {
        return sw_fail(error, SW_LIMIT, "the limits are %d triangles, and 3 vertices for each",
                       SW_MAX_STORED_TRIANGLES);
    }
    if (reader->failed || VERTEX_BYTES * vertices + 3 * triangles > reader->size - reader->at) {
        return fail_short(error);
    }
    *mesh =
        (sw_trimesh){.vertices = sw_arena_alloc(arena, (size_t)vertices, sizeof *mesh->vertices),
                     .vertex_count = (uint32_t)vertices,
                     .triangles = sw_arena_alloc(arena, (size_t)triangles, sizeof *mesh->triangles),
                     .triangle_count = (uint32_t)triangles};
    return mesh->vertices && mesh->triangles ? SW_OK : sw_fail_memory(error);
}

static sw_status read_vertices(sw_reader *reader, sw_trimesh *mesh, uint32_t first, uint32_t end,
                               sw_error *error)
{
    for (uint32_t v = first; v < end; v++) {
        float *at = mesh->vertices[v];
        sw_read_f32s(reader, at, 3);
        if (!(fabsf(at[0]) <= REACH && fabsf(at[1]) <= REACH && fabsf(at[2]) <= REACH)) {
            return sw_fail(error, SW_MALFORMED, "vertex %u is not within %g m of the origin", v,
                           REACH);
        }
    }
    return SW_OK;
}

static sw_status read_corners(sw_reader *reader, sw_trimesh *mesh, uint32_t first, uint32_t end,
                              sw_error *error)
{
    uint64_t index = first > 0 ? mesh->triangles[first - 1][2] : 0;
    for (uint32_t t = first; t < end; t++) {
        for (int k = 0; k < 3; k++) {
            index += (uint64_t)sw_unfold_sign(sw_read_varint(reader));
            if (index >= mesh->vertex_count) {
                return sw_fail(error, SW_MALFORMED, "triangle %u names a missing vertex", t);
            }
            mesh->triangles[t][k] = (uint32_t)index;
        }
    }
    return reader->failed ? fail_short(error) : SW_OK;
}

sw_status sw_triangles_begin_decoding(sw_triangles_decoder *decoder, const uint8_t *bytes,
                                      size_t size, const sw_geometry *geometry, sw_arena *arena,
                                      sw_error *error)
{
    *decoder = (sw_triangles_decoder){.reader = {.bytes = bytes, .size = size}};
    SW_TRY(read_replaced(&decoder->reader, geometry, &decoder->triangles.replaced, error));
    return read_counts(&decoder->reader, arena, &decoder->triangles.mesh, error);
}

static uint32_t advance(uint32_t *at, uint32_t end, uint32_t most)
{
    *at = end - *at < most ? end : *at + most;
    return *at;
}

sw_status sw_triangles_decode_more(sw_triangles_decoder *decoder, uint32_t most, sw_error *error)
{
    sw_reader *reader = &decoder->reader;
    sw_trimesh *mesh = &decoder->triangles.mesh;
    const uint32_t vertex = decoder->vertices_read, triangle = decoder->triangles_read;
    SW_TRY(read_vertices(reader, mesh, vertex,
                         advance(&decoder->vertices_read, mesh->vertex_count, most), error));
    if (decoder->vertices_read < mesh->vertex_count) {
        return SW_OK;
    }
    SW_TRY(read_corners(reader, mesh, triangle,
                        advance(&decoder->triangles_read, mesh->triangle_count, most), error));
    decoder->done = decoder->triangles_read == mesh->triangle_count;
    if (decoder->done && reader->at != reader->size) {
        return sw_fail(error, SW_MALFORMED, "%zu bytes follow their end",
                       reader->size - reader->at);
    }
    return SW_OK;
}

sw_status sw_triangles_decode(const uint8_t *bytes, size_t size, const sw_geometry *geometry,
                              sw_arena *arena, sw_triangles *triangles, sw_error *error)
{
    sw_triangles_decoder decoder;
    SW_TRY(sw_triangles_begin_decoding(&decoder, bytes, size, geometry, arena, error));
    SW_TRY(sw_triangles_decode_more(&decoder, UINT32_MAX, error));
    *triangles = decoder.triangles;
    return SW_OK;
}

void sw_bundle_write(const sw_bundle *bundle, sw_writer *writer)
{
    if (bundle->triangles_size == 0) {
        sw_write_bytes(writer, bundle->item, bundle->item_size);
        return;
    }
    sw_write_uint(writer, SW_BUNDLE_KIND, 1);
    sw_write_uint(writer, BUNDLE_FORMAT, 1);
    sw_write_uint(writer, bundle->item_size, 4);
    sw_write_bytes(writer, bundle->item, bundle->item_size);
    sw_write_bytes(writer, bundle->triangles, bundle->triangles_size);
}

sw_status sw_bundle_read(const uint8_t *bytes, size_t size, sw_bundle *bundle, sw_error *error)
{
    *bundle = (sw_bundle){.item = bytes, .item_size = size};
    if (size < 2 || bytes[0] != SW_BUNDLE_KIND) {
        return SW_OK;
    }
    if (bytes[1] != BUNDLE_FORMAT) {
        return sw_fail(error, SW_VERSION,
                       "compiled triangles: format %u is unknown to this release", bytes[1]);
    }
    sw_reader reader = {.bytes = bytes, .size = size, .at = 2};
    const size_t item_size = (size_t)sw_read_uint(&reader, 4);
    const uint8_t *item = sw_read_bytes(&reader, item_size);
    if (reader.failed || reader.at == size) {
        return sw_fail(error, SW_MALFORMED, "compiled triangles: the data is cut short");
    }
    if (item_size == 0 || item[0] != SW_CONTENT_MODEL) {
        return sw_fail(error, SW_MALFORMED, "compiled triangles: they must follow a model");
    }
    *bundle = (sw_bundle){item, bytes + reader.at, item_size, size - reader.at};
    return SW_OK;
}
