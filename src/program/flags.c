/* The values of options, and exit statuses. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/bounds.h"
#include "kernel/text.h"
#include "program/options.h"

uint64_t sw_flag_integer(struct argp_state *state, const char *flag, const char *text, uint64_t min,
                         uint64_t max)
{
    char *end;
    errno = 0;
    const uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end || errno || value < min || value > max) {
        argp_error(state, "%s: \"%s\" is not a whole number from %" PRIu64 " to %" PRIu64, flag,
                   text, min, max);
    }
    return value;
}

double sw_flag_number(struct argp_state *state, const char *flag, const char *text, double min,
                      double max)
{
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || !(value >= min && value <= max)) {
        argp_error(state, "%s: \"%s\" is not a number from %.15g to %.15g", flag, text, min, max);
    }
    return value;
}

void sw_flag_name(struct argp_state *state, const char *flag, const char *text,
                  char name[SW_NAME_SIZE])
{
    sw_error error;
    if (sw_name_copy(name, text, &error) != SW_OK) {
        argp_error(state, "%s: %s", flag, error.message);
    }
}

unsigned sw_flag_choice(struct argp_state *state, const char *flag, const char *text,
                        const char *const *choices)
{
    char list[512] = "";
    for (unsigned i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0) {
            return i;
        }
        const char *gap = choices[i + 1] ? ", " : " or ";
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", i ? gap : "", choices[i]);
    }
    argp_error(state, "%s%s\"%s\" is not one of %s", flag, flag[0] ? ": " : "", text, list);
    return 0;
}

size_t sw_flag_vector(struct argp_state *state, const char *flag, const char *text, size_t least,
                      size_t most, double *values)
{
    const char *at = text;
    for (size_t count = 1; count <= most; count++) {
        char *end;
        values[count - 1] = strtod(at, &end);
        if (end == at || isnan(values[count - 1])) {
            break;
        }
        if (fabs(values[count - 1]) > SW_MAX_DISTANCE) {
            argp_error(state, "%s: \"%s\" is beyond the limit of 1,000 km", flag, text);
        }
        if (*end == '\0' && count >= least) {
            return count;
        }
        if (*end != ',') {
            break;
        }
        at = end + 1;
    }
    if (least == most) {
        argp_error(state, "%s: \"%s\" is not %zu numbers with commas between", flag, text, most);
    }
    argp_error(state, "%s: \"%s\" is not %zu or %zu numbers with commas between", flag, text, least,
               most);
    return 0;
}

int sw_exit_status(sw_status status)
{
    switch (status) {
    case SW_OK:
        return SW_EXIT_DONE;
    case SW_DIVERGED:
        return SW_EXIT_CHECK_FAILED;
    case SW_REVISION:
        return SW_EXIT_OTHER_REVISION;
    default:
        return SW_EXIT_BAD_INPUT;
    }
}
