/* A convex shape against a surface of triangles: a mesh or the terrain. The shape is the first of
 * each manifold, and everything is in the surface's space. */
#ifndef SW_KERNEL_GEOMETRY_SURFACE_H
#define SW_KERNEL_GEOMETRY_SURFACE_H

#include "kernel/geometry/collision_mesh.h"
#include "kernel/geometry/manifold.h"
#include "kernel/water/terrain.h"

#define SW_MAX_EDGE_CONTACTS 12
#define SW_MAX_DOUBTFUL_FACES 8

/* A triangle that would push a shape much further than the two overlap. */
typedef struct sw_doubtful_face {
    sw_v3 corners[3];
    sw_contact_point overlap; /* where they do, and by how much */
    sw_manifold manifold;
} sw_doubtful_face;

typedef struct sw_surface_query {
    sw_placed placed;
    double reach; /* points with a wider gap are left out */
    sw_v3 travel; /* of the shape, while the manifolds are in use */
    /* The caller sets how far to look. The query lowers that to a distance that no triangle is
     * nearer than. */
    double clearance;
    sw_manifold_set *manifolds; /* to add to */

    /* The rest is the query's own. */
    sw_v3 centre, min, max;
    sw_manifold edge_contacts[SW_MAX_EDGE_CONTACTS]; /* the deepest first */
    sw_doubtful_face doubtful_faces[SW_MAX_DOUBTFUL_FACES];
    uint32_t edge_contact_count, doubtful_face_count;
} sw_surface_query;

void sw_collide_mesh(sw_surface_query *query, const sw_collision_mesh *mesh);

/* A shape that is sunk in the terrain gets manifolds that lift it out. */
void sw_collide_terrain(sw_surface_query *query, const sw_terrain *terrain);

/* All that lies behind a plane is solid. */
void sw_collide_plane(sw_surface_query *query, sw_v3 origin, sw_v3 normal);

#endif
