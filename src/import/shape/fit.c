/* Damped Gauss-Newton. The unknowns are the vertices' moves along their normals; the residuals are
 * the volume and its three moments below each of a set of waterplanes. */
#include "import/shape/fit.h"

#include <string.h>

#include "content/shape/measure.h"
#include "import/shape/reduce.h"
#include "kernel/dmath.h"

enum {
    UPRIGHT_DRAFTS = 9,
    TILTS = 6,
    TILTED_DRAFTS = 3,
    PLANES = 1 + UPRIGHT_DRAFTS + 2 * TILTS * TILTED_DRAFTS,
    ROWS = 4 * PLANES,
    STEPS = 12
};

/* A sum of squared residuals: about one part in 100,000 for each. */
#define CLOSE_ENOUGH 2e-8

typedef struct goal {
    sw_plane plane;
    double weight;
    sw_immersion wanted;
} goal;

typedef struct fitter {
    sw_mesh *hull;
    sw_v3 centre, per_size; /* moments are taken about it, in shares of the hull's extent */
    goal goals[PLANES];
    double damping; /* as a share of the mean of J J^T's diagonal */
    double residuals[ROWS];
    double gram[ROWS][ROWS];
    sw_v3 *moves;     /* for each vertex, what one unit of its unknown does */
    sw_v3 *kept;      /* the vertices before a step */
    double *jacobian; /* ROWS by the vertex count */
} fitter;

/* Straight up in the frame of a hull that is heeled about a level axis. */
static sw_v3 tilted_up(sw_v3 axis, double degrees)
{
    const sw_v3 up = {0, 1, 0};
    return sw_v3_along(sw_v3_scale(up, sw_cos_turns(degrees / 360.0)), sw_v3_cross(up, axis),
                       sw_sin_turns(degrees / 360.0));
}

static void set_goals(fitter *self, const sw_mesh *original)
{
    static const double tilts[TILTS] = {-70, -40, -15, 15, 40, 70};
    const sw_mesh *hull = self->hull;
    const double volume = sw_mesh_solid(hull).volume;
    const sw_extent extent = sw_mesh_extent(hull);
    const sw_v3 size = sw_v3_sub(extent.max, extent.min), up = {0, 1, 0};
    self->centre = sw_extent_centre(extent);
    self->per_size = (sw_v3){1.0 / size.x, 1.0 / size.y, 1.0 / size.z};

    goal *next = self->goals;
    *next++ = (goal){.plane = {up, extent.max.y + size.y}, .weight = 10.0 / volume};
    for (int i = 0; i < UPRIGHT_DRAFTS; i++) {
        const double share = (i + 0.5) / UPRIGHT_DRAFTS;
        *next++ = (goal){.plane = sw_mesh_waterplane(hull, up, share * volume),
                         .weight = 2.0 / (sqrt(share) * volume)};
    }
    for (int i = 0; i < 2 * TILTS * TILTED_DRAFTS; i++) {
        const sw_v3 axis = i % 2 ? (sw_v3){1, 0, 0} : (sw_v3){0, 0, 1};
        const int draft = i / (2 * TILTS);
        const double share = (draft + 0.5) / TILTED_DRAFTS;
        const sw_v3 tilted = tilted_up(axis, tilts[i / 2 % TILTS]);
        *next++ = (goal){.plane = sw_mesh_waterplane(hull, tilted, share * volume),
                         .weight = 1.0 / (sqrt(share) * volume)};
    }
    for (int i = 0; i < PLANES; i++) {
        self->goals[i].wanted = sw_mesh_immerse(original, self->goals[i].plane);
    }
}

static void to_rows(const fitter *self, double weight, double volume, sw_v3 moment, double rows[4])
{
    const sw_v3 about = sw_v3_scale(sw_v3_along(moment, self->centre, -volume), 4.0 * weight);
    rows[0] = weight * volume;
    rows[1] = about.x * self->per_size.x;
    rows[2] = about.y * self->per_size.y;
    rows[3] = about.z * self->per_size.z;
}

