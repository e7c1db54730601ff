/* One connection to Bullet's C API. It holds convex shapes and no bodies, and one thread at a time
 * may use it. */
#ifndef SW_SIM_COLLISION_BULLET_H
#define SW_SIM_COLLISION_BULLET_H

#include "kernel/geometry/convex.h"

typedef struct sw_bullet sw_bullet;

/* NULL if memory ran out. It takes 27 MB and about 30 ms. */
sw_bullet *sw_bullet_open(void);
void sw_bullet_close(sw_bullet *bullet);

/* Ask before adding a model's shapes, with the number that all connections together have. */
bool sw_bullet_has_room_for_model(size_t shapes);

/* Adds a collider's shape, shrunk by its inset, and gives its ID; -1 on failure. IDs count up from
 * 0. The shape lies about the piece's centre, and `rotation` turns it into the model's axes. */
int sw_bullet_add_shape(sw_bullet *bullet, const sw_collider *collider, const sw_convex *piece,
                        sw_quat *rotation);

/* The axis along which two shapes lie apart or overlap least, either way round, and a point between
 * them. The answer depends on no earlier question. False if Bullet finds none. */
bool sw_bullet_nearest(sw_bullet *bullet, const int shapes[2], const sw_frame frames[2],
                       sw_v3 *axis, sw_v3 *witness);

#endif
