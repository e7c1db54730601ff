/* A body's state as bytes: the one form that is hashed, checkpointed and sent exactly. */
#ifndef SW_KERNEL_BODY_STATE_H
#define SW_KERNEL_BODY_STATE_H

#include <seaway/body.h>

#include "kernel/bytes.h"

/* Pose and velocities come first and take this many bytes. The model and a mask follow, then only
 * those other fields that differ from their defaults. */
#define SW_STATE_MOTION_BYTES 64
#define SW_STATE_MAX_BYTES 160

/* At rest at the origin, dynamic, under normal gravity. */
sw_body_state sw_state_default(sw_content_id model);

/* Copies each field of `value` that counts and that sets one of a body's. */
struct sw_schema;
void sw_state_set_fields(const struct sw_schema *schema, const void *value, sw_body_state *state);

/* Returns the bytes written. Equal states give equal bytes. */
size_t sw_state_pack(const sw_body_state *state, uint8_t out[SW_STATE_MAX_BYTES]);

/* The mask's bits above the state's own tell which sections of an extension follow (extension.h).
 * The first sets them in a packed state; the second reads a state and returns them. It fails
 * the reader on a state that sw_state_check refuses. */
void sw_state_mark_sections(uint8_t *packed, uint32_t sections);
uint32_t sw_state_unpack(sw_reader *reader, sw_body_state *state);

/* Every number finite and within its limit, rotations of unit length, enums in range. */
sw_status sw_state_check(const sw_body_state *state, sw_error *error);

/* Describes the first field that differs, with both values; false if none does. */
typedef struct sw_state_difference {
    char field[32];
    char values[2][32];
} sw_state_difference;

bool sw_state_differ(const sw_body_state *a, const sw_body_state *b,
                     sw_state_difference *difference);

#endif
