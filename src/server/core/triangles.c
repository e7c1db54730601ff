/* Sends a model's triangles to a client that asks for them. */
#include <inttypes.h>

#include "content/world.h"
#include "net/item_stream.h"
#include "net/rates.h"
#include "server/core/uploads.h"

sw_status sw_triangles_request(const sw_world *world, sw_session *session,
                               const sw_message *message, sw_error *error)
{
    sw_pb_TrianglesRequest request = sw_pb_TrianglesRequest_init_zero;
    SW_TRY(sw_message_decode(message->body, sw_pb_TrianglesRequest_fields, &request, error));
    const sw_item *item = sw_world_find_item(world, request.model);
    if (!item || item->kind != SW_ITEM_MODEL) {
        return sw_fail(error, SW_NOT_FOUND, "model: no model has the ID %016" PRIx64,
                       request.model);
    }
    sw_bundle bundle;
    SW_TRY(sw_bundle_read(item->bundle, item->bundle_size, &bundle, error));
    if (request.offset > bundle.triangles_size) {
        return sw_fail(error, SW_INVALID, "offset: the triangles of \"%s\" end at byte %zu",
                       item->name, bundle.triangles_size);
    }
    const size_t left = bundle.triangles_size - request.offset;
    sw_span data = {item->bundle + item->bundle_size - left,
                    left < SW_BLOCK_BYTES ? left : SW_BLOCK_BYTES};
    /* The reply counts against the client's rate, or small requests could fill the link. */
    session->messages.balance -= sw_messages_in(data.size) - 1;
    sw_session_send(
        session, message->id, sw_pb_ServerMessage_triangles_tag, sw_pb_Triangles_fields,
        &(sw_pb_Triangles){bundle.triangles_size, sw_span_encoder(&data), item->triangles_hash});
    return SW_OK;
}
