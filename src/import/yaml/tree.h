/* A YAML document as a tree that remembers places. Aliases and merge keys are resolved; duplicate
 * keys, and documents past the limits on depth and expanded size, are refused. */
#ifndef SW_IMPORT_YAML_TREE_H
#define SW_IMPORT_YAML_TREE_H

#include <seaway/base.h>

#include "content/arena.h"

typedef enum sw_node_kind {
    SW_NODE_NULL,
    SW_NODE_PLAIN,  /* a scalar that may be a number */
    SW_NODE_QUOTED, /* a scalar that is text */
    SW_NODE_LIST,
    SW_NODE_MAP /* children are key, value, key, value, sorted by key */
} sw_node_kind;

typedef struct sw_node {
    union {
        const char *text;
        const struct sw_node *children;
    };
    uint32_t count; /* of a list's items or a map's pairs */
    uint32_t line, column;
    uint32_t weight; /* its size with every alias written out */
    uint8_t height;  /* levels of nesting within it */
    uint8_t kind;    /* sw_node_kind */
} sw_node;

/* `text` is UTF-8. Errors start with "line:column: ". */
sw_status sw_tree_parse(const char *text, size_t size, sw_arena *arena, sw_node *root,
                        sw_error *error);

static inline bool sw_node_is_scalar(const sw_node *node)
{
    return node->kind < SW_NODE_LIST;
}

/* The value under a key, or NULL if it is absent or `map` is no map. */
const sw_node *sw_node_find(const sw_node *map, const char *key);

#endif
