/* The build runs this, and fails if the tables and proto/seaway.proto do not describe the same
 * things, or if a table's entry lacks something that its readers need. */
#include <pb_common.h>
#include <stdio.h>
#include <string.h>

#include "kernel/tables/commands.h"
#include "kernel/tables/events.h"
#include "kernel/tables/field.h"
#include "net/query_codec.h"

#define SAME(ours, theirs)                                                                         \
    _Static_assert((int)(ours) == (int)(theirs), #ours " differs from proto/seaway.proto")

SAME(SW_COMMAND_KIND_END, _sw_pb_Command_Kind_ARRAYSIZE);
SAME(SW_QUERY_KIND_END, _sw_pb_Query_Kind_ARRAYSIZE);
SAME(SW_CHANGE_REMOVE, _sw_pb_Change_Kind_MAX);
SAME(SW_JOINT_ROPE, _sw_pb_JointKind_MAX);
SAME(SW_MOTION_DISABLED, _sw_pb_Motion_MAX);
SAME(SW_WHEN_CLAIMED, _sw_pb_Query_When_MAX);
SAME(SW_ROLE_ADMIN, _sw_pb_Role_MAX);
SAME(SW_EVENT_CONTACT, sw_pb_Event_Kind_CONTACT);
SAME(SW_EVENT_INPUT, sw_pb_Event_Kind_INPUT);
SAME(SW_EVENT_KIND_END - 1, _sw_pb_Event_Kind_MAX);
SAME(SW_HOLDER_PLAYER, _sw_pb_Value_Holder_MAX);
SAME(SW_AUDIENCE_SERVER, _sw_pb_Value_Audience_MAX);
SAME(SW_VALUE_TEXT, _sw_pb_Value_Type_MAX);

#define TAG(tag) (UINT64_C(1) << (tag))

/* Stands in for any message. Only its fields' places are looked at. */
static union {
    sw_largest_record record;
    sw_pb_Command command;
    sw_pb_Answer answer;
    char more[1 << 16];
} blank;

static int faults;

static void need(bool holds, const char *entry, const char *key, const char *fault)
{
    if (!holds) {
        fprintf(stderr, "error: the table of %s: %s %s\n", entry, key, fault);
        faults++;
    }
}

static bool find(const pb_msgdesc_t *type, uint32_t tag, pb_field_iter_t *member)
{
    return pb_field_iter_begin(member, type, &blank) && pb_field_iter_find(member, tag);
}

static bool fits(const sw_field *field, const pb_field_iter_t *member)
{
    const unsigned wire = PB_LTYPE(member->type);
    const bool repeated = PB_HTYPE(member->type) == PB_HTYPE_REPEATED;
    if (field->type == SW_FIELD_NAME) {
        return wire == PB_LTYPE_STRING && member->data_size == field->bytes && !repeated;
    }
    const size_t count = sw_field_capacity(field);
    if (repeated != (count > 1) || member->array_size < count ||
        (field->counted && member->array_size != count)) {
        return false;
    }
    /* Without `optional`, a number that a client leaves out would be 0 and not its default. */
    if (!repeated && !member->pSize && sw_field_rules(field)->fallback[0] != 0.0 &&
        member->descriptor != &sw_pb_BodyState_msg) {
        return false;
    }
    switch (field->type) {
    case SW_FIELD_STRUCT:
    case SW_FIELD_INLINE:
        return wire == PB_LTYPE_SUBMESSAGE;
    case SW_FIELD_BOOL:
        return wire == PB_LTYPE_BOOL;
    case SW_FIELD_F32:
    case SW_FIELD_F64:
        return wire == (field->type == SW_FIELD_F32 ? PB_LTYPE_FIXED32 : PB_LTYPE_FIXED64);
    case SW_FIELD_AXIS:
    case SW_FIELD_I32:
        return wire == PB_LTYPE_SVARINT && member->data_size == sw_field_unit(field);
    default:
        return (wire == PB_LTYPE_UVARINT || field->type == SW_FIELD_HASH) &&
               member->data_size >= sw_field_unit(field);
    }
}

static void need_all(const char *entry, const pb_msgdesc_t *type, uint64_t tags)
{
    if (type == &sw_pb_Value_msg) { /* net/value_codec.c carries these */
        tags |= TAG(sw_pb_Value_text_tag) | TAG(sw_pb_Value_tick_tag);
    }
    pb_field_iter_t member;
    for (bool more = pb_field_iter_begin(&member, type, &blank); more;
         more = pb_field_iter_next(&member)) {
        char tag[32];
        snprintf(tag, sizeof tag, "tag %d", member.tag);
        need(tags & TAG(member.tag), entry, tag, "of its message has no row");
    }
}

/* Returns the tags of the message that the schema covers. */
static uint64_t compare(const char *entry, const sw_schema *schema, const pb_msgdesc_t *type)
{
    uint64_t tags = 0;
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        pb_field_iter_t member;
        if (field->tag == 0) {
            tags |= sw_field_is_struct(field) ? compare(entry, field->schema, type) : 0;
            continue;
        }
        const bool found = find(type, field->tag, &member) &&
                           PB_ATYPE(member.type) == PB_ATYPE_STATIC && fits(field, &member);
        need(found, entry, field->key, "has no field of its tag and type in proto/seaway.proto");
        if (found && sw_field_is_struct(field)) {
            need_all(entry, member.submsg_desc, compare(entry, field->schema, member.submsg_desc));
        }
        tags |= TAG(field->tag);
    }
    return tags;
}

