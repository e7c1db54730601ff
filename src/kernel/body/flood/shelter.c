#include "kernel/body/flood/shelter.h"

#include "kernel/body/flood/level.h"
#include "kernel/body/flood/step.h"
#include "kernel/body/model.h"

/* From this fill on, an interior that is under water has no surface of its own. */
#define BRIMMING 0.999

/* How far a point in the box is above the floor or wall that lies under it. */
static double height_in(const sw_interior *box, sw_v3 at, sw_v3 up)
{
    double point[3], slopes[3];
    sw_v3_store(at, point);
    sw_v3_store(up, slopes);
    double height = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        if (slopes[axis] != 0.0) {
            const double wall = (slopes[axis] > 0.0 ? box->min : box->max)[axis];
            height = sw_min(height, (point[axis] - wall) / slopes[axis]);
        }
    }
    return height;
}

sw_floodwater sw_floodwater_at(const sw_step_job *host, uint32_t interior, sw_v3 point)
{
    if (!host->extension || host->extension->flood.water[interior] == 0) {
        return (sw_floodwater){0};
    }
    const double fill = sw_flood_fill(&host->extension->flood, interior);
    const sw_body_state *state = host->from;
    const sw_interior *box = &host->model->def->traits.interiors[interior];
    const sw_v3 up = sw_body_up(state);
    const sw_v3 local = sw_frame_to_local(sw_frame_of(state), point);
    sw_floodwater water = {
        .level = state->position[1] + sw_interior_level(box, up, fill).height,
        .bed = point.y - height_in(box, local, up),
        .density = (float)sw_flood_density(&host->extension->flood, host->model),
    };
    if (fill >= BRIMMING && host->report->flotation.waterline > water.level) {
        water.level = host->report->flotation.waterline;
    }
    if (state->motion <= SW_MOTION_KINEMATIC) {
        const sw_v3 arm = sw_v3_sub(point, sw_body_centre(host->model, state));
        /* It follows the hull's turns, but stays level as the hull rolls and pitches. */
        const sw_v3 middle =
            sw_v3_sub(sw_frame_to_world(sw_frame_of(state), sw_v3_lerp(sw_v3_loadf(box->min),
                                                                       sw_v3_loadf(box->max), 0.5)),
                      sw_body_centre(host->model, state));
        sw_v3 swing = sw_v3_cross(sw_v3_loadf(state->spin), arm);
        swing.y = sw_v3_cross(sw_v3_loadf(state->spin), middle).y;
        sw_v3_storef(sw_v3_add(sw_v3_loadf(state->velocity), swing), water.velocity);
    }
    return water;
}

void sw_floodwater_answer(const sw_floodwater *water, sw_probe_answer *answers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        answers[i] = (sw_probe_answer){
            .water = water->density > 0.0F ? SW_FLOODWATER : 0,
            .density = water->density,
            .level = water->level,
            .bed = water->bed,
            .velocity = {water->velocity[0], water->velocity[1], water->velocity[2]},
        };
    }
}
