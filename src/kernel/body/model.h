/* A model: what all bodies of one kind share. */
#ifndef SW_KERNEL_BODY_MODEL_H
#define SW_KERNEL_BODY_MODEL_H

#include <seaway/body.h>

#include "kernel/body/geometry.h"
#include "kernel/settings.h"

typedef enum sw_float_mode {
    SW_FLOAT_NONE,
    SW_FLOAT_HULL,
    SW_FLOAT_PONTOONS,
    SW_FLOAT_COLUMN
} sw_float_mode;

typedef struct sw_pontoon {
    float at[3];
    float radius;
    float coefficient;
} sw_pontoon;

/* A box of dry space that moves with the hull. */
typedef struct sw_interior {
    float min[3], max[3];
} sw_interior;

/* Everything about a model but its shape, as the world file states it. NaN means unstated. */
typedef struct sw_traits {
    double mass;
    double density;
    double center_of_mass[3];
    float damping;
    float friction, restitution;
    sw_pontoon *pontoons;
    uint32_t pontoon_count;
    sw_interior *interiors;
    uint32_t interior_count;
} sw_traits;

/* A model as it is stored and sent. */
typedef struct sw_model_def {
    char name[SW_NAME_SIZE];
    sw_geometry geometry;
    sw_traits traits;
} sw_model_def;

/* A definition with everything derived that the step needs. */
typedef struct sw_model {
    sw_content_id id;
    const sw_model_def *def;
    sw_float_mode float_mode;
    double mass;
    double center_of_mass[3];
    float principal_axes[4]; /* rotates the principal frame into the model's */
    float moments[3];        /* per kilogram, about the principal axes */
    float min[3], max[3];    /* around hull, colliders and pontoons */
    float radius;            /* of a sphere around them, about the centre of mass */
    const sw_pontoon *pontoons;
    uint32_t pontoon_count;
} sw_model;

/* Checks an untrusted definition, which the model then borrows. An error about one key starts
 * with it, as in "pontoons[2]: ...". */
sw_status sw_model_create(const sw_model_def *def, sw_content_id id, const sw_settings *settings,
                          sw_model **model, sw_error *error);
void sw_model_destroy(sw_model *model);

#endif
