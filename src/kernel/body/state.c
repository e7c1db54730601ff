#include "kernel/body/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "kernel/body/extension.h"
#include "kernel/tables/body_fields.h"
#include "kernel/tables/field.h"
#include "kernel/vec.h"

#define UNIT_TOLERANCE 1.0e-3

#define ROW(member, kind, number, ...)                                                             \
    {SW_MEMBER(sw_body_state, member, kind), .tag = (number), __VA_ARGS__},
#define SPAWNED_ROW(member, kind, number, spawn_tag, ...) ROW(member, kind, number, __VA_ARGS__)
const sw_field sw_body_fields[] = {SW_BODY_FIELDS(ROW, SPAWNED_ROW)};
const sw_schema sw_body_state_schema = {SW_SCHEMA(sw_body_state, sw_body_fields)};

/* The members that have rows. */
#define MEMBER(member, ...) __typeof__(((sw_body_state *)0)->member) member;
typedef struct described {
    SW_BODY_FIELDS(MEMBER, MEMBER)
    char end;
} described;

/* Fields from FIRST_OPTIONAL on are packed only if they differ from their defaults. The mask has a
 * bit for each of the first LOW_FIELDS of those, then one for each section of an extension. Later
 * fields take its bits from the top down. One bit must stay free, to say one day that a second mask
 * follows. */
enum { FIRST_OPTIONAL = SW_BODY_FIELD_controls, LOW_FIELDS = 10, MASK_BYTES = 2 };

_Static_assert(offsetof(described, end) == offsetof(sw_body_state, reserved),
               "each member of sw_body_state needs a row in SW_BODY_FIELDS");
_Static_assert(SW_BODY_FIELD_COUNT - FIRST_OPTIONAL + SW_SECTION_COUNT < 8 * MASK_BYTES &&
                   offsetof(described, end) + MASK_BYTES <= SW_STATE_MAX_BYTES,
               "a packed state must have room for every field");

static inline uint32_t mask_bit(size_t index)
{
    const size_t place = index - FIRST_OPTIONAL;
    return 1U << (place < LOW_FIELDS ? place : 8 * MASK_BYTES - 1 - (place - LOW_FIELDS));
}

sw_body_state sw_state_default(sw_content_id model)
{
    sw_body_state state;
    memset(&state, 0, sizeof state);
#pragma GCC unroll 32
    for (size_t i = 0; i < SW_BODY_FIELD_COUNT; i++) {
        sw_field_set_default(&sw_body_fields[i], &state);
    }
    state.model = model;
    return state;
}

/* Every body is packed on every tick to be hashed. Unrolled, the table folds into plain moves. */
size_t sw_state_pack(const sw_body_state *state, uint8_t out[SW_STATE_MAX_BYTES])
{
    uint8_t *const mask_at = out + SW_STATE_MOTION_BYTES + sizeof state->model;
    uint8_t *at = out;
    uint32_t mask = 0;
    sw_body_state usual;
#pragma GCC unroll 32
    for (size_t i = 0; i < SW_BODY_FIELD_COUNT; i++) {
        const sw_field *field = &sw_body_fields[i];
        const uint8_t *member = (const uint8_t *)state + field->offset;
        at += i == FIRST_OPTIONAL ? MASK_BYTES : 0;
        if (i >= FIRST_OPTIONAL) {
            sw_field_set_default(field, &usual);
            if (memcmp(member, (const uint8_t *)&usual + field->offset, field->bytes) == 0) {
                continue;
            }
            mask |= mask_bit(i);
        }
        memcpy(at, member, field->bytes);
        at += field->bytes;
    }
    sw_store_uint(mask_at, mask, MASK_BYTES);
    return (size_t)(at - out);
}

