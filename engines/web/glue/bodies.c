/* The bodies and joints in view, and steering. */
#include "content/names.h"
#include "content/world.h"
#include "engines/web/glue/glue.h"
#include "kernel/labels.h"
#include "kernel/list.h"
#include "kernel/tables/body_fields.h"
#include "kernel/tables/queries.h"
#include "kernel/text.h"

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

typedef struct detail {
    sw_drawn_body drawn;
    sw_body_detail more;
    double mass;
    double channels[SW_MAX_CHANNELS];
} detail;

static const char *const footing_labels[] = {[SW_FOOTING_NONE] = "none",
                                             [SW_FOOTING_GROUND] = "ground",
                                             [SW_FOOTING_LADDER] = "ladder",
                                             [SW_FOOTING_LEDGE] = "ledge",
                                             NULL};

static const sw_field motion_fields[] = {
    {SW_MEMBER(sw_body_state, position, F64)},
    {SW_MEMBER(sw_body_state, rotation, F32)},
    {SW_MEMBER(sw_body_state, velocity, F32)},
    {SW_MEMBER(sw_body_state, spin, F32)},
};
static const sw_schema motion_schema = {SW_SCHEMA(sw_body_state, motion_fields)};

#define STATE(member, kind) SW_FIELD(detail, drawn.body.state.member, #member, kind)
#define MORE(member, kind) SW_FIELD(detail, more.member, #member, kind)

static const sw_field detail_fields[] = {
    {SW_FIELD(detail, drawn.tick, "tick", U64)},
    {SW_FIELD(detail, drawn.body.state, "state", STRUCT), .schema = &motion_schema},
    {STATE(controls, AXIS), .schema = &sw_axes_schema},
    {STATE(motion, ENUM), .choices = sw_motion_labels},
    {STATE(mode, ENUM), .choices = sw_mode_labels},
    {STATE(carrier, BODY)},
    {MORE(footing, ENUM), .choices = footing_labels},
    {MORE(deck, BODY)},
    {SW_MEMBER(detail, mass, F64)},
    {SW_FIELD(detail, drawn.body.flotation.waterline, "waterline", F64)},
    {SW_MEMBER(detail, more, INLINE), .schema = &sw_flooding_schema},
    {MORE(throttles, F32), SW_COUNTED(detail, more.throttle_count)},
    {MORE(sails, F32), SW_COUNTED(detail, more.sail_count)},
    {MORE(propeller_angles, F32), SW_COUNTED(detail, more.propeller_angle_count)},
    {MORE(foil_angles, F32), SW_COUNTED(detail, more.foil_angle_count)},
    {SW_MEMBER(detail, channels, F64), .hidden = true},
};
const sw_schema sw_web_detail_schema = {SW_SCHEMA(detail, detail_fields)};

SW_EXPORT(bodyDetail) const detail *js_body_detail(double id)
{
    static detail out;
    if (!sw_replica_body(replica(), (sw_body_id)id, &out.drawn) ||
        sw_replica_body_detail(replica(), &out.drawn.body, &out.more, sizeof out.more, NULL) !=
            SW_OK) {
        return NULL;
    }
    out.mass = sw_body_mass(model_of(&out.drawn), &out.drawn.body.state);
    for (uint32_t i = 0; i < out.more.channel_count; i++) {
        out.channels[i] = sw_channel_number(out.more.channels[i].kind, out.more.channels[i].value);
    }
    return &out;
}

SW_EXPORT(findBody) double js_find_body(const char *name)
{
    return (double)sw_replica_find_body(replica(), name);
}

static const sw_field point_fields[] = {{SW_BARE(double[3], F64)}};
static const sw_schema point_schema = {SW_SCHEMA(double[3], point_fields)};

static const sw_field joint_fields[] = {
    {SW_MEMBER(sw_drawn_joint, id, ID)},
    {SW_MEMBER(sw_drawn_joint, kind, ENUM), .choices = sw_joint_labels},
    {SW_MEMBER(sw_drawn_joint, bodies, BODY)},
    {SW_MEMBER(sw_drawn_joint, length, F32)},
    {SW_MEMBER(sw_drawn_joint, ends, STRUCT), .schema = &point_schema},
};
const sw_schema sw_web_joint_schema = {SW_SCHEMA(sw_drawn_joint, joint_fields)};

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
    controls.axes[offset] = (int8_t)roundf((float)sw_clamp(value, -1.0, 1.0) * SW_AXIS_FULL);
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
    const sw_model_def *def = js_body_model(id)->def;
    const sw_traits *traits = &def->traits;
    const int32_t index = sw_name_find((const char *)traits->channels, traits->channel_count,
                                       sizeof *traits->channels, name);
    if (index < 0) {
        sw_suggestion near = {.word = name};
        SW_EACH (const sw_channel_def, channel, traits->channels, traits->channel_count) {
            sw_suggestion_offer(&near, channel->name);
        }
        (void)sw_fail_near(&near, &sw_web_error, SW_NOT_FOUND,
                           "the model \"%s\" has no channel \"%.64s\"", def->name, name);
    }
    return index;
}

/* Takes a number for each channel of a body in view, or NaN to leave one to others. An axis is
 * clamped, and an angle wrapped. */
SW_EXPORT(setChannels) sw_status js_set_channels(double id, const double *numbers)
{
    const sw_traits *traits = &js_body_model(id)->def->traits;
    int32_t values[SW_MAX_CHANNELS];
    for (uint32_t i = 0; i < traits->channel_count; i++) {
        const sw_channel_kind kind = traits->channels[i].kind;
        const double number = kind == SW_CHANNEL_AXIS    ? sw_clamp(numbers[i], -1.0, 1.0)
                              : kind == SW_CHANNEL_ANGLE ? fmod(numbers[i], 360.0)
                                                         : numbers[i] != 0.0;
        values[i] = SW_CHANNEL_KEEP;
        if (!isnan(numbers[i])) {
            SW_TRY(sw_channel_from_number(kind, number, &values[i], &sw_web_error));
        }
    }
    const sw_body_id body = (sw_body_id)id;
    if (sw_replica_set_channels(replica(), body, values, traits->channel_count, NULL) == SW_OK) {
        return SW_OK;
    }
    SW_TRY(sw_replica_steer(replica(), body, &(sw_controls){0}, &sw_web_error));
    return sw_replica_set_channels(replica(), body, values, traits->channel_count, &sw_web_error);
}
