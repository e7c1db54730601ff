#include <pb_decode.h>
#include <pb_encode.h>
#include <string.h>

#include "kernel/assert.h"
#include "kernel/tables/field.h"
#include "kernel/text.h"
#include "net/query_codec.h"
#include "net/schema_codec.h"

#define MOST_COLUMNS 12

/* An answer on its way to or from the wire. */
typedef struct coder {
    bool encoding;
    sw_answer *answer;
    const sw_query_type *type;
    sw_pb_Answer message;
    sw_packed columns[MOST_COLUMNS]; /* those of the items, then those of their details */
    size_t column_count;
    const sw_packed *waters; /* the column of water IDs, if there is one */
    const sw_water *water;
    const sw_water_namer *namer;
    size_t records; /* decoded */
} coder;

static pb_callback_t *callback_of(coder *c, uint32_t tag)
{
    return sw_message_member(&sw_pb_Answer_msg, &c->message, tag).pData;
}

static void bind_columns(coder *c, const sw_schema *schema, void *items)
{
    SW_ASSERT(c->column_count + schema->field_count <= MOST_COLUMNS);
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        sw_packed *column = &c->columns[c->column_count++];
        *column = (sw_packed){.first = (uint8_t *)items + field->offset,
                              .stride = schema->size,
                              .width = sw_field_unit(field),
                              .group = sw_field_capacity(field),
                              .most = c->answer->count * sw_field_capacity(field)};
        *callback_of(c, field->tag) =
            c->encoding ? sw_packed_encoder(column) : sw_packed_decoder(column);
        if (field->tag == sw_pb_Answer_water_tag) {
            c->waters = column;
        }
    }
}

static void *record_at(const coder *c, size_t index)
{
    return (uint8_t *)c->answer->items + index * c->type->answer->size;
}

static bool encode_all(pb_ostream_t *stream, const pb_field_t *field, const sw_schema *schema,
                       const uint8_t *records, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sw_largest_record message;
        memset(&message, 0, sizeof message);
        if (sw_schema_to_message(schema, records + i * schema->size, field->submsg_desc, &message,
                                 NULL) != SW_OK ||
            !pb_encode_tag_for_field(stream, field) ||
            !pb_encode_submessage(stream, field->submsg_desc, &message)) {
            return false;
        }
    }
    return true;
}

static bool encode_records(pb_ostream_t *stream, const pb_field_t *field, void *const *argument)
{
    const coder *c = *argument;
    return encode_all(stream, field, c->type->answer, c->answer->items, c->answer->count);
}

/* `record` is NULL if there is no room for it. */
static bool decode_into(pb_istream_t *stream, const pb_field_t *field, const sw_schema *schema,
                        void *record)
{
    if (!record) {
        PB_RETURN_ERROR(stream, "too many entries");
    }
    sw_largest_record message;
    if (!pb_decode(stream, field->submsg_desc, &message)) {
        return false;
    }
    if (sw_schema_from_message(schema, record, field->submsg_desc, &message, true, NULL) != SW_OK) {
        PB_RETURN_ERROR(stream, "an entry has a vector or a number of the wrong size");
    }
    return true;
}

static bool decode_record(pb_istream_t *stream, const pb_field_t *field, void **argument)
{
    coder *c = *argument;
    return decode_into(stream, field, c->type->answer,
                       c->records < c->answer->count ? record_at(c, c->records++) : NULL);
}

/* A cluster's members lie beside its status, as they would make every record far larger. */
static bool encode_members(pb_ostream_t *stream, const pb_field_t *field, void *const *argument)
{
    const sw_status_answer *status = *argument;
    return encode_all(stream, field, &sw_member_schema, (const uint8_t *)status->members,
                      status->member_count);
}

static bool decode_member(pb_istream_t *stream, const pb_field_t *field, void **argument)
{
    sw_status_answer *status = *argument;
    return decode_into(
        stream, field, &sw_member_schema,
        status->member_count < SW_MAX_MEMBERS ? &status->members[status->member_count++] : NULL);
}

static bool encode_water_names(pb_ostream_t *stream, const pb_field_t *field, void *const *argument)
{
    const coder *c = *argument;
    sw_water_id recent[256] = {0}; /* a clash only names a water twice */
    for (size_t i = 0; i < c->answer->count; i++) {
        sw_pb_WaterName message;
        memcpy(&message.id, (uint8_t *)c->waters->first + i * c->waters->stride, sizeof message.id);
        if (message.id == 0 || recent[message.id % SW_COUNT(recent)] == message.id) {
            continue;
        }
        recent[message.id % SW_COUNT(recent)] = message.id;
        const char *name = sw_water_name(c->water, message.id);
        if (sw_name_copy(message.name, name ? name : "", NULL) != SW_OK ||
            !pb_encode_tag_for_field(stream, field) ||
            !pb_encode_submessage(stream, sw_pb_WaterName_fields, &message)) {
            return false;
        }
    }
    return true;
}

