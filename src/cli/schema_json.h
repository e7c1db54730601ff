/* Structs as JSON, by their schemas. */
#ifndef SW_CLI_SCHEMA_JSON_H
#define SW_CLI_SCHEMA_JSON_H

#include <jansson.h>
#include <seaway/command.h>

#include "kernel/tables/schema.h"

/* Adds a key to `object` for each field that counts and is not hidden, and returns `object`. */
json_t *cli_json_add(json_t *object, const sw_schema *schema, const void *value);

/* Adds the detail's channels, throttles, sails and angles, each only if it has any. */
void cli_json_add_gear(json_t *object, const sw_body_detail *detail);

json_t *cli_json_command(const sw_command *command);

#endif
