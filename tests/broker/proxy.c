#include "tests/broker/proxy.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/test.h"

enum { MOST_ENDS = 128 };

/* Ends come in pairs, the client's first. The listener is the last. */
typedef struct running {
    proxy shared;
    pthread_t thread;
    struct pollfd ends[MOST_ENDS + 1];
    bool dead[MOST_ENDS];
} running;

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static void close_pair(running *run, size_t end)
{
    for (size_t i = end & ~1U; i <= (end | 1U); i++) {
        if (run->ends[i].fd >= 0) {
            close(run->ends[i].fd);
        }
        run->ends[i].fd = -1;
    }
}

static void accept_pair(running *run)
{
    size_t end = 0;
    while (end + 2 < MOST_ENDS && run->ends[end].fd >= 0) {
        end += 2;
    }
    close_pair(run, end);
    run->ends[end].fd = accept4(run->ends[MOST_ENDS].fd, NULL, NULL, SOCK_CLOEXEC);
    run->ends[end + 1].fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    for (size_t i = end; i <= end + 1; i++) {
        run->dead[i] = false;
        setsockopt(run->ends[i].fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    }
    const struct sockaddr_in target = loopback(run->shared.target);
    if (!target.sin_port ||
        connect(run->ends[end + 1].fd, (const struct sockaddr *)&target, sizeof target) != 0) {
        close_pair(run, end);
    }
}

static void pass(running *run, size_t end)
{
    char bytes[1 << 16];
    const ssize_t size = read(run->ends[end].fd, bytes, sizeof bytes);
    _Atomic int64_t *allowed = end % 2 == 0 ? &run->shared.up : &run->shared.down;
    if (size <= 0) {
        close_pair(run, end);
    } else if (run->dead[end] || atomic_fetch_sub(allowed, size) < size) {
        run->dead[end] = true;
    } else {
        send(run->ends[end ^ 1].fd, bytes, (size_t)size, MSG_NOSIGNAL);
    }
}

static void *serve(void *user)
{
    running *run = user;
    while (!run->shared.stop) {
        poll(run->ends, MOST_ENDS + 1, 20);
        for (size_t end = 0; end < MOST_ENDS; end++) {
            if (run->ends[end].fd >= 0 && run->ends[end].revents) {
                pass(run, end);
            }
        }
        if (run->ends[MOST_ENDS].revents) {
            accept_pair(run);
        }
    }
    return NULL;
}

proxy *proxy_open(int target)
{
    running *run = calloc(1, sizeof *run);
    REQUIRE(run, "out of memory");
    for (size_t end = 0; end <= MOST_ENDS; end++) {
        run->ends[end] = (struct pollfd){.fd = -1, .events = POLLIN};
    }
    const int listener = run->ends[MOST_ENDS].fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    REQUIRE(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 16) == 0 &&
                getsockname(listener, (struct sockaddr *)&address, &size) == 0,
            "the proxy cannot listen");
    run->shared.port = ntohs(address.sin_port);
    run->shared.target = target;
    run->shared.up = run->shared.down = INT64_MAX;
    REQUIRE(pthread_create(&run->thread, NULL, serve, run) == 0, "the proxy cannot start");
    return &run->shared;
}

void proxy_close(proxy *closed)
{
    running *run = (running *)closed;
    closed->stop = true;
    pthread_join(run->thread, NULL);
    for (size_t end = 0; end < MOST_ENDS; end += 2) {
        close_pair(run, end);
    }
    close(run->ends[MOST_ENDS].fd);
    free(run);
}
