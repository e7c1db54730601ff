#include "import/yaml/read.h"

#include <ctype.h>
#include <float.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "content/names.h"
#include "import/encoding.h"
#include "import/yaml/keys.h"
#include "kernel/assert.h"
#include "kernel/sort.h"

static bool is_text(const sw_node *node)
{
    return node->kind == SW_NODE_PLAIN || node->kind == SW_NODE_QUOTED;
}

sw_status sw_yaml_read_name(const sw_where *where, char name[SW_NAME_SIZE])
{
    if (!is_text(where->node) || !where->node->text[0]) {
        return sw_where_unexpected(where, "a name");
    }
    return sw_where_blame(where, sw_name_copy(name, where->node->text, where->error));
}

static sw_status read_bool(const sw_where *where, double *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; where->node->kind == SW_NODE_PLAIN && i < SW_COUNT(words); i++) {
        if (strcasecmp(where->node->text, words[i]) == 0) {
            *value = (double)(i % 2);
            return SW_OK;
        }
    }
    return sw_where_unexpected(where, "true or false");
}

/* The list under that key in the nearest mapping around `where` that has one, or NULL. */
static const sw_node *list_around(const sw_where *where, const char *key)
{
    for (const sw_where *outer = where->parent; key && outer; outer = outer->parent) {
        const sw_node *list = sw_where_key(outer, key).node;
        if (list->kind == SW_NODE_LIST) {
            return list;
        }
    }
    return NULL;
}

static const char *name_of_item(const sw_node *list, uint32_t index)
{
    const sw_where item = sw_where_item(&(sw_where){.node = list}, index);
    const sw_node *name = sw_where_key(&item, "name").node;
    return is_text(name) ? name->text : "";
}

