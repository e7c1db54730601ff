/* Printing a result that is held as JSON, for scripts or for people. */
#ifndef SW_CLI_RESULT_H
#define SW_CLI_RESULT_H

#include <jansson.h>
#include <stdbool.h>

/* `result` is an object, or an array of objects with the same keys. */
void cli_print_result(json_t *result, bool json);

#endif
