#include "kernel/visual/tile.h"

#include "kernel/water/frame.h"
#include "kernel/water/sampler.h"

#define DEEP 1.0e4

static sw_mesh_tile_layer *layer_for(const sw_sampler *sampler, sw_mesh_tile *tile,
                                     sw_water_id water)
{
    for (size_t i = 0; i < tile->layer_count; i++) {
        if (tile->layers[i].water == water || i == SW_MESH_LAYERS - 1) {
            return &tile->layers[i];
        }
    }
    sw_mesh_tile_layer *added = &tile->layers[tile->layer_count++];
    sw_water_frame frame;
    added->water = tile->layer_count < SW_MESH_LAYERS ? water : 0;
    const bool has_frame = sw_water_frame_at(sampler->water, sampler->time, added->water, &frame);
    added->base = has_frame ? (float)frame.level : 0.0f;
    memset(added->samples, 0xFF, sizeof added->samples); /* NaN */
    return added;
}

/* Where two waters blend, a vertex can take the waves of only one: the one that moves it more. */
static void keep_sheet(const sw_sampler *sampler, sw_mesh_tile *tile, size_t index,
                       const sw_sheet *sheet)
{
    const sw_sheet *under = sheet->under ? sheet->under : sheet;
    const bool own = 2.0 * (1.0 - sheet->share) * under->bound <= sheet->bound;
    const sw_sheet *waves = own ? sheet : under;
    float *sample = layer_for(sampler, tile, waves->basin->id)->samples[index];
    sample[SW_MESH_LEVEL] = (float)sheet->level;
    sample[SW_MESH_DEPTH] = (float)sw_min(waves->own_level - waves->bed, DEEP);
    sample[SW_MESH_WAVE_SHARE] = (float)(own ? sheet->share : 1.0 - sheet->share);
    sample[SW_MESH_FLOW_X] = (float)sw_lerp(under->flow[0], sheet->flow[0], sheet->share);
    sample[SW_MESH_FLOW_Z] = (float)sw_lerp(under->flow[1], sheet->flow[1], sheet->share);
}

static double sample_place(double corner, double size, size_t i)
{
    return sw_clamp(corner + ((double)i - SW_MESH_APRON) * size / SW_MESH_CELLS, -SW_MAX_DISTANCE,
                    SW_MAX_DISTANCE);
}

void sw_mesh_tile_sample(const sw_water *water, sw_time time, const double corner[2], double size,
                         sw_mesh_tile *tile)
{
    sw_sampler sampler;
    sw_sampler_start(&sampler, water, time);
    tile->layer_count = 0;
    for (size_t i = 0; i < SW_COUNT(tile->ground); i++) {
        sw_water_column column;
        sw_sampler_clear(&sampler);
        sw_sampler_column(&sampler, sample_place(corner[0], size, i % SW_MESH_SIDE),
                          sample_place(corner[1], size, i / SW_MESH_SIDE), 0, &column);
        tile->ground[i] = (float)column.ground;
        for (uint32_t j = 0; j < column.count; j++) {
            if (sw_sheet_shows(&column.sheets[j])) {
                keep_sheet(&sampler, tile, i, &column.sheets[j]);
            }
        }
    }
}
