#include "sim/store/saved_state.h"

#include <inttypes.h>
#include <stdlib.h>

#include "kernel/body/extension.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "sim/store/riders.h"

enum { SHORT_LAYOUT = 2, LAYOUT_VERSION = 3 };
enum { HAS_BODY = 1, PINNED = 2, NAMED = 4, COHERES = 8, CAPSIZED = 16, SUNK = 32, ALL_FLAGS = 63 };

static uint64_t world_hash(const sw_world *world)
{
    return sw_world_hash(world, sw_world_item_count(world));
}

static void write_flotation(const sw_flotation *flotation, sw_writer *writer)
{
    sw_write_f64s(writer, &flotation->waterline, 1);
    sw_write_f32s(writer, &flotation->submerged, 1);
    sw_write_varint(writer, flotation->wet_pontoons);
    sw_write_varint(writer, flotation->water);
}

static void read_flotation(sw_reader *reader, sw_flotation *flotation)
{
    sw_read_f64s(reader, &flotation->waterline, 1);
    sw_read_f32s(reader, &flotation->submerged, 1);
    flotation->wet_pontoons = sw_read_varint(reader);
    flotation->water = (sw_water_id)sw_read_varint(reader);
    reader->failed |= !isfinite(flotation->submerged) || isinf(flotation->waterline);
}

static void write_slot(const sw_bodies *bodies, uint32_t slot, sw_writer *writer)
{
    const sw_body_meta *meta = &bodies->meta[slot];
    const unsigned flags = (bodies->slots[slot].id != 0 ? HAS_BODY : 0U) |
                           (meta->pinned ? PINNED : 0U) | (meta->name_hash != 0 ? NAMED : 0U) |
                           (meta->cohesion != 0 ? COHERES : 0U) | (meta->capsized ? CAPSIZED : 0U) |
                           (meta->sunk ? SUNK : 0U);
    sw_write_varint(writer, meta->generation);
    sw_write_uint(writer, flags, 1);
    if (!(flags & HAS_BODY)) {
        return;
    }
    uint8_t state[SW_BODY_MAX_BYTES];
    sw_write_bytes(writer, state,
                   sw_body_pack(&bodies->states[slot], bodies->slots[slot].extension, state));
    sw_write_uint(writer, meta->region, 7);
    write_flotation(&bodies->reports[slot].flotation, writer);
    if (flags & NAMED) {
        sw_write_name(writer, bodies->slots[slot].name);
    }
    if (flags & COHERES) {
        sw_write_uint(writer, meta->cohesion, 8);
    }
}

void sw_saved_state_write(const sw_world *world, uint64_t tick, const sw_bodies *bodies,
                          const sw_joints *joints, const sw_values *values, sw_writer *writer)
{
    const bool longer =
        bodies->skipped_generation != 0 || joints->skipped_id != 0 || values->holders.count > 0;
    sw_write_varint(writer, longer ? LAYOUT_VERSION : SHORT_LAYOUT);
    sw_write_varint(writer, tick);
    sw_write_uint(writer, world_hash(world), 8);
    sw_write_varint(writer, bodies->slot_count);
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        write_slot(bodies, slot, writer);
    }
    sw_write_varint(writer, joints->last_id);
    sw_write_varint(writer, joints->count);
    for (size_t i = 0; i < joints->count; i++) {
        sw_joint_write(&joints->at[i], writer);
    }
    if (longer) {
        sw_write_varint(writer, bodies->skipped_generation);
        sw_write_varint(writer, joints->skipped_id);
        sw_values_write(values, writer);
    }
}

static sw_status damaged(const sw_reader *reader, sw_error *error)
{
    return sw_fail(error, SW_MALFORMED, "it is cut short or damaged near byte %zu", reader->at);
}

static bool water_exists(const sw_world *world, sw_water_id id)
{
    return id == 0 || sw_water_name(sw_world_water(world), id) != NULL;
}

static sw_status read_body(const sw_world *world, sw_bodies *bodies, sw_reader *reader,
                           uint32_t slot, uint64_t flags, sw_error *error)
{
    sw_body_state state;
    sw_flotation flotation;
    char name[SW_NAME_SIZE] = "";
    sw_extension extension;
    const bool extended = sw_body_unpack(reader, &state, &extension);
    const sw_region_id region = sw_read_uint(reader, 7);
    read_flotation(reader, &flotation);
    if (flags & NAMED) {
        sw_read_name(reader, name);
    }
    const uint64_t cohesion = flags & COHERES ? sw_read_uint(reader, 8) : 0;
    if (reader->failed) {
        return damaged(reader, error);
    }
    const sw_model *model = sw_world_model(world, state.model);
    if (!model || !sw_region_exists(sw_world_settings(world), region) ||
        !water_exists(world, state.water) || !water_exists(world, flotation.water)) {
        return sw_fail(error, SW_MALFORMED, "a body has a model, region or water that is unknown");
    }
    if (extended && !sw_extension_fit(&extension, model)) {
        return sw_fail(error, SW_MALFORMED,
                       "a body has water, a hole or gear where its model has none");
    }
    if (!sw_bodies_add(bodies, slot, model, &state, name) ||
        (extended && !sw_bodies_give_extension(bodies, slot))) {
        return sw_fail_memory(error);
    }
    if (bodies->slots[slot].extension) {
        *bodies->slots[slot].extension = extended ? extension : (sw_extension){0};
    }
    sw_body_meta *meta = &bodies->meta[slot];
    meta->region = region;
    meta->pinned = flags & PINNED;
    meta->capsized = flags & CAPSIZED;
    meta->sunk = flags & SUNK;
    meta->cohesion = cohesion;
    bodies->reports[slot].flotation = flotation;
    return SW_OK;
}

