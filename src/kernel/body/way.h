/* A hull under way. Facets that each meet the water alone know nothing of streamlining, so a hull's
 * travel along its length is taken from them, and its lines give the forces of that instead. */
#ifndef SW_KERNEL_BODY_WAY_H
#define SW_KERNEL_BODY_WAY_H

#include "kernel/body/lines.h"
#include "kernel/body/parts.h"

#define SW_MAX_WAY_FORCES 12

/* Vectors are in the principal frame. */
typedef struct sw_way {
    sw_v3 motion, spin; /* through the water */
    double share;       /* of the flow that the lines describe: 0 for a hull on its side */
    double speed;       /* along the hull */
    double remoteness;  /* from the surface, as in fluid.h */
    double strips;      /* the share of it that strip theory describes, up and down */
    double adrift;      /* from 1 while waves swing it to and fro, to 0 once its travel is steady */
    double planing;     /* from 0 to 1 */
    double transom;     /* the place of the trailing end, along the hull */
    double relief; /* how far ahead of that the pressure on a planing bottom has fallen by half */
} sw_way;

sw_way sw_way_of(const sw_lines *lines, sw_v3 motion, sw_v3 spin, sw_v3 up, double remoteness,
                 double gravity);

/* The share of a point's motion that the water there has too, because the hull drags it along. */
double sw_way_wake(const sw_lines *lines, sw_v3 point, sw_v3 motion, double gravity);

/* How the hull lies, and in what. */
typedef struct sw_afloat {
    double submerged;
    double density, gravity, dt;
    double mass;
    float rises[SW_LINES_STRIPS]; /* of the water at each strip along the hull's up, beyond its mean
                                   */
} sw_afloat;

/* Friction is found with that of every other body. */
typedef struct sw_skin {
    double length;
    double form_factor;
} sw_skin;

/* Returns how many forces it wrote. */
size_t sw_way_forces(const sw_model *model, const sw_way *way, const sw_afloat *afloat,
                     sw_skin *skin, sw_part_force forces[SW_MAX_WAY_FORCES]);

#endif
