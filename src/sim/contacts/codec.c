/* The lasting state of contacts as bytes, which docs/recording-format.md specifies, and its hash.
 */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "sim/contacts/graph.h"

/* Raise this when the bytes of manifolds or hints change, or their meaning. Those of another form
 * are passed over, and found again by the next step; what touches what is kept. */
enum { MANIFOLD_FORM = 1, MANIFOLD_SIZE_BYTES = 2 };
_Static_assert(2 + SW_MAX_MANIFOLDS * sizeof(sw_contact_patch) +
                       SW_MAX_HINTS * sizeof(sw_piece_hint) <=
                   UINT16_MAX,
               "a pair's manifolds must fit their size");

/* A record with nothing in it leads to the same results as none. */
static bool matters(const sw_pair_record *record)
{
    return (record->flags | record->patch_count | record->hint_count) != 0;
}

/* Where a pair touched matters only for the event that will end the touch. */
static sw_pair_record lasting_part(const sw_pair_record *record)
{
    return record->flags & SW_PAIR_REPORTED
               ? *record
               : (sw_pair_record){.ids = {record->ids[0], record->ids[1]},
                                  .kind = record->kind,
                                  .flags = record->flags,
                                  .patch_count = record->patch_count,
                                  .hint_count = record->hint_count};
}

uint64_t sw_contacts_digest(const sw_contacts *contacts)
{
    const sw_pair_set *set = &contacts->now;
    uint64_t sum = 0;
    SW_LIST_EACH (const sw_contact_body, body, contacts->bodies) {
        sum += body->rest > 0 ? sw_key_mix(body->id, body->rest) : 0;
    }
    SW_LIST_EACH (const sw_contact_pair, pair, set->pairs) {
        if (matters(&pair->record)) {
            const sw_pair_record record = lasting_part(&pair->record);
            const uint64_t hints =
                XXH3_64bits(sw_pair_hints(set, pair), record.hint_count * sizeof(sw_piece_hint));
            const uint64_t patches = XXH3_64bits(sw_pair_patches(set, pair),
                                                 record.patch_count * sizeof(sw_contact_patch));
            sum += XXH3_64bits_withSeed(&record, sizeof record, hints + 3 * patches);
        }
    }
    return sum;
}

static void write_patch(const sw_contact_patch *patch, sw_writer *writer)
{
    sw_write_uint(writer, patch->count, 1);
    sw_write_f32s(writer, patch->normal, 3);
    for (uint32_t i = 0; i < patch->count; i++) {
        sw_write_f32s(writer, patch->arms[i], 3);
    }
    sw_write_f32s(writer, patch->gaps, patch->count);
    sw_write_f32s(writer, patch->forces, patch->count);
    sw_write_f32s(writer, patch->friction, 3);
    sw_write_f32s(writer, &patch->torque, 1);
}

static void write_manifolds(const sw_pair_set *set, const sw_contact_pair *pair, sw_writer *writer)
{
    const sw_pair_record *record = &pair->record;
    sw_write_bytes(writer, (const uint8_t[]){record->patch_count, record->hint_count}, 2);
    for (uint32_t i = 0; i < record->patch_count; i++) {
        write_patch(&sw_pair_patches(set, pair)[i], writer);
    }
    for (uint32_t i = 0; i < record->hint_count; i++) {
        const sw_piece_hint *hint = &sw_pair_hints(set, pair)[i];
        sw_write_f32s(writer, hint->axis.normal, 3);
        sw_write_f32s(writer, &hint->axis.separation, 1);
        sw_write_uint(writer, hint->axis.face, 2);
        sw_write_bytes(writer,
                       (const uint8_t[]){(uint8_t)hint->axis.side, (uint8_t)hint->pieces[0],
                                         (uint8_t)hint->pieces[1]},
                       3);
    }
}

static void write_pair(const sw_pair_set *set, const sw_contact_pair *pair, sw_writer *writer)
{
    const sw_pair_record *record = &pair->record;
    sw_write_varint(writer, record->ids[0]);
    sw_write_varint(writer, record->ids[1]);
    sw_write_bytes(writer, (const uint8_t[]){record->kind, record->flags}, 2);
    if (record->flags & SW_PAIR_REPORTED) {
        sw_write_f64s(writer, record->position, 3);
        sw_write_f32s(writer, record->points[0], 3);
        sw_write_f32s(writer, record->points[1], 3);
        sw_write_f32s(writer, record->normal, 3);
    }
    sw_write_uint(writer, 0, MANIFOLD_SIZE_BYTES);
    const size_t start = writer->size;
    write_manifolds(set, pair, writer);
    if (!writer->failed) {
        sw_store_uint(writer->bytes + start - MANIFOLD_SIZE_BYTES, writer->size - start,
                      MANIFOLD_SIZE_BYTES);
    }
}

