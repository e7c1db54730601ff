#define SW_FOR_RUNS
#include "kernel/water/waves_run.h"

#define MAX_WAVES (SW_MAX_JOB_BLOCKS * SW_LANES)
#define MOST_SUMS 8
#define FEWEST_TO_LIST 8 /* runs, for which a list of phases is worth making */

typedef struct spots {
    sw_u8 cell[2];
    sw_f8 offset[2];
} spots;

SW_INLINE void set_spot(spots *at, size_t lane, const sw_spot *spot)
{
    SW_UNROLLED
    for (int axis = 0; axis < 2; axis++) {
        at->cell[axis][lane] = (uint32_t)spot->cell[axis];
        at->offset[axis][lane] = spot->offset[axis];
    }
}

/* The loops have fixed lengths, so that the compiler turns them into vectors. */
SW_INLINE void find_spots(const double *xz, spots *at)
{
    int32_t cells[2 * SW_WIDTH];
    float offsets[2 * SW_WIDTH];
    for (size_t i = 0; i < (size_t)2 * SW_WIDTH; i++) {
        const double cell = sw_cell_of(xz[i]);
        cells[i] = (int32_t)cell;
        offsets[i] = sw_offset_in(cell, xz[i]);
    }
    sw_f8 pairs[2];
    sw_f8_unzip(cells, pairs);
    at->cell[0] = (sw_u8)pairs[0];
    at->cell[1] = (sw_u8)pairs[1];
    sw_f8_unzip(offsets, at->offset);
}

/* Each wave's phase at the spots. Those of a run mostly lie in one cell. */
static void find_turns(const sw_block_table *table, const spots *at, sw_f8 *turns)
{
    const bool one_cell =
        !sw_i8_any((at->cell[0] != at->cell[0][0]) | (at->cell[1] != at->cell[1][0]));
    for (uint32_t i = 0; i < table->count; i++, turns += SW_LANES) {
        const sw_wave_block *block = table->blocks[i];
        if (one_cell) {
            float cell[SW_WIDTH];
            sw_f8_store(sw_cell_turns(sw_u8_repeat(table->origins[i]),
                                      sw_u8_repeat(block->per_cell_x),
                                      sw_u8_repeat(block->per_cell_z), at->cell[0], at->cell[1]),
                        cell);
            sw_keep_in_memory(cell);
            SW_UNROLLED
            for (int k = 0; k < SW_LANES; k++) {
                turns[k] = sw_f8_wrap(
                    cell[k] + sw_turns_along((sw_waves){block, k}, at->offset[0], at->offset[1]));
            }
            continue;
        }
#pragma GCC unroll 2
        for (int k = 0; k < SW_LANES; k++) {
            const sw_u8 none = {0};
            const sw_f8 cell =
                sw_cell_turns(none + table->origins[i][k], none + block->per_cell_x[k],
                              none + block->per_cell_z[k], at->cell[0], at->cell[1]);
            turns[k] = sw_f8_wrap(
                cell + sw_turns_along((sw_waves){block, k}, at->offset[0], at->offset[1]));
        }
    }
}

/* Each wave's phase in a square of cells, SW_WIDTH each way, as a part for x and one for z. Looking
 * those up is quicker than multiplying. */
typedef struct cell_phases {
    sw_u8 first[2];
    sw_u8 parts[MAX_WAVES][2];
} cell_phases;

static void list_cell_phases(const sw_block_table *table, sw_spot middle, cell_phases *cells)
{
    sw_u8 along[2];
    for (int axis = 0; axis < 2; axis++) {
        cells->first[axis] = (sw_u8){0} + (uint32_t)(middle.cell[axis] - SW_WIDTH / 2);
        along[axis] = cells->first[axis] + (sw_u8)sw_i8_ordinals();
    }
    for (size_t i = 0; i < table->count; i++) {
        for (size_t k = 0; k < SW_LANES; k++) {
            sw_u8 *parts = cells->parts[i * SW_LANES + k];
            parts[0] = along[0] * table->blocks[i]->per_cell_x[k] + table->origins[i][k];
            parts[1] = along[1] * table->blocks[i]->per_cell_z[k];
        }
    }
}

