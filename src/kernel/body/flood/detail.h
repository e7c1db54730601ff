/* A body's floodwater and holes, as the libraries show them. */
#ifndef SW_KERNEL_BODY_FLOOD_DETAIL_H
#define SW_KERNEL_BODY_FLOOD_DETAIL_H

#include "kernel/body/extension.h"

/* In kg. `extension` may be NULL, here and below. */
double sw_floodwater_mass(const sw_model *model, const sw_extension *extension);

/* The centre of an interior's water, in the world. */
sw_v3 sw_floodwater_centre(const sw_model *model, const sw_body_state *state, const sw_flood *flood,
                           uint32_t interior);

/* Fills `detail`, which has room for `size` bytes, and points the body at it. */
sw_status sw_body_add_detail(sw_body *body, const sw_model *model, const sw_extension *extension,
                             sw_body_detail *detail, uint32_t size, sw_error *error);

#endif
