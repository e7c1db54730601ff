/* The layout of a recording, as docs/recording-format.md specifies it. */
#ifndef SW_REPLAY_FILE_FORMAT_H
#define SW_REPLAY_FILE_FORMAT_H

#include <seaway/command.h>

#include "kernel/bytes.h"
#include "replay/file/recording.h"

#define SW_RECORDING_MAGIC "\x89SEAWAY\n"
#define SW_CHUNK_SYNC "SWCK" /* starts each chunk, so that a reader finds one after damage */

enum {
    SW_RECORDING_VERSION = 2,
    SW_MAGIC_BYTES = 8,
    SW_PREAMBLE_BYTES = 12,
    SW_SYNC_BYTES = 4,
    SW_CHUNK_HEADER_BYTES = 56,
    SW_CHUNK_TARGET_BYTES = 1 << 20, /* where a writer starts another chunk, if it can */
    SW_MAX_CHUNK_BYTES = 1 << 28
};

typedef enum sw_chunk_kind {
    SW_CHUNK_HEAD = 1,
    SW_CHUNK_ITEMS,
    SW_CHUNK_TICKS,
    SW_CHUNK_CHECKPOINT,
    SW_CHUNK_STATE, /* revision 1 wrote these: as a checkpoint, but without its contacts */
    SW_CHUNK_END
} sw_chunk_kind;

typedef enum sw_ending { SW_ENDING_CLOSED, SW_ENDING_ROTATED } sw_ending;

/* A chunk's header as it is stored, but for the checksum of these bytes that follows. */
typedef struct sw_chunk {
    char sync[SW_SYNC_BYTES];
    uint32_t kind;
    uint32_t sequence;
    uint32_t item_count; /* of the world at `last_tick` */
    uint64_t first_tick, last_tick;
    uint32_t stored_size, plain_size;
    uint64_t checksum; /* of the stored bytes */
} sw_chunk;

static inline bool sw_chunk_has_ticks(const sw_chunk *chunk)
{
    return chunk->kind == SW_CHUNK_TICKS || chunk->kind == SW_CHUNK_CHECKPOINT ||
           chunk->kind == SW_CHUNK_STATE;
}

uint64_t sw_checksum(const uint8_t *bytes, size_t size);

void sw_chunk_pack(const sw_chunk *chunk, uint8_t out[SW_CHUNK_HEADER_BYTES]);

/* False unless the bytes are a whole header whose sizes and ticks are within their limits. */
bool sw_chunk_unpack(const uint8_t bytes[SW_CHUNK_HEADER_BYTES], sw_chunk *chunk);

/* Random, and never 0. */
uint64_t sw_session_id_new(void);

void sw_head_write(sw_writer *writer, const sw_recording_head *head);
void sw_head_read(sw_reader *reader, sw_recording_head *head);

/* An ITEMS chunk is a run of these. */
typedef struct sw_item_piece {
    uint64_t index, item_size, offset;
    const uint8_t *bytes;
    size_t size;
} sw_item_piece;

void sw_piece_write(sw_writer *writer, const sw_item_piece *piece);
void sw_piece_read(sw_reader *reader, sw_item_piece *piece);

/* A block is a 32-bit size and that many bytes. Opening gives the place that closing needs. */
size_t sw_block_open(sw_writer *writer);
void sw_block_close(sw_writer *writer, size_t opened);
sw_reader sw_block_read(sw_reader *reader);

/* What a tick or a checkpoint may hold beside the simulation's own data, from format 2 on. */
typedef enum sw_record_section {
    SW_RECORDED_TRACK = 1, /* poses and events */
    SW_RECORDED_IDS,       /* what the tick's commands made */
    SW_RECORDED_RIGHTS,    /* players, their tokens and their grants */
    SW_RECORDED_ESTIMATE,  /* of a checkpoint that is not exact: its sw_pose_source */
    SW_RECORDED_SCRIPT,    /* the rules, at each checkpoint and where they change */
    SW_RECORDED_FEED,      /* the runs of the session, and at a stop the feed's backlog */
    SW_RECORDED_END
} sw_record_section;

/* `sections` is a run of varint kinds, each with a block. One that is absent is empty. */
sw_reader sw_record_section_find(sw_reader sections, sw_record_section kind);

/* Appends that section, unless it is absent. */
void sw_record_section_copy(sw_writer *writer, sw_reader sections, sw_record_section kind);

/* A TICKS chunk is a run of these. */
typedef struct sw_tick_record {
    uint64_t hash;
    sw_reader commands;
    sw_reader detail; /* empty without full detail */
    sw_reader sections;
} sw_tick_record;

void sw_tick_record_read(sw_reader *reader, uint32_t version, sw_tick_record *record);

/* One entry of a tick's commands. Defined content points into the reader's bytes. */
sw_status sw_command_write(sw_writer *writer, const sw_command *command, sw_error *error);
sw_status sw_command_read(sw_reader *reader, uint64_t tick, sw_command *command, sw_error *error);

static inline bool sw_reader_has_more(const sw_reader *reader)
{
    return !reader->failed && reader->at < reader->size;
}

#endif
