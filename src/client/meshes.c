#include "client/meshes.h"

#include <stdlib.h>
#include <xxhash.h>

#include "kernel/error.h"
#include "kernel/geometry/collision_mesh.h"
#include "kernel/sort.h"
#include "net/item_stream.h"

/* Few, as the replies share a channel with content and the game's own replies. */
enum { MOST_REQUESTS_OUT = 2 };

/* In one frame. Each takes about a millisecond. */
enum { MOST_DECODED = 20000, MOST_BUILT = 80000 };

#define REQUEST_ID(offset) (1ULL << 63 | (offset))

typedef struct sw_fetched_mesh {
    sw_content_id model;
    sw_collision_mesh *mesh; /* NULL if it has none */
    uint64_t hash;           /* of the bytes that it was built from */
    bool known;              /* from some server */
    bool current;            /* and from this one */
    bool wanted;
    double distance;
} sw_fetched_mesh;

typedef struct sw_mesh_fetch {
    sw_content_id model;
    bool sized; /* a reply has given the next two */
    uint64_t size, hash;
    uint64_t asked; /* the offset of the next request */
    sw_writer bytes;
    XXH3_state_t *hasher;
    /* Once all have come. */
    sw_arena arena;
    sw_triangles_decoder decoder;
    sw_mesh_builder *builder;
} sw_mesh_fetch;

static size_t place_of(const sw_meshes *meshes, sw_content_id model)
{
    return SW_LIST_COUNT_UP_TO(meshes->models, model - 1);
}

static void drop_fetch(sw_meshes *meshes)
{
    if (meshes->fetch) {
        free(meshes->fetch->bytes.bytes);
        XXH3_freeState(meshes->fetch->hasher);
        sw_mesh_builder_destroy(meshes->fetch->builder);
        sw_arena_free(&meshes->fetch->arena);
        free(meshes->fetch);
        meshes->fetch = NULL;
    }
}

void sw_meshes_free(sw_meshes *meshes)
{
    drop_fetch(meshes);
    SW_LIST_EACH (sw_fetched_mesh, each, meshes->models) {
        sw_collision_mesh_destroy(each->mesh);
    }
    free(meshes->models.at);
}

void sw_meshes_join(sw_meshes *meshes, sw_world *world, bool offered, bool new_epoch)
{
    meshes->world = world;
    meshes->offered = offered;
    meshes->requests_out = meshes->wanted_count = 0;
    if (meshes->fetch && offered && !new_epoch && sw_world_model(world, meshes->fetch->model)) {
        meshes->fetch->asked = meshes->fetch->bytes.size;
    } else {
        drop_fetch(meshes);
    }
    size_t kept = 0;
    SW_LIST_EACH (sw_fetched_mesh, each, meshes->models) {
        if (sw_world_lend_mesh(world, each->model, offered ? each->mesh : NULL) && offered) {
            each->current = each->current && !new_epoch;
            each->wanted = false;
            meshes->models.at[kept++] = *each;
        } else {
            sw_collision_mesh_destroy(each->mesh);
        }
    }
    meshes->models.count = kept;
}

/* Only a convex collider stands in for triangles. */
static bool may_have_triangles(const sw_model *model)
{
    const sw_geometry *geometry = &model->def->geometry;
    SW_EACH (const sw_collider, collider, geometry->colliders, geometry->collider_count) {
        if (collider->kind == SW_COLLIDER_CONVEX && !collider->sensor) {
            return true;
        }
    }
    return false;
}

bool sw_meshes_need(sw_meshes *meshes, const sw_model *model, double distance)
{
    if (!meshes->offered || !may_have_triangles(model)) {
        return true;
    }
    const size_t at = place_of(meshes, model->id);
    if (at == meshes->models.count || meshes->models.at[at].model != model->id) {
        if (!SW_LIST_ROOM(meshes->models, 1)) {
            return false;
        }
        memmove(&meshes->models.at[at + 1], &meshes->models.at[at],
                (meshes->models.count++ - at) * sizeof *meshes->models.at);
        meshes->models.at[at] = (sw_fetched_mesh){.model = model->id};
    }
    sw_fetched_mesh *entry = &meshes->models.at[at];
    if (!entry->current) {
        entry->distance = entry->wanted ? sw_min(entry->distance, distance) : distance;
        meshes->wanted_count += !entry->wanted;
        entry->wanted = true;
    }
    return entry->known;
}

static sw_fetched_mesh *entry_in_progress(const sw_meshes *meshes)
{
    return &meshes->models.at[place_of(meshes, meshes->fetch->model)];
}

/* Takes the mesh, which may be the one that the model has, or NULL. */
static void finish(sw_meshes *meshes, sw_collision_mesh *mesh)
{
    sw_fetched_mesh *entry = entry_in_progress(meshes);
    if (mesh != entry->mesh) {
        sw_world_lend_mesh(meshes->world, entry->model, mesh);
        sw_collision_mesh_destroy(entry->mesh);
    }
    meshes->wanted_count -= entry->wanted;
    *entry = (sw_fetched_mesh){entry->model, mesh, meshes->fetch->hash, true, true, false, 0.0};
    drop_fetch(meshes);
}

static sw_status start_nearest(sw_meshes *meshes, sw_error *error)
{
    const sw_fetched_mesh *nearest = NULL;
    SW_LIST_EACH (const sw_fetched_mesh, each, meshes->models) {
        nearest = each->wanted && (!nearest || each->distance < nearest->distance) ? each : nearest;
    }
    if (!nearest) {
        return SW_OK;
    }
    meshes->fetch = calloc(1, sizeof *meshes->fetch);
    if (meshes->fetch) {
        *meshes->fetch = (sw_mesh_fetch){.model = nearest->model, .hasher = XXH3_createState()};
    }
    if (!meshes->fetch || !meshes->fetch->hasher) {
        drop_fetch(meshes);
        return sw_fail_memory(error);
    }
    XXH3_64bits_reset(meshes->fetch->hasher);
    return SW_OK;
}

