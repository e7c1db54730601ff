#include "replay/file/output.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel/assert.h"
#include "kernel/error.h"
#include "replay/file/files.h"

/* Most of a recording is hashes and floats, on which the highest level gains only a few per cent.
 * A small chunk can afford that, and the lowest level misses its ticks' framing. */
enum { SMALL_CHUNK_BYTES = 1 << 16, SMALL_CHUNK_LEVEL = 19 };
enum { COMPRESSION_LEVEL = 1, LARGEST_REPEATED_ITEM = 1 << 18 };

sw_status sw_packer_init(sw_packer *packer, const char *path, sw_error *error)
{
    *packer = (sw_packer){.path = path, .zstd = ZSTD_createCCtx()};
    return packer->zstd ? SW_OK : sw_fail_memory(error);
}

void sw_packer_free(sw_packer *packer)
{
    ZSTD_freeCCtx(packer->zstd);
    free(packer->plain.bytes);
    free(packer->packed.bytes);
}

static sw_writer *emptied(sw_writer *writer)
{
    writer->size = 0;
    writer->failed = false;
    return writer;
}

static sw_status check_size(const sw_output *output, sw_error *error)
{
    struct stat file;
    if (fstat(output->fd, &file) != 0) {
        return sw_fail_errno(error, output->packer->path, "find its size");
    }
    if ((uint64_t)file.st_size != output->size) {
        return sw_fail(error, SW_IO,
                       "%s: was truncated or written to by another program: it has %" PRIu64
                       " bytes, not %" PRIu64,
                       output->packer->path, (uint64_t)file.st_size, output->size);
    }
    return SW_OK;
}

sw_status sw_output_check(sw_output *output, sw_error *error)
{
    output->locked = output->locked || sw_lock_file(output->fd);
    SW_TRY(check_size(output, error));
    uint8_t bytes[SW_PREAMBLE_BYTES + SW_CHUNK_HEADER_BYTES] = {0};
    if (pread(output->fd, bytes, sizeof bytes, 0) < 0) {
        return sw_fail_errno(error, output->packer->path, "read its head");
    }
    const uint64_t opening = sw_checksum(bytes, sizeof bytes);
    if (output->opening != 0 && output->opening != opening) {
        return sw_fail(error, SW_IO, "%s: was overwritten by another program",
                       output->packer->path);
    }
    output->opening = opening;
    return SW_OK;
}

/* What another program has put in the file is not added to. */
static sw_status append(sw_output *output, const uint8_t *bytes, size_t size, sw_error *error)
{
    SW_TRY(check_size(output, error));
    while (size > 0) {
        const ssize_t written = pwrite(output->fd, bytes, size, (off_t)output->size);
        if (written < 0 && errno == EINTR) {
            continue;
        }
        if (written <= 0) {
            return sw_fail_errno(error, output->packer->path, "write");
        }
        bytes += written;
        size -= (size_t)written;
        output->size += (uint64_t)written;
        output->packer->bytes_written += (uint64_t)written;
    }
    return SW_OK;
}

sw_status sw_output_chunk(sw_output *output, sw_chunk chunk, const uint8_t *plain, size_t size,
                          sw_error *error)
{
    SW_ASSERT(output->fd >= 0);
    sw_packer *packer = output->packer;
    if (size > SW_MAX_CHUNK_BYTES) {
        return sw_fail(error, SW_LIMIT, "%s: a chunk is over the limit of 256 MiB", packer->path);
    }
    const size_t room = ZSTD_compressBound(size);
    uint8_t *header = sw_write_space(emptied(&packer->packed), SW_CHUNK_HEADER_BYTES + room);
    if (!header) {
        return sw_fail_memory(error);
    }
    uint8_t *stored = header + SW_CHUNK_HEADER_BYTES;
    const size_t stored_size =
        ZSTD_compressCCtx(packer->zstd, stored, room, plain, size,
                          size <= SMALL_CHUNK_BYTES ? SMALL_CHUNK_LEVEL : COMPRESSION_LEVEL);
    if (ZSTD_isError(stored_size)) {
        return sw_fail(error, SW_NO_MEMORY, "%s: cannot compress: %s", packer->path,
                       ZSTD_getErrorName(stored_size));
    }
    chunk.sequence = output->sequence++;
    chunk.stored_size = (uint32_t)stored_size;
    chunk.plain_size = (uint32_t)size;
    chunk.checksum = sw_checksum(stored, stored_size);
    sw_chunk_pack(&chunk, header);
    return append(output, header, SW_CHUNK_HEADER_BYTES + stored_size, error);
}

