#include "sim/store/saved_state.h"

#include <inttypes.h>
#include <stdlib.h>

#include "kernel/body/extension.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/prefetch.h"
#include "sim/store/body_record.h"
#include "sim/store/riders.h"

enum { LAYOUT = 2, SLOTS_AHEAD = 16 };

/* The parts that not every state has, in the order in which they follow the joints. */
enum { HAS_SKIPPED_IDS = 1, HAS_VALUES = 2, HAS_HOLDINGS = 4, KNOWN_PARTS = 7 };

static uint64_t world_hash(const sw_world *world)
{
    return sw_world_hash(world, sw_world_item_count(world));
}

void sw_saved_state_write(const sw_world *world, uint64_t tick, const sw_bodies *bodies,
                          const sw_joints *joints, const sw_values *values, sw_writer *writer)
{
    const unsigned parts =
        (bodies->skipped_generation != 0 || joints->skipped_id != 0 ? HAS_SKIPPED_IDS : 0U) |
        (values->holders.count > 0 ? HAS_VALUES : 0U) | (bodies->holdings ? HAS_HOLDINGS : 0U);
    sw_write_varint(writer, LAYOUT);
    sw_write_varint(writer, parts);
    sw_write_varint(writer, tick);
    sw_write_uint(writer, world_hash(world), 8);
    sw_write_varint(writer, bodies->slot_count);
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        sw_body_record record;
        SW_PREFETCH_ITEM(&bodies->states[slot], SLOTS_AHEAD);
        SW_PREFETCH_ITEM(&bodies->slots[slot], SLOTS_AHEAD);
        SW_PREFETCH_ITEM(&bodies->meta[slot], SLOTS_AHEAD);
        SW_PREFETCH_ITEM(&bodies->reports[slot], SLOTS_AHEAD);
        sw_body_record_of(bodies, slot, &record);
        sw_write_varint(writer, bodies->meta[slot].generation);
        sw_body_record_write(&record, writer);
    }
    sw_write_varint(writer, joints->last_id);
    sw_write_varint(writer, joints->count);
    for (size_t i = 0; i < joints->count; i++) {
        sw_joint_write(&joints->at[i], writer);
    }
    if (parts & HAS_SKIPPED_IDS) {
        sw_write_varint(writer, bodies->skipped_generation);
        sw_write_varint(writer, joints->skipped_id);
    }
    if (parts & HAS_VALUES) {
        sw_values_write(values, writer);
    }
    if (parts & HAS_HOLDINGS) {
        sw_holdings_write(bodies->holdings, writer);
    }
}

static sw_status read_slots(const sw_world *world, sw_bodies *bodies, sw_reader *reader,
                            sw_error *error)
{
    const uint64_t count = sw_read_varint(reader);
    if (count > SW_MAX_BODIES || count > reader->size - reader->at) {
        return sw_fail_damaged(reader, error);
    }
    if (!sw_bodies_extend(bodies, (uint32_t)count)) {
        return sw_fail_memory(error);
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        const uint64_t generation = sw_read_varint(reader);
        reader->failed |= generation == 0 || generation > SW_MAX_GENERATION;
        sw_body_record record;
        SW_TRY(sw_body_record_read(world, reader, &record, error));
        bodies->meta[slot].generation = generation - (record.model != NULL);
        if (record.model &&
            (!sw_bodies_add(bodies, slot, record.model, &record.state, record.name) ||
             !sw_body_record_apply(&record, bodies, slot))) {
            return sw_fail_memory(error);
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
                             bool shared, sw_error *error)
{
    const sw_joint_id last_id = sw_read_varint(reader);
    for (uint64_t left = sw_read_varint(reader); left > 0; left--) {
        sw_joint_state joint;
        sw_joint_read(reader, version, &joint);
        if (reader->failed || (joint.id > last_id && !shared)) {
            return sw_fail_damaged(reader, error);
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
                            uint64_t parts, sw_saved_state *saved, sw_error *error)
{
    saved->tick = sw_read_varint(reader);
    reader->failed |= saved->tick >= SW_MAX_TICK;
    if (sw_read_uint(reader, 8) != world_hash(world) && !reader->failed) {
        return sw_fail(error, SW_MALFORMED, "it belongs to a world with other content");
    }
    SW_TRY(read_slots(world, &saved->bodies, reader, error));
    SW_TRY(count_riders(&saved->bodies, error));
    SW_TRY(read_joints(saved, reader, version, parts & HAS_HOLDINGS, error));
    if (parts & HAS_SKIPPED_IDS) {
        saved->bodies.skipped_generation = sw_read_varint(reader);
        saved->joints.skipped_id = sw_read_varint(reader);
        reader->failed |= saved->bodies.skipped_generation >= SW_MAX_GENERATION ||
                          saved->joints.skipped_id > SW_MAX_ID;
    }
    if (parts & HAS_VALUES) {
        SW_TRY(read_values(saved, reader, error));
    }
    if (parts & HAS_HOLDINGS && !sw_holdings_read(&saved->bodies, reader)) {
        return sw_fail_memory(error);
    }
    saved->has_contacts = version >= 2;
    saved->contacts = *reader;
    return reader->failed ? sw_fail_damaged(reader, error) : SW_OK;
}

sw_status sw_saved_state_read(const sw_world *world, sw_reader reader, sw_saved_state *state,
                              sw_error *error)
{
    *state = (sw_saved_state){0};
    const uint64_t version = sw_read_varint(&reader);
    if ((version < 1 || version > LAYOUT) && !reader.failed) {
        return sw_fail(error, SW_VERSION,
                       "saved state: its layout is version %" PRIu64 ", not 1 to %d", version,
                       LAYOUT);
    }
    const uint64_t parts = version >= 2 ? sw_read_varint(&reader) : 0;
    if (parts > KNOWN_PARTS) {
        return sw_fail(error, SW_VERSION, "saved state: it has a part that a later release added");
    }
    sw_error cause;
    const sw_status status = read_state(world, &reader, version, parts, state, &cause);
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
