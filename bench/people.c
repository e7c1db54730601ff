/* What people who walk add to a tick. */
#include <math.h>
#include <seaway/sim.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/bench.h"
#include "bench/ticks.h"
#include "tests/support/ferry.h"

enum { PEOPLE = 200, TICKS = 600, SIDE = 129 };

/* Each changes its way once a second, and so they mill about and run into each other. */
static void send_about(sw_sim *sim, int tick)
{
    sw_body body;
    size_t cursor = 0;
    for (int i = 0; sw_sim_next_body(sim, &cursor, &body); i++) {
        if (i < PEOPLE && body.name[0] == 'p' && (tick + i) % 60 == 0) {
            const double angle = 2.4 * i + 2.0 * (tick + i) / 60.0;
            sw_command command = sw_command_default(SW_COMMAND_CONTROLS);
            command.body = body.id;
            command.as.controls.axes[SW_AXIS_MOVE_X] = (int8_t)(SW_AXIS_FULL * cos(angle));
            command.as.controls.axes[SW_AXIS_MOVE_Z] = (int8_t)(SW_AXIS_FULL * sin(angle));
            sw_error error;
            bench_require(sw_sim_command(sim, &command, NULL, &error), &error);
        }
    }
}

static double median_tick(sw_world *world)
{
    static double seconds[TICKS];
    sw_sim *sim = bench_sim(world, 1);
    for (int tick = 0; tick < 120 + TICKS; tick++) {
        send_about(sim, tick);
        seconds[tick % TICKS] = bench_median_tick(sim, 1);
    }
    sw_sim_destroy(sim);
    return bench_median(seconds, TICKS);
}

#define SEA                                                                                        \
    "seas: {swell: {spectrum: jonswap, height: 2, period: 8}}\n"                                   \
    "water: [{name: ocean, kind: ocean, sea: swell}]\n"

static sw_world *hills(const char *path, bool peopled)
{
    return bench_world(SEA "terrain: {heightmap: \"%s\", min: [-64, 3, -64], max: [64, 6, 64]}\n"
                           "models: {" SAILOR "}\nbodies: [%s]",
                       path,
                       peopled ? "{name: p, model: sailor, at: [-30, 7, -15],"
                                 " grid: {count: [20, 1, 10], step: 3}}"
                               : "");
}

static sw_world *ferry(const char *path, bool peopled)
{
    return bench_world(SEA "models: {" SAILOR ", " FERRY "}\nbodies: [%s{name: ship, model: ferry,"
                           " controls: {throttle: 0.5, rudder: 1}}]",
                       path,
                       peopled ? "{name: p, model: sailor, at: [-18.5, 3.5, -3.5],"
                                 " grid: {count: [40, 1, 5], step: [0.95, 1, 1.6]}}, "
                               : "");
}

static void write_hills(const char *path)
{
    FILE *file = fopen(path, "wb");
    for (int i = 0; file && i < SIDE * SIDE; i++) {
        const int row = i / SIDE;
        const uint16_t height =
            (uint16_t)(32767.0 * (1.0 + sin(0.3 * (i % SIDE)) * cos(0.2 * row)));
        fwrite(&height, sizeof height, 1, file);
    }
    bench_require(file && fclose(file) == 0 ? SW_OK : SW_IO, NULL);
}

BENCH(people)
{
    for (int aboard = 0; aboard < 2; aboard++) {
        char path[] = "/tmp/seaway-bench-XXXXXX.r16";
        snprintf(path + sizeof path - 4, 4, aboard ? "obj" : "r16");
        close(mkstemps(path, 4));
        aboard ? (void)write_ferry(path) : write_hills(path);
        sw_world *(*world)(const char *, bool) = aboard ? ferry : hills;
        const double added = median_tick(world(path, true)) - median_tick(world(path, false));
        unlink(path);
        bench_report((bench_row){.work = aboard ? "200 people walking a ship's mesh deck add"
                                                : "200 people walking on terrain add",
                                 .value = 1.0e3 * added,
                                 .unit = "ms",
                                 .at_most = 1.0});
    }
}
