#include "net/mark.h"

#include <pb_encode.h>

#include "kernel/error.h"

size_t sw_mark_write(sw_mark mark, uint8_t bytes[SW_MARK_SIZE])
{
    pb_ostream_t stream = pb_ostream_from_buffer(bytes, SW_MARK_SIZE);
    if (pb_encode_varint(&stream, mark.item_count) && mark.item_count != 0) {
        pb_encode_varint(&stream, mark.tick);
    }
    return stream.bytes_written;
}

sw_status sw_mark_read(sw_span *packet, sw_mark *mark, sw_error *error)
{
    sw_reader reader = {.bytes = packet->bytes, .size = packet->size};
    mark->item_count = sw_read_varint(&reader);
    mark->tick = mark->item_count != 0 ? sw_read_varint(&reader) : 0;
    if (reader.failed) {
        return sw_fail(error, SW_MALFORMED, "an unreliable packet is cut short");
    }
    *packet = (sw_span){packet->bytes + reader.at, packet->size - reader.at};
    return SW_OK;
}
