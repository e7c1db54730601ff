#include "tests/cross/cross.h"

#include <stdlib.h>

#include "content/file.h"
#include "kernel/bytes.h"
#include "kernel/error.h"

static sw_status read_scene(sw_reader *reader, cross_scene *scene, sw_error *error)
{
    scene->count = (uint32_t)sw_read_uint(reader, 4);
    if (scene->count > CROSS_MOST_BODIES) {
        return sw_fail(error, SW_MALFORMED, "it has over %d bodies", CROSS_MOST_BODIES);
    }
    sw_read_into(reader, scene->bodies, scene->count * sizeof *scene->bodies);
    scene->world = sw_world_create();
    if (!scene->world) {
        return sw_fail_memory(error);
    }
    do {
        const size_t size = (size_t)sw_read_uint(reader, 4);
        const uint8_t *item = sw_read_bytes(reader, size);
        if (reader->failed) {
            return sw_fail(error, SW_MALFORMED, "it is cut short");
        }
        SW_TRY(sw_world_add(scene->world, item, size, error));
    } while (reader->at < reader->size);
    return sw_world_commit(scene->world, error);
}

sw_status cross_open(const char *path, cross_scene *scene, sw_error *error)
{
    uint8_t *bytes;
    size_t size;
    SW_TRY(sw_file_read(path, 1 << 24, &bytes, &size, error));
    const sw_status status = read_scene(&(sw_reader){.bytes = bytes, .size = size}, scene, error);
    free(bytes);
    return sw_locate(status, error, "%s", path);
}
