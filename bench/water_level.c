/* Queries in a large level: a 4,097 x 4,097 terrain and thousands of waters, beside open ocean. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/bench.h"
#include "kernel/error.h"
#include "kernel/random.h"

#define SIDE 4097
#define HALF_SIZE 8192.0
#define LOWEST (-60.0)
#define HIGHEST 40.0
#define POINTS 65536 /* enough that what they touch does not stay in a core's own caches */

#define OCEAN                                                                                      \
    "seas:\n"                                                                                      \
    "  swell: {spectrum: jonswap, height: 2, period: 8, choppiness: 10, seed: 7}\n"                \
    "  chop: {beaufort: 2}\n"                                                                      \
    "water:\n"                                                                                     \
    "  - {name: ocean, kind: ocean, sea: swell}\n"

typedef struct trial {
    const sw_water *water;
    double xz[2 * POINTS], heights[POINTS];
    sw_sample samples[POINTS];
} trial;

/* An archipelago: about a third of it is land. */
static double ground_wave(double coordinate)
{
    return 17.0 * sin(coordinate / 700.0) + 7.0 * sin(coordinate / 130.0);
}

static double ground(double x, double z)
{
    return -10.0 + ground_wave(x) + ground_wave(z);
}

static FILE *create(const char *path)
{
    sw_error error;
    FILE *file = fopen(path, "wb");
    if (!file) {
        bench_require(sw_fail(&error, SW_IO, "cannot write %s", path), &error);
        abort();
    }
    return file;
}

static void write_terrain(const char *path)
{
    static double waves[SIDE];
    static uint8_t row[2 * SIDE];
    FILE *file = create(path);
    for (int i = 0; i < SIDE; i++) {
        waves[i] = ground_wave(HALF_SIZE * (2.0 * i / (SIDE - 1) - 1.0));
    }
    for (int z = 0; z < SIDE; z++) {
        for (size_t x = 0; x < SIDE; x++) {
            const double y = -10.0 + waves[x] + waves[z];
            const unsigned sample = (unsigned)((y - LOWEST) / (HIGHEST - LOWEST) * 65535.0);
            row[2 * x] = (uint8_t)sample;
            row[2 * x + 1] = (uint8_t)(sample >> 8);
        }
        fwrite(row, 1, sizeof row, file);
    }
    fclose(file);
}

/* Lakes with waves, still pools and rivers, each just above the ground or the sea. However many
 * there are they cover the same area, a tenth of the level, so that queries do the same work. */
static void write_water(FILE *file, int index, int count, sw_random *random)
{
    const double x = sw_random_between(random, -HALF_SIZE, HALF_SIZE);
    const double z = sw_random_between(random, -HALF_SIZE, HALF_SIZE);
    const double radius = sw_random_between(random, 50.0, 180.0) * sqrt(1000.0 / count);
    const double level = fmax(ground(x, z), 0.0) + 3.0;
    if (index % 5 == 0) {
        fprintf(file, "  - {name: w%d, kind: river, path: [", index);
        for (int i = 0; i < 5; i++) {
            fprintf(file, "{at: [%.1f, %.2f, %.1f], width: %.1f}, ", x + radius * (i - 2) / 2.0,
                    level - 0.2 * i, z + radius * sw_random_between(random, -0.15, 0.15),
                    radius / 4.0);
        }
    } else {
        fprintf(file, "  - {name: w%d, kind: %s, level: %.2f, outline: [", index,
                index % 5 == 1 ? "pool" : "lake, sea: chop", level);
        for (int i = 0; i < 12; i++) {
            const double reach = radius * sw_random_between(random, 0.7, 1.0);
            fprintf(file, "[%.1f, %.1f], ", x + reach * cos(i * M_PI / 6.0),
                    z + reach * sin(i * M_PI / 6.0));
        }
    }
    fputs("]}\n", file);
}

