/* The table of commands. What each one does is in sim/commands/. */
#ifndef SW_KERNEL_TABLES_COMMANDS_H
#define SW_KERNEL_TABLES_COMMANDS_H

#include <seaway/command.h>

#include "kernel/tables/schema.h"

/* What a server of release 1.0 lacks: the protocol's `Feature`. */
typedef enum sw_server_feature {
    SW_FEATURE_COLLISION_TRIANGLES = 1,
    SW_FEATURE_JOINT_GEAR = 2,
    SW_FEATURE_FLOODING = 4,
    SW_FEATURE_CHANNELS = 8,
    SW_FEATURE_KICK = 16,
    SW_FEATURE_RELOAD = 2048,
    SW_FEATURE_SIGHT = 4096,
    SW_FEATURE_VALUES = 128,
    SW_FEATURE_ID_SKIPS = 32,
    SW_FEATURE_PAST_BODIES = 64
} sw_server_feature;

typedef struct sw_command_type {
    const char *name; /* in JSON and logs */
    sw_verb verb;     /* none if `seaway ctl` must work out the command for itself */
    /* Instead, a verb for each kind of its payload, ending with an empty one. */
    const sw_verb *verbs_by_kind;
    bool steers;        /* a player may give it, for a body that it was granted */
    uint32_t feature;   /* the sw_server_feature that a server needs for it */
    sw_field fields[2]; /* of sw_command: what it acts on, if anything, then its payload */
} sw_command_type;

/* NULL if there is no such kind. */
const sw_command_type *sw_command_type_of(sw_command_kind kind);

/* The same, with an error. */
sw_status sw_command_type_need(sw_command_kind kind, const sw_command_type **type, sw_error *error);

sw_schema sw_command_schema(const sw_command_type *type);

/* Whether it acts on sw_command.body. */
bool sw_command_is_on_body(const sw_command_type *type);

/* The sum of the sw_server_feature values that a server needs to carry it out as it is meant. */
uint32_t sw_command_features(const sw_command *command);

/* Whether its payload is as.content. */
static inline bool sw_command_has_content(const sw_command *command)
{
    return command->kind == SW_COMMAND_DEFINE || command->kind == SW_COMMAND_PARCEL;
}

static inline bool sw_command_adds_to_world(const sw_command *command)
{
    return command->kind == SW_COMMAND_DEFINE || command->kind == SW_COMMAND_CHANGE_WATER;
}

/* The ID that was reserved for a spawn or a join; otherwise 0. */
static inline uint64_t sw_command_reserved_id(const sw_command *command)
{
    return command->kind == SW_COMMAND_SPAWN  ? command->as.spawn.id
           : command->kind == SW_COMMAND_JOIN ? command->as.joint.id
                                              : 0;
}

/* What all commands have. */
extern const sw_schema sw_envelope_schema;

/* The payloads. */
extern const sw_schema sw_spawn_schema, sw_force_schema, sw_impulse_schema, sw_place_schema,
    sw_joint_def_schema, sw_winch_schema, sw_motor_schema, sw_hole_def_schema, sw_patch_schema,
    sw_change_schema, sw_value_schema;

/* By sw_holder_kind and by sw_audience. Each ends with NULL. */
extern const char *const sw_holder_names[], *const sw_audience_names[];

#endif
