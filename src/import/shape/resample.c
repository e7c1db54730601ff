/* Winding numbers on a fine grid give each coarse cell the share of it that is filled. The surface
 * at half full is drawn as a surface net (Gibson, 1998), which is always closed. */
#include "import/shape/resample.h"

#include "content/shape/measure.h"
#include "import/shape/reduce.h"

enum {
    SAMPLES_A_CELL = 3, /* along each axis */
    FULL = SAMPLES_A_CELL * SAMPLES_A_CELL * SAMPLES_A_CELL,
    SAMPLES = SW_RESAMPLED_CELLS * SAMPLES_A_CELL,
    SIDE = SW_RESAMPLED_CELLS + 2, /* with an empty border */
    CELLS = SIDE * SIDE * SIDE,
    MAX_COLUMN_TESTS = 60000000
};

static const int strides[3] = {1, SIDE, (SIDE * SIDE)};

typedef struct sampler {
    /* By z, x and y: the change in winding number on the way down to each sample. */
    int16_t steps[SAMPLES][SAMPLES][SAMPLES + 1];
    uint8_t filled[CELLS];
    uint32_t vertices[CELLS]; /* of the net, between a cell's centre and the seven after it */
    uint64_t column_tests;
} sampler;

static sw_v3 times(sw_v3 a, sw_v3 b)
{
    return (sw_v3){a.x * b.x, a.y * b.y, a.z * b.z};
}

/* The corners are in samples, and sample i is at i + 0.5. */
static void cross_columns(sampler *self, const sw_v3 corners[3])
{
    const sw_v3 low = sw_v3_min(corners[0], sw_v3_min(corners[1], corners[2]));
    const sw_v3 high = sw_v3_max(corners[0], sw_v3_max(corners[1], corners[2]));
    for (int z = (int)low.z; z + 0.5 <= high.z; z++) {
        for (int x = (int)low.x; x + 0.5 <= high.x; x++) {
            double y;
            const int facing = sw_triangle_over(corners, (sw_v3){x + 0.5, 0.0, z + 0.5}, &y);
            int16_t *step = &self->steps[z][x][(int)sw_clamp(y + 0.5, 0, SAMPLES)];
            *step = (int16_t)(*step + facing);
            self->column_tests++;
        }
    }
}

/* Returns how many samples are inside. */
static double fill_cells(sampler *self)
{
    double inside = 0.0;
    for (int z = 0; z < SAMPLES; z++) {
        for (int x = 0; x < SAMPLES; x++) {
            uint8_t *column = &self->filled[(1 + z / SAMPLES_A_CELL) * strides[2] + strides[1] + 1 +
                                            x / SAMPLES_A_CELL];
            for (int y = SAMPLES - 1, winding = 0; y >= 0; y--) {
                winding += self->steps[z][x][y + 1];
                if (winding > 0) {
                    column[y / SAMPLES_A_CELL * strides[1]]++;
                    inside++;
                }
            }
        }
    }
    return inside;
}

static double excess(const sampler *self, int cell)
{
    return self->filled[cell] - FULL / 2.0;
}

/* At the mean of the surface's crossings on the twelve edges between eight centres. */
static void place_vertex(sampler *self, int cell, sw_mesh *net)
{
    const int x = cell % SIDE, y = cell / SIDE % SIDE, z = cell / strides[2];
    double sum[3] = {0}, count = 0.0;
    for (int edge = 0; edge < 12 && x + 1 < SIDE && y + 1 < SIDE && z + 1 < SIDE; edge++) {
        const int axis = edge / 4, u = (axis + 1) % 3, v = (axis + 2) % 3;
        const int along_u = edge & 1, along_v = edge >> 1 & 1;
        const int from = cell + along_u * strides[u] + along_v * strides[v];
        const double a = excess(self, from), b = excess(self, from + strides[axis]);
        if (a * b < 0.0) {
            sum[axis] += a / (a - b);
            sum[u] += along_u;
            sum[v] += along_v;
            count++;
        }
    }
    if (count > 0.0) {
        const sw_v3 centre = {x - 0.5, y - 0.5, z - 0.5};
        self->vertices[cell] =
            sw_mesh_add_vertex(net, sw_v3_along(centre, sw_v3_load(sum), 1.0 / count));
    }
}

static void join_vertices(const sampler *self, int cell, int axis, sw_mesh *net)
{
    const int next = cell + strides[axis];
    if (next < CELLS && excess(self, cell) * excess(self, next) < 0.0) {
        const bool leaving = excess(self, cell) > 0.0;
        const int u = strides[(axis + (leaving ? 1 : 2)) % 3];
        const int v = strides[(axis + (leaving ? 2 : 1)) % 3];
        const uint32_t *at = &self->vertices[cell];
        sw_mesh_add_triangle(net, at[0], at[-u], at[-u - v]);
        sw_mesh_add_triangle(net, at[0], at[-u - v], at[-v]);
    }
}

static sw_status resample(sampler *self, sw_mesh *mesh, sw_error *error)
{
    const sw_extent extent = sw_mesh_extent(mesh);
    const sw_v3 size = sw_v3_sub(extent.max, extent.min);
    const sw_v3 scale = {SAMPLES / size.x, SAMPLES / size.y, SAMPLES / size.z};
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        sw_v3 corners[3];
        for (size_t k = 0; k < 3; k++) {
            corners[k] = times(sw_v3_sub(sw_mesh_corner(mesh, t, k), extent.min), scale);
        }
        cross_columns(self, corners);
        if (self->column_tests > MAX_COLUMN_TESTS) {
            return sw_fail(error, SW_LIMIT,
                           "the surface crosses itself too often to have an inside; check its "
                           "faces, or use `convex_around` or `box_around`");
        }
    }
    const double volume = fill_cells(self) / (scale.x * scale.y * scale.z);

    sw_mesh_free(mesh);
    for (int cell = 0; cell < CELLS; cell++) {
        place_vertex(self, cell, mesh);
    }
    for (int i = 0; i < 3 * CELLS; i++) {
        join_vertices(self, i / 3, i % 3, mesh);
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        mesh->vertices[v] =
            sw_v3_along(extent.min, times(mesh->vertices[v], size), 1.0 / SW_RESAMPLED_CELLS);
    }
    SW_TRY(sw_mesh_status(mesh, error));
    return sw_mesh_restore_volume(mesh, volume, error);
}

sw_status sw_mesh_resample(sw_mesh *mesh, sw_error *error)
{
    sw_arena scratch = {0};
    sampler *self = sw_arena_alloc(&scratch, 1, sizeof *self);
    const sw_status status = self ? resample(self, mesh, error) : sw_fail_memory(error);
    sw_arena_free(&scratch);
    return status;
}
