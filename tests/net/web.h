/* A server with an HTTP port on loopback, and pages that reach it by real sockets. The frames here
 * are written from RFC 6455, without wslay. The clock is the test's own. */
#ifndef SW_TESTS_NET_WEB_H
#define SW_TESTS_NET_WEB_H

#include "server/core/server.h"
#include "tests/support/test.h"

#define WEB_PAGES 320

enum { FIN = 0x80, TEXT = 1, BINARY = 2, CLOSE = 8, PING = 9, PONG = 10 };

typedef struct web_page {
    int fd;
    sw_client *client; /* NULL for a bare socket */
    bool deaf;         /* it does not read */
    size_t most_read;  /* bytes in a frame of 10 ms; 0 for any number */
    uint64_t pong_delay_ns;

    uint64_t snapshots; /* packets of channel 2 that it has read */
    char last_pong[126];
    unsigned close_code; /* 0 until a close has come */
    char close_reason[126];
    bool ended;

    uint8_t ping[4];
    uint64_t pong_due_ns; /* 0 if none is */
    size_t in_size;
    uint8_t in[4096];
} web_page;

typedef struct test_web {
    sw_server *server;
    uint64_t now_ns;
    size_t allocations; /* by the server's updates */
    char log[8192];     /* its first lines */
    size_t page_count;
    web_page pages[WEB_PAGES];
} test_web;

extern test_web web;

/* Adds the ports and the log, and unless it resumes, a world with the boats "near" and "far". */
void web_serve(sw_server_def def);

/* Each gives a page whose opening handshake is done. `from` is an address of loopback. */
web_page *web_open_from(const char *from);
web_page *web_open(void);

/* With a client that asks to be an admin, and player 99. `token` may be NULL. */
web_page *web_connect(const char *token);

/* The same, once it has joined. */
web_page *web_join(const char *token);

/* Gives the page a new socket, as after a loss. */
void web_reopen(web_page *page);

/* Writes a masked frame to `out`, and gives its size. `head` is its first byte. */
size_t web_frame(uint8_t *out, unsigned head, const void *bytes, size_t size);
void web_write(const web_page *page, const void *bytes, size_t size);
void web_send(const web_page *page, unsigned head, const void *bytes, size_t size);

void web_run(double seconds);

#define WEB_RUN_UNTIL(condition)                                                                   \
    for (int frames_ = 0; !(condition); frames_++) {                                               \
        REQUIRE(frames_ < 6000, "never: %s\n%s", #condition, web.log);                             \
        web_run(0.01);                                                                             \
    }

sw_connection web_connection(const web_page *page);
sw_reply web_reply(const web_page *page);

/* Runs until the page is closed, and checks why. */
void web_expect_close(web_page *page, unsigned code, const char *reason);

void web_finish(void);

#endif
