/* The free-body step: a pure function that the server and its clients share. */
#ifndef SW_KERNEL_BODY_STEP_H
#define SW_KERNEL_BODY_STEP_H

#include <seaway/water.h>

#include "kernel/body/extension.h"
#include "kernel/body/inertia.h"
#include "kernel/geometry/frame.h"

/* One step, from `tick` to `tick + 1`. Forces use the water at `tick`. */
typedef struct sw_step {
    const sw_water *water;
    const sw_settings *settings;
    uint64_t tick;
} sw_step;

/* The water in an interior, as a body that is in there finds it. */
typedef struct sw_floodwater {
    double level, bed; /* world y */
    float velocity[3];
    float density; /* 0 if the interior is dry */
} sw_floodwater;

/* From outside the kernel, for one step: in world axes, about the centre of mass. */
typedef struct sw_load {
    float force[3];
    float torque[3];
    float lashed_mass, lashed_moment[3]; /* of what moves with it, and so resists as it does */
    bool sheltered; /* it is in another body's interior, where only `floodwater` reaches it */
    bool tethered;  /* a joint or a deck holds it, so it takes no substeps: see `fast` */
    bool in_air;    /* it meets the air in full, even in a world with no wind */
    sw_floodwater floodwater;
} sw_load;

typedef struct sw_step_report {
    sw_flotation flotation;
    uint32_t events; /* bit (1 << kind) for each sw_event_kind that happened */
    float event_speed, event_radius;
    /* It met the water, or was slowed by it, too abruptly for one step. So it took substeps, and
     * its last velocity does not give its path. A tethered body only reports that. */
    bool fast;
    float flight;     /* the share of the tick for which it was then still in the air */
    float landing[3]; /* how far its centre of mass went in that time */
} sw_step_report;

static inline bool sw_step_is_lost(const sw_step_report *report)
{
    return report->events >> SW_EVENT_LOST & 1;
}

typedef struct sw_step_job {
    const sw_model *model;
    const sw_body_state *from;
    const sw_load *load; /* or NULL */
    sw_body_state *to;   /* not `from` */
    sw_step_report *report;
    const sw_extension *extension; /* goes with `from`; without one, no water, and no lag in gear */
    sw_extension *next_extension;  /* goes with `to`; NULL if it is not wanted */
} sw_step_job;

static inline sw_inputs sw_step_job_inputs(const sw_step_job *job)
{
    return sw_body_inputs(job->model, job->from, job->extension);
}

/* Whether it is in another body's interior, and that is dry. */
static inline bool sw_step_job_is_sheltered(const sw_step_job *job)
{
    return job->load && job->load->sheltered && job->load->floodwater.density == 0.0F;
}

/* Steps bodies that are not carried, of any motion type, as if nothing touched them. A body's
 * result has the same bits in any batch. A body that goes non-finite
 * or leaves the world reports SW_EVENT_LOST and disturbs no other. */
void sw_step_bodies(const sw_step *step, const sw_step_job *jobs, size_t count);

/* The event of that kind for a job that reported it. */
sw_event sw_step_event(const sw_step *step, const sw_step_job *job, sw_body_id id,
                       sw_event_kind kind);

/* How a body lies in the water at `step->tick`, for one that has not been stepped. */
sw_flotation sw_step_flotation(const sw_step *step, const sw_model *model,
                               const sw_body_state *state);

/* As sw_step_bodies, and from the same forces fills each of `inertias` that is not NULL. */
void sw_step_with_inertia(const sw_step *step, const sw_step_job *jobs, size_t count,
                          sw_inertia *const *inertias);

/* After sw_step_bodies: gives `job->to` the motion that a solver found. `frame` is the centre of
 * mass, with the model's axes. Reports SW_EVENT_LOST if that loses the body. */
void sw_step_replace_motion(const sw_step_job *job, sw_frame frame, sw_twist velocity);

typedef enum sw_force_kind {
    SW_FORCE_GRAVITY,
    SW_FORCE_PRESSURE,
    SW_FORCE_DRAG,
    SW_FORCE_DAMPING,
    SW_FORCE_ADDED_MASS,
    SW_FORCE_SLAMMING,
    SW_FORCE_PROPELLER,
    SW_FORCE_FOIL,
    SW_FORCE_SAIL,
    SW_FORCE_SWIMMING,
    SW_FORCE_WINDAGE,
    SW_FORCE_WAVE_MAKING,
    SW_FORCE_LIFT,
    SW_FORCE_FLOODWATER,
    SW_FORCE_KIND_COUNT
} sw_force_kind;

const char *sw_force_kind_name(sw_force_kind kind);

/* The forces of the step that a job is about to take, by kind, for inspection. It needs no `to` or
 * `report`, and its load counts as gravity. */
void sw_step_explain(const sw_step *step, const sw_step_job *job,
                     sw_load forces[SW_FORCE_KIND_COUNT]);

#endif
