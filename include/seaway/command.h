/* Commands: the only way to change a world. sw_sim_command, sw_server_command and sw_client_command
 * take the same ones. */
#ifndef SEAWAY_COMMAND_H
#define SEAWAY_COMMAND_H

#include <seaway/body.h>
#include <seaway/value.h>

/* What a command does. Beside each kind are the members of sw_command that it reads.
 *
 * Two kinds are Seaway's own. They appear in recordings, and a server takes them from neither a
 * client nor a game. */
typedef enum sw_command_kind {
    SW_COMMAND_SPAWN = 1,     /* as.spawn */
    SW_COMMAND_REMOVE,        /* body */
    SW_COMMAND_FORCE,         /* body, as.push: newtons, for one tick */
    SW_COMMAND_IMPULSE,       /* body, as.push: newton seconds */
    SW_COMMAND_PLACE,         /* body, as.place */
    SW_COMMAND_MOTION,        /* body, as.motion */
    SW_COMMAND_GRAVITY_SCALE, /* body, as.value */
    SW_COMMAND_MASS,          /* body, as.value; 0 restores the model's */
    SW_COMMAND_CONTROLS,      /* body, as.controls */
    SW_COMMAND_MODEL,         /* body, as.name of a model */
    SW_COMMAND_BIND_WATER,    /* body, as.name of a water; "" for any */
    SW_COMMAND_PIN,           /* body, as.name of a region; "" to unpin */
    SW_COMMAND_COHESION,      /* body, as.name of a group; "" for none */
    SW_COMMAND_BOARD,         /* body, as.carrier; 0 to leave with the deck's velocity */
    SW_COMMAND_JOIN,          /* as.joint */
    SW_COMMAND_UNJOIN,        /* as.joint_id */
    SW_COMMAND_DEFINE,        /* as.content, from sw_world_export */
    SW_COMMAND_CHANGE_WATER,  /* as.change */
    SW_COMMAND_WINCH,         /* as.winch */
    SW_COMMAND_MOTOR,         /* as.motor */
    SW_COMMAND_HOLE,          /* body, as.hole */
    SW_COMMAND_PATCH,         /* body, as.patch */
    SW_COMMAND_CHANNELS,      /* body, as.channels */
    SW_COMMAND_SKIP_IDS,      /* Seaway's own: a resume passes over the IDs that a crash lost */
    SW_COMMAND_UPDATE_BODIES, /* as.name of a model, whose bodies all take its latest version */
    SW_COMMAND_SET_VALUE,     /* as.set_value, which names its holder */
    SW_COMMAND_PARCEL,        /* Seaway's own: bodies arrive from another node of a cluster */
    SW_COMMAND_KIND_END       /* not a kind: it rises as releases add them */
} sw_command_kind;

/* A body to make. By default it is dynamic, upright and at rest at the origin. The result has its
 * ID. */
typedef struct sw_spawn {
    char model[SW_NAME_SIZE];
    char name[SW_NAME_SIZE];     /* optional */
    char water[SW_NAME_SIZE];    /* optional: the only water that acts on it */
    char region[SW_NAME_SIZE];   /* optional: the region it is pinned to */
    char cohesion[SW_NAME_SIZE]; /* optional: bodies of one group share an authority */
    double position[3];          /* these five are as in sw_body_state */
    float rotation[4];
    float velocity[3];
    float spin[3];
    float gravity_scale;
    sw_motion motion;
    sw_controls controls;
    sw_body_id id; /* Seaway's own: leave it 0 */
} sw_spawn;

/* A force and a torque, in N and N m; or an impulse and an angular impulse, in N s and N m s. */
typedef struct sw_push {
    float linear[3];  /* in world axes */
    float angular[3]; /* about the centre of mass, in world axes */
    double at[3];     /* the world point where `linear` acts, if `at_point` */
    bool at_point;    /* otherwise it acts at the centre of mass */
} sw_push;

/* Bits of sw_place.set. */
enum { SW_PLACE_POSITION = 1, SW_PLACE_ROTATION = 2, SW_PLACE_VELOCITY = 4, SW_PLACE_SPIN = 8 };

