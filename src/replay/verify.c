#include "replay/verify.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"
#include "replay/playback.h"

typedef struct verification {
    const sw_recording *recording;
    const sw_recording_info *info;
    const sw_verify_def *def;
    sw_verdict *verdict;
    sw_playback *playback;
    sw_cursor cursor; /* for looking at checkpoints without moving the playback */
    sw_writer saved;
    sw_body_list recorded, simulated;
} verification;

static uint64_t tick_of(const verification *job)
{
    return sw_sim_tick(sw_playback_sim(job->playback));
}

static sw_status compare_bodies(verification *job, sw_error *error)
{
    SW_TRY(sw_body_list_take(&job->simulated, sw_sim_table(sw_playback_sim(job->playback)), error));
    sw_divergence *divergence = &job->verdict->divergence;
    divergence->compared = true;
    divergence->bodies_tick = tick_of(job);
    divergence->bodies = sw_body_list_compare(&job->recorded, &job->simulated);
    return SW_OK;
}

/* Without full detail, the recorded bodies are next known at a saved state. */
static sw_status find_bodies(verification *job, const sw_checkpoint *from, sw_error *error)
{
    const sw_reader detail = sw_playback_record(job->playback)->detail;
    if (detail.size > 0) {
        SW_TRY(sw_body_list_read(&job->recorded, detail, error));
        return compare_bodies(job, error);
    }
    const sw_cursor_entry *entry = &job->cursor.entry;
    SW_TRY(sw_cursor_seek(&job->cursor, from, error));
    while (!sw_cursor_at_state(&job->cursor) || entry->tick < tick_of(job)) {
        SW_TRY(sw_cursor_next(&job->cursor, error));
        if (entry->kind == SW_CHUNK_END || entry->tick > from->last_tick) {
            return SW_OK;
        }
    }
    while (tick_of(job) < entry->tick) {
        SW_TRY(sw_playback_step(job->playback, error));
    }
    SW_TRY(sw_body_list_decode(&job->recorded, &job->cursor, error));
    return compare_bodies(job, error);
}

static sw_status diverge(verification *job, uint64_t recorded_hash, sw_error *error)
{
    job->verdict->divergence =
        (sw_divergence){.tick = tick_of(job),
                        .hashes = {recorded_hash, sw_sim_hash(sw_playback_sim(job->playback))}};
    return sw_fail(error, SW_DIVERGED, "%s: diverged at tick %" PRIu64,
                   sw_recording_describe(sw_recording_part_at(job->recording, tick_of(job)))->path,
                   tick_of(job));
}

/* What stops the search for a body does not undo the divergence, and so is not reported. */
static sw_status check_hash(verification *job, const sw_checkpoint *from, sw_error *error)
{
    if (sw_playback_check(job->playback, NULL) != SW_OK) {
        const sw_status status = diverge(job, sw_playback_record(job->playback)->hash, error);
        find_bodies(job, from, NULL);
        return status;
    }
    job->verdict->last_tick = tick_of(job);
    job->verdict->hash = sw_sim_hash(sw_playback_sim(job->playback));
    return SW_OK;
}

/* A resume would trust this checkpoint, so it must hold the state that the steps have led to. Equal
 * bytes show that cheaply; bytes of an older layout have to be restored. */
static sw_status check_checkpoint(verification *job, const sw_checkpoint *checkpoint,
                                  sw_error *error)
{
    const sw_sim *sim = sw_playback_sim(job->playback);
    SW_TRY(sw_cursor_seek(&job->cursor, checkpoint, error));
    if (sw_cursor_at_estimate(&job->cursor)) {
        return SW_OK;
    }
    const sw_reader *state = &job->cursor.entry.state;
    uint64_t hash = job->cursor.entry.record.hash;
    job->saved.size = 0;
    sw_sim_save(sim, &job->saved);
    if (hash == sw_sim_hash(sim) && (job->saved.failed || job->saved.size != state->size ||
                                     memcmp(job->saved.bytes, state->bytes, state->size) != 0)) {
        sw_sim *restored;
        SW_TRY(sw_sim_restore_at(&job->cursor, NULL, &restored, error));
        hash = sw_sim_hash(restored);
        sw_sim_destroy(restored);
    }
    if (hash == sw_sim_hash(sim)) {
        return SW_OK;
    }
    const sw_status status = diverge(job, hash, error);
    if (sw_body_list_decode(&job->recorded, &job->cursor, NULL) == SW_OK) {
        compare_bodies(job, NULL);
    }
    return status;
}

