#include "replay/file/input.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernel/error.h"
#include "replay/file/files.h"

enum { SEARCH_WINDOW = 4096 };

void sw_input_free(sw_chunk_input *input)
{
    ZSTD_freeDCtx(input->zstd);
    free(input->stored.bytes);
    free(input->plain.bytes);
}

sw_status sw_input_fail(const sw_chunk_input *input, uint64_t offset, const char *what,
                        sw_error *error)
{
    return sw_fail(error, SW_MALFORMED, "%s: damaged at offset %" PRIu64 ": %s", input->path,
                   offset, what);
}

static bool holds(const sw_chunk_input *input, uint64_t offset, uint64_t size)
{
    return offset <= input->size && size <= input->size - offset;
}

static sw_status read_at(const sw_chunk_input *input, uint64_t offset, uint8_t *bytes, size_t size,
                         sw_error *error)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got = pread(input->fd, bytes + done, size - done, (off_t)(offset + done));
        if (got == 0) {
            return sw_fail(error, SW_IO, "%s: it shrank while it was being read", input->path);
        }
        if (got < 0 && errno != EINTR) {
            return sw_fail_errno(error, input->path, "read");
        }
        done += got > 0 ? (size_t)got : 0;
    }
    return SW_OK;
}

sw_status sw_input_preamble(sw_chunk_input *input, uint32_t *version, sw_error *error)
{
    uint8_t preamble[SW_PREAMBLE_BYTES] = {0};
    if (holds(input, 0, sizeof preamble)) {
        SW_TRY(read_at(input, 0, preamble, sizeof preamble, error));
    }
    if (memcmp(preamble, SW_RECORDING_MAGIC, SW_MAGIC_BYTES) != 0) {
        return sw_fail(error, SW_MALFORMED, "%s: %s", input->path,
                       input->size == 0 ? "is empty" : "is not a Seaway recording");
    }
    *version = (uint32_t)sw_load_uint(preamble + SW_MAGIC_BYTES, 4);
    if (*version < 1 || *version > SW_RECORDING_VERSION) {
        return sw_fail(error, SW_VERSION,
                       "%s: is in recording format %" PRIu32 ", and this release reads up to %d",
                       input->path, *version, SW_RECORDING_VERSION);
    }
    return SW_OK;
}

static sw_status load_header(sw_chunk_input *input, uint64_t offset, sw_chunk *chunk,
                             sw_error *error)
{
    uint8_t header[SW_CHUNK_HEADER_BYTES] = {0};
    if (holds(input, offset, sizeof header)) {
        SW_TRY(read_at(input, offset, header, sizeof header, error));
    }
    if (!sw_chunk_unpack(header, chunk) ||
        !holds(input, offset + sizeof header, chunk->stored_size)) {
        return sw_input_fail(input, offset, "no whole chunk starts there", error);
    }
    return SW_OK;
}

static sw_status load_payload(sw_chunk_input *input, uint64_t offset, const sw_chunk *chunk,
                              sw_error *error)
{
    input->stored.size = 0;
    uint8_t *stored = sw_write_space(&input->stored, chunk->stored_size);
    if (!stored) {
        return sw_fail_memory(error);
    }
    SW_TRY(read_at(input, offset + SW_CHUNK_HEADER_BYTES, stored, chunk->stored_size, error));
    if (sw_checksum(stored, chunk->stored_size) != chunk->checksum) {
        return sw_input_fail(input, offset, "the chunk's checksum is wrong", error);
    }
    return SW_OK;
}

sw_status sw_input_load(sw_chunk_input *input, uint64_t offset, sw_chunk *chunk, sw_error *error)
{
    SW_TRY(load_header(input, offset, chunk, error));
    return load_payload(input, offset, chunk, error);
}

/* Moves *offset on to the next sync word, or to the end of the file. */
static sw_status find_sync_word(sw_chunk_input *input, uint64_t *offset, sw_error *error)
{
    while (holds(input, *offset, SW_CHUNK_HEADER_BYTES)) {
        uint8_t window[SEARCH_WINDOW];
        const size_t size =
            holds(input, *offset, sizeof window) ? sizeof window : (size_t)(input->size - *offset);
        SW_TRY(read_at(input, *offset, window, size, error));
        const uint8_t *found = memmem(window, size, SW_CHUNK_SYNC, SW_SYNC_BYTES);
        if (found) {
            *offset += (uint64_t)(found - window);
            return SW_OK;
        }
        *offset += size - (SW_SYNC_BYTES - 1);
    }
    *offset = input->size;
    return SW_OK;
}

sw_status sw_input_find(sw_chunk_input *input, uint64_t *offset, sw_chunk *chunk, sw_error *error)
{
    while (*offset < input->size) {
        sw_status status = load_header(input, *offset, chunk, error);
        /* Skipping all that a sound header claims means that no byte is summed twice. */
        const uint64_t next = status == SW_OK ? sw_chunk_end(*offset, chunk) : *offset + 1;
        if (status == SW_OK) {
            status = load_payload(input, *offset, chunk, error);
        }
        if (status != SW_MALFORMED) {
            return status;
        }
        *offset = next;
        SW_TRY(find_sync_word(input, offset, error));
    }
    return SW_NOT_FOUND;
}

sw_status sw_input_unpack(sw_chunk_input *input, uint64_t offset, const sw_chunk *chunk,
                          sw_reader *payload, sw_error *error)
{
    const sw_writer *stored = &input->stored;
    if (ZSTD_getFrameContentSize(stored->bytes, stored->size) != chunk->plain_size) {
        return sw_input_fail(input, offset, "the chunk is not of its stated size", error);
    }
    input->zstd = input->zstd ? input->zstd : ZSTD_createDCtx();
    input->plain.size = 0;
    uint8_t *plain = sw_write_space(&input->plain, chunk->plain_size);
    if (!plain || !input->zstd) {
        return sw_fail_memory(error);
    }
    if (ZSTD_decompressDCtx(input->zstd, plain, chunk->plain_size, stored->bytes, stored->size) !=
        chunk->plain_size) {
        return sw_input_fail(input, offset, "the chunk cannot be decompressed", error);
    }
    *payload = (sw_reader){.bytes = plain, .size = chunk->plain_size};
    return SW_OK;
}
