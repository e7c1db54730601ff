#include "import/points/points.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "content/file.h"
#include "import/encoding.h"
#include "kernel/array.h"
#include "kernel/bounds.h"
#include "kernel/error.h"

enum { MAX_FILE = 1 << 30, MAX_CELLS = 64, CELL_SIZE = 64, NO_COLUMN = -1 };

typedef struct cells {
    char text[MAX_CELLS][CELL_SIZE];
    size_t count; /* without the empty ones at the end */
} cells;

typedef struct table {
    sw_row_kind kind;
    size_t line;
    int columns[3]; /* of x, y and z, if a heading named them */
    bool has_data;
    /* Lines that show how the file writes decimals, and the first value that could mean either. */
    size_t point_line, comma_line, unsure_line;
    char unsure[CELL_SIZE];
} table;

/* The separator is the rarest one that the line has outside quotes; 0 stands for blanks. */
static char separator_of(const char *line)
{
    for (const char *candidate = ";\t|,"; *candidate; candidate++) {
        bool quoted = false;
        for (const char *at = line; *at; at++) {
            quoted ^= *at == '"';
            const bool pads_a_comma = *at == '\t' && at > line && at[-1] == ',';
            if (!quoted && *at == *candidate && !pads_a_comma) {
                return *candidate;
            }
        }
    }
    return 0;
}

/* Copies one cell without its quotes and padding, and returns where it ended. */
static const char *take_cell(const char *at, char separator, char cell[CELL_SIZE])
{
    size_t length = 0;
    for (bool quoted = false; *at; at++) {
        const bool blank = *at == ' ' || *at == '\t';
        if (!quoted && (separator ? *at == separator : blank && length > 0)) {
            break;
        }
        quoted ^= *at == '"';
        if (*at != '"' && (length > 0 || !blank) && length < CELL_SIZE - 1) {
            cell[length++] = *at;
        }
    }
    if (length == CELL_SIZE - 1) {
        cell[length - 1] = '~'; /* what was cut off must not pass for a number */
    }
    while (length > 0 && isspace((unsigned char)cell[length - 1])) {
        length--;
    }
    cell[length] = '\0';
    return at;
}

static sw_status split(const char *line, cells *out, sw_error *error)
{
    const char separator = separator_of(line);
    out->count = 0;
    for (size_t i = 0; *line; i++) {
        if (i == MAX_CELLS) {
            return sw_fail(error, SW_LIMIT, "more than the limit of %d columns", MAX_CELLS);
        }
        line = take_cell(line, separator, out->text[i]);
        line += *line != '\0';
        out->count = out->text[i][0] ? i + 1 : out->count;
    }
    return SW_OK;
}

/* 0, 1 or 2 for a heading such as "x", "Y" or "z (m)"; otherwise NO_COLUMN. */
static int axis_of(const char *cell)
{
    const int letter = tolower((unsigned char)cell[0]);
    const bool alone = letter != 0 && !isalnum((unsigned char)cell[1]);
    return letter >= 'x' && letter <= 'z' && alone ? letter - 'x' : NO_COLUMN;
}

/* Takes the columns from a line of words, if it names x and one more axis. */
static sw_status read_heading(table *t, const cells *line, bool *is_heading, sw_error *error)
{
    int columns[3] = {NO_COLUMN, NO_COLUMN, NO_COLUMN};
    for (size_t i = line->count; i-- > 0;) {
        if (axis_of(line->text[i]) != NO_COLUMN) {
            columns[axis_of(line->text[i])] = (int)i;
        }
    }
    *is_heading = t->kind == SW_ROWS_POINTS && columns[0] != NO_COLUMN &&
                  (columns[1] != NO_COLUMN || columns[2] != NO_COLUMN);
    if (!*is_heading) {
        return SW_OK;
    }
    memcpy(t->columns, columns, sizeof columns);
    return columns[2] != NO_COLUMN
               ? SW_OK
               : sw_fail(error, SW_INVALID, "the heading has no z; y is up, so a column is x,z");
}

