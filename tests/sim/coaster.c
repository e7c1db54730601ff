/* Crates on the deck of a real ship's mesh, checked against the triangles in its file. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/sim/measure.h"

#define HALF_CRATE 0.15
#define ALLOWED 0.05    /* metres between a crate at rest and the mesh, either way */
#define LOWEST_DECK 6.0 /* in the ship's frame */

enum { MAX_VERTICES = 100000, MAX_TRIANGLES = 100000, MAX_CRATES = 4000, MAX_CORNERS = 16 };

typedef struct triangles {
    sw_v3 corners[MAX_TRIANGLES][3];
    int count;
} triangles;

static triangles *read_triangles(const char *path)
{
    triangles *mesh = calloc(1, sizeof *mesh);
    sw_v3 *vertices = calloc(MAX_VERTICES, sizeof *vertices);
    FILE *file = fopen(path, "r");
    REQUIRE(mesh && vertices && file, "cannot read %s", path);
    long vertex_count = 0;
    char line[1024];
    while (fgets(line, sizeof line, file)) {
        char *rest = line + 1;
        if (strncmp(line, "v ", 2) == 0) {
            REQUIRE(vertex_count < MAX_VERTICES, "too many vertices");
            sw_v3 *vertex = &vertices[vertex_count++];
            vertex->x = strtod(rest, &rest);
            vertex->y = strtod(rest, &rest);
            vertex->z = strtod(rest, &rest);
        } else if (strncmp(line, "f ", 2) == 0) {
            REQUIRE(mesh->count < MAX_TRIANGLES, "too many triangles");
            for (int i = 0; i < 3; i++) {
                const long number = strtol(rest, &rest, 10);
                REQUIRE(number >= 1 && number <= vertex_count, "no such vertex: %s", line);
                mesh->corners[mesh->count][i] = vertices[number - 1];
                rest += strcspn(rest, " ");
            }
            mesh->count++;
        }
    }
    fclose(file);
    free(vertices);
    return mesh;
}

/* Keeps the part of a polygon with normal . p <= limit, and returns its number of corners. */
static int clip(sw_v3 corners[MAX_CORNERS], int count, sw_v3 normal, double limit)
{
    sw_v3 kept[MAX_CORNERS];
    int kept_count = 0;
    for (int i = 0; i < count; i++) {
        const sw_v3 next = corners[(i + 1) % count];
        const double out = sw_v3_dot(normal, corners[i]) - limit;
        const double next_out = sw_v3_dot(normal, next) - limit;
        if (out <= 0.0) {
            kept[kept_count++] = corners[i];
        }
        if ((out <= 0.0) != (next_out <= 0.0)) {
            kept[kept_count++] = sw_v3_lerp(corners[i], next, out / (out - next_out));
        }
    }
    memcpy(corners, kept, (size_t)kept_count * sizeof kept[0]);
    return kept_count;
}

/* The greatest y, in the box's frame, of the mesh within a box; -infinity if none is in it. */
static double top_within(const triangles *mesh, sw_frame box, sw_v3 half)
{
    const sw_v3 axes[3] = {{1.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}};
    double reach = 0.0; /* along the ship */
    for (int i = 0; i < 3; i++) {
        reach += fabs(sw_quat_rotate(box.rotation, axes[i]).z) * sw_v3_dot(axes[i], half);
    }
    double top = -INFINITY;
    for (int t = 0; t < mesh->count; t++) {
        const sw_v3 *c = mesh->corners[t];
        if (sw_min(c[0].z, sw_min(c[1].z, c[2].z)) > box.origin.z + reach ||
            sw_max(c[0].z, sw_max(c[1].z, c[2].z)) < box.origin.z - reach) {
            continue;
        }
        sw_v3 corners[MAX_CORNERS];
        int count = 3;
        for (int i = 0; i < 3; i++) {
            corners[i] = sw_frame_to_local(box, c[i]);
        }
        for (int i = 0; i < 3; i++) {
            count = clip(corners, count, axes[i], sw_v3_dot(axes[i], half));
            count = clip(corners, count, sw_v3_scale(axes[i], -1.0), sw_v3_dot(axes[i], half));
        }
        for (int i = 0; i < count; i++) {
            top = sw_max(top, corners[i].y);
        }
    }
    return top;
}

static double top_over(const triangles *mesh, double x, double z, double half)
{
    const sw_frame column = {{x, 0.0, z}, {0.0, 0.0, 0.0, 1.0}};
    return top_within(mesh, column, (sw_v3){half, 100.0, half});
}

static bool cube_meets(const triangles *mesh, sw_frame cube, double half)
{
    return isfinite(top_within(mesh, cube, (sw_v3){half, half, half}));
}

/* Whether the mesh would bear all four corners of a crate whose bottom is at `at`. */
static bool is_level(const triangles *mesh, sw_v3 at)
{
    for (int i = 0; i < 4; i++) {
        const double x = at.x + (i & 1 ? 0.13 : -0.13);
        const double z = at.z + (i & 2 ? 0.13 : -0.13);
        if (top_over(mesh, x, z, 0.01) < at.y - 0.02) {
            return false;
        }
    }
    return true;
}

/* Finds places all over the deck, either the level ones or the others, and returns how many. */
static int find_places(const triangles *mesh, bool level, sw_v3 centres[MAX_CRATES])
{
    const double step = full_size() ? 0.55 : 1.65;
    int count = 0;
    for (int row = 0; row * step < 80.0; row++) {
        for (int column = 0; column * step < 12.0; column++) {
            sw_v3 at = {column * step - 5.9, 0.0, row * step - 2.0};
            at.y = top_over(mesh, at.x, at.z, HALF_CRATE);
            if (at.y > LOWEST_DECK && is_level(mesh, at) == level) {
                REQUIRE(count < MAX_CRATES, "too many places");
                centres[count++] = (sw_v3){at.x, at.y + HALF_CRATE, at.z};
            }
        }
    }
    return count;
}

