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
    uint64_t inner, filled;   /* those of them before a coordinate; the columns that have a name */
    const char *repeated;     /* a name that heads two columns, or NULL */
    char unclear[SW_CELL_SIZE]; /* a coordinate's name with more than metres beside it, or empty */
    const char *unclear_name;   /* that coordinate's */
    char height[SW_CELL_SIZE];  /* a label that stands where y would, and may mean it; or empty */
    char separator;
} sw_heading;

/* Those that a line could have, the rarest first, and blanks only where no other stands. */
const char *sw_separators_of(const char *line);

/* Passes the record at the cursor if it is a heading, and otherwise changes nothing. A `separator`
 * of 0 stands for any. */
bool sw_heading_read(sw_cursor *cursor, char separator, sw_row_kind kind, sw_heading *heading);

#endif
