/* One person's step in progress. Only this folder sees it. */
#ifndef SW_KERNEL_PERSON_WALK_H
#define SW_KERNEL_PERSON_WALK_H

#include "kernel/list.h"
#include "kernel/person/person.h"
#include "kernel/person/surfaces.h"

#define SW_MAX_NEAR_BODIES 64
#define SW_JUMP_WAIT 0.15F /* seconds for which a jump may be asked for too early, or too late */

/* An obstacle that is within reach. Surfaces name their owners by these indices. */
typedef struct sw_near_body {
    const sw_obstacle *obstacle;
    sw_transform transform; /* at the end of the step; not set for a person */
    sw_v3 velocity;         /* there and then, where the person is */
    sw_v3 shift;            /* how far it moves there during the step, beyond `carry` */
    sw_upright capsule;     /* of a person */
} sw_near_body;

typedef struct sw_walk {
    const sw_step *step;
    const sw_step_job *job;
    const sw_person_scene *around;
    const sw_swimmer *traits;
    sw_person *person; /* the next */
    sw_person_touches *touches;
    double dt;
    double firm;  /* the cosine of the steepest slope that it stands on */
    double slope; /* and the tangent */
    sw_v3 wish;   /* along the ground, no longer than 1 */
    double rise;  /* what `move_y` asks for */

    sw_upright capsule;
    double level; /* the world y of `sw_person.level` */
    int holder;   /* the owner of what it stands on, climbs, or has jumped from */
    sw_v3 carry;  /* how far that moves it during the step, which is already in `capsule` */
    /* In the world: at the end of the step, and the mean over it, less that of `carry`. */
    sw_v3 velocity, travel;
    double grade;   /* metres that it climbs for each one that it walks */
    double landing; /* m/s of falling that its holder took */
    bool may_land;
    bool struck;  /* by another body, whose blow it does not hand on to its deck */
    bool blocked; /* something stopped it in this step */
    bool moved;   /* its state is no longer the free step's */

    sw_near_body near[SW_MAX_NEAR_BODIES];
    int near_count;
    sw_surfaces surfaces;
} sw_walk;

static inline sw_v3 sw_level_part(sw_v3 v)
{
    return (sw_v3){v.x, 0.0, v.z};
}

static inline sw_v3 sw_owner_velocity(const sw_walk *walk, int owner)
{
    return owner == SW_GROUND_OWNER ? (sw_v3){0} : walk->near[owner].velocity;
}

/* person.c */
sw_v3 sw_person_wish(const sw_controls *controls);
double sw_person_pace(const sw_step_job *job); /* m/s, at a wish of length 1 */

/* move.c: fills `surfaces` for the capsule, with so much of the step yet to come. */
void sw_walk_gather(sw_walk *walk, sw_upright capsule, double left, double below, double above);

/* Takes the capsule along `travel`, as far as its surroundings allow. */
void sw_walk_move(sw_walk *walk);

/* climb.c: takes or keeps hold of a ladder or a ledge. If so, gives the velocity over it. */
bool sw_walk_climb(sw_walk *walk, bool asks_up, sw_v3 *velocity);

/* mode.c: the mode to show, once it has moved. */
sw_mode sw_walk_mode(sw_walk *walk);

#endif
