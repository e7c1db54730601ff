/* The server's lines for its owner's log, and its count of refusals. */
#ifndef SW_SERVER_CORE_LOGGER_H
#define SW_SERVER_CORE_LOGGER_H

#include "server/core/server.h"

typedef struct sw_logger {
    sw_log_sink sink;
    uint64_t refusals[SW_STATUS_LIMIT];    /* by sw_status */
    uint64_t next_log_ns[SW_STATUS_LIMIT]; /* each reason is logged once a second at most */
} sw_logger;

#define sw_logger_write(logger, ...) sw_log_to(&(logger)->sink, __VA_ARGS__)

/* `from` may be NULL. */
void sw_logger_count_refusal(sw_logger *logger, uint64_t now_ns, const sw_address *from,
                             sw_status status, const char *why);

#endif
