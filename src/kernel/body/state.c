#include "kernel/body/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "kernel/body/traits.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/vec.h"

#define MAX_GRAVITY_SCALE 1.0e3
#define UNIT_TOLERANCE 1.0e-3

typedef enum number_type { REAL, UNSIGNED, SIGNED_BYTE } number_type;

/* A member of the state: `count` numbers of `width` bytes. Real ones lie within `limit`. */
typedef struct field {
    const char *name;
    size_t offset, width, count;
    number_type type;
    double limit;
} field;

#define FIELD(member, type, count) #member, offsetof(sw_body_state, member), sizeof(type), (count)

/* In packed order. Those from FIRST_OPTIONAL on have a bit in the mask. */
static const field fields[] = {
    {FIELD(position, double, 3), REAL, SW_MAX_DISTANCE},
    {FIELD(rotation, float, 4), REAL, 2.0},
    {FIELD(velocity, float, 3), REAL, SW_MAX_SPEED},
    {FIELD(spin, float, 3), REAL, SW_MAX_SPIN},
    {FIELD(model, uint64_t, 1), UNSIGNED, 0},
    {FIELD(controls, int8_t, SW_AXIS_COUNT), SIGNED_BYTE, 0},
    {FIELD(carrier, uint64_t, 1), UNSIGNED, 0},
    {FIELD(deck_position, float, 3), REAL, 4.0 * SW_MAX_DISTANCE},
    {FIELD(deck_rotation, float, 4), REAL, 2.0},
    {FIELD(mass, float, 1), REAL, SW_MAX_MASS},
    {FIELD(gravity_scale, float, 1), REAL, MAX_GRAVITY_SCALE},
    {FIELD(water, uint32_t, 1), UNSIGNED, 0},
    {FIELD(motion, uint8_t, 1), UNSIGNED, 0},
    {FIELD(mode, uint8_t, 1), UNSIGNED, 0},
    {FIELD(wet, uint8_t, 1), UNSIGNED, 0},
};
enum { FIRST_OPTIONAL = 5, MASK_BYTES = 2 };

static const sw_body_state defaults = {.rotation = {0, 0, 0, 1}, .gravity_scale = 1.0F};

sw_body_state sw_state_default(sw_content_id model)
{
    sw_body_state state = defaults;
    state.model = model;
    return state;
}

static inline const uint8_t *member(const sw_body_state *state, const field *f)
{
    return (const uint8_t *)state + f->offset;
}

/* Copies a field between the host's byte order and little-endian. */
static inline void copy_field(uint8_t *to, const uint8_t *from, const field *f)
{
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    memcpy(to, from, f->width * f->count);
#else
    for (size_t i = 0; i < f->width * f->count; i++) {
        to[i] = from[i ^ (f->width - 1)];
    }
#endif
}

/* Every body is packed on every tick to be hashed. Unrolled, the table folds into plain moves. */
size_t sw_state_pack(const sw_body_state *state, uint8_t out[SW_STATE_MAX_BYTES])
{
    uint8_t *at = out;
#pragma GCC unroll 16
    for (size_t i = 0; i < FIRST_OPTIONAL; i++) {
        copy_field(at, member(state, &fields[i]), &fields[i]);
        at += fields[i].width * fields[i].count;
    }
    uint8_t *const mask_at = at;
    uint32_t mask = 0;
    at += MASK_BYTES;
#pragma GCC unroll 16
    for (size_t i = FIRST_OPTIONAL; i < SW_COUNT(fields); i++) {
        const field *f = &fields[i];
        if (memcmp(member(state, f), member(&defaults, f), f->width * f->count) != 0) {
            mask |= 1U << (i - FIRST_OPTIONAL);
            copy_field(at, member(state, f), f);
            at += f->width * f->count;
        }
    }
    sw_store_uint(mask_at, mask, MASK_BYTES);
    return (size_t)(at - out);
}

static void read_field(sw_reader *reader, sw_body_state *state, const field *f)
{
    const uint8_t *bytes = sw_read_bytes(reader, f->width * f->count);
    if (bytes) {
        copy_field((uint8_t *)state + f->offset, bytes, f);
    }
}

void sw_state_mark_sections(uint8_t *packed, uint32_t sections)
{
    uint8_t *const mask_at = packed + SW_STATE_MOTION_BYTES + sizeof defaults.model;
    const uint64_t marks = (uint64_t)sections << (SW_COUNT(fields) - FIRST_OPTIONAL);
    sw_store_uint(mask_at, sw_load_uint(mask_at, MASK_BYTES) | marks, MASK_BYTES);
}

