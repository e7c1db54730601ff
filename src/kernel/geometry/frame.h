/* Rigid transforms, and their rates of change. */
#ifndef SW_KERNEL_GEOMETRY_FRAME_H
#define SW_KERNEL_GEOMETRY_FRAME_H

#include "kernel/dmath.h"
#include "kernel/vec.h"

typedef struct sw_frame {
    sw_v3 origin;
    sw_quat rotation;
} sw_frame;

static inline sw_v3 sw_frame_to_world(sw_frame frame, sw_v3 local)
{
    return sw_v3_add(frame.origin, sw_quat_rotate(frame.rotation, local));
}

static inline sw_v3 sw_frame_to_local(sw_frame frame, sw_v3 world)
{
    return sw_quat_unrotate(frame.rotation, sw_v3_sub(world, frame.origin));
}

/* A frame with its axes worked out, for transforming many points. */
typedef struct sw_transform {
    sw_v3 origin;
    sw_v3 x, y, z;
} sw_transform;

static inline sw_transform sw_transform_of(sw_frame frame)
{
    const sw_quat q = frame.rotation;
    const double x = q.x + q.x, y = q.y + q.y, z = q.z + q.z;
    return (sw_transform){frame.origin,
                          {1.0 - (y * q.y + z * q.z), x * q.y + z * q.w, x * q.z - y * q.w},
                          {x * q.y - z * q.w, 1.0 - (x * q.x + z * q.z), y * q.z + x * q.w},
                          {x * q.z + y * q.w, y * q.z - x * q.w, 1.0 - (x * q.x + y * q.y)}};
}

static inline sw_v3 sw_transform_rotate(const sw_transform *t, sw_v3 v)
{
    return sw_v3_along(sw_v3_along(sw_v3_scale(t->x, v.x), t->y, v.y), t->z, v.z);
}

static inline sw_v3 sw_transform_unrotate(const sw_transform *t, sw_v3 v)
{
    return (sw_v3){sw_v3_dot(t->x, v), sw_v3_dot(t->y, v), sw_v3_dot(t->z, v)};
}

static inline sw_v3 sw_transform_to_world(const sw_transform *t, sw_v3 local)
{
    return sw_v3_add(t->origin, sw_transform_rotate(t, local));
}

static inline sw_v3 sw_transform_to_local(const sw_transform *t, sw_v3 world)
{
    return sw_transform_unrotate(t, sw_v3_sub(world, t->origin));
}

/* The velocity of a frame's origin, and its spin, in world axes. */
typedef struct sw_twist {
    sw_v3 linear, angular;
} sw_twist;

static inline sw_v3 sw_twist_at(sw_twist twist, sw_v3 arm)
{
    return sw_v3_add(twist.linear, sw_v3_cross(twist.angular, arm));
}

/* A bound on the speed of any point within `radius` of the origin. */
static inline double sw_twist_top_speed(sw_twist twist, double radius)
{
    return sw_v3_length(twist.linear) + sw_v3_length(twist.angular) * radius;
}

/* a + b s */
static inline sw_twist sw_twist_along(sw_twist a, sw_twist b, double s)
{
    return (sw_twist){sw_v3_along(a.linear, b.linear, s), sw_v3_along(a.angular, b.angular, s)};
}

/* A rotation, and then a turn about a vector by its length. */
static inline sw_quat sw_quat_turned(sw_quat rotation, sw_v3 turn)
{
    const double square = sw_v3_dot(turn, turn);
    if (square == 0.0) {
        return rotation;
    }
    double sine = 0.5 + square * (1.0 / 24.0), cosine = 1.0; /* the tangent's series, if small */
    if (square > 0.01) {
        const double angle = sqrt(square);
        sine = sw_sin_turns(angle / (2.0 * SW_TAU)) / angle;
        cosine = sw_cos_turns(angle / (2.0 * SW_TAU));
    }
    return sw_quat_unit(
        sw_quat_mul((sw_quat){turn.x * sine, turn.y * sine, turn.z * sine, cosine}, rotation));
}

static inline sw_frame sw_frame_moved(sw_frame frame, sw_twist twist, double seconds)
{
    return (sw_frame){sw_v3_along(frame.origin, twist.linear, seconds),
                      sw_quat_turned(frame.rotation, sw_v3_scale(twist.angular, seconds))};
}

/* The steady twist that takes one frame to another in that time, turning by the shorter way. */
static inline sw_twist sw_twist_between(sw_frame from, sw_frame to, double seconds)
{
    const sw_quat q = sw_quat_mul(to.rotation, sw_quat_inverse(from.rotation));
    const sw_v3 axis = sw_v3_scale((sw_v3){q.x, q.y, q.z}, copysign(1.0, q.w));
    const double angle = 2.0 * SW_TAU * sw_atan2_turns(sw_v3_length(axis), fabs(q.w));
    return (sw_twist){sw_v3_scale(sw_v3_sub(to.origin, from.origin), 1.0 / seconds),
                      sw_v3_scale(sw_v3_unit(axis), angle / seconds)};
}

#endif
