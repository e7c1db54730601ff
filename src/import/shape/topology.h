/* How a mesh's triangles meet. Side 3 t + k runs from corner k of triangle t to the next corner,
 * and an edge is all the sides between two vertices. */
#ifndef SW_IMPORT_SHAPE_TOPOLOGY_H
#define SW_IMPORT_SHAPE_TOPOLOGY_H

#include "content/shape/mesh.h"

typedef struct sw_side {
    uint32_t next; /* on the same edge, in a ring */
    /* These are 0 on all but the edge's first side. */
    uint32_t uses;
    int32_t balance; /* sides that run its way, less those that run against it */
} sw_side;

static inline uint32_t sw_side_from(const sw_mesh *mesh, uint32_t side)
{
    return mesh->triangles[side / 3][side % 3];
}

static inline uint32_t sw_side_to(const sw_mesh *mesh, uint32_t side)
{
    return mesh->triangles[side / 3][(side + 1) % 3];
}

/* Every side, in `arena`; NULL if the mesh has failed, or does now. */
sw_side *sw_mesh_sides(sw_mesh *mesh, sw_arena *arena);

typedef struct sw_edge_counts {
    uint32_t boundary;     /* edges of one triangle */
    uint32_t non_manifold; /* edges of more than two */
    uint32_t unbalanced;   /* edges that keep the mesh from being closed as it is wound */
} sw_edge_counts;

sw_edge_counts sw_mesh_count_edges(sw_mesh *mesh);

typedef enum sw_part_kind {
    SW_PART_CONNECTED, /* joined by any edge */
    SW_PART_PATCH      /* joined by edges of just two triangles, and wound to agree */
} sw_part_kind;

typedef struct sw_part_search {
    sw_mesh part; /* a copy of the current one, which the caller may change or take */
    sw_mesh *mesh;
    sw_part_kind kind;
    sw_arena scratch;
    const sw_side *sides;
    int8_t *facing;    /* of each triangle: 1 as it is, -1 turned over, 0 not reached */
    uint32_t *members; /* the triangles of the current part */
    uint32_t *numbers; /* 1 + each vertex's index in the current part, or 0 */
    uint32_t seed;     /* all triangles before it have been reached */
} sw_part_search;

/* Call sw_next_part until it gives false, which frees the search. If a part fails, so does `mesh`.
 */
sw_part_search sw_mesh_parts(sw_mesh *mesh, sw_part_kind kind);
bool sw_next_part(sw_part_search *search);

/* Leaves one of each set of triangles on the same three vertices. With `cancel`, none is left
 * where as many face one way as the other. */
void sw_mesh_drop_duplicates(sw_mesh *mesh, bool cancel);

#endif
