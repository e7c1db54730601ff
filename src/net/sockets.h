/* What differs between the sockets of POSIX and those of Windows. */
#ifndef SW_NET_SOCKETS_H
#define SW_NET_SOCKETS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct sw_socket_error {
    int code;      /* 0 for none */
    bool may_pass; /* a port is busy, or the machine does not have an address yet */
    char text[200];
} sw_socket_error;

/* The IPv4 address of a host name in UTF-8, in host byte order. It may wait. */
bool sw_host_lookup(const char *host, uint32_t *ip);

/* Keeps a UDP socket from child processes, and from failing a read because of what it once sent. */
void sw_socket_prepare(int socket);

/* Why this thread's last call on a socket failed, since the error was cleared. */
sw_socket_error sw_socket_last_error(void);
void sw_socket_clear_error(void);

#endif
