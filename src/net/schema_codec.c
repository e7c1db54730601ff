#include "net/schema_codec.h"

#include <inttypes.h>
#include <pb_common.h>

#include "kernel/assert.h"
#include "kernel/bytes.h"
#include "kernel/tables/field.h"
#include "kernel/text.h"

static pb_field_iter_t first_member(const pb_msgdesc_t *type, const void *message)
{
    pb_field_iter_t member;
    pb_field_iter_begin_const(&member, type, message);
    return member;
}

/* The search goes on from where `member` is, so it is short while the tags rise. */
static void find_member(pb_field_iter_t *member, uint32_t tag)
{
    const bool found = pb_field_iter_find(member, tag);
    SW_ASSERT(found);
    (void)found;
}

pb_field_iter_t sw_message_member(const pb_msgdesc_t *type, const void *message, uint32_t tag)
{
    pb_field_iter_t member = first_member(type, message);
    find_member(&member, tag);
    return member;
}

static bool is_repeated(const pb_field_iter_t *member)
{
    return PB_HTYPE(member->type) == PB_HTYPE_REPEATED;
}

static uint8_t *item_of(const pb_field_iter_t *member, size_t index)
{
    return (uint8_t *)member->pData + index * member->data_size;
}

/* A vector is left out if it is zero and an empty one means that. Axes are cut after the last
 * that is not zero. */
static size_t count_to_send(const sw_field *field, const void *owner)
{
    const size_t count = sw_field_count(field, owner);
    if (field->counted || sw_field_is_struct(field)) {
        return count;
    }
    size_t used = 0;
    bool whole = field->if_set.mask != 0;
    for (size_t i = 0; i < count; i++) {
        used = sw_field_bits(field, owner, i) != 0 ? i + 1 : used;
        whole |= i < SW_COUNT(field->fallback) && sw_field_rules(field)->fallback[i] != 0.0;
    }
    return field->type == SW_FIELD_AXIS || (used == 0 && !whole) ? used : count;
}

static sw_status put_field(const sw_field *field, const char *owner, const pb_field_iter_t *member,
                           sw_error *error)
{
    const char *ours = owner + field->offset;
    if (field->type == SW_FIELD_NAME) {
        memcpy(member->pData, ours, strnlen(ours, field->bytes));
        return SW_OK;
    }
    const size_t count = is_repeated(member) ? count_to_send(field, owner) : 1;
    if (count > member->array_size) {
        return sw_fail(error, SW_LIMIT, "%s: there can be at most %d", field->key,
                       member->array_size);
    }
    if (is_repeated(member)) {
        *(pb_size_t *)member->pSize = (pb_size_t)count;
    } else if (member->pSize) {
        *(bool *)member->pSize = true;
    }
    for (size_t i = 0; i < count; i++) {
        if (sw_field_is_struct(field)) {
            SW_TRY(sw_schema_to_message(field->schema, ours + i * field->schema->size,
                                        member->submsg_desc, item_of(member, i), error));
        } else {
            const uint64_t bits = sw_field_bits(field, owner, i);
            sw_store_uint(item_of(member, i), field->type == SW_FIELD_BOOL ? bits != 0 : bits,
                          member->data_size);
        }
    }
    return SW_OK;
}

sw_status sw_schema_to_message(const sw_schema *schema, const void *value, const pb_msgdesc_t *type,
                               void *message, sw_error *error)
{
    pb_field_iter_t member = first_member(type, message);
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        if (field->tag != 0 && sw_field_is_present(field, value)) {
            find_member(&member, field->tag);
            SW_TRY(put_field(field, value, &member, error));
        } else if (sw_field_is_struct(field)) {
            SW_TRY(sw_schema_to_message(field->schema, (const char *)value + field->offset, type,
                                        message, error));
        } else if (field->hidden) {
            /* Bits that travel as the presence of other fields: unknown ones would be lost. */
            SW_TRY(sw_field_check_member(field, value, error));
        }
    }
    return SW_OK;
}

static sw_status get_number(const sw_field *field, char *owner, const pb_field_iter_t *member,
                            size_t index, sw_error *error)
{
    const size_t unit = sw_field_unit(field);
    const uint64_t bits = sw_load_uint(item_of(member, index), member->data_size);
    const uint64_t most = UINT64_MAX >> (64 - 8 * unit);
    if (bits > most) {
        return sw_fail(error, SW_INVALID, "%s: %" PRIu64 " is over %" PRIu64, field->key, bits,
                       most);
    }
    sw_store_uint((uint8_t *)owner + field->offset + index * unit, bits, unit);
    return SW_OK;
}

static sw_status get_field(const sw_field *field, char *owner, const pb_field_iter_t *member,
                           bool mend, sw_error *error)
{
    char *ours = owner + field->offset;
    if (field->type == SW_FIELD_NAME) {
        strncpy(ours, member->pData, field->bytes);
        if (mend) {
            sw_text_mend(ours);
        }
        return SW_OK;
    }
    const uint32_t count = is_repeated(member) ? *(const pb_size_t *)member->pSize
                                               : !member->pSize || *(const bool *)member->pSize ||
                                                     sw_field_is_struct(field);
    if (count > 0) {
        sw_field_note_stated(field, owner);
    }
    if (count == 0 || !sw_field_is_present(field, owner)) {
        return SW_OK;
    }
    const size_t capacity = sw_field_capacity(field);
    if (count > capacity || (count < capacity && !field->counted && field->type != SW_FIELD_AXIS)) {
        return sw_fail(error, SW_MALFORMED, "%s: too %s numbers", field->key,
                       count < capacity ? "few" : "many");
    }
    if (field->counted) {
        memcpy(owner + field->count_offset, &count, sizeof count);
    }
    for (size_t i = 0; i < count; i++) {
        SW_TRY(sw_field_is_struct(field)
                   ? sw_schema_from_message(field->schema, ours + i * field->schema->size,
                                            member->submsg_desc, item_of(member, i), mend, error)
                   : get_number(field, owner, member, i, error));
    }
    return SW_OK;
}

sw_status sw_schema_from_message(const sw_schema *schema, void *value, const pb_msgdesc_t *type,
                                 const void *message, bool mend, sw_error *error)
{
    pb_field_iter_t member = first_member(type, message);
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        if (field->tag != 0) {
            find_member(&member, field->tag);
            SW_TRY(get_field(field, value, &member, mend, error));
        } else if (sw_field_is_struct(field)) {
            SW_TRY(sw_schema_from_message(field->schema, (char *)value + field->offset, type,
                                          message, mend, error));
        }
    }
    return SW_OK;
}
