/* A body's motion at a few ticks around the render time, and between them. */
#ifndef SW_CLIENT_REPLICA_PATH_H
#define SW_CLIENT_REPLICA_PATH_H

#include "kernel/body/model.h"
#include "kernel/geometry/frame.h"

#define SW_PATH_POINTS 8

typedef struct sw_path_knot {
    uint64_t tick;
    double position[3];
    float rotation[4];
    float velocity[3], spin[3];
    sw_body_id carrier;
    float deck_position[3], deck_rotation[4];
    bool jumped; /* here, so nothing lies between this point and the one before */
} sw_path_knot;

/* Starts zeroed. */
typedef struct sw_path {
    uint32_t first, count;
    sw_path_knot points[SW_PATH_POINTS]; /* a ring, in order of tick */
} sw_path;

const sw_path_knot *sw_path_point(const sw_path *path, uint32_t index);

/* Of a path that is not empty. */
uint64_t sw_path_last_tick(const sw_path *path);

/* Replaces the points from `tick` on. A full path keeps the one that `render` stands on. */
void sw_path_add(sw_path *path, uint64_t tick, const sw_body_state *state, bool jumped,
                 double render);

/* Sets the pose, velocities and place on a deck, and leaves the rest. The path is not empty. */
void sw_path_sample(const sw_path *path, const sw_model *model, double tick, uint32_t tick_rate,
                    sw_body_state *state);

#endif
