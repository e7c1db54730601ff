/* What seawayd and seaway share on the command line: exit statuses, the reading of values, and
 * tables in which a row gives an option its name, help, range and member. */
#ifndef SW_PROGRAM_OPTIONS_H
#define SW_PROGRAM_OPTIONS_H

#include <argp.h>
#include <seaway/base.h>
#include <stdio.h>

#include "net/address.h"

enum {
    SW_EXIT_DONE,
    SW_EXIT_CHECK_FAILED,
    SW_EXIT_BAD_INPUT,
    SW_EXIT_OTHER_REVISION,
    SW_EXIT_SERVER /* it could not be reached, or it refused */
};

/* Each of these ends the program with a message that names `flag` if `text` does not fit. */
uint64_t sw_flag_integer(struct argp_state *state, const char *flag, const char *text, uint64_t min,
                         uint64_t max);
double sw_flag_number(struct argp_state *state, const char *flag, const char *text, double min,
                      double max);
void sw_flag_name(struct argp_state *state, const char *flag, const char *text,
                  char name[SW_NAME_SIZE]);

/* Which of `choices`, which end with NULL. `flag` is "" for a word that follows none. */
unsigned sw_flag_choice(struct argp_state *state, const char *flag, const char *text,
                        const char *const *choices);

/* From `least` to `most` comma-separated numbers within the world's limit; returns how many. */
size_t sw_flag_vector(struct argp_state *state, const char *flag, const char *text, size_t least,
                      size_t most, double *values);

/* The exit status for a failure on this machine. A server's refusal is SW_EXIT_SERVER instead. */
int sw_exit_status(sw_status status);

typedef enum sw_option_type {
    SW_OPTION_SWITCH,
    SW_OPTION_TEXT,
    SW_OPTION_NAME,
    SW_OPTION_U16,
    SW_OPTION_U32,
    SW_OPTION_U64,
    SW_OPTION_NUMBER,
    SW_OPTION_WORDS, /* all that are left, ending with NULL */
    SW_OPTION_OTHER  /* needs `parse`, or for an enum `choices` */
} sw_option_type;

/* A row with only `help` is a heading. One with `argument` and no name takes the next word.
 * An option without `help` is left out of the list. */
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
    const char *missing;        /* if set, the error when it is not given */
    char letter;                /* its short form, if any */
} sw_option;

#define SW_OPTION_TYPE(value)                                                                      \
    _Generic((value), const char *: SW_OPTION_TEXT, char *: SW_OPTION_NAME, /* an array */ \
        char **: SW_OPTION_WORDS, bool: SW_OPTION_SWITCH, /* which takes no value */ \
        uint16_t: SW_OPTION_U16, uint32_t: SW_OPTION_U32, uint64_t: SW_OPTION_U64, /* in range */ \
        double: SW_OPTION_NUMBER, default: SW_OPTION_OTHER)

/* A row's `type` and `offset`. */
#define SW_OPTION_IN(owner, member)                                                                \
    .type = SW_OPTION_TYPE(((owner *)0)->member), .offset = offsetof(owner, member)

typedef struct sw_command_line {
    const sw_option *options; /* ends with a row of zeroes */
    const char *args_doc, *doc;
    /* The rest may be NULL. The input of `base` is the struct's first member. */
    const struct sw_command_line *base; /* adds its options and check */
    const char *surplus; /* for a word that no row takes: the error's text after the quoted word */
    void (*check)(struct argp_state *state, void *values); /* once all is read */
    void (*print_more_help)(FILE *out, const void *values);
} sw_command_line;

/* Sets the members of `values` that are given. Ends the program on a mistake, and after --help. */
void sw_options_parse(const sw_command_line *line, int argc, char **argv, void *values);

#endif
