/* What a SeawayClient answers by itself: the water, the ground and shots. */
#include <stdlib.h>

#include "client/replica/clock.h"
#include "kernel/text.h"
#include "nodes/client.h"
#include "nodes/records.h"

typedef struct asked {
    const sw_water *water;
    sw_time time;
    sw_water_id only;
} asked;

/* From a method's `tick` and `water`. False before the world has come, or with an error logged. */
static bool ask(const sw_client_node *node, gd_value tick, gd_value name, asked *at)
{
    const sw_world *world = sw_client_node_world(node);
    const double ticks = gd_to_float(tick);
    if (!world) {
        return false;
    }
    if (!(ticks <= (double)SW_MAX_TICK)) {
        gd_error("SeawayClient: the tick %g is not a time", ticks);
        return false;
    }
    *at = (asked){.water = sw_world_water(world),
                  .time = ticks < 0.0 ? sw_replica_render_time(sw_client_replica(node->client))
                                      : sw_time_from_ticks(ticks)};
    if (!gd_to_bool(name)) {
        return true;
    }
    sw_suggestion near = {.word = GD_TEXT(name)};
    at->only = sw_water_find(at->water, near.word);
    if (at->only == 0) {
        sw_error error;
        for (sw_water_id id = 1; sw_water_name(at->water, id); id++) {
            sw_suggestion_offer(&near, sw_water_name(at->water, id));
        }
        (void)sw_fail_near(&near, &error, SW_NOT_FOUND, "there is no water \"%.64s\"", near.word);
        gd_error("SeawayClient: %s", error.message);
    }
    return at->only != 0;
}

static const double *column_of(const sw_client_node *node, gd_value position, double room[3])
{
    sw_origin_to_server(node, position, room);
    room[1] = room[2];
    return room;
}
#define COLUMN(node, position) column_of((node), (position), (double[3]){0})

static gd_value get_height(void *self, const gd_value *arguments)
{
    asked at;
    double height = NAN;
    if (ask(self, arguments[1], arguments[2], &at)) {
        sw_water_heights(at.water, at.time, at.only, COLUMN(self, arguments[0]), 1, &height);
    }
    return gd_float(height);
}

static gd_value get_heights(void *self, const gd_value *arguments)
{
    const sw_client_node *node = self;
    size_t count;
    const float *points = gd_packed_items(arguments[0], &count);
    double *heights = count > 0 ? malloc(3 * count * sizeof *heights) : NULL;
    if (!heights) {
        return gd_empty(GD_TYPE(PACKED_FLOAT64_ARRAY));
    }
    double *columns = heights + count;
    for (size_t i = 0; i < count; i++) {
        heights[i] = NAN;
        columns[2 * i] = points[3 * i] + node->shift.x;
        columns[2 * i + 1] = points[3 * i + 2] + node->shift.z;
    }
    asked at;
    if (ask(self, arguments[1], arguments[2], &at)) {
        sw_water_heights(at.water, at.time, at.only, columns, count, heights);
    }
    const gd_value packed = gd_packed(GD_TYPE(PACKED_FLOAT64_ARRAY), heights, count);
    free(heights);
    return packed;
}

static gd_value sample(void *self, const gd_value *arguments, bool at_point)
{
    sw_sample found = {.height = NAN, .bed = -INFINITY};
    double point[3];
    asked at;
    sw_origin_to_server(self, arguments[0], point);
    if (ask(self, arguments[1], arguments[2], &at)) {
        (at_point ? sw_water_points : sw_water_columns)(
            at.water, at.time, at.only, at_point ? point : COLUMN(self, arguments[0]), 1, &found);
    }
    return sw_record(&sw_engine_sample_schema, &found, (sw_v3){0});
}

static gd_value sample_surface(void *self, const gd_value *arguments)
{
    return sample(self, arguments, false);
}

static gd_value sample_point(void *self, const gd_value *arguments)
{
    return sample(self, arguments, true);
}

static gd_value displace(void *self, const gd_value *arguments)
{
    asked at;
    double moved[3] = {NAN, NAN, NAN};
    if (ask(self, arguments[1], arguments[2], &at)) {
        sw_water_displace(at.water, at.time, at.only, COLUMN(self, arguments[0]), 1, moved);
    }
    return sw_origin_to_godot(self, moved);
}

