#include "replay/file/recording.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "content/world.h"
#include "kernel/assert.h"
#include "kernel/sort.h"
#include "replay/file/files.h"
#include "replay/file/scan.h"
#include "sim/support/solver_build.h"

enum { MOST_DAMAGE_WARNINGS = 10 };

static void note_warnings(sw_recording *recording)
{
    const sw_recording_info *info = &recording->info;
    sw_notes *notes = &recording->notes;
    snprintf(notes->place, sizeof notes->place, "%s", info->path);
    for (size_t i = 0; i < info->damage_count && i < MOST_DAMAGE_WARNINGS; i++) {
        sw_notes_warn(notes, "damaged at offset %" PRIu64 ", for %" PRIu64 " bytes",
                      info->damage[i].offset, info->damage[i].size);
    }
    if (info->item_count > recording->items.count) {
        sw_notes_warn(
            notes, "content was lost to damage, so the water after tick %" PRIu64 " is provisional",
            info->checkpoints[info->checkpoint_count - 1].tick);
    }
    if (info->torn_bytes > 0) {
        sw_notes_warn(notes,
                      "a torn tail of %" PRIu64 " bytes at offset %" PRIu64
                      " is dropped; the last whole tick is %" PRIu64,
                      info->torn_bytes, info->size - info->torn_bytes, info->last_tick);
    } else if (!info->complete && info->damage_count == 0) {
        sw_notes_warn(notes,
                      "it was not closed, so its tail is torn or is still being written; the last "
                      "whole tick is %" PRIu64,
                      info->last_tick);
    }
    if (info->head.revision == sw_simulation_revision() &&
        strcmp(info->head.solver, SW_SOLVER_BUILD) != 0) {
        sw_notes_warn(notes, "its contacts were solved by \"%s\", and may differ under \"%s\"",
                      info->head.solver, SW_SOLVER_BUILD);
    }
}

static sw_status load(sw_recording *recording, const char *path, sw_error *error)
{
    struct stat file;
    recording->fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (recording->fd < 0 || fstat(recording->fd, &file) != 0) {
        return sw_fail_errno(error, path, "open it");
    }
    if (!S_ISREG(file.st_mode)) {
        return sw_fail(error, SW_INVALID, "%s: a recording must be a regular file", path);
    }
    recording->info.path = recording->path = strdup(path);
    if (!recording->path) {
        return sw_fail_memory(error);
    }
    recording->info.size = (uint64_t)file.st_size;
    SW_TRY(sw_recording_scan(recording, error));
    note_warnings(recording);
    return SW_OK;
}

sw_status sw_recording_open(const char *path, sw_recording **recording, sw_error *error)
{
    sw_recording *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    sw_error cause; /* the scan meets, and gets past, failures that the caller must not see */
    const sw_status status = load(made, path, &cause);
    if (status != SW_OK) {
        sw_recording_close(made);
        return sw_fail(error, status, "%s", cause.message);
    }
    *recording = made;
    return SW_OK;
}

void sw_recording_close(sw_recording *recording)
{
    if (!recording) {
        return;
    }
    sw_recording_list_free(&recording->parts);
    sw_close(&recording->fd);
    sw_item_log_free(&recording->items);
    sw_notes_free(&recording->notes);
    free(recording->checkpoints.at);
    free(recording->damage.at);
    free(recording->path);
    free(recording);
}

const sw_recording_info *sw_recording_describe(const sw_recording *recording)
{
    return &recording->info;
}

const sw_recording *sw_recording_part(const sw_recording *recording, size_t index)
{
    SW_ASSERT(index < recording->info.part_count);
    return recording->parts.count > 0 ? recording->parts.at[index] : recording;
}

const sw_recording *sw_recording_part_at(const sw_recording *recording, uint64_t tick)
{
    const sw_recording_info *info = &recording->info;
    const size_t before =
        sw_count_up_to(info->checkpoints, info->checkpoint_count, sizeof(sw_checkpoint), tick);
    return sw_recording_part(recording, info->checkpoints[before > 0 ? before - 1 : 0].part);
}

const char *sw_recording_warning(const sw_recording *recording, size_t index)
{
    for (size_t i = 0; i < recording->info.part_count; i++) {
        const sw_notes *notes = &sw_recording_part(recording, i)->notes;
        if (index < notes->warnings.count) {
            return notes->warnings.at[index];
        }
        index -= notes->warnings.count;
    }
    return NULL;
}

