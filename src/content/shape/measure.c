#include "content/shape/measure.h"

/* Adds weight v v^T, in the order xx, yy, zz, xy, xz, yz. */
static void add_outer(double sums[6], sw_v3 v, double weight)
{
    const double products[6] = {v.x * v.x, v.y * v.y, v.z * v.z, v.x * v.y, v.x * v.z, v.y * v.z};
    for (int i = 0; i < 6; i++) {
        sums[i] += weight * products[i];
    }
}

/* Sums the tetrahedra from the middle of the mesh to each triangle. */
sw_solid sw_mesh_solid(const sw_mesh *mesh)
{
    sw_solid solid = {0};
    const sw_v3 apex = sw_extent_centre(sw_mesh_extent(mesh));
    sw_v3 first = {0};
    double second[6] = {0};
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const sw_v3 normal = sw_mesh_normal(mesh, t);
        const double volume = sw_v3_dot(normal, sw_v3_sub(sw_mesh_corner(mesh, t, 0), apex));
        sw_v3 sum = {0};
        for (size_t k = 0; k < 3; k++) {
            const sw_v3 corner = sw_v3_sub(sw_mesh_corner(mesh, t, k), apex);
            add_outer(second, corner, volume);
            sum = sw_v3_add(sum, corner);
        }
        add_outer(second, sum, volume);
        first = sw_v3_along(first, sum, volume);
        solid.volume += volume;
        solid.area += sw_v3_length(normal) / 2.0;
    }
    if (solid.volume == 0.0) {
        return solid;
    }
    const sw_v3 offset = sw_v3_scale(first, 0.25 / solid.volume);
    solid.centroid = sw_v3_add(apex, offset);
    for (int i = 0; i < 6; i++) {
        second[i] /= 20.0 * solid.volume;
    }
    add_outer(second, offset, -1.0);
    for (int i = 0; i < 3; i++) {
        solid.inertia[i] = second[(i + 1) % 3] + second[(i + 2) % 3];
        solid.inertia[3 + i] = 0.0 - second[3 + i];
    }
    solid.volume /= 6.0;
    return solid;
}

bool sw_mesh_is_flat(const sw_mesh *mesh)
{
    const sw_solid solid = sw_mesh_solid(mesh);
    return !(fabs(solid.volume) > 1e-6 * solid.area * sw_extent_diagonal(sw_mesh_extent(mesh)));
}

size_t sw_polygon_clip(const sw_v3 *corners, size_t count, sw_plane plane, sw_v3 *out)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const sw_v3 from = corners[i], to = corners[i + 1 < count ? i + 1 : 0];
        const double a = sw_plane_height(plane, from), b = sw_plane_height(plane, to);
        /* Rounding can make a sliver cross more than twice. */
        if (a < 0.0 && kept <= count) {
            out[kept++] = from;
        }
        if ((a < 0.0) != (b < 0.0) && kept <= count) {
            out[kept++] = sw_v3_lerp(from, to, a / (a - b));
        }
    }
    return kept;
}

/* With the tetrahedra's apex in the plane, the waterplane itself adds nothing. */
sw_immersion sw_mesh_immerse(const sw_mesh *mesh, sw_plane plane)
{
    sw_immersion wet = {0};
    if (mesh->triangle_count == 0) {
        return wet;
    }
    const sw_v3 apex =
        sw_v3_along(mesh->vertices[0], plane.normal, -sw_plane_height(plane, mesh->vertices[0]));
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const sw_v3 corners[3] = {sw_mesh_corner(mesh, t, 0), sw_mesh_corner(mesh, t, 1),
                                  sw_mesh_corner(mesh, t, 2)};
        sw_v3 part[4];
        const size_t count = sw_polygon_clip(corners, 3, plane, part);
        for (size_t k = 2; k < count; k++) {
            const sw_v3 normal = sw_triangle_normal(part[0], part[k - 1], part[k]);
            const double volume = sw_v3_dot(normal, sw_v3_sub(part[0], apex)) / 6.0;
            const sw_v3 sum = sw_v3_add(sw_v3_add(apex, part[0]), sw_v3_add(part[k - 1], part[k]));
            wet.volume += volume;
            wet.moment = sw_v3_along(wet.moment, sum, volume / 4.0);
            wet.waterplane_area -= sw_v3_dot(normal, plane.normal) / 2.0;
        }
    }
    return wet;
}

void sw_mesh_span(const sw_mesh *mesh, sw_v3 direction, double span[2])
{
    span[0] = INFINITY;
    span[1] = -INFINITY;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        const double along = sw_v3_dot(direction, mesh->vertices[v]);
        span[0] = sw_min(span[0], along);
        span[1] = sw_max(span[1], along);
    }
}

/* Newton's method, with bisection where a step leaves the bracket. */
sw_plane sw_mesh_waterplane(const sw_mesh *mesh, sw_v3 up, double volume)
{
    double span[2];
    sw_mesh_span(mesh, up, span);
    sw_plane plane = {up, (span[0] + span[1]) / 2.0};
    for (int step = 0; step < 60; step++) {
        const sw_immersion wet = sw_mesh_immerse(mesh, plane);
        const double excess = wet.volume - volume;
        if (fabs(excess) <= 1e-11 * volume) {
            break;
        }
        span[excess > 0.0] = plane.offset;
        const double next =
            wet.waterplane_area > 0.0 ? plane.offset - excess / wet.waterplane_area : span[0];
        plane.offset = next > span[0] && next < span[1] ? next : (span[0] + span[1]) / 2.0;
    }
    return plane;
}

/* Which side of the edge from a to b the origin is on, seen along y. Swapping the ends always
 * swaps the answer, so a ray through an edge meets exactly one of its two triangles. */
static int side_of_edge(sw_v3 a, sw_v3 b)
{
    const double turn = a.z * b.x - a.x * b.z;
    const double if_collinear = a.x != b.x ? a.x - b.x : b.z - a.z;
    const double decider = turn != 0.0 ? turn : if_collinear;
    return (decider > 0.0) - (decider < 0.0);
}

int sw_triangle_over(const sw_v3 corners[3], sw_v3 point, double *height)
{
    const sw_v3 a = sw_v3_sub(corners[0], point), b = sw_v3_sub(corners[1], point);
    const sw_v3 c = sw_v3_sub(corners[2], point);
    const int facing = side_of_edge(a, b);
    *height = 0.0;
    if (facing == 0 || facing != side_of_edge(b, c) || facing != side_of_edge(c, a)) {
        return 0;
    }
    const sw_v3 normal = sw_triangle_normal(a, b, c);
    const double plane = facing * sw_v3_dot(a, normal) / sw_max(fabs(normal.y), 1e-100);
    *height = sw_clamp(plane, sw_min(a.y, sw_min(b.y, c.y)), sw_max(a.y, sw_max(b.y, c.y)));
    return facing;
}

/* Counts the signed crossings of a ray straight up. */
int sw_mesh_winding(const sw_mesh *mesh, sw_v3 point)
{
    int winding = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const sw_v3 *v = mesh->vertices;
        const uint32_t *i = mesh->triangles[t];
        const int left = (v[i[0]].x < point.x) + (v[i[1]].x < point.x) + (v[i[2]].x < point.x);
        const int right = (v[i[0]].x > point.x) + (v[i[1]].x > point.x) + (v[i[2]].x > point.x);
        if (left < 3 && right < 3) {
            double height;
            const int facing =
                sw_triangle_over((sw_v3[]){v[i[0]], v[i[1]], v[i[2]]}, point, &height);
            winding += height > 0.0 ? facing : 0;
        }
    }
    return winding;
}
