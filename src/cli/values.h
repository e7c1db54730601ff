/* A game's values in what the subcommands print. */
#ifndef SW_CLI_VALUES_H
#define SW_CLI_VALUES_H

#include "cli/output.h"
#include "program/value_json.h"

/* A body's values as an object, or NULL if it has none. `values` may be NULL. */
json_t *cli_json_body_values(const sw_values *values, sw_body_id id);

/* After a tick's body lines: one for the world and one for each player, if it has values. */
void cli_print_holders(const cli_body_lines *lines, uint64_t tick);

/* An array with an object for each value, in order of holder: of all, or `only` of that one. */
json_t *cli_json_value_rows(const sw_values *values, const sw_holder_key *only, uint64_t tick);

#define CLI_VALUE_COLUMNS "tick,holder,id,name,type,value,audience,since"
void cli_print_value_csv(const json_t *rows);

/* Prints JSON within a line, or as a cell of CSV, and releases it. NULL prints nothing. */
void cli_print_inline(json_t *value, bool csv);

#endif
