/* Floating bodies in Jolt, on one thread. scripts/jolt-peer builds this as a shared object of its
 * own, so that nothing else needs Jolt or a C++ compiler. */
#ifndef SW_BENCH_JOLT_PEER_H
#define SW_BENCH_JOLT_PEER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct peer_box {
    float at[3];
    float size[3];
} peer_box;

/* The convex hull of the points, or with none a box. Either fills `size` about its origin. */
typedef struct peer_shape {
    float size[3];
    const float (*points)[3];
    size_t point_count;
} peer_shape;

/* The plane that one body floats on, and the water's velocity there. */
typedef struct peer_water {
    float height;
    float normal[3];
    float velocity[3];
} peer_water;

typedef struct peer_scene peer_scene;

typedef struct peer_api {
    /* A body at each x, y, z of `places`, half as dense as the water. Walls are static. */
    peer_scene *(*create)(const peer_shape *shape, const float *places, size_t count,
                          const peer_box *walls, size_t wall_count);
    void (*destroy)(peer_scene *scene);
    void (*columns)(const peer_scene *scene, double *xz);
    /* One sixtieth of a second. Returns 0 unless Jolt ran out of room for contacts. */
    int (*step)(peer_scene *scene, const peer_water *waters);
    double (*mean_height)(const peer_scene *scene);
    /* Counts the bodies that touch in the steps between the two calls, which it slows. */
    void (*start_counting)(peer_scene *scene);
    size_t (*stop_counting)(peer_scene *scene);
} peer_api;

extern const peer_api jolt_peer;

#ifdef __cplusplus
}
#endif

#endif
