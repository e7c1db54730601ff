/* seaway replay upgrade: reads the lines of --poses, and reports what was written. */
#include "replay/upgrade.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/replay/replay.h"
#include "kernel/error.h"
#include "replay/tracking.h"

enum { LONGEST_LINE = 1 << 16 };

typedef struct pose_file {
    FILE *stream;
    const char *name;
    uint64_t line, last_tick;
    cli_progress progress;
    char text[LONGEST_LINE];
} pose_file;

static sw_status read_pose(json_t *object, sw_exported_pose *pose, sw_error *error)
{
    json_error_t cause;
    json_int_t tick, id;
    const char *name;
    double q[4], v[3], w[3], *at = pose->state.position;
    pose->state = sw_state_default(0);
    if (json_unpack_ex(object, &cause, 0, "{sI sI ss s[FFF!] s[FFFF!] s[FFF!] s[FFF!]}", "tick",
                       &tick, "id", &id, "name", &name, "position", at, at + 1, at + 2, "rotation",
                       q, q + 1, q + 2, q + 3, "velocity", v, v + 1, v + 2, "spin", w, w + 1,
                       w + 2) != 0) {
        return sw_fail(error, SW_INVALID, "not a body's line of replay export --json: %s",
                       cause.text);
    }
    if (json_is_true(json_object_get(object, "reconstructed"))) {
        return sw_fail(
            error, SW_INVALID,
            "the pose is reconstructed; export with the release that made the recording");
    }
    if (tick < 0 || id <= SW_MAX_SLOT || strlen(name) >= SW_NAME_SIZE) {
        return sw_fail(error, SW_INVALID, "no body can have that tick, ID and name");
    }
    pose->tick = (uint64_t)tick;
    pose->id = (sw_body_id)id;
    snprintf(pose->name, sizeof pose->name, "%s", name);
    sw_quat_storef((sw_quat){q[0], q[1], q[2], q[3]}, pose->state.rotation);
    sw_v3_storef(sw_v3_load(v), pose->state.velocity);
    sw_v3_storef(sw_v3_load(w), pose->state.spin);
    return sw_state_check(&pose->state, error);
}

static sw_status parse_line(const char *text, sw_exported_pose *pose, sw_error *error)
{
    json_error_t cause;
    json_t *object = json_loads(text, 0, &cause);
    const sw_status status =
        object ? read_pose(object, pose, error)
               : sw_fail(error, SW_INVALID, "not a line of replay export --json: %s", cause.text);
    json_decref(object);
    return status;
}

static sw_status next_pose(void *user, sw_exported_pose *pose, sw_error *error)
{
    pose_file *file = user;
    while (fgets(file->text, sizeof file->text, file->stream)) {
        pose->line = ++file->line;
        if (file->text[strspn(file->text, " \t\r\n")] != '\0') {
            SW_TRY(sw_locate(parse_line(file->text, pose, error), error, "%s:%" PRIu64, file->name,
                             file->line));
            cli_progress_show(&file->progress, pose->tick, file->last_tick);
            return SW_OK;
        }
    }
    pose->line = 0;
    return ferror(file->stream)
               ? sw_fail(error, SW_IO, "%s: cannot read: %s", file->name, strerror(errno))
               : SW_OK;
}

static sw_status upgrade_with_poses(const sw_recording *old, const char *path, const char *poses,
                                    sw_error *error)
{
    const bool piped = strcmp(poses, "-") == 0;
    pose_file file = {.stream = piped ? stdin : fopen(poses, "re"),
                      .name = piped ? "stdin" : poses,
                      .last_tick = sw_recording_describe(old)->last_tick,
                      .progress.what = "upgrading"};
    if (!file.stream) {
        return sw_fail(error, SW_IO, "%s: cannot open it: %s", poses, strerror(errno));
    }
    const sw_status status =
        sw_recording_upgrade(old, path, &(sw_pose_lines){file.name, next_pose, &file}, error);
    cli_progress_clear(&file.progress);
    if (!piped) {
        fclose(file.stream);
    }
    return status;
}

sw_status cli_replay_upgrade(const sw_recording *old, const char *path,
                             const cli_replay_options *options, sw_error *error)
{
    const sw_recording_info *info = sw_recording_describe(old);
    bool tracked;
    SW_TRY(sw_recording_has_track(old, &tracked, error));
    SW_TRY(options->poses ? upgrade_with_poses(old, path, options->poses, error)
                          : sw_recording_upgrade(old, path, NULL, error));
    tracked |= options->poses != NULL;
    if (!tracked && !info->head.full_detail) {
        fprintf(stderr,
                "warning: %s: poses between its checkpoints stay reconstructed; --poses takes the "
                "true ones from release %s\n",
                path, info->head.release);
    }
    json_t *report =
        json_pack("{sI sI si sb}", "first_tick", (json_int_t)info->first_tick, "last_tick",
                  (json_int_t)info->last_tick, "format", SW_RECORDING_VERSION, "track", tracked);
    cli_print_result(report, options->json);
    json_decref(report);
    return SW_OK;
}