/* With no map, all are chosen. */
static bool is_chosen(const sw_keymap *slots, sw_body_id id)
{
    return !slots || (id != 0 && sw_keymap_get(slots, SW_SLOT_OF(id)) != SW_NONE);
}

static bool is_rest_wanted(const sw_keymap *slots, const sw_contact_body *body)
{
    return body->rest > 0 && is_chosen(slots, body->id);
}

static bool is_pair_wanted(const sw_keymap *slots, const sw_pair_record *record)
{
    return matters(record) &&
           (is_chosen(slots, record->ids[0]) || is_chosen(slots, record->ids[1]));
}

void sw_contacts_write_of(const sw_contacts *contacts, const sw_keymap *slots, sw_writer *writer)
{
    const sw_pair_set *set = &contacts->now;
    sw_write_varint(writer, MANIFOLD_FORM);
    size_t count = 0;
    SW_LIST_EACH (const sw_contact_body, body, contacts->bodies) {
        count += is_rest_wanted(slots, body);
    }
    sw_write_varint(writer, count);
    SW_LIST_EACH (const sw_contact_body, body, contacts->bodies) {
        if (is_rest_wanted(slots, body)) {
            sw_write_varint(writer, body->id);
            sw_write_varint(writer, body->rest);
        }
    }
    count = 0;
    SW_LIST_EACH (const sw_contact_pair, pair, set->pairs) {
        count += is_pair_wanted(slots, &pair->record);
    }
    sw_write_varint(writer, count);
    SW_LIST_EACH (const sw_contact_pair, pair, set->pairs) {
        if (is_pair_wanted(slots, &pair->record)) {
            write_pair(set, pair, writer);
        }
    }
}

void sw_contacts_write(const sw_contacts *contacts, sw_writer *writer)
{
    sw_contacts_write_of(contacts, NULL, writer);
}

void sw_contacts_write_none(sw_writer *writer)
{
    sw_write_bytes(writer, (const uint8_t[]){MANIFOLD_FORM, 0, 0}, 3);
}

sw_body_id sw_contacts_next_partner(const sw_contacts *contacts, const sw_keymap *slots,
                                    size_t *cursor)
{
    while (*cursor < contacts->now.pairs.count) {
        const sw_pair_record *record = &contacts->now.pairs.at[(*cursor)++].record;
        const bool first = is_chosen(slots, record->ids[0]);
        if (first != is_chosen(slots, record->ids[1]) && record->ids[1] != 0) {
            return record->ids[first];
        }
    }
    return 0;
}

static void read_finite(sw_reader *reader, float *values, size_t count)
{
    sw_read_f32s(reader, values, count);
    for (size_t i = 0; i < count; i++) {
        reader->failed |= !isfinite(values[i]);
    }
}

/* The body may have been lost in the tick that was saved, but its slot is among so many. */
static sw_body_id read_id(sw_reader *reader, uint32_t slot_count, bool may_be_ground)
{
    const sw_body_id id = sw_read_varint(reader);
    reader->failed |= id != 0 ? id > SW_MAX_ID || SW_SLOT_OF(id) >= slot_count : !may_be_ground;
    return id;
}

static void read_patch(sw_reader *reader, sw_contact_patch *patch)
{
    *patch = (sw_contact_patch){.count = (uint32_t)sw_read_uint(reader, 1)};
    if (patch->count < 1 || patch->count > SW_MANIFOLD_POINTS) {
        reader->failed = true;
        return;
    }
    read_finite(reader, patch->normal, 3);
    for (uint32_t i = 0; i < patch->count; i++) {
        read_finite(reader, patch->arms[i], 3);
    }
    read_finite(reader, patch->gaps, patch->count);
    read_finite(reader, patch->forces, patch->count);
    read_finite(reader, patch->friction, 3);
    read_finite(reader, &patch->torque, 1);
    for (uint32_t i = 0; i < patch->count; i++) {
        reader->failed |= patch->forces[i] < 0.0F;
    }
}

static void read_hint(sw_reader *reader, sw_piece_hint *hint)
{
    read_finite(reader, hint->axis.normal, 3);
    read_finite(reader, &hint->axis.separation, 1);
    hint->axis.face = (uint16_t)sw_read_uint(reader, 2);
    hint->axis.side = (uint16_t)sw_read_uint(reader, 1);
    hint->pieces[0] = (uint16_t)sw_read_uint(reader, 1);
    hint->pieces[1] = (uint16_t)sw_read_uint(reader, 1);
    reader->failed |= hint->axis.side > 1;
}

typedef struct stored_pair {
    sw_pair_record record;
    sw_contact_patch patches[SW_MAX_MANIFOLDS];
    sw_piece_hint hints[SW_MAX_HINTS];
} stored_pair;

