/* SeawayClient as a node: its properties, signals and warnings. */
#include <stdlib.h>

#include "net/address.h"
#include "net/ticket.h"
#include "nodes/body.h"
#include "nodes/records.h"

#define GROUP "seaway_clients"

sw_client_node *sw_client_node_find(gd_value node, gd_value path)
{
    if (gd_to_bool(path)) {
        return gd_instance_of(gd_call(node, "get_node_or_null", path), &sw_client_class);
    }
    sw_client_node *above = sw_ancestor_of(node, &sw_client_class);
    if (above || !gd_to_bool(gd_call(node, "is_inside_tree"))) {
        return above;
    }
    return gd_instance_of(
        gd_call(gd_call(node, "get_tree"), "get_first_node_in_group", gd_name(GROUP)),
        &sw_client_class);
}

void *sw_ancestor_of(gd_value node, const gd_class *class)
{
    void *found = NULL;
    while (!found && gd_to_object(node = gd_call(node, "get_parent"))) {
        found = gd_instance_of(node, class);
    }
    return found;
}

/* With no path, the client may be an autoload, or in a scene that this one will be part of. */
void sw_client_node_warn_if_missing(gd_value node, gd_value path, gd_value warnings)
{
    if (gd_to_bool(path) && !sw_client_node_find(node, path)) {
        gd_call(warnings, "append",
                gd_format("Client: there is no SeawayClient at \"%s\".", GD_TEXT(path)));
    }
}

bool sw_camera_transform(gd_value node, float transform[4][3])
{
    const gd_value viewport = gd_call(node, "get_viewport");
    const gd_value camera = gd_to_object(viewport) ? gd_call(viewport, "get_camera_3d") : GD_NULL;
    if (gd_to_object(camera)) {
        gd_to(GD_TYPE(TRANSFORM3D), gd_call(camera, "get_global_transform"), transform);
    }
    return gd_to_object(camera);
}

static void create(void *self)
{
    enum { PROCESS_MODE_ALWAYS = 3 };
    sw_client_node *node = self;
    node->connection.state = SW_CLIENT_CLOSED;
    gd_call(gd_self(node), "add_to_group", gd_name(GROUP));
    gd_call(gd_self(node), "set_process_priority", gd_int(SW_CLIENT_PRIORITY));
    /* The server does not pause, and would drop a client that did. */
    gd_call(gd_self(node), "set_process_mode", gd_int(PROCESS_MODE_ALWAYS));
}

static void destroy(void *self)
{
    sw_client_node *node = self;
    sw_client_node_close(node);
    free(node->changed_bodies.at);
    free(node->artworks.at);
    free(node->pending.at);
}

static void notify(void *self, int32_t what)
{
    sw_client_node *node = self;
    if (what == GD_INTERNAL_PROCESS) {
        sw_client_node_update(node);
    } else if (what == GD_ENTER_TREE && !node->wanted && gd_to_bool(node->auto_join) &&
               !gd_in_editor()) {
        sw_client_node_join(node);
    } else if (what == GD_EXIT_TREE) {
        sw_client_node_leave(node);
    }
}

static void warn(void *self, gd_value warnings)
{
    const sw_client_node *node = self;
    const gd_value server = gd_call(node->server, "strip_edges");
    const gd_value token = gd_call(node->token, "strip_edges");
    sw_error error;
    if ((gd_to_bool(server) || gd_to_bool(node->auto_join)) &&
        sw_address_split(GD_TEXT(server), (char[SW_HOST_SIZE]){0}, &(uint16_t){0}, &error) !=
            SW_OK) {
        gd_call(warnings, "append", gd_format("Server: %s.", error.message));
    }
    if (gd_to_bool(token)) {
        gd_call(warnings, "append",
                sw_token_split(GD_TEXT(token), &(sw_token_parts){0}, &error) != SW_OK
                    ? gd_format("Token: %s.", error.message)
                    : gd_text("Token: it is saved with the scene, so every player would have it. "
                              "In a game that you ship, set it from a script."));
    }
    sw_scenes_warn(node, warnings);
}

