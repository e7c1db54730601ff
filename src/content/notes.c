#include "content/notes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/array.h"
#include "kernel/assert.h"
#include "kernel/text.h"

void sw_notes_place(sw_notes *notes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notes->place, sizeof notes->place, format, arguments);
    va_end(arguments);
}

void sw_notes_warn(sw_notes *notes, const char *format, ...)
{
    char text[sizeof(sw_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    char *warning;
    if (SW_RESERVE(notes->warnings, notes->capacity, notes->count + 1) &&
        asprintf(&warning, "%s%s%s", notes->place, notes->place[0] ? ": " : "", text) >= 0) {
        sw_text_mend(warning);
        notes->warnings[notes->count++] = warning;
    }
}

void sw_notes_drop(sw_notes *notes, size_t first, size_t end)
{
    SW_ASSERT(first <= end && end <= notes->count);
    for (size_t i = first; i < end; i++) {
        free(notes->warnings[i]);
    }
    if (end < notes->count) {
        memmove(&notes->warnings[first], &notes->warnings[end],
                (notes->count - end) * sizeof *notes->warnings);
    }
    notes->count -= end - first;
}

void sw_notes_free(sw_notes *notes)
{
    for (size_t i = 0; i < notes->count; i++) {
        free(notes->warnings[i]);
    }
    free(notes->warnings);
    *notes = (sw_notes){0};
}
