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

typedef enum likeness { UNLIKE, WITHIN, UNCLEAR, SAME } likeness;

static const char marks[] = " _.-/()[]\n";

const char *sw_separators_of(const char *line)
{
    return strcspn(line, "\t,") >= strcspn(line, "\r\n#") ? ";\t|, " : ";\t|,";
}

/* What follows the name, in any case and punctuation; NULL if the text does not start with it. */
static const char *after_name(const char *text, const char *name)
{
    for (; *name; name++) {
        if (*name != '_' && strncasecmp(text++, name, 1) != 0) {
            return NULL;
        }
        text += name[1] ? strspn(text, marks) : 0;
    }
    return text;
}

/* Whether the text is one of the words, but for punctuation around it. They end with NULL. */
static bool is_one_of(const char *text, size_t size, const char *const *words)
{
    for (; size > 0 && strchr(marks, text[0]); size--) {
        text++;
    }
    while (size > 0 && strchr(marks, text[size - 1])) {
        size--;
    }
    while (*words && (strlen(*words) != size || strncasecmp(text, *words, size) != 0)) {
        words++;
    }
    return *words != NULL;
}

static const char *const metres[] = {"", "m", "metres", "meters", "in metres", "in meters", NULL};
static const char *const other_units[] = {"mm", "cm",   "dm",   "km", "in",  "inch",  "inches",
                                          "ft", "feet", "foot", "yd", "yds", "yards", "mi",
                                          "nm", "nmi",  "px",   "uu", "deg", NULL};
/* Words that people join to a coordinate's name with nothing between. */
static const char *const affixes[] = {"pos",        "position", "loc",   "location", "coord",
                                      "coordinate", "world",    "local", "point",    "pt",
                                      "val",        "value",    "axis",  "up",       NULL};

static bool is_letter(char byte)
{
    return (byte & 0x80) || isalpha((unsigned char)byte);
}

static bool starts_word(const char *at)
{
    return !is_letter(at[-1]) || (islower((unsigned char)at[-1]) && isupper((unsigned char)*at));
}

/* Where the name stands as the last word of a longer one, as in "pos_y", "posY" or "Point Y (ft)".
 * A title may end in x, so blanks pass only for y, which needs an x beside it to count. */
static const char *find_at_end(const char *cell, const char *name)
{
    if (strpbrk(cell, strcmp(name, "y") == 0 ? ",;|\t" : ",;|\t ")) {
        return NULL;
    }
    for (const char *at = cell + (*cell != '\0'); *at; at++) {
        const char *rest = after_name(at, name);
        if (rest && (starts_word(at) || is_one_of(cell, (size_t)(at - cell), affixes)) &&
            (is_one_of(rest, strlen(rest), metres) || is_one_of(rest, strlen(rest), other_units))) {
            return at;
        }
    }
    return NULL;
}

/* SAME is the whole name, with no unit but metres. UNCLEAR has other words after it, and WITHIN
 * before it. */
static likeness compare(const char *cell, const char *name)
{
    const char *rest = after_name(cell, name);
    if (rest && is_one_of(rest, strlen(rest), metres)) {
        return SAME;
    }
    const size_t word = rest ? strcspn(rest, marks) : 0;
    if (rest && (!is_letter(*rest) || (isalpha((unsigned char)rest[-1]) && starts_word(rest)) ||
                 is_one_of(rest, word, other_units) || is_one_of(rest, word, affixes))) {
        return UNCLEAR;
    }
    return find_at_end(cell, name) ? WITHIN : UNLIKE;
}

/* Whether a column such as "normal_y" stands beside "normal_z", and so is part of another vector.
 */
static bool has_z_beside(const sw_cells *cells, size_t column)
{
    char sibling[SW_CELL_SIZE];
    memcpy(sibling, cells->text[column], SW_CELL_SIZE);
    sibling[find_at_end(sibling, "y") - sibling] = 'z';
    for (size_t i = 0; i < cells->count; i++) {
        if (strcasecmp(cells->text[i], sibling) == 0) {
            return true;
        }
    }
    return false;
}

/* With no y, a column between x and z may be one under another name. */
static void note_height(const sw_cells *cells, sw_heading *heading)
{
    static const char *const heights[] = {"h",   "height", "elevation", "elev", "altitude",
                                          "alt", "up",     "vertical",  NULL};
    const size_t column = heading->columns[0] + 1;
    if (heading->columns[1] == SW_NO_COLUMN && heading->columns[2] == column + 1 &&
        is_one_of(cells->text[column], strcspn(cells->text[column], marks), heights)) {
        memcpy(heading->height, cells->text[column], SW_CELL_SIZE);
    }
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
            if (i == 0 && cells->text[0][0] == '#' &&
                compare(cells->text[0] + 1, names[axis]) > WITHIN) {
                return 0; /* a comment, as "#y,x,z" is */
            }
            likeness like = compare(cells->text[i], names[axis]);
            if (like == WITHIN && strcmp(names[axis], "y") == 0 && has_z_beside(cells, i)) {
                like = UNLIKE;
            }
            heading->repeated = like == SAME && best == SAME ? names[axis] : heading->repeated;
            column = like > best ? i : column;
            best = like > best ? like : best;
        }
        if (best == UNCLEAR || best == WITHIN) {
            memcpy(heading->unclear, cells->text[column], SW_CELL_SIZE);
            heading->unclear_name = names[axis];
        }
        heading->columns[axis] = column;
        heading->labels &= best ? ~(UINT64_C(1) << column) : UINT64_MAX;
        heading->inner |= best ? (UINT64_C(1) << column) - 1 : 0;
        found += best != UNLIKE;
    }
    heading->inner &= heading->labels;
    const bool spare = found > 0 && names[0][0] == 'V' && (heading->labels & cells->filled);
    const bool enough = heading->columns[0] != SW_NO_COLUMN && found >= (axis == 3 ? 2 : axis);
    if (enough && axis == 3) {
        note_height(cells, heading);
    }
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
