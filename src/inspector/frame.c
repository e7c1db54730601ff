/* One tick as a page draws it. */
#include <inttypes.h>
#include <seaway/shader.h>
#include <stdio.h>
#include <string.h>

#include "inspector/packet.h"
#include "kernel/body/gear/gear.h"
#include "sim/debug_draw.h"

#define MAX_NAMED 48
#define MAX_SHAPES 6000
#define MAX_CONSTRAINTS 1024 /* contacts, and joints, looked through for the overlays */

/* Overlays go to the nearest bodies, until their hulls' triangles and this much more for each body
 * add up to the limit. */
#define OVERLAY_BODY_COST 24
#define OVERLAY_COST_LIMIT 2400

typedef struct frame {
    const sw_sim *sim;
    const sw_water *water;
    sw_body_table table;
    const sw_frame_request *request;
    const sw_nearest *nearest;
    bool present;
} frame;

/* The selected body comes first, however far away it is, and then the nearest. */
static bool nth_body(const frame *at, uint32_t n, sw_past_body *body)
{
    const sw_body_id selected = at->request->selected;
    const uint32_t slot = n == 0 ? SW_SLOT_OF(selected) : at->nearest->shown[n - 1].slot;
    return sw_inspector_body_at(at->sim, at->request->sight, &at->table, at->request->tick, slot,
                                body) &&
           (body->id == selected) == (n == 0);
}

/* The nth nearest as it is now, or NULL. Another page may have made the list, with another sight.
 */
static const sw_slot *nearest_slot(const frame *at, uint32_t n)
{
    const uint32_t index = at->nearest->shown[n].slot;
    const sw_slot *slot = index < at->table.slot_count ? &at->table.slots[index] : NULL;
    return slot && slot->id != 0 && sw_sight_has(at->request->sight, slot->id) ? slot : NULL;
}

/* A grid's bodies are named "crate-1", "crate-2" and so on. The first stands for them all. */
static bool worth_listing(const char *name)
{
    const char *dash = strrchr(name, '-');
    const bool numbered = dash && dash[1] && dash[1 + strspn(dash + 1, "0123456789")] == '\0';
    return name[0] && (!numbered || strcmp(dash, "-1") == 0);
}

static json_t *describe_named(const frame *at)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < at->nearest->shown_count && json_array_size(list) < MAX_NAMED; i++) {
        const sw_slot *slot = nearest_slot(at, i);
        if (slot && worth_listing(slot->name)) {
            json_array_append_new(
                list, json_pack("{sI ss}", "id", (json_int_t)slot->id, "name", slot->name));
        }
    }
    return list;
}

/* By body: the share that is set of each sail. A past tick is given the present's. */
static json_t *describe_sails(const frame *at)
{
    json_t *bodies = json_object();
    for (uint32_t i = 0; i < at->nearest->shown_count; i++) {
        const sw_slot *slot = nearest_slot(at, i);
        if (!slot || !slot->model->has_gear || slot->model->def->traits.sail_count == 0) {
            continue;
        }
        const sw_inputs inputs =
            sw_body_inputs(slot->model, &at->table.states[SW_SLOT_OF(slot->id)], slot->extension);
        float shares[SW_MAX_PARTS];
        for (uint32_t sail = 0; sail < inputs.traits->sail_count; sail++) {
            shares[sail] = (float)sw_gear_sail(&inputs, sail);
        }
        char id[24];
        snprintf(id, sizeof id, "%" PRIu64, slot->id);
        json_object_set_new(bodies, id, sw_json_floats(shares, inputs.traits->sail_count));
    }
    return bodies;
}

/* Those of one body, or with 0, those near the camera's target. */
static sw_touch_filter touches_of(const sw_frame_request *request, sw_body_id body)
{
    const double *target = request->target;
    return (sw_touch_filter){&request->history->touches, request->tick,  body,
                             {target[0], target[1]},     request->reach, request->sight};
}

static json_t *describe_touches(const frame *at)
{
    const sw_touch_filter near = touches_of(at->request, 0);
    const sw_touch_filter own = touches_of(at->request, at->request->selected);
    return json_pack("{so so}", "near", sw_recent_touches_list(at->sim, &near), "selected",
                     own.body != 0 ? sw_recent_touches_list(at->sim, &own) : json_array());
}

static json_t *describe(const frame *at, const double origin[2], uint32_t clients)
{
    const sw_frame_request *request = at->request;
    const sw_time time = {request->tick, 0};
    float wind[3];
    float bound;
    sw_water_wind(at->water, time, wind);
    sw_water_wave_bounds(at->water, time, 0, request->target, 1, &bound);
    return json_pack(
        "{sI s[fff] si sb si so so ss? so so so so}", "tick", (json_int_t)request->tick, "origin",
        origin[0], 0.0, origin[1], "bodyCount", (int)at->table.body_count, "settled",
        at->nearest->next_slot == 0, "clients", (int)clients, "wind", sw_json_floats(wind, 3),
        "waveBound", sw_packet_number(bound), "warning", request->warning, "named",
        describe_named(at), "sails", describe_sails(at), "touches", describe_touches(at),
        "selected",
        at->present ? sw_packet_details(at->sim, request->sight, request->selected, request->admin)
                    : json_null());
}

