/* Contact manifolds: up to four points that share a normal. Of two shapes, the normal points from
 * the second to the first, and the points lie on the first. */
#ifndef SW_KERNEL_GEOMETRY_MANIFOLD_H
#define SW_KERNEL_GEOMETRY_MANIFOLD_H

#include "kernel/geometry/support.h"

#define SW_MANIFOLD_POINTS 4
#define SW_MAX_MANIFOLDS 8 /* between two bodies */

/* Metres by which a shape may dip under a surface and still glide over the seams in it. */
#define SW_SEAM_DEPTH 0.002

/* Metres. A narrower gap counts as closed. Asking a pile to close every such gap would set its
 * contacts against each other, and keep it swaying. */
#define SW_CLOSED_GAP 0.0002

typedef struct sw_contact_point {
    sw_v3 at;
    double gap; /* along the normal; negative where the shapes overlap */
} sw_contact_point;

typedef struct sw_manifold {
    sw_v3 normal;
    uint32_t count;
    sw_contact_point points[SW_MANIFOLD_POINTS]; /* the deepest first */
} sw_manifold;

/* Where two features, seen along the normal, overlap and are within `reach` of each other. Gives
 * the least gap in the overlap, which is infinite if there is none. */
double sw_manifold_clip(const sw_feature *first, const sw_feature *second, sw_v3 normal,
                        double reach, sw_manifold *manifold);

/* Adds a point, in place of the one that matters least if there is no room. */
void sw_manifold_add(sw_manifold *manifold, sw_contact_point point);

/* Manifolds with nearly the same normal, merged. */
typedef struct sw_manifold_group {
    sw_v3 normal; /* of its deepest point */
    double gap;
    uint32_t count;
    bool merged; /* so its points are in no order */
    sw_contact_point points[6 * SW_MANIFOLD_POINTS];
} sw_manifold_group;

/* The manifolds between two bodies. */
typedef struct sw_manifold_set {
    sw_manifold_group groups[SW_MAX_MANIFOLDS];
    uint32_t count;
    uint32_t cut; /* manifolds that were left out because deeper ones filled the set */
} sw_manifold_set;

void sw_manifold_set_add(sw_manifold_set *set, const sw_manifold *manifold);

/* Leaves a group with the points of one manifold, the deepest first. */
const sw_manifold_group *sw_manifold_set_reduce(sw_manifold_set *set, uint32_t index);

/* The points of two segments that are nearest each other. A segment may have no length. */
void sw_segments_nearest(const sw_v3 first[2], const sw_v3 second[2], sw_v3 nearest[2]);

#endif
