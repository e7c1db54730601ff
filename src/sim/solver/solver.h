/* The contact and joint solver: Bullet, behind this one header.
 *
 * Each tick it is given solids as they lie, with the velocities they would have if left alone, and
 * it gives back the velocities that contacts and joints leave them with. Bullet remembers contact
 * points from tick to tick, which keeps piles still. That memory depends only on the problems given
 * since sw_solver_forget, never on threads or addresses. */
#ifndef SW_SIM_SOLVER_SOLVER_H
#define SW_SIM_SOLVER_SOLVER_H

#include <seaway/command.h>

#include "kernel/body/step.h"
#include "sim/pose.h"
#include "sim/support/list.h"
#include "sim/support/workers.h"

#define SW_PAD_RADIUS 0.25

/* The overlap that a sweep aims for, so that Bullet is sure to see a contact. */
#define SW_BITE 0.002

typedef enum sw_solid_kind {
    SW_SOLID_DYNAMIC,
    SW_SOLID_KINEMATIC,
    SW_SOLID_STATIC,
    SW_SOLID_PAD,   /* a ball of ground, just under a point of the terrain */
    SW_SOLID_ANCHOR /* the world's side of a joint */
} sw_solid_kind;

/* A solid that would sink deep into another within the step is solved where it strikes, and gives
 * up the rest of that tick's travel. */
typedef struct sw_strike {
    bool halted;
    bool cornered; /* it stops dead, and does not go along with what it strikes */
    double when;   /* as a share of the step */
    sw_v3 lead;    /* how far ahead that is, as what it strikes sees it */
    sw_v3 drift;   /* how far that moves during the step */
} sw_strike;

/* Metres by which solids of this half thickness, together, may come to overlap in one step. */
static inline double sw_sweep_allowance(double thickness)
{
    return sw_clamp(0.5 * thickness, 0.005, 0.1);
}

typedef struct sw_solver_solid {
    uint64_t key; /* the same from tick to tick */
    sw_solid_kind kind;
    const sw_model *model; /* of a body */
    sw_frame frame;        /* the centre of mass and principal axes */
    float radius;
    sw_solver_body body; /* its velocities are replaced if it is pushed */
    sw_strike strike;    /* against the terrain; the solver may find an earlier one */
    /* Results, which start zeroed. */
    bool pushed;
    sw_v3 shift;         /* to add to the motion that its new velocity gives */
    sw_v3 joint_impulse; /* from all its links together */
} sw_solver_solid;

/* Two solids that may touch. The first is dynamic. */
typedef struct sw_meeting {
    uint32_t solids[2];
} sw_meeting;

/* A fixed, ball or hinge joint. The first solid is dynamic. */
typedef struct sw_solver_link {
    uint64_t key;
    sw_joint_kind kind;
    uint32_t solids[2];
    sw_frame ends[2]; /* in the world; a hinge turns about their x */
} sw_solver_link;

typedef struct sw_problem {
    SW_LIST_OF(sw_solver_solid) solids;
    SW_LIST_OF(sw_meeting) meetings;
    SW_LIST_OF(sw_solver_link) links;
} sw_problem;

typedef struct sw_solver sw_solver;

/* NULL if memory ran out. Bullet is not started until there is something to solve. */
sw_solver *sw_solver_create(uint32_t tick_rate);
void sw_solver_destroy(sw_solver *solver);

/* Solids in no meeting or link are left as they are. */
sw_status sw_solver_solve(sw_solver *solver, sw_problem *problem, sw_workers *workers,
                          sw_error *error);

/* From here on, it answers as a new solver would. */
void sw_solver_forget(sw_solver *solver);

/* Whether it has solved anything since it was made or last forgot. */
bool sw_solver_remembers(const sw_solver *solver);

/* Names the Bullet build. */
const char *sw_solver_build(void);

typedef struct sw_touch {
    uint32_t solids[2];
    sw_v3 position;
    sw_v3 normal; /* from the second solid towards the first */
    double force; /* along the normal */
    sw_v3 friction;
} sw_touch;

typedef void sw_touch_visitor(void *user, const sw_touch *touch);

/* Visits the contacts that pushed in the last problem, which must be unchanged. */
void sw_solver_visit_touches(sw_solver *solver, sw_touch_visitor *visit, void *user);

#endif
