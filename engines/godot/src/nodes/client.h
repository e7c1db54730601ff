/* SeawayClient, and what its files share. */
#ifndef SW_GODOT_NODES_CLIENT_H
#define SW_GODOT_NODES_CLIENT_H

#include "binding/class.h"
#include "draw/shapes.h"
#include "engines/common/common.h"

/* The client's frame comes before that of any script, and steering before it. */
enum { SW_STEERING_PRIORITY = -101, SW_CLIENT_PRIORITY = -100 };

typedef struct sw_artwork {
    sw_content_id model;
    gd_value resource; /* null if there is no such file */
} sw_artwork;

typedef struct sw_pending {
    uint64_t ticket;
    gd_value request;
} sw_pending;

typedef struct sw_client_node {
    gd_instance instance;
    gd_value server, token, auto_join, scenes, artwork_folder, look_from_camera, radius, budget,
        max_predicted, plain, role, player, reconnect, timeout, origin, floating_origin;
    sw_v3 shift; /* `origin`: the server's point that lies at Godot's origin. Its y is 0 */

    sw_client *client;        /* NULL until it is first needed, and after leaving */
    sw_connection connection; /* as of this frame, by sw_engine_connection */
    sw_error why;             /* the last connection ended; SW_OK while it is joined */
    sw_error refusal;         /* the last that was logged, of those that answer no request */
    bool wanted;              /* it has been told to join, and not to leave since */
    bool spawning;            /* scripts are running while the bodies are walked */
    bool outdated;            /* one of them has called join or leave */
    bool stalled;             /* a frame took much of this attempt's time */
    uint64_t updated_ns;
    sw_engine_content content;
    uint64_t content_changes; /* rises with each `world_changed` */

    struct sw_body_entry *bodies; /* by ID */
    uint64_t frame;
    bool scenes_changed;
    SW_LIST_OF(sw_body_id) changed_bodies;
    SW_LIST_OF(sw_artwork) artworks;
    sw_shapes shapes;
    SW_LIST_OF(sw_pending) pending;
} sw_client_node;

extern const gd_class sw_client_class, sw_body_class, sw_request_class, sw_steering_class;

static inline bool sw_client_node_joined(const sw_client_node *node)
{
    return node->connection.state == SW_CLIENT_JOINED;
}

/* NULL until the world has first arrived. It stays while the client joins again. */
static inline const sw_world *sw_client_node_world(const sw_client_node *node)
{
    return node->client ? sw_client_world(node->client) : NULL;
}

/* The client that a node in the tree works with: the one at `path`, or if that is empty, its
 * nearest ancestor, or else the tree's first. NULL if there is none. */
sw_client_node *sw_client_node_find(gd_value node, gd_value path);

/* The struct of a node's nearest ancestor of that class, or NULL. */
void *sw_ancestor_of(gd_value node, const gd_class *class);

/* Adds a configuration warning if `path` is set and leads to no client. */
void sw_client_node_warn_if_missing(gd_value node, gd_value path, gd_value warnings);

/* The global transform of the camera of a node's viewport, as the rows of its basis and then its
 * origin. False if there is no camera. */
bool sw_camera_transform(gd_value node, float transform[4][3]);

/* connection.c */
void sw_client_node_join(sw_client_node *node);
void sw_client_node_leave(sw_client_node *node);
void sw_client_node_renew_token(sw_client_node *node);
void sw_client_node_update(sw_client_node *node);
/* Makes `client`, if it is wanted and not yet there. */
sw_status sw_client_node_open(sw_client_node *node, sw_error *error);
/* Frees it, and calls nothing on the node. */
void sw_client_node_close(sw_client_node *node);

/* origin.c: between the server's points and Godot's global positions. */
gd_value sw_origin_to_godot(const sw_client_node *node, const double point[3]);
void sw_origin_to_server(const sw_client_node *node, gd_value position, double point[3]);
void sw_origin_changed(void *self);
/* With `floating_origin`, keeps it near the steered body. */
void sw_origin_follow(sw_client_node *node);

/* game.c: emits the signals of the last update's values, events and messages. */
void sw_game_tell(sw_client_node *node);
gd_value sw_game_values(const sw_client_node *node, sw_holder_kind holder, uint64_t id);
gd_value sw_game_value(const sw_client_node *node, sw_holder_kind holder, uint64_t id, gd_value key,
                       gd_value otherwise);

/* request.c */
void sw_requests_take_replies(sw_client_node *node);
void sw_requests_abandon(sw_client_node *node);
/* A SeawayRequest for what was just given to the client, or has failed with `error`. */
gd_value sw_request_begin(sw_client_node *node, const char *what, const sw_query *query,
                          uint64_t ticket, const sw_error *error);

extern const gd_method sw_view_methods[], sw_water_methods[], sw_game_methods[],
    sw_command_methods[];

#endif
