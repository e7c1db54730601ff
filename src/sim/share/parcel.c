#include "sim/share/parcel.h"

#include <stdlib.h>

#include "kernel/error.h"
#include "sim/state.h"

/* Recordings and a cluster's logs keep parcels, so every layout that was released must be read. */
enum { LAYOUT = 1, JOINT_LAYOUT = 2 };

static void write_part(sw_reader part, sw_writer *writer)
{
    sw_write_varint(writer, part.size);
    if (part.size > 0) {
        sw_write_bytes(writer, part.bytes, part.size);
    }
}

static sw_reader read_part(sw_reader *reader)
{
    const size_t size = sw_read_varint(reader);
    const uint8_t *bytes = sw_read_bytes(reader, size);
    return (sw_reader){.bytes = bytes, .size = bytes ? size : 0};
}

void sw_gift_add(sw_writer *gift, sw_slot_run *last, sw_slot_run run)
{
    sw_write_varint(gift, run.first - last->end);
    sw_write_varint(gift, run.end - run.first);
    *last = run;
}

bool sw_gift_next(sw_reader *gift, sw_slot_run *run)
{
    if (gift->at == gift->size) {
        return false;
    }
    const uint64_t gap = sw_read_varint(gift), count = sw_read_varint(gift);
    const uint32_t room = SW_MAX_BODIES - run->end;
    gift->failed |= count == 0 || gap > room || count > room - gap;
    *run = (sw_slot_run){run->end + (uint32_t)gap, run->end + (uint32_t)(gap + count)};
    return !gift->failed;
}

void sw_parcel_write_head(const sw_parcel_head *head, sw_writer *writer)
{
    sw_write_uint(writer, LAYOUT, 1);
    sw_write_varint(writer, head->tick);
    sw_write_uint(writer, head->from, 1);
    sw_write_varint(writer, head->generation_floor);
    sw_write_uint(writer, head->gift_to, 1);
    if (head->gift_to != 0) {
        write_part(head->gift, writer);
    }
}

static void write_label(sw_body_id id, sw_territory holder, uint32_t flags, sw_writer *writer)
{
    sw_write_varint(writer, id);
    sw_write_uint(writer, holder, 1);
    sw_write_uint(writer, flags, 1);
}

void sw_parcel_write_entry(const sw_parcel_entry *entry, sw_writer *writer)
{
    write_label(entry->id, entry->holder, entry->flags, writer);
    sw_body_record_write(&entry->body, writer);
    if (entry->body.model && (entry->flags & SW_PARCEL_VALUES)) {
        write_part(entry->values, writer);
    }
    if (entry->body.model) {
        write_part(entry->joints, writer);
    }
}

void sw_parcel_write_gone(sw_body_id id, sw_territory holder, uint32_t flags, sw_writer *writer)
{
    write_label(id, holder, flags, writer);
    sw_write_uint(writer, 0, 1);
}

void sw_parcel_write_end(sw_writer *writer)
{
    sw_write_varint(writer, 0);
}

sw_status sw_parcel_read_head(sw_reader *reader, sw_parcel_head *head, sw_error *error)
{
    reader->failed |= sw_read_uint(reader, 1) != LAYOUT;
    head->tick = sw_read_varint(reader);
    head->from = (sw_territory)sw_read_uint(reader, 1);
    head->generation_floor = sw_read_varint(reader);
    head->gift_to = (sw_territory)sw_read_uint(reader, 1);
    head->gift = head->gift_to != 0 ? read_part(reader) : (sw_reader){0};
    reader->failed |= head->tick >= SW_MAX_TICK || head->from > SW_MAX_TERRITORY ||
                      head->gift_to > SW_MAX_TERRITORY ||
                      head->generation_floor > SW_MAX_GENERATION / 2;
    return reader->failed ? sw_fail_damaged(reader, error) : SW_OK;
}

uint64_t sw_parcel_tick(sw_reader parcel)
{
    sw_parcel_head head;
    return sw_parcel_read_head(&parcel, &head, NULL) == SW_OK ? head.tick : 0;
}

static sw_status read_entry(const sw_world *world, sw_reader *reader, sw_parcel_entry *entry,
                            sw_error *error)
{
    entry->values = entry->joints = (sw_reader){0};
    entry->id = sw_read_varint(reader);
    if (entry->id != 0) {
        entry->holder = (sw_territory)sw_read_uint(reader, 1);
        entry->flags = (uint32_t)sw_read_uint(reader, 1);
        const uint64_t generation = entry->id >> SW_SLOT_BITS;
        reader->failed |= generation == 0 || generation >= SW_MAX_GENERATION ||
                          SW_SLOT_OF(entry->id) >= SW_MAX_BODIES || entry->holder == 0 ||
                          entry->holder > SW_MAX_TERRITORY || entry->flags > SW_PARCEL_ALL_FLAGS;
        SW_TRY(sw_body_record_read(world, reader, &entry->body, error));
        if (entry->body.model && (entry->flags & SW_PARCEL_VALUES)) {
            entry->values = read_part(reader);
        }
        if (entry->body.model) {
            entry->joints = read_part(reader);
        }
    }
    return reader->failed ? sw_fail_damaged(reader, error) : SW_OK;
}

