/* Distances over the ground from where a client looks. */
#ifndef SW_SERVER_REPLICATION_CENTRES_H
#define SW_SERVER_REPLICATION_CENTRES_H

#include "kernel/vec.h"
#include "server/replication/view.h"

/* A body in view stays until it is this many times the radius away. */
#define SW_HYSTERESIS 1.1

/* The places that the view is around. */
typedef struct sw_centres {
    const double (*at)[2];
    size_t count;
} sw_centres;

/* A player that names no viewpoint looks from each place that it may see around. */
static inline sw_centres sw_centres_of(const sw_view *view)
{
    const sw_sight *sight = view->options.sight;
    return sight && !view->has_viewpoint ? (sw_centres){sight->centres, sight->centre_count}
                                         : (sw_centres){&view->viewpoint, 1};
}

static inline double sw_square_distance_from(const double centre[2], double x, double z)
{
    return (x - centre[0]) * (x - centre[0]) + (z - centre[1]) * (z - centre[1]);
}

static inline double sw_square_distance(sw_centres around, double x, double z)
{
    double least = sw_square_distance_from(around.at[0], x, z);
    for (size_t i = 1; __builtin_expect(i < around.count, 0); i++) {
        least = sw_min(least, sw_square_distance_from(around.at[i], x, z));
    }
    return least;
}

/* To the near side of the body's leader. */
static inline double sw_distance_to(sw_centres around, const sw_slot_place *place)
{
    return sw_max(sqrt(sw_square_distance(around, place->x, place->z)) - place->radius, 0.0);
}

#endif
