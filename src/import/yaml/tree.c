#include "import/yaml/tree.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "content/names.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/list.h"

#define FAIL_AT(b, node, status, ...)                                                              \
    (sw_error_set((b)->error, status, __VA_ARGS__),                                                \
     sw_error_locate((b)->error, "%u:%u", (node)->line, (node)->column), status)

typedef struct anchor {
    sw_node node;
    UT_hash_handle hh; /* by name */
} anchor;

typedef struct builder {
    yaml_parser_t parser;
    const char *source;
    sw_arena *arena;
    char *pool; /* room for the text of scalars */
    size_t pool_left;
    SW_LIST_OF(sw_node) stack; /* the children of the collections that are open */
    anchor *anchors;
    sw_error *error;
} builder;

static sw_node node_at(yaml_mark_t mark)
{
    return (sw_node){.text = "",
                     .line = (uint32_t)mark.line + 1,
                     .column = (uint32_t)mark.column + 1,
                     .weight = 1};
}

static sw_status next_event(builder *b, yaml_event_t *event)
{
    const yaml_parser_t *parser = &b->parser;
    if (yaml_parser_parse(&b->parser, event)) {
        return SW_OK;
    }
    if (parser->error == YAML_MEMORY_ERROR) {
        return sw_fail_memory(b->error);
    }
    sw_node place = node_at(parser->problem_mark);
    for (size_t i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++) {
        place.line += b->source[i] == '\n';
        place.column = b->source[i] == '\n' ? 1 : place.column + 1;
    }
    if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '\t') {
        return FAIL_AT(b, &place, SW_MALFORMED,
                       "syntax error: YAML is indented with spaces, not tabs");
    }
    if (parser->context) {
        return FAIL_AT(b, &place, SW_MALFORMED, "syntax error: %s %s that starts on line %zu",
                       parser->problem, parser->context, parser->context_mark.line + 1);
    }
    return FAIL_AT(b, &place, SW_MALFORMED, "syntax error: %s", parser->problem);
}

static const char *keep_text(builder *b, const unsigned char *text, size_t length)
{
    if (length >= b->pool_left) {
        b->pool_left = length + 4096;
        b->pool = sw_arena_alloc(b->arena, b->pool_left, 1);
    }
    if (!b->pool) {
        b->pool_left = 0;
        return NULL;
    }
    char *kept = memcpy(b->pool, text, length);
    b->pool += length + 1;
    b->pool_left -= length + 1;
    return kept;
}

/* Any other tag would give its value a meaning that is not read. */
static sw_status check_tag(builder *b, const yaml_char_t *tag, const sw_node *node)
{
    static const char *const known[] = {
        "!",           YAML_STR_TAG, YAML_INT_TAG, YAML_FLOAT_TAG,           YAML_BOOL_TAG,
        YAML_NULL_TAG, YAML_SEQ_TAG, YAML_MAP_TAG, "tag:yaml.org,2002:merge"};
    bool is_known = !tag;
    for (size_t i = 0; !is_known && i < SW_COUNT(known); i++) {
        is_known = strcmp((const char *)tag, known[i]) == 0;
    }
    return is_known
               ? SW_OK
               : FAIL_AT(b, node, SW_INVALID,
                         "the tag %s is unknown; take it out, and state the value as it is meant",
                         tag);
}

static sw_status build_scalar(builder *b, const yaml_event_t *event, sw_node *node)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL"};
    const size_t length = event->data.scalar.length;
    node->text = keep_text(b, event->data.scalar.value, length);
    if (!node->text) {
        return sw_fail_memory(b->error);
    }
    if (strlen(node->text) != length) {
        return FAIL_AT(b, node, SW_INVALID, "\"%s\" is followed by a zero byte", node->text);
    }
    node->weight = (uint32_t)length + 1;
    const char *tag = (const char *)event->data.scalar.tag;
    const bool quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    const bool is_text = tag && tag[1] ? strcmp(tag, YAML_STR_TAG) == 0 : quoted;
    node->kind = is_text ? SW_NODE_QUOTED : SW_NODE_PLAIN;
    for (size_t i = 0; node->kind == SW_NODE_PLAIN && i < SW_COUNT(nulls); i++) {
        node->kind = strcmp(node->text, nulls[i]) == 0 ? SW_NODE_NULL : SW_NODE_PLAIN;
    }
    return SW_OK;
}

