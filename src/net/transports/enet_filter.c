#include "net/transports/enet_filter.h"

#include <string.h>

/* How many reliable commands may wait for an earlier one. A sender repeats those beyond. */
#define MOST_AHEAD 1024
#define MOST_AHEAD_UNTRUSTED 4

/* Every fragment but a message's last fills a datagram of at least the minimum MTU. */
#define LEAST_FRAGMENT 512

static uint16_t header_word(const ENetHost *host)
{
    return (uint16_t)(host->receivedData[0] << 8 | host->receivedData[1]);
}

ENetPeer *sw_enet_sender(const ENetHost *host)
{
    if (host->receivedDataLength < sizeof(uint16_t)) {
        return NULL;
    }
    const size_t index = header_word(host) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    if (index >= host->peerCount) {
        return NULL;
    }
    ENetPeer *peer = &host->peers[index];
    const int session = (header_word(host) & ENET_PROTOCOL_HEADER_SESSION_MASK) >>
                        ENET_PROTOCOL_HEADER_SESSION_SHIFT;
    const bool same =
        peer->address.host == host->receivedAddress.host &&
        peer->address.port == host->receivedAddress.port &&
        (peer->state == ENET_PEER_STATE_CONNECTING || session == peer->incomingSessionID);
    return same && peer->state != ENET_PEER_STATE_DISCONNECTED ? peer : NULL;
}

typedef struct command {
    ENetProtocol fields;
    unsigned kind;
    size_t data_size;
    bool has_data;
} command;

/* Returns the size of the command at `at` with its data, or 0 if it is not whole. */
static size_t read_command(const ENetHost *host, size_t at, command *out)
{
    const size_t left = host->receivedDataLength - at;
    *out = (command){.kind = host->receivedData[at] & ENET_PROTOCOL_COMMAND_MASK, .has_data = true};
    const size_t size = out->kind < ENET_PROTOCOL_COMMAND_COUNT
                            ? enet_protocol_command_size((enet_uint8)out->kind)
                            : 0;
    if (size == 0 || size > left) {
        return 0;
    }
    memcpy(&out->fields, host->receivedData + at, size);
    switch (out->kind) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
        out->data_size = ENET_NET_TO_HOST_16(out->fields.sendReliable.dataLength);
        break;
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT: /* all four keep it in one place */
        out->data_size = ENET_NET_TO_HOST_16(out->fields.sendUnreliable.dataLength);
        break;
    default:
        out->has_data = false;
    }
    return out->data_size <= left - size ? size + out->data_size : 0;
}

static const char *find_fault(const ENetHost *host, const command *next, bool trusted)
{
    if (next->kind == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT) {
        /* A lost one would leak totalWaitingData until nothing more is delivered. */
        return "an unreliable packet is in fragments";
    }
    size_t total = next->data_size;
    if (next->kind == ENET_PROTOCOL_COMMAND_SEND_FRAGMENT) {
        total = ENET_NET_TO_HOST_32(next->fields.sendFragment.totalLength);
        if (ENET_NET_TO_HOST_32(next->fields.sendFragment.fragmentCount) >
            total / LEAST_FRAGMENT + 1) {
            return "a packet is in too many fragments";
        }
    }
    if (total > (trusted ? host->maximumPacketSize : SW_UNTRUSTED_MESSAGE_BYTES)) {
        return trusted ? "a packet is over the limit of 1 MiB"
                       : "a packet before the welcome is over the limit of 1,024 bytes";
    }
    return NULL;
}

/* Whether ENet would have to keep the command behind too many others. */
static bool is_early(const ENetPeer *peer, const command *next, bool trusted)
{
    const size_t channel = next->fields.header.channelID;
    if (!next->has_data || next->kind == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED ||
        channel >= peer->channelCount) {
        return false;
    }
    const uint16_t number = next->kind == ENET_PROTOCOL_COMMAND_SEND_FRAGMENT
                                ? ENET_NET_TO_HOST_16(next->fields.sendFragment.startSequenceNumber)
                                : ENET_NET_TO_HOST_16(next->fields.header.reliableSequenceNumber);
    const uint16_t ahead =
        (uint16_t)(number - peer->channels[channel].incomingReliableSequenceNumber);
    const unsigned most = trusted ? MOST_AHEAD : MOST_AHEAD_UNTRUSTED;
    return ahead <= INT16_MAX &&
           ahead > (next->kind == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE ? 0 : most);
}

sw_enet_verdict sw_enet_filter(const ENetHost *host, const ENetPeer *peer, bool trusted)
{
    if (host->receivedDataLength <= sizeof(ENetProtocolHeader) ||
        header_word(host) & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) {
        return (sw_enet_verdict){.fault = "it is not a plain ENet datagram"};
    }
    sw_enet_verdict result = {.usable = header_word(host) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME
                                            ? sizeof(ENetProtocolHeader)
                                            : sizeof(uint16_t)};
    for (size_t count = 0; result.usable < host->receivedDataLength; count++) {
        command next;
        const size_t size = read_command(host, result.usable, &next);
        if (size == 0 || count == ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS) {
            return (sw_enet_verdict){.fault = "it is not a plain ENet datagram"};
        }
        if (!peer) { /* a new connection, or what is left of an old one */
            result.connects = next.kind == ENET_PROTOCOL_COMMAND_CONNECT;
            result.usable = result.connects ? result.usable + size : 0;
            return result;
        }
        if (next.kind == ENET_PROTOCOL_COMMAND_DISCONNECT &&
            !(next.fields.header.command & ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE)) {
            result.disconnects = true;
            result.reason = ENET_NET_TO_HOST_32(next.fields.disconnect.data);
            return result;
        }
        result.fault = find_fault(host, &next, trusted);
        if (result.fault || is_early(peer, &next, trusted)) {
            return result;
        }
        result.usable += size;
    }
    return result;
}
