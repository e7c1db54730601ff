#include "kernel/body/traits.h"

#include <math.h>

#include "kernel/body/gear/gear.h"
#include "kernel/error.h"

double sw_foil_span(const sw_foil *foil)
{
    return isnan(foil->span) ? sqrt(2.0 * foil->area) : foil->span;
}

static sw_status check_floats(const sw_traits *traits, sw_error *error)
{
    const bool preset = traits->pontoon_preset != SW_PRESET_NONE;
    const bool pontoons = traits->pontoon_count > 0 || preset;
    if (traits->pontoon_count > 0 && preset) {
        return sw_fail(error, SW_INVALID,
                       "pontoon_preset: give a preset or a list of pontoons, not both");
    }
    if (traits->float_mode == SW_FLOAT_PONTOONS && !pontoons) {
        return sw_fail(error, SW_INVALID, "float: needs \"pontoons\" or a \"pontoon_preset\"");
    }
    if (traits->float_mode == SW_FLOAT_AUTO && pontoons && traits->column) {
        return sw_fail(error, SW_INVALID,
                       "column: the model has pontoons too; choose one with \"float\"");
    }
    return SW_OK;
}

static sw_status check_swimmer(const sw_traits *traits, sw_error *error)
{
    const bool column = traits->float_mode == SW_FLOAT_AUTO
                            ? traits->pontoon_count == 0 && traits->pontoon_preset == SW_PRESET_NONE
                            : traits->float_mode == SW_FLOAT_COLUMN;
    if (!column) {
        return sw_fail(error, SW_INVALID, "swimmer: a swimmer floats only as a column");
    }
    if (traits->swimmer->stop >= traits->swimmer->start) {
        return sw_fail(error, SW_INVALID, "swimmer: stop (%g) must be less than start (%g)",
                       traits->swimmer->stop, traits->swimmer->start);
    }
    return SW_OK;
}

static sw_status check_ladder(const sw_ladder *ladder, uint32_t index, sw_error *error)
{
    const sw_v3 along = sw_v3_sub(sw_v3_loadf(ladder->top), sw_v3_loadf(ladder->bottom));
    if (sw_v3_length(along) < 0.01) {
        return sw_fail(error, SW_INVALID, "ladders[%u]: its top and bottom are the same point",
                       index);
    }
    if (sw_v3_length(sw_v3_cross(sw_v3_unit(along), sw_v3_loadf(ladder->side))) < 0.1) {
        return sw_fail(error, SW_INVALID,
                       "ladders[%u].side: it runs along the ladder; point it at the climber",
                       index);
    }
    return SW_OK;
}

static sw_status check_parts(const sw_traits *traits, sw_error *error)
{
    for (uint32_t i = 0; i < traits->ladder_count; i++) {
        SW_TRY(check_ladder(&traits->ladders[i], i, error));
    }
    for (uint32_t i = 0; i < traits->sail_count; i++) {
        if (traits->sails[i].angles[0] > traits->sails[i].angles[1]) {
            return sw_fail(error, SW_INVALID, "sails[%u]: give the smaller of the angles first", i);
        }
    }
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        const sw_interior *box = &traits->interiors[i];
        if (box->min[0] >= box->max[0] || box->min[1] >= box->max[1] ||
            box->min[2] >= box->max[2]) {
            return sw_fail(error, SW_INVALID,
                           "interiors[%u]: min must be less than max along every axis", i);
        }
    }
    return SW_OK;
}

sw_status sw_traits_check(const sw_traits *traits, sw_error *error)
{
    SW_TRY(check_floats(traits, error));
    if (traits->swimmer) {
        SW_TRY(check_swimmer(traits, error));
    }
    SW_TRY(check_parts(traits, error));
    return sw_gear_check(traits, error);
}
