#include "replay/file/parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/assert.h"
#include "replay/file/scan.h"
#include "replay/file/seam.h"

sw_status sw_recording_list_open(sw_recording_list *files, const char *path, sw_error *error)
{
    if (!SW_LIST_ROOM(*files, 1)) {
        return sw_fail_memory(error);
    }
    sw_recording **added = &files->at[files->count];
    SW_TRY(sw_recording_open(path, added, error));
    if (files->count++ > 0) {
        sw_item_log_share(&added[0]->items, &added[-1]->items);
    }
    return SW_OK;
}

void sw_recording_list_free(sw_recording_list *files)
{
    for (size_t i = 0; i < files->count; i++) {
        sw_recording_close(files->at[i]);
    }
    free(files->at);
    *files = (sw_recording_list){0};
}

static int compare_parts(const void *first, const void *second)
{
    const sw_recording_info *a = &(*(sw_recording *const *)first)->info;
    const sw_recording_info *b = &(*(sw_recording *const *)second)->info;
    if (a->head.part != b->head.part) {
        return a->head.part < b->head.part ? -1 : 1;
    }
    return strcmp(a->path, b->path);
}

/* Appends a part's checkpoints, in place of those that it supersedes. */
static bool add_checkpoints(sw_recording *whole, uint32_t index, bool restarts)
{
    const sw_recording_info *part = &whole->parts.at[index]->info;
    while (whole->checkpoints.count > 0 &&
           whole->checkpoints.at[whole->checkpoints.count - 1].tick >= part->first_tick) {
        restarts |= whole->checkpoints.at[--whole->checkpoints.count].restarts;
    }
    for (size_t i = whole->checkpoints.count;
         i-- > 0 && whole->checkpoints.at[i].last_tick >= part->first_tick;) {
        sw_checkpoint *before = &whole->checkpoints.at[i];
        before->last_tick = restarts ? part->first_tick : part->checkpoints[0].last_tick;
    }
    for (size_t i = 0; i < part->checkpoint_count; i++) {
        sw_checkpoint checkpoint = part->checkpoints[i];
        checkpoint.part = index & INT32_MAX;
        checkpoint.restarts = restarts && i == 0;
        if (!SW_LIST_PUSH(whole->checkpoints, checkpoint)) {
            return false;
        }
    }
    return true;
}

static sw_status add_part(sw_recording *whole, uint32_t index, sw_error *error)
{
    const sw_recording *part = whole->parts.at[index];
    const sw_seam seam =
        index > 0 ? sw_seam_between(whole->parts.at[index - 1], part, error) : SW_SEAM_EXACT;
    if (seam == SW_SEAM_GAP || seam == SW_SEAM_FOREIGN) {
        return SW_INVALID;
    }
    if (!add_checkpoints(whole, index, seam == SW_SEAM_RESTART)) {
        return sw_fail_memory(error);
    }
    SW_LIST_EACH (const sw_damage, damage, part->damage) {
        if (!SW_LIST_PUSH(whole->damage, *damage)) {
            return sw_fail_memory(error);
        }
    }
    sw_recording_info *info = &whole->info;
    info->size += part->info.size;
    info->resumes += part->info.resumes;
    info->head.full_detail &= part->info.head.full_detail;
    info->version = part->info.version < info->version ? part->info.version : info->version;
    return SW_OK;
}

static sw_status assemble(sw_recording *whole, sw_error *error)
{
    qsort(whole->parts.at, whole->parts.count, sizeof(sw_recording *), compare_parts);
    const sw_recording *last = whole->parts.at[whole->parts.count - 1];
    sw_recording_info *info = &whole->info;
    *info = last->info;
    info->size = info->resumes = 0;
    for (uint32_t i = 0; i < whole->parts.count; i++) {
        SW_TRY(add_part(whole, i, error));
    }
    if (asprintf(&whole->path, "%s to %s", whole->parts.at[0]->path, last->path) < 0) {
        whole->path = NULL;
        return sw_fail_memory(error);
    }
    info->path = whole->path;
    info->part_count = whole->parts.count;
    info->checkpoints = whole->checkpoints.at;
    info->checkpoint_count = whole->checkpoints.count;
    info->first_tick = info->checkpoints[0].tick;
    info->damage = whole->damage.at;
    info->damage_count = whole->damage.count;
    info->complete &= info->damage_count == 0;
    return SW_OK;
}

sw_status sw_recording_join(sw_recording_list *files, sw_recording **recording, sw_error *error)
{
    SW_ASSERT(files->count > 0);
    if (files->count == 1) {
        *recording = files->at[--files->count];
        sw_recording_list_free(files);
        return SW_OK;
    }
    sw_recording *whole = calloc(1, sizeof *whole);
    if (!whole) {
        sw_recording_list_free(files);
        return sw_fail_memory(error);
    }
    *whole = (sw_recording){.fd = -1, .parts = *files};
    *files = (sw_recording_list){0};
    const sw_status status = assemble(whole, error);
    if (status != SW_OK) {
        sw_recording_close(whole);
        return status;
    }
    *recording = whole;
    return SW_OK;
}

sw_status sw_recording_open_parts(const char *path, const char *const *others, size_t count,
                                  sw_recording **recording, sw_error *error)
{
    sw_recording_list files = {0};
    sw_status status = sw_recording_list_open(&files, path, error);
    for (size_t i = 0; status == SW_OK && i < count; i++) {
        status = sw_recording_list_open(&files, others[i], error);
    }
    if (status == SW_OK) {
        status = sw_recording_join(&files, recording, error);
    }
    sw_recording_list_free(&files);
    return status;
}

/* The index of the file that comes nearest after `end` in its session, or before it; or SW_NONE. */
static size_t find_neighbour(const sw_recording_list *files, const sw_recording *end, bool after)
{
    size_t best = SW_NONE;
    int64_t best_rank = INT64_MAX;
    for (size_t i = 0; i < files->count; i++) {
        const sw_recording *earlier = after ? end : files->at[i];
        const sw_recording *later = after ? files->at[i] : end;
        const int64_t rank = 2 * ((int64_t)later->info.head.part - earlier->info.head.part);
        if (rank <= 0 || rank >= best_rank) {
            continue;
        }
        const sw_seam seam = sw_seam_between(earlier, later, NULL);
        if (seam != SW_SEAM_FOREIGN) {
            best = i;
            best_rank = rank + (seam == SW_SEAM_GAP);
        }
    }
    return best;
}

static sw_recording *take_out(sw_recording_list *files, size_t index)
{
    sw_recording *file = files->at[index];
    memmove(&files->at[index], &files->at[index + 1],
            (--files->count - index) * sizeof(sw_recording *));
    return file;
}

sw_status sw_recording_join_next(sw_recording_list *files, sw_recording **recording,
                                 sw_error *error)
{
    SW_ASSERT(files->count > 0);
    sw_recording_list session = {0};
    if (!SW_LIST_RESERVE(session, files->count) || !session.at) {
        sw_recording_list_free(files);
        return sw_fail_memory(error);
    }
    const sw_recording *first = session.at[session.count++] = take_out(files, 0);
    for (int after = 0; after < 2; after++) {
        const sw_recording *end = first;
        for (size_t next; (next = find_neighbour(files, end, after)) != SW_NONE;) {
            end = session.at[session.count++] = take_out(files, next);
        }
    }
    return sw_recording_join(&session, recording, error);
}
