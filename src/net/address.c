#include "net/address.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "kernel/error.h"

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

sw_status sw_address_resolve(const char *text, ENetAddress *address, sw_error *error)
{
    char host[SW_HOST_SIZE];
    SW_TRY(sw_address_split(text, host, &address->port, error));
    if (enet_address_set_host_ip(address, host) != 0 && enet_address_set_host(address, host) != 0) {
        return sw_fail(error, SW_UNREACHABLE, "the host \"%s\" has no IPv4 address", host);
    }
    return SW_OK;
}

sw_status sw_address_resolve_own(const char *text, ENetAddress *address, sw_error *error)
{
    sw_error why;
    return sw_address_resolve(text, address, &why) == SW_OK
               ? SW_OK
               : sw_fail(error, SW_INVALID, "%s", why.message);
}

sw_address_text sw_address_format(const ENetAddress *address)
{
    const uint32_t host = ntohl(address->host);
    sw_address_text out;
    snprintf(out.text, sizeof out.text, "%u.%u.%u.%u:%u", host >> 24, host >> 16 & 0xFF,
             host >> 8 & 0xFF, host & 0xFF, address->port);
    return out;
}

bool sw_address_is_loopback(const ENetAddress *address)
{
    return ntohl(address->host) >> 24 == IN_LOOPBACKNET;
}
