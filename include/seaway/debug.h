/* Debug drawing: the simulation describes itself as lines and shapes, for any renderer.
 *
 * A step collects nothing for it, so it costs nothing until it is called, and it changes no
 * result. */
#ifndef SEAWAY_DEBUG_H
#define SEAWAY_DEBUG_H

#include <seaway/sim.h>

/* Bits of sw_debug_draw.layers. */
enum {
    SW_DEBUG_HULLS = 1,      /* as simulated */
    SW_DEBUG_PONTOONS = 2,   /* labelled "wet" or "dry" */
    SW_DEBUG_WATERLINES = 4, /* where the surface cuts each body */
    SW_DEBUG_FORCES = 8,     /* labelled by kind; the body's weight is as long as its radius */
    SW_DEBUG_CONTACTS = 16,
    SW_DEBUG_JOINTS = 32, /* labelled by kind */
    SW_DEBUG_FLOW = 64,   /* how far the surface water would move in a second */
    SW_DEBUG_REGIONS = 128,
    SW_DEBUG_EVERYTHING = 255
};

/* What an sw_debug_shape is. */
typedef enum sw_debug_form {
    SW_DEBUG_LINE,
    SW_DEBUG_ARROW, /* its head is at `to` */
    SW_DEBUG_SPHERE /* around `from` */
} sw_debug_form;

/* One thing to draw, in world coordinates. `layer` is the one bit of sw_debug_draw.layers that it
 * belongs to. */
typedef struct sw_debug_shape {
    sw_debug_form form;
    uint32_t layer;
    sw_body_id body;   /* that it moves with, or 0 */
    const char *label; /* never NULL; valid until the next step */
    double from[3], to[3];
    float radius;
    uint32_t color; /* a suggestion: 0xRRGGBB */
    uint32_t reserved[4];
} sw_debug_shape;

/* What to draw, and the function that draws it. A shape lasts only for its call of `emit`. */
typedef struct sw_debug_draw {
    uint32_t size;
    uint32_t layers; /* 0 turns drawing off; by default all are on */
    uint64_t frames; /* how many calls have drawn */
    void (*emit)(void *user, const sw_debug_shape *shape);
    void *user;
    double center[2]; /* x and z: only what is within `radius` of this column is drawn */
    double radius;    /* 100 m by default */
} sw_debug_draw;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_debug_draw_init(sw_debug_draw *draw, uint32_t size);

/* An sw_debug_draw with every member at its default. Start from this. */
static inline sw_debug_draw sw_debug_draw_default(void)
{
    sw_debug_draw draw;
    sw_debug_draw_init(&draw, sizeof draw);
    return draw;
}

/* Calls `emit` for each shape of the present tick, and counts a frame. With no layers or no `emit`
 * it does neither. */
SW_API sw_status sw_sim_draw(const sw_sim *sim, sw_debug_draw *draw, sw_error *error);

#endif
