/* The transport over a game's own network: see <seaway/transport.h>. */
#ifndef SW_NET_TRANSPORTS_CUSTOM_H
#define SW_NET_TRANSPORTS_CUSTOM_H

#include <seaway/transport.h>

#include "net/transport.h"

/* One that does not listen has its peers from the start, numbered from 0. */
sw_status sw_custom_create(const sw_transport_def *def, bool listens, size_t peer_count,
                           uint64_t timeout_ns, sw_transport **transport, sw_error *error);

/* What the game reports. These call no hook: the next `service` does the work. */
sw_status sw_custom_add(sw_transport *base, uint64_t number, sw_role role, sw_player_id player,
                        sw_error *error);
void sw_custom_receive(sw_transport *base, uint64_t number, const void *bytes, size_t size);
void sw_custom_lose(sw_transport *base, uint64_t number);

#endif
