/* Every event of every tick is written, so that is done here, without nanopb's walk over all of an
 * Event's fields. */
#include "kernel/bounds.h"
#include "kernel/tables/events.h"
#include "kernel/text.h"
#include "net/game_codec.h"

#define TAG(field) sw_pb_Event_##field##_tag

enum { MOST_BYTES_BUT_DATA = 512, LENGTH_BYTES = 3 };

static uint8_t *put_varint(uint8_t *to, uint64_t value)
{
    for (; value >= 0x80; value >>= 7) {
        *to++ = (uint8_t)(value | 0x80);
    }
    *to++ = (uint8_t)value;
    return to;
}

static uint8_t *put_number(uint8_t *to, uint32_t tag, uint64_t value)
{
    return value == 0 ? to : put_varint(put_varint(to, tag << 3 | PB_WT_VARINT), value);
}

static uint8_t *put_float(uint8_t *to, uint32_t tag, float value)
{
    if (value == 0.0f) {
        return to;
    }
    to = put_varint(to, tag << 3 | PB_WT_32BIT);
    return (uint8_t *)memcpy(to, &value, sizeof value) + sizeof value;
}

static uint8_t *put_bytes(uint8_t *to, uint32_t tag, const void *bytes, size_t size)
{
    if (size == 0) {
        return to;
    }
    to = put_varint(put_varint(to, tag << 3 | PB_WT_STRING), size);
    return (uint8_t *)memcpy(to, bytes, size) + size;
}

static uint8_t *put_touch(uint8_t *to, const sw_event_detail *detail)
{
    to = put_bytes(to, TAG(local_points), detail->local_points, sizeof detail->local_points);
    to = put_bytes(to, TAG(normal), detail->normal, sizeof detail->normal);
    return put_float(to, TAG(impulse), detail->impulse);
}

static uint8_t *put_detail(uint8_t *to, const sw_event_detail *detail)
{
    to = put_number(to, TAG(interior), detail->interior);
    to = put_number(to, TAG(player), detail->player);
    to = put_bytes(to, TAG(name), detail->name, detail->name ? strlen(detail->name) : 0);
    to = put_bytes(to, TAG(data), detail->data, detail->data_size);
    to = put_number(to, TAG(seen_tick), detail->seen.tick);
    to = put_number(to, TAG(seen_fraction), detail->seen.fraction);
    to = put_number(to, TAG(channel), detail->channel);
    to = put_number(to, TAG(channel_kind), detail->channel_kind);
    to = put_number(to, TAG(value), sw_fold_sign(detail->value));
    to = put_number(to, TAG(presses), detail->presses);
    to = put_number(to, TAG(role), detail->role);
    to = put_number(to, TAG(reason), detail->reason);
    to = put_number(to, TAG(present), detail->present);
    return put_number(to, TAG(last_tick), detail->last_tick);
}

static uint8_t *put_event(uint8_t *to, const sw_event *event, uint32_t number)
{
    to = put_number(to, TAG(kind), event->kind);
    to = put_number(to, TAG(tick), event->tick);
    to = put_number(to, TAG(number), number);
    to = put_number(to, TAG(body), event->body);
    to = put_number(to, TAG(other), event->other);
    to = put_number(to, TAG(joint), event->joint);
    to = put_number(to, TAG(water), event->water);
    if (!sw_event_type_of(event->kind)->bodiless) {
        to = put_bytes(to, TAG(position), event->position, sizeof event->position);
    }
    to = put_float(to, TAG(speed), event->speed);
    to = put_float(to, TAG(radius), event->radius);
    if (!event->detail) {
        return to;
    }
    return sw_event_is_touch(event->kind) ? put_touch(to, event->detail)
                                          : put_detail(to, event->detail);
}

void sw_event_write(sw_writer *writer, const sw_event *event, uint32_t number)
{
    uint8_t *start = sw_write_space(writer, MOST_BYTES_BUT_DATA +
                                                (event->detail ? event->detail->data_size : 0));
    if (!start) {
        return;
    }
    uint8_t *body = start + 1 + LENGTH_BYTES;
    const size_t size = (size_t)(put_event(body, event, number) - body);
    uint8_t *to = put_varint(put_varint(start, sw_pb_Feed_events_tag << 3 | PB_WT_STRING), size);
    writer->size = (size_t)((uint8_t *)memmove(to, body, size) + size - writer->bytes);
}

static void read_detail(const sw_pb_Event *wire, sw_span data, sw_read_event *read)
{
    sw_event_detail *detail = &read->detail;
    *detail = (sw_event_detail){.size = sizeof *detail,
                                .impulse = wire->impulse,
                                .interior = wire->interior,
                                .player = wire->player,
                                .name = memcpy(read->name, wire->name, SW_NAME_SIZE),
                                .data = data.bytes,
                                .seen = {wire->seen_tick, (uint16_t)wire->seen_fraction},
                                .last_tick = wire->last_tick,
                                .data_size = (uint32_t)data.size,
                                .channel = wire->channel,
                                .channel_kind = (sw_channel_kind)wire->channel_kind,
                                .value = wire->value,
                                .presses = wire->presses,
                                .role = (uint32_t)wire->role,
                                .reason = (sw_status)wire->reason,
                                .present = wire->present};
    memcpy(detail->local_points, wire->local_points, sizeof detail->local_points);
    memcpy(detail->normal, wire->normal, sizeof detail->normal);
}

static sw_status read_event(sw_span bytes, sw_read_event *read, sw_error *error)
{
    sw_pb_Event wire = sw_pb_Event_init_zero;
    SW_TRY(sw_message_decode(bytes, sw_pb_Event_fields, &wire, error));
    const sw_event_kind kind = (sw_event_kind)wire.kind;
    const sw_span data =
        kind == SW_EVENT_MESSAGE ? sw_message_field(bytes, TAG(data)) : (sw_span){0};
    if (wire.tick > SW_MAX_TICK || data.size > SW_MAX_MESSAGE_DATA ||
        sw_name_check(wire.name, NULL) != SW_OK) {
        return sw_fail(error, SW_MALFORMED, "an event's tick, name or data is past its limit");
    }
    read_detail(&wire, data, read);
    const sw_event_type *type = sw_event_type_of(kind);
    const bool detailed = type && (type->route == SW_ROUTE_TOUCH || type->route == SW_ROUTE_GAME ||
                                   kind == SW_EVENT_FLOODING);
    read->number = wire.number;
    read->event = (sw_event){.kind = kind,
                             .water = wire.water,
                             .tick = wire.tick,
                             .body = wire.body,
                             .joint = wire.joint,
                             .position = {wire.position[0], wire.position[1], wire.position[2]},
                             .speed = wire.speed,
                             .radius = wire.radius,
                             .other = wire.other,
                             .detail = detailed ? &read->detail : NULL};
    return SW_OK;
}

sw_status sw_event_read_next(sw_span *feed, sw_read_event *read, sw_error *error)
{
    sw_span event;
    return sw_message_next_field(feed, sw_pb_Feed_events_tag, &event)
               ? read_event(event, read, error)
               : SW_NOT_FOUND;
}