/* A new pose or velocity for a body. The first four members are as in sw_body_state. */
typedef struct sw_place {
    double position[3];
    float rotation[4];
    float velocity[3];
    float spin[3];
    uint32_t set;  /* which of the four to apply */
    bool teleport; /* all that is joined to it or aboard comes along, and clients show a jump */
} sw_place;

/* How a joint holds two bodies: rigidly, at a point, about an axis, or within a distance. */
typedef enum sw_joint_kind {
    SW_JOINT_FIXED,
    SW_JOINT_BALL,
    SW_JOINT_HINGE,
    SW_JOINT_ROPE
} sw_joint_kind;

/* Bits of sw_joint_def.local. */
enum {
    SW_JOINT_LOCAL_AT = 1,  /* `at` is in the first body's frame */
    SW_JOINT_LOCAL_TO = 2,  /* `to` is in the second's; any kind of joint then uses it */
    SW_JOINT_LOCAL_AXIS = 4 /* `axis` is in the first body's frame */
};

/* A joint to make. The result has its ID. Points and axes are in the world, as the bodies lie when
 * the joint is made, unless `local` says otherwise. A hinge's angle is that of the first body about
 * the axis, against the second: in degrees, right-handed, and 0 as it is made. */
typedef struct sw_joint_def {
    sw_joint_kind kind;
    sw_body_id bodies[2]; /* the second is 0 for a joint to the world */
    double at[3];         /* the pivot, or a rope's end on the first body */
    double to[3];         /* a rope's other end */
    float axis[3];        /* a hinge's */
    float length;         /* a rope's; 0 means the distance between its ends */
    float breaking_force; /* in N; 0 means unbreakable */
    uint32_t padding;     /* never read, as a program built for 1.0 may leave anything here */
    uint32_t local;       /* SW_JOINT_LOCAL_AT and the like */
    float stiffness;    /* a rope's, in N/m; with 0 it stretches 1% at its breaking force, if any */
    float limits[2];    /* a hinge's least and greatest angle, within 180; both 0 for none */
    float motor_speed;  /* a hinge's, as in sw_motor */
    float motor_torque; /* likewise */
    sw_joint_id id;     /* Seaway's own: leave it 0 */
} sw_joint_def;

/* Winds a rope in or out, until it has that length. */
typedef struct sw_winch {
    sw_joint_id joint;
    float length;
    float speed; /* m/s; 0 stops the winch, and `length` is then not used */
    float force; /* the tension in N at which winding in stalls; 0 for no limit */
    uint32_t reserved;
} sw_winch;

/* Drives a hinge. At a speed of 0 the motor is a brake. */
typedef struct sw_motor {
    sw_joint_id joint;
    float speed;  /* degrees a second */
    float torque; /* the most that it gives, in N m; 0 turns it off */
} sw_motor;

/* Makes a hole at a point on a body's hull, or in a wall between two of its interiors. */
typedef struct sw_hole_def {
    double at[3];                /* in the world, as the body lies then */
    float area;                  /* m2 */
    bool local;                  /* `at` is in the body's frame */
    char interior[SW_NAME_SIZE]; /* optional: the one that it opens, if not the nearest */
    char to[SW_NAME_SIZE];       /* optional: another interior, or "outside" */
    uint8_t reserved[3];
} sw_hole_def;

/* Closes the hole that is nearest to a point. The water stays. */
typedef struct sw_hole_patch {
    double at[3]; /* in the world, as the body lies then */
    float radius; /* how far off the hole may be; 1 m by default */
    bool local;   /* `at` is in the body's frame */
    uint8_t reserved[3];
} sw_hole_patch;

/* Sets the first `count` channels of a body, but for those given as SW_CHANNEL_KEEP. A button's
 * count never goes back: one that is up to 32,768 behind leaves it as it is. */
typedef struct sw_channel_values {
    uint32_t count;
    int32_t values[SW_MAX_CHANNELS];
} sw_channel_values;

