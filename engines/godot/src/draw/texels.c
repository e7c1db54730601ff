#include "draw/texels.h"

#include <string.h>

#include "kernel/error.h"
#include "kernel/vec.h"

#define FALL_REACH 4.0 /* metres from a lip to where the water is drawn landing */
#define JOIN 0.5F      /* metres of difference in level, within which two surfaces meet */
#define UNREACHED 255
#define EDGE_SAMPLES 4   /* each way, in a texel on a water's open edge */
#define EDGE_SPACING 2.0 /* metres: coarser tiles are too far off for their edges to matter */

enum { COVER, FLOW_X, FLOW_Z, CHURN };

static const int around[8][2] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
                                 {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};

/* For each sample, the nearest that has the layer's water, and how many steps away that is. */
typedef struct reach {
    uint16_t nearest[SW_TILE_TEXELS];
    uint8_t steps[SW_TILE_TEXELS];
} reach;

static int within_side(long at)
{
    return at < 0 ? 0 : at >= SW_MESH_SIDE ? SW_MESH_SIDE - 1 : (int)at;
}

static int beside(int i, long dx, long dz)
{
    return within_side(i % SW_MESH_SIDE + dx) + SW_MESH_SIDE * within_side(i / SW_MESH_SIDE + dz);
}

static void paint_ground(const sw_mesh_tile *tile, double spacing, sw_picture *picture)
{
    const float *ground = tile->ground;
    const float per_span = (float)(0.5 / spacing);
    for (int i = 0; i < SW_TILE_TEXELS; i++) {
        float *texel = picture->texels[i];
        texel[0] = ground[i];
        texel[1] = (ground[beside(i, 1, 0)] - ground[beside(i, -1, 0)]) * per_span;
        texel[2] = (ground[beside(i, 0, 1)] - ground[beside(i, 0, -1)]) * per_span;
        texel[3] = 0.0F;
        for (size_t j = 0; j < tile->layer_count; j++) {
            texel[3] = fmaxf(texel[3], tile->layers[j].samples[i][SW_MESH_LEVEL] - ground[i]);
        }
    }
}

/* A layer's values are carried outwards from its edge, so that triangles which cross it stay level.
 */
static void spread(const sw_mesh_tile_layer *layer, reach *to)
{
    uint16_t queue[SW_TILE_TEXELS];
    int count = 0;
    for (int i = 0; i < SW_TILE_TEXELS; i++) {
        const bool wet = !isnan(layer->samples[i][SW_MESH_LEVEL]);
        to->nearest[i] = (uint16_t)i;
        to->steps[i] = wet ? 0 : UNREACHED;
        if (wet) {
            queue[count++] = (uint16_t)i;
        }
    }
    for (int head = 0; head < count && count < SW_TILE_TEXELS; head++) {
        for (size_t k = 0; k < SW_COUNT(around); k++) {
            const int next = beside(queue[head], around[k][0], around[k][1]);
            if (to->steps[next] == UNREACHED) {
                to->steps[next] = to->steps[queue[head]] + 1;
                to->nearest[next] = to->nearest[queue[head]];
                queue[count++] = (uint16_t)next;
            }
        }
    }
}

/* How many samples upstream a dry sample has the lip of a fall, or 0. A lip has water on both sides
 * of it, which tells it from a river's ragged side. */
static int past_lip(const reach *water, int i, const float flow[2])
{
    const double speed = hypotf(flow[0], flow[1]);
    if (speed == 0.0) {
        return 0;
    }
    const double x = flow[0] / speed, z = flow[1] / speed;
    for (int back = 1; back <= SW_MESH_APRON; back++) {
        if (water->steps[beside(i, lround(-back * x), lround(-back * z))] == 0) {
            const int left = beside(i, lround(z - (back + 1) * x), lround(-x - (back + 1) * z));
            const int right = beside(i, lround(-z - (back + 1) * x), lround(x - (back + 1) * z));
            return water->steps[left] == 0 && water->steps[right] == 0 ? back : 0;
        }
    }
    return 0;
}

/* The highest water at a sample that is not well above `level`, or -infinity. */
static float water_beneath(const sw_mesh_tile *tile, int i, float level)
{
    float highest = -INFINITY;
    for (size_t j = 0; j < tile->layer_count; j++) {
        const float other = tile->layers[j].samples[i][SW_MESH_LEVEL];
        highest = other < level + JOIN ? fmaxf(highest, other) : highest;
    }
    return highest;
}

/* Whitens every water around a sample that falling water passes over. */
static void churn(const sw_mesh_tile *tile, int fall, double spacing, sw_tile_pictures *pictures)
{
    for (int dz = -SW_MESH_APRON; dz <= SW_MESH_APRON; dz++) {
        for (int dx = -SW_MESH_APRON; dx <= SW_MESH_APRON; dx++) {
            const float white = (float)(1.0 - spacing * hypot(dx, dz) / FALL_REACH);
            for (size_t j = 0; j < tile->layer_count; j++) {
                float *look = pictures->looks[j].texels[beside(fall, dx, dz)];
                look[CHURN] = fmaxf(look[CHURN], white);
            }
        }
    }
}

