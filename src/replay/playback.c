#include "replay/playback.h"

#include <inttypes.h>
#include <stdlib.h>

#include "kernel/error.h"
#include "kernel/sized.h"

struct sw_playback {
    const sw_recording *recording;
    sw_sim_def def;
    sw_cursor cursor;
    sw_sim *sim;
    uint64_t restored_tick, last_tick;
    bool diverged;
    uint64_t diverged_tick;
};

static sw_status restore(const sw_cursor *cursor, const sw_sim_def *def, sw_sim **sim,
                         sw_error *error)
{
    sw_world *world;
    SW_TRY(sw_cursor_world(cursor, &world, error));
    SW_TRY(sw_sim_restore(world, def, cursor->entry.state.bytes, cursor->entry.state.size, sim,
                          error));
    const sw_status status = sw_cursor_check_tick(cursor, sw_sim_tick(*sim), error);
    if (status != SW_OK) {
        sw_sim_destroy(*sim);
        *sim = NULL;
    }
    return status;
}

sw_status sw_sim_restore_at(const sw_cursor *cursor, const sw_sim_def *def, sw_sim **sim,
                            sw_error *error)
{
    return sw_cursor_locate(cursor, restore(cursor, def, sim, error), error);
}

sw_status sw_playback_create(const sw_recording *recording, const sw_sim_def *def,
                             sw_playback **playback, sw_error *error)
{
    sw_sim_def full = sw_sim_def_default();
    SW_TRY(sw_sized_take(&full, sizeof full, def, error));
    sw_playback *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    made->recording = recording;
    made->def = full;
    sw_cursor_init(&made->cursor, recording);
    *playback = made;
    return SW_OK;
}

void sw_playback_destroy(sw_playback *playback)
{
    if (playback) {
        sw_sim_destroy(playback->sim);
        sw_cursor_free(&playback->cursor);
        free(playback);
    }
}

static void compare_hashes(sw_playback *playback)
{
    if (!playback->diverged && sw_sim_hash(playback->sim) != playback->cursor.entry.record.hash) {
        playback->diverged = true;
        playback->diverged_tick = playback->cursor.entry.tick;
    }
}

sw_status sw_playback_restore(sw_playback *playback, const sw_checkpoint *checkpoint,
                              sw_error *error)
{
    sw_sim *restored = NULL;
    playback->last_tick = 0; /* the cursor is about to leave the old simulation behind */
    SW_TRY(sw_cursor_seek(&playback->cursor, checkpoint, error));
    SW_TRY(sw_sim_restore_at(&playback->cursor, &playback->def, &restored, error));
    sw_sim_destroy(playback->sim);
    playback->sim = restored;
    playback->restored_tick = checkpoint->tick;
    playback->last_tick = checkpoint->last_tick;
    playback->diverged = false;
    compare_hashes(playback);
    return SW_OK;
}

static sw_status repeat_tick(const sw_cursor_entry *entry, sw_sim *sim, sw_error *error)
{
    if (entry->kind != SW_CHUNK_TICKS || entry->tick != sw_sim_tick(sim) + 1) {
        return sw_fail(error, SW_MALFORMED, "it is out of order");
    }
    for (sw_reader commands = entry->record.commands; sw_reader_has_more(&commands);) {
        sw_command command;
        SW_TRY(sw_command_read(&commands, entry->tick, &command, error));
        if (sw_sim_command(sim, &command, NULL, NULL) == SW_NO_MEMORY) {
            return sw_fail_memory(error);
        }
    }
    return sw_sim_step(sim, error);
}

sw_status sw_sim_repeat_tick(const sw_cursor *cursor, sw_sim *sim, sw_error *error)
{
    return sw_cursor_locate(cursor, repeat_tick(&cursor->entry, sim, error), error);
}

static sw_status advance(sw_playback *playback, sw_error *error)
{
    const uint64_t last_tick = playback->last_tick;
    playback->last_tick = 0; /* after a failure, only a restore can go on */
    do {
        SW_TRY(sw_cursor_next(&playback->cursor, error));
    } while (sw_cursor_at_state(&playback->cursor));
    SW_TRY(sw_sim_repeat_tick(&playback->cursor, playback->sim, error));
    compare_hashes(playback);
    playback->last_tick = last_tick;
    return SW_OK;
}

static bool is_on_the_way(const sw_playback *playback, const sw_checkpoint *from, uint64_t tick)
{
    if (!playback->sim || playback->last_tick != from->last_tick ||
        playback->restored_tick > from->tick ||
        (from->restarts && playback->restored_tick != from->tick)) {
        return false;
    }
    const uint64_t now = sw_sim_tick(playback->sim);
    return now >= from->tick && now <= tick &&
           (!playback->diverged || playback->restored_tick == from->tick);
}

sw_status sw_playback_seek(sw_playback *playback, uint64_t tick, uint64_t history, sw_error *error)
{
    const sw_checkpoint *from;
    SW_TRY(sw_recording_checkpoint_for(playback->recording, tick, history, &from, error));
    if (!is_on_the_way(playback, from, tick)) {
        SW_TRY(sw_playback_restore(playback, from, error));
    }
    while (sw_sim_tick(playback->sim) < tick) {
        SW_TRY(advance(playback, error));
    }
    return SW_OK;
}

sw_status sw_playback_step(sw_playback *playback, sw_error *error)
{
    const uint64_t tick = sw_sim_tick(playback->sim);
    return tick < playback->last_tick ? advance(playback, error)
                                      : sw_playback_seek(playback, tick + 1, 0, error);
}

sw_sim *sw_playback_sim(const sw_playback *playback)
{
    return playback->sim;
}

const sw_tick_record *sw_playback_record(const sw_playback *playback)
{
    return &playback->cursor.entry.record;
}

sw_status sw_playback_check(const sw_playback *playback, sw_error *error)
{
    SW_TRY(sw_recording_check_revision(playback->cursor.part, error));
    if (playback->diverged) {
        return sw_fail(error, SW_DIVERGED, "%s: the simulation differs from it at tick %" PRIu64,
                       sw_recording_describe(
                           sw_recording_part_at(playback->recording, playback->diverged_tick))
                           ->path,
                       playback->diverged_tick);
    }
    return SW_OK;
}

sw_sim *sw_playback_release(sw_playback *playback)
{
    sw_sim *sim = playback->sim;
    playback->sim = NULL;
    return sim;
}
