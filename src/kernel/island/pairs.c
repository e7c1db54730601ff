#include "kernel/island/pairs.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/assert.h"
#include "kernel/bounds.h"

_Static_assert(sizeof(sw_pair_record) == 80, "a record must have no padding");

void sw_pair_set_clear(sw_pair_set *set)
{
    set->cursor = set->pairs.count = set->patches.count = set->hints.count = 0;
    set->ordered.count = 0;
    sw_keymap_clear(&set->others);
}

void sw_pair_set_free(sw_pair_set *set)
{
    free(set->pairs.at);
    free(set->patches.at);
    free(set->hints.at);
    free(set->ordered.at);
    free(set->others.cells);
}

/* In the broad phase's order: by the lower slot, and then the higher. */
static uint64_t key_of(const sw_body_id ids[2], sw_pair_kind kind)
{
    const uint64_t a = SW_SLOT_OF(ids[0]), b = ids[1] != 0 ? SW_SLOT_OF(ids[1]) : SW_MAX_SLOT;
    const uint64_t slots = a < b ? a << SW_SLOT_BITS | b : b << SW_SLOT_BITS | a;
    return (slots * SW_PAIR_KIND_COUNT + kind) * 2 + (a < b);
}

/* The pair that is wanted is usually at the cursor. */
static uint32_t index_of(const sw_pair_set *set, uint64_t key)
{
    const uint64_t *keys = set->ordered.at;
    size_t low = set->cursor, high = set->cursor + 1;
    if (high > set->ordered.count || keys[low] != key) {
        low = 0;
        high = set->ordered.count;
    }
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(keys[middle] <= key ? &low : &high) = middle;
    }
    return low < high && keys[low] == key ? (uint32_t)low : sw_keymap_get(&set->others, key);
}

static bool add_key(sw_pair_set *set, uint64_t key)
{
    const size_t count = set->pairs.count;
    return set->ordered.count == count && (count == 0 || set->ordered.at[count - 1] < key)
               ? SW_LIST_PUSH(set->ordered, key)
               : sw_keymap_put(&set->others, key, (uint32_t)count);
}

uint32_t sw_pair_set_find(const sw_pair_set *set, const sw_body_id ids[2], sw_pair_kind kind)
{
    const uint32_t index = index_of(set, key_of(ids, kind));
    const sw_body_id *found = index != SW_NONE ? set->pairs.at[index].record.ids : NULL;
    return found && found[0] == ids[0] && found[1] == ids[1] ? index : SW_NONE;
}

static void give_room(sw_pair_set *set, sw_contact_pair *pair, uint32_t patch_room,
                      uint32_t hint_room)
{
    pair->first_patch = (uint32_t)set->patches.count;
    pair->first_hint = (uint32_t)set->hints.count;
    pair->patch_room = (uint8_t)patch_room;
    pair->hint_room = (uint8_t)hint_room;
    set->patches.count += patch_room;
    set->hints.count += hint_room;
}

sw_contact_pair *sw_pair_set_add(sw_pair_set *set, const sw_body_id ids[2], sw_pair_kind kind,
                                 uint32_t patch_room, uint32_t hint_room)
{
    SW_ASSERT(ids[0] != 0 && patch_room <= SW_MAX_MANIFOLDS && hint_room <= SW_MAX_HINTS);
    if (!SW_LIST_ROOM(set->pairs, 1) || !SW_LIST_ROOM(set->patches, patch_room) ||
        !SW_LIST_ROOM(set->hints, hint_room) || !add_key(set, key_of(ids, kind))) {
        return NULL;
    }
    sw_contact_pair *pair = &set->pairs.at[set->pairs.count++];
    pair->record = (sw_pair_record){.ids = {ids[0], ids[1]}, .kind = (uint8_t)kind};
    give_room(set, pair, patch_room, hint_room);
    pair->continued = pair->merged = false;
    pair->previous = SW_NONE;
    pair->manifolds_cut = 0;
    pair->impulse = 0.0;
    return pair;
}

sw_contact_pair *sw_pair_set_put(sw_pair_set *set, const sw_pair_record *record)
{
    const uint32_t index = index_of(set, key_of(record->ids, record->kind));
    if (index == SW_NONE) {
        sw_contact_pair *pair = sw_pair_set_add(set, record->ids, record->kind, record->patch_count,
                                                record->hint_count);
        if (pair) {
            pair->record = *record;
        }
        return pair;
    }
    if (!SW_LIST_ROOM(set->patches, record->patch_count) ||
        !SW_LIST_ROOM(set->hints, record->hint_count)) {
        return NULL;
    }
    sw_contact_pair *pair = &set->pairs.at[index];
    pair->record = *record;
    give_room(set, pair, record->patch_count, record->hint_count);
    return pair;
}

/* Which body comes first depends on their models and motions, which commands may have changed. */
void sw_pair_continue(sw_contact_pair *pair, sw_pair_set *last)
{
    const sw_body_id *ids = pair->record.ids;
    pair->previous = sw_pair_set_find(last, ids, pair->record.kind);
    if (pair->previous == SW_NONE && pair->record.kind == SW_PAIR_SOLID && ids[1] != 0) {
        pair->previous =
            sw_pair_set_find(last, (const sw_body_id[]){ids[1], ids[0]}, SW_PAIR_SOLID);
    }
    if (pair->previous != SW_NONE) {
        last->cursor = pair->previous + 1;
        last->pairs.at[pair->previous].continued = true;
        pair->record.flags = last->pairs.at[pair->previous].record.flags;
    }
}

/* Its manifolds are of no use the other way round. */
static void take_swapped(sw_pair_record *record, const sw_pair_record *old)
{
    memcpy(record->position, old->position, sizeof old->position);
    memcpy(record->points[0], old->points[1], sizeof old->points[0]);
    memcpy(record->points[1], old->points[0], sizeof old->points[0]);
    sw_v3_storef(sw_v3_negate(sw_v3_loadf(old->normal)), record->normal);
    record->flags = old->flags;
}

void sw_pair_rewind(sw_pair_set *set, sw_contact_pair *pair, const sw_pair_set *last)
{
    sw_pair_record *record = &pair->record;
    const sw_contact_pair *old = pair->previous != SW_NONE ? &last->pairs.at[pair->previous] : NULL;
    pair->impulse = pair->greatest_impulse = pair->speed = 0.0;
    pair->crushed = false;
    if (!old || old->record.ids[0] != record->ids[0]) {
        *record = (sw_pair_record){.ids = {record->ids[0], record->ids[1]}, .kind = record->kind};
        if (old) {
            take_swapped(record, &old->record);
        }
        return;
    }
    *record = old->record;
    record->patch_count =
        record->patch_count < pair->patch_room ? record->patch_count : pair->patch_room;
    record->hint_count =
        record->hint_count < pair->hint_room ? record->hint_count : pair->hint_room;
    SW_COPY_FEW(sw_pair_patches(set, pair), sw_pair_patches(last, old), record->patch_count);
    SW_COPY_FEW(sw_pair_hints(set, pair), sw_pair_hints(last, old), record->hint_count);
}
