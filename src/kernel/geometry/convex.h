/* A model's colliders as convex shapes with faces, in the model's frame. */
#ifndef SW_KERNEL_GEOMETRY_CONVEX_H
#define SW_KERNEL_GEOMETRY_CONVEX_H

#include "kernel/body/geometry.h"
#include "kernel/geometry/frame.h"

#define SW_MAX_FACE_CORNERS 24
#define SW_NO_FACE UINT16_MAX

typedef enum sw_convex_kind {
    SW_CONVEX_POLYHEDRON,
    SW_CONVEX_ROUND, /* a sphere or a capsule: all within `radius` of a segment */
    SW_CONVEX_CYLINDER
} sw_convex_kind;

typedef struct sw_face {
    sw_v3 normal;
    double offset;                         /* of its plane along the normal */
    uint16_t corners[SW_MAX_FACE_CORNERS]; /* anticlockwise, as seen from outside */
    uint16_t count;
    bool sharp; /* every neighbour falls away from it steeply */
} sw_face;

typedef struct sw_vertex {
    sw_v3 at;
    sw_v3 inner;                     /* the same corner of the shape shrunk by `inset` */
    uint32_t first_face, face_count; /* in `vertex_faces` */
} sw_vertex;

typedef struct sw_convex {
    sw_convex_kind kind;
    sw_v3 centre;
    sw_v3 min, max;
    double extent;    /* the radius of a sphere about the centre that holds it */
    double thickness; /* and of one that it holds */
    /* Closest-point queries take the shape this much smaller, so that shapes which touch are still
     * apart for them. That is fast and keeps their answers precise. */
    double inset;
    sw_v3 axis; /* of a round shape or a cylinder */
    double half_length, radius;
    sw_vertex *vertices;
    sw_face *faces;
    uint16_t *vertex_faces;
    uint32_t vertex_count, face_count;
} sw_convex;

/* False if memory ran out. Free the shape even then. */
bool sw_convex_build(const sw_collider *collider, sw_convex *convex);
void sw_convex_free(sw_convex *convex);

#endif
