#include "net/snapshot/touch.h"

#include <float.h>

#include "kernel/vec.h"
#include "net/snapshot/snapshot.h"

enum { SLOT_ORDER = 7, POSITION_ORDER = 10, POINT_ORDER = 7, SPEED_ORDER = 6 };
enum { NEAR_SLOT_ORDER = 4, HEIGHT_ORDER = 7 }; /* in compact snapshots */
enum { NORMAL_BITS = 9, NORMAL_STEPS = 255, IMPULSE_BITS = 15 };

/* Enough for two points on opposite sides of the world. */
#define MAX_STEPS ((int64_t)(4.0 * SW_MAX_DISTANCE) * SW_STEPS_PER_METRE)

/* NaN becomes the lowest. */
static int64_t to_steps(double metres)
{
    const double most = 0.5 * (double)MAX_STEPS;
    return (int64_t)floor(sw_clamp(metres * SW_STEPS_PER_METRE, -most, most) + 0.5);
}

/* Bodies that meet were often made together. */
static void put_id(sw_bit_writer *writer, sw_touch_context *context, sw_body_id id)
{
    if (context->compact) {
        sw_put_signed_code(writer, (int64_t)SW_SLOT_OF(id) - context->slot, NEAR_SLOT_ORDER);
    } else {
        sw_put_code(writer, SW_SLOT_OF(id), SLOT_ORDER);
    }
    context->slot = SW_SLOT_OF(id);
    sw_put_code(writer, (id >> SW_SLOT_BITS) - 1, 0);
}

static sw_body_id get_id(sw_bit_reader *reader, sw_touch_context *context)
{
    const uint64_t slot =
        context->compact
            ? (uint64_t)(context->slot + sw_get_signed_code(reader, NEAR_SLOT_ORDER, SW_MAX_SLOT))
            : sw_get_code(reader, SLOT_ORDER, SW_MAX_SLOT);
    reader->failed = reader->failed || slot > SW_MAX_SLOT;
    context->slot = SW_SLOT_OF(slot);
    return (sw_get_code(reader, 0, (SW_MAX_ID >> SW_SLOT_BITS) - 1) + 1) << SW_SLOT_BITS |
           context->slot;
}

static unsigned position_order(const sw_touch_context *context, int axis)
{
    return context->compact && axis == 1 ? HEIGHT_ORDER : POSITION_ORDER;
}

static void put_local_point(sw_bit_writer *writer, const double point[3])
{
    for (int i = 0; i < 3; i++) {
        sw_put_signed_code(writer, to_steps(point[i]), POINT_ORDER);
    }
}

static void get_local_point(sw_bit_reader *reader, double point[3])
{
    for (int i = 0; i < 3; i++) {
        point[i] = (double)sw_get_signed_code(reader, POINT_ORDER, MAX_STEPS) / SW_STEPS_PER_METRE;
    }
}

/* The octahedral map lays the lower half of the directions in the corners of a square. */
static sw_v3 fold_lower_half(sw_v3 v)
{
    return v.y < 0.0 ? (sw_v3){copysign(1.0 - fabs(v.z), v.x), v.y, copysign(1.0 - fabs(v.x), v.z)}
                     : v;
}

static void put_normal(sw_bit_writer *writer, const float normal[3])
{
    const sw_v3 v = sw_v3_loadf(normal);
    const double sum = fabs(v.x) + fabs(v.y) + fabs(v.z);
    if (sw_put_flag(writer, sum > 0.0)) {
        const sw_v3 flat = fold_lower_half(sw_v3_scale(v, 1.0 / sum));
        sw_put_bits(writer, (uint64_t)((sw_clamp(flat.x, -1.0, 1.0) + 1.0) * NORMAL_STEPS + 0.5),
                    NORMAL_BITS);
        sw_put_bits(writer, (uint64_t)((sw_clamp(flat.z, -1.0, 1.0) + 1.0) * NORMAL_STEPS + 0.5),
                    NORMAL_BITS);
    }
}

