/* Users' text: names and messages are UTF-8 without control characters, so that they are safe in
 * logs, tables and JSON. */
#ifndef SW_KERNEL_TEXT_H
#define SW_KERNEL_TEXT_H

#include "kernel/error.h"

/* Replaces each byte that is a control character or is not UTF-8 with '?'. */
void sw_text_mend(char *text);

/* Checks that a name is terminated within SW_NAME_SIZE bytes and needs no mending. */
sw_status sw_name_check(const char *name, sw_error *error);

/* Checks `size` bytes that need no terminator. They may also hold tabs and line breaks. */
sw_status sw_text_check(const char *text, size_t size, sw_error *error);

/* Checks `name`, then copies it and zeroes the rest of `out`. */
sw_status sw_name_copy(char out[SW_NAME_SIZE], const char *name, sw_error *error);

/* Finds the known word most like a misspelt one: offer each candidate, then read `best`. */
typedef struct sw_suggestion {
    const char *word;
    const char *best; /* NULL while none is close */
    size_t distance;
} sw_suggestion;

void sw_suggestion_offer(sw_suggestion *suggestion, const char *candidate);

/* Ends the error's message with `; did you mean "best"?`, if there is a best. */
void sw_suggestion_tell(const sw_suggestion *suggestion, sw_error *error);

/* As sw_fail, with the suggestion after the message. */
#define sw_fail_near(suggestion, error, status, ...)                                               \
    (sw_error_set((error), (status), __VA_ARGS__), sw_suggestion_tell((suggestion), (error)),      \
     (sw_status)(status))

#endif
