/* One record of a point file as cells. A quoted cell may run over several lines. */
#ifndef SW_IMPORT_POINTS_CELLS_H
#define SW_IMPORT_POINTS_CELLS_H

#include <seaway/base.h>

enum { SW_MAX_CELLS = 64, SW_CELL_SIZE = 64 };

typedef struct sw_cursor {
    const char *at;
    size_t line; /* from 1 */
} sw_cursor;

typedef struct sw_cells {
    char text[SW_MAX_CELLS][SW_CELL_SIZE];
    size_t width;    /* all of them */
    size_t count;    /* without the empty ones at the end */
    uint64_t filled; /* a bit for each that is not empty */
} sw_cells;

void sw_cursor_skip_line(sw_cursor *cursor);

/* A `separator` of ' ' stands for any run of blanks. A `#` starts a comment, except in quotes, in a
 * spreadsheet's error value and in the columns whose bits are set in `labels`. A failure leaves the
 * cells that came before it. */
sw_status sw_cells_split(sw_cursor *cursor, char separator, uint64_t labels, sw_cells *cells,
                         sw_error *error);

#endif
