/* Opening a sealed packet costs far more than reading it, and the large ones of many peers may be
 * completed at the same moment. So a server is handed only so many of their bytes a second. The
 * rest wait their turn, with the reliable packets that follow them. None is dropped. */
#ifndef SW_NET_TRANSPORTS_ENET_INTAKE_H
#define SW_NET_TRANSPORTS_ENET_INTAKE_H

#include "net/transports/enet_peer.h"

/* Takes the packet, and hands it to the transport's owner now or later. */
void sw_enet_intake_add(sw_enet_transport *transport, sw_enet_peer *peer, sw_net_channel channel,
                        ENetPacket *packet);

/* Hands over those whose turn has come. Call it at the start of each service. */
void sw_enet_intake_service(sw_enet_transport *transport, uint64_t now_ns);

/* For a peer that is leaving: the first hands over all that wait, and the second forgets them. */
void sw_enet_intake_drain(sw_enet_transport *transport, sw_enet_peer *peer);
void sw_enet_intake_discard(sw_enet_peer *peer);

#endif
