/* The seam between the drawn sea and the simulated one: the real shader against the kernel. */
#include <stdio.h>
#include <stdlib.h>

#include "content/world.h"
#include "kernel/error.h"
#include "kernel/random.h"
#include "kernel/water/probe.h"
#include "tests/kernel/visual/gpu.h"
#include "tests/support/test.h"

/* The leak checker guesses the bounds of a loaded driver's thread-local storage from its address,
 * and crashes where it guesses wrong. It finds that storage without guessing, as a heap block. */
// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers choose this name
__attribute__((visibility("default"))) const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}
// NOLINTEND(bugprone-reserved-identifier)

#define MONTH (30ULL * 86400 * 60)
#define BATCH 25000

typedef struct scene {
    double origin[2];
    uint64_t tick;
} scene;

static const scene scenes[] = {{{0, 0}, 0},
                               {{1758 * SW_SHADER_GRID, -1757 * SW_SHADER_GRID}, 0},
                               {{-SW_SHADER_GRID, 0}, MONTH},
                               {{-1758 * SW_SHADER_GRID, 1758 * SW_SHADER_GRID}, MONTH}};

/* What a comparison covered, and the worst that it found. */
typedef struct findings {
    size_t points, fading, differing;
    double displacement, query, normal;
} findings;

static void change(sw_world *world, sw_change entry)
{
    memcpy(entry.water, "sea", sizeof "sea");
    ASSERT_OK(sw_world_add_change(world, &entry, &error));
}

/* A bed that climbs from 60 m deep to a beach, under a tide, two storms and a blend that interrupts
 * a blend. */
static sw_world *shore(const scene *at)
{
    static const char bed[] = "P5 3 2 255\n\x00\xC0\xFF\x20\xB0\xF0";
    test_scratch_file("bed.pgm", bed, sizeof bed - 1);
    const double x = at->origin[0];
    const double z = at->origin[1];
    sw_world *world = test_world(
        "seas: {a: {spectrum: jonswap, height: 2, period: 7, count: 32},"
        " b: {beaufort: 6, direction: 120, count: 20},"
        " c: {waves: [{length: 20, amplitude: 1, choppiness: 1}, {length: 1, amplitude: 0.02}]}}\n"
        "terrain: {heightmap: bed.pgm, min: [%f, -60, %f], max: [%f, 2, %f]}\n"
        "water: [{name: sea, kind: ocean, level: 0.3, sea: a}]",
        x - 700, z - 700, x + 700, z + 700);
    const uint64_t tick = at->tick + 1;
    change(world, (sw_change){SW_CHANGE_WEATHER, tick, 20, .sea = "b"});
    change(world, (sw_change){SW_CHANGE_WEATHER, tick + 400, 20, .sea = "c"});
    change(world, (sw_change){SW_CHANGE_TIDE, tick, 1, .amplitude = 1.2, .period = 70});
    for (int i = 0; i < 2; i++) {
        change(world,
               (sw_change){SW_CHANGE_STORM, tick, 5, .at = {x + 250 * i, z - 90 * i},
                           .velocity = {7, -3}, .radius = 400, .gain = 1.7 + i, .duration = 100});
    }
    ASSERT_OK(sw_world_commit(world, &error));
    return world;
}

/* The bed at the column that the kernel carried a point to, as a game would read it. */
static void describe_bed(const sw_world *world, const double moved[3], double level,
                         gpu_vertex *vertex)
{
    float up[3];
    vertex->depth =
        (float)(level - sw_terrain_height(sw_world_terrain(world), moved[0], moved[2], up));
    vertex->deepening[0] = up[0] / up[1];
    vertex->deepening[1] = up[2] / up[1];
}

static double still_level(const sw_water *water, sw_time time, const double origin[2])
{
    const sw_probe probe = {.point = {origin[0] - 600, 0, origin[1]}, .reach = 1};
    sw_probe_answer answer;
    sw_water_probe(water, time, &probe, 1, &answer);
    return answer.level;
}

