/* The packed form, which proto/snapshots.md specifies. */
#include "kernel/body/gear/state.h"

#include <stdlib.h>
#include <string.h>

#define ROUNDED_STEP (SW_GEAR_FULL / 256)

static int32_t rounded(int32_t position)
{
    if (position == 0 || abs(position) == SW_GEAR_FULL) {
        return position;
    }
    return position / ROUNDED_STEP + (position > 0 ? 1 : -1);
}

sw_gear sw_gear_rounded(const sw_gear *gear)
{
    sw_gear coarse = *gear;
    for (uint32_t i = 0; i < SW_MAX_PARTS; i++) {
        coarse.engines[i] = rounded(gear->engines[i]);
        coarse.sails[i] = rounded(gear->sails[i]);
        coarse.propeller_angles[i] = rounded(gear->propeller_angles[i]);
        coarse.foil_angles[i] = rounded(gear->foil_angles[i]);
    }
    return coarse;
}

size_t sw_gear_pack(const sw_gear *gear, uint8_t out[SW_GEAR_MAX_BYTES])
{
    static const sw_gear empty;
    if (memcmp(gear, &empty, sizeof empty) == 0) {
        return 0;
    }
    uint8_t *at = sw_store_sparse(out, gear->channels, SW_MAX_CHANNELS, sizeof(uint16_t));
    at = sw_store_sparse(at, gear->engines, SW_MAX_PARTS, sizeof(int32_t));
    at = sw_store_sparse(at, gear->sails, SW_MAX_PARTS, sizeof(int32_t));
    at = sw_store_sparse(at, gear->propeller_angles, SW_MAX_PARTS, sizeof(int32_t));
    at = sw_store_sparse(at, gear->foil_angles, SW_MAX_PARTS, sizeof(int32_t));
    return (size_t)(at - out);
}

static void read_positions(sw_reader *reader, int32_t least, int32_t positions[SW_MAX_PARTS])
{
    sw_read_sparse(reader, positions, SW_MAX_PARTS, sizeof(int32_t));
    for (uint32_t i = 0; i < SW_MAX_PARTS; i++) {
        reader->failed |= positions[i] < least || positions[i] > SW_GEAR_FULL;
        positions[i] = reader->failed ? 0 : positions[i];
    }
}

void sw_gear_unpack(sw_reader *reader, sw_gear *gear)
{
    sw_read_sparse(reader, gear->channels, SW_MAX_CHANNELS, sizeof(uint16_t));
    read_positions(reader, -SW_GEAR_FULL, gear->engines);
    read_positions(reader, 0, gear->sails);
    read_positions(reader, -SW_GEAR_FULL, gear->propeller_angles);
    read_positions(reader, -SW_GEAR_FULL, gear->foil_angles);
}
