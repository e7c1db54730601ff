/* Everything about a model but its shape, as the world file states it. Points and directions are in
 * the model's frame, angles in degrees, and NaN means unstated. */
#ifndef SW_KERNEL_BODY_TRAITS_H
#define SW_KERNEL_BODY_TRAITS_H

#include <seaway/body.h>

#include "kernel/vec.h"

#define SW_MIN_MASS 1.0e-6      /* kg */
#define SW_MAX_MASS 1.0e12      /* kg */
#define SW_MAX_MODEL_SIZE 1.0e4 /* metres from a model's origin */
#define SW_COLUMN_DRAG 2.0      /* per second, unless stated */

#define SW_MAX_GEAR_SECONDS 3600.0 /* to spool an engine, swing a part or set a sail */

#define SW_MAX_LADDERS 64

#define SW_MAX_PUMPS 4         /* in one interior, beside its ballast pump */
#define SW_MAX_STATED_HOLES 32 /* in one model */
#define SW_MAX_MADE_HOLES (SW_MAX_HOLES - SW_MAX_STATED_HOLES) /* by commands, in one body */
#define SW_MIN_HOLE_AREA 1.0e-6                                /* m2 */
#define SW_MAX_HOLE_AREA 1.0e5                                 /* m2 */

typedef enum sw_float_mode {
    SW_FLOAT_NONE,
    SW_FLOAT_HULL,
    SW_FLOAT_PONTOONS,
    SW_FLOAT_COLUMN,
    SW_FLOAT_AUTO /* only in traits: whichever the other keys imply */
} sw_float_mode;

typedef enum sw_pontoon_preset {
    SW_PRESET_NONE,
    SW_PRESET_SPHERE,
    SW_PRESET_RAFT
} sw_pontoon_preset;

typedef struct sw_pontoon {
    float at[3];
    float radius;
    float coefficient;
} sw_pontoon;

typedef struct sw_column {
    float drag; /* per second, when fully under */
    float height;
} sw_column;

typedef struct sw_channel_def {
    char name[SW_NAME_SIZE];
    sw_channel_kind kind;
    float start; /* in a new body */
} sw_channel_def;

/* What a part follows: an sw_axis, or SW_AXIS_COUNT + the index of one of its model's channels. */
typedef uint32_t sw_control;
#define SW_NO_CONTROL (SW_AXIS_COUNT + SW_MAX_CHANNELS)

typedef struct sw_propeller {
    float at[3];
    float direction[3];
    float thrust;    /* newtons, at rest and at full throttle */
    float reverse;   /* the share of that astern */
    float top_speed; /* through the water, at which the thrust is gone */
    float radius;
    float steer; /* about +y, at full `steer_control` */
    sw_control control;
    float power;      /* watts at the shaft, in place of `thrust` */
    float efficiency; /* the share of that which an ideal disc would need for the same thrust */
    float spool;      /* seconds from stopped to full; 0 for at once */
    sw_control steer_control;
    float steer_time; /* as a foil's */
} sw_propeller;

typedef struct sw_foil {
    float at[3];
    float area;
    float span;
    float normal[3];
    float steer; /* about `hinge`, at full control */
    float hinge[3];
    sw_control control;
    float steer_time; /* seconds to swing by `steer`, or half a turn for an angle; 0 for at once */
} sw_foil;

/* It sets, reefs and furls a sail. */
typedef struct sw_hoist {
    sw_control control; /* the share of the area to set */
    float time;         /* seconds from furled to fully set */
    float foot;         /* the y that the sail is lowered to */
} sw_hoist;

typedef struct sw_sail {
    float at[3]; /* the centre of effort */
    float area;
    float angles[2]; /* of the boom from the centreline: hauled in, and let out */
    sw_control control;
    sw_hoist *hoist; /* without one, it is always set */
} sw_sail;

/* A pair of them. */
typedef struct sw_bilge_keels {
    float length, height;
} sw_bilge_keels;

typedef struct sw_swimmer {
    float speed, acceleration;
    float start, stop; /* immersions */
    float min_depth, max_flow;
    bool walks; /* or else the game moves it wherever it does not swim */
    float run_speed;
    sw_control run, jump;
    sw_control facing; /* an angle, or SW_NO_CONTROL */
    float jump_height, step_height;
    float max_slope;
    float traction; /* m/s2 with which it starts and stops */
    float push;     /* newtons */
    float climb_speed;
    float reach; /* the highest ledge that it climbs, above the water */
} sw_swimmer;

typedef struct sw_ladder {
    float bottom[3], top[3];
    float side[3]; /* from which it is climbed */
    float width;
} sw_ladder;

typedef struct sw_stated_hole {
    float at[3];
    float area;
    char to[SW_NAME_SIZE];
} sw_stated_hole;

/* It moves water between its interior and the outside. */
typedef struct sw_pump {
    float rate;     /* m3/s at full control */
    float at[3];    /* its intake */
    float max_head; /* metres of lift, at which the flow is gone */
    sw_control control;
} sw_pump;

/* A box of space that moves with the hull, and is dry until water is let in. */
typedef struct sw_interior {
    float min[3], max[3];
    char name[SW_NAME_SIZE];
    sw_stated_hole *holes;
    uint32_t hole_count;
    bool open;      /* at the top */
    float fill;     /* the fraction that holds water in a new body */
    sw_pump *pumps; /* which only empty it */
    uint32_t pump_count;
    sw_pump *ballast; /* which fills it too */
} sw_interior;

static inline sw_v3 sw_interior_size(const sw_interior *box)
{
    return sw_v3_sub(sw_v3_loadf(box->max), sw_v3_loadf(box->min));
}

static inline double sw_interior_capacity(const sw_interior *box)
{
    const sw_v3 size = sw_interior_size(box);
    return size.x * size.y * size.z;
}

typedef struct sw_traits {
    double mass;
    double density;
    double center_of_mass[3];
    float gyration[3];
    float damping, drag;
    float friction, restitution;
    sw_float_mode float_mode;
    sw_pontoon *pontoons;
    uint32_t pontoon_count;
    sw_pontoon_preset pontoon_preset;
    sw_column *column;
    sw_propeller *propellers;
    uint32_t propeller_count;
    sw_foil *foils;
    uint32_t foil_count;
    sw_sail *sails;
    uint32_t sail_count;
    sw_swimmer *swimmer;
    float walk_speed;
    sw_interior *interiors;
    uint32_t interior_count;
    /* Bit n is layer n. Two bodies collide if each one's mask has a layer of the other. */
    uint32_t layers, mask;
    float least_impulse; /* N s in one tick, below which a touch is not reported */
    sw_bilge_keels *bilge_keels;
    sw_channel_def *channels;
    uint32_t channel_count;
    sw_ladder *ladders;
    uint32_t ladder_count;
} sw_traits;

/* As stated, or else that of an aspect ratio of 2. */
double sw_foil_span(const sw_foil *foil);

/* The rules between keys. The range of each number is the schema's business. */
sw_status sw_traits_check(const sw_traits *traits, sw_error *error);

#endif
