/* Filling in an sw_error, which may always be NULL. */
#ifndef SW_KERNEL_ERROR_H
#define SW_KERNEL_ERROR_H

#include <seaway/base.h>

/* To mingw-w64, `printf` means Microsoft's, which has no %zu. Its build names the one in use. */
#ifndef SW_PRINTF_DIALECT
#define SW_PRINTF_DIALECT __printf__
#endif
#define SW_PRINTF(format, first) __attribute__((__format__(SW_PRINTF_DIALECT, format, first)))
#define SW_COUNT(array) (sizeof(array) / sizeof((array)[0]))

void sw_error_set(sw_error *error, sw_status status, const char *format, ...) SW_PRINTF(3, 4);

/* If `status` is a failure, puts "place: " in front of the message. Gives `status`. */
sw_status sw_locate(sw_status status, sw_error *error, const char *format, ...) SW_PRINTF(3, 4);

/* The same, for an error that is known to be set. */
#define sw_error_locate(error, ...) ((void)sw_locate(SW_INVALID, error, __VA_ARGS__))

/* Sets the error and yields `status`. A macro, so that static analysis sees the value; `status`
 * is evaluated twice. */
#define sw_fail(error, status, ...)                                                                \
    (sw_error_set((error), (status), __VA_ARGS__), (sw_status)(status))

#define sw_fail_memory(error) sw_fail((error), SW_NO_MEMORY, "out of memory")

/* Returns from the calling function if `call` fails. */
#define SW_TRY(call)                                                                               \
    do {                                                                                           \
        const sw_status sw_tried = (call);                                                         \
        if (sw_tried != SW_OK) {                                                                   \
            return sw_tried;                                                                       \
        }                                                                                          \
    } while (0)

#endif
