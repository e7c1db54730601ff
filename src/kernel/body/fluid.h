/* The constants of the force model, and the rules that facets and spheres share. docs/physics.md
 * gives the sources. */
#ifndef SW_KERNEL_BODY_FLUID_H
#define SW_KERNEL_BODY_FLUID_H

#include "kernel/body/lanes.h"
#include "kernel/water/probe.h"

/* Pressure on a face is half this, times density, speed, and speed along the normal. */
#define SW_DRAG_WINDWARD 0.65F
#define SW_DRAG_LEEWARD 0.3F
#define SW_AIR_DENSITY 1.225
#define SW_LONG_BODY_DRAG 1.12 /* across a hull, where little of the flow gets round the ends */
#define SW_LONG_BODY_WAVES 1.5 /* and none of its waves either, so they damp it more */
#define SW_PLANING_DAMPING 1.0 /* the lift slope of a planing bottom, as it heaves and pitches */
#define SW_STIR 0.15F          /* m/s: see sw_fluid_stir */
#define SW_SPIN_FRICTION 0.05F
#define SW_WAVE_DAMPING 0.24F    /* twice the damping ratio of a heaving prism */
#define SW_SPIN_DAMPING 0.02F    /* stands for the eddies that damp a round hull's roll */
#define SW_SLAM_CAUTION 8.0F     /* see sw_fluid_slam_need */
#define SW_HARD_BLOW 12.0F       /* m/s into the water; half of it is gentle */
#define SW_FAIR_SPIN 0.05F       /* the share of that which an upright, slender hull has */
#define SW_SURFACE_INERTIA 0.85F /* added mass at the surface, as a share of that far below */

/* From 0 while a body of that half-height breaks the surface, to 1 a whole height below it. */
SW_INLINE sw_f8 sw_fluid_remoteness(sw_f8 depth, sw_f8 half_height)
{
    return sw_f8_within((depth - half_height) / (half_height + half_height + 1e-9F), 0.0F, 1.0F);
}

SW_INLINE sw_f8 sw_fluid_inertia_share(sw_f8 remoteness)
{
    return SW_SURFACE_INERTIA + (1.0F - SW_SURFACE_INERTIA) * remoteness;
}

/* Open water is never quite still, and drag among its eddies is linear in any speed below theirs.
 * Without that, nothing adrift would ever stop. */
SW_INLINE sw_f8 sw_fluid_stir(sw_f8 damping)
{
    return SW_STIR * damping;
}

/* A river keeps its stated speed and turns on a level surface, so the slope of that surface is not
 * what accelerates it. This is the rest: the bed's friction, which cancels the slope for a body
 * that is near enough to feel it, and the pressure that bends the flow. It acts on the displaced
 * mass. */
SW_INLINE sw_v3 sw_fluid_drive(const sw_stream *stream, double gravity, double nearness)
{
    return sw_v3_along(sw_v3_loadf(stream->acceleration),
                       (sw_v3){stream->grade[0], 0.0, stream->grade[1]}, gravity * nearness);
}

/* A face that will reach the water in this step has to share its momentum before it sinks in, or a
 * light body would end the step far too deep. This is the part of its speed that must go for the
 * body to stop at the surface, `gap` away. `sink` is how far its speed takes the face. `slack` is
 * how much of the water ahead is only gravity's to reach, which a floating body never does. */
SW_INLINE sw_f8 sw_fluid_slam_share(sw_f8 gap, sw_f8 sink, sw_f8 slack)
{
    const sw_f8 overshoot = sw_f8_at_least(sink - sw_f8_at_least(gap, 0.0F), 0.0F);
    return overshoot / (sw_f8_abs(sink) + slack + 1e-12F);
}

/* How much of that a body takes. The next step slams it anyway, and in a hard blow a second slam
 * would cost it far too much, by an amount that depends on where in a step the blow falls. So there
 * it is left to bodies that the water outweighs, by `lightness`, or that would store much of their
 * energy in buoyancy within a step. */
SW_INLINE sw_f8 sw_fluid_slam_need(sw_f8 speed, sw_f8 lightness, sw_f8 thickness, float fall)
{
    if (!sw_i8_any(speed > 0.5F * SW_HARD_BLOW)) {
        return sw_f8_splat(1.0F);
    }
    const sw_f8 gentleness = 2.0F - speed * (2.0F / SW_HARD_BLOW);
    const sw_f8 light = lightness * (1.0F / SW_SLAM_CAUTION);
    const sw_f8 stored = SW_SLAM_CAUTION * fall * lightness / thickness;
    return sw_f8_select(
        speed > 0.5F * SW_HARD_BLOW,
        sw_f8_within(sw_f8_max(gentleness, sw_f8_max(light * light, stored)), 0.0F, 1.0F),
        sw_f8_splat(1.0F));
}

#endif
