/* A model as parts to draw. */
#include "inspector/packet.h"
#include "kernel/bounds.h"
#include "kernel/geometry/collision_mesh.h"

/* Of a surface with more, the page is sent an even sample. */
#define MAX_DRAWN_TRIANGLES 65536U

static json_t *describe_collider(const sw_collider *collider)
{
    static const char *const kinds[] = {[SW_COLLIDER_BOX] = "box",
                                        [SW_COLLIDER_SPHERE] = "sphere",
                                        [SW_COLLIDER_CAPSULE] = "capsule",
                                        [SW_COLLIDER_CYLINDER] = "cylinder",
                                        [SW_COLLIDER_CONVEX] = "mesh"};
    return json_pack("{ss so so so}", "kind", kinds[collider->kind], "at",
                     sw_json_floats(collider->at, 3), "rotation",
                     sw_json_floats(collider->rotation, 4), "size",
                     sw_json_floats(collider->size, 3));
}

static json_t *describe_sail(const sw_sail *sail)
{
    return json_pack("{so sf}", "at", sw_json_floats(sail->at, 3), "area", (double)sail->area);
}

/* Whether a mesh of the model is no solid, so that only the box around it stands for it. */
static bool has_surface(const sw_model *model)
{
    const sw_geometry *geometry = &model->def->geometry;
    for (uint32_t i = 0; model->mesh && i < geometry->collider_count; i++) {
        if (model->mesh->replaced >> i & 1 && geometry->colliders[i].kind == SW_COLLIDER_BOX) {
            return true;
        }
    }
    return false;
}

/* First a part for the model's triangles, and then the solid colliders that they do not replace. */
static size_t choose_surface_parts(const sw_model *model, sw_collider parts[SW_MAX_PONTOONS])
{
    const sw_geometry *geometry = &model->def->geometry;
    size_t count = 0;
    parts[count++] = (sw_collider){.kind = SW_COLLIDER_CONVEX, .rotation = {0, 0, 0, 1}};
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        if (!geometry->colliders[i].sensor && !(model->mesh->replaced >> i & 1)) {
            parts[count++] = geometry->colliders[i];
        }
    }
    return count;
}

/* The solid colliders. The convex pieces of a concave mesh look less like it than its hull does, so
 * that takes their place. A model with neither is drawn as its pontoons, or else its bounds. */
static size_t choose_parts(const sw_model *model, sw_collider parts[SW_MAX_PONTOONS])
{
    const sw_geometry *geometry = &model->def->geometry;
    size_t count = 0;
    size_t convex = 0;
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        if (!geometry->colliders[i].sensor) {
            convex += geometry->colliders[i].kind == SW_COLLIDER_CONVEX;
            parts[count++] = geometry->colliders[i];
        }
    }
    const sw_collider whole = {
        .kind = SW_COLLIDER_CONVEX, .rotation = {0, 0, 0, 1}, .mesh = geometry->hull};
    if ((count == 0 && whole.mesh.triangle_count > 0) ||
        (convex > 1 && convex == count && geometry->hull_kind == SW_HULL_MESH)) {
        parts[0] = whole;
        return 1;
    }
    if (count > 0) {
        return count;
    }
    for (; count < model->pontoon_count; count++) {
        const sw_pontoon *pontoon = &model->pontoons[count];
        parts[count] = (sw_collider){.kind = SW_COLLIDER_SPHERE,
                                     .at = {pontoon->at[0], pontoon->at[1], pontoon->at[2]},
                                     .rotation = {0, 0, 0, 1},
                                     .size = {pontoon->radius}};
    }
    if (count == 0) {
        parts[count++] = (sw_collider){
            .kind = SW_COLLIDER_SPHERE, .rotation = {0, 0, 0, 1}, .size = {model->radius}};
    }
    return count;
}

static void write_triangles(sw_writer *packet, const sw_trimesh *mesh)
{
    sw_write_uint(packet, mesh->triangle_count, 4);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        sw_write_f32s(packet, mesh->vertices[mesh->triangles[i / 3][i % 3]], 3);
    }
}

static void write_surface(sw_writer *packet, const sw_collision_mesh *mesh)
{
    const uint64_t all = mesh->triangle_count;
    const uint64_t count = all < MAX_DRAWN_TRIANGLES ? all : MAX_DRAWN_TRIANGLES;
    sw_write_uint(packet, count, 4);
    for (uint64_t i = 0; i < 3 * count; i++) {
        sw_write_f32s(packet, mesh->vertices[mesh->triangles[i / 3 * all / count].corners[i % 3]],
                      3);
    }
}

void sw_packet_model(sw_writer *packet, const sw_model *model)
{
    sw_collider parts[SW_MAX_PONTOONS];
    const bool surface = has_surface(model);
    const size_t count = surface ? choose_surface_parts(model, parts) : choose_parts(model, parts);
    json_t *described = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(described, describe_collider(&parts[i]));
    }
    json_t *sails = json_array();
    for (uint32_t i = 0; i < model->def->traits.sail_count; i++) {
        json_array_append_new(sails, describe_sail(&model->def->traits.sails[i]));
    }
    sw_packet_begin(packet,
                    json_pack("{ss so so so so}", "name", model->def->name, "min",
                              sw_json_floats(model->min, 3), "max", sw_json_floats(model->max, 3),
                              "parts", described, "sails", sails));
    if (surface) {
        write_surface(packet, model->mesh);
    }
    for (size_t i = surface; i < count; i++) {
        write_triangles(packet, &parts[i].mesh);
    }
}
