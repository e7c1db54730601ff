/* A joint as bytes, for saved states and for the hash. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "sim/store/joints.h"

/* The floats from `length` to the last of `loads` lie side by side. A new one goes just before
 * `loads`, and is 0 in a joint that was stored without it. */
#define FIRST_NUMBER offsetof(sw_joint_state, length)
enum {
    SETTINGS = (offsetof(sw_joint_state, loads) - FIRST_NUMBER) / sizeof(float),
    NUMBERS = SETTINGS + SW_JOINT_LOADS
};
_Static_assert(offsetof(sw_joint_state, force) == FIRST_NUMBER + 10 * sizeof(float),
               "stored joints fix the places of their numbers");

enum { MAX_ATTACHMENT_BYTES = 160 };

static void write_attachment(const sw_joint_state *joint, sw_writer *writer)
{
    sw_write_varint(writer, joint->id);
    sw_write_uint(writer, joint->kind, 1);
    for (int side = 0; side < 2; side++) {
        sw_write_varint(writer, joint->bodies[side]);
        sw_write_f64s(writer, joint->points[side], 3);
        sw_write_f32s(writer, joint->rotations[side], 4);
    }
}

void sw_joint_write(const sw_joint_state *joint, sw_writer *writer)
{
    write_attachment(joint, writer);
    sw_write_uint(writer, SETTINGS, 1);
    sw_write_bytes(writer, (const char *)joint + FIRST_NUMBER, SETTINGS * sizeof(float));
    sw_write_uint(writer, SW_JOINT_LOADS, 1);
    sw_write_f32s(writer, joint->loads, SW_JOINT_LOADS);
}

void sw_joint_read(sw_reader *reader, uint64_t version, sw_joint_state *joint)
{
    *joint = (sw_joint_state){.id = sw_read_varint(reader)};
    joint->kind = (sw_joint_kind)sw_read_uint(reader, 1);
    for (int side = 0; side < 2; side++) {
        joint->bodies[side] = sw_read_varint(reader);
        sw_read_f64s(reader, joint->points[side], 3);
        sw_read_f32s(reader, joint->rotations[side], 4);
    }
    if (version == 1) {
        sw_read_f32s(reader, &joint->length, 1);
        sw_read_f32s(reader, &joint->breaking_force, 1);
        sw_read_f32s(reader, &joint->force, 1);
        return;
    }
    const size_t settings = sw_read_uint(reader, 1);
    reader->failed |= settings > SETTINGS;
    sw_read_into(reader, (char *)joint + FIRST_NUMBER,
                 reader->failed ? 0 : settings * sizeof(float));
    const size_t loads = sw_read_uint(reader, 1);
    if (loads == SW_JOINT_LOADS) {
        sw_read_f32s(reader, joint->loads, loads);
    } else {
        sw_read_bytes(reader, loads * sizeof(float)); /* another solver's: this one starts cold */
    }
}

void sw_joint_rehash(sw_joint_state *joint)
{
    uint8_t bytes[MAX_ATTACHMENT_BYTES];
    sw_writer writer = {.bytes = bytes, .capacity = sizeof bytes}; /* never has to grow */
    write_attachment(joint, &writer);
    joint->digest = XXH3_64bits(bytes, writer.size);
}

uint64_t sw_joint_digest(const sw_joint_state *joint)
{
    return XXH3_64bits_withSeed((const char *)joint + FIRST_NUMBER, NUMBERS * sizeof(float),
                                joint->digest);
}
