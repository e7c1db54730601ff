#include "import/shape/shape.h"

#include <string.h>

#include "content/shape/primitive.h"
#include "import/mesh/mesh_file.h"
#include "import/shape/convex.h"
#include "import/shape/mend.h"
#include "import/shape/weld.h"

#define SHEET_THICKNESS 0.01 /* metres, of the box around a flat surface */

static sw_v3 turn_upright(sw_v3 p, sw_up_axis up)
{
    switch (up) {
    case SW_UP_Y:
        break;
    case SW_UP_Z:
        return (sw_v3){p.x, p.z, -p.y};
    case SW_UP_X:
        return (sw_v3){-p.y, p.x, p.z};
    case SW_UP_MINUS_Y:
        return (sw_v3){p.x, -p.y, -p.z};
    case SW_UP_MINUS_Z:
        return (sw_v3){p.x, -p.z, p.y};
    case SW_UP_MINUS_X:
        return (sw_v3){p.y, -p.x, p.z};
    }
    return p;
}

/* Applies `up`, then `scale`. A mirror turns faces inside out, so it rewinds them. */
static sw_status orient(const sw_shape_source *source, sw_mesh *mesh, sw_error *error)
{
    double reach = 0.0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        const sw_v3 p = turn_upright(mesh->vertices[v], source->up);
        const sw_v3 q = {p.x * source->scale[0], p.y * source->scale[1], p.z * source->scale[2]};
        reach = sw_max(sw_max(reach, fabs(q.x)), sw_max(fabs(q.y), fabs(q.z)));
        mesh->vertices[v] = q;
    }
    if ((source->scale[0] < 0) ^ (source->scale[1] < 0) ^ (source->scale[2] < 0)) {
        sw_mesh_flip(mesh);
    }
    if (reach > SW_MAX_SHAPE_REACH) {
        return sw_fail(error, SW_LIMIT,
                       "it reaches %g m from its origin, past the limit of 10 km; if it is in "
                       "millimetres, state `scale: 0.001`",
                       reach);
    }
    const double size = sw_extent_diagonal(sw_mesh_extent(mesh));
    if (size < SW_MIN_SHAPE_SIZE) {
        return sw_fail(error, SW_INVALID,
                       "it is %g m across, under the limit of 1 mm; state a `scale` to metres",
                       size);
    }
    return SW_OK;
}

static sw_collider placed_collider(const sw_shape_source *source, sw_collider_kind kind, sw_v3 size)
{
    sw_collider collider = {.kind = kind, .sensor = source->sensor};
    sw_v3_storef(size, collider.size);
    memcpy(collider.at, source->at, sizeof collider.at);
    memcpy(collider.rotation, source->rotation, sizeof collider.rotation);
    return collider;
}

static sw_collider stated_collider(const sw_shape_source *source)
{
    if (source->kind == SW_SHAPE_BOX) {
        return placed_collider(source, SW_COLLIDER_BOX, sw_v3_scale(sw_v3_loadf(source->box), 0.5));
    }
    if (source->kind == SW_SHAPE_SPHERE) {
        return placed_collider(source, SW_COLLIDER_SPHERE, (sw_v3){source->sphere, 0, 0});
    }
    if (source->kind == SW_SHAPE_CAPSULE) {
        const double radius = source->capsule->radius;
        return placed_collider(source, SW_COLLIDER_CAPSULE,
                               (sw_v3){radius, source->capsule->height / 2.0 - radius, 0});
    }
    return placed_collider(source, SW_COLLIDER_CYLINDER,
                           (sw_v3){source->cylinder->radius, source->cylinder->height / 2.0, 0});
}

static sw_status finish_primitive(sw_shape *shape, sw_error *error)
{
    shape->is_primitive = true;
    shape->shells.original = sw_collider_mesh(&shape->collider);
    sw_mesh_append(&shape->shells.united, &shape->shells.original);
    return sw_mesh_status(&shape->shells.united, error);
}

/* Makes the shape a box of that size, centred on its extent. */
static sw_status become_box(sw_shape *shape, sw_v3 size, sw_error *error)
{
    const sw_shape_source *source = shape->source;
    const sw_v3 centre =
        sw_quat_rotate(sw_quat_loadf(source->rotation), sw_extent_centre(shape->extent));
    shape->collider = placed_collider(source, SW_COLLIDER_BOX, sw_v3_scale(size, 0.5));
    sw_v3_storef(sw_v3_add(centre, sw_v3_loadf(source->at)), shape->collider.at);
    sw_shells_free(&shape->shells);
    shape->shells.reduced = false;
    return finish_primitive(shape, error);
}

