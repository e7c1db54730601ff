/* Where a body is, and how its points move. */
#ifndef SW_SIM_POSE_H
#define SW_SIM_POSE_H

#include "kernel/body/model.h"
#include "kernel/vec.h"

typedef struct sw_frame {
    sw_v3 origin;
    sw_quat rotation;
} sw_frame;

static inline sw_frame sw_frame_of(const sw_body_state *state)
{
    return (sw_frame){sw_v3_load(state->position), sw_quat_loadf(state->rotation)};
}

static inline sw_v3 sw_frame_to_world(sw_frame frame, sw_v3 local)
{
    return sw_v3_add(frame.origin, sw_quat_rotate(frame.rotation, local));
}

static inline sw_v3 sw_frame_to_local(sw_frame frame, sw_v3 world)
{
    return sw_quat_unrotate(frame.rotation, sw_v3_sub(world, frame.origin));
}

/* A frame as another sees it. */
static inline sw_frame sw_frame_within(sw_frame outer, sw_frame frame)
{
    return (sw_frame){sw_frame_to_local(outer, frame.origin),
                      sw_quat_mul(sw_quat_inverse(outer.rotation), frame.rotation)};
}

/* Whether a model has a shape that blocks others. */
static inline bool sw_model_is_solid(const sw_model *model)
{
    const sw_geometry *geometry = &model->def->geometry;
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        if (!geometry->colliders[i].sensor) {
            return true;
        }
    }
    return false;
}

#endif
