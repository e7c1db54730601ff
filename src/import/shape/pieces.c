#include "import/shape/pieces.h"

#include "content/shape/measure.h"
#include "import/shape/convex.h"
#include "kernel/assert.h"

enum { CUTS_PER_AXIS = 7, MEASURED_VERTICES = 256, COLLIDER_VERTICES = 128, MAX_CORNERS = 10 };

/* A collider may lie this share of its extent inside its piece. */
#define COLLIDER_SLACK 0.002

/* A piece is left whole once its waste is this share of its mesh's volume. */
#define TOLERATED_WASTE 0.02

static const sw_v3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* Cuts are opened by this much, so that a face in a cut goes only to the side that it bounds. */
static double kerf(const sw_convex_piece *piece)
{
    return 1e-6 * sw_v3_distance(sw_v3_load(piece->min), sw_v3_load(piece->max));
}

/* Clips a polygon, in place, to the piece's two faces across an axis. */
static size_t clip_to_slab(const sw_convex_piece *piece, int axis, sw_v3 *corners, size_t count)
{
    SW_ASSERT(count + 2 <= MAX_CORNERS);
    sw_v3 between[MAX_CORNERS];
    count = sw_polygon_clip(corners, count, (sw_plane){axes[axis], piece->max[axis]}, between);
    return sw_polygon_clip(between, count,
                           (sw_plane){sw_v3_scale(axes[axis], -1.0), -piece->min[axis]}, corners);
}

static size_t clip_to_column(const sw_convex_piece *piece, uint32_t triangle,
                             sw_v3 corners[MAX_CORNERS])
{
    for (size_t k = 0; k < 3; k++) {
        corners[k] = sw_mesh_corner(piece->mesh, triangle, k);
    }
    return clip_to_slab(piece, 2, corners, clip_to_slab(piece, 0, corners, 3));
}

/* The signed volume between a polygon and a level, counting only what is above the level. */
static double volume_above(const sw_v3 *corners, size_t count, double level)
{
    sw_v3 top[MAX_CORNERS];
    count = sw_polygon_clip(corners, count, (sw_plane){{0, -1, 0}, -level}, top);
    double volume = 0.0;
    for (size_t k = 2; k < count; k++) {
        const double height = (top[0].y + top[k - 1].y + top[k].y) / 3.0 - level;
        volume += sw_triangle_normal(top[0], top[k - 1], top[k]).y / 2.0 * height;
    }
    return volume;
}

/* Collects the corners of the solid within the piece's box, and returns its volume. */
static double gather(const sw_convex_piece *piece, sw_mesh *points)
{
    double volume = 0.0;
    for (uint32_t t = 0; t < piece->mesh->triangle_count; t++) {
        sw_v3 corners[MAX_CORNERS];
        size_t count = clip_to_column(piece, t, corners);
        volume += volume_above(corners, count, piece->min[1]) -
                  volume_above(corners, count, piece->max[1]);
        count = clip_to_slab(piece, 1, corners, count);
        for (size_t k = 0; k < count; k++) {
            sw_mesh_add_vertex(points, corners[k]);
        }
    }
    for (int i = 0; i < 8; i++) {
        const sw_v3 corner = {(i & 1 ? piece->max : piece->min)[0],
                              (i & 2 ? piece->max : piece->min)[1],
                              (i & 4 ? piece->max : piece->min)[2]};
        if (sw_mesh_winding(piece->mesh, corner) > 0) {
            sw_mesh_add_vertex(points, corner);
        }
    }
    return volume;
}

static void measure(sw_convex_piece *piece)
{
    sw_mesh points = {0};
    const double filled = gather(piece, &points);
    sw_mesh hull = sw_convex_hull(&points, MEASURED_VERTICES, 1e-3);
    piece->volume = sw_mesh_solid(&hull).volume;
    piece->waste = piece->volume - filled;
    piece->mesh->failed |= hull.failed;
    sw_mesh_free(&points);
    sw_mesh_free(&hull);
}

sw_mesh sw_piece_hull(const sw_convex_piece *piece)
{
    sw_mesh points = {.failed = piece->mesh->failed};
    gather(piece, &points);
    const sw_mesh hull = sw_convex_hull(&points, COLLIDER_VERTICES, COLLIDER_SLACK);
    sw_mesh_free(&points);
    return hull;
}

void sw_pieces_add(sw_convex_pieces *pieces, sw_mesh *mesh, uint32_t shape)
{
    const sw_extent extent = sw_mesh_extent(mesh);
    const double margin = 1e-4 * sw_extent_diagonal(extent);
    SW_ASSERT(pieces->count < SW_MAX_COLLIDERS);
    sw_convex_piece *piece = &pieces->items[pieces->count++];
    *piece = (sw_convex_piece){.mesh = mesh,
                               .shape = shape,
                               .tolerated_waste = TOLERATED_WASTE * sw_mesh_solid(mesh).volume};
    sw_v3_store(sw_v3_along(extent.min, (sw_v3){1, 1, 1}, -margin), piece->min);
    sw_v3_store(sw_v3_along(extent.max, (sw_v3){1, 1, 1}, margin), piece->max);
    measure(piece);
}

