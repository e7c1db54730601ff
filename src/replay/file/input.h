/* Reading chunks from a file that may be cut short, damaged or hostile. */
#ifndef SW_REPLAY_FILE_INPUT_H
#define SW_REPLAY_FILE_INPUT_H

#include <zstd.h>

#include "replay/file/format.h"

/* Set the first three and zero the rest. The descriptor is borrowed. */
typedef struct sw_chunk_input {
    int fd;
    uint64_t size;
    const char *path;
    ZSTD_DCtx *zstd;
    sw_writer stored, plain;
} sw_chunk_input;

void sw_input_free(sw_chunk_input *input);

/* Checks the magic number and gives the format's version. */
sw_status sw_input_preamble(sw_chunk_input *input, uint32_t *version, sw_error *error);

/* Loads the chunk at `offset`. SW_MALFORMED means that no whole chunk is there. */
sw_status sw_input_load(sw_chunk_input *input, uint64_t offset, sw_chunk *chunk, sw_error *error);

/* Loads the first whole chunk at or after *offset, which becomes its offset. SW_NOT_FOUND means
 * that there is none. */
sw_status sw_input_find(sw_chunk_input *input, uint64_t *offset, sw_chunk *chunk, sw_error *error);

/* Decompresses the chunk just loaded. The payload lasts until the next call. */
sw_status sw_input_unpack(sw_chunk_input *input, uint64_t offset, const sw_chunk *chunk,
                          sw_reader *payload, sw_error *error);

/* SW_MALFORMED, naming the file and the offset. */
sw_status sw_input_fail(const sw_chunk_input *input, uint64_t offset, const char *what,
                        sw_error *error);

static inline uint64_t sw_chunk_end(uint64_t offset, const sw_chunk *chunk)
{
    return offset + SW_CHUNK_HEADER_BYTES + chunk->stored_size;
}

#endif
