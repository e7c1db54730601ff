/* Where a server's clients come from: ENet, the game's own transport, and WebSockets. */
#include <sys/resource.h>

#include "net/transports/both.h"
#include "net/transports/custom.h"
#include "net/transports/enet.h"
#include "net/transports/enet_any.h"
#include "net/transports/websocket.h"
#include "server/core/state.h"
#include "sim/support/clock.h"

#define SPARE_LINKS 256 /* beyond the clients, for handshakes */
#define OTHER_FILES 576 /* for HTTP's connections and their files, and the recorder */
#define TIMEOUT_NS (15 * SW_SECOND_NS)

static sw_status open_enet(sw_server *server, sw_error *error)
{
    const sw_core_def *def = &server->def;
    sw_address address;
    SW_TRY(sw_address_resolve(def->listen, &address, error));
    if (!def->key && !def->insecure && !sw_address_is_loopback(&address)) {
        return sw_fail(error, SW_INVALID,
                       "%s is not a loopback address, so anyone could connect; give "
                       "--key-file, or --insecure to allow that",
                       def->listen);
    }
    const size_t links = def->max_clients + SPARE_LINKS;
    sw_transport **made = &server->endpoint.transport;
    SW_TRY(address.ip == 0 ? sw_enet_any_create(address.port, links, TIMEOUT_NS, made, error)
                           : sw_enet_create(&address, links, TIMEOUT_NS, made, error));
    server->address = sw_address_format(&server->endpoint.transport->address);
    return SW_OK;
}

/* Takes the transport, and sets *kept to it. */
static sw_status add(sw_server *server, sw_transport *transport, sw_transport **kept,
                     sw_error *error)
{
    if (server->endpoint.transport) {
        SW_TRY(sw_both_create(&server->endpoint.transport, transport, error));
    } else {
        server->endpoint.transport = transport;
    }
    *kept = transport;
    return SW_OK;
}

/* Sockets must not use up the descriptors that a health probe or the next recording needs. */
static size_t websocket_capacity(sw_server *server)
{
    const size_t wanted = server->def.max_clients + SPARE_LINKS;
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= wanted + OTHER_FILES) {
        return wanted;
    }
    const size_t limit = files.rlim_cur;
    const size_t room = limit / 2 > OTHER_FILES ? limit - OTHER_FILES : limit / 2;
    if (room < server->def.max_clients) {
        sw_logger_write(&server->logger, SW_LOG_WARNING, "few_files",
                        "the process may open only %zu files, which leaves room for %zu "
                        "WebSockets; raise `ulimit -n` to %zu",
                        limit, room, wanted + OTHER_FILES);
    }
    return room < wanted ? room : wanted;
}

sw_status sw_core_open_transports(sw_server *server, sw_error *error)
{
    const sw_core_def *def = &server->def;
    sw_transport *made;
    if (def->listen) {
        SW_TRY(open_enet(server, error));
    }
    const int udp = def->listen ? server->endpoint.transport->socket : -1;
    if (def->transport) {
        SW_TRY(sw_custom_create(def->transport, true, def->max_clients + SPARE_LINKS, TIMEOUT_NS,
                                &made, error));
        SW_TRY(add(server, made, &server->custom, error));
    }
    if (def->websocket) {
        SW_TRY(sw_websocket_create(websocket_capacity(server), TIMEOUT_NS, udp, &made, error));
        SW_TRY(add(server, made, &server->websocket, error));
    }
    return SW_OK;
}

void sw_server_take_websocket(sw_server *server, int fd, const sw_address *from,
                              const sw_error *refusal)
{
    sw_websocket_arrive(server->websocket, fd, from, refusal);
}

sw_websocket_stats sw_core_websocket_statistics(const sw_server *server)
{
    return server->websocket ? sw_websocket_statistics(server->websocket) : (sw_websocket_stats){0};
}

int sw_server_socket(const sw_server *server)
{
    return (server->websocket ? server->websocket : server->endpoint.transport)->socket;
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
