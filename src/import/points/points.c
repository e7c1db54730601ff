#include "import/points/points.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/encoding.h"
#include "import/points/heading.h"
#include "import/points/totals.h"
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
    sw_heading noted; /* the latest that a comment above the first row holds */
    bool has_rows;
    /* Lines that show how the file writes decimals, and the first value that could mean either. */
    size_t point_line, comma_line, unsure_line;
    char unsure[SW_CELL_SIZE];
    size_t full_line, gap_line; /* with no heading: of X,Y,Z, and of two values and an empty cell */
    sw_totals totals;
} reader;

static const char *const hints[] = {
    [SW_ROWS_POINTS] = "; a heading must name x, z and perhaps y, and a title start with #",
    [SW_ROWS_RAYS] = "; a heading must name from_x, from_y, from_z, to_x, to_y and to_z, and a "
                     "title start with #"};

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

/* Whether the cells are plain numbers, but for labels, and as many as a heading has. */
static bool is_whole_row(const sw_heading *heading, const sw_cells *cells)
{
    const size_t numbers = count_numbers(cells, heading->labels);
    return numbers > 1 && (int)numbers == __builtin_popcountll(cells->filled & ~heading->labels) &&
           (!heading->width || (cells->count <= heading->width && cells->width >= heading->width));
}

/* Tabs that indent or align make empty cells. A row with one value for each name, which is not in
 * line with them, is put under them. A first column with no name holds an index. */
static void align(const sw_heading *heading, sw_cells *cells)
{
    const uint64_t filled = cells->filled;
    uint64_t places = heading->width ? heading->filled : UINT64_MAX;
    const bool in_line = cells->width == heading->width && !(places & ~heading->labels & ~filled);
    if (in_line || (filled & ~places & 1) ||
        (heading->width && __builtin_popcountll(filled) != __builtin_popcountll(places))) {
        return;
    }
    sw_cells moved = {.width = cells->width > heading->width ? cells->width : heading->width};
    for (uint64_t left = filled; left; left &= left - 1, places &= places - 1) {
        moved.count = (size_t)__builtin_ctzll(places) + 1;
        moved.filled |= places & -places;
        memcpy(moved.text[moved.count - 1], cells->text[__builtin_ctzll(left)], SW_CELL_SIZE);
    }
    *cells = moved;
}

/* A `#` is kept in the first cell, and in labels unless the row fits only with a comment there. */
static sw_status split_row(sw_cursor *cursor, char separator, const sw_heading *heading,
                           sw_cells *cells, sw_error *error)
{
    const sw_cursor start = *cursor;
    sw_status status = sw_cells_split(cursor, separator, heading->labels | 1, cells, error);
    if (heading->labels && (status != SW_OK || cells->count > heading->width)) {
        *cursor = start;
        status = sw_cells_split(cursor, separator, heading->inner | 1, cells, error);
    }
    if (separator == '\t') {
        align(heading, cells);
    }
    return status;
}

/* The first of the separators that makes a whole row of the line, or 0. */
static char find_separator(sw_cursor line, const char *each, const sw_heading *heading)
{
    for (; *each; each++) {
        sw_cursor after = line;
        sw_cells cells;
        if (split_row(&after, *each, heading, &cells, NULL) == SW_OK &&
            is_whole_row(heading, &cells)) {
            break;
        }
    }
    return *each;
}