/* Each number of a command has a range, and each field travels, if only under another row. */
static void check_rows(const char *entry, const sw_schema *schema)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i], *rules = sw_field_rules(field);
        if (sw_field_is_struct(field)) {
            check_rows(entry, field->schema);
        } else if (field->type != SW_FIELD_NAME && field->type != SW_FIELD_BOOL &&
                   !sw_field_is_id(field)) {
            need(rules->choices || rules->max > rules->min, entry, field->key, "has no range");
            need(field->tag || field->hidden || field->if_set.mask || field->if_clear.mask, entry,
                 field->key, "has no tag");
        }
    }
}

static void check_commands(void)
{
    uint64_t tags = TAG(sw_pb_Command_content_tag);
    tags |= compare("all commands", &sw_envelope_schema, &sw_pb_Command_msg);
    for (sw_command_kind kind = SW_COMMAND_SPAWN; kind < SW_COMMAND_KIND_END; kind++) {
        const sw_command_type *type = sw_command_type_of(kind);
        need(type, "commands", "a kind", "has no entry");
        if (type) {
            const sw_schema schema = sw_command_schema(type);
            tags |= compare(type->name, &schema, &sw_pb_Command_msg);
            check_rows(type->name, &schema);
        }
    }
    need_all("commands", &sw_pb_Command_msg, tags);
}

static void check_answer(const sw_query_type *type)
{
    pb_field_iter_t member;
    for (size_t i = 0; type->tag == 0 && i < type->answer->field_count; i++) {
        const sw_field *field = &type->answer->fields[i];
        need(find(&sw_pb_Answer_msg, field->tag, &member) && sw_field_unit(field) >= 4 &&
                 PB_LTYPE(member.type) ==
                     (sw_field_unit(field) == 4 ? PB_LTYPE_FIXED32 : PB_LTYPE_FIXED64),
             type->name, field->key, "has no column of its tag and width in Answer");
    }
    if (type->tag == 0) {
        return;
    }
    const bool found = find(&sw_pb_Answer_msg, type->tag, &member) && member.submsg_desc;
    need(found, type->name, "its answer", "has no message in Answer");
    const pb_msgdesc_t *record = found ? member.submsg_desc : NULL;
    for (bool more = record && pb_field_iter_begin(&member, record, &blank); more;
         more = pb_field_iter_next(&member)) {
        const char *end = (char *)member.pData + (size_t)member.data_size * member.array_size;
        need(end <= (char *)(&blank.record + 1), type->name, "its answer",
             "is larger than sw_largest_record");
    }
    if (record) {
        need_all(type->name, record, compare(type->name, type->answer, record));
    }
}

static void check_queries(void)
{
    need_all("queries", &sw_pb_Query_msg,
             compare("queries", &sw_query_schema, &sw_pb_Query_msg) | TAG(sw_pb_Query_numbers_tag) |
                 TAG(sw_pb_Query_cursor_tag));
    need_all("members", &sw_pb_Member_msg,
             compare("members", &sw_member_schema, &sw_pb_Member_msg));
    for (sw_query_kind kind = SW_QUERY_HEIGHTS; kind < SW_QUERY_KIND_END; kind++) {
        const sw_query_type *type = sw_query_type_of(kind);
        const bool whole = type && type->answer && type->most > 0;
        need(whole, "queries", "a kind", "lacks an entry, an answer or a limit");
        if (whole) {
            check_answer(type);
        }
    }
}

static void check_events(void)
{
    for (sw_event_kind kind = 0; kind < SW_EVENT_KIND_END; kind++) {
        const sw_event_type *type = sw_event_type_of(kind);
        if (!type->name || !type->route || !type->schema || !type->help) {
            need(false, "events", "a kind", "lacks a name, a route, a schema or help");
            continue;
        }
        need((type->route == SW_ROUTE_TOUCH) ==
                     (kind >= SW_EVENT_CONTACT && kind <= SW_EVENT_SENSOR_EXIT) &&
                 (type->route == SW_ROUTE_PREDICTED) == (kind <= SW_EVENT_WAKE),
             type->name, "its route", "has no room for it");
        const bool carried =
            type->route == SW_ROUTE_TOUCH || type->route == SW_ROUTE_GAME ||
            kind == SW_EVENT_FLOODING ||
            !(sw_schema_find(type->schema, "other") || sw_schema_find(type->schema, "detail"));
        need(carried, type->name, "`other` or `detail`", "is not carried by a snapshot's event");
    }
}

int main(void)
{
    check_commands();
    check_queries();
    check_events();
    return faults != 0;
}