/* As find_turns. `cells` may be NULL. */
static void look_up_turns(const sw_block_table *table, const cell_phases *cells, const double *xz,
                          sw_f8 *turns)
{
    spots at;
    find_spots(xz, &at);
    const sw_u8 x = cells ? at.cell[0] - cells->first[0] : (sw_u8){0};
    const sw_u8 z = cells ? at.cell[1] - cells->first[1] : (sw_u8){0};
    if (!cells || sw_i8_any((x | z) >= SW_WIDTH) || !sw_i8_any((x != x[0]) | (z != z[0]))) {
        find_turns(table, &at, turns);
        return;
    }
    for (size_t i = 0; i < table->count; i++) {
        SW_UNROLLED
        for (int k = 0; k < SW_LANES; k++) {
            const sw_u8 *parts = cells->parts[i * SW_LANES + (size_t)k];
            const sw_f8 cell =
                sw_phase_turns(sw_u8_look_up(parts[0], x) + sw_u8_look_up(parts[1], z));
            *turns++ = sw_f8_wrap(
                cell + sw_turns_along((sw_waves){table->blocks[i], k}, at.offset[0], at.offset[1]));
        }
    }
}

/* What the sums read, for wave `index` of block `i` at [i * SW_LANES + index]. */
typedef struct inputs {
    const sw_wave_block *const *blocks;
    uint32_t block_count;
    const sw_f8 *turns;
    const sw_sincos *angles;
    const sw_decay *decays;
} inputs;

typedef enum sum_kind { ROUGH, EXACT, SHAPE, FLOW } sum_kind;

SW_INLINE void find_terms(sum_kind kind, const inputs *in, size_t i, int index, sw_f8 *terms)
{
    const sw_waves wave = {in->blocks[i], index};
    const size_t at = i * SW_LANES + (size_t)index;
    if (kind == ROUGH) {
        sw_search_terms(wave, sw_rough_sincos(in->turns[at]), terms);
        terms[SW_SUM_FALL_X] = terms[SW_SUM_FALL_Z] = terms[SW_SUM_LIFT] = (sw_f8){0};
    } else if (kind == EXACT) {
        sw_search_terms(wave, in->angles[at], terms);
    } else if (kind == SHAPE) {
        sw_shape_terms(wave, in->angles[at], terms);
    } else {
        sw_flow_terms(wave, in->angles[at], in->decays[at], terms);
    }
}

/* Adds in the order of a single job: each index through the blocks, from +0, and then the indices
 * as sw_f8_half_sums and sw_f8_join_sums pair them. The 0 comes last here, to the same effect. */
SW_INLINE void sum_waves(sum_kind kind, int count, const inputs *in, sw_f8 *sums)
{
    sw_f8 quarters[4][MOST_SUMS];
    for (int quarter = 0; quarter < 4; quarter++) {
        const int index = quarter + (quarter & 2);
        sw_f8 one[MOST_SUMS], other[MOST_SUMS], terms[MOST_SUMS];
        find_terms(kind, in, 0, index, one);
        find_terms(kind, in, 0, index + 2, other);
        for (size_t i = 1; i < in->block_count; i++) {
            find_terms(kind, in, i, index, terms);
            sw_add_terms(one, terms, count);
            find_terms(kind, in, i, index + 2, terms);
            sw_add_terms(other, terms, count);
        }
        SW_UNROLLED
        for (int i = 0; i < count; i++) {
            quarters[quarter][i] = one[i] + other[i];
        }
    }
    SW_UNROLLED
    for (int i = 0; i < count; i++) {
        sums[i] = (quarters[0][i] + quarters[1][i]) + (quarters[2][i] + quarters[3][i]) + 0.0f;
    }
}

/* Short loops keep more of the processor busy than one long one would. */
SW_INLINE void find_angles(const inputs *in, const sw_f8 shift[2], sw_sincos *angles)
{
    for (size_t i = 0; i < in->block_count; i++) {
        SW_UNROLLED
        for (int k = 0; k < SW_LANES; k++) {
            const size_t at = i * SW_LANES + (size_t)k;
            angles[at].sin = sw_f8_wrap(
                in->turns[at] - sw_turns_along((sw_waves){in->blocks[i], k}, shift[0], shift[1]));
        }
    }
#pragma GCC unroll 4
    for (size_t at = 0; at < (size_t)in->block_count * SW_LANES; at++) {
        const sw_sincos angle = sw_unscaled_sincos(angles[at].sin);
        angles[at].sin = angle.sin;
        angles[at].cos = angle.cos;
    }
}

