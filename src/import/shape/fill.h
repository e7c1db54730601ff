/* Spanning rings of vertices with triangles: a file's polygons, and a mesh's holes. */
#ifndef SW_IMPORT_SHAPE_FILL_H
#define SW_IMPORT_SHAPE_FILL_H

#include "content/shape/mesh.h"
#include "kernel/sort.h"

/* Adds the count - 2 triangles of least area, which for a flat ring, convex or not, are its
 * inside. Overwrites `ring`. */
void sw_mesh_fill_ring(sw_mesh *mesh, uint32_t *ring, size_t count);

/* Edges of one triangle, known by where they are, so that they can be found in a mesh's parts. */
typedef sw_sorter sw_open_edges;

void sw_mesh_find_open_edges(sw_mesh *mesh, sw_open_edges *open);

typedef struct sw_holes {
    uint32_t count, edges;
    double area;
} sw_holes;

/* Closes the mesh by filling each loop of unbalanced edges. Measures those that run along one of
 * `open`, as against the seams where a part was cut from its mesh. */
sw_holes sw_mesh_fill_holes(sw_mesh *mesh, const sw_open_edges *open);

#endif
