/* The structs that answer queries. */
#include "kernel/labels.h"
#include "kernel/tables/body_fields.h"
#include "kernel/tables/queries.h"

#define ROW(owner, member, kind, number) SW_MEMBER(owner, member, kind), .tag = (number)

static const sw_field sample_fields[] = {
    {ROW(sw_sample, height, F64, 4)},   {ROW(sw_sample, bed, F64, 5)},
    {ROW(sw_sample, normal, F32, 8)},   {ROW(sw_sample, velocity, F32, 9)},
    {ROW(sw_sample, density, F32, 10)}, {ROW(sw_sample, water, U32, 12)},
    {ROW(sw_sample, flags, U32, 13)},
};
const sw_schema sw_sample_schema = {SW_SCHEMA(sw_sample, sample_fields)};

static const sw_field hit_fields[] = {
    {ROW(sw_hit, kind, U32, 14)},    {ROW(sw_hit, water, U32, 12)},   {ROW(sw_hit, body, BODY, 15)},
    {ROW(sw_hit, position, F64, 6)}, {ROW(sw_hit, distance, F64, 7)}, {ROW(sw_hit, normal, F32, 8)},
    {ROW(sw_hit, flags, U32, 13)},
};
const sw_schema sw_hit_schema = {SW_SCHEMA(sw_hit, hit_fields)};

static const sw_field hit_detail_fields[] = {{ROW(sw_hit_detail, local_point, F64, 22)}};
const sw_schema sw_hit_detail_schema = {SW_SCHEMA(sw_hit_detail, hit_detail_fields)};

static const sw_field pose_fields[] = {
    {ROW(sw_body_pose, id, BODY, 1)},      {ROW(sw_body_pose, name, NAME, 2)},
    {ROW(sw_body_pose, model, NAME, 3)},   {ROW(sw_body_pose, position, F64, 4)},
    {ROW(sw_body_pose, rotation, F32, 5)}, {ROW(sw_body_pose, velocity, F32, 6)},
    {ROW(sw_body_pose, spin, F32, 7)},     {ROW(sw_body_pose, disabled, BOOL, 8)},
};
const sw_schema sw_body_pose_schema = {SW_SCHEMA(sw_body_pose, pose_fields)};

#define DETAILS(member, count, kind, number)                                                       \
    ROW(sw_body_detail, member, kind, number), SW_COUNTED(sw_body_detail, count)

static const sw_field interior_fields[] = {
    {ROW(sw_interior_water, name, NAME, 1)},
    {ROW(sw_interior_water, capacity, F64, 2)},
    {ROW(sw_interior_water, volume, F64, 3)},
    {ROW(sw_interior_water, level, F64, 4)},
};
static const sw_schema interior_schema = {SW_SCHEMA(sw_interior_water, interior_fields)};

static const sw_field hole_fields[] = {
    {ROW(sw_hole, at, F32, 1)},
    {ROW(sw_hole, area, F32, 2)},
    {ROW(sw_hole, interior, I32, 3)},
    {ROW(sw_hole, to, I32, 4), SW_NULL_AT(SW_OUTSIDE)},
};
static const sw_schema hole_schema = {SW_SCHEMA(sw_hole, hole_fields)};

static const sw_field flooding_fields[] = {
    {ROW(sw_body_detail, floodwater, F64, 14)},
    {DETAILS(interiors, interior_count, STRUCT, 15), .schema = &interior_schema},
    {DETAILS(holes, hole_count, STRUCT, 16), .schema = &hole_schema},
};
const sw_schema sw_flooding_schema = {SW_SCHEMA(sw_body_detail, flooding_fields)};

static const sw_field channel_fields[] = {
    {ROW(sw_channel, name, NAME, 1)},
    {ROW(sw_channel, kind, ENUM, 2), .choices = sw_channel_labels},
    {ROW(sw_channel, value, I32, 3)},
};
static const sw_schema channel_schema = {SW_SCHEMA(sw_channel, channel_fields)};

static const sw_field gear_fields[] = {
    {DETAILS(channels, channel_count, STRUCT, 17), .schema = &channel_schema},
    {DETAILS(throttles, throttle_count, F32, 18)},
    {DETAILS(sails, sail_count, F32, 19)},
    {DETAILS(propeller_angles, propeller_angle_count, F32, 20)},
    {DETAILS(foil_angles, foil_angle_count, F32, 21)},
};
const sw_schema sw_gear_schema = {SW_SCHEMA(sw_body_detail, gear_fields)};

static const sw_field force_fields[] = {
    {ROW(sw_named_force, kind, NAME, 1)},
    {ROW(sw_named_force, force, F32, 2)},
    {ROW(sw_named_force, torque, F32, 3)},
};
static const sw_schema force_schema = {SW_SCHEMA(sw_named_force, force_fields)};

#define INSPECTED(member, key, kind, number)                                                       \
    SW_FIELD(sw_inspection_answer, body.member, key, kind), .tag = (number)
#define HALF(table) SW_MEMBER(sw_inspection_answer, detail, INLINE), .schema = &(table)