static void judge(const sw_water *water, sw_time time, const double drawn[3], const double moved[3],
                  const gpu_result *result, findings *found)
{
    bool same = true;
    for (int axis = 0; axis < 3; axis++) {
        same = same && drawn[axis] == moved[axis];
        REQUIRE(isfinite(drawn[axis]), "the shader gave %g", drawn[axis]);
        found->displacement = fmax(found->displacement, fabs(drawn[axis] - moved[axis]));
    }
    found->points++;
    found->differing += !same;

    sw_sample sample;
    sw_water_columns(water, time, 0, (double[]){drawn[0], drawn[2]}, 1, &sample);
    if (sample.water != 0) {
        found->query = fmax(found->query, fabs(sample.height - result->position[1]));
        for (int axis = 0; axis < 3; axis++) {
            found->normal = fmax(found->normal, fabsf(sample.normal[axis] - result->normal[axis]));
        }
    }
}

static void compare_batch(const sw_world *world, const scene *at, uint64_t seed, findings *found)
{
    static gpu_vertex vertices[BATCH];
    static gpu_result results[BATCH];
    static double rest[BATCH][2], moved[BATCH][3];
    sw_random random = {seed};
    const sw_water *water = sw_world_water(world);
    const sw_time time = {at->tick + 300 + sw_random_below(&random, 900),
                          (uint16_t)sw_random_next(&random)};
    for (size_t i = 0; i < 2 * (size_t)BATCH; i++) {
        /* The first few lie on the borders and centres of the kernel's cells. On a grid of 2^-20 m,
         * the world column is exact as a double. */
        const double offset = i < 64
                                  ? 128.0 * ((double)sw_random_below(&random, 9) - 4)
                                  : round(sw_random_between(&random, -700, 700) * 0x1p20) / 0x1p20;
        vertices[i / 2].rest[i % 2] = (float)offset;
        rest[i / 2][i % 2] = at->origin[i % 2] + (float)offset;
    }
    sw_water_displace(water, time, 0, rest[0], BATCH, moved[0]);
    const double level = still_level(water, time, at->origin);
    for (size_t i = 0; i < BATCH; i++) {
        if (!isnan(moved[i][1])) {
            describe_bed(world, moved[i], level, &vertices[i]);
            found->fading += vertices[i].depth < 2;
        }
    }
    sw_shader_uniforms uniforms;
    ck_assert_uint_gt(sw_shader_fill(water, time, 1, at->origin, &uniforms), 0);
    gpu_run(&uniforms, vertices, BATCH, results);
    for (size_t i = 0; i < BATCH; i++) {
        const float *by = results[i].displacement;
        if (!isnan(moved[i][1])) {
            judge(water, time, (double[]){rest[i][0] + by[0], level + by[1], rest[i][1] + by[2]},
                  moved[i], &results[i], found);
        }
    }
}

static findings compare(const scene *at, size_t scene_count, size_t points)
{
    findings found = {0};
    for (size_t i = 0; i < scene_count; i++) {
        sw_world *world = shore(&at[i]);
        while (found.points < points * (i + 1) / scene_count) {
            const size_t before = found.points;
            compare_batch(world, &at[i], before, &found);
            ck_assert_uint_gt(found.points, before);
        }
        sw_world_destroy(world);
    }
    return found;
}