static bool decode_water_name(pb_istream_t *stream, const pb_field_t *field, void **argument)
{
    const coder *c = *argument;
    sw_pb_WaterName message = {0};
    if (!pb_decode(stream, field->submsg_desc, &message)) {
        return false;
    }
    sw_text_mend(message.name);
    c->namer->name(c->namer->user, message.id, message.name);
    return true;
}

static void bind(coder *c)
{
    pb_callback_t records = {.funcs.decode = decode_record, .arg = c};
    pb_callback_t names = {.funcs.decode = decode_water_name, .arg = c};
    pb_callback_t members = {.funcs.decode = decode_member, .arg = c->answer->items};
    if (c->encoding) {
        members.funcs.encode = encode_members;
        records.funcs.encode = encode_records;
        names.funcs.encode = encode_water_names;
    }
    if (c->answer->kind == SW_QUERY_STATUS) {
        c->message.members = members;
    }
    c->type = sw_query_type_of(c->answer->kind);
    if (c->type->tag != 0) {
        *callback_of(c, c->type->tag) = records;
        return;
    }
    bind_columns(c, c->type->answer, c->answer->items);
    if (c->answer->details) {
        bind_columns(c, &sw_hit_detail_schema, c->answer->details);
    }
    if (c->waters) {
        c->message.waters = names;
    }
}

sw_status sw_answer_write(sw_writer *writer, uint64_t id, const sw_answer *answer,
                          const sw_water *water, sw_error *error)
{
    sw_answer copy = *answer;
    coder c = {.encoding = true,
               .answer = &copy,
               .water = water,
               .message = {.tick = answer->time.tick,
                           .fraction = answer->time.fraction,
                           .provisional = answer->provisional,
                           .next = answer->next}};
    bind(&c);
    return sw_message_write(writer, id, sw_pb_ServerMessage_answer_tag, sw_pb_Answer_fields,
                            &c.message, error);
}

/* Points an inspection at its detail, and makes what a server sent safe to index by. */
static sw_status finish_inspection(sw_inspection_answer *answer, sw_error *error)
{
    sw_inspection_attach_detail(answer);
    const sw_body_detail *detail = &answer->detail;
    const int32_t count = (int32_t)detail->interior_count;
    for (const sw_hole *hole = detail->holes; hole < detail->holes + detail->hole_count; hole++) {
        if (hole->interior < 0 || hole->interior >= count || hole->to < SW_OUTSIDE ||
            hole->to >= count) {
            return sw_fail(error, SW_MALFORMED, "a hole opens an interior that the body lacks");
        }
    }
    return SW_OK;
}

static sw_status finish_columns(const coder *c, sw_error *error)
{
    sw_answer *answer = c->answer;
    const size_t own = c->type->answer->field_count;
    if (c->columns[0].numbers >= c->columns[0].group || sw_query_lists(c->type)) {
        answer->count = c->columns[0].numbers / c->columns[0].group;
    }
    for (size_t i = 0; i < own; i++) {
        if (c->columns[i].numbers != answer->count * c->columns[i].group) {
            return sw_fail(error, SW_MALFORMED, "an answer's columns are empty or uneven");
        }
    }
    /* A server of 1.0 leaves the details out. */
    for (size_t i = 0; answer->details && i < c->columns[own].numbers / c->columns[own].group;
         i++) {
        answer->details[i].size = sizeof *answer->details;
    }
    return SW_OK;
}

sw_status sw_answer_read(sw_span body, sw_answer *answer, const sw_water_namer *namer,
                         sw_error *error)
{
    coder c = {.answer = answer, .namer = namer};
    bind(&c);
    SW_TRY(sw_message_decode(body, sw_pb_Answer_fields, &c.message, error));
    answer->time = (sw_time){c.message.tick, (uint16_t)c.message.fraction};
    answer->provisional = c.message.provisional;
    answer->next = c.message.next;
    if (c.type->tag == 0) {
        return finish_columns(&c, error);
    }
    if (c.type->numbers > 0 && c.records == 0 && answer->count > 0) {
        return sw_fail(error, SW_MALFORMED, "an answer is empty");
    }
    answer->count = c.type->most > 1 ? c.records : 1;
    return answer->kind == SW_QUERY_BODY ? finish_inspection(answer->items, error) : SW_OK;
}
