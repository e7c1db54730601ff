#include "sim/store/body_record.h"

#include "kernel/error.h"

enum { HAS_BODY = 1, PINNED = 2, NAMED = 4, COHERES = 8, CAPSIZED = 16, SUNK = 32, ALL_FLAGS = 63 };
enum { REGION_BYTES = 7 };

void sw_body_record_of(const sw_bodies *bodies, uint32_t slot, sw_body_record *record)
{
    const sw_slot *body = &bodies->slots[slot];
    const sw_body_meta *meta = &bodies->meta[slot];
    record->model = body->model;
    if (body->id == 0) {
        return;
    }
    record->state = bodies->states[slot];
    record->flotation = bodies->reports[slot].flotation;
    record->region = meta->region;
    record->cohesion = meta->cohesion;
    record->pinned = meta->pinned;
    record->capsized = meta->capsized;
    record->sunk = meta->sunk;
    record->extended = body->extension != NULL;
    if (body->extension) {
        record->extension = *body->extension;
    }
    record->name[0] = '\0';
    if (body->name[0] != '\0') {
        const size_t length = strnlen(body->name, SW_NAME_SIZE - 1);
        memcpy(record->name, body->name, length);
        record->name[length] = '\0';
    }
}

static uint8_t *put(uint8_t *at, const void *value, size_t size)
{
    return (uint8_t *)memcpy(at, value, size) + size;
}

void sw_body_record_write(const sw_body_record *record, sw_writer *writer)
{
    if (!record->model) {
        sw_write_uint(writer, 0, 1);
        return;
    }
    const unsigned flags = HAS_BODY | (record->pinned ? PINNED : 0U) |
                           (record->name[0] != '\0' ? NAMED : 0U) |
                           (record->cohesion != 0 ? COHERES : 0U) |
                           (record->capsized ? CAPSIZED : 0U) | (record->sunk ? SUNK : 0U);
    /* A checkpoint writes every body on the tick's thread, so these go at once. */
    const sw_flotation *flotation = &record->flotation;
    uint8_t bytes[1 + SW_BODY_MAX_BYTES + REGION_BYTES + sizeof *flotation], *at = bytes;
    *at++ = (uint8_t)flags;
    at += sw_body_pack(&record->state, record->extended ? &record->extension : NULL, at);
    at = put(at, &record->region, REGION_BYTES);
    at = put(at, &flotation->waterline, sizeof flotation->waterline);
    at = put(at, &flotation->submerged, sizeof flotation->submerged);
    sw_write_bytes(writer, bytes, (size_t)(at - bytes));
    sw_write_varint(writer, flotation->wet_pontoons);
    sw_write_varint(writer, flotation->water);
    if (flags & NAMED) {
        sw_write_name(writer, record->name);
    }
    if (flags & COHERES) {
        sw_write_uint(writer, record->cohesion, 8);
    }
}

sw_status sw_fail_damaged(const sw_reader *reader, sw_error *error)
{
    return sw_fail(error, SW_MALFORMED, "it is cut short or damaged near byte %zu", reader->at);
}

static void read_flotation(sw_reader *reader, sw_flotation *flotation)
{
    sw_read_f64s(reader, &flotation->waterline, 1);
    sw_read_f32s(reader, &flotation->submerged, 1);
    flotation->wet_pontoons = sw_read_varint(reader);
    flotation->water = (sw_water_id)sw_read_varint(reader);
    reader->failed |= !isfinite(flotation->submerged) || isinf(flotation->waterline);
}

static bool water_exists(const sw_world *world, sw_water_id id)
{
    return id == 0 || sw_water_name(sw_world_water(world), id) != NULL;
}

static sw_status check_content(const sw_world *world, sw_body_record *record, sw_error *error)
{
    record->model = sw_world_model(world, record->state.model);
    if (!record->model || !sw_region_exists(sw_world_settings(world), record->region) ||
        !water_exists(world, record->state.water) ||
        !water_exists(world, record->flotation.water)) {
        return sw_fail(error, SW_NOT_FOUND, "a body has a model, region or water that is unknown");
    }
    if (record->extended && !sw_extension_fit(&record->extension, record->model)) {
        return sw_fail(error, SW_MALFORMED,
                       "a body has water, a hole or gear where its model has none");
    }
    return SW_OK;
}

sw_status sw_body_record_read(const sw_world *world, sw_reader *reader, sw_body_record *record,
                              sw_error *error)
{
    const uint64_t flags = sw_read_uint(reader, 1);
    reader->failed |= flags > ALL_FLAGS;
    record->model = NULL;
    if (!(flags & HAS_BODY) || reader->failed) {
        return reader->failed ? sw_fail_damaged(reader, error) : SW_OK;
    }
    record->extended = sw_body_unpack(reader, &record->state, &record->extension);
    record->region = sw_read_uint(reader, REGION_BYTES);
    read_flotation(reader, &record->flotation);
    record->name[0] = '\0';
    if (flags & NAMED) {
        sw_read_name(reader, record->name);
    }
    record->cohesion = flags & COHERES ? sw_read_uint(reader, 8) : 0;
    record->pinned = flags & PINNED;
    record->capsized = flags & CAPSIZED;
    record->sunk = flags & SUNK;
    return reader->failed ? sw_fail_damaged(reader, error) : check_content(world, record, error);
}

bool sw_body_record_apply(const sw_body_record *record, sw_bodies *bodies, uint32_t slot)
{
    if ((record->extended || sw_model_is_extended(record->model)) &&
        !sw_bodies_give_extension(bodies, slot)) {
        return false;
    }
    sw_slot *body = &bodies->slots[slot];
    if (body->extension) {
        *body->extension = record->extended ? record->extension : (sw_extension){0};
    }
    sw_body_meta *meta = &bodies->meta[slot];
    bodies->lists_stale |= body->model != record->model || meta->cohesion != record->cohesion;
    bodies->spans_stale |= body->model != record->model;
    body->model = record->model;
    meta->region = record->region;
    meta->pinned = record->pinned;
    meta->capsized = record->capsized;
    meta->sunk = record->sunk;
    meta->cohesion = record->cohesion;
    bodies->reports[slot].flotation = record->flotation;
    return true;
}
