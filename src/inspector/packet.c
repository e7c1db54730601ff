#include "inspector/packet.h"

static int append(const char *text, size_t size, void *packet)
{
    sw_write_bytes(packet, text, size);
    return 0;
}

void sw_packet_begin(sw_writer *packet, json_t *head)
{
    const size_t start = sw_packet_begin_list(packet);
    if (!head || json_dump_callback(head, append, packet, JSON_COMPACT) != 0) {
        packet->failed = true;
    }
    sw_packet_end_list(packet, start, packet->size - start - 4);
    json_decref(head);
}

size_t sw_packet_begin_list(sw_writer *packet)
{
    const size_t list = packet->size;
    sw_write_uint(packet, 0, 4);
    return list;
}

void sw_packet_end_list(sw_writer *packet, size_t list, size_t count)
{
    if (!packet->failed) {
        sw_store_uint(packet->bytes + list, count, 4);
    }
}

json_t *sw_packet_number(double value)
{
    return json_real(isfinite(value) ? value : 0.0);
}
