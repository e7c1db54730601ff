#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "cli/cli.h"
#include "kernel/error.h"
#include "kernel/text.h"
#include "program/streams.h"

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *job;
} subcommands[] = {
    {"check", cli_check, "validate and summarise a world file"},
    {"query", cli_query, "the water at a place and tick"},
    {"raycast", cli_raycast, "the first thing that a ray or a sphere hits at a tick"},
    {"overlap", cli_overlap, "the bodies in a sphere, a capsule or a box at a tick"},
    {"simulate", cli_simulate, "run a world offline, flat out"},
    {"annotations", cli_annotations, "describe what rules can call, for an editor"},
    {"plot", cli_plot, "draw a map of a world as a PNG"},
    {"hydro", cli_hydro, "draft, stability and righting curve of a model"},
    {"trials", cli_trials, "speed, turning, roll and sailing trials of a model"},
    {"watch", cli_watch, "print bodies as a client has them"},
    {"ctl", cli_ctl, "administer a running server"},
    {"token", cli_token, "make a key or a join token"},
    {"load", cli_load, "put a bounded load of real clients on a server"},
    {"replay", cli_replay, "verify, export, compare, cut, rerun or upgrade recordings"},
    {"view", cli_view, "look through a recording in a browser"},
};

int cli_fail(const sw_error *error)
{
    fprintf(stderr, "%s\n", error->message);
    return sw_exit_status(error->status);
}

int cli_fail_remote(const sw_error *error)
{
    cli_fail(error);
    return SW_EXIT_SERVER;
}

void cli_exit_on_failure(sw_status status, const sw_error *error)
{
    if (status != SW_OK) {
        exit(cli_fail(error));
    }
}

sw_status cli_load_world(const char *path, sw_world **world, sw_error *error)
{
    SW_TRY(sw_world_load(path, world, error));
    const char *warning;
    for (size_t i = 0; (warning = sw_world_warning(*world, i)); i++) {
        fprintf(stderr, "warning: %s\n", warning);
    }
    return SW_OK;
}

int cli_with_world(const char *path, void *request,
                   sw_status (*job)(void *request, const sw_world *world, sw_error *error))
{
    sw_error error;
    sw_world *world;
    cli_exit_on_failure(cli_load_world(path, &world, &error), &error);
    const sw_status status = job(request, world, &error);
    sw_world_destroy(world);
    return status == SW_OK ? SW_EXIT_DONE : cli_fail(&error);
}

sw_status cli_load_sim(const char *path, const sw_sim_def *def, sw_sim **sim, sw_error *error)
{
    sw_world *world;
    SW_TRY(cli_load_world(path, &world, error));
    const sw_status status = sw_sim_create(world, def, sim, error);
    if (status != SW_OK) {
        sw_error_locate(error, "%s", path);
    }
    return status;
}

/* A long session has more parts than a program may usually keep open. */
static void allow_many_files(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < files.rlim_max) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

sw_status cli_open_part(sw_recording_list *files, const char *path, sw_error *error)
{
    allow_many_files();
    SW_TRY(sw_recording_list_open(files, path, error));
    const char *warning;
    for (size_t i = 0; (warning = sw_recording_warning(files->at[files->count - 1], i)); i++) {
        fprintf(stderr, "warning: %s\n", warning);
    }
    return SW_OK;
}

sw_status cli_open_recording(const char *path, char *const *more, sw_recording **recording,
                             sw_error *error)
{
    sw_recording_list files = {0};
    sw_status status = cli_open_part(&files, path, error);
    for (; status == SW_OK && more && *more; more++) {
        status = cli_open_part(&files, *more, error);
    }
    if (status == SW_OK) {
        status = sw_recording_join(&files, recording, error);
    }
    sw_recording_list_free(&files);
    return status;
}

static void print_usage(FILE *to)
{
    fputs("Usage: seaway COMMAND [OPTION...]\n"
          "Tools for Seaway, the authoritative water server.\n\nCommands:\n",
          to);
    for (size_t i = 0; i < SW_COUNT(subcommands); i++) {
        fprintf(to, "  %-12s %s\n", subcommands[i].name, subcommands[i].job);
    }
    fputs("\n`seaway COMMAND --help` lists a command's options.\n", to);
}

static int dispatch(int argc, char **argv)
{
    sw_suggestion suggestion = {.word = argv[0]};
    for (size_t i = 0; i < SW_COUNT(subcommands); i++) {
        if (strcmp(argv[0], subcommands[i].name) == 0) {
            static char name[32];
            snprintf(name, sizeof name, "seaway %s", subcommands[i].name);
            argv[0] = name;
            return subcommands[i].run(argc, argv);
        }
        sw_suggestion_offer(&suggestion, subcommands[i].name);
    }
    if (suggestion.best) {
        fprintf(stderr, "seaway: unknown command \"%s\"; did you mean \"%s\"?\n", argv[0],
                suggestion.best);
    } else {
        fprintf(stderr, "seaway: unknown command \"%s\"; `seaway --help` lists them\n", argv[0]);
    }
    return SW_EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    sw_reserve_standard_streams();
    int status = SW_EXIT_DONE;
    if (argc < 2) {
        print_usage(stderr);
        status = SW_EXIT_BAD_INPUT;
    } else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_usage(stdout);
    } else if (strcmp(argv[1], "--version") == 0) {
        puts(PACKAGE_STRING);
    } else {
        status = dispatch(argc - 1, argv + 1);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "seaway: cannot write the output: %s\n", strerror(errno));
        return status == SW_EXIT_DONE ? SW_EXIT_BAD_INPUT : status;
    }
    return status;
}
