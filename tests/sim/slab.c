#include "tests/sim/slab.h"

#include <stdio.h>

#include "kernel/vec.h"
#include "tests/support/test.h"

enum { UPPER, LOWER };

static double grid_line(const slab *shape, int i)
{
    return shape->half * (2.0 * i / shape->cells - 1.0);
}

static double vertex_height(const slab *shape, int i, int k)
{
    return shape->top ? shape->top(grid_line(shape, i), grid_line(shape, k)) : 0.0;
}

static int vertex_number(const slab *shape, int face, int i, int k)
{
    const int side = shape->cells + 1;
    return 1 + (face * side + i) * side + k;
}

/* Two triangles that share the diagonal from a to c. */
static void write_quad(FILE *file, int a, int b, int c, int d)
{
    fprintf(file, "f %d %d %d\nf %d %d %d\n", a, b, c, a, c, d);
}

/* The strip of the rim from one vertex of the grid to its neighbour. */
static void write_rim(FILE *file, const slab *shape, int i, int k, int next_i, int next_k)
{
    write_quad(file, vertex_number(shape, UPPER, i, k), vertex_number(shape, UPPER, next_i, next_k),
               vertex_number(shape, LOWER, next_i, next_k), vertex_number(shape, LOWER, i, k));
}

void write_slab(const char *name, const slab *shape)
{
    const int n = shape->cells;
    FILE *file = fopen(test_scratch_path(name), "w");
    REQUIRE(file, "cannot write %s", name);
    for (int face = UPPER; face <= LOWER; face++) {
        for (int i = 0; i <= n; i++) {
            for (int k = 0; k <= n; k++) {
                fprintf(file, "v %.6f %.6f %.6f\n", grid_line(shape, i),
                        vertex_height(shape, i, k) - face * SLAB_THICKNESS, grid_line(shape, k));
            }
        }
    }
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < n; k++) {
            const int a = vertex_number(shape, UPPER, i, k);
            const int b = vertex_number(shape, LOWER, i, k);
            write_quad(file, a, a + 1, a + n + 2, a + n + 1);
            write_quad(file, b, b + n + 1, b + n + 2, b + 1);
        }
        write_rim(file, shape, i, 0, i + 1, 0);
        write_rim(file, shape, n, i, n, i + 1);
        write_rim(file, shape, i + 1, n, i, n);
        write_rim(file, shape, 0, i + 1, 0, i);
    }
    REQUIRE(fclose(file) == 0, "cannot write %s", name);
}

double slab_height(const slab *shape, double x, double z)
{
    const double per_metre = shape->cells / (2.0 * shape->half);
    const double along_x = (x + shape->half) * per_metre;
    const double along_z = (z + shape->half) * per_metre;
    const int i = (int)sw_clamp(along_x, 0.0, shape->cells - 1.0);
    const int k = (int)sw_clamp(along_z, 0.0, shape->cells - 1.0);
    const double u = along_x - i;
    const double v = along_z - k;
    const double first = vertex_height(shape, i, k);
    const double side = u > v ? vertex_height(shape, i + 1, k) : vertex_height(shape, i, k + 1);
    const double last = vertex_height(shape, i + 1, k + 1);
    return first + fmax(u, v) * (side - first) + fmin(u, v) * (last - side);
}
