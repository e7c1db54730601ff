#include "replay/census.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "kernel/array.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "sim/access.h"

static int by_id(const void *a, const void *b)
{
    const sw_census_entry *first = a, *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

static void sort(sw_census *census)
{
    if (census->count > 1) {
        qsort(census->bodies, census->count, sizeof *census->bodies, by_id);
    }
}

static uint64_t hash_of(const sw_extension *extension)
{
    uint8_t packed[SW_EXTENSION_MAX_BYTES];
    uint32_t sections;
    const size_t size = extension ? sw_extension_pack(extension, packed, &sections) : 0;
    return size > 0 ? XXH3_64bits_withSeed(packed, size, sections) : 0;
}

sw_status sw_census_take(sw_census *census, const sw_sim *sim, sw_error *error)
{
    census->count = 0;
    const sw_slot *slots = sw_sim_table(sim).slots;
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        if (!SW_RESERVE(census->bodies, census->capacity, census->count + 1)) {
            return sw_fail_memory(error);
        }
        sw_census_entry *entry = &census->bodies[census->count++];
        *entry = (sw_census_entry){.id = body.id,
                                   .state = body.state,
                                   .extension = hash_of(slots[SW_SLOT_OF(body.id)].extension)};
        snprintf(entry->name, sizeof entry->name, "%s", body.name);
    }
    sort(census);
    return SW_OK;
}

void sw_census_write(sw_writer *writer, const sw_sim *sim)
{
    const sw_body_table table = sw_sim_table(sim);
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

sw_status sw_census_read(sw_census *census, sw_reader detail, sw_error *error)
{
    const uint64_t count = sw_read_varint(&detail);
    detail.failed |= count > SW_MAX_BODIES;
    for (census->count = 0; census->count < count && !detail.failed; census->count++) {
        if (!SW_RESERVE(census->bodies, census->capacity, census->count + 1)) {
            return sw_fail_memory(error);
        }
        sw_census_entry *entry = &census->bodies[census->count];
        *entry = (sw_census_entry){.id = sw_read_varint(&detail)};
        sw_extension extension;
        if (sw_body_unpack(&detail, &entry->state, &extension)) {
            entry->extension = hash_of(&extension);
        }
    }
    if (detail.failed) {
        return sw_fail(error, SW_MALFORMED, "a tick's list of bodies cannot be read");
    }
    sort(census);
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
static bool find_cause(const sw_census_entry *first, const sw_census_entry *second,
                       sw_state_difference *cause)
{
    const sw_body_state *a = &first->state, *b = &second->state;
    const sw_body_state settings = with_motion_of(a, b), velocity = with_largest_change(a, b);
    return sw_state_differ(a, &settings, cause) ||
           extensions_differ(first->extension, second->extension, cause) ||
           sw_state_differ(a, &velocity, cause) || sw_state_differ(a, b, cause);
}

static void note(sw_body_difference *found, const sw_census_entry *body,
                 const sw_state_difference *difference)
{
    if (found->body_count++ == 0) {
        found->id = body->id;
        memcpy(found->name, body->name, sizeof found->name);
        found->first = *difference;
    }
}

sw_body_difference sw_census_compare(const sw_census *a, const sw_census *b)
{
    static const sw_state_difference only_in_a = {"exists", {"true", "false"}};
    static const sw_state_difference only_in_b = {"exists", {"false", "true"}};
    sw_body_difference found = {0};
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        if (j == b->count || (i < a->count && a->bodies[i].id < b->bodies[j].id)) {
            note(&found, &a->bodies[i++], &only_in_a);
        } else if (i == a->count || b->bodies[j].id < a->bodies[i].id) {
            note(&found, &b->bodies[j++], &only_in_b);
        } else {
            const sw_census_entry *first = &a->bodies[i++], *second = &b->bodies[j++];
            sw_state_difference cause;
            if (find_cause(first, second, &cause)) {
                note(&found, first->name[0] ? first : second, &cause);
            }
        }
    }
    return found;
}
