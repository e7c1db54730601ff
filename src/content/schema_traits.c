#include "content/schema_traits.h"

#include "kernel/body/gear/engine.h"
#include "kernel/bounds.h"
#include "kernel/labels.h"

#define POINT SW_WITHIN(SW_MAX_MODEL_SIZE)
#define LENGTH .min = 1.0e-3, .max = SW_MAX_MODEL_SIZE
#define AREA .required = true, .min = 1.0e-6, .max = 1.0e5
#define DIRECTION SW_WITHIN(1.0e3), .unit = true
#define CONTROL .choices = sw_axis_labels, .more_choices = "channels", .max = SW_MAX_CHANNELS
#define LAYERS .bit_set = true, .max = UINT32_MAX

static const char *const float_modes[] = {"none", "hull", "pontoons", "column", "auto", NULL};
static const char *const presets[] = {"none", "sphere", "raft", NULL};

static const sw_field pontoon_fields[] = {
    {SW_MEMBER(sw_pontoon, at, F32), POINT},
    {SW_MEMBER(sw_pontoon, radius, F32), .required = true, LENGTH},
    {SW_MEMBER(sw_pontoon, coefficient, F32), .max = 1000, .fallback = {1}},
};
static const sw_schema pontoon_schema = {SW_SCHEMA(sw_pontoon, pontoon_fields)};

static const sw_field column_fields[] = {
    {SW_MEMBER(sw_column, drag, F32), .max = 100, .fallback = {SW_COLUMN_DRAG}},
    {SW_MEMBER(sw_column, height, F32), LENGTH, SW_UNSTATED},
};
static const sw_schema column_schema = {SW_SCHEMA(sw_column, column_fields)};

static const sw_field channel_fields[] = {
    {SW_MEMBER(sw_channel_def, name, NAME), .required = true},
    {SW_MEMBER(sw_channel_def, kind, ENUM), .choices = sw_channel_labels},
    {SW_MEMBER(sw_channel_def, start, F32), SW_WITHIN(360)},
};
static const sw_schema channel_schema = {SW_SCHEMA(sw_channel_def, channel_fields)};

static const sw_field propeller_fields[] = {
    {SW_MEMBER(sw_propeller, at, F32), .required = true, POINT},
    {SW_MEMBER(sw_propeller, thrust, F32), .max = 1.0e10, SW_UNSTATED},
    {SW_MEMBER(sw_propeller, direction, F32), DIRECTION, .fallback = {1, 0, 0}},
    {SW_MEMBER(sw_propeller, reverse, F32), .max = 1, .fallback = {0.5}},
    {SW_MEMBER(sw_propeller, top_speed, F32), .min = 0.01, .max = SW_MAX_SPEED, SW_UNSTATED},
    {SW_MEMBER(sw_propeller, radius, F32), LENGTH, .fallback = {0.125}},
    {SW_MEMBER(sw_propeller, steer, F32), SW_WITHIN(180)},
    {SW_MEMBER(sw_propeller, control, ENUM), CONTROL, .fallback = {SW_AXIS_THROTTLE}},
    {SW_MEMBER(sw_propeller, power, F32), .min = 0.01, .max = 1.0e9, SW_UNSTATED,
     .hint = "it is in watts, and one horsepower is 746"},
    {SW_MEMBER(sw_propeller, efficiency, F32), .min = 0.01, .max = 1, .fallback = {0.7},
     .hint = "no propeller is better than an ideal disc, which has 1"},
    {SW_MEMBER(sw_propeller, spool, F32), .max = SW_MAX_GEAR_SECONDS},
    {SW_MEMBER(sw_propeller, steer_control, ENUM), CONTROL, .fallback = {SW_AXIS_RUDDER}},
    {SW_MEMBER(sw_propeller, steer_time, F32), .max = SW_MAX_GEAR_SECONDS},
};

static sw_status size_propeller(void *value, uint64_t given, sw_error *error);
static const sw_schema propeller_schema = {SW_SCHEMA(sw_propeller, propeller_fields),
                                           .check = size_propeller};

