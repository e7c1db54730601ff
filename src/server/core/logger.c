#include "server/core/logger.h"

#include <stdarg.h>
#include <stdio.h>

#include "kernel/text.h"
#include "sim/support/clock.h"

void sw_logger_write(const sw_logger *logger, sw_log_level level, const char *event,
                     const char *format, ...)
{
    if (!logger->def->log) {
        return;
    }
    char text[sizeof(sw_error) + 128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sw_text_mend(text);
    logger->def->log(logger->def->user, level, event, text);
}

void sw_logger_count_refusal(sw_logger *logger, uint64_t now_ns, const sw_address *from,
                             sw_status status, const char *why)
{
    const size_t reason = (size_t)status % SW_STATUS_LIMIT;
    logger->refusals[reason]++;
    if (now_ns >= logger->next_log_ns[reason]) {
        logger->next_log_ns[reason] = now_ns + SW_SECOND_NS;
        sw_logger_write(logger, SW_LOG_WARNING, "client_refused", "refused %s: %s: %s",
                        from ? sw_address_format(from).text : "a sender", sw_status_name(status),
                        why);
    }
}
