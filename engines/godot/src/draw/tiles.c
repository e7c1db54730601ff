#include "draw/tiles.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/vec.h"

#define MOST_KEPT 192 /* unless more are in sight */
#define MOST_SLOTS (1 + 2 * SW_MESH_LAYERS)

struct sw_tile_scratch {
    sw_mesh_tile samples;
    sw_tile_pictures pictures;
};

void sw_tiles_free(sw_tiles *tiles)
{
    free(tiles->kept.at);
    free(tiles->free_slots.at);
    free(tiles->scratch);
    *tiles = (sw_tiles){0};
}

sw_square sw_square_around(double x, double z, double size)
{
    return (sw_square){floor(x / size) * size, floor(z / size) * size, size};
}

static bool precedes(sw_square a, sw_square b)
{
    return a.size != b.size ? a.size < b.size : a.x != b.x ? a.x < b.x : a.z < b.z;
}

/* The index at which a square is, or belongs. */
static size_t place_of(const sw_tiles *tiles, sw_square square)
{
    size_t low = 0, high = tiles->kept.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (precedes(tiles->kept.at[middle].square, square)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

sw_kept_tile *sw_tiles_find(const sw_tiles *tiles, sw_square square)
{
    const size_t i = place_of(tiles, square);
    return i < tiles->kept.count && !precedes(square, tiles->kept.at[i].square) ? &tiles->kept.at[i]
                                                                                : NULL;
}

sw_kept_tile *sw_tiles_best(const sw_tiles *tiles, sw_square square)
{
    const size_t count = tiles->kept.count;
    const double largest = count > 0 ? tiles->kept.at[count - 1].square.size : 0.0;
    square.size = fmax(square.size, SW_SMALLEST_TILE);
    sw_kept_tile *tile = NULL;
    while (!tile && square.size <= largest) {
        tile = sw_tiles_find(tiles, sw_square_around(square.x, square.z, square.size));
        square.size *= 2.0;
    }
    return tile;
}

/* The list of free slots has room for every slot. */
static void release(sw_tiles *tiles, const sw_kept_tile *tile)
{
    if (tile->ground != SW_NONE) {
        tiles->free_slots.at[tiles->free_slots.count++] = tile->ground;
    }
    for (uint32_t i = 0; i < tile->layer_count; i++) {
        tiles->free_slots.at[tiles->free_slots.count++] = tile->layers[i].shape;
        tiles->free_slots.at[tiles->free_slots.count++] = tile->layers[i].look;
    }
}

static uint32_t store(sw_tiles *tiles, const sw_picture *picture)
{
    const uint32_t slot = tiles->free_slots.count > 0
                              ? tiles->free_slots.at[--tiles->free_slots.count]
                              : tiles->slot_count++;
    tiles->painted[tiles->painted_count++] = (sw_painted){slot, picture};
    return slot;
}

static void drop_least_wanted(sw_tiles *tiles)
{
    sw_kept_tile *oldest = tiles->kept.at;
    SW_LIST_EACH (sw_kept_tile, tile, tiles->kept) {
        oldest = tile->wanted < oldest->wanted ? tile : oldest;
    }
    if (oldest && oldest->wanted < tiles->frame) {
        release(tiles, oldest);
        const sw_kept_tile *last = &tiles->kept.at[--tiles->kept.count];
        memmove(oldest, oldest + 1, (size_t)(last - oldest) * sizeof *oldest);
    }
}

/* The entry for a square, with its slots given back. */
static sw_kept_tile *vacate(sw_tiles *tiles, sw_square square)
{
    sw_kept_tile *tile = sw_tiles_find(tiles, square);
    if (tile) {
        release(tiles, tile);
        return tile;
    }
    if (tiles->kept.count >= MOST_KEPT) {
        drop_least_wanted(tiles);
    }
    const size_t i = place_of(tiles, square);
    tile = &tiles->kept.at[i];
    memmove(tile + 1, tile, (tiles->kept.count++ - i) * sizeof *tile);
    return tile;
}

static void measure(sw_kept_tile *tile, const struct sw_tile_scratch *made)
{
    tile->low = tile->shallowest = INFINITY;
    tile->high = -INFINITY;
    for (int i = 0; i < SW_TILE_TEXELS; i++) {
        if (tile->ground != SW_NONE) {
            tile->low = fminf(tile->low, made->samples.ground[i]);
            tile->high = fmaxf(tile->high, made->samples.ground[i]);
            tile->shallowest = fminf(tile->shallowest, made->pictures.ground.texels[i][3]);
        }
        for (uint32_t j = 0; j < tile->layer_count; j++) {
            tile->low = fminf(tile->low, made->samples.layers[j].samples[i][SW_MESH_LEVEL]);
            tile->high = fmaxf(tile->high, made->samples.layers[j].samples[i][SW_MESH_LEVEL]);
        }
    }
    if (tile->low > tile->high) {
        tile->low = tile->high = 0.0F;
    }
}

bool sw_tiles_sample(sw_tiles *tiles, const sw_water *water, sw_time time, double seconds,
                     sw_square square)
{
    tiles->painted_count = 0;
    tiles->scratch = tiles->scratch ? tiles->scratch : malloc(sizeof *tiles->scratch);
    if (!tiles->scratch || !SW_LIST_ROOM(tiles->kept, 1) ||
        !SW_LIST_RESERVE(tiles->free_slots, tiles->slot_count + MOST_SLOTS)) {
        return false;
    }
    sw_mesh_tile *samples = &tiles->scratch->samples;
    sw_tile_pictures *pictures = &tiles->scratch->pictures;
    const sw_tile_place place = {water, time, {square.x, square.z}, square.size / SW_MESH_CELLS};
    sw_mesh_tile_sample(water, time, place.corner, square.size, samples);
    sw_tile_paint(samples, &place, pictures);

    sw_kept_tile *tile = vacate(tiles, square);
    *tile = (sw_kept_tile){.square = square, .sampled = seconds, .wanted = tiles->frame};
    tile->ground = isfinite(samples->ground[0]) ? store(tiles, &pictures->ground) : SW_NONE;
    tile->layer_count = (uint32_t)samples->layer_count;
    for (uint32_t j = 0; j < tile->layer_count; j++) {
        tile->layers[j] =
            (sw_tile_layer){.water = samples->layers[j].water, .base = samples->layers[j].base};
        tile->layers[j].shape = store(tiles, &pictures->shapes[j]);
        tile->layers[j].look = store(tiles, &pictures->looks[j]);
    }
    measure(tile, tiles->scratch);
    return true;
}
