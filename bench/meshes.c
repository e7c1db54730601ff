/* Loading large meshes: read, weld, mend, reduce, fit and cut into convex pieces. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/bench.h"
#include "kernel/dmath.h"

/* A bumpy ring, which is neither convex nor flat anywhere. */
static void ring_point(int u, int v, int around, int across, float out[3])
{
    const double a = SW_TAU * (u % around) / around, b = SW_TAU * (v % across) / across;
    const double tube = 1.0 + 0.1 * sin(7.0 * a) * cos(3.0 * b);
    out[0] = (float)(1.5 * (3.0 + tube * cos(b)) * cos(a));
    out[1] = (float)(tube * sin(b));
    out[2] = (float)((3.0 + tube * cos(b)) * sin(a));
}

static void write_stl(FILE *file, int around, int across)
{
    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    const uint32_t header[21] = {[20] = (uint32_t)(2 * around * across)};
    fwrite(header, sizeof header, 1, file);
    for (int t = 0; t < 2 * around * across; t++) {
        float facet[5][3] = {{0}};
        for (int k = 0; k < 3; k++) {
            const int *corner = corners[t % 2 * 3 + k];
            ring_point(t / 2 / across + corner[0], t / 2 % across + corner[1], around, across,
                       facet[1 + k]);
        }
        fwrite(facet, 50, 1, file);
    }
}

static void write_obj(FILE *file, int around, int across)
{
    for (int i = 0; i < around * across; i++) {
        float p[3];
        ring_point(i / across, i % across, around, across, p);
        fprintf(file, "v %f %f %f\n", p[0], p[1], p[2]);
    }
    for (int i = 0; i < around * across; i++) {
        const int here = i / across * across + 1, next = (i / across + 1) % around * across + 1;
        const int v = i % across, w = (i + 1) % across;
        fprintf(file, "f %d %d %d %d\n", here + v, here + w, next + w, next + v);
    }
}

static void load(void *path)
{
    sw_world_destroy(bench_world("models: {ring: {shapes: [{mesh: \"%s\"}]}}", (const char *)path));
}

static double load_seconds(bool obj, int around, int across)
{
    char path[] = "/tmp/seaway-bench-XXXXXX.stl";
    snprintf(path + sizeof path - 4, 4, obj ? "obj" : "stl");
    FILE *file = fdopen(mkstemps(path, 4), "wb");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    (obj ? write_obj : write_stl)(file, around, across);
    bench_require(fclose(file) == 0 ? SW_OK : SW_IO, NULL);
    const double seconds = bench_best(2, load, path);
    unlink(path);
    return seconds;
}

BENCH(meshes)
{
    for (int obj = 0; obj < 2; obj++) {
        const double small = load_seconds(obj, 400, 125), large = load_seconds(obj, 1250, 400);
        bench_report((bench_row){.work = obj ? "load an OBJ of 100,000 triangles"
                                             : "load an STL of 100,000 triangles",
                                 .value = small,
                                 .unit = "s",
                                 .at_most = 2.0});
        bench_report((bench_row){.work = "ten times the triangles",
                                 .value = large / small,
                                 .unit = "times",
                                 .at_most = 15.0});
    }
}
