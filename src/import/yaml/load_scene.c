#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "content/names.h"
#include "import/yaml/loader.h"
#include "kernel/bounds.h"
#include "kernel/tables/commands.h"

typedef struct grid_source {
    uint32_t count[3];
    double step[3];
} grid_source;

static const sw_field grid_fields[] = {
    {SW_MEMBER(grid_source, count, U32), .min = 1, .max = SW_MAX_BODIES, .required = true,
     .fallback = {1, 1, 1}},
    {SW_MEMBER(grid_source, step, F64), SW_WITHIN(SW_MAX_DISTANCE), .required = true,
     .broadcast = true},
};
static const sw_schema grid_schema = {SW_SCHEMA(grid_source, grid_fields)};

typedef struct body_source {
    sw_spawn spawn;
    grid_source grid;
    sw_channel_change channels;
    uint32_t item;
} body_source;

static const sw_field body_fields[] = {
    {SW_MEMBER(body_source, spawn, INLINE), .schema = &sw_spawn_schema},
    {SW_MEMBER(body_source, grid, STRUCT), .schema = &grid_schema},
};
static const sw_schema body_schema = {SW_SCHEMA(body_source, body_fields)};

/* A body of the scene, and the item of `bodies` that made it. */
typedef struct placed {
    const char *name;
    uint32_t body, item;
} placed;

typedef struct scene_loader {
    sw_loader *loader;
    sw_scene *scene;
    sw_where list;
    size_t body_capacity;
    uint32_t *ends; /* for each item, the count of bodies once it is read */
    placed *placed; /* sorted by name */
} scene_loader;

static sw_status check_region(const sw_loader *loader, const sw_where *body, const char *name)
{
    const sw_settings *settings = sw_world_settings(loader->world);
    if (!name[0] || SW_NAME_FIND(settings->regions, settings->region_count, name) >= 0) {
        return SW_OK;
    }
    sw_suggestion suggestion = {.word = name};
    for (uint32_t i = 0; i < settings->region_count; i++) {
        sw_suggestion_offer(&suggestion, settings->regions[i].name);
    }
    const sw_where where = sw_where_key(body, "region");
    return sw_fail_unknown(&where, &suggestion, "no region is named \"%s\"", name);
}

static sw_status read_channel(const sw_traits *traits, const sw_where *map, uint32_t pair,
                              sw_channel_change *change)
{
    const sw_where key = sw_where_key_itself(map, pair), where = sw_where_item(map, pair);
    const int32_t index = SW_NAME_FIND(traits->channels, traits->channel_count, key.key);
    if (index < 0) {
        sw_suggestion suggestion = {.word = key.key};
        for (uint32_t i = 0; i < traits->channel_count; i++) {
            sw_suggestion_offer(&suggestion, traits->channels[i].name);
        }
        return sw_fail_unknown(&key, &suggestion, "the model has no such channel");
    }
    double number = 0.0;
    int32_t value = 0;
    SW_TRY(sw_yaml_read_number(&where, &number));
    SW_TRY(sw_where_blame(
        &where, sw_channel_from_number(traits->channels[index].kind, number, &value, where.error)));
    change->given |= 1ULL << index;
    change->values[index] = (uint16_t)value;
    return SW_OK;
}

static sw_status read_channels(const sw_loader *loader, const sw_where *body, body_source *source)
{
    const sw_where map = sw_where_key(body, "channels");
    if (map.node->kind == SW_NODE_NULL) {
        return SW_OK;
    }
    const sw_model *model;
    SW_TRY(sw_where_expect(&map, SW_NODE_MAP));
    SW_TRY(sw_world_need_model(loader->world, source->spawn.model, &model, loader->error));
    for (uint32_t i = 0; i < map.node->count; i++) {
        SW_TRY(read_channel(&model->def->traits, &map, i, &source->channels));
    }
    return SW_OK;
}