static gd_value get_wave_bound(void *self, const gd_value *arguments)
{
    asked at;
    float bound = 0.0f;
    if (ask(self, arguments[1], arguments[2], &at)) {
        sw_water_wave_bounds(at.water, at.time, at.only, COLUMN(self, arguments[0]), 1, &bound);
    }
    return gd_float(bound);
}

static gd_value get_wind(void *self, const gd_value *arguments)
{
    asked at;
    float velocity[3] = {0};
    if (ask(self, arguments[0], GD_NULL, &at)) {
        sw_water_wind(at.water, at.time, velocity);
    }
    return gd_vectorf(velocity);
}

static gd_value get_ground(void *self, const gd_value *arguments)
{
    const sw_world *world = sw_client_node_world(self);
    const double *column = COLUMN(self, arguments[0]);
    return gd_float(world ? sw_engine_ground(world, column[0], column[1]) : -INFINITY);
}

static gd_value get_water_name(void *self, const gd_value *arguments)
{
    const sw_world *world = sw_client_node_world(self);
    const int64_t id = gd_to_int(arguments[0]);
    const char *name = world && id > 0 && id <= UINT32_MAX
                           ? sw_water_name(sw_world_water(world), (sw_water_id)id)
                           : NULL;
    return gd_text(name ? name : "");
}

typedef struct shot {
    double segment[6];
    float radius;
    sw_body_id ignore;
} shot;

static sw_status take_shot(const sw_client_node *node, const gd_value *arguments, shot *taken,
                           sw_error *error)
{
    sw_origin_to_server(node, arguments[0], taken->segment);
    sw_origin_to_server(node, arguments[1], taken->segment + 3);
    taken->radius = (float)gd_to_float(arguments[2]);
    taken->ignore = (sw_body_id)gd_to_int(arguments[3]);
    return node->client ? SW_OK : sw_fail(error, SW_NOT_READY, "the client has not joined");
}

static sw_status take_aim(const sw_client_node *node, const gd_value *arguments, shot *aimed,
                          sw_error *error)
{
    SW_TRY(take_shot(node, arguments, aimed, error));
    return sw_replica_aim(sw_client_replica(node->client), aimed->segment, aimed->segment + 3,
                          aimed->radius, &aimed->ignore, error);
}

/* A crosshair asks in every frame, joined or not. */
static void log_unless_early(const char *method, const sw_error *error)
{
    if (error->status != SW_NOT_READY) {
        gd_error("SeawayClient.%s: %s", method, error->message);
    }
}

static gd_value sweep(void *self, const gd_value *arguments)
{
    const sw_client_node *node = self;
    shot taken;
    sw_hit hit;
    sw_error error;
    if (take_shot(node, arguments, &taken, &error) != SW_OK ||
        sw_replica_sweep(sw_client_replica(node->client), taken.segment, taken.segment + 3,
                         taken.radius, taken.ignore, &hit, &error) != SW_OK) {
        log_unless_early("sweep", &error);
        hit = (sw_hit){.kind = SW_HIT_NOTHING};
    }
    return sw_record(&sw_engine_hit_schema, &hit, node->shift);
}

static gd_value aim(void *self, const gd_value *arguments)
{
    const sw_client_node *node = self;
    const gd_value record = gd_empty(GD_TYPE(DICTIONARY));
    shot aimed;
    sw_error error;
    if (take_aim(node, arguments, &aimed, &error) != SW_OK) {
        log_unless_early("aim", &error);
        return record;
    }
    gd_set(record, "from", sw_origin_to_godot(node, aimed.segment));
    gd_set(record, "to", sw_origin_to_godot(node, aimed.segment + 3));
    gd_set(record, "radius", gd_float(aimed.radius));
    gd_set(record, "ignore", gd_int((int64_t)aimed.ignore));
    gd_set(record, "tick",
           gd_float(sw_engine_ticks(sw_replica_render_time(sw_client_replica(node->client)))));
    return record;
}

