/* A convex shape and a surface of triangles first meet in one of three ways: a point of the shape
 * on a face, an edge of the shape across a ridge, or a peak against the shape. */
#include "sim/contacts/footholds.h"

#include "sim/support/keymap.h"
#include "sim/trace.h"

#define MAX_GRID_INDEX 1.0e9
#define FLATNESS 1.0e-4 /* metres by which a peak must stand out */
#define RIM_POINTS 16
#define ROUNDING 0.001 /* metres: the radius that Bullet gives the edges of a box or cylinder */

typedef struct search {
    const sw_terrain *terrain;
    double reach;
    sw_footholds *found;
} search;

/* The cells under a box: the first and last column, and the first and last row. */
typedef struct cell_range {
    int64_t columns[2], rows[2];
} cell_range;

static const sw_v3 up = {0.0, 1.0, 0.0};

static void offer(const search *s, sw_foothold foothold)
{
    sw_footholds *found = s->found;
    if (!(foothold.gap <= s->reach)) {
        return;
    }
    if (found->count < SW_MAX_FOOTHOLDS) {
        found->at[found->count++] = foothold;
        return;
    }
    sw_foothold *shallowest = found->at;
    for (uint32_t i = 1; i < found->count; i++) {
        shallowest = found->at[i].gap > shallowest->gap ? &found->at[i] : shallowest;
    }
    *shallowest = foothold.gap < shallowest->gap ? foothold : *shallowest;
}

/* Grid coordinates, in which grid points are whole numbers. */
static double column_at(const sw_terrain *terrain, double x)
{
    const double share = (x - terrain->min[0]) / (terrain->max[0] - terrain->min[0]);
    return sw_clamp(share * (terrain->columns - 1), -MAX_GRID_INDEX, MAX_GRID_INDEX);
}

static double row_at(const sw_terrain *terrain, double z)
{
    const double share = (z - terrain->min[2]) / (terrain->max[2] - terrain->min[2]);
    return sw_clamp(share * (terrain->rows - 1), -MAX_GRID_INDEX, MAX_GRID_INDEX);
}

static cell_range cells_under(const sw_terrain *terrain, sw_v3 min, sw_v3 max)
{
    return (cell_range){
        {(int64_t)floor(column_at(terrain, min.x)), (int64_t)floor(column_at(terrain, max.x))},
        {(int64_t)floor(row_at(terrain, min.z)), (int64_t)floor(row_at(terrain, max.z))}};
}

static sw_v3 grid_point(const sw_terrain *terrain, int64_t column, int64_t row)
{
    double vertex[3];
    sw_terrain_vertex(terrain, column, row, vertex);
    return sw_v3_load(vertex);
}

/* A point of the shape against the face under it. */
static sw_foothold foothold_under(const sw_terrain *terrain, sw_v3 point, uint64_t feature)
{
    float stored[3];
    const double height = point.y - sw_terrain_height(terrain, point.x, point.z, stored);
    const sw_v3 normal = sw_v3_loadf(stored);
    return (sw_foothold){sw_v3_along(point, normal, -height * normal.y), normal, height * normal.y,
                         feature};
}

/* A corner, given the middle of its rounding. A pad under the sharp corner would lean on the
 * rounded one, and pads that lean different ways brake a sliding body far beyond its friction. */
static sw_foothold rounded_foothold(const sw_terrain *terrain, sw_v3 middle, uint64_t feature)
{
    sw_foothold foothold = foothold_under(terrain, middle, feature);
    foothold.gap -= ROUNDING;
    return foothold;
}

/* The share of the way from `from` to `to` at which the next whole number after `done` comes. */
static double next_whole(double from, double to, double done)
{
    const double now = from + (to - from) * done + copysign(1.0e-6, to - from);
    const double share = ((to > from ? floor(now) + 1.0 : ceil(now) - 1.0) - from) / (to - from);
    return fabs(to - from) > 1.0e-6 && share > done ? share : 1.0;
}

/* An edge of the shape passes from face to face where the column, the row or their sum is whole. A
 * ridge is where it stops nearing the ground and starts to leave it. */