void sw_state_mark_sections(uint8_t *packed, uint32_t sections)
{
    uint8_t *const mask_at = packed + SW_STATE_MOTION_BYTES + sizeof(sw_content_id);
    sw_store_uint(mask_at, sw_load_uint(mask_at, MASK_BYTES) | sections << LOW_FIELDS, MASK_BYTES);
}

uint32_t sw_state_unpack(sw_reader *reader, sw_body_state *state)
{
    *state = sw_state_default(0);
    uint32_t mask = 0;
    for (size_t i = 0; i < SW_BODY_FIELD_COUNT; i++) {
        const sw_field *field = &sw_body_fields[i];
        mask = i == FIRST_OPTIONAL ? (uint32_t)sw_read_uint(reader, MASK_BYTES) : mask;
        const uint32_t bit = i < FIRST_OPTIONAL ? 0 : mask_bit(i);
        const uint8_t *bytes = (mask & bit) == bit ? sw_read_bytes(reader, field->bytes) : NULL;
        if (bytes) {
            memcpy((uint8_t *)state + field->offset, bytes, field->bytes);
        }
        mask &= ~bit;
    }
    reader->failed |= sw_state_check(state, NULL) != SW_OK;
    return mask >> LOW_FIELDS;
}

static bool is_unit(const float rotation[4])
{
    const sw_quat q = sw_quat_loadf(rotation);
    return fabs(sw_quat_dot(q, q) - 1.0) <= UNIT_TOLERANCE;
}

void sw_state_set_fields(const sw_schema *schema, const void *value, sw_body_state *state)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        if (!field->body_field || !sw_field_is_present(field, value)) {
            continue;
        }
        for (size_t j = 0; j < sw_field_capacity(field); j++) {
            sw_field_set(field->body_field, state, j, sw_field_get(field, value, j));
        }
        const sw_quat rotation = sw_quat_loadf(state->rotation);
        if (field->body_field->unit && fabs(sw_quat_dot(rotation, rotation) - 1.0) >= 1.0e-6) {
            sw_quat_storef(sw_quat_unit(rotation), state->rotation);
        }
    }
}

sw_status sw_state_check(const sw_body_state *state, sw_error *error)
{
    SW_TRY(sw_schema_check(&sw_body_state_schema, state, error));
    if (!is_unit(state->rotation)) {
        return sw_fail(error, SW_INVALID, "rotation: not a quaternion of unit length");
    }
    if (state->carrier != 0 && !is_unit(state->deck_rotation)) {
        return sw_fail(error, SW_INVALID, "deck_rotation: not a quaternion of unit length");
    }
    return SW_OK;
}

static void print_number(const sw_body_state *state, const sw_field *field, size_t index,
                         char text[32])
{
    const uint64_t bits = sw_field_bits(field, state, index);
    if (field->type == SW_FIELD_F32 || field->type == SW_FIELD_F64) {
        snprintf(text, 32, "%.*g", field->type == SW_FIELD_F64 ? 17 : 9,
                 sw_field_get(field, state, index));
    } else if (field->type == SW_FIELD_AXIS) {
        snprintf(text, 32, "%d", (int8_t)bits);
    } else {
        snprintf(text, 32, "%" PRIu64, bits);
    }
}

bool sw_state_differ(const sw_body_state *a, const sw_body_state *b,
                     sw_state_difference *difference)
{
    for (const sw_field *field = sw_body_fields; field < sw_body_fields + SW_BODY_FIELD_COUNT;
         field++) {
        const size_t count = sw_field_capacity(field);
        for (size_t i = 0; i < count; i++) {
            if (sw_field_bits(field, a, i) == sw_field_bits(field, b, i)) {
                continue;
            }
            if (count > 1) {
                snprintf(difference->field, sizeof difference->field, "%s[%d]", field->key, (int)i);
            } else {
                snprintf(difference->field, sizeof difference->field, "%s", field->key);
            }
            print_number(a, field, i, difference->values[0]);
            print_number(b, field, i, difference->values[1]);
            return true;
        }
    }
    return false;
}
