#include "kernel/island/box.h"

#include "kernel/water/probe.h"

sw_box sw_box_of(const sw_model *model, const sw_body_state *state, const sw_body_state *next,
                 double tick_rate)
{
    const sw_frame frame = sw_frame_of(state);
    const sw_v3 min = sw_v3_loadf(model->outer.min);
    const sw_v3 max = sw_v3_loadf(model->outer.max);
    const double time = next->motion != SW_MOTION_STATIC ? SW_LOOKAHEAD_TICKS / tick_rate : 0.0;
    sw_box box = {.center = sw_frame_to_world(frame, sw_v3_lerp(min, max, 0.5)),
                  .axes = {sw_quat_rotate(frame.rotation, (sw_v3){1.0, 0.0, 0.0}),
                           sw_quat_rotate(frame.rotation, (sw_v3){0.0, 1.0, 0.0})},
                  .travel = sw_v3_scale(sw_v3_loadf(next->velocity), time),
                  .swing = model->outer.radius *
                           sw_min(sw_v3_length(sw_v3_loadf(next->spin)) * time, 2.0)};
    box.axes[2] = sw_v3_cross(box.axes[0], box.axes[1]);
    sw_v3_store(sw_v3_scale(sw_v3_sub(max, min), 0.5), box.half);
    return box;
}

/* Half the box's width along a unit vector. */
static double extent_along(const sw_box *box, sw_v3 direction)
{
    return box->half[0] * fabs(sw_v3_dot(box->axes[0], direction)) +
           box->half[1] * fabs(sw_v3_dot(box->axes[1], direction)) +
           box->half[2] * fabs(sw_v3_dot(box->axes[2], direction));
}

/* Whether a path along an axis stays further than `reach` from 0. */
static bool stays_beyond(sw_v3 axis, sw_v3 offset, sw_v3 travel, double reach)
{
    const double start = sw_v3_dot(offset, axis);
    const double end = start + sw_v3_dot(travel, axis);
    return sw_max(sw_min(start, end), -sw_max(start, end)) > reach;
}

static double inner_radius(const sw_box *box)
{
    return sw_min(sw_min(box->half[0], box->half[1]), box->half[2]);
}

bool sw_boxes_may_meet(const sw_box *a, const sw_box *b)
{
    const sw_v3 offset = sw_v3_sub(b->center, a->center);
    const sw_v3 travel = sw_v3_sub(b->travel, a->travel);
    const double margin = SW_CONTACT_MARGIN + a->swing + b->swing;
    /* In a jam, most that meet show it by the spheres within them. */
    const double within = inner_radius(a) + inner_radius(b) + 0.999 * margin;
    if (sw_v3_dot(offset, offset) < within * within) {
        return true;
    }
    double reaches[3] = {b->half[0] + margin, b->half[1] + margin, b->half[2] + margin};
    bool apart = false;
    for (int i = 0; i < 3; i++) {
        double reach = a->half[i] + margin;
        for (int k = 0; k < 3; k++) {
            const double cosine = fabs(sw_v3_dot(a->axes[i], b->axes[k]));
            reach += b->half[k] * cosine;
            reaches[k] += a->half[i] * cosine;
        }
        apart |= stays_beyond(a->axes[i], offset, travel, reach);
    }
    for (int k = 0; k < 3 && !apart; k++) {
        apart = stays_beyond(b->axes[k], offset, travel, reaches[k]);
    }
    return !apart;
}

double sw_boxes_gap(const sw_box *a, const sw_box *b)
{
    const sw_v3 offset = sw_v3_sub(b->center, a->center);
    double gap = -INFINITY;
    for (int i = 0; i < 3; i++) {
        gap = sw_max(gap, fabs(sw_v3_dot(offset, a->axes[i])) - a->half[i] -
                              extent_along(b, a->axes[i]));
    }
    return gap;
}

bool sw_sphere_is_near_ground(const sw_ground *ground, sw_v3 at, double radius)
{
    return (ground->terrain && at.y - radius <= ground->terrain->max[1] &&
            at.y - radius <= sw_ground_ceiling(ground->water, at.x, at.z, radius)) ||
           (ground->has_beds &&
            sw_water_bed_is_near(ground->water, (const double[]){at.x, at.y, at.z}, radius));
}

/* A boat is far longer than it is deep, so its sphere is raised to the bottom of its box. */
bool sw_box_is_near_ground(const sw_ground *ground, const sw_box *box, sw_v3 at, double radius,
                           double extra)
{
    const double bottom = box->center.y - extent_along(box, (sw_v3){0.0, 1.0, 0.0}) +
                          sw_min(box->travel.y, 0.0) - (box->swing + SW_CONTACT_MARGIN + extra);
    at.y = sw_max(at.y, bottom + radius);
    return sw_sphere_is_near_ground(ground, at, radius);
}