typedef struct cut {
    int axis;
    double at;
    double wall_share; /* of the piece's section, filled by faces that lie in the cut */
} cut;

/* The area that a triangle has within the piece, if it is square to the axis. */
static double wall_area(const sw_convex_piece *piece, uint32_t triangle, int axis)
{
    const sw_v3 normal = sw_mesh_normal(piece->mesh, triangle);
    if (fabs(sw_v3_dot(normal, axes[axis])) < 0.999999 * sw_v3_length(normal)) {
        return 0.0;
    }
    sw_v3 corners[MAX_CORNERS];
    const size_t count = clip_to_slab(piece, 1, corners, clip_to_column(piece, triangle, corners));
    double area = 0.0;
    for (size_t k = 2; k < count; k++) {
        area += sw_v3_length(sw_triangle_normal(corners[0], corners[k - 1], corners[k])) / 2.0;
    }
    return area;
}

/* A cut in each of several bands along an axis: at its largest wall, or else in its middle. The
 * piece's own outer faces are no walls to cut at. */
static void propose_cuts(const sw_convex_piece *piece, sw_extent solid, int axis,
                         cut cuts[CUTS_PER_AXIS])
{
    const double low = sw_v3_dot(solid.min, axes[axis]);
    const double length = sw_v3_dot(solid.max, axes[axis]) - low;
    for (int i = 0; i < CUTS_PER_AXIS; i++) {
        cuts[i] = (cut){axis, low + length * (i + 1) / (CUTS_PER_AXIS + 1), 0.0};
    }
    for (uint32_t t = 0; t < piece->mesh->triangle_count; t++) {
        const double share = wall_area(piece, t, axis) * length / piece->volume;
        const double at = sw_v3_dot(sw_mesh_corner(piece->mesh, t, 0), axes[axis]);
        const double along = (at - low) / length;
        if (share > 1e-3 && along > 1e-3 && along < 1.0 - 1e-3) {
            cut *band = &cuts[(int)(along * CUTS_PER_AXIS)];
            if (fabs(band->at - at) < kerf(piece)) {
                band->wall_share += share;
            } else if (share > band->wall_share) {
                *band = (cut){axis, at, share};
            }
        }
    }
}

/* The first cut through a ring or a tub gains nothing by itself. Cuts along walls, and then those
 * that halve the longest side, open the way for the next. Returns the cut's score. */
static double try_cut(const sw_convex_piece *piece, sw_extent solid, cut where,
                      sw_convex_piece halves[2])
{
    halves[0] = halves[1] = *piece;
    halves[0].max[where.axis] = where.at - kerf(piece);
    halves[1].min[where.axis] = where.at + kerf(piece);
    measure(&halves[0]);
    measure(&halves[1]);
    if (halves[0].volume <= 0.0 || halves[1].volume <= 0.0) {
        return -INFINITY;
    }
    const double thinner = sw_min(where.at - sw_v3_dot(solid.min, axes[where.axis]),
                                  sw_v3_dot(solid.max, axes[where.axis]) - where.at);
    const double promise = 0.3 * where.wall_share + 0.2 * thinner / sw_extent_diagonal(solid);
    return (piece->volume - halves[0].volume - halves[1].volume) / piece->waste + promise;
}

static void split(sw_convex_pieces *pieces, sw_convex_piece *piece)
{
    sw_mesh points = {0};
    gather(piece, &points);
    const sw_extent solid = sw_mesh_extent(&points);
    piece->mesh->failed |= points.failed;
    sw_mesh_free(&points);

    sw_convex_piece best[2] = {*piece, *piece};
    double best_score = -INFINITY;
    for (int axis = 0; axis < 3 && !piece->mesh->failed; axis++) {
        cut cuts[CUTS_PER_AXIS];
        propose_cuts(piece, solid, axis, cuts);
        for (int i = 0; i < CUTS_PER_AXIS; i++) {
            sw_convex_piece halves[2];
            const double score = try_cut(piece, solid, cuts[i], halves);
            if (score > best_score) {
                best_score = score;
                best[0] = halves[0];
                best[1] = halves[1];
            }
        }
    }
    *piece = best[0];
    if (isfinite(best_score)) {
        pieces->items[pieces->count++] = best[1];
    } else {
        piece->tolerated_waste = INFINITY;
    }
}

void sw_pieces_refine(sw_convex_pieces *pieces, uint32_t limit)
{
    while (pieces->count < limit) {
        sw_convex_piece *worst = NULL;
        for (sw_convex_piece *piece = pieces->items; piece < pieces->items + pieces->count;
             piece++) {
            if (piece->volume > 0.0 && piece->waste > sw_max(piece->tolerated_waste, 0.0) &&
                (!worst || piece->waste > worst->waste)) {
                worst = piece;
            }
        }
        if (!worst) {
            break;
        }
        split(pieces, worst);
    }
}
