#include "sim/debug_draw.h"

#include <cglm/vec3.h>

#include "kernel/bounds.h"
#include "kernel/dmath.h"
#include "kernel/error.h"
#include "kernel/labels.h"
#include "kernel/sized.h"
#include "kernel/vec.h"
#include "sim/access.h"

#define MAX_HULL_VERTICES (3 * SW_MAX_HULL_TRIANGLES)
#define RING_SEGMENTS 24
#define FLOW_SIDE 21        /* arrows along each side of the drawn range, at most */
#define REGION_LINES 8      /* each way from the centre, at most */
#define FAINTEST_FORCE 0.01 /* of the body's weight */
#define LONGEST_FORCE 4.0   /* an arrow's length, in radii of the body */

enum {
    HULL_COLOR = 0xF2F5F7,
    WET_COLOR = 0x35C4FF,
    DRY_COLOR = 0xFFB347,
    WATERLINE_COLOR = 0x2BFFE0,
    CONTACT_COLOR = 0xFF4D6D,
    JOINT_COLOR = 0xFFE14D,
    SPLIT_JOINT_COLOR = 0xFF4D4D,
    FLOW_COLOR = 0xFFF35C,
    REGION_COLOR = 0xD98CFF
};

/* Where shapes go, and what the next ones have in common. */
typedef struct pen {
    const sw_debug_draw *draw;
    uint32_t layer;
    sw_body_id body;
    const char *label;
    uint32_t color;
} pen;

typedef struct subject {
    const sw_sim *sim;
    uint32_t slot;
    sw_body_id id;
    const sw_model *model;
    const sw_flotation *flotation;
    sw_frame frame;
} subject;

static void emit(const pen *with, sw_debug_form form, sw_v3 from, sw_v3 to, float radius)
{
    const sw_debug_shape shape = {.form = form,
                                  .layer = with->layer,
                                  .body = with->body,
                                  .label = with->label,
                                  .from = {from.x, from.y, from.z},
                                  .to = {to.x, to.y, to.z},
                                  .radius = radius,
                                  .color = with->color};
    with->draw->emit(with->draw->user, &shape);
}

static void line(const pen *with, sw_v3 from, sw_v3 to)
{
    emit(with, SW_DEBUG_LINE, from, to, 0.0f);
}

static void arrow(const pen *with, sw_v3 from, sw_v3 along)
{
    emit(with, SW_DEBUG_ARROW, from, sw_v3_add(from, along), 0.0f);
}

static void sphere(const pen *with, sw_v3 center, float radius)
{
    emit(with, SW_DEBUG_SPHERE, center, center, radius);
}

static bool in_range(const sw_debug_draw *draw, double x, double z, double margin)
{
    const double dx = x - draw->center[0];
    const double dz = z - draw->center[1];
    return sqrt(dx * dx + dz * dz) <= draw->radius + margin;
}

static sw_v3 hull_corner(const subject *body, uint32_t triangle, uint32_t corner)
{
    const sw_trimesh *hull = &body->model->def->geometry.hull;
    return sw_frame_to_world(body->frame,
                             sw_v3_loadf(hull->vertices[hull->triangles[triangle][corner % 3]]));
}

static void draw_hull(const sw_debug_draw *draw, const subject *body)
{
    const pen with = {draw, SW_DEBUG_HULLS, body->id, "hull", HULL_COLOR};
    const sw_geometry *geometry = &body->model->def->geometry;
    if (geometry->hull_kind == SW_HULL_SPHERE) {
        sphere(&with, sw_frame_to_world(body->frame, sw_v3_loadf(geometry->primitive.at)),
               geometry->primitive.size[0]);
        return;
    }
    for (uint32_t i = 0; i < geometry->hull.triangle_count; i++) {
        /* A closed mesh holds each edge once in each direction. */
        for (uint32_t j = 0; j < 3; j++) {
            if (geometry->hull.triangles[i][j] < geometry->hull.triangles[i][(j + 1) % 3]) {
                line(&with, hull_corner(body, i, j), hull_corner(body, i, j + 1));
            }
        }
    }
}