static sw_status push(builder *b, sw_node node)
{
    return SW_LIST_PUSH(b->stack, node) ? SW_OK : sw_fail_memory(b->error);
}

static int compare_text(const void *a, const void *b)
{
    return strcmp(((const sw_node *)a)->text, ((const sw_node *)b)->text);
}

/* While a map is built, a key's `count` is its rank: the lowest of equal keys wins. */
static int compare_keys(const void *a, const void *b)
{
    const int order = sw_name_compare(((const sw_node *)a)->text, ((const sw_node *)b)->text);
    return order ? order : (int)((const sw_node *)a)->count - (int)((const sw_node *)b)->count;
}

/* Pushes the pairs that a merge key brings: those of one map, or of a list of maps. */
static sw_status push_merged(builder *b, sw_node value)
{
    const bool several = value.kind == SW_NODE_LIST;
    for (size_t i = 0; i < (several ? value.count : 1); i++) {
        const sw_node *map = several ? &value.children[i] : &value;
        if (map->kind != SW_NODE_MAP) {
            return FAIL_AT(b, map, SW_INVALID, "only a mapping can be merged with <<");
        }
        for (size_t j = 0; j < 2 * (size_t)map->count; j++) {
            SW_TRY(push(b, map->children[j]));
        }
    }
    return SW_OK;
}

/* Leaves the pairs from `base` on the stack merged, unique and sorted by their keys' bytes. */
static sw_status finish_map(builder *b, size_t base)
{
    const size_t own = b->stack.count - base;
    for (size_t i = base; i < base + own; i += 2) {
        if (!sw_node_is_scalar(&b->stack.at[i])) {
            return FAIL_AT(b, &b->stack.at[i], SW_INVALID, "a key must be a plain word");
        }
        if (strcmp(b->stack.at[i].text, "<<") == 0) {
            SW_TRY(push_merged(b, b->stack.at[i + 1]));
        }
    }
    sw_node *pairs = b->stack.at + base;
    const size_t all = b->stack.count - base;
    for (size_t i = 0; i < all; i += 2) {
        pairs[i].count = (uint32_t)i;
    }
    qsort(pairs, all / 2, 2 * sizeof *pairs, compare_keys);
    size_t kept = 0;
    sw_node before = {0};
    for (size_t i = 0; i < all; i += 2) {
        const bool repeated = i > 0 && sw_name_compare(before.text, pairs[i].text) == 0;
        if (repeated && pairs[i].count < own) {
            return FAIL_AT(b, &pairs[i], SW_INVALID, "%s: duplicate key; it is also on line %u",
                           pairs[i].text, before.line);
        }
        before = pairs[i];
        if (!repeated && strcmp(pairs[i].text, "<<") != 0) {
            pairs[kept++] = pairs[i];
            pairs[kept++] = pairs[i + 1];
        }
    }
    qsort(pairs, kept / 2, 2 * sizeof *pairs, compare_text);
    b->stack.count = base + kept;
    return SW_OK;
}

static sw_status refuse_depth(builder *b, const sw_node *node)
{
    return FAIL_AT(b, node, SW_LIMIT, "nested deeper than the limit of %d levels",
                   SW_MAX_WORLD_DEPTH);
}

static sw_status build_next(builder *b, unsigned depth, sw_node *node, bool *ended);

static sw_status build_children(builder *b, sw_node_kind kind, unsigned depth, sw_node *node)
{
    node->kind = (uint8_t)kind;
    if (depth == SW_MAX_WORLD_DEPTH) {
        return refuse_depth(b, node);
    }
    const size_t base = b->stack.count;
    for (;;) {
        sw_node child;
        bool ended;
        SW_TRY(build_next(b, depth + 1, &child, &ended));
        if (ended) {
            break;
        }
        node->height = child.height > node->height ? child.height : node->height;
        node->weight += child.weight;
        if (node->weight > SW_MAX_WORLD_FILE) {
            return FAIL_AT(b, node, SW_LIMIT,
                           "with its aliases written out, this is larger than the limit of %u MB",
                           SW_MAX_WORLD_FILE >> 20);
        }
        SW_TRY(push(b, child));
    }
    node->height++;
    if (b->stack.count == base) {
        return SW_OK;
    }
    if (node->kind == SW_NODE_MAP) {
        SW_TRY(finish_map(b, base));
    }
    const size_t count = b->stack.count - base;
    sw_node *children = sw_arena_alloc(b->arena, count, sizeof *children);
    if (!children) {
        return sw_fail_memory(b->error);
    }
    node->children = memcpy(children, b->stack.at + base, count * sizeof *children);
    node->count = (uint32_t)(node->kind == SW_NODE_MAP ? count / 2 : count);
    b->stack.count = base;
    return SW_OK;
}