static void meet_ridges(const search *s, sw_v3 a, sw_v3 b, uint64_t feature)
{
    const double u[2] = {column_at(s->terrain, a.x), column_at(s->terrain, b.x)};
    const double v[2] = {row_at(s->terrain, a.z), row_at(s->terrain, b.z)};
    const sw_v3 along = sw_v3_unit(sw_v3_sub(b, a));
    sw_v3 before = {0};
    for (double done = 0.0; done < 1.0;) {
        const double next =
            sw_min(sw_min(next_whole(u[0], u[1], done), next_whole(v[0], v[1], done)),
                   sw_min(next_whole(u[0] + v[0], u[1] + v[1], done), 1.0));
        if (done == 0.0 && next == 1.0) {
            return;
        }
        const sw_v3 after =
            foothold_under(s->terrain, sw_v3_lerp(a, b, 0.5 * (done + next)), 0).normal;
        const double nearing = -sw_v3_dot(along, before);
        const double leaving = sw_v3_dot(along, after);
        if (nearing > 0.0 && leaving > 0.0) {
            const sw_v3 over = sw_v3_lerp(a, b, done);
            const sw_v3 point = {over.x, sw_terrain_height(s->terrain, over.x, over.z, NULL),
                                 over.z};
            const sw_v3 normal =
                sw_v3_unit(sw_v3_along(sw_v3_scale(before, leaving), after, nearing));
            feature = sw_key_mix(feature, 0);
            offer(s, (sw_foothold){point, normal, (over.y - point.y) * normal.y, feature});
        }
        before = after;
        done = next;
    }
}

/* Whether the grid point stands out, and no neighbour of it rises through the plane. */
static bool is_peak(const sw_terrain *terrain, int64_t column, int64_t row, const sw_v3 *normal)
{
    static const int around[6][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}};
    const sw_v3 point = grid_point(terrain, column, row);
    double prominence = 0.0;
    for (int i = 0; i < 6; i++) {
        const sw_v3 step =
            sw_v3_sub(grid_point(terrain, column + around[i][0], row + around[i][1]), point);
        if (normal && sw_v3_dot(step, *normal) > 0.01 * sw_v3_length(step)) {
            return false;
        }
        prominence -= step.y;
    }
    return prominence > FLATNESS;
}

static void meet_peaks(const search *s, const sw_collider *collider, sw_frame frame, sw_v3 min,
                       sw_v3 max)
{
    const cell_range cells = cells_under(s->terrain, min, max);
    for (int64_t row = cells.rows[0] + 1; row <= cells.rows[1]; row++) {
        for (int64_t column = cells.columns[0] + 1; column <= cells.columns[1]; column++) {
            const sw_v3 point = grid_point(s->terrain, column, row);
            if (point.y < min.y - s->reach || !is_peak(s->terrain, column, row, NULL)) {
                continue;
            }
            const sw_trace_hit entry =
                sw_trace_collider(collider, (sw_trace_ray){sw_frame_to_local(frame, point),
                                                           sw_quat_unrotate(frame.rotation, up)});
            const sw_v3 normal = sw_quat_rotate(frame.rotation, sw_v3_scale(entry.normal, -1.0));
            if (isfinite(entry.distance) && is_peak(s->terrain, column, row, &normal)) {
                offer(s, (sw_foothold){point, normal, entry.distance * normal.y,
                                       sw_key_mix((uint64_t)column, (uint64_t)row)});
            }
        }
    }
}

static sw_v3 nearest_on_edge(sw_v3 a, sw_v3 b, sw_v3 point)
{
    const sw_v3 edge = sw_v3_sub(b, a);
    const double share = sw_v3_dot(sw_v3_sub(point, a), edge) / sw_v3_dot(edge, edge);
    return sw_v3_along(a, edge, sw_clamp(share, 0.0, 1.0));
}

/* Offers the ball's point on a face if it has one, and otherwise improves `nearest` on the edges.
 * The corners go anticlockwise as seen from above. */
static void meet_face(const search *s, const sw_v3 corners[3], sw_v3 center, double radius,
                      uint64_t feature, sw_foothold *nearest)
{
    const sw_v3 normal = sw_v3_unit(
        sw_v3_cross(sw_v3_sub(corners[1], corners[0]), sw_v3_sub(corners[2], corners[0])));
    const double height = sw_v3_dot(sw_v3_sub(center, corners[0]), normal);
    bool within = true;
    for (int i = 0; i < 3 && height > 0.0 && height - radius <= s->reach; i++) {
        const sw_v3 edge = sw_v3_sub(corners[(i + 1) % 3], corners[i]);
        if (sw_v3_dot(sw_v3_cross(edge, sw_v3_sub(center, corners[i])), normal) < 0.0) {
            const sw_v3 point = nearest_on_edge(corners[i], corners[(i + 1) % 3], center);
            const double gap = sw_v3_distance(center, point) - radius;
            if (gap < nearest->gap) {
                *nearest = (sw_foothold){point, sw_v3_unit(sw_v3_sub(center, point)), gap,
                                         nearest->feature};
            }
            within = false;
        }
    }
    if (within && height > 0.0) {
        offer(s, (sw_foothold){sw_v3_along(center, normal, -height), normal, height - radius,
                               feature});
        nearest->gap = sw_min(nearest->gap, height - radius);
        nearest->normal = nearest->gap == height - radius ? (sw_v3){0} : nearest->normal;
    }
}