static void draw_pontoons(const sw_debug_draw *draw, const subject *body)
{
    for (uint32_t i = 0; i < body->model->pontoon_count; i++) {
        const sw_pontoon *pontoon = &body->model->pontoons[i];
        const bool wet = body->flotation->wet_pontoons >> i & 1;
        const pen with = {draw, SW_DEBUG_PONTOONS, body->id, wet ? "wet" : "dry",
                          wet ? WET_COLOR : DRY_COLOR};
        sphere(&with, sw_frame_to_world(body->frame, sw_v3_loadf(pontoon->at)), pontoon->radius);
    }
}

static void surface_heights(const subject *body, const double *xz, size_t count, double *heights)
{
    sw_water_heights(sw_world_water(sw_sim_world(body->sim)), (sw_time){sw_sim_tick(body->sim), 0},
                     body->flotation->water, xz, count, heights);
}

static void cut_triangle(const pen *with, const sw_v3 corners[3], const double heights[3])
{
    sw_v3 ends[3];
    size_t count = 0;
    for (size_t i = 0; i < 3; i++) {
        const size_t next = (i + 1) % 3;
        const double here = corners[i].y - heights[i];
        const double there = corners[next].y - heights[next];
        if ((here < 0.0 && there >= 0.0) || (here >= 0.0 && there < 0.0)) {
            ends[count++] = sw_v3_lerp(corners[i], corners[next], here / (here - there));
        }
    }
    if (count == 2) {
        line(with, ends[0], ends[1]);
    }
}

static void cut_hull(const pen *with, const subject *body)
{
    const sw_trimesh *hull = &body->model->def->geometry.hull;
    double xz[MAX_HULL_VERTICES][2];
    double heights[MAX_HULL_VERTICES];
    if (hull->vertex_count == 0 || hull->vertex_count > MAX_HULL_VERTICES) {
        return;
    }
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        const sw_v3 vertex = sw_frame_to_world(body->frame, sw_v3_loadf(hull->vertices[i]));
        xz[i][0] = vertex.x;
        xz[i][1] = vertex.z;
    }
    surface_heights(body, xz[0], hull->vertex_count, heights);
    for (uint32_t i = 0; i < hull->triangle_count; i++) {
        const uint32_t *at = hull->triangles[i];
        cut_triangle(
            with,
            (sw_v3[]){hull_corner(body, i, 0), hull_corner(body, i, 1), hull_corner(body, i, 2)},
            (double[]){heights[at[0]], heights[at[1]], heights[at[2]]});
    }
}

/* A body that floats by pontoons or a column gets a ring on the surface around it. */
static void ring_body(const pen *with, const subject *body)
{
    const sw_v3 center = sw_frame_to_world(body->frame, sw_v3_load(body->model->center_of_mass));
    double xz[RING_SEGMENTS][2];
    double heights[RING_SEGMENTS];
    for (size_t i = 0; i < RING_SEGMENTS; i++) {
        xz[i][0] = center.x + body->model->radius * sw_cos_turns((double)i / RING_SEGMENTS);
        xz[i][1] = center.z + body->model->radius * sw_sin_turns((double)i / RING_SEGMENTS);
    }
    surface_heights(body, xz[0], RING_SEGMENTS, heights);
    for (size_t i = 0; i < RING_SEGMENTS; i++) {
        const size_t next = (i + 1) % RING_SEGMENTS;
        if (isfinite(heights[i] + heights[next])) {
            line(with, (sw_v3){xz[i][0], heights[i], xz[i][1]},
                 (sw_v3){xz[next][0], heights[next], xz[next][1]});
        }
    }
}

static void draw_waterline(const sw_debug_draw *draw, const subject *body)
{
    const pen with = {draw, SW_DEBUG_WATERLINES, body->id, "waterline", WATERLINE_COLOR};
    if (body->flotation->water == 0) {
        return;
    }
    if (body->model->float_mode == SW_FLOAT_HULL) {
        cut_hull(&with, body);
    } else if (body->flotation->submerged > 0.0f) {
        ring_body(&with, body);
    }
}

