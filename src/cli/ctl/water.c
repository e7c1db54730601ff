/* The verbs that add to the water's timeline, and to the content. */
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/ctl/ctl.h"

/* A number that cannot be negative. */
static bool read_size(ctl_job *job, const char *name, double *value)
{
    const bool given = ctl_number(job, name, value);
    if (given && *value < 0.0) {
        argp_error(job->state, "%s: %g is below 0", name, *value);
    }
    return given;
}

static sw_change *start_change(ctl_job *job, sw_change_kind kind)
{
    ctl_start_command(job, SW_COMMAND_CHANGE_WATER);
    sw_change *change = &job->command.as.change;
    change->kind = kind;
    if (kind != SW_CHANGE_WIND) {
        ctl_name_word(job, "WATER", change->water);
    }
    if (kind != SW_CHANGE_ADD && kind != SW_CHANGE_REMOVE) {
        read_size(job, "--over", &change->over);
    }
    return change;
}

static void need_size(ctl_job *job, const char *name, double *value)
{
    ctl_require(job, read_size(job, name, value), name);
}

static void read_weather(ctl_job *job)
{
    ctl_name_word(job, "SEA", start_change(job, SW_CHANGE_WEATHER)->sea);
}

static void read_wind(ctl_job *job)
{
    sw_change *change = start_change(job, SW_CHANGE_WIND);
    need_size(job, "--speed", &change->speed);
    ctl_number(job, "--direction", &change->direction);
}

static void read_tide(ctl_job *job)
{
    sw_change *change = start_change(job, SW_CHANGE_TIDE);
    need_size(job, "--amplitude", &change->amplitude);
    read_size(job, "--period", &change->period);
    ctl_number(job, "--phase", &change->phase);
}

static void read_level(ctl_job *job)
{
    sw_change *change = start_change(job, SW_CHANGE_LEVEL);
    ctl_require(job, ctl_number(job, "--level", &change->level), "--level");
}

static void read_storm(ctl_job *job)
{
    sw_change *change = start_change(job, SW_CHANGE_STORM);
    ctl_require(job, ctl_doubles(job, "--at", 2, change->at), "--at");
    need_size(job, "--radius", &change->radius);
    ctl_doubles(job, "--velocity", 2, change->velocity);
    read_size(job, "--gain", &change->gain);
    read_size(job, "--duration", &change->duration);
}

static void read_add(ctl_job *job)
{
    start_change(job, SW_CHANGE_ADD);
}

static void read_remove(ctl_job *job)
{
    start_change(job, SW_CHANGE_REMOVE);
}

static void read_define(ctl_job *job)
{
    static const char *const kinds[] = {"model", "sea", "water", NULL};
    ctl_start_command(job, SW_COMMAND_DEFINE);
    const int kind = SW_CONTENT_MODEL + ctl_choice(job, ctl_word(job, "a kind"), kinds);
    const char *name = ctl_word(job, "NAME");
    const char *path = ctl_option(job, "--world");
    ctl_require(job, path != NULL, "--world");
    sw_error error;
    if (cli_load_world(path, &job->source, &error) != SW_OK ||
        sw_world_export(job->source, (sw_content_kind)kind, name, &job->command.as.content.bytes,
                        &job->command.as.content.size, &error) != SW_OK) {
        exit(cli_fail(&error));
    }
}

const ctl_verb ctl_water_verbs[] = {
    {"weather", "WATER SEA [--over S]", "Blend to another sea; \"\" is still water", read_weather,
     ctl_run_command},
    {"wind", "--speed M/S [--direction ANGLE] [--over S]", "Blend to another wind", read_wind,
     ctl_run_command},
    {"tide", "WATER --amplitude M [--period S] [--phase ANGLE] [--over S]", "Blend to another tide",
     read_tide, ctl_run_command},
    {"level", "WATER --level Y [--over S]", "Raise or lower a water", read_level, ctl_run_command},
    {"storm", "WATER --at X,Z --radius M [--velocity X,Z] [--gain] [--duration]",
     "Start a storm that travels", read_storm, ctl_run_command},
    {"add-water", "WATER", "Make a defined water appear", read_add, ctl_run_command},
    {"remove-water", "WATER", "Make it disappear", read_remove, ctl_run_command},
    {"define", "model|sea|water NAME --world FILE", "Add content from a world file", read_define,
     ctl_run_command},
    {0}};
