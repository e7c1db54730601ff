/* A frame of the npm package under Node, beside the same frame of this build. Both clients follow
 * one server, in real time and at the same time. */
#include <poll.h>
#include <seaway/client.h>
#include <seaway/server.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "bench/bench.h"
#include "kernel/error.h"
#include "kernel/isa.h"

enum { BODIES = 1000, FRAMES = 300 };

/* The native client's packets go straight to the server, and back. */
static bool to_client(void *user, uint64_t peer, const void *bytes, size_t size, bool reliable)
{
    (void)peer, (void)reliable;
    sw_client_received(*(sw_client **)user, bytes, size);
    return true;
}

static bool to_server(void *user, uint64_t peer, const void *bytes, size_t size, bool reliable)
{
    (void)reliable;
    sw_server_received(*(sw_server **)user, peer, bytes, size);
    return true;
}

static int compare_seconds(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void require(bool holds, const char *otherwise)
{
    sw_error error;
    bench_require(holds ? SW_OK : sw_fail(&error, SW_IO, "%s", otherwise), &error);
}

static uint64_t now_ns(void)
{
    return (uint64_t)(1e9 * bench_wall_seconds());
}

static uint64_t drawn_tick(const sw_replica *replica)
{
    const sw_time time = sw_replica_render_time(replica);
    return time.tick + (time.fraction > 0);
}

/* The processor's time for an update and a walk over the bodies, or 0 unless that stepped each of
 * them once. */
static double time_frame(sw_client *client)
{
    const sw_replica *replica = sw_client_replica(client);
    const uint64_t before = drawn_tick(replica);
    sw_error error;
    const double start = bench_cpu_seconds();
    bench_require(sw_client_update(client, now_ns(), &error), &error);
    size_t predicted = 0;
    sw_drawn_body body;
    for (size_t cursor = 0; sw_replica_next_body(replica, &cursor, &body);) {
        predicted += body.flags & SW_DRAWN_PREDICTED;
    }
    const double seconds = bench_cpu_seconds() - start;
    return predicted == BODIES && drawn_tick(replica) == before + 1 ? seconds : 0.0;
}

/* The median of the last frames before Node has its answer. */
static double serve_and_time(sw_server *server, sw_client *client, FILE *node)
{
    double seconds[FRAMES];
    size_t count = 0;
    sw_error error;
    while (poll(&(struct pollfd){fileno(node), POLLIN, 0}, 1, 0) == 0) {
        bench_require(sw_server_update(server, now_ns(), &error), &error);
        nanosleep(&(struct timespec){.tv_nsec = 14000000}, NULL);
        const double frame = time_frame(client);
        if (frame > 0.0) {
            seconds[count++ % FRAMES] = frame;
        }
    }
    count = count < FRAMES ? count : FRAMES;
    require(count > 0, "the native client timed no frame");
    qsort(seconds, count, sizeof *seconds, compare_seconds);
    return seconds[count / 2];
}

static FILE *start(const char *script, const char *argument)
{
    char command[512];
    snprintf(command, sizeof command, "cd \"${SEAWAY_SOURCE:-.}\" && %s %s", script, argument);
    FILE *output = popen(command, "r"); // NOLINT(cert-env33-c): the words are all our own
    require(output != NULL, "no shell could be started");
    return output;
}

BENCH(webassembly)
{
    require(pclose(start("scripts/package web", ">/dev/null")) == 0, "the package did not build");
    sw_server *server = NULL;
    sw_client *client = NULL;
    sw_error error;
    sw_server_def def = sw_server_def_default();
    def.transport =
        &(sw_transport_def){sizeof *def.transport, SW_MAX_PACKET, &client, .send = to_client};
    def.http = "127.0.0.1:0";
    def.loaded_world = bench_world(
        "seas: {swell: {spectrum: jonswap, height: 2, period: 8, direction: 30, seed: 7}}\n"
        "water: [{name: ocean, kind: ocean, sea: swell}]\n"
        "models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}\n"
        "bodies: [{model: crate, at: [-240, 0.5, -150], grid: {count: [40, 1, 25], step: 12}}]\n");
    bench_require(sw_server_create(&def, &server, &error), &error);
    sw_client_def joining = sw_client_def_default();
    joining.transport =
        &(sw_transport_def){sizeof *def.transport, SW_MAX_PACKET, &server, .send = to_server};
    bench_require(sw_server_connected(server, 0, SW_ROLE_PLAYER, 0, &error), &error);
    bench_require(sw_client_create(&joining, &client, &error), &error);

    FILE *node = start("node --experimental-websocket --no-warnings bench/web_frames.mjs",
                       sw_server_http_address(server));
    const double native = serve_and_time(server, client, node);
    char line[64];
    const bool answered = fgets(line, sizeof line, node) != NULL;
    sw_client_destroy(client);
    client = NULL;
    bench_require(sw_server_destroy(server, &error),
                  &error); /* Node waits for its socket to close */
    require(pclose(node) == 0 && answered, "bench/web_frames.mjs failed");
    const double web = strtod(line, NULL);

    bench_report((bench_row){.work = "a frame with 1,000 predicted bodies, under Node",
                             .value = 1e3 * web,
                             .unit = "ms"});
    bench_report((bench_row){.work = "  in C", .value = 1e3 * native, .unit = "ms"});
    bench_report((bench_row){
        .work = "  the first over the second", .value = web / native, .unit = "x", .at_most = 3.0});
}
