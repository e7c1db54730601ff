/* What seawayd and seaway share on the command line: argp values and exit statuses. */
#ifndef SW_PROGRAM_FLAGS_H
#define SW_PROGRAM_FLAGS_H

#include <argp.h>
#include <seaway/base.h>

#include "net/address.h"

enum {
    SW_EXIT_DONE,
    SW_EXIT_CHECK_FAILED,
    SW_EXIT_BAD_INPUT,
    SW_EXIT_OTHER_REVISION,
    SW_EXIT_SERVER /* it could not be reached, or it refused */
};

/* Parses with argp, which ends the program with SW_EXIT_BAD_INPUT on a mistake. */
void sw_flags_parse(const struct argp *argp, int argc, char **argv, void *input);

/* Each of these ends the program with a message that names `flag` if `text` does not fit. */
uint64_t sw_flag_integer(struct argp_state *state, const char *flag, const char *text, uint64_t min,
                         uint64_t max);
double sw_flag_number(struct argp_state *state, const char *flag, const char *text, double min,
                      double max);
void sw_flag_name(struct argp_state *state, const char *flag, const char *text,
                  char name[SW_NAME_SIZE]);

/* Which of `choices`, which end with NULL. `flag` may be NULL, for a word that follows none. */
unsigned sw_flag_choice(struct argp_state *state, const char *flag, const char *text,
                        const char *const *choices);

/* From `least` to `most` comma-separated numbers within the world's limit; returns how many. */
size_t sw_flag_vector(struct argp_state *state, const char *flag, const char *text, size_t least,
                      size_t most, double *values);

/* The exit status for a failure on this machine. A server's refusal is SW_EXIT_SERVER instead. */
int sw_exit_status(sw_status status);

#endif
