#include "import/points/heading.h"

#include <ctype.h>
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
    /* R's names for columns that have none. They go by position, so none may be spare. */
    {SW_ROWS_POINTS, {"V1", "y", "V2"}},
    {SW_ROWS_POINTS, {"V1", "V2", "V3"}},
    {SW_ROWS_RAYS, {"V1", "V2", "V3", "V4", "V5", "V6"}},
};

typedef enum likeness { UNLIKE, UNCLEAR, SAME } likeness;

const char *sw_separators_of(const char *line)
{
    return strcspn(line, "\t,") >= strcspn(line, "\r\n#") ? ";\t|, " : ";\t|,";
}

/* SAME is the whole name, in any case and punctuation, with no unit but metres. UNCLEAR has other
 * words after it. */
static likeness compare(const char *cell, const char *name)
{
    static const char *const units[] = {"", "m", "metres", "meters", "in metres", "in meters"};
    static const char marks[] = " _.-/()[]\n";
    for (; *name; name++) {
        if (*name != '_' && strncasecmp(cell++, name, 1) != 0) {
            return UNLIKE;
        }
        cell += name[1] ? strspn(cell, marks) : 0;
    }
    const char *unit = cell + strspn(cell, marks);
    for (size_t i = 0; i < SW_COUNT(units); i++) {
        const size_t length = strlen(units[i]);
        if (strncasecmp(unit, units[i], length) == 0 &&
            !unit[length + strspn(unit + length, marks)]) {
            return SAME;
        }
    }
    return (*cell & 0x80) || isalpha((unsigned char)*cell) ? UNLIKE : UNCLEAR;
}

/* How well the names match, or 0 if too few do: a ray needs all, and a point x and one more. */
static size_t match(const sw_cells *cells, const char *const *names, sw_heading *heading)
{
    *heading = (sw_heading){.width = cells->width, .names = names, .filled = cells->filled};
    heading->labels = cells->width > 0 ? UINT64_MAX >> (SW_MAX_CELLS - cells->width) : 0;
    size_t axis = 0, found = 0;
    for (; names[axis]; axis++) {
        size_t column = SW_NO_COLUMN;
        likeness best = UNLIKE;
        for (size_t i = 0; i < cells->count; i++) {
            if (i == 0 && cells->text[0][0] == '#' && compare(cells->text[0] + 1, names[axis])) {
                return 0; /* a comment, as "#y,x,z" is */
            }
            const likeness like = compare(cells->text[i], names[axis]);
            heading->repeated = like == SAME && best == SAME ? names[axis] : heading->repeated;
            column = like > best ? i : column;
            best = like > best ? like : best;
        }
        if (best == UNCLEAR) {
            memcpy(heading->unclear, cells->text[column], SW_CELL_SIZE);
        }
        heading->columns[axis] = column;
        heading->labels &= best ? ~(UINT64_C(1) << column) : UINT64_MAX;
        heading->inner |= best ? (UINT64_C(1) << column) - 1 : 0;
        found += best != UNLIKE;
    }
    heading->inner &= heading->labels;
    const bool spare = found > 0 && names[0][0] == 'V' && (heading->labels & cells->filled);
    const bool enough = heading->columns[0] != SW_NO_COLUMN && found >= (axis == 3 ? 2 : axis);
    return enough && !spare ? 2 * found - (heading->unclear[0] != '\0') : 0;
}

/* A `#` may be in a column's name, as in "buoy #,x,z" or "#,x,z". It starts a comment where blanks
 * separate, or where that leaves better names, as in "x,z # metres". */
bool sw_heading_read(sw_cursor *cursor, char separator, sw_row_kind kind, sw_heading *heading)
{
    const sw_cursor start = *cursor;
    const bool comment = strncmp(start.at + strspn(start.at, " "), "# ", 2) == 0;
    const char only[] = {separator, '\0'}, *each = separator ? only : sw_separators_of(start.at);
    size_t most = 0;
    for (size_t turn = 0; each[turn / 2] && !comment; turn++) {
        const uint64_t labels = turn % 2 || each[turn / 2] == ' ' ? 0 : UINT64_MAX;
        sw_cursor after = start;
        sw_cells cells;
        const bool split = sw_cells_split(&after, each[turn / 2], labels, &cells, NULL) == SW_OK;
        for (size_t i = 0; split && i < SW_COUNT(namings); i++) {
            sw_heading named;
            const size_t score =
                namings[i].kind == kind ? match(&cells, namings[i].names, &named) : 0;
            if (score > most) {
                most = score;
                *heading = named;
                heading->separator = each[turn / 2];
                *cursor = after;
            }
        }
    }
    return most > 0;
}
