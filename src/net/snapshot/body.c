/* A snapshot's records of bodies. */
#include "kernel/bounds.h"
#include "kernel/text.h"
#include "net/snapshot/snapshot.h"

enum { GAP_ORDER = 0, SLOT_ORDER = 7 };

/* A pose's description leaves out the front of the packed state, which the pose stands for. */
static size_t bytes_left_out(const sw_body_record *body)
{
    return body->kind == SW_RECORD_EXACT
               ? 0
               : SW_STATE_MOTION_BYTES + (body->same_model ? sizeof body->state.model : 0);
}

static bool is_keyframe(const sw_body_record *body)
{
    return body->compact && body->kind == SW_RECORD_POSE;
}

static void put_description(sw_bit_writer *writer, uint64_t tick, const sw_body_record *body)
{
    sw_put_flag(writer, body->steered);
    if (sw_put_flag(writer, body->teleported)) {
        sw_put_age(writer, tick, body->teleported_tick);
    }
    if (is_keyframe(body)) {
        sw_put_flag(writer, body->same_model);
    }
    uint8_t bytes[SW_BODY_MAX_BYTES];
    const size_t skipped = bytes_left_out(body);
    const size_t size = sw_body_pack(&body->state, body->extended ? &body->extension : NULL, bytes);
    (is_keyframe(body) ? sw_put_sparse_string : sw_put_string)(writer, bytes + skipped,
                                                               size - skipped);
}

static void get_description(sw_bit_reader *reader, uint64_t tick, sw_body_record *body)
{
    body->steered = sw_get_flag(reader);
    body->teleported = sw_get_flag(reader);
    body->teleported_tick = body->teleported ? sw_get_age(reader, tick) : 0;

    uint8_t bytes[SW_BODY_MAX_BYTES];
    const sw_body_state at_rest = sw_state_default(0);
    sw_state_pack(&at_rest, bytes);
    body->same_model = is_keyframe(body) && sw_get_flag(reader);
    const size_t skipped = bytes_left_out(body);
    sw_reader packed = {.bytes = bytes};
    packed.size = skipped + (is_keyframe(body) ? sw_get_sparse_string : sw_get_string)(
                                reader, bytes + skipped, sizeof bytes - skipped);
    body->extended = sw_body_unpack(&packed, &body->state, &body->extension);
    reader->failed = reader->failed || packed.failed || packed.at != packed.size;
}

static void get_introduction(sw_bit_reader *reader, sw_body_record *body)
{
    body->id = sw_get_wide(reader, SW_MAX_ID >> SW_SLOT_BITS) << SW_SLOT_BITS | body->slot;
    const size_t length = sw_get_string(reader, body->name, SW_NAME_SIZE - 1);
    body->name[length] = '\0';
    if (body->id == 0 || strlen(body->name) != length || sw_name_check(body->name, NULL) != SW_OK) {
        reader->failed = true;
    }
}

static void put_keyframe(sw_bit_writer *writer, uint64_t tick, const sw_body_record *body)
{
    sw_put_age(writer, tick, body->tick);
    sw_put_flag(writer, body->steps);
    if (body->relative) {
        if (sw_put_flag(writer, body->stepped_guess)) {
            sw_put_flag(writer, body->parity);
        }
        if (body->residual) {
            sw_put_coded_bits(writer, body->residual);
        } else {
            sw_put_residual(writer, &body->pose);
        }
        return;
    }
    if (sw_put_flag(writer, body->deck_slot != SW_NONE)) {
        sw_put_code(writer, body->deck_slot, SLOT_ORDER);
    }
    sw_put_pose(writer, &body->pose, false);
}

static void get_keyframe(sw_bit_reader *reader, uint64_t tick, sw_body_record *body)
{
    body->tick = sw_get_age(reader, tick);
    body->steps = sw_get_flag(reader);
    if (body->relative) {
        body->stepped_guess = sw_get_flag(reader);
        body->parity = body->stepped_guess && sw_get_flag(reader);
        sw_get_residual(reader, &body->pose);
        return;
    }
    if (sw_get_flag(reader)) {
        body->deck_slot = (uint32_t)sw_get_code(reader, SLOT_ORDER, SW_MAX_SLOT);
    }
    sw_get_pose(reader, &body->pose, false);
}

static void put_motion(sw_bit_writer *writer, uint64_t tick, const sw_body_record *body)
{
    sw_put_flag(writer, body->keep);
    sw_put_bits(writer, body->bank, 1);
    if (body->compact) {
        put_keyframe(writer, tick, body);
    } else {
        sw_put_pose(writer, &body->pose, body->relative);
    }
}

static void get_motion(sw_bit_reader *reader, uint64_t tick, sw_body_record *body)
{
    body->keep = sw_get_flag(reader);
    body->bank = (uint8_t)sw_get_bits(reader, 1);
    if (body->compact) {
        get_keyframe(reader, tick, body);
    } else {
        sw_get_pose(reader, &body->pose, body->relative);
    }
}

