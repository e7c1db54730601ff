#include "replay/resume.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "kernel/error.h"
#include "kernel/sized.h"
#include "replay/file/parts.h"
#include "replay/file/retention.h"
#include "replay/playback.h"
#include "replay/rights/carry.h"
#include "replay/script_section.h"
#include "sim/share/share.h"
#include "sim/support/solver_build.h"

typedef struct resumption {
    sw_resume_def def;
    bool in_place;
    sw_recording *session; /* all its parts, if several were given */
    sw_recording *recording;
    const sw_recording_info *info;
    sw_playback *playback;
    sw_recorder *recorder;
    uint64_t tick;      /* to go on from */
    sw_checkpoint from; /* the saved state to start from */
} resumption;

static bool is_branch(const resumption *job)
{
    return job->def.from_tick != SW_LAST_TICK;
}

void sw_resume_def_init(sw_resume_def *def, uint32_t size)
{
    const sw_resume_def full = {.from_tick = SW_LAST_TICK};
    sw_sized_give(def, size, &full, sizeof full);
}

SW_PRINTF(2, 3) static void warn(const resumption *job, const char *format, ...)
{
    char message[sizeof(sw_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (job->def.warn) {
        job->def.warn(job->def.user, message);
    }
}

/* Changes `path` to that of the part to go on from. */
static sw_status choose_part(resumption *job, const char **path, sw_error *error)
{
    const sw_recording_info *whole = sw_recording_describe(job->session);
    const sw_recording *chosen = sw_recording_part(job->session, whole->part_count - 1);
    if (is_branch(job)) {
        const sw_checkpoint *from;
        SW_TRY(sw_recording_checkpoint_for(job->session, job->def.from_tick, 0, &from, error));
        chosen = sw_recording_part_at(job->session, job->def.from_tick);
    }
    for (size_t i = 0; job->def.record_path && i < whole->part_count; i++) {
        const sw_recording *part = sw_recording_part(job->session, i);
        if (part != chosen &&
            sw_same_file(sw_recording_describe(part)->path, job->def.record_path)) {
            return sw_fail(error, SW_INVALID,
                           "%s: is a part of the session; a branch needs another file to record to",
                           job->def.record_path);
        }
    }
    *path = sw_recording_describe(chosen)->path;
    return SW_OK;
}

/* The file is locked before it is read, so that it cannot grow meanwhile. */
static sw_status open_files(resumption *job, const char *path, sw_error *error)
{
    const char *target = job->def.record_path;
    job->in_place = !target || sw_same_file(path, target);
    if (job->in_place && is_branch(job)) {
        return sw_fail(error, SW_INVALID,
                       "%s: a branch from an earlier tick needs another file to record to", path);
    }
    SW_TRY(
        sw_recorder_create(job->in_place ? path : target, job->def.record, &job->recorder, error));
    SW_TRY(job->in_place ? sw_recorder_claim(job->recorder, error)
                         : sw_recorder_check_free(job->recorder, error));
    SW_TRY(sw_recording_open(path, &job->recording, error));
    job->info = sw_recording_describe(job->recording);
    sw_recorder_set_session(job->recorder, job->in_place ? job->info->head.session : 0);
    if (job->in_place && job->info->rotated) {
        return sw_fail(error, SW_INVALID,
                       "%s: its session went on in a later file; resume that one, or record to "
                       "a new file to branch off from this one",
                       path);
    }
    const char *warning;
    for (size_t i = 0; (warning = sw_recording_warning(job->recording, i)); i++) {
        warn(job, "%s", warning);
    }
    return SW_OK;
}

/* Revision 1 saved the state at a stop apart from its checkpoints. It is exact for every body. */
static sw_status find_later_state(resumption *job, sw_error *error)
{
    sw_cursor cursor;
    sw_cursor_init(&cursor, job->recording);
    sw_status status = sw_cursor_seek(&cursor, &job->from, error);
    while (status == SW_OK && cursor.entry.kind != SW_CHUNK_END && cursor.entry.tick <= job->tick) {
        if (cursor.entry.kind == SW_CHUNK_STATE) {
            job->from.tick = cursor.entry.tick;
            job->from.offset = cursor.offset;
            job->from.item_count = cursor.chunk.item_count;
        }
        status = sw_cursor_next(&cursor, error);
    }
    sw_cursor_free(&cursor);
    return status;
}

/* An exact start is early enough to fill the rewind window. Steps that cannot be repeated exactly
 * drift, so as few of those are taken as can be. */
static sw_status choose_start(resumption *job, bool exact, sw_error *error)
{
    const sw_checkpoint *last = &job->info->checkpoints[job->info->checkpoint_count - 1], *from;
    job->tick = is_branch(job) ? job->def.from_tick : last->last_tick;
    SW_TRY(sw_recording_checkpoint_for(job->recording, job->tick, 0, &from, error));
    job->from = *from;
    if (!exact) {
        SW_TRY(find_later_state(job, error));
    }
    SW_TRY(sw_playback_restore(job->playback, &job->from, error));
    if (sw_sim_is_shared(sw_playback_sim(job->playback))) {
        return sw_fail(error, SW_INVALID,
                       "%s: is one node's part of a cluster, which goes on from its own logs",
                       job->info->path);
    }
    if (!exact) {
        return SW_OK;
    }
    const sw_settings *settings = sw_world_settings(sw_sim_world(sw_playback_sim(job->playback)));
    const uint64_t window = (uint64_t)ceil(settings->rewind * settings->tick_rate);
    const sw_checkpoint *latest = from;
    SW_TRY(sw_recording_checkpoint_for(job->recording, job->tick, window, &from, error));
    job->from = *from;
    return from == latest ? SW_OK : sw_playback_restore(job->playback, from, error);
}

static sw_status play_on(resumption *job, sw_error *error)
{
    while (sw_sim_tick(sw_playback_sim(job->playback)) < job->tick) {
        SW_TRY(sw_playback_step(job->playback, error));
    }
    return SW_OK;
}

/* Clients may have heard of timeline entries from ticks that are lost, so each is given again, to
 * start when it did. A command that the simulation has carried out is recorded like any other. */
static sw_status keep_timeline(resumption *job, sw_error *error)
{
    sw_sim *sim = sw_playback_sim(job->playback);
    const size_t held = sw_world_item_count(sw_sim_world(sim));
    if (held >= job->info->item_count) {
        return SW_OK;
    }
    sw_world *world;
    SW_TRY(sw_recording_world(job->recording, &world, error));
    sw_status status = SW_OK;
    for (size_t i = held; i < sw_world_item_count(world) && status == SW_OK; i++) {
        const sw_item *item = sw_world_item(world, i);
        const bool is_change = item->kind == SW_ITEM_CHANGE;
        sw_command command =
            sw_command_default(is_change ? SW_COMMAND_CHANGE_WATER : SW_COMMAND_DEFINE);
        if (is_change) {
            command.as.change = *(const sw_change *)item->value;
        } else {
            command.as.content.bytes = item->bundle;
            command.as.content.size = item->bundle_size;
        }
        status = sw_sim_command(sim, &command, NULL, error);
    }
    sw_world_destroy(world);
    SW_TRY(status);
    return sw_sim_step(sim, error);
}

static sw_status keep_script(resumption *job, sw_error *error)
{
    sw_script *script = sw_world_script(sw_sim_world(sw_playback_sim(job->playback)));
    return sw_script_load(script, job->recording, job->tick, error);
}

/* A new file must open with a checkpoint, so it records the ticks since one as they are replayed.
 */
static sw_status go_on_in_new_file(resumption *job, sw_error *error)
{
    SW_TRY(keep_script(job, error));
    SW_TRY(sw_recorder_begin(job->recorder, sw_playback_sim(job->playback),
                             job->in_place ? job->info->head.part + 1 : 1, error));
    SW_TRY(play_on(job, error));
    sw_error cause;
    if (sw_playback_check(job->playback, &cause) != SW_OK) {
        warn(job, "%s; going on from the state saved at tick %" PRIu64 "%s", cause.message,
             job->from.tick, job->from.tick < job->tick ? " and the commands after it" : "");
    }
    if (!is_branch(job)) {
        if (job->tick < job->info->last_tick) {
            warn(job, "%s: ticks %" PRIu64 " to %" PRIu64 " cannot be reached past the damage",
                 job->info->path, job->tick + 1, job->info->last_tick);
        }
        SW_TRY(keep_timeline(job, error));
    }
    SW_TRY(sw_recorder_publish(job->recorder, error));
    if (job->in_place) {
        warn(job, "%s: cannot be extended, so it is kept under a numbered name", job->info->path);
    }
    return SW_OK;
}

static sw_status run(resumption *job, const char *path, sw_error *error)
{
    SW_TRY(open_files(job, path, error));
    const uint64_t wanted = is_branch(job) ? job->def.from_tick : job->info->last_tick;
    /* A file that goes on in place is read under its lock, so it may hold more than `session`. */
    const sw_recording *rights = job->session && !job->in_place ? job->session : job->recording;
    SW_TRY(sw_recorder_inherit_rights(job->recorder, rights, wanted, error));
    if (sw_recording_describe(rights)->rotated) {
        warn(job,
             "%s: its session went on in a later file, so the branch lacks any grant, revocation "
             "or kick after tick %" PRIu64 "; give seawayd the later parts too",
             sw_recording_describe(rights)->path, sw_recording_describe(rights)->last_tick);
    }
    SW_TRY(sw_playback_create(job->recording, job->def.sim, &job->playback, error));
    const bool same_build = sw_recording_check_revision(job->recording, NULL) == SW_OK &&
                            strcmp(job->info->head.solver, SW_SOLVER_BUILD) == 0;
    SW_TRY(choose_start(job, same_build, error));
    SW_TRY(sw_recorder_inherit_feed(job->recorder, job->recording, job->tick, error));
    if (job->in_place && same_build && job->info->version == SW_RECORDING_VERSION &&
        job->info->damage_count == 0) {
        SW_TRY(play_on(job, error));
        sw_error cause;
        if (sw_playback_check(job->playback, &cause) == SW_OK) {
            SW_TRY(keep_script(job, error));
            return sw_recorder_extend(job->recorder, sw_playback_sim(job->playback), job->info,
                                      error);
        }
        SW_TRY(choose_start(job, false, error));
    }
    return go_on_in_new_file(job, error);
}

sw_status sw_sim_resume_parts(const char *path, const char *const *others, size_t count,
                              const sw_resume_def *def, sw_sim **sim, sw_recorder **recorder,
                              sw_error *error)
{
    resumption job = {.def = sw_resume_def_default()};
    SW_TRY(sw_sized_take(&job.def, sizeof job.def, def, error));
    if (count > 0) {
        SW_TRY(sw_recording_open_parts(path, others, count, &job.session, error));
    }
    sw_status status = job.session ? choose_part(&job, &path, error) : SW_OK;
    if (status == SW_OK) {
        status = run(&job, path, error);
    }
    if (status == SW_OK) {
        status = sw_recorder_skip_lost_ids(job.recorder, sw_playback_sim(job.playback), error);
    }
    if (status == SW_OK) {
        *sim = sw_playback_release(job.playback);
        *recorder = job.recorder;
    } else {
        sw_recorder_stop(job.recorder, NULL);
    }
    sw_playback_destroy(job.playback);
    sw_recording_close(job.recording);
    sw_recording_close(job.session);
    return status;
}

sw_status sw_sim_resume(const char *path, const sw_resume_def *def, sw_sim **sim,
                        sw_recorder **recorder, sw_error *error)
{
    return sw_sim_resume_parts(path, NULL, 0, def, sim, recorder, error);
}

static sw_status succeed(sw_recorder *recorder, sw_sim *sim, const sw_recording_head *last,
                         sw_error *error)
{
    sw_recorder_set_session(recorder, last->session);
    SW_TRY(sw_recorder_claim(recorder, error));
    SW_TRY(sw_recorder_begin(recorder, sim, last->part + 1, error));
    return sw_recorder_publish(recorder, error);
}

sw_status sw_recorder_start_next(sw_sim *sim, const char *path, const sw_record_def *def,
                                 sw_recorder **recorder, sw_error *error)
{
    sw_recording_head last;
    if ((def && def->overwrite) || !sw_peek_head(path, &last)) {
        return sw_recorder_start(sim, path, def, recorder, error);
    }
    sw_recorder *made;
    SW_TRY(sw_recorder_create(path, def, &made, error));
    const sw_status status = succeed(made, sim, &last, error);
    if (status != SW_OK) {
        sw_recorder_stop(made, NULL);
        return status;
    }
    *recorder = made;
    return SW_OK;
}
