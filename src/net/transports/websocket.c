#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "kernel/error.h"
#include "net/transports/websocket_peer.h"

#define SWEEP_NS 100000000ULL
#define FIRST_ROUND_TRIP_NS 1000000000ULL /* assumed until one is measured */

/* The sockets that are readable share the first, but each may take the second. */
#define BYTES_PER_SERVICE (256U << 10)
#define LEAST_SHARE 256U

#define SOCKETS_PER_SERVICE 64    /* new ones */
#define ARRIVALS_PER_SERVICE 512  /* with those that were refused */
#define HANDSHAKES_PER_ADDRESS 32 /* past this, an address displaces only its own */

/* What epoll reports a descriptor as, if not by its peer's place. */
#define ARRIVALS UINT64_MAX
#define OTHER_SOCKET (UINT64_MAX - 1)

/* Small enough for a pipe to carry whole. */
typedef struct arrival {
    int fd;
    sw_status status;
    sw_address from;
    char why[224];
} arrival;

static sw_transport *inner(const sw_transport *base)
{
    return &((const sw_websocket_transport *)base)->custom->base;
}

static bool send_to_peer(void *user, uint64_t number, const void *bytes, size_t size, bool reliable)
{
    (void)reliable;
    return sw_websocket_peer_send(((sw_websocket_transport *)user)->peers[number], bytes, size);
}

/* For a link that the client has ended too, as it does when it is refused. */
static void close_peer(void *user, uint64_t number, sw_status reason)
{
    sw_websocket_peer_close(((sw_websocket_transport *)user)->peers[number], reason,
                            sw_status_description(reason));
}

static bool watch(const sw_websocket_transport *transport, int fd, uint64_t label)
{
    struct epoll_event readable = {.events = EPOLLIN, .data.u64 = label};
    return epoll_ctl(transport->base.socket, EPOLL_CTL_ADD, fd, &readable) == 0;
}

/* The peer must be closing. */
static void free_peer(sw_websocket_peer *peer)
{
    sw_websocket_peer_flush(peer);
    /* A child that the game has forked may hold the socket too, and would keep it in the set. */
    epoll_ctl(peer->transport->base.socket, EPOLL_CTL_DEL, peer->frames.fd, NULL);
    sw_frames_close(&peer->frames);
    free(peer);
}

static void vacate(sw_websocket_transport *transport, size_t place)
{
    free_peer(transport->peers[place]);
    transport->peers[place] = NULL;
}

static bool gives_way_before(const sw_websocket_peer *peer, const sw_websocket_peer *other)
{
    return !peer->custom != !other->custom ? !peer->custom : peer->arrival < other->arrival;
}

/* A free place, or else that of a socket that is closing or has waited longest to join. Gives the
 * capacity if all have joined. */
static size_t find_place(const sw_websocket_transport *transport, uint32_t ip)
{
    sw_websocket_peer *const *peers = transport->peers;
    const size_t none = transport->capacity;
    size_t any = none, own = none, own_count = 0;
    for (size_t i = 0; i < transport->capacity; i++) {
        if (!peers[i]) {
            return i;
        }
        if (sw_websocket_peer_has_joined(peers[i])) {
            continue;
        }
        any = any == none || gives_way_before(peers[i], peers[any]) ? i : any;
        if (peers[i]->address.ip == ip) {
            own = own == none || gives_way_before(peers[i], peers[own]) ? i : own;
            own_count++;
        }
    }
    return own_count >= HANDSHAKES_PER_ADDRESS ? own : any;
}

static sw_status enlist(sw_websocket_peer *peer, size_t place)
{
    sw_websocket_transport *transport = peer->transport;
    if (place == transport->capacity) {
        return SW_SERVER_FULL;
    }
    if (transport->peers[place]) {
        sw_websocket_peer_refuse(transport->peers[place], SW_HANDSHAKE_ABANDONED,
                                 "a WebSocket had not joined when its place was needed");
        vacate(transport, place);
    }
    if (!watch(transport, peer->frames.fd, place)) {
        return SW_IO;
    }
    /* Never more than a guest player: any page, and all who come through a proxy, may be local. */
    SW_TRY(sw_custom_add(&transport->custom->base, place, SW_ROLE_PLAYER, 0, NULL));
    peer->custom = sw_custom_find(transport->custom, place);
    peer->custom->address = peer->address;
    transport->peers[place] = peer;
    transport->peers_used = place < transport->peers_used ? transport->peers_used : place + 1;
    return SW_OK;
}

