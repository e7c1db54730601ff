#include "net/address.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"
#include "net/sockets.h"

sw_status sw_address_split(const char *text, char host[SW_HOST_SIZE], uint16_t *port,
                           sw_error *error)
{
    const char *colon = strchr(text, ':');
    if (colon != strrchr(text, ':')) {
        return sw_fail(error, SW_INVALID, "\"%s\" is not HOST:PORT; only IPv4 is supported", text);
    }
    if (!colon || colon == text || colon - text >= SW_HOST_SIZE) {
        return sw_fail(error, SW_INVALID, "\"%s\" is not HOST:PORT, such as 127.0.0.1:7447", text);
    }
    char *end;
    const unsigned long number = strtoul(colon + 1, &end, 10);
    if (!isdigit((unsigned char)colon[1]) || *end || number > UINT16_MAX) {
        return sw_fail(error, SW_INVALID, "the port of \"%s\" is not a number from 0 to 65535",
                       text);
    }
    snprintf(host, SW_HOST_SIZE, "%.*s", (int)(colon - text), text);
    *port = (uint16_t)number;
    return SW_OK;
}

sw_status sw_address_resolve(const char *text, sw_address *address, sw_error *error)
{
    char host[SW_HOST_SIZE];
    *address = (sw_address){0};
    SW_TRY(sw_address_split(text, host, &address->port, error));
    if (!sw_host_lookup(host, &address->ip)) {
        return sw_fail(error, SW_UNREACHABLE, "the host \"%s\" has no IPv4 address", host);
    }
    return SW_OK;
}

sw_status sw_fail_to_listen(const sw_address *address, sw_error *error)
{
    const sw_socket_error cause = sw_socket_last_error();
    const sw_status status = cause.may_pass ? SW_UNREACHABLE : SW_IO;
    return sw_fail(error, status, "cannot listen on %s: %s", sw_address_format(address).text,
                   cause.text);
}

sw_address_text sw_address_format(const sw_address *address)
{
    const uint32_t ip = address->ip;
    sw_address_text out;
    if (address->is_peer) {
        snprintf(out.text, sizeof out.text, "peer %" PRIu64, address->peer);
        return out;
    }
    snprintf(out.text, sizeof out.text, "%u.%u.%u.%u:%u", ip >> 24, ip >> 16 & 0xFF, ip >> 8 & 0xFF,
             ip & 0xFF, address->port);
    return out;
}

bool sw_address_is_loopback(const sw_address *address)
{
    return address->ip >> 24 == SW_LOOPBACK_IP >> 24;
}
