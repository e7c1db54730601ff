#include <pb_decode.h>
#include <pb_encode.h>
#include <string.h>

#include "kernel/error.h"
#include "kernel/text.h"
#include "net/query_codec.h"

#define MOST_COLUMNS 7

/* Where a field of the Answer message lies in one answer's struct. */
typedef struct column_place {
    size_t field, offset, width, group;
} column_place;

#define PLACE(field, offset, type, group)                                                          \
    {                                                                                              \
        offsetof(sw_pb_Answer, field), offset, sizeof(type), group                                 \
    }
#define SAMPLE(field, type, group) PLACE(field, offsetof(sw_sample, field), type, group)
#define HIT(field, type, group) PLACE(field, offsetof(sw_hit, field), type, group)

_Static_assert(sizeof(sw_hit_kind) == sizeof(uint32_t), "a hit's kind travels as a fixed32");

/* Each list ends with a width of 0. */
static const column_place *columns_of(sw_query_kind kind)
{
    static const column_place samples[MOST_COLUMNS + 1] = {
        SAMPLE(height, double, 1),  SAMPLE(bed, double, 1),    SAMPLE(normal, float, 3),
        SAMPLE(velocity, float, 3), SAMPLE(density, float, 1), SAMPLE(water, uint32_t, 1),
        SAMPLE(flags, uint32_t, 1)};
    static const column_place hits[MOST_COLUMNS + 1] = {
        PLACE(hit, offsetof(sw_hit, kind), uint32_t, 1),
        HIT(water, uint32_t, 1),
        HIT(body, uint64_t, 1),
        HIT(position, double, 3),
        HIT(distance, double, 1),
        HIT(normal, float, 3),
        HIT(flags, uint32_t, 1)};
    static const column_place heights[2] = {PLACE(height, 0, double, 1)};
    static const column_place positions[2] = {PLACE(position, 0, double, 3)};
    static const column_place values[2] = {PLACE(value, 0, float, 1)};
    static const column_place wind[2] = {PLACE(velocity, 0, float, 3)};
    switch (kind) {
    case SW_QUERY_HEIGHTS:
        return heights;
    case SW_QUERY_COLUMNS:
    case SW_QUERY_POINTS:
        return samples;
    case SW_QUERY_DISPLACE:
        return positions;
    case SW_QUERY_IMMERSIONS:
    case SW_QUERY_WAVE_BOUNDS:
        return values;
    case SW_QUERY_WATER_RAYS:
    case SW_QUERY_RAYS:
    case SW_QUERY_POINT_TESTS:
        return hits;
    case SW_QUERY_WIND:
        return wind;
    default:
        return &samples[MOST_COLUMNS];
    }
}

/* An answer on its way to or from the wire. */
typedef struct passage {
    sw_crossing crossing;
    sw_answer *answer;
    sw_pb_Answer message;
    sw_packed columns[MOST_COLUMNS];
    size_t column_count;
    sw_packed local_points;  /* which a server of 1.0 leaves out */
    const sw_packed *waters; /* the column of water IDs, if there is one */
    const sw_water *water;
    const sw_water_namer *namer;
    size_t records; /* joints or clients decoded */
} passage;

static void bind_columns(passage *pass)
{
    const sw_answer *answer = pass->answer;
    for (const column_place *place = columns_of(answer->kind); place->width; place++) {
        sw_packed *column = &pass->columns[pass->column_count++];
        *column = (sw_packed){.first = (uint8_t *)answer->items + place->offset,
                              .stride = sw_query_shape_of(answer->kind).answer_size,
                              .width = place->width,
                              .group = place->group,
                              .most = answer->count * place->group};
        const pb_callback_t callback =
            pass->crossing.encoding ? sw_packed_encoder(column) : sw_packed_decoder(column);
        memcpy((uint8_t *)&pass->message + place->field, &callback, sizeof callback);
        if (place->field == offsetof(sw_pb_Answer, water)) {
            pass->waters = column;
        }
    }
    if (answer->details) {
        pass->local_points = (sw_packed){.first = answer->details->local_point,
                                         .stride = sizeof *answer->details,
                                         .width = sizeof(double),
                                         .group = 3,
                                         .most = 3 * answer->count};
        pass->message.local_point = pass->crossing.encoding
                                        ? sw_packed_encoder(&pass->local_points)
                                        : sw_packed_decoder(&pass->local_points);
    }
}

