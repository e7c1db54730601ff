#include "kernel/geometry/collision_mesh.h"

#include <stdlib.h>

#include "kernel/geometry/mesh_ray.h"
#include "kernel/random.h"
#include "tests/support/test.h"

/* Triangles that share no vertices, as an STL file has them. */
static sw_trimesh soup_with_room(size_t triangles)
{
    return (sw_trimesh){.vertices = calloc(3 * triangles, sizeof(float[3])),
                        .triangles = calloc(triangles, sizeof(uint32_t[3]))};
}

static void add(sw_trimesh *soup, sw_v3 a, sw_v3 b, sw_v3 c)
{
    const sw_v3 corners[3] = {a, b, c};
    for (int k = 0; k < 3; k++) {
        sw_v3_storef(corners[k], soup->vertices[soup->vertex_count]);
        soup->triangles[soup->triangle_count][k] = soup->vertex_count++;
    }
    soup->triangle_count++;
}

/* Frees the soup. */
static sw_collision_mesh *build(sw_trimesh *soup)
{
    sw_collision_mesh *mesh;
    ASSERT_OK(sw_collision_mesh_create(soup, 1, &mesh, &error));
    free(soup->vertices);
    free(soup->triangles);
    return mesh;
}

/* Squares of 1 m at y = 0, each two triangles that are wound opposite ways. */
static sw_collision_mesh *build_floor(int side)
{
    sw_trimesh soup = soup_with_room(2 * (size_t)side * (size_t)side);
    for (int x = 0; x < side; x++) {
        for (int z = 0; z < side; z++) {
            add(&soup, (sw_v3){x, 0, z}, (sw_v3){x + 1, 0, z}, (sw_v3){x + 1, 0, z + 1});
            add(&soup, (sw_v3){x, -0.0, z}, (sw_v3){x, -0.0, z + 1}, (sw_v3){x + 1, -0.0, z + 1});
        }
    }
    return build(&soup);
}

static sw_v3 random_point(sw_random *random, double reach)
{
    sw_v3 point;
    point.x = sw_random_between(random, -reach, reach);
    point.y = sw_random_between(random, -reach, reach);
    point.z = sw_random_between(random, -reach, reach);
    return point;
}

static sw_collision_mesh *build_scatter(uint32_t count)
{
    sw_random random = {5};
    sw_trimesh soup = soup_with_room(count);
    for (uint32_t t = 0; t < count; t++) {
        const sw_v3 a = random_point(&random, 10);
        const sw_v3 b = sw_v3_add(a, random_point(&random, t % 50 ? 1 : 10));
        add(&soup, a, b, sw_v3_add(a, random_point(&random, 1)));
    }
    return build(&soup);
}

static sw_v3 corner(const sw_collision_mesh *mesh, uint32_t triangle, int k)
{
    return sw_v3_loadf(mesh->vertices[mesh->triangles[triangle].corners[k % 3]]);
}

static void require_within(const sw_mesh_node *node, const float point[3])
{
    for (int axis = 0; axis < 3; axis++) {
        REQUIRE(point[axis] >= node->min[axis] && point[axis] <= node->max[axis], "a box is short");
    }
}

/* Checks a subtree, whose leaves must take the triangles from `*next` on, and gives its depth. */
static int check_node(const sw_collision_mesh *mesh, const sw_mesh_node *node, uint32_t *next)
{
    if (node->count > 0) {
        REQUIRE(node->count <= 4 && node->first == *next, "a leaf is large or out of place");
        *next += node->count;
        for (uint32_t i = 3 * node->first; i < 3 * *next; i++) {
            require_within(node, mesh->vertices[mesh->triangles[i / 3].corners[i % 3]]);
        }
        return 0;
    }
    REQUIRE(node->first + 1 < mesh->node_count, "a child is missing");
    int deepest = 0;
    for (uint32_t i = node->first; i < node->first + 2; i++) {
        require_within(node, mesh->nodes[i].min);
        require_within(node, mesh->nodes[i].max);
        const int depth = check_node(mesh, &mesh->nodes[i], next);
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest + 1;
}

static int check_tree(const sw_collision_mesh *mesh)
{
    uint32_t next = 0;
    const int depth = check_node(mesh, mesh->nodes, &next);
    ck_assert_uint_eq(next, mesh->triangle_count);
    return depth;
}

TEST(loose_triangles_are_welded_and_find_their_wings)
{
    enum { SIDE = 40 };
    sw_collision_mesh *mesh = build_floor(SIDE);
    ck_assert_uint_eq(mesh->vertex_count, (SIDE + 1) * (SIDE + 1));
    ck_assert_uint_eq(mesh->triangle_count, 2 * SIDE * SIDE);
    int open = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        for (int k = 0; k < 3; k++) {
            /* Any two neighbours here make a parallelogram. */
            const sw_v3 across = sw_v3_sub(sw_v3_add(corner(mesh, t, k), corner(mesh, t, k + 1)),
                                           corner(mesh, t, k + 2));
            const uint32_t wing = mesh->triangles[t].wings[k];
            if (wing == SW_NO_VERTEX) {
                open++;
            } else {
                ASSERT_NEAR(sw_v3_distance(sw_v3_loadf(mesh->vertices[wing]), across), 0, 0);
            }
        }
    }
    ck_assert_int_eq(open, 4 * SIDE);
    ck_assert_int_le(check_tree(mesh), 2 + (int)log2(2 * SIDE * SIDE));
    sw_collision_mesh_destroy(mesh);
}

