/* The structs that an engine shows to its scripts, by the names that they have there. */
#include "engines/common/common.h"
#include "kernel/labels.h"
#include "kernel/tables/body_fields.h"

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

#define STATE(member, kind) SW_FIELD(sw_engine_detail, drawn.body.state.member, #member, kind)
#define MORE(member, kind) SW_FIELD(sw_engine_detail, more.member, #member, kind)

static const sw_field detail_fields[] = {
    {SW_FIELD(sw_engine_detail, drawn.tick, "tick", U64)},
    {SW_FIELD(sw_engine_detail, drawn.body.state, "state", STRUCT), .schema = &motion_schema},
    {STATE(controls, AXIS), .schema = &sw_axes_schema},
    {STATE(motion, ENUM), .choices = sw_motion_labels},
    {STATE(mode, ENUM), .choices = sw_mode_labels},
    {STATE(carrier, BODY)},
    {MORE(footing, ENUM), .choices = footing_labels},
    {MORE(deck, BODY)},
    {SW_MEMBER(sw_engine_detail, mass, F64)},
    {SW_FIELD(sw_engine_detail, drawn.body.flotation.waterline, "waterline", F64)},
    {SW_MEMBER(sw_engine_detail, more, INLINE), .schema = &sw_flooding_schema},
    {MORE(throttles, F32), SW_COUNTED(sw_engine_detail, more.throttle_count)},
    {MORE(sails, F32), SW_COUNTED(sw_engine_detail, more.sail_count)},
    {MORE(propeller_angles, F32), SW_COUNTED(sw_engine_detail, more.propeller_angle_count)},
    {MORE(foil_angles, F32), SW_COUNTED(sw_engine_detail, more.foil_angle_count)},
    {SW_MEMBER(sw_engine_detail, channels, F64), .hidden = true},
};
const sw_schema sw_engine_detail_schema = {SW_SCHEMA(sw_engine_detail, detail_fields)};

static const sw_field point_fields[] = {{SW_BARE(double[3], F64)}};
static const sw_schema point_schema = {SW_SCHEMA(double[3], point_fields)};

static const sw_field joint_fields[] = {
    {SW_MEMBER(sw_drawn_joint, id, ID)},
    {SW_MEMBER(sw_drawn_joint, kind, ENUM), .choices = sw_joint_labels},
    {SW_MEMBER(sw_drawn_joint, bodies, BODY)},
    {SW_MEMBER(sw_drawn_joint, length, F32)},
    {SW_MEMBER(sw_drawn_joint, ends, STRUCT), .schema = &point_schema},
};
const sw_schema sw_engine_joint_schema = {SW_SCHEMA(sw_drawn_joint, joint_fields)};

#define BIT(owner, member, name, bit)                                                              \
    SW_FIELD(owner, member, name, BOOL), .if_set = {offsetof(owner, member), (bit)}
#define FLAGS(owner)                                                                               \
    {BIT(owner, flags, "wet", SW_SAMPLE_WET)},                                                     \
    {                                                                                              \
        BIT(owner, flags, "provisional", SW_SAMPLE_PROVISIONAL)                                    \
    }

static const sw_field sample_fields[] = {
    {SW_MEMBER(sw_sample, height, F64)},
    {SW_MEMBER(sw_sample, bed, F64)},
    {SW_MEMBER(sw_sample, normal, F32)},
    {SW_MEMBER(sw_sample, velocity, F32)},
    {SW_MEMBER(sw_sample, density, F32)},
    {SW_MEMBER(sw_sample, water, U32)},
    FLAGS(sw_sample),
};
const sw_schema sw_engine_sample_schema = {SW_SCHEMA(sw_sample, sample_fields)};

static const sw_field hit_fields[] = {
    {SW_MEMBER(sw_hit, kind, ENUM), .choices = sw_hit_labels},
    {SW_MEMBER(sw_hit, body, BODY)},
    {SW_MEMBER(sw_hit, water, U32)},
    {SW_MEMBER(sw_hit, position, F64)},
    {SW_MEMBER(sw_hit, normal, F32)},
    {SW_MEMBER(sw_hit, distance, F64)},
    FLAGS(sw_hit),
    {SW_MEMBER(sw_hit, detail, OPTION), .schema = &sw_hit_detail_schema},
};
const sw_schema sw_engine_hit_schema = {SW_SCHEMA(sw_hit, hit_fields)};

/* What all events have. The table of events gives the rest. */
static const sw_field event_fields[] = {
    {SW_MEMBER(sw_event, kind, U32)},
    {SW_MEMBER(sw_event, tick, U64)},
    {SW_MEMBER(sw_event, body, BODY)},
    {SW_MEMBER(sw_event, position, F64)},
};
const sw_schema sw_engine_event_schema = {SW_SCHEMA(sw_event, event_fields)};

/* The server has the true limits. */
static const sw_field query_fields[] = {
    {SW_MEMBER(sw_query, ago, U64), .max = (double)SW_MAX_TICK},
    {SW_MEMBER(sw_query, player, ID)},
    {SW_MEMBER(sw_query, name, NAME)},
    {SW_MEMBER(sw_query, body, BODY)},
    {SW_MEMBER(sw_query, radius, F32), .max = 3.0e38},
    {SW_MEMBER(sw_query, height, F32), .max = 3.0e38},
    {SW_MEMBER(sw_query, details, BOOL)},
    {SW_MEMBER(sw_query, at, F64), SW_WITHIN(3.0e38)},
    {SW_MEMBER(sw_query, rotation, F32), SW_WITHIN(3.0e38)},
    {SW_MEMBER(sw_query, box, F32), .max = 3.0e38},
};
const sw_schema sw_engine_query_schema = {SW_SCHEMA(sw_query, query_fields)};

#define OF_REPLICA(member, kind) SW_FIELD(sw_engine_statistics, replica.member, #member, kind)
#define OF_LINK(member) SW_FIELD(sw_engine_statistics, connection.member, #member, U64)

static const sw_field statistics_fields[] = {
    {OF_REPLICA(bodies, U32)},         {OF_REPLICA(predicted, U32)}, {OF_REPLICA(snapshots, U64)},
    {OF_REPLICA(snapshots_lost, U64)}, {OF_REPLICA(checks, U64)},    {OF_REPLICA(mismatches, U64)},
    {OF_REPLICA(events_dropped, U64)}, {OF_LINK(bytes_sent)},        {OF_LINK(bytes_received)},
};
const sw_schema sw_engine_statistics_schema = {SW_SCHEMA(sw_engine_statistics, statistics_fields)};

const sw_schema *sw_engine_answer_schema(const sw_query_type *type)
{
    return type->answer == &sw_sample_schema ? &sw_engine_sample_schema
           : type->answer == &sw_hit_schema  ? &sw_engine_hit_schema
                                             : type->answer;
}
