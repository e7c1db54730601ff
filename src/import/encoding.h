/* Text as editors and spreadsheets save it. */
#ifndef SW_IMPORT_ENCODING_H
#define SW_IMPORT_ENCODING_H

#include <seaway/base.h>

/* Converts UTF-8 or UTF-16, with or without a byte-order mark, to plain UTF-8. Anything else is
 * taken for Windows-1252, and `guessed` (which may be NULL) says so. `text` gets one zero byte past
 * `length`, and the caller frees it. */
sw_status sw_text_decode(const uint8_t *bytes, size_t size, char **text, size_t *length,
                         bool *guessed, sw_error *error);

/* JSON escapes a character past U+FFFF as a pair, which YAML refuses. If the text is a JSON object,
 * rewrites each pair as YAML's one escape. Returns the new length. */
size_t sw_text_join_surrogates(char *text, size_t length);

/* Reads a decimal number, whatever the process's locale, and sets `end` as strtod does. */
double sw_text_number(const char *text, const char **end);

#endif