static void read_manifolds(sw_reader *reader, stored_pair *stored)
{
    sw_pair_record *record = &stored->record;
    record->patch_count = (uint8_t)sw_read_uint(reader, 1);
    record->hint_count = (uint8_t)sw_read_uint(reader, 1);
    reader->failed |= record->patch_count > SW_MAX_MANIFOLDS || record->hint_count > SW_MAX_HINTS;
    for (uint32_t i = 0; !reader->failed && i < record->patch_count; i++) {
        read_patch(reader, &stored->patches[i]);
    }
    for (uint32_t i = 0; !reader->failed && i < record->hint_count; i++) {
        stored->hints[i] = (sw_piece_hint){0};
        read_hint(reader, &stored->hints[i]);
    }
}

static void read_pair(sw_reader *reader, uint32_t slot_count, bool our_form, stored_pair *stored)
{
    sw_pair_record *record = &stored->record;
    *record = (sw_pair_record){0};
    record->ids[0] = read_id(reader, slot_count, false);
    record->ids[1] = read_id(reader, slot_count, true);
    record->kind = (uint8_t)sw_read_uint(reader, 1);
    record->flags = (uint8_t)sw_read_uint(reader, 1);
    if (record->flags & SW_PAIR_REPORTED) {
        sw_read_f64s(reader, record->position, 3);
        read_finite(reader, record->points[0], 3);
        read_finite(reader, record->points[1], 3);
        read_finite(reader, record->normal, 3);
    }
    reader->failed |= record->kind >= SW_PAIR_KIND_COUNT ||
                      record->flags > (SW_PAIR_TOUCHING | SW_PAIR_REPORTED) ||
                      !(sw_v3_length(sw_v3_load(record->position)) <= 2.0 * SW_MAX_DISTANCE);
    const size_t size = sw_read_uint(reader, MANIFOLD_SIZE_BYTES);
    sw_reader manifolds = {.bytes = sw_read_bytes(reader, size), .size = size};
    if (our_form && !reader->failed) {
        read_manifolds(&manifolds, stored);
        reader->failed = manifolds.failed || manifolds.at != size;
    }
}

static bool has_slot(const sw_contacts *contacts, sw_body_id id)
{
    return SW_SLOT_OF(id) < contacts->sim.bodies->slot_count;
}

static bool keep_pair(sw_contacts *contacts, const stored_pair *stored)
{
    const sw_pair_record *record = &stored->record;
    if (!has_slot(contacts, record->ids[0]) || !has_slot(contacts, record->ids[1])) {
        return true;
    }
    sw_pair_set *set = &contacts->now;
    sw_contact_pair *pair = sw_pair_set_put(set, record);
    if (!pair) {
        return false;
    }
    for (uint32_t i = 0; i < record->patch_count; i++) {
        sw_pair_patches(set, pair)[i] = stored->patches[i];
    }
    for (uint32_t i = 0; i < record->hint_count; i++) {
        sw_pair_hints(set, pair)[i] = stored->hints[i];
    }
    return true;
}

static bool keep_rest(sw_contacts *contacts, sw_body_id id, uint32_t rest)
{
    if (!has_slot(contacts, id)) {
        return true;
    }
    const uint32_t index = sw_graph_find(contacts, SW_SLOT_OF(id));
    if (index != SW_NONE) {
        contacts->bodies.at[index] = (sw_contact_body){.id = id, .rest = rest};
        return true;
    }
    contacts->indices.at[SW_SLOT_OF(id)] = (uint32_t)contacts->bodies.count;
    return SW_LIST_PUSH(contacts->bodies, (sw_contact_body){.id = id, .rest = rest});
}

/* With no `contacts`, nothing is kept. */
static bool read_all(sw_contacts *contacts, sw_reader *reader, uint32_t slot_count)
{
    bool has_room = !contacts || sw_contacts_prepare(contacts);
    const bool our_form = sw_read_varint(reader) == MANIFOLD_FORM;
    for (uint64_t left = sw_read_varint(reader); has_room && left > 0 && !reader->failed; left--) {
        const sw_body_id id = read_id(reader, slot_count, false);
        const uint64_t rest = sw_read_varint(reader);
        reader->failed |= rest > SW_MAX_TICK_RATE;
        /* Without its manifolds a body must wake, to find them. */
        has_room =
            reader->failed || !contacts || !our_form || keep_rest(contacts, id, (uint32_t)rest);
    }
    for (uint64_t left = sw_read_varint(reader); has_room && left > 0 && !reader->failed; left--) {
        stored_pair stored;
        read_pair(reader, slot_count, our_form, &stored);
        has_room = reader->failed || !contacts || keep_pair(contacts, &stored);
    }
    return has_room;
}

bool sw_contacts_read(sw_contacts *contacts, sw_reader *reader)
{
    return read_all(contacts, reader, contacts->sim.bodies->slot_count);
}

void sw_contacts_check(sw_reader *reader)
{
    read_all(NULL, reader, SW_MAX_BODIES);
}

bool sw_contacts_merge(sw_contacts *contacts, sw_reader *reader)
{
    return read_all(contacts, reader, SW_MAX_BODIES);
}
