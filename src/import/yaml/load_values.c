/* The `values` of the world or of a body: {health: 100, ammo: {value: 5, audience: owner}}. */
#include <string.h>

#include "import/encoding.h"
#include "import/yaml/loader.h"

static const char *const audiences[] = {"", "all", "team", "owner", "server", NULL};

static const sw_field long_form_fields[] = {
    {SW_MEMBER(sw_value, audience, ENUM), .choices = audiences, .fallback = {SW_AUDIENCE_ALL}},
};
static const sw_schema long_form = {SW_SCHEMA(sw_value, long_form_fields)};

/* What is not quoted is a boolean or a number if it looks like one. */
static sw_status read_content(const sw_where *where, sw_value *value)
{
    const sw_node *node = where->node;
    if (node->kind != SW_NODE_PLAIN && node->kind != SW_NODE_QUOTED) {
        return sw_where_unexpected(where, "a number, true, false or text");
    }
    value->type = SW_VALUE_TEXT;
    value->text = node->text;
    if (node->kind == SW_NODE_QUOTED) {
        return SW_OK;
    }
    const char *end;
    sw_text_number(node->text, &end);
    if (strcasecmp(node->text, "true") == 0 || strcasecmp(node->text, "false") == 0) {
        value->type = SW_VALUE_BOOLEAN;
        value->boolean = strcasecmp(node->text, "true") == 0;
    } else if (end != node->text && *end == '\0') {
        value->type = SW_VALUE_NUMBER;
        return sw_yaml_read_number(where, &value->number);
    }
    return SW_OK;
}

static sw_status read_value(const sw_where *map, uint32_t pair, sw_value *value)
{
    static const char *const other_keys[] = {"value", NULL};
    const sw_where key = sw_where_key_itself(map, pair), where = sw_where_item(map, pair);
    if (where.node->kind == SW_NODE_MAP) {
        SW_TRY(sw_yaml_read(&where, &long_form, other_keys, value));
        const sw_where content = sw_where_key(&where, "value");
        SW_TRY(read_content(&content, value));
    } else {
        SW_TRY(read_content(&where, value));
    }
    return sw_where_blame(&key, sw_name_copy(value->name, key.key, key.error));
}

sw_status sw_load_values(sw_loader *loader, const sw_where *owner, uint32_t item)
{
    const sw_where map = sw_where_key(owner, "values");
    SW_TRY(sw_where_expect(&map, SW_NODE_MAP));
    for (uint32_t i = 0; map.node->kind == SW_NODE_MAP && i < map.node->count; i++) {
        sw_value value = {0};
        SW_TRY(read_value(&map, i, &value));
        value.holder = item != 0 ? SW_HOLDER_BODY : SW_HOLDER_WORLD;
        value.id = item;
        const sw_where where = sw_where_item(&map, i);
        SW_TRY(sw_where_blame(&where, sw_values_set(&sw_world_edit_scene(loader->world)->values,
                                                    &value, 0, loader->error)));
    }
    return SW_OK;
}