uint32_t sw_debug_force_color(sw_force_kind kind)
{
    static const uint32_t colors[SW_FORCE_KIND_COUNT] = {
        [SW_FORCE_GRAVITY] = 0xFF6B57,    [SW_FORCE_PRESSURE] = 0x4DA6FF,
        [SW_FORCE_DRAG] = 0xFFC94D,       [SW_FORCE_DAMPING] = 0xB78CFF,
        [SW_FORCE_ADDED_MASS] = 0x9FB3C8, [SW_FORCE_SLAMMING] = 0xFF66C4,
        [SW_FORCE_PROPELLER] = 0x5CE65C,  [SW_FORCE_FOIL] = 0x2EE6C8,
        [SW_FORCE_SAIL] = 0xFFFFFF,       [SW_FORCE_SWIMMING] = 0xC8F25C,
        [SW_FORCE_WINDAGE] = 0xBFEFFF,    [SW_FORCE_WAVE_MAKING] = 0x7BC8E0,
        [SW_FORCE_LIFT] = 0xE07BE0,       [SW_FORCE_FLOODWATER] = 0x2F6FB3};
    return colors[kind];
}

void sw_debug_forces(const sw_sim *sim, uint32_t slot, sw_load forces[SW_FORCE_KIND_COUNT])
{
    const sw_world *world = sw_sim_world(sim);
    const sw_body_table table = sw_sim_table(sim);
    const sw_step step = {.water = sw_world_water(world),
                          .settings = sw_world_settings(world),
                          .tick = sw_sim_tick(sim)};
    const sw_slot *body = &table.slots[slot];
    const sw_load shelter = {.sheltered = true,
                             .floodwater = body->sheltered ? table.loads[slot].floodwater
                                                           : (sw_floodwater){0}};
    const sw_step_job job = {.model = body->model,
                             .from = &table.states[slot],
                             .load = body->sheltered ? &shelter : NULL,
                             .extension = body->extension};
    sw_step_explain(&step, &job, forces);
}

/* Each arrow starts on its force's line of action, so that a righting arm can be seen. */
static void draw_forces(const sw_debug_draw *draw, const subject *body)
{
    sw_load forces[SW_FORCE_KIND_COUNT];
    sw_debug_forces(body->sim, body->slot, forces);
    const sw_v3 center = sw_frame_to_world(body->frame, sw_v3_load(body->model->center_of_mass));
    const double radius = body->model->radius;
    double weight = glm_vec3_norm(forces[SW_FORCE_GRAVITY].force);
    if (weight == 0.0) {
        weight = body->model->mass * sw_world_settings(sw_sim_world(body->sim))->gravity;
    }
    for (sw_force_kind kind = 0; kind < SW_FORCE_KIND_COUNT; kind++) {
        const sw_v3 force = sw_v3_loadf(forces[kind].force);
        const double size = sw_v3_length(force);
        if (!(size > FAINTEST_FORCE * weight)) {
            continue;
        }
        const sw_v3 arm =
            sw_v3_scale(sw_v3_cross(force, sw_v3_loadf(forces[kind].torque)), 1.0 / (size * size));
        const pen with = {draw, SW_DEBUG_FORCES, body->id, sw_force_kind_name(kind),
                          sw_debug_force_color(kind)};
        arrow(&with, sw_v3_along(center, sw_v3_unit(arm), sw_min(sw_v3_length(arm), radius)),
              sw_v3_scale(sw_v3_unit(force), radius * sw_min(size / weight, LONGEST_FORCE)));
    }
}

