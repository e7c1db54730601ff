/* A whole session as a list of parts, one to a line. The text is a world file, and the parts that
 * are not of the world are its comments:
 *
 *     #session {seconds: 3, threads: 2}            how it is run
 *     #file {name: bowl.obj, form: bowl, ...}      a mesh or a heightmap that the world names
 *     #rules seaway.on("contact", ...)             a line of rules.lua
 *     #at 1.25 impulse {body: b3, push: {...}}     an action, at that many seconds
 *
 * An action is a command with the keys of its table, or one of the verbs in play.c. */
#ifndef SW_TESTS_SESSIONS_SESSION_H
#define SW_TESTS_SESSIONS_SESSION_H

#include <stdio.h>

#include "import/yaml/where.h"
#include "kernel/vec.h"

enum { SESSION_PARTS = 256, SESSION_PART_SIZE = 2048 };

typedef struct session {
    size_t count;
    char parts[SESSION_PARTS][SESSION_PART_SIZE];
} session;

/* The same on every machine. */
void session_generate(session *made, uint64_t seed);

/* Appends a part for each line. These two abort if there is no room. */
void session_add(session *to, const char *text);
void session_copy(session *to, const session *from);

void session_print(const session *all, FILE *to);

/* files.c: writes world.yaml, rules.lua and each #file into a folder. */
sw_status session_save(const session *all, const char *folder, sw_error *error);

/* The share of its full height that a heightmap of the form `hills` has, for u and v within 1. */
double session_hills(double seed, double roughness, double u, double v);

/* The rest of a part that starts with that word, or NULL. */
const char *part_after(const char *part, const char *word);

/* The mapping at the end of a part. It lasts until the next is read. */
typedef struct part_keys {
    sw_where where;
    sw_node tree;
} part_keys;

sw_status part_read(const char *text, part_keys *keys, sw_error *error);
void part_forget(void);

double key_number(const part_keys *keys, const char *key, double fallback);
const char *key_word(const part_keys *keys, const char *key); /* "" if it is absent */
sw_v3 key_vector(const part_keys *keys, const char *key, sw_v3 fallback);

/* The index of its word in a list that ends with NULL, or else 0. */
size_t key_choice(const part_keys *keys, const char *key, const char *const *choices);

/* An item of a list, or NULL. */
const char *key_item(const part_keys *keys, const char *key, uint32_t index);

#endif
