#include "program/options.h"

#include "kernel/assert.h"

enum { FIRST_KEY = 0x100, MAX_ROWS = 64 };

typedef struct parser {
    const sw_command_line *line, *base; /* the same if it has no base */
    char *values;
    const sw_option *options[FIRST_KEY + MAX_ROWS]; /* by argp's key */
    const sw_option *words[MAX_ROWS];
    unsigned word_count;
} parser;

static void take_option(struct argp_state *state, const sw_option *option, const char *text,
                        char *values)
{
    char flag[64];
    snprintf(flag, sizeof flag, "--%s", option->name);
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

static void check_all(struct argp_state *state, const parser *self)
{
    if (state->arg_num < self->word_count) {
        argp_error(state, "%s", self->line->missing);
    }
    if (self->base != self->line && self->base->check) {
        self->base->check(state, self->values);
    }
    if (self->line->check) {
        self->line->check(state, self->values);
    }
}

static error_t take_key(int key, char *text, struct argp_state *state)
{
    const parser *self = state->input;
    if (key >= 0 && key < FIRST_KEY + MAX_ROWS && self->options[key]) {
        take_option(state, self->options[key], text, self->values);
    } else if (key == ARGP_KEY_INIT && self->base->child) {
        state->child_inputs[0] = self->values;
    } else if (key == ARGP_KEY_ARG && state->arg_num < self->word_count) {
        *(const char **)(void *)(self->values + self->words[state->arg_num]->offset) = text;
    } else if (key == ARGP_KEY_ARG && self->base->take_argument) {
        self->base->take_argument(state, text, self->values);
    } else if (key == ARGP_KEY_END) {
        check_all(state, self);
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
        self->line->print_more_help(out);
        fclose(out);
    }
    return help;
}

void sw_options_parse(const sw_command_line *line, int argc, char **argv, void *values)
{
    parser self = {line, line->base ? line->base : line, .values = values};
    struct argp_option rows[MAX_ROWS + 1] = {0};
    int count = 0;
    for (const sw_command_line *part = line; part; part = part->base) {
        for (const sw_option *row = part->options; row->help || row->argument; row++) {
            SW_ASSERT((unsigned)count + self.word_count < MAX_ROWS);
            if (row->name) {
                const int key = row->letter ? row->letter : FIRST_KEY + count;
                self.options[key] = row;
                rows[count++] =
                    (struct argp_option){row->name, key, row->argument, .doc = row->help};
            } else if (row->help) {
                rows[count++].doc = row->help;
            } else {
                self.words[self.word_count++] = row;
            }
        }
    }
    const struct argp_child children[] = {{.argp = self.base->child}, {0}};
    const struct argp argp = {rows,      take_key, line->args_doc,
                              line->doc, children, .help_filter = add_help};
    sw_flags_parse(&argp, argc, argv, &self);
}
