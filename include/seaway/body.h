/* Floating bodies: their state, what they report, and what happens to them. */
#ifndef SEAWAY_BODY_H
#define SEAWAY_BODY_H

#include <seaway/base.h>

/* What moves a body. */
typedef enum sw_motion {
    SW_MOTION_DYNAMIC,   /* moved by gravity, water and contacts */
    SW_MOTION_KINEMATIC, /* keeps its velocity and pushes others */
    SW_MOTION_STATIC,    /* stays put and blocks others */
    SW_MOTION_DISABLED   /* stays put and touches nothing */
} sw_motion;

/* How a person is getting about. Other bodies stay in SW_MODE_LAND. */
typedef enum sw_mode { SW_MODE_LAND, SW_MODE_WADING, SW_MODE_SWIMMING } sw_mode;

/* What holds a person up. */
typedef enum sw_footing {
    SW_FOOTING_NONE, /* it swims, falls or rides, or is no person */
    SW_FOOTING_GROUND,
    SW_FOOTING_LADDER,
    SW_FOOTING_LEDGE /* it is hauling itself out of the water */
} sw_footing;

/* The controls that every body has: indices into sw_controls.axes. */
typedef enum sw_axis {
    SW_AXIS_THROTTLE,
    SW_AXIS_RUDDER, /* positive turns the bow (+x) to starboard (+z) */
    SW_AXIS_SHEET,  /* 0 hauls the sails in, SW_AXIS_FULL lets them out */
    SW_AXIS_MOVE_X, /* a person's wish, in world axes or in the carrier's */
    SW_AXIS_MOVE_Y,
    SW_AXIS_MOVE_Z,
    SW_AXIS_AUX_1, /* for parts that a model binds to them */
    SW_AXIS_AUX_2,
    SW_AXIS_COUNT
} sw_axis;

/* The value of an axis that is hard over. */
#define SW_AXIS_FULL 127

/* A body's controls, by sw_axis. Each runs from -SW_AXIS_FULL to SW_AXIS_FULL: integers, so that
 * they replicate exactly. This struct never grows. For further input, a model names channels: see
 * sw_channel. */
typedef struct sw_controls {
    int8_t axes[SW_AXIS_COUNT];
} sw_controls;

/* What the 16 bits of a channel mean. */
typedef enum sw_channel_kind {
    SW_CHANNEL_AXIS,  /* from -SW_CHANNEL_FULL to SW_CHANNEL_FULL */
    SW_CHANNEL_ANGLE, /* SW_CHANNEL_TURN to a turn; it wraps, and reads from -32,768 to 32,767 */
    /* A count of its presses and releases, so it is down while odd, and a later packet makes up for
     * a lost one. It reads from 0 to 65,535, and wraps. */
    SW_CHANNEL_BUTTON
} sw_channel_kind;

/* The most channels that one model has. */
#define SW_MAX_CHANNELS 32

/* The value of an axis channel that is hard over, and a whole turn of an angle channel. */
#define SW_CHANNEL_FULL 32767
#define SW_CHANNEL_TURN 65536

/* In place of a channel's value: leave that channel as it is. */
#define SW_CHANNEL_KEEP INT32_MIN

/* An input beyond sw_controls, such as a winch, a turret or a trigger. A model names its channels,
 * and they are numbered from 0 in its order. SW_COMMAND_CHANNELS and sw_replica_set_channels set
 * them, and sw_body_detail shows them. They are hashed, recorded and predicted, whether or not a
 * part uses them. */
typedef struct sw_channel {
    char name[SW_NAME_SIZE];
    sw_channel_kind kind;
    int32_t value;
} sw_channel;

/* How often a button was pressed between two readings of its value. */
static inline int32_t sw_button_presses(int32_t before, int32_t now)
{
    return ((now + 1) / 2 - (before + 1) / 2) & 0x7FFF;
}

/* A body's state. With what sw_body_detail shows, it is all that the next step needs to know about
 * the body. All of it is hashed. */
