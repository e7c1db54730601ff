/* Files of points or rays, one a row, as people and spreadsheets write them. docs/commands.md has
 * the rules. */
#ifndef SW_IMPORT_POINTS_POINTS_H
#define SW_IMPORT_POINTS_POINTS_H

#include "content/notes.h"
#include "kernel/list.h"

typedef struct sw_row {
    double numbers[6];
    size_t count;
} sw_row;

typedef SW_LIST_OF(sw_row) sw_rows;

typedef enum sw_row_kind {
    SW_ROWS_POINTS, /* x, z or x, y, z */
    SW_ROWS_RAYS    /* x, y, z of each end */
} sw_row_kind;

sw_status sw_rows_add(sw_rows *rows, const sw_row *row, sw_error *error);

/* Appends the rows of a file's bytes. Errors and warnings start with "path:line: ". */
sw_status sw_rows_parse(sw_rows *rows, sw_row_kind kind, const uint8_t *bytes, size_t size,
                        const char *path, sw_notes *notes, sw_error *error);

#endif
