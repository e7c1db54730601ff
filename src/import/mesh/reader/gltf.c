/* glTF 2.0 and GLB. assimp gets the JSON without what only colours or moves the scene, and the
 * buffers under names of ours. What it would misread is refused here. */
#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "content/file.h"
#include "content/names.h"
#include "import/mesh/reader/reader.h"
#include "kernel/bytes.h"

enum { GL_FLOAT = 5126 };

/* Splits a GLB into its JSON, which stays in `file`, and its binary chunk, if it has one. */
static sw_status open_glb(sw_memory_file *file, sw_memory_file *chunk, sw_error *error)
{
    sw_reader glb = {.bytes = file->bytes, .size = file->size, .at = 4};
    const uint64_t version = sw_read_uint(&glb, 4), promised = sw_read_uint(&glb, 4);
    if (!glb.failed && version != 2) {
        return sw_fail(error, SW_INVALID, "this is GLB version %u; export glTF 2.0",
                       (unsigned)version);
    }
    if (promised > glb.size) {
        return sw_fail(error, SW_MALFORMED,
                       "the GLB file is truncated: its header promises %zu bytes, and it holds %zu",
                       (size_t)promised, glb.size);
    }
    sw_memory_file *parts[] = {file, chunk};
    for (size_t i = 0; i < 2 && (i == 0 || glb.at < promised); i++) {
        parts[i]->size = sw_read_uint(&glb, 4);
        sw_read_uint(&glb, 4); /* its type, which its place implies */
        parts[i]->bytes = sw_read_bytes(&glb, parts[i]->size);
    }
    if (glb.failed) {
        return sw_fail(error, SW_MALFORMED,
                       "the GLB file is damaged or truncated: a chunk runs past its end");
    }
    while (file->size > 0 && file->bytes[file->size - 1] == 0) { /* padding, by some writers */
        file->size--;
    }
    return SW_OK;
}

static const char *text_of(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

static bool matches_any(const char *text, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, text, 0) != 0) {
        patterns++;
    }
    return *patterns != NULL;
}

#define ANY_OF(...) ((const char *const[]){__VA_ARGS__, NULL})

static void keep_only(json_t *object, const char *const *patterns)
{
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(object, next, key, value)
    {
        if (!matches_any(key, patterns)) {
            json_object_del(object, key);
        }
    }
}

static sw_status check_version(const json_t *root, sw_error *error)
{
    const char *version = text_of(json_object_get(json_object_get(root, "asset"), "version"));
    if (!version[0]) {
        return sw_fail(error, SW_MALFORMED, "this is JSON, but not glTF: it has no asset.version");
    }
    return version[0] == '2'
               ? SW_OK
               : sw_fail(error, SW_INVALID, "this is glTF %.16s; export glTF 2.0", version);
}

static sw_status refuse_extension(const char *name, sw_error *error)
{
    return sw_fail(error, SW_INVALID,
                   "it needs the extension %.80s, which is not read; export it without that", name);
}

static sw_status check_extensions(const json_t *root, sw_error *error)
{
    size_t i;
    const json_t *name;
    json_array_foreach(json_object_get(root, "extensionsRequired"), i, name)
    {
        if (!matches_any(text_of(name), ANY_OF("KHR_draco_mesh_compression", "*_materials_*",
                                               "*_texture_*", "*_lights_*", "*_techniqu*",
                                               "KHR_animation_*", "KHR_mesh_quantization"))) {
            return refuse_extension(text_of(name), error);
        }
    }
    return SW_OK;
}

static sw_status strip_nodes(json_t *root, json_t *names, sw_error *error)
{
    size_t i;
    json_t *node;
    json_array_foreach(json_object_get(root, "nodes"), i, node)
    {
        if (json_object_get(json_object_get(node, "extensions"), "EXT_mesh_gpu_instancing")) {
            return refuse_extension("EXT_mesh_gpu_instancing", error);
        }
        /* assimp finds a skin's joints by name, so each node gets one of its own. */
        char id[32];
        sprintf(id, "nodes[%zu]", i);
        const char *name = text_of(json_object_get(node, "name"));
        json_object_set_new(names, id, json_string(name[0] ? name : id));
        keep_only(node,
                  ANY_OF("children", "mesh", "skin", "matrix", "translation", "rotation", "scale"));
        json_object_set_new(node, "name", json_string(id));
    }
    return SW_OK;
}