/* An engine's default radius is stored as if it had been stated. */
static sw_status size_propeller(void *value, uint64_t given, sw_error *error)
{
    sw_propeller *propeller = value;
    const bool engine = !isnan(propeller->power);
    if (!engine && sw_schema_given(&propeller_schema, given, "efficiency")) {
        return sw_fail(error, SW_INVALID, "efficiency: it goes with \"power\"");
    }
    if (engine && !sw_schema_given(&propeller_schema, given, "radius")) {
        propeller->radius =
            (float)sw_max(sw_engine_radius(propeller->power, SW_USUAL_DISC_LOADING), 0.01);
    }
    return SW_OK;
}

static const sw_field foil_fields[] = {
    {SW_MEMBER(sw_foil, at, F32), .required = true, POINT},
    {SW_MEMBER(sw_foil, area, F32), AREA},
    {SW_MEMBER(sw_foil, span, F32), LENGTH, SW_UNSTATED},
    {SW_MEMBER(sw_foil, normal, F32), DIRECTION, .fallback = {0, 0, 1}},
    {SW_MEMBER(sw_foil, steer, F32), SW_WITHIN(90)},
    {SW_MEMBER(sw_foil, hinge, F32), DIRECTION, .fallback = {0, 1, 0}},
    {SW_MEMBER(sw_foil, control, ENUM), CONTROL, .fallback = {SW_AXIS_RUDDER}},
    {SW_MEMBER(sw_foil, steer_time, F32), .max = SW_MAX_GEAR_SECONDS},
};
static const sw_schema foil_schema = {SW_SCHEMA(sw_foil, foil_fields)};

static const sw_field hoist_fields[] = {
    {SW_MEMBER(sw_hoist, control, ENUM), .required = true, CONTROL},
    {SW_MEMBER(sw_hoist, time, F32), .min = 1.0e-3, .max = SW_MAX_GEAR_SECONDS, .fallback = {10}},
    {SW_MEMBER(sw_hoist, foot, F32), POINT, SW_UNSTATED},
};
static const sw_schema hoist_schema = {SW_SCHEMA(sw_hoist, hoist_fields)};

static const sw_field sail_fields[] = {
    {SW_MEMBER(sw_sail, at, F32), .required = true, POINT},
    {SW_MEMBER(sw_sail, area, F32), AREA},
    {SW_MEMBER(sw_sail, angles, F32), .max = 180, .fallback = {12, 85}},
    {SW_MEMBER(sw_sail, control, ENUM), CONTROL, .fallback = {SW_AXIS_SHEET}},
    {SW_MEMBER(sw_sail, hoist, OPTION), .schema = &hoist_schema},
};
static const sw_schema sail_schema = {SW_SCHEMA(sw_sail, sail_fields)};

static const sw_field bilge_keel_fields[] = {
    {SW_MEMBER(sw_bilge_keels, length, F32), .required = true, LENGTH},
    {SW_MEMBER(sw_bilge_keels, height, F32), .required = true, LENGTH},
};
static const sw_schema bilge_keel_schema = {SW_SCHEMA(sw_bilge_keels, bilge_keel_fields)};

