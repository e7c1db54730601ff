/* What a client's frame costs while it steers a boat. */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "content/world.h"
#include "tests/replication/course.h"

enum { FRAMES = 600 };

static char folder[] = "/tmp/seaway-bench-XXXXXX/";

static int compare_seconds(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The processor's time for the client's update and a walk over what it draws. */
static double time_frame(helmsman *h, sw_controls controls)
{
    sw_error error;
    bench_require(sw_replica_steer(h->replica, h->body, &controls, &error), &error);
    for (size_t i = 0; i < h->w->rig->client_count; i++) {
        h->w->rig->frozen[i] = true;
    }
    witness_tick(h->w);
    const double start = bench_cpu_seconds();
    bench_require(sw_client_update(h->client, network_now_ns(), &error), &error);
    sw_drawn_body body;
    for (size_t cursor = 0; sw_replica_next_body(h->replica, &cursor, &body);) {
    }
    return bench_cpu_seconds() - start;
}

/* The mean, in a 1 m sea, under controls that keep changing. */
static double report_frames(const char *work, witness *w, double open_water)
{
    helmsman h = helm_take(w, "boat", 300.0);
    helm_hold(&h, (sw_controls){{40}}, 4.0);
    double seconds[FRAMES], mean = 0.0;
    for (int i = 0; i < FRAMES; i++) {
        seconds[i] = time_frame(&h, (sw_controls){{40, (int8_t)(i % 21 - 10)}});
        mean += seconds[i] / FRAMES;
    }
    qsort(seconds, FRAMES, sizeof *seconds, compare_seconds);
    bench_report((bench_row){.work = work,
                             .value = 1e6 * mean,
                             .unit = "us",
                             .peer = open_water > 0.0 ? "open water" : NULL,
                             .peer_value = 1e6 * open_water});
    bench_report(
        (bench_row){.work = "  p99", .value = 1e6 * seconds[FRAMES * 99 / 100], .unit = "us"});
    witness_destroy(w);
    return mean;
}

static void report_large_mesh(void)
{
    char path[64];
    snprintf(path, sizeof path, "%slarge.obj", folder);
    helm_write_basin(path, 250);
    helmsman h = helm_take(course_create(folder, false, 1,
                                         "  large: {shapes: [{mesh: large.obj}]}\nbodies: [{name: "
                                         "boat, model: box}, {model: large, motion: static}]\n"),
                           "boat", 300.0);
    const sw_world *world = sw_client_world(h.client);
    double longest = 0.0, waited = 0.0;
    while (!sw_world_model(world, sw_world_find_model(world, "large"))->mesh && waited < 600.0) {
        longest = fmax(longest, time_frame(&h, (sw_controls){0}));
        waited += 1.0 / 60.0;
    }
    bench_report((bench_row){.work = "fetching 500,000 triangles", .value = waited, .unit = "s"});
    bench_report((bench_row){.work = "  the longest frame", .value = 1e3 * longest, .unit = "ms"});
    witness_destroy(h.w);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

#define BOAT "bodies: [{name: boat, model: %s, at: [24, 0.3, 0]}"

BENCH(steering)
{
    folder[sizeof folder - 2] = '\0';
    if (!mkdtemp(folder)) {
        bench_require(SW_IO, &(sw_error){.message = "cannot make a folder"});
    }
    folder[sizeof folder - 2] = '/';
    const double open = report_frames("a client's frame in open water",
                                      course_create(folder, true, 1, BOAT "]\n", "box"), 0.0);
    report_frames("a box hull against a box pier",
                  course_create(folder, true, 1, BOAT ", " COURSE_PIER "]\n", "box", "static"),
                  open);
    report_frames("a mesh hull against a mesh pier",
                  course_create(folder, true, 1, BOAT ", " COURSE_BASIN "]\n", "vee", "static"),
                  open);
    report_frames("towing a barge",
                  course_create(folder, true, 1,
                                BOAT ", {name: tow, model: barge, at: [14, 0.3, 0]}]\njoints: "
                                     "[{kind: rope, between: [boat, tow]}]\n",
                                "box"),
                  open);
    report_large_mesh();
    nftw(folder, remove_one, 4, FTW_DEPTH | FTW_PHYS);
}
