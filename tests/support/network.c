#include "tests/support/network.h"

#include <arpa/inet.h>
#include <enet/enet.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <utlist.h>

#include "kernel/random.h"

#define FIRST_SOCKET 1000000 /* far from any real descriptor */
#define MOST_SOCKETS 2048
#define FIRST_FREE_PORT 20000
#define UDP_IP_HEADERS 28

/* ENet must see these in place of its own, though the program is built with hidden symbols. */
#define OVERRIDE __attribute__((visibility("default")))

typedef struct datagram {
    struct datagram *prev, *next;
    uint64_t due_ns;
    ENetAddress from;
    size_t size;
    uint8_t bytes[];
} datagram;

typedef struct endpoint {
    bool open, cut;
    ENetAddress address;
    datagram *waiting; /* by due time */
    size_t waiting_bytes, buffer_bytes;
    network_traffic traffic;
} endpoint;

static struct {
    sw_random random;
    network_conditions conditions;
    uint64_t now_ns;
    int64_t wall_offset_ms;
    uint32_t host;
    uint16_t ports_given;
    endpoint endpoints[MOST_SOCKETS];
    size_t used;
    void (*tap)(void *user, int from, int to, uint8_t *bytes, size_t size);
    void *tap_user;
} net;

static void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "virtual network: %s\n", what);
        abort();
    }
}

static endpoint *endpoint_of(int socket)
{
    const size_t index = (size_t)socket - FIRST_SOCKET;
    require(index < net.used && net.endpoints[index].open, "that is not one of its sockets");
    return &net.endpoints[index];
}

static int socket_of(const endpoint *at)
{
    return FIRST_SOCKET + (int)(at - net.endpoints);
}

static endpoint *endpoint_at(uint16_t port)
{
    for (size_t i = 0; i < net.used; i++) {
        if (net.endpoints[i].open && net.endpoints[i].address.port == port) {
            return &net.endpoints[i];
        }
    }
    return NULL;
}

static bool happens(double chance)
{
    return sw_random_between(&net.random, 0.0, 1.0) < chance;
}

static void deliver(const endpoint *from, endpoint *to, const uint8_t *bytes, size_t size)
{
    const network_conditions *link = &net.conditions;
    double delay_ms =
        link->round_trip_ms / 2 + sw_random_between(&net.random, -0.5, 0.5) * link->jitter_ms;
    if (happens(link->reordering)) {
        delay_ms += sw_random_between(&net.random, 0.0, 100.0);
    }
    if (to->waiting_bytes + size > to->buffer_bytes) {
        return;
    }
    /* ENet's allocator, so that a count of the server's own allocations leaves it out. */
    datagram *made = enet_malloc(sizeof *made + size);
    require(made, "out of memory");
    *made = (datagram){.due_ns = net.now_ns + (uint64_t)(delay_ms > 0 ? delay_ms * 1e6 : 0),
                       .from = from->address,
                       .size = size};
    memcpy(made->bytes, bytes, size);
    to->waiting_bytes += size;
    datagram *before = to->waiting ? to->waiting->prev : NULL;
    while (before && before->due_ns > made->due_ns) {
        before = before == to->waiting ? NULL : before->prev;
    }
    DL_APPEND_ELEM(to->waiting, before, made);
}

static void transmit(endpoint *from, endpoint *to, uint8_t *bytes, size_t size)
{
    from->traffic.bytes_from += size + UDP_IP_HEADERS;
    from->traffic.datagrams_from++;
    if (!to) {
        return;
    }
    to->traffic.bytes_to += size + UDP_IP_HEADERS;
    to->traffic.datagrams_to++;
    if (net.tap) {
        net.tap(net.tap_user, socket_of(from), socket_of(to), bytes, size);
    }
    if (from->cut || to->cut || happens(net.conditions.loss)) {
        return;
    }
    deliver(from, to, bytes, size);
    if (happens(net.conditions.duplication)) {
        deliver(from, to, bytes, size);
    }
}

OVERRIDE enet_uint32 enet_time_get(void)
{
    return (enet_uint32)((int64_t)(net.now_ns / 1000000) + net.wall_offset_ms);
}

OVERRIDE ENetSocket enet_socket_create(ENetSocketType type)
{
    (void)type;
    size_t index = 0;
    while (index < net.used && net.endpoints[index].open) {
        index++;
    }
    require(index < MOST_SOCKETS, "too many sockets");
    net.used += index == net.used;
    const uint16_t port = (uint16_t)(FIRST_FREE_PORT + net.ports_given++ % 40000);
    net.endpoints[index] = (endpoint){.open = true, .address = {net.host, port}};
    return socket_of(&net.endpoints[index]);
}

