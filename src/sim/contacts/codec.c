/* The lasting state of contacts as bytes, and its hash.
 *
 *   the number of bodies at rest; for each its ID and its ticks at rest
 *   the number of pairs; for each its record, its manifolds and its hints */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "sim/contacts/graph.h"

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

static void write_pair(const sw_pair_set *set, const sw_contact_pair *pair, sw_writer *writer)
{
    const sw_pair_record *record = &pair->record;
    sw_write_varint(writer, record->ids[0]);
    sw_write_varint(writer, record->ids[1]);
    sw_write_bytes(
        writer,
        (const uint8_t[]){record->kind, record->flags, record->patch_count, record->hint_count}, 4);
    if (record->flags & SW_PAIR_REPORTED) {
        sw_write_f64s(writer, record->position, 3);
        sw_write_f32s(writer, record->points[0], 3);
        sw_write_f32s(writer, record->points[1], 3);
        sw_write_f32s(writer, record->normal, 3);
    }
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

void sw_contacts_write(const sw_contacts *contacts, sw_writer *writer)
{
    const sw_pair_set *set = &contacts->now;
    size_t count = 0;
    for (size_t i = 0; i < contacts->bodies.count; i++) {
        count += contacts->bodies.at[i].rest > 0;
    }
    sw_write_varint(writer, count);
    for (size_t i = 0; i < contacts->bodies.count; i++) {
        if (contacts->bodies.at[i].rest > 0) {
            sw_write_varint(writer, contacts->bodies.at[i].id);
            sw_write_varint(writer, contacts->bodies.at[i].rest);
        }
    }
    count = 0;
    for (size_t i = 0; i < set->pairs.count; i++) {
        count += matters(&set->pairs.at[i].record);
    }
    sw_write_varint(writer, count);
    for (size_t i = 0; i < set->pairs.count; i++) {
        if (matters(&set->pairs.at[i].record)) {
            write_pair(set, &set->pairs.at[i], writer);
        }
    }
}

static void read_finite(sw_reader *reader, float *values, size_t count)
{
    sw_read_f32s(reader, values, count);
    for (size_t i = 0; i < count; i++) {
        reader->failed |= !isfinite(values[i]);
    }
}

/* The body may have been lost in the tick that was saved, but its slot exists. */
static sw_body_id read_id(const sw_contacts *contacts, sw_reader *reader, bool may_be_ground)
{
    const sw_body_id id = sw_read_varint(reader);
    reader->failed |= id != 0 ? id > SW_MAX_ID || SW_SLOT_OF(id) >= contacts->sim.bodies->slot_count
                              : !may_be_ground;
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

static bool read_pair(sw_contacts *contacts, sw_reader *reader)
{
    sw_pair_set *set = &contacts->now;
    sw_pair_record record = {0};
    record.ids[0] = read_id(contacts, reader, false);
    record.ids[1] = read_id(contacts, reader, true);
    record.kind = (uint8_t)sw_read_uint(reader, 1);
    record.flags = (uint8_t)sw_read_uint(reader, 1);
    record.patch_count = (uint8_t)sw_read_uint(reader, 1);
    record.hint_count = (uint8_t)sw_read_uint(reader, 1);
    if (record.flags & SW_PAIR_REPORTED) {
        sw_read_f64s(reader, record.position, 3);
        read_finite(reader, record.points[0], 3);
        read_finite(reader, record.points[1], 3);
        read_finite(reader, record.normal, 3);
    }
    reader->failed |= record.kind >= SW_PAIR_KIND_COUNT ||
                      record.flags > (SW_PAIR_TOUCHING | SW_PAIR_REPORTED) ||
                      record.patch_count > SW_MAX_MANIFOLDS || record.hint_count > SW_MAX_HINTS ||
                      !(sw_v3_length(sw_v3_load(record.position)) <= 2.0 * SW_MAX_DISTANCE);
    if (reader->failed) {
        return true;
    }
    sw_contact_pair *pair =
        sw_pair_set_add(set, record.ids, record.kind, record.patch_count, record.hint_count);
    if (!pair) {
        return false;
    }
    pair->record = record;
    sw_contact_patch *patches = sw_pair_patches(set, pair);
    sw_piece_hint *hints = sw_pair_hints(set, pair);
    for (uint32_t i = 0; patches && i < record.patch_count; i++) {
        read_patch(reader, &patches[i]);
    }
    for (uint32_t i = 0; hints && i < record.hint_count; i++) {
        read_hint(reader, &hints[i]);
    }
    return true;
}

bool sw_contacts_read(sw_contacts *contacts, sw_reader *reader)
{
    bool has_room = sw_contacts_prepare(contacts);
    for (uint64_t left = sw_read_varint(reader); has_room && left > 0 && !reader->failed; left--) {
        sw_contact_body body = {.id = read_id(contacts, reader, false)};
        const uint64_t rest = sw_read_varint(reader);
        reader->failed |= rest > SW_MAX_TICK_RATE;
        if (!reader->failed) {
            body.rest = (uint32_t)rest;
            contacts->indices.at[SW_SLOT_OF(body.id)] = (uint32_t)contacts->bodies.count;
            has_room = SW_LIST_PUSH(contacts->bodies, body);
        }
    }
    for (uint64_t left = sw_read_varint(reader); has_room && left > 0 && !reader->failed; left--) {
        has_room = read_pair(contacts, reader);
    }
    return has_room;
}
