/* The collision detector: every model's convex pieces, and the connections to Bullet that answer
 * closest-point queries about them. */
#ifndef SW_SIM_COLLISION_DETECTOR_H
#define SW_SIM_COLLISION_DETECTOR_H

#include "content/world.h"
#include "kernel/geometry/convex.h"

typedef struct sw_convex_piece {
    sw_convex convex;
    sw_quat rotation; /* of Bullet's shape, in the model */
    int shape;        /* its ID in every connection */
} sw_convex_piece;

/* Masks have a bit for each piece. */
typedef struct sw_model_pieces {
    uint32_t blocking, sensors;
    uint32_t sensed;  /* what sensors feel: the blocking ones, or a point if it has no shapes */
    double thickness; /* the least of those */
    double roundness; /* the greatest radius of a curved piece, or 0 */
    uint32_t count;
    sw_convex_piece at[];
} sw_model_pieces;

typedef struct sw_detector sw_detector;

/* Opens a connection for each thread, up to four. NULL if memory ran out. */
sw_detector *sw_detector_create(uint32_t threads);
void sw_detector_destroy(sw_detector *detector);

/* Takes in the models that the world has gained. False if memory ran out. */
bool sw_detector_learn(sw_detector *detector, const sw_world *world);

const sw_model_pieces *sw_detector_pieces(const sw_detector *detector, const sw_model *model);

/* The rough axis between two pieces, and a point between them, in the second's model frame. `first`
 * is the first's model frame as seen from there. Any thread may ask. */
void sw_detector_nearest(sw_detector *detector, const sw_convex_piece *const pieces[2],
                         sw_frame first, sw_v3 *axis, sw_v3 *witness);

#endif
