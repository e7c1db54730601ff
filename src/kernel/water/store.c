#include "kernel/water/store.h"

#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "kernel/aligned.h"
#include "kernel/text.h"

/* A grid of up to this many pieces is rebuilt at each commit. A larger one waits until a few have
 * gathered, so that defining one lake in a large running world does not hold up the tick. */
#define SMALL_GRID 256
#define MAX_UNGRIDDED 32

struct sw_name_entry {
    const char *name;
    uint32_t number;
    UT_hash_handle hh;
};

static uint32_t find_name(sw_name_entry *names, const char *name)
{
    sw_name_entry *entry;
    HASH_FIND_STR(names, name, entry);
    return entry ? entry->number : 0;
}

static bool set_name(sw_name_entry **names, const char *name, size_t number)
{
    sw_name_entry *entry;
    HASH_FIND_STR(*names, name, entry);
    if (entry) {
        entry->number = (uint32_t)number;
        return true;
    }
    entry = calloc(1, sizeof *entry);
    if (!entry) {
        return false;
    }
    entry->name = name;
    entry->number = (uint32_t)number;
    HASH_ADD_KEYPTR(hh, *names, name, strlen(name), entry);
    if (!entry->hh.tbl) {
        free(entry);
        return false;
    }
    return true;
}

static void free_names(sw_name_entry *names)
{
    sw_name_entry *entry = names;
    HASH_CLEAR(hh, names);
    while (entry) {
        sw_name_entry *next = entry->hh.next;
        free(entry);
        entry = next;
    }
}

/* `key` is both the key that the error is about and the noun for what it names. */
static sw_status need_name(sw_name_entry *names, const char *key, const char *name,
                           uint32_t *number, sw_error *error)
{
    SW_TRY(sw_name_check(name, error));
    *number = find_name(names, name);
    if (*number) {
        return SW_OK;
    }
    sw_suggestion near = {.word = name};
    for (const sw_name_entry *entry = names; entry; entry = entry->hh.next) {
        sw_suggestion_offer(&near, entry->name);
    }
    return sw_fail_near(&near, error, SW_NOT_FOUND, "%s: no %s is named \"%s\"", key, key, name);
}

static sw_status check_name(const char *noun, const char *name, sw_error *error)
{
    SW_TRY(sw_name_check(name, error));
    return name[0] ? SW_OK : sw_fail(error, SW_INVALID, "name: a %s needs one", noun);
}

sw_status sw_water_need_sea(const sw_water *water, const char *name, uint32_t *number,
                            sw_error *error)
{
    *number = 0;
    return name[0] ? need_name(water->sea_names, "sea", name, number, error) : SW_OK;
}

sw_status sw_water_need_basin(const sw_water *water, const char *name, sw_water_id *id,
                              sw_error *error)
{
    return need_name(water->basin_names, "water", name, id, error);
}

sw_status sw_water_create(const sw_settings *settings, sw_water **water, sw_error *error)
{
    *water = calloc(1, sizeof **water);
    if (!*water) {
        return sw_fail_memory(error);
    }
    (*water)->settings =
        (sw_settings){.tick_rate = settings->tick_rate, .gravity = settings->gravity};
    (*water)->isa = sw_isa_best();
    (*water)->settled = UINT64_MAX;
    (*water)->beds = (sw_range){INFINITY, -INFINITY};
    return SW_OK;
}

void sw_water_destroy(sw_water *water)
{
    if (!water) {
        return;
    }
    for (size_t i = 0; i < water->basins.count; i++) {
        sw_basin *basin = &water->basins.at[i];
        basin->history = basin->older ? NULL : basin->history; /* the first version owns it */
        sw_basin_free(basin);
    }
    for (size_t i = 0; i < water->seas.count; i++) {
        sw_sea_free(water->seas.at[i]);
        free(water->seas.at[i]);
    }
    free_names(water->basin_names);
    free_names(water->sea_names);
    sw_relief_free(&water->relief);
    sw_grid_free(&water->grid);
    sw_aligned_free(water->basins.at);
    free(water->edgeless.at);
    free(water->pieces.at);
    free((void *)water->seas.at);
    free(water->tides.at);
    free(water->wind.at);
    free(water);
}

sw_status sw_water_set_terrain(sw_water *water, const sw_terrain *terrain, sw_error *error)
{
    if (water->relief.samples || water->basins.count > 0) {
        return sw_fail(error, SW_INVALID, "a world has one terrain, which comes before its water");
    }
    return sw_relief_build(terrain, &water->relief, error);
}

sw_status sw_water_add_sea(sw_water *water, const sw_sea_def *sea, sw_error *error)
{
    SW_TRY(check_name("sea", sea->name, error));
    sw_sea built;
    SW_TRY(sw_sea_build(sea, &water->settings, &built, error));
    sw_sea *kept = malloc(sizeof *kept);
    if (!kept || !SW_LIST_ROOM(water->seas, 1) ||
        !set_name(&water->sea_names, sea->name, water->seas.count + 1)) {
        sw_sea_free(&built);
        free(kept);
        return sw_fail_memory(error);
    }
    *kept = built;
    water->seas.at[water->seas.count++] = kept;
    kept->number = (uint32_t)water->seas.count;
    return SW_OK;
}

/* Basins start on cache lines, which realloc would not keep. */
static bool reserve_basin(sw_water *water)
{
    if (water->basins.count < water->basins.capacity) {
        return true;
    }
    const size_t capacity = 2 * water->basins.capacity + 4;
    sw_basin *basins = sw_aligned_alloc(_Alignof(sw_basin), capacity * sizeof *basins);
    if (!basins) {
        return false;
    }
    for (size_t i = 0; i < water->basins.count; i++) {
        basins[i] = water->basins.at[i];
    }
    sw_aligned_free(water->basins.at);
    water->basins.at = basins;
    water->basins.capacity = capacity;
    return true;
}