/* Returns the sum of their squares. */
static double find_residuals(fitter *self)
{
    for (size_t i = 0; i < PLANES; i++) {
        const goal *aim = &self->goals[i];
        const sw_immersion wet = sw_mesh_immerse(self->hull, aim->plane);
        to_rows(self, aim->weight, aim->wanted.volume - wet.volume,
                sw_v3_sub(aim->wanted.moment, wet.moment), &self->residuals[4 * i]);
    }
    double sum = 0.0;
    for (int i = 0; i < ROWS; i++) {
        sum += self->residuals[i] * self->residuals[i];
    }
    return sum;
}

/* Scaled so that the least solution moves the surface least, however fine the mesh is there. */
static void find_moves(fitter *self)
{
    const sw_mesh *hull = self->hull;
    const double floor_area = sw_mesh_solid(hull).area / hull->vertex_count;
    memset(self->moves, 0, hull->vertex_count * sizeof *self->moves);
    for (uint32_t s = 0; s < 3 * hull->triangle_count; s++) {
        sw_v3 *move = &self->moves[hull->triangles[s / 3][s % 3]];
        *move = sw_v3_add(*move, sw_mesh_normal(hull, s / 3));
    }
    for (uint32_t v = 0; v < hull->vertex_count; v++) {
        const double area = sw_v3_length(self->moves[v]) + floor_area;
        self->moves[v] = sw_v3_scale(self->moves[v], 1.0 / (area * sqrt(area)));
    }
}

/* A corner's move sweeps a wedge over the wet part of its triangle; one sample stands for it. */
static void add_wet_part(fitter *self, size_t plane, uint32_t triangle, const sw_v3 corners[3],
                         sw_v3 middle, sw_v3 area)
{
    const sw_v3 whole = sw_mesh_normal(self->hull, triangle);
    for (size_t k = 0; k < 3 && sw_v3_dot(whole, whole) > 0.0; k++) {
        const uint32_t vertex = self->hull->triangles[triangle][k];
        const sw_v3 across = sw_triangle_normal(middle, corners[(k + 1) % 3], corners[(k + 2) % 3]);
        const double volume = sw_v3_dot(across, whole) / sw_v3_dot(whole, whole) *
                              sw_v3_dot(area, self->moves[vertex]);
        double rows[4];
        to_rows(self, self->goals[plane].weight, volume, sw_v3_scale(middle, volume), rows);
        for (size_t i = 0; i < 4; i++) {
            self->jacobian[(4 * plane + i) * self->hull->vertex_count + vertex] += rows[i];
        }
    }
}

