/* A node of a world file together with the way to it, for messages that say where. What fails
 * here, or in reading a node, sets that node's `error`. */
#ifndef SW_IMPORT_YAML_WHERE_H
#define SW_IMPORT_YAML_WHERE_H

#include "import/yaml/tree.h"
#include "kernel/error.h"
#include "kernel/text.h"

typedef struct sw_where {
    const char *file;
    sw_arena *arena; /* for what is read from it */
    sw_error *error; /* never NULL */
    const sw_node *node;
    const struct sw_where *parent; /* which must outlive this */
    const char *key;               /* NULL for an item of a list */
    uint32_t index;
    const struct sw_schema *schema; /* by which this mapping is being read, or NULL */
} sw_where;

/* An absent key, or one with no value, gives a null node. */
sw_where sw_where_key(const sw_where *map, const char *key);

/* An item of a list, or the value of a map's pair. */
sw_where sw_where_item(const sw_where *collection, uint32_t index);

/* The key itself, rather than its value, for an item of a map. */
sw_where sw_where_key_itself(const sw_where *map, uint32_t index);

/* "file:line:column: models.crate.density" */
void sw_where_describe(const sw_where *where, char *text, size_t size);

/* Puts the place in front of a failure's message, and returns `status`. A message that starts with
 * keys, as in "path[2].width: ...", is placed at those keys. */
sw_status sw_where_blame(const sw_where *where, sw_status status);

#define sw_fail_at(where, status, ...)                                                             \
    (sw_error_set((where)->error, (status), __VA_ARGS__), sw_where_blame((where), (status)),       \
     (sw_status)(status))

/* The same for a word that names nothing, with the suggestion after the message. */
#define sw_fail_unknown(where, suggestion, ...)                                                    \
    sw_where_blame((where), sw_fail_near((suggestion), (where)->error, SW_INVALID, __VA_ARGS__))

/* Fails unless the node is of this kind, a list or a map, or is null. */
sw_status sw_where_expect(const sw_where *where, sw_node_kind kind);

/* Fails unless the node is a list of at most `limit` items, or is null. */
sw_status sw_where_list(const sw_where *where, uint32_t limit);

/* Fails with "expected `wanted`, found ...". */
sw_status sw_where_unexpected(const sw_where *where, const char *wanted);

#endif