/* Verifies from a checkpoint as far as it reaches, and leaves *at on the first one beyond. */
static sw_status verify_stretch(verification *job, const sw_checkpoint **at, sw_error *error)
{
    const sw_verify_def *def = job->def;
    const sw_checkpoint *end = job->info->checkpoints + job->info->checkpoint_count;
    const uint64_t last = (*at)->last_tick < def->to ? (*at)->last_tick : def->to;
    if (!job->verdict->judged) {
        job->verdict->judged = true;
        job->verdict->first_tick = job->verdict->last_tick = (*at)->tick;
    }
    const uint64_t start = job->verdict->first_tick;
    SW_TRY(sw_playback_restore(job->playback, *at, error));
    SW_TRY(check_hash(job, *at, error));
    while (tick_of(job) < last) {
        SW_TRY(sw_playback_step(job->playback, error));
        SW_TRY(check_hash(job, *at, error));
        while (*at + 1 < end && (*at)[1].tick <= tick_of(job) && !(*at)[1].restarts) {
            SW_TRY(check_checkpoint(job, ++*at, error));
        }
        if (def->progress) {
            def->progress(def->user, tick_of(job) - start, def->to - start);
        }
    }
    ++*at;
    return SW_OK;
}

/* The cursor is at a checkpoint. */
static sw_status can_start(const sw_cursor *cursor, sw_error *error)
{
    SW_TRY(sw_recording_check_revision(cursor->part, error));
    if (sw_cursor_at_estimate(cursor)) {
        return sw_fail(
            error, SW_REVISION,
            "%s: its state at tick %" PRIu64
            " is an estimate, as another build cut it, so no steps from there can be judged",
            cursor->input.path, cursor->entry.tick);
    }
    return SW_OK;
}

static sw_status run(verification *job, sw_error *error)
{
    const sw_verify_def *def = job->def;
    const sw_checkpoint *at, *end = job->info->checkpoints + job->info->checkpoint_count;
    if (job->info->part_count == 1) {
        SW_TRY(sw_recording_check_revision(job->recording, error));
    }
    if (def->to > job->info->last_tick || def->to < job->info->first_tick) {
        return sw_recording_checkpoint_for(job->recording, def->to, 0, &at, error);
    }
    SW_TRY(sw_recording_checkpoint_for(job->recording, def->from, 0, &at, error));
    SW_TRY(sw_playback_create(job->recording, def->sim, &job->playback, error));
    sw_error unjudged = {SW_OK, ""}; /* the first cause */
    bool unbroken = true;
    uint64_t reached = at->tick;
    while (at < end && at->tick <= def->to) {
        unbroken &= at->tick <= reached;
        reached = at->last_tick;
        SW_TRY(sw_cursor_seek(&job->cursor, at, error));
        if (can_start(&job->cursor, unjudged.status == SW_OK ? &unjudged : NULL) == SW_OK) {
            SW_TRY(verify_stretch(job, &at, error));
        } else {
            at++;
        }
    }
    if (unjudged.status != SW_OK) {
        return sw_fail(error, unjudged.status, "%s", unjudged.message);
    }
    return unbroken && reached >= def->to ? SW_OK
                                          : sw_recording_check_damage(job->recording, error);
}

sw_status sw_verify(const sw_recording *recording, const sw_verify_def *def, sw_verdict *verdict,
                    sw_error *error)
{
    verification job = {.recording = recording,
                        .info = sw_recording_describe(recording),
                        .def = def,
                        .verdict = verdict};
    *verdict = (sw_verdict){0};
    sw_cursor_init(&job.cursor, recording);
    const sw_status status = run(&job, error);
    sw_playback_destroy(job.playback);
    sw_cursor_free(&job.cursor);
    free(job.saved.bytes);
    free(job.recorded.at);
    free(job.simulated.at);
    return status;
}