static void start_search(const inputs *in, const sw_mix *mix, size_t count, sw_searches *search)
{
    sw_f8 sums[SW_SEARCH_SUMS];
    search->curvature = sw_f8_splat(mix->sums.curvature);
    search->bending = sw_f8_splat(mix->sums.bending);
    search->open = sw_i8_ordinals() < (int32_t)count;
    sum_waves(ROUGH, SW_SEARCH_SUMS, in, sums);
    sw_take_first_step(sums, search);
}

/* Steps until at most `may_leave` lanes are open, and gives a bit for each. */
static uint32_t finish_search(inputs in, int may_leave, sw_searches *search)
{
    sw_sincos angles[MAX_WAVES];
    sw_f8 sums[SW_SEARCH_SUMS];
    in.angles = angles;
    uint32_t open;
    int steps = 0;
    do {
        find_angles(&in, search->shift, angles);
        sum_waves(EXACT, SW_SEARCH_SUMS, &in, sums);
        sw_take_step(sums, search);
        open = sw_i8_bits(search->open);
    } while (++steps < SW_MAX_SEARCH_STEPS && __builtin_popcount(open) > may_leave);
    return open;
}

/* Of the first `count` lanes. */
static uint32_t invert(const sw_block_table *table, const sw_wave_block *const *shapes,
                       const sw_mix *mix, const spots *at, size_t count, int may_leave,
                       sw_searches *search)
{
    sw_f8 turns[MAX_WAVES];
    const inputs in = {.blocks = shapes, .block_count = table->count, .turns = turns};
    find_turns(table, at, turns);
    start_search(&in, mix, count, search);
    return finish_search(in, may_leave, search);
}

/* `at` is where the surface points rest. */
static void move(const sw_block_table *table, const spots *at, const float depths[SW_WIDTH],
                 size_t count, sw_wave_motion *motions)
{
    sw_f8 turns[MAX_WAVES];
    sw_sincos angles[MAX_WAVES];
    sw_decay decays[MAX_WAVES];
    const inputs in = {table->blocks, table->count, NULL, angles, decays};
    const sw_f8 below = sw_f8_load(depths);
    find_turns(table, at, turns);
    for (size_t i = 0; i < table->count; i++) {
        const float sea_depth = table->sea_depths[i];
#pragma GCC unroll 4
        for (size_t k = i * SW_LANES; k < (i + 1) * SW_LANES; k++) {
            const sw_sincos angle = sw_unscaled_sincos(turns[k]);
            angles[k].sin = angle.sin;
            angles[k].cos = angle.cos;
        }
        for (int k = 0; (table->weighted >> i & 1) && k < SW_LANES; k++) {
            angles[i * SW_LANES + (size_t)k].sin *= table->weights[i][k];
            angles[i * SW_LANES + (size_t)k].cos *= table->weights[i][k];
        }
        for (int k = 0; k < SW_LANES; k++) {
            const sw_decay left = sw_decay_at((sw_waves){table->blocks[i], k}, below, sea_depth);
            decays[i * SW_LANES + (size_t)k].sideways = left.sideways;
            decays[i * SW_LANES + (size_t)k].upward = left.upward;
        }
    }
    sw_f8 shape[SW_SHAPE_SUMS], flow[SW_FLOW_SUMS], numbers[SW_MOTION_NUMBERS];
    sum_waves(SHAPE, SW_SHAPE_SUMS, &in, shape);
    sum_waves(FLOW, SW_FLOW_SUMS, &in, flow);
    sw_motions_of(shape, flow, numbers);
    sw_motions_store(numbers, count, motions);
}

