/* IPv4 addresses as users write them. */
#ifndef SW_NET_ADDRESS_H
#define SW_NET_ADDRESS_H

#include <seaway/base.h>

#define SW_DEFAULT_ADDRESS "127.0.0.1:7447"
#define SW_HOST_SIZE 256
#define SW_LOOPBACK_IP 0x7F000001U

/* In host byte order. An `ip` of 0 is every interface. */
typedef struct sw_address {
    uint32_t ip;
    uint16_t port;
    bool is_peer; /* of a game's own transport, which has only a number */
    uint64_t peer;
} sw_address;

typedef struct sw_address_text {
    char text[sizeof "peer 18446744073709551615"];
} sw_address_text;

/* Checks the form of "HOST:PORT" without looking the host up. */
sw_status sw_address_split(const char *text, char host[SW_HOST_SIZE], uint16_t *port,
                           sw_error *error);

/* Fails with SW_INVALID for the wrong form, and SW_UNREACHABLE for an unknown host. */
sw_status sw_address_resolve(const char *text, sw_address *address, sw_error *error);

/* After a call on a socket has failed: SW_UNREACHABLE if the port is busy or the machine does not
 * have the address, either of which may pass, and otherwise SW_IO. */
sw_status sw_fail_to_listen(const sw_address *address, sw_error *error);

sw_address_text sw_address_format(const sw_address *address);

bool sw_address_is_loopback(const sw_address *address);

#endif
