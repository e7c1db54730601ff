#include "import/points/cells.h"

#include <csv.h>
#include <string.h>

#include "kernel/error.h"

typedef struct splitter {
    struct csv_parser parser;
    sw_cells *cells;
    bool by_blanks, ended, too_wide;
} splitter;

void sw_cursor_skip_line(sw_cursor *cursor)
{
    const char *end = cursor->at + strcspn(cursor->at, "\r\n");
    cursor->at = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    cursor->line++;
}

/* `text` is NULL for an empty cell with no quotes. */
static void take_cell(void *text, size_t length, void *user)
{
    splitter *self = user;
    sw_cells *cells = self->cells;
    if (!text && (self->by_blanks || cells->width == SW_MAX_CELLS)) {
        return;
    }
    if (cells->width == SW_MAX_CELLS) {
        self->too_wide = true;
        return;
    }
    const char *from = text ? text : "";
    for (; length > 0 && from[0] == ' '; length--) {
        from++;
    }
    while (length > 0 && from[length - 1] == ' ') {
        length--;
    }
    char *cell = cells->text[cells->width++];
    const size_t kept = length < SW_CELL_SIZE ? length : SW_CELL_SIZE - 1;
    memcpy(cell, from, kept);
    cell[kept] = '\0';
    if (kept < length) {
        cell[kept - 1] = '~'; /* what was cut off must not pass for a number */
    }
    cells->count = length > 0 ? cells->width : cells->count;
}

static void end_record(int terminator, void *user)
{
    (void)terminator;
    ((splitter *)user)->ended = true;
}

static void feed(splitter *self, const char *text, size_t length)
{
    csv_parse(&self->parser, text, length, take_cell, end_record, self);
}

/* The length of a spreadsheet's error value, such as #N/A, #DIV/0! or ####, or 0. */
static size_t error_value_length(const char *text, bool starts_line)
{
    const size_t length = strspn(text, "#/!?0ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    const char last = text[length - 1], next = text[length];
    const bool is_cell =
        strchr("\r\n", next) ? !starts_line : strchr(",;|\t", next) || (next == ' ' && last != '#');
    const bool is_error = strchr("!?#", last) || strncmp(text, "#N/A", 4) == 0;
    return length >= 3 && is_cell && is_error ? length : 0;
}

/* libcsv knows no comments and takes one separator, so it is fed up to each `#`, tab or line end.
 */
static void feed_piece(splitter *self, sw_cursor *cursor, uint64_t labels)
{
    const size_t length = strcspn(cursor->at, self->by_blanks ? "\r\n#\t" : "\r\n#");
    feed(self, cursor->at, length);
    const char *stop = cursor->at += length;
    const size_t column = self->cells->width;
    size_t kept = *stop == '\t';
    if (*stop == '#') {
        const bool in_label = column < SW_MAX_CELLS && (labels >> column & 1);
        kept = in_label ? 1 : error_value_length(stop, column == 0);
    }
    if (kept > 0) {
        feed(self, *stop == '\t' ? " " : stop, kept);
        cursor->at += kept;
        return;
    }
    sw_cursor_skip_line(cursor);
    if (*stop == '\r' || *stop == '\n') {
        feed(self, "\n", 1);
    } else if (csv_error(&self->parser) == CSV_SUCCESS) {
        self->ended = csv_fini(&self->parser, take_cell, end_record, self) == 0;
    }
}

sw_status sw_cells_split(sw_cursor *cursor, char separator, uint64_t labels, sw_cells *cells,
                         sw_error *error)
{
    splitter self = {.cells = cells, .by_blanks = separator == ' '};
    cells->width = cells->count = 0;
    csv_init(&self.parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&self.parser, (unsigned char)separator);
    while (!self.ended && csv_error(&self.parser) == CSV_SUCCESS) {
        feed_piece(&self, cursor, labels);
    }
    const int fault = csv_error(&self.parser);
    csv_free(&self.parser);
    if (fault == CSV_EPARSE) {
        return sw_fail(
            error, SW_MALFORMED,
            "a quote is not closed, or stands within a cell; put quotes around the whole "
            "cell, and double those in it");
    }
    if (self.too_wide) {
        return sw_fail(error, SW_LIMIT, "more than the limit of %d columns", SW_MAX_CELLS);
    }
    return fault == CSV_SUCCESS ? SW_OK : sw_fail_memory(error);
}
