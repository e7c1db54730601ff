#include "program/options.h"

#include <stdio.h>

#include "kernel/assert.h"

enum { FIRST_KEY = 0x100, MAX_ROWS = 64 };

typedef struct parser {
    const sw_command_line *line;
    char *values;
} parser;

static void take_option(struct argp_state *state, const sw_option *option, const char *text,
                        char *values)
{
    char flag[64];
    snprintf(flag, sizeof flag, "--%s", option->name);
    void *member = values + option->offset;
    if (option->noted_at != 0) {
        *(const char **)(void *)(values + option->noted_at) = option->name;
    }
    if (option->parse) {
        option->parse(state, flag, text, member);
    } else if (option->type == SW_OPTION_SWITCH) {
        *(bool *)member = true;
    } else if (option->type == SW_OPTION_TEXT) {
        *(const char **)member = text;
    } else if (option->type == SW_OPTION_NUMBER) {
        *(double *)member = sw_flag_number(state, flag, text, option->min, option->max);
    } else if (option->type == SW_OPTION_U32) {
        *(uint32_t *)member = (uint32_t)sw_flag_integer(state, flag, text, (uint64_t)option->min,
                                                        (uint64_t)option->max);
    } else {
        SW_ASSERT(option->type == SW_OPTION_U64);
        *(uint64_t *)member =
            sw_flag_integer(state, flag, text, (uint64_t)option->min, (uint64_t)option->max);
    }
}

static error_t take_key(int key, char *text, struct argp_state *state)
{
    const parser *self = state->input;
    const sw_command_line *line = self->line;
    if (key >= FIRST_KEY && key < FIRST_KEY + MAX_ROWS) {
        take_option(state, &line->options[key - FIRST_KEY], text, self->values);
    } else if (key == ARGP_KEY_INIT && line->child) {
        state->child_inputs[0] = self->values;
    } else if (key == ARGP_KEY_ARG && line->take_argument) {
        line->take_argument(state, text, self->values);
    } else if (key == ARGP_KEY_END && line->check) {
        line->check(state, self->values);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

void sw_options_parse(const sw_command_line *line, int argc, char **argv, void *values)
{
    struct argp_option rows[MAX_ROWS + 1] = {0};
    for (int i = 0; i < MAX_ROWS && line->options[i].help; i++) {
        const sw_option *option = &line->options[i];
        rows[i] = (struct argp_option){option->name, option->name ? FIRST_KEY + i : 0,
                                       option->argument, .doc = option->help};
    }
    const struct argp_child children[] = {{.argp = line->child}, {0}};
    const struct argp argp = {rows, take_key, line->args_doc, line->doc, .children = children};
    sw_flags_parse(&argp, argc, argv, &(parser){line, values});
}
