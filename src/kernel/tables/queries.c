#include "kernel/tables/queries.h"

/* An answer that is only numbers, in the column of `Answer` that has that tag. */
#define NUMBERS(array, kind, number)                                                               \
    &(const sw_schema)                                                                             \
    {                                                                                              \
        sizeof(array), &(const sw_field){SW_BARE(array, kind), .tag = (number)}, 1, NULL           \
    }

#define POINTS .most = SW_MAX_QUERY_POINTS
#define RAYS .most = SW_MAX_QUERY_RAYS, .answer = &sw_hit_schema, .cost_ns = 3000
#define PAST SW_SCOPE_REWIND, .since = 1
#define POSES                                                                                      \
    .most = SW_MAX_QUERY_BODIES, .answer = &sw_body_pose_schema, .tag = 23, .cost_ns = 3000

// clang-format off
static const sw_query_type types[] = {
    [SW_QUERY_HEIGHTS] = {"heights", SW_SCOPE_WATER, .numbers = 2, POINTS,
        .answer = NUMBERS(double, F64, 4), .cost_ns = 200},
    [SW_QUERY_COLUMNS] = {"columns", SW_SCOPE_WATER, .numbers = 2, POINTS,
        .answer = &sw_sample_schema, .cost_ns = 600},
    [SW_QUERY_POINTS] = {"points", SW_SCOPE_WATER, .numbers = 3, POINTS,
        .answer = &sw_sample_schema, .cost_ns = 600},
    [SW_QUERY_DISPLACE] = {"displace", SW_SCOPE_WATER, .numbers = 2, POINTS,
        .answer = NUMBERS(double[3], F64, 6), .cost_ns = 250},
    [SW_QUERY_IMMERSIONS] = {"immersions", SW_SCOPE_WATER, .numbers = 3, POINTS,
        .answer = NUMBERS(float, F32, 11), .cost_ns = 600},
    [SW_QUERY_WATER_RAYS] = {"water_rays", SW_SCOPE_WATER, .numbers = 6, RAYS},
    [SW_QUERY_WAVE_BOUNDS] = {"wave_bounds", SW_SCOPE_WATER, .numbers = 2, POINTS,
        .answer = NUMBERS(float, F32, 11), .cost_ns = 150},
    [SW_QUERY_WIND] = {"wind", SW_SCOPE_WATER, .most = 1, .answer = NUMBERS(float[3], F32, 9)},
    [SW_QUERY_RAYS] = {"rays", SW_SCOPE_REWIND, .numbers = 6, RAYS},
    [SW_QUERY_POINT_TESTS] = {"point_tests", SW_SCOPE_REWIND, .numbers = 3, RAYS},
    [SW_QUERY_BODY] = {"body", SW_SCOPE_REPORT, .most = 1,
        .answer = &sw_inspection_schema, .tag = 17, .cost_ns = 50000,
        .verb = {"inspect", "A body's state, its forces by kind and its wet pontoons; or its past pose"},
        .subject = {SW_MEMBER(sw_query, body, BODY), .flag = "BODY"}},
    [SW_QUERY_JOINTS] = {"joints", SW_SCOPE_REPORT, .most = 256,
        .answer = &sw_joint_schema, .tag = 19, .cost_ns = 500000},
    [SW_QUERY_STATUS] = {"status", SW_SCOPE_REPORT, .most = 1,
        .answer = &sw_status_schema, .tag = 18, .cost_ns = 100000,
        .verb = {"status", "The tick, what the world holds, and how the server keeps up"}},
    [SW_QUERY_CLIENTS] = {"clients", SW_SCOPE_REPORT, .most = SW_MAX_CLIENTS,
        .answer = &sw_client_info_schema, .tag = 21, .cost_ns = 500000, .admin_only = true,
        .verb = {"clients", "Who is connected"}},
    [SW_QUERY_SWEEPS] = {"sweeps", PAST, .numbers = 6, .most = SW_MAX_QUERY_RAYS,
        .answer = &sw_hit_schema, .cost_ns = 50000},
    [SW_QUERY_OVERLAPS] = {"overlaps", PAST, .most = SW_MAX_QUERY_BODIES,
        .answer = &sw_hit_schema, .cost_ns = 3000},
    [SW_QUERY_POSES] = {"poses", PAST, .numbers = 1, POSES},
    [SW_QUERY_BODIES] = {"bodies", PAST, POSES, .admin_only = true,
        .verb = {"bodies", "List the bodies, with their poses and velocities"}},
};
// clang-format on

_Static_assert(SW_COUNT(types) == SW_QUERY_KIND_END, "each kind of query needs an entry above");

static const sw_field query_fields[] = {
    {SW_MEMBER(sw_query, kind, U32), .tag = 1},
    {SW_MEMBER(sw_query, when, U32), .tag = 2},
    {SW_FIELD(sw_query, time.tick, "tick", U64), .tag = 3},
    {SW_FIELD(sw_query, time.fraction, "fraction", U16), .tag = 4},
    {SW_MEMBER(sw_query, ago, U64), .tag = 5},
    {SW_MEMBER(sw_query, player, ID), .tag = 6},
    {SW_MEMBER(sw_query, name, NAME), .tag = 8},
    {SW_MEMBER(sw_query, body, BODY), .tag = 9},
    {SW_MEMBER(sw_query, radius, F32), .tag = 10},
    {SW_MEMBER(sw_query, height, F32), .tag = 11},
    {SW_MEMBER(sw_query, details, BOOL), .tag = 13},
    {SW_MEMBER(sw_query, at, F64), .tag = 14},
    {SW_MEMBER(sw_query, rotation, F32), .tag = 15},
    {SW_MEMBER(sw_query, box, F32), .tag = 16},
    {SW_MEMBER(sw_query, held, F32), .tag = 17},
};
const sw_schema sw_query_schema = {SW_SCHEMA(sw_query, query_fields)};

const sw_query_type *sw_query_type_of(sw_query_kind kind)
{
    return (size_t)kind < SW_COUNT(types) && types[kind].name ? &types[kind] : NULL;
}

sw_requirement sw_query_requirement(const sw_query *query)
{
    const sw_query_type *type = sw_query_type_of(query->kind);
    return query->kind == SW_QUERY_BODY && sw_query_rewinds(query)
               ? (sw_requirement){1, "a body's past pose"}
               : (sw_requirement){type->since, type->name};
}

sw_status sw_query_type_need(sw_query_kind kind, const sw_query_type **type, sw_error *error)
{
    *type = sw_query_type_of(kind);
    return *type ? SW_OK : sw_fail(error, SW_INVALID, "%d is not a kind of query", (int)kind);
}