static void take_arrival(sw_websocket_transport *transport, const arrival *came)
{
    const sw_transport_events *events = &transport->base.events;
    sw_websocket_peer *peer = came->fd >= 0 ? calloc(1, sizeof *peer) : NULL;
    if (peer && !sw_frames_open(&peer->frames, came->fd, &transport->base.traffic)) {
        free(peer);
        peer = NULL;
    }
    sw_status status = came->status == SW_OK && !peer ? SW_NO_MEMORY : came->status;
    if (peer) {
        peer->transport = transport;
        peer->address = came->from;
        peer->arrival = transport->arrival_count++;
        peer->ping.best_ns = FIRST_ROUND_TRIP_NS;
        status = status == SW_OK ? enlist(peer, find_place(transport, came->from.ip)) : status;
    }
    if (status == SW_OK) {
        return;
    }
    const char *why = came->status != SW_OK ? came->why : sw_status_description(status);
    events->refused(events->user, &came->from, status, why);
    if (peer) {
        sw_frames_put_close(&peer->frames, NULL, 0, 0, status, why);
        free_peer(peer);
    } else if (came->fd >= 0) {
        close(came->fd);
    }
}

static bool next_arrival(const sw_websocket_transport *transport, arrival *came)
{
    return read(transport->arrivals[0], came, sizeof *came) == sizeof *came;
}

static void take_arrivals(sw_websocket_transport *transport)
{
    arrival came;
    size_t sockets = 0;
    for (size_t i = 0; i < ARRIVALS_PER_SERVICE && sockets < SOCKETS_PER_SERVICE &&
                       next_arrival(transport, &came);
         i++) {
        take_arrival(transport, &came);
        sockets += came.fd >= 0;
    }
}

void sw_websocket_arrive(sw_transport *base, int fd, const sw_address *from,
                         const sw_error *refusal)
{
    arrival came = {.fd = fd, .status = refusal ? refusal->status : SW_OK, .from = *from};
    snprintf(came.why, sizeof came.why, "%.*s", (int)sizeof came.why - 1,
             refusal ? refusal->message : "");
    /* The pipe is full only if the tick has stalled. The client will try again. */
    if (write(((sw_websocket_transport *)base)->arrivals[1], &came, sizeof came) < 0 && fd >= 0) {
        close(fd);
    }
}

/* True if there are arrivals. */
static bool read_sockets(sw_websocket_transport *transport)
{
    const int count =
        epoll_wait(transport->base.socket, transport->ready, (int)transport->capacity + 2, 0);
    const size_t share = count > 0 ? BYTES_PER_SERVICE / (size_t)count : 0;
    bool arrivals = false;
    for (int i = 0; i < count; i++) {
        const uint64_t place = transport->ready[i].data.u64;
        arrivals |= place == ARRIVALS;
        if (place < transport->capacity &&
            !sw_websocket_peer_read(transport->peers[place],
                                    share > LEAST_SHARE ? share : LEAST_SHARE)) {
            vacate(transport, place);
        }
    }
    return arrivals;
}

static void sweep(sw_websocket_transport *transport)
{
    const uint64_t elapsed_ns = transport->now_ns - transport->swept_ns;
    transport->swept_ns = transport->now_ns;
    for (size_t i = 0; i < transport->peers_used; i++) {
        if (transport->peers[i] && !sw_websocket_peer_age(transport->peers[i], elapsed_ns)) {
            vacate(transport, i);
        }
    }
}

static void service(sw_transport *base, uint64_t now_ns)
{
    sw_websocket_transport *transport = (sw_websocket_transport *)base;
    const uint64_t gap = now_ns > transport->caller_ns ? now_ns - transport->caller_ns : 0;
    transport->caller_ns += gap;
    transport->now_ns += gap < SW_LONGEST_GAP_NS ? gap : SW_LONGEST_GAP_NS;
    const bool arrivals = read_sockets(transport);
    inner(base)->events = base->events;
    inner(base)->ops->service(inner(base), now_ns);
    if (arrivals) {
        take_arrivals(transport);
    }
    if (transport->now_ns - transport->swept_ns >= SWEEP_NS) {
        sweep(transport);
    }
}

static void flush(sw_transport *base)
{
    sw_websocket_transport *transport = (sw_websocket_transport *)base;
    inner(base)->ops->flush(inner(base));
    for (size_t i = 0; i < transport->peers_used; i++) {
        if (transport->peers[i]) {
            sw_websocket_peer_flush(transport->peers[i]);
        }
    }
    base->traffic.datagrams_sent = inner(base)->traffic.datagrams_sent;
    base->traffic.datagrams_received = inner(base)->traffic.datagrams_received;
}