/* Moves a spawn to its cell of a grid, and numbers its name. */
static sw_status move_to_cell(const grid_source *grid, uint32_t cell, sw_spawn *spawn,
                              sw_error *error)
{
    if (spawn->name[0]) {
        char name[2 * SW_NAME_SIZE];
        snprintf(name, sizeof name, "%s-%u", spawn->name, cell + 1);
        SW_TRY(sw_name_copy(spawn->name, name, error));
    }
    for (int axis = 0; axis < 3; axis++) {
        spawn->position[axis] += grid->step[axis] * (cell % grid->count[axis]);
        cell /= grid->count[axis];
        if (fabs(spawn->position[axis]) > SW_MAX_DISTANCE) {
            return sw_fail(error, SW_LIMIT, "grid: reaches beyond the limit of 1,000 km");
        }
    }
    return SW_OK;
}

static sw_status place_bodies(scene_loader *state, const body_source *source, sw_error *error)
{
    sw_scene *scene = state->scene;
    const uint32_t *count = source->grid.count;
    const uint64_t cells = (uint64_t)count[0] * count[1] * count[2];
    const uint64_t total = scene->body_count + cells;
    if (total > SW_MAX_BODIES) {
        return sw_fail(error, SW_LIMIT, "more than the limit of %d bodies", SW_MAX_BODIES);
    }
    if (!SW_RESERVE(scene->bodies, state->body_capacity, total)) {
        return sw_fail_memory(error);
    }
    for (uint32_t cell = 0; cell < cells; cell++) {
        scene->bodies[scene->body_count].channels = source->channels;
        scene->bodies[scene->body_count].item = source->item;
        sw_spawn *spawn = &scene->bodies[scene->body_count++].spawn;
        *spawn = source->spawn;
        if (cells > 1) {
            SW_TRY(move_to_cell(&source->grid, cell, spawn, error));
        }
    }
    return SW_OK;
}

static sw_status read_body(scene_loader *state, uint32_t index)
{
    static const char *const other_keys[] = {"carrier", "channels", "values", NULL};
    sw_loader *loader = state->loader;
    const sw_where where = sw_where_item(&state->list, index);
    body_source source;
    SW_TRY(sw_yaml_read(&where, &body_schema, other_keys, &source));
    SW_TRY(sw_loader_check_name(loader, &where, "model", SW_ITEM_MODEL, source.spawn.model));
    SW_TRY(sw_loader_check_name(loader, &where, "water", SW_ITEM_WATER, source.spawn.water));
    SW_TRY(check_region(loader, &where, source.spawn.region));
    SW_TRY(read_channels(loader, &where, &source));
    source.item = index + 1;
    SW_TRY(sw_load_values(loader, &where, source.item));
    sw_warn_of_body(loader, &where, &source.spawn);
    return sw_where_blame(&where, place_bodies(state, &source, loader->error));
}

static int compare_names(const void *a, const void *b)
{
    return sw_name_compare(((const placed *)a)->name, ((const placed *)b)->name);
}

static int compare_placed(const void *a, const void *b)
{
    const int order = compare_names(a, b);
    return order ? order : (int)((const placed *)a)->body - (int)((const placed *)b)->body;
}

static sw_status index_names(scene_loader *state)
{
    const uint32_t count = state->scene->body_count;
    state->placed = sw_arena_alloc(&state->loader->arena, count, sizeof *state->placed);
    if (!state->placed) {
        return sw_fail_memory(state->loader->error);
    }
    for (uint32_t i = 0, item = 0; i < count; i++) {
        item += i == state->ends[item];
        state->placed[i] = (placed){state->scene->bodies[i].spawn.name, i, item};
    }
    qsort(state->placed, count, sizeof *state->placed, compare_placed);
    for (uint32_t i = 1; i < count; i++) {
        const placed *second = &state->placed[i];
        if (second->name[0] && compare_names(second - 1, second) == 0) {
            const sw_where where = sw_where_item(&state->list, second->item);
            return sw_fail_at(&where, SW_INVALID, "name: bodies[%u] is also \"%s\"",
                              second[-1].item, second->name);
        }
    }
    return SW_OK;
}

