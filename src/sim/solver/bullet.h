/* One connection to Bullet's C API, in Seaway's units and types. One thread at a time may use it.
 * A failure sticks, so callers check once, at the end. */
#ifndef SW_SIM_SOLVER_BULLET_H
#define SW_SIM_SOLVER_BULLET_H

#include "sim/solver/solver.h"

/* Starts zeroed. */
typedef struct sw_bullet {
    void *client;
    double step; /* seconds */
    bool failed;
} sw_bullet;

/* Connects if need be, and leaves an empty world. */
void sw_bullet_reset(sw_bullet *bullet, double step);
void sw_bullet_close(sw_bullet *bullet);

/* Sends a command and gives its status, or NULL unless that is of the expected type. */
void *sw_bullet_submit(sw_bullet *bullet, void *command, int expected);

/* The shape of a solid in its own frame; -1 for one that has none. */
int sw_bullet_add_shape(sw_bullet *bullet, const sw_solver_solid *solid);

/* Adds bodies with consecutive IDs, and gives the first. `positions` holds a triple for each. */
int sw_bullet_add_bodies(sw_bullet *bullet, int shape, bool movable, double *positions, int count);

void sw_bullet_set_surface(sw_bullet *bullet, int body, double friction, double restitution);

/* Keeps a body from touching static bodies and others like itself. */
void sw_bullet_make_obstacle(sw_bullet *bullet, int body);

void sw_bullet_set_collides(sw_bullet *bullet, int a, int b, bool collides);

/* Wakes a movable body. The mass counts at once, but the moments only from the end of the next
 * step, which is when Bullet turns them into world axes. */
void sw_bullet_set_inertia(sw_bullet *bullet, int body, double mass, const float moments[3]);

/* Puts a movable body to sleep without mass. Do so before moving one far: while it has mass, Bullet
 * pairs it with everything between where it was and where it is put. */
void sw_bullet_freeze(sw_bullet *bullet, int body);

void sw_bullet_place(sw_bullet *bullet, int body, sw_frame frame, const float velocity[3],
                     const float spin[3]);

/* A point joint between a point in each body's frame. */
int sw_bullet_add_pivot(sw_bullet *bullet, const int bodies[2], const sw_v3 points[2]);
void sw_bullet_remove_pivot(sw_bullet *bullet, int pivot);

void sw_bullet_step(sw_bullet *bullet, int iterations);

typedef struct sw_bullet_motion {
    sw_v3 position, velocity, spin;
} sw_bullet_motion;

sw_bullet_motion sw_bullet_read(sw_bullet *bullet, int body);

typedef struct sw_bullet_point {
    int bodies[2];
    sw_v3 position, normal; /* from the second body towards the first */
    double distance;
    double force;
    sw_v3 friction;
} sw_bullet_point;

/* Each of these fetches points and gives their number. They last until the next fetch. */
int sw_bullet_fetch_contacts(sw_bullet *bullet, int body); /* of the last step; -1 for all bodies */
int sw_bullet_fetch_nearest(sw_bullet *bullet, int a, int b, double within);

sw_bullet_point sw_bullet_fetched(const sw_bullet *bullet, int index);

#endif
