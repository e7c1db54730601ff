#include "import/yaml/keys.h"

#include <stdio.h>
#include <string.h>

#include "content/schema_traits.h"
#include "kernel/tables/commands.h"

enum { MOST_HOMES = 4 };

static bool matches(const char *key, const char *word, sw_suggestion *near)
{
    if (near) {
        sw_suggestion_offer(near, key);
    }
    return strcmp(key, word) == 0;
}

/* Whether a mapping takes the word as a key. `near`, unless it is NULL, is offered the keys. */
static bool is_key(const sw_schema *schema, const char *const *other_keys, const char *word,
                   sw_suggestion *near)
{
    bool found = false;
    for (size_t i = 0; !found && i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        found = field->type == SW_FIELD_INLINE
                    ? is_key(field->schema, NULL, word, near)
                    : !field->hidden && matches(sw_yaml_key(field), word, near);
    }
    for (size_t i = 0; !found && other_keys && other_keys[i]; i++) {
        found = matches(other_keys[i], word, near);
    }
    return found;
}

/* The key that other engines' word for it stands for, if this mapping takes that key. */
static const char *synonym(const char *word, const sw_schema *schema, const char *const *other_keys)
{
    static const char *const pairs[][2] = {
        {"position", "at"},      {"pos", "at"},         {"location", "at"},
        {"offset", "at"},        {"anchor", "at"},      {"orientation", "rotation"},
        {"type", "kind"},        {"bodies", "between"}, {"angular_velocity", "spin"},
        {"depth", "bed"},        {"height", "level"},   {"wavelength", "length"},
        {"height", "amplitude"}, {"points", "outline"}, {"steepness", "choppiness"},
        {"box", "shapes"},       {"sphere", "shapes"},  {"mesh", "shapes"},
    };
    for (size_t i = 0; i < SW_COUNT(pairs); i++) {
        if (strcmp(word, pairs[i][0]) == 0 && is_key(schema, other_keys, pairs[i][1], NULL)) {
            return pairs[i][1];
        }
    }
    return NULL;
}

/* The places that take a key, as in `under "column" or "swimmer"`. */
typedef struct homes {
    char text[160];
    int count;
} homes;

/* Adds the mappings within one of that schema, which is itself at `path`. */
static void find_homes(const sw_schema *schema, const char *path, const char *word, homes *found)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        if (!field->schema || field->hidden) {
            continue;
        }
        if (field->type == SW_FIELD_INLINE) {
            find_homes(field->schema, path, word, found);
            continue;
        }
        char inner[96];
        snprintf(inner, sizeof inner, "%.60s%s%.30s", path, path[0] ? "." : "", sw_yaml_key(field));
        if (!is_key(field->schema, NULL, word, NULL)) {
            find_homes(field->schema, inner, word, found);
        } else if (found->count < MOST_HOMES) {
            const size_t used = strlen(found->text);
            snprintf(found->text + used, sizeof found->text - used, "%s \"%s\"",
                     found->count++ > 0 ? " or" : "; it belongs under", inner);
        }
    }
}

/* Looks in the mapping, then in each around it, and last at models and bodies. */
static homes homes_of(const sw_where *map, const char *word)
{
    homes found = {0};
    const char *within = NULL;
    for (const sw_where *outer = map; outer && found.count == 0; outer = outer->parent) {
        if (outer->schema && within && is_key(outer->schema, NULL, word, NULL)) {
            snprintf(found.text, sizeof found.text, "; it belongs further out, beside \"%s\"",
                     within);
            return found;
        }
        if (outer->schema) {
            find_homes(outer->schema, "", word, &found);
        }
        within = outer->key ? outer->key : within;
    }
    const bool of_model = is_key(&sw_traits_schema, NULL, word, NULL);
    if (found.count == 0 && (of_model || is_key(&sw_spawn_schema, NULL, word, NULL))) {
        snprintf(found.text, sizeof found.text, "; it is a key of a %s",
                 of_model ? "model" : "body");
    }
    return found;
}

sw_status sw_yaml_check_keys(const sw_where *map, const char *const *other_keys)
{
    const sw_schema *schema = map->schema;
    for (uint32_t i = 0; i < map->node->count; i++) {
        const sw_where key = sw_where_key_itself(map, i);
        if (is_key(schema, other_keys, key.key, NULL)) {
            continue;
        }
        if (key.key[0] >= '0' && key.key[0] <= '9') {
            return sw_fail_at(&key, SW_INVALID,
                              "unknown key; write numbers with a decimal point and no commas");
        }
        if (strchr(key.key, ':')) {
            return sw_fail_at(&key, SW_INVALID, "unknown key; put a space after the colon");
        }
        sw_suggestion suggestion = {.word = key.key, .best = synonym(key.key, schema, other_keys)};
        homes elsewhere = {0};
        if (!suggestion.best) {
            is_key(schema, other_keys, key.key, &suggestion);
            elsewhere = homes_of(map, key.key);
        }
        return sw_fail_unknown(&key, &suggestion, "unknown key%s", elsewhere.text);
    }
    return SW_OK;
}
