/* The forward displacement. shaders/seaway.glsl repeats it operation for operation. */
#include "kernel/water/phases.h"

/* Minimax polynomials for -0.5 to 0.5 turns, good to 1e-6. */
SW_INLINE sw_f8 sine(sw_f8 t)
{
    const sw_f8 t2 = t * t;
    const sw_f8 t4 = t2 * t2;
    return t * ((6.28318282f - 41.3414213f * t2) +
                t4 * ((81.5961804f - 76.5800646f * t2) + t4 * (41.2052326f - 12.271f * t2)));
}

SW_INLINE sw_f8 cosine(sw_f8 t)
{
    const sw_f8 t2 = t * t;
    const sw_f8 t4 = t2 * t2;
    return (1.0f - 19.7390495f * t2) +
           t4 * ((64.9302755f - 85.2868015f * t2) + t4 * (58.8522723f - 21.1620904f * t2));
}

void SW_SIMD(sw_waves_displace)(sw_time time, sw_wave_job *jobs, size_t count)
{
    sw_block_list list;
    sw_block_list_start(&list, time);
    for (sw_wave_job *job = jobs; job < jobs + count; job++) {
        sw_block_list_follow(&list, job);
        sw_f8 x = {0};
        sw_f8 y = {0};
        sw_f8 z = {0};
        for (uint32_t i = 0; i < list.table.count; i++) {
            const sw_waves waves = sw_waves_of(list.table.blocks[i]);
            const sw_f8 weights = sw_f8_load(list.table.weights[i]);
            const sw_f8 turns = sw_turns_at(&list.table, i, &job->spot);
            const sw_f8 s = sine(turns) * weights;
            x -= SW_WAVES(waves, shift_x) * s;
            z -= SW_WAVES(waves, shift_z) * s;
            y += SW_WAVES(waves, amplitude) * (cosine(turns) * weights);
        }
        const sw_f8 halves = sw_f8_half_sums(x, y, z, z);
        const sw_f8 sums = sw_f8_join_sums(halves, halves);
        job->shift[0] = sums[0];
        job->lift = sums[1];
        job->shift[1] = sums[2];
    }
}
