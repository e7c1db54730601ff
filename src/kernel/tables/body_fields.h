/* The fields of sw_body_state. The list below gives each one's packed form, hash, range, default,
 * protobuf tag and JSON, and for one that a spawn sets also its world-file key and its flag. */
#ifndef SW_KERNEL_TABLES_BODY_FIELDS_H
#define SW_KERNEL_TABLES_BODY_FIELDS_H

#include <seaway/body.h>

#include "kernel/body/traits.h"
#include "kernel/bounds.h"
#include "kernel/labels.h"
#include "kernel/tables/schema.h"

/* FIELD(member, type, tag in BodyState, columns of sw_field...)
 * SPAWNED(member, type, tag in BodyState, tag in Spawn, columns...) is a member of sw_spawn too.
 * This is the packed order, so the list grows only at its end. */
// clang-format off
#define SW_BODY_FIELDS(FIELD, SPAWNED)                                                             \
    SPAWNED(position, F64, 2, 6, SW_BOUND(SW_MAX_DISTANCE), .file_key = "at",                      \
            .flag = "--at X,Y,Z", .help = "Where its origin is")                                   \
    SPAWNED(rotation, F32, 3, 7, SW_ROTATION,                                                      \
            .flag = "[--rotation X,Y,Z,W]", .help = "A quaternion")                                \
    SPAWNED(velocity, F32, 4, 8, SW_BOUND(SW_MAX_SPEED),                                           \
            .flag = "[--velocity X,Y,Z]", .help = "In m/s")                                        \
    SPAWNED(spin, F32, 5, 9, SW_BOUND(SW_MAX_SPIN),                                                \
            .flag = "[--spin X,Y,Z]", .help = "In rad/s about the world's axes")                   \
    FIELD(model, HASH, 1, .hidden = true)                                                          \
    SPAWNED(controls, AXIS, 6, 12, SW_WITHIN(1), .schema = &sw_axes_schema)                        \
    FIELD(carrier, BODY, 7, .help = "The body whose deck carries it")                              \
    FIELD(deck_position, F32, 8, SW_BOUND(4.0 * SW_MAX_DISTANCE), .hidden = true)                  \
    FIELD(deck_rotation, F32, 9, SW_BOUND(2.0), .hidden = true)                                    \
    FIELD(mass, F32, 10, .min = SW_MIN_MASS, .max = SW_MAX_MASS, .bound = true, SW_NULL_AT(0),     \
          .help = "0 restores the model's")                                                        \
    SPAWNED(gravity_scale, F32, 11, 10, SW_BOUND(1.0e3), .fallback = {1},                          \
            .flag = "[--gravity-scale N]", .help = "How much of gravity acts on it")               \
    FIELD(water, U32, 12, .max = UINT32_MAX, .hidden = true)                                       \
    SPAWNED(motion, ENUM, 13, 11, .choices = sw_motion_labels,                                     \
            .flag = "[--motion KIND]", .help = "How it moves")                                     \
    FIELD(mode, ENUM, 14, .choices = sw_mode_labels)                                               \
    FIELD(wet, BOOL, 15, .hidden = true)

#define SW_BODY_INDEX(member, ...) SW_BODY_FIELD_##member,
enum { SW_BODY_FIELDS(SW_BODY_INDEX, SW_BODY_INDEX) SW_BODY_FIELD_COUNT };
// clang-format on

/* The column that makes a row of a command set a field of the body: {..., SW_SETS(mass)} */
#define SW_SETS(member) .body_field = (&sw_body_fields[SW_BODY_FIELD_##member])

extern const sw_field sw_body_fields[SW_BODY_FIELD_COUNT];
extern const sw_schema sw_body_state_schema;
extern const sw_schema sw_axes_schema; /* of sw_controls */

#endif