static void cross_state(sw_crossing *crossing, sw_body_state *state, sw_pb_BodyState *message)
{
    SW_CROSS(crossing, state->model, message->model);
    SW_CROSS_VECTOR(crossing, state->position, message, position);
    SW_CROSS_WHOLE(crossing, state->rotation, message, rotation);
    SW_CROSS_VECTOR(crossing, state->velocity, message, velocity);
    SW_CROSS_VECTOR(crossing, state->spin, message, spin);
    sw_cross_controls(crossing, &state->controls, message->controls, &message->controls_count);
    SW_CROSS(crossing, state->carrier, message->carrier);
    SW_CROSS_VECTOR(crossing, state->deck_position, message, deck_position);
    SW_CROSS_VECTOR(crossing, state->deck_rotation, message, deck_rotation);
    SW_CROSS(crossing, state->mass, message->mass);
    SW_CROSS(crossing, state->gravity_scale, message->gravity_scale);
    SW_CROSS(crossing, state->water, message->water);
    SW_CROSS(crossing, state->motion, message->motion);
    SW_CROSS(crossing, state->mode, message->mode);
    SW_CROSS(crossing, state->wet, message->wet);
}

static void cross_detail(sw_crossing *crossing, sw_body_detail *detail, sw_pb_Inspection *message)
{
    SW_CROSS(crossing, detail->floodwater, message->floodwater);
    SW_CROSS(crossing, detail->interior_count, message->interiors_count);
    for (size_t i = 0; i < detail->interior_count; i++) {
        sw_interior_water *water = &detail->interiors[i];
        SW_CROSS_TEXT(crossing, water->name, message->interiors[i].name);
        SW_CROSS(crossing, water->capacity, message->interiors[i].capacity);
        SW_CROSS(crossing, water->volume, message->interiors[i].volume);
        SW_CROSS(crossing, water->level, message->interiors[i].level);
    }
    SW_CROSS(crossing, detail->hole_count, message->holes_count);
    for (size_t i = 0; i < detail->hole_count; i++) {
        sw_hole *hole = &detail->holes[i];
        SW_CROSS_VECTOR(crossing, hole->at, &message->holes[i], at);
        SW_CROSS(crossing, hole->area, message->holes[i].area);
        SW_CROSS(crossing, hole->interior, message->holes[i].interior);
        SW_CROSS(crossing, hole->to, message->holes[i].to);
    }
}

static void cross_gear(sw_crossing *crossing, sw_body_detail *detail, sw_pb_Inspection *message)
{
    SW_CROSS(crossing, detail->channel_count, message->channels_count);
    for (size_t i = 0; i < detail->channel_count; i++) {
        SW_CROSS_TEXT(crossing, detail->channels[i].name, message->channels[i].name);
        SW_CROSS(crossing, detail->channels[i].kind, message->channels[i].kind);
        SW_CROSS(crossing, detail->channels[i].value, message->channels[i].value);
    }
    SW_CROSS(crossing, detail->throttle_count, message->throttles_count);
    for (size_t i = 0; i < detail->throttle_count; i++) {
        SW_CROSS(crossing, detail->throttles[i], message->throttles[i]);
    }
    SW_CROSS(crossing, detail->sail_count, message->sails_count);
    for (size_t i = 0; i < detail->sail_count; i++) {
        SW_CROSS(crossing, detail->sails[i], message->sails[i]);
    }
    SW_CROSS(crossing, detail->propeller_angle_count, message->propeller_angles_count);
    for (size_t i = 0; i < detail->propeller_angle_count; i++) {
        SW_CROSS(crossing, detail->propeller_angles[i], message->propeller_angles[i]);
    }
    SW_CROSS(crossing, detail->foil_angle_count, message->foil_angles_count);
    for (size_t i = 0; i < detail->foil_angle_count; i++) {
        SW_CROSS(crossing, detail->foil_angles[i], message->foil_angles[i]);
    }
}

static void cross_inspection(sw_crossing *crossing, sw_inspection_answer *answer,
                             sw_pb_Inspection *message)
{
    sw_inspection *body = &answer->body;
    cross_detail(crossing, &answer->detail, message);
    cross_gear(crossing, &answer->detail, message);
    SW_CROSS(crossing, body->id, message->id);
    SW_CROSS_TEXT(crossing, body->name, message->name);
    SW_CROSS_TEXT(crossing, body->model, message->model);
    message->has_state = true;
    cross_state(crossing, &body->state, &message->state);
    SW_CROSS(crossing, body->flotation.waterline, message->waterline);
    SW_CROSS(crossing, body->flotation.wet_pontoons, message->wet_pontoons);
    SW_CROSS(crossing, body->flotation.submerged, message->submerged);
    SW_CROSS(crossing, body->flotation.water, message->water);
    SW_CROSS_TEXT(crossing, body->authority.region, message->region);
    SW_CROSS(crossing, body->authority.island, message->island);
    SW_CROSS(crossing, body->authority.joint_count, message->joint_count);
    SW_CROSS(crossing, body->authority.pinned, message->pinned);
    SW_CROSS(crossing, body->force_count, message->forces_count);
    for (size_t i = 0; i < body->force_count; i++) {
        SW_CROSS_TEXT(crossing, body->forces[i].kind, message->forces[i].kind);
        SW_CROSS_VECTOR(crossing, body->forces[i].force, &message->forces[i], force);
        SW_CROSS_VECTOR(crossing, body->forces[i].torque, &message->forces[i], torque);
    }
}