static sw_status read_slots(const sw_world *world, sw_bodies *bodies, sw_reader *reader,
                            sw_error *error)
{
    const uint64_t count = sw_read_varint(reader);
    if (count > SW_MAX_BODIES || count > reader->size - reader->at) {
        return damaged(reader, error);
    }
    if (!sw_bodies_extend(bodies, (uint32_t)count)) {
        return sw_fail_memory(error);
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        const uint64_t generation = sw_read_varint(reader);
        const uint64_t flags = sw_read_uint(reader, 1);
        if (generation == 0 || generation > SW_MAX_GENERATION || flags > ALL_FLAGS) {
            return damaged(reader, error);
        }
        bodies->meta[slot].generation = generation - (flags & HAS_BODY);
        if (flags & HAS_BODY) {
            SW_TRY(read_body(world, bodies, reader, slot, flags, error));
        }
    }
    return SW_OK;
}

static sw_status count_riders(sw_bodies *bodies, sw_error *error)
{
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        const sw_body_id carrier = bodies->states[slot].carrier;
        if (carrier != 0) {
            SW_TRY(sw_riders_check(bodies, slot, carrier, error));
            bodies->meta[SW_SLOT_OF(carrier)].rider_count++;
        }
    }
    return SW_OK;
}

static sw_status read_joints(sw_saved_state *saved, sw_reader *reader, uint64_t version,
                             sw_error *error)
{
    const sw_joint_id last_id = sw_read_varint(reader);
    for (uint64_t left = sw_read_varint(reader); left > 0; left--) {
        sw_joint_state joint;
        sw_joint_read(reader, version, &joint);
        if (reader->failed || joint.id > last_id) {
            return damaged(reader, error);
        }
        SW_TRY(sw_joints_add(&saved->joints, &saved->bodies, &joint, error));
    }
    saved->joints.last_id = last_id;
    return SW_OK;
}

static sw_status read_values(sw_saved_state *saved, sw_reader *reader, sw_error *error)
{
    SW_TRY(sw_values_read(&saved->values, reader, error));
    for (size_t i = 0; i < saved->values.holders.count; i++) {
        const sw_holder_key key = saved->values.holders.at[i]->key;
        reader->failed |= sw_holder_key_kind(key) == SW_HOLDER_BODY &&
                          sw_bodies_find(&saved->bodies, sw_holder_key_id(key)) == SW_NONE;
    }
    return SW_OK;
}

static sw_status read_state(const sw_world *world, sw_reader *reader, uint64_t version,
                            sw_saved_state *saved, sw_error *error)
{
    saved->tick = sw_read_varint(reader);
    reader->failed |= saved->tick >= SW_MAX_TICK;
    if (sw_read_uint(reader, 8) != world_hash(world) && !reader->failed) {
        return sw_fail(error, SW_MALFORMED, "it belongs to a world with other content");
    }
    SW_TRY(read_slots(world, &saved->bodies, reader, error));
    SW_TRY(count_riders(&saved->bodies, error));
    SW_TRY(read_joints(saved, reader, version, error));
    if (version > SHORT_LAYOUT) {
        saved->bodies.skipped_generation = sw_read_varint(reader);
        saved->joints.skipped_id = sw_read_varint(reader);
        reader->failed |= saved->bodies.skipped_generation >= SW_MAX_GENERATION ||
                          saved->joints.skipped_id > SW_MAX_ID;
        SW_TRY(read_values(saved, reader, error));
    }
    saved->has_contacts = version >= 2;
    saved->contacts = *reader;
    return reader->failed ? damaged(reader, error) : SW_OK;
}

sw_status sw_saved_state_read(const sw_world *world, sw_reader reader, sw_saved_state *state,
                              sw_error *error)
{
    *state = (sw_saved_state){0};
    const uint64_t version = sw_read_varint(&reader);
    if ((version < 1 || version > LAYOUT_VERSION) && !reader.failed) {
        return sw_fail(error, SW_VERSION,
                       "saved state: its layout is version %" PRIu64 ", not 1 to %d", version,
                       LAYOUT_VERSION);
    }
    sw_error cause;
    const sw_status status = read_state(world, &reader, version, state, &cause);
    return status == SW_OK ? SW_OK
                           : sw_fail(error, status == SW_NO_MEMORY ? status : SW_MALFORMED,
                                     "saved state: %s", cause.message);
}

void sw_saved_state_free(sw_saved_state *state)
{
    sw_bodies_free(&state->bodies);
    free(state->joints.at);
    sw_values_free(&state->values);
}
