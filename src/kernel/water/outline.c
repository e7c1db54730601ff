#include "kernel/water/outline.h"

#include <stdlib.h>
#include <string.h>

/* Twice the signed area of a triangle. */
static double turn(const double a[2], const double b[2], double x, double z)
{
    return (b[0] - a[0]) * (z - a[1]) - (b[1] - a[1]) * (x - a[0]);
}

static bool same_point(const double a[2], const double b[2])
{
    return a[0] == b[0] && a[1] == b[1];
}

sw_status sw_outline_measure(const sw_basin_def *def, double *area, sw_rect *rect, sw_error *error)
{
    if (def->outline_count < 3) {
        return sw_fail(error, SW_INVALID, "outline: needs at least 3 points");
    }
    double twice = 0.0;
    *rect = sw_rect_around(def->outline[0][0], def->outline[0][1], 0.0);
    for (uint32_t i = 0; i < def->outline_count; i++) {
        const double *point = def->outline[i];
        *rect = sw_rect_join(*rect, sw_rect_around(point[0], point[1], 0.0));
        twice += turn(def->outline[0], def->outline[i - (i > 0)], point[0], point[1]);
    }
    *area = 0.5 * fabs(twice);
    return SW_OK;
}

static uint32_t row_of(const sw_outline *outline, double z)
{
    return (uint32_t)(int32_t)sw_clamp((z - outline->top) * outline->rows_per_metre, 0.0,
                                       outline->last_row);
}

/* As many rows as keep each edge in a few of them on average. */
static double count_rows(const sw_basin_def *def, double height, double band)
{
    double travel = 0.0;
    for (uint32_t i = 0; i < def->outline_count; i++) {
        const double *next = def->outline[(i + 1) % def->outline_count];
        travel += fabs(next[1] - def->outline[i][1]) + 2.0 * band;
    }
    const double rows = floor(2.0 * def->outline_count * height / sw_max(travel, 1.0e-9));
    return def->outline_count <= 8 ? 1.0 : sw_clamp(rows, 1.0, def->outline_count);
}

static uint32_t copy_corners(const sw_basin_def *def, double (*corners)[2])
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < def->outline_count; i++) {
        if (count == 0 || !same_point(corners[count - 1], def->outline[i])) {
            memcpy(corners[count++], def->outline[i], sizeof *corners);
        }
    }
    count -= count > 1 && same_point(corners[0], corners[count - 1]);
    memcpy(corners[count], corners[0], sizeof *corners);
    return count;
}

static void edge_rows(const sw_outline *outline, uint32_t edge, double band, uint32_t rows[2])
{
    const double a = outline->corners[edge][1];
    const double b = outline->corners[edge + 1][1];
    rows[0] = row_of(outline, sw_min(a, b) - band);
    rows[1] = row_of(outline, sw_max(a, b) + band);
}

/* A counting sort. `starts` is zeroed. */
static void sort_edges(const sw_outline *outline, double band, uint32_t *starts, uint16_t *edges)
{
    uint32_t rows[2];
    for (uint32_t edge = 0; edge < outline->count; edge++) {
        edge_rows(outline, edge, band, rows);
        for (uint32_t row = rows[0]; row <= rows[1]; row++) {
            starts[row]++;
        }
    }
    for (uint32_t row = 0; row <= (uint32_t)outline->last_row; row++) {
        starts[row + 1] += starts[row];
    }
    for (uint32_t edge = outline->count; edge-- > 0;) {
        edge_rows(outline, edge, band, rows);
        for (uint32_t row = rows[0]; row <= rows[1]; row++) {
            edges[--starts[row]] = (uint16_t)edge;
        }
    }
}

static bool edges_meet(const double (*p)[2], const double (*q)[2])
{
    for (int axis = 0; axis < 2; axis++) {
        if (sw_max(p[0][axis], p[1][axis]) < sw_min(q[0][axis], q[1][axis]) ||
            sw_max(q[0][axis], q[1][axis]) < sw_min(p[0][axis], p[1][axis])) {
            return false;
        }
    }
    return turn(p[0], p[1], q[0][0], q[0][1]) * turn(p[0], p[1], q[1][0], q[1][1]) <= 0.0 &&
           turn(q[0], q[1], p[0][0], p[0][1]) * turn(q[0], q[1], p[1][0], p[1][1]) <= 0.0;
}

