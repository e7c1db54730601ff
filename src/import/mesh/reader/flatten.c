/* A scene's tree of nodes as one mesh. Transforms are multiplied in double precision. */
#include <stdlib.h>
#include <string.h>

#include "import/mesh/reader/reader.h"
#include "import/shape/fill.h"

typedef struct placed_node {
    const struct aiNode *node;
    sw_affine world;
    bool taken;
} placed_node;

/* One of an aiMesh's vertices, for one node. */
typedef struct vertex {
    sw_v3 skinned; /* the sum over its bones, by weight */
    double weight;
    uint32_t index; /* 1 + its place in the mesh, once a face has used it */
} vertex;

typedef struct flattener {
    const struct aiScene *scene;
    const sw_scene_source *source;
    sw_node_filter filter;
    SW_LIST_OF(placed_node) nodes;
    json_t *by_name; /* from assimp's name for a node to its index */
    SW_LIST_OF(vertex) vertices;
    SW_LIST_OF(uint32_t) ring;
    sw_mesh *mesh;
} flattener;

static sw_v3 turn(const sw_affine *map, sw_v3 v)
{
    return sw_v3_add(sw_v3_add(sw_v3_scale(map->axes[0], v.x), sw_v3_scale(map->axes[1], v.y)),
                     sw_v3_scale(map->axes[2], v.z));
}

static sw_v3 place(const sw_affine *map, struct aiVector3D p)
{
    return sw_v3_add(turn(map, (sw_v3){p.x, p.y, p.z}), map->origin);
}

static sw_affine compose(const sw_affine *outer, const struct aiMatrix4x4 *m)
{
    return (sw_affine){{turn(outer, (sw_v3){m->a1, m->b1, m->c1}),
                        turn(outer, (sw_v3){m->a2, m->b2, m->c2}),
                        turn(outer, (sw_v3){m->a3, m->b3, m->c3})},
                       place(outer, (struct aiVector3D){m->a4, m->b4, m->c4})};
}

static bool mirrors(const sw_affine *map)
{
    return sw_v3_dot(sw_v3_cross(map->axes[0], map->axes[1]), map->axes[2]) < 0.0;
}

/* Empty for the nodes that assimp adds: a root, and the steps of an FBX pivot. */
static const char *name_of(const flattener *self, const struct aiNode *node)
{
    const char *name = node->mName.data;
    if (self->source->names) {
        name = json_string_value(json_object_get(self->source->names, name));
    } else if (node == self->scene->mRootNode || strstr(name, "$AssimpFbx$")) {
        name = NULL;
    }
    return name ? name : "";
}

/* Lists a node and all below it. Gives whether any of them has a mesh. */
static bool place_nodes(flattener *self, const struct aiNode *node, sw_affine world, unsigned bits)
{
    bits |= sw_node_filter_match(&self->filter, name_of(self, node));
    if (node != self->scene->mRootNode || self->source->root_is_node) {
        world = compose(&world, &node->mTransformation);
    }
    json_object_set_new_nocheck(self->by_name, node->mName.data,
                                json_integer((json_int_t)self->nodes.count));
    const placed_node placed = {node, world, sw_node_filter_takes(&self->filter, bits)};
    self->mesh->failed |= !SW_LIST_PUSH(self->nodes, placed);
    bool has_mesh = node->mNumMeshes > 0;
    for (unsigned i = 0; i < node->mNumChildren && !self->mesh->failed; i++) {
        has_mesh |= place_nodes(self, node->mChildren[i], world, bits);
    }
    if (has_mesh) {
        sw_node_filter_list(&self->filter, name_of(self, node));
    }
    return has_mesh;
}

/* A skinned vertex follows its bones, as they are posed in the file, and not its mesh's node. */
static sw_status skin(flattener *self, const struct aiMesh *part, bool *mirrored, sw_error *error)
{
    for (unsigned b = 0; b < part->mNumBones; b++) {
        const struct aiBone *bone = part->mBones[b];
        const json_t *index = json_object_get(self->by_name, bone->mName.data);
        if (!index) {
            continue; /* the skeleton was not exported */
        }
        const sw_affine map =
            compose(&self->nodes.at[json_integer_value(index)].world, &bone->mOffsetMatrix);
        SW_EACH (const struct aiVertexWeight, pull, bone->mWeights, bone->mNumWeights) {
            if (pull->mVertexId >= part->mNumVertices) {
                return sw_fail(error, SW_MALFORMED, "a bone names a vertex that is not there");
            }
            if (pull->mWeight > 0) {
                vertex *v = &self->vertices.at[pull->mVertexId];
                const sw_v3 at = place(&map, part->mVertices[pull->mVertexId]);
                v->skinned = sw_v3_add(v->skinned, sw_v3_scale(at, pull->mWeight));
                v->weight += pull->mWeight;
                *mirrored = mirrors(&map);
            }
        }
    }
    return SW_OK;
}

