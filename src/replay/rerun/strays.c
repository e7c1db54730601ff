/* How far a rerun's bodies are from the recorded ones. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel/vec.h"
#include "replay/rerun/state.h"

void sw_rerun_follow(sw_rerun_state *job, sw_body_id id, sw_body_id rerun_id, const char *name)
{
    sw_stray stray = {.id = id, .rerun_id = rerun_id};
    snprintf(stray.name, sizeof stray.name, "%s", name);
    if (rerun_id == 0) {
        stray.presence = SW_ONLY_RECORDED;
        stray.presence_tick = job->cursor.entry.tick;
    }
    job->out_of_memory |= !SW_LIST_PUSH(job->report->strays, stray) ||
                          !SW_LIST_PUSH(job->living, job->report->strays.count - 1);
}

static const sw_body_state *find(const sw_body_table *table, sw_body_id id)
{
    const uint32_t slot = SW_SLOT_OF(id);
    return id != 0 && slot < table->slot_count && table->slots[slot].id == id ? &table->states[slot]
                                                                              : NULL;
}

static void compare(sw_stray *stray, const sw_body_state *then, const sw_body_state *now,
                    uint64_t tick)
{
    if (then && now) {
        const double distance =
            sw_v3_length(sw_v3_sub(sw_v3_load(then->position), sw_v3_load(now->position)));
        if (!stray->measured || distance > stray->distance) {
            stray->measured = true;
            stray->distance = distance;
            stray->tick = tick;
        }
    } else if (stray->presence == SW_IN_BOTH) {
        stray->presence = then ? SW_ONLY_RECORDED : SW_ONLY_RERUN;
        stray->presence_tick = tick;
    }
}

/* Returns how many of the recording's bodies it found. */
static uint32_t compare_living(sw_rerun_state *job, const sw_body_table *recorded)
{
    const sw_body_table rerun = sw_sim_table(job->sim);
    uint32_t found = 0;
    size_t kept = 0;
    SW_LIST_EACH (const size_t, index, job->living) {
        sw_stray *stray = &job->report->strays.at[*index];
        const sw_body_state *then = find(recorded, stray->id), *now = find(&rerun, stray->rerun_id);
        if (then || now) {
            compare(stray, then, now, sw_sim_tick(job->sim));
            job->living.at[kept++] = *index;
            found += then != NULL;
        }
    }
    job->living.count = kept;
    return found;
}

/* A body whose ID the file does not hold, and which was guessed wrongly, is still reported. */
static void follow_unknown(sw_rerun_state *job, const sw_body_table *recorded)
{
    bool *followed = calloc(recorded->slot_count, sizeof *followed);
    if (!followed) {
        job->out_of_memory = true;
        return;
    }
    SW_LIST_EACH (const size_t, index, job->living) {
        const sw_body_id id = job->report->strays.at[*index].id;
        if (find(recorded, id)) {
            followed[SW_SLOT_OF(id)] = true;
        }
    }
    for (uint32_t slot = 0; slot < recorded->slot_count; slot++) {
        if (recorded->slots[slot].id != 0 && !followed[slot]) {
            sw_rerun_follow(job, recorded->slots[slot].id, 0, recorded->slots[slot].name);
        }
    }
    free(followed);
}

/* Spares the reader from reconstructing what could not be used. */
static bool may_hold_poses(const sw_cursor *cursor)
{
    return sw_cursor_at_state(cursor) || cursor->entry.record.detail.size > 0 ||
           sw_recording_describe(cursor->part)->version >= 2 ||
           sw_recording_check_revision(cursor->part, NULL) == SW_OK;
}

sw_status sw_rerun_measure(sw_rerun_state *job, bool *judged, sw_error *error)
{
    if (!may_hold_poses(&job->cursor)) {
        return SW_OK;
    }
    SW_TRY(sw_motion_reader_seek(job->motion, sw_sim_tick(job->sim), 0, error));
    if (sw_motion_reader_source(job->motion) == SW_POSES_RECONSTRUCTED) {
        return SW_OK;
    }
    const sw_body_table recorded = sw_sim_table(sw_motion_reader_sim(job->motion));
    if (compare_living(job, &recorded) < recorded.body_count) {
        follow_unknown(job, &recorded);
    }
    *judged = true;
    job->report->judged_ticks++;
    return SW_OK;
}
