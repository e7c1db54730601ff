/* Users' text: names and messages are UTF-8 without control characters, so that they are safe in
 * logs, tables and JSON. */
#ifndef SW_KERNEL_TEXT_H
#define SW_KERNEL_TEXT_H

#include <seaway/base.h>

/* Replaces each byte that is a control character or is not UTF-8 with '?'. */
void sw_text_mend(char *text);

/* Checks that a name is terminated within SW_NAME_SIZE bytes and needs no mending. */
sw_status sw_name_check(const char *name, sw_error *error);

/* Checks `name`, then copies it and zeroes the rest of `out`. */
sw_status sw_name_copy(char out[SW_NAME_SIZE], const char *name, sw_error *error);

/* Finds the known word most like a misspelt one: offer each candidate, then read `best`. */
typedef struct sw_suggestion {
    const char *word;
    const char *best; /* NULL while none is close */
    size_t distance;
} sw_suggestion;

void sw_suggestion_offer(sw_suggestion *suggestion, const char *candidate);

#endif
