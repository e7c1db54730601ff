#include "replay/file/format.h"

#include <string.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/text.h"
#include "net/command_codec.h"
#include "sim/support/clock.h"

_Static_assert(sizeof(sw_chunk) + 8 == SW_CHUNK_HEADER_BYTES, "a header has no padding");

enum { BLOCK_SIZE_BYTES = 4, FULL_DETAIL = 1 };

uint64_t sw_checksum(const uint8_t *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

void sw_chunk_pack(const sw_chunk *chunk, uint8_t out[SW_CHUNK_HEADER_BYTES])
{
    memcpy(out, chunk, sizeof *chunk);
    memcpy(out, SW_CHUNK_SYNC, sizeof chunk->sync);
    sw_store_uint(out + sizeof *chunk, sw_checksum(out, sizeof *chunk), 8);
}

bool sw_chunk_unpack(const uint8_t bytes[SW_CHUNK_HEADER_BYTES], sw_chunk *chunk)
{
    memcpy(chunk, bytes, sizeof *chunk);
    return memcmp(bytes, SW_CHUNK_SYNC, SW_SYNC_BYTES) == 0 &&
           sw_load_uint(bytes + sizeof *chunk, 8) == sw_checksum(bytes, sizeof *chunk) &&
           chunk->plain_size <= SW_MAX_CHUNK_BYTES &&
           chunk->stored_size <= ZSTD_compressBound(SW_MAX_CHUNK_BYTES) &&
           chunk->first_tick <= chunk->last_tick && chunk->last_tick <= SW_MAX_TICK;
}

static void write_text(sw_writer *writer, const char *text)
{
    const size_t opened = sw_block_open(writer);
    sw_write_bytes(writer, text, strlen(text));
    sw_block_close(writer, opened);
}

static void read_text(sw_reader *reader, char *text, size_t room)
{
    const sw_reader block = sw_block_read(reader);
    memset(text, 0, room);
    if (block.size > 0) {
        memcpy(text, block.bytes, block.size < room ? block.size : room - 1);
    }
    sw_text_mend(text);
}

uint64_t sw_session_id_new(void)
{
    uint64_t id;
    if (getentropy(&id, sizeof id) != 0) {
        id = sw_now_ns() ^ (uint64_t)getpid() << 40;
    }
    return id != 0 ? id : 1;
}

void sw_head_write(sw_writer *writer, const sw_recording_head *head)
{
    sw_write_uint(writer, head->revision, 4);
    sw_write_uint(writer, head->tick_rate, 4);
    sw_write_uint(writer, head->part, 4);
    sw_write_uint(writer, head->full_detail ? FULL_DETAIL : 0, 4);
    sw_write_uint(writer, head->started, 8);
    write_text(writer, head->release);
    write_text(writer, head->solver);
    sw_write_uint(writer, head->session, 8);
}

void sw_head_read(sw_reader *reader, sw_recording_head *head)
{
    head->revision = (uint32_t)sw_read_uint(reader, 4);
    head->tick_rate = (uint32_t)sw_read_uint(reader, 4);
    head->part = (uint32_t)sw_read_uint(reader, 4);
    head->full_detail = sw_read_uint(reader, 4) & FULL_DETAIL;
    head->started = sw_read_uint(reader, 8);
    read_text(reader, head->release, sizeof head->release);
    read_text(reader, head->solver, sizeof head->solver);
    head->session = sw_reader_has_more(reader) ? sw_read_uint(reader, 8) : 0;
    reader->failed |= head->tick_rate < SW_MIN_TICK_RATE || head->tick_rate > SW_MAX_TICK_RATE;
}

void sw_piece_write(sw_writer *writer, const sw_item_piece *piece)
{
    sw_write_varint(writer, piece->index);
    sw_write_varint(writer, piece->item_size);
    sw_write_varint(writer, piece->offset);
    sw_write_uint(writer, piece->size, BLOCK_SIZE_BYTES);
    sw_write_bytes(writer, piece->bytes, piece->size);
}

void sw_piece_read(sw_reader *reader, sw_item_piece *piece)
{
    piece->index = sw_read_varint(reader);
    piece->item_size = sw_read_varint(reader);
    piece->offset = sw_read_varint(reader);
    const sw_reader block = sw_block_read(reader);
    piece->bytes = block.bytes;
    piece->size = block.size;
    reader->failed |= piece->size == 0 || piece->offset > piece->item_size ||
                      piece->size > piece->item_size - piece->offset;
}

size_t sw_block_open(sw_writer *writer)
{
    sw_write_uint(writer, 0, BLOCK_SIZE_BYTES);
    return writer->size;
}

void sw_block_close(sw_writer *writer, size_t opened)
{
    if (!writer->failed) {
        sw_store_uint(writer->bytes + opened - BLOCK_SIZE_BYTES, writer->size - opened,
                      BLOCK_SIZE_BYTES);
    }
}

sw_reader sw_block_read(sw_reader *reader)
{
    const size_t size = sw_read_uint(reader, BLOCK_SIZE_BYTES);
    const uint8_t *bytes = sw_read_bytes(reader, size);
    return (sw_reader){.bytes = bytes, .size = bytes ? size : 0};
}

sw_reader sw_record_section_find(sw_reader sections, sw_record_section kind)
{
    while (sw_reader_has_more(&sections)) {
        const uint64_t found = sw_read_varint(&sections);
        const sw_reader block = sw_block_read(&sections);
        if (found == kind && !sections.failed) {
            return block;
        }
    }
    return (sw_reader){.failed = sections.failed};
}

void sw_record_section_copy(sw_writer *writer, sw_reader sections, sw_record_section kind)
{
    const sw_reader section = sw_record_section_find(sections, kind);
    if (section.size > 0) {
        sw_write_varint(writer, kind);
        sw_write_uint(writer, section.size, BLOCK_SIZE_BYTES);
        sw_write_bytes(writer, section.bytes, section.size);
    }
}

void sw_tick_record_read(sw_reader *reader, uint32_t version, sw_tick_record *record)
{
    record->hash = sw_read_uint(reader, 8);
    record->commands = sw_block_read(reader);
    record->detail = sw_block_read(reader);
    record->sections = version >= 2 ? sw_block_read(reader) : (sw_reader){0};
}

sw_status sw_command_write(sw_writer *writer, const sw_command *command, sw_error *error)
{
    /* Without its tick, a command that is given again and again compresses to nearly nothing. */
    sw_command bare = *command;
    bare.tick = 0;
    bare.source = 0;
    sw_write_varint(writer, command->source);
    const size_t opened = sw_block_open(writer);
    SW_TRY(sw_command_encode(&bare, writer, error));
    sw_block_close(writer, opened);
    return writer->failed ? sw_fail_memory(error) : SW_OK;
}

sw_status sw_command_read(sw_reader *reader, uint64_t tick, sw_command *command, sw_error *error)
{
    const uint64_t source = sw_read_varint(reader);
    const sw_reader block = sw_block_read(reader);
    if (reader->failed) {
        return sw_fail(error, SW_MALFORMED, "a command is cut short");
    }
    SW_TRY(sw_command_decode(block.bytes, block.size, command, error));
    command->tick = tick;
    command->source = source;
    return SW_OK;
}
