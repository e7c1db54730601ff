#include "replay/file/body_list.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "kernel/bounds.h"
#include "kernel/error.h"

static void sort(sw_body_list *list)
{
    if (list->count > 1) {
        qsort(list->at, list->count, sizeof *list->at, sw_compare_keys);
    }
}

static uint64_t hash_of(const sw_extension *extension)
{
    uint8_t packed[SW_EXTENSION_MAX_BYTES];
    uint32_t sections;
    const size_t size = extension ? sw_extension_pack(extension, packed, &sections) : 0;
    return size > 0 ? XXH3_64bits_withSeed(packed, size, sections) : 0;
}

sw_status sw_body_list_take(sw_body_list *list, sw_body_table table, sw_error *error)
{
    list->count = 0;
    if (!SW_LIST_ROOM(*list, table.body_count)) {
        return sw_fail_memory(error);
    }
    for (uint32_t slot = 0; slot < table.slot_count; slot++) {
        const sw_slot *body = &table.slots[slot];
        if (body->id != 0) {
            sw_listed_body *entry = &list->at[list->count++];
            *entry = (sw_listed_body){body->id, table.states[slot], hash_of(body->extension), ""};
            snprintf(entry->name, sizeof entry->name, "%s", body->name);
        }
    }
    SW_ASSERT(list->count == table.body_count);
    sort(list);
    return SW_OK;
}

sw_status sw_body_list_decode(sw_body_list *list, const sw_cursor *cursor, sw_error *error)
{
    sw_stored_tick stored;
    sw_status status = sw_cursor_decode(cursor, &stored, error);
    if (status == SW_OK) {
        status = sw_body_list_take(list, sw_bodies_table(&stored.state.bodies), error);
    }
    sw_stored_tick_free(&stored);
    return status;
}

void sw_body_list_write(sw_writer *writer, sw_body_table table)
{
    sw_write_varint(writer, table.body_count);
    for (uint32_t slot = 0; slot < table.slot_count; slot++) {
        if (table.slots[slot].id != 0) {
            uint8_t packed[SW_BODY_MAX_BYTES];
            sw_write_varint(writer, table.slots[slot].id);
            sw_write_bytes(writer, packed,
                           sw_body_pack(&table.states[slot], table.slots[slot].extension, packed));
        }
    }
}

sw_status sw_body_list_read(sw_body_list *list, sw_reader detail, sw_error *error)
{
    const uint64_t count = sw_read_varint(&detail);
    detail.failed |= count > SW_MAX_BODIES;
    for (list->count = 0; list->count < count && !detail.failed; list->count++) {
        if (!SW_LIST_ROOM(*list, 1)) {
            return sw_fail_memory(error);
        }
        sw_listed_body *entry = &list->at[list->count];
        *entry = (sw_listed_body){.id = sw_read_varint(&detail)};
        sw_extension extension;
        if (sw_body_unpack(&detail, &entry->state, &extension)) {
            entry->extension = hash_of(&extension);
        }
    }
    if (detail.failed) {
        return sw_fail(error, SW_MALFORMED, "a tick's list of bodies cannot be read");
    }
    sort(list);
    return SW_OK;
}

/* `a`, but for the one component of velocity or spin in which `b` differs most. */
static sw_body_state with_largest_change(const sw_body_state *a, const sw_body_state *b)
{
    sw_body_state changed = *a;
    float largest = 0;
    for (size_t i = 0; i < 6; i++) {
        sw_body_state trial = *a;
        float *component = i < 3 ? &trial.velocity[i] : &trial.spin[i - 3];
        const float other = i < 3 ? b->velocity[i] : b->spin[i - 3];
        if (fabsf(other - *component) > largest) {
            largest = fabsf(other - *component);
            *component = other;
            changed = trial;
        }
    }
    return changed;
}

/* `b`, with all that a step derives taken from `a`. */
static sw_body_state with_motion_of(const sw_body_state *a, const sw_body_state *b)
{
    sw_body_state mixed = *b;
    memcpy(mixed.position, a->position, sizeof mixed.position);
    memcpy(mixed.rotation, a->rotation, sizeof mixed.rotation);
    memcpy(mixed.velocity, a->velocity, sizeof mixed.velocity);
    memcpy(mixed.spin, a->spin, sizeof mixed.spin);
    mixed.wet = a->wet;
    mixed.mode = a->mode;
    return mixed;
}

static bool extensions_differ(uint64_t a, uint64_t b, sw_state_difference *difference)
{
    if (a != b) {
        snprintf(difference->field, sizeof difference->field, "extension");
        snprintf(difference->values[0], sizeof difference->values[0], "%016" PRIx64, a);
        snprintf(difference->values[1], sizeof difference->values[1], "%016" PRIx64, b);
    }
    return a != b;
}

/* Within one step a wrong mass makes a wrong velocity, which leaks into the other components and
 * the pose. This names the field that is furthest upstream. */
static bool find_cause(const sw_listed_body *first, const sw_listed_body *second,
                       sw_state_difference *cause)
{
    const sw_body_state *a = &first->state, *b = &second->state;
    const sw_body_state settings = with_motion_of(a, b), velocity = with_largest_change(a, b);
    return sw_state_differ(a, &settings, cause) ||
           extensions_differ(first->extension, second->extension, cause) ||
           sw_state_differ(a, &velocity, cause) || sw_state_differ(a, b, cause);
}

static void note(sw_body_difference *found, const sw_listed_body *body,
                 const sw_state_difference *difference)
{
    if (found->body_count++ == 0) {
        found->id = body->id;
        memcpy(found->name, body->name, sizeof found->name);
        found->first = *difference;
    }
}

sw_body_difference sw_body_list_compare(const sw_body_list *a, const sw_body_list *b)
{
    static const sw_state_difference only_in_a = {"exists", {"true", "false"}};
    static const sw_state_difference only_in_b = {"exists", {"false", "true"}};
    sw_body_difference found = {0};
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        if (j == b->count || (i < a->count && a->at[i].id < b->at[j].id)) {
            note(&found, &a->at[i++], &only_in_a);
        } else if (i == a->count || b->at[j].id < a->at[i].id) {
            note(&found, &b->at[j++], &only_in_b);
        } else {
            const sw_listed_body *first = &a->at[i++], *second = &b->at[j++];
            sw_state_difference cause;
            if (find_cause(first, second, &cause)) {
                note(&found, first->name[0] ? first : second, &cause);
            }
        }
    }
    return found;
}
