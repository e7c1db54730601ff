/* A seeded virtual network. Linking network.c replaces ENet's sockets and clock, so that the real
 * ENet runs on it: a program that links it has no real ENet sockets. It does not need Check. */
#ifndef SW_TESTS_SUPPORT_NETWORK_H
#define SW_TESTS_SUPPORT_NETWORK_H

#include <seaway/base.h>

typedef struct network_conditions {
    double round_trip_ms;
    double jitter_ms;   /* each datagram's delay varies uniformly over a range this wide */
    double loss;        /* the share of datagrams lost, each way */
    double duplication; /* the share that arrive twice */
    double reordering;  /* the share held back by up to 100 ms more */
} network_conditions;

/* The link that the bandwidth figures are stated for. */
#define NETWORK_POOR ((network_conditions){.round_trip_ms = 150, .jitter_ms = 20, .loss = 0.05})

/* With UDP and IP headers. `bytes_to` counts what was sent to a socket, arrived or not. */
typedef struct network_traffic {
    uint64_t bytes_from, bytes_to;
    uint64_t datagrams_from, datagrams_to;
} network_traffic;

/* Empties the network, which must have no open sockets. Aborts unless ENet really is using it. */
void network_start(uint64_t seed, network_conditions conditions);

void network_set_conditions(network_conditions conditions);

uint64_t network_now_ns(void);
void network_advance(uint64_t ns);

/* Moves the wall clock, which only ENet reads. */
void network_jump_wall_clock(int64_t ms);

/* The IPv4 address of sockets made from now on; at first "127.0.0.1". */
void network_use_address(const char *address);

/* Sockets are those of sw_server_socket and sw_client_socket. */

/* While cut, all that a socket sends or is sent is lost. */
void network_cut(int socket, bool cut);

bool network_readable(int socket);

network_traffic network_traffic_of(int socket);

/* Sends any bytes, as if `from` had. */
void network_inject(int from, int to, const void *bytes, size_t size);

/* Shows `tap` each datagram as it is sent; it may alter the bytes. NULL removes it. */
void network_tap(void (*tap)(void *user, int from, int to, uint8_t *bytes, size_t size),
                 void *user);

#endif
