#include "import/points/points.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/encoding.h"
#include "import/points/heading.h"
#include "kernel/assert.h"
#include "kernel/bounds.h"

typedef struct reader {
    sw_row_kind kind;
    const char *path;
    sw_notes *notes;
    sw_cursor cursor;
    size_t line; /* where the present record starts */
    char separator;
    size_t first_line; /* of the heading or row that set the separator, or 0 */
    sw_heading heading;
    bool has_rows;
    /* Lines that show how the file writes decimals, and the first value that could mean either. */
    size_t point_line, comma_line, unsure_line;
    char unsure[SW_CELL_SIZE];
    size_t full_line, gap_line; /* with no heading: of X,Y,Z, and of two values and an empty cell */
} reader;

/* A cell with a typeset minus made plain, and its value with a decimal point or comma. */
static bool parse_number(const char *cell, char text[SW_CELL_SIZE], double *value)
{
    const bool typeset = strncmp(cell, "\xE2\x88\x92", 3) == 0;
    const char *from = typeset ? cell + 2 : cell, *end;
    memcpy(text, from, strlen(from) + 1);
    text[0] = typeset ? '-' : text[0];
    char *comma = strchr(text, ',');
    if (comma && comma[1]) {
        *comma = '.';
    }
    *value = sw_text_number(text, &end);
    if (comma) {
        *comma = ',';
    }
    return end != text && !*end && isfinite(*value);
}

/* How many cells that are not labels hold numbers. */
static size_t count_numbers(const sw_cells *cells, uint64_t labels)
{
    size_t count = 0;
    for (size_t i = 0; i < cells->count; i++) {
        char text[SW_CELL_SIZE];
        double value;
        count += !(labels >> i & 1) && parse_number(cells->text[i], text, &value);
    }
    return count;
}

/* The first heading or row of plain numbers sets the separator for the whole file. The rarest is
 * tried first, and blanks only where no other stands. */
static void choose_separator(reader *self)
{
    for (sw_cursor line = self->cursor; *line.at; sw_cursor_skip_line(&line)) {
        const bool only_blanks = strcspn(line.at, "\t,") >= strcspn(line.at, "\r\n#");
        for (const char *each = only_blanks ? ";\t|, " : ";\t|,"; *each; each++) {
            sw_cursor after = line;
            sw_cells cells;
            if (sw_heading_read(&after, *each, self->kind, &self->heading) ||
                (sw_cells_split(&after, *each, 0, &cells, NULL) == SW_OK && cells.count > 1 &&
                 count_numbers(&cells, 0) == cells.count)) {
                self->separator = *each;
                self->first_line = line.line;
                return;
            }
        }
    }
}

/* Whether the comma could separate thousands, as in 1,250. */
static bool could_group(const char *text, const char *comma)
{
    const char *first = text + (text[0] == '-' || text[0] == '+');
    return first[0] != '0' && comma > first && comma - first <= 3 && strlen(comma) == 4;
}

static sw_status read_number(reader *self, const char *cell, sw_row *row, sw_error *error)
{
    static const char *const hints[] = {
        [SW_ROWS_POINTS] = "; a heading must name x, z and perhaps y, and a title start with #",
        [SW_ROWS_RAYS] = "; a heading must name from_x, from_y, from_z, to_x, to_y and to_z, and a "
                         "title start with #"};
    char text[SW_CELL_SIZE];
    SW_ASSERT(row->count < SW_COUNT(row->numbers));
    double *value = &row->numbers[row->count++];
    if (!parse_number(cell, text, value)) {
        return sw_fail(error, SW_INVALID, "\"%s\" is not a plain number%s", cell,
                       self->has_rows || self->heading.width > 0 ? "" : hints[self->kind]);
    }
    if (fabs(*value) > SW_MAX_DISTANCE) {
        return sw_fail(error, SW_LIMIT, "%s is beyond the limit of 1,000 km", cell);
    }
    const char *comma = strchr(text, ',');
    if (comma && !could_group(text, comma)) {
        self->comma_line = self->line;
    } else if (comma && !self->unsure_line) {
        self->unsure_line = self->line;
        memcpy(self->unsure, text, strlen(text) + 1);
    } else if (strchr(text, '.')) {
        self->point_line = self->line;
    }
    if (self->point_line && self->comma_line) {
        return sw_fail(error, SW_INVALID,
                       "line %zu has a decimal point and line %zu a decimal comma; use one of them",
                       self->point_line, self->comma_line);
    }
    return SW_OK;
}

