#include "program/options.h"

#include <stdlib.h>

#include "kernel/assert.h"

enum { FIRST_KEY = 0x100, MAX_ROWS = 128 };

typedef struct parser {
    const sw_command_line *line;
    const char *surplus;
    char *values;
    const sw_option *rows[MAX_ROWS];
    bool given[MAX_ROWS];
    int count;
} parser;

static void take_option(struct argp_state *state, const sw_option *option, const char *text,
                        char *values)
{
    char flag[64] = "";
    if (option->name) {
        snprintf(flag, sizeof flag, "--%s", option->name);
    }
    void *member = values + option->offset;
    const double min = option->min, max = option->max;
    if (option->noted_at != 0) {
        *(const char **)(void *)(values + option->noted_at) = option->name;
    }
    if (option->parse) {
        option->parse(state, flag, text, member);
    } else if (option->choices) {
        *(unsigned *)member = sw_flag_choice(state, flag, text, option->choices);
    } else if (option->type == SW_OPTION_SWITCH) {
        *(bool *)member = true;
    } else if (option->type == SW_OPTION_NAME) {
        sw_flag_name(state, flag, text, member);
    } else if (option->type == SW_OPTION_TEXT) {
        *(const char **)member = text;
    } else if (option->type == SW_OPTION_WORDS) {
        *(char ***)member = state->argv + state->next - 1;
        state->next = state->argc;
    } else if (option->type == SW_OPTION_NUMBER) {
        *(double *)member = sw_flag_number(state, flag, text, min, max);
    } else if (option->type == SW_OPTION_U16) {
        *(uint16_t *)member =
            (uint16_t)sw_flag_integer(state, flag, text, (uint64_t)min, (uint64_t)max);
    } else if (option->type == SW_OPTION_U32) {
        *(uint32_t *)member =
            (uint32_t)sw_flag_integer(state, flag, text, (uint64_t)min, (uint64_t)max);
    } else {
        SW_ASSERT(option->type == SW_OPTION_U64);
        *(uint64_t *)member = sw_flag_integer(state, flag, text, (uint64_t)min, (uint64_t)max);
    }
}

static void check_line(struct argp_state *state, const sw_command_line *line, void *values)
{
    if (line->base) {
        check_line(state, line->base, values);
    }
    if (line->check) {
        line->check(state, values);
    }
}

static int key_of(const sw_option *row, int index)
{
    return row->letter ? row->letter : FIRST_KEY + index;
}

static error_t take_key(int key, char *text, struct argp_state *state)
{
    parser *self = state->input;
    for (int i = 0; i < self->count; i++) {
        const sw_option *row = self->rows[i];
        const bool wants_word = !row->name && row->argument && !self->given[i];
        if (key == ARGP_KEY_ARG ? wants_word : key == key_of(row, i)) {
            self->given[i] = true;
            take_option(state, row, text, self->values);
            return 0;
        }
        if (key == ARGP_KEY_END && row->missing && !self->given[i]) {
            argp_error(state, "%s", row->missing);
        }
    }
    if (key == ARGP_KEY_ARG && self->surplus) {
        argp_error(state, "\"%s\"%s", text, self->surplus);
    } else if (key == ARGP_KEY_END) {
        check_line(state, self->line, self->values);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static char *add_help(int key, const char *text, void *input)
{
    const parser *self = input;
    char *help = (char *)text;
    size_t size;
    FILE *out;
    if (key == ARGP_KEY_HELP_EXTRA && self->line->print_more_help &&
        (out = open_memstream(&help, &size))) {
        self->line->print_more_help(out, self->values);
        fclose(out);
    }
    return help;
}

void sw_options_parse(const sw_command_line *line, int argc, char **argv, void *values)
{
    parser self = {line, .values = values};
    struct argp_option options[MAX_ROWS + 1] = {0}, *next = options;
    struct argp argp = {NULL, take_key, line->args_doc, line->doc, .help_filter = add_help};
    for (const sw_command_line *part = line; part; part = part->base) {
        self.surplus = self.surplus ? self.surplus : part->surplus;
        for (const sw_option *row = part->options; row->name || row->help || row->argument; row++) {
            SW_ASSERT(self.count < MAX_ROWS);
            const int key = row->name ? key_of(row, self.count) : 0;
            self.rows[self.count++] = row;
            if (row->name || row->help) {
                *next++ = (struct argp_option){
                    row->name, key, row->argument, row->help ? 0 : OPTION_HIDDEN, row->help, 0};
            }
        }
    }
    argp.options = next > options ? options : NULL; /* glibc's help leaks on an empty list */
    argp_err_exit_status = SW_EXIT_BAD_INPUT;
    argp_program_version = PACKAGE_STRING;
    if (argp_parse(&argp, argc, argv, 0, NULL, &self) != 0) {
        exit(SW_EXIT_BAD_INPUT);
    }
}
