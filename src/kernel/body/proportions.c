#include "kernel/body/proportions.h"

#include "kernel/error.h"

#define MOST_OVERHANG 0.1 /* of the diagonal, for an interior that holds water */
#define SLACK 1.0e-3      /* metres */

double sw_model_diagonal(const sw_model *model)
{
    return sw_v3_length(sw_model_size(model));
}

static double reach_beyond(const sw_model *model, const float min[3], const float max[3])
{
    const sw_v3 beyond = sw_v3_max(sw_v3_sub(sw_v3_loadf(model->min), sw_v3_loadf(min)),
                                   sw_v3_sub(sw_v3_loadf(max), sw_v3_loadf(model->max)));
    return sw_v3_length(sw_v3_max(beyond, (sw_v3){0}));
}

double sw_model_clearance(const sw_model *model, const float at[3])
{
    return reach_beyond(model, at, at);
}

double sw_model_overhang(const sw_model *model, const sw_interior *box)
{
    return reach_beyond(model, box->min, box->max);
}

static sw_status check_bilge_keels(const sw_model *model, const sw_bilge_keels *keels,
                                   sw_error *error)
{
    const sw_v3 size = sw_model_size(model);
    const double length = sw_max(size.x, size.z), half_beam = 0.5 * sw_min(size.x, size.z);
    if (keels->length > length + SLACK) {
        return sw_fail(
            error, SW_INVALID,
            "bilge_keels.length: %g m is longer than the model, which is %.4g m; a third "
            "of that is usual",
            keels->length, length);
    }
    if (keels->height > half_beam + SLACK) {
        return sw_fail(error, SW_INVALID,
                       "bilge_keels.height: %g m is more than half of the model's %.4g m beam; "
                       "a thirtieth of the beam is usual",
                       keels->height, 2.0 * half_beam);
    }
    return SW_OK;
}

/* A plain box may be a dry cabin, and those may stand anywhere and overlap. */
static bool holds_water(const sw_model *model, uint32_t index)
{
    const sw_interior *box = &model->def->traits.interiors[index];
    bool holds =
        box->hole_count > 0 || box->open || box->fill > 0.0F || box->pump_count > 0 || box->ballast;
    for (uint32_t i = 0; i < model->hole_count; i++) {
        holds |= model->holes[i].to == (int32_t)index;
    }
    return holds;
}

static bool overlap(const sw_interior *a, const sw_interior *b)
{
    bool all = true;
    for (int axis = 0; axis < 3; axis++) {
        all &= sw_min(a->max[axis], b->max[axis]) - sw_max(a->min[axis], b->min[axis]) > SLACK;
    }
    return all;
}

static sw_status check_interior(const sw_model *model, uint32_t index, sw_error *error)
{
    const sw_interior *boxes = model->def->traits.interiors;
    const double overhang = sw_model_overhang(model, &boxes[index]);
    const double most = MOST_OVERHANG * sw_model_diagonal(model);
    if (overhang > most + SLACK) {
        return sw_fail(
            error, SW_INVALID,
            "interiors[%u]: it can flood, but reaches %.3g m outside the model's shapes; "
            "bring it within %.3g m of them",
            index, overhang, most);
    }
    for (uint32_t i = 0; i < index; i++) {
        if (holds_water(model, i) && overlap(&boxes[i], &boxes[index])) {
            return sw_fail(error, SW_INVALID,
                           "interiors[%u]: it overlaps interiors[%u], and both can flood, so that "
                           "water would weigh twice; put them face to face",
                           index, i);
        }
    }
    return SW_OK;
}

sw_status sw_model_check_proportions(const sw_model *model, sw_error *error)
{
    const sw_traits *traits = &model->def->traits;
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        if (holds_water(model, i)) {
            SW_TRY(check_interior(model, i, error));
        }
    }
    return traits->bilge_keels ? check_bilge_keels(model, traits->bilge_keels, error) : SW_OK;
}
