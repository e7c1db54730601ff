/* The parts of loading a world file. */
#ifndef SW_IMPORT_YAML_LOADER_H
#define SW_IMPORT_YAML_LOADER_H

#include "content/world.h"
#include "import/yaml/read.h"
#include "kernel/list.h"
#include "kernel/water/define.h"

/* A run of the world's warnings that are about one model. */
typedef struct sw_model_warnings {
    sw_content_id model;
    size_t first, end;
} sw_model_warnings;

typedef struct sw_loader {
    sw_world *world;
    sw_node tree;
    sw_where root;
    sw_arena arena;
    sw_error *error;
    double caves_min[3], caves_max[3];    /* around every dry volume; empty if there is none */
    SW_LIST_OF(sw_model_warnings) warned; /* in order */
    SW_LIST_OF(struct sw_file_change)
    changes; /* of the timeline, until they are sorted and added */
} sw_loader;

/* When a water of the file is there. */
typedef struct sw_lifetime {
    uint64_t from_tick, until_tick; /* until SW_MAX_TICK means for good */
    bool present;
} sw_lifetime;

/* An item of the file's `water` list. */
typedef struct sw_file_water {
    const char *name;
    sw_lifetime lifetime;
    uint32_t index;
} sw_file_water;

/* Fails at `key` unless `name` is empty or names an item of that kind, and then gives it
 * that item's spelling. */
sw_status sw_loader_check_name(sw_loader *loader, const sw_where *map, const char *key,
                               sw_item_kind kind, char name[SW_NAME_SIZE]);

/* The world's warnings, with the next placed at `where`. */
sw_notes *sw_loader_notes_at(sw_loader *loader, const sw_where *where);

/* Each warns of likely mistakes in an item that has passed its checks. Waters come first. */
void sw_warn_of_water(sw_loader *loader, const sw_where *where, const sw_basin_def *basin);
void sw_warn_of_model(sw_loader *loader, const sw_where *where, const sw_model *model);
void sw_warn_of_ladders(sw_loader *loader, const sw_where *where, const sw_model *model);
void sw_warn_of_joint(sw_loader *loader, const sw_where *where, const sw_joint_def *def);
void sw_warn_of_body(sw_loader *loader, const sw_where *where, const sw_spawn *spawn);

/* But for its ladders', a model's warnings are about how it floats and moves. This drops those of
 * the models that the scene places only as static or kinematic bodies. */
sw_status sw_drop_scenery_warnings(sw_loader *loader);

/* Adds the waters' comings and goings, the wind, weather, tides, levels and storms. */
sw_status sw_load_timeline(sw_loader *loader, const sw_file_water *waters, size_t water_count);

/* Reads all of a joint but `between`. A point that is not stated is NaN. */
sw_status sw_read_joint_keys(const sw_where *where, sw_joint_def *def);

/* Once its bodies are known: puts the world second, fills in unstated points, and checks them. */
sw_status sw_complete_joint(const sw_scene *scene, sw_joint_def *def, sw_error *error);

/* The metres between a completed joint's two ends, at the start. */
double sw_joint_def_span(const sw_scene *scene, const sw_joint_def *def);

/* Reads the `values` of the body that is number `item` of its list, or with 0 of the world. */
sw_status sw_load_values(sw_loader *loader, const sw_where *owner, uint32_t item);

/* Reads the bodies and joints. */
sw_status sw_load_scene(sw_loader *loader);

#endif
