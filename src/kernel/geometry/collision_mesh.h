/* The triangles that a model's `mesh` shapes collide as, in the model's frame. They are two-sided,
 * so their winding does not matter and they need not be closed. */
#ifndef SW_KERNEL_GEOMETRY_COLLISION_MESH_H
#define SW_KERNEL_GEOMETRY_COLLISION_MESH_H

#include "kernel/body/geometry.h"

#define SW_NO_VERTEX UINT32_MAX

typedef struct sw_mesh_triangle {
    uint32_t corners[3];
    /* The far corner of the triangle across the edge from corner i to the next; SW_NO_VERTEX
     * unless exactly two triangles share that edge. */
    uint32_t wings[3];
} sw_mesh_triangle;

/* A box of the bounding volume hierarchy. The root is node 0. */
typedef struct sw_mesh_node {
    float min[3], max[3];
    uint32_t first; /* a leaf's first triangle, or else the first of two adjacent children */
    uint32_t count; /* of a leaf's triangles; 0 for a node with children */
} sw_mesh_node;

#define SW_MAX_BVH_DEPTH 48 /* no leaf lies deeper */

typedef struct sw_collision_mesh {
    float (*vertices)[3];
    sw_mesh_triangle *triangles; /* none is without area */
    sw_mesh_node *nodes;
    uint32_t vertex_count, triangle_count, node_count;
    uint32_t replaced; /* bit i: the model's collider i is a convex stand-in for these triangles */
} sw_collision_mesh;

/* Builds from finite vertices and triangles that index them. Equal vertices are welded, and
 * triangles that repeat another or have no area are dropped; it is an error if none is left. */
sw_status sw_collision_mesh_create(const sw_trimesh *source, uint32_t replaced,
                                   sw_collision_mesh **mesh, sw_error *error);
void sw_collision_mesh_destroy(sw_collision_mesh *mesh);

/* The same a little at a time, for a caller that must not stall. It borrows the source. NULL if
 * memory ran out. */
typedef struct sw_mesh_builder sw_mesh_builder;
sw_mesh_builder *sw_mesh_builder_create(const sw_trimesh *source, uint32_t replaced);
void sw_mesh_builder_destroy(sw_mesh_builder *builder);

/* Visits about `work` vertices or triangles. `*mesh` is NULL until it is done. After that or a
 * failure, only destroy the builder. */
sw_status sw_mesh_builder_run(sw_mesh_builder *builder, size_t work, sw_collision_mesh **mesh,
                              sw_error *error);

/* mesh_bvh.c: fills the nodes of a mesh that has a triangle or more, and puts its triangles in the
 * order of the leaves. Each run takes what it does from `*work`, and gives whether all is done. */
typedef struct sw_bvh_builder sw_bvh_builder;
sw_bvh_builder *sw_bvh_builder_create(sw_collision_mesh *mesh);
bool sw_bvh_builder_run(sw_bvh_builder *builder, size_t *work);
void sw_bvh_builder_destroy(sw_bvh_builder *builder);

#endif
