#include "server/daemon/agones.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "kernel/error.h"

enum { TIMEOUT_SECONDS = 2, STATUS_AT = sizeof "HTTP/1.1 " - 1, STATUS_END = STATUS_AT + 3 };

sw_status sw_agones_port(uint16_t *port, sw_error *error)
{
    const char *text = getenv("AGONES_SDK_HTTP_PORT");
    *port = 0;
    if (!text || !*text) {
        return SW_OK;
    }
    char *end;
    const unsigned long value = strtoul(text, &end, 10);
    if (*end || value == 0 || value > UINT16_MAX) {
        return sw_fail(error, SW_INVALID, "AGONES_SDK_HTTP_PORT: \"%s\" is not a port", text);
    }
    *port = (uint16_t)value;
    return SW_OK;
}

/* The request is constant and only the status code is read, which is too little to justify a
 * client library and the dozens that it would bring into the image. */
static bool exchange(int fd, uint16_t port, const char *path, char reply[STATUS_END])
{
    const struct timeval timeout = {.tv_sec = TIMEOUT_SECONDS};
    const struct sockaddr_in sidecar = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    char request[256];
    const int size = snprintf(request, sizeof request,
                              "POST %s HTTP/1.1\r\nHost: localhost:%u\r\nConnection: close\r\n"
                              "Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{}",
                              path, port);
    errno = ECONNRESET; /* for a reply that is cut short */
    if (setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout) != 0 ||
        setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) != 0 ||
        connect(fd, (const struct sockaddr *)&sidecar, sizeof sidecar) != 0 ||
        send(fd, request, (size_t)size, MSG_NOSIGNAL) != size ||
        recv(fd, reply, STATUS_END, MSG_WAITALL) != STATUS_END) {
        return false;
    }
    char rest[4096]; /* closing with bytes unread would reset the connection */
    recv(fd, rest, sizeof rest, MSG_WAITALL);
    return true;
}

sw_status sw_agones_post(uint16_t port, const char *path, sw_error *error)
{
    char reply[STATUS_END + 1] = "", cause[128];
    const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const bool answered = fd >= 0 && exchange(fd, port, path, reply);
    const int code = errno == EAGAIN ? ETIMEDOUT : errno;
    if (fd >= 0) {
        close(fd);
    }
    if (!answered) {
        return sw_fail(error, SW_UNREACHABLE, "the Agones sidecar on port %u did not answer %s: %s",
                       port, path, strerror_r(code, cause, sizeof cause));
    }
    if (strncmp(reply, "HTTP/1.", STATUS_AT - 2) != 0 || reply[STATUS_AT] != '2') {
        return sw_fail(error, SW_IO, "the Agones sidecar answered %s with \"%s\"", path, reply);
    }
    return SW_OK;
}
