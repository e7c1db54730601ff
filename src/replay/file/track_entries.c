#include "replay/file/track_entries.h"

#include "kernel/tables/events.h"
#include "kernel/vec.h"

size_t sw_track_pack_settings(const sw_body_state *state, const sw_extension *extension,
                              uint8_t out[SW_BODY_MAX_BYTES])
{
    sw_body_state settings = *state;
    memset(settings.deck_position, 0, sizeof settings.deck_position);
    memcpy(settings.deck_rotation, (float[4]){0, 0, 0, state->carrier != 0},
           sizeof settings.deck_rotation);
    size_t size;
    if (extension) {
        const sw_extension rounded = sw_extension_rounded(extension);
        size = sw_body_pack(&settings, &rounded, out);
    } else {
        size = sw_body_pack(&settings, NULL, out);
    }
    memmove(out, out + SW_STATE_MOTION_BYTES, size - SW_STATE_MOTION_BYTES);
    return size - SW_STATE_MOTION_BYTES;
}

bool sw_track_read_settings(sw_reader *reader, sw_body_state *state, sw_extension *extension)
{
    uint8_t packed[SW_BODY_MAX_BYTES];
    *state = sw_state_default(0);
    sw_state_pack(state, packed);
    const uint64_t size = sw_read_varint(reader);
    if (size > sizeof packed - SW_STATE_MOTION_BYTES) {
        reader->failed = true;
        return false;
    }
    sw_read_into(reader, packed + SW_STATE_MOTION_BYTES, size);
    sw_reader body = {.bytes = packed, .size = SW_STATE_MOTION_BYTES + size};
    const bool extended = sw_body_unpack(&body, state, extension);
    reader->failed |= body.failed || body.at != body.size;
    return extended;
}

/* An event's lengths, speed and normal are kept in steps of this. */
#define EVENT_STEP (1.0 / 2048)

static void write_rounded(sw_writer *writer, double value)
{
    sw_write_varint(writer, sw_fold_sign(llrint(value / EVENT_STEP)));
}

static double read_rounded(sw_reader *reader)
{
    return (double)sw_unfold_sign(sw_read_varint(reader)) * EVENT_STEP;
}

void sw_track_write_event(sw_writer *writer, const sw_event *event)
{
    const sw_event_detail *detail = event->detail;
    sw_write_varint(writer, (uint64_t)event->kind << 1 | (detail != NULL));
    sw_write_varint(writer, event->water);
    sw_write_varint(writer, event->joint);
    sw_write_varint(writer, event->other);
    sw_write_varint(writer, event->body);
    write_rounded(writer, event->speed);
    write_rounded(writer, event->radius);
    for (int i = 0; i < 3; i++) {
        write_rounded(writer, event->position[i]);
    }
    if (detail) {
        sw_write_f32s(writer, &detail->impulse, 1);
        for (int i = 0; i < 3; i++) {
            write_rounded(writer, detail->local_points[0][i]);
            write_rounded(writer, detail->local_points[1][i]);
            write_rounded(writer, detail->normal[i]);
        }
        sw_write_varint(writer, detail->interior);
    }
}

void sw_track_read_event(sw_reader *reader, sw_event *event, sw_event_detail *detail)
{
    const uint64_t head = sw_read_varint(reader);
    *detail = (sw_event_detail){.size = sizeof *detail};
    const sw_event_kind kind = (sw_event_kind)(head >> 1);
    const bool known = head >> 1 < SW_EVENT_KIND_END && !sw_event_is_for_game(kind);
    *event = (sw_event){.kind = known ? kind : SW_EVENT_KIND_END};
    event->water = (sw_water_id)sw_read_varint(reader);
    event->joint = sw_read_varint(reader);
    event->other = sw_read_varint(reader);
    event->body = sw_read_varint(reader);
    event->speed = (float)read_rounded(reader);
    event->radius = (float)read_rounded(reader);
    for (int i = 0; i < 3; i++) {
        event->position[i] = read_rounded(reader);
    }
    if (head & 1) {
        sw_read_f32s(reader, &detail->impulse, 1);
        for (int i = 0; i < 3; i++) {
            detail->local_points[0][i] = read_rounded(reader);
            detail->local_points[1][i] = read_rounded(reader);
            detail->normal[i] = (float)read_rounded(reader);
        }
        detail->interior = (uint32_t)sw_read_varint(reader);
        event->detail = detail;
    } else if (known) {
        reader->failed |= sw_event_is_touch(event->kind) || event->kind == SW_EVENT_FLOODING;
    }
}
