/* A command line as a table: a row gives an option its name, help, range and member. */
#ifndef SW_PROGRAM_OPTIONS_H
#define SW_PROGRAM_OPTIONS_H

#include <stdio.h>

#include "program/flags.h"

typedef enum sw_option_type {
    SW_OPTION_SWITCH,
    SW_OPTION_TEXT,
    SW_OPTION_NAME,
    SW_OPTION_U16,
    SW_OPTION_U32,
    SW_OPTION_U64,
    SW_OPTION_NUMBER,
    SW_OPTION_OTHER /* needs `parse`, or for an enum `choices` */
} sw_option_type;

/* A row with only `help` is a heading. One with `argument` and no name takes the next word. */
typedef struct sw_option {
    const char *name, *argument, *help;
    sw_option_type type;
    size_t offset;
    double min, max;
    /* If set, it reads the value, into the whole struct if the row names no member. `flag` is the
     * name with its dashes. */
    void (*parse)(struct argp_state *state, const char *flag, const char *text, void *member);
    size_t noted_at; /* if not 0, the offset of a `const char *` that then gets the name */
    const char *const *choices; /* by value; ends with NULL */
    char letter;                /* its short form, if any */
} sw_option;

/* A row's `type` and `offset`. */
#define SW_OPTION_IN(owner, member)                                                                \
    .type = _Generic(((owner *)0)->member, bool: SW_OPTION_SWITCH, const char *: SW_OPTION_TEXT, char *: SW_OPTION_NAME, uint16_t: SW_OPTION_U16, uint32_t: SW_OPTION_U32, uint64_t: SW_OPTION_U64, double: SW_OPTION_NUMBER, default: SW_OPTION_OTHER), .offset = offsetof(owner, member)

typedef struct sw_command_line {
    const sw_option *options; /* ends with a row of zeroes */
    const char *args_doc, *doc;
    /* The rest may be NULL. The input of `base` and of `child` is the struct's first member. */
    const struct sw_command_line *base; /* adds its options, check, child and take_argument */
    const struct argp *child;
    const char *missing; /* the error if a row gets no word */
    void (*take_argument)(struct argp_state *state, const char *text,
                          void *values);                         /* the others */
    void (*check)(struct argp_state *state, const void *values); /* once all is read */
    void (*print_more_help)(FILE *out);
} sw_command_line;

/* Sets the members of `values` that are given. Ends the program on a mistake, and after --help. */
void sw_options_parse(const sw_command_line *line, int argc, char **argv, void *values);

#endif