OVERRIDE int enet_socket_bind(ENetSocket socket, const ENetAddress *address)
{
    if (endpoint_at(address->port)) {
        errno = EADDRINUSE;
        return -1;
    }
    endpoint *at = endpoint_of(socket);
    at->address.host = address->host != ENET_HOST_ANY ? address->host : at->address.host;
    at->address.port = address->port != ENET_PORT_ANY ? address->port : at->address.port;
    return 0;
}

OVERRIDE int enet_socket_get_address(ENetSocket socket, ENetAddress *address)
{
    *address = endpoint_of(socket)->address;
    return 0;
}

OVERRIDE int enet_socket_set_option(ENetSocket socket, ENetSocketOption option, int value)
{
    if (option == ENET_SOCKOPT_RCVBUF) {
        endpoint_of(socket)->buffer_bytes = (size_t)value;
    }
    return 0;
}

OVERRIDE int enet_socket_send(ENetSocket socket, const ENetAddress *address,
                              const ENetBuffer *buffers, size_t count)
{
    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        require(buffers[i].dataLength <= sizeof bytes - size, "ENet sent more than its MTU");
        if (buffers[i].dataLength > 0) {
            memcpy(bytes + size, buffers[i].data, buffers[i].dataLength);
        }
        size += buffers[i].dataLength;
    }
    transmit(endpoint_of(socket), endpoint_at(address->port), bytes, size);
    return (int)size;
}

OVERRIDE int enet_socket_receive(ENetSocket socket, ENetAddress *address, ENetBuffer *buffers,
                                 size_t count)
{
    (void)count;
    if (!network_readable(socket)) {
        return 0;
    }
    endpoint *at = endpoint_of(socket);
    datagram *next = at->waiting;
    DL_DELETE(at->waiting, next);
    at->waiting_bytes -= next->size;
    /* As with a real socket, ENet takes a datagram that does not fit for an error. */
    const int size = next->size <= buffers->dataLength ? (int)next->size : -1;
    if (size >= 0) {
        memcpy(buffers->data, next->bytes, next->size);
        *address = next->from;
    }
    enet_free(next);
    return size;
}

OVERRIDE void enet_socket_destroy(ENetSocket socket)
{
    endpoint *at = endpoint_of(socket);
    for (datagram *each = at->waiting, *next; each; each = next) {
        next = each->next;
        enet_free(each);
    }
    *at = (endpoint){0};
}

void network_start(uint64_t seed, network_conditions conditions)
{
    for (size_t i = 0; i < net.used; i++) {
        require(!net.endpoints[i].open, "a socket is still open");
    }
    net.random.state = seed;
    net.conditions = conditions;
    net.now_ns = 1000000000000ULL;
    net.wall_offset_ms = 0;
    net.host = htonl(INADDR_LOOPBACK);
    net.ports_given = 0;
    net.used = 0;
    net.tap = NULL;

    ENetHost *probe = enet_host_create(NULL, 1, 1, 0, 0);
    require(probe && probe->socket == FIRST_SOCKET, "ENet is using real sockets");
    enet_host_flush(probe);
    require(probe->serviceTime == enet_time_get(), "ENet is using the real clock");
    enet_host_destroy(probe);
}

void network_set_conditions(network_conditions conditions)
{
    net.conditions = conditions;
}

uint64_t network_now_ns(void)
{
    return net.now_ns;
}

void network_advance(uint64_t ns)
{
    net.now_ns += ns;
}

void network_jump_wall_clock(int64_t ms)
{
    net.wall_offset_ms += ms;
}

void network_use_address(const char *address)
{
    require(inet_pton(AF_INET, address, &net.host) == 1, "that is not an IPv4 address");
}

void network_cut(int socket, bool cut)
{
    endpoint_of(socket)->cut = cut;
}

bool network_readable(int socket)
{
    const datagram *next = endpoint_of(socket)->waiting;
    return next && next->due_ns <= net.now_ns;
}

network_traffic network_traffic_of(int socket)
{
    return endpoint_of(socket)->traffic;
}

void network_inject(int from, int to, const void *bytes, size_t size)
{
    deliver(endpoint_of(from), endpoint_of(to), bytes, size);
}

void network_tap(void (*tap)(void *user, int from, int to, uint8_t *bytes, size_t size), void *user)
{
    net.tap = tap;
    net.tap_user = user;
}