/* A ball rests on the faces that it is square to, and on an edge only if that is nearer still. */
static void meet_ball(const search *s, sw_v3 center, double radius, uint64_t feature)
{
    sw_foothold nearest = foothold_under(s->terrain, center, feature);
    const bool buried = nearest.gap <= 0.0;
    nearest.gap = buried ? nearest.gap - radius : INFINITY;
    const sw_v3 extent = {radius + s->reach, 0.0, radius + s->reach};
    const cell_range cells =
        cells_under(s->terrain, sw_v3_sub(center, extent), sw_v3_add(center, extent));
    for (int64_t row = cells.rows[0]; !buried && row <= cells.rows[1]; row++) {
        for (int64_t column = cells.columns[0]; column <= cells.columns[1]; column++) {
            const sw_v3 across = grid_point(s->terrain, column + 1, row);
            const sw_v3 down = grid_point(s->terrain, column, row + 1);
            const sw_v3 faces[2][3] = {{grid_point(s->terrain, column, row), down, across},
                                       {grid_point(s->terrain, column + 1, row + 1), across, down}};
            meet_face(s, faces[0], center, radius, feature + s->found->count + 1, &nearest);
            meet_face(s, faces[1], center, radius, feature + s->found->count + 1, &nearest);
        }
    }
    if (sw_v3_dot(nearest.normal, nearest.normal) > 0.0) {
        offer(s, nearest);
    }
}

/* The unit vector, square to the frame's y, that points most steeply into the ground. */
static sw_v3 downhill_side(const search *s, sw_frame frame)
{
    const sw_v3 normal = foothold_under(s->terrain, frame.origin, 0).normal;
    const sw_v3 local = sw_quat_unrotate(frame.rotation, normal);
    const sw_v3 side = {-local.x, 0.0, -local.z};
    return sw_v3_length(side) > 0.01 ? sw_v3_unit(side) : (sw_v3){1.0, 0.0, 0.0};
}

static void meet_capsule(const search *s, sw_frame frame, double radius, double half)
{
    const sw_v3 side = sw_v3_scale(downhill_side(s, frame), radius);
    meet_ball(s, sw_frame_to_world(frame, sw_v3_scale(up, half)), radius, 0);
    meet_ball(s, sw_frame_to_world(frame, sw_v3_scale(up, -half)), radius, 1U << 16);
    meet_ridges(s, sw_frame_to_world(frame, sw_v3_along(side, up, half)),
                sw_frame_to_world(frame, sw_v3_along(side, up, -half)), 1);
}

static sw_foothold rim_foothold(const search *s, sw_frame frame, sw_v3 point, double radius,
                                uint64_t feature)
{
    const sw_v3 outward = {point.x / radius, copysign(1.0, point.y), point.z / radius};
    const sw_v3 middle = sw_frame_to_world(frame, sw_v3_along(point, outward, -ROUNDING));
    return rounded_foothold(s->terrain, middle, feature);
}

/* Each rim as a polygon, and the cylinder's lowest line, on which it rolls. */
static void meet_cylinder(const search *s, sw_frame frame, double radius, double half)
{
    static const sw_quat sixteenth = {0.0, 0.19509032201612825, 0.0, 0.98078528040323043};
    const sw_v3 lowest = sw_v3_scale(downhill_side(s, frame), radius);
    sw_v3 line[2];
    for (uint64_t end = 0; end < 2; end++) {
        const double y = end == 0 ? -half : half;
        const sw_v3 bottom = sw_v3_along(lowest, up, y);
        line[end] = sw_frame_to_world(frame, bottom);
        offer(s, rim_foothold(s, frame, bottom, radius, end));
        sw_v3 corner = {radius, y, 0.0};
        for (uint64_t i = 1; i <= RIM_POINTS; i++) {
            const sw_v3 from = sw_frame_to_world(frame, corner);
            offer(s, rim_foothold(s, frame, corner, radius, 2 * i + end));
            corner = sw_quat_rotate(sixteenth, corner);
            meet_ridges(s, from, sw_frame_to_world(frame, corner), 2 * i + end);
        }
    }
    meet_ridges(s, line[0], line[1], 0);
}

