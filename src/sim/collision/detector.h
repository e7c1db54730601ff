/* The collision detector: every model's convex pieces, and the connections to Bullet that answer
 * closest-point queries about them. */
#ifndef SW_SIM_COLLISION_DETECTOR_H
#define SW_SIM_COLLISION_DETECTOR_H

#include "content/world.h"
#include "kernel/geometry/narrow_phase.h"

typedef struct sw_detector sw_detector;

/* Opens a connection for each thread, up to four. NULL if memory ran out. */
sw_detector *sw_detector_create(uint32_t threads);
void sw_detector_destroy(sw_detector *detector);

/* Takes in the models that the world has gained. False if memory ran out. */
bool sw_detector_learn(sw_detector *detector, const sw_world *world);

const sw_model_pieces *sw_detector_pieces(const sw_detector *detector, const sw_model *model);

/* Any thread may ask it. */
sw_closest_points sw_detector_closest_points(sw_detector *detector);

#endif
