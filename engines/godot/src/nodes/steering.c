/* SeawaySteering as a node: which body it steers, and its properties. */
#include "nodes/steering.h"

#include "kernel/text.h"

static void warn(void *self, gd_value warnings);

static void take(sw_steering_node *node, sw_body_node *body)
{
    sw_body_node *held = gd_instance_of(node->body, &sw_body_class);
    if (held == body && gd_type_of(node->body) == gd_type_of(gd_self(body))) {
        return;
    }
    if (held) {
        sw_body_node_release(held);
    }
    sw_actions_forget(node);
    gd_keep(&node->body, gd_self(body));
    node->told = false;
    gd_emit(node->instance.object, "body_changed", gd_self(body));
}

static void tell_of_missing(sw_steering_node *node, const sw_client_node *client)
{
    sw_suggestion near = {.word = GD_TEXT(node->body_name)};
    sw_drawn_body drawn;
    sw_error error;
    for (size_t cursor = 0;
         sw_replica_next_body(sw_client_replica(client->client), &cursor, &drawn);) {
        if (drawn.body.name[0]) {
            sw_suggestion_offer(&near, drawn.body.name);
        }
    }
    (void)sw_fail_near(&near, &error, SW_NOT_FOUND, "none in view is named \"%.64s\"", near.word);
    gd_warning("SeawaySteering waits for its body: %s", error.message);
    node->told = true;
}

static sw_body_node *choose_named(sw_steering_node *node, const sw_client_node *client,
                                  sw_body_node *held)
{
    sw_body_node *body = held ? held : sw_bodies_named(client, node->body_name);
    if (!body && !node->told) {
        tell_of_missing(node, client);
    }
    return body;
}

/* It keeps to the one that it has, for as long as that is granted. */
static sw_body_node *choose_granted(const sw_client_node *client, sw_body_node *wanted, bool any)
{
    sw_body_node *first = NULL;
    size_t count;
    const sw_body_id *ids = sw_client_steerable(client->client, &count);
    SW_EACH (const sw_body_id, id, ids, count) {
        sw_body_node *body = sw_bodies_find(client, *id);
        if (body && body == wanted) {
            return body;
        }
        first = first ? first : body;
    }
    return any ? first : NULL;
}

/* While its client joins again, it keeps what it has. */
static sw_body_node *choose(sw_steering_node *node)
{
    sw_body_node *above = sw_ancestor_of(gd_self(node), &sw_body_class);
    const sw_client_node *client =
        above ? above->owner : sw_client_node_find(gd_self(node), node->client);
    if (!client && !above && !node->told) {
        gd_warning("SeawaySteering has nothing to steer: it finds no SeawayClient");
        node->told = true;
    }
    sw_body_node *held = gd_instance_of(node->body, &sw_body_class);
    held = held && client && held->owner == client ? held : NULL;
    if (!client || !sw_client_node_joined(client)) {
        return held;
    }
    if (!gd_to_bool(node->body_name)) {
        return choose_granted(client, above ? above : held, !above);
    }
    if (above) {
        return gd_equal(above->body_name, node->body_name) ? above : NULL;
    }
    return choose_named(node, client, held);
}

static void update(sw_steering_node *node)
{
    sw_body_node *body = gd_to_bool(node->enabled) ? choose(node) : NULL;
    take(node, body);
    const double seconds = gd_to_float(gd_call(gd_self(node), "get_process_delta_time"));
    sw_error error;
    if (body && sw_client_node_joined(body->owner) &&
        sw_actions_apply(node, body, seconds, &error) != SW_OK && !node->told) {
        gd_error("SeawaySteering cannot steer %s: %s", GD_TEXT(gd_call(gd_self(body), "get_name")),
                 error.message);
        node->told = true;
    }
}

