/* A server inside the test's own process, so that the cases can run on a virtual clock. */
#include <seaway/server.h>
#include <stdio.h>

typedef bool send_hook(void *user, uint64_t peer, const void *bytes, size_t size, bool reliable);

sw_server *host_start(const char *world, const uint8_t *key, send_hook *send);

sw_server *host_start(const char *world, const uint8_t *key, send_hook *send)
{
    sw_transport_def transport = sw_transport_def_default();
    transport.send = send;
    sw_server_def def = sw_server_def_default();
    def.world = world;
    def.key = key;
    def.transport = &transport;
    sw_server *server = NULL;
    sw_error error;
    if (sw_server_create(&def, &server, &error) != SW_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    return server;
}
