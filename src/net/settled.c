#include "net/settled.h"

#include <pb_encode.h>

#include "kernel/error.h"

size_t sw_settled_write(sw_settled settled, uint8_t bytes[SW_SETTLED_SIZE])
{
    pb_ostream_t stream = pb_ostream_from_buffer(bytes, SW_SETTLED_SIZE);
    if (pb_encode_varint(&stream, settled.item_count) && settled.item_count != 0) {
        pb_encode_varint(&stream, settled.tick);
    }
    return stream.bytes_written;
}

sw_status sw_settled_read(sw_span *packet, sw_settled *settled, sw_error *error)
{
    sw_reader reader = {.bytes = packet->bytes, .size = packet->size};
    settled->item_count = sw_read_varint(&reader);
    settled->tick = settled->item_count != 0 ? sw_read_varint(&reader) : 0;
    if (reader.failed) {
        return sw_fail(error, SW_MALFORMED, "an unreliable packet is cut short");
    }
    *packet = (sw_span){packet->bytes + reader.at, packet->size - reader.at};
    return SW_OK;
}
