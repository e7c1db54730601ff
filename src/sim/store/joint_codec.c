/* A joint as bytes, for saved states and for the hash. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "sim/store/joints.h"

/* The floats from `length` to the last of `loads` lie side by side, and are stored so. */
#define FIRST_NUMBER offsetof(sw_joint_state, length)
enum { NUMBERS = 11 + SW_JOINT_LOADS };
_Static_assert(FIRST_NUMBER + NUMBERS * sizeof(float) ==
                   offsetof(sw_joint_state, loads) + SW_JOINT_LOADS * sizeof(float),
               "a new field of a joint needs a new layout version");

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
    sw_write_bytes(writer, (const char *)joint + FIRST_NUMBER, NUMBERS * sizeof(float));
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
    sw_read_into(reader, (char *)joint + FIRST_NUMBER, NUMBERS * sizeof(float));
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