/* assimp would take the bytes of integers for floats. */
static sw_status check_floats(const json_t *root, json_t *attributes, size_t mesh, sw_error *error)
{
    const char *key;
    const json_t *index;
    json_object_foreach(attributes, key, index)
    {
        const json_t *accessor =
            json_array_get(json_object_get(root, "accessors"), (size_t)json_integer_value(index));
        const json_t *type = json_object_get(accessor, "componentType");
        if (key[0] != 'J' && type && json_integer_value(type) != GL_FLOAT) {
            return sw_fail(error, SW_INVALID,
                           "meshes[%zu] has its %.16s as integers (KHR_mesh_quantization), which "
                           "are not read; export it without quantization",
                           mesh, key);
        }
        if (key[0] == 'P' && accessor &&
            strcmp(text_of(json_object_get(accessor, "type")), "VEC3") != 0) {
            return sw_fail(error, SW_MALFORMED, "meshes[%zu] has a POSITION that is no VEC3", mesh);
        }
    }
    return SW_OK;
}

static sw_status strip_meshes(json_t *root, sw_error *error)
{
    const char *const *shaping = ANY_OF("POSITION", "JOINTS_*", "WEIGHTS_*");
    size_t i, k;
    json_t *mesh, *primitive;
    json_array_foreach(json_object_get(root, "meshes"), i, mesh)
    {
        keep_only(mesh, ANY_OF("name", "primitives"));
        json_array_foreach(json_object_get(mesh, "primitives"), k, primitive)
        {
            keep_only(primitive, ANY_OF("attributes", "indices", "mode", "extensions"));
            json_t *extensions = json_object_get(primitive, "extensions");
            json_t *draco = json_object_get(extensions, "KHR_draco_mesh_compression");
            keep_only(extensions, ANY_OF("KHR_draco_mesh_compression"));
            keep_only(json_object_get(draco, "attributes"), shaping);
            keep_only(json_object_get(primitive, "attributes"), shaping);
            SW_TRY(check_floats(root, json_object_get(primitive, "attributes"), i, error));
        }
    }
    return SW_OK;
}

/* A URI's path as a file's name, in place. */
static void unescape(char *uri)
{
    char *to = uri;
    for (const char *at = uri; *at; at++, to++) {
        *to = *at;
        if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            *to = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        *to = (char)(*to == '\\' ? '/' : *to);
    }
    *to = '\0';
}

/* A buffer's bytes become vertices, which clients are sent, so it must not be just any file. */
static bool may_be_buffer(const char *name)
{
    const bool outside = matches_any(name, ANY_OF("/*", "../*", "*/../*", "[A-Za-z]:*", "*://*"));
    return !outside &&
           (sw_path_has_extension(name, "bin") || sw_path_has_extension(name, "glbin") ||
            sw_path_has_extension(name, "glbuf"));
}

/* Files from macOS have their names in NFD. A pipe or a device is never opened. */
static sw_status read_beside(const char *scene, const char *name, size_t room, sw_memory_file *file,
                             sw_error *error)
{
    const char *slash = strrchr(scene, '/');
    char rooms[2][SW_NORMAL_NAME_SIZE], path[8192];
    const char *spellings[] = {sw_name_normalise(name, SW_NFD, rooms[0]),
                               sw_name_normalise(name, SW_NFC, rooms[1]), name};
    struct stat about;
    bool found = false;
    for (size_t i = 0; i < SW_COUNT(spellings) && !found; i++) {
        snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - scene) : 0, scene,
                 spellings[i]);
        found = stat(path, &about) == 0;
    }
    if (!found || !S_ISREG(about.st_mode)) {
        return sw_fail(error, SW_IO, "%s: cannot open it: %s", path,
                       found ? "it is not a plain file" : strerror(errno));
    }
    if ((size_t)about.st_size > room) {
        return sw_fail(error, SW_LIMIT, "%s: it brings the mesh past the limit of %zu MB", path,
                       SW_MAX_MESH_FILE_BYTES >> 20);
    }
    uint8_t *bytes;
    SW_TRY(sw_file_read(path, room, &bytes, &file->size, error));
    file->bytes = bytes;
    return SW_OK;
}

