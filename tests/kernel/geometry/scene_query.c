/* Rays and points against posed bodies and the water, as a client would cast them. */
#include <stdio.h>

#include "content/world.h"
#include "kernel/geometry/scene_query.h"
#include "tests/support/test.h"

enum { NO_TOP = 1 << 3, NO_BOTTOM = 1 << 2 };

/* Adds a box to m.obj. Bit 2 axis + side of `missing` leaves a face out. Opposite faces are wound
 * the same way, so half of them face inwards. */
static void add_box(sw_v3 min, sw_v3 max, unsigned missing)
{
    FILE *file = fopen(test_scratch_path("m.obj"), "a");
    for (int i = 0; i < 8; i++) {
        fprintf(file, "v %g %g %g\n", (i & 1 ? max : min).x, (i & 2 ? max : min).y,
                (i & 4 ? max : min).z);
    }
    for (int face = 0; face < 6; face++) {
        const int first = (face % 2 << face / 2) - 8;
        const int u = 1 << (face / 2 + 1) % 3, v = 1 << (face / 2 + 2) % 3;
        if (!(missing >> face & 1)) {
            fprintf(file, "f %d %d %d %d\n", first, first + u, first + u + v, first + v);
        }
    }
    fclose(file);
}

/* One body, in a world with no simulation. */
typedef struct stage {
    sw_world *world;
    sw_posed_body body;
    sw_query_scene scene;
} stage;

static bool next_body(const void *user, sw_trace_ray ray, double length, double radius,
                      size_t *cursor, sw_posed_body *body)
{
    *body = ((const stage *)user)->body;
    return (*cursor)++ == 0 && sw_trace_ray_nears(ray, length, body->frame.origin,
                                                  sw_model_reach(body->model) + radius);
}

static stage *stage_of(sw_world *world)
{
    static stage made;
    made = (stage){world,
                   {.id = 7, .frame.rotation.w = 1},
                   {sw_world_water(world), sw_world_terrain(world), {0}, next_body, &made}};
    ASSERT_OK(sw_world_need_model(world, "m", &made.body.model, &error));
    return &made;
}

static stage *start(const char *more_shapes)
{
    return stage_of(test_world("models: {m: {shapes: [{mesh: m.obj}%s]}}", more_shapes));
}

/* That a ray along a unit direction hits the body so far away, with a normal that points along the
 * ray (1) or back at it (-1). */
static void assert_hit(const stage *s, sw_v3 from, sw_v3 direction, double distance, int facing)
{
    const sw_hit hit = sw_scene_raycast(&s->scene, from, sw_v3_along(from, direction, 100), 0);
    ck_assert_int_eq(hit.kind, SW_HIT_BODY);
    ASSERT_NEAR(hit.distance, distance, 1e-6);
    ASSERT_NEAR(sw_v3_dot(sw_v3_loadf(hit.normal), direction), facing, 1e-6);
}

static bool holds(const stage *s, double x, double y, double z)
{
    return sw_scene_test_point(&s->scene, (sw_v3){x, y, z}, 0).kind == SW_HIT_BODY;
}

static const sw_v3 up = {0, 1, 0}, down = {0, -1, 0}, east = {1, 0, 0};

TEST(a_ray_goes_down_an_open_hatch_to_the_floor_of_the_hold)
{
    add_box((sw_v3){0, 0, 0}, (sw_v3){8, 3, 4}, NO_TOP);
    stage *s = start("");
    assert_hit(s, (sw_v3){3, 10, 1}, down, 10, -1);
    assert_hit(s, (sw_v3){3, -2, 1}, up, 2, -1);
    assert_hit(s, (sw_v3){3, 1, 1}, east, 5, -1);
    ck_assert(!holds(s, 3, 1, 1));
    sw_world_destroy(s->world);
}

TEST(a_point_under_a_pier_with_no_underside_is_not_in_it)
{
    add_box((sw_v3){0, 0, 0}, (sw_v3){8, 3, 4}, NO_BOTTOM);
    stage *s = start("");
    assert_hit(s, (sw_v3){3, 1, 1}, up, 2, -1);
    ck_assert(!holds(s, 3, 1, 1));
    sw_world_destroy(s->world);
}