typedef struct sw_body_state {
    sw_content_id model;
    double position[3]; /* of the model's origin, in the world even when carried */
    float rotation[4];
    float velocity[3]; /* of the centre of mass */
    float spin[3];     /* rad/s about world axes */
    sw_controls controls;
    sw_body_id carrier;     /* the body whose deck carries this one, or 0 */
    float deck_position[3]; /* in the carrier's frame */
    float deck_rotation[4];
    float mass; /* 0 means the model's */
    float gravity_scale;
    sw_water_id water; /* the only water that acts on it; 0 means any */
    uint8_t motion;    /* sw_motion */
    uint8_t mode;      /* sw_mode */
    uint8_t wet;       /* 1 between an enter event and an exit event */
    uint8_t reserved[13];
} sw_body_state;

/* How a body lay in the water during its last step. Derived, so never hashed or sent. */
typedef struct sw_flotation {
    double waterline;      /* world y of the surface under it; NaN if none was sampled */
    uint64_t wet_pontoons; /* bit i is pontoon i */
    float submerged;       /* share of its volume, 0 to 1 */
    sw_water_id water;
} sw_flotation;

/* The most that one model has: of each kind of part (propellers, foils and sails), and of
 * interiors. */
#define SW_MAX_PARTS 16
#define SW_MAX_INTERIORS 16

/* The most holes that are open in one body: 32 of its model's, and 16 that commands made. */
#define SW_MAX_HOLES 48

/* In place of an interior's index: the outside of the hull. */
#define SW_OUTSIDE (-1)

/* An open hole, through which water flows into an interior or out of it. Interiors are numbered
 * from 0, in their model's order. */
typedef struct sw_hole {
    float at[3]; /* in the body's frame */
    float area;  /* m2 */
    int32_t interior;
    int32_t to; /* another interior, or SW_OUTSIDE */
} sw_hole;

/* The floodwater in one of a body's interiors. */
typedef struct sw_interior_water {
    char name[SW_NAME_SIZE]; /* the interior's; "" if it has none */
    double capacity, volume; /* m3 */
    double level;            /* world y of the surface; NaN while it is dry */
} sw_interior_water;

/* A body's floodwater, holes, channels and gear, and what holds a person up. Each array is filled
 * as far as its count. Later releases add to the end, and `size` says how many bytes the library
 * has filled in. */
typedef struct sw_body_detail {
    uint32_t size;
    uint32_t interior_count, hole_count;
    double floodwater; /* kg in all its interiors, ballast included */
    sw_interior_water interiors[SW_MAX_INTERIORS];
    sw_hole holes[SW_MAX_HOLES];
    uint32_t channel_count;
    uint32_t throttle_count; /* the model's propellers, or 0 if none of them spools */
    uint32_t sail_count;     /* its sails, or 0 if none of them has a hoist */
    sw_channel channels[SW_MAX_CHANNELS];
    float throttles[SW_MAX_PARTS]; /* what each has spooled to, from -1 to 1 */
    float sails[SW_MAX_PARTS];     /* the share of each that is set */
    /* The model's propellers and its foils, or 0 of each if no part has a `steer_time`. */
    uint32_t propeller_angle_count, foil_angle_count;
    float propeller_angles[SW_MAX_PARTS], foil_angles[SW_MAX_PARTS]; /* degrees swung */
    sw_footing footing;
    sw_body_id deck; /* the moving body that a person stands on, climbs or has jumped from; or 0 */
} sw_body_detail;

/* A body, as a simulation or a replica gives it. It is a copy, but for `name` and `detail`. */
typedef struct sw_body {
    sw_body_id id;
    const char *name; /* "" if it has none; valid until the next step or update */
    sw_body_state state;
    sw_flotation flotation;
    /* NULL unless sw_sim_body_detail or sw_replica_body_detail adds it. */
    const sw_body_detail *detail;
    uint32_t reserved[2];
} sw_body;

/* A body at a past time: all that the rewind window keeps of it. */
typedef struct sw_body_pose {
    sw_body_id id;
    char name[SW_NAME_SIZE];
    char model[SW_NAME_SIZE];
    double position[3]; /* these four are as in sw_body_state */
    float rotation[4];
    float velocity[3];
    float spin[3];
    bool disabled;
    uint8_t reserved[23];
} sw_body_pose;

/* A shape to test for overlap. Set `radius` for a sphere, `height` too for a capsule along its own
 * y, or `box` for a box, which a radius then pads. */
