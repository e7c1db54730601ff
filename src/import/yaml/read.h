/* Filling a struct from a world file, as its schema says. */
#ifndef SW_IMPORT_YAML_READ_H
#define SW_IMPORT_YAML_READ_H

#include "content/schema.h"
#include "import/yaml/where.h"

/* `other_keys` (NULL, or ending with NULL) may also stand in the mapping; the caller reads them. */
sw_status sw_yaml_read(const sw_where *where, const sw_schema *schema,
                       const char *const *other_keys, void *value);

sw_status sw_yaml_read_name(const sw_where *where, char name[SW_NAME_SIZE]);

/* Fails where two items of a list have one `name`. */
sw_status sw_yaml_check_unique(const sw_where *list);

/* Any finite number. */
sw_status sw_yaml_read_number(const sw_where *where, double *value);

#endif