static bool dial(sw_transport *base, const sw_address *address, sw_peer_id *id)
{
    return inner(base)->ops->connect(inner(base), address, id);
}

static sw_status send_packet(sw_transport *base, sw_peer_id id, sw_net_channel channel,
                             const uint8_t *bytes, size_t size)
{
    return inner(base)->ops->send(inner(base), id, channel, bytes, size);
}

static sw_peer_state state_of(const sw_transport *base, sw_peer_id id)
{
    sw_peer_state state = inner(base)->ops->state(inner(base), id);
    state.transport = SW_TRANSPORT_WEBSOCKET;
    return state;
}

static void trust(sw_transport *base, sw_peer_id id)
{
    inner(base)->ops->trust(inner(base), id);
}

static void disconnect(sw_transport *base, sw_peer_id id, sw_status reason, uint64_t linger_ns)
{
    inner(base)->ops->disconnect(inner(base), id, reason, linger_ns);
}

static void destroy(sw_transport *base, sw_status reason)
{
    sw_websocket_transport *transport = (sw_websocket_transport *)base;
    for (size_t i = 0; i < transport->peers_used; i++) {
        sw_websocket_peer *peer = transport->peers[i];
        if (peer && peer->custom) {
            sw_custom_flush(transport->custom, peer->custom, 2 * (size_t)SW_CUSTOM_WINDOW);
        }
        if (peer) {
            sw_websocket_peer_close(peer, reason, sw_status_description(reason));
            vacate(transport, i);
        }
    }
    if (transport->custom) {
        inner(base)->ops->destroy(inner(base), reason);
    }
    for (arrival came; next_arrival(transport, &came);) {
        if (came.fd >= 0) {
            close(came.fd);
        }
    }
    const int fds[] = {transport->arrivals[0], transport->arrivals[1], base->socket};
    for (size_t i = 0; i < SW_COUNT(fds); i++) {
        if (fds[i] >= 0) {
            close(fds[i]);
        }
    }
    free(transport->ready);
    free(transport);
}

static sw_status open_parts(sw_websocket_transport *transport, uint64_t timeout_ns,
                            int other_socket, sw_error *error)
{
    transport->base.socket = epoll_create1(EPOLL_CLOEXEC);
    if (transport->base.socket < 0 || pipe2(transport->arrivals, O_NONBLOCK | O_CLOEXEC) != 0 ||
        !watch(transport, transport->arrivals[0], ARRIVALS) ||
        (other_socket >= 0 && !watch(transport, other_socket, OTHER_SOCKET))) {
        return sw_fail(error, SW_IO, "cannot watch for WebSockets: %s", strerror(errno));
    }
    transport->ready = calloc(transport->capacity + 2, sizeof *transport->ready);
    if (!transport->ready) {
        return sw_fail_memory(error);
    }
    sw_transport_def def = sw_transport_def_default();
    def.user = transport;
    def.send = send_to_peer;
    def.disconnect = close_peer;
    sw_transport *custom;
    SW_TRY(sw_custom_create(&def, true, transport->base.peer_count, timeout_ns, &custom, error));
    transport->custom = (sw_custom_transport *)custom;
    return SW_OK;
}

sw_status sw_websocket_create(size_t capacity, uint64_t timeout_ns, int other_socket,
                              sw_transport **transport, sw_error *error)
{
    static const sw_transport_ops ops = {dial,    send_packet, state_of, trust, disconnect,
                                         service, flush,       destroy,  NULL};
    sw_websocket_transport *made = calloc(1, sizeof *made + capacity * sizeof(sw_websocket_peer *));
    if (!made) {
        return sw_fail_memory(error);
    }
    /* A socket that is displaced keeps its peer until the next service. */
    made->base = (sw_transport){.ops = &ops, .peer_count = capacity + SOCKETS_PER_SERVICE};
    made->arrivals[0] = made->arrivals[1] = -1;
    made->capacity = capacity;
    const sw_status status = open_parts(made, timeout_ns, other_socket, error);
    if (status != SW_OK) {
        destroy(&made->base, SW_SHUTDOWN);
        return status;
    }
    *transport = &made->base;
    return SW_OK;
}

sw_websocket_stats sw_websocket_statistics(const sw_transport *base)
{
    const sw_websocket_transport *transport = (const sw_websocket_transport *)base;
    sw_websocket_stats stats = {.dropped = transport->dropped};
    for (size_t i = 0; i < transport->peers_used; i++) {
        const sw_websocket_peer *peer = transport->peers[i];
        stats.sockets += peer != NULL;
        stats.clients += peer && sw_websocket_peer_has_joined(peer);
    }
    return stats;
}
