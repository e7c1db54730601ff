#include "net/snapshot/snapshot.h"

#include <xxhash.h>

#include "kernel/bounds.h"
#include "kernel/vec.h"

enum { HELD_ORDER = 5, SIZE_ORDER = 8, WATER_ORDER = 1 };

/* Lengths and speeds in events and joints; twice the world's size, for a rope across it. */
#define MAX_STEPS ((uint64_t)(4.0 * SW_MAX_DISTANCE) * SW_STEPS_PER_METRE)
#define EVENT_KIND_BITS 4
/* This kind stands for itself and all later ones, which the low bits of `water` tell apart. So a
 * client of any release can step over an event that it does not know. */
#define LATER_EVENT 15U
#define LATER_EVENT_BITS 8
#define JOINT_KIND_BITS 3
#define GEAR_FLOATS (sizeof(sw_joint_gear) / sizeof(float))

/* It stands where the length of the tick would, and no tick is that long. */
enum { COMPACT_MARK = 63, MARK_BITS = 6 };

static int64_t to_steps(double metres)
{
    return (int64_t)floor(sw_clamp(metres * SW_STEPS_PER_METRE, -(double)MAX_STEPS, MAX_STEPS) +
                          0.5);
}

static void put_point(sw_bit_writer *writer, const double point[3])
{
    for (int i = 0; i < 3; i++) {
        sw_put_signed_wide(writer, to_steps(point[i]));
    }
}

static void get_point(sw_bit_reader *reader, double point[3])
{
    for (int i = 0; i < 3; i++) {
        point[i] = (double)sw_get_signed_wide(reader, MAX_STEPS) / SW_STEPS_PER_METRE;
    }
}

static void put_size(sw_bit_writer *writer, float size)
{
    sw_put_code(writer, (uint64_t)to_steps(fabsf(size)), SIZE_ORDER);
}

static float get_size(sw_bit_reader *reader)
{
    return (float)sw_get_code(reader, SIZE_ORDER, MAX_STEPS) / SW_STEPS_PER_METRE;
}

void sw_put_heading(sw_bit_writer *writer, const sw_snapshot_heading *heading)
{
    sw_put_bits(writer, heading->sequence, 16);
    if (heading->compact) {
        sw_put_bits(writer, COMPACT_MARK, MARK_BITS);
    }
    sw_put_wide(writer, heading->tick);
    sw_put_bits(writer, heading->input, 16);
    sw_put_code(writer, heading->held_ms, HELD_ORDER);
}

sw_snapshot_heading sw_get_heading(sw_bit_reader *reader)
{
    sw_snapshot_heading heading;
    heading.sequence = (uint16_t)sw_get_bits(reader, 16);
    sw_bit_reader marked = *reader;
    heading.compact = sw_get_bits(&marked, MARK_BITS) == COMPACT_MARK;
    *reader = heading.compact ? marked : *reader;
    heading.tick = sw_get_wide(reader, SW_MAX_TICK);
    heading.input = (uint16_t)sw_get_bits(reader, 16);
    heading.held_ms = (uint32_t)sw_get_code(reader, HELD_ORDER, SW_MAX_HELD_MS);
    return heading;
}

void sw_put_event(sw_bit_writer *writer, uint64_t tick, const sw_event *event)
{
    const bool later = event->kind >= LATER_EVENT;
    const uint64_t water = event->water;
    sw_put_flag(writer, true);
    sw_put_bits(writer, later ? LATER_EVENT : event->kind, EVENT_KIND_BITS);
    sw_put_age(writer, tick, event->tick);
    sw_put_wide(writer, event->body);
    sw_put_wide(writer, event->kind == SW_EVENT_FLOODING ? event->detail->interior : event->joint);
    sw_put_code(writer, later ? water << LATER_EVENT_BITS | (event->kind - LATER_EVENT) : water,
                WATER_ORDER);
    put_point(writer, event->position);
    put_size(writer, event->speed);
    put_size(writer, event->radius);
}

bool sw_get_event(sw_bit_reader *reader, uint64_t tick, sw_event *event, sw_event_detail *detail)
{
    if (!sw_get_flag(reader)) {
        return false;
    }
    *event = (sw_event){.kind = (sw_event_kind)sw_get_bits(reader, EVENT_KIND_BITS)};
    event->tick = sw_get_age(reader, tick);
    event->body = sw_get_wide(reader, SW_MAX_ID);
    if (event->kind == SW_EVENT_FLOODING) {
        *detail =
            (sw_event_detail){.size = sizeof *detail,
                              .interior = (uint32_t)sw_get_wide(reader, SW_MAX_INTERIORS - 1)};
        event->detail = detail;
    } else {
        event->joint = sw_get_wide(reader, SW_MAX_ID);
    }
    event->water = (sw_water_id)sw_get_code(reader, WATER_ORDER, UINT32_MAX);
    if (event->kind == LATER_EVENT) {
        event->kind += event->water & ((1U << LATER_EVENT_BITS) - 1);
        event->water >>= LATER_EVENT_BITS;
    }
    get_point(reader, event->position);
    event->speed = get_size(reader);
    event->radius = get_size(reader);
    return !reader->failed;
}