/* A spreadsheet's error values, such as #N/A and #DIV/0!, also start with '#'. */
static bool is_comment(const char *text)
{
    if (text[0] != '#') {
        return false;
    }
    const size_t length = strspn(text, "#/!?0ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return length < 3 || !text[length] || !strchr(",;|\t ", text[length]) ||
           !(strchr("!?", text[length - 1]) || strncmp(text, "#N/A", 4) == 0 ||
             (text[length - 1] == '#' && text[length] != ' '));
}

/* A title or a heading has no cell that even starts like a number. */
static bool is_words(const cells *line)
{
    for (size_t i = 0; i < line->count; i++) {
        const char *end;
        const double value = sw_text_number(line->text[i], &end);
        if (end != line->text[i] && (isfinite(value) || !*end)) {
            return false;
        }
    }
    return true;
}

/* Whether the mark at `mark` could separate thousands, as in 1,250. */
static bool could_group(const char *text, const char *mark)
{
    const char *first = text + (text[0] == '-' || text[0] == '+');
    return first[0] != '0' && mark > first && mark - first <= 3 && strlen(mark) == 4;
}

static sw_status read_number(table *t, const char *cell, double *value, sw_error *error)
{
    char text[CELL_SIZE];
    const bool typeset_minus = strncmp(cell, "\xE2\x88\x92", 3) == 0;
    snprintf(text, sizeof text, "%s%s", typeset_minus ? "-" : "", cell + (typeset_minus ? 3 : 0));
    char *comma = strchr(text, ',');
    if (comma && !could_group(text, comma)) {
        t->comma_line = t->line;
    } else if (comma && !t->unsure_line) {
        t->unsure_line = t->line;
        memcpy(t->unsure, text, sizeof text);
    } else if (strchr(text, '.')) {
        t->point_line = t->line;
    }
    if (comma) {
        *comma = '.';
    }
    const char *end;
    *value = sw_text_number(text, &end);
    if (end == text || *end || !isfinite(*value)) {
        return sw_fail(error, SW_INVALID, "\"%s\" is not a plain number", cell);
    }
    if (fabs(*value) > SW_MAX_DISTANCE) {
        return sw_fail(error, SW_LIMIT, "%s is beyond the limit of 1,000 km", cell);
    }
    if (t->point_line && t->comma_line) {
        return sw_fail(error, SW_INVALID,
                       "line %zu has a decimal point and line %zu a decimal comma; use one of them",
                       t->point_line, t->comma_line);
    }
    return SW_OK;
}

static sw_status read_named(table *t, const cells *line, sw_row *row, sw_error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        const int column = t->columns[axis];
        if (column != NO_COLUMN && (size_t)column < line->count && line->text[column][0]) {
            SW_TRY(read_number(t, line->text[column], &row->numbers[row->count++], error));
        } else if (axis != 1) {
            return sw_fail(error, SW_INVALID, "no value under the heading %c", 'x' + axis);
        }
    }
    return SW_OK;
}

static sw_status read_in_order(table *t, const cells *line, sw_row *row, sw_error *error)
{
    const size_t count = line->count;
    if (t->kind == SW_ROWS_RAYS ? count != 6 : count < 2 || count > 3) {
        return sw_fail(error, SW_INVALID, "expected %s, found %zu value%s",
                       t->kind == SW_ROWS_RAYS ? "six numbers" : "X,Z or X,Y,Z", count,
                       count == 1 ? "" : "s");
    }
    for (; row->count < count; row->count++) {
        SW_TRY(read_number(t, line->text[row->count], &row->numbers[row->count], error));
    }
    return SW_OK;
}

static sw_status read_line(table *t, const char *text, sw_rows *rows, sw_error *error)
{
    text += strspn(text, " ");
    if (is_comment(text)) {
        return SW_OK;
    }
    cells line;
    SW_TRY(split(text, &line, error));
    if (line.count == 0) {
        return SW_OK;
    }
    if (is_words(&line)) {
        const bool is_title = !t->has_data && t->columns[0] == NO_COLUMN;
        bool is_heading;
        SW_TRY(read_heading(t, &line, &is_heading, error));
        if (is_heading || is_title) {
            return SW_OK;
        }
    }
    t->has_data = true;
    sw_row row = {0};
    SW_TRY(t->columns[0] != NO_COLUMN ? read_named(t, &line, &row, error)
                                      : read_in_order(t, &line, &row, error));
    return sw_rows_add(rows, &row, error);
}

static sw_status read_lines(table *t, char *text, size_t length, sw_rows *rows, sw_error *error)
{
    if (strlen(text) != length) {
        return sw_fail(error, SW_MALFORMED, "this is not text; save it as CSV");
    }
    for (char *line = text; *line; t->line++) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        SW_TRY(read_line(t, line, rows, error));
        line = next;
    }
    if (t->unsure_line && !t->comma_line) {
        t->line = t->unsure_line;
        return sw_fail(error, SW_INVALID,
                       "the comma in \"%s\" could mark decimals or thousands; write numbers with a "
                       "decimal point and no commas",
                       t->unsure);
    }
    t->line = 1;
    return t->has_data ? SW_OK : sw_fail(error, SW_INVALID, "there are no numbers in it");
}

sw_status sw_rows_add(sw_rows *rows, const sw_row *row, sw_error *error)
{
    if (!SW_RESERVE(rows->rows, rows->capacity, rows->count + 1)) {
        return sw_fail_memory(error);
    }
    rows->rows[rows->count++] = *row;
    return SW_OK;
}

sw_status sw_rows_parse(sw_rows *rows, sw_row_kind kind, const uint8_t *bytes, size_t size,
                        const char *path, sw_error *error)
{
    table t = {.kind = kind, .line = 1, .columns = {NO_COLUMN, NO_COLUMN, NO_COLUMN}};
    char *text;
    sw_status status = sw_text_decode(bytes, size, &text, &size, NULL, error);
    if (status == SW_OK) {
        status = read_lines(&t, text, size, rows, error);
        free(text);
    }
    if (status != SW_OK) {
        sw_error_locate(error, "%s:%zu", path, t.line);
    }
    return status;
}

sw_status sw_rows_read(sw_rows *rows, sw_row_kind kind, const char *path, sw_error *error)
{
    const bool piped = strcmp(path, "-") == 0;
    uint8_t *bytes;
    size_t size;
    SW_TRY(piped ? sw_stream_read(stdin, MAX_FILE, &bytes, &size, error)
                 : sw_file_read(path, MAX_FILE, &bytes, &size, error));
    const sw_status status = sw_rows_parse(rows, kind, bytes, size, piped ? "stdin" : path, error);
    free(bytes);
    return status;
}
