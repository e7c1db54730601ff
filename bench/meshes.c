/* Loading large meshes: read, weld, mend, reduce, fit and cut into convex pieces. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "bench/bench.h"
#include "kernel/dmath.h"
#include "kernel/error.h"

/* A bumpy ring, which is neither convex nor flat anywhere. */
static void ring_point(int u, int v, int around, int across, float out[3])
{
    const double a = SW_TAU * (u % around) / around, b = SW_TAU * (v % across) / across;
    const double tube = 1.0 + 0.1 * sin(7.0 * a) * cos(3.0 * b);
    out[0] = (float)(1.5 * (3.0 + tube * cos(b)) * cos(a));
    out[1] = (float)(tube * sin(b));
    out[2] = (float)((3.0 + tube * cos(b)) * sin(a));
}

/* The number of the point at one of a triangle's corners. */
static int ring_corner(int triangle, int corner, int around, int across)
{
    static const int steps[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    const int *step = steps[triangle % 2 * 3 + corner], cell = triangle / 2;
    return (cell / across + step[0]) % around * across + (cell % across + step[1]) % across;
}

static void print_points(FILE *file, const char *start, char between, int around, int across)
{
    for (int i = 0; i < around * across; i++) {
        float p[3];
        ring_point(i / across, i % across, around, across, p);
        const int end = i + 1 < around * across ? between : ' ';
        fprintf(file, "%s%f%c%f%c%f%c\n", start, p[0], between, p[1], between, p[2], end);
    }
}

static void write_stl(FILE *file, int around, int across)
{
    const uint32_t header[21] = {[20] = (uint32_t)(2 * around * across)};
    fwrite(header, sizeof header, 1, file);
    for (int t = 0; t < 2 * around * across; t++) {
        float facet[5][3] = {{0}};
        for (int k = 0; k < 3; k++) {
            const int i = ring_corner(t, k, around, across);
            ring_point(i / across, i % across, around, across, facet[1 + k]);
        }
        fwrite(facet, 50, 1, file);
    }
}

static void write_obj(FILE *file, int around, int across)
{
    print_points(file, "v ", ' ', around, across);
    for (int i = 0; i < around * across; i++) {
        const int here = i / across * across + 1, next = (i / across + 1) % around * across + 1;
        const int v = i % across, w = (i + 1) % across;
        fprintf(file, "f %d %d %d %d\n", here + v, here + w, next + w, next + v);
    }
}

static void write_glb(FILE *file, int around, int across)
{
    const int points = around * across;
    char json[1024];
    int length = snprintf(
        json, sizeof json,
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":%d,\"type\":\"VEC3\"},"
        "{\"bufferView\":1,\"componentType\":5125,\"count\":%d,\"type\":\"SCALAR\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%d},"
        "{\"buffer\":0,\"byteOffset\":%d,\"byteLength\":%d}],\"buffers\":[{\"byteLength\":%d}]}   ",
        points, 6 * points, 12 * points, 12 * points, 24 * points, 36 * points);
    length -= length % 4;
    fputs("glTF", file);
    fwrite((int[]){2, 28 + length + 36 * points, length}, sizeof(int), 3, file);
    fprintf(file, "JSON%.*s", length, json);
    fwrite((int[]){36 * points}, sizeof(int), 1, file);
    fwrite("BIN", 4, 1, file);
    for (int i = 0; i < points; i++) {
        float p[3];
        ring_point(i / across, i % across, around, across, p);
        fwrite(p, sizeof p, 1, file);
    }
    for (int i = 0; i < 6 * points; i++) {
        fwrite((int[]){ring_corner(i / 3, i % 3, around, across)}, sizeof(int), 1, file);
    }
}

static void write_fbx(FILE *file, int around, int across)
{
    const int points = around * across;
    fprintf(file,
            "FBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\nProperties70: {\n"
            "P: \"UnitScaleFactor\", \"double\", \"\", \"\", 100\n}\n}\n"
            "Objects: {\nGeometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *%d {\na: ",
            3 * points);
    print_points(file, "", ',', around, across);
    fprintf(file, "}\nPolygonVertexIndex: *%d {\na: ", 6 * points);
    for (int i = 0; i < 6 * points; i++) {
        const int corner = ring_corner(i / 3, i % 3, around, across);
        fprintf(file, "%s%d", i > 0 ? "," : "", i % 3 == 2 ? ~corner : corner);
    }
    fputs("\n}\n}\nModel: 2, \"Model::ring\", \"Mesh\" {\n}\n}\n"
          "Connections: {\nC: \"OO\", 2, 0\nC: \"OO\", 1, 2\n}\n",
          file);
}

static void write_collada(FILE *file, int around, int across)
{
    const int points = around * across;
    fprintf(file,
            "<COLLADA><library_geometries><geometry id='g'><mesh><source id='p'>"
            "<float_array id='f' count='%d'>",
            3 * points);
    print_points(file, "", ' ', around, across);
    fprintf(file,
            "</float_array><technique_common><accessor source='#f' count='%d' stride='3'>"
            "<param name='X'/><param name='Y'/><param name='Z'/></accessor></technique_common>"
            "</source><vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
            "<triangles count='%d'><input semantic='VERTEX' source='#v' offset='0'/><p>",
            points, 2 * points);
    for (int i = 0; i < 6 * points; i++) {
        fprintf(file, "%d ", ring_corner(i / 3, i % 3, around, across));
    }
    fputs("</p></triangles></mesh></geometry></library_geometries><library_visual_scenes>"
          "<visual_scene id='s'><node><instance_geometry url='#g'/></node></visual_scene>"
          "</library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>",
          file);
}

typedef struct format {
    const char *extension, *work;
    void (*write)(FILE *file, int around, int across);
} format;

/* With that of seaway-read-mesh. */
static double cpu_seconds(void)
{
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    return bench_cpu_seconds() + (double)(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
           1e-6 * (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec);
}

static double load_seconds(const format *saved_as, int around, int across)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/seaway-bench-XXXXXX.%s", saved_as->extension);
    FILE *file = fdopen(mkstemps(path, 4), "wb");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    saved_as->write(file, around, across);
    bench_require(fclose(file) == 0 ? SW_OK : SW_IO, NULL);
    double best = INFINITY;
    for (int i = 0; i < 2; i++) {
        const double start = cpu_seconds();
        sw_world_destroy(bench_world("models: {ring: {shapes: [{mesh: \"%s\"}]}}", path));
        best = fmin(best, cpu_seconds() - start);
    }
    unlink(path);
    return best;
}

BENCH(meshes)
{
    static const format formats[] = {{"stl", "load an STL of 100,000 triangles", write_stl},
                                     {"obj", "load an OBJ of 100,000 triangles", write_obj},
                                     {"glb", "load a GLB of 100,000 triangles", write_glb},
                                     {"fbx", "load an FBX of 100,000 triangles", write_fbx},
                                     {"dae", "load COLLADA of 100,000 triangles", write_collada}};
    for (const format *each = formats; each < formats + SW_COUNT(formats); each++) {
        const double small = load_seconds(each, 400, 125), large = load_seconds(each, 1250, 400);
        bench_report((bench_row){.work = each->work, .value = small, .unit = "s", .at_most = 2.0});
        bench_report((bench_row){.work = "ten times the triangles",
                                 .value = large / small,
                                 .unit = "times",
                                 .at_most = 12.0});
    }
}