static void meet_box(const search *s, sw_frame frame, sw_v3 half)
{
    sw_v3 corners[8];
    for (uint64_t i = 0; i < 8; i++) {
        const sw_v3 signs = {i & 1 ? 1.0 : -1.0, i & 2 ? 1.0 : -1.0, i & 4 ? 1.0 : -1.0};
        const sw_v3 corner = {signs.x * half.x, signs.y * half.y, signs.z * half.z};
        const sw_v3 middle = sw_frame_to_world(frame, sw_v3_along(corner, signs, -ROUNDING));
        corners[i] = sw_frame_to_world(frame, corner);
        offer(s, rounded_foothold(s->terrain, middle, i));
        for (uint64_t bit = 1; bit < 8; bit *= 2) {
            if (i & bit) {
                meet_ridges(s, corners[i - bit], corners[i], 8 * bit + i);
            }
        }
    }
}

static void meet_convex(const search *s, sw_frame frame, const sw_trimesh *mesh, double ceiling)
{
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const sw_v3 vertex = sw_frame_to_world(frame, sw_v3_loadf(mesh->vertices[i]));
        if (vertex.y <= ceiling) {
            offer(s, foothold_under(s->terrain, vertex, i));
        }
    }
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const uint32_t from = mesh->triangles[i / 3][i % 3];
        const uint32_t to = mesh->triangles[i / 3][(i + 1) % 3];
        if (from < to) { /* each edge is in two triangles, once each way */
            const sw_v3 a = sw_frame_to_world(frame, sw_v3_loadf(mesh->vertices[from]));
            const sw_v3 b = sw_frame_to_world(frame, sw_v3_loadf(mesh->vertices[to]));
            if (sw_min(a.y, b.y) <= ceiling) {
                meet_ridges(s, a, b, i);
            }
        }
    }
}

static void find_bounds(const sw_collider *collider, sw_frame frame, sw_v3 *min, sw_v3 *max)
{
    sw_v3 corners[2];
    sw_collider_extent(collider, &corners[0], &corners[1]);
    *min = (sw_v3){INFINITY, INFINITY, INFINITY};
    *max = sw_v3_scale(*min, -1.0);
    for (int i = 0; i < 8; i++) {
        const sw_v3 corner = sw_frame_to_world(
            frame, (sw_v3){corners[i & 1].x, corners[i >> 1 & 1].y, corners[i >> 2].z});
        *min = sw_v3_min(*min, corner);
        *max = sw_v3_max(*max, corner);
    }
}

static double highest_ground(const sw_terrain *terrain, sw_v3 min, sw_v3 max)
{
    const cell_range cells = cells_under(terrain, min, max);
    double highest = -INFINITY;
    for (int64_t row = cells.rows[0]; row <= cells.rows[1] + 1; row++) {
        for (int64_t column = cells.columns[0]; column <= cells.columns[1] + 1; column++) {
            highest = sw_max(highest, grid_point(terrain, column, row).y);
        }
    }
    return highest;
}

void sw_find_footholds(const sw_terrain *terrain, const sw_collider *collider, sw_frame frame,
                       double reach, sw_footholds *found)
{
    const search s = {terrain, reach, found};
    const sw_frame own = {sw_frame_to_world(frame, sw_v3_loadf(collider->at)),
                          sw_quat_mul(frame.rotation, sw_quat_loadf(collider->rotation))};
    const sw_v3 size = sw_v3_loadf(collider->size);
    sw_v3 min;
    sw_v3 max;
    find_bounds(collider, own, &min, &max);
    const double ceiling = highest_ground(terrain, min, max) + reach;
    found->count = 0;
    if (min.y > ceiling) {
        return;
    }
    switch (collider->kind) {
    case SW_COLLIDER_SPHERE:
        meet_ball(&s, own.origin, size.x, 0);
        return;
    case SW_COLLIDER_BOX:
        meet_box(&s, own, size);
        break;
    case SW_COLLIDER_CAPSULE:
        meet_capsule(&s, own, size.x, size.y);
        break;
    case SW_COLLIDER_CYLINDER:
        meet_cylinder(&s, own, size.x, size.y);
        break;
    default:
        meet_convex(&s, own, &collider->mesh, ceiling);
    }
    meet_peaks(&s, collider, frame, min, max);
}
