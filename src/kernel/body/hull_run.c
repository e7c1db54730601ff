#define SW_FOR_RUNS
#include "kernel/body/hull_pose.h"

_Static_assert(offsetof(sums, of.surging) == SW_HULL_TOTALS * sizeof(sw_f8),
               "the totals are the sums of a hull with no lines");

SW_INLINE void add_sums(sums *sum, const sums *other)
{
    SW_UNROLLED
    for (int i = 0; i < SW_HULL_TOTALS; i++) {
        sum->all[i] += other->all[i];
    }
}

void SW_SIMD(sw_hull_run)(const sw_hull_step *step, const sw_floats *floats, sw_hull_lanes *lanes,
                          size_t count)
{
    sw_hull_lanes *last = lanes + count - 1;
    hull_pose pose;
    SW_UNROLLED
    for (int i = 0; i < SW_HULL_POSE_NUMBERS; i++) {
        pose.all[i] = sw_f8_load_eights(lanes->pose[i], last->pose[i]);
    }
    const stances lie = stances_of(floats, pose.up);
    hull body = describe(step, floats, &pose, &lie);
    const plane level = find_plane(&body, floats, &pose, step->dt);

    /* The order of a single hull: each index through the blocks, and then the indices as a binary
     * tree, as in sw_f8_sum_each. */
    sums stack[4];
    int height = 0;
    for (int index = 0; index < SW_LANES; index++) {
        sums *sum = &stack[height++];
        clear(sum);
        for (const sw_facets *block = floats->facets; block < floats->facets + floats->facet_blocks;
             block++) {
            if (block->area[index] != 0.0F) {
                add_under_plane(sum, &body, NULL, (facet_view){block, index}, &pose, &level);
            }
        }
        for (int done = index; done & 1; done >>= 1) {
            height--;
            add_sums(&stack[height - 1], &stack[height]);
        }
    }
    SW_UNROLLED
    for (int i = 0; i < SW_HULL_TOTALS; i++) {
        sw_f8_store_eights(stack[0].all[i], lanes->totals[i], last->totals[i]);
    }
}
