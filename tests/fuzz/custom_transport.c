/* Packets that reach a server through a game's own transport, each after its length in a byte. */
#include <seaway/server.h>
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

static bool discard(void *user, uint64_t peer, const void *bytes, size_t size, bool reliable)
{
    (void)user, (void)peer, (void)bytes, (void)reliable;
    return size % 7 != 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char world[] = "seaway: 1\nwater: [{name: sea, kind: ocean, level: 0}]\n";
    sw_transport_def transport = sw_transport_def_default();
    transport.send = discard;
    sw_server_def def = sw_server_def_default();
    def.max_clients = 2;
    def.transport = &transport;
    sw_server *server;
    if (sw_world_parse(world, sizeof world - 1, "fuzz.yaml", &def.loaded_world, NULL) != SW_OK ||
        sw_server_create(&def, &server, NULL) != SW_OK) {
        abort();
    }
    sw_server_connected(server, 1, SW_ROLE_PLAYER, 1, NULL);
    sw_server_received(server, 1, (uint8_t[]){4, 0, 0, 1}, 4);
    uint64_t now_ns = 0;
    for (size_t at = 0; at < size && data[at] < size - at; at += 1U + data[at]) {
        sw_server_received(server, 1, data + at + 1, data[at]);
        now_ns += 100000000;
        sw_server_service(server, now_ns, NULL);
    }
    sw_server_tick(server, now_ns, NULL);
    sw_server_destroy(server, NULL);
    return 0;
}
