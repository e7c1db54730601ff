/* A simple polygon, with its edges sorted into rows so that a query reads few of them. */
#ifndef SW_KERNEL_WATER_OUTLINE_H
#define SW_KERNEL_WATER_OUTLINE_H

#include "kernel/water/common.h"
#include "kernel/water/define.h"

typedef struct sw_outline {
    const double (*corners)[2]; /* the first again after the last; owns the arrays below too */
    const uint32_t *row_starts; /* into `edges`; one more than there are rows */
    const uint16_t *edges;      /* by their first corner */
    double top, rows_per_metre, last_row;
    uint32_t count;
} sw_outline;

/* Either winding will do, and repeated points are dropped. Also gives the area and the extent. */
sw_status sw_outline_measure(const sw_basin_def *def, double *area, sw_rect *rect, sw_error *error);

/* sw_outline_inset is exact up to `band`. Fails where the outline crosses itself. */
sw_status sw_outline_build(const sw_basin_def *def, sw_rect rect, double band, sw_outline *outline,
                           sw_error *error);
void sw_outline_free(sw_outline *outline);

/* The edge itself is inside, so that two waters that share one leave no gap. */
bool sw_outline_holds(const sw_outline *outline, double x, double z);

/* The distance to the edge, or `band` if that is less. */
double sw_outline_inset(const sw_outline *outline, double x, double z, double band);

#endif