static gd_value join(void *self, const gd_value *arguments)
{
    (void)arguments;
    sw_client_node_join(self);
    return GD_NULL;
}

static gd_value leave(void *self, const gd_value *arguments)
{
    (void)arguments;
    sw_client_node_leave(self);
    return GD_NULL;
}

static gd_value get_statistics(void *self, const gd_value *arguments)
{
    (void)arguments;
    const sw_client_node *node = self;
    sw_engine_statistics now = {.connection = node->connection};
    if (node->client) {
        sw_replica_statistics(sw_client_replica(node->client), &now.replica);
    }
    return sw_record(&sw_engine_statistics_schema, &now, node->shift);
}

static const gd_method methods[] = {
    {"join", join,
     .help = "Joins [member server] afresh. It starts in the next frame, with the properties as "
             "they are then, and ends in [signal joined] or [signal failed]."},
    {"leave", leave,
     .help = "Leaves the server and frees the bodies. Leaving the tree does this too."},
    {"get_statistics",
     get_statistics,
     {GD_GIVES(DICTIONARY)},
     .help = "Counts of [code]bodies[/code], [code]predicted[/code] bodies, snapshots, checks of "
             "predictions, dropped events and bytes."},
    {0}};

static void server_changed(void *self)
{
    if (((sw_client_node *)self)->wanted) {
        sw_client_node_join(self);
    }
}

static void token_changed(void *self)
{
    sw_client_node_renew_token(self);
}

static void scenes_changed(void *self)
{
    sw_scenes_forget(self);
    ((sw_client_node *)self)->scenes_changed = true;
}

#define GETTER(name, value) GD_GETTER(sw_client_node, name, value)
#define TICK(clock)                                                                                \
    gd_float(self->client ? sw_engine_ticks(clock(sw_client_replica(self->client))) : 0.0)

GETTER(state, gd_int(self->connection.state))
GETTER(status, gd_text(sw_status_name(self->why.status)))
GETTER(error, gd_text(self->why.status == SW_OK ? "" : self->why.message))
GETTER(loaded, gd_float(self->connection.loaded))
GETTER(player_id, gd_int((int64_t)self->connection.player))
GETTER(granted_role, gd_int(self->connection.role))
GETTER(round_trip_ms, gd_int(self->connection.round_trip_ms))
GETTER(tick_rate, gd_int(self->connection.tick_rate))
GETTER(render_tick, TICK(sw_replica_render_time))
GETTER(server_tick, TICK(sw_replica_server_time))
GETTER(values, sw_game_values(self, SW_HOLDER_WORLD, 0))

#define STORED(member, kind) GD_STORED(sw_client_node, member, kind)
#define RANGE(text) .hint = GD_HINT_RANGE, .hint_text = (text)

