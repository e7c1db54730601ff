/* Convex decomposition: the pieces that stand in for a mesh in collisions. */
#ifndef SW_IMPORT_SHAPE_PIECES_H
#define SW_IMPORT_SHAPE_PIECES_H

#include "content/shape/mesh.h"
#include "kernel/bounds.h"

/* The convex hull of what a closed mesh has within a box. */
typedef struct sw_convex_piece {
    sw_mesh *mesh;  /* which fails if memory runs out for any of its pieces */
    uint32_t shape; /* for the caller */
    double min[3], max[3];
    double volume; /* of the hull */
    double waste;  /* the part of that which the mesh does not fill */
    double tolerated_waste;
} sw_convex_piece;

/* Starts zeroed. */
typedef struct sw_convex_pieces {
    sw_convex_piece items[SW_MAX_COLLIDERS];
    uint32_t count;
} sw_convex_pieces;

/* Adds a whole mesh, which it borrows, as one piece. */
void sw_pieces_add(sw_convex_pieces *pieces, sw_mesh *mesh, uint32_t shape);

/* Splits the most wasteful piece again and again, until all fit closely or there are `limit`. */
void sw_pieces_refine(sw_convex_pieces *pieces, uint32_t limit);

/* A piece's hull, simplified for a collider. */
sw_mesh sw_piece_hull(const sw_convex_piece *piece);

#endif
