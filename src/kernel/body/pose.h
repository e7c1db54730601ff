/* Where a body is. */
#ifndef SW_KERNEL_BODY_POSE_H
#define SW_KERNEL_BODY_POSE_H

#include "kernel/body/model.h"
#include "kernel/geometry/frame.h"

static inline sw_frame sw_frame_of(const sw_body_state *state)
{
    return (sw_frame){sw_v3_load(state->position), sw_quat_loadf(state->rotation)};
}

#endif