static const sw_field inspection_fields[] = {
    {INSPECTED(id, "id", BODY, 1)},
    {INSPECTED(name, "name", NAME, 2)},
    {INSPECTED(model, "model", NAME, 3)},
    {INSPECTED(state, "state", INLINE, 4), .schema = &sw_body_state_schema},
    {INSPECTED(flotation.submerged, "submerged", F32, 7)},
    {INSPECTED(flotation.waterline, "waterline", F64, 5)},
    {INSPECTED(flotation.wet_pontoons, "wet_pontoons", U64, 6), .bit_set = true},
    {INSPECTED(flotation.water, "water", U32, 8), .hidden = true},
    {INSPECTED(authority.region, "region", NAME, 9), .hidden = true},
    {INSPECTED(authority.island, "island", ID, 10), .hidden = true},
    {INSPECTED(authority.joint_count, "joints", U32, 11), .hidden = true},
    {INSPECTED(authority.pinned, "pinned", BOOL, 12), .hidden = true},
    {INSPECTED(forces, "forces", STRUCT, 13), SW_COUNTED(sw_inspection_answer, body.force_count),
     .schema = &force_schema},
    {INSPECTED(pose_only, "pose_only", BOOL, 22), .hidden = true},
    {ROW(sw_inspection_answer, node, NAME, 23), .hidden = true},
    {HALF(sw_flooding_schema), .hidden = true},
    {HALF(sw_gear_schema), .hidden = true},
};
const sw_schema sw_inspection_schema = {SW_SCHEMA(sw_inspection_answer, inspection_fields)};

static const sw_field joint_fields[] = {
    {ROW(sw_joint, id, ID, 1)},
    {ROW(sw_joint, kind, ENUM, 2), .choices = sw_joint_labels},
    {SW_FIELD(sw_joint, bodies, "between", BODY)},
    {ROW(sw_joint, bodies[0], BODY, 3), .hidden = true},
    {ROW(sw_joint, bodies[1], BODY, 4), .hidden = true},
    {ROW(sw_joint, length, F32, 5)},
    {ROW(sw_joint, ends[0], F64, 6), .hidden = true},
    {ROW(sw_joint, ends[1], F64, 7), .hidden = true},
    {ROW(sw_joint, angle, F32, 10)},
    {ROW(sw_joint, force, F32, 8)},
    {ROW(sw_joint, crosses_islands, BOOL, 9)},
};
const sw_schema sw_joint_schema = {SW_SCHEMA(sw_joint, joint_fields)};

static const sw_field status_fields[] = {
    {ROW(sw_server_status, tick, U64, 1)},
    {ROW(sw_server_status, hash, HASH, 2)},
    {ROW(sw_server_status, tick_rate, U32, 7)},
    {ROW(sw_server_status, bodies, U32, 9)},
    {ROW(sw_server_status, joints, U32, 10)},
    {ROW(sw_server_status, islands, U32, 11)},
    {ROW(sw_server_status, clients, U32, 12)},
    {ROW(sw_server_status, late_ticks, U64, 14)},
    {ROW(sw_server_status, tick_p50_ms, F32, 15)},
    {ROW(sw_server_status, tick_p99_ms, F32, 16)},
    {ROW(sw_server_status, oldest_tick, U64, 5)},
    {ROW(sw_server_status, settled_tick, U64, 4)},
    {ROW(sw_server_status, durable_tick, U64, 6)},
    {ROW(sw_server_status, recording, BOOL, 13), .hidden = true},
    {ROW(sw_server_status, revision, U32, 8)},
    {ROW(sw_server_status, epoch, HASH, 3)},
    {ROW(sw_status_answer, node, NAME, 17), .hidden = true},
    {ROW(sw_status_answer, mirrors, U32, 18), .hidden = true},
    {ROW(sw_status_answer, broker_connected, BOOL, 19), .hidden = true},
};
const sw_schema sw_status_schema = {SW_SCHEMA(sw_status_answer, status_fields)};

const char *const sw_member_states[] = {"holding", "standby", "leaving", "vacant", NULL};

static const sw_field member_fields[] = {
    {ROW(sw_member_info, name, NAME, 1)},
    {ROW(sw_member_info, state, ENUM, 2), .choices = sw_member_states},
    {ROW(sw_member_info, holds, NAME, 3)},
    {ROW(sw_member_info, address, NAME, 4)},
    {ROW(sw_member_info, bodies, U32, 5)},
    {ROW(sw_member_info, mirrors, U32, 6)},
    {ROW(sw_member_info, clients, U32, 7)},
    {ROW(sw_member_info, ticks_behind, U64, 8)},
    {ROW(sw_member_info, bodies_given, U64, 9)},
    {ROW(sw_member_info, bodies_received, U64, 10)},
    {ROW(sw_member_info, bytes_sent, U64, 11)},
    {ROW(sw_member_info, bytes_received, U64, 12)},
};
const sw_schema sw_member_schema = {SW_SCHEMA(sw_member_info, member_fields)};

static const sw_field client_fields[] = {
    {ROW(sw_client_info, player, ID, 1)},
    {ROW(sw_client_info, role, ENUM, 2), .choices = sw_role_labels},
    {ROW(sw_client_info, round_trip_ms, U32, 3)},
    {ROW(sw_client_info, bytes_sent, U64, 4)},
    {ROW(sw_client_info, bytes_received, U64, 5)},
    {ROW(sw_client_info, transport, ENUM, 6), .choices = sw_transport_labels},
};
const sw_schema sw_client_info_schema = {SW_SCHEMA(sw_client_info, client_fields)};