static void put_state(sw_bit_writer *writer, uint64_t tick, const sw_body_record *body)
{
    if (sw_put_flag(writer, body->introduces)) {
        sw_put_wide(writer, body->id >> SW_SLOT_BITS);
        sw_put_string(writer, body->name, strlen(body->name));
    }
    if (body->kind == SW_RECORD_EXACT || sw_put_flag(writer, body->describes)) {
        put_description(writer, tick, body);
    }
    if (body->kind == SW_RECORD_POSE) {
        sw_put_flag(writer, body->relative);
        put_motion(writer, tick, body);
    } else if (sw_put_flag(writer, body->starts_run)) {
        sw_put_age(writer, tick, body->run_tick);
    }
}

static void get_state(sw_bit_reader *reader, uint64_t tick, sw_body_record *body)
{
    body->introduces = sw_get_flag(reader);
    if (body->introduces) {
        get_introduction(reader, body);
    }
    body->describes = body->kind == SW_RECORD_EXACT || sw_get_flag(reader);
    if (body->describes) {
        get_description(reader, tick, body);
    }
    if (body->introduces && (!body->describes || body->same_model)) {
        reader->failed = true;
    }
    if (body->kind == SW_RECORD_POSE) {
        body->relative = sw_get_flag(reader);
        get_motion(reader, tick, body);
    } else {
        body->starts_run = sw_get_flag(reader);
        body->run_tick = body->starts_run ? sw_get_age(reader, tick) : 0;
    }
}

/* In a compact list, the two commonest records have short forms. Each form is as many clear flags
 * as its number, and then a set one, but for the last. */
typedef enum form { BARE_KEYFRAME, SHORT_CHECK, WHOLE_RECORD, LIST_END } form;

static form form_of(const sw_body_record *body)
{
    if (!body->compact) {
        return WHOLE_RECORD;
    }
    return body->kind == SW_RECORD_CHECK                                        ? SHORT_CHECK
           : body->kind == SW_RECORD_POSE && body->relative && !body->describes ? BARE_KEYFRAME
                                                                                : WHOLE_RECORD;
}

void sw_put_body(sw_bit_writer *writer, uint64_t tick, uint32_t next_slot,
                 const sw_body_record *body)
{
    const form chosen = form_of(body);
    sw_put_bits(writer, 0, body->compact ? chosen : 0);
    sw_put_flag(writer, true);
    sw_put_code(writer, body->slot - next_slot, GAP_ORDER);
    if (chosen == BARE_KEYFRAME) {
        put_motion(writer, tick, body);
    } else if (chosen == SHORT_CHECK) {
        sw_put_bits(writer, body->checksum, 8);
    } else {
        sw_put_bits(writer, body->kind, 2);
        if (body->kind == SW_RECORD_CHECK) {
            sw_put_bits(writer, body->checksum, 16);
        } else if (body->kind != SW_RECORD_GONE) {
            put_state(writer, tick, body);
        }
    }
}

void sw_put_bodies_end(sw_bit_writer *writer, bool compact)
{
    sw_put_bits(writer, 0, compact ? LIST_END : 1);
}

static bool get_body(sw_bit_reader *reader, uint64_t tick, uint32_t next_slot, sw_body_record *body)
{
    form found = body->compact ? BARE_KEYFRAME : WHOLE_RECORD;
    while (!sw_get_flag(reader)) {
        if (++found == LIST_END) {
            return false;
        }
    }
    body->slot = next_slot + (uint32_t)sw_get_code(reader, GAP_ORDER, SW_MAX_SLOT);
    body->kind = found == WHOLE_RECORD  ? (sw_record_kind)sw_get_bits(reader, 2)
                 : found == SHORT_CHECK ? SW_RECORD_CHECK
                                        : SW_RECORD_POSE;
    body->introduces = body->describes = body->extended = body->starts_run = false;
    body->same_model = body->steps = body->stepped_guess = false;
    body->tick = tick;
    body->deck_slot = SW_NONE;
    body->residual = NULL;
    reader->failed = reader->failed || body->slot > SW_MAX_SLOT;
    if (found == BARE_KEYFRAME) {
        body->relative = true;
        get_motion(reader, tick, body);
    } else if (body->kind == SW_RECORD_CHECK) {
        body->checksum = (uint16_t)sw_get_bits(reader, found == SHORT_CHECK ? 8 : 16);
    } else if (body->kind != SW_RECORD_GONE) {
        get_state(reader, tick, body);
    }
    return !reader->failed;
}

bool sw_get_body(sw_bit_reader *reader, uint64_t tick, uint32_t next_slot, sw_body_record *body)
{
    body->compact = false;
    return get_body(reader, tick, next_slot, body);
}

bool sw_get_compact_body(sw_bit_reader *reader, uint64_t tick, uint32_t next_slot,
                         sw_body_record *body)
{
    body->compact = true;
    return get_body(reader, tick, next_slot, body);
}
