/* An action that is a command. The tables read its keys, and this reads those that name things. */
#include <limits.h>
#include <stdlib.h>

#include "import/yaml/read.h"
#include "kernel/tables/body_fields.h"
#include "kernel/tables/commands.h"
#include "tests/sessions/play.h"

static const char *const own_keys[] = {"body",   "client", "durable", "delay", "which",
                                       "number", "text",   "model",   "like",  NULL};

sw_controls key_controls(const part_keys *keys)
{
    const sw_where axes = sw_where_key(&keys->where, "controls");
    sw_controls controls;
    if (sw_yaml_read(&axes, &sw_axes_schema, NULL, &controls) != SW_OK) {
        fail(INVALID, "%s", axes.error->message);
    }
    return controls;
}

size_t key_channels(const part_keys *keys, int32_t values[SW_MAX_CHANNELS])
{
    uint32_t count = 0;
    for (; count < SW_MAX_CHANNELS && key_item(keys, "channels", count); count++) {
        values[count] = (int32_t)strtod(key_item(keys, "channels", count), NULL);
    }
    return count;
}

/* The joint of that number among those that suit, counting round. */
static sw_joint_id find_joint(const game *g, const part_keys *keys, sw_command_kind kind)
{
    sw_joint_id suited[64];
    size_t count = 0;
    sw_joint joint;
    for (size_t cursor = 0;
         count < SW_COUNT(suited) && sw_sim_next_joint(g->rig.sim, &cursor, &joint);) {
        if (kind == SW_COMMAND_UNJOIN ||
            joint.kind == (kind == SW_COMMAND_WINCH ? SW_JOINT_ROPE : SW_JOINT_HINGE)) {
            suited[count++] = joint.id;
        }
    }
    return count > 0 ? suited[(size_t)key_number(keys, "which", 0) % count] : 1;
}

/* A world in which `model` is as the session's model `like`. */
static sw_world *redefine(const game *g, const part_keys *keys, sw_command *command)
{
    char heading[SW_NAME_SIZE + 4], text[2 * SESSION_PART_SIZE] = "", path[PATH_MAX];
    snprintf(heading, sizeof heading, "  %s:", key_word(keys, "like"));
    snprintf(path, sizeof path, "%s/edited.yaml", g->folder);
    for (size_t i = 0; i < g->session->count; i++) {
        const char *like = part_after(g->session->parts[i], heading);
        if (like) {
            snprintf(text, sizeof text, "seaway: 1\nmodels: {%s: %s}", key_word(keys, "model"),
                     like);
        }
    }
    sw_world *world;
    MUST(INVALID, sw_world_parse(text, strlen(text), path, &world, &error));
    MUST(FAILED_CALL,
         sw_world_export(world, SW_CONTENT_MODEL, key_word(keys, "model"),
                         &command->as.content.bytes, &command->as.content.size, &error));
    return world;
}

static void read_names(const game *g, const part_keys *keys, sw_command *command)
{
    command->body = key_body(g, keys, "body");
    sw_value *value = &command->as.set_value;
    switch (command->kind) {
    case SW_COMMAND_MOTION:
        command->as.motion = (sw_motion)key_choice(keys, "motion", sw_motion_labels);
        break;
    case SW_COMMAND_CONTROLS:
        command->as.controls = key_controls(keys);
        break;
    case SW_COMMAND_BOARD:
        command->as.carrier = key_body(g, keys, "carrier");
        break;
    case SW_COMMAND_JOIN:
        for (uint32_t i = 0; i < 2; i++) {
            const part_keys joint = {.tree = *sw_where_key(&keys->where, "joint").node};
            const char *name = key_item(&joint, "between", i);
            command->as.joint.bodies[i] = name ? sw_sim_find_body(g->rig.sim, name) : 0;
        }
        break;
    case SW_COMMAND_UNJOIN:
        command->as.joint_id = find_joint(g, keys, command->kind);
        break;
    case SW_COMMAND_WINCH:
        command->as.winch.joint = find_joint(g, keys, command->kind);
        break;
    case SW_COMMAND_MOTOR:
        command->as.motor.joint = find_joint(g, keys, command->kind);
        break;
    case SW_COMMAND_CHANNELS:
        command->as.channels.count = (uint32_t)key_channels(keys, command->as.channels.values);
        break;
    case SW_COMMAND_SET_VALUE:
        value->id = value->holder == SW_HOLDER_BODY ? command->body : value->id;
        value->number = key_number(keys, "number", 0.0);
        value->text = key_word(keys, "text");
        value->type = value->text[0]                ? SW_VALUE_TEXT
                      : key_word(keys, "number")[0] ? SW_VALUE_NUMBER
                                                    : SW_VALUE_NONE;
        break;
    default:
        break;
    }
}

/* Many are refused, as for a body that has gone, which is part of the exercise. */
static void give(game *g, const part_keys *keys, sw_command *command)
{
    const uint32_t flags = key_number(keys, "durable", 0) != 0 ? SW_DURABLE : 0;
    const uint64_t delay = (uint64_t)(key_number(keys, "delay", 0) * g->tick_rate);
    command->tick = delay > 0 ? sw_sim_tick(g->rig.sim) + delay : 0;
    sw_client *client = seat_client(keys);
    uint64_t ticket;
    if (!client) {
        sw_server_command(g->rig.server, command, flags, NULL, NULL);
    } else if (sw_client_command(client, command, flags, &ticket, NULL) == SW_OK) {
        seats_expect_reply(keys, ticket);
    }
}

bool command_give(game *g, const char *name, const part_keys *keys)
{
    sw_command_kind kind = SW_COMMAND_SPAWN;
    while (kind < SW_COMMAND_KIND_END && strcmp(sw_command_type_of(kind)->name, name) != 0) {
        kind++;
    }
    if (kind == SW_COMMAND_KIND_END) {
        return false;
    }
    const sw_schema schema = sw_command_schema(sw_command_type_of(kind));
    sw_command command = sw_command_default(kind);
    if (kind != SW_COMMAND_CHANNELS && kind != SW_COMMAND_DEFINE && kind != SW_COMMAND_MOTION &&
        kind != SW_COMMAND_CONTROLS &&
        sw_yaml_read(&keys->where, &schema, own_keys, &command) != SW_OK) {
        fail(INVALID, "%s", keys->where.error->message);
    }
    command.size = sizeof command;
    command.kind = kind;
    read_names(g, keys, &command);
    sw_world *edited = kind == SW_COMMAND_DEFINE ? redefine(g, keys, &command) : NULL;
    give(g, keys, &command);
    if (edited) {
        sw_world_destroy(edited);
    }
    return true;
}
