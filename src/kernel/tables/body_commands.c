/* The payloads of commands on bodies. */
#include "kernel/tables/body_fields.h"
#include "kernel/tables/commands.h"

#define AXES(first, count, name)                                                                   \
    .key = (name), .type = SW_FIELD_AXIS, .offset = SW_AXIS_##first, .bytes = (count), SW_WITHIN(1)

static const sw_field axes_fields[] = {
    {AXES(THROTTLE, 1, "throttle"), .flag = "[--throttle N]", .help = "From -1, astern, to 1"},
    {AXES(RUDDER, 1, "rudder"), .flag = "[--rudder N]", .help = "From -1 to 1, which is starboard"},
    {AXES(SHEET, 1, "sheet"), .flag = "[--sheet N]",
     .help = "0 hauls the sails in, and 1 lets them out"},
    {AXES(MOVE_X, 1, "move_x")},
    {AXES(MOVE_Y, 1, "move_y")},
    {AXES(MOVE_Z, 1, "move_z")},
    {AXES(AUX_1, 1, "aux_1")},
    {AXES(AUX_2, 1, "aux_2")},
    {AXES(MOVE_X, 3, "move"), .hidden = true, .flag = "[--move X,Y,Z]",
     .help = "Where a person wants to go"},
    {AXES(AUX_1, 2, "aux"), .hidden = true, .flag = "[--aux A,B]", .help = "The two spare axes"},
};
const sw_schema sw_axes_schema = {SW_SCHEMA(sw_controls, axes_fields)};

#define NOT_SPAWNED(...)
#define SPAWNED(member, kind, state_tag, spawn_tag, ...)                                           \
    {SW_MEMBER(sw_spawn, member, kind), SW_SETS(member), .tag = (spawn_tag), __VA_ARGS__},

static const sw_field spawn_fields[] = {
    {SW_MEMBER(sw_spawn, model, NAME), .required = true, .tag = 1, .flag = "MODEL"},
    {SW_MEMBER(sw_spawn, name, NAME), .tag = 2, .flag = "[--name NAME]", .help = "Its name"},
    {SW_MEMBER(sw_spawn, water, NAME), .tag = 3, .flag = "[--water NAME]",
     .help = "The only water that acts on it"},
    {SW_MEMBER(sw_spawn, region, NAME), .tag = 4, .flag = "[--region NAME]",
     .help = "The region that it is pinned to"},
    {SW_MEMBER(sw_spawn, cohesion, NAME), .tag = 5, .flag = "[--cohesion GROUP]",
     .help = "Bodies of one group share an authority"},
    {SW_MEMBER(sw_spawn, id, U64), .max = (double)SW_MAX_ID, .hidden = true, .tag = 13},
    SW_BODY_FIELDS(NOT_SPAWNED, SPAWNED)};
const sw_schema sw_spawn_schema = {SW_SCHEMA(sw_spawn, spawn_fields)};

/* What a push may be depends on the body's mass. */
#define PUSH(member, number) SW_MEMBER(sw_push, member, F32), SW_WITHIN(3.0e38), .tag = (number)
#define PUSHED_POINT                                                                               \
    SW_MEMBER(sw_push, at, F64), SW_WITHIN(3.0e38),                                                \
        .if_set = {offsetof(sw_push, at_point), 1}, .tag = 3, .flag = "[--at X,Y,Z]",              \
        .help = "Where it acts, if not at the centre of mass"

static sw_status check_push(void *value, uint64_t given, sw_error *error)
{
    (void)value;
    return given & 3 ? SW_OK : sw_fail(error, SW_INVALID, "needs either impulses or forces");
}

static const sw_field force_fields[] = {
    {PUSH(linear, 1), .flag = "[--force X,Y,Z]", .help = "In N"},
    {PUSH(angular, 2), .flag = "[--torque X,Y,Z]", .help = "In N m"},
    {PUSHED_POINT},
};
const sw_schema sw_force_schema = {SW_SCHEMA(sw_push, force_fields), check_push};

