#include "draw/layout.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/water/frame.h"

#define RECORD 4    /* texels */
#define MOST_DRY 32 /* spaces in one patch, since each of its pixels tests them all */

typedef struct sw_laid_patch {
    sw_water_id water;
    uint32_t order;
    float base;
    sw_texel record[RECORD];
} laid_patch;

void sw_layout_free(sw_layout *layout)
{
    free(layout->texels.at);
    free(layout->batches.at);
    free(layout->pending.at);
    *layout = (sw_layout){0};
}

static bool put(sw_layout *layout, double a, double b, double c, double d)
{
    return SW_LIST_PUSH(layout->texels, (sw_texel){{(float)a, (float)b, (float)c, (float)d}});
}

static bool put_offsets(sw_layout *layout, sw_interiors *interiors)
{
    SW_LIST_EACH (sw_offsets, table, interiors->tables) {
        table->row = SW_NONE;
    }
    bool fits = true;
    SW_LIST_EACH (const sw_dry_space, space, interiors->spaces) {
        sw_offsets *table = &interiors->tables.at[space->offsets];
        if (table->row == SW_NONE) {
            table->row = (uint32_t)layout->texels.count;
            for (int i = 0; i < SW_WATERLINES * SW_STATIONS; i++) {
                const float *sides = table->sides[i / SW_STATIONS][i % SW_STATIONS];
                fits = fits && put(layout, sides[0], sides[1], 0.0, 0.0);
            }
        }
    }
    return fits;
}

static bool put_space(sw_layout *layout, const sw_layout_input *in, const sw_dry_space *space)
{
    const sw_offsets *table = &in->interiors->tables.at[space->offsets];
    const sw_v3 axes[3] = {
        {.x = 1.0 / table->half.x}, {.y = 1.0 / table->half.y}, {.z = 1.0 / table->half.z}};
    const sw_v3 middle = sw_v3_sub(space->frame.origin, in->origin);
    bool fits = true;
    for (int i = 0; i < 3; i++) {
        const sw_v3 row = sw_quat_rotate(space->frame.rotation, axes[i]);
        fits = fits && put(layout, row.x, row.y, row.z, -sw_v3_dot(row, middle));
    }
    return fits && put(layout, table->row, 0.0, 0.0, 0.0);
}

/* Lists the dry spaces that a patch's water may run through, in the last two parts of `texel`. */
static bool put_spaces_in(sw_layout *layout, const sw_layout_input *in, sw_square square,
                          sw_texel *texel)
{
    const double half = square.size / 2.0;
    uint32_t count = 0;
    texel->part[2] = (float)layout->texels.count;
    SW_LIST_EACH (const sw_dry_space, space, in->interiors->spaces) {
        const sw_v3 at = space->frame.origin;
        const double apart = sw_max(fabs(at.x - square.x - half), fabs(at.z - square.z - half));
        if (count < MOST_DRY && apart < half + in->swell + space->radius) {
            if (!put_space(layout, in, space)) {
                return false;
            }
            count++;
        }
    }
    texel->part[3] = (float)count;
    return true;
}

static bool add(sw_layout *layout, laid_patch patch)
{
    patch.order = (uint32_t)layout->pending.count;
    return SW_LIST_PUSH(layout->pending, patch);
}

static sw_texel place(const sw_layout_input *in, sw_square square, int cells, uint32_t more)
{
    return (sw_texel){{(float)(square.x - in->origin.x), (float)(square.z - in->origin.z),
                       (float)(square.size / cells), (float)more}};
}

