/* The wet parts of eight triangles, from the depths of their corners. */
#ifndef SW_KERNEL_BODY_CLIP_H
#define SW_KERNEL_BODY_CLIP_H

#include "kernel/body/lanes.h"

/* The waterline cuts off a tip around the one corner that differs from the other two. The wet part
 * is that tip, or the whole triangle less the tip. */
typedef struct sw_clip {
    sw_i8 mostly_wet;
    sw_i8 lone[3];
    sw_f8 lone_depth;
    sw_f8 cuts[3]; /* how far the tip reaches towards each corner; 1 for its own */
    sw_f8 tip;     /* its share of the area: negative where it is taken away */
} sw_clip;

/* An integral over the wet part, for a triangle of unit area, and its moments: the weights of the
 * first two corners, less the third's. */
typedef struct sw_integral {
    sw_f8 total;
    sw_f8 moments[2];
} sw_integral;

SW_INLINE sw_clip sw_clip_of(const sw_f8 depths[3])
{
    const sw_i8 wet[3] = {sw_i8_wide(depths[0] > 0.0F), sw_i8_wide(depths[1] > 0.0F),
                          sw_i8_wide(depths[2] > 0.0F)};
    sw_clip clip = {.mostly_wet = (wet[0] & wet[1]) | (wet[2] & (wet[0] | wet[1]))};
    SW_UNROLLED
    for (int i = 0; i < 3; i++) {
        clip.lone[i] = wet[i] ^ clip.mostly_wet;
        clip.lone_depth = (sw_f8)((sw_i8)clip.lone_depth | (clip.lone[i] & (sw_i8)depths[i]));
    }
    const sw_f8 reach = sw_f8_abs(clip.lone_depth);
    const sw_f8 safe_reach = reach + 1e-20F;
    SW_UNROLLED
    for (int i = 0; i < 3; i++) {
        clip.cuts[i] = reach / (safe_reach + sw_f8_where(~clip.lone[i], sw_f8_abs(depths[i])));
    }
    const sw_f8 tip = clip.cuts[0] * clip.cuts[1] * clip.cuts[2];
    clip.tip = (sw_f8)((sw_i8)tip ^ (clip.mostly_wet & INT32_MIN));
    return clip;
}

SW_INLINE sw_f8 sw_clip_share(const sw_clip *clip)
{
    return sw_f8_where(clip->mostly_wet, sw_f8_splat(1.0F)) + clip->tip;
}

/* `amount`, centred `part` of the way along each of the tip's two edges. */
SW_INLINE sw_integral sw_clip_tip_integral(const sw_clip *clip, sw_f8 amount, float part)
{
    const sw_f8 rest = 1.0F / part - (clip->cuts[0] + clip->cuts[1] + clip->cuts[2]);
    sw_f8 weights[3];
    SW_UNROLLED
    for (int i = 0; i < 3; i++) {
        weights[i] = clip->cuts[i] + sw_f8_where(clip->lone[i], rest);
    }
    const sw_f8 scale = amount * part;
    return (sw_integral){amount,
                         {scale * (weights[0] - weights[2]), scale * (weights[1] - weights[2])}};
}

SW_INLINE sw_integral sw_clip_area(const sw_clip *clip)
{
    sw_integral area = sw_clip_tip_integral(clip, clip->tip, 1.0F / 3.0F);
    area.total = sw_clip_share(clip);
    return area;
}

/* Of triangles that are wet all over. */
SW_INLINE sw_integral sw_whole_depth(const sw_f8 depths[3])
{
    return (sw_integral){
        (depths[0] + depths[1] + depths[2]) * (1.0F / 3.0F),
        {(depths[0] - depths[2]) * (1.0F / 12.0F), (depths[1] - depths[2]) * (1.0F / 12.0F)}};
}

SW_INLINE sw_integral sw_clip_depth(const sw_clip *clip, const sw_f8 depths[3])
{
    sw_integral depth =
        sw_clip_tip_integral(clip, clip->tip * clip->lone_depth * (1.0F / 3.0F), 0.25F);
    const sw_integral whole = sw_whole_depth(depths);
    depth.total += sw_f8_where(clip->mostly_wet, whole.total);
    depth.moments[0] += sw_f8_where(clip->mostly_wet, whole.moments[0]);
    depth.moments[1] += sw_f8_where(clip->mostly_wet, whole.moments[1]);
    return depth;
}

#endif
