/* The terrain's grid of samples, and its stored form. */
#ifndef SW_CONTENT_TERRAIN_H
#define SW_CONTENT_TERRAIN_H

#include "content/arena.h"
#include "kernel/bytes.h"
#include "kernel/water/terrain.h"

typedef enum sw_byte_order { SW_LITTLE_ENDIAN, SW_BIG_ENDIAN } sw_byte_order;

sw_status sw_terrain_check_corners(const double min[3], const double max[3], sw_error *error);

/* Checks the size and makes room for the samples. */
sw_status sw_terrain_allocate(uint64_t columns, uint64_t rows, sw_arena *arena, sw_terrain *terrain,
                              sw_error *error);

/* Fills the grid from samples `width` bytes wide, and refuses one above the full scale. */
sw_status sw_terrain_unpack(const uint8_t *bytes, size_t width, sw_byte_order order,
                            sw_terrain *terrain, sw_error *error);

/* The stored form, which is compressed only by whatever carries it. */
void sw_terrain_encode(const sw_terrain *terrain, sw_writer *writer);
sw_status sw_terrain_decode(sw_reader *reader, sw_arena *arena, sw_terrain *terrain,
                            sw_error *error);

/* Its lowest sample and its highest. */
void sw_terrain_sample_range(const sw_terrain *terrain, uint16_t range[2]);

#endif