static sw_status set_anchor(builder *b, const unsigned char *name, const sw_node *node)
{
    if (!name) {
        return SW_OK;
    }
    const size_t length = strlen((const char *)name);
    anchor *named;
    HASH_FIND(hh, b->anchors, name, length, named);
    if (!named) {
        const char *key = keep_text(b, name, length);
        named = sw_arena_alloc(b->arena, 1, sizeof *named);
        if (!key || !named) {
            return sw_fail_memory(b->error);
        }
        HASH_ADD_KEYPTR(hh, b->anchors, key, length, named);
    }
    named->node = *node;
    return named->hh.tbl ? SW_OK : sw_fail_memory(b->error);
}

static sw_status build_alias(builder *b, const char *name, unsigned depth, sw_node *node)
{
    const anchor *found;
    HASH_FIND_STR(b->anchors, name, found);
    if (!found) {
        return FAIL_AT(b, node, SW_INVALID, "no anchor &%s ends before this alias", name);
    }
    if (depth + found->node.height > SW_MAX_WORLD_DEPTH) {
        return refuse_depth(b, node);
    }
    *node = found->node;
    return SW_OK;
}

static sw_status build_from(builder *b, const yaml_event_t *event, unsigned depth, sw_node *node)
{
    if (event->type == YAML_ALIAS_EVENT) {
        return build_alias(b, (const char *)event->data.alias.anchor, depth, node);
    }
    const bool list = event->type == YAML_SEQUENCE_START_EVENT;
    const bool scalar = event->type == YAML_SCALAR_EVENT;
    if (!list && !scalar && event->type != YAML_MAPPING_START_EVENT) {
        return SW_OK; /* the edge of a stream or a document stands as a null */
    }
    /* The data of all three starts with an anchor and a tag. */
    SW_TRY(check_tag(b, event->data.scalar.tag, node));
    SW_TRY(scalar ? build_scalar(b, event, node)
                  : build_children(b, list ? SW_NODE_LIST : SW_NODE_MAP, depth, node));
    return set_anchor(b, event->data.scalar.anchor, node);
}

static sw_status build_next(builder *b, unsigned depth, sw_node *node, bool *ended)
{
    yaml_event_t event;
    SW_TRY(next_event(b, &event));
    *node = node_at(event.start_mark);
    *ended = event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT ||
             event.type == YAML_STREAM_END_EVENT;
    const sw_status status = build_from(b, &event, depth, node);
    yaml_event_delete(&event);
    return status;
}

static sw_status build_stream(builder *b, sw_node *root)
{
    *root = node_at((yaml_mark_t){0});
    for (bool ended = false; !ended;) {
        sw_node node;
        SW_TRY(build_next(b, 0, &node, &ended));
        if (node.kind != SW_NODE_NULL && root->kind != SW_NODE_NULL) {
            return FAIL_AT(b, &node, SW_INVALID, "a second document; a world is one");
        }
        *root = node.kind == SW_NODE_NULL ? *root : node;
    }
    return SW_OK;
}

sw_status sw_tree_parse(const char *text, size_t size, sw_arena *arena, sw_node *root,
                        sw_error *error)
{
    builder b = {.source = text, .arena = arena, .error = error};
    if (!yaml_parser_initialize(&b.parser)) {
        return sw_fail_memory(error);
    }
    yaml_parser_set_input_string(&b.parser, (const unsigned char *)text, size);
    const sw_status status = build_stream(&b, root);
    yaml_parser_delete(&b.parser);
    HASH_CLEAR(hh, b.anchors);
    free(b.stack.at);
    return status;
}

const sw_node *sw_node_find(const sw_node *map, const char *key)
{
    if (map->kind != SW_NODE_MAP || map->count == 0) {
        return NULL;
    }
    const sw_node *pair =
        bsearch(&(sw_node){.text = key}, map->children, map->count, 2 * sizeof *pair, compare_text);
    return pair ? pair + 1 : NULL;
}
