#include "kernel/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "kernel/text.h"

void sw_error_set(sw_error *error, sw_status status, const char *format, ...)
{
    if (!error) {
        return;
    }
    char message[sizeof error->message]; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    sw_text_mend(message);
    error->status = status;
    memcpy(error->message, message, strlen(message) + 1);
}

sw_status sw_locate(sw_status status, sw_error *error, const char *format, ...)
{
    if (status == SW_OK || !error) {
        return status;
    }
    char place[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    sw_error_set(error, error->status, "%s: %s", place, error->message);
    return status;
}

typedef struct status_text {
    const char *name, *description;
} status_text;

static status_text text_of(sw_status status)
{
#define STATUS_TEXT(constant, number, name, description) [constant] = {name, description},
    static const status_text texts[] = {SW_STATUS_MAP(STATUS_TEXT)};
    return (size_t)status < SW_COUNT(texts) ? texts[status]
                                            : (status_text){"unknown", "unknown status"};
}

const char *sw_status_name(sw_status status)
{
    return text_of(status).name;
}

const char *sw_status_description(sw_status status)
{
    return text_of(status).description;
}
