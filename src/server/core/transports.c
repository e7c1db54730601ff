/* Where a server's clients come from: ENet, the game's own transport, or both. */
#include "net/transports/both.h"
#include "net/transports/custom.h"
#include "net/transports/enet.h"
#include "server/core/state.h"
#include "sim/support/clock.h"

#define SPARE_LINKS 256 /* beyond the clients, for handshakes */
#define TIMEOUT_NS (15 * SW_SECOND_NS)

static sw_status open_enet(sw_server *server, sw_error *error)
{
    const sw_core_def *def = &server->def;
    sw_address address;
    SW_TRY(sw_address_resolve_own(def->listen, &address, error));
    if (!def->key && !def->insecure && !sw_address_is_loopback(&address)) {
        return sw_fail(error, SW_INVALID,
                       "%s is not a loopback address, so anyone could connect; give "
                       "--key-file, or --insecure to allow that",
                       def->listen);
    }
    SW_TRY(sw_enet_create(&address, def->max_clients + SPARE_LINKS, TIMEOUT_NS,
                          &server->endpoint.transport, error));
    server->address = sw_address_format(&server->endpoint.transport->address);
    return SW_OK;
}

sw_status sw_core_open_transports(sw_server *server, sw_error *error)
{
    const sw_core_def *def = &server->def;
    if (def->listen) {
        SW_TRY(open_enet(server, error));
    }
    if (!def->transport) {
        return SW_OK;
    }
    SW_TRY(sw_custom_create(def->transport, true, def->max_clients + SPARE_LINKS, TIMEOUT_NS,
                            &server->custom, error));
    if (def->listen) {
        return sw_both_create(&server->endpoint.transport, server->custom, error);
    }
    server->endpoint.transport = server->custom;
    return SW_OK;
}

int sw_server_socket(const sw_server *server)
{
    return server->endpoint.transport->socket;
}

const char *sw_server_address(const sw_server *server)
{
    return server->address.text[0] ? server->address.text : NULL;
}

sw_status sw_server_connected(sw_server *server, uint64_t peer, sw_role role, sw_player_id player,
                              sw_error *error)
{
    if (!server->custom) {
        return sw_fail(error, SW_INVALID, "the server was created with no `transport`");
    }
    if ((unsigned)role > SW_ROLE_ADMIN) {
        return sw_fail(error, SW_INVALID, "role: %d is not one of its constants", (int)role);
    }
    if (player > SW_MAX_ID) {
        return sw_fail(error, SW_LIMIT, "player: an ID must be below 2^53");
    }
    return sw_custom_add(server->custom, peer, role, player, error);
}

void sw_server_received(sw_server *server, uint64_t peer, const void *bytes, size_t size)
{
    if (server && server->custom) {
        sw_custom_receive(server->custom, peer, bytes, size);
    }
}

void sw_server_lost(sw_server *server, uint64_t peer)
{
    if (server && server->custom) {
        sw_custom_lose(server->custom, peer);
    }
}
