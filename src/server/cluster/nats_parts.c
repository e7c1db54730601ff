#include "server/cluster/nats_parts.h"

#include <stdlib.h>

#include "server/cluster/nats_mailbox.h"

enum { CODING_PLAIN = 1, CODING_ZSTD = 2, LEAST_TO_COMPRESS = 4096 };

void sw_part_write(sw_writer *writer, const sw_part *part, sw_span plain, ZSTD_CCtx *compressor)
{
    writer->size = 0;
    sw_write_uint(writer, CODING_PLAIN, 1);
    sw_write_uint(writer, part->writer, 8);
    sw_write_varint(writer, part->serial);
    sw_write_varint(writer, part->offset);
    sw_write_varint(writer, part->rest);
    sw_nats_need(writer->failed ? NULL : writer);
    if (plain.size == 0) {
        return;
    }
    uint8_t *body = sw_nats_need(sw_write_space(writer, plain.size));
    if (compressor && plain.size >= LEAST_TO_COMPRESS) {
        const size_t size =
            ZSTD_compressCCtx(compressor, body, plain.size, plain.bytes, plain.size, 1);
        if (!ZSTD_isError(size)) {
            writer->bytes[0] = CODING_ZSTD;
            writer->size -= plain.size - size;
            return;
        }
    }
    memcpy(body, plain.bytes, plain.size);
}

/* Gives the coding, or 0. */
static uint64_t read_header(sw_reader *reader, sw_part *part)
{
    const uint64_t coding = sw_read_uint(reader, 1);
    part->writer = sw_read_uint(reader, 8);
    part->serial = sw_read_varint(reader);
    part->offset = sw_read_varint(reader);
    part->rest = sw_read_varint(reader);
    return reader->failed || coding > CODING_ZSTD ? 0 : coding;
}

bool sw_part_read(sw_span bytes, sw_part *part)
{
    sw_reader reader = {.bytes = bytes.bytes, .size = bytes.size};
    return read_header(&reader, part) != 0;
}

static bool decompress(sw_assembler *assembler, sw_span *body)
{
    if (!assembler->decompressor) {
        assembler->decompressor = sw_nats_need(ZSTD_createDCtx());
    }
    assembler->plain.size = 0;
    uint8_t *plain = sw_nats_need(sw_write_space(&assembler->plain, SW_MOST_PART_BYTES));
    *body = (sw_span){plain, ZSTD_decompressDCtx(assembler->decompressor, plain, SW_MOST_PART_BYTES,
                                                 body->bytes, body->size)};
    return !ZSTD_isError(body->size);
}

static sw_assembly *assembly_of(sw_assembler *assembler, uint64_t writer, uint64_t now_ns)
{
    for (size_t i = assembler->writers.count; i-- > 0;) {
        sw_assembly *each = &assembler->writers.at[i];
        if (now_ns - each->heard_ns > SW_PARTS_LAST_NS) {
            free(each->bytes.bytes);
            *each = assembler->writers.at[--assembler->writers.count];
        } else if (each->writer == writer) {
            return each;
        }
    }
    const bool added = SW_LIST_PUSH(assembler->writers, (sw_assembly){.writer = writer});
    return sw_nats_need(added ? &assembler->writers.at[assembler->writers.count - 1] : NULL);
}

sw_assembled sw_assembler_add(sw_assembler *assembler, sw_span bytes, uint64_t now_ns,
                              sw_span *whole, void **owned)
{
    sw_reader reader = {.bytes = bytes.bytes, .size = bytes.size};
    sw_part part;
    const uint64_t coding = read_header(&reader, &part);
    if (coding == 0) {
        return SW_ASSEMBLED_MALFORMED;
    }
    sw_span body = {bytes.bytes + reader.at, bytes.size - reader.at};
    if (coding == CODING_ZSTD && !decompress(assembler, &body)) {
        return SW_ASSEMBLED_MALFORMED;
    }

    sw_assembly *assembly = assembly_of(assembler, part.writer, now_ns);
    sw_writer *so_far = &assembly->bytes;
    assembly->heard_ns = now_ns;
    if (part.serial > assembly->serial) {
        free(so_far->bytes);
        *assembly = (sw_assembly){.writer = part.writer, .serial = part.serial, .heard_ns = now_ns};
    }
    if (part.serial < assembly->serial || assembly->done || part.offset > so_far->size) {
        return SW_ASSEMBLED_NOTHING;
    }
    assembly->done = part.rest == 0;
    *owned = NULL;
    if (assembly->done && so_far->size == 0) {
        *whole = body;
        return SW_ASSEMBLED_WHOLE;
    }
    /* A part that was sent again overlaps what is there. */
    const size_t known = so_far->size - part.offset;
    if (body.size > known) {
        memcpy(sw_nats_need(sw_write_space(so_far, body.size - known)), body.bytes + known,
               body.size - known);
    }
    if (!assembly->done) {
        return SW_ASSEMBLED_NOTHING;
    }
    *whole = (sw_span){so_far->bytes, so_far->size};
    *owned = so_far->bytes;
    *so_far = (sw_writer){0};
    return SW_ASSEMBLED_WHOLE;
}

void sw_assembler_clear(sw_assembler *assembler)
{
    SW_LIST_EACH (sw_assembly, each, assembler->writers) {
        free(each->bytes.bytes);
    }
    free(assembler->writers.at);
    free(assembler->plain.bytes);
    ZSTD_freeDCtx(assembler->decompressor);
    *assembler = (sw_assembler){0};
}
