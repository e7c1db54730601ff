/* A map of the foam that splashes and wakes have left around the camera. */
#ifndef SW_GODOT_DRAW_FOAM_H
#define SW_GODOT_DRAW_FOAM_H

#include <seaway/base.h>

#define SW_FOAM_SIDE 512    /* texels */
#define SW_FOAM_REACH 128.0 /* metres each way */
#define SW_FOAM_MARKS 1024

typedef struct sw_foam_mark {
    double x, z;
    double born; /* seconds */
    float radius, speed;
} sw_foam_mark;

/* Starts zeroed. */
typedef struct sw_foam {
    sw_foam_mark marks[SW_FOAM_MARKS]; /* a ring */
    uint64_t added;
    double middle[2];
    uint8_t map[SW_FOAM_SIDE][SW_FOAM_SIDE]; /* rows advance along z */
} sw_foam;

/* Passes over what is too slow to leave foam, or too far from the map. */
void sw_foam_add(sw_foam *foam, sw_foam_mark mark);

/* Moves the map to the texel nearest a point, and draws it. False if it would be blank, and then
 * `map` means nothing. */
bool sw_foam_draw(sw_foam *foam, double x, double z, double seconds);

#endif
