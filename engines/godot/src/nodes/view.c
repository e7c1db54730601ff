/* A SeawayClient's methods for the bodies, joints and models in view. */
#include "content/schema_traits.h"
#include "nodes/body.h"
#include "nodes/records.h"

static gd_value get_bodies(void *self, const gd_value *arguments)
{
    (void)arguments;
    return sw_bodies_list(self);
}

static gd_value get_body(void *self, const gd_value *arguments)
{
    return gd_self(sw_bodies_find(self, (sw_body_id)gd_to_int(arguments[0])));
}

static gd_value find_body(void *self, const gd_value *arguments)
{
    return gd_self(sw_bodies_named(self, arguments[0]));
}

static gd_value get_steerable(void *self, const gd_value *arguments)
{
    (void)arguments;
    const sw_client_node *node = self;
    const gd_value list = gd_array_of(sw_body_class.name);
    size_t count = 0;
    const sw_body_id *ids = node->client ? sw_client_steerable(node->client, &count) : NULL;
    SW_EACH (const sw_body_id, id, ids, count) {
        const sw_body_node *body = sw_bodies_find(node, *id);
        if (body) {
            gd_call(list, "append", gd_self(body));
        }
    }
    return list;
}

static gd_value get_joints(void *self, const gd_value *arguments)
{
    (void)arguments;
    const sw_client_node *node = self;
    const gd_value list = gd_empty(GD_TYPE(ARRAY));
    sw_drawn_joint joint;
    for (size_t cursor = 0;
         node->client && sw_replica_next_joint(sw_client_replica(node->client), &cursor, &joint);) {
        gd_call(list, "append", sw_record(&sw_engine_joint_schema, &joint, node->shift));
    }
    return list;
}

static const sw_field model_fields[] = {
    {SW_MEMBER(sw_model, mass, F64)},
    {SW_MEMBER(sw_model, center_of_mass, F64)},
    {SW_MEMBER(sw_model, min, F32)},
    {SW_MEMBER(sw_model, max, F32)},
};
static const sw_schema model_schema = {SW_SCHEMA(sw_model, model_fields)};

static gd_value get_model(void *self, const gd_value *arguments)
{
    const sw_world *world = sw_client_node_world(self);
    const sw_model *model =
        world ? sw_world_model(world, sw_world_find_model(world, GD_TEXT(arguments[0]))) : NULL;
    if (!model) {
        return gd_empty(GD_TYPE(DICTIONARY));
    }
    const gd_value record = sw_record_of_traits(&sw_traits_schema, &model->def->traits);
    sw_record_add(record, &model_schema, model, (sw_v3){0});
    gd_set(record, "name", gd_text(model->def->name));
    gd_set(record, "artwork", gd_text(model->def->artwork ? model->def->artwork : ""));
    return record;
}

static gd_value look_from(void *self, const gd_value *arguments)
{
    sw_client_node *node = self;
    double position[3];
    sw_error error;
    sw_origin_to_server(node, arguments[0], position);
    if (sw_client_node_open(node, &error) == SW_OK &&
        sw_replica_look_from(sw_client_replica(node->client), position, &error) == SW_OK) {
        gd_keep(&node->look_from_camera, gd_bool(false));
    } else {
        gd_error("SeawayClient.look_from: %s", error.message);
    }
    return GD_NULL;
}

const gd_method sw_view_methods[] = {
    {"get_bodies",
     get_bodies,
     {GD_GIVES(ARRAY), .of = "SeawayBody"},
     .help = "The bodies in view, in a new array."},
    {"get_body",
     get_body,
     {GD_GIVES(OBJECT), .of = "SeawayBody"},
     {{GD_SLOT("id", INT)}},
     "The body of that ID, or null if it is not in view."},
    {"find_body",
     find_body,
     {GD_GIVES(OBJECT), .of = "SeawayBody"},
     {{GD_SLOT("body_name", STRING)}},
     "The first body in view of that name, or null."},
    {"get_steerable",
     get_steerable,
     {GD_GIVES(ARRAY), .of = "SeawayBody"},
     .help = "The bodies that this player was given to steer. An admin may steer any other too."},
    {"get_joints",
     get_joints,
     {GD_GIVES(ARRAY)},
     .help = "The joints in view. Each has an [code]id[/code], a [code]kind[/code], two "
             "[code]bodies[/code], a [code]length[/code] and two [code]ends[/code] as drawn."},
    {"get_model",
     get_model,
     {GD_GIVES(DICTIONARY)},
     {{GD_SLOT("model", STRING)}},
     "The latest model of that name, by the keys of a world file but for its shapes, with the box "
     "from [code]min[/code] to [code]max[/code] that holds those. It is empty if there is none."},
    {"look_from", look_from, .arguments = {{GD_SLOT("position", VECTOR3)}},
     "Centres the view on a point, and turns [member look_from_camera] off."},
    {0}};
