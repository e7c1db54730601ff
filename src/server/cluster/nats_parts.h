/* NATS bounds a payload, so messages and entries travel in parts. Each part says whose it is and
 * where it belongs, and is compressed by itself. */
#ifndef SW_SERVER_CLUSTER_NATS_PARTS_H
#define SW_SERVER_CLUSTER_NATS_PARTS_H

#include <zstd.h>

#include "kernel/list.h"
#include "net/message.h"

#define SW_MOST_PART_BYTES (256U << 10)

/* Parts whose rest has not come after this long are given up. */
#define SW_PARTS_LAST_NS 600000000000ULL

typedef struct sw_part {
    uint64_t writer; /* random, and new for each broker that is opened */
    uint64_t serial; /* of the whole; a writer's serials rise */
    uint64_t offset; /* plain bytes before this part */
    uint64_t rest;   /* and after it */
} sw_part;

/* Writes `plain` behind its header. Without a compressor it stays plain. */
void sw_part_write(sw_writer *writer, const sw_part *part, sw_span plain, ZSTD_CCtx *compressor);

/* Reads the header alone. */
bool sw_part_read(sw_span bytes, sw_part *part);

typedef struct sw_assembly {
    uint64_t writer, serial, heard_ns;
    bool done;
    sw_writer bytes;
} sw_assembly;

/* Starts zeroed. */
typedef struct sw_assembler {
    SW_LIST_OF(sw_assembly) writers;
    ZSTD_DCtx *decompressor;
    sw_writer plain;
} sw_assembler;

typedef enum sw_assembled {
    SW_ASSEMBLED_NOTHING, /* more is to come, or a part is missing, or it is a repeat */
    SW_ASSEMBLED_WHOLE,
    SW_ASSEMBLED_MALFORMED
} sw_assembled;

/* `whole` lies in `owned`, which the caller frees. If that is NULL, it lasts as long as `bytes`,
 * and until the next call. */
sw_assembled sw_assembler_add(sw_assembler *assembler, sw_span bytes, uint64_t now_ns,
                              sw_span *whole, void **owned);

void sw_assembler_clear(sw_assembler *assembler);

#endif