void sw_debug_draw_body(const sw_sim *sim, const sw_debug_draw *draw, uint32_t slot)
{
    const sw_body_table table = sw_sim_table(sim);
    const subject body = {.sim = sim,
                          .slot = slot,
                          .id = table.slots[slot].id,
                          .model = table.slots[slot].model,
                          .flotation = &table.reports[slot].flotation,
                          .frame = sw_frame_of(&table.states[slot])};
    if (!in_range(draw, body.frame.origin.x, body.frame.origin.z, body.model->radius)) {
        return;
    }
    if (draw->layers & SW_DEBUG_HULLS) {
        draw_hull(draw, &body);
    }
    if (draw->layers & SW_DEBUG_PONTOONS) {
        draw_pontoons(draw, &body);
    }
    if (draw->layers & SW_DEBUG_WATERLINES) {
        draw_waterline(draw, &body);
    }
    if (draw->layers & SW_DEBUG_FORCES) {
        draw_forces(draw, &body);
    }
}

static void draw_contacts(const sw_sim *sim, const sw_sight *sight, const sw_debug_draw *draw,
                          size_t limit)
{
    size_t count;
    const sw_contact *contacts = sw_sim_contacts(sim, &count);
    for (size_t i = 0; i < count && i < limit; i++) {
        const sw_v3 at = sw_v3_load(contacts[i].position);
        const pen with = {draw, SW_DEBUG_CONTACTS, contacts[i].bodies[0], "contact", CONTACT_COLOR};
        if (in_range(draw, at.x, at.z, 0.0) && sw_sight_has_both(sight, contacts[i].bodies)) {
            arrow(&with, at, sw_v3_scale(sw_v3_loadf(contacts[i].normal), 0.5));
        }
    }
}

static void draw_joints(const sw_sim *sim, const sw_sight *sight, const sw_debug_draw *draw,
                        size_t limit)
{
    sw_joint joint;
    size_t cursor = 0;
    for (size_t i = 0; i < limit && sw_sim_next_joint(sim, &cursor, &joint); i++) {
        const sw_v3 from = sw_v3_load(joint.ends[0]);
        const sw_v3 to = sw_v3_load(joint.ends[1]);
        const pen with = {draw, SW_DEBUG_JOINTS, joint.bodies[0], sw_joint_labels[joint.kind],
                          joint.crosses_islands ? SPLIT_JOINT_COLOR : JOINT_COLOR};
        if (in_range(draw, from.x, from.z, sw_v3_distance(from, to)) &&
            sw_sight_has_both(sight, joint.bodies)) {
            sphere(&with, from, 0.08f);
            line(&with, from, to);
        }
    }
}

/* The arrows stand on a power-of-two grid, so that they keep still as the centre moves. */
static void draw_flow(const sw_sim *sim, const sw_debug_draw *draw)
{
    const pen with = {draw, SW_DEBUG_FLOW, 0, "flow", FLOW_COLOR};
    int exponent;
    frexp(2.0 * draw->radius / (FLOW_SIDE - 1), &exponent);
    const double spacing = ldexp(1.0, exponent);
    const double first_x = ceil((draw->center[0] - draw->radius) / spacing);
    const double first_z = ceil((draw->center[1] - draw->radius) / spacing);
    for (int row = 0; row < FLOW_SIDE; row++) {
        double xz[FLOW_SIDE][2];
        sw_sample samples[FLOW_SIDE];
        for (int i = 0; i < FLOW_SIDE; i++) {
            xz[i][0] = (first_x + i) * spacing;
            xz[i][1] = (first_z + row) * spacing;
        }
        sw_water_columns(sw_world_water(sw_sim_world(sim)), (sw_time){sw_sim_tick(sim), 0}, 0,
                         xz[0], FLOW_SIDE, samples);
        for (int i = 0; i < FLOW_SIDE; i++) {
            if (samples[i].water != 0 && glm_vec3_norm(samples[i].velocity) > 0.01f &&
                in_range(draw, xz[i][0], xz[i][1], 0.0)) {
                arrow(&with, (sw_v3){xz[i][0], samples[i].height, xz[i][1]},
                      sw_v3_loadf(samples[i].velocity));
            }
        }
    }
}

