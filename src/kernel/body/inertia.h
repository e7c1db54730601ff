/* A model's centre of mass and principal axes. */
#ifndef SW_KERNEL_BODY_INERTIA_H
#define SW_KERNEL_BODY_INERTIA_H

#include "kernel/body/model.h"

/* Sets `center_of_mass`, `principal_axes` and `moments` from the definition and the pontoons. */
void sw_model_find_inertia(sw_model *model);

#endif
