/* The water around a large hull, sampled on a level grid that follows its heading. */
#ifndef SW_KERNEL_BODY_GRID_H
#define SW_KERNEL_BODY_GRID_H

#include "kernel/body/cover.h"
#include "kernel/body/group.h"

/* The lanes of a node's two vectors. At height y the pressure is that of HEAD + SLOPE y + BEND y^2
 * metres of water. TILT_X and TILT_Z are half the surface's slope, and TILT their product with the
 * node's place: blending each node's half-tangent, rather than its height, reproduces a parabola
 * exactly. */
enum {
    SW_NODE_HEIGHT,
    SW_NODE_HEAD,
    SW_NODE_SLOPE,
    SW_NODE_BEND,
    SW_NODE_SINK,
    SW_NODE_TILT_X,
    SW_NODE_TILT_Z,
    SW_NODE_TILT
};
enum { SW_NODE_FLOW = 0, SW_NODE_ACCELERATION = 3 };

/* Nodes lie in the middles of cells. Heights are above the centre of mass, and vectors are in the
 * principal frame. */
typedef struct sw_surface_grid {
    sw_f8 surface[SW_MAX_GRID_NODES];
    sw_f8 motion[SW_MAX_GRID_NODES];
    uint32_t cells[2];
    sw_vec8 axes[2]; /* a point's grid coordinate is its product with one, plus `origin` */
    float origin[2];
    sw_vec8 world_x, world_z;
    float density;     /* per kilogram of the body */
    float mean_height; /* of the surface */
    float mean_flow[3];
    sw_v3 mean_normal;
    bool at_edge;   /* the hull may reach past the edge of its water */
    sw_cover cover; /* if so */
} sw_surface_grid;

/* A hull's vertical measures as it now lies, from the centre of mass. */
typedef struct sw_stance {
    float middle, half_height; /* of its box */
    float centroid;
    float thickness; /* its volume over its outline seen from above */
} sw_stance;

/* False where no water is under the hull. */
bool SW_SIMD(sw_surface_grid_sample)(sw_surface_grid *grid, sw_group *group, int lane,
                                     const sw_stance *lie);

/* The first of the four nodes around each point, and how far the point lies towards the others. */
SW_INLINE sw_i8 sw_surface_grid_locate(const sw_surface_grid *grid, sw_vec8 points, sw_f8 within[2])
{
    sw_i8 cell[2];
    SW_UNROLLED
    for (int axis = 0; axis < 2; axis++) {
        const sw_f8 at = sw_vec8_dot(grid->axes[axis], points) + grid->origin[axis];
        cell[axis] =
            __builtin_convertvector(sw_f8_within(at, 0.0F, (float)(grid->cells[axis] - 2)), sw_i8);
        within[axis] = at - __builtin_convertvector(cell[axis], sw_f8);
    }
    return cell[1] * (int32_t)grid->cells[0] + cell[0];
}

/* Interpolates `nodes` at eight points; values[k] then holds lane k of the nodes. */
SW_INLINE void sw_surface_grid_read(const sw_surface_grid *grid, const sw_f8 *nodes, sw_vec8 points,
                                    sw_f8 values[SW_LANES])
{
    sw_f8 within[2];
    const sw_i8 first = sw_surface_grid_locate(grid, points, within);
    SW_UNROLLED
    for (int lane = 0; lane < SW_LANES; lane++) {
        const sw_f8 *row = &nodes[first[lane]];
        const sw_f8 *next_row = row + grid->cells[0];
        const sw_f8 near = row[0] + (row[1] - row[0]) * within[0][lane];
        const sw_f8 far = next_row[0] + (next_row[1] - next_row[0]) * within[0][lane];
        values[lane] = near + (far - near) * within[1][lane];
    }
    sw_f8_transpose(values);
}

#endif