/* Bits 0, 1 and 2 of `corner` choose the far side along x, y and z. */
static sw_v3 region_corner(const sw_region_def *region, unsigned corner)
{
    return (sw_v3){(corner & 1 ? region->max : region->min)[0],
                   (corner & 2 ? region->max : region->min)[1],
                   (corner & 4 ? region->max : region->min)[2]};
}

static void draw_named_region(const sw_debug_draw *draw, const sw_region_def *region)
{
    const pen with = {draw, SW_DEBUG_REGIONS, 0, region->name, REGION_COLOR};
    if (!in_range(draw, sw_clamp(draw->center[0], region->min[0], region->max[0]),
                  sw_clamp(draw->center[1], region->min[2], region->max[2]), 0.0)) {
        return;
    }
    for (unsigned corner = 0; corner < 8; corner++) {
        for (unsigned axis = 1; axis < 8; axis *= 2) {
            if (!(corner & axis)) {
                line(&with, region_corner(region, corner), region_corner(region, corner | axis));
            }
        }
    }
}

/* The default grid has no height, so its borders are drawn at y = 0. */
static void draw_region_grid(const sw_debug_draw *draw, double side)
{
    const pen with = {draw, SW_DEBUG_REGIONS, 0, "grid", REGION_COLOR};
    const double x = draw->center[0];
    const double z = draw->center[1];
    const double reach = draw->radius;
    for (int i = -REGION_LINES; i <= REGION_LINES; i++) {
        const double border_x = (floor(x / side) + i) * side;
        const double border_z = (floor(z / side) + i) * side;
        if (in_range(draw, border_x, z, 0.0)) {
            line(&with, (sw_v3){border_x, 0.0, z - reach}, (sw_v3){border_x, 0.0, z + reach});
        }
        if (in_range(draw, x, border_z, 0.0)) {
            line(&with, (sw_v3){x - reach, 0.0, border_z}, (sw_v3){x + reach, 0.0, border_z});
        }
    }
}

void sw_debug_draw_surroundings(const sw_sim *sim, const sw_sight *sight, const sw_debug_draw *draw,
                                size_t limit)
{
    const sw_settings *settings = sw_world_settings(sw_sim_world(sim));
    if (draw->layers & SW_DEBUG_REGIONS) {
        draw_region_grid(draw, settings->region_size);
        for (uint32_t i = 0; i < settings->region_count; i++) {
            draw_named_region(draw, &settings->regions[i]);
        }
    }
    if (draw->layers & SW_DEBUG_FLOW) {
        draw_flow(sim, draw);
    }
    if (draw->layers & SW_DEBUG_JOINTS) {
        draw_joints(sim, sight, draw, limit);
    }
    if (draw->layers & SW_DEBUG_CONTACTS) {
        draw_contacts(sim, sight, draw, limit);
    }
}

void sw_debug_draw_init(sw_debug_draw *draw, uint32_t size)
{
    const sw_debug_draw defaults = {.size = size, .layers = SW_DEBUG_EVERYTHING, .radius = 100.0};
    sw_sized_give(draw, size, &defaults, sizeof defaults);
}

sw_status sw_sim_draw(const sw_sim *sim, sw_debug_draw *draw, sw_error *error)
{
    sw_debug_draw full = sw_debug_draw_default();
    SW_TRY(sw_sized_take(&full, sizeof full, draw, error));
    if (full.layers == 0 || !full.emit) {
        return SW_OK;
    }
    if (!isfinite(full.center[0] + full.center[1] + full.radius) || full.radius < 0.0) {
        return sw_fail(error, SW_INVALID, "center and radius must be finite, and radius from 0");
    }
    const sw_body_table table = sw_sim_table(sim);
    for (uint32_t slot = 0; slot < table.slot_count; slot++) {
        if (table.slots[slot].id != 0) {
            sw_debug_draw_body(sim, &full, slot);
        }
    }
    sw_debug_draw_surroundings(sim, NULL, &full, SIZE_MAX);
    draw->frames++;
    return SW_OK;
}
