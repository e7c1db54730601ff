/* `seaway replay rerun`. Standard output has only the bodies' lines. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/replay/replay.h"
#include "kernel/error.h"
#include "replay/rerun/rerun.h"

static const char *const sides[] = {[SW_ONLY_RECORDED] = "recording", [SW_ONLY_RERUN] = "rerun"};

static void print_note(void *progress, const char *label, const char *text)
{
    cli_progress_clear(progress);
    fprintf(stderr, "%s: %s\n", label, text);
}

static void show_progress(void *progress, uint64_t done, uint64_t total)
{
    cli_progress_show(progress, done, total);
}

static void print_json(const sw_stray *stray)
{
    json_t *line =
        json_pack("{sI ss so so so}", "id", (json_int_t)stray->id, "name", stray->name, "distance",
                  stray->measured ? json_real(stray->distance) : json_null(), "tick",
                  stray->measured ? json_integer((json_int_t)stray->tick) : json_null(), "rerun_id",
                  cli_json_id(stray->rerun_id));
    if (stray->presence != SW_IN_BOTH) {
        json_object_update_new(line, json_pack("{ss sI}", "only", sides[stray->presence],
                                               "only_tick", (json_int_t)stray->presence_tick));
    }
    cli_print_json(line);
}

static void print_row(const sw_stray *stray)
{
    if (stray->measured) {
        printf("%9" PRIu64 " %10.3f %8" PRIu64 "  %s", stray->id, stray->distance, stray->tick,
               stray->name);
    } else {
        printf("%9" PRIu64 " %10s %8s  %s", stray->id, "-", "-", stray->name);
    }
    if (stray->presence != SW_IN_BOTH) {
        printf(" (only in the %s at tick %" PRIu64 ")", sides[stray->presence],
               stray->presence_tick);
    }
    putchar('\n');
}

static sw_status conclude(const char *path, const sw_rerun_report *report, double tolerance,
                          sw_error *error)
{
    const sw_stray *worst = NULL, *one_sided = NULL;
    size_t past = 0, unjudged = 0;
    SW_LIST_EACH (const sw_stray, stray, report->strays) {
        worst = !worst || stray->distance > worst->distance ? stray : worst;
        one_sided = one_sided || stray->presence == SW_IN_BOTH ? one_sided : stray;
        past += stray->distance > tolerance;
        unjudged += !stray->measured && stray->presence == SW_IN_BOTH;
    }
    fflush(stdout);
    if (unjudged > 0) {
        fprintf(stderr, "warning: %zu %s came and went between the ticks that could be judged\n",
                unjudged, unjudged == 1 ? "body" : "bodies");
    }
    fprintf(stderr,
            "ticks %" PRIu64 " to %" PRIu64 ", judged at %" PRIu64 " of them; %" PRIu64
            " of %" PRIu64 " commands refused\n",
            report->first_tick, report->last_tick, report->judged_ticks, report->refused,
            report->commands);
    if (past > 0) {
        return sw_fail(error, SW_DIVERGED,
                       "%s: %zu %s past the tolerance of %g m; the furthest is body %" PRIu64
                       " \"%s\", by %.3g m at tick %" PRIu64,
                       path, past, past == 1 ? "body strays" : "bodies stray", tolerance, worst->id,
                       worst->name, worst->distance, worst->tick);
    }
    if (one_sided) {
        return sw_fail(error, SW_DIVERGED,
                       "%s: only the %s has body %" PRIu64 " \"%s\" at tick %" PRIu64, path,
                       sides[one_sided->presence], one_sided->id, one_sided->name,
                       one_sided->presence_tick);
    }
    fprintf(stderr, "%s: plays out alike, within %.3g m\n", path, worst ? worst->distance : 0.0);
    return SW_OK;
}

sw_status cli_replay_rerun(const sw_recording *recording, const cli_replay_options *options,
                           sw_error *error)
{
    cli_progress progress = {.what = "rerunning"};
    sw_rerun_def def = {.sim = &options->sim,
                        .record_path = options->record,
                        .note = print_note,
                        .progress = show_progress,
                        .user = &progress};
    cli_replay_span(recording, options, &def.from, &def.to);
    SW_TRY(options->world ? cli_load_world(options->world, &def.world, error) : SW_OK);
    sw_rerun_report report;
    sw_status status = sw_rerun(recording, &def, &report, error);
    cli_progress_clear(&progress);
    if (status == SW_OK) {
        if (!options->json) {
            printf("%9s %10s %8s  %s\n", "id", "distance", "tick", "name");
        }
        SW_LIST_EACH (const sw_stray, stray, report.strays) {
            if (stray->measured || stray->presence != SW_IN_BOTH) {
                (options->json ? print_json : print_row)(stray);
            }
        }
        status =
            conclude(sw_recording_describe(recording)->path, &report, options->tolerance, error);
    }
    free(report.strays.at);
    return status;
}
