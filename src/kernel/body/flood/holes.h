/* Where holes and pumps may be, and the holes that a body has. Points are in the model's frame. */
#ifndef SW_KERNEL_BODY_FLOOD_HOLES_H
#define SW_KERNEL_BODY_FLOOD_HOLES_H

#include "kernel/body/flood/state.h"
#include "kernel/body/model.h"

/* Checks the interiors' names, holes and pumps, and sets `holes` and `takes_water`. Needs the
 * model's bounds. An error starts with its key, as in "interiors[0].holes[1].at: ...". */
sw_status sw_model_place_holes(sw_model *model, sw_error *error);

/* Checks a hole, and finds what it joins. An `interior` of "" is the nearest. A `to` of "" is the
 * interior across the wall, if there is one, and otherwise the outside. */
sw_status sw_hole_place(const sw_model *model, sw_v3 at, float area, const char *interior,
                        const char *to, sw_hole *hole, sw_error *error);

/* Once the body has as many as it can keep, the hole is merged with the nearest that joins the same
 * spaces. With none such, two of the others are. */
sw_status sw_flood_add_hole(sw_flood *flood, const sw_hole *hole, sw_error *error);

/* Closes the nearest hole, if that is within `radius`. */
sw_status sw_flood_patch(sw_flood *flood, const sw_model *model, sw_v3 at, double radius,
                         sw_error *error);

/* Those that are open, the model's first. Returns how many. */
uint32_t sw_flood_list_holes(const sw_flood *flood, const sw_model *model,
                             sw_hole holes[SW_MAX_HOLES]);

/* Drops the water and holes of interiors that the model lacks. False if there were any. */
bool sw_flood_fit(sw_flood *flood, const sw_model *model);

#endif
