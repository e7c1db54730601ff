/* Models, their triangles, the terrain, waters and tiles, for drawing. */
#include <stdlib.h>

#include "client/client.h"
#include "client/replica/clock.h"
#include "content/schema_traits.h"
#include "engines/web/glue/glue.h"
#include "kernel/geometry/collision_mesh.h"
#include "kernel/visual/tile.h"
#include "kernel/water/define.h"

static const sw_world *world(void)
{
    return sw_client_world(sw_web_client);
}

static const sw_field mesh_fields[] = {
    {SW_WORD(sw_trimesh, vertices)},
    {SW_WORD(sw_trimesh, vertex_count)},
    {SW_WORD(sw_trimesh, triangles)},
    {SW_WORD(sw_trimesh, triangle_count)},
};
const sw_schema sw_web_mesh_schema = {SW_SCHEMA(sw_trimesh, mesh_fields)};

static const char *const shape_labels[] = {
    [SW_COLLIDER_BOX] = "box",         [SW_COLLIDER_SPHERE] = "sphere",
    [SW_COLLIDER_CAPSULE] = "capsule", [SW_COLLIDER_CYLINDER] = "cylinder",
    [SW_COLLIDER_CONVEX] = "convex",   NULL};

static const sw_field shape_fields[] = {
    {SW_MEMBER(sw_collider, kind, ENUM), .choices = shape_labels},
    {SW_MEMBER(sw_collider, sensor, BOOL)},
    {SW_MEMBER(sw_collider, at, F32)},
    {SW_MEMBER(sw_collider, rotation, F32)},
    {SW_MEMBER(sw_collider, size, F32)},
    {SW_MEMBER(sw_collider, mesh, STRUCT), .schema = &sw_web_mesh_schema},
};
static const sw_schema shape_schema = {SW_SCHEMA(sw_collider, shape_fields)};

static const sw_field def_fields[] = {
    {SW_MEMBER(sw_model_def, name, NAME)},
    {SW_MEMBER(sw_model_def, artwork, TEXT)},
    {SW_LIST(sw_model_def, geometry.colliders, geometry.collider_count, "shapes", &shape_schema)},
    {SW_FIELD(sw_model_def, geometry.hull, "hull", STRUCT), .schema = &sw_web_mesh_schema},
    {SW_MEMBER(sw_model_def, traits, STRUCT), .schema = &sw_traits_schema},
};
static const sw_schema def_schema = {SW_SCHEMA(sw_model_def, def_fields)};

static const sw_field pontoon_fields[] = {{SW_MEMBER(sw_pontoon, at, F32)},
                                          {SW_MEMBER(sw_pontoon, radius, F32)}};
static const sw_schema pontoon_schema = {SW_SCHEMA(sw_pontoon, pontoon_fields)};

static const sw_field model_fields[] = {
    {SW_MEMBER(sw_model, id, HASH)},
    {SW_MEMBER(sw_model, mass, F64)},
    {SW_MEMBER(sw_model, center_of_mass, F64)},
    {SW_MEMBER(sw_model, min, F32)},
    {SW_MEMBER(sw_model, max, F32)},
    {SW_MEMBER(sw_model, walks, BOOL)},
    {SW_LIST(sw_model, pontoons, pontoon_count, "pontoons", &pontoon_schema)},
    {SW_MEMBER(sw_model, def, OPTION), .schema = &def_schema},
};
const sw_schema sw_web_model_schema = {SW_SCHEMA(sw_model, model_fields)};

/* NULL with an error. */
SW_EXPORT(findModel) const sw_model *js_find_model(const char *name)
{
    const sw_model *model;
    return sw_world_need_model(world(), name, &model, &sw_web_error) == SW_OK ? model : NULL;
}

/* Ask after each update until it is no longer SW_NOT_READY. The mesh lasts until the next call. */
SW_EXPORT(triangles) sw_status js_triangles(const char *id, sw_trimesh *out)
{
    static SW_LIST_OF(uint32_t[3]) corners;
    const sw_model *model = sw_world_model(world(), strtoull(id, NULL, 16));
    if (!model) {
        return sw_fail(&sw_web_error, SW_NOT_FOUND, "the server's world has no model %s", id);
    }
    /* After all that steering needs. */
    if (!sw_meshes_need(&sw_web_client->meshes, model, INFINITY)) {
        return SW_NOT_READY;
    }
    const sw_collision_mesh *mesh = model->mesh ? model->mesh : &(sw_collision_mesh){0};
    if (!SW_LIST_RESERVE(corners, mesh->triangle_count)) {
        return sw_fail_memory(&sw_web_error);
    }
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        memcpy(corners.at[i], mesh->triangles[i].corners, sizeof corners.at[i]);
    }
    *out = (sw_trimesh){mesh->vertices, mesh->vertex_count, corners.at, mesh->triangle_count};
    return SW_OK;
}

static const sw_field terrain_fields[] = {
    {SW_WORD(sw_terrain, columns)},    {SW_WORD(sw_terrain, rows)},
    {SW_MEMBER(sw_terrain, min, F64)}, {SW_MEMBER(sw_terrain, max, F64)},
    {SW_WORD(sw_terrain, full_scale)}, {SW_WORD(sw_terrain, samples)},
};
const sw_schema sw_web_terrain_schema = {SW_SCHEMA(sw_terrain, terrain_fields)};

SW_EXPORT(terrain) const sw_terrain *js_terrain(void)
{
    return sw_world_terrain(world());
}

/* NULL after the last. */
SW_EXPORT(water) const sw_basin_def *js_water(sw_water_id id)
{
    return sw_water_basin(sw_world_water(world()), id);
}

/* The hidden rows are copied whole. */
static const sw_field layer_fields[] = {
    {SW_MEMBER(sw_mesh_tile_layer, water, U32)},
    {SW_MEMBER(sw_mesh_tile_layer, base, F32)},
    {SW_MEMBER(sw_mesh_tile_layer, samples, F32), .hidden = true},
};
const sw_schema sw_web_layer_schema = {SW_SCHEMA(sw_mesh_tile_layer, layer_fields)};

static const sw_field tile_fields[] = {
    {SW_WORD(sw_mesh_tile, layer_count)},
    {SW_MEMBER(sw_mesh_tile, ground, F32), .hidden = true},
    {SW_MEMBER(sw_mesh_tile, layers, STRUCT), .schema = &sw_web_layer_schema, .hidden = true},
};
const sw_schema sw_web_tile_schema = {SW_SCHEMA(sw_mesh_tile, tile_fields)};

SW_EXPORT(tile) sw_status js_tile(double tick, double x, double z, double size, sw_mesh_tile *out)
{
    if (!(isfinite(x) && isfinite(z) && size > 0.0 && isfinite(size))) {
        return sw_fail(&sw_web_error, SW_INVALID,
                       "a tile needs a finite corner, and a size of more than 0");
    }
    sw_mesh_tile_sample(sw_world_water(world()), sw_time_from_ticks(tick), (double[2]){x, z}, size,
                        out);
    return SW_OK;
}