static const sw_field impulse_fields[] = {
    {PUSH(linear, 1), .flag = "[--impulse X,Y,Z]", .help = "In N s"},
    {PUSH(angular, 2), .flag = "[--angular-impulse X,Y,Z]", .help = "In N m s"},
    {PUSHED_POINT},
};
const sw_schema sw_impulse_schema = {SW_SCHEMA(sw_push, impulse_fields), check_push};

#define PLACED(member, kind, bit)                                                                  \
    SW_MEMBER(sw_place, member, kind), SW_SETS(member), .if_set = {offsetof(sw_place, set), (bit)}

static sw_status check_place(void *value, uint64_t given, sw_error *error)
{
    (void)given;
    return ((sw_place *)value)->set ? SW_OK : sw_fail(error, SW_INVALID, "needs something to set");
}

static const sw_field place_fields[] = {
    {PLACED(position, F64, SW_PLACE_POSITION), .tag = 1, .flag = "[--at X,Y,Z]"},
    {PLACED(rotation, F32, SW_PLACE_ROTATION), .tag = 2, .flag = "[--rotation X,Y,Z,W]"},
    {PLACED(velocity, F32, SW_PLACE_VELOCITY), .tag = 3, .flag = "[--velocity X,Y,Z]"},
    {PLACED(spin, F32, SW_PLACE_SPIN), .tag = 4, .flag = "[--spin X,Y,Z]"},
    {SW_MEMBER(sw_place, set, U32), .max = 2 * SW_PLACE_SPIN - 1, .hidden = true},
    {SW_MEMBER(sw_place, teleport, BOOL), .tag = 5, .flag = "[--teleport]",
     .help = "Take along all that is joined to it or aboard; clients jump to the new pose"},
};
const sw_schema sw_place_schema = {SW_SCHEMA(sw_place, place_fields), check_place};

/* A point in the world or in the body's frame. It travels as `at` and a flag. */
#define POINT(owner, key) SW_FIELD(owner, at, key, F64), SW_WITHIN(2.0 * SW_MAX_DISTANCE)
// clang-format off
#define POINT_ROWS(owner)                                                                          \
    {POINT(owner, "local_at"), .if_set = {offsetof(owner, local), 1},                              \
     .flag = "[--local-at X,Y,Z]", .help = "Instead of --at, a point in the body's frame"},        \
    {POINT(owner, "at"), .if_clear = {offsetof(owner, local), 1},                                  \
     .flag = "--at X,Y,Z", .help = "A point in the world"},                                        \
    {POINT(owner, "at"), .hidden = true, .tag = 1},                                                \
    {SW_MEMBER(owner, local, BOOL), .hidden = true, .tag = 2}
// clang-format on

static const sw_field hole_fields[] = {
    POINT_ROWS(sw_hole_def),
    {SW_MEMBER(sw_hole_def, area, F32), .min = SW_MIN_HOLE_AREA, .max = SW_MAX_HOLE_AREA,
     .required = true, .tag = 3, .flag = "--area M2", .help = "Its size"},
    {SW_MEMBER(sw_hole_def, interior, NAME), .tag = 4, .flag = "[--interior NAME]",
     .help = "The interior that it opens, if not the nearest"},
    {SW_MEMBER(sw_hole_def, to, NAME), .tag = 5, .flag = "[--to NAME]",
     .help = "Another interior, or \"outside\""},
};
const sw_schema sw_hole_def_schema = {SW_SCHEMA(sw_hole_def, hole_fields)};

static const sw_field patch_fields[] = {
    POINT_ROWS(sw_hole_patch),
    {SW_MEMBER(sw_hole_patch, radius, F32), .max = 3.0e38, .fallback = {1}, .tag = 3,
     .flag = "[--radius M]", .help = "How far off the hole may be"},
};
const sw_schema sw_patch_schema = {SW_SCHEMA(sw_hole_patch, patch_fields)};
