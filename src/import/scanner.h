/* Words and numbers in the text formats of meshes and heightmaps, however they were saved: with a
 * byte order mark, as UTF-16, with any line ending, `#` comments and `\` continuations. */
#ifndef SW_IMPORT_SCANNER_H
#define SW_IMPORT_SCANNER_H

#include "kernel/error.h"

typedef struct sw_scanner {
    const char *at, *end;
    size_t line;   /* from 1 */
    char *decoded; /* the text, where the file was UTF-16 */
} sw_scanner;

typedef struct sw_word {
    const char *text;
    size_t size;
} sw_word;

/* Borrows `bytes` until sw_scanner_close. */
sw_scanner sw_scanner_open(const uint8_t *bytes, size_t size);
void sw_scanner_close(sw_scanner *scanner);

/* The line's next word; empty at its end. */
sw_word sw_scan_word(sw_scanner *scanner);

/* The next word on any line; empty at the end of the text. */
sw_word sw_scan_next_word(sw_scanner *scanner);

/* Moves to the next line; false if there is none. */
bool sw_scan_line(sw_scanner *scanner);

/* Fails with "line 3: expected WANTED, not WORD". */
sw_status sw_scan_refuse(const sw_scanner *scanner, sw_word word, const char *wanted,
                         sw_error *error);

/* Compares with text in lower case, whatever the word's case and the locale. */
bool sw_word_is(sw_word word, const char *lower);

bool sw_word_integer(sw_word word, int64_t *value);

/* A finite number with a decimal point or comma. Unlike strtod, it ignores the locale. */
bool sw_word_number(sw_word word, double *value);

#endif