uint32_t sw_state_unpack_front(sw_reader *reader, sw_body_state *state)
{
    *state = defaults;
    for (size_t i = 0; i < FIRST_OPTIONAL; i++) {
        read_field(reader, state, &fields[i]);
    }
    uint64_t mask = sw_read_uint(reader, MASK_BYTES);
    for (size_t i = FIRST_OPTIONAL; i < SW_COUNT(fields); i++, mask >>= 1) {
        if (mask & 1) {
            read_field(reader, state, &fields[i]);
        }
    }
    if (sw_state_check(state, NULL) != SW_OK) {
        reader->failed = true;
    }
    return (uint32_t)mask;
}

void sw_state_unpack(sw_reader *reader, sw_body_state *state)
{
    if (sw_state_unpack_front(reader, state) != 0) {
        reader->failed = true;
    }
}

static double real_at(const sw_body_state *state, const field *f, size_t index)
{
    const void *numbers = member(state, f);
    return f->width == sizeof(double) ? ((const double *)numbers)[index]
                                      : ((const float *)numbers)[index];
}

static bool is_unit(const float rotation[4])
{
    const sw_quat q = sw_quat_loadf(rotation);
    return fabs(sw_quat_dot(q, q) - 1.0) <= UNIT_TOLERANCE;
}

static sw_status check_numbers(const sw_body_state *state, sw_error *error)
{
    for (const field *f = fields; f < fields + SW_COUNT(fields); f++) {
        for (size_t i = 0; f->type == REAL && i < f->count; i++) {
            const double value = real_at(state, f, i);
            if (!isfinite(value)) {
                return sw_fail(error, SW_INVALID, "%s: not a finite number", f->name);
            }
            if (fabs(value) > f->limit) {
                return sw_fail(error, SW_LIMIT, "%s: %g is past the limit of %g", f->name, value,
                               f->limit);
            }
        }
    }
    return SW_OK;
}

sw_status sw_state_check(const sw_body_state *state, sw_error *error)
{
    SW_TRY(check_numbers(state, error));
    if (!is_unit(state->rotation)) {
        return sw_fail(error, SW_INVALID, "rotation: not a quaternion of unit length");
    }
    if (state->carrier != 0 && !is_unit(state->deck_rotation)) {
        return sw_fail(error, SW_INVALID, "deck_rotation: not a quaternion of unit length");
    }
    if (state->mass != 0.0F && state->mass < (float)SW_MIN_MASS) {
        return sw_fail(error, SW_INVALID, "mass: must be at least %g kg, or 0 for the model's",
                       SW_MIN_MASS);
    }
    if (state->motion > SW_MOTION_DISABLED || state->mode > SW_MODE_SWIMMING || state->wet > 1) {
        return sw_fail(error, SW_INVALID, "unknown motion type, mode or wet flag");
    }
    return SW_OK;
}

static void print_number(const sw_body_state *state, const field *f, size_t index, char *text,
                         size_t size)
{
    uint8_t bytes[sizeof state->position];
    copy_field(bytes, member(state, f), f);
    if (f->type == REAL) {
        snprintf(text, size, "%.*g", f->width == sizeof(double) ? 17 : 9, real_at(state, f, index));
    } else if (f->type == SIGNED_BYTE) {
        snprintf(text, size, "%d", (int8_t)bytes[index]);
    } else {
        snprintf(text, size, "%" PRIu64, sw_load_uint(bytes, f->width));
    }
}

bool sw_state_differ(const sw_body_state *a, const sw_body_state *b,
                     sw_state_difference *difference)
{
    for (const field *f = fields; f < fields + SW_COUNT(fields); f++) {
        for (size_t i = 0; i < f->count; i++) {
            if (memcmp(member(a, f) + i * f->width, member(b, f) + i * f->width, f->width) == 0) {
                continue;
            }
            if (f->count > 1) {
                snprintf(difference->field, sizeof difference->field, "%s[%d]", f->name, (int)i);
            } else {
                snprintf(difference->field, sizeof difference->field, "%s", f->name);
            }
            print_number(a, f, i, difference->values[0], sizeof difference->values[0]);
            print_number(b, f, i, difference->values[1], sizeof difference->values[1]);
            return true;
        }
    }
    return false;
}
