#include "import/shape/compile.h"

#include "import/shape/colliders.h"
#include "import/shape/hull.h"

/* A model's shapes, with the stated `hull`, if any, last. */
typedef struct compiler {
    const sw_geometry_source *source;
    sw_shape shapes[SW_MAX_COLLIDERS + 1];
    uint32_t count;
    uint32_t colliding; /* the first so many; a model that states only a hull collides as it */
    sw_arena *arena;
    sw_notes *notes;
} compiler;

static sw_status name_key(const compiler *self, uint32_t index, sw_status status, sw_error *error)
{
    return index < self->source->shape_count ? sw_locate(status, error, "shapes[%u]", index)
                                             : sw_locate(status, error, "hull");
}

static sw_status check_triangle_count(size_t count, size_t limit, sw_error *error)
{
    if (count > limit) {
        return sw_fail(error, SW_LIMIT,
                       "this brings the model to %zu triangles that collide, past the limit of "
                       "1,000,000; export coarser meshes, or split it into several models",
                       count);
    }
    return SW_OK;
}

/* Every file is read before any is worked on, so that too many triangles are refused quickly. */
static sw_status read_shapes(compiler *self, sw_error *error)
{
    const sw_geometry_source *source = self->source;
    if (source->hull && (source->hull->sensor || !source->hull->buoyant)) {
        return sw_fail(error, SW_INVALID,
                       "hull: always displaces water; `sensor` and `buoyant` belong in `shapes`");
    }
    size_t triangles = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        const sw_shape_source *stated = i < source->shape_count ? &source->shapes[i] : source->hull;
        sw_shape *shape = &self->shapes[i];
        SW_TRY(name_key(self, i, sw_shape_read(stated, shape, error), error));
        shape->collides_as_drawn =
            i < self->colliding && stated->kind == SW_SHAPE_MESH && !stated->sensor;
        triangles += shape->collides_as_drawn ? shape->shells.original.triangle_count : 0;
        SW_TRY(name_key(self, i, check_triangle_count(triangles, SW_MAX_MESH_TRIANGLES, error),
                        error));
    }
    return SW_OK;
}

/* Level geometry need not be a solid that can float. A `hull` must be. */
static bool may_become_surface(const compiler *self, const sw_shape *shape)
{
    return shape->collides_as_drawn && !shape->is_surface && shape->source != self->source->hull;
}

static sw_status build_shape(compiler *self, sw_shape *shape, sw_error *error)
{
    sw_error cause;
    const size_t warnings = self->notes->warnings.count;
    const sw_status status = sw_shape_build(shape, self->notes, &cause);
    if (status == SW_OK) {
        return SW_OK;
    }
    if (status != SW_NO_MEMORY && may_become_surface(self, shape)) {
        sw_notes_drop(self->notes, warnings, self->notes->warnings.count);
        return sw_shape_make_surface(shape, cause.message, self->notes, error);
    }
    const char *path = sw_shape_path(shape->source);
    return sw_fail(error, status, "%s%s%s", path ? path : "", path ? ": " : "", cause.message);
}

/* What a shape is for. The shapes of the first role that a model has give it its mass. */
typedef enum role { STATED_HULL, BUOYANT, SOLID, SENSOR, ROLE_COUNT } role;

static role role_of(const sw_geometry_source *source, const sw_shape *shape)
{
    if (shape->source == source->hull) {
        return STATED_HULL;
    }
    if (shape->source->sensor) {
        return SENSOR;
    }
    return shape->source->buoyant && !shape->is_surface ? BUOYANT : SOLID;
}

static sw_status build_hull(const compiler *self, sw_geometry *geometry, sw_error *error)
{
    sw_shape_set sets[ROLE_COUNT] = {0};
    for (uint32_t i = 0; i < self->count; i++) {
        sw_shape_set *set = &sets[role_of(self->source, &self->shapes[i])];
        set->items[set->count++] = &self->shapes[i];
    }
    for (int each = 0; each < ROLE_COUNT; each++) {
        if (sets[each].count > 0) {
            return sw_hull_build(sets[each], each <= BUOYANT, self->arena, self->notes, geometry,
                                 error);
        }
    }
    return SW_OK;
}

static sw_status build_geometry(compiler *self, sw_geometry *geometry, uint32_t *replaced,
                                sw_error *error)
{
    *geometry = (sw_geometry){.primitive.rotation = {0, 0, 0, 1}};
    SW_TRY(build_hull(self, geometry, error));
    return sw_colliders_build(self->shapes, self->colliding, self->arena, self->notes, geometry,
                              replaced, error);
}

/* Meshes with more parts than a hull or its pieces can hold are kept as surfaces. */
static sw_status build_geometry_or_surfaces(compiler *self, sw_geometry *geometry,
                                            uint32_t *replaced, sw_error *error)
{
    sw_error cause;
    const size_t warnings = self->notes->warnings.count;
    const sw_status status = build_geometry(self, geometry, replaced, &cause);
    if (status == SW_OK) {
        return SW_OK;
    }
    sw_notes_drop(self->notes, warnings, self->notes->warnings.count);
    bool changed = false;
    for (sw_shape *shape = self->shapes; shape < self->shapes + self->count; shape++) {
        if (status == SW_LIMIT && may_become_surface(self, shape)) {
            SW_TRY(sw_shape_make_surface(shape, cause.message, self->notes, error));
            changed = true;
        }
    }
    return changed ? build_geometry(self, geometry, replaced, error)
                   : sw_fail(error, status, "%s", cause.message);
}

static sw_status gather_triangles(compiler *self, sw_trimesh *stored, sw_error *error)
{
    sw_mesh *all = &self->shapes[0].drawn;
    for (uint32_t i = 1; i < self->colliding; i++) {
        sw_mesh_append(all, &self->shapes[i].drawn);
    }
    SW_TRY(check_triangle_count(all->triangle_count, SW_MAX_STORED_TRIANGLES, error));
    return all->triangle_count > 0 ? sw_mesh_store(all, self->arena, stored, error)
                                   : sw_mesh_status(all, error);
}

static sw_status compile(compiler *self, sw_geometry *geometry, sw_triangles *triangles,
                         sw_error *error)
{
    SW_TRY(read_shapes(self, error));
    for (uint32_t i = 0; i < self->count; i++) {
        SW_TRY(name_key(self, i, build_shape(self, &self->shapes[i], error), error));
    }
    SW_TRY(build_geometry_or_surfaces(self, geometry, &triangles->replaced, error));
    return gather_triangles(self, &triangles->mesh, error);
}

sw_status sw_geometry_compile(const sw_geometry_source *source, sw_arena *arena, sw_notes *notes,
                              sw_geometry *geometry, sw_triangles *triangles, sw_error *error)
{
    const uint32_t count = source->shape_count + (source->hull != NULL);
    compiler self = {.source = source,
                     .count = count,
                     .colliding = source->shape_count ? source->shape_count : count,
                     .arena = arena,
                     .notes = notes};
    *triangles = (sw_triangles){0};
    const sw_status status = compile(&self, geometry, triangles, error);
    for (uint32_t i = 0; i < count; i++) {
        sw_shape_free(&self.shapes[i]);
    }
    return status;
}
