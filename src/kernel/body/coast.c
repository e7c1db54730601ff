#include "kernel/body/coast.h"

#include "kernel/geometry/frame.h"

void sw_coast_about(sw_body_state *state, sw_v3 centre, double drifted, double swung)
{
    const float *velocity = state->velocity;
    const sw_v3 way = {velocity[0] * drifted, velocity[1] * swung, velocity[2] * drifted};
    const sw_frame from = sw_frame_of(state);
    const sw_quat rotation =
        sw_quat_turned(from.rotation, sw_v3_scale(sw_v3_loadf(state->spin), swung));
    sw_v3_store(sw_v3_sub(sw_v3_add(sw_frame_to_world(from, centre), way),
                          sw_quat_rotate(rotation, centre)),
                state->position);
    sw_quat_storef(rotation, state->rotation);
}

/* Velocities are those of the centre of mass. */
void sw_coast(sw_body_state *state, const sw_model *model, double seconds)
{
    sw_coast_about(state, sw_v3_load(model->center_of_mass), sw_min(seconds, SW_MAX_DRIFT_SECONDS),
                   sw_min(seconds, SW_MAX_SWING_SECONDS));
}