/* The first heading or row of plain numbers sets the separator, and titles are what is above it. */
static void choose_separator(reader *self)
{
    for (sw_cursor line = self->cursor; *line.at && !self->first_line; sw_cursor_skip_line(&line)) {
        sw_cursor after = line;
        const char found = sw_heading_read(&after, 0, self->kind, &self->heading)
                               ? self->heading.separator
                               : find_separator(line, sw_separators_of(line.at), &self->heading);
        self->separator = found ? found : ',';
        self->first_line = found ? line.line : 0;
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
 * unless the labels all come last, and the first row does not look shifted by a row name. */
static bool fits_heading(const reader *self, const sw_cells *cells)
{
    const sw_heading *heading = &self->heading;
    if (self->separator != ' ') {
        return cells->count <= heading->width && cells->width > 1;
    }
    const uint64_t labels = heading->labels;
    const bool row_name = !self->has_rows && cells->width == heading->width + 1 &&
                          count_numbers(cells, ~(labels & -labels)) > 0;
    return cells->width == heading->width ||
           (labels && !heading->inner && cells->width > 1 && !row_name);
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
        return refuse_count(self,
                            "one value under each heading, in quotes if it holds a separator, and "
                            "no row name (in R, row.names=FALSE)",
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
    bool counting = !self->has_rows;
    const bool fits = rays ? count == 6 : count == 2 || count == 3;
    for (size_t i = 0; i < count && i < SW_COUNT(row->numbers) && (fits || !self->has_rows); i++) {
        SW_TRY(read_number(self, cells->text[i], row, error));
        counting &= row->numbers[i] == (double)i && !cells->text[i][1];
    }
    if (!fits) {
        return refuse_count(self, rays ? "six numbers" : "X,Z or X,Y,Z", count, error);
    }
    if (counting) {
        sw_notes_warn(self->notes,
                      "%s:%zu: read as a row, but it may be pandas' heading; name the columns",
                      self->path, self->line);
    }
    self->full_line = count == 3 ? self->line : self->full_line;
    self->gap_line = count == 2 && cells->width > 2 ? self->line : self->gap_line;
    if (self->full_line && self->gap_line) {
        return sw_fail(
            error, SW_INVALID,
            "line %zu is X,Y,Z, so the empty cell of line %zu could be a missing Z, X or Y; add "
            "a heading, or take out that cell",
            self->full_line, self->gap_line);
    }
    return SW_OK;
}

/* A record that starts with `#` is a row if it has the form of one, whose first cell is a label or
 * an error value such as #NV. A spreadsheet puts quotes around a comment that holds a separator. */
static bool is_comment(const reader *self, const char *text, const sw_cells *cells, bool split)
{
    const sw_heading *heading = &self->heading;
    const char *hash = text + (split && text[0] == '"'), *word = hash + strspn(hash, "#");
    const bool spaced =
        word > hash && (hash[1] == '\t' || *word == ' ') && (hash == text || cells->count == 1);
    if (word == hash || spaced || (heading->width > 0 && self->line < self->first_line)) {
        return word > hash;
    }
    const bool blanks = self->separator == ' ';
    size_t numbers = count_numbers(cells, heading->labels), values = 0;
    if (heading->labels & 1) {
        return numbers == 0 && (blanks || cells->width < (split ? heading->width : 1));
    }
    for (size_t i = 1; i < cells->count; i++) {
        values += !(heading->labels >> i & 1) && !strchr("#", cells->text[i][0]);
    }
    const bool capitals =
        strlen(cells->text[0]) > 1 && !strpbrk(cells->text[0], " abcdefghijklmnopqrstuvwxyz");
    const bool fits = values == numbers && cells->count <= (heading->width ? heading->width : 6);
    const bool error_value =
        capitals ? fits || strpbrk(cells->text[0], "/!?") : fits && numbers > 0 && !blanks;
    return !error_value || cells->width < 2 || strspn(word, "+-.0123456789") > 0 ||
           (hash == text && *word == '"');
}

static sw_status check_heading(const sw_heading *heading, sw_row_kind kind, sw_error *error)
{
    if (heading->unclear[0]) {
        return sw_fail(error, SW_INVALID,
                       "\"%s\" is not plainly %s in metres, and only metres are taken; rename it%s",
                       heading->unclear, heading->unclear_name, hints[kind]);
    }
    if (heading->repeated) {
        return sw_fail(error, SW_INVALID, "two columns are headed %s; rename one of them",
                       heading->repeated);
    }
    return heading->columns[2] != SW_NO_COLUMN
               ? SW_OK
               : sw_fail(error, SW_INVALID, "the heading has no z; y is up, so a column is x,z");
}

/* The first row may have another separator than its heading, or fit one that a comment holds. */
static void fit_first_row(reader *self, bool hashed)
{
    const sw_heading *heading = self->heading.width > 0 ? &self->heading : &self->noted;
    char each[8];
    snprintf(each, sizeof each, "%c%s", heading->separator,
             hashed ? "" : sw_separators_of(self->cursor.at));
    const char found = find_separator(self->cursor, each, heading);
    sw_error cause;
    if (found && check_heading(heading, self->kind, &cause) != SW_OK) {
        sw_notes_warn(self->notes,
                      "%s:%zu: the columns are read by position, not by the comment above: %s",
                      self->path, self->line, cause.message);
    } else if (found && (found != self->separator || heading == &self->noted)) {
        self->separator = found;
        self->heading = *heading;
        self->first_line = self->line;
    }
}

/* Two ditto marks are taken for quotes, which make one record of two rows. */
static void check_quoted_lines(const reader *self, sw_cursor line)
{
    size_t rows = 0;
    for (; line.at < self->cursor.at; sw_cursor_skip_line(&line)) {
        char text[1024];
        snprintf(text, sizeof text, "%.*s", (int)strcspn(line.at, "\r\n"), line.at);
        for (char *quote = text; (quote = strchr(quote, '"'));) {
            *quote = '\'';
        }
        sw_cells cells;
        sw_cells_split(&(sw_cursor){text, 1}, self->separator, UINT64_MAX, &cells, NULL);
        rows += cells.width >= self->heading.width && count_numbers(&cells, 0) > 1;
    }
    if (rows > 1) {
        sw_notes_warn(self->notes,
                      "%s:%zu: a quoted cell holds what looks like a row, which is not read; take "
                      "out any ditto marks",
                      self->path, self->line);
    }
}

static sw_status take_row(reader *self, const sw_cells *cells, sw_rows *rows, sw_error *error)
{
    const sw_heading *heading = &self->heading;
    if (!self->has_rows && heading->height[0]) {
        sw_notes_warn(self->notes, "%s:%zu: the column \"%s\" is not read; if it is y, name it so",
                      self->path, self->first_line, heading->height);
    }
    sw_row row = {0};
    SW_TRY((heading->width > 0 ? read_named : read_in_order)(self, cells, &row, error));
    self->has_rows = true;
    const char *label;
    const sw_row_role role =
        sw_totals_take(&self->totals, cells, heading->labels, &row, self->line, &label);
    if (role == SW_ROW_CLAIMS_TOTAL) {
        return sw_fail(
            error, SW_INVALID,
            "\"%s\" looks like a row of totals; delete it, or rename it if it is a place", label);
    }
    if (role == SW_ROW_SUMMARY) {
        sw_notes_warn(self->notes, "%s:%zu: \"%s\" is left out, because it sums up the rows above",
                      self->path, self->line, label);
        return SW_OK;
    }
    if (role == SW_ROW_CLAIMS_MEAN) {
        sw_notes_warn(self->notes, "%s:%zu: \"%s\" is read as a row; delete it if it is an average",
                      self->path, self->line, label);
    }
    return sw_rows_add(rows, &row, error);
}

static sw_status read_record(reader *self, sw_rows *rows, sw_error *error)
{
    sw_cursor start = self->cursor;
    sw_heading *heading = &self->heading;
    const char *text = start.at + strspn(start.at, " \t");
    self->line = start.line;
    if (!self->has_rows && (!heading->width || start.line > self->first_line) &&
        strncmp(text, "# ", 2) != 0) {
        fit_first_row(self, text[0] == '#');
    }
    const bool leading = start.line < self->first_line;
    sw_cells cells;
    sw_error cause; /* which a comment or a title does not have */
    const sw_status split = split_row(&self->cursor, self->separator, heading, &cells, &cause);
    if (self->separator == '\t' && cells.count == 1) { /* blanks may stand for the tabs */
        sw_cells words;
        split_row(&(sw_cursor){start.at, 1}, ' ', heading, &words, NULL);
        align(heading, &words);
        cells = is_whole_row(heading, &words) ? words : cells;
    }
    const bool wordy = count_numbers(&cells, heading->labels) < 2;
    if ((wordy || start.line == self->first_line) &&
        sw_heading_read(&start, heading->width ? heading->separator : self->separator, self->kind,
                        heading)) {
        self->cursor = start;
        return check_heading(heading, self->kind, error);
    }
    const bool comment = is_comment(self, text, &cells, split == SW_OK);
    if (comment && !self->has_rows) {
        sw_heading_read(&(sw_cursor){text + strspn(text, "# \t"), 1}, 0, self->kind, &self->noted);
    }
    if (comment ? text[0] == '#' : leading && wordy && heading->width > 0) { /* a title */
        self->cursor = start;
        sw_cursor_skip_line(&self->cursor);
        return SW_OK;
    }
    if (split != SW_OK || comment || cells.count == 0) {
        return split == SW_OK ? SW_OK : sw_fail(error, split, "%s", cause.message);
    }
    if (leading && cells.count == 1 && !strchr("0123456789+-.", cells.text[0][0])) {
        sw_notes_warn(self->notes, "%s:%zu: \"%s\" is left out as a title; start it with #",
                      self->path, self->line, cells.text[0]);
        return SW_OK;
    }
    if (self->cursor.line > start.line + 1) {
        check_quoted_lines(self, start);
    }
    return take_row(self, &cells, rows, error);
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
    if (self->totals.sum_line) {
        sw_notes_warn(self->notes,
                      "%s:%zu: read as a row, but it is the sum of those above; delete it if it is "
                      "their total",
                      self->path, self->totals.sum_line);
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
