#include "import/points/heading.h"

#include <string.h>
#include <strings.h>

#include "kernel/error.h"

static const struct {
    sw_row_kind kind;
    const char *names[7];
} namings[] = {
    {SW_ROWS_POINTS, {"x", "y", "z"}},
    {SW_ROWS_RAYS, {"from_x", "from_y", "from_z", "to_x", "to_y", "to_z"}},
    {SW_ROWS_RAYS, {"start_x", "start_y", "start_z", "end_x", "end_y", "end_z"}},
    {SW_ROWS_RAYS, {"x0", "y0", "z0", "x1", "y1", "z1"}},
    {SW_ROWS_RAYS, {"x1", "y1", "z1", "x2", "y2", "z2"}},
};

/* Whether a cell is the whole name, in any case and spacing, with no unit but metres. */
static bool is_named(const char *cell, const char *name)
{
    static const char *const units[] = {"", "m", "(m)", "[m]", "/m", "(metres)", "(meters)"};
    for (; *name; name++) {
        if (*name != '_' && strncasecmp(cell++, name, 1) != 0) {
            return false;
        }
        cell += strspn(cell, " _");
    }
    bool known = false;
    for (size_t i = 0; i < SW_COUNT(units); i++) {
        known |= strcasecmp(cell, units[i]) == 0;
    }
    return known;
}

/* How many of the names are there, or 0 if too few: a ray needs all, and a point x and one more. */
static size_t match(const sw_cells *cells, const char *const *names, sw_heading *heading)
{
    *heading = (sw_heading){.width = cells->width, .names = names};
    heading->labels = cells->width > 0 ? UINT64_MAX >> (SW_MAX_CELLS - cells->width) : 0;
    size_t axis = 0, found = 0;
    for (; names[axis]; axis++) {
        size_t *column = &heading->columns[axis];
        *column = SW_NO_COLUMN;
        for (size_t i = 0; i < cells->count; i++) {
            if (is_named(cells->text[i], names[axis])) {
                heading->repeated = *column == SW_NO_COLUMN ? heading->repeated : names[axis];
                heading->labels &= ~(UINT64_C(1) << i);
                *column = i;
            }
        }
        found += *column != SW_NO_COLUMN;
    }
    return heading->columns[0] != SW_NO_COLUMN && found >= (axis == 3 ? 2 : axis) ? found : 0;
}

/* A `#` may be in a column's name, as in "buoy #,x,z" or "#,x,z". It starts a comment where blanks
 * separate, or where that leaves more names, as in "x,z # metres". */
bool sw_heading_read(sw_cursor *cursor, char separator, sw_row_kind kind, sw_heading *heading)
{
    const char *text = cursor->at + strspn(cursor->at, " ");
    const bool in_names = separator != ' ' && strncmp(text, "# ", 2) != 0;
    const uint64_t labels[] = {in_names ? UINT64_MAX : 0, 0};
    const sw_cursor start = *cursor;
    size_t most = 0;
    for (size_t turn = 0; turn < SW_COUNT(labels); turn++) {
        sw_cursor after = start;
        sw_cells cells;
        const bool split = sw_cells_split(&after, separator, labels[turn], &cells, NULL) == SW_OK;
        for (size_t i = 0; split && i < SW_COUNT(namings); i++) {
            sw_heading named;
            const size_t found =
                namings[i].kind == kind ? match(&cells, namings[i].names, &named) : 0;
            if (found > most) {
                most = found;
                *heading = named;
                *cursor = after;
            }
        }
    }
    return most > 0;
}
