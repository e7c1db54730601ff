/* A node for each body in view. Making or adding a node runs the game's scripts, which may free any
 * other, so a node is looked up in its entry again after each such call. */
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

#include "kernel/prefetch.h"
#include "nodes/body.h"

typedef struct sw_body_entry {
    sw_body_id id;
    sw_body_node *node; /* NULL if a script has freed it */
    uint64_t frame;     /* the last that saw it */
    uint64_t epoch;     /* a server that has started afresh gives the same IDs to other bodies */
    sw_content_id model;
    const void *objects[2]; /* of its node and scene, only to prefetch: they may be gone */
    UT_hash_handle hh;
} sw_body_entry;

static sw_body_entry *find_entry(const sw_client_node *node, sw_body_id id)
{
    sw_body_entry *entry;
    HASH_FIND(hh, node->bodies, &id, sizeof id, entry);
    return entry;
}

sw_body_node *sw_bodies_find(const sw_client_node *node, sw_body_id id)
{
    const sw_body_entry *entry = find_entry(node, id);
    return entry ? entry->node : NULL;
}

/* The one call that a frame makes for each body, so it goes by its hash, unchanged since 4.0. */
static void set_transform(const sw_body_node *body, sw_v3 shift)
{
    const sw_drawn_body *drawn = &body->drawn;
    static GDExtensionMethodBindPtr method;
    if (!method) {
        method = gd.classdb_get_method_bind(GD_RAW_NAME("Node3D"), GD_RAW_NAME("set_transform"),
                                            2952846383);
    }
    const float x = drawn->rotation[0], y = drawn->rotation[1], z = drawn->rotation[2],
                w = drawn->rotation[3];
    const float s = 2 / (x * x + y * y + z * z + w * w);
    const float transform[4][3] = {
        {1 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y)},
        {s * (x * y + w * z), 1 - s * (x * x + z * z), s * (y * z - w * x)},
        {s * (x * z - w * y), s * (y * z + w * x), 1 - s * (x * x + y * y)},
        {(float)(drawn->position[0] - shift.x), (float)drawn->position[1],
         (float)(drawn->position[2] - shift.z)}};
    gd.object_method_bind_ptrcall(method, body->instance.object,
                                  (GDExtensionConstTypePtr[]){transform}, NULL);
}

static void place(sw_body_node *body, const sw_drawn_body *drawn)
{
    const bool moved = memcmp(body->drawn.position, drawn->position, sizeof drawn->position) != 0 ||
                       memcmp(body->drawn.rotation, drawn->rotation, sizeof drawn->rotation) != 0;
    body->drawn = *drawn;
    body->drawn.body.name = NULL;
    if (moved && body->instance.object) {
        set_transform(body, body->owner->shift);
    }
}

void sw_bodies_place_again(const sw_client_node *node)
{
    for (const sw_body_entry *entry = node->bodies; entry; entry = entry->hh.next) {
        if (entry->node && entry->node->instance.object) {
            set_transform(entry->node, node->shift);
        }
    }
}

void sw_bodies_detach(sw_body_node *body)
{
    if (body->owner) {
        sw_body_node_release(body);
        find_entry(body->owner, body->drawn.body.id)->node = NULL;
        body->owner = NULL;
    }
}

static void remove_node(sw_client_node *node, sw_body_node *body)
{
    if (body) {
        sw_bodies_detach(body);
        gd_emit(node->instance.object, "body_vanished", gd_self(body));
        gd_emit(body->instance.object, "vanished");
        gd_call(gd_self(body), "queue_free");
    }
}

static void remove_unseen(sw_client_node *node)
{
    for (sw_body_entry *entry = node->bodies, *next; entry; entry = next) {
        next = entry->hh.next;
        if (entry->frame != node->frame) {
            remove_node(node, entry->node);
            HASH_DEL(node->bodies, entry); // NOLINT(clang-analyzer-unix.Malloc): it misreads uthash
            free(entry);
        }
    }
}

void sw_bodies_clear(sw_client_node *node)
{
    node->frame++;
    remove_unseen(node);
    sw_scenes_forget(node);
    sw_shapes_clear(&node->shapes);
}

static void describe(sw_body_node *body, const sw_drawn_body *drawn, const sw_model *model)
{
    gd_keep(&body->body_name, gd_text(drawn->body.name));
    gd_keep(&body->model, gd_text(model->def->name));
    gd_keep(&body->artwork, gd_text(model->def->artwork ? model->def->artwork : ""));
    place(body, drawn);
}

/* What a body is to be drawn by. */
typedef struct look {
    gd_value resource, scene;
} look;

static void dress(sw_body_node *body, look with)
{
    const gd_value object = gd_self(body), old = body->scene;
    gd_keep(&body->resource, with.resource);
    gd_keep(&body->scene, with.scene);
    if (gd_to_object(old)) {
        gd_call(old, "queue_free");
    }
    if (gd_to_object(with.scene) && !gd_equal(with.scene, object)) {
        gd_call(object, "add_child", with.scene);
    }
}

