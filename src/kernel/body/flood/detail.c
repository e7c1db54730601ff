#include "kernel/body/flood/detail.h"

#include <string.h>

#include "kernel/body/flood/holes.h"
#include "kernel/body/flood/level.h"
#include "kernel/body/flood/step.h"
#include "kernel/body/model.h"
#include "kernel/error.h"
#include "kernel/sized.h"

static double volume_in(const sw_model *model, const sw_flood *flood, uint32_t interior)
{
    return sw_interior_capacity(&model->def->traits.interiors[interior]) *
           ((double)flood->water[interior] / SW_FULL);
}

double sw_floodwater_mass(const sw_model *model, const sw_extension *extension)
{
    if (!extension) {
        return 0.0;
    }
    double volume = 0.0;
    for (uint32_t i = 0; i < model->def->traits.interior_count; i++) {
        volume += volume_in(model, &extension->flood, i);
    }
    return volume * sw_flood_density(&extension->flood, model);
}

static sw_level level_in(const sw_model *model, const sw_body_state *state, const sw_flood *flood,
                         uint32_t interior)
{
    return sw_interior_level(&model->def->traits.interiors[interior], sw_body_up(state),
                             sw_flood_fill(flood, interior));
}

sw_v3 sw_floodwater_centre(const sw_model *model, const sw_body_state *state, const sw_flood *flood,
                           uint32_t interior)
{
    return sw_frame_to_world(sw_frame_of(state), level_in(model, state, flood, interior).centroid);
}

sw_status sw_body_add_detail(sw_body *body, const sw_model *model, const sw_extension *extension,
                             sw_body_detail *detail, uint32_t size, sw_error *error)
{
    if (!detail || size < sizeof detail->size) {
        return sw_fail(error, SW_INVALID, "detail: give an sw_body_detail, and its size");
    }
    static const sw_flood dry;
    const sw_flood *flood = extension ? &extension->flood : &dry;
    const sw_traits *traits = &model->def->traits;
    sw_body_detail full = {.interior_count = traits->interior_count,
                           .floodwater = sw_floodwater_mass(model, extension)};
    full.hole_count = sw_flood_list_holes(flood, model, full.holes);
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        sw_interior_water *water = &full.interiors[i];
        memcpy(water->name, traits->interiors[i].name, sizeof water->name);
        water->capacity = sw_interior_capacity(&traits->interiors[i]);
        water->volume = volume_in(model, flood, i);
        water->level = water->volume > 0.0 ? body->state.position[1] +
                                                 level_in(model, &body->state, flood, i).height
                                           : NAN;
    }
    const sw_inputs inputs = sw_body_inputs(model, &body->state, extension);
    sw_gear_describe(&inputs, &full);
    if (extension) {
        full.footing = (sw_footing)extension->person.footing;
        full.deck = extension->person.deck;
    }
    sw_sized_give(detail, size < sizeof full ? size : (uint32_t)sizeof full, &full, sizeof full);
    body->detail = detail;
    return SW_OK;
}
