#include "content/notes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/assert.h"
#include "kernel/text.h"

void sw_notes_warn(sw_notes *notes, const char *format, ...)
{
    char text[sizeof(sw_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    char *warning;
    if (SW_LIST_ROOM(notes->warnings, 1) &&
        asprintf(&warning, "%s%s%s", notes->place, notes->place[0] ? ": " : "", text) >= 0) {
        sw_text_mend(warning);
        notes->warnings.at[notes->warnings.count++] = warning;
    }
}

void sw_notes_drop(sw_notes *notes, size_t first, size_t end)
{
    SW_ASSERT(first <= end && end <= notes->warnings.count);
    for (size_t i = first; i < end; i++) {
        free(notes->warnings.at[i]);
    }
    if (end < notes->warnings.count) {
        memmove(&notes->warnings.at[first], &notes->warnings.at[end],
                (notes->warnings.count - end) * sizeof *notes->warnings.at);
    }
    notes->warnings.count -= end - first;
}

void sw_notes_free(sw_notes *notes)
{
    sw_notes_drop(notes, 0, notes->warnings.count);
    free(notes->warnings.at);
    *notes = (sw_notes){0};
}
