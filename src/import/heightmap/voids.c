#include "import/heightmap/voids.h"

#include <math.h>
#include <stdlib.h>

/* Along a row or a column, the nearest cells with data on each side of the latest one seen. */
typedef struct gap {
    size_t start; /* the first cell after the one with data; 0 if there is none */
    size_t end;   /* the next cell with data; the line's length if there is none */
} gap;

typedef struct mean {
    double sum, weight;
} mean;

static void add(mean *to, float level, size_t distance)
{
    const double weight = 1.0 / (double)distance;
    to->sum += weight * level;
    to->weight += weight;
}

/* Each gap is measured once, before any of it is filled. */
static void add_ends(mean *to, gap *span, const float *line, size_t stride, size_t length,
                     size_t at)
{
    if (span->end <= at) {
        *span = (gap){at, at + 1};
        while (span->end < length && isnan(line[span->end * stride])) {
            span->end++;
        }
    }
    if (span->start > 0) {
        add(to, line[(span->start - 1) * stride], at + 1 - span->start);
    }
    if (span->end < length) {
        add(to, line[span->end * stride], span->end - at);
    }
}

/* False if cells are left that had no data in their row or their column. */
static bool fill_once(float *levels, size_t columns, size_t rows, gap *down)
{
    bool whole = true;
    for (size_t column = 0; column < columns; column++) {
        down[column] = (gap){0};
    }
    for (size_t row = 0; row < rows; row++) {
        float *line = levels + row * columns;
        gap across = {0};
        for (size_t column = 0; column < columns; column++) {
            if (isnan(line[column])) {
                mean around = {0};
                add_ends(&around, &across, line, 1, columns, column);
                add_ends(&around, &down[column], levels + column, columns, rows, row);
                line[column] = around.weight > 0 ? (float)(around.sum / around.weight) : NAN;
                whole &= around.weight > 0;
            }
        }
    }
    return whole;
}

sw_status sw_voids_fill(float *levels, size_t columns, size_t rows, sw_error *error)
{
    gap *down = calloc(columns, sizeof *down);
    if (!down) {
        return sw_fail_memory(error);
    }
    /* The first pass completes some row, which then meets every column. */
    if (!fill_once(levels, columns, rows, down)) {
        fill_once(levels, columns, rows, down);
    }
    free(down);
    return SW_OK;
}
