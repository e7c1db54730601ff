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

typedef struct sw_token {
    const char *text;
    size_t size;
} sw_token;

/* Borrows `bytes` until sw_scanner_close. */
sw_scanner sw_scanner_open(const uint8_t *bytes, size_t size);
void sw_scanner_close(sw_scanner *scanner);

/* The line's next word; empty at its end. */
sw_token sw_scan_word(sw_scanner *scanner);

/* The next word on any line; empty at the end of the text. */
sw_token sw_scan_next_word(sw_scanner *scanner);

/* Moves to the next line; false if there is none. */
bool sw_scan_line(sw_scanner *scanner);

/* Fails with "line 3: expected WANTED, not WORD". */
sw_status sw_scan_refuse(const sw_scanner *scanner, sw_token word, const char *wanted,
                         sw_error *error);

/* Ignores the token's case; `word` is in lower case. */
bool sw_token_is(sw_token token, const char *word);

bool sw_token_integer(sw_token token, int64_t *value);

/* A finite number with a decimal point or comma. Unlike strtod, it ignores the locale. */
bool sw_token_number(sw_token token, double *value);

#endif