static void create(void *self)
{
    enum { PROCESS_MODE_PAUSABLE = 1 };
    sw_steering_node *node = self;
    gd_call(node->levers, "append", gd_text("sheet"));
    gd_call(gd_self(node), "set_process_priority", gd_int(SW_STEERING_PRIORITY));
    /* Under a client it would otherwise go on while the game is paused. */
    gd_call(gd_self(node), "set_process_mode", gd_int(PROCESS_MODE_PAUSABLE));
}

static void destroy(void *self)
{
    take(self, NULL);
    sw_actions_forget(self);
}

/* A game that is started without the editor would show these nowhere else. */
static void log_warnings(sw_steering_node *node)
{
    const gd_value warnings = gd_empty(GD_TYPE(PACKED_STRING_ARRAY));
    warn(node, warnings);
    for (gd_walk each = {.over = warnings}; gd_next(&each);) {
        gd_warning("SeawaySteering: %s", GD_TEXT(each.item));
    }
}

static void notify(void *self, int32_t what)
{
    sw_steering_node *node = self;
    if (what == GD_INTERNAL_PROCESS) {
        if (!node->checked) {
            log_warnings(node);
            node->checked = true;
        }
        update(node);
    } else if (what == GD_ENTER_TREE) {
        gd_call(gd_self(node), "set_process_internal", gd_bool(!gd_in_editor()));
    } else if (what == GD_EXIT_TREE || what == GD_PAUSED || what == GD_DISABLED) {
        take(node, NULL);
    }
}

/* In the editor, the InputMap holds the editor's own actions. */
static void check_action(gd_value action, const char *where, gd_value warnings)
{
    if (gd_to_bool(action) &&
        !gd_to_bool(gd_in_editor() ? gd_call(gd_singleton("ProjectSettings"), "has_setting",
                                             gd_format("input/%s", GD_TEXT(action)))
                                   : gd_call(gd_singleton("InputMap"), "has_action", action))) {
        gd_call(
            warnings, "append",
            gd_format("%s: the project's Input Map has no action \"%s\".", where, GD_TEXT(action)));
    }
}

static void warn(void *self, gd_value warnings)
{
    const sw_steering_node *node = self;
    sw_client_node_warn_if_missing(gd_self(node), node->client, warnings);
    GD_PROPERTIES (property, &sw_steering_class) {
        if (property->hint == GD_HINT_INPUT_NAME) {
            check_action(*(const gd_value *)(const void *)((const char *)node + property->offset),
                         GD_TEXT(gd_call(gd_text(property->slot.name), "capitalize")), warnings);
        }
    }
    for (gd_walk keys = {.over = node->bindings}; gd_next(&keys);) {
        sw_binding binding;
        if (sw_binding_read(gd_get(node->bindings, keys.item), &binding)) {
            check_action(binding.negative, "Bindings", warnings);
            check_action(binding.positive, "Bindings", warnings);
        } else {
            gd_call(warnings, "append",
                    gd_format("Bindings: \"%s\" needs an action, or an array of two.",
                              GD_TEXT(keys.item)));
        }
    }
}

static void let_go(void *self)
{
    take(self, NULL);
    ((sw_steering_node *)self)->told = false;
}

static void bind_again(void *self)
{
    sw_actions_forget(self);
}

GD_GETTER(sw_steering_node, body, gd_object(gd_to_object(self->body)))

#define STORED(member, kind) GD_STORED(sw_steering_node, member, kind)
#define ACTION(member, usual)                                                                      \
    STORED(member, STRING_NAME), .slot.text = (usual), .hint = GD_HINT_INPUT_NAME,                 \
                                 .hint_text = "show_builtin,loose_mode"

