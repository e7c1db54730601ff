#include "draw/shapes.h"

#include <stdlib.h>

#include "client/client.h"
#include "draw/classes.h"
#include "draw/solids.h"

/* Godot's constants. */
enum { PRIMITIVE_TRIANGLES = 3, CULL_DISABLED = 2 };
enum { ARRAY_VERTEX = 0, ARRAY_NORMAL = 1, ARRAY_COLOR = 3, ARRAY_MAX = 13 };

typedef struct sw_model_shapes {
    sw_content_id model;
    gd_value mesh, resource;
    bool settled; /* the server has said what triangles it has */
} sw_model_shapes;

/* Both sides are drawn, for sails, open meshes and a camera in a hold. */
static gd_value material_of(sw_shapes *shapes)
{
    if (!gd_to_object(shapes->material)) {
        const gd_value material = gd_new("StandardMaterial3D");
        gd_set(material, "vertex_color_use_as_albedo", gd_bool(true));
        gd_set(material, "vertex_color_is_srgb", gd_bool(true));
        gd_set(material, "roughness", gd_float(0.7));
        gd_set(material, "cull_mode", gd_int(CULL_DISABLED));
        gd_keep(&shapes->material, material);
    }
    return shapes->material;
}

/* Replaces what a mesh holds, and frees the solids. */
static void fill(sw_shapes *shapes, gd_value mesh, sw_solids *solids)
{
    const size_t count = solids->failed ? 0 : solids->positions.count;
    const gd_value lists[ARRAY_MAX] = {
        [ARRAY_VERTEX] = gd_packed(GD_TYPE(PACKED_VECTOR3_ARRAY), solids->positions.at, count),
        [ARRAY_NORMAL] = gd_packed(GD_TYPE(PACKED_VECTOR3_ARRAY), solids->normals.at, count),
        [ARRAY_COLOR] = gd_packed(GD_TYPE(PACKED_COLOR_ARRAY), solids->colors.at, count)};
    const gd_value arrays = gd_empty(GD_TYPE(ARRAY));
    SW_EACH (const gd_value, list, lists, ARRAY_MAX) {
        gd_call(arrays, "append", *list);
    }
    if (solids->failed) {
        gd_error("SeawayClient: out of memory for a model's shapes");
    } else if (count > 0) {
        gd_call(mesh, "clear_surfaces");
        gd_call(mesh, "add_surface_from_arrays", gd_int(PRIMITIVE_TRIANGLES), arrays);
        gd_call(mesh, "surface_set_material", gd_int(0), material_of(shapes));
    }
    sw_solids_free(solids);
}

static void fill_with_model(sw_shapes *shapes, gd_value mesh, const sw_model *model)
{
    sw_solids solids = {0};
    sw_solids_add_model(&solids, model);
    fill(shapes, mesh, &solids);
}

static gd_value add_child(gd_value root, gd_value parent, const char *class_name, gd_value name)
{
    const gd_value child = gd_new(class_name);
    gd_call(child, "set_name", name);
    gd_call(parent, "add_child", child);
    gd_call(child, "set_owner", root);
    return child;
}

static gd_value rig(sw_shapes *shapes, gd_value hull, const sw_traits *traits)
{
    const gd_value root = gd_new("MeshInstance3D");
    gd_call(root, "set_name", gd_text("Shapes"));
    gd_call(root, "set_mesh", hull);
    for (uint32_t i = 0; i < traits->sail_count; i++) {
        double tack[3];
        sw_v3_store(sw_sail_tack(&traits->sails[i]), tack);
        const gd_value sail = add_child(root, root, sw_sail_class.name, gd_format("Sail%u", i));
        gd_set(sail, "sail", gd_int(i));
        gd_set(sail, "position", gd_vector(tack));
        const gd_value cloth = gd_new("ArrayMesh");
        sw_solids solids = {0};
        sw_solids_add_sail(&solids, &traits->sails[i]);
        fill(shapes, cloth, &solids);
        gd_call(add_child(root, sail, "MeshInstance3D", gd_text("Cloth")), "set_mesh", cloth);
    }
    const gd_value scene = gd_new("PackedScene");
    gd_call(scene, "pack", root);
    gd.object_destroy(gd_to_object(root));
    return scene;
}

gd_value sw_shapes_of(sw_shapes *shapes, const sw_model *model)
{
    SW_LIST_EACH (const sw_model_shapes, known, shapes->models) {
        if (known->model == model->id) {
            return gd_object(gd_to_object(known->resource));
        }
    }
    if (!SW_LIST_PUSH(shapes->models, (sw_model_shapes){.model = model->id})) {
        return GD_NULL;
    }
    const sw_traits *traits = &model->def->traits;
    const gd_value mesh = gd_new("ArrayMesh");
    fill_with_model(shapes, mesh, model);
    const gd_value resource = traits->sail_count > 0 ? rig(shapes, mesh, traits) : mesh;
    gd_keep(&shapes->models.at[shapes->models.count - 1].mesh, mesh);
    gd_keep(&shapes->models.at[shapes->models.count - 1].resource, resource);
    return resource;
}

void sw_shapes_update(sw_shapes *shapes, sw_client *client)
{
    SW_LIST_EACH (sw_model_shapes, each, shapes->models) {
        const sw_model *model =
            each->settled ? NULL : sw_world_model(sw_client_world(client), each->model);
        /* After all that steering needs. */
        if (model && sw_meshes_need(&client->meshes, model, INFINITY)) {
            each->settled = true;
            if (model->mesh) {
                fill_with_model(shapes, each->mesh, model);
            }
        }
    }
}

void sw_shapes_clear(sw_shapes *shapes)
{
    SW_LIST_EACH (sw_model_shapes, each, shapes->models) {
        gd_keep(&each->mesh, GD_NULL);
        gd_keep(&each->resource, GD_NULL);
    }
    gd_keep(&shapes->material, GD_NULL);
    free(shapes->models.at);
    *shapes = (sw_shapes){0};
}