static gd_value shoot(void *self, const gd_value *arguments)
{
    sw_client_node *node = self;
    sw_query query = sw_query_default(SW_QUERY_RAYS);
    shot aimed;
    uint64_t ticket = 0;
    sw_error error = {0};
    if (take_aim(node, arguments, &aimed, &error) == SW_OK) {
        query.kind = aimed.radius > 0.0f ? SW_QUERY_SWEEPS : SW_QUERY_RAYS;
        query.when = SW_WHEN_SEEN;
        query.numbers = aimed.segment;
        query.count = 1;
        query.radius = aimed.radius;
        query.body = aimed.ignore;
        query.details = true;
        (void)sw_client_query(node->client, &query, &ticket, &error);
    }
    return sw_request_begin(node, "the shot", &query, ticket, &error);
}

// clang-format off
#define TICK {GD_SLOT("tick", FLOAT), .optional = true, .number = -1}
#define WHEN TICK, {GD_SLOT("water", STRING), .optional = true}
#define AT {{GD_SLOT("position", VECTOR3)}, WHEN}
#define SHOT {{GD_SLOT("from", VECTOR3)}, {GD_SLOT("to", VECTOR3)}, \
    {GD_SLOT("radius", FLOAT), .optional = true}, {GD_SLOT("ignore", INT), .optional = true}}
// clang-format on

const gd_method sw_water_methods[] = {
    {"get_height",
     get_height,
     {GD_GIVES(FLOAT)},
     AT,
     "The Y of the topmost surface above or below a point, with the server's very bits. It is NAN "
     "where there is no water, and until the world has arrived.\n"
     "A [param tick] below 0 is [member render_tick]. [param water] names the only water to "
     "answer for."},
    {"get_heights",
     get_heights,
     {GD_GIVES(PACKED_FLOAT64_ARRAY)},
     {{GD_SLOT("positions", PACKED_VECTOR3_ARRAY)}, WHEN},
     "As [method get_height] for many points, and several times as fast."},
    {"sample_surface",
     sample_surface,
     {GD_GIVES(DICTIONARY)},
     AT,
     "The topmost water above or below a point: its [code]height[/code], [code]bed[/code], "
     "[code]normal[/code], [code]velocity[/code], [code]density[/code] and [code]water[/code]."},
    {"sample_point",
     sample_point,
     {GD_GIVES(DICTIONARY)},
     AT,
     "The same for the water that holds a point, which is then [code]wet[/code], or else the "
     "nearest below it. The velocity is at the point's depth."},
    {"displace",
     displace,
     {GD_GIVES(VECTOR3)},
     AT,
     "Where the waves carry what rests on the surface there, such as a leaf."},
    {"get_wave_bound",
     get_wave_bound,
     {GD_GIVES(FLOAT)},
     AT,
     "How far a wave can rise above or sink below the still level there."},
    {"get_wind", get_wind, {GD_GIVES(VECTOR3)}, {TICK}, "The wind's velocity."},
    {"get_ground",
     get_ground,
     {GD_GIVES(FLOAT)},
     {{GD_SLOT("position", VECTOR3)}},
     "The Y of the terrain above or below a point, or -INF if there is none."},
    {"get_water_name",
     get_water_name,
     {GD_GIVES(STRING)},
     {{GD_SLOT("water", INT)}},
     "The name of the water that a sample, a hit or an event gives by its ID."},
    {"sweep",
     sweep,
     {GD_GIVES(DICTIONARY)},
     SHOT,
     "The first thing that a ray, or a sphere of that [param radius], meets as it is drawn. The "
     "hit's [code]kind[/code] is [code]nothing[/code], [code]water[/code], [code]terrain[/code] or "
     "[code]body[/code]. It has a [code]position[/code], [code]normal[/code], "
     "[code]distance[/code] and [code]body[/code]. [param ignore] is the ID of a body to leave "
     "out."},
    {"aim",
     aim,
     {GD_GIVES(DICTIONARY)},
     SHOT,
     "The shot to send to the game, so that the server meets at its [code]tick[/code] what "
     "[method sweep] does now. It has [code]from[/code], [code]to[/code], [code]radius[/code] and "
     "[code]ignore[/code], or is empty unless the client is joined."},
    {"shoot",
     shoot,
     {GD_GIVES(OBJECT), .of = "SeawayRequest"},
     SHOT,
     "Aims a shot, and has the server judge it at the time that is drawn. The one answer is a hit "
     "as from [method sweep], with its [code]local_point[/code] in the body's frame."},
    {0}};
