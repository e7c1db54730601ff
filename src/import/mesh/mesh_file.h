/* Reading mesh files into triangles. */
#ifndef SW_IMPORT_MESH_MESH_FILE_H
#define SW_IMPORT_MESH_MESH_FILE_H

#include "content/shape/mesh.h"
#include "import/mesh/nodes.h"
#include "import/scanner.h"

/* Holds the most triangles as text at full precision. */
#define SW_MAX_MESH_FILE_BYTES ((size_t)512 << 20)

typedef struct sw_mesh_options {
    sw_node_choice nodes;
    bool ignore_up; /* keeps the file's own axes, whichever it says is up */
} sw_mesh_options;

/* Each fills an empty mesh, which the caller frees even on failure. */
sw_status sw_mesh_load(const char *path, const sw_mesh_options *options, sw_mesh *mesh,
                       sw_error *error);

/* `name` gives the format where the content does not, and the folder of a glTF file's buffers.
 * `options` may be NULL. */
sw_status sw_mesh_parse(const char *name, const uint8_t *bytes, size_t size,
                        const sw_mesh_options *options, sw_mesh *mesh, sw_error *error);

/* The formats, and what they share. */
sw_status sw_obj_read(sw_scanner *text, const sw_node_choice *choice, sw_mesh *mesh,
                      sw_error *error);
sw_status sw_stl_read_text(sw_scanner *text, sw_mesh *mesh, sw_error *error);
sw_status sw_stl_read_binary(const uint8_t *bytes, size_t size, sw_mesh *mesh, sw_error *error);
bool sw_stl_has_binary_size(const uint8_t *bytes, size_t size);
sw_status sw_mesh_scan_vertex(sw_scanner *text, sw_mesh *mesh, sw_error *error);
sw_status sw_mesh_check_limit(uint64_t vertices, uint64_t triangles, sw_error *error);

/* Small enough for a float, too. */
static inline bool sw_mesh_point_is_finite(sw_v3 point)
{
    return fabs(point.x) <= 1e30 && fabs(point.y) <= 1e30 && fabs(point.z) <= 1e30;
}

#endif