sw_status sw_yaml_check_unique(const sw_where *list)
{
    const uint32_t count = list->node->count;
    sw_keyed *names = sw_arena_alloc(list->arena, 2 * (size_t)count, sizeof *names);
    if (!names) {
        return sw_fail_memory(list->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        names[i] = (sw_keyed){sw_name_key(name_of_item(list->node, i)), i};
    }
    sw_keyed_sort_using(names, count, names + count);
    for (uint32_t i = 1; i < count; i++) {
        const char *name = name_of_item(list->node, names[i].index);
        if (name[0] && names[i].key == names[i - 1].key) {
            const sw_where item = sw_where_item(list, names[i].index);
            return sw_fail_at(&item, SW_INVALID, "name: %s[%u] is also \"%s\"", list->key,
                              names[i - 1].index, name);
        }
    }
    return SW_OK;
}

static sw_status read_choice(const sw_where *where, const sw_field *field, double *value)
{
    const sw_node *list = list_around(where, field->more_choices);
    const char *word = is_text(where->node) ? where->node->text : "";
    uint32_t fixed = 0;
    while (field->choices[fixed]) {
        fixed++;
    }
    for (uint32_t i = 0; list && word[0] && i < list->count; i++) {
        if (sw_name_compare(word, name_of_item(list, i)) == 0) {
            *value = fixed + i;
            return SW_OK;
        }
    }
    /* A default that is past every choice stands for none. */
    const bool optional = field->more_choices && field->fallback[0] >= fixed + field->max;
    if (optional && strcasecmp(word, "none") == 0) {
        *value = field->fallback[0];
        return SW_OK;
    }
    char wanted[256] = "one of";
    if (optional) {
        snprintf(wanted, sizeof wanted, "none or a name from \"%s\"", field->more_choices);
        return sw_where_unexpected(where, wanted);
    }
    const char *separator = " ";
    for (uint32_t i = 0; i < fixed + (list ? list->count : 0); i++) {
        const char *choice = i < fixed ? field->choices[i] : name_of_item(list, i - fixed);
        if (!choice[0]) {
            continue;
        }
        if (i < fixed && strcasecmp(word, choice) == 0) {
            *value = i;
            return SW_OK;
        }
        const size_t used = strlen(wanted);
        snprintf(wanted + used, sizeof wanted - used, "%s%s", separator, choice);
        separator = ", ";
    }
    return sw_where_unexpected(where, wanted);
}

static sw_status read_number(const sw_where *where, const sw_field *field, double *value)
{
    if (field->type == SW_FIELD_BOOL) {
        return read_bool(where, value);
    }
    if (field->type == SW_FIELD_ENUM) {
        return read_choice(where, field, value);
    }
    if (where->node->kind != SW_NODE_PLAIN) {
        return sw_where_unexpected(where, "a number");
    }
    const char *text = where->node->text;
    const char *end;
    *value = sw_text_number(text, &end) + 0.0; /* -0 becomes 0, so both give one content ID */
    const char *bare = text + (text[0] == '-' || text[0] == '+');
    if (strcasecmp(bare, ".inf") == 0 || strcasecmp(bare, ".nan") == 0) {
        *value = NAN;
    } else if (*end) {
        return sw_where_unexpected(
            where, *end == ',' ? "a number with a decimal point and no commas" : "a number");
    }
    return sw_where_blame(where, sw_field_check(field, *value, where->error));
}

sw_status sw_yaml_read_number(const sw_where *where, double *value)
{
    static const sw_field any = {.type = SW_FIELD_F64, SW_WITHIN(DBL_MAX)};
    return read_number(where, &any, value);
}

static sw_status normalise(const sw_where *where, double *values, size_t count)
{
    double squares = 0.0;
    for (size_t i = 0; i < count; i++) {
        squares += values[i] * values[i];
    }
    if (squares < 1e-12) {
        return sw_fail_at(where, SW_INVALID, "must not be all zeros");
    }
    for (size_t i = 0; i < count; i++) {
        values[i] /= sqrt(squares);
    }
    return SW_OK;
}

static sw_status read_numbers(const sw_where *where, const sw_field *field, void *owner)
{
    double values[16] = {0};
    const size_t count = field->bytes / sw_field_unit(field);
    const bool lone = count == 1 || (field->broadcast && sw_node_is_scalar(where->node));
    SW_ASSERT(count <= SW_COUNT(values));
    if (!lone && (where->node->kind != SW_NODE_LIST || where->node->count != count)) {
        char wanted[32];
        snprintf(wanted, sizeof wanted, "a list of %u numbers", (unsigned)count);
        return sw_where_unexpected(where, wanted);
    }
    for (uint32_t i = 0; i < count; i++) {
        const sw_where item = lone ? *where : sw_where_item(where, i);
        SW_TRY(read_number(&item, field, &values[i]));
    }
    if (field->unit) {
        SW_TRY(normalise(where, values, count));
    }
    for (size_t i = 0; i < count; i++) {
        sw_field_set(field, owner, i, values[i]);
    }
    return SW_OK;
}

/* One bit's number, a list of them, "all", or {except: ...} with one of those. */
static sw_status read_bit_set(const sw_where *where, uint32_t *bits)
{
    static const sw_field bit_number = {.type = SW_FIELD_U32, .max = 31};
    const sw_node *node = where->node;
    if (is_text(node) && strcasecmp(node->text, "all") == 0) {
        *bits = UINT32_MAX;
        return SW_OK;
    }
    if (node->kind == SW_NODE_MAP && node->count == 1 && sw_node_find(node, "except")) {
        const sw_where except = sw_where_key(where, "except");
        SW_TRY(read_bit_set(&except, bits));
        *bits = ~*bits;
        return SW_OK;
    }
    const bool lone = node->kind == SW_NODE_PLAIN && !isalpha((unsigned char)node->text[0]);
    if (!lone && node->kind != SW_NODE_LIST) {
        return sw_where_unexpected(where,
                                   "a list of numbers from 0 to 31, all, or {except: [...]}");
    }
    *bits = 0;
    for (uint32_t i = 0; i < (lone ? 1 : node->count); i++) {
        const sw_where item = lone ? *where : sw_where_item(where, i);
        double number = 0.0;
        SW_TRY(read_number(&item, &bit_number, &number));
        *bits |= UINT32_C(1) << (unsigned)number;
    }
    return SW_OK;
}

/* Joins a file's name to the folder of the world file; NULL if memory ran out. */
static char *path_beside(const sw_where *where, const char *name)
{
    const char *world = where->file, *slash = name[0] == '/' ? NULL : strrchr(world, '/');
    const int folder = slash ? (int)(slash + 1 - world) : 0;
    const size_t size = (size_t)folder + strlen(name) + 1;
    char *path = sw_arena_alloc(where->arena, size, 1);
    if (path) {
        snprintf(path, size, "%.*s%s", folder, world, name);
        for (char *at = path + folder; (at = strchr(at, '\\'));) {
            *at = '/'; /* as written on Windows */
        }
    }
    return path;
}

/* Files from macOS have their names in NFD, and most editors write NFC. */
static sw_status read_path(const sw_where *where, void *member)
{
    const char *name = where->node->text;
    if (!is_text(where->node) || !name[0]) {
        return sw_where_unexpected(where, "the name of a file");
    }
    char *path = path_beside(where, name);
    for (sw_normal_form form = SW_NFC; form <= SW_NFD && path && access(path, F_OK) != 0; form++) {
        char room[SW_NORMAL_NAME_SIZE];
        char *other = path_beside(where, sw_name_normalise(name, form, room));
        path = !other || access(other, F_OK) == 0 ? other : path;
    }
    memcpy(member, &path, sizeof path);
    return path ? SW_OK : sw_fail_memory(where->error);
}

static sw_status read_text(const sw_where *where, const sw_field *field, void *owner)
{
    const char *text = where->node->text;
    if (!is_text(where->node) || (field->required && !text[0])) {
        return sw_where_unexpected(where, "a name");
    }
    return sw_where_blame(
        where, sw_field_make_text(field, owner, text, strlen(text), where->arena, where->error));
}

static sw_status read_items(const sw_where *where, const sw_field *field, void *owner)
{
    const bool lone = field->broadcast && sw_node_is_scalar(where->node);
    const bool list = field->type == SW_FIELD_LIST && !lone;
    if (list) {
        SW_TRY(sw_where_expect(where, SW_NODE_LIST));
    }
    const uint32_t count = list ? where->node->count : 1;
    SW_TRY(sw_where_blame(where, sw_field_check_count(field, count, where->error)));
    char *items = sw_field_make_items(field, owner, count, where->arena);
    if (!items) {
        return sw_fail_memory(where->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        const sw_where item = list ? sw_where_item(where, i) : *where;
        SW_TRY(sw_yaml_read(&item, field->schema, NULL, items + i * field->schema->size));
    }
    const bool of_maps = list && !sw_schema_is_bare(field->schema);
    return of_maps ? sw_yaml_check_unique(where) : SW_OK;
}

static sw_status read_field(const sw_where *where, const sw_field *field, void *owner)
{
    char *member = (char *)owner + field->offset;
    switch (field->type) {
    case SW_FIELD_NAME:
        return sw_yaml_read_name(where, member);
    case SW_FIELD_PATH:
        return read_path(where, member);
    case SW_FIELD_TEXT:
        return read_text(where, field, owner);
    case SW_FIELD_OPTION:
    case SW_FIELD_LIST:
        return read_items(where, field, owner);
    default:
        break;
    }
    if (field->schema) {
        return sw_yaml_read(where, field->schema, NULL, member);
    }
    if (field->bit_set) {
        return read_bit_set(where, (uint32_t *)(void *)member);
    }
    const sw_status status = read_numbers(where, field, owner);
    if (status != SW_OK && field->hint) {
        return sw_fail(where->error, status, "%s; %s", where->error->message, field->hint);
    }
    return status;
}

/* Whether a key that the file states goes with those before it. */
static sw_status check_counts(const sw_where *map, const sw_schema *schema, const sw_field *field,
                              void *value)
{
    sw_field_note_stated(field, value);
    if (!sw_field_suits_kind(field, value)) {
        return sw_fail_at(map, SW_INVALID, "%s: only a %s has this key", field->key,
                          schema->fields[0].choices[__builtin_ctz(field->kinds)]);
    }
    return sw_field_is_present(field, value)
               ? SW_OK
               : sw_fail_at(map, SW_INVALID, "%s: give this or \"%s\", not both", field[-1].key,
                            field->key);
}

/* A file names bodies, so a field of their IDs is left to the caller. */
static sw_status read_fields(const sw_where *map, const sw_schema *schema, void *value)
{
    SW_ASSERT(schema->field_count <= 64);
    uint64_t given = 0;
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        const sw_where entry = sw_where_key(map, sw_yaml_key(field));
        if (field->hidden || field->type == SW_FIELD_BODY) {
            continue;
        }
        if (field->type == SW_FIELD_INLINE) {
            SW_TRY(read_fields(map, field->schema, (char *)value + field->offset));
        } else if (entry.node->kind != SW_NODE_NULL) {
            SW_TRY(check_counts(map, schema, field, value));
            SW_TRY(read_field(&entry, field, value));
            given |= 1ULL << i;
        } else if (field->required && sw_field_suits_kind(field, value)) {
            return sw_fail_at(map, SW_INVALID, "needs a value for \"%s\"", sw_yaml_key(field));
        }
    }
    return schema->check ? sw_where_blame(map, schema->check(value, given, map->error)) : SW_OK;
}

sw_status sw_yaml_read(const sw_where *where, const sw_schema *schema,
                       const char *const *other_keys, void *value)
{
    sw_schema_default(schema, value);
    if (sw_schema_is_bare(schema)) {
        SW_TRY(read_field(where, &schema->fields[0], value));
        return schema->check ? sw_where_blame(where, schema->check(value, 1, where->error)) : SW_OK;
    }
    SW_TRY(sw_where_expect(where, SW_NODE_MAP));
    sw_where map = *where;
    map.schema = schema;
    SW_TRY(sw_yaml_check_keys(&map, other_keys));
    return read_fields(&map, schema, value);
}