static sw_status refuse_count(const reader *self, const char *wanted, size_t count, sw_error *error)
{
    if (count > 1 || !self->first_line) {
        return sw_fail(error, SW_INVALID, "expected %s, found %zu value%s", wanted, count,
                       count == 1 ? "" : "s");
    }
    const char quoted[] = {'"', self->separator, '"', '\0'};
    return sw_fail(error, SW_INVALID,
                   "expected %s, found 1 value; a file has one separator, and line %zu has %s",
                   wanted, self->first_line,
                   self->separator == ' ' ? "blanks" : (self->separator == '\t' ? "tabs" : quoted));
}

/* A cell too many may have moved a coordinate to another column. Among blanks so may one too few,
 * unless the labels all come last. */
static bool fits_heading(const reader *self, const sw_cells *cells)
{
    const sw_heading *heading = &self->heading;
    if (self->separator != ' ') {
        return cells->count <= heading->width && cells->width > 1;
    }
    const uint64_t labels = heading->labels;
    const bool labels_last =
        labels && (labels | (labels - 1)) == UINT64_MAX >> (SW_MAX_CELLS - heading->width);
    return cells->width == heading->width || (labels_last && cells->width > 1);
}

static sw_status read_named(reader *self, const sw_cells *cells, sw_row *row, sw_error *error)
{
    const sw_heading *heading = &self->heading;
    if (self->line < self->first_line) {
        return sw_fail(error, SW_INVALID,
                       "this row is above the heading on line %zu; move it below",
                       self->first_line);
    }
    if (!fits_heading(self, cells)) {
        return refuse_count(self, "one value under each heading, in quotes if it holds a separator",
                            cells->count, error);
    }
    for (size_t axis = 0; heading->names[axis]; axis++) {
        const size_t column = heading->columns[axis];
        if (column < cells->count && cells->text[column][0]) {
            SW_TRY(read_number(self, cells->text[column], row, error));
        } else if (self->kind != SW_ROWS_POINTS || axis != 1) {
            return sw_fail(error, SW_INVALID, "no value under the heading %s",
                           heading->names[axis]);
        }
    }
    return SW_OK;
}

static sw_status read_in_order(reader *self, const sw_cells *cells, sw_row *row, sw_error *error)
{
    const size_t count = cells->count;
    const bool rays = self->kind == SW_ROWS_RAYS;
    const bool fits = rays ? count == 6 : count == 2 || count == 3;
    for (size_t i = 0; i < count && i < SW_COUNT(row->numbers) && (fits || !self->has_rows); i++) {
        SW_TRY(read_number(self, cells->text[i], row, error));
    }
    if (!fits) {
        return refuse_count(self, rays ? "six numbers" : "X,Z or X,Y,Z", count, error);
    }
    self->full_line = count == 3 ? self->line : self->full_line;
    self->gap_line = count == 2 && cells->width > 2 ? self->line : self->gap_line;
    if (self->full_line && self->gap_line) {
        return sw_fail(error, SW_INVALID,
                       "line %zu is X,Y,Z, so the empty cell of line %zu could be a missing Z; add "
                       "a heading, or take out that cell",
                       self->full_line, self->gap_line);
    }
    return SW_OK;
}

/* Whether a record that starts with `#` in a column of labels is a row, and not a comment. */
static bool is_labelled_row(const reader *self, const char *text, const sw_cells *cells, bool split)
{
    const bool spaced = text[1] == ' ';
    const bool has_numbers = count_numbers(cells, self->heading.labels) > 0;
    if (self->separator == ' ') {
        return !spaced && has_numbers;
    }
    return has_numbers || (!spaced && cells->width >= (split ? self->heading.width : 1));
}