bool sw_parcel_next(const sw_world *world, sw_reader *reader, sw_parcel_entry *entry)
{
    return read_entry(world, reader, entry, NULL) == SW_OK && entry->id != 0;
}

bool sw_parcel_next_joint(sw_reader *joints, sw_joint_state *joint)
{
    if (joints->at == joints->size || joints->failed) {
        return false;
    }
    sw_joint_read(joints, JOINT_LAYOUT, joint);
    return !joints->failed;
}

static sw_status check_parts(sw_parcel_entry *entry, sw_reader *reader, sw_error *error)
{
    if (entry->body.model && (entry->flags & SW_PARCEL_VALUES)) {
        SW_TRY(sw_holder_check(sw_holder_key_of(SW_HOLDER_BODY, entry->id), &entry->values, error));
    }
    sw_joint_state joint;
    while (sw_parcel_next_joint(&entry->joints, &joint)) {
        reader->failed |= joint.bodies[0] != entry->id;
    }
    reader->failed |= entry->values.failed || entry->joints.failed;
    return SW_OK;
}

sw_status sw_parcel_check(const sw_world *world, sw_reader reader, sw_error *error)
{
    sw_parcel_head head;
    SW_TRY(sw_parcel_read_head(&reader, &head, error));
    for (sw_slot_run run = {0}; sw_gift_next(&head.gift, &run);) {
    }
    reader.failed |= head.gift.failed;
    sw_parcel_entry entry;
    do {
        SW_TRY(read_entry(world, &reader, &entry, error));
        SW_TRY(entry.id != 0 ? check_parts(&entry, &reader, error) : SW_OK);
    } while (entry.id != 0);
    if (reader.at < reader.size) {
        sw_contacts_check(&reader);
    }
    return reader.failed || reader.at != reader.size ? sw_fail_damaged(&reader, error) : SW_OK;
}

void sw_parcel_maker_free(sw_parcel_maker *maker)
{
    free(maker->joints.at);
    free(maker->values.bytes);
    free(maker->joint_bytes.bytes);
}

static void index_joints(sw_parcel_maker *maker, const sw_sim *sim)
{
    if (maker->indexed == sim && maker->indexed_tick == sim->tick) {
        return;
    }
    maker->indexed = sim;
    maker->indexed_tick = sim->tick;
    maker->joints.count = 0;
    for (uint32_t i = 0; i < sim->joints.count; i++) {
        maker->failed |= !sw_sorter_add(&maker->joints, SW_SLOT_OF(sim->joints.at[i].bodies[0]), i);
    }
    sw_sorter_sort(&maker->joints);
}

static sw_reader finish_part(sw_parcel_maker *maker, const sw_writer *part)
{
    maker->failed |= part->failed;
    return (sw_reader){.bytes = part->bytes, .size = part->size};
}

/* Between steps. It adds the flags that the body calls for. The entry lasts until the next. */
static void describe_body(sw_parcel_maker *maker, const sw_sim *sim, uint32_t slot,
                          sw_territory holder, uint32_t flags, sw_parcel_entry *entry)
{
    const sw_slot *body = &sim->bodies.slots[slot];
    SW_ASSERT(body->id != 0);
    entry->id = body->id;
    entry->holder = holder;
    entry->flags = flags | (body->touching || body->sheltered || sim->bodies.meta[slot].walking
                                ? SW_PARCEL_TOUCHING
                                : 0U);
    sw_body_record_of(&sim->bodies, slot, &entry->body);
    maker->values.size = maker->joint_bytes.size = 0;
    if (flags & SW_PARCEL_VALUES) {
        sw_holder_write(sw_values_holder(&sim->values, sw_holder_key_of(SW_HOLDER_BODY, body->id)),
                        &maker->values);
    }
    if (sim->bodies.meta[slot].joint_count > 0) {
        index_joints(maker, sim);
        const sw_sorter *index = &maker->joints;
        for (size_t i = sw_keyed_find(index->at, index->count, slot);
             i < index->count && index->at[i].key == slot; i++) {
            sw_joint_write(&sim->joints.at[index->at[i].index], &maker->joint_bytes);
        }
    }
    entry->values = finish_part(maker, &maker->values);
    entry->joints = finish_part(maker, &maker->joint_bytes);
}

void sw_parcel_maker_write(sw_parcel_maker *maker, const sw_sim *sim, uint32_t slot,
                           sw_territory holder, uint32_t flags, sw_writer *writer)
{
    sw_parcel_entry entry;
    describe_body(maker, sim, slot, holder, flags, &entry);
    sw_parcel_write_entry(&entry, writer);
    writer->failed |= maker->failed;
}
