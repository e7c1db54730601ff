#include "server/cluster/founding.h"

#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#include "server/cluster/state.h"

#define WORLD_KEY sw_holder_key_of(SW_HOLDER_WORLD, 0)

static uint64_t identify(const sw_world *world)
{
    const sw_scene *scene = sw_world_scene(world);
    uint64_t hash = sw_key_mix(sw_world_hash(world, sw_world_item_count(world)),
                               scene->joint_count + scene->values.digest);
    SW_EACH (const sw_scene_body, body, scene->bodies, scene->body_count) {
        const sw_spawn *spawn = &body->spawn;
        hash = XXH3_64bits_withSeed(spawn->model, strlen(spawn->model), hash);
        hash = XXH3_64bits_withSeed(spawn->name, strlen(spawn->name), hash);
        hash = XXH3_64bits_withSeed(spawn->position, sizeof spawn->position, hash);
    }
    return hash;
}

static sw_status copy_script(sw_script *to, const sw_script *from, sw_error *error)
{
    return from->path ? sw_script_set(to, from->path, from->text, from->size, error) : SW_OK;
}

sw_status sw_founding_start(sw_founding *founding, sw_world *file, const char *path,
                            sw_error *error)
{
    const char *slash = strrchr(path, '/');
    founding->file = file;
    founding->file_identity = identify(file);
    snprintf(founding->file_name, sizeof founding->file_name, "%s", slash ? slash + 1 : path);
    return copy_script(&founding->script, sw_world_script(file), error);
}

void sw_founding_free(sw_founding *founding)
{
    sw_world_destroy(founding->file);
    sw_script_free(&founding->script);
    free(founding->entry.bytes);
}

static void write_part(sw_writer *entry, sw_writer *part)
{
    sw_write_span(entry, sw_span_of(part));
    entry->failed |= part->failed;
    part->size = 0;
}

sw_status sw_founding_write(sw_founding *founding, const sw_sim_def *def, sw_writer *entry,
                            sw_error *error)
{
    if (!founding->file) {
        return sw_fail(error, SW_MALFORMED, "the cluster's log has lost its first entry");
    }
    sw_world *file = founding->file;
    founding->file = NULL;
    sw_sim *sim = NULL;
    SW_TRY(sw_sim_create(file, def, &sim, error));
    sw_write_uint(entry, sw_random_id(), 8);
    sw_write_uint(entry, founding->file_identity, 8);
    sw_write_text(entry, founding->file_name);
    sw_write_varint(entry, sw_sim_tick(sim));
    sw_writer part = {0};
    for (size_t i = 0; i < sw_world_item_count(file); i++) {
        const sw_item *item = sw_world_item(file, i);
        sw_write_span(&part, (sw_span){item->bundle, item->bundle_size});
    }
    write_part(entry, &part);
    sw_holder_write(sw_values_holder(sw_sim_values(sim), WORLD_KEY), &part);
    write_part(entry, &part);
    sw_sim_save(sim, &part);
    write_part(entry, &part);
    free(part.bytes);
    sw_sim_destroy(sim);
    return SW_OK;
}

/* A file that has been edited keeps its name. One with another name as well is a mistake, and its
 * rules could do harm. */
sw_status sw_founding_read(sw_founding *founding, const char *founder, sw_span entry,
                           sw_error *error)
{
    sw_world_destroy(founding->file);
    founding->file = NULL;
    if (entry.size > 0) {
        sw_write_bytes(&founding->entry, entry.bytes, entry.size);
    }
    if (founding->entry.failed) {
        return sw_fail_memory(error);
    }
    sw_reader reader = sw_reader_of(sw_span_of(&founding->entry));
    const uint64_t id = sw_read_uint(&reader, 8);
    founding->file_differs = sw_read_uint(&reader, 8) != founding->file_identity;
    char name[sizeof founding->file_name];
    sw_read_text(&reader, name, sizeof name);
    founding->tick = sw_read_varint(&reader);
    founding->items = sw_read_span(&reader);
    founding->values = sw_read_span(&reader);
    founding->state = sw_read_span(&reader);
    if (reader.failed || id == 0 || founding->items.size == 0 || founding->tick >= SW_MAX_TICK) {
        return sw_fail(error, SW_MALFORMED, "the first entry of the cluster's log is damaged");
    }
    if (founding->file_differs && strcmp(name, founding->file_name) != 0) {
        return sw_fail(error, SW_INVALID,
                       "the cluster has a different world: node \"%s\" began it with \"%s\", and "
                       "this node has \"%s\"; give it that file, or start a new cluster under "
                       "another --cluster-name",
                       founder, name, founding->file_name);
    }
    founding->id = id;
    return SW_OK;
}

static sw_status fill(const sw_founding *founding, sw_world *world, sw_error *error)
{
    sw_reader items = sw_reader_of(founding->items), values = sw_reader_of(founding->values);
    while (items.at < items.size) {
        const sw_span item = sw_read_span(&items);
        SW_TRY(item.size > 0 ? sw_world_add(world, item.bytes, item.size, error)
                             : sw_fail_damaged(&items, error));
    }
    SW_TRY(sw_holder_check(WORLD_KEY, &values, error));
    SW_TRY(values.failed ? sw_fail_damaged(&values, error) : SW_OK);
    SW_TRY(sw_holder_replace(&sw_world_edit_scene(world)->values, WORLD_KEY,
                             sw_reader_of(founding->values), error));
    return copy_script(sw_world_script(world), &founding->script, error);
}

sw_status sw_founding_make_world(const sw_founding *founding, sw_world **world, sw_error *error)
{
    sw_world *made = sw_world_create();
    const sw_status status = made ? fill(founding, made, error) : sw_fail_memory(error);
    if (status != SW_OK) {
        sw_world_destroy(made);
        return sw_locate(status, error, "the world in the cluster's log");
    }
    *world = made;
    return SW_OK;
}