/* The text lasts until the next call. */
static char *read_text(const char *path)
{
    static char text[32768];
    FILE *file = fopen(path, "r");
    REQUIRE(file, "cannot open %s", path);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static char *glsl(void)
{
    return read_text(test_source_path("shaders/seaway.glsl"));
}

static char *built(const char *name)
{
    const char *build = getenv("SEAWAY_BUILD");
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", build ? build : "build", name);
    return read_text(path);
}

static const struct {
    gpu_language language;
    bool precise;
    size_t points;
    const char *made; /* in the build, or NULL for the source */
} dialects[] = {{{"320 es", false}, true, 1000000, NULL},
                {{"300 es", false}, false, 1000000, NULL},
                {{"400 core", true}, true, 100000, NULL},
                {{"330 core", true}, false, 100000, NULL},
                {{"300 es", false}, false, 100000, "shaders/seaway.gdshaderinc"}};

TEST_LOOP(the_shader_draws_the_kernels_surface, SW_COUNT(dialects))
{
    gpu_open(dialects[_i].language, dialects[_i].made ? built(dialects[_i].made) : glsl());
    const findings found = compare(scenes, SW_COUNT(scenes), dialects[_i].points);
    gpu_close();
    printf(
        "seam, %s%s: %zu of %zu points differ, by up to %.2g m; queries by %.2g m, normals %.2g\n",
        dialects[_i].language.version, dialects[_i].made ? " (Godot's)" : "", found.differing,
        found.points, found.displacement, found.query, found.normal);
    fflush(stdout);
    ck_assert_uint_gt(found.fading, found.points / 100);
    ck_assert(found.differing == 0 || !dialects[_i].precise);
    ck_assert_double_lt(found.displacement, 1e-3);
    ck_assert_double_lt(found.query, 1e-3);
    ck_assert_double_lt(found.normal, 0.01);
}

/* Each is the least change that makes another float, or another first guess. */
static const char *const slips[][2] = {{"41.3414213", "41.3414250"},
                                       {"21.1620904", "21.1620920"},
                                       {"1.33333337", "1.33333325"},
                                       {"2129859015u", "2129859016u"}};

TEST_LOOP(changing_one_constant_opens_the_seam, SW_COUNT(slips))
{
    char *text = glsl();
    char *constant = strstr(text, slips[_i][0]);
    REQUIRE(constant, "the shader has no %s", slips[_i][0]);
    for (const char *digit = slips[_i][1]; *digit; digit++) {
        *constant++ = *digit;
    }
    gpu_open(dialects[0].language, text);
    ck_assert_uint_gt(compare(scenes, 1, 1).differing, 0);
    gpu_close();
}

TEST(an_origin_off_the_grid_is_still_within_a_millimetre)
{
    gpu_open(dialects[0].language, glsl());
    const findings found = compare(&(scene){{899876.543, -77.7}, MONTH}, 1, 1);
    gpu_close();
    ck_assert_double_lt(found.displacement, 1e-3);
}

TEST(short_waves_can_be_left_out_and_an_absent_water_is_flat)
{
    sw_world *world = test_world(
        "seas: {two: {waves: [{length: 40, amplitude: 1}, {length: 4, amplitude: 0.1}]}}\n"
        "water: [{name: sea, kind: ocean, level: 5, sea: two}]");
    const gpu_vertex vertices[] = {{.depth = 1e9f, .shortest = 0},
                                   {.depth = 1e9f, .shortest = 10},
                                   {.depth = 1e9f, .shortest = 40}};
    gpu_result results[3];
    sw_shader_uniforms uniforms;
    const double origin[2] = {0, 0};
    gpu_open(dialects[1].language, glsl());
    sw_shader_fill(sw_world_water(world), (sw_time){0}, 1, origin, &uniforms);
    gpu_run(&uniforms, vertices, 3, results);
    ASSERT_NEAR(results[0].position[1], 6.1, 1e-5);
    ASSERT_NEAR(results[1].position[1], 6, 1e-5);
    ASSERT_NEAR(results[2].position[1], 5, 1e-5);

    ck_assert_uint_eq(sw_shader_fill(sw_world_water(world), (sw_time){0}, 2, origin, &uniforms), 0);
    gpu_run(&uniforms, vertices, 1, results);
    ASSERT_NEAR(results[0].position[1], 0, 0);
    ASSERT_NEAR(results[0].normal[1], 1, 1e-6);
    gpu_close();
    sw_world_destroy(world);
}
