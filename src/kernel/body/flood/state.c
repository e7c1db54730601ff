/* The packed form, which proto/snapshots.md specifies. */
#include "kernel/body/flood/state.h"

#include <string.h>

#define MAX_DENSITY 1.0e9F /* kg/m3: far past that of any water that a world can state */
#define ROUNDED_BITS 22

sw_flood sw_flood_default(const sw_traits *traits)
{
    sw_flood flood = {0};
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        flood.water[i] = sw_share_of(traits->interiors[i].fill);
    }
    flood.density = sw_flood_has_water(&flood) ? SW_FRESH_WATER : 0.0F;
    return flood;
}

bool sw_flood_has_water(const sw_flood *flood)
{
    static const uint32_t dry[SW_MAX_INTERIORS];
    return memcmp(flood->water, dry, sizeof dry) != 0;
}

sw_flood sw_flood_rounded(const sw_flood *flood)
{
    sw_flood rounded = *flood;
    rounded.density = 0.0F;
    for (uint32_t i = 0; i < SW_MAX_INTERIORS; i++) {
        const uint32_t water = flood->water[i];
        rounded.water[i] = water != 0 && water != SW_FULL ? (water >> ROUNDED_BITS) + 1 : water;
        rounded.displaced[i] = 0;
    }
    return rounded;
}

static uint8_t *put(uint8_t *at, const void *value, size_t size)
{
    return (uint8_t *)memcpy(at, value, size) + size;
}

size_t sw_flood_pack(const sw_flood *flood, uint8_t out[SW_FLOOD_MAX_BYTES])
{
    if (!sw_flood_has_water(flood) && flood->patched == 0 && flood->hole_count == 0) {
        return 0;
    }
    uint8_t *at = sw_store_sparse(out, flood->water, SW_MAX_INTERIORS, sizeof(uint32_t));
    at = sw_store_sparse(at, flood->displaced, SW_MAX_INTERIORS, sizeof(uint32_t));
    at = put(at, &flood->density, sizeof flood->density);
    at = put(at, &flood->patched, sizeof flood->patched);
    *at++ = (uint8_t)flood->hole_count;
    for (const sw_hole *hole = flood->holes; hole < flood->holes + flood->hole_count; hole++) {
        at = put(at, hole->at, sizeof hole->at);
        at = put(at, &hole->area, sizeof hole->area);
        *at++ = (uint8_t)hole->interior;
        *at++ = (uint8_t)(hole->to - SW_OUTSIDE);
    }
    return (size_t)(at - out);
}

static void read_hole(sw_reader *reader, sw_hole *hole)
{
    sw_read_f32s(reader, hole->at, 3);
    sw_read_f32s(reader, &hole->area, 1);
    hole->interior = (int32_t)sw_read_uint(reader, 1);
    hole->to = (int32_t)sw_read_uint(reader, 1) + SW_OUTSIDE;
    reader->failed |= !(sw_v3_length(sw_v3_loadf(hole->at)) <= 4.0 * SW_MAX_MODEL_SIZE) ||
                      !(hole->area > 0.0F && hole->area <= (float)SW_MAX_HOLE_AREA) ||
                      hole->interior >= SW_MAX_INTERIORS || hole->to >= SW_MAX_INTERIORS ||
                      hole->to == hole->interior;
}

void sw_flood_unpack(sw_reader *reader, sw_flood *flood)
{
    sw_read_sparse(reader, flood->water, SW_MAX_INTERIORS, sizeof(uint32_t));
    sw_read_sparse(reader, flood->displaced, SW_MAX_INTERIORS, sizeof(uint32_t));
    sw_read_f32s(reader, &flood->density, 1);
    flood->patched = (uint32_t)sw_read_uint(reader, 4);
    const uint64_t hole_count = sw_read_uint(reader, 1);
    reader->failed |= hole_count > SW_MAX_MADE_HOLES ||
                      !(flood->density >= 0.0F && flood->density <= MAX_DENSITY);
    while (flood->hole_count < hole_count && !reader->failed) {
        read_hole(reader, &flood->holes[flood->hole_count++]);
    }
}
