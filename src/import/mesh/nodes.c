#include "import/mesh/nodes.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "content/names.h"
#include "kernel/text.h"

/* What an error has room for, after its place and cause. */
enum { LISTED_BYTES = 600 };

static bool matches(const char *pattern, const char *name)
{
    char rooms[2][SW_NORMAL_NAME_SIZE];
    return sw_name_compare(pattern, name) == 0 ||
           (strchr(pattern, '*') &&
            fnmatch(sw_name_normalise(pattern, SW_NFC, rooms[0]),
                    sw_name_normalise(name, SW_NFC, rooms[1]), FNM_NOESCAPE) == 0);
}

static bool meets(sw_node_names patterns, bool *met, const char *name)
{
    bool any = false;
    for (uint32_t i = 0; name[0] && i < patterns.count; i++) {
        if (matches(patterns.at[i], name)) {
            any = met[i] = true;
        }
    }
    return any;
}

unsigned sw_node_filter_match(sw_node_filter *filter, const char *name)
{
    const bool picked = meets(filter->choice.picked, filter->picked_met, name);
    const bool left_out = meets(filter->choice.left_out, filter->left_out_met, name);
    return (picked ? SW_NODE_PICKED : 0U) | (left_out ? SW_NODE_LEFT_OUT : 0U);
}

bool sw_node_filter_takes(const sw_node_filter *filter, unsigned bits)
{
    return !(bits & SW_NODE_LEFT_OUT) &&
           (bits & SW_NODE_PICKED || filter->choice.picked.count == 0);
}

void sw_node_filter_list(sw_node_filter *filter, const char *name)
{
    const size_t size = strlen(name) + 1;
    if (size > 1 && sw_node_choice_is_stated(&filter->choice)) {
        char *copy = sw_arena_alloc(&filter->arena, size, 1);
        filter->failed |= !copy || !SW_LIST_PUSH(filter->listed, memcpy(copy, name, size));
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Ends the error's message with the file's names, in order and each once. */
static sw_status offer_names(sw_node_filter *filter, sw_error *error)
{
    if (!error) {
        return SW_NOT_FOUND;
    }
    if (filter->listed.count == 0) {
        return sw_fail(error, SW_NOT_FOUND, "%s; the file names none", error->message);
    }
    const char **names = filter->listed.at;
    qsort(names, filter->listed.count, sizeof *names, compare_names);
    char list[LISTED_BYTES + 128] = "";
    size_t used = 0, more = 0;
    for (size_t i = 0; i < filter->listed.count; i++) {
        if (i > 0 && strcmp(names[i - 1], names[i]) == 0) {
            continue;
        }
        if (used > LISTED_BYTES) {
            more++;
        } else {
            used += (size_t)sprintf(list + used, "%s\"%.80s\"", used ? ", " : "", names[i]);
        }
    }
    if (more > 0) {
        sprintf(list + used, " and %zu more", more);
    }
    return sw_fail(error, SW_NOT_FOUND, "%s; the file has %s", error->message, list);
}

static sw_status check_met(sw_node_filter *filter, const char *key, sw_node_names patterns,
                           const bool *met, sw_error *error)
{
    for (uint32_t i = 0; i < patterns.count; i++) {
        if (met[i]) {
            continue;
        }
        sw_suggestion near = {.word = patterns.at[i]};
        SW_LIST_EACH (const char *, name, filter->listed) {
            sw_suggestion_offer(&near, *name);
        }
        sw_error_set(error, SW_NOT_FOUND, "`%s` names \"%s\", which matches no node", key,
                     patterns.at[i]);
        const sw_status status = offer_names(filter, error);
        sw_suggestion_tell(&near, error);
        return status;
    }
    return SW_OK;
}

sw_status sw_node_filter_check(sw_node_filter *filter, bool has_faces, sw_error *error)
{
    if (filter->failed) {
        return sw_fail_memory(error);
    }
    SW_TRY(check_met(filter, "nodes", filter->choice.picked, filter->picked_met, error));
    SW_TRY(check_met(filter, "without", filter->choice.left_out, filter->left_out_met, error));
    if (!has_faces && filter->listed.count > 0) {
        sw_error_set(error, SW_NOT_FOUND, "the chosen nodes have no faces");
        return offer_names(filter, error);
    }
    return SW_OK;
}

void sw_node_filter_free(sw_node_filter *filter)
{
    free(filter->listed.at);
    sw_arena_free(&filter->arena);
}
