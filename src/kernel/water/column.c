/* Finding the waters in one column, and settling which is seen where they overlap. */
#include "kernel/water/sampler.h"

/* Waters that overlap by less than this many metres of depth blend only in part, so that a blend
 * ends smoothly where one of them does. */
#define FULL_OVERLAP 0.5

/* The sheets of the basins that hold a column, lowest rank first. */
typedef struct stack {
    sw_sheet *sheets;
    uint32_t count;
} stack;

typedef struct finds {
    stack waters;
    stack others; /* currents, islands and dry volumes */
} finds;

/* Makes room for a basin's sheet at its rank. NULL if the stack is full of better ones. */
SW_INLINE sw_sheet *insert(stack *list, const sw_basin *basin)
{
    uint32_t place = list->count;
    while (place > 0 && sw_basin_outranks(list->sheets[place - 1].basin, basin)) {
        place--;
    }
    sw_sheet *slot = list->sheets + place;
    if (list->count == SW_COLUMN_DEPTH) {
        if (place == 0) {
            return NULL;
        }
        memmove(list->sheets, list->sheets + 1, (place - 1) * sizeof *slot);
        return slot - 1;
    }
    if (place < list->count) {
        memmove(slot + 1, slot, (list->count - place) * sizeof *slot);
    }
    list->count++;
    return slot;
}

static inline void start_flat(sw_sheet *sheet, const sw_basin *basin)
{
    sheet->basin = basin;
    sheet->own_level = basin->level;
    sheet->bed = basin->bed;
    sheet->weight = basin->outline.corners ? -1.0 : 1.0;
    sheet->blend = basin->blend;
    sheet->slope[0] = sheet->slope[1] = 0.0f;
    memcpy(sheet->flow, basin->current, sizeof sheet->flow);
}

static void start_flowing(sw_sheet *sheet, const sw_basin *basin, const sw_river_point *point)
{
    sheet->basin = basin;
    sheet->own_level = point->level;
    sheet->bed = point->level - point->depth;
    sheet->weight = point->weight;
    sheet->blend = point->blend;
    for (int axis = 0; axis < 2; axis++) {
        sheet->slope[axis] = (float)point->slope[axis];
        sheet->flow[axis] = (float)point->flow[axis];
    }
}

static inline bool flat_basin_holds(const sw_basin *basin, double x, double z)
{
    if (basin->outline.corners) {
        return sw_outline_holds(&basin->outline, x, z);
    }
    const sw_rect *box = &basin->rect;
    return basin->kind != SW_BASIN_DRY ||
           (x >= box->min[0] && x <= box->max[0] && z >= box->min[1] && z <= box->max[1]);
}

SW_INLINE void try_stretch(const sw_water_column *column, uint64_t tick, const sw_stretch *stretch,
                           finds *found)
{
    const sw_basin *basin = stretch->basin;
    const bool is_water = sw_basin_holds_water(basin);
    if ((is_water && column->only && column->only != basin->id) ||
        !sw_basin_is_present(basin, tick)) {
        return;
    }
    stack *list = is_water ? &found->waters : &found->others;
    if (basin->has_path) {
        const sw_river_point point =
            sw_river_at(&basin->river, stretch->first, stretch->last, column->x, column->z);
        sw_sheet *sheet = point.inside ? insert(list, basin) : NULL;
        if (sheet) {
            start_flowing(sheet, basin, &point);
        }
    } else {
        sw_sheet *sheet =
            flat_basin_holds(basin, column->x, column->z) ? insert(list, basin) : NULL;
        if (sheet) {
            start_flat(sheet, basin);
        }
    }
}