/* Gives 1 + the index of the body that a node names, or 0 for the world where that may stand. */
static sw_status find_body(const scene_loader *state, const sw_where *where, bool or_world,
                           uint32_t *number)
{
    char name[SW_NAME_SIZE];
    SW_TRY(sw_yaml_read_name(where, name));
    const uint32_t count = state->scene->body_count;
    const placed *found =
        bsearch(&(placed){.name = name}, state->placed, count, sizeof *found, compare_names);
    *number = found ? found->body + 1 : 0;
    if (found || (or_world && strcmp(name, "world") == 0)) {
        return SW_OK;
    }
    sw_suggestion suggestion = {.word = name};
    for (uint32_t i = 0; i < count; i++) {
        if (state->placed[i].name[0]) {
            sw_suggestion_offer(&suggestion, state->placed[i].name);
        }
    }
    return sw_fail_unknown(where, &suggestion, "no body is named \"%s\"", name);
}

static sw_status link_carrier(const scene_loader *state, const placed *rider)
{
    const sw_where body = sw_where_item(&state->list, rider->item);
    const sw_where where = sw_where_key(&body, "carrier");
    if (where.node->kind == SW_NODE_NULL) {
        return SW_OK;
    }
    uint32_t carrier;
    SW_TRY(find_body(state, &where, false, &carrier));
    if (carrier == rider->body + 1) {
        return sw_fail_at(&where, SW_INVALID, "a body cannot carry itself");
    }
    state->scene->bodies[rider->body].carrier = carrier;
    return SW_OK;
}

static sw_status read_between(const scene_loader *state, const sw_where *joint, sw_joint_def *def)
{
    const sw_where between = sw_where_key(joint, "between");
    const uint32_t count = between.node->count;
    if (between.node->kind != SW_NODE_LIST || count < 1 || count > 2) {
        return sw_where_unexpected(&between, "two bodies, or one to join to the world");
    }
    for (uint32_t i = 0; i < count; i++) {
        const sw_where name = sw_where_item(&between, i);
        uint32_t number;
        SW_TRY(find_body(state, &name, count == 2, &number));
        def->bodies[i] = number;
    }
    if (def->bodies[0] == def->bodies[1]) {
        return sw_fail_at(&between, SW_INVALID, "a body cannot be joined to itself");
    }
    return SW_OK;
}

static sw_status read_joints(const scene_loader *state)
{
    sw_error *error = state->loader->error;
    const sw_where list = sw_where_key(&state->loader->root, "joints");
    SW_TRY(sw_where_list(&list, SW_MAX_JOINTS));
    sw_scene *scene = state->scene;
    scene->joints = calloc(list.node->count + 1, sizeof *scene->joints);
    if (!scene->joints) {
        return sw_fail_memory(error);
    }
    for (uint32_t i = 0; i < list.node->count; i++) {
        const sw_where item = sw_where_item(&list, i);
        sw_joint_def *def = &scene->joints[scene->joint_count++];
        SW_TRY(sw_read_joint_keys(&item, def));
        SW_TRY(read_between(state, &item, def));
        SW_TRY(sw_where_blame(&item, sw_complete_joint(scene, def, error)));
        sw_warn_of_joint(state->loader, &item, def);
    }
    return SW_OK;
}

sw_status sw_load_scene(sw_loader *loader)
{
    scene_loader state = {.loader = loader,
                          .scene = sw_world_edit_scene(loader->world),
                          .list = sw_where_key(&loader->root, "bodies")};
    SW_TRY(sw_load_values(loader, &loader->root, 0));
    SW_TRY(sw_where_list(&state.list, SW_MAX_BODIES));
    state.ends = sw_arena_alloc(&loader->arena, state.list.node->count, sizeof *state.ends);
    if (!state.ends) {
        return sw_fail_memory(loader->error);
    }
    for (uint32_t i = 0; i < state.list.node->count; i++) {
        SW_TRY(read_body(&state, i));
        state.ends[i] = state.scene->body_count;
    }
    SW_TRY(index_names(&state));
    for (uint32_t i = 0; i < state.scene->body_count; i++) {
        SW_TRY(link_carrier(&state, &state.placed[i]));
    }
    return read_joints(&state);
}
