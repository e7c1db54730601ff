/* Engines, steering gear and hoists: each follows its control at a steady pace. */
#ifndef SW_KERNEL_BODY_GEAR_GEAR_H
#define SW_KERNEL_BODY_GEAR_GEAR_H

#include "kernel/body/gear/channels.h"

/* Whether it has a channel, or a part with a `spool`, a `steer_time` or a `hoist`. */
bool sw_traits_have_gear(const sw_traits *traits);

/* That of a new body whose controls are centred. */
sw_gear sw_gear_default(const sw_traits *traits);

/* Puts engines, steering and sails where their controls ask, at once. */
void sw_gear_settle(sw_gear *gear, const sw_traits *traits, const sw_controls *controls);

/* The gear `seconds` later. `inputs` must have gear. */
sw_gear sw_gear_step(const sw_inputs *inputs, double seconds);

/* Drops what the model has no place for. False if there was any such thing. */
bool sw_gear_fit(sw_gear *gear, const sw_traits *traits);

/* The gear once the body has another model. A channel of the same name and kind keeps its value,
 * and a part goes on from where the one with its number stood. */
sw_gear sw_gear_refit(const sw_inputs *before, const sw_traits *traits);

/* From -1 to 1: the throttle that a propeller has now. */
double sw_gear_throttle(const sw_inputs *inputs, uint32_t propeller);

/* From 0 to 1: the share of a sail's area that is set now. */
double sw_gear_sail(const sw_inputs *inputs, uint32_t sail);

/* The degrees that a part is turned now. */
double sw_gear_propeller_angle(const sw_inputs *inputs, uint32_t propeller);
double sw_gear_foil_angle(const sw_inputs *inputs, uint32_t foil);

/* Fills in the channels, throttles, sails and angles. */
void sw_gear_describe(const sw_inputs *inputs, sw_body_detail *detail);

/* check.c: a message starts with the keys at fault. */
sw_status sw_gear_check(const sw_traits *traits, sw_error *error);

#endif
