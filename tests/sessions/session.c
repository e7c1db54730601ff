#include "tests/sessions/session.h"

#include <stdlib.h>
#include <string.h>

static sw_arena arena;

void session_add(session *to, const char *text)
{
    while (*text) {
        const size_t length = strcspn(text, "\n");
        if (to->count == SESSION_PARTS || length >= SESSION_PART_SIZE) {
            fprintf(stderr, "a session has room for %d parts of %d bytes\n", SESSION_PARTS,
                    SESSION_PART_SIZE);
            abort();
        }
        if (length > 0) {
            snprintf(to->parts[to->count++], SESSION_PART_SIZE, "%.*s", (int)length, text);
        }
        text += length + (text[length] == '\n');
    }
}

void session_copy(session *to, const session *from)
{
    to->count = 0;
    for (size_t i = 0; i < from->count; i++) {
        session_add(to, from->parts[i]);
    }
}

void session_print(const session *all, FILE *to)
{
    for (size_t i = 0; i < all->count; i++) {
        fprintf(to, "%s\n", all->parts[i]);
    }
}

const char *part_after(const char *part, const char *word)
{
    const size_t length = strlen(word);
    return strncmp(part, word, length) == 0 && part[length] == ' ' ? part + length + 1 : NULL;
}

void part_forget(void)
{
    sw_arena_free(&arena);
    arena = (sw_arena){0};
}

sw_status part_read(const char *text, part_keys *keys, sw_error *error)
{
    part_forget();
    keys->where = (sw_where){.file = text, .arena = &arena, .error = error, .node = &keys->tree};
    SW_TRY(sw_tree_parse(text, strlen(text), &arena, &keys->tree, error));
    return sw_where_expect(&keys->where, SW_NODE_MAP);
}

const char *key_word(const part_keys *keys, const char *key)
{
    const sw_node *node = sw_node_find(&keys->tree, key);
    return node && node->kind != SW_NODE_NULL && sw_node_is_scalar(node) ? node->text : "";
}

double key_number(const part_keys *keys, const char *key, double fallback)
{
    const char *word = key_word(keys, key);
    return word[0] ? strtod(word, NULL) : fallback;
}

size_t key_choice(const part_keys *keys, const char *key, const char *const *choices)
{
    for (size_t i = 0; choices[i]; i++) {
        if (strcmp(key_word(keys, key), choices[i]) == 0) {
            return i;
        }
    }
    return 0;
}

const char *key_item(const part_keys *keys, const char *key, uint32_t index)
{
    const sw_node *list = sw_node_find(&keys->tree, key);
    return list && list->kind == SW_NODE_LIST && index < list->count &&
                   list->children[index].kind == SW_NODE_PLAIN
               ? list->children[index].text
               : NULL;
}

sw_v3 key_vector(const part_keys *keys, const char *key, sw_v3 fallback)
{
    double numbers[3];
    sw_v3_store(fallback, numbers);
    for (uint32_t i = 0; i < 3; i++) {
        const char *item = key_item(keys, key, i);
        numbers[i] = item ? strtod(item, NULL) : numbers[i];
    }
    return sw_v3_load(numbers);
}