typedef struct sw_volume {
    double at[3];      /* its centre */
    float rotation[4]; /* all zero means none */
    float box[3];      /* whole sides */
    float radius;
    float height; /* with both caps */
    uint32_t reserved[3];
} sw_volume;

/* What an event tells of. "It" is the event's `body`. */
typedef enum sw_event_kind {
    SW_EVENT_ENTER,        /* it came into the water */
    SW_EVENT_EXIT,         /* it left the water */
    SW_EVENT_SPLASH,       /* it hit the surface hard */
    SW_EVENT_WAKE,         /* it is moving through the surface */
    SW_EVENT_LOST,         /* removed because it went non-finite or left the world */
    SW_EVENT_JOINT_BROKEN, /* `joint` exceeded its breaking force */
    SW_EVENT_JOINT_SPLIT,  /* `joint` crosses islands, so each side sees a ghost */
    SW_EVENT_CANNOT_FLOAT, /* its model has nothing to float by; once for each model */
    SW_EVENT_CONTACT,      /* it began to touch another body or the ground */
    SW_EVENT_CONTACT_END,  /* they parted, or one was removed */
    SW_EVENT_SENSOR_ENTER, /* another body came into one of its sensor shapes */
    SW_EVENT_SENSOR_EXIT,  /* that body left them, or one of the two was removed */
    SW_EVENT_FLOODING,     /* water came into a dry interior, which `detail` names */
    SW_EVENT_CAPSIZED,     /* a body that has interiors lay over past 90 degrees in the water */
    SW_EVENT_SUNK,         /* a body that has interiors went under, and will not float again */
    /* The rest are for the game. No replica has them, and `detail` holds what they tell. */
    SW_EVENT_INPUT,   /* a command changed a channel of `body` that drives no gear */
    SW_EVENT_JOIN,    /* a client was welcomed */
    SW_EVENT_LEAVE,   /* its connection ended */
    SW_EVENT_MESSAGE, /* a client sent a message to the game */
    SW_EVENT_GAP,     /* in a feed: events from `tick` to `last_tick` are missing */
    SW_EVENT_VOID,    /* in a feed: what it has told of `tick` and later did not happen */
    SW_EVENT_KIND_END /* not a kind: it rises as releases add them */
} sw_event_kind;

/* The rest of an event. A member that its kind does not set is 0 or NULL. Later releases add to the
 * end, and `size` says how many bytes the library has filled in. */
typedef struct sw_event_detail {
    uint32_t size;
    float impulse;             /* N s along the normal, over the tick */
    double local_points[2][3]; /* `position` in the frames of `body` and `other`, or the world's */
    float normal[3];           /* from `other` towards `body` */
    uint32_t interior;         /* for SW_EVENT_FLOODING, which sets nothing else */

    /* For the game's events. The pointers last as long as the detail. */
    uint64_t player;  /* who joined, left, sent the message or gave the command */
    const char *name; /* of the message or the channel */
    const void *data; /* a message's bytes, followed by a 0 that `data_size` does not count */
    /* What the player saw as it sent the message or pressed the button. A server has checked it. */
    sw_time seen;
    uint64_t last_tick; /* of a gap */
    uint32_t data_size;
    uint32_t channel; /* its index in the model */
    sw_channel_kind channel_kind;
    int32_t value;    /* the channel's, as in sw_channel */
    uint32_t presses; /* of a button, since its last event */
    uint32_t role;    /* the sw_role of a client that joined, left or sent a message */
    sw_status reason; /* why it left; SW_OK if it chose to */
    bool present;     /* in a feed: this join is not new, and tells who is there already */
    uint8_t reserved[3];
} sw_event_detail;

/* Something that happened in a tick. A member that its kind does not set is 0. */
typedef struct sw_event {
    sw_event_kind kind;
    sw_water_id water;
    uint64_t tick; /* the first that shows it */
    sw_body_id body;
    sw_joint_id joint;
    double position[3]; /* in the world */
    float speed;        /* m/s, relative to the water; for a contact, at which the two closed */
    float radius;       /* of the disturbance */
    sw_body_id other;   /* that `body` touched or sensed; 0 for the ground */
    /* NULL but for contacts, sensors, flooding and the game's. The function that gave the event
     * says how long it lasts. */
    const sw_event_detail *detail;
} sw_event;

#endif
