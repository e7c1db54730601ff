/* What lies around a predicted body: the bodies near a place, with their shapes, and where they
 * will be at a tick that the server has yet to tell of. The ground is in the replica's world. */
#ifndef SW_CLIENT_REPLICA_SURROUNDINGS_H
#define SW_CLIENT_REPLICA_SURROUNDINGS_H

#include <seaway/replica.h>

#include "kernel/geometry/pieces.h"
#include "kernel/list.h"

struct sw_known_body;

typedef struct sw_nearby_body {
    sw_body_id id;
    const sw_model *model; /* with its triangles, if the server collides it as any */
    const sw_model_pieces *pieces;
    double distance; /* from the place to the box around it */
    sw_body_state state;
} sw_nearby_body;

/* Starts zeroed. */
typedef struct sw_surroundings {
    struct sw_meshes *meshes;                 /* the connection's; NULL if it fetches none */
    SW_LIST_OF(struct sw_kept_pieces) pieces; /* in order of model ID */
    SW_LIST_OF(sw_nearby_body) found;
    double next_look; /* the render time at which to look for triangles that will be needed */
} sw_surroundings;

void sw_surroundings_free(sw_surroundings *surroundings);

/* Each frame: asks for the triangles of what the steered bodies may soon reach. */
void sw_surroundings_look_ahead(sw_replica *replica);

/* Made when first needed, and kept. NULL if memory ran out. */
const sw_model_pieces *sw_surroundings_pieces(sw_replica *replica, const sw_model *model);

/* The best guess at a body's state at a tick around the predicted ones. It is right for a static
 * or kinematic body that is left alone, follows the prediction of one that this client steers, and
 * lets any other coast. The body has a model and a path. */
sw_body_state sw_surroundings_state(const sw_replica *replica, const struct sw_known_body *body,
                                    uint64_t tick);

/* The same, at more cost and more exactly: a body that this client steps is stepped to that tick.
 */
sw_body_state sw_surroundings_stepped(const sw_replica *replica, const struct sw_known_body *body,
                                      uint64_t tick);

/* Whether it is solid at that tick. The second is then a quick test, which is never wrongly false.
 */
bool sw_surroundings_blocks(const struct sw_known_body *body, uint64_t tick);
bool sw_surroundings_may_be_near(const sw_replica *replica, const struct sw_known_body *body,
                                 sw_v3 place, double range, uint64_t tick);

/* The solid bodies within `range` of a place at that tick, nearest first. Riders and disabled
 * bodies are left out, and so is a body whose triangles are still on their way. The list lasts
 * until the next call. It takes a look at every known body, so ask once for a whole prediction. */
const sw_nearby_body *sw_surroundings_near(sw_replica *replica, sw_v3 place, double range,
                                           uint64_t tick, size_t *count);

#endif
