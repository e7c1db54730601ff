#include "server/core/logger.h"

#include "sim/support/clock.h"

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
