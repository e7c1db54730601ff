/* One tick as a page draws it. */
#include <inttypes.h>
#include <seaway/shader.h>
#include <stdio.h>
#include <string.h>

#include "inspector/packet.h"
#include "kernel/body/gear/gear.h"
#include "sim/debug_draw.h"

#define MAX_SHAPES 6000 /* in each layer */
#define LAYER_COUNT 8
#define MAX_CONSTRAINTS 1024 /* contacts, and joints, looked through for the overlays */

/* Overlays go to the nearest bodies, until their hulls' triangles and this much more for each body
 * add up to the limit. */
#define OVERLAY_BODY_COST 24
#define OVERLAY_COST_LIMIT 2400

/* A still has the details of this many bodies, or fewer once their values add up to the limit. */
#define MAX_DETAILED 32
#define MAX_DETAILED_VALUES 512

_Static_assert(SW_DEBUG_EVERYTHING == (1 << LAYER_COUNT) - 1, "each layer has a count");

typedef struct frame {
    const sw_sim *sim;
    const sw_water *water;
    sw_body_table table;
    const sw_frame_request *request;
    const sw_nearest *nearest;
    bool present;
    uint32_t overlaid; /* overlays go to the bodies before this one, in the order of nth_body */
} frame;

/* The selected body comes first, however far away it is, and then the nearest. */
static uint32_t nth_slot(const frame *at, uint32_t n)
{
    return n == 0 ? SW_SLOT_OF(at->request->selected) : at->nearest->shown[n - 1].slot;
}

/* Sight is judged again, because another page may have made the list, with another sight. */
static bool nth_body(const frame *at, uint32_t n, sw_past_body *body)
{
    return sw_inspector_body_at(at->sim, at->request->viewer.sight, &at->table, at->request->tick,
                                nth_slot(at, n), body) &&
           (body->id == at->request->selected) == (n == 0);
}

static uint32_t count_overlaid(const frame *at)
{
    uint32_t n = 0;
    for (size_t cost = 0; n <= at->nearest->shown_count && cost < OVERLAY_COST_LIMIT; n++) {
        sw_past_body body;
        if (nth_body(at, n, &body)) {
            cost += OVERLAY_BODY_COST + body.model->def->geometry.hull.triangle_count;
        }
    }
    return n;
}

static void set_by_id(json_t *object, sw_body_id id, json_t *value)
{
    char key[24];
    snprintf(key, sizeof key, "%" PRIu64, id);
    json_object_set_new(object, key, value);
}

/* By body: the share that is set of each sail. A past tick is given the present's. */
static json_t *describe_sails(const frame *at)
{
    json_t *bodies = json_object();
    for (uint32_t n = 0; n <= at->nearest->shown_count; n++) {
        const uint32_t index = nth_slot(at, n);
        const sw_slot *slot = index < at->table.slot_count ? &at->table.slots[index] : NULL;
        if (!slot || slot->id == 0 || !slot->model->has_gear ||
            slot->model->def->traits.sail_count == 0 ||
            !sw_sight_has(at->request->viewer.sight, slot->id)) {
            continue;
        }
        const sw_inputs inputs =
            sw_body_inputs(slot->model, &at->table.states[index], slot->extension);
        float shares[SW_MAX_PARTS];
        for (uint32_t sail = 0; sail < inputs.traits->sail_count; sail++) {
            shares[sail] = (float)sw_gear_sail(&inputs, sail);
        }
        set_by_id(bodies, slot->id, sw_json_floats(shares, inputs.traits->sail_count));
    }
    return bodies;
}

/* Those of one body, or with 0, those near the camera's target. */
static sw_touch_filter touches_of(const sw_frame_request *request, sw_body_id body)
{
    const double *target = request->target;
    return (sw_touch_filter){&request->history->touches, request->tick,  body,
                             {target[0], target[1]},     request->reach, request->viewer.sight};
}

/* The details and the touches of the selected body, and in a still, of the nearest too. */
static void describe_cards(const frame *at, json_t *details, json_t *touches)
{
    const uint32_t last = at->request->still ? at->nearest->shown_count : 0;
    size_t values = 0;
    for (uint32_t n = 0; n <= last && n <= MAX_DETAILED && values < MAX_DETAILED_VALUES; n++) {
        sw_past_body body;
        if (!nth_body(at, n, &body)) {
            continue;
        }
        const sw_touch_filter own = touches_of(at->request, body.id);
        set_by_id(touches, body.id, sw_recent_touches_list(at->sim, &own));
        if (at->present) {
            json_t *card = sw_packet_details(at->sim, &at->request->viewer, body.id);
            values += json_array_size(json_object_get(card, "values"));
            set_by_id(details, body.id, card);
        }
    }
}

