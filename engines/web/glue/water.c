/* Local queries, shots, the shader's uniforms and ripples. The world has arrived by now. */
#include <seaway/ripples.h>
#include <seaway/shader.h>

#include "client/replica/clock.h"
#include "content/world.h"
#include "engines/web/glue/glue.h"
#include "kernel/bounds.h"

static const sw_water *water(void)
{
    return sw_world_water(sw_client_world(sw_web_client));
}

SW_EXPORT(findWater) sw_water_id js_find_water(const char *name)
{
    return sw_water_find(water(), name);
}

SW_EXPORT(height) double js_height(double tick, sw_water_id only, double x, double z)
{
    double y;
    sw_water_heights(water(), sw_time_from_ticks(tick), only, (double[2]){x, z}, 1, &y);
    return y;
}

SW_EXPORT(heights)
void js_heights(double tick, sw_water_id only, const double *xz, size_t count, double *out)
{
    sw_water_heights(water(), sw_time_from_ticks(tick), only, xz, count, out);
}

SW_EXPORT(displace)
void js_displace(double tick, sw_water_id only, const double *xz, size_t count, double *out)
{
    sw_water_displace(water(), sw_time_from_ticks(tick), only, xz, count, out);
}

static sw_sample sample;

SW_EXPORT(column) const sw_sample *js_column(double tick, sw_water_id only, double x, double z)
{
    sw_water_columns(water(), sw_time_from_ticks(tick), only, (double[2]){x, z}, 1, &sample);
    return &sample;
}

SW_EXPORT(point)
const sw_sample *js_point(double tick, sw_water_id only, double x, double y, double z)
{
    sw_water_points(water(), sw_time_from_ticks(tick), only, (double[3]){x, y, z}, 1, &sample);
    return &sample;
}

SW_EXPORT(waveBound) float js_wave_bound(double tick, sw_water_id only, double x, double z)
{
    float bound;
    sw_water_wave_bounds(water(), sw_time_from_ticks(tick), only, (double[2]){x, z}, 1, &bound);
    return bound;
}

SW_EXPORT(wind) const float *js_wind(double tick)
{
    static float velocity[3];
    sw_water_wind(water(), sw_time_from_ticks(tick), velocity);
    return velocity;
}

SW_EXPORT(ground) double js_ground(double x, double z)
{
    return sw_engine_ground(sw_client_world(sw_web_client), x, z);
}

/* Gives how many 32-bit numbers it wrote. */
SW_EXPORT(uniforms)
uint32_t js_uniforms(double tick, sw_water_id id, double x, double z, sw_shader_uniforms *out)
{
    const uint32_t words =
        sw_shader_fill(water(), sw_time_from_ticks(tick), id, (double[2]){x, z}, out);
    if (words == 0) {
        *out = (sw_shader_uniforms){0};
    }
    return SW_COUNT(out->words[0]) * (words > 0 ? words : SW_SHADER_WORDS);
}

typedef struct shot {
    double segment[2][3];
    float radius;
    sw_body_id ignore;
} shot;

static const sw_field shot_fields[] = {
    {SW_FIELD(shot, segment[0], "from", F64), SW_WITHIN(SW_MAX_DISTANCE), .required = true},
    {SW_FIELD(shot, segment[1], "to", F64), SW_WITHIN(SW_MAX_DISTANCE), .required = true},
    {SW_MEMBER(shot, radius, F32), .max = SW_MAX_DISTANCE},
    {SW_MEMBER(shot, ignore, BODY)},
};
const sw_schema sw_web_shot_schema = {SW_SCHEMA(shot, shot_fields)};

SW_EXPORT(sweep) sw_status js_sweep(const shot *given, sw_hit *hit)
{
    return sw_replica_sweep(sw_client_replica(sw_web_client), given->segment[0], given->segment[1],
                            given->radius, given->ignore, hit, &sw_web_error);
}

SW_EXPORT(aim) sw_status js_aim(shot *given)
{
    return sw_replica_aim(sw_client_replica(sw_web_client), given->segment[0], given->segment[1],
                          given->radius, &given->ignore, &sw_web_error);
}

/* sw_ripples_create has the true limits. */
static const sw_field ripples_fields[] = {
    {SW_MEMBER(sw_ripples_def, side, U32), .max = UINT32_MAX},
    {SW_MEMBER(sw_ripples_def, step_rate, U32), .max = UINT32_MAX},
    {SW_MEMBER(sw_ripples_def, max_events, U32), .max = UINT32_MAX},
    {SW_MEMBER(sw_ripples_def, water, U32), .max = UINT32_MAX},
    {SW_MEMBER(sw_ripples_def, spacing, F32), .max = SW_MAX_DISTANCE},
    {SW_MEMBER(sw_ripples_def, speed, F32), .max = SW_MAX_DISTANCE},
    {SW_MEMBER(sw_ripples_def, half_life, F32), .max = SW_MAX_SECONDS},
};
const sw_schema sw_web_ripples_schema = {SW_SCHEMA(sw_ripples_def, ripples_fields)};

static const sw_field field_fields[] = {
    {SW_WORD(sw_ripples_field, heights)},        {SW_WORD(sw_ripples_field, side)},
    {SW_WORD(sw_ripples_field, stride)},         {SW_MEMBER(sw_ripples_field, min, F64)},
    {SW_MEMBER(sw_ripples_field, spacing, F32)},
};
const sw_schema sw_web_field_schema = {SW_SCHEMA(sw_ripples_field, field_fields)};

SW_EXPORT(ripplesOptions) sw_ripples_def *js_ripples_options(void)
{
    static sw_ripples_def def;
    def = sw_ripples_def_default();
    return &def;
}

SW_EXPORT(createRipples)
sw_status js_create_ripples(const sw_ripples_def *def, sw_ripples **ripples)
{
    return sw_ripples_create(def, ripples, &sw_web_error);
}

SW_EXPORT(destroyRipples) void js_destroy_ripples(sw_ripples *ripples)
{
    sw_ripples_destroy(ripples);
}

SW_EXPORT(scrollRipples) void js_scroll_ripples(sw_ripples *ripples, double x, double z)
{
    sw_ripples_scroll(ripples, x, z);
}

/* With the last update's events. */
SW_EXPORT(stepRipples) void js_step_ripples(sw_ripples *ripples, uint32_t steps)
{
    size_t count;
    const sw_event *events = sw_replica_events(sw_client_replica(sw_web_client), &count);
    sw_ripples_feed(ripples, events, count);
    for (uint32_t i = 0; i < steps; i++) {
        sw_ripples_step(ripples);
    }
}

SW_EXPORT(readRipples) const sw_ripples_field *js_read_ripples(const sw_ripples *ripples)
{
    static sw_ripples_field field;
    sw_ripples_read(ripples, &field);
    return &field;
}
