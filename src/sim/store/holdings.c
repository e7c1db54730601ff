#include <stdlib.h>

#include "kernel/keymap.h"
#include "sim/store/bodies.h"

static uint64_t digest_of(uint32_t slot, sw_territory holder)
{
    return holder != SW_FIRST_TERRITORY ? sw_key_mix(slot, holder) : 0;
}

static void mark(sw_holdings *holdings, uint32_t slot)
{
    const uint64_t is_foreign = holdings->holders[slot] != holdings->territory;
    uint64_t *word = &holdings->foreign[slot / 64];
    *word = (*word & ~(1ULL << slot % 64)) | is_foreign << slot % 64;
}

bool sw_holdings_start(sw_bodies *bodies, sw_territory territory)
{
    sw_holdings *holdings = bodies->holdings = calloc(1, sizeof *holdings);
    if (!holdings) {
        return false;
    }
    holdings->territory = territory;
    memset(holdings->holders, SW_FIRST_TERRITORY, SW_MAX_BODIES);
    memset(holdings->promised, SW_FIRST_TERRITORY, SW_MAX_BODIES);
    if (territory == SW_FIRST_TERRITORY) {
        holdings->slots = SW_MAX_BODIES;
        holdings->bodies = bodies->count;
    }
    for (uint32_t slot = 0; slot < SW_MAX_BODIES; slot++) {
        mark(holdings, slot);
    }
    return true;
}

void sw_holdings_set(sw_bodies *bodies, uint32_t slot, sw_territory holder)
{
    sw_holdings *holdings = bodies->holdings;
    SW_ASSERT(slot < SW_MAX_BODIES && holder >= SW_FIRST_TERRITORY && holder <= SW_MAX_TERRITORY);
    const uint32_t gained =
        (uint32_t)(holder == holdings->territory) - (uint32_t)sw_bodies_holds(bodies, slot);
    holdings->slots += gained;
    holdings->bodies += sw_bodies_is_occupied(bodies, slot) ? gained : 0;
    holdings->digest += digest_of(slot, holder) - digest_of(slot, holdings->holders[slot]);
    holdings->holders[slot] = holdings->promised[slot] = (uint8_t)holder;
    mark(holdings, slot);
}

uint64_t sw_holdings_digest(const sw_holdings *holdings)
{
    return holdings ? sw_key_mix(holdings->territory, holdings->generation_floor) + holdings->digest
                    : 0;
}

void sw_holdings_write(const sw_holdings *holdings, sw_writer *writer)
{
    sw_write_uint(writer, holdings->territory, 1);
    sw_write_varint(writer, holdings->generation_floor);
    sw_write_bytes(writer, holdings->holders, SW_MAX_BODIES);
}

bool sw_holdings_read(sw_bodies *bodies, sw_reader *reader)
{
    const sw_territory territory = (sw_territory)sw_read_uint(reader, 1);
    const uint64_t generation_floor = sw_read_varint(reader);
    const uint8_t *holders = sw_read_bytes(reader, SW_MAX_BODIES);
    reader->failed |= territory > SW_MAX_TERRITORY || generation_floor >= SW_MAX_GENERATION;
    if (reader->failed || !sw_holdings_start(bodies, territory)) {
        return reader->failed;
    }
    bodies->holdings->generation_floor = generation_floor;
    for (uint32_t slot = 0; slot < SW_MAX_BODIES && !reader->failed; slot++) {
        reader->failed = holders[slot] < SW_FIRST_TERRITORY || holders[slot] > SW_MAX_TERRITORY;
        if (!reader->failed) {
            sw_holdings_set(bodies, slot, holders[slot]);
        }
    }
    return true;
}
