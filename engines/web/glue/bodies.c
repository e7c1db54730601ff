/* The bodies and joints in view, and steering. */
#include "content/world.h"
#include "engines/web/glue/glue.h"
#include "kernel/list.h"

static sw_replica *replica(void)
{
    return sw_client_replica(sw_web_client);
}

/* Only doubles, because each frame reads every body straight from one typed array. */
typedef struct body_record {
    double id;
    double model; /* enough of its content ID to tell that it has changed */
    double position[3], rotation[4], velocity[3], spin[3];
    double submerged;
    double predicted, exact, steered, teleported, ahead;
} body_record;

#define NUMBERS(member) SW_MEMBER(body_record, member, F64)

static const sw_field body_fields[] = {
    {NUMBERS(id)},       {NUMBERS(model)},   {NUMBERS(position)},   {NUMBERS(rotation)},
    {NUMBERS(velocity)}, {NUMBERS(spin)},    {NUMBERS(submerged)},  {NUMBERS(predicted)},
    {NUMBERS(exact)},    {NUMBERS(steered)}, {NUMBERS(teleported)}, {NUMBERS(ahead)},
};
const sw_schema sw_web_body_schema = {SW_SCHEMA(body_record, body_fields)};

static void fill_record(const sw_drawn_body *drawn, body_record *record)
{
    const sw_body_state *state = &drawn->body.state;
    const float *rotation = drawn->rotation;
    *record =
        (body_record){.id = (double)drawn->body.id,
                      .model = (double)(state->model >> 12),
                      .position = {drawn->position[0], drawn->position[1], drawn->position[2]},
                      .rotation = {rotation[0], rotation[1], rotation[2], rotation[3]},
                      .velocity = {state->velocity[0], state->velocity[1], state->velocity[2]},
                      .spin = {state->spin[0], state->spin[1], state->spin[2]},
                      .submerged = drawn->body.flotation.submerged,
                      .predicted = drawn->flags & SW_DRAWN_PREDICTED,
                      .exact = drawn->flags & SW_DRAWN_EXACT,
                      .steered = drawn->flags & SW_DRAWN_STEERED,
                      .teleported = drawn->flags & SW_DRAWN_TELEPORTED,
                      .ahead = drawn->flags & SW_DRAWN_AHEAD};
}

sw_status sw_web_gather_bodies(const void **records, size_t *count)
{
    static SW_LIST_OF(body_record) list;
    const sw_replica *from = replica();
    list.count = 0;
    sw_drawn_body drawn;
    for (size_t cursor = 0; sw_replica_next_body(from, &cursor, &drawn);) {
        if (!SW_LIST_ROOM(list, 1)) {
            return SW_NO_MEMORY;
        }
        fill_record(&drawn, &list.at[list.count++]);
    }
    *records = list.at;
    *count = list.count;
    return SW_OK;
}

static const sw_model *model_of(const sw_drawn_body *drawn)
{
    return sw_world_model(sw_client_world(sw_web_client), drawn->body.state.model);
}

/* These three give NULL for a body that is not in view. */

SW_EXPORT(bodyName) const char *js_body_name(double id)
{
    sw_drawn_body drawn;
    return sw_replica_body(replica(), (sw_body_id)id, &drawn) ? drawn.body.name : NULL;
}

SW_EXPORT(bodyModel) const sw_model *js_body_model(double id)
{
    sw_drawn_body drawn;
    return sw_replica_body(replica(), (sw_body_id)id, &drawn) ? model_of(&drawn) : NULL;
}

SW_EXPORT(bodyDetail) const sw_engine_detail *js_body_detail(double id)
{
    static sw_engine_detail out;
    return sw_engine_read_detail(sw_web_client, (sw_body_id)id, &out) ? &out : NULL;
}

SW_EXPORT(findBody) double js_find_body(const char *name)
{
    return (double)sw_replica_find_body(replica(), name);
}

/* NULL after the last. */
SW_EXPORT(nextJoint) const sw_drawn_joint *js_next_joint(bool first)
{
    static sw_drawn_joint joint;
    static size_t cursor;
    cursor = first ? 0 : cursor;
    return sw_replica_next_joint(replica(), &cursor, &joint) ? &joint : NULL;
}

SW_EXPORT(lookFrom) sw_status js_look_from(double x, double y, double z)
{
    return sw_replica_look_from(replica(), (double[3]){x, y, z}, &sw_web_error);
}

static sw_controls controls;

SW_EXPORT(setAxis) void js_set_axis(size_t offset, double value)
{
    controls.axes[offset] = sw_engine_axis_value(value);
}

/* With the axes that were set since the last call. */
SW_EXPORT(steer) sw_status js_steer(double id, bool held)
{
    const sw_controls given = controls;
    controls = (sw_controls){0};
    return sw_replica_steer(replica(), (sw_body_id)id, held ? &given : NULL, &sw_web_error);
}

/* The index of a channel of a body in view, or -1 with an error. */
SW_EXPORT(findChannel) int32_t js_find_channel(double id, const char *name)
{
    return sw_engine_find_channel(js_body_model(id), name, &sw_web_error);
}

/* Takes a number for each channel of a body in view, or NaN to leave one to others. */
SW_EXPORT(setChannels) sw_status js_set_channels(double id, const double *numbers)
{
    const sw_traits *traits = &js_body_model(id)->def->traits;
    int32_t values[SW_MAX_CHANNELS];
    for (uint32_t i = 0; i < traits->channel_count; i++) {
        values[i] = SW_CHANNEL_KEEP;
        if (!isnan(numbers[i])) {
            SW_TRY(sw_engine_channel_value(traits->channels[i].kind, numbers[i], &values[i],
                                           &sw_web_error));
        }
    }
    const sw_body_id body = (sw_body_id)id;
    if (sw_replica_set_channels(replica(), body, values, traits->channel_count, NULL) == SW_OK) {
        return SW_OK;
    }
    SW_TRY(sw_replica_steer(replica(), body, &(sw_controls){0}, &sw_web_error));
    return sw_replica_set_channels(replica(), body, values, traits->channel_count, &sw_web_error);
}