static sw_status check_heading(const sw_heading *heading, sw_error *error)
{
    if (heading->repeated) {
        return sw_fail(error, SW_INVALID, "two columns are headed %s; rename one of them",
                       heading->repeated);
    }
    return heading->columns[2] != SW_NO_COLUMN
               ? SW_OK
               : sw_fail(error, SW_INVALID, "the heading has no z; y is up, so a column is x,z");
}

static sw_status read_record(reader *self, sw_rows *rows, sw_error *error)
{
    sw_cursor start = self->cursor;
    const char *text = start.at + strspn(start.at, " ");
    const uint64_t labels = self->heading.labels;
    const bool leading = start.line < self->first_line;
    self->line = start.line;
    sw_cells cells;
    sw_error cause; /* which a comment or a title does not have */
    const sw_status split = sw_cells_split(&self->cursor, self->separator, labels, &cells, &cause);
    const bool wordy = count_numbers(&cells, labels) < 2;
    if ((wordy || start.line == self->first_line) &&
        sw_heading_read(&start, self->separator, self->kind, &self->heading)) {
        self->cursor = start;
        return check_heading(&self->heading, error);
    }
    const bool comment = text[0] == '#' && (labels & 1) &&
                         (leading || !is_labelled_row(self, text, &cells, split == SW_OK));
    if (comment || (leading && wordy && self->heading.width > 0)) { /* or a title over a heading */
        self->cursor = start;
        sw_cursor_skip_line(&self->cursor);
        return SW_OK;
    }
    if (split != SW_OK || cells.count == 0) {
        return split == SW_OK ? SW_OK : sw_fail(error, split, "%s", cause.message);
    }
    if (leading && cells.count == 1 && !strchr("0123456789+-.", cells.text[0][0])) {
        sw_notes_warn(self->notes, "%s:%zu: \"%s\" is left out as a title; start it with #",
                      self->path, self->line, cells.text[0]);
        return SW_OK;
    }
    sw_row row = {0};
    SW_TRY((self->heading.width > 0 ? read_named : read_in_order)(self, &cells, &row, error));
    self->has_rows = true;
    return sw_rows_add(rows, &row, error);
}

static sw_status read_text(reader *self, size_t length, sw_rows *rows, sw_error *error)
{
    if (strlen(self->cursor.at) != length) {
        return sw_fail(error, SW_MALFORMED, "this is not text; save it as CSV");
    }
    choose_separator(self);
    while (*self->cursor.at) {
        SW_TRY(read_record(self, rows, error));
    }
    if (self->unsure_line && !self->comma_line) {
        self->line = self->unsure_line;
        return sw_fail(error, SW_INVALID,
                       "the comma in \"%s\" could mark decimals or thousands; write numbers with a "
                       "decimal point and no commas",
                       self->unsure);
    }
    self->line = 1;
    return self->has_rows ? SW_OK : sw_fail(error, SW_INVALID, "there are no numbers in it");
}

sw_status sw_rows_add(sw_rows *rows, const sw_row *row, sw_error *error)
{
    return SW_LIST_PUSH(*rows, *row) ? SW_OK : sw_fail_memory(error);
}

sw_status sw_rows_parse(sw_rows *rows, sw_row_kind kind, const uint8_t *bytes, size_t size,
                        const char *path, sw_notes *notes, sw_error *error)
{
    reader self = {.kind = kind, .path = path, .notes = notes, .line = 1, .separator = ','};
    char *text;
    sw_status status = sw_text_decode(bytes, size, &text, &size, NULL, error);
    if (status == SW_OK) {
        self.cursor = (sw_cursor){text, 1};
        status = read_text(&self, size, rows, error);
        free(text);
    }
    return sw_locate(status, error, "%s:%zu", path, self.line);
}