static void write_bodies(sw_writer *packet, const frame *at)
{
    const size_t list = sw_packet_begin_list(packet);
    size_t count = 0;
    for (uint32_t n = 0; n <= at->nearest->shown_count; n++) {
        sw_past_body body;
        if (nth_body(at, n, &body)) {
            sw_write_uint(packet, body.id, 8);
            sw_write_uint(packet, body.model->id, 8);
            sw_write_f64s(packet, body.position, 3);
            sw_write_f32s(packet, body.rotation, 4);
            count++;
        }
    }
    sw_packet_end_list(packet, list, count);
}

typedef struct shape_list {
    sw_writer *packet;
    size_t count;
} shape_list;

static void write_shape(void *user, const sw_debug_shape *shape)
{
    shape_list *shapes = user;
    if (shapes->count < MAX_SHAPES) {
        sw_write_uint(shapes->packet, shape->form, 4);
        sw_write_uint(shapes->packet, shape->color, 4);
        sw_write_uint(shapes->packet, shape->body, 8);
        sw_write_f64s(shapes->packet, shape->from, 3);
        sw_write_f64s(shapes->packet, shape->to, 3);
        sw_write_f32s(shapes->packet, &shape->radius, 1);
        shapes->count++;
    }
}

/* The past keeps only poses, so its only overlay is where contacts began. */
static void write_shapes(sw_writer *packet, const frame *at)
{
    const sw_frame_request *request = at->request;
    const size_t list = sw_packet_begin_list(packet);
    shape_list shapes = {.packet = packet};
    const sw_debug_draw draw = {.layers = at->present ? request->layers : 0,
                                .emit = write_shape,
                                .user = &shapes,
                                .center = {request->target[0], request->target[1]},
                                .radius = request->reach};
    size_t cost = 0;
    for (uint32_t n = 0; draw.layers && n <= at->nearest->shown_count && cost < OVERLAY_COST_LIMIT;
         n++) {
        sw_past_body body;
        if (nth_body(at, n, &body)) {
            sw_debug_draw_body(at->sim, &draw, SW_SLOT_OF(body.id));
            cost += OVERLAY_BODY_COST + body.model->def->geometry.hull.triangle_count;
        }
    }
    sw_debug_draw_surroundings(at->sim, request->sight, &draw, MAX_CONSTRAINTS);
    if (request->layers & SW_DEBUG_CONTACTS) {
        const sw_touch_filter near = touches_of(request, 0);
        sw_recent_touches_draw(at->sim, &near, &draw);
    }
    sw_packet_end_list(packet, list, shapes.count);
}

/* Uniforms at a quarter and three quarters of the tick, from which the page runs them on. */
static void write_seas(sw_writer *packet, const frame *at, const double origin[2])
{
    const sw_frame_request *request = at->request;
    const size_t list = sw_packet_begin_list(packet);
    size_t count = 0;
    for (; count < SW_FRAME_WATERS && request->waters[count] != 0; count++) {
        sw_write_uint(packet, request->waters[count], 4);
        for (unsigned half = 0; half < 2; half++) {
            const sw_time time = {request->tick, (uint16_t)(0x4000 + 0x8000 * half)};
            sw_shader_uniforms uniforms;
            const size_t words = 4 * (size_t)sw_shader_fill(at->water, time, request->waters[count],
                                                            origin, &uniforms);
            sw_write_uint(packet, words, 4);
            for (size_t i = 0; i < words; i++) {
                sw_write_uint(packet, uniforms.words[i / 4][i % 4], 4);
            }
        }
    }
    sw_packet_end_list(packet, list, count);
}

void sw_packet_frame(sw_writer *packet, const sw_sim *sim, const sw_frame_request *request,
                     sw_nearest *nearest)
{
    const frame at = {.sim = sim,
                      .water = sw_world_water(sw_sim_world(sim)),
                      .table = sw_sim_table(sim),
                      .request = request,
                      .nearest = nearest,
                      .present = request->tick == sw_sim_tick(sim)};
    const double origin[2] = {SW_SHADER_GRID * trunc(request->target[0] / SW_SHADER_GRID),
                              SW_SHADER_GRID * trunc(request->target[1] / SW_SHADER_GRID)};
    sw_nearest_scan(nearest, sim, request->sight, request->tick, request->target);
    sw_packet_begin(packet, describe(&at, origin, request->history->load.clients));
    write_bodies(packet, &at);
    write_shapes(packet, &at);
    write_seas(packet, &at, origin);
    sw_trails_write(&request->history->trails, request->sight, request->tick,
                    sw_world_tick_rate(sw_sim_world(sim)), packet);
    sw_load_history_write(&request->history->load, packet);
}