static void put_gear(sw_bit_writer *writer, const sw_joint_gear *gear)
{
    uint32_t bits[GEAR_FLOATS];
    memcpy(bits, gear, sizeof bits);
    for (size_t i = 0; i < GEAR_FLOATS; i++) {
        if (sw_put_flag(writer, bits[i] != 0)) {
            sw_put_bits(writer, bits[i], 32);
        }
    }
}

static void get_gear(sw_bit_reader *reader, sw_joint_gear *gear)
{
    float values[GEAR_FLOATS];
    for (size_t i = 0; i < GEAR_FLOATS; i++) {
        const uint32_t bits = sw_get_flag(reader) ? (uint32_t)sw_get_bits(reader, 32) : 0;
        memcpy(&values[i], &bits, sizeof bits);
        const bool is_signed = i * sizeof(float) >= offsetof(sw_joint_gear, motor_speed);
        reader->failed |=
            !(fabsf(values[i]) <= 2.0 * SW_MAX_JOINT_LOAD && (is_signed || values[i] >= 0.0F));
    }
    memcpy(gear, values, sizeof values);
}

void sw_put_joint(sw_bit_writer *writer, const sw_joint_record *joint)
{
    sw_put_flag(writer, true);
    sw_put_wide(writer, joint->id);
    if (sw_put_flag(writer, joint->gone)) {
        return;
    }
    sw_put_bits(writer, joint->kind, JOINT_KIND_BITS);
    sw_put_flag(writer, joint->geared);
    put_size(writer, joint->length);
    for (int end = 0; end < 2; end++) {
        sw_put_wide(writer, joint->bodies[end]);
        put_point(writer, joint->anchors[end]);
    }
    if (joint->geared) {
        put_gear(writer, &joint->gear);
    }
}

bool sw_get_joint(sw_bit_reader *reader, sw_joint_record *joint)
{
    if (!sw_get_flag(reader)) {
        return false;
    }
    *joint = (sw_joint_record){.id = sw_get_wide(reader, SW_MAX_ID)};
    joint->gone = sw_get_flag(reader);
    if (!joint->gone) {
        joint->kind = (sw_joint_kind)sw_get_bits(reader, JOINT_KIND_BITS);
        joint->geared = sw_get_flag(reader);
        joint->length = get_size(reader);
        for (int end = 0; end < 2; end++) {
            joint->bodies[end] = sw_get_wide(reader, SW_MAX_ID);
            get_point(reader, joint->anchors[end]);
        }
        if (joint->geared) {
            get_gear(reader, &joint->gear);
        }
    }
    return !reader->failed;
}

void sw_put_list_end(sw_bit_writer *writer)
{
    sw_put_flag(writer, false);
}

void sw_put_ending(sw_bit_writer *writer, sw_snapshot_ending ending)
{
    sw_put_flag(writer, ending.complete);
    sw_put_flag(writer, ending.ready);
}

sw_snapshot_ending sw_get_ending(sw_bit_reader *reader)
{
    sw_snapshot_ending ending;
    ending.complete = sw_get_flag(reader);
    ending.ready = sw_get_flag(reader);
    return ending;
}

uint16_t sw_state_checksum(const sw_body_state *state, const sw_extension *extension)
{
    uint8_t bytes[SW_BODY_MAX_BYTES];
    return (uint16_t)XXH3_64bits(bytes, sw_body_pack(state, extension, bytes));
}

uint64_t sw_description_hash(const sw_body_state *state, const sw_extension *extension)
{
    uint64_t seed = state->model;
    if (extension) {
        const sw_extension rounded = sw_extension_rounded(extension);
        uint8_t bytes[SW_EXTENSION_MAX_BYTES];
        uint32_t sections;
        seed = XXH3_64bits_withSeed(bytes, sw_extension_pack(&rounded, bytes, &sections), seed);
    }
    /* It never leaves this process, so the struct's own bytes serve. They have no padding. */
    const size_t first = offsetof(sw_body_state, controls);
    return XXH3_64bits_withSeed((const uint8_t *)state + first, sizeof *state - first, seed);
}
