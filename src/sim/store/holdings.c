#include <stdlib.h>

#include "kernel/keymap.h"
#include "sim/store/bodies.h"

/* The sum is the same however a run is cut up. */
static uint64_t digest_of(sw_slot_run slots, sw_territory holder)
{
    return holder != SW_FIRST_TERRITORY ? (sw_key_mix(slots.end, 1) - sw_key_mix(slots.first, 1)) *
                                              (sw_key_mix(holder, 2) | 1)
                                        : 0;
}

static void mark(sw_holdings *holdings, sw_slot_run slots, bool is_foreign)
{
    for (uint32_t slot = slots.first; slot < slots.end;) {
        uint64_t *word = &holdings->foreign[slot / 64];
        const uint32_t whole_words = slot % 64 == 0 ? (slots.end - slot) / 64 : 0;
        if (whole_words > 0) {
            memset(word, is_foreign ? 0xFF : 0, whole_words * sizeof *word);
            slot += whole_words * 64;
        } else {
            *word = (*word & ~(1ULL << slot % 64)) | (uint64_t)is_foreign << slot % 64;
            slot++;
        }
    }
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
    mark(holdings, (sw_slot_run){0, SW_MAX_BODIES}, territory != SW_FIRST_TERRITORY);
    return true;
}

uint32_t sw_holder_changes_at(const uint8_t *holders, sw_slot_run within)
{
    uint32_t slot = within.first + 1;
    for (uint32_t stride = 4096; stride > 0; stride /= 16) {
        while (within.end - slot >= stride &&
               memcmp(holders + slot - 1, holders + slot, stride) == 0) {
            slot += stride;
        }
    }
    return slot;
}

/* These slots have one holder now. */
static void pass_on(sw_bodies *bodies, sw_slot_run slots, sw_territory holder)
{
    sw_holdings *holdings = bodies->holdings;
    const uint32_t gained =
        (uint32_t)(holder == holdings->territory) - (uint32_t)sw_bodies_holds(bodies, slots.first);
    holdings->slots += gained * (slots.end - slots.first);
    for (uint32_t slot = slots.first; slot < slots.end && slot < bodies->slot_count; slot++) {
        holdings->bodies += sw_bodies_is_occupied(bodies, slot) ? gained : 0;
    }
    holdings->digest += digest_of(slots, holder) - digest_of(slots, holdings->holders[slots.first]);
}

void sw_holdings_set(sw_bodies *bodies, sw_slot_run slots, sw_territory holder)
{
    sw_holdings *holdings = bodies->holdings;
    SW_ASSERT(slots.first < slots.end && slots.end <= SW_MAX_BODIES);
    SW_ASSERT(holder >= SW_FIRST_TERRITORY && holder <= SW_MAX_TERRITORY);
    for (sw_slot_run rest = slots; rest.first < rest.end;) {
        const uint32_t end = sw_holder_changes_at(holdings->holders, rest);
        pass_on(bodies, (sw_slot_run){rest.first, end}, holder);
        rest.first = end;
    }
    memset(holdings->holders + slots.first, (int)holder, slots.end - slots.first);
    memset(holdings->promised + slots.first, (int)holder, slots.end - slots.first);
    mark(holdings, slots, holder != holdings->territory);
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
    for (sw_slot_run rest = {0, SW_MAX_BODIES}; rest.first < rest.end;) {
        const uint32_t end = sw_holder_changes_at(holdings->holders, rest);
        sw_write_varint(writer, end - rest.first);
        sw_write_uint(writer, holdings->holders[rest.first], 1);
        rest.first = end;
    }
    sw_write_varint(writer, 0);
}

bool sw_holdings_read(sw_bodies *bodies, sw_reader *reader)
{
    const sw_territory territory = (sw_territory)sw_read_uint(reader, 1);
    const uint64_t generation_floor = sw_read_varint(reader);
    reader->failed |= territory > SW_MAX_TERRITORY || generation_floor >= SW_MAX_GENERATION;
    if (reader->failed || !sw_holdings_start(bodies, territory)) {
        return reader->failed;
    }
    bodies->holdings->generation_floor = generation_floor;
    sw_slot_run run = {0};
    for (uint64_t count; (count = sw_read_varint(reader)) != 0;) {
        const sw_territory holder = (sw_territory)sw_read_uint(reader, 1);
        reader->failed |= count > SW_MAX_BODIES - run.end || holder < SW_FIRST_TERRITORY ||
                          holder > SW_MAX_TERRITORY;
        if (reader->failed) {
            break;
        }
        run = (sw_slot_run){run.end, run.end + (uint32_t)count};
        sw_holdings_set(bodies, run, holder);
    }
    return true;
}