static json_t *describe(const frame *at, const double origin[2])
{
    const sw_frame_request *request = at->request;
    const sw_time time = {request->tick, 0};
    float wind[3];
    float bound;
    sw_water_wind(at->water, time, wind);
    sw_water_wave_bounds(at->water, time, 0, request->target, 1, &bound);
    const sw_touch_filter near = touches_of(request, 0);
    json_t *details = json_object();
    json_t *touches = json_pack("{so}", "near", sw_recent_touches_list(at->sim, &near));
    describe_cards(at, details, touches);

    json_t *head = json_object();
    json_object_set_new(head, "tick", json_integer((json_int_t)request->tick));
    json_object_set_new(head, "present", json_integer((json_int_t)sw_sim_tick(at->sim)));
    json_object_set_new(head, "origin", sw_json_doubles((double[]){origin[0], 0.0, origin[1]}, 3));
    json_object_set_new(head, "bodyCount", json_integer(at->nearest->chosen_from));
    json_object_set_new(head, "settled", json_boolean(at->nearest->next_slot == 0));
    json_object_set_new(head, "allOverlaid", json_boolean(at->overlaid > at->nearest->shown_count));
    json_object_set_new(head, "clients", json_integer(request->history->load.clients));
    json_object_set_new(head, "wind", sw_json_floats(wind, 3));
    json_object_set_new(head, "waveBound", sw_packet_number(bound));
    json_object_set_new(head, "warning",
                        request->warning ? json_string(request->warning) : json_null());
    json_object_set_new(head, "sails", describe_sails(at));
    json_object_set_new(head, "touches", touches);
    json_object_set_new(head, "details", details);
    const sw_inspector_def *def = request->viewer.def;
    if (def && def->describe_cluster && !request->viewer.sight) {
        json_object_set_new(head, "cluster", def->describe_cluster(def->user));
    }
    return head;
}

/* Every body's pose, and then every body's readings, which the page decodes only on demand. */
static void write_bodies(sw_writer *packet, const frame *at)
{
    sw_body_id ids[1 + SW_NEAREST_BODIES];
    const size_t list = sw_packet_begin_list(packet);
    size_t count = 0;
    for (uint32_t n = 0; n <= at->nearest->shown_count; n++) {
        sw_past_body body;
        if (nth_body(at, n, &body)) {
            sw_write_uint(packet, body.id, 8);
            sw_write_uint(packet, body.model->id, 8);
            sw_write_f64s(packet, body.position, 3);
            sw_write_f32s(packet, body.rotation, 4);
            ids[count++] = body.id;
        }
    }
    sw_packet_end_list(packet, list, count);

    const size_t readings = sw_packet_begin_list(packet);
    for (size_t i = 0; i < count; i++) {
        sw_packet_readings(packet, at->sim, at->request->tick, ids[i]);
    }
    sw_packet_end_list(packet, readings, packet->size - readings - 4);
}

typedef struct shape_list {
    sw_writer *packet;
    size_t count, counts[LAYER_COUNT];
} shape_list;

static void write_shape(void *user, const sw_debug_shape *shape)
{
    shape_list *shapes = user;
    if (shapes->counts[__builtin_ctz(shape->layer)]++ < MAX_SHAPES) {
        sw_write_uint(shapes->packet, shape->form, 2);
        sw_write_uint(shapes->packet, shape->layer, 2);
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
    const uint32_t layers = at->present ? request->layers : 0;
    const sw_debug_draw draw = {.layers = layers & ~(uint32_t)SW_DEBUG_FLOW,
                                .emit = write_shape,
                                .user = &shapes,
                                .center = {request->target[0], request->target[1]},
                                .radius = request->reach};
    for (uint32_t n = 0; draw.layers && n < at->overlaid; n++) {
        sw_past_body body;
        if (nth_body(at, n, &body)) {
            sw_debug_draw_body(at->sim, &draw, SW_SLOT_OF(body.id));
        }
    }
    sw_debug_draw_surroundings(at->sim, request->viewer.sight, &draw, MAX_CONSTRAINTS);
    sw_debug_draw flow = draw;
    flow.layers = layers & SW_DEBUG_FLOW;
    flow.radius = request->flow_reach;
    sw_debug_draw_surroundings(at->sim, request->viewer.sight, &flow, 0);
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
    frame at = {.sim = sim,
                .water = sw_world_water(sw_sim_world(sim)),
                .table = sw_sim_table(sim),
                .request = request,
                .nearest = nearest,
                .present = request->tick == sw_sim_tick(sim)};
    const double origin[2] = {SW_SHADER_GRID * trunc(request->target[0] / SW_SHADER_GRID),
                              SW_SHADER_GRID * trunc(request->target[1] / SW_SHADER_GRID)};
    sw_nearest_scan(nearest, sim, request->viewer.sight, request->tick, request->target);
    at.overlaid = count_overlaid(&at);
    sw_packet_begin(packet, describe(&at, origin));
    write_bodies(packet, &at);
    write_shapes(packet, &at);
    write_seas(packet, &at, origin);
    sw_trails_write(&request->history->trails, request->viewer.sight, request->tick,
                    sw_world_tick_rate(sw_sim_world(sim)), packet);
    sw_load_history_write(&request->history->load, packet);
}
