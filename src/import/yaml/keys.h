/* The keys that a mapping takes, and what to say of any other. */
#ifndef SW_IMPORT_YAML_KEYS_H
#define SW_IMPORT_YAML_KEYS_H

#include "content/schema.h"
#include "import/yaml/where.h"

static inline const char *sw_yaml_key(const sw_field *field)
{
    return field->file_key ? field->file_key : field->key;
}

/* Fails at the first key that is neither in the mapping's schema nor among `other_keys`. */
sw_status sw_yaml_check_keys(const sw_where *map, const char *const *other_keys);

#endif
