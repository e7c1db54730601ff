/* A model: what all bodies of one kind share. */
#ifndef SW_KERNEL_BODY_MODEL_H
#define SW_KERNEL_BODY_MODEL_H

#include <seaway/body.h>

#include "kernel/body/geometry.h"
#include "kernel/body/traits.h"
#include "kernel/geometry/frame.h"
#include "kernel/settings.h"

#define SW_MAX_ARTWORK_BYTES 512

/* A model as it is stored and sent. */
typedef struct sw_model_def {
    char name[SW_NAME_SIZE];
    sw_geometry geometry;
    sw_traits traits;
    const char *artwork; /* for clients to draw by */
} sw_model_def;

/* A box in a model's frame, and a sphere about its centre of mass. */
typedef struct sw_bounds {
    float min[3], max[3];
    float radius;
} sw_bounds;

/* The upright capsule that a person walks as, which fits around its solid shapes. */
typedef struct sw_capsule {
    float foot[3]; /* the centre of its lower end, in the model's frame */
    float radius;
    float length; /* of its straight part */
    float firm;   /* the cosine of its `max_slope` */
} sw_capsule;

/* A definition with everything derived that the step needs. */
typedef struct sw_model {
    sw_content_id id;
    const sw_model_def *def;
    sw_float_mode float_mode; /* never SW_FLOAT_AUTO */
    double mass;
    double volume; /* of what it floats by */
    /* The density at which it takes any water to be, so that the share that `density` states rides
     * under; 0 for a model with `mass` alone, which displaces real water. */
    double water_density;
    double center_of_mass[3];
    float principal_axes[4];    /* rotates the principal frame into the model's */
    float moments[3];           /* per kilogram, about the principal axes */
    float min[3], max[3];       /* around hull, colliders and pontoons */
    float radius;               /* of a sphere around them, about the centre of mass */
    const sw_pontoon *pontoons; /* stated, or made by the preset */
    uint32_t pontoon_count;
    sw_pontoon preset_pontoons[4];
    struct sw_floats *floats;
    const struct sw_collision_mesh *mesh; /* its `mesh` shapes as triangles, or NULL */
    bool solid;                           /* it has a shape that blocks others */
    bool has_sensor, has_interior;
    bool takes_water; /* it has a hole, a ballast tank, or an interior that is open or filled */
    bool has_gear;    /* channels, or a part that takes time to follow its control */
    sw_bounds outer;  /* around its triangles, interiors and ladders too */
    sw_hole *holes;   /* those that its interiors state, in order */
    uint32_t hole_count;
    sw_bounds *collider_bounds; /* one for each */
    bool walks;                 /* it is a person whom sw_person_step moves */
    sw_capsule capsule;         /* if so */
} sw_model;

/* Borrows a definition whose ranges and geometry have been checked, and checks the rest. An error
 * about one key starts with it, as in "pontoons[2]: ...". */
sw_status sw_model_create(const sw_model_def *def, sw_content_id id, const sw_settings *settings,
                          sw_model **model, sw_error *error);
void sw_model_destroy(sw_model *model);

/* The box around a collider, in the model's frame, and a sphere about the model's origin. */
sw_bounds sw_collider_bounds(const sw_collider *collider);

/* Borrows the mesh. */
void sw_model_attach_mesh(sw_model *model, const struct sw_collision_mesh *mesh);

/* The first interior that holds a point in the model's frame, or SW_OUTSIDE. */
int32_t sw_model_interior_at(const sw_model *model, const double point[3]);

/* The sides of the box around it, in metres. */
static inline sw_v3 sw_model_size(const sw_model *model)
{
    return sw_v3_sub(sw_v3_loadf(model->max), sw_v3_loadf(model->min));
}

/* From the model's frame to the principal one, about the centre of mass. */
static inline sw_v3 sw_model_to_principal(const sw_model *model, sw_v3 point)
{
    return sw_quat_unrotate(sw_quat_loadf(model->principal_axes),
                            sw_v3_sub(point, sw_v3_load(model->center_of_mass)));
}

/* Where a body's model is, in the world. */
static inline sw_frame sw_frame_of(const sw_body_state *state)
{
    return (sw_frame){sw_v3_load(state->position), sw_quat_loadf(state->rotation)};
}

/* A body's mass: its own, or else its model's. */
static inline double sw_body_mass(const sw_model *model, const sw_body_state *state)
{
    return state->mass > 0.0F ? state->mass : model->mass;
}

/* The world's y axis, in a body's frame. */
static inline sw_v3 sw_body_up(const sw_body_state *state)
{
    return sw_quat_unrotate(sw_quat_loadf(state->rotation), (sw_v3){0, 1, 0});
}

/* A body's centre of mass, in the world. */
static inline sw_v3 sw_body_centre(const sw_model *model, const sw_body_state *state)
{
    return sw_frame_to_world(sw_frame_of(state), sw_v3_load(model->center_of_mass));
}

/* A body's centre of mass, with its model's axes. */
static inline sw_frame sw_centre_frame(const sw_model *model, const sw_body_state *state)
{
    return (sw_frame){sw_body_centre(model, state), sw_quat_unit(sw_quat_loadf(state->rotation))};
}

static inline sw_twist sw_twist_of(const sw_body_state *state)
{
    return state->motion == SW_MOTION_STATIC
               ? (sw_twist){0}
               : (sw_twist){sw_v3_loadf(state->velocity), sw_v3_loadf(state->spin)};
}

#endif
