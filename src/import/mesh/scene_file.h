/* glTF, FBX and COLLADA files. assimp reads them, and a damaged one can crash it or keep it busy
 * for good, so it runs in a process of its own: reader/ is that program.
 *
 * Its arguments are SW_READER_PROTOCOL, the format, the file's path, "stated-up" or "ignore-up",
 * and then names of nodes, each after "+" to pick it or "-" to leave it out. Its standard input is
 * the file. It replies with a status in one byte, followed by the error's message or else by the
 * counts of vertices and triangles and the two arrays of an sw_mesh. */
#ifndef SW_IMPORT_MESH_SCENE_FILE_H
#define SW_IMPORT_MESH_SCENE_FILE_H

#include "import/mesh/mesh_file.h"

#define SW_READER_NAME "seaway-read-mesh"
#define SW_READER_PROTOCOL "1"

/* "glTF", "FBX" or "COLLADA", or NULL for any other file. */
const char *sw_scene_format(const char *path, const uint8_t *bytes, size_t size);

sw_status sw_scene_read(const char *path, const uint8_t *bytes, size_t size,
                        const sw_mesh_options *options, sw_mesh *mesh, sw_error *error);

/* A reply is no more trusted than the file that it came from. */
sw_status sw_scene_decode_reply(const uint8_t *bytes, size_t size, sw_mesh *mesh, sw_error *error);

#endif