/* The share of a texel's square that has a water, or one that continues its surface. */
static float share_covered(const sw_tile_place *place, int i, sw_water_id water, float level)
{
    double xz[EDGE_SAMPLES * EDGE_SAMPLES][2];
    sw_sample samples[SW_COUNT(xz)];
    const int at[2] = {i % SW_MESH_SIDE - SW_MESH_APRON, i / SW_MESH_SIDE - SW_MESH_APRON};
    for (size_t k = 0; k < SW_COUNT(xz); k++) {
        const size_t part[2] = {k % EDGE_SAMPLES, k / EDGE_SAMPLES};
        for (int axis = 0; axis < 2; axis++) {
            const double within = ((double)part[axis] + 0.5) / EDGE_SAMPLES - 0.5;
            xz[k][axis] = place->corner[axis] + (at[axis] + within) * place->spacing;
        }
    }
    sw_water_columns(place->water, place->time, 0, xz[0], SW_COUNT(xz), samples);
    float share = 0.0F;
    for (size_t k = 0; k < SW_COUNT(xz); k++) {
        const bool covered =
            (water != 0 && samples[k].water == water) || samples[k].height > level - JOIN;
        share += covered ? 1.0F / (EDGE_SAMPLES * EDGE_SAMPLES) : 0.0F;
    }
    return share;
}

/* Where nothing hides a water's edge, as in a pool or a lock, the cover of the texels on both sides
 * places it to a tenth of their spacing. */
static void sharpen_edges(const sw_tile_place *place, const sw_mesh_tile_layer *layer,
                          const reach *water, sw_picture *look)
{
    bool on_edge[SW_TILE_TEXELS] = {0};
    for (int i = 0; i < SW_TILE_TEXELS; i++) {
        if (water->steps[i] == 1 && look->texels[i][COVER] == 0.0F) {
            on_edge[i] = true;
            for (size_t k = 0; k < SW_COUNT(around); k++) {
                const int next = beside(i, around[k][0], around[k][1]);
                on_edge[next] |= water->steps[next] == 0;
            }
        }
    }
    for (int i = 0; i < SW_TILE_TEXELS; i++) {
        if (on_edge[i]) {
            const float level = layer->samples[water->nearest[i]][SW_MESH_LEVEL];
            look->texels[i][COVER] = share_covered(place, i, layer->water, level);
        }
    }
}

/* Just past its edge a water is still drawn where the ground or another water hides the join, and
 * where it pours over a drop. */
static void paint_layer(const sw_mesh_tile *tile, const sw_tile_place *place, size_t index,
                        sw_tile_pictures *pictures)
{
    const sw_mesh_tile_layer *layer = &tile->layers[index];
    reach water;
    spread(layer, &water);
    for (int i = 0; i < SW_TILE_TEXELS; i++) {
        const float *sample = layer->samples[water.nearest[i]];
        float level = sample[SW_MESH_LEVEL], depth = sample[SW_MESH_DEPTH];
        bool covered = water.steps[i] == 0;
        if (!covered && water.steps[i] <= SW_MESH_APRON) {
            const float other = water_beneath(tile, i, level);
            const float floor = fmaxf(tile->ground[i], other);
            const double past = place->spacing * past_lip(&water, i, &sample[SW_MESH_FLOW_X]);
            if (floor > level - JOIN) {
                covered = water.steps[i] == 1;
                depth = isfinite(other) ? depth : fmaxf(level - floor, -depth);
            } else if (past > 0.0 && isfinite(floor)) {
                const float fallen = (float)sw_min(past / FALL_REACH, 1.0);
                covered = past < FALL_REACH + place->spacing;
                level -= (level - floor + JOIN) * fallen * fallen;
                churn(tile, i, place->spacing, pictures);
            }
        }
        const float shape[4] = {level - layer->base, depth, sample[SW_MESH_WAVE_SHARE], 0.0F};
        memcpy(pictures->shapes[index].texels[i], shape, sizeof shape);
        float *look = pictures->looks[index].texels[i];
        look[COVER] = covered;
        look[FLOW_X] = sample[SW_MESH_FLOW_X];
        look[FLOW_Z] = sample[SW_MESH_FLOW_Z];
    }
    if (place->spacing <= EDGE_SPACING) {
        sharpen_edges(place, layer, &water, &pictures->looks[index]);
    }
}

void sw_tile_paint(const sw_mesh_tile *tile, const sw_tile_place *place, sw_tile_pictures *pictures)
{
    if (isfinite(tile->ground[0])) {
        paint_ground(tile, place->spacing, &pictures->ground);
    }
    memset(pictures->looks, 0, tile->layer_count * sizeof pictures->looks[0]);
    for (size_t j = 0; j < tile->layer_count; j++) {
        paint_layer(tile, place, j, pictures);
    }
}
