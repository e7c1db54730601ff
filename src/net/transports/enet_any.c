#include "net/transports/enet_any.h"

#include <arpa/inet.h>
#include <errno.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "kernel/error.h"
#include "kernel/list.h"
#include "net/transports/enet_filter.h"
#include "net/transports/enet_peer.h"

/* So many addresses get their hosts at the start. Any other gets one at its first request to
 * connect, which the client then repeats. */
enum { OPENED_AT_START = 8, STRAYS_PER_SERVICE = 64 };

#define IDLE_NS 10000000000ULL /* without a peer, after which a host may give way to another */

typedef struct local_host {
    struct any *all;
    sw_transport *enet; /* NULL while this is free */
    uint32_t *ids;      /* by its own ID of a peer: the whole's, or SW_NONE */
    size_t peers;
    uint64_t used_ns;
} local_host;

typedef struct route {
    local_host *host; /* NULL while this is free */
    sw_peer_id id;
} route;

typedef struct any {
    sw_transport base;
    int wildcard; /* holds the port, and gets what comes to an address that has no host */
    uint64_t timeout_ns, now_ns;
    sw_traffic closed; /* of hosts that have given way */
    local_host hosts[SW_MAX_LOCAL_ADDRESSES];
    size_t host_count;
    route routes[]; /* by the whole's ID of a peer */
} any;

static void on_refused(void *user, const sw_address *from, sw_status status, const char *why)
{
    const sw_transport_events *events = &((local_host *)user)->all->base.events;
    events->refused(events->user, from, status, why);
}

static void on_connected(void *user, sw_peer_id peer)
{
    local_host *host = user;
    any *all = host->all;
    for (uint32_t id = 0; id < all->base.peer_count; id++) {
        if (!all->routes[id].host) {
            all->routes[id] = (route){host, peer};
            host->ids[peer] = id;
            host->peers++;
            all->base.events.connected(all->base.events.user, id);
            return;
        }
    }
    const sw_address from = sw_enet_state(host->enet, peer).address;
    on_refused(host, &from, SW_SERVER_FULL, "every connection is in use");
    sw_enet_disconnect(host->enet, peer, SW_SERVER_FULL, 0);
}

static void on_received(void *user, sw_peer_id peer, sw_net_channel channel, uint8_t *bytes,
                        size_t size)
{
    const local_host *host = user;
    const sw_transport_events *events = &host->all->base.events;
    if (host->ids[peer] != SW_NONE) {
        events->received(events->user, host->ids[peer], channel, bytes, size);
    }
}

static void on_disconnected(void *user, sw_peer_id peer, sw_status reason, bool by_peer)
{
    local_host *host = user;
    const sw_transport_events *events = &host->all->base.events;
    const uint32_t id = host->ids[peer];
    if (id != SW_NONE) {
        events->disconnected(events->user, id, reason, by_peer);
        host->all->routes[id].host = NULL;
        host->ids[peer] = SW_NONE;
        host->peers--;
        host->used_ns = host->all->now_ns;
    }
}

static void add_traffic(sw_traffic *sum, const sw_traffic *more)
{
    sum->bytes_sent += more->bytes_sent;
    sum->bytes_received += more->bytes_received;
    sum->datagrams_sent += more->datagrams_sent;
    sum->datagrams_received += more->datagrams_received;
}

static void close_host(local_host *host, sw_status reason)
{
    if (host->enet) {
        add_traffic(&host->all->closed, &host->enet->traffic);
        epoll_ctl(host->all->base.socket, EPOLL_CTL_DEL, host->enet->socket, NULL);
        host->enet->ops->destroy(host->enet, reason);
    }
    free(host->ids);
    *host = (local_host){0};
}

static local_host *find_room(any *all)
{
    for (local_host *host = all->hosts; host < all->hosts + SW_MAX_LOCAL_ADDRESSES; host++) {
        const bool crowded = all->host_count == SW_MAX_LOCAL_ADDRESSES;
        if (!host->enet || (crowded && host->peers == 0 && all->now_ns - host->used_ns > IDLE_NS)) {
            close_host(host, SW_SERVER_FULL);
            const size_t count = (size_t)(host - all->hosts) + 1;
            all->host_count = count > all->host_count ? count : all->host_count;
            return host;
        }
    }
    return NULL;
}

static bool watch(const any *all, int socket)
{
    return epoll_ctl(all->base.socket, EPOLL_CTL_ADD, socket,
                     &(struct epoll_event){.events = EPOLLIN}) == 0;
}