TEST_LOOP(only_an_edge_of_exactly_two_triangles_has_wings, 4)
{
    sw_trimesh soup = soup_with_room(4);
    for (int i = 0; i <= _i; i++) {
        add(&soup, (sw_v3){0, 0, 0}, (sw_v3){0, 1, 0}, (sw_v3){cos(i), 0, sin(i)});
    }
    sw_collision_mesh *mesh = build(&soup);
    int wings = 0;
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        wings += mesh->triangles[i / 3].wings[i % 3] != SW_NO_VERTEX;
    }
    ck_assert_int_eq(wings, _i == 1 ? 2 : 0);
    sw_collision_mesh_destroy(mesh);
}

TEST(repeats_and_triangles_without_area_are_dropped)
{
    const sw_v3 a = {0, 0, 0}, b = {500, 0, 0}, c = {0, 0.001, 0};
    sw_trimesh soup = soup_with_room(6);
    add(&soup, a, a, b);
    add(&soup, a, b, (sw_v3){250, 1e-9, 0});
    add(&soup, a, (sw_v3){1e-20, 0, 0}, (sw_v3){0, 1e-20, 0});
    sw_collision_mesh *mesh;
    ASSERT_FAILS(sw_collision_mesh_create(&soup, 1, &mesh, &error), SW_INVALID, "has any area");
    add(&soup, a, b, c);
    add(&soup, b, c, a);
    add(&soup, c, b, a);
    mesh = build(&soup);
    ck_assert(mesh->triangle_count == 1 && mesh->vertex_count == 3 && mesh->node_count == 1);
    sw_collision_mesh_destroy(mesh);
}

TEST(triangles_with_one_centre_are_halved)
{
    sw_trimesh soup = soup_with_room(4096);
    for (int i = 1; i <= 4096; i++) {
        add(&soup, (sw_v3){-i, 0, -i}, (sw_v3){i, 0, -i}, (sw_v3){0, 0, i});
    }
    sw_collision_mesh *mesh = build(&soup);
    ck_assert_int_eq(check_tree(mesh), 10);
    sw_collision_mesh_destroy(mesh);
}

TEST(centres_that_draw_ever_closer_do_not_deepen_the_tree_past_its_limit)
{
    /* Each is nine times nearer the origin than the last on its axis, so a cut parts only one. */
    enum { STEPS = 40 };
    sw_trimesh soup = soup_with_room(3 * STEPS);
    for (int i = 0; i < STEPS; i++) {
        const double d = 1e4 * pow(9, -i);
        add(&soup, (sw_v3){d, -1, -1}, (sw_v3){d, 1, -1}, (sw_v3){d, 0, 1});
        add(&soup, (sw_v3){-1, d, -1}, (sw_v3){1, d, -1}, (sw_v3){0, d, 1});
        add(&soup, (sw_v3){-1, -1, d}, (sw_v3){1, -1, d}, (sw_v3){0, 1, d});
    }
    sw_collision_mesh *mesh = build(&soup);
    const int depth = check_tree(mesh);
    ck_assert_int_gt(depth, SW_MAX_BVH_DEPTH - 8); /* or the limit was not tried */
    ck_assert_int_le(depth, SW_MAX_BVH_DEPTH);
    sw_collision_mesh_destroy(mesh);
}

TEST(rays_find_what_trying_every_triangle_finds)
{
    sw_collision_mesh *mesh = build_scatter(3000);
    check_tree(mesh);
    sw_random random = {9};
    int hits = 0;
    for (int i = 0; i < 500; i++) {
        const sw_v3 origin = random_point(&random, 12);
        const sw_v3 direction = i % 5 ? random_point(&random, 1) : (sw_v3){0, -1, 0};
        double nearest = INFINITY;
        uint32_t crossings = 0;
        for (uint32_t t = 0; t < mesh->triangle_count; t++) {
            const sw_v3 corners[3] = {corner(mesh, t, 0), corner(mesh, t, 1), corner(mesh, t, 2)};
            const double distance = sw_ray_triangle(origin, direction, corners);
            nearest = sw_min(nearest, distance);
            crossings += distance < INFINITY;
        }
        sw_v3 normal;
        REQUIRE(sw_ray_mesh(mesh, origin, direction, &normal) == nearest, "ray %d", i);
        REQUIRE(sw_ray_mesh_crossings(mesh, origin, direction) == crossings, "ray %d", i);
        hits += crossings > 0;
    }
    ck_assert_int_gt(hits, 100);
    sw_collision_mesh_destroy(mesh);
}

TEST(no_ray_slips_through_an_edge_or_a_vertex)
{
    sw_collision_mesh *mesh = build_floor(16);
    sw_random random = {3};
    for (int x = 1; x < 32; x++) {
        for (int z = 1; z < 32; z++) {
            const sw_v3 direction = {(int)sw_random_below(&random, 5) - 2, z % 2 ? 1 : -1, x % 3};
            const sw_v3 origin = sw_v3_along((sw_v3){x / 2.0, 0, z / 2.0}, direction, -7);
            sw_v3 normal;
            ASSERT_NEAR(sw_ray_mesh(mesh, origin, direction, &normal), 7, 1e-12);
            ASSERT_NEAR(fabs(sw_v3_unit(normal).y), 1, 0);
        }
    }
    sw_collision_mesh_destroy(mesh);
}
