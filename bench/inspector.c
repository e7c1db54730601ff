/* What one of the page's requests takes from the tick's thread, in a large world. */
#include <seaway/debug.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "inspector/packet.h"

typedef struct watched {
    sw_sim *sim;
    sw_writer packet;
    sw_nearest nearest;
    sw_inspector_history history;
    bool still;
} watched;

static void answer_frame(void *user)
{
    watched *world = user;
    const sw_frame_request request = {.tick = sw_sim_tick(world->sim),
                                      .target = {500, 500},
                                      .reach = 100,
                                      .flow_reach = 40,
                                      .still = world->still,
                                      .layers = SW_DEBUG_EVERYTHING,
                                      .waters = {1},
                                      .history = &world->history};
    world->packet.size = 0;
    sw_packet_frame(&world->packet, world->sim, &request, &world->nearest);
}

static void answer_search(void *user)
{
    watched *world = user;
    world->packet.size = 0;
    sw_packet_search(&world->packet, world->sim,
                     &(sw_search_request){.text = "Crate", .target = {1600, 1000}});
}

static void answer_tile(void *user)
{
    watched *world = user;
    world->packet.size = 0;
    sw_packet_tile(&world->packet, sw_sim_world(world->sim), 0, (double[]){-320, -128}, 256);
}

BENCH(inspector)
{
    static watched world;
    sw_error error;
    sw_world *crates =
        bench_world("seas: {swell: {spectrum: jonswap, height: 2, period: 8}}\n"
                    "water: [{name: sea, kind: ocean, sea: swell}]\n"
                    "models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}\n"
                    "bodies: [{name: crate, model: crate, grid: {count: [400, 1, 250], step: 4}}]");
    bench_require(sw_sim_create(crates, NULL, &world.sim, &error), &error);
    double worst = 0;
    for (int i = 0; i < 60; i++) {
        const double seconds = bench_best(1, answer_frame, &world);
        worst = i >= 30 && seconds > worst ? seconds : worst; /* over one whole sweep */
    }
    bench_report((bench_row){.work = "inspector: worst frame, 100,000 bodies, all overlays",
                             .value = 1e3 * worst,
                             .unit = "ms"});
    world.still = true;
    bench_report((bench_row){.work = "inspector: the frame that a page pauses on",
                             .value = 1e3 * bench_best(10, answer_frame, &world),
                             .unit = "ms"});
    bench_report((bench_row){.work = "inspector: one part of a search that every name matches",
                             .value = 1e3 * bench_best(10, answer_search, &world),
                             .unit = "ms"});
    sw_sim_destroy(world.sim);

    bench_require(sw_sim_create(bench_example("examples/demo.yaml"), NULL, &world.sim, &error),
                  &error);
    bench_report((bench_row){.work = "inspector: a tile of the demo's lake, river and sea",
                             .value = 1e3 * bench_best(10, answer_tile, &world),
                             .unit = "ms"});
    sw_sim_destroy(world.sim);
    free(world.packet.bytes);
}