static sw_world *load_level(const char *path, int waters, double *seconds)
{
    sw_random random = {5};
    FILE *file = create(path);
    fprintf(
        file,
        "seaway: 1\nterrain: {heightmap: bed.r16, min: [%g, %g, %g], max: [%g, %g, %g]}\n" OCEAN,
        -HALF_SIZE, LOWEST, -HALF_SIZE, HALF_SIZE, HIGHEST, HALF_SIZE);
    for (int i = 1; i < waters; i++) {
        write_water(file, i, waters, &random);
    }
    fclose(file);
    sw_world *world = NULL;
    sw_error error;
    const double start = bench_wall_seconds();
    bench_require(sw_world_load(path, &world, &error), &error);
    *seconds = bench_wall_seconds() - start;
    unlink(path);
    return world;
}

static void run_heights(void *user)
{
    trial *t = user;
    sw_water_heights(t->water, (sw_time){600, 0}, 0, t->xz, POINTS, t->heights);
}

static void run_samples(void *user)
{
    trial *t = user;
    sw_water_columns(t->water, (sw_time){600, 0}, 0, t->xz, POINTS, t->samples);
}

/* Columns scattered over the whole level. Those on dry land, which cost less, are drawn again. */
static void scatter(trial *t)
{
    sw_random random = {9};
    for (size_t i = 0; i < POINTS; i += isnan(t->heights[i]) ? 0 : 1) {
        t->xz[2 * i] = sw_random_between(&random, -HALF_SIZE, HALF_SIZE);
        t->xz[2 * i + 1] = sw_random_between(&random, -HALF_SIZE, HALF_SIZE);
        sw_water_heights(t->water, (sw_time){600, 0}, 0, t->xz + 2 * i, 1, t->heights + i);
    }
}

static void compare(trial *t, sw_world *const worlds[3], void (*work)(void *user),
                    const char *const labels[2])
{
    double times[3] = {INFINITY, INFINITY, INFINITY};
    for (int round = 0; round < 3 * 4; round++) {
        t->water = sw_world_water(worlds[round % 3]);
        times[round % 3] = fmin(times[round % 3], bench_best(3, work, t) * 1.0e9 / POINTS);
    }
    bench_report((bench_row){labels[0], times[1], "ns", "open ocean", times[0], .at_least = 0.5});
    bench_report(
        (bench_row){labels[1], times[2], "ns", "1,000 waters", times[1], .at_least = 1.0 / 1.3});
}

BENCH(level)
{
    static trial t;
    char folder[] = "/tmp/seaway-bench-XXXXXX";
    char terrain[64];
    char file[64];
    sw_error error;
    bench_require(mkdtemp(folder) ? SW_OK : sw_fail(&error, SW_IO, "cannot make %s", folder),
                  &error);
    snprintf(terrain, sizeof terrain, "%s/bed.r16", folder);
    snprintf(file, sizeof file, "%s/level.yaml", folder);
    write_terrain(terrain);
    double seconds[2];
    sw_world *const worlds[3] = {bench_world(OCEAN), load_level(file, 1000, &seconds[0]),
                                 load_level(file, 10000, &seconds[1])};
    unlink(terrain);
    rmdir(folder);

    t.water = sw_world_water(worlds[1]);
    scatter(&t);
    compare(&t, worlds, run_heights,
            (const char *[]){"heights, 4,097^2 terrain, 1,000 waters", "heights, 10,000 waters"});
    compare(&t, worlds, run_samples,
            (const char *[]){"samples, 4,097^2 terrain, 1,000 waters", "samples, 10,000 waters"});
    bench_report(
        (bench_row){"load that terrain and 1,000 waters", seconds[0], "s", .at_most = 2.0});
    bench_report((bench_row){"load it with 10,000 waters", seconds[1], .unit = "s"});
    for (int i = 0; i < 3; i++) {
        sw_world_destroy(worlds[i]);
    }
}
