/* Which of the project's scenes draws a model. */
#include <string.h>

#include "content/names.h"
#include "nodes/body.h"

static bool is_drawable(gd_value resource)
{
    return gd_is_a(resource, "PackedScene") || gd_is_a(resource, "Mesh");
}

/* Null if an entry of `scenes` is in order. */
static gd_value fault_of(gd_value key, gd_value resource)
{
    if (!gd_is_text(key)) {
        return gd_format("the key %s is not the name of a model", GD_TEXT(key));
    }
    return gd_type_of(resource) == GD_TYPE(NIL) ||
                   (gd_type_of(resource) == GD_TYPE(OBJECT) && !gd_to_object(resource)) ||
                   is_drawable(resource)
               ? GD_NULL
               : gd_format("\"%s\" needs a PackedScene, a Mesh or null, and has a %s", GD_TEXT(key),
                           GD_TEXT(gd_type_name(resource)));
}

/* The path with no "." or "..", and a slash at its end. */
static gd_value folder_of(const sw_client_node *node)
{
    return gd_call(gd_call(node->artwork_folder, "simplify_path"), "path_join", gd_text(""));
}

void sw_scenes_warn(const sw_client_node *node, gd_value warnings)
{
    for (gd_walk keys = {.over = node->scenes}; gd_next(&keys);) {
        const gd_value fault = fault_of(keys.item, gd_get(node->scenes, keys.item));
        if (gd_to_bool(fault)) {
            gd_call(warnings, "append", gd_format("Scenes: %s.", GD_TEXT(fault)));
        }
    }
    if (gd_to_bool(node->artwork_folder) && !strstr(GD_TEXT(node->artwork_folder), "://")) {
        gd_call(warnings, "append",
                gd_text("Artwork Folder: it should start with res://, or a game that is exported "
                        "will not find it."));
    }
}

static bool find_listed(const sw_client_node *node, const char *name, gd_value *resource)
{
    for (gd_walk keys = {.over = node->scenes}; name && name[0] && gd_next(&keys);) {
        if (sw_name_compare(GD_TEXT(keys.item), name) == 0) {
            *resource = gd_get(node->scenes, keys.item);
            return true;
        }
    }
    return false;
}

/* Loading a script would run it, so no other kind of file is opened. */
static const char *const endings[] = {".tscn", ".scn", ".glb", ".gltf", ".blend",
                                      ".fbx",  ".dae", ".obj", ".mesh"};

/* A model's artwork is text from the server. Null, with an error, unless it names a file. */
static gd_value find_file(const sw_client_node *node, const char *artwork, sw_error *error)
{
    const gd_value folder = folder_of(node), stated = gd_text(artwork);
    const bool whole = gd_to_bool(gd_call(stated, "is_absolute_path"));
    const gd_value path =
        gd_call(whole ? stated : gd_call(folder, "path_join", stated), "simplify_path");
    if (!gd_to_bool(gd_call(path, "begins_with", folder)) || strstr(GD_TEXT(path), "../")) {
        sw_error_set(error, SW_FORBIDDEN, "it is outside the artwork_folder, %s", GD_TEXT(folder));
        return GD_NULL;
    }
    const gd_value lower = gd_call(path, "to_lower");
    SW_EACH (const char *const, ending, endings, SW_COUNT(endings)) {
        const gd_value file = gd_to_bool(gd_call(lower, "ends_with", gd_text(*ending)))
                                  ? path
                                  : gd_format("%s%s", GD_TEXT(path), *ending);
        if (gd_to_bool(gd_call(gd_singleton("ResourceLoader"), "exists", file))) {
            return file;
        }
    }
    sw_error_set(error, SW_NOT_FOUND,
                 "the project has no scene or mesh at %s, or the editor has yet to import it",
                 GD_TEXT(path));
    return GD_NULL;
}

static gd_value load_artwork(const sw_client_node *node, const sw_model_def *model)
{
    if (!model->artwork || !model->artwork[0] || !gd_to_bool(node->artwork_folder)) {
        return GD_NULL;
    }
    sw_error error = {SW_MALFORMED, "Godot could not load it as a scene or a mesh"};
    const gd_value file = find_file(node, model->artwork, &error);
    const gd_value resource =
        gd_to_bool(file) ? gd_call(gd_singleton("ResourceLoader"), "load", file) : GD_NULL;
    if (is_drawable(resource)) {
        return resource;
    }
    gd_warning("SeawayClient cannot draw the model \"%s\" by its artwork \"%s\": %s", model->name,
               model->artwork, error.message);
    return GD_NULL;
}

/* False if the game has chosen nothing, and the model has no artwork that can be drawn. */
static bool find_chosen(sw_client_node *node, const sw_model *model, gd_value *resource)
{
    gd_value fault = GD_NULL;
    if (find_listed(node, model->def->name, resource) ||
        find_listed(node, model->def->artwork, resource)) {
        fault = fault_of(gd_text(model->def->name), *resource);
        if (!gd_to_bool(fault)) {
            return true;
        }
    }
    /* So a file is looked for, and a fault told of, once for each model. */
    SW_LIST_EACH (const sw_artwork, known, node->artworks) {
        if (known->model == model->id) {
            *resource = gd_object(gd_to_object(known->resource));
            return gd_to_bool(*resource);
        }
    }
    if (gd_to_bool(fault)) {
        gd_error("SeawayClient.scenes: %s", GD_TEXT(fault));
    }
    *resource = load_artwork(node, model->def);
    if (SW_LIST_PUSH(node->artworks, (sw_artwork){.model = model->id})) {
        gd_keep(&node->artworks.at[node->artworks.count - 1].resource, *resource);
    }
    return gd_to_bool(*resource);
}

gd_value sw_scenes_choose(sw_client_node *node, const sw_model *model)
{
    gd_value resource = GD_NULL;
    return find_chosen(node, model, &resource) ? resource : sw_shapes_of(&node->shapes, model);
}

gd_value sw_scenes_instantiate(gd_value resource)
{
    if (!gd_is_a(resource, "Mesh")) {
        return gd_to_object(resource) ? gd_call(resource, "instantiate") : GD_NULL;
    }
    const gd_value instance = gd_new("MeshInstance3D");
    gd_call(instance, "set_mesh", resource);
    return instance;
}

void sw_scenes_forget(sw_client_node *node)
{
    SW_LIST_EACH (sw_artwork, known, node->artworks) {
        gd_keep(&known->resource, GD_NULL);
    }
    node->artworks.count = 0;
}