static sw_status add_corner(flattener *self, const struct aiMesh *part, const sw_affine *world,
                            unsigned corner, sw_error *error)
{
    if (corner >= part->mNumVertices) {
        return sw_fail(error, SW_MALFORMED, "a face names vertex %u of %u", corner,
                       part->mNumVertices);
    }
    vertex *v = &self->vertices.at[corner];
    if (v->index == 0) {
        const sw_v3 at = v->weight > 0 ? sw_v3_scale(v->skinned, 1.0 / v->weight)
                                       : place(world, part->mVertices[corner]);
        if (!sw_mesh_point_is_finite(at)) {
            return sw_fail(error, SW_MALFORMED, "a coordinate or a transform is not finite");
        }
        v->index = 1 + sw_mesh_add_vertex(self->mesh, at);
    }
    return SW_LIST_PUSH(self->ring, v->index - 1) ? SW_OK : sw_fail_memory(error);
}

static sw_status add_part(flattener *self, const struct aiMesh *part, const sw_affine *world,
                          sw_error *error)
{
    sw_mesh *mesh = self->mesh;
    if (part->mNumVertices == 0 || !part->mVertices) {
        return SW_OK;
    }
    if (!SW_LIST_RESIZE(self->vertices, part->mNumVertices)) {
        return sw_fail_memory(error);
    }
    memset(self->vertices.at, 0, self->vertices.count * sizeof(vertex));
    bool mirrored = mirrors(world);
    SW_TRY(skin(self, part, &mirrored, error));
    const uint32_t first = mesh->triangle_count;
    SW_EACH (const struct aiFace, face, part->mFaces, part->mNumFaces) {
        if (face->mNumIndices < 3) {
            continue; /* a point or a line */
        }
        SW_TRY(
            sw_mesh_check_limit(0, (uint64_t)mesh->triangle_count + face->mNumIndices - 2, error));
        self->ring.count = 0;
        for (unsigned k = 0; k < face->mNumIndices; k++) {
            SW_TRY(add_corner(self, part, world, face->mIndices[k], error));
        }
        sw_mesh_fill_ring(mesh, self->ring.at, self->ring.count);
    }
    for (uint32_t t = first; mirrored && t < mesh->triangle_count; t++) {
        sw_mesh_flip_triangle(mesh, t);
    }
    return sw_mesh_status(mesh, error);
}

static sw_status add_node(flattener *self, const placed_node *placed, sw_error *error)
{
    const struct aiNode *node = placed->node;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const sw_status status =
            node->mMeshes[i] < self->scene->mNumMeshes
                ? add_part(self, self->scene->mMeshes[node->mMeshes[i]], &placed->world, error)
                : sw_fail(error, SW_MALFORMED, "it names a mesh that is not there");
        if (status == SW_LIMIT) {
            return sw_fail(error, status, "%s, or choose a part of it with `nodes`",
                           error->message);
        }
        SW_TRY(sw_locate(status, error, "node \"%.80s\"", name_of(self, node)));
    }
    return SW_OK;
}

sw_status sw_scene_flatten(const struct aiScene *scene, const sw_scene_source *source,
                           const sw_node_choice *choice, sw_mesh *mesh, sw_error *error)
{
    static flattener self;
    self = (flattener){scene, source, {.choice = *choice}, .by_name = json_object(), .mesh = mesh};
    sw_affine root = source->upright;
    for (int axis = 0; axis < 3; axis++) {
        root.axes[axis] = sw_v3_scale(root.axes[axis], source->metres);
    }
    if (scene->mRootNode) {
        place_nodes(&self, scene->mRootNode, root, 0);
    }
    SW_TRY(sw_mesh_status(mesh, error));
    SW_TRY(sw_node_filter_check(&self.filter, true, error));
    SW_LIST_EACH (const placed_node, placed, self.nodes) {
        if (placed->taken) {
            SW_TRY(add_node(&self, placed, error));
        }
    }
    return sw_node_filter_check(&self.filter, mesh->triangle_count > 0, error);
}
