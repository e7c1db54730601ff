/* The interiors of the bodies in view: where the sea is not drawn, and floodwater is. */
#ifndef SW_GODOT_DRAW_INTERIORS_H
#define SW_GODOT_DRAW_INTERIORS_H

#include <seaway/replica.h>
#include <seaway/world.h>

#include "kernel/geometry/frame.h"
#include "kernel/list.h"

/* shaders/sea.gdshaderinc repeats these. */
#define SW_STATIONS 24
#define SW_WATERLINES 12

/* The part of an interior's box that lies inside its hull, as a table of offsets. At each station
 * along x and waterline up y it holds the least and the greatest z, on a scale of -1 to 1. */
typedef struct sw_offsets {
    sw_content_id model;
    uint32_t interior;
    sw_v3 middle, half; /* of the box, cut down to that around the hull */
    float sides[SW_WATERLINES][SW_STATIONS][2];
    uint32_t row; /* for whoever lays out a frame's tables */
} sw_offsets;

typedef struct sw_dry_space {
    sw_frame frame; /* of its middle, as it is drawn */
    double radius, distance;
    double flooded;   /* the world y of its floodwater, or NaN */
    uint32_t offsets; /* an index into `tables` */
} sw_dry_space;

/* Starts zeroed. */
typedef struct sw_interiors {
    SW_LIST_OF(sw_dry_space) spaces; /* nearest first */
    SW_LIST_OF(sw_offsets) tables;
} sw_interiors;

void sw_interiors_free(sw_interiors *interiors);

/* Replaces `spaces` by those that are large enough to see from `eye`. False if memory ran out. */
bool sw_interiors_gather(sw_interiors *interiors, const sw_world *world, const sw_replica *replica,
                         sw_v3 eye);

#endif
