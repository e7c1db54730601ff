/* A model's centre of mass and principal axes, and a body's inertia in the water. */
#ifndef SW_KERNEL_BODY_INERTIA_H
#define SW_KERNEL_BODY_INERTIA_H

#include "kernel/body/model.h"

#define SW_FREEDOMS 6

/* The 6 x 6 inertia M through which one step's forces act on a body: its own, its added mass and
 * the implicit part of its resistance. */
typedef struct sw_inertia {
    /* The inverse of the Cholesky factor of M, by columns, each padded with two zeros. Column k is
     * for a push (k < 3) or a twist about a principal axis. */
    float inverse_root[SW_FREEDOMS][8];
    float axes[4];          /* rotates the principal frame into the model's */
    float mass;             /* the body's own */
    float moments[3];       /* its own too, for each kilogram */
    float coasting_spin[3]; /* in world axes, after a step without torque */
} sw_inertia;

/* Sets `center_of_mass`, `principal_axes` and `moments` from the definition and the pontoons. */
void sw_model_find_inertia(sw_model *model);

#endif
