/* Where Godot's origin lies in the server's world. Godot's positions are floats, which are good to
 * 0.1 mm within 1 km of that, and only to 6 cm at 1,000 km. */
#include "client/replica/driver.h"
#include "nodes/body.h"

#define STRAY 1024.0 /* metres that the body goes before the origin follows, and by how many */

gd_value sw_origin_to_godot(const sw_client_node *node, const double point[3])
{
    return gd_vector((double[3]){point[0] - node->shift.x, point[1], point[2] - node->shift.z});
}

void sw_origin_to_server(const sw_client_node *node, gd_value position, double point[3])
{
    gd_to_vector(position, point);
    point[0] += node->shift.x;
    point[2] += node->shift.z;
}

static void move_to(sw_client_node *node, sw_v3 shift)
{
    const double by[3] = {node->shift.x - shift.x, 0.0, node->shift.z - shift.z};
    node->shift = shift;
    gd_keep(&node->origin, gd_vector((double[3]){shift.x, 0.0, shift.z}));
    if (by[0] != 0.0 || by[2] != 0.0) {
        sw_bodies_place_again(node);
        gd_emit(node->instance.object, "origin_moved", gd_vector(by));
    }
}

void sw_origin_changed(void *self)
{
    sw_client_node *node = self;
    double stated[3];
    gd_to_vector(node->origin, stated);
    sw_v3 shift = {stated[0], 0.0, stated[2]};
    if (!sw_v3_within(shift, SW_MAX_DISTANCE + STRAY)) {
        gd_error("SeawayClient.origin: it must be finite and within 1,000 km");
        shift = node->shift;
    }
    move_to(node, shift);
}

/* A body, and not the camera: the game places that, and one that it failed to move would drive the
 * origin on for ever. */
void sw_origin_follow(sw_client_node *node)
{
    const sw_replica *replica = sw_client_replica(node->client);
    sw_body_id steered[SW_MAX_STEERED];
    sw_drawn_body body;
    if (!gd_to_bool(node->floating_origin) || sw_replica_steered_ids(replica, steered) == 0 ||
        !sw_replica_body(replica, steered[0], &body)) {
        return;
    }
    const double x = body.position[0], z = body.position[2];
    if (fabs(x - node->shift.x) > STRAY || fabs(z - node->shift.z) > STRAY) {
        move_to(node, (sw_v3){STRAY * round(x / STRAY), 0.0, STRAY * round(z / STRAY)});
    }
}
