/* The parts of sw_sim_draw, for a caller that must bound its work. */
#ifndef SW_SIM_DEBUG_DRAW_H
#define SW_SIM_DEBUG_DRAW_H

#include <seaway/debug.h>

#include "kernel/body/step.h"
#include "sim/sight.h"

/* The hull, pontoons, waterline and forces of the body in an occupied slot. */
void sw_debug_draw_body(const sw_sim *sim, const sw_debug_draw *draw, uint32_t slot);

/* Flow and regions, and those of the first `limit` contacts and joints that are in range and in
 * sight. */
void sw_debug_draw_surroundings(const sw_sim *sim, const sw_sight *sight, const sw_debug_draw *draw,
                                size_t limit);

/* The forces of the step that the body in an occupied slot is about to take. */
void sw_debug_forces(const sw_sim *sim, uint32_t slot, sw_load forces[SW_FORCE_KIND_COUNT]);

uint32_t sw_debug_force_color(sw_force_kind kind);

#endif
