/* The bytes that reach a server on a WebSocket. The first says how many come at a time, and its
 * lowest bit has the client join before them. */
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/core/server.h"
#include "tests/fuzz/fuzz.h"

/* An open and the least hello, each masked with zeroes. */
static const char joining[] = "\x82\x84\0\0\0\0"
                              "\4\0\0\1"
                              "\x82\x8B\0\0\0\0"
                              "\0\0\0\4\0\0\0\x12\2\x08\1";

/* One server takes every input, as creating it costs far more than any of them. */
static sw_sim *sim;
static sw_server *server;
static sw_server_time now;

static void start(void)
{
    static const char text[] = "seaway: 1\nwater: [{name: sea, kind: ocean, level: 0}]\n";
    const sw_core_def def = {.websocket = true, .max_clients = 2};
    sw_world *world;
    if (sw_world_parse(text, sizeof text - 1, "fuzz.yaml", &world, NULL) != SW_OK ||
        sw_sim_create(world, NULL, &sim, NULL) != SW_OK ||
        sw_core_create(sim, &def, &server, NULL) != SW_OK) {
        abort();
    }
}

static void service(void)
{
    now.ns += 100000000;
    sw_core_service(server, now);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int ends[2];
    if (size == 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) != 0) {
        return 0;
    }
    if (!server) {
        start();
    }
    sw_server_take_websocket(server, ends[0], &(sw_address){.ip = SW_LOOPBACK_IP, .port = 1}, NULL);
    service();
    if (data[0] & 1) {
        send(ends[1], joining, sizeof joining - 1, MSG_NOSIGNAL);
        service();
        if (sw_server_statistics(server).clients != 1) {
            abort();
        }
    }
    const size_t piece = 1 + (size_t)(data[0] >> 1) * (data[0] >> 1);
    for (size_t at = 1; at < size && at <= 512 * piece; at += piece) {
        send(ends[1], data + at, size - at < piece ? size - at : piece, MSG_NOSIGNAL);
        service();
    }
    sw_core_tick(server, now, NULL);
    close(ends[1]);
    while (sw_server_statistics(server).websocket.sockets > 0) {
        service();
    }
    service();
    if (sw_server_statistics(server).clients != 0) {
        abort(); /* a client has outlived its socket */
    }
    return 0;
}
