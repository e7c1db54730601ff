/* The line of a point file that names its columns. */
#ifndef SW_IMPORT_POINTS_HEADING_H
#define SW_IMPORT_POINTS_HEADING_H

#include "import/points/cells.h"
#include "import/points/points.h"

#define SW_NO_COLUMN SIZE_MAX

typedef struct sw_heading {
    size_t width;             /* in cells; 0 while there is no heading */
    const char *const *names; /* of the coordinates, in a row's order, ending with NULL */
    size_t columns[6];        /* of each of those */
    uint64_t labels;          /* a bit for each other column */
    const char *repeated;     /* a name that heads two columns, or NULL */
} sw_heading;

/* Passes the record at the cursor if it is a heading, and otherwise changes nothing. */
bool sw_heading_read(sw_cursor *cursor, char separator, sw_row_kind kind, sw_heading *heading);

#endif
