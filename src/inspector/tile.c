/* The ground and the still water over a square. */
#include "kernel/visual/tile.h"

#include <stdlib.h>

#include "inspector/packet.h"
#include "kernel/error.h"

static void write_layer(sw_writer *packet, const sw_mesh_tile_layer *layer)
{
    sw_write_uint(packet, layer->water, 4);
    sw_write_f32s(packet, &layer->base, 1);
    for (size_t i = 0; i < SW_COUNT(layer->samples); i++) {
        sw_write_f32s(packet, layer->samples[i], SW_MESH_FIELDS);
    }
}

void sw_packet_tile(sw_writer *packet, const sw_world *world, uint64_t tick, const double corner[2],
                    double size)
{
    sw_mesh_tile *tile = malloc(sizeof *tile);
    if (!tile) {
        packet->failed = true;
        return;
    }
    sw_mesh_tile_sample(sw_world_water(world), (sw_time){tick, 0}, corner, size, tile);
    const bool has_ground = sw_world_terrain(world) != NULL;
    sw_packet_begin(packet, json_pack("{sb}", "ground", has_ground));
    if (has_ground) {
        sw_write_f32s(packet, tile->ground, SW_COUNT(tile->ground));
    }
    sw_write_uint(packet, tile->layer_count, 4);
    for (size_t i = 0; i < tile->layer_count; i++) {
        write_layer(packet, &tile->layers[i]);
    }
    free(tile);
}