static bool add_patch(sw_layout *layout, const sw_layout_input *in, const sw_patch *patch)
{
    const sw_kept_tile *tile = sw_tiles_best(in->tiles, sw_patch_tile(patch->square));
    if (!tile) {
        return true;
    }
    laid_patch laid = {.water = SW_GROUND,
                       .record = {place(in, patch->square, SW_PATCH_CELLS, patch->coarser),
                                  place(in, tile->square, SW_MESH_CELLS, 0),
                                  {{(float)tile->ground}}}};
    const float clear_depth = patch->in_sight ? in->clear_depth : fminf(in->clear_depth, 0.0F);
    if (tile->ground != SW_NONE && tile->shallowest <= clear_depth && !add(layout, laid)) {
        return false;
    }
    if (!patch->in_sight || !in->with_water) {
        return true;
    }
    bool fits = put_spaces_in(layout, in, patch->square, &laid.record[2]);
    for (uint32_t i = 0; i < tile->layer_count; i++) {
        laid.water = tile->layers[i].water;
        laid.base = tile->layers[i].base;
        laid.record[2].part[0] = (float)tile->layers[i].shape;
        laid.record[2].part[1] = (float)tile->layers[i].look;
        fits = fits && add(layout, laid);
    }
    return fits;
}

/* A level patch of water 0, which has no waves, and is drawn only inside its space. */
static bool add_floodwater(sw_layout *layout, const sw_layout_input *in, const sw_dry_space *space)
{
    const sw_v3 at = space->frame.origin;
    const sw_square square = {at.x - space->radius, at.z - space->radius, 2.0 * space->radius};
    const double floor = at.y - in->interiors->tables.at[space->offsets].half.y;
    const laid_patch laid = {
        .record = {place(in, square, SW_PATCH_CELLS, 0),
                   place(in, square, SW_MESH_CELLS, 0),
                   {{0.0F, 0.0F, (float)layout->texels.count, 1.0F}},
                   {{(float)space->flooded, (float)sw_max(space->flooded - floor, 0.2), 1.0F}}}};
    return put_space(layout, in, space) && add(layout, laid);
}

static int by_water(const void *a, const void *b)
{
    const laid_patch *first = a, *second = b;
    return first->water != second->water ? (first->water > second->water ? 1 : -1)
                                         : (int)first->order - (int)second->order;
}

/* Leaves out a water that has gone since its tiles were sampled. */
static bool put_batch(sw_layout *layout, const sw_layout_input *in, laid_patch *patches,
                      uint32_t count)
{
    const sw_water_id water = patches->water;
    sw_water_frame frame = {0};
    if (water != 0 && water != SW_GROUND &&
        !sw_water_frame_at(in->water, in->time, water, &frame)) {
        return true;
    }
    if (!SW_LIST_ROOM(layout->texels, RECORD * count) ||
        !SW_LIST_PUSH(layout->batches, (sw_batch){water, (uint32_t)layout->texels.count, count})) {
        return false;
    }
    SW_EACH (laid_patch, patch, patches, count) {
        patch->record[1].part[3] = (float)frame.level - patch->base;
        memcpy(&layout->texels.at[layout->texels.count], patch->record, sizeof patch->record);
        layout->texels.count += RECORD;
    }
    return true;
}

static bool put_batches(sw_layout *layout, const sw_layout_input *in)
{
    laid_patch *patches = layout->pending.at;
    const size_t count = layout->pending.count;
    if (count > 0) {
        qsort(patches, count, sizeof *patches, by_water);
    }
    bool fits = true;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && patches[end].water == patches[first].water) {
            end++;
        }
        fits = fits && put_batch(layout, in, &patches[first], (uint32_t)(end - first));
    }
    return fits;
}

bool sw_layout_build(sw_layout *layout, const sw_layout_input *input)
{
    layout->texels.count = layout->batches.count = layout->pending.count = 0;
    bool fits = put_offsets(layout, input->interiors);
    SW_LIST_EACH (const sw_patch, patch, *input->patches) {
        fits = fits && add_patch(layout, input, patch);
    }
    SW_LIST_EACH (const sw_dry_space, space, input->interiors->spaces) {
        fits = fits && (isnan(space->flooded) || add_floodwater(layout, input, space));
    }
    fits = fits && put_batches(layout, input);
    size_t padded = 16 * SW_LAYOUT_WIDTH;
    while (padded < layout->texels.count) {
        padded *= 2;
    }
    return fits && SW_LIST_RESIZE(layout->texels, padded);
}
