/* The triangles that a model collides as, and the bundle that keeps them beside the model's item.
 * They are no part of that item, so they change neither its ID nor the world's hash, and clients
 * get them only on request. docs/recordings.md specifies the bytes. */
#ifndef SW_CONTENT_TRIANGLES_H
#define SW_CONTENT_TRIANGLES_H

#include "content/arena.h"
#include "kernel/body/geometry.h"
#include "kernel/bounds.h"
#include "kernel/bytes.h"

/* Welding splits a triangle where another's corner lies on its edge, so more may be stored than a
 * model's files may state. */
#define SW_MAX_STORED_TRIANGLES (2 * SW_MAX_MESH_TRIANGLES)

/* Three vertices and three steps between indices for each, and the counts. */
#define SW_MAX_TRIANGLES_BYTES (48ULL * SW_MAX_STORED_TRIANGLES + 16)

/* A bundle's first byte, which no item has. */
#define SW_BUNDLE_KIND 128

typedef struct sw_triangles {
    sw_trimesh mesh;
    uint32_t replaced; /* as in sw_collision_mesh */
} sw_triangles;

/* The two parts of a bundle, as bytes. */
typedef struct sw_bundle {
    const uint8_t *item, *triangles;
    size_t item_size, triangles_size;
} sw_bundle;

void sw_triangles_encode(const sw_triangles *triangles, sw_writer *writer);

/* For untrusted bytes, which must suit the model's `geometry`. */
sw_status sw_triangles_decode(const uint8_t *bytes, size_t size, const sw_geometry *geometry,
                              sw_arena *arena, sw_triangles *triangles, sw_error *error);

/* The same a little at a time: each call of the second reads at most so many vertices and
 * triangles. */
typedef struct sw_triangles_decoder {
    sw_reader reader;
    sw_triangles triangles;
    uint32_t vertices_read, triangles_read;
    bool done;
} sw_triangles_decoder;

sw_status sw_triangles_begin_decoding(sw_triangles_decoder *decoder, const uint8_t *bytes,
                                      size_t size, const sw_geometry *geometry, sw_arena *arena,
                                      sw_error *error);
sw_status sw_triangles_decode_more(sw_triangles_decoder *decoder, uint32_t most, sw_error *error);

/* Writes the item alone if there are no triangles. */
void sw_bundle_write(const sw_bundle *bundle, sw_writer *writer);

/* Points into untrusted bytes. A plain item reads as a bundle with no triangles. */
sw_status sw_bundle_read(const uint8_t *bytes, size_t size, sw_bundle *bundle, sw_error *error);

#endif
