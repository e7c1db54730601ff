/* The triangles that models collide as. A client fetches those that its predictions need, checks
 * them, and lends them to the models of its world. */
#ifndef SW_CLIENT_MESHES_H
#define SW_CLIENT_MESHES_H

#include "client/requests.h"
#include "content/world.h"
#include "kernel/list.h"

/* Starts zeroed. */
typedef struct sw_meshes {
    SW_LIST_OF(struct sw_fetched_mesh) models; /* in order of ID */
    sw_world *world;
    bool offered; /* the server has any to give */
    uint32_t wanted_count;
    struct sw_mesh_fetch *fetch; /* the one in progress, or NULL */
    uint32_t requests_out;
} sw_meshes;

/* Call once each connection has its content. A server of a new epoch may have other triangles for
 * the same model, so it is asked again when they are next needed. */
void sw_meshes_join(sw_meshes *meshes, sw_world *world, bool offered, bool new_epoch);

void sw_meshes_free(sw_meshes *meshes);

/* Whether `model->mesh` is what the server collides the model as. If not, it is fetched, those of
 * the least `distance` first. */
bool sw_meshes_need(sw_meshes *meshes, const sw_model *model, double distance);

/* Each frame while joined: sends what requests are due, and does a bounded share of building. */
sw_status sw_meshes_update(sw_meshes *meshes, sw_requests *requests, sw_link *link, uint64_t now_ns,
                           sw_writer *scratch, sw_error *error);

/* Whether a reply's ID is that of a request for triangles. No ticket is this high. */
static inline bool sw_is_mesh_request(uint64_t id)
{
    return id >> 63 != 0;
}

/* These take Triangles, and a Refusal of a request for them. */
sw_status sw_meshes_take(sw_meshes *meshes, const sw_message *message, sw_error *error);
void sw_meshes_refused(sw_meshes *meshes, sw_status status);

#endif