static const gd_property properties[] = {
    {STORED(client, NODE_PATH), .changed = let_go, .hint = GD_HINT_NODE_PATH_VALID_TYPES,
     .hint_text = "SeawayClient",
     .help = "The client to steer through. Without one, it is the nearest above this node, or "
             "else the first in the tree."},
    {STORED(body_name, STRING), .changed = let_go, .hint = GD_HINT_PLACEHOLDER_TEXT,
     .hint_text = "The first that is granted",
     .help = "The name of the body to steer. Without one, it steers the first that this player "
             "was granted. In a model's scene it steers no body but that scene's own."},
    {STORED(enabled, BOOL), .slot.number = true,
     .help = "Turning it off lets go of the body, as does pausing the game."},

    {ACTION(forward_action, "ui_up"), .group = "Actions",
     .help = "A boat's throttle ahead. A person walks away from the camera."},
    {ACTION(back_action, "ui_down"),
     .help = "A boat's throttle astern. A person walks towards the camera."},
    {ACTION(left_action, "ui_left"),
     .help = "A boat's rudder to port. A person walks to the camera's left."},
    {ACTION(right_action, "ui_right"),
     .help = "A boat's rudder to starboard. A person walks to the camera's right."},
    {ACTION(sheet_in_action, "ui_page_down"), .help = "Hauls a boat's sails in."},
    {ACTION(sheet_out_action, "ui_page_up"), .help = "Lets a boat's sails out."},
    {ACTION(up_action, "ui_accept"), .help = "A person jumps, climbs or swims up."},
    {ACTION(down_action, ""), .help = "A person dives, or climbs down."},
    {ACTION(run_action, ""), .help = "A person runs."},
    {STORED(bindings, DICTIONARY),
     .help = "Actions for any other axis, or a channel of the model, by its name. Give one, or an "
             "array of the negative and the positive: [code]{fire = \"shoot\", turret = "
             "[\"aim_right\", \"aim_left\"]}[/code]. These come before the actions above."},

    {STORED(levers, PACKED_STRING_ARRAY), .group = "Feel", .changed = bind_again,
     .help = "The axes and channels that stay where their actions leave them, such as "
             "[code]sheet[/code] or [code]throttle[/code]. Any other springs back to 0."},
    {STORED(lever_time, FLOAT), .slot.number = 2, .hint = GD_HINT_RANGE,
     .hint_text = "0.1,10,0.1,or_greater,suffix:s", .help = "How long a lever takes from 0 to 1."},
    {STORED(turn_speed, FLOAT), .slot.number = 90, .hint = GD_HINT_RANGE,
     .hint_text = "1,720,1,or_greater,suffix:deg/s",
     .help = "How fast actions turn a channel that is an angle."},
    {STORED(facing, INT), .slot.of = "SeawaySteering.Facing", .hint = GD_HINT_ENUM,
     .hint_text = "Movement,Camera,Free",
     .help = "Where a person faces, if its model has a channel for [code]facing[/code]."},

    {GD_READ(body, OBJECT), .slot.of = "SeawayBody", .help = "The body that it steers, or null."},
    {.slot = {0}}};

static const gd_signal signals[] = {
    {"body_changed",
     {{GD_SLOT("body", OBJECT), .of = "SeawayBody"}},
     "It steers another body, or with null none. A camera might follow."},
    {0}};

static const gd_constant constants[] = {
    {"Facing", "FACING_MOVEMENT", SW_FACING_MOVEMENT, "A person turns to where it goes."},
    {"Facing", "FACING_CAMERA", SW_FACING_CAMERA, "It faces as the camera does."},
    {"Facing", "FACING_FREE", SW_FACING_FREE, "Its facing is left to a script."},
    {0}};

const gd_class sw_steering_class = {
    "SeawaySteering",
    "Node",
    sizeof(sw_steering_node),
    .brief = "Steers a boat or a person on a Seaway server, from input actions.",
    .help = "As it comes, the arrow keys steer. The body answers at once, since the client "
            "predicts it. A control that has no action here is free for "
            "[method SeawayBody.set_control].",
    .properties = properties,
    .signals = signals,
    .constants = constants,
    .create = create,
    .destroy = destroy,
    .notify = notify,
    .warn = warn};
