/* The parts of seaway-read-mesh. It reads one file and exits, so it frees nothing. */
#ifndef SW_IMPORT_MESH_READER_READER_H
#define SW_IMPORT_MESH_READER_READER_H

#include <assimp/scene.h>
#include <jansson.h>

#include "import/mesh/scene_file.h"

/* Takes a point p to axes[0] p.x + axes[1] p.y + axes[2] p.z + origin. */
typedef struct sw_affine {
    sw_v3 axes[3], origin;
} sw_affine;

#define SW_AFFINE_IDENTITY ((sw_affine){.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

/* assimp sees these, and no real file. */
typedef struct sw_memory_file {
    char name[32];
    const uint8_t *bytes;
    size_t size;
    const char *missing; /* why it could not be read, which matters only if assimp asks for it */
} sw_memory_file;

/* A file, made ready for assimp. */
typedef struct sw_scene_source {
    const char *path;
    SW_LIST_OF(sw_memory_file) files; /* the first is the scene */
    json_t *names;     /* from assimp's name for a node to the artist's; NULL if they are one */
    double metres;     /* in a unit */
    sw_affine upright; /* from the file's axes to ours */
    bool root_is_node; /* the root's transform is the artist's, and not assimp's own */
} sw_scene_source;

/* Each checks the first file, and replaces it by one that holds only what gives shape. Materials
 * are what assimp most often stumbles on, and a texture must never fail a mesh. */
sw_status sw_gltf_prepare(sw_scene_source *source, sw_error *error);
sw_status sw_collada_prepare(sw_scene_source *source, sw_error *error);
sw_status sw_fbx_prepare(sw_scene_source *source, sw_error *error);

/* Sets `metres` and `upright` from the imported scene. */
sw_status sw_fbx_read_settings(const struct aiScene *scene, sw_scene_source *source,
                               sw_error *error);

/* Converts a file that is text to UTF-8, with a zero byte after it. */
sw_status sw_memory_file_decode(sw_memory_file *file, sw_error *error);

sw_status sw_scene_import(const sw_scene_source *source, const char *format,
                          const struct aiScene **scene, sw_error *error);

/* The chosen nodes' faces, as triangles in metres with y up. */
sw_status sw_scene_flatten(const struct aiScene *scene, const sw_scene_source *source,
                           const sw_node_choice *choice, sw_mesh *mesh, sw_error *error);

#endif