static sw_status build_more(sw_mesh_fetch *fetch, const sw_model *model, sw_collision_mesh **mesh,
                            sw_error *error)
{
    sw_triangles_decoder *decoder = &fetch->decoder;
    if (!decoder->reader.bytes) {
        if (XXH3_64bits_digest(fetch->hasher) != fetch->hash) {
            return sw_fail(error, SW_MALFORMED, "they do not match their hash");
        }
        SW_TRY(sw_triangles_begin_decoding(decoder, fetch->bytes.bytes, fetch->bytes.size,
                                           &model->def->geometry, &fetch->arena, error));
    }
    if (!decoder->done) {
        return sw_triangles_decode_more(decoder, MOST_DECODED, error);
    }
    if (!fetch->builder) {
        fetch->builder =
            sw_mesh_builder_create(&decoder->triangles.mesh, decoder->triangles.replaced);
    }
    return fetch->builder ? sw_mesh_builder_run(fetch->builder, MOST_BUILT, mesh, error)
                          : sw_fail_memory(error);
}

/* After a failure the model's convex pieces must do, so that joining again does not repeat it. */
static sw_status build(sw_meshes *meshes, sw_error *error)
{
    const sw_model *model = sw_world_model(meshes->world, meshes->fetch->model);
    sw_collision_mesh *mesh = NULL;
    const sw_status status = build_more(meshes->fetch, model, &mesh, error);
    if (mesh || status != SW_OK) {
        finish(meshes, mesh);
    }
    return sw_locate(status, error, "the triangles of \"%s\"", model->def->name);
}

sw_status sw_meshes_update(sw_meshes *meshes, sw_requests *requests, sw_link *link, uint64_t now_ns,
                           sw_writer *scratch, sw_error *error)
{
    if (!meshes->fetch && meshes->wanted_count > 0 && meshes->requests_out == 0) {
        SW_TRY(start_nearest(meshes, error));
    }
    sw_mesh_fetch *fetch = meshes->fetch;
    if (!fetch) {
        return SW_OK;
    }
    if (fetch->sized && fetch->bytes.size == fetch->size) {
        return build(meshes, error);
    }
    if (meshes->requests_out == 0) {
        fetch->asked = fetch->bytes.size; /* after a refusal */
    }
    while (meshes->requests_out < MOST_REQUESTS_OUT &&
           fetch->asked < (fetch->sized ? fetch->size : 1) &&
           sw_requests_spend(requests, link, now_ns, sw_messages_in(SW_BLOCK_BYTES))) {
        SW_TRY(sw_message_write(scratch, REQUEST_ID(fetch->asked),
                                sw_pb_ClientMessage_triangles_tag, sw_pb_TrianglesRequest_fields,
                                &(sw_pb_TrianglesRequest){fetch->model, fetch->asked}, error));
        sw_link_send(link, SW_CHANNEL_CONTROL, (sw_span){scratch->bytes, scratch->size});
        fetch->asked += SW_BLOCK_BYTES;
        meshes->requests_out++;
    }
    return SW_OK;
}

sw_status sw_meshes_take(sw_meshes *meshes, const sw_message *message, sw_error *error)
{
    sw_pb_Triangles reply = sw_pb_Triangles_init_zero;
    SW_TRY(sw_message_decode(message->body, sw_pb_Triangles_fields, &reply, error));
    if (meshes->requests_out == 0) {
        return sw_fail(error, SW_MALFORMED, "the server sent triangles that were not asked for");
    }
    meshes->requests_out--;
    sw_mesh_fetch *fetch = meshes->fetch;
    if (!fetch || message->id != REQUEST_ID(fetch->bytes.size)) {
        return SW_OK; /* the one before it was refused */
    }
    const sw_span data = sw_message_field(message->body, sw_pb_Triangles_data_tag);
    const uint64_t left = reply.size - fetch->bytes.size;
    if (reply.size > SW_MAX_TRIANGLES_BYTES ||
        (fetch->sized && (reply.size != fetch->size || reply.hash != fetch->hash)) ||
        data.size != (left < SW_BLOCK_BYTES ? left : SW_BLOCK_BYTES)) {
        finish(meshes, NULL);
        return sw_fail(error, SW_MALFORMED, "the server's triangles do not add up");
    }
    fetch->sized = true;
    fetch->size = reply.size;
    fetch->hash = reply.hash;
    const sw_fetched_mesh *entry = entry_in_progress(meshes);
    if (reply.size == 0 || (entry->mesh && entry->hash == reply.hash)) {
        finish(meshes, reply.size > 0 ? entry->mesh : NULL);
        return SW_OK;
    }
    sw_write_bytes(&fetch->bytes, data.bytes, data.size);
    XXH3_64bits_update(fetch->hasher, data.bytes, data.size);
    if (fetch->bytes.failed) {
        drop_fetch(meshes);
        return sw_fail_memory(error);
    }
    return SW_OK;
}

/* After any refusal but for pace, the model's convex pieces must do. */
void sw_meshes_refused(sw_meshes *meshes, sw_status status)
{
    if (meshes->requests_out > 0) {
        meshes->requests_out--;
        if (meshes->fetch && status != SW_RATE_LIMITED) {
            finish(meshes, NULL);
        }
    }
}
