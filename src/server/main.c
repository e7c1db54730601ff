#include "server/flags.h"

int main(int argc, char **argv)
{
    static const struct argp argp = {.doc = "The authoritative water server."};
    sw_flags_parse(&argp, argc, argv, NULL);
    return SW_EXIT_BAD_INPUT;
}
