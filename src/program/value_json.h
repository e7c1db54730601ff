/* A game's values as JSON. */
#ifndef SW_PROGRAM_VALUE_JSON_H
#define SW_PROGRAM_VALUE_JSON_H

#include "content/values.h"
#include "program/json.h"

/* A number, a boolean or a string; null for a removal, or for text that is not allowed. */
json_t *sw_json_value(const sw_value *value);

/* An object with each of a holder's values under its name, or NULL if `holder` is. */
json_t *sw_json_values(const sw_value_holder *holder);

#endif