static void get_normal(sw_bit_reader *reader, float normal[3])
{
    if (sw_get_flag(reader)) {
        const double x = (double)sw_get_bits(reader, NORMAL_BITS) / NORMAL_STEPS - 1.0;
        const double z = (double)sw_get_bits(reader, NORMAL_BITS) / NORMAL_STEPS - 1.0;
        sw_v3_storef(sw_v3_unit(fold_lower_half((sw_v3){x, 1.0 - fabs(x) - fabs(z), z})), normal);
    }
}

/* A float's exponent and its first seven bits of mantissa, rounded. */
static void put_impulse(sw_bit_writer *writer, float impulse)
{
    if (sw_put_flag(writer, impulse > 0.0f)) {
        const float bounded = fminf(impulse, 0.5f * FLT_MAX);
        uint32_t bits;
        memcpy(&bits, &bounded, sizeof bits);
        sw_put_bits(writer, (bits + 0x8000) >> 16, IMPULSE_BITS);
    }
}

static float get_impulse(sw_bit_reader *reader)
{
    const uint32_t bits =
        sw_get_flag(reader) ? (uint32_t)sw_get_bits(reader, IMPULSE_BITS) << 16 : 0;
    float impulse;
    memcpy(&impulse, &bits, sizeof impulse);
    reader->failed = reader->failed || !isfinite(impulse);
    return impulse;
}

/* An end has no speed. */
static unsigned speed_order(const sw_touch_context *context, const sw_event *event)
{
    return context->compact &&
                   (event->kind == SW_EVENT_CONTACT_END || event->kind == SW_EVENT_SENSOR_EXIT)
               ? 0
               : SPEED_ORDER;
}

bool sw_put_touch(sw_bit_writer *writer, sw_touch_context *context, const sw_event *event)
{
    const size_t start = writer->at;
    sw_touch_context next = *context;
    sw_put_flag(writer, true);
    sw_put_bits(writer, event->kind - SW_EVENT_CONTACT, 2);
    sw_put_age(writer, context->tick, event->tick);
    for (int i = 0; i < 3; i++) {
        next.position[i] = to_steps(event->position[i]);
        sw_put_signed_code(writer, next.position[i] - context->position[i],
                           position_order(context, i));
    }
    put_id(writer, &next, event->body);
    put_local_point(writer, event->detail->local_points[0]);
    if (sw_put_flag(writer, event->other != 0)) {
        put_id(writer, &next, event->other);
        put_local_point(writer, event->detail->local_points[1]);
    }
    put_normal(writer, event->detail->normal);
    put_impulse(writer, event->detail->impulse);
    sw_put_signed_code(writer, to_steps(event->speed), speed_order(context, event));
    if (!sw_bit_writer_fitted(writer, start)) {
        return false;
    }
    *context = next;
    return true;
}

bool sw_get_touch(sw_bit_reader *reader, sw_touch_context *context, sw_event *event,
                  sw_event_detail *detail)
{
    /* Anything under a byte is padding, which sw_bit_reader_done checks. */
    if (reader->failed || reader->size * 8 - reader->at < 8) {
        return false;
    }
    reader->failed = !sw_get_flag(reader);
    *detail = (sw_event_detail){.size = sizeof *detail};
    *event = (sw_event){.kind = (sw_event_kind)(SW_EVENT_CONTACT + sw_get_bits(reader, 2)),
                        .detail = detail};
    event->tick = sw_get_age(reader, context->tick);
    for (int i = 0; i < 3; i++) {
        context->position[i] += sw_get_signed_code(reader, position_order(context, i), MAX_STEPS);
        event->position[i] = (double)context->position[i] / SW_STEPS_PER_METRE;
    }
    event->body = get_id(reader, context);
    get_local_point(reader, detail->local_points[0]);
    if (sw_get_flag(reader)) {
        event->other = get_id(reader, context);
        get_local_point(reader, detail->local_points[1]);
    } else {
        memcpy(detail->local_points[1], event->position, sizeof event->position);
    }
    get_normal(reader, detail->normal);
    detail->impulse = get_impulse(reader);
    event->speed = (float)sw_get_signed_code(reader, speed_order(context, event), MAX_STEPS) /
                   SW_STEPS_PER_METRE;
    return !reader->failed;
}
