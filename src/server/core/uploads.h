/* Sends each client the world's log of items: the catalog of IDs, then a stream of the items that
 * it lacks, then each new item once it may be announced. */
#ifndef SW_SERVER_CORE_UPLOADS_H
#define SW_SERVER_CORE_UPLOADS_H

#include <zstd.h>

#include "server/core/session.h"

/* What clients may know until the step to `tick` is durable. */
typedef struct sw_upload_limit {
    uint64_t tick;
    sw_settled settled;
} sw_upload_limit;

typedef struct sw_uploads {
    const sw_world *world;
    const sw_durability *durability;
    sw_settled latest;                  /* as the simulation has it */
    sw_settled announced;               /* as clients may know it */
    uint64_t announced_bytes;           /* of those items */
    SW_LIST_OF(sw_upload_limit) limits; /* oldest first */
    ZSTD_CCtx *compressor;
    int64_t budget;      /* bytes left in this tick */
    size_t next_session; /* downloads take turns from this index */
    bool busy;           /* some client may be owed content */
} sw_uploads;

sw_status sw_uploads_init(sw_uploads *uploads, const sw_world *world,
                          const sw_durability *durability, sw_error *error);
void sw_uploads_free(sw_uploads *uploads);

/* Call after the step to `tick`. True if a new timeline entry now waits for the recorder. */
bool sw_uploads_note_step(sw_uploads *uploads, uint64_t tick);

/* Brings `announced` as far as is durable. */
void sw_uploads_announce(sw_uploads *uploads);

void sw_uploads_start(sw_uploads *uploads, sw_session *session);

/* In place of a start, for a client that has so many items from another node. */
sw_status sw_uploads_go_on(sw_uploads *uploads, sw_session *session, uint64_t item_count,
                           sw_content_id last_item, sw_error *error);

sw_status sw_uploads_take_want(sw_uploads *uploads, sw_session *session, sw_span body,
                               sw_error *error);

/* Sends what is owed, as far as the tick's budget and the links' queues allow. */
void sw_uploads_send(sw_uploads *uploads, const sw_sessions *sessions);

/* Answers a TrianglesRequest, in triangles.c. A model's triangles are never in the stream. */
sw_status sw_triangles_request(const sw_world *world, sw_session *session,
                               const sw_message *message, sw_error *error);

#endif