uint32_t SW_SIMD(sw_waves_invert_run)(const sw_block_table *table,
                                      const sw_wave_block *const *shapes, sw_wave_job *jobs,
                                      size_t count)
{
    spots at;
    sw_searches search;
    for (size_t lane = 0; lane < SW_WIDTH; lane++) {
        set_spot(&at, lane, &jobs[lane < count ? lane : 0].spot);
    }
    const uint32_t open = invert(table, shapes, jobs->mix, &at, count, 1, &search);
    for (size_t lane = 0; lane < count; lane++) {
        jobs[lane].shift[0] = search.shift[0][lane];
        jobs[lane].shift[1] = search.shift[1][lane];
        jobs[lane].lift = search.lift[lane];
    }
    return open;
}

void SW_SIMD(sw_waves_move_run)(const sw_block_table *table, const sw_wave_job *const *jobs,
                                const float *depths, size_t count, sw_wave_motion *motions)
{
    spots at;
    float below[SW_WIDTH];
    for (size_t lane = 0; lane < SW_WIDTH; lane++) {
        const sw_spot rest = sw_wave_job_rest(jobs[lane < count ? lane : 0]);
        set_spot(&at, lane, &rest);
        below[lane] = depths[lane < count ? lane : 0];
    }
    move(table, &at, below, count, motions);
}

void SW_SIMD(sw_waves_heights_runs)(const sw_block_table *table, const sw_wave_block *const *shapes,
                                    const sw_wave_columns *columns, double *heights, uint16_t *left)
{
    const size_t runs = columns->count / SW_WIDTH;
    const double *xz = columns->xz, level = columns->level;
    cell_phases listed;
    const cell_phases *cells = runs >= FEWEST_TO_LIST ? &listed : NULL;
    if (cells) {
        list_cell_phases(table, sw_spot_at(xz[0], xz[1]), &listed);
    }
    sw_f8 turns[2][MAX_WAVES];
    look_up_turns(table, cells, xz, turns[0]);
    for (size_t run = 0; run < runs; run++, heights += SW_WIDTH) {
        const inputs in = {.blocks = shapes, .block_count = table->count, .turns = turns[run % 2]};
        sw_searches search;
        start_search(&in, columns->mix, SW_WIDTH, &search);
        /* The next run's phases fill the wait for that step. */
        if (run + 1 < runs) {
            look_up_turns(table, cells, xz + 2 * (run + 1) * SW_WIDTH, turns[1 - run % 2]);
        }
        left[run] = (uint16_t)finish_search(in, SW_WIDTH / 4, &search);
        float lifts[SW_WIDTH];
        sw_f8_store(search.lift, lifts);
        for (size_t lane = 0; lane < SW_WIDTH; lane++) {
            heights[lane] = level + (double)lifts[lane];
        }
    }
}

void SW_SIMD(sw_waves_sample_run)(const sw_block_table *table, const sw_wave_block *const *shapes,
                                  const sw_wave_columns *columns, size_t first, const double *ys,
                                  float *lifts, sw_wave_motion *motions)
{
    const size_t count = columns->count - first < SW_WIDTH ? columns->count - first : SW_WIDTH;
    const double *xz = columns->xz + 2 * first, *y = ys + first;
    double padded_xz[2 * SW_WIDTH], padded_y[SW_WIDTH];
    if (count < SW_WIDTH) {
        for (size_t lane = 0; lane < SW_WIDTH; lane++) {
            memcpy(&padded_xz[2 * lane], &xz[lane < count ? 2 * lane : 0], 2 * sizeof *xz);
            padded_y[lane] = y[lane < count ? lane : 0];
        }
        xz = padded_xz;
        y = padded_y;
    }
    spots at;
    sw_searches search;
    find_spots(xz, &at);
    invert(table, shapes, columns->mix, &at, count, 0, &search);
    float found[SW_WIDTH], depths[SW_WIDTH];
    sw_f8_store(search.lift, found);
    for (size_t lane = 0; lane < SW_WIDTH; lane++) {
        depths[lane] = sw_depth_under(columns->level, found[lane], y[lane]);
    }
    at.offset[0] -= search.shift[0];
    at.offset[1] -= search.shift[1];
    move(table, &at, depths, count, motions + first);
    memcpy(lifts + first, found, count * sizeof *lifts);
}