/* Sets a crate 1 cm above each place, and lets them settle. They take the slots after the ship. */
static sw_sim *laden_coaster(const char *path, bool afloat, const sw_v3 *centres, int count)
{
    const double ship_y = afloat ? -3.23 : 0.0;
    sw_sim *sim =
        sim_of("%smodels: {ship: {shapes: [{mesh: '%s'}]},"
               " crate: {shapes: [{box: %g}], mass: 5}}\n"
               "bodies: [{name: ship, model: ship, at: [0, %g, 0], motion: %s}]",
               afloat ? CALM : "", path, 2.0 * HALF_CRATE, ship_y, afloat ? "dynamic" : "static");
    for (int i = 0; i < count; i++) {
        const sw_v3 at = sw_v3_add(centres[i], (sw_v3){0.0, ship_y + 0.01, 0.0});
        const sw_command spawn = spawn_command("crate", "", at);
        give(sim, &spawn);
    }
    run_seconds(sim, 4.0);
    ck_assert_int_eq(sw_sim_statistics(sim).bodies, count + 1);
    return sim;
}

static sw_frame crate_on_ship(const sw_sim *sim, int index)
{
    const sw_body_state *states = sw_sim_table(sim).states;
    const sw_frame ship = sw_frame_of(&states[0]), crate = sw_frame_of(&states[1 + index]);
    return (sw_frame){sw_frame_to_local(ship, crate.origin),
                      sw_quat_mul(sw_quat_inverse(ship.rotation), crate.rotation)};
}

TEST(crates_stay_on_the_after_deck_and_on_a_hatch)
{
    const char *path = test_data_path("hulls/coaster.obj");
    if (!path) {
        return;
    }
    sw_sim *sim = sim_of("models: {ship: {shapes: [{mesh: '%s'}]},"
                         " crate: {shapes: [{box: 0.3}], mass: 5}}\n"
                         "bodies: [{name: ship, model: ship, motion: static},"
                         " {name: aft, model: crate, at: [0.1, 7.17, 2.13]},"
                         " {name: hatch, model: crate, at: [-2, 8.82, 55.1]}]",
                         path);
    run_seconds(sim, 5.0);
    ASSERT_NEAR(sw_v3_distance(position_of(sim, "aft"), (sw_v3){0.1, 7.15, 2.13}), 0.0, 0.02);
    ASSERT_NEAR(sw_v3_distance(position_of(sim, "hatch"), (sw_v3){-2.0, 8.8, 55.1}), 0.0, 0.02);
    sw_sim_destroy(sim);
}

/* First with the ship static, then afloat. */
TEST_LOOP(crate_stays_wherever_it_is_set_on_a_level_part_of_the_deck, 2)
{
    const char *path = test_data_path("hulls/coaster.obj");
    if (!path) {
        return;
    }
    static sw_v3 centres[MAX_CRATES];
    triangles *mesh = read_triangles(path);
    const int count = find_places(mesh, true, centres);
    ck_assert_int_gt(count, 100);
    sw_sim *sim = laden_coaster(path, _i == 1, centres, count);
    double worst = 0.0;
    for (int i = 0; i < count; i++) {
        const sw_v3 at = crate_on_ship(sim, i).origin;
        worst = fmax(worst, sw_v3_distance(at, centres[i]));
        REQUIRE(worst < ALLOWED, "the crate set at [%g, %g, %g] is at [%g, %g, %g]", centres[i].x,
                centres[i].y, centres[i].z, at.x, at.y, at.z);
    }
    note_figure("crates on the coaster's deck", count);
    note_figure("metres that the furthest lies from its place", worst);
    sw_sim_destroy(sim);
    free(mesh);
}

/* These tumble off rails, ladders and coamings, and some go overboard. */
TEST(crate_set_on_an_uneven_part_comes_to_rest_on_the_mesh_and_not_in_it)
{
    const char *path = test_data_path("hulls/coaster.obj");
    if (!path) {
        return;
    }
    static sw_v3 centres[MAX_CRATES];
    triangles *mesh = read_triangles(path);
    const int count = find_places(mesh, false, centres);
    sw_sim *sim = laden_coaster(path, false, centres, count);
    int resting = 0;
    for (int i = 0; i < count; i++) {
        const sw_frame crate = crate_on_ship(sim, i);
        if (sw_v3_length(sw_v3_loadf(sw_sim_table(sim).states[1 + i].velocity)) > 0.05) {
            continue;
        }
        resting++;
        bool borne = cube_meets(mesh, crate, HALF_CRATE + ALLOWED);
        for (int other = 0; other < count; other++) {
            const sw_v3 below = sw_v3_sub(crate_on_ship(sim, other).origin, crate.origin);
            borne |= below.y < 0.0 && sw_v3_length(below) < 2.0 * sqrt(3.0) * HALF_CRATE;
        }
        REQUIRE(borne && !cube_meets(mesh, crate, HALF_CRATE - ALLOWED),
                "the crate set at [%g, %g, %g] rests %s the mesh", centres[i].x, centres[i].y,
                centres[i].z, borne ? "in" : "clear of");
    }
    ck_assert_int_gt(resting, count / 3);
    sw_sim_destroy(sim);
    free(mesh);
}
