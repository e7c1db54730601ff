/* A TCP proxy on loopback, with a thread of its own, whose link can go silently dead. */
#ifndef SW_TESTS_BROKER_PROXY_H
#define SW_TESTS_BROKER_PROXY_H

#include <stdatomic.h>
#include <stdint.h>

typedef struct proxy {
    int port;
    atomic_int target; /* a port */
    /* How many more bytes may pass each way. A connection that has lost one passes no more. */
    _Atomic int64_t up, down;
    atomic_bool stop;
} proxy;

proxy *proxy_open(int target);
void proxy_close(proxy *closed);

#endif