sw_status sw_recording_world(const sw_recording *recording, sw_world **world, sw_error *error)
{
    recording = sw_recording_part(recording, recording->info.part_count - 1);
    const sw_recording_info *info = &recording->info;
    const bool whole = info->item_count <= recording->items.count;
    SW_TRY(sw_locate(sw_item_log_world(&recording->items,
                                       whole ? info->item_count : recording->items.count, world,
                                       error),
                     error, "%s", recording->path));
    sw_world_settle(*world,
                    whole ? info->last_tick : info->checkpoints[info->checkpoint_count - 1].tick);
    return SW_OK;
}

sw_status sw_recording_check_damage(const sw_recording *recording, sw_error *error)
{
    for (size_t i = 0; i < recording->info.part_count; i++) {
        const sw_recording_info *info = &sw_recording_part(recording, i)->info;
        if (info->damage_count > 0) {
            return sw_fail(
                error, SW_MALFORMED,
                "%s: damaged in %zu place%s, first at offset %" PRIu64
                "; what precedes the damage and the checkpoints after it can still be read",
                info->path, info->damage_count, info->damage_count == 1 ? "" : "s",
                info->damage[0].offset);
        }
    }
    return SW_OK;
}

sw_status sw_recording_check_revision(const sw_recording *recording, sw_error *error)
{
    for (size_t i = 0; i < recording->info.part_count; i++) {
        const sw_recording_info *info = &sw_recording_part(recording, i)->info;
        if (info->head.revision != sw_simulation_revision()) {
            return sw_fail(
                error, SW_REVISION,
                "%s: made by simulation revision %" PRIu32 " (release %s), whose steps this "
                "build, of revision %" PRIu32 ", cannot repeat or judge",
                info->path, info->head.revision, info->head.release, sw_simulation_revision());
        }
    }
    return SW_OK;
}

static sw_status fail_lost(const sw_recording_info *part, const sw_checkpoint *before,
                           uint64_t tick, sw_error *error)
{
    size_t place = 0;
    while (place + 1 < part->damage_count && part->damage[place].offset < before->offset) {
        place++;
    }
    return sw_fail(error, SW_MALFORMED,
                   "%s: tick %" PRIu64 " was lost to the damage at offset %" PRIu64, part->path,
                   tick, part->damage_count > 0 ? part->damage[place].offset : before->offset);
}

sw_status sw_recording_checkpoint_for(const sw_recording *recording, uint64_t tick,
                                      uint64_t history, const sw_checkpoint **checkpoint,
                                      sw_error *error)
{
    const sw_recording_info *info = &recording->info;
    if (tick < info->first_tick || tick > info->last_tick) {
        return sw_fail(error, SW_OUT_OF_WINDOW,
                       "%s: holds ticks %" PRIu64 " to %" PRIu64 ", and not tick %" PRIu64,
                       info->path, info->first_tick, info->last_tick, tick);
    }
    const size_t before =
        sw_count_up_to(info->checkpoints, info->checkpoint_count, sizeof(sw_checkpoint), tick);
    const sw_checkpoint *found = &info->checkpoints[before - 1];
    if (found->last_tick < tick) {
        return fail_lost(&sw_recording_part(recording, found->part)->info, found, tick, error);
    }
    while (tick - found->tick < history && found > info->checkpoints && !found->restarts &&
           found[-1].last_tick >= tick) {
        found--;
    }
    *checkpoint = found;
    return SW_OK;
}

sw_status sw_recording_check_unbroken(const sw_recording *recording, uint64_t from, uint64_t to,
                                      sw_error *error)
{
    const sw_checkpoint *at, *next;
    SW_TRY(sw_recording_checkpoint_for(recording, to, 0, &at, error));
    SW_TRY(sw_recording_checkpoint_for(recording, from, 0, &at, error));
    for (; at->last_tick < to; at = next) {
        SW_TRY(sw_recording_checkpoint_for(recording, at->last_tick + 1, 0, &next, error));
        if (next->tick > at->last_tick) {
            return fail_lost(&sw_recording_part(recording, at->part)->info, at, next->tick, error);
        }
    }
    return SW_OK;
}
