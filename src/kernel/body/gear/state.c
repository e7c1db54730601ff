/* The packed form, which proto/snapshots.md specifies. */
#include "kernel/body/gear/state.h"

#include <stdlib.h>
#include <string.h>

enum { CHANNEL_MASK_BYTES = 4, PART_MASK_BYTES = 2 };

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

static uint8_t *put_channels(uint8_t *start, const uint16_t channels[SW_MAX_CHANNELS])
{
    uint8_t *at = start + CHANNEL_MASK_BYTES;
    uint32_t mask = 0;
    for (uint32_t i = 0; i < SW_MAX_CHANNELS; i++) {
        if (channels[i] != 0) {
            mask |= 1U << i;
            sw_store_uint(at, channels[i], sizeof *channels);
            at += sizeof *channels;
        }
    }
    sw_store_uint(start, mask, CHANNEL_MASK_BYTES);
    return at;
}

static uint8_t *put_positions(uint8_t *start, const int32_t positions[SW_MAX_PARTS])
{
    uint8_t *at = start + PART_MASK_BYTES;
    uint32_t mask = 0;
    for (uint32_t i = 0; i < SW_MAX_PARTS; i++) {
        if (positions[i] != 0) {
            mask |= 1U << i;
            sw_store_uint(at, (uint32_t)positions[i], sizeof *positions);
            at += sizeof *positions;
        }
    }
    sw_store_uint(start, mask, PART_MASK_BYTES);
    return at;
}

size_t sw_gear_pack(const sw_gear *gear, uint8_t out[SW_GEAR_MAX_BYTES])
{
    static const sw_gear empty;
    if (memcmp(gear, &empty, sizeof empty) == 0) {
        return 0;
    }
    uint8_t *at = put_channels(out, gear->channels);
    at = put_positions(at, gear->engines);
    at = put_positions(at, gear->sails);
    at = put_positions(at, gear->propeller_angles);
    at = put_positions(at, gear->foil_angles);
    return (size_t)(at - out);
}

static void read_positions(sw_reader *reader, int32_t least, int32_t positions[SW_MAX_PARTS])
{
    const uint64_t mask = sw_read_uint(reader, PART_MASK_BYTES);
    for (uint32_t i = 0; i < SW_MAX_PARTS; i++) {
        const int32_t position =
            mask >> i & 1 ? (int32_t)(uint32_t)sw_read_uint(reader, sizeof position) : 0;
        reader->failed |= position < least || position > SW_GEAR_FULL;
        positions[i] = reader->failed ? 0 : position;
    }
}

void sw_gear_unpack(sw_reader *reader, sw_gear *gear)
{
    const uint64_t mask = sw_read_uint(reader, CHANNEL_MASK_BYTES);
    for (uint32_t i = 0; i < SW_MAX_CHANNELS; i++) {
        gear->channels[i] =
            mask >> i & 1 ? (uint16_t)sw_read_uint(reader, sizeof *gear->channels) : 0;
    }
    read_positions(reader, -SW_GEAR_FULL, gear->engines);
    read_positions(reader, 0, gear->sails);
    read_positions(reader, -SW_GEAR_FULL, gear->propeller_angles);
    read_positions(reader, -SW_GEAR_FULL, gear->foil_angles);
}