static void add_node(sw_client_node *node, sw_body_entry *entry, const sw_drawn_body *drawn,
                     const sw_model *model, look with)
{
    sw_body_node *body = gd_instance_of(with.scene, &sw_body_class);
    body = body ? body : gd_instance_of(gd_new(sw_body_class.name), &sw_body_class);
    if (!body) {
        return;
    }
    const gd_value object = gd_self(body);
    entry->node = body;
    body->owner = node;
    entry->objects[0] = body->instance.object;
    entry->objects[1] = gd_to_object(with.scene);
    describe(body, drawn, model);
    gd_call(object, "set_name",
            drawn->body.name[0]
                ? body->body_name
                : gd_format("%s_%llu", model->def->name, (unsigned long long)entry->id));
    dress(body, with);
    gd_call(gd_self(node), "add_child", object);
    if (entry->node) {
        gd_emit(node->instance.object, "body_appeared", object);
    }
}

/* For a body that is new, or whose model or scene may have changed. Its node stays, with whatever
 * the game has hung on it, unless the old scene or the new one is itself a SeawayBody. */
static void refresh(sw_client_node *node, sw_body_entry *entry, const sw_drawn_body *drawn)
{
    const sw_model *model = sw_world_model(sw_client_world(node->client), drawn->body.state.model);
    const bool remodelled = entry->model != model->id;
    entry->model = model->id;
    entry->epoch = node->connection.epoch;
    look with = {.resource = sw_scenes_choose(node, model)};

    sw_body_node *body = entry->node;
    const bool same_body = body && gd_equal(body->body_name, gd_text(drawn->body.name));
    const bool same_look = same_body && gd_equal(body->resource, with.resource);
    if (!same_look) {
        with.scene = sw_scenes_instantiate(with.resource);
        body = entry->node;
    }
    if (body && same_body &&
        (same_look ||
         !(gd_instance_of(with.scene, &sw_body_class) || gd_equal(body->scene, gd_self(body))))) {
        describe(body, drawn, model);
        if (remodelled) {
            sw_body_node_forget_channels(body);
            gd_emit(body->instance.object, "model_changed");
        }
        if (!same_look) {
            dress(body, with);
        }
        return;
    }
    if (body) {
        const gd_value old = gd_self(body);
        remove_node(node, body);
        gd_call(old, "set_name", gd_format("gone_%llu", (unsigned long long)entry->id));
    }
    add_node(node, entry, drawn, model, with);
}

static sw_body_entry *add_entry(sw_client_node *node, sw_body_id id)
{
    sw_body_entry *entry = calloc(1, sizeof *entry);
    if (entry) {
        entry->id = id;
        HASH_ADD(hh, node->bodies, id, sizeof id, entry);
    }
    return entry;
}

/* Placing a body is mostly waiting for memory that the rest of the frame has pushed out of the
 * cache. So while one is placed, the entries and nodes of the next few are fetched. */
static inline __attribute__((always_inline)) void prefetch(const sw_body_entry *next)
{
    enum { NODE_3D_SIZE = 1024 }; /* about */
    const sw_body_entry *second = next ? next->hh.next : NULL;
    if (second && second->hh.next) {
        sw_prefetch(second->hh.next, 0, sizeof *second);
    }
    if (second && second->node) {
        sw_prefetch(second->node, 0, offsetof(sw_body_node, body_name));
        sw_prefetch(second->objects[0], 0, NODE_3D_SIZE);
        sw_prefetch(second->objects[1], 0, NODE_3D_SIZE);
    }
}

/* Bodies mostly come in the order that they were added in, which saves looking for them. Returns
 * how many are in view. */
static size_t place_all(sw_client_node *node, const sw_replica *replica)
{
    size_t count = 0;
    sw_body_entry *next = node->bodies;
    sw_drawn_body drawn;
    for (size_t cursor = 0; sw_replica_next_body(replica, &cursor, &drawn);) {
        const sw_body_id id = drawn.body.id;
        sw_body_entry *entry = next && next->id == id ? next : find_entry(node, id);
        entry = entry ? entry : add_entry(node, id);
        if (!entry) {
            continue; /* for want of memory, until the next frame */
        }
        next = entry->hh.next;
        prefetch(next);
        count++;
        entry->frame = node->frame;
        if (entry->model != drawn.body.state.model || entry->epoch != node->connection.epoch ||
            node->scenes_changed) {
            (void)SW_LIST_PUSH(node->changed_bodies, id);
        }
        if (entry->node) {
            if (drawn.flags & SW_DRAWN_TELEPORTED) {
                gd_emit(entry->node->instance.object, "teleported");
            }
            place(entry->node, &drawn);
        }
    }
    return count;
}

void sw_bodies_update(sw_client_node *node)
{
    const sw_replica *replica = sw_client_replica(node->client);
    node->frame++;
    node->changed_bodies.count = 0;
    sw_shapes_update(&node->shapes, node->client);
    if (place_all(node, replica) < HASH_COUNT(node->bodies)) {
        remove_unseen(node);
    }
    node->scenes_changed = false;
    SW_LIST_EACH (const sw_body_id, id, node->changed_bodies) {
        sw_drawn_body drawn;
        if (node->instance.object && !node->outdated && sw_replica_body(replica, *id, &drawn)) {
            refresh(node, find_entry(node, *id), &drawn);
        }
    }
}

gd_value sw_bodies_list(const sw_client_node *node)
{
    const gd_value list = gd_array_of(sw_body_class.name);
    for (const sw_body_entry *entry = node->bodies; entry; entry = entry->hh.next) {
        if (entry->node) {
            gd_call(list, "append", gd_self(entry->node));
        }
    }
    return list;
}

sw_body_node *sw_bodies_named(const sw_client_node *node, gd_value name)
{
    return node->client ? sw_bodies_find(node, sw_replica_find_body(sw_client_replica(node->client),
                                                                    GD_TEXT(name)))
                        : NULL;
}