static bool allow_sharing(int socket, int allowed)
{
    return setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &allowed, sizeof allowed) == 0;
}

static bool bind_to(int socket, const sw_address *address)
{
    const struct sockaddr_in at = {
        .sin_family = AF_INET, .sin_port = htons(address->port), .sin_addr = {htonl(address->ip)}};
    return bind(socket, (const struct sockaddr *)&at, sizeof at) == 0;
}

/* The port is shared only for this moment, so another server still finds it busy. */
static bool bind_beside_wildcard(const any *all, int socket, const sw_address *address)
{
    const bool bound =
        allow_sharing(all->wildcard, 1) && allow_sharing(socket, 1) && bind_to(socket, address);
    const int cause = errno;
    allow_sharing(all->wildcard, 0);
    allow_sharing(socket, 0);
    errno = cause;
    return bound;
}

static sw_status open_host(any *all, uint32_t ip, sw_error *error)
{
    for (size_t i = 0; i < all->host_count; i++) {
        if (all->hosts[i].enet && all->hosts[i].enet->address.ip == ip) {
            return SW_OK;
        }
    }
    const sw_address address = {.ip = ip, .port = all->base.address.port};
    const size_t peer_count = all->base.peer_count;
    local_host *host = find_room(all);
    if (!host) {
        return sw_fail(error, SW_SERVER_FULL,
                       "clients are using the limit of %d of this machine's addresses",
                       SW_MAX_LOCAL_ADDRESSES);
    }
    SW_TRY(sw_enet_create(NULL, peer_count, all->timeout_ns, &host->enet, error));
    host->all = all;
    host->used_ns = all->now_ns;
    host->ids = malloc(peer_count * sizeof *host->ids);
    if (!host->ids || !bind_beside_wildcard(all, host->enet->socket, &address) ||
        !watch(all, host->enet->socket)) {
        const sw_status status = sw_fail_to_listen(&address, error);
        close_host(host, status);
        return status;
    }
    for (size_t i = 0; i < peer_count; i++) {
        host->ids[i] = SW_NONE;
    }
    ((sw_enet_transport *)host->enet)->listens = true;
    host->enet->address = address;
    host->enet->events =
        (sw_transport_events){host, on_connected, on_received, on_disconnected, on_refused};
    return SW_OK;
}

/* Takes one datagram that came to an address with no host. False if there is none. */
static bool take_stray(any *all)
{
    uint8_t bytes[SW_MTU];
    struct sockaddr_in sender;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct in_pktinfo))];
    struct msghdr message = {.msg_name = &sender,
                             .msg_namelen = sizeof sender,
                             .msg_iov = &(struct iovec){bytes, sizeof bytes},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    const ssize_t size = recvmsg(all->wildcard, &message, 0);
    const struct cmsghdr *header = size < 0 ? NULL : CMSG_FIRSTHDR(&message);
    if (!header) {
        return false;
    }
    struct in_pktinfo to;
    memcpy(&to, CMSG_DATA(header), sizeof to);
    const ENetHost holder = {.receivedData = bytes, .receivedDataLength = (size_t)size};
    const sw_enet_verdict verdict = sw_enet_filter(&holder, NULL, false);
    const bool broadcast = to.ipi_addr.s_addr != to.ipi_spec_dst.s_addr;
    const sw_address from = {.ip = ntohl(sender.sin_addr.s_addr), .port = ntohs(sender.sin_port)};
    const sw_transport_events *events = &all->base.events;
    sw_error error;
    if (verdict.fault || broadcast) {
        events->refused(events->user, &from, SW_MALFORMED,
                        verdict.fault ? verdict.fault : "it was sent to a broadcast address");
    } else if (verdict.connects && open_host(all, ntohl(to.ipi_addr.s_addr), &error) != SW_OK) {
        events->refused(events->user, &from, error.status, error.message);
    }
    return true;
}

static void service(sw_transport *base, uint64_t now_ns)
{
    any *all = (any *)base;
    all->now_ns = now_ns;
    for (size_t i = 0; i < STRAYS_PER_SERVICE && take_stray(all); i++) {
    }
    for (size_t i = 0; i < all->host_count; i++) {
        sw_transport *enet = all->hosts[i].enet;
        if (enet) {
            enet->ops->service(enet, now_ns);
        }
    }
}

