#include "kernel/body/sections.h"

/* The part of a triangle under the waterline, as a polygon. */
static int clip(const sw_facet_mesh *mesh, uint32_t triangle, double waterline, sw_v3 corners[4])
{
    int count = 0;
    for (int i = 0; i < 3; i++) {
        const sw_v3 from = mesh->vertices[mesh->triangles[triangle][i]];
        const sw_v3 to = mesh->vertices[mesh->triangles[triangle][(i + 1) % 3]];
        if (from.y < waterline) {
            corners[count++] = from;
        }
        if ((from.y < waterline) != (to.y < waterline)) {
            corners[count++] = sw_v3_lerp(from, to, (waterline - from.y) / (to.y - from.y));
        }
    }
    return count;
}

static sw_v3 area_of(sw_v3 a, sw_v3 b, sw_v3 c)
{
    return sw_v3_scale(sw_v3_cross(sw_v3_sub(b, a), sw_v3_sub(c, a)), 0.5);
}

/* Each triangle bounds a column of water that reaches the surface. The middles of its sides
 * integrate a quadratic exactly. */
sw_immersed sw_immerse(const sw_facet_mesh *mesh, double waterline)
{
    sw_immersed under = {.min = {INFINITY, INFINITY, INFINITY},
                         .max = {-INFINITY, waterline, -INFINITY}};
    sw_v3 moment = {0};
    double first[2] = {0.0, 0.0};
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        sw_v3 c[4];
        const int count = clip(mesh, triangle, waterline, c);
        for (int i = 2; i < count; i++) {
            const sw_v3 corners[3] = {c[0], c[i - 1], c[i]};
            const double weight = -area_of(c[0], c[i - 1], c[i]).y / 3.0;
            for (int k = 0; k < 3; k++) {
                const sw_v3 p = sw_v3_lerp(corners[k], corners[(k + 1) % 3], 0.5);
                const double column = weight * (waterline - p.y);
                under.volume += column;
                moment = sw_v3_along(moment, (sw_v3){p.x, 0.5 * (p.y + waterline), p.z}, column);
                under.waterplane += weight;
                for (int axis = 0; axis < 2; axis++) {
                    const double arm = axis == 0 ? p.z : p.x;
                    first[axis] += weight * arm;
                    under.stiffness[axis] += weight * arm * arm;
                }
                under.min = sw_v3_min(under.min, corners[k]);
                under.max = sw_v3_max(under.max, corners[k]);
            }
        }
    }
    under.centroid = sw_v3_scale(moment, under.volume > 0.0 ? 1.0 / under.volume : 0.0);
    for (int axis = 0; axis < 2 && under.waterplane > 0.0; axis++) {
        under.stiffness[axis] -= first[axis] * first[axis] / under.waterplane;
    }
    return under;
}

double sw_waterline_for(const sw_facet_mesh *mesh, double volume)
{
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        low = sw_min(low, mesh->vertices[i].y);
        high = sw_max(high, mesh->vertices[i].y);
    }
    const double bottom = low;
    for (int i = 0; i < 40 && high - low > 0.004 * (high - bottom); i++) {
        const double middle = 0.5 * (low + high);
        *(sw_immerse(mesh, middle).volume < volume ? &low : &high) = middle;
    }
    return 0.5 * (low + high);
}

static double station_of(const sw_sections *s, double x)
{
    return sw_clamp((x - s->whole.min.x) / s->spacing, 0.0, SW_STATIONS - 1.0);
}

static void note_outline(sw_sections *s, sw_v3 from, sw_v3 to)
{
    const double ends[2] = {station_of(s, from.x), station_of(s, to.x)};
    const int last = (int)(sw_max(ends[0], ends[1]) + 0.5);
    for (int i = (int)(sw_min(ends[0], ends[1]) + 0.5); i <= last; i++) {
        const double share =
            ends[0] != ends[1] ? sw_clamp((i - ends[0]) / (ends[1] - ends[0]), 0.0, 1.0) : 0.0;
        const sw_v3 at = sw_v3_lerp(from, to, share);
        s->drafts[i] = sw_max(s->drafts[i], s->whole.max.y - at.y);
        s->half_breadths[i] = sw_max(s->half_breadths[i], fabs(at.z - s->whole.centroid.z));
    }
}

/* It is shared between the two nearest stations. */
static void add_source(sw_sections *s, sw_v3 at, double area)
{
    const double depth = s->whole.max.y - at.y;
    const double down = depth / (s->whole.max.y - s->whole.min.y) * SW_SOURCE_DEPTHS;
    const double out = fabs(at.z - s->whole.centroid.z) / s->half_beam * SW_SOURCE_BREADTHS;
    float *row = s->sources[(int)sw_clamp(down, 0.0, SW_SOURCE_DEPTHS - 1.0)]
                           [(int)sw_min(out, SW_SOURCE_BREADTHS - 1.0)];
    const double station = station_of(s, at.x);
    const int aft = (int)sw_min(station, SW_STATIONS - 2.0);
    for (int i = 0; i < 2; i++) {
        const double part = area * (i == 0 ? aft + 1.0 - station : station - aft);
        row[aft + i] += (float)part;
        s->areas[aft + i] += part;
        s->heads[aft + i] += part * depth;
    }
}

/* A triangle is cut into like ones, none much larger than a station's or a source's cell. */
static void add_sources(sw_sections *s, sw_v3 a, sw_v3 b, sw_v3 c)
{
    const double area = area_of(a, b, c).x;
    if (fabs(area) < 1.0e-7 * s->whole.volume / (s->whole.max.x - s->whole.min.x)) {
        return;
    }
    const sw_v3 size = sw_v3_sub(sw_v3_max(sw_v3_max(a, b), c), sw_v3_min(sw_v3_min(a, b), c));
    const double cells =
        sw_max(sw_max(size.x / s->spacing, size.z / s->half_beam * SW_SOURCE_BREADTHS),
               size.y / (s->whole.max.y - s->whole.min.y) * SW_SOURCE_DEPTHS);
    const int cuts = (int)sw_min(cells, SW_STATIONS) + 1;
    const sw_v3 u = sw_v3_scale(sw_v3_sub(b, a), 1.0 / cuts);
    const sw_v3 v = sw_v3_scale(sw_v3_sub(c, a), 1.0 / cuts);
    for (int i = 0; i < cuts; i++) {
        for (int k = 0; k < 2 * (cuts - i) - 1; k++) {
            const double third = (1 + k % 2) / 3.0;
            const int row = k / 2;
            add_source(s, sw_v3_along(sw_v3_along(a, u, i + third), v, row + third),
                       area / (cuts * cuts));
        }
    }
}

void sw_sections_cut(const sw_facet_mesh *mesh, double waterline, sw_sections *sections)
{
    const sw_immersed whole = sw_immerse(mesh, waterline);
    *sections = (sw_sections){
        .whole = whole,
        .spacing = (whole.max.x - whole.min.x) / (SW_STATIONS - 1),
        .half_beam = sw_max(whole.max.z - whole.centroid.z, whole.centroid.z - whole.min.z)};
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        sw_v3 c[4];
        const int count = clip(mesh, triangle, waterline, c);
        for (int i = 0; i < count; i++) {
            note_outline(sections, c[i], c[(i + 1) % count]);
        }
        for (int i = 2; i < count; i++) {
            add_sources(sections, c[0], c[i - 1], c[i]);
        }
    }
    for (int i = SW_STATIONS; i-- > 0;) {
        sections->areas[i] += sections->areas[i + 1];
        sections->heads[i] += sections->heads[i + 1];
    }
}
