#include "net/sockets.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>

bool sw_host_lookup(const char *host, uint32_t *ip)
{
    struct addrinfo *found;
    if (getaddrinfo(host, NULL, &(struct addrinfo){.ai_family = AF_INET}, &found) != 0) {
        return false;
    }
    *ip = ntohl(((const struct sockaddr_in *)found->ai_addr)->sin_addr.s_addr);
    freeaddrinfo(found);
    return true;
}

void sw_socket_prepare(int socket)
{
    fcntl(socket, F_SETFD, FD_CLOEXEC);
}

sw_socket_error sw_socket_last_error(void)
{
    sw_socket_error error = {.code = errno,
                             .may_pass = errno == EADDRINUSE || errno == EADDRNOTAVAIL};
    snprintf(error.text, sizeof error.text, "%s", strerror(error.code));
    return error;
}

void sw_socket_clear_error(void)
{
    errno = 0;
}
