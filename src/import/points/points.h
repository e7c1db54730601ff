/* Files of points or rays, one a line, as people and spreadsheets write them. */
#ifndef SW_IMPORT_POINTS_POINTS_H
#define SW_IMPORT_POINTS_POINTS_H

#include <seaway/base.h>

typedef struct sw_row {
    double numbers[6];
    size_t count;
} sw_row;

/* Starts zeroed; the caller frees `rows`. */
typedef struct sw_rows {
    sw_row *rows;
    size_t count, capacity;
} sw_rows;

typedef enum sw_row_kind {
    SW_ROWS_POINTS, /* x, z or x, y, z; a heading may name the columns */
    SW_ROWS_RAYS    /* six numbers */
} sw_row_kind;

sw_status sw_rows_add(sw_rows *rows, const sw_row *row, sw_error *error);

/* Appends the rows of a file, or of standard input for "-". Errors start with "file:line: ". */
sw_status sw_rows_read(sw_rows *rows, sw_row_kind kind, const char *path, sw_error *error);

/* The same for bytes in memory. */
sw_status sw_rows_parse(sw_rows *rows, sw_row_kind kind, const uint8_t *bytes, size_t size,
                        const char *path, sw_error *error);

#endif
