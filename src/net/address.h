/* IPv4 addresses as users write them. */
#ifndef SW_NET_ADDRESS_H
#define SW_NET_ADDRESS_H

#include <enet/enet.h>
#include <seaway/base.h>

#define SW_DEFAULT_ADDRESS "127.0.0.1:7447"
#define SW_HOST_SIZE 256

typedef struct sw_address_text {
    char text[sizeof "255.255.255.255:65535"];
} sw_address_text;

/* Checks the form of "HOST:PORT" without looking the host up. */
sw_status sw_address_split(const char *text, char host[SW_HOST_SIZE], uint16_t *port,
                           sw_error *error);

/* Fails with SW_INVALID for the wrong form, and SW_UNREACHABLE for an unknown host. */
sw_status sw_address_resolve(const char *text, ENetAddress *address, sw_error *error);

/* For an address to listen on, where an unknown host is SW_INVALID too. */
sw_status sw_address_resolve_own(const char *text, ENetAddress *address, sw_error *error);

sw_address_text sw_address_format(const ENetAddress *address);

bool sw_address_is_loopback(const ENetAddress *address);

#endif
