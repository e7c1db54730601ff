#include "content/shape/compile.h"

#include "content/shape/colliders.h"
#include "content/shape/hull.h"

/* The stated `hull`, if any, follows the `shapes`. */
static sw_status build_shapes(const sw_geometry_source *source, sw_notes *notes, sw_shape *shapes,
                              sw_error *error)
{
    for (uint32_t i = 0; i < source->shape_count; i++) {
        const sw_status status = sw_shape_build(&source->shapes[i], notes, &shapes[i], error);
        if (status != SW_OK) {
            sw_error_locate(error, "shapes[%u]", i);
            return status;
        }
    }
    if (!source->hull) {
        return SW_OK;
    }
    if (source->hull->sensor || !source->hull->buoyant) {
        return sw_fail(error, SW_INVALID,
                       "hull: always displaces water; `sensor` and `buoyant` belong in `shapes`");
    }
    const sw_status status =
        sw_shape_build(source->hull, notes, &shapes[source->shape_count], error);
    if (status != SW_OK) {
        sw_error_locate(error, "hull");
    }
    return status;
}

/* What a shape is for. The shapes of the first role that a model has give it its mass. */
typedef enum role { STATED_HULL, BUOYANT, SOLID, SENSOR, ROLE_COUNT } role;

static role role_of(const sw_geometry_source *source, const sw_shape_source *shape)
{
    if (shape == source->hull) {
        return STATED_HULL;
    }
    if (shape->sensor) {
        return SENSOR;
    }
    return shape->buoyant ? BUOYANT : SOLID;
}

static sw_status build_hull(const sw_geometry_source *source, const sw_shape *shapes,
                            sw_arena *arena, sw_notes *notes, sw_geometry *geometry,
                            sw_error *error)
{
    sw_shape_set sets[ROLE_COUNT] = {0};
    for (uint32_t i = 0; i < source->shape_count + (source->hull != NULL); i++) {
        sw_shape_set *set = &sets[role_of(source, shapes[i].source)];
        set->items[set->count++] = &shapes[i];
    }
    for (int each = 0; each < ROLE_COUNT; each++) {
        if (sets[each].count > 0) {
            return sw_hull_build(sets[each], each <= BUOYANT, arena, notes, geometry, error);
        }
    }
    return SW_OK;
}

static sw_status build_geometry(const sw_geometry_source *source, const sw_shape *shapes,
                                sw_arena *arena, sw_notes *notes, sw_geometry *geometry,
                                sw_error *error)
{
    /* A model that states only a hull collides as it. */
    const uint32_t colliding = source->shape_count ? source->shape_count : source->hull != NULL;
    SW_TRY(build_hull(source, shapes, arena, notes, geometry, error));
    return sw_colliders_build(shapes, colliding, arena, notes, geometry, error);
}

sw_status sw_geometry_compile(const sw_geometry_source *source, sw_arena *arena, sw_notes *notes,
                              sw_geometry *geometry, sw_error *error)
{
    sw_shape shapes[SW_MAX_COLLIDERS + 1] = {0};
    *geometry = (sw_geometry){.primitive.rotation = {0, 0, 0, 1}};
    sw_status status = build_shapes(source, notes, shapes, error);
    if (status == SW_OK) {
        status = build_geometry(source, shapes, arena, notes, geometry, error);
    }
    for (size_t i = 0; i < SW_COUNT(shapes); i++) {
        sw_shells_free(&shapes[i].shells);
    }
    return status;
}
