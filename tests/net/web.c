#include "tests/net/web.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/allocations.h"

#define FRAME_NS 10000000

test_web web;

static void note(void *user, sw_log_level level, const char *event, const char *text)
{
    (void)user, (void)level;
    const size_t used = strlen(web.log);
    snprintf(web.log + used, sizeof web.log - used, "%s: %s\n", event, text);
}

void web_serve(sw_server_def def)
{
    def.listen = def.http = "127.0.0.1:0";
    def.log = note;
    if (!def.resume) {
        def.loaded_world = test_world("seas: {swell: {waves: [{length: 30, amplitude: 0.5}]}}\n"
                                      "water: [{name: ocean, kind: ocean, level: 0, sea: swell}]\n"
                                      "models:\n"
                                      "  boat: {shapes: [{box: [2, 1, 5]}], density: 0.3}\n"
                                      "bodies:\n"
                                      "  - {name: near, model: boat, at: [0, 0, 0]}\n"
                                      "  - {name: far, model: boat, at: [5000, 0, 0]}\n");
    }
    ASSERT_OK(sw_server_create(&def, &web.server, &error));
}

static void shake_hands(web_page *page, const char *from)
{
    const char *http = sw_server_http_address(web.server);
    struct sockaddr_in own = {.sin_family = AF_INET};
    const struct sockaddr_in server = {
        .sin_family = AF_INET,
        .sin_port = htons((uint16_t)strtoul(strchr(http, ':') + 1, NULL, 10)),
        .sin_addr = {htonl(INADDR_LOOPBACK)}};
    *page = (web_page){.fd = socket(AF_INET, SOCK_STREAM, 0), .client = page->client};
    REQUIRE(inet_pton(AF_INET, from, &own.sin_addr) == 1 &&
                bind(page->fd, (const struct sockaddr *)&own, sizeof own) == 0 &&
                connect(page->fd, (const struct sockaddr *)&server, sizeof server) == 0,
            "cannot connect: %s", strerror(errno));
    setsockopt(page->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    /* The key and its answer are the example in RFC 6455, 1.3. */
    dprintf(page->fd,
            "GET /connect HTTP/1.1\r\nHost: %s\r\nOrigin: http://%s\r\nUpgrade: websocket\r\n"
            "Connection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n",
            http, http);
    char reply[1024] = "";
    for (size_t size = 0; !strstr(reply, "\r\n\r\n"); size++) {
        REQUIRE(size + 1 < sizeof reply && recv(page->fd, reply + size, 1, 0) == 1, "%s", reply);
    }
    REQUIRE(strstr(reply, " 101 ") && strstr(reply, ": s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"), "%s",
            reply);
}

static uint64_t arrivals(void)
{
    const sw_server_stats stats = sw_server_statistics(web.server);
    return stats.websocket.sockets + stats.refusals[SW_HANDSHAKE_ABANDONED] +
           stats.refusals[SW_SERVER_FULL];
}

/* The socket is handed over on another thread, which the test's clock must not outrun. */
static void open_page(web_page *page, const char *from)
{
    const uint64_t before = arrivals();
    shake_hands(page, from);
    while (arrivals() == before) {
        poll(&(struct pollfd){.fd = sw_server_socket(web.server), .events = POLLIN}, 1, -1);
        ASSERT_OK(sw_server_service(web.server, web.now_ns, &error));
    }
}

web_page *web_open_from(const char *from)
{
    REQUIRE(web.page_count < WEB_PAGES, "too many pages");
    web_page *page = &web.pages[web.page_count++];
    open_page(page, from);
    return page;
}

web_page *web_open(void)
{
    return web_open_from("127.0.0.1");
}

void web_reopen(web_page *page)
{
    close(page->fd);
    open_page(page, "127.0.0.1");
}

size_t web_frame(uint8_t *out, unsigned head, const void *bytes, size_t size)
{
    static const uint8_t mask[4] = {0x37, 0xFA, 0x21, 0x3D};
    size_t at = 0;
    out[at++] = (uint8_t)head;
    out[at++] = (uint8_t)(0x80 | (size < 126 ? size : 126));
    if (size >= 126) {
        out[at++] = (uint8_t)(size >> 8);
        out[at++] = (uint8_t)size;
    }
    memcpy(out + at, mask, sizeof mask);
    at += sizeof mask;
    for (size_t i = 0; i < size; i++) {
        out[at++] = ((const uint8_t *)bytes)[i] ^ mask[i % 4];
    }
    return at;
}

void web_write(const web_page *page, const void *bytes, size_t size)
{
    send(page->fd, bytes, size, MSG_NOSIGNAL);
}

void web_send(const web_page *page, unsigned head, const void *bytes, size_t size)
{
    uint8_t frame[2 * SW_MAX_PACKET];
    web_write(page, frame, web_frame(frame, head, bytes, size));
}

static bool to_server(void *user, uint64_t peer, const void *bytes, size_t size, bool reliable)
{
    (void)peer, (void)reliable;
    const web_page *page = user;
    if (page->close_code != 0 || page->ended ||
        poll(&(struct pollfd){.fd = page->fd, .events = POLLOUT}, 1, 0) != 1) {
        return false;
    }
    web_send(page, FIN | BINARY, bytes, size);
    return true;
}

web_page *web_connect(const char *token)
{
    web_page *page = web_open();
    sw_transport_def transport = sw_transport_def_default();
    transport.user = page;
    transport.send = to_server;
    sw_client_def def = sw_client_def_default();
    def.transport = &transport;
    def.token = token;
    def.role = SW_ROLE_ADMIN;
    def.player = 99;
    def.timeout_ms = 60000;
    ASSERT_OK(sw_client_create(&def, &page->client, &error));
    return page;
}

web_page *web_join(const char *token)
{
    web_page *page = web_connect(token);
    WEB_RUN_UNTIL(web_connection(page).state == SW_CLIENT_JOINED &&
                  sw_replica_ready(sw_client_replica(page->client)));
    return page;
}

static void take_frame(web_page *page, unsigned head, const uint8_t *bytes, size_t size)
{
    REQUIRE(page->close_code == 0, "a frame follows the close");
    if (head == (FIN | BINARY)) {
        REQUIRE(size >= 3 && size <= SW_MAX_PACKET, "a message of %zu bytes", size);
        page->snapshots += bytes[0] == 2;
        sw_client_received(page->client, bytes, size);
    } else if (head == (FIN | PING) && size == sizeof page->ping) {
        memcpy(page->ping, bytes, size);
        page->pong_due_ns = web.now_ns + page->pong_delay_ns;
    } else if (head == (FIN | PONG)) {
        snprintf(page->last_pong, sizeof page->last_pong, "%.*s", (int)size, bytes);
    } else {
        REQUIRE(head == (FIN | CLOSE) && size >= 2 && size <= 125, "a frame starts %#x", head);
        page->close_code = (unsigned)bytes[0] << 8 | bytes[1];
        snprintf(page->close_reason, sizeof page->close_reason, "%.*s", (int)size - 2, bytes + 2);
    }
}

static void take_frames(web_page *page)
{
    size_t at = 0;
    while (page->in_size - at >= 4) {
        const uint8_t *frame = page->in + at;
        const size_t header = frame[1] == 126 ? 4 : 2;
        const size_t size = header == 4 ? (size_t)frame[2] << 8 | frame[3] : frame[1];
        if (page->in_size - at < header + size) {
            break;
        }
        take_frame(page, frame[0], frame + header, size);
        at += header + size;
    }
    page->in_size -= at;
    memmove(page->in, page->in + at, page->in_size);
}

static void read_socket(web_page *page)
{
    ssize_t got;
    do {
        got =
            recv(page->fd, page->in + page->in_size,
                 page->most_read ? page->most_read : sizeof page->in - page->in_size, MSG_DONTWAIT);
        page->in_size += got > 0 ? (size_t)got : 0;
        take_frames(page);
    } while (got > 0 && !page->most_read);
    if (got == 0 || (got < 0 && errno != EAGAIN)) {
        page->ended = true;
        sw_client_lost(page->client);
    }
    /* The kernel delays its acknowledgements by a clock that is far slower than the test's. */
    setsockopt(page->fd, IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int));
    if (page->pong_due_ns != 0 && web.now_ns >= page->pong_due_ns) {
        page->pong_due_ns = 0;
        web_send(page, FIN | PONG, page->ping, sizeof page->ping);
    }
}