static void find_jacobian(fitter *self)
{
    const sw_mesh *hull = self->hull;
    memset(self->jacobian, 0, sizeof(double[ROWS]) * hull->vertex_count);
    for (size_t plane = 0; plane < PLANES; plane++) {
        for (uint32_t t = 0; t < hull->triangle_count; t++) {
            const sw_v3 corners[3] = {sw_mesh_corner(hull, t, 0), sw_mesh_corner(hull, t, 1),
                                      sw_mesh_corner(hull, t, 2)};
            sw_v3 wet[4];
            const size_t count = sw_polygon_clip(corners, 3, self->goals[plane].plane, wet);
            for (size_t k = 2; k < count; k++) {
                const sw_v3 sum = sw_v3_add(wet[0], sw_v3_add(wet[k - 1], wet[k]));
                add_wet_part(self, plane, t, corners, sw_v3_scale(sum, 1.0 / 3.0),
                             sw_v3_scale(sw_triangle_normal(wet[0], wet[k - 1], wet[k]), 0.5));
            }
        }
    }
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0.0;
    for (size_t i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

/* Solves (J J^T + damping) y = residuals in place, by Cholesky's method. */
static void solve(fitter *self)
{
    const size_t width = self->hull->vertex_count;
    const double damping =
        self->damping * dot(self->jacobian, self->jacobian, ROWS * width) / ROWS + 1e-300;
    double *y = self->residuals;
    for (size_t i = 0; i < ROWS; i++) {
        for (size_t j = 0; j <= i; j++) {
            const double left = dot(self->jacobian + i * width, self->jacobian + j * width, width) -
                                dot(self->gram[i], self->gram[j], j);
            self->gram[i][j] = j < i ? left / self->gram[j][j] : sqrt(left + damping);
        }
        y[i] = (y[i] - dot(self->gram[i], y, i)) / self->gram[i][i];
    }
    for (size_t i = ROWS; i-- > 0;) {
        y[i] /= self->gram[i][i];
        for (size_t j = 0; j < i; j++) {
            y[j] -= self->gram[i][j] * y[i];
        }
    }
}

static void step(fitter *self)
{
    sw_mesh *hull = self->hull;
    find_moves(self);
    find_jacobian(self);
    solve(self);
    for (uint32_t v = 0; v < hull->vertex_count; v++) {
        double amount = 0.0;
        for (size_t row = 0; row < ROWS; row++) {
            amount += self->jacobian[row * hull->vertex_count + v] * self->residuals[row];
        }
        hull->vertices[v] = sw_v3_along(hull->vertices[v], self->moves[v], amount);
    }
}

static void descend(fitter *self)
{
    const size_t bytes = self->hull->vertex_count * sizeof *self->kept;
    double misfit = find_residuals(self);
    self->damping = 1e-3;
    for (int i = 0; i < STEPS && misfit > CLOSE_ENOUGH; i++) {
        memcpy(self->kept, self->hull->vertices, bytes);
        step(self);
        const double before = misfit;
        misfit = find_residuals(self);
        if (!(misfit < before)) {
            memcpy(self->hull->vertices, self->kept, bytes);
            misfit = find_residuals(self);
            self->damping *= 10.0;
        } else if (misfit > 0.8 * before) {
            break;
        }
    }
}

sw_status sw_hull_fit(sw_mesh *hull, const sw_mesh *original, sw_error *error)
{
    sw_arena scratch = {0};
    fitter *self = sw_arena_alloc(&scratch, 1, sizeof *self);
    if (self) {
        self->hull = hull;
        self->moves = sw_arena_alloc(&scratch, hull->vertex_count, sizeof *self->moves);
        self->kept = sw_arena_alloc(&scratch, hull->vertex_count, sizeof *self->kept);
        self->jacobian = sw_arena_alloc(&scratch, hull->vertex_count, sizeof(double[ROWS]));
    }
    const bool ready = self && self->moves && self->kept && self->jacobian;
    if (ready) {
        set_goals(self, original);
        descend(self);
    }
    sw_arena_free(&scratch);
    return ready ? sw_mesh_restore_volume(hull, sw_mesh_solid(original).volume, error)
                 : sw_fail_memory(error);
}

sw_v3 sw_long_axis(double x_length, double z_length)
{
    return z_length > 1.01 * x_length ? (sw_v3){0, 0, 1} : (sw_v3){1, 0, 0};
}

sw_reduction sw_hull_compare(const sw_mesh *hull, const sw_mesh *original)
{
    static const double heels[] = {-55, -25, 0, 25, 55}, shares[] = {0.2, 0.4, 0.6, 0.8};
    const sw_extent extent = sw_mesh_extent(hull);
    const sw_v3 axis = sw_long_axis(extent.max.x - extent.min.x, extent.max.z - extent.min.z);
    const double volume = sw_mesh_solid(hull).volume;
    double volume_error = 0.0, arm_error = 0.0;
    for (size_t i = 0; i < SW_COUNT(heels) * SW_COUNT(shares); i++) {
        const sw_v3 up = tilted_up(axis, heels[i % SW_COUNT(heels)]);
        const sw_plane plane = sw_mesh_waterplane(hull, up, shares[i / SW_COUNT(heels)] * volume);
        const sw_immersion ours = sw_mesh_immerse(hull, plane);
        const sw_immersion theirs = sw_mesh_immerse(original, plane);
        if (ours.volume <= 0.0 || theirs.volume <= 0.0) {
            volume_error = 1.0;
            continue;
        }
        const sw_v3 shift = sw_v3_along(sw_v3_scale(ours.moment, 1.0 / ours.volume), theirs.moment,
                                        -1.0 / theirs.volume);
        volume_error = sw_max(volume_error, fabs(ours.volume / theirs.volume - 1.0));
        arm_error = sw_max(arm_error, fabs(sw_v3_dot(shift, sw_v3_cross(up, axis))));
    }
    return (sw_reduction){.volume_error = (float)sw_min(volume_error, 1.0),
                          .arm_error = (float)arm_error};
}
