/* How a model's parts and interiors compare with the box around its shapes. */
#ifndef SW_KERNEL_BODY_PROPORTIONS_H
#define SW_KERNEL_BODY_PROPORTIONS_H

#include "kernel/body/model.h"

double sw_model_diagonal(const sw_model *model);

/* How far a point in the model's frame is outside the box; 0 within it. */
double sw_model_clearance(const sw_model *model, const float at[3]);

/* The same for the furthest corner of an interior. */
double sw_model_overhang(const sw_model *model, const sw_interior *box);

/* Checks bilge keels, and interiors that are made to hold water. Needs the model's bounds and
 * holes. An error starts with its key. */
sw_status sw_model_check_proportions(const sw_model *model, sw_error *error);

#endif