/* A basin's pieces stand together and in order. */
SW_INLINE void try_pieces(const sw_water *water, uint64_t tick, const sw_water_column *column,
                          const sw_piece *pieces, size_t first, size_t end, finds *found)
{
    const float x = (float)column->x;
    const float z = (float)column->z;
    for (size_t i = first; i < end; i++) {
        if (!sw_piece_holds(&pieces[i], x, z)) {
            continue;
        }
        const sw_piece *piece = &pieces[i];
        sw_stretch stretch = {&water->basins.at[piece->basin - 1], piece->segment, piece->segment};
        for (; i + 1 < end && sw_stretch_includes(&stretch, &pieces[i + 1]); i++) {
            stretch.last =
                sw_piece_holds(&pieces[i + 1], x, z) ? pieces[i + 1].segment : stretch.last;
        }
        try_stretch(column, tick, &stretch, found);
    }
}

SW_INLINE void find_basins(const sw_water *water, uint64_t tick, const sw_water_column *column,
                           finds *found)
{
    const sw_grid_cell cell = sw_grid_at(&water->grid, column->x, column->z);
    for (size_t i = 0; i < water->edgeless.count; i++) {
        const sw_stretch whole = {&water->basins.at[water->edgeless.at[i].basin - 1], 0, 0};
        try_stretch(column, tick, &whole, found);
    }
    try_pieces(water, tick, column, water->grid.pieces.at, cell.first, cell.first + cell.count,
               found);
    try_pieces(water, tick, column, water->pieces.at, water->gridded, water->pieces.count, found);
}

static inline const sw_basin_state *state_of(sw_sampler *sampler, const sw_basin *basin)
{
    if (!basin->history) {
        return &basin->rest;
    }
    uint32_t i = 0;
    while (i < sampler->state_count && sampler->changing[i] != basin) {
        i++;
    }
    if (i == sampler->state_count) {
        sampler->changing[sampler->state_count++] = basin;
        sampler->states[i] = sw_basin_state_at(sampler->water, basin, sampler->time);
    }
    return &sampler->states[i];
}

static double edge_weight(const sw_water_column *column, sw_sheet *sheet)
{
    if (sheet->weight < 0.0) {
        const double inset =
            sw_outline_inset(&sheet->basin->outline, column->x, column->z, sheet->blend);
        sheet->weight = sw_ease_over(inset, sheet->blend);
    }
    return sheet->weight;
}

static bool acts_on(const sw_basin *other, const sw_basin *water)
{
    if (other->def->water[0]) {
        return strcmp(other->def->water, water->def->name) == 0;
    }
    if (other->kind == SW_BASIN_CURRENT) {
        return water->kind == SW_BASIN_OCEAN || water->kind == SW_BASIN_LAKE;
    }
    /* A pond on an island, or a pool that fills its cave from wall to wall, is not cut out. */
    return other->priority != water->priority ? other->priority > water->priority
                                              : other->area < water->area;
}

/* Applies currents, islands and dry volumes. Gives the floor of the lowest dry volume whose air
 * the sheet's surface meets, or infinity; NaN if an island cuts the sheet out. */
static double apply_others(const sw_water_column *column, const stack *others, sw_sheet *sheet)
{
    double floor = INFINITY;
    uint32_t room = 1;
    for (sw_sheet *other = others->sheets; other < others->sheets + others->count; other++) {
        const sw_basin_def *def = other->basin->def;
        const bool acts = acts_on(other->basin, sheet->basin);
        if (def->kind == SW_BASIN_DRY) {
            const bool meets = sheet->own_level >= def->min[1] && sheet->own_level <= def->max[1];
            if (meets && !acts) {
                sheet->rooms |= room;
                floor = sw_min(floor, def->min[1]);
            } else if (meets) {
                sheet->roof = sw_min(sheet->roof, def->min[1]);
            }
            room <<= 1;
        } else if (acts && def->kind == SW_BASIN_ISLAND) {
            return NAN;
        } else if (acts) {
            const float weight = (float)edge_weight(column, other);
            sheet->flow[0] += weight * other->flow[0];
            sheet->flow[1] += weight * other->flow[1];
            sheet->in_current |= other->basin->has_path || weight < 1.0f;
        }
    }
    return floor;
}