static const sw_field swimmer_fields[] = {
    {SW_MEMBER(sw_swimmer, speed, F32), .max = 100, .fallback = {1.5}},
    {SW_MEMBER(sw_swimmer, acceleration, F32), .positive = true, .max = 1000, .fallback = {4}},
    {SW_MEMBER(sw_swimmer, start, F32), .positive = true, .max = 1, .fallback = {0.8}},
    {SW_MEMBER(sw_swimmer, stop, F32), .positive = true, .max = 1, .fallback = {0.6}},
    {SW_MEMBER(sw_swimmer, min_depth, F32), .max = SW_MAX_MODEL_SIZE, SW_UNSTATED},
    {SW_MEMBER(sw_swimmer, max_flow, F32), .max = SW_MAX_SPEED, .fallback = {4}},
    {SW_MEMBER(sw_swimmer, walks, BOOL), .fallback = {1}},
    {SW_MEMBER(sw_swimmer, run_speed, F32), .max = 100, .fallback = {5}},
    {SW_MEMBER(sw_swimmer, run, ENUM), CONTROL, .fallback = {SW_AXIS_THROTTLE}},
    {SW_MEMBER(sw_swimmer, jump, ENUM), CONTROL, .fallback = {SW_AXIS_MOVE_Y}},
    {SW_MEMBER(sw_swimmer, facing, ENUM), CONTROL, .fallback = {SW_NO_CONTROL},
     .hint = "it takes a channel of the kind \"angle\", and no axis"},
    {SW_MEMBER(sw_swimmer, jump_height, F32), .max = 100, .fallback = {0.6}},
    {SW_MEMBER(sw_swimmer, step_height, F32), .max = 10, .fallback = {0.35}},
    {SW_MEMBER(sw_swimmer, max_slope, F32), .min = 5, .max = 75, .fallback = {50}},
    {SW_MEMBER(sw_swimmer, traction, F32), .positive = true, .max = 1000, .fallback = {15}},
    {SW_MEMBER(sw_swimmer, push, F32), .max = 1.0e9, .fallback = {400}},
    {SW_MEMBER(sw_swimmer, climb_speed, F32), .max = 100, .fallback = {1.2}},
    {SW_MEMBER(sw_swimmer, reach, F32), .max = 10, .fallback = {1}},
};
static const sw_schema swimmer_schema = {SW_SCHEMA(sw_swimmer, swimmer_fields)};

static const sw_field ladder_fields[] = {
    {SW_MEMBER(sw_ladder, bottom, F32), .required = true, POINT},
    {SW_MEMBER(sw_ladder, top, F32), .required = true, POINT},
    {SW_MEMBER(sw_ladder, side, F32), .required = true, DIRECTION},
    {SW_MEMBER(sw_ladder, width, F32), LENGTH, .fallback = {0.6}},
};
static const sw_schema ladder_schema = {SW_SCHEMA(sw_ladder, ladder_fields)};

static const sw_field hole_fields[] = {
    {SW_MEMBER(sw_stated_hole, at, F32), .required = true, POINT},
    {SW_MEMBER(sw_stated_hole, area, F32), .required = true, .min = SW_MIN_HOLE_AREA,
     .max = SW_MAX_HOLE_AREA},
    {SW_MEMBER(sw_stated_hole, to, NAME)},
};
static const sw_schema hole_schema = {SW_SCHEMA(sw_stated_hole, hole_fields)};

#define PUMP_RATE .required = true, .min = 1.0e-6, .max = 1.0e4, .hint = "it is in m3 a second"

static const sw_field pump_fields[] = {
    {SW_MEMBER(sw_pump, rate, F32), PUMP_RATE},
    {SW_MEMBER(sw_pump, control, ENUM), CONTROL, .fallback = {SW_AXIS_AUX_1}},
    {SW_MEMBER(sw_pump, at, F32), POINT, SW_UNSTATED},
    {SW_MEMBER(sw_pump, max_head, F32), LENGTH, SW_UNSTATED},
};
static const sw_schema pump_schema = {SW_SCHEMA(sw_pump, pump_fields)};

static const sw_field ballast_fields[] = {
    {SW_MEMBER(sw_pump, rate, F32), PUMP_RATE},
    {SW_MEMBER(sw_pump, control, ENUM), CONTROL, .fallback = {SW_AXIS_AUX_2}},
    {SW_MEMBER(sw_pump, at, F32), POINT, SW_UNSTATED},
    {SW_MEMBER(sw_pump, max_head, F32), LENGTH, SW_UNSTATED},
};
static const sw_schema ballast_schema = {SW_SCHEMA(sw_pump, ballast_fields)};

