#include "kernel/tables/commands.h"

#include "kernel/sized.h"
#include "kernel/tables/body_fields.h"
#include "kernel/tables/field.h"

#define AS(member, key, kind) SW_FIELD(sw_command, as.member, key, kind)
#define PAYLOAD(member, number, table)                                                             \
    AS(member, #member, STRUCT), .tag = (number), .schema = &table
#define ON_BODY SW_MEMBER(sw_command, body, BODY), .hidden = true, .flag = "BODY"
#define ON_JOINT(member) AS(member, "joint_id", ID), .tag = 12, .flag = "JOINT"
#define NAMING(word) AS(name, "name", NAME), .tag = 11, .flag = (word)

static const sw_verb change_verbs[] = {
    [SW_CHANGE_WEATHER] = {"weather", "Blend to another sea"},
    [SW_CHANGE_WIND] = {"wind", "Blend to another wind"},
    [SW_CHANGE_TIDE] = {"tide", "Blend to another tide"},
    [SW_CHANGE_LEVEL] = {"level", "Raise or lower a water"},
    [SW_CHANGE_STORM] = {"storm", "Start a storm that travels"},
    [SW_CHANGE_ADD] = {"add-water", "Make a defined water appear"},
    [SW_CHANGE_REMOVE] = {"remove-water", "Make it disappear"},
    {0}};

// clang-format off
static const sw_command_type types[] = {
    [SW_COMMAND_SPAWN] = {"spawn", {"spawn", "Make a body"},
        .fields = {{PAYLOAD(spawn, 5, sw_spawn_schema)}}},
    [SW_COMMAND_REMOVE] = {"remove", {"remove", "Remove a body"},
        .fields = {{ON_BODY}}},
    [SW_COMMAND_FORCE] = {"force", {"push", "Push a body for one tick; give either impulses or forces"},
        .fields = {{ON_BODY}, {PAYLOAD(push, 6, sw_force_schema)}}},
    [SW_COMMAND_IMPULSE] = {"impulse", {"push", "Strike it; give either impulses or forces"},
        .fields = {{ON_BODY}, {PAYLOAD(push, 6, sw_impulse_schema)}}},
    [SW_COMMAND_PLACE] = {"place", {"place", "Set its pose or velocity"},
        .fields = {{ON_BODY}, {PAYLOAD(place, 7, sw_place_schema)}}},
    [SW_COMMAND_MOTION] = {"motion", {"motion", "Set how it moves"},
        .fields = {{ON_BODY},
                   {AS(motion, "motion", ENUM), SW_SETS(motion), .tag = 8, .flag = "KIND"}}},
    [SW_COMMAND_GRAVITY_SCALE] = {"gravity_scale", {"gravity", "Scale its weight"},
        .fields = {{ON_BODY},
                   {AS(value, "value", F32), SW_SETS(gravity_scale), .tag = 9,
                    .flag = "--gravity-scale N"}}},
    [SW_COMMAND_MASS] = {"mass", {"mass", "Set its mass"},
        .fields = {{ON_BODY}, {AS(value, "value", F32), SW_SETS(mass), .tag = 9, .flag = "KG"}}},
    [SW_COMMAND_CONTROLS] = {"controls", {"controls", "Steer it; axes not given are centred"},
        .steers = true,
        .fields = {{ON_BODY}, {AS(controls, "controls", AXIS), SW_SETS(controls), .tag = 10}}},
    [SW_COMMAND_MODEL] = {"model", {"model", "Change its model"},
        .fields = {{ON_BODY}, {NAMING("MODEL")}}},
    [SW_COMMAND_BIND_WATER] = {"bind_water", {"bind", "Let only that water act on it, or any"},
        .fields = {{ON_BODY}, {NAMING("[WATER]")}}},
    [SW_COMMAND_PIN] = {"pin", {"pin", "Pin it to a region, or unpin it"},
        .fields = {{ON_BODY}, {NAMING("[REGION]")}}},
    [SW_COMMAND_COHESION] = {"cohesion",
        {"cohesion", "Put it in a group that shares an authority, or in none"},
        .fields = {{ON_BODY}, {NAMING("[GROUP]")}}},
    [SW_COMMAND_BOARD] = {"board", {"board", "Put it on a deck where it stands, or take it off"},
        .fields = {{ON_BODY}, {AS(carrier, "carrier", BODY), .tag = 12, .flag = "[CARRIER]"}}},
    [SW_COMMAND_JOIN] = {"join", {"join", "Join two bodies, or one to the world"},
        .fields = {{PAYLOAD(joint, 13, sw_joint_def_schema)}}},
    [SW_COMMAND_UNJOIN] = {"unjoin", {"unjoin", "Remove a joint"},
        .fields = {{ON_JOINT(joint_id)}}},
    [SW_COMMAND_DEFINE] = {.name = "define"}, /* its content is no field: it travels as it is */
    [SW_COMMAND_CHANGE_WATER] = {"change_water", .verbs_by_kind = change_verbs,
        .fields = {{PAYLOAD(change, 15, sw_change_schema)}}},
    [SW_COMMAND_WINCH] = {"winch", {"winch", "Wind a rope in or out"},
        .since = 1,
        .fields = {{ON_JOINT(winch.joint), .hidden = true}, {PAYLOAD(winch, 16, sw_winch_schema)}}},
    [SW_COMMAND_MOTOR] = {"motor", {"motor", "Drive or brake a hinge"},
        .since = 1,
        .fields = {{ON_JOINT(motor.joint), .hidden = true}, {PAYLOAD(motor, 17, sw_motor_schema)}}},
    [SW_COMMAND_HOLE] = {"hole", {"hole", "Make a hole in a hull or a bulkhead"},
        .since = 1,
        .fields = {{ON_BODY}, {PAYLOAD(hole, 18, sw_hole_def_schema)}}},
    [SW_COMMAND_PATCH] = {"patch", {"patch", "Close the hole nearest to a point"},
        .since = 1,
        .fields = {{ON_BODY}, {PAYLOAD(patch, 19, sw_patch_schema)}}},
    [SW_COMMAND_CHANNELS] = {"channels", .steers = true, .since = 1,
        .fields = {{ON_BODY},
                   {AS(channels.values, "channels", I32), SW_COUNTED(sw_command, as.channels.count),
                    .min = INT32_MIN, .max = INT32_MAX, SW_NULL_AT(SW_CHANNEL_KEEP), .tag = 20}}},
    [SW_COMMAND_SKIP_IDS] = {"skip_ids", .internal = true,
        .fields = {{AS(skip, "skip", U32), .max = 1 << 24, .tag = 21}}},
    [SW_COMMAND_UPDATE_BODIES] = {"update_bodies",
        {"update-bodies", "Give every body of a model its latest version"},
        .since = 1,
        .fields = {{NAMING("MODEL")}}},
    [SW_COMMAND_SET_VALUE] = {"set_value", .since = 1,
        .fields = {{PAYLOAD(set_value, 22, sw_value_schema)}}},
    [SW_COMMAND_PARCEL] = {.name = "parcel", .internal = true},
};
// clang-format on

_Static_assert(SW_COUNT(types) == SW_COMMAND_KIND_END, "each kind of command needs an entry above");

static const sw_field envelope_fields[] = {
    {SW_MEMBER(sw_command, tick, U64), .tag = 2},
    {SW_MEMBER(sw_command, source, U64), .tag = 3},
    {SW_MEMBER(sw_command, kind, U32), .tag = 1},
    {SW_MEMBER(sw_command, body, BODY), .tag = 4},
};
const sw_schema sw_envelope_schema = {SW_SCHEMA(sw_command, envelope_fields)};

const sw_command_type *sw_command_type_of(sw_command_kind kind)
{
    return (size_t)kind < SW_COUNT(types) && types[kind].name ? &types[kind] : NULL;
}

sw_status sw_command_type_need(sw_command_kind kind, const sw_command_type **type, sw_error *error)
{
    *type = sw_command_type_of(kind);
    return *type ? SW_OK : sw_fail(error, SW_INVALID, "%d is not a kind of command", (int)kind);
}

sw_schema sw_command_schema(const sw_command_type *type)
{
    const size_t count = type->fields[1].key ? 2 : type->fields[0].key != NULL;
    return (sw_schema){.size = sizeof(sw_command), .fields = type->fields, .field_count = count};
}

bool sw_command_is_on_body(const sw_command_type *type)
{
    return type->fields[0].offset == offsetof(sw_command, body);
}

static void add_needs(const sw_schema *schema, const char *owner, sw_requirement *need)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        if (field->since > need->minor && sw_field_is_present(field, owner) &&
            (field->if_set.mask || !sw_field_is_default(field, owner))) {
            *need = (sw_requirement){field->since, field->key};
        }
        if (sw_field_is_struct(field)) {
            add_needs(field->schema, owner + field->offset, need);
        }
    }
}

sw_requirement sw_command_requirement(const sw_command *command)
{
    const sw_command_type *type = sw_command_type_of(command->kind);
    const sw_schema schema = sw_command_schema(type);
    sw_requirement need = {type->since, type->name};
    add_needs(&schema, (const char *)command, &need);
    return need;
}

sw_status sw_command_check_public(const sw_command *command, sw_error *error)
{
    const sw_command_type *type;
    SW_TRY(sw_command_type_need(command->kind, &type, error));
    if (type->internal) {
        return sw_fail(error, SW_INVALID, "%s: only the server gives this command", type->name);
    }
    if (sw_command_reserved_id(command) != 0) {
        return sw_fail(error, SW_INVALID, "id: only the server chooses IDs");
    }
    return SW_OK;
}

void sw_command_init(sw_command *command, uint32_t size, sw_command_kind kind)
{
    const sw_command_type *type = sw_command_type_of(kind);
    const sw_schema schema = sw_command_schema(type ? type : &types[0]);
    sw_command full;
    sw_schema_default(&schema, &full);
    full.kind = kind;
    sw_sized_give(command, size, &full, sizeof full);
}
