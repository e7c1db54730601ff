#include "program/log_sink.h"

#include <stdarg.h>
#include <stdio.h>

#include "kernel/text.h"

void sw_log_to(const sw_log_sink *sink, sw_log_level level, const char *event, const char *format,
               ...)
{
    if (!sink->write) {
        return;
    }
    char text[sizeof(sw_error) + 512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sw_text_mend(text);
    sink->write(sink->user, level, event, text);
}
