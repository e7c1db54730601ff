#include "program/http.h"

#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/host/health.h"
#include "tests/support/test.h"

static sw_health health;

static void echo(void *user, sw_http_request *request)
{
    (void)user;
    const char *word = sw_http_argument(request, "word");
    sw_http_reply_text(request, 200, word ? word : sw_http_path(request));
}

static void flood(void *user, sw_http_request *request)
{
    (void)user;
    sw_writer body = {0};
    sw_write_space(&body, 16 << 20);
    sw_http_reply_take(request, 200, "application/octet-stream", &body);
}

static sw_http *start(void)
{
    sw_http *http;
    ASSERT_OK(sw_http_create("127.0.0.1:0", &http, &error));
    health = (sw_health){.lock = PTHREAD_MUTEX_INITIALIZER};
    health.tick_end_ns = sw_now_ns() + 1000 * SW_SECOND_NS;
    ASSERT_OK(sw_health_add_routes(&health, http, &error));
    ASSERT_OK(sw_http_add(http, (sw_http_route){"/echo/*", echo, NULL, false}, &error));
    ASSERT_OK(sw_http_add(http, (sw_http_route){"/owner", echo, NULL, true}, &error));
    ASSERT_OK(sw_http_add(http, (sw_http_route){"/flood", flood, NULL, true}, &error));
    ASSERT_OK(sw_http_start(http, &error));
    return http;
}

static int connect_to(const sw_http *http)
{
    const uint16_t port = (uint16_t)strtoul(strchr(sw_http_address(http), ':') + 1, NULL, 10);
    const struct sockaddr_in server = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int fd = socket(AF_INET, SOCK_STREAM, 0);
    REQUIRE(fd >= 0 && connect(fd, (const struct sockaddr *)&server, sizeof server) == 0,
            "cannot connect");
    return fd;
}

static int ask(const sw_http *http, const char *request)
{
    const int fd = connect_to(http);
    dprintf(fd, "%s HTTP/1.0\r\n\r\n", request);
    return fd;
}

static void expect(int fd, const char *status, const char *text)
{
    char reply[1024] = "";
    recv(fd, reply, sizeof reply - 1, MSG_WAITALL);
    close(fd);
    REQUIRE(strncmp(reply + 9, status, 3) == 0 && strstr(reply, text), "got: %s", reply);
}

static void wait_for_a_request(const sw_http *http)
{
    poll(&(struct pollfd){.fd = sw_http_waiting_fd(http), .events = POLLIN}, 1, -1);
}

TEST(routes_match_whole_or_by_prefix_and_only_read)
{
    sw_http *http = start();
    expect(ask(http, "GET /echo/a/b"), "200", "/echo/a/b");
    expect(ask(http, "GET /echo/?word=%3Cb%3E"), "200", "nosniff");
    expect(ask(http, "GET /healthzz"), "404", "no such page");
    expect(ask(http, "POST /echo/"), "405", "Allow: GET, HEAD");
    sw_http_destroy(http);
}

TEST(health_fails_while_the_owner_is_stalled)
{
    sw_http *http = start();
    expect(ask(http, "GET /healthz"), "200", "ok");
    expect(ask(http, "GET /readyz"), "503", "not serving");
    health.serving = true;
    expect(ask(http, "GET /readyz"), "200", "ok");

    const int waiting = ask(http, "GET /owner?word=patience");
    wait_for_a_request(http);
    health.tick_end_ns = sw_now_ns() - SW_STALL_NS - 1;
    expect(ask(http, "GET /healthz"), "503", "stalled");
    expect(ask(http, "GET /readyz"), "503", "stalled");
    ck_assert(sw_http_serve(http));
    ck_assert(!sw_http_serve(http));
    expect(waiting, "200", "patience");
    sw_http_destroy(http);
}

TEST(client_that_never_reads_holds_up_nobody)
{
    sw_http *http = start();
    const int stalled = ask(http, "GET /flood");
    wait_for_a_request(http);
    ck_assert(sw_http_serve(http));
    expect(ask(http, "GET /healthz"), "200", "ok");
    const int unserved = ask(http, "GET /owner");
    wait_for_a_request(http);
    sw_http_destroy(http);
    close(stalled);
    close(unserved);
}

TEST(idle_connections_cannot_shut_out_a_probe_from_their_own_address)
{
    static const char *const beginnings[] = {
        "", "GET /heal", "GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n",
        "GET /healthz HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n",
        "GET /owner HTTP/1.1\r\nHost: a\r\n\r\n"};
    enum { IDLE = 300 };
    for (size_t kind = 0; kind < SW_COUNT(beginnings); kind++) {
        sw_http *http = start();
        const int waiting = ask(http, "GET /owner?word=patience");
        wait_for_a_request(http);
        int idle[IDLE];
        for (int i = 0; i < IDLE; i++) {
            idle[i] = connect_to(http);
            send(idle[i], beginnings[kind], strlen(beginnings[kind]), MSG_NOSIGNAL);
        }
        expect(ask(http, "GET /healthz"), "200", "ok");
        /* The newest is still open, so the probe did not just wait for them to time out. */
        struct pollfd newest = {.fd = idle[IDLE - 1], .events = POLLRDHUP};
        ck_assert_int_eq(poll(&newest, 1, 0), 0);
        ck_assert(sw_http_serve(http));
        expect(waiting, "200", "patience");
        sw_http_destroy(http);
        for (int i = 0; i < IDLE; i++) {
            close(idle[i]);
        }
    }
}

TEST(bad_and_busy_addresses_are_named)
{
    sw_http *http = start(), *second;
    ASSERT_FAILS(sw_http_create(sw_http_address(http), &second, &error), SW_UNREACHABLE,
                 "already in use");
    ASSERT_FAILS(sw_http_create("8080", &second, &error), SW_INVALID, "HOST:PORT");
    ASSERT_FAILS(sw_http_create("127.0.0.1:65536", &second, &error), SW_INVALID, "65535");
    sw_http_destroy(http);
}