static const gd_property properties[] = {
    {STORED(server, STRING), .slot.text = SW_DEFAULT_ADDRESS, .changed = server_changed,
     .hint = GD_HINT_PLACEHOLDER_TEXT, .hint_text = "HOST:PORT",
     .help = "The address that [code]seawayd[/code] prints, as HOST:PORT. A running client that "
             "is given another moves to it."},
    {STORED(token, STRING), .changed = token_changed, .hint = GD_HINT_PASSWORD,
     .help = "The join token, for a server with a key. A client that was refused, or whose token "
             "has expired, tries again when it is given another."},
    {STORED(auto_join, BOOL), .slot.number = true,
     .help = "Whether to [method join] on entering the tree. It never does so in the editor."},

    /* Keys that are a String, and values that are a resource of these kinds. */
    {STORED(scenes, DICTIONARY), .group = "Bodies", .changed = scenes_changed,
     .hint = GD_HINT_TYPE_STRING, .hint_text = "4:;24/17:PackedScene,Mesh",
     .help = "The [PackedScene] or [Mesh] to draw for a model, by the model's name or its "
             "[code]artwork[/code]. With null, nothing is drawn. A bow points along +X."},
    {STORED(artwork_folder, STRING), .slot.text = "res://artwork", .changed = scenes_changed,
     .hint = GD_HINT_DIR,
     .help = "Where the file that a model's [code]artwork[/code] names is looked for, unless "
             "[member scenes] has the model. A server can name no file outside it, and none at "
             "all if this is empty."},
    {STORED(look_from_camera, BOOL), .slot.number = true,
     .help = "Whether the view is centred on the viewport's camera. See [method look_from]."},
    {STORED(radius, FLOAT), RANGE("0,10000,1,or_greater,suffix:m"),
     .help = "How far away bodies are in view. 0 is the server's default, usually 1,000 m."},
    {STORED(max_predicted, INT), RANGE("0,4096,1,or_greater"),
     .help = "How many of the nearest bodies this client steps itself. 0 is any number."},
    {STORED(plain, BOOL), .help = "Predict nothing, and take snapshots of poses."},

    {STORED(origin, VECTOR3), .group = "Large World", .changed = sw_origin_changed,
     .help = "The point of the server's world that lies at Godot's global origin. Its Y is always "
             "0. Every position that the add-on takes or gives is measured from it."},
    {STORED(floating_origin, BOOL),
     .help = "Whether [member origin] follows the steered body, in steps of 1,024 m, so that "
             "nothing jitters far out at sea. See [signal origin_moved]."},

    {STORED(role, INT), .slot.of = "SeawayClient.Role", .slot.number = SW_ROLE_ADMIN,
     .group = "Connection", .hint = GD_HINT_ENUM, .hint_text = "Observer,Player,Admin",
     .help = "The highest role to ask for. The server gives no more than it allows: see "
             "[member granted_role]."},
    {STORED(player, INT), RANGE("0,1000,1,or_greater,hide_slider"),
     .help = "The player to join as, which only a server on this machine with no key believes. 0 "
             "lets it choose: see [member player_id]."},
    {STORED(reconnect, BOOL), .slot.number = true,
     .help = "Whether a client that has joined once joins again after a loss."},
    {STORED(timeout, FLOAT), .slot.number = 5, RANGE("2,60,0.1,or_greater,suffix:s"),
     .help = "The silence after which the connection counts as lost."},
    {STORED(budget, INT), RANGE("0,1000000,1000,or_greater,suffix:bit/s"),
     .help = "The bandwidth for snapshots. 0 is the server's default, usually 128,000."},

    {GD_READ(state, INT), .slot.of = "SeawayClient.State", .help = "How the connection stands."},
    {GD_READ(status, STRING),
     .help = "Why the last connection ended, as a word such as [code]unreachable[/code] or "
             "[code]token_expired[/code]. It is [code]ok[/code] while the client is joined."},
    {GD_READ(error, STRING), .help = "The same as a sentence, or empty."},
    {GD_READ(loaded, FLOAT), .help = "The share of the world that has arrived, from 0 to 1."},
    {GD_READ(player_id, INT), .help = "The player that the server knows this client as."},
    {GD_READ(granted_role, INT), .slot.of = "SeawayClient.Role",
     .help = "The role that the server gave."},
    {GD_READ(round_trip_ms, INT), .help = "The round trip to the server, in milliseconds."},
    {GD_READ(tick_rate, INT), .help = "The server's ticks in a second."},
    {GD_READ(render_tick, FLOAT), .help = "The time that bodies and water are drawn for."},
    {GD_READ(server_tick, FLOAT), .help = "The server's time now, as near as can be told."},
    {GD_READ(values, DICTIONARY), .help = "A copy of the world's values."},
    {.slot = {0}}};

#define BODY GD_SLOT("body", OBJECT), .of = "SeawayBody"

