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

static void deliver(sw_server *server, int fd, const void *bytes, size_t size, sw_server_time *now)
{
    send(fd, bytes, size, MSG_NOSIGNAL);
    now->ns += 100000000;
    sw_core_service(server, *now);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char text[] = "seaway: 1\nwater: [{name: sea, kind: ocean, level: 0}]\n";
    if (size == 0) {
        return 0;
    }
    sw_world *world;
    sw_sim *sim;
    sw_server *server;
    int ends[2];
    if (sw_world_parse(text, sizeof text - 1, "fuzz.yaml", &world, NULL) != SW_OK ||
        sw_sim_create(world, NULL, &sim, NULL) != SW_OK ||
        sw_core_create(sim, &(sw_core_def){.websocket = true, .max_clients = 2}, &server, NULL) !=
            SW_OK ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) != 0) {
        abort();
    }
    sw_server_time now = {0};
    sw_server_take_websocket(server, ends[0], &(sw_address){.ip = SW_LOOPBACK_IP, .port = 1}, NULL);
    sw_core_service(server, now);
    if (data[0] & 1) {
        deliver(server, ends[1], joining, sizeof joining - 1, &now);
        if (sw_server_statistics(server).clients != 1) {
            abort();
        }
    }
    const size_t piece = 1 + (size_t)(data[0] >> 1) * (data[0] >> 1);
    for (size_t at = 1; at < size && at <= 512 * piece; at += piece) {
        deliver(server, ends[1], data + at, size - at < piece ? size - at : piece, &now);
    }
    sw_core_tick(server, now, NULL);
    close(ends[1]);
    if (size % 2) {
        sw_core_service(server, now);
    }
    sw_core_destroy(server);
    sw_sim_destroy(sim);
    return 0;
}