SW_INLINE sw_gain gain_at(sw_sampler *sampler, const sw_sheet *sheet, const sw_spot *spot,
                          const float deepening[2])
{
    const sw_basin_history *history = sheet->basin->history;
    const bool stormy = history && history->storms.count > 0;
    if (stormy && sampler->stormy != sheet->basin) {
        sampler->stormy = sheet->basin;
        sampler->disc_count = sw_storms_at(&history->storms, sampler->time, sampler->discs);
    }
    const sw_gain storm = sw_storm_gain(sampler->discs, stormy ? sampler->disc_count : 0, spot);
    const float depth = (float)(sheet->own_level - sheet->bed);
    /* Well below the fade, its result is known. */
    return depth * sheet->state->per_depth < 1.01f * storm.lift
               ? sw_shore_gain(storm, depth, sheet->state->per_depth, deepening)
               : storm;
}

double sw_sampler_lifted(sw_sampler *sampler, const sw_sheet *sheet, const sw_spot *spot,
                         float lift)
{
    return sheet->own_level + (double)(gain_at(sampler, sheet, spot, (float[2]){0}).lift * lift);
}

/* Brings a sheet to the sampler's time and lays it on its bed. False where that leaves no water. */
SW_INLINE bool settle(sw_sampler *sampler, const sw_water_column *column, const sw_ground *ground,
                      const stack *others, sw_sheet *sheet)
{
    const sw_basin_state *state = sheet->state = state_of(sampler, sheet->basin);
    sheet->level = sheet->height = sheet->own_level += state->rise;
    sheet->under = sheet->over = NULL;
    sheet->job = NULL;
    sheet->roof = INFINITY;
    sheet->share = 1.0;
    sheet->flood = sheet->flood_share = 0.0;
    sheet->in_current = false;
    sheet->rooms = 0;
    sheet->bound = 0.0f;
    const double floor = others->count > 0 ? apply_others(column, others, sheet) : INFINITY;

    float deepening[2] = {0.0f, 0.0f};
    if (sheet->rooms && ground->y >= sheet->own_level) {
        sheet->bed = isinf(sheet->bed) ? floor : sheet->bed;
    } else if (ground->y > sheet->bed) {
        sheet->bed = ground->y;
        deepening[0] = sheet->slope[0] - (float)ground->slope[0];
        deepening[1] = sheet->slope[1] - (float)ground->slope[1];
    }
    if (state->mix.count > 0) {
        sheet->gain = gain_at(sampler, sheet, &column->spot, deepening);
        sheet->bound = sheet->gain.lift * sw_mix_bound(&state->mix);
    }
    return sheet->own_level > sheet->bed && !isnan(floor);
}

/* The highest surface of lower rank that a sheet overlaps in space. */
static sw_sheet *find_overlapped(const sw_water_column *column, const sw_sheet *sheet)
{
    sw_sheet *best = NULL;
    for (sw_sheet *other = column->sheets; other < sheet; other++) {
        if (sw_sheet_shows(other) && other->rooms == sheet->rooms && other->level > sheet->bed &&
            sw_sheet_bed(other) < sheet->own_level && (!best || other->level >= best->level)) {
            best = other;
        }
    }
    return best;
}

/* Whether a river rises in that water, and ends elsewhere. */
static bool drains(const sw_river *river, const sw_basin *water)
{
    const double *source = river->stations[0].at;
    const double *mouth = river->stations[river->count - 1].at;
    return !water->has_path && flat_basin_holds(water, source[0], source[1]) &&
           !flat_basin_holds(water, mouth[0], mouth[1]);
}

/* The share of `gap`, the way up to a higher water's level, that a river rises where it runs into
 * that water: all of it under a tide, and otherwise as far as the water has risen past the river.
 */
static double find_flood_share(const sw_sheet *river, const sw_sheet *sea, double gap)
{
    const double surge = sea->state->rise + sea->flood - river->state->rise;
    const double share = sw_min(sw_max(sea->state->tidal, surge / gap), 1.0);
    const bool floods = share > 0.0 && sea->basin->priority == river->basin->priority &&
                        !drains(&river->basin->river, sea->basin);
    const double own = floods ? share : 0.0;
    return sea->under ? sw_lerp(find_flood_share(river, sea->under, gap), own, sea->share) : own;
}

