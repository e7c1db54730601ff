/* `seaway replay verify` and `diff`, which report alike. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/replay/replay.h"
#include "kernel/error.h"
#include "replay/verify.h"

/* A value that is a number, true or false stays one. */
static json_t *json_of_value(const char *text)
{
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    return value ? value : json_string(text);
}

static json_t *json_of_divergence(const sw_divergence *divergence)
{
    const sw_body_difference *bodies = &divergence->bodies;
    json_t *object =
        json_pack("{sI s[oo]}", "tick", (json_int_t)divergence->tick, "hashes",
                  cli_json_hash(divergence->hashes[0]), cli_json_hash(divergence->hashes[1]));
    if (divergence->commands_differ) {
        json_object_set_new(object, "commands_tick",
                            json_integer((json_int_t)divergence->commands_tick));
    }
    if (bodies->id != 0) {
        json_object_update_new(object, json_pack("{sI sI so ss ss s[oo]}", "bodies_tick",
                                                 (json_int_t)divergence->bodies_tick, "bodies",
                                                 (json_int_t)bodies->body_count, "id",
                                                 cli_json_id(bodies->id), "name", bodies->name,
                                                 "field", bodies->first.field, "values",
                                                 json_of_value(bodies->first.values[0]),
                                                 json_of_value(bodies->first.values[1])));
    }
    return object;
}

static void print_divergence(const sw_divergence *divergence, const char *const sides[2])
{
    const sw_body_difference *bodies = &divergence->bodies;
    printf("first differs at tick %" PRIu64 "\n", divergence->tick);
    for (int i = 0; i < 2; i++) {
        printf("  %016" PRIx64 "  %s\n", divergence->hashes[i], sides[i]);
    }
    if (divergence->commands_differ) {
        printf("the commands first differ at tick %" PRIu64 "\n", divergence->commands_tick);
    }
    if (!divergence->compared) {
        puts("no later checkpoint shows the bodies; record with --full-detail to name one");
        return;
    }
    printf("at tick %" PRIu64 "%s, ", divergence->bodies_tick,
           divergence->bodies_tick == divergence->tick ? "" : " (the next checkpoint)");
    if (bodies->id == 0) {
        puts("every body's state agrees: look to joints, regions, content or the timeline");
        return;
    }
    printf("body %" PRIu64 " \"%s\" differs in %s\n", bodies->id, bodies->name,
           bodies->first.field);
    for (int i = 0; i < 2; i++) {
        printf("  %-24s  %s\n", bodies->first.values[i], sides[i]);
    }
    if (bodies->body_count > 1) {
        printf("%zu bodies differ in all\n", bodies->body_count);
    }
}

static void print_json(const sw_verdict *verdict, sw_status status, bool complete, json_t *object)
{
    json_object_update_new(
        object,
        json_pack("{sI sI so sb so}", "first_tick", (json_int_t)verdict->first_tick, "last_tick",
                  (json_int_t)verdict->last_tick, "hash", cli_json_hash(verdict->hash), "complete",
                  complete, "divergence",
                  status == SW_DIVERGED ? json_of_divergence(&verdict->divergence) : json_null()));
    cli_print_json(object);
}

static void show_progress(void *user, uint64_t done, uint64_t total)
{
    cli_progress_show(user, done, total);
}

sw_status cli_replay_verify(const sw_recording *recording, const cli_replay_options *options,
                            sw_error *error)
{
    const sw_recording_info *info = sw_recording_describe(recording);
    cli_progress progress = {.what = "verifying"};
    sw_verify_def def = {.sim = &options->sim, .progress = show_progress, .user = &progress};
    cli_replay_span(recording, options, &def.from, &def.to);
    sw_verdict verdict;
    const sw_status status = sw_verify(recording, &def, &verdict, error);
    cli_progress_clear(&progress);
    if (status != SW_OK && status != SW_DIVERGED && !(status == SW_REVISION && verdict.judged)) {
        return status;
    }
    if (options->json) {
        print_json(&verdict, status, info->complete,
                   json_pack("{so}", "file", cli_json_file(recording)));
    } else if (status == SW_DIVERGED) {
        print_divergence(&verdict.divergence, (const char *const[]){"recorded", "simulated"});
    } else {
        printf("%s: ticks %" PRIu64 " to %" PRIu64 " verify, ending with hash %016" PRIx64 "%s\n",
               info->path, verdict.first_tick, verdict.last_tick, verdict.hash,
               info->complete ? "" : "; the file is not complete");
    }
    const bool whole_file = options->from == CLI_NO_TICK && options->to == CLI_NO_TICK;
    return status == SW_OK && whole_file ? sw_recording_check_damage(recording, error) : status;
}

sw_status cli_replay_diff(const sw_recording *a, const sw_recording *b,
                          const cli_replay_options *options, sw_error *error)
{
    const sw_recording_info *first = sw_recording_describe(a), *second = sw_recording_describe(b);
    sw_verdict verdict;
    const sw_status status = sw_diff(a, b, &verdict, error);
    if (status != SW_OK && status != SW_DIVERGED) {
        return status;
    }
    if (options->json) {
        print_json(&verdict, status, first->complete && second->complete,
                   json_pack("{s[oo]}", "files", cli_json_file(a), cli_json_file(b)));
    } else if (status == SW_DIVERGED) {
        print_divergence(&verdict.divergence, (const char *const[]){first->path, second->path});
    } else {
        printf("the ticks that both hold, %" PRIu64 " to %" PRIu64
               ", agree, ending with hash %016" PRIx64 "\n",
               verdict.first_tick, verdict.last_tick, verdict.hash);
    }
    SW_TRY(status);
    SW_TRY(sw_recording_check_damage(a, error));
    return sw_recording_check_damage(b, error);
}
