/* A body's energy, worked out from its state alone. */
#ifndef SW_TESTS_SUPPORT_ENERGY_H
#define SW_TESTS_SUPPORT_ENERGY_H

#include "kernel/body/model.h"

/* Per kilogram. */
double kinetic_energy(const sw_model *model, const sw_body_state *state);

/* The work done in pushing still water of that level aside, over its density and gravity. */
double displaced_moment(const sw_model *model, const sw_body_state *state, double level);

#endif