/* Raises a river's surface over its bed. It keeps its own flow and waves. */
static void flood_mouth(sw_sampler *sampler, const sw_water_column *column, const sw_ground *ground,
                        sw_sheet *river, sw_sheet *sea)
{
    const double share =
        find_flood_share(river, sea, sea->level - river->own_level) * edge_weight(column, sea);
    if (share == 0.0) {
        return;
    }
    const double level = share < 1.0 ? sw_lerp(river->own_level, sea->level, share) : sea->level;
    river->flood_share = share;
    river->flood = level - river->own_level;
    river->level = river->height = river->own_level = level;
    float deepening[2];
    for (int axis = 0; axis < 2; axis++) {
        const float bed_slope =
            river->bed == ground->y ? (float)ground->slope[axis] : river->slope[axis];
        river->slope[axis] = (float)sw_lerp(river->slope[axis], sea->slope[axis], share);
        deepening[axis] = river->slope[axis] - bed_slope;
    }
    if (river->state->mix.count > 0) {
        river->gain = gain_at(sampler, river, &column->spot, deepening);
        river->bound = river->gain.lift * sw_mix_bound(&river->state->mix);
    }
}

/* The winner takes over the loser's surface. Its share is its weight against the loser's where
 * that shows through, so the result is continuous across the edges of both. */
static void merge(sw_sampler *sampler, const sw_water_column *column, const sw_ground *ground,
                  sw_sheet *winner, sw_sheet *loser)
{
    const double drop = winner->own_level - loser->level;
    const double half_band = 0.5 * winner->blend;
    const double apart = drop == 0.0 ? 0.0 : sw_ease_over(fabs(drop) - half_band, half_band);
    const bool floods = drop < 0.0 && winner->basin->priority == loser->basin->priority;
    if (floods && apart == 1.0) {
        return;
    }
    if (floods && winner->basin->has_path) {
        flood_mouth(sampler, column, ground, winner, loser);
    }
    if (apart < 1.0 && edge_weight(column, winner) * (floods ? 1.0 - apart : 1.0) < 1.0) {
        const double overlap =
            sw_min(winner->own_level, loser->level) - sw_max(winner->bed, sw_sheet_bed(loser));
        const double own = winner->weight * (floods ? 1.0 - apart : 1.0);
        const double through = (1.0 - own) * edge_weight(column, loser) *
                               sw_ease(overlap / FULL_OVERLAP) * (floods ? 1.0 : 1.0 - apart);
        if (through > 0.0) {
            winner->under = loser;
            winner->weight = own + through;
            winner->share = own / winner->weight;
            winner->height = winner->level =
                sw_lerp(loser->level, winner->own_level, winner->share);
            winner->bound = (float)sw_lerp(loser->bound, winner->bound, winner->share);
        }
    }
    loser->over = winner;
    loser->roof = winner->bed;
}

SW_INLINE bool start_column(sw_sampler *sampler, double x, double z, sw_water_id only,
                            sw_water_column *column, sw_ground *ground)
{
    const sw_relief *relief = &sampler->water->relief;
    const bool valid = sw_in_world(x, z);
    *ground = valid && relief->samples ? sw_relief_ground(relief, x, z)
                                       : (sw_ground){-INFINITY, {0.0, 0.0}};
    *column = (sw_water_column){.x = x,
                                .z = z,
                                .spot = sw_spot_at(valid ? x : 0.0, valid ? z : 0.0),
                                .only = only,
                                .ground = ground->y,
                                .sheets = sampler->sheets + sampler->sheet_count,
                                .rooms = sampler->rooms + sampler->room_count};
    return valid;
}

