/* Ripples: a small height field, for looks, in a window that follows a viewer.
 *
 * Unlike the water, ripples have a history, so they exist only for the present. That is why nothing
 * here takes a time or an sw_water: no query, force or hash ever includes them, and two clients
 * need not agree on them. */
#ifndef SEAWAY_RIPPLES_H
#define SEAWAY_RIPPLES_H

#include <seaway/body.h>
#include <seaway/water.h>

/* One window of ripples. Call it from one thread at a time. */
typedef struct sw_ripples sw_ripples;

/* How ripples look. Each member's comment ends with its default. */
typedef struct sw_ripples_def {
    uint32_t size;
    uint32_t side;       /* samples along each side of the window, 33 to 2049; 257 */
    uint32_t step_rate;  /* how many calls of sw_ripples_step make a second; 60 */
    uint32_t max_events; /* taken between two steps, which bounds the cost; 64 */
    sw_water_id water;   /* the only water that ripples; 0, for any */
    float spacing;       /* between samples; 0.25 */
    float speed;         /* at which rings spread; 2 */
    float half_life;     /* seconds in which their height halves, spreading aside; 3 */
} sw_ripples_def;

/* The field as a texture: sample (column, row) is heights[row * stride + column], and lies at
 * (min[0] + column * spacing, min[1] + row * spacing) in x and z. */
typedef struct sw_ripples_field {
    const float *heights; /* valid until the next step or scroll */
    uint32_t side, stride;
    double min[2];
    float spacing;
    uint32_t reserved[3];
    uint64_t overflowed; /* events dropped so far because a step already had `max_events` */
} sw_ripples_field;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_ripples_def_init(sw_ripples_def *def, uint32_t size);

/* An sw_ripples_def with every member at its default. Start from this. */
static inline sw_ripples_def sw_ripples_def_default(void)
{
    sw_ripples_def def;
    sw_ripples_def_init(&def, sizeof def);
    return def;
}

/* Makes a flat window around the origin. Free it with sw_ripples_destroy; no other call allocates.
 * `def` may be NULL for the defaults. Fails with SW_LIMIT for a `side` out of range, and with
 * SW_INVALID if the ripples would be unstable. */
SW_API sw_status sw_ripples_create(const sw_ripples_def *def, sw_ripples **ripples,
                                   sw_error *error);

/* Frees the ripples, or does nothing for NULL. */
SW_API void sw_ripples_destroy(sw_ripples *ripples);

/* Centres the window on the sample nearest (x, z). Ripples stay where they are in the world. */
SW_API void sw_ripples_scroll(sw_ripples *ripples, double x, double z);

/* Disturbs the field for each splash and wake inside the window, and passes over other events. */
SW_API void sw_ripples_feed(sw_ripples *ripples, const sw_event *events, size_t count);

/* Advances the field by 1 / `step_rate` seconds. */
SW_API void sw_ripples_step(sw_ripples *ripples);

/* Adds the ripples to the heights and normals of samples taken at the columns `xz` for the present
 * time. Samples outside the window or without water stay as they are. */
SW_API void sw_ripples_add_to_present(const sw_ripples *ripples, const double *xz, size_t count,
                                      sw_sample *samples);

/* Describes the field as it is now, for drawing. */
SW_API void sw_ripples_read(const sw_ripples *ripples, sw_ripples_field *field);

#endif
