/* The warnings that reading a world, a point file or a recording gives. */
#ifndef SW_CONTENT_NOTES_H
#define SW_CONTENT_NOTES_H

#include "kernel/error.h"
#include "kernel/list.h"

/* Starts zeroed. Each warning starts with the `place` as it then is. */
typedef struct sw_notes {
    char place[512];
    SW_LIST_OF(char *) warnings;
} sw_notes;

void sw_notes_warn(sw_notes *notes, const char *format, ...) SW_PRINTF(2, 3);

/* Takes back the warnings from `first` up to `end`. */
void sw_notes_drop(sw_notes *notes, size_t first, size_t end);

void sw_notes_free(sw_notes *notes);

#endif