static sw_status check_simple(const sw_outline *outline, sw_error *error)
{
    for (uint32_t row = 0; row <= (uint32_t)outline->last_row; row++) {
        const uint16_t *end = outline->edges + outline->row_starts[row + 1];
        for (const uint16_t *a = outline->edges + outline->row_starts[row]; a < end; a++) {
            for (const uint16_t *b = a + 1; b < end; b++) {
                const uint32_t apart = (uint32_t)(*b - *a);
                const double(*p)[2] = outline->corners + *a;
                const double(*q)[2] = outline->corners + *b;
                if (apart > 1 && apart < outline->count - 1 && edges_meet(p, q)) {
                    return sw_fail(error, SW_INVALID,
                                   "outline: crosses itself: the edge from [%g, %g] to [%g, %g] "
                                   "meets the one from [%g, %g] to [%g, %g]; list the points in "
                                   "order around the shore",
                                   p[0][0], p[0][1], p[1][0], p[1][1], q[0][0], q[0][1], q[1][0],
                                   q[1][1]);
                }
            }
        }
    }
    return SW_OK;
}

sw_status sw_outline_build(const sw_basin_def *def, sw_rect rect, double band, sw_outline *outline,
                           sw_error *error)
{
    const double height = sw_max(rect.max[1] - rect.min[1], 1.0e-9);
    const double rows = count_rows(def, height, band);
    /* count_rows allows two entries an edge, and each edge may poke into two rows more. */
    const size_t entries = (rows > 1.0 ? 5 : 1) * (size_t)def->outline_count;
    const size_t corner_bytes = (def->outline_count + 1) * sizeof(double[2]);
    const size_t start_bytes = ((size_t)rows + 1) * sizeof(uint32_t);
    void *memory = calloc(1, corner_bytes + start_bytes + entries * sizeof(uint16_t));
    if (!memory) {
        return sw_fail_memory(error);
    }
    uint32_t *starts = (void *)((char *)memory + corner_bytes);
    uint16_t *edges = (void *)((char *)starts + start_bytes);
    const sw_outline built = {.corners = memory,
                              .row_starts = starts,
                              .edges = edges,
                              .top = rect.min[1],
                              .rows_per_metre = rows / height,
                              .last_row = rows - 1.0,
                              .count = copy_corners(def, memory)};
    sort_edges(&built, band, starts, edges);
    if (check_simple(&built, error) != SW_OK) {
        free(memory);
        return SW_INVALID;
    }
    *outline = built;
    return SW_OK;
}

void sw_outline_free(sw_outline *outline)
{
    free((void *)outline->corners);
}

static double nearest_square(const sw_outline *outline, double x, double z, double nearest)
{
    const uint32_t row = row_of(outline, z);
    for (uint32_t i = outline->row_starts[row]; i < outline->row_starts[row + 1]; i++) {
        const double *a = outline->corners[outline->edges[i]];
        const double *b = outline->corners[outline->edges[i] + 1];
        const double dx = b[0] - a[0];
        const double dz = b[1] - a[1];
        const double t =
            sw_clamp(((x - a[0]) * dx + (z - a[1]) * dz) / (dx * dx + dz * dz), 0.0, 1.0);
        const double off_x = x - a[0] - t * dx;
        const double off_z = z - a[1] - t * dz;
        nearest = sw_min(off_x * off_x + off_z * off_z, nearest);
    }
    return nearest;
}

bool sw_outline_holds(const sw_outline *outline, double x, double z)
{
    const uint32_t row = row_of(outline, z);
    bool inside = false;
    bool in_line = false;
    for (uint32_t i = outline->row_starts[row]; i < outline->row_starts[row + 1]; i++) {
        const double *a = outline->corners[outline->edges[i]];
        const double *b = outline->corners[outline->edges[i] + 1];
        const double side = turn(a, b, x, z);
        const int from = a[1] > z;
        const int to = b[1] > z;
        inside ^= (from ^ to) & (to ^ (side < 0.0));
        in_line |= side == 0.0;
    }
    return in_line && !inside ? nearest_square(outline, x, z, 1.0) < 1.0e-18 : inside;
}

double sw_outline_inset(const sw_outline *outline, double x, double z, double band)
{
    const double square = nearest_square(outline, x, z, band * band);
    return square < band * band ? sqrt(square) : band;
}
