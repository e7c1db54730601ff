/* The verbs that make and patch holes. */
#include "cli/ctl/ctl.h"

/* Returns whether it is in the body's frame. Where both are given, the one in the world is left
 * unread, which is reported. */
static bool read_point(ctl_job *job, double at[3])
{
    const bool local = ctl_doubles(job, "--local-at", 3, at);
    ctl_require(job, local || ctl_doubles(job, "--at", 3, at), "--at or --local-at");
    return local;
}

static void read_hole(ctl_job *job)
{
    ctl_start_command(job, SW_COMMAND_HOLE);
    ctl_body_word(job, &job->command.body);
    sw_hole_def *hole = &job->command.as.hole;
    hole->local = read_point(job, hole->at);
    ctl_require(job, ctl_float(job, "--area", &hole->area), "--area");
    ctl_name(job, "--interior", hole->interior);
    ctl_name(job, "--to", hole->to);
}

static void read_patch(ctl_job *job)
{
    ctl_start_command(job, SW_COMMAND_PATCH);
    ctl_body_word(job, &job->command.body);
    sw_hole_patch *patch = &job->command.as.patch;
    patch->local = read_point(job, patch->at);
    ctl_float(job, "--radius", &patch->radius);
}

const ctl_verb ctl_hole_verbs[] = {
    {"hole", "BODY --at|--local-at X,Y,Z --area M2 [--interior NAME] [--to NAME]",
     "Make a hole in a hull or a bulkhead", read_hole, ctl_run_command},
    {"patch", "BODY --at|--local-at X,Y,Z [--radius M]", "Close the hole nearest to a point",
     read_patch, ctl_run_command},
    {0}};