/* A joint as it is now. */
typedef struct sw_joint {
    sw_joint_id id;
    sw_body_id bodies[2]; /* the second is 0 for a joint to the world */
    sw_joint_kind kind;
    float length;         /* a rope's */
    double ends[2][3];    /* where it is fixed to each body now, in the world */
    float force;          /* in N, carried during the last step */
    bool crosses_islands; /* its bodies are solved apart: see SW_EVENT_JOINT_SPLIT */
    float angle;          /* a hinge's, from -180 to 180 degrees */
    uint8_t reserved[4];
} sw_joint;

/* Which region and island a body is solved in. */
typedef struct sw_authority {
    char region[SW_NAME_SIZE]; /* the region that holds the body */
    uint64_t island;           /* equal for bodies of one island; 0 for a body alone */
    uint32_t joint_count;
    bool pinned; /* to its region, by SW_COMMAND_PIN or as it was spawned */
    uint8_t reserved[11];
} sw_authority;

/* What an sw_change does, and which of its members that reads. */
typedef enum sw_change_kind {
    SW_CHANGE_WEATHER, /* blend `water` to `sea` ("" is still) */
    SW_CHANGE_WIND,    /* blend the wind to `speed` and `direction` */
    SW_CHANGE_TIDE,    /* blend the tide of `water` to `amplitude`, `period` and `phase` */
    SW_CHANGE_LEVEL,   /* move `water` to `level` */
    SW_CHANGE_STORM,   /* a disc on `water` whose waves are `gain` times as high */
    SW_CHANGE_ADD,     /* `water`, already defined, appears */
    SW_CHANGE_REMOVE   /* `water` disappears */
} sw_change_kind;

/* An entry on the water's timeline. Angles are in degrees, as in world files. */
typedef struct sw_change {
    sw_change_kind kind;
    uint64_t tick; /* when it starts; in a command, 0 means as soon as clients can hear of it */
    double over;   /* seconds that the blend, or a storm's rise and fall, takes */
    char water[SW_NAME_SIZE];
    char sea[SW_NAME_SIZE];
    double speed, direction;         /* wind */
    double amplitude, period, phase; /* tide */
    double level;
    double at[2], velocity[2]; /* a storm's centre (x, z) at `tick`, and how it travels */
    double radius, gain, duration;
} sw_change;

/* One change to a world. Start from sw_command_default, and set the members that its
 * sw_command_kind names. The structs in `as` may grow at their end in later releases. */
typedef struct sw_command {
    uint32_t size;
    sw_command_kind kind;
    /* The first tick that shows its effect; 0 means the next. A tick that has passed is refused. */
    uint64_t tick;
    /* Who issued it. A tick's commands run by source, and in the order given within one source,
     * so the order in which different sources arrive does not matter. */
    uint64_t source;
    sw_body_id body;
    union {
        sw_spawn spawn;
        sw_push push;
        sw_place place;
        sw_motion motion;
        float value;
        sw_controls controls;
        char name[SW_NAME_SIZE];
        sw_body_id carrier;
        sw_joint_def joint;
        sw_joint_id joint_id;
        struct {
            const uint8_t *bytes; /* copied when the command is given */
            size_t size;
        } content;
        sw_change change;
        sw_winch winch;
        sw_motor motor;
        sw_hole_def hole;
        sw_hole_patch patch;
        sw_channel_values channels;
        uint32_t skip; /* Seaway's own */
        sw_value set_value;
    } as;
} sw_command;

/* What became of a command, once its tick has run. */
typedef struct sw_result {
    uint64_t ticket; /* as returned when the command was given */
    uint64_t tick;   /* when it took effect; for a change to the water, when that starts */
    uint64_t id;     /* the body, joint or content that it made */
    uint64_t reserved[3];
    sw_error error; /* status SW_OK if it was carried out; otherwise nothing changed */
} sw_result;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_command_init(sw_command *command, uint32_t size, sw_command_kind kind);

/* A command of this kind with every field at its default. */
static inline sw_command sw_command_default(sw_command_kind kind)
{
    sw_command command;
    sw_command_init(&command, sizeof command, kind);
    return command;
}

#endif