static sw_status read_buffer(const sw_scene_source *source, const json_t *buffer, size_t room,
                             sw_memory_file *file, sw_error *error)
{
    const json_t *uri = json_object_get(buffer, "uri");
    char name[1024] = "the binary chunk";
    if (uri) {
        snprintf(name, sizeof name, "%s", text_of(uri));
        unescape(name);
        if (!may_be_buffer(name)) {
            return sw_fail(error, SW_INVALID,
                           "\"%.200s\" is not read: a buffer must be a .bin file in the mesh's own "
                           "folder, or below it",
                           name);
        }
        SW_TRY(read_beside(source->path, name, room, file, error));
    }
    const json_int_t promised = json_integer_value(json_object_get(buffer, "byteLength"));
    if (promised > (json_int_t)file->size) {
        const bool pointer = file->size > 0 && memmem(file->bytes, file->size, "git-lfs", 7);
        return sw_fail(error, SW_IO, "%s %s: it should hold %lld bytes, and holds %zu", name,
                       pointer ? "is a Git LFS pointer, so run `git lfs pull`" : "is truncated",
                       promised, file->size);
    }
    return SW_OK;
}

/* A buffer that cannot be had may hold only textures, so that is an error only once it is used. */
static sw_status read_buffers(sw_scene_source *source, json_t *root, sw_memory_file chunk,
                              sw_error *error)
{
    size_t room = SW_MAX_MESH_FILE_BYTES - source->files.at[0].size, i;
    json_t *buffer;
    json_array_foreach(json_object_get(root, "buffers"), i, buffer)
    {
        const json_t *uri = json_object_get(buffer, "uri");
        if (strncmp(text_of(uri), "data:", 5) == 0) {
            continue;
        }
        sw_memory_file file = i == 0 && !uri ? chunk : (sw_memory_file){0};
        const sw_status status =
            sw_locate(read_buffer(source, buffer, room, &file, error), error, "buffers[%zu]", i);
        if (status != SW_OK && status != SW_IO) {
            return status;
        }
        room -= file.size < room ? file.size : room;
        file.missing =
            status == SW_OK ? NULL : json_string_value(json_string_nocheck(error->message));
        sprintf(file.name, "%zu.bin", i);
        if (json_object_set_new(buffer, "uri", json_string(file.name)) != 0) {
            return sw_fail(error, SW_MALFORMED, "buffers[%zu] is not an object", i);
        }
        if (!SW_LIST_PUSH(source->files, file)) {
            return sw_fail_memory(error);
        }
    }
    return SW_OK;
}

sw_status sw_gltf_prepare(sw_scene_source *source, sw_error *error)
{
    sw_memory_file json = source->files.at[0], chunk = {0};
    if (json.size >= 4 && memcmp(json.bytes, "glTF", 4) == 0) {
        SW_TRY(open_glb(&json, &chunk, error));
    }
    SW_TRY(sw_memory_file_decode(&json, error));
    json_error_t fault;
    json_t *root = json_loadb((const char *)json.bytes, json.size, JSON_ALLOW_NUL, &fault);
    free((void *)json.bytes);
    if (!root) {
        return sw_fail(error, SW_MALFORMED,
                       "line %d, column %d: the JSON is damaged or truncated: %s", fault.line,
                       fault.column, fault.text);
    }
    source->names = json_object();
    source->root_is_node = true;
    source->files.at[0].size = json.size;
    SW_TRY(check_version(root, error));
    SW_TRY(check_extensions(root, error));
    SW_TRY(strip_nodes(root, source->names, error));
    SW_TRY(strip_meshes(root, error));
    SW_TRY(read_buffers(source, root, chunk, error));
    keep_only(root, ANY_OF("asset", "extensionsUsed", "scene", "scenes", "nodes", "skins", "meshes",
                           "accessors", "bufferViews", "buffers"));
    keep_only(json_object_get(root, "asset"), ANY_OF("version"));
    const char *text = json_dumps(root, JSON_COMPACT);
    json_decref(root);
    if (!text) {
        return sw_fail_memory(error);
    }
    source->files.at[0] = (sw_memory_file){"mesh.gltf", (const uint8_t *)text, strlen(text), NULL};
    return SW_OK;
}
