/* Filling a struct from a world file, as its schema says. */
#ifndef SW_IMPORT_YAML_READ_H
#define SW_IMPORT_YAML_READ_H

#include "content/schema.h"
#include "import/yaml/where.h"

/* `other_keys` (NULL, or ending with NULL) may also stand in the mapping; the caller reads them. */
sw_status sw_yaml_read(const sw_where *where, const sw_schema *schema,
                       const char *const *other_keys, sw_arena *arena, void *value,
                       sw_error *error);

sw_status sw_yaml_read_name(const sw_where *where, char name[SW_NAME_SIZE], sw_error *error);

/* Fails where two items of a list have one `name`. */
sw_status sw_yaml_check_unique(const sw_where *list, sw_arena *arena, sw_error *error);

/* Any finite number. */
sw_status sw_yaml_read_number(const sw_where *where, double *value, sw_error *error);

#endif