void web_run(double seconds)
{
    for (long i = 0; i < lround(seconds * 1e9 / FRAME_NS); i++) {
        web.now_ns += FRAME_NS;
        const size_t before = test_allocations_on_this_thread();
        if (web.server) {
            ASSERT_OK(sw_server_update(web.server, web.now_ns, &error));
        }
        web.allocations += test_allocations_on_this_thread() - before;
        for (web_page *page = web.pages; page < web.pages + web.page_count; page++) {
            if (!page->deaf && !page->ended) {
                read_socket(page);
            }
            if (page->client) {
                sw_client_update(page->client, web.now_ns, NULL);
            }
        }
    }
}

sw_connection web_connection(const web_page *page)
{
    sw_connection connection;
    sw_client_connection(page->client, &connection);
    return connection;
}

sw_reply web_reply(const web_page *page)
{
    sw_reply reply;
    WEB_RUN_UNTIL(sw_client_next_reply(page->client, &reply));
    return reply;
}

void web_expect_close(web_page *page, unsigned code, const char *reason)
{
    for (int frames = 0; !page->ended; frames++) {
        REQUIRE(frames < 3000, "the socket stays open\n%s", web.log);
        web_run(0.01);
        if (!web.server || page->close_code != 0) { /* only the kernel has work left */
            poll(&(struct pollfd){.fd = page->fd, .events = POLLIN}, 1, 10);
        }
    }
    REQUIRE(page->close_code == code && strstr(page->close_reason, reason), "closed with %u, %s",
            page->close_code, page->close_reason);
}

void web_finish(void)
{
    for (size_t i = 0; i < web.page_count; i++) {
        sw_client_destroy(web.pages[i].client);
        close(web.pages[i].fd);
    }
    ASSERT_OK(sw_server_destroy(web.server, &error));
    memset(&web, 0, sizeof web);
}