/* Writes what has been gathered in the packer, if anything, and empties it. */
static sw_status write_gathered(sw_output *output, sw_chunk_kind kind, sw_error *error)
{
    const sw_writer plain = output->packer->plain;
    emptied(&output->packer->plain);
    if (plain.failed) {
        return sw_fail_memory(error);
    }
    return plain.size == 0
               ? SW_OK
               : sw_output_chunk(output, (sw_chunk){.kind = kind}, plain.bytes, plain.size, error);
}

sw_status sw_output_head(sw_output *output, const sw_recording_head *head, sw_error *error)
{
    if (output->size == 0) {
        uint8_t preamble[SW_PREAMBLE_BYTES] = SW_RECORDING_MAGIC;
        sw_store_uint(preamble + SW_MAGIC_BYTES, SW_RECORDING_VERSION, 4);
        SW_TRY(append(output, preamble, sizeof preamble, error));
    }
    sw_head_write(&output->packer->plain, head);
    return write_gathered(output, SW_CHUNK_HEAD, error);
}

sw_status sw_output_some_items(sw_output *output, const sw_item_span *items, uint32_t count,
                               sw_error *error)
{
    sw_writer *plain = &output->packer->plain;
    while (output->items_written < count && plain->size < SW_CHUNK_TARGET_BYTES) {
        const sw_item_span *item = &items[output->items_written];
        const size_t left = item->size - output->item_offset;
        const sw_item_piece piece = {
            .index = output->items_written,
            .item_size = item->size,
            .offset = output->item_offset,
            .bytes = item->bytes + output->item_offset,
            .size = left < SW_CHUNK_TARGET_BYTES ? left : SW_CHUNK_TARGET_BYTES,
        };
        sw_piece_write(plain, &piece);
        output->item_offset += piece.size;
        if (piece.size == left) {
            output->items_written++;
            output->item_offset = 0;
        }
    }
    return write_gathered(output, SW_CHUNK_ITEMS, error);
}

sw_status sw_output_items(sw_output *output, const sw_item_span *items, uint32_t count,
                          sw_error *error)
{
    while (output->items_written < count) {
        SW_TRY(sw_output_some_items(output, items, count, error));
    }
    return SW_OK;
}

sw_status sw_output_repeat_items(sw_output *output, const sw_item_span *items, uint32_t first,
                                 sw_error *error)
{
    sw_writer *plain = &output->packer->plain;
    for (uint32_t i = first; i < output->items_written; i++) {
        if (items[i].size <= LARGEST_REPEATED_ITEM) {
            sw_piece_write(plain, &(sw_item_piece){.index = i,
                                                   .item_size = items[i].size,
                                                   .bytes = items[i].bytes,
                                                   .size = items[i].size});
        }
        if (plain->size >= SW_CHUNK_TARGET_BYTES) {
            SW_TRY(write_gathered(output, SW_CHUNK_ITEMS, error));
        }
    }
    return write_gathered(output, SW_CHUNK_ITEMS, error);
}

sw_status sw_output_end(sw_output *output, sw_ending ending, sw_error *error)
{
    sw_write_uint(&output->packer->plain, ending, 1);
    SW_TRY(write_gathered(output, SW_CHUNK_END, error));
    return sw_output_sync(output, error);
}

sw_status sw_output_sync(sw_output *output, sw_error *error)
{
    if (output->synced_size != output->size && fdatasync(output->fd) != 0) {
        return sw_fail_errno(error, output->packer->path, "sync");
    }
    output->synced_size = output->size;
    return SW_OK;
}

void sw_output_close(sw_output *output)
{
    sw_close(&output->fd);
    *output = (sw_output){.packer = output->packer, .fd = -1};
}