static sw_status box_around(sw_shape *shape, sw_error *error)
{
    const sw_v3 size = sw_v3_sub(shape->extent.max, shape->extent.min);
    if (sw_min(size.x, sw_min(size.y, size.z)) < SW_MIN_SHAPE_SIZE) {
        return sw_fail(error, SW_INVALID,
                       "the mesh is flat, so the box around it has no volume; state a `box`");
    }
    return become_box(shape, size, error);
}

sw_status sw_shape_make_surface(sw_shape *shape, const char *cause, sw_notes *notes,
                                sw_error *error)
{
    if (shape->source->buoyant) {
        sw_notes_warn(notes, "%s collides, but displaces no water: %s", shape->source->mesh, cause);
    }
    shape->is_surface = true;
    const double least =
        sw_clamp(sw_extent_diagonal(shape->extent) / 100.0, SW_MIN_SHAPE_SIZE, SHEET_THICKNESS);
    const sw_v3 size = sw_v3_sub(shape->extent.max, shape->extent.min);
    return become_box(shape, sw_v3_max(size, (sw_v3){least, least, least}), error);
}

static sw_status wrap(sw_mesh *mesh, sw_error *error)
{
    sw_mesh hull = sw_convex_hull(mesh, 4096, 0.0);
    sw_mesh_replace(mesh, &hull);
    if (!mesh->failed && mesh->triangle_count == 0) {
        return sw_fail(error, SW_INVALID,
                       "the points enclose no volume: a convex shape needs four that are not in "
                       "one plane");
    }
    return sw_mesh_status(mesh, error);
}

static void place(const sw_shape_source *source, sw_mesh *mesh)
{
    sw_mesh_place(mesh, sw_quat_unit(sw_quat_loadf(source->rotation)), sw_v3_loadf(source->at));
}

static sw_status weld_and_mend(sw_shape *shape, sw_notes *notes, sw_error *error)
{
    sw_mesh *mesh = &shape->shells.original;
    sw_mesh_weld(mesh, shape->collides_as_drawn ? &shape->drawn : NULL);
    SW_TRY(sw_mesh_status(&shape->drawn, error));
    place(shape->source, &shape->drawn);
    return sw_mesh_mend(mesh, shape->source->mesh, notes, error);
}

sw_status sw_shape_build(sw_shape *shape, sw_notes *notes, sw_error *error)
{
    const sw_shape_source *source = shape->source;
    sw_mesh *mesh = &shape->shells.original;
    if (source->kind < SW_SHAPE_CONVEX) {
        shape->collider = stated_collider(source);
        return finish_primitive(shape, error);
    }
    if (source->kind == SW_SHAPE_BOX_AROUND) {
        return box_around(shape, error);
    }
    const bool convex = source->kind != SW_SHAPE_MESH;
    SW_TRY(convex ? wrap(mesh, error) : weld_and_mend(shape, notes, error));
    place(source, mesh);

    sw_mesh_copy(&shape->shells.coarse, mesh);
    return sw_shells_unite(&shape->shells, convex ? "a convex shape" : source->mesh, notes, error);
}

sw_status sw_shape_read(const sw_shape_source *source, sw_shape *shape, sw_error *error)
{
    sw_mesh *mesh = &shape->shells.original;
    shape->source = source;
    if (source->kind < SW_SHAPE_CONVEX) {
        return SW_OK;
    }
    const char *path = sw_shape_path(source);
    if (path) {
        SW_TRY(sw_mesh_load(path, &source->file, mesh, error));
    }
    for (uint32_t i = 0; i < source->point_count; i++) {
        sw_mesh_add_vertex(mesh, sw_v3_load(source->points[i]));
    }
    const sw_status status = orient(source, mesh, error);
    shape->extent = sw_mesh_extent(mesh);
    return path ? sw_locate(status, error, "%s", path) : status;
}

void sw_shape_free(sw_shape *shape)
{
    sw_shells_free(&shape->shells);
    sw_mesh_free(&shape->drawn);
}
