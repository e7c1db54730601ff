#include "kernel/body/cover.h"

#include <string.h>

/* Each halves the doubt about where the water's edge crosses a facet's. */
#define HALVINGS 10

enum { UNKNOWN, COVERED, BARE };

/* A corner of a part of a facet. */
typedef struct corner {
    sw_v3 at;
    double head;
    bool covered;
} corner;

/* A triangle that has been cut twice has at most this many. */
#define MAX_CORNERS 8

typedef struct polygon {
    corner corners[MAX_CORNERS];
    int count;
} polygon;

static sw_v3 in_world(const sw_cover *cover, sw_v3 at)
{
    return sw_v3_add(cover->centre,
                     (sw_v3){sw_v3_dot(cover->rows[0], at), sw_v3_dot(cover->rows[1], at),
                             sw_v3_dot(cover->rows[2], at)});
}

static sw_still_water water_under(const sw_cover *cover, sw_v3 world)
{
    sw_probe probe = cover->probe;
    probe.point[0] = world.x;
    probe.point[2] = world.z;
    return sw_water_probe_still(cover->water, cover->time, &probe);
}

static bool dips_into(const sw_cover *cover, sw_water_id water)
{
    for (uint32_t i = 0; i < cover->water_count; i++) {
        if (cover->waters[i] == water) {
            return true;
        }
    }
    return false;
}

void sw_cover_find_waters(sw_cover *cover, const sw_floats *floats, double wave_height)
{
    const double ceiling = sw_water_ceiling(cover->water, cover->time, cover->centre.x,
                                            cover->centre.z, floats->constants.radius);
    double greatest_depth = -INFINITY;
    cover->water_count = 0;
    memset(cover->known, UNKNOWN, (size_t)floats->vertex_blocks * SW_LANES);
    for (uint32_t i = 0; i < floats->vertex_blocks * SW_LANES; i++) {
        const sw_v3 at =
            in_world(cover, sw_lane_load(floats->vertices[i / SW_LANES].at, i % SW_LANES));
        const sw_still_water under = at.y < ceiling ? water_under(cover, at) : (sw_still_water){0};
        if (under.water == 0 || at.y >= under.level + wave_height) {
            continue;
        }
        if (under.level - at.y > greatest_depth) {
            greatest_depth = under.level - at.y;
            cover->deepest = at;
        }
        if (!dips_into(cover, under.water) && cover->water_count < SW_MAX_COVERING_WATERS) {
            cover->waters[cover->water_count++] = under.water;
        }
    }
}

/* A hull that is still in the air may land in any. */
bool sw_cover_admits(const sw_cover *cover, sw_water_id water, double level)
{
    return water != 0 && level >= cover->lowest_level &&
           (cover->water_count == 0 || dips_into(cover, water));
}

static bool is_covered(const sw_cover *cover, sw_v3 at)
{
    const sw_still_water under = water_under(cover, in_world(cover, at));
    return sw_cover_admits(cover, under.water, under.level);
}

static corner corner_of(sw_cover *cover, const sw_facets *facets, int index, uint32_t lane,
                        float head)
{
    const sw_v3 at = sw_lane_load(facets->corners[index], lane);
    uint8_t *known = &cover->known[facets->vertices[index][lane]];
    if (*known == UNKNOWN) {
        *known = is_covered(cover, at) ? COVERED : BARE;
    }
    return (corner){at, head, *known == COVERED};
}

static corner between(const corner *a, const corner *b, double t)
{
    return (corner){sw_v3_lerp(a->at, b->at, t), a->head + (b->head - a->head) * t, a->covered};
}

static polygon wet_part(const sw_cover *cover, const corner corners[3])
{
    polygon wet;
    wet.count = 0;
    for (int i = 0; i < 3; i++) {
        const corner *a = &corners[i], *b = &corners[(i + 1) % 3];
        if (a->head > 0.0) {
            wet.corners[wet.count++] = *a;
        }
        if ((a->head > 0.0) != (b->head > 0.0)) {
            corner *cut = &wet.corners[wet.count++];
            *cut = between(a, b, a->head / (a->head - b->head));
            cut->covered = a->covered == b->covered ? a->covered : is_covered(cover, cut->at);
        }
    }
    return wet;
}

static corner find_edge(const sw_cover *cover, corner bare, corner covered)
{
    for (int i = 0; i < HALVINGS; i++) {
        const corner middle = between(&bare, &covered, 0.5);
        *(is_covered(cover, middle.at) ? &covered : &bare) = middle;
    }
    return bare;
}

static polygon bare_part(const sw_cover *cover, const polygon *whole)
{
    polygon bare;
    bare.count = 0;
    for (int i = 0; i < whole->count; i++) {
        const corner *a = &whole->corners[i], *b = &whole->corners[(i + 1) % whole->count];
        if (!a->covered) {
            bare.corners[bare.count++] = *a;
        }
        if (a->covered != b->covered) {
            bare.corners[bare.count++] =
                a->covered ? find_edge(cover, *b, *a) : find_edge(cover, *a, *b);
        }
    }
    return bare;
}

/* In proportion to the pressure's force on it. `moment` gets that times its centre. */
static double load_on(const polygon *part, sw_v3 *moment)
{
    double load = 0.0;
    *moment = (sw_v3){0};
    for (int i = 2; i < part->count; i++) {
        const corner *a = part->corners, *b = a + i - 1, *c = a + i;
        const sw_v3 across = sw_v3_cross(sw_v3_sub(b->at, a->at), sw_v3_sub(c->at, a->at));
        const double own = sw_v3_length(across) * (a->head + b->head + c->head);
        load += own;
        *moment = sw_v3_along(*moment, sw_v3_add(sw_v3_add(a->at, b->at), c->at), own / 3.0);
    }
    return load;
}

/* A facet that has yet to meet the water goes by its lowest corner. */
static double covered_share(const sw_cover *cover, const corner corners[3], sw_v3 *bare_centre)
{
    const corner *lowest = &corners[corners[1].head > corners[0].head];
    lowest = corners[2].head > lowest->head ? &corners[2] : lowest;
    if (lowest->head <= 0.0 || (corners[0].covered && corners[1].covered && corners[2].covered)) {
        return lowest->covered ? 1.0 : 0.0;
    }
    const polygon wet = wet_part(cover, corners);
    const polygon bare = bare_part(cover, &wet);
    sw_v3 moment;
    const double whole = load_on(&wet, &moment);
    const double lost = load_on(&bare, &moment);
    if (!(lost > 0.0 && whole > 0.0)) {
        return 1.0;
    }
    *bare_centre = sw_v3_scale(moment, 1.0 / lost);
    return sw_max(1.0 - lost / whole, 0.0);
}

void sw_cover_facets(sw_cover *cover, const sw_facets *facets, float heads[3][SW_LANES],
                     sw_facet_cover *found)
{
    for (uint32_t lane = 0; lane < SW_LANES; lane++) {
        corner corners[3];
        for (int i = 0; i < 3; i++) {
            corners[i] = corner_of(cover, facets, i, lane, heads[i][lane]);
        }
        sw_v3 centre = sw_lane_load(facets->centre, lane);
        found->share[lane] = (float)covered_share(cover, corners, &centre);
        sw_lane_store(found->bare, lane, centre);
    }
}
