/* Telling a spreadsheet's row of totals or averages from the points above it. */
#ifndef SW_IMPORT_POINTS_TOTALS_H
#define SW_IMPORT_POINTS_TOTALS_H

#include "import/points/cells.h"
#include "import/points/points.h"

/* Of the rows so far. Starts zeroed. */
typedef struct sw_totals {
    struct {
        double sum, magnitude; /* of the numbers, and of their absolute values */
        size_t count, nonzero;
    } axes[6];
    size_t sum_line; /* of the latest row, if no label says so but it seems to be a total; or 0 */
} sw_totals;

typedef enum sw_row_role {
    SW_ROW_PLAIN,
    SW_ROW_SUMMARY,      /* a label says that it is a total or an average, and it is */
    SW_ROW_CLAIMS_TOTAL, /* a label says so, but its numbers do not */
    SW_ROW_CLAIMS_MEAN
} sw_row_role;

/* Judges a row, and counts it unless it is a summary. `labels` has a bit for each cell that is one,
 * and `label` gets the one that decided. */
sw_row_role sw_totals_take(sw_totals *totals, const sw_cells *cells, uint64_t labels,
                           const sw_row *row, size_t line, const char **label);

#endif
