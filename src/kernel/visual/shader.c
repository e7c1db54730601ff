/* Lays one water out as shaders/seaway.glsl reads it, in words of four numbers:
 *
 *   2 words       level, 1 / fade depth, the origin's offset from the grid; the two counts
 *   17 a block    its sea's weight and its longest wave; then 8 words for each four waves
 *   2 a storm     its centre's cell and offset; 1 / radius^2 and its extra gain
 *
 * Cells are counted from the origin's. web/render/seas.js also knows where the phases lie. */
#include <seaway/shader.h>

#include "kernel/water/common.h"
#include "kernel/water/frame.h"

#define HEAD_WORDS 2
#define BLOCK_WORDS 17
#define STORM_WORDS 2

_Static_assert(SW_SHADER_WORDS == HEAD_WORDS + BLOCK_WORDS * SW_MAX_BLENDED_SEAS * SW_MAX_BLOCKS +
                                      STORM_WORDS * SW_MAX_STORMS_AT_ONCE,
               "the uniforms must hold the most that one water can have");

typedef struct filling {
    sw_shader_uniforms *uniforms;
    uint32_t count;
    int32_t cell[2]; /* the origin's */
} filling;

static void put(filling *to, const void *four_numbers)
{
    memcpy(to->uniforms->words[to->count++], four_numbers, sizeof to->uniforms->words[0]);
}

static void put_block(filling *to, const sw_wave_block *block, float weight, sw_time time)
{
    const sw_u8 at_world_origin = sw_block_phase(block, time);
    uint32_t phases[SW_LANES];
    for (size_t i = 0; i < SW_LANES; i++) {
        phases[i] = at_world_origin[i] + block->per_cell_x[i] * (uint32_t)to->cell[0] +
                    block->per_cell_z[i] * (uint32_t)to->cell[1];
    }
    put(to, (float[4]){weight, block->length[0]});
    for (size_t lane = 0; lane < SW_LANES; lane += 4) {
        put(to, &phases[lane]);
        put(to, &block->per_cell_x[lane]);
        put(to, &block->per_cell_z[lane]);
        put(to, &block->turns_x[lane]);
        put(to, &block->turns_z[lane]);
        put(to, &block->amplitude[lane]);
        put(to, &block->shift_x[lane]);
        put(to, &block->shift_z[lane]);
    }
}

static void put_storm(filling *to, const sw_disc *disc)
{
    const sw_spot *centre = &disc->centre;
    put(to,
        (float[4]){(float)(centre->cell[0] - to->cell[0]), (float)(centre->cell[1] - to->cell[1]),
                   centre->offset[0], centre->offset[1]});
    put(to, (float[4]){disc->per_square, disc->extra});
}

uint32_t sw_shader_fill(const sw_water *water, sw_time time, sw_water_id id, const double origin[2],
                        sw_shader_uniforms *uniforms)
{
    sw_water_frame frame;
    if (!sw_in_world(origin[0], origin[1]) || !sw_water_frame_at(water, time, id, &frame)) {
        memset(uniforms->words, 0, HEAD_WORDS * sizeof uniforms->words[0]);
        return 0;
    }
    filling to = {.uniforms = uniforms};
    float head[4] = {(float)frame.level, frame.per_depth};
    for (int axis = 0; axis < 2; axis++) {
        /* The grid is two cells wide, so that a column midway between cells rounds to the even one
         * whether cells are counted from here or from the world's origin. */
        const double on_grid = SW_SHADER_GRID * floor(origin[axis] / SW_SHADER_GRID + 0.5);
        to.cell[axis] = (int32_t)(on_grid / SW_CELL_SIZE);
        head[2 + axis] = (float)(origin[axis] - on_grid);
    }
    uint32_t counts[4] = {0, frame.disc_count};
    for (uint32_t i = 0; i < frame.mix.count; i++) {
        counts[0] += frame.mix.seas[i]->block_count;
    }
    put(&to, head);
    put(&to, counts);
    for (uint32_t i = 0; i < frame.mix.count; i++) {
        for (uint32_t j = 0; j < frame.mix.seas[i]->block_count; j++) {
            put_block(&to, &frame.mix.seas[i]->blocks[j], frame.mix.weights[i], time);
        }
    }
    for (uint32_t i = 0; i < frame.disc_count; i++) {
        put_storm(&to, &frame.discs[i]);
    }
    return to.count;
}