static const gd_signal signals[] = {
    {"joined", .help = "The world and all that is in view have arrived, also after a loss."},
    {"failed",
     {{GD_SLOT("status", STRING)}, {GD_SLOT("message", STRING)}},
     "It could not join, or has lost the server for good. The message is logged as an error too."},
    {"connection_lost",
     {{GD_SLOT("status", STRING)}, {GD_SLOT("message", STRING)}},
     "It has lost the server, and is joining again. Until then the bodies stand still."},
    {"state_changed",
     {{GD_SLOT("state", INT), .of = "SeawayClient.State"}},
     "[member state] has changed."},
    {"world_changed", .help = "The models, waters or terrain have arrived, or have changed."},
    {"origin_moved",
     {{GD_SLOT("offset", VECTOR3)}},
     "[member origin] has changed, and the bodies and the sea have moved by [param offset]. Add "
     "it to the position of any node of your own that should keep its place among them."},
    {"body_appeared", {{BODY}}, "A body has come into view. Its scene is ready."},
    {"body_vanished",
     {{BODY}},
     "A body has left the view or the world. Its node is freed at the end of the frame."},
    {"event_occurred",
     {{GD_SLOT("event", DICTIONARY)}},
     "A splash, a contact or the like is being drawn. The event has a [code]kind[/code], a "
     "[code]tick[/code], a [code]body[/code]'s ID, a [code]position[/code], and more by its kind."},
    {"value_changed",
     {{GD_SLOT("holder", STRING)},
      {GD_SLOT("id", INT)},
      {GD_SLOT("key", STRING)},
      {"value", .any = true}},
     "A value of the [code]world[/code], a [code]body[/code] or a [code]player[/code] has changed. "
     "One that was removed is null."},
    {"message_received",
     {{GD_SLOT("topic", STRING)}, {GD_SLOT("text", STRING)}, {GD_SLOT("data", PACKED_BYTE_ARRAY)}},
     "The game has sent a message. [param text] is its bytes as UTF-8, or empty if they are not."},
    {"refused",
     {{GD_SLOT("status", STRING)}, {GD_SLOT("message", STRING)}},
     "The server has refused controls or dropped messages, or a request has failed that nothing "
     "waits for. The message is logged as an error too."},
    {0}};

static const gd_constant constants[] = {
    {"State", "STATE_CONNECTING", SW_CLIENT_CONNECTING, "For the first time, or again."},
    {"State", "STATE_LOADING", SW_CLIENT_LOADING, "It is admitted, and the world is arriving."},
    {"State", "STATE_JOINED", SW_CLIENT_JOINED, "All that is in view is there."},
    {"State", "STATE_CLOSED", SW_CLIENT_CLOSED, "It has not joined, has left, or has failed."},
    {"Role", "ROLE_OBSERVER", SW_ROLE_OBSERVER, "Sees bodies and asks queries."},
    {"Role", "ROLE_PLAYER", SW_ROLE_PLAYER, "Also steers the bodies that it was given."},
    {"Role", "ROLE_ADMIN", SW_ROLE_ADMIN, "May do anything."},
    {0}};

const gd_class sw_client_class = {
    "SeawayClient",
    "Node",
    sizeof(sw_client_node),
    .brief = "Joins a Seaway server, and shows its bodies.",
    .help =
        "It keeps a [SeawayBody] child for each body in view, and places them before any "
        "script's [method Node._process]. The server's axes and metres are Godot's global ones, "
        "measured from [member origin].\n"
        "It answers heights and rays by itself, with the server's water, and gives the game's "
        "events, values and messages as signals. To steer, add a [SeawaySteering].",
    .methods = {methods, sw_view_methods, sw_water_methods, sw_game_methods, sw_command_methods},
    .properties = properties,
    .signals = signals,
    .constants = constants,
    .create = create,
    .destroy = destroy,
    .notify = notify,
    .warn = warn};