static void cross_status(sw_crossing *crossing, sw_server_status *status, sw_pb_Status *message)
{
    SW_CROSS(crossing, status->tick, message->tick);
    SW_CROSS(crossing, status->hash, message->hash);
    SW_CROSS(crossing, status->epoch, message->epoch);
    SW_CROSS(crossing, status->settled_tick, message->settled_tick);
    SW_CROSS(crossing, status->oldest_tick, message->oldest_tick);
    SW_CROSS(crossing, status->durable_tick, message->durable_tick);
    SW_CROSS(crossing, status->late_ticks, message->late_ticks);
    SW_CROSS(crossing, status->tick_p50_ms, message->tick_p50_ms);
    SW_CROSS(crossing, status->tick_p99_ms, message->tick_p99_ms);
    SW_CROSS(crossing, status->tick_rate, message->tick_rate);
    SW_CROSS(crossing, status->revision, message->revision);
    SW_CROSS(crossing, status->bodies, message->bodies);
    SW_CROSS(crossing, status->joints, message->joints);
    SW_CROSS(crossing, status->islands, message->islands);
    SW_CROSS(crossing, status->clients, message->clients);
    SW_CROSS(crossing, status->recording, message->recording);
}

static void cross_joint(sw_crossing *crossing, sw_joint *joint, sw_pb_Joint *message)
{
    SW_CROSS(crossing, joint->id, message->id);
    SW_CROSS(crossing, joint->kind, message->kind);
    SW_CROSS(crossing, joint->bodies[0], message->first);
    SW_CROSS(crossing, joint->bodies[1], message->second);
    SW_CROSS(crossing, joint->length, message->length);
    SW_CROSS_VECTOR(crossing, joint->ends[0], message, first_end);
    SW_CROSS_VECTOR(crossing, joint->ends[1], message, second_end);
    SW_CROSS(crossing, joint->force, message->force);
    SW_CROSS(crossing, joint->crosses_islands, message->crosses_islands);
    SW_CROSS(crossing, joint->angle, message->angle);
}

static void cross_client(sw_crossing *crossing, sw_client_info *client, sw_pb_Client *message)
{
    SW_CROSS(crossing, client->player, message->player);
    SW_CROSS(crossing, client->role, message->role);
    SW_CROSS(crossing, client->round_trip_ms, message->round_trip_ms);
    SW_CROSS(crossing, client->bytes_sent, message->bytes_sent);
    SW_CROSS(crossing, client->bytes_received, message->bytes_received);
}

typedef union record {
    sw_pb_Joint joint;
    sw_pb_Client client;
} record;

static void cross_record(passage *pass, size_t index, record *message)
{
    if (pass->answer->kind == SW_QUERY_JOINTS) {
        cross_joint(&pass->crossing, (sw_joint *)pass->answer->items + index, &message->joint);
    } else {
        cross_client(&pass->crossing, (sw_client_info *)pass->answer->items + index,
                     &message->client);
    }
}

static bool encode_records(pb_ostream_t *stream, const pb_field_t *field, void *const *argument)
{
    passage *pass = *argument;
    for (size_t i = 0; i < pass->answer->count; i++) {
        record message;
        memset(&message, 0, sizeof message);
        cross_record(pass, i, &message);
        if (!pb_encode_tag_for_field(stream, field) ||
            !pb_encode_submessage(stream, field->submsg_desc, &message)) {
            return false;
        }
    }
    return true;
}

static bool decode_record(pb_istream_t *stream, const pb_field_t *field, void **argument)
{
    passage *pass = *argument;
    if (pass->records == pass->answer->count) {
        PB_RETURN_ERROR(stream, "too many entries");
    }
    record message;
    memset(&message, 0, sizeof message);
    if (!pb_decode(stream, field->submsg_desc, &message)) {
        return false;
    }
    cross_record(pass, pass->records++, &message);
    return true;
}

