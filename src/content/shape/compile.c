#include "content/shape/compile.h"

#include <string.h>

#include "content/shape/measure.h"
#include "content/shape/primitive.h"
#include "content/shape/source.h"

static sw_status primitive_of(const sw_shape_source *shape, sw_collider *collider, sw_error *error)
{
    *collider = (sw_collider){.sensor = shape->sensor};
    memcpy(collider->at, shape->at, sizeof collider->at);
    memcpy(collider->rotation, shape->rotation, sizeof collider->rotation);
    if (shape->kind == SW_SHAPE_BOX) {
        sw_v3_storef(sw_v3_scale(sw_v3_loadf(shape->box), 0.5), collider->size);
    } else if (shape->kind == SW_SHAPE_SPHERE) {
        collider->kind = SW_COLLIDER_SPHERE;
        collider->size[0] = shape->sphere;
    } else if (shape->kind == SW_SHAPE_CAPSULE) {
        collider->kind = SW_COLLIDER_CAPSULE;
        collider->size[0] = shape->capsule->radius;
        collider->size[1] = shape->capsule->height / 2.0f - shape->capsule->radius;
    } else if (shape->kind == SW_SHAPE_CYLINDER) {
        collider->kind = SW_COLLIDER_CYLINDER;
        collider->size[0] = shape->cylinder->radius;
        collider->size[1] = shape->cylinder->height / 2.0f;
    } else {
        return sw_fail(error, SW_INVALID, "shapes: only primitives are compiled");
    }
    return SW_OK;
}

sw_status sw_geometry_compile(const sw_geometry_source *source, sw_arena *arena, sw_notes *notes,
                              sw_geometry *geometry, sw_error *error)
{
    (void)notes;
    *geometry = (sw_geometry){.primitive.rotation = {0, 0, 0, 1}};
    geometry->colliders = sw_arena_alloc(arena, source->shape_count, sizeof(sw_collider));
    if (!geometry->colliders) {
        return sw_fail_memory(error);
    }
    for (; geometry->collider_count < source->shape_count; geometry->collider_count++) {
        SW_TRY(primitive_of(&source->shapes[geometry->collider_count],
                            &geometry->colliders[geometry->collider_count], error));
    }
    sw_mesh hull = {0};
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        sw_mesh part = {0};
        (void)sw_collider_mesh(&geometry->colliders[i], &part, error);
        sw_mesh_append(&hull, &part);
        sw_mesh_free(&part);
    }
    const sw_solid solid = sw_mesh_solid(&hull);
    geometry->volume = solid.volume;
    sw_v3_store(solid.centroid, geometry->centroid);
    memcpy(geometry->inertia, solid.inertia, sizeof geometry->inertia);
    geometry->hull_kind = hull.triangle_count ? SW_HULL_MESH : SW_HULL_NONE;
    if (geometry->collider_count == 1 && geometry->colliders[0].kind <= SW_COLLIDER_SPHERE) {
        geometry->primitive = geometry->colliders[0];
        geometry->hull_kind =
            geometry->primitive.kind == SW_COLLIDER_BOX ? SW_HULL_BOX : SW_HULL_SPHERE;
    }
    const sw_status status = sw_mesh_store(&hull, arena, &geometry->hull, error);
    sw_mesh_free(&hull);
    return status;
}