static void flush(sw_transport *base)
{
    const any *all = (any *)base;
    base->traffic = all->closed;
    for (size_t i = 0; i < all->host_count; i++) {
        sw_transport *enet = all->hosts[i].enet;
        if (enet) {
            enet->ops->flush(enet);
            add_traffic(&base->traffic, &enet->traffic);
        }
    }
}

static bool dial(sw_transport *base, const sw_address *address, sw_peer_id *peer)
{
    (void)base;
    (void)address;
    *peer = 0;
    return false;
}

static const route *route_of(const sw_transport *base, sw_peer_id peer)
{
    const route *found = &((const any *)base)->routes[peer];
    return found->host ? found : NULL;
}

static sw_status send_packet(sw_transport *base, sw_peer_id peer, sw_net_channel channel,
                             const uint8_t *bytes, size_t size)
{
    const route *to = route_of(base, peer);
    return to ? sw_enet_send(to->host->enet, to->id, channel, bytes, size) : SW_OK;
}

static sw_peer_state state_of(const sw_transport *base, sw_peer_id peer)
{
    const route *to = route_of(base, peer);
    return to ? sw_enet_state(to->host->enet, to->id) : (sw_peer_state){0};
}

static void trust(sw_transport *base, sw_peer_id peer)
{
    const route *to = route_of(base, peer);
    if (to) {
        sw_enet_trust(to->host->enet, to->id);
    }
}

static void disconnect(sw_transport *base, sw_peer_id peer, sw_status reason, uint64_t linger_ns)
{
    const route *to = route_of(base, peer);
    if (to) {
        sw_enet_disconnect(to->host->enet, to->id, reason, linger_ns);
    }
}

static void hurry(sw_transport *base, sw_peer_id peer)
{
    const route *to = route_of(base, peer);
    if (to) {
        sw_enet_hurry(to->host->enet, to->id);
    }
}

static void destroy(sw_transport *base, sw_status reason)
{
    any *all = (any *)base;
    for (size_t i = 0; i < all->host_count; i++) {
        close_host(&all->hosts[i], reason);
    }
    if (all->wildcard >= 0) {
        close(all->wildcard);
    }
    if (base->socket >= 0) {
        close(base->socket);
    }
    free(all);
}

static bool open_wildcard(any *all)
{
    const int yes = 1;
    struct sockaddr_in bound = {0};
    socklen_t size = sizeof bound;
    all->base.socket = epoll_create1(EPOLL_CLOEXEC);
    all->wildcard = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (all->base.socket < 0 || all->wildcard < 0 ||
        setsockopt(all->wildcard, IPPROTO_IP, IP_PKTINFO, &yes, sizeof yes) != 0 ||
        !bind_to(all->wildcard, &all->base.address) ||
        getsockname(all->wildcard, (struct sockaddr *)&bound, &size) != 0) {
        return false;
    }
    all->base.address.port = ntohs(bound.sin_port);
    return watch(all, all->wildcard);
}

/* getifaddrs would need netlink, which the systemd unit forbids. One that fails here is tried
 * again when a client asks for it. */
static void open_known_addresses(any *all)
{
    struct ifreq found[OPENED_AT_START] = {0};
    struct ifconf list = {.ifc_len = sizeof found, .ifc_req = found};
    if (ioctl(all->wildcard, SIOCGIFCONF, &list) != 0) {
        return;
    }
    for (size_t i = 0; i < (size_t)list.ifc_len / sizeof *found; i++) {
        struct sockaddr_in address;
        memcpy(&address, &found[i].ifr_addr, sizeof address);
        open_host(all, ntohl(address.sin_addr.s_addr), NULL);
    }
}

sw_status sw_enet_any_create(uint16_t port, size_t peer_count, uint64_t timeout_ns,
                             sw_transport **transport, sw_error *error)
{
    static const sw_transport_ops ops = {dial,    send_packet, state_of, trust, disconnect,
                                         service, flush,       destroy,  hurry};
    any *made = calloc(1, sizeof *made + peer_count * sizeof *made->routes);
    if (!made) {
        return sw_fail_memory(error);
    }
    made->base = (sw_transport){.ops = &ops, .peer_count = peer_count, .address = {.port = port}};
    made->timeout_ns = timeout_ns;
    if (!open_wildcard(made)) {
        const sw_status status = sw_fail_to_listen(&made->base.address, error);
        destroy(&made->base, status);
        return status;
    }
    open_known_addresses(made);
    *transport = &made->base;
    return SW_OK;
}
