#include "import/points/cells.h"

#include <csv.h>
#include <string.h>

#include "kernel/error.h"

enum { OPTIONS = CSV_STRICT_FINI | CSV_REPALL_NL | CSV_EMPTY_IS_NULL };

typedef struct splitter {
    struct csv_parser parser;
    sw_cells *cells;
    bool by_blanks, in_quotes, ended, too_wide;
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
    cells->filled |= (uint64_t)(length > 0) << cells->width;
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

/* A quote within a cell that has none around it is text, such as an inch mark. */
static void feed(splitter *self, const char *text, size_t length)
{
    csv_set_opts(&self->parser, OPTIONS | (self->parser.quoted ? CSV_STRICT : 0));
    csv_parse(&self->parser, text, length, take_cell, end_record, self);
}

/* Whether a `#` after the first cell starts an error value in any language, such as #N/A, #NV or
 * ####: a cell in capitals. After a blank, where comments are usual, it needs punctuation too. */
static bool starts_error_value(const char *text)
{
    const size_t length = strcspn(text, "\r\n\t ,;|123456789abcdefghijklmnopqrstuvwxyz");
    const bool marked = strcspn(text, "/!?") < length;
    return length >= 3 && strchr(marked ? "\r\n\t,;| " : "\r\n\t,;|", text[length]) &&
           (marked || text[-1] != ' ');
}

/* libcsv knows no comments and takes one separator, so it is fed up to each `#`, quote, tab or line
 * end. */
static void feed_piece(splitter *self, sw_cursor *cursor, uint64_t labels)
{
    const size_t length = strcspn(cursor->at, self->by_blanks ? "\r\n#\"\t" : "\r\n#\"");
    feed(self, cursor->at, length);
    const char *stop = cursor->at += length;
    const size_t column = self->cells->width;
    const bool in_text = self->in_quotes || (column < SW_MAX_CELLS && (labels >> column & 1));
    if (*stop == '#' ? in_text || (column > 0 && starts_error_value(stop))
                     : !strchr("\r\n", *stop)) {
        const size_t kept = *stop == '#' ? strspn(stop, "#") : 1;
        feed(self, *stop == '\t' ? " " : stop, kept);
        self->in_quotes ^= *stop == '"' && self->parser.quoted;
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
    cells->filled = cells->width = cells->count = 0;
    csv_init(&self.parser, OPTIONS);
    csv_set_delim(&self.parser, (unsigned char)separator);
    while (!self.ended && csv_error(&self.parser) == CSV_SUCCESS) {
        feed_piece(&self, cursor, labels);
    }
    const int fault = csv_error(&self.parser);
    csv_free(&self.parser);
    if (fault == CSV_EPARSE) {
        return sw_fail(error, SW_MALFORMED,
                       "a quote is not closed, or text follows it; put quotes around the whole "
                       "cell, and double those in it");
    }
    if (self.too_wide) {
        return sw_fail(error, SW_LIMIT, "more than the limit of %d columns", SW_MAX_CELLS);
    }
    return fault == CSV_SUCCESS ? SW_OK : sw_fail_memory(error);
}
