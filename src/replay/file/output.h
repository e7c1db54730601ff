/* Writing chunks to one file of a recording. */
#ifndef SW_REPLAY_FILE_OUTPUT_H
#define SW_REPLAY_FILE_OUTPUT_H

#include <zstd.h>

#include "replay/file/format.h"

/* An item of the world, whose bytes stay where they are. */
typedef struct sw_item_span {
    const uint8_t *bytes;
    size_t size;
} sw_item_span;

/* What the files of one recorder share. */
typedef struct sw_packer {
    const char *path; /* for errors */
    ZSTD_CCtx *zstd;
    sw_writer plain, packed;
    uint64_t bytes_written;
} sw_packer;

typedef struct sw_output {
    sw_packer *packer;
    int fd; /* -1 while there is no file */
    uint64_t size, synced_size;
    uint32_t sequence;
    uint32_t items_written; /* whole ones */
    size_t item_offset;     /* bytes written of the next */
    bool locked;
    uint64_t opening; /* a checksum of the file's first bytes, once it has been checked */
} sw_output;

sw_status sw_packer_init(sw_packer *packer, const char *path, sw_error *error);
void sw_packer_free(sw_packer *packer);

/* Fills in the chunk's sequence, sizes and checksum. */
sw_status sw_output_chunk(sw_output *output, sw_chunk chunk, const uint8_t *plain, size_t size,
                          sw_error *error);

/* An empty file gets its preamble first. */
sw_status sw_output_head(sw_output *output, const sw_recording_head *head, sw_error *error);

/* Writes at most one chunk more of the first `count` items. */
sw_status sw_output_some_items(sw_output *output, const sw_item_span *items, uint32_t count,
                               sw_error *error);

/* Writes what the file still lacks of the first `count` items. */
sw_status sw_output_items(sw_output *output, const sw_item_span *items, uint32_t count,
                          sw_error *error);

/* Writes the items from `first` on once more, but for large ones. */
sw_status sw_output_repeat_items(sw_output *output, const sw_item_span *items, uint32_t first,
                                 sw_error *error);

sw_status sw_output_end(sw_output *output, sw_ending ending, sw_error *error);

sw_status sw_output_sync(sw_output *output, sw_error *error);

/* Fails if anyone else has changed the file's size, or its head since the first call. */
sw_status sw_output_check(sw_output *output, sw_error *error);

void sw_output_close(sw_output *output);

#endif
