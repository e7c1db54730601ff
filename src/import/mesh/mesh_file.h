/* Reading OBJ and STL files into triangles, just as they are stated. */
#ifndef SW_IMPORT_MESH_MESH_FILE_H
#define SW_IMPORT_MESH_MESH_FILE_H

#include "content/shape/mesh.h"
#include "import/scanner.h"

/* Each fills an empty mesh, which the caller frees even on failure. */
sw_status sw_mesh_load(const char *path, sw_mesh *mesh, sw_error *error);

/* `name` matters only where the content does not show the format. */
sw_status sw_mesh_parse(const char *name, const uint8_t *bytes, size_t size, sw_mesh *mesh,
                        sw_error *error);

/* The formats, and what they share. */
sw_status sw_obj_read(sw_scanner *text, sw_mesh *mesh, sw_error *error);
sw_status sw_stl_read_text(sw_scanner *text, sw_mesh *mesh, sw_error *error);
sw_status sw_stl_read_binary(const uint8_t *bytes, size_t size, sw_mesh *mesh, sw_error *error);
bool sw_stl_has_binary_size(const uint8_t *bytes, size_t size);
sw_status sw_mesh_scan_vertex(sw_scanner *text, sw_mesh *mesh, sw_error *error);
sw_status sw_mesh_check_limit(uint64_t vertices, uint64_t triangles, sw_error *error);

#endif