void sw_sampler_column(sw_sampler *sampler, double x, double z, sw_water_id only,
                       sw_water_column *column)
{
    sw_ground ground;
    if (!start_column(sampler, x, z, only, column, &ground)) {
        return;
    }
    sw_sheet others[SW_COLUMN_DEPTH];
    finds found = {{column->sheets, 0}, {others, 0}};
    find_basins(sampler->water, sampler->time.tick, column, &found);
    for (uint32_t i = 0; i < found.others.count; i++) {
        if (others[i].basin->kind == SW_BASIN_DRY) {
            column->rooms[column->room_count++] = others[i].basin->def;
        }
    }
    for (uint32_t i = 0; i < found.waters.count; i++) {
        sw_sheet *sheet = &column->sheets[column->count];
        if (i != column->count) {
            *sheet = column->sheets[i];
        }
        if (!settle(sampler, column, &ground, &found.others, sheet)) {
            continue;
        }
        sw_sheet *loser =
            column->count++ > 0 && sw_sheet_shows(sheet) ? find_overlapped(column, sheet) : NULL;
        if (loser) {
            merge(sampler, column, &ground, sheet, loser);
        }
    }
    sampler->sheet_count += column->count;
    sampler->room_count += column->room_count;
}

void sw_sampler_continued(sw_sampler *sampler, double x, double z, const sw_stretch *stretch,
                          sw_water_column *column)
{
    const sw_basin *basin = stretch->basin;
    sw_ground ground;
    sw_sheet others[SW_COLUMN_DEPTH];
    start_column(sampler, sw_clamp(x, -SW_MAX_DISTANCE, SW_MAX_DISTANCE),
                 sw_clamp(z, -SW_MAX_DISTANCE, SW_MAX_DISTANCE), UINT32_MAX, column, &ground);
    finds found = {{NULL, 0}, {others, 0}};
    find_basins(sampler->water, sampler->time.tick, column, &found);
    if (basin->has_path) {
        const sw_river_point point =
            sw_river_at(&basin->river, stretch->first, stretch->last, x, z);
        start_flowing(column->sheets, basin, &point);
    } else {
        start_flat(column->sheets, basin);
    }
    /* An island would stop the search for dry volumes, and does not shape the surface. */
    uint32_t rooms = 0;
    for (uint32_t i = 0; i < found.others.count; i++) {
        if (others[i].basin->kind == SW_BASIN_DRY) {
            others[rooms++].basin = others[i].basin;
        }
    }
    found.others.count = rooms;
    settle(sampler, column, &ground, &found.others, column->sheets);
    column->count = 1;
    sampler->sheet_count++;
}

/* An island or a dry volume cuts a bed out, and so does a deeper water of higher rank. */
static bool bed_is_cut_out(const finds *found, const sw_sheet *sheet)
{
    const stack *waters = &found->waters, *others = &found->others;
    for (const sw_sheet *other = sheet + 1; other < waters->sheets + waters->count; other++) {
        if (other->bed < sheet->bed && other->own_level > sheet->bed) {
            return true;
        }
    }
    for (const sw_sheet *other = others->sheets; other < others->sheets + others->count; other++) {
        const sw_basin_def *def = other->basin->def;
        const bool spans =
            def->kind == SW_BASIN_DRY && def->min[1] < sheet->bed && def->max[1] > sheet->bed;
        if ((spans || def->kind == SW_BASIN_ISLAND) && acts_on(other->basin, sheet->basin)) {
            return true;
        }
    }
    return false;
}

double sw_water_bed_under(const sw_water *water, uint64_t tick, const double point[3])
{
    double highest = -INFINITY;
    if (point[1] < water->beds.low || !sw_in_world(point[0], point[2])) {
        return highest;
    }
    sw_sheet waters[SW_COLUMN_DEPTH], others[SW_COLUMN_DEPTH];
    finds found = {{waters, 0}, {others, 0}};
    find_basins(water, tick, &(sw_water_column){.x = point[0], .z = point[2]}, &found);
    for (const sw_sheet *sheet = waters; sheet < waters + found.waters.count; sheet++) {
        if (!sheet->basin->has_path && sheet->bed <= point[1] && !bed_is_cut_out(&found, sheet)) {
            highest = sw_max(highest, sheet->bed);
        }
    }
    return highest;
}
