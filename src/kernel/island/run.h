/* An island in a solver, on its way through a tick. */
#ifndef SW_KERNEL_ISLAND_RUN_H
#define SW_KERNEL_ISLAND_RUN_H

#include "kernel/assert.h"
#include "kernel/island/graph.h"

/* What is tracked beside each of the solver's bodies. */
typedef struct sw_stepped_body {
    double radius;
    double driving_speed; /* of an obstacle's or a ghost's fastest point, as the tick began */
    sw_twist expected;    /* its velocity if no constraint acts in the substep */
    double
        speed_error; /* the most that the solver changed the speed of any point of it from that */
    double hardest_impact; /* the greatest change of speed in one substep */
} sw_stepped_body;

typedef struct sw_island_run {
    const sw_graph *graph;
    const sw_solver_island *island;
    sw_workspace *work;
} sw_island_run;

/* NULL for SW_NONE, which stands for the ground or the world. */
static inline sw_contact_body *sw_body_at(const sw_graph *graph, uint32_t index)
{
    return index != SW_NONE ? &graph->bodies[index] : NULL;
}

static inline uint32_t sw_run_member(const sw_island_run *run, sw_member_kind kind, uint32_t i)
{
    SW_ASSERT(i < run->island->count[kind]);
    return run->graph->members[kind][run->island->first[kind] + i];
}

static inline sw_contact_pair *sw_run_pair(const sw_island_run *run, uint32_t i)
{
    sw_contact_pair *pair = &run->graph->now->pairs.at[sw_run_member(run, SW_PAIRS, i)];
    SW_PREFETCH_ITEM(pair, 12);
    return pair;
}

static inline sw_graph_joint *sw_run_joint(const sw_island_run *run, uint32_t i)
{
    return &run->graph->joints[sw_run_member(run, SW_JOINTS, i)];
}

/* It is the solver's body 1 + i. Obstacles and ghosts follow. */
static inline sw_contact_body *sw_run_body(const sw_island_run *run, uint32_t i)
{
    return &run->graph->bodies[sw_run_member(run, SW_BODIES, i)];
}

static inline sw_twist sw_expected_twist(const sw_solver_body *body)
{
    return body->eager ? sw_twist_along(body->velocity, body->load, 1.0) : body->velocity;
}

/* manifolds.c. The second renews a pair's manifolds, and carries their forces over. */
sw_shape_pair sw_pair_shapes(const sw_graph *graph, const sw_contact_pair *pair);
void sw_graph_collide(const sw_graph *graph, sw_contact_pair *pair, const sw_pair_motion *motion);

/* A pair's motion over that time, if no constraint acts. */
static inline sw_pair_motion sw_expected_motion(const sw_solver_body *first,
                                                const sw_solver_body *second, double duration)
{
    const sw_v3 none = {0};
    const sw_v3 spread = sw_v3_sub(first->eager ? none : first->load.linear,
                                   second->eager ? none : second->load.linear);
    return (sw_pair_motion){{first->frame, second->frame},
                            {sw_expected_twist(first), sw_expected_twist(second)},
                            duration,
                            sw_v3_length(spread) * duration};
}

/* Sets what sw_expected_motion reads, for a body as itself or from outside its island. NULL gives
 * the ground. */
static inline void sw_graph_body_motion(const sw_contact_body *body, bool ghost,
                                        sw_solver_body *made)
{
    made->frame = body ? body->frame : (sw_frame){.rotation.w = 1.0};
    made->velocity = !body ? (sw_twist){0} : ghost ? sw_twist_of(body->from) : body->velocity;
    made->load = !body || ghost ? (sw_twist){0} : body->load;
    made->eager = !body || !body->held;
}

/* load.c */

/* The first two give false if memory ran out. */
bool sw_run_load(const sw_island_run *run);
bool sw_run_load_contacts(const sw_island_run *run, double duration);
void sw_run_store_contacts(const sw_island_run *run, double duration); /* before bodies move */
void sw_run_store(const sw_island_run *run);

/* touch.c: keeps where a contact that was solved for so long has pressed, in the pair's record. */
void sw_run_locate_touch(const sw_island_run *run, sw_contact_pair *pair,
                         const sw_solver_contact *contact, double duration);

/* A bound on the distance from a joint to any point of its bodies. */
static inline double sw_run_lever(const sw_island_run *run, const sw_solver_joint *joint)
{
    double lever = 0.0;
    for (int side = 0; side < 2 && joint->bodies[side] != SW_SOLVER_GROUND; side++) {
        lever += run->work->stepped.at[joint->bodies[side]].radius +
                 sw_v3_length(joint->anchors[side].origin);
    }
    return lever;
}

/* runaway.c: for a substep that has just been solved. */
void sw_run_stop_runaway(const sw_island_run *run);

/* crushing.c: in any direction, with the water that it carries along. */
double sw_greatest_mass(const sw_inertia *inertia);

/* Likewise, for an island that has a pusher. */
void sw_run_sum_momentum(const sw_island_run *run);
double sw_run_most_impulse(const sw_island_run *run, const sw_contact_pair *pair, double duration);
void sw_run_limit_joints(const sw_island_run *run, double duration);
void sw_run_note_crushing(const sw_island_run *run);

#endif
