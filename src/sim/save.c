/* A simulation as bytes. The layout has a version of its own, apart from the simulation revision,
 * so that a state saved by another revision can still be restored.
 *
 *   version, tick, the world's hash, the number of slots
 *   each slot:  generation, flags, and for a body its state and extension, region, flotation, name
 *               and cohesion
 *   the last joint ID, the number of joints, each joint
 *   from version 2, the state of contacts */
#include <inttypes.h>

#include "kernel/body/extension.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "sim/state.h"

enum { LAYOUT_VERSION = 2 };
enum { HAS_BODY = 1, PINNED = 2, NAMED = 4, COHERES = 8, CAPSIZED = 16, SUNK = 32, ALL_FLAGS = 63 };

/* Leaves a slot room for as many bodies again before its IDs reach 2^53. */
#define MAX_GENERATION (1ULL << (52 - SW_SLOT_BITS))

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

void sw_sim_save(const sw_sim *sim, sw_writer *writer)
{
    sw_write_varint(writer, LAYOUT_VERSION);
    sw_write_varint(writer, sim->tick);
    sw_write_uint(writer, world_hash(sim->world), 8);
    sw_write_varint(writer, sim->bodies.slot_count);
    for (uint32_t slot = 0; slot < sim->bodies.slot_count; slot++) {
        write_slot(&sim->bodies, slot, writer);
    }
    sw_write_varint(writer, sim->joints.last_id);
    sw_write_varint(writer, sim->joints.count);
    for (size_t i = 0; i < sim->joints.count; i++) {
        sw_joint_write(&sim->joints.at[i], writer);
    }
    sw_contacts_write(sim->contacts, writer);
}

static sw_status damaged(const sw_reader *reader, sw_error *error)
{
    return sw_fail(error, SW_MALFORMED, "it is cut short or damaged near byte %zu", reader->at);
}

static bool water_exists(const sw_sim *sim, sw_water_id id)
{
    return id == 0 || sw_water_name(sw_world_water(sim->world), id) != NULL;
}

static sw_status read_body(sw_sim *sim, sw_reader *reader, uint32_t slot, uint64_t flags,
                           sw_error *error)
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
    const sw_model *model = sw_world_model(sim->world, state.model);
    if (!model || !sw_region_exists(sim->settings, region) || !water_exists(sim, state.water) ||
        !water_exists(sim, flotation.water)) {
        return sw_fail(error, SW_MALFORMED, "a body has a model, region or water that is unknown");
    }
    if (extended && !sw_extension_fit(&extension, model)) {
        return sw_fail(error, SW_MALFORMED,
                       "a body has water, a hole or gear where its model has none");
    }
    if (!sw_bodies_add(&sim->bodies, slot, model, &state, name) ||
        (extended && !sw_bodies_give_extension(&sim->bodies, slot))) {
        return sw_fail_memory(error);
    }
    if (sim->bodies.slots[slot].extension) {
        *sim->bodies.slots[slot].extension = extended ? extension : (sw_extension){0};
    }
    sw_body_meta *meta = &sim->bodies.meta[slot];
    meta->region = region;
    meta->pinned = flags & PINNED;
    meta->capsized = flags & CAPSIZED;
    meta->sunk = flags & SUNK;
    meta->cohesion = cohesion;
    sim->bodies.reports[slot].flotation = flotation;
    return SW_OK;
}

static sw_status read_slots(sw_sim *sim, sw_reader *reader, sw_error *error)
{
    const uint64_t count = sw_read_varint(reader);
    if (count > SW_MAX_BODIES || count > reader->size - reader->at) {
        return damaged(reader, error);
    }
    if (!sw_bodies_extend(&sim->bodies, (uint32_t)count)) {
        return sw_fail_memory(error);
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        const uint64_t generation = sw_read_varint(reader);
        const uint64_t flags = sw_read_uint(reader, 1);
        if (generation == 0 || generation > MAX_GENERATION || flags > ALL_FLAGS) {
            return damaged(reader, error);
        }
        sim->bodies.meta[slot].generation = generation - (flags & HAS_BODY);
        if (flags & HAS_BODY) {
            SW_TRY(read_body(sim, reader, slot, flags, error));
        }
    }
    return SW_OK;
}

static sw_status count_riders(sw_sim *sim, sw_error *error)
{
    sw_bodies *bodies = &sim->bodies;
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        const sw_body_id carrier = bodies->states[slot].carrier;
        if (carrier != 0) {
            SW_TRY(sw_riders_check(&sim->bodies, slot, carrier, error));
            bodies->meta[SW_SLOT_OF(carrier)].rider_count++;
        }
    }
    return SW_OK;
}

static sw_status read_joints(sw_sim *sim, sw_reader *reader, uint64_t version, sw_error *error)
{
    const sw_joint_id last_id = sw_read_varint(reader);
    for (uint64_t left = sw_read_varint(reader); left > 0; left--) {
        sw_sim_joint joint;
        sw_joint_read(reader, version, &joint);
        if (reader->failed || joint.id > last_id) {
            return damaged(reader, error);
        }
        SW_TRY(sw_joints_add(&sim->joints, &sim->bodies, &joint, error));
    }
    sim->joints.last_id = last_id;
    return SW_OK;
}

static sw_status read_state(sw_sim *sim, sw_reader *reader, uint64_t version, sw_error *error)
{
    if (sw_read_uint(reader, 8) != world_hash(sim->world) && !reader->failed) {
        return sw_fail(error, SW_MALFORMED, "it belongs to a world with other content");
    }
    SW_TRY(read_slots(sim, reader, error));
    SW_TRY(count_riders(sim, error));
    SW_TRY(read_joints(sim, reader, version, error));
    if (version >= 2 && !sw_contacts_read(sim->contacts, reader)) {
        return sw_fail_memory(error);
    }
    if (reader->failed || reader->at != reader->size) {
        return damaged(reader, error);
    }
    return sw_sim_begin(sim, error);
}

sw_status sw_sim_restore(sw_world *world, const sw_sim_def *def, const uint8_t *bytes, size_t size,
                         sw_sim **sim, sw_error *error)
{
    sw_reader reader = {.bytes = bytes, .size = size};
    const uint64_t version = sw_read_varint(&reader);
    if ((version < 1 || version > LAYOUT_VERSION) && !reader.failed) {
        sw_world_destroy(world);
        *sim = NULL;
        return sw_fail(error, SW_VERSION,
                       "saved state: its layout is version %" PRIu64 ", not 1 to %d", version,
                       LAYOUT_VERSION);
    }
    const uint64_t tick = sw_read_varint(&reader);
    SW_TRY(sw_sim_open(world, def, &tick, sim, error));
    const sw_status status = read_state(*sim, &reader, version, error);
    if (status == SW_OK) {
        return SW_OK;
    }
    sw_sim_destroy(*sim);
    *sim = NULL;
    sw_error_locate(error, "saved state");
    if (error && status != SW_NO_MEMORY) {
        error->status = SW_MALFORMED;
    }
    return status == SW_NO_MEMORY ? status : SW_MALFORMED;
}
