/* Two transports as one, for a server that listens on both. */
#ifndef SW_NET_TRANSPORTS_BOTH_H
#define SW_NET_TRANSPORTS_BOTH_H

#include "net/transport.h"

/* Takes `second`, even on failure, and replaces *first. Its address and socket are the first's. */
sw_status sw_both_create(sw_transport **first, sw_transport *second, sw_error *error);

#endif