static sw_status make_room(sw_water *water, const sw_basin *basin, sw_error *error)
{
    const size_t pieces = water->pieces.count + (basin->has_path ? basin->river.count : 1);
    if (water->basins.count == SW_MAX_BASINS) {
        return sw_fail(error, SW_LIMIT, "the limit is %d waters in a world", SW_MAX_BASINS);
    }
    size_t edgeless = 0; /* of other waters, whatever their versions */
    SW_LIST_EACH (const sw_piece, piece, water->edgeless) {
        edgeless += water->basins.at[piece->basin - 1].older == 0 && piece->basin != basin->id;
    }
    if (isinf(basin->area) && edgeless == SW_MAX_EDGELESS) {
        return sw_fail(error, SW_LIMIT, "the limit is %d oceans and currents with no outline",
                       SW_MAX_EDGELESS);
    }
    if (pieces > SW_MAX_PIECES) {
        return sw_fail(error, SW_LIMIT, "the limit is %d outlines and path segments in a world",
                       SW_MAX_PIECES);
    }
    if (!reserve_basin(water) || !SW_LIST_ROOM(water->pieces, pieces - water->pieces.count) ||
        !SW_LIST_ROOM(water->edgeless, 1) ||
        !set_name(&water->basin_names, basin->def->name, basin->id)) {
        return sw_fail_memory(error);
    }
    return SW_OK;
}

static void add_pieces(sw_water *water, const sw_basin *basin, uint32_t place)
{
    sw_pieces *pieces = &water->pieces;
    if (basin->has_path) {
        for (uint32_t i = 0; i < basin->river.count; i++) {
            if (sw_river_has_segment(&basin->river, i)) {
                pieces->at[pieces->count++] =
                    sw_piece_make(sw_river_rect(&basin->river, i), place, i);
            }
        }
    } else if (isinf(basin->area)) {
        water->edgeless.at[water->edgeless.count++] = sw_piece_make(basin->rect, place, 0);
    } else {
        pieces->at[pieces->count++] = sw_piece_make(basin->rect, place, 0);
    }
}

sw_status sw_water_add_basin(sw_water *water, const sw_basin_def *basin, sw_error *error)
{
    uint32_t sea;
    sw_basin built;
    SW_TRY(check_name("water", basin->name, error));
    SW_TRY(sw_water_need_sea(water, basin->sea, &sea, error));
    const uint32_t first = find_name(water->basin_names, basin->name);
    if (first && water->basins.at[first - 1].kind != basin->kind) {
        return sw_fail(error, SW_EXISTS,
                       "kind: \"%s\" is of kind \"%s\", which cannot change; give it another name",
                       basin->name, sw_basin_kinds[water->basins.at[first - 1].kind]);
    }
    SW_TRY(sw_basin_build(basin, &built, error));
    const uint32_t place = (uint32_t)water->basins.count + 1;
    built.id = first ? first : place;
    built.older = first ? water->basins.at[first - 1].newest : 0;
    built.since = first ? UINT64_MAX : 0;
    built.until = UINT64_MAX;
    built.sea = sea;
    built.rest = sw_basin_state_at(water, &built, (sw_time){0, 0});
    const sw_status status = make_room(water, &built, error);
    if (status != SW_OK) {
        sw_basin_free(&built);
        return status;
    }
    water->basins.at[water->basins.count++] = built;
    water->basins.at[built.id - 1].newest = place;
    add_pieces(water, &built, place);
    if (isfinite(built.bed)) {
        water->beds =
            (sw_range){sw_min(water->beds.low, built.bed), sw_max(water->beds.high, built.bed)};
    }
    return SW_OK;
}

sw_status sw_water_commit(sw_water *water, sw_error *error)
{
    const size_t waiting = water->pieces.count - water->gridded;
    if (waiting == 0 || (water->gridded > SMALL_GRID && waiting <= MAX_UNGRIDDED)) {
        return SW_OK;
    }
    sw_grid grid;
    if (!sw_grid_build(water->pieces.at, water->pieces.count, &grid)) {
        return sw_fail_memory(error);
    }
    sw_grid_free(&water->grid);
    water->grid = grid;
    water->gridded = water->pieces.count;
    return SW_OK;
}

bool sw_water_visit(const sw_water *water, const sw_rect *rect, sw_piece_visitor *visit, void *user)
{
    for (size_t i = 0; i < water->edgeless.count; i++) {
        if (!visit(&water->edgeless.at[i], user)) {
            return false;
        }
    }
    for (size_t i = water->gridded; i < water->pieces.count; i++) {
        const sw_piece *piece = &water->pieces.at[i];
        if (sw_piece_meets(piece, rect) && !visit(piece, user)) {
            return false;
        }
    }
    return sw_grid_visit(&water->grid, rect, visit, user);
}

void sw_water_settle(sw_water *water, uint64_t tick)
{
    water->settled = tick;
}

uint64_t sw_water_settled_tick(const sw_water *water)
{
    return water->settled;
}

void sw_water_use_isa(sw_water *water, sw_isa isa)
{
    water->isa = isa;
}

sw_isa sw_water_isa(const sw_water *water)
{
    return water->isa;
}

sw_water_id sw_water_find_exact(const sw_water *water, const char *name)
{
    return find_name(water->basin_names, name);
}

const sw_basin_def *sw_water_basin(const sw_water *water, sw_water_id id)
{
    return id > 0 && id <= water->basins.count ? water->basins.at[id - 1].def : NULL;
}

const char *sw_water_name(const sw_water *water, sw_water_id id)
{
    const sw_basin_def *def = sw_water_basin(water, id);
    return def ? def->name : NULL;
}