TEST(a_ray_from_inside_hits_where_it_leaves_parts_that_overlap)
{
    add_box((sw_v3){0, 0, 0}, (sw_v3){4, 3, 4}, 0);
    add_box((sw_v3){2, 0.5, 0.5}, (sw_v3){7, 2, 3}, 0);
    stage *s = start(", {box: 2, at: [7.5, 1, 1]}");
    assert_hit(s, (sw_v3){1, 1, 1.25}, east, 7.5, 1);
    assert_hit(s, (sw_v3){3, 1, 1.25}, down, 1, 1);
    assert_hit(s, (sw_v3){-1, 1, 1.25}, east, 1, -1);
    assert_hit(s, (sw_v3){8, 5, 1.25}, down, 3, -1);
    ck_assert(holds(s, 1, 1, 1) && holds(s, 3, 1, 1) && holds(s, 5, 1, 1) && holds(s, 8, 1, 1));
    ck_assert(!holds(s, 5, 2.01, 1) && !holds(s, -0.01, 1, 1));
    sw_world_destroy(s->world);
}

TEST(a_sheet_is_hit_even_beyond_the_bounds_of_the_solid)
{
    add_box((sw_v3){-2, -2, -2}, (sw_v3){2, 2, 2}, 0);
    FILE *file = fopen(test_scratch_path("m.obj"), "a");
    fputs("v 30 20 0\nv 30 20 2\nv 32 20 0\nf -1 -2 -3\n", file);
    fclose(file);
    stage *s = start("");
    assert_hit(s, (sw_v3){30.5, 25, 0.5}, down, 5, -1);
    assert_hit(s, (sw_v3){30.5, 19, 0.5}, up, 1, -1);
    ck_assert(!holds(s, 30.5, 19.999, 0.5));
    sw_world_destroy(s->world);
}

TEST(a_turned_box_is_hit_on_its_turned_face_unless_it_is_ignored)
{
    stage *s = stage_of(test_world("models: {m: {shapes: [{box: [2, 4, 6]}]}}"));
    s->body.frame = (sw_frame){{50, 0, 0}, {0, sqrt(0.5), 0, sqrt(0.5)}};
    assert_hit(s, (sw_v3){0, 0, 0}, east, 47, -1);
    ck_assert(holds(s, 52.9, 0, 0) && !holds(s, 50, 0, 1.1));
    ck_assert_int_eq(sw_scene_raycast(&s->scene, (sw_v3){0}, (sw_v3){99, 0, 0}, 7).kind,
                     SW_HIT_NOTHING);
    ck_assert_int_eq(sw_scene_test_point(&s->scene, (sw_v3){50, 0, 0}, 7).kind, SW_HIT_NOTHING);
    sw_world_destroy(s->world);
}

TEST(the_sea_is_hit_beside_a_hull_and_not_within_its_interior)
{
    stage *s = stage_of(test_world("water: [{name: sea, kind: ocean}]\n"
                                   "models: {m: {shapes: [{box: [4, 0.2, 4], at: [0, -1.1, 0]}], "
                                   "interiors: [{min: [-2, -1, -2], max: [2, 1, 2]}]}}"));
    const sw_hit beside = sw_scene_raycast(&s->scene, (sw_v3){3, 5, 0}, (sw_v3){3, -5, 0}, 0);
    ck_assert_int_eq(beside.kind, SW_HIT_WATER);
    ASSERT_NEAR(beside.distance, 5, 1e-3);
    assert_hit(s, (sw_v3){1, 5, 0}, down, 6, -1);
    ck_assert_int_eq(sw_scene_test_point(&s->scene, (sw_v3){3, -0.5, 0}, 0).kind, SW_HIT_WATER);

    const sw_hit dry = sw_scene_test_point(&s->scene, (sw_v3){1, -0.5, 0}, 0);
    ck_assert(dry.kind == SW_HIT_INTERIOR && dry.body == 7 && dry.flags == 0);
    s->body.extension = &(sw_extension){.flood.water = {SW_FULL / 2}};
    ck_assert_uint_eq(sw_scene_test_point(&s->scene, (sw_v3){1, -0.01, 0}, 0).flags, SW_SAMPLE_WET);
    ck_assert_uint_eq(sw_scene_test_point(&s->scene, (sw_v3){1, 0.01, 0}, 0).flags, 0);
    sw_world_destroy(s->world);
}
