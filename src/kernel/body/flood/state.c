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

static uint32_t mask_of(const uint32_t shares[SW_MAX_INTERIORS])
{
    uint32_t mask = 0;
    for (uint32_t i = 0; i < SW_MAX_INTERIORS; i++) {
        mask |= (uint32_t)(shares[i] != 0) << i;
    }
    return mask;
}

bool sw_flood_has_water(const sw_flood *flood)
{
    return mask_of(flood->water) != 0;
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

static uint8_t *put_uint(uint8_t *at, uint32_t value, size_t width)
{
    sw_store_uint(at, value, width);
    return at + width;
}

static uint8_t *put_float(uint8_t *at, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return put_uint(at, bits, sizeof bits);
}

static uint8_t *put_shares(uint8_t *at, const uint32_t shares[SW_MAX_INTERIORS])
{
    at = put_uint(at, mask_of(shares), 2);
    for (uint32_t i = 0; i < SW_MAX_INTERIORS; i++) {
        at = shares[i] != 0 ? put_uint(at, shares[i], 4) : at;
    }
    return at;
}

size_t sw_flood_pack(const sw_flood *flood, uint8_t out[SW_FLOOD_MAX_BYTES])
{
    if (!sw_flood_has_water(flood) && flood->patched == 0 && flood->hole_count == 0) {
        return 0;
    }
    uint8_t *at = put_shares(put_shares(out, flood->water), flood->displaced);
    at = put_float(at, flood->density);
    at = put_uint(at, flood->patched, 4);
    at = put_uint(at, flood->hole_count, 1);
    for (const sw_hole *hole = flood->holes; hole < flood->holes + flood->hole_count; hole++) {
        for (int axis = 0; axis < 3; axis++) {
            at = put_float(at, hole->at[axis]);
        }
        at = put_float(at, hole->area);
        at = put_uint(at, (uint32_t)hole->interior, 1);
        at = put_uint(at, (uint32_t)(hole->to - SW_OUTSIDE), 1);
    }
    return (size_t)(at - out);
}

static void read_shares(sw_reader *reader, uint32_t shares[SW_MAX_INTERIORS])
{
    const uint64_t mask = sw_read_uint(reader, 2);
    for (uint32_t i = 0; i < SW_MAX_INTERIORS; i++) {
        shares[i] = mask >> i & 1 ? (uint32_t)sw_read_uint(reader, 4) : 0;
    }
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
    read_shares(reader, flood->water);
    read_shares(reader, flood->displaced);
    sw_read_f32s(reader, &flood->density, 1);
    flood->patched = (uint32_t)sw_read_uint(reader, 4);
    const uint64_t hole_count = sw_read_uint(reader, 1);
    reader->failed |= hole_count > SW_MAX_MADE_HOLES ||
                      !(flood->density >= 0.0F && flood->density <= MAX_DENSITY);
    while (flood->hole_count < hole_count && !reader->failed) {
        read_hole(reader, &flood->holes[flood->hole_count++]);
    }
}
