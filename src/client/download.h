/* Building a client's world from the items that a server sends, and those that it already has. */
#ifndef SW_CLIENT_DOWNLOAD_H
#define SW_CLIENT_DOWNLOAD_H

#include <zstd.h>

#include "content/world.h"
#include "kernel/list.h"
#include "net/settled.h"

/* Starts zeroed. */
typedef struct sw_download {
    sw_world *world; /* whole and committed; NULL until the first has been made */

    /* For one connection. */
    sw_world *target; /* `world` if the catalog only adds to it; NULL until the catalog is in */
    SW_LIST_OF(sw_content_id) catalog;
    sw_writer wanted; /* a bit for each item of the catalog */
    sw_writer stream; /* what has arrived of the next items */
    uint64_t bytes_wanted, bytes_arrived;
    bool whole;
    sw_settled pending; /* one that overtook the items that it counts */

    ZSTD_DCtx *decompressor;
} sw_download;

/* Forgets the connection, and keeps the world. */
void sw_download_restart(sw_download *download);
void sw_download_free(sw_download *download);

/* Takes a Catalog. After the last, `target` and `wanted` are set. */
sw_status sw_download_catalog(sw_download *download, sw_span body, sw_error *error);

sw_status sw_download_block(sw_download *download, sw_span body, sw_error *error);

/* Takes Settled, which makes the target the world. The caller destroys `*replaced`, if any. */
sw_status sw_download_finish(sw_download *download, sw_span body, sw_world **replaced,
                             sw_error *error);

void sw_download_settle(sw_download *download, sw_settled settled);

/* From 0 to 1. */
float sw_download_progress(const sw_download *download);

#endif
