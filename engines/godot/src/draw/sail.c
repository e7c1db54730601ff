/* SeawaySail: a node that swings and furls as one of its body's sails does. */
#include "draw/classes.h"
#include "nodes/body.h"
#include "nodes/records.h"

#define RADIANS 0.017453292519943295 /* in a degree */
#define SWING_SPEED 3.0              /* rad/s */
#define LEAST_SCALE 1.0e-3

typedef struct sail_node {
    gd_instance instance;
    gd_value sail, furls;
    double angle; /* about +y, from pointing astern */
    bool placed;
} sail_node;

/* The boom goes downwind, as far as its sheet lets it. */
static double boom_angle(const sw_body_node *body, const sw_sail *sail)
{
    sw_client *client = body->owner->client;
    float wind[3];
    sw_water_wind(sw_world_water(sw_client_world(client)),
                  sw_replica_render_time(sw_client_replica(client)), wind);
    const sw_v3 apparent = sw_quat_unrotate(
        sw_quat_loadf(body->drawn.rotation),
        sw_v3_sub(sw_v3_loadf(wind), sw_v3_loadf(body->drawn.body.state.velocity)));
    const double eased = sw_clamp(sw_body_node_control(body, sail->control), 0.0, 1.0);
    const double most = RADIANS * sw_lerp(sail->angles[0], sail->angles[1], eased);
    return sw_clamp(atan2(apparent.z, 0.0 - apparent.x), -most, most);
}

static double share_set(const sw_body_node *body, uint32_t index)
{
    sw_engine_detail detail;
    return sw_engine_read_detail(body->owner->client, body->drawn.body.id, &detail) &&
                   index < detail.more.sail_count
               ? detail.more.sails[index]
               : 1.0;
}

static void update(sail_node *node)
{
    const gd_value self = gd_self(node);
    const sw_body_node *body = sw_ancestor_of(self, &sw_body_class);
    const sw_model *model = body ? sw_body_node_model(body) : NULL;
    const int64_t index = gd_to_int(node->sail);
    if (!model || index < 0 || index >= model->def->traits.sail_count) {
        return;
    }
    const double wanted = boom_angle(body, &model->def->traits.sails[index]);
    const double most = SWING_SPEED * gd_to_float(gd_call(self, "get_process_delta_time"));
    node->angle = node->placed ? sw_clamp(wanted, node->angle - most, node->angle + most) : wanted;
    node->placed = true;
    gd_call(self, "set_rotation", gd_vector((double[3]){0.0, node->angle, 0.0}));
    if (gd_to_bool(node->furls)) {
        const double scale = fmax(sqrt(share_set(body, (uint32_t)index)), LEAST_SCALE);
        gd_call(self, "set_scale", gd_vector((double[3]){scale, scale, scale}));
    }
}

static void notify(void *self, int32_t what)
{
    if (what == GD_INTERNAL_PROCESS) {
        update(self);
    } else if (what == GD_ENTER_TREE) {
        gd_call(gd_self(self), "set_process_internal", gd_bool(!gd_in_editor()));
    }
}

static const gd_property properties[] = {
    {GD_STORED(sail_node, sail, INT), .hint = GD_HINT_RANGE, .hint_text = "0,15,1",
     .help = "Which of the model's [code]sails[/code] it follows, from 0."},
    {GD_STORED(sail_node, furls, BOOL), .slot.number = true,
     .help = "Whether it shrinks as the sail is reefed."},
    {.slot = {0}}};

const gd_class sw_sail_class = {
    "SeawaySail",
    "Node3D",
    sizeof(sail_node),
    .brief = "Swings and furls as one of a boat's sails does.",
    .help = "Put it in a model's scene, at the foot of the sail, and hang the boom and the cloth "
            "under it as they are amidships. It sets its own rotation and scale.",
    .properties = properties,
    .notify = notify};