static const sw_field interior_fields[] = {
    {SW_MEMBER(sw_interior, min, F32), .required = true, POINT},
    {SW_MEMBER(sw_interior, max, F32), .required = true, POINT},
    {SW_MEMBER(sw_interior, name, NAME)},
    {SW_LIST(sw_interior, holes, hole_count, "holes", &hole_schema), .max = SW_MAX_STATED_HOLES},
    {SW_MEMBER(sw_interior, open, BOOL)},
    {SW_MEMBER(sw_interior, fill, F32), .max = 1,
     .hint = "it is the fraction of the interior that holds water"},
    {SW_LIST(sw_interior, pumps, pump_count, "pumps", &pump_schema), .max = SW_MAX_PUMPS},
    {SW_MEMBER(sw_interior, ballast, OPTION), .schema = &ballast_schema},
};
static const sw_schema interior_schema = {SW_SCHEMA(sw_interior, interior_fields)};

static const sw_field traits_fields[] = {
    {SW_MEMBER(sw_traits, mass, F64), .min = SW_MIN_MASS, .max = SW_MAX_MASS, SW_UNSTATED},
    {SW_MEMBER(sw_traits, density, F64), .min = 1.0e-4, .max = 100, SW_UNSTATED,
     .hint = "it is relative to the water, so 500 kg/m3 is 0.5"},
    {SW_MEMBER(sw_traits, center_of_mass, F64), POINT, SW_UNSTATED},
    {SW_MEMBER(sw_traits, gyration, F32), LENGTH, .broadcast = true, SW_UNSTATED},
    {SW_MEMBER(sw_traits, damping, F32), .max = 100, .fallback = {1}},
    {SW_MEMBER(sw_traits, drag, F32), .max = 100, .fallback = {1}},
    {SW_MEMBER(sw_traits, friction, F32), .max = 10, .fallback = {0.6}},
    {SW_MEMBER(sw_traits, restitution, F32), .max = 1},
    {SW_FIELD(sw_traits, float_mode, "float", ENUM), .choices = float_modes,
     .fallback = {SW_FLOAT_AUTO}},
    {SW_LIST(sw_traits, pontoons, pontoon_count, "pontoons", &pontoon_schema),
     .max = SW_MAX_PONTOONS},
    {SW_MEMBER(sw_traits, pontoon_preset, ENUM), .choices = presets},
    {SW_MEMBER(sw_traits, column, OPTION), .schema = &column_schema},
    {SW_LIST(sw_traits, propellers, propeller_count, "propellers", &propeller_schema),
     .max = SW_MAX_PARTS},
    {SW_LIST(sw_traits, foils, foil_count, "foils", &foil_schema), .max = SW_MAX_PARTS},
    {SW_LIST(sw_traits, sails, sail_count, "sails", &sail_schema), .max = SW_MAX_PARTS},
    {SW_MEMBER(sw_traits, swimmer, OPTION), .schema = &swimmer_schema},
    {SW_MEMBER(sw_traits, walk_speed, F32), .max = 100, .fallback = {1.5}},
    {SW_LIST(sw_traits, interiors, interior_count, "interiors", &interior_schema),
     .max = SW_MAX_INTERIORS},
    {SW_MEMBER(sw_traits, layers, U32), LAYERS, .fallback = {1}},
    {SW_MEMBER(sw_traits, mask, U32), LAYERS, .fallback = {UINT32_MAX}},
    {SW_MEMBER(sw_traits, least_impulse, F32), .max = 1.0e15},
    {SW_MEMBER(sw_traits, bilge_keels, OPTION), .schema = &bilge_keel_schema},
    {SW_LIST(sw_traits, channels, channel_count, "channels", &channel_schema),
     .max = SW_MAX_CHANNELS},
    {SW_LIST(sw_traits, ladders, ladder_count, "ladders", &ladder_schema), .max = SW_MAX_LADDERS},
};
const sw_schema sw_traits_schema = {SW_SCHEMA(sw_traits, traits_fields)};
