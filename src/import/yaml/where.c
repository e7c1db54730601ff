#include "import/yaml/where.h"
#include "kernel/assert.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const sw_node absent = {.text = "", .kind = SW_NODE_NULL};

static sw_where child_of(const sw_where *parent, const sw_node *node, const char *key,
                         uint32_t index)
{
    return (sw_where){parent->file, parent->arena, parent->error, node, parent, key, index, NULL};
}

sw_where sw_where_key(const sw_where *map, const char *key)
{
    const sw_node *value = sw_node_find(map->node, key);
    return child_of(map, value ? value : &absent, key, 0);
}

sw_where sw_where_item(const sw_where *collection, uint32_t index)
{
    const sw_node *node = collection->node;
    SW_ASSERT(!sw_node_is_scalar(node) && index < node->count);
    if (node->kind == SW_NODE_LIST) {
        return child_of(collection, &node->children[index], NULL, index);
    }
    const sw_node *pair = &node->children[2 * (size_t)index];
    return child_of(collection, pair + 1, pair->text, index);
}

sw_where sw_where_key_itself(const sw_where *map, uint32_t index)
{
    SW_ASSERT(map->node->kind == SW_NODE_MAP);
    sw_where key = sw_where_item(map, index);
    key.node--;
    return key;
}

static void append_path(const sw_where *where, char *text, size_t size)
{
    if (!where->parent) {
        return;
    }
    append_path(where->parent, text, size);
    const size_t used = strlen(text);
    if (where->key) {
        snprintf(text + used, size - used, "%s%.80s", where->parent->parent ? "." : ": ",
                 where->key);
    } else {
        snprintf(text + used, size - used, "[%u]", where->index);
    }
}

void sw_where_describe(const sw_where *where, char *text, size_t size)
{
    const sw_where *placed = where;
    while (placed->node == &absent && placed->parent) {
        placed = placed->parent;
    }
    snprintf(text, size, "%s:%u:%u", where->file, placed->node->line, placed->node->column);
    append_path(where, text, size);
}

/* Follows one key or index at the start of `message`; returns what is left, or NULL. */
static const char *follow(const sw_where *where, const char *message, sw_where *next)
{
    const sw_node *node = where->node;
    if (node->kind == SW_NODE_LIST && message[0] == '[') {
        char *end;
        const unsigned long index = strtoul(message + 1, &end, 10);
        if (*end == ']' && index < node->count) {
            *next = sw_where_item(where, (uint32_t)index);
            return end + 1;
        }
    }
    message += message[0] == '.';
    const size_t length = strcspn(message, ".[: ");
    const bool ends_as_key = message[length] != ' ' && message[length] != '\0';
    for (uint32_t i = 0; node->kind == SW_NODE_MAP && ends_as_key && i < node->count; i++) {
        *next = sw_where_item(where, i);
        if (strncmp(next->key, message, length) == 0 && next->key[length] == '\0') {
            return message + length;
        }
    }
    return NULL;
}

static void blame(const sw_where *where, const char *message)
{
    sw_where next;
    const char *rest = follow(where, message, &next);
    if (rest) {
        blame(&next, strncmp(rest, ": ", 2) == 0 ? rest + 2 : rest);
        return;
    }
    sw_error *error = where->error;
    char place[sizeof error->message];
    sw_where_describe(where, place, sizeof place);
    const bool continues_path = message[0] == '.' || message[0] == '[';
    sw_error_set(error, error->status, "%s%s%s", place, continues_path ? "" : ": ", message);
}

sw_status sw_where_blame(const sw_where *where, sw_status status)
{
    if (status != SW_OK) {
        blame(where, where->error->message);
    }
    return status;
}

sw_status sw_where_unexpected(const sw_where *where, const char *wanted)
{
    const sw_node *node = where->node;
    switch (node->kind) {
    case SW_NODE_NULL:
        return sw_fail_at(where, SW_INVALID, "expected %s, found nothing", wanted);
    case SW_NODE_LIST:
        return sw_fail_at(where, SW_INVALID, "expected %s, found a list of %u", wanted,
                          node->count);
    case SW_NODE_MAP:
        return sw_fail_at(where, SW_INVALID, "expected %s, found a mapping", wanted);
    default:
        return sw_fail_at(where, SW_INVALID, "expected %s, found %s\"%.60s\"", wanted,
                          node->kind == SW_NODE_QUOTED ? "the quoted text " : "", node->text);
    }
}

sw_status sw_where_expect(const sw_where *where, sw_node_kind kind)
{
    if (where->node->kind == kind || where->node->kind == SW_NODE_NULL) {
        return SW_OK;
    }
    return sw_where_unexpected(where, kind == SW_NODE_MAP ? "a mapping" : "a list");
}

sw_status sw_where_list(const sw_where *where, uint32_t limit)
{
    SW_TRY(sw_where_expect(where, SW_NODE_LIST));
    if (where->node->count > limit) {
        return sw_fail_at(where, SW_LIMIT, "has %u items, more than the limit of %u",
                          where->node->count, limit);
    }
    return SW_OK;
}