static bool encode_water_names(pb_ostream_t *stream, const pb_field_t *field, void *const *argument)
{
    const passage *pass = *argument;
    sw_water_id recent[256] = {0}; /* a clash only names a water twice */
    for (size_t i = 0; i < pass->answer->count; i++) {
        sw_pb_WaterName message;
        memcpy(&message.id, (uint8_t *)pass->waters->first + i * pass->waters->stride,
               sizeof message.id);
        if (message.id == 0 || recent[message.id % SW_COUNT(recent)] == message.id) {
            continue;
        }
        recent[message.id % SW_COUNT(recent)] = message.id;
        const char *name = sw_water_name(pass->water, message.id);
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
    const passage *pass = *argument;
    sw_pb_WaterName message = {0};
    if (!pb_decode(stream, field->submsg_desc, &message)) {
        return false;
    }
    sw_text_mend(message.name);
    pass->namer->name(pass->namer->user, message.id, message.name);
    return true;
}

static void bind_lists(passage *pass)
{
    pb_callback_t records = {.funcs.decode = decode_record, .arg = pass};
    pb_callback_t names = {.funcs.decode = decode_water_name, .arg = pass};
    if (pass->crossing.encoding) {
        records.funcs.encode = encode_records;
        names.funcs.encode = encode_water_names;
    }
    if (pass->answer->kind == SW_QUERY_JOINTS) {
        pass->message.joints = records;
    } else if (pass->answer->kind == SW_QUERY_CLIENTS) {
        pass->message.clients = records;
    } else if (pass->waters) {
        pass->message.waters = names;
    }
}

/* The fields that are not callbacks. */
static void cross_answer(passage *pass)
{
    sw_answer *answer = pass->answer;
    sw_pb_Answer *message = &pass->message;
    SW_CROSS(&pass->crossing, answer->time.tick, message->tick);
    SW_CROSS(&pass->crossing, answer->time.fraction, message->fraction);
    SW_CROSS(&pass->crossing, answer->provisional, message->provisional);
    SW_CROSS(&pass->crossing, answer->next, message->next);
    if (answer->kind == SW_QUERY_BODY) {
        message->has_inspection = true;
        cross_inspection(&pass->crossing, answer->items, &message->inspection);
    } else if (answer->kind == SW_QUERY_STATUS) {
        message->has_status = true;
        cross_status(&pass->crossing, answer->items, &message->status);
    }
}

sw_status sw_answer_write(sw_writer *writer, uint64_t id, const sw_answer *answer,
                          const sw_water *water, sw_error *error)
{
    sw_answer copy = *answer;
    passage pass = {.crossing.encoding = true, .answer = &copy, .water = water};
    bind_columns(&pass);
    bind_lists(&pass);
    cross_answer(&pass);
    return sw_message_write(writer, id, sw_pb_ServerMessage_answer_tag, sw_pb_Answer_fields,
                            &pass.message, error);
}

/* Makes what a server sent safe to print and to index by. */
static sw_status finish_inspection(sw_inspection_answer *answer, sw_error *error)
{
    sw_inspection *body = &answer->body;
    sw_body_detail *detail = &answer->detail;
    detail->size = sizeof *detail;
    const uint32_t gear = detail->channel_count + detail->throttle_count + detail->sail_count;
    body->detail = detail->interior_count + gear > 0 ? detail : NULL;
    for (size_t i = 0; i < detail->channel_count; i++) {
        sw_text_mend(detail->channels[i].name);
    }
    for (size_t i = 0; i < detail->interior_count; i++) {
        sw_text_mend(detail->interiors[i].name);
    }
    sw_text_mend(body->name);
    sw_text_mend(body->model);
    sw_text_mend(body->authority.region);
    for (size_t i = 0; i < body->force_count; i++) {
        sw_text_mend(body->forces[i].kind);
    }
    const int32_t count = (int32_t)detail->interior_count;
    for (const sw_hole *hole = detail->holes; hole < detail->holes + detail->hole_count; hole++) {
        if (hole->interior < 0 || hole->interior >= count || hole->to < SW_OUTSIDE ||
            hole->to >= count) {
            return sw_fail(error, SW_MALFORMED, "a hole opens an interior that the body lacks");
        }
    }
    return SW_OK;
}

sw_status sw_answer_read(sw_span body, sw_answer *answer, const sw_water_namer *namer,
                         sw_error *error)
{
    passage pass = {.answer = answer, .namer = namer};
    bind_columns(&pass);
    bind_lists(&pass);
    SW_TRY(sw_message_decode(body, sw_pb_Answer_fields, &pass.message, error));
    cross_answer(&pass);
    for (size_t i = 0; i < pass.column_count; i++) {
        const sw_packed *column = &pass.columns[i];
        if (i == 0 && column->numbers >= column->group) {
            answer->count = column->numbers / column->group;
        }
        if (column->numbers != answer->count * column->group) {
            return sw_fail(error, SW_MALFORMED, "an answer's columns are empty or uneven");
        }
    }
    for (size_t i = 0; answer->details && i < pass.local_points.numbers / 3; i++) {
        answer->details[i].size = sizeof *answer->details;
    }
    if (answer->kind == SW_QUERY_BODY) {
        SW_TRY(finish_inspection(answer->items, error));
    } else if (answer->kind == SW_QUERY_JOINTS || answer->kind == SW_QUERY_CLIENTS) {
        answer->count = pass.records;
    }
    return sw_crossing_check(&pass.crossing, error);
}
