/* Copies a struct that a schema describes to or from the nanopb struct of its message, by the
 * fields' tags. Every number keeps its bits. */
#ifndef SW_NET_SCHEMA_CODEC_H
#define SW_NET_SCHEMA_CODEC_H

#include <pb.h>

#include "kernel/tables/schema.h"

/* `message` starts zeroed. */
sw_status sw_schema_to_message(const sw_schema *schema, const void *value, const pb_msgdesc_t *type,
                               void *message, sw_error *error);

/* An absent vector or optional number leaves `value` as it is. Ranges are not checked. With
 * `mend`, names are made safe to print. */
sw_status sw_schema_from_message(const sw_schema *schema, void *value, const pb_msgdesc_t *type,
                                 const void *message, bool mend, sw_error *error);

/* The field of a message that has that tag, which must exist. */
pb_field_iter_t sw_message_member(const pb_msgdesc_t *type, const void *message, uint32_t tag);

#endif
