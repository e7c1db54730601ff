/* Rules with no server, and their annotations. */
#include <inttypes.h>

#include "cli/cli.h"

/* What a script prints is for its author, so it is not held back as information would be. */
static void write_log(void *user, bool is_fault, const char *event, const char *text)
{
    (void)event;
    fprintf(stderr, "%stick %" PRIu64 ": %s\n", is_fault ? "warning: " : "", sw_sim_tick(user),
            text);
}

sw_status cli_load_rules(sw_sim *sim, const char *path, sw_rules **rules, sw_error *error)
{
    return sw_rules_create(sim, path, &(sw_rules_host){.user = sim, .log = write_log}, rules,
                           error);
}

int cli_annotations(int argc, char **argv)
{
    static const sw_option options[] = {{0}};
    static const sw_command_line line = {
        .options = options,
        .doc = "Print all that rules can call, as a ---@meta file for the Lua language server."};
    sw_options_parse(&line, argc, argv, NULL);
    sw_rules_print_annotations(stdout);
    return SW_EXIT_DONE;
}
