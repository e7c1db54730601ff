/* The table of commands. What each one does is in sim/commands/. */
#ifndef SW_KERNEL_TABLES_COMMANDS_H
#define SW_KERNEL_TABLES_COMMANDS_H

#include <seaway/command.h>

#include "kernel/tables/schema.h"

typedef struct sw_command_type {
    const char *name; /* in JSON and logs */
    sw_verb verb;     /* none if `seaway ctl` must work out the command for itself */
    /* Instead, a verb for each kind of its payload, ending with an empty one. */
    const sw_verb *verbs_by_kind;
    bool steers;        /* a player may give it, for a body that it was granted */
    bool internal;      /* only Seaway gives it */
    uint32_t since;     /* the minor version of the protocol that brought it */
    sw_field fields[2]; /* of sw_command: what it acts on, if anything, then its payload */
} sw_command_type;

/* NULL if there is no such kind. */
const sw_command_type *sw_command_type_of(sw_command_kind kind);

/* The same, with an error. */
sw_status sw_command_type_need(sw_command_kind kind, const sw_command_type **type, sw_error *error);

sw_schema sw_command_schema(const sw_command_type *type);

/* Whether it acts on sw_command.body. */
bool sw_command_is_on_body(const sw_command_type *type);

/* What a server needs to carry it out as it is meant. */
sw_requirement sw_command_requirement(const sw_command *command);

/* For a command from a client or a game: fails if its kind or its ID is Seaway's own to give. */
sw_status sw_command_check_public(const sw_command *command, sw_error *error);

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
