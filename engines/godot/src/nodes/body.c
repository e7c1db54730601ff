/* SeawayBody as a node. */
#include "nodes/body.h"

#include "nodes/records.h"

static void create(void *self)
{
    enum { PHYSICS_INTERPOLATION_MODE_OFF = 2 };
    sw_body_node *body = self;
    gd_keep(&body->body_name, gd_text(""));
    gd_keep(&body->model, gd_text(""));
    gd_keep(&body->artwork, gd_text(""));
    /* It is placed in every frame, not in every physics tick. */
    gd_call(gd_self(body), "set_physics_interpolation_mode",
            gd_int(PHYSICS_INTERPOLATION_MODE_OFF));
}

static void destroy(void *self)
{
    sw_body_node *body = self;
    sw_bodies_detach(body);
    gd_value *const kept[] = {&body->body_name, &body->model, &body->artwork, &body->resource,
                              &body->scene};
    for (size_t i = 0; i < SW_COUNT(kept); i++) {
        gd_keep(kept[i], GD_NULL);
    }
}

static void warn(void *self, gd_value warnings)
{
    const sw_body_node *body = self;
    if (gd_to_object(gd_call(gd_self(body), "get_owner"))) {
        gd_call(warnings, "append",
                gd_text("A SeawayClient makes a SeawayBody for each of the server's bodies, and "
                        "this one stands for none. Use it only as the root of a model's scene."));
    }
}

static gd_value get_detail(void *self, const gd_value *arguments)
{
    (void)arguments;
    const sw_body_node *body = self;
    sw_engine_detail detail;
    if (!body->owner || !sw_engine_read_detail(body->owner->client, body->drawn.body.id, &detail)) {
        return gd_empty(GD_TYPE(DICTIONARY));
    }
    const gd_value record = sw_record(&sw_engine_detail_schema, &detail, body->owner->shift);
    const gd_value channels = gd_empty(GD_TYPE(DICTIONARY));
    for (uint32_t i = 0; i < detail.more.channel_count; i++) {
        gd_set(channels, detail.more.channels[i].name, gd_float(detail.channels[i]));
    }
    gd_set(record, "channels", channels);
    return record;
}

static gd_value get_value(void *self, const gd_value *arguments)
{
    const sw_body_node *body = self;
    return sw_game_value(body->owner, SW_HOLDER_BODY, body->drawn.body.id, arguments[0],
                         arguments[1]);
}

static const gd_method methods[] = {
    {"get_value",
     get_value,
     {.any = true},
     {{GD_SLOT("key", STRING)}, {"default", .any = true, .optional = true}},
     "One of the game's values on this body, or [param default] if it has none of that name."},
    {"get_detail",
     get_detail,
     {GD_GIVES(DICTIONARY)},
     .help = "All else that is known of it, in a new dictionary: its controls and channels, where "
             "its propellers, foils and sails stand, its floodwater and holes, and a person's "
             "mode and footing."},
    {0}};

#define GETTER(name, value) GD_GETTER(sw_body_node, name, value)
#define FLAG(bit) gd_bool(self->drawn.flags &(bit))

GETTER(id, gd_int((int64_t)self->drawn.body.id))
GETTER(body_name, self->body_name)
GETTER(model, self->model)
GETTER(artwork, self->artwork)
GETTER(client, gd_self(self->owner))
GETTER(scene, gd_object(gd_to_object(self->scene)))
GETTER(in_view, gd_bool(self->owner))
GETTER(velocity, gd_vectorf(self->drawn.body.state.velocity))
GETTER(spin, gd_vectorf(self->drawn.body.state.spin))
GETTER(submerged, gd_float(self->drawn.body.flotation.submerged))
GETTER(values, sw_game_values(self->owner, SW_HOLDER_BODY, self->drawn.body.id))
GETTER(predicted, FLAG(SW_DRAWN_PREDICTED))
GETTER(exact, FLAG(SW_DRAWN_EXACT))
GETTER(steered, FLAG(SW_DRAWN_STEERED))
GETTER(ahead, FLAG(SW_DRAWN_AHEAD))

static const gd_property properties[] = {
    {GD_READ(id, INT), .help = "Its ID on the server."},
    {GD_READ(body_name, STRING),
     .help = "Its name on the server, or empty. The node has that name too, where Godot allows."},
    {GD_READ(model, STRING), .help = "Its model's name."},
    {GD_READ(artwork, STRING), .help = "Its model's [code]artwork[/code], or empty."},
    {GD_READ(client, OBJECT), .slot.of = "SeawayClient",
     .help = "The client that places it, or null once it is out of view."},
    {GD_READ(scene, OBJECT), .slot.of = "Node",
     .help = "The root of the scene that draws it, which is its child or itself; or null."},
    {GD_READ(in_view, BOOL), .help = "False once it has left the view or the world."},
    {GD_READ(velocity, VECTOR3), .help = "Of its centre of mass, in m/s."},
    {GD_READ(spin, VECTOR3), .help = "In rad/s about the global axes."},
    {GD_READ(submerged, FLOAT), .help = "The share of its volume that is under water."},
    {GD_READ(values, DICTIONARY), .help = "A copy of the game's values on it."},
    {GD_READ(predicted, BOOL), .help = "This client steps it, and does not just follow poses."},
    {GD_READ(exact, BOOL), .help = "The server has confirmed that its state has the very bits."},
    {GD_READ(steered, BOOL), .help = "This client steers it."},
    {GD_READ(ahead, BOOL), .help = "It is drawn with a steered body, ahead of the rest."},
    {.slot = {0}}};

static const gd_signal signals[] = {
    {"event_occurred",
     {{GD_SLOT("event", DICTIONARY)}},
     "As [signal SeawayClient.event_occurred], where this is its [code]body[/code] or its "
     "[code]other[/code]."},
    {"value_changed",
     {{GD_SLOT("key", STRING)}, {"value", .any = true}},
     "One of its values has changed, or is null and gone. Those that it came with are there by "
     "[method Node._ready]."},
    {"model_changed", .help = "It has another model, or an edited one."},
    {"teleported", .help = "It has jumped, so a camera or a trail should jump with it."},
    {"vanished",
     .help = "It has left the view or the world, and is freed at the end of the frame."},
    {0}};

const gd_class sw_body_class = {
    "SeawayBody",
    "Node3D",
    sizeof(sw_body_node),
    .brief = "One of a Seaway server's bodies.",
    .help = "A [SeawayClient] makes one for each body in view, with its model's scene as a child, "
            "and places it in every frame. Its bow is +X. If the scene's root is itself a "
            "SeawayBody, the client uses that, so its script can extend this class.",
    .methods = {methods, sw_control_methods},
    .properties = properties,
    .signals = signals,
    .create = create,
    .destroy = destroy,
    .warn = warn};
