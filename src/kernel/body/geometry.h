/* A model's compiled shape, in the model's frame. */
#ifndef SW_KERNEL_BODY_GEOMETRY_H
#define SW_KERNEL_BODY_GEOMETRY_H

#include <seaway/base.h>

typedef enum sw_collider_kind {
    SW_COLLIDER_BOX,      /* size: half extents */
    SW_COLLIDER_SPHERE,   /* size[0]: radius */
    SW_COLLIDER_CAPSULE,  /* along y; size[0]: radius, size[1]: half the straight part */
    SW_COLLIDER_CYLINDER, /* along y; size[0]: radius, size[1]: half the height */
    SW_COLLIDER_CONVEX    /* mesh */
} sw_collider_kind;

/* Those of a hull or a collider are closed, and wound anticlockwise as seen from outside. */
typedef struct sw_trimesh {
    float (*vertices)[3];
    uint32_t vertex_count;
    uint32_t (*triangles)[3];
    uint32_t triangle_count;
} sw_trimesh;

typedef struct sw_collider {
    sw_collider_kind kind;
    bool sensor; /* displaces and blocks nothing */
    float at[3];
    float rotation[4];
    float size[3];
    sw_trimesh mesh;
} sw_collider;

typedef enum sw_hull_kind {
    SW_HULL_NONE,  /* nothing displaces water */
    SW_HULL_MESH,  /* any shape */
    SW_HULL_BOX,   /* the mesh is exactly one box, for which there may be a faster way */
    SW_HULL_SPHERE /* the mesh stands for one sphere, likewise */
} sw_hull_kind;

/* What reducing a hull cost: the worst over a range of drafts and heels. */
typedef struct sw_reduction {
    uint32_t triangles; /* before it; 0 if the hull was not reduced */
    float volume_error; /* as a share of the displaced volume */
    float arm_error;    /* of the righting arm, in metres */
} sw_reduction;

typedef struct sw_geometry {
    sw_collider *colliders; /* at most SW_MAX_COLLIDERS */
    uint32_t collider_count;
    sw_hull_kind hull_kind;
    sw_trimesh hull;       /* the union of the solid shapes: at most SW_MAX_HULL_TRIANGLES */
    sw_collider primitive; /* the box or sphere, for those kinds of hull */
    /* Of the uniform solid: the hull, or the colliders where there is no hull. */
    double volume;
    double centroid[3];
    double inertia[6]; /* per kilogram, about the centroid: xx, yy, zz, xy, xz, yz */
    sw_reduction reduction;
} sw_geometry;

#endif
