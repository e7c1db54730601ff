#include "tests/body/lofting.h"

#include <stdio.h>

enum { STATIONS = 41, GIRTH = 9, RING = 2 * GIRTH + 2 };

static void wigley_offsets(double along, double round, double *out, double *down)
{
    *down = 1.0 - round;
    *out = (1.0 - along * along) * (1.0 - *down * *down);
}

static void superellipse(double round, double power, double *out, double *down)
{
    *out = pow(sin(0.5 * SW_PI * round), 2.0 / power);
    *down = pow(fmax(cos(0.5 * SW_PI * round), 0.0), 2.0 / power);
}

/* A canoe body like the parent of the Delft series: a prismatic coefficient of about 0.57, with its
 * greatest section a little aft. */
static void yacht_offsets(double along, double round, double *out, double *down)
{
    const double t = fabs(along + 0.08) / (along > -0.08 ? 1.08 : 0.92);
    superellipse(round, 1.32, out, down);
    *out *= 1.0 - pow(t, along > -0.08 ? 1.9 : 3.0);
    *down *= 1.0 - pow(t, along > -0.08 ? 3.2 : 2.3);
}

/* A long parallel body, a round bow and a V-shaped run: a block coefficient of about 0.8. */
static void merchant_offsets(double along, double round, double *out, double *down)
{
    const double fore = fmax(along - 0.55, 0.0) / 0.45, aft = fmax(-along - 0.4, 0.0) / 0.6;
    superellipse(round, 7.0 - 4.0 * fore - 5.5 * aft, out, down);
    *out *= pow(1.0 - fore * fore, 0.6) * (1.0 - pow(aft, 2.8));
}

const form wigley = {3.0, 0.3, 0.1875, 0.1, wigley_offsets};
const form yacht = {10.0, 3.16, 0.79, 1.1, yacht_offsets};
const form merchant = {180.0, 30.0, 11.0, 6.0, merchant_offsets};

/* Each ring runs from the port rail, under the keel, to the starboard rail. */
static void write_ring(FILE *file, const form *hull, double along)
{
    for (int i = 0; i < RING; i++) {
        const int from_keel = i <= GIRTH ? GIRTH - i : i - GIRTH - 1;
        double out, down;
        hull->offsets(along, fmin(from_keel / (GIRTH - 1.0), 1.0), &out, &down);
        fprintf(file, "v %.9g %.9g %.9g\n", 0.5 * hull->length * along,
                from_keel == GIRTH ? hull->freeboard : -hull->draft * down,
                (i <= GIRTH ? -0.5 : 0.5) * hull->beam * out);
    }
}

const char *loft(const form *hull)
{
    const char *path = test_scratch_path("hull.obj");
    FILE *file = fopen(path, "w");
    REQUIRE(file, "cannot write %s", path);
    for (int station = 0; station < STATIONS; station++) {
        write_ring(file, hull, 2.0 * station / (STATIONS - 1) - 1.0);
    }
    for (int i = 0; i < (STATIONS - 1) * RING; i++) {
        const int next = i - i % RING + (i + 1) % RING;
        fprintf(file, "f %d %d %d %d\n", i + 1, i + RING + 1, next + RING + 1, next + 1);
    }
    fclose(file);
    return path;
}

/* Gives the body the mass that it displaces with its origin at that height, and stands its centre
 * of mass over its centre of buoyancy. */
static tank trim_to(const char *water, const char *shape, double origin, double gravity_height,
                    const char *keys)
{
    tank t = tank_open(CALM, "shapes: [%s]", shape);
    t.state.position[1] = origin;
    const sw_immersion under = tank_displaced(&t);
    tank_close(&t);
    t = tank_open(water, "shapes: [%s], mass: %.9g, center_of_mass: [%.9g, %.9g, %.9g]%s", shape,
                  1000.0 * under.volume, under.moment.x / under.volume, gravity_height,
                  under.moment.z / under.volume, keys);
    t.state.position[1] = origin;
    return t;
}

tank tank_with(const char *water, const form *hull, double gravity_height, const char *keys)
{
    char shape[512];
    snprintf(shape, sizeof shape, "{mesh: '%s'}", loft(hull));
    return trim_to(water, shape, 0.0, gravity_height, keys);
}

tank tank_with_destroyer(const char *water, double length, const char *keys)
{
    const char *mesh = test_data_path("hulls/dtmb5415.stl");
    if (!mesh) {
        return (tank){0};
    }
    const double scale = length / 142.0;
    char shape[512], all[512];
    snprintf(shape, sizeof shape, "{mesh: '%s', up: z, scale: %.9g}", mesh, scale);
    snprintf(all, sizeof all, ", gyration: [%g, %g, %g]%s", 0.37 * 19.06 * scale, 0.25 * length,
             0.25 * length, keys);
    return trim_to(water, shape, -6.15 * scale, 7.555 * scale, all);
}

double tank_wetted_area(const tank *t)
{
    const sw_geometry *geometry = &t->model->def->geometry;
    const sw_plane surface = {sw_quat_unrotate(sw_quat_loadf(t->state.rotation), (sw_v3){0, 1, 0}),
                              -t->state.position[1]};
    double area = 0.0;
    for (uint32_t i = 0; i < geometry->hull.triangle_count; i++) {
        sw_v3 corners[3], wet[4];
        for (int k = 0; k < 3; k++) {
            corners[k] = sw_v3_loadf(geometry->hull.vertices[geometry->hull.triangles[i][k]]);
        }
        const size_t count = sw_polygon_clip(corners, 3, surface, wet);
        for (size_t k = 2; k < count; k++) {
            area += 0.5 * sw_v3_length(sw_v3_cross(sw_v3_sub(wet[k - 1], wet[0]),
                                                   sw_v3_sub(wet[k], wet[0])));
        }
    }
    return area;
}
