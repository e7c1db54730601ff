#include "replay/player.h"

#include <inttypes.h>
#include <stdlib.h>

#include "kernel/error.h"
#include "kernel/sized.h"

struct sw_player {
    const sw_recording *recording;
    sw_sim_def def;
    sw_tape tape;
    sw_sim *sim;
    uint64_t restored_tick, reach;
    bool diverged;
    uint64_t diverged_tick;
};

sw_status sw_player_create(const sw_recording *recording, const sw_sim_def *def, sw_player **player,
                           sw_error *error)
{
    sw_sim_def full = sw_sim_def_default();
    SW_TRY(sw_sized_take(&full, sizeof full, def, error));
    sw_player *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    made->recording = recording;
    made->def = full;
    sw_tape_init(&made->tape, recording);
    *player = made;
    return SW_OK;
}

void sw_player_destroy(sw_player *player)
{
    if (player) {
        sw_sim_destroy(player->sim);
        sw_tape_free(&player->tape);
        free(player);
    }
}

static void compare_hashes(sw_player *player)
{
    if (!player->diverged && sw_sim_hash(player->sim) != player->tape.entry.record.hash) {
        player->diverged = true;
        player->diverged_tick = player->tape.entry.tick;
    }
}

sw_status sw_player_restore(sw_player *player, const sw_checkpoint *checkpoint, sw_error *error)
{
    sw_sim *restored;
    player->reach = 0; /* the tape is about to leave the old simulation behind */
    SW_TRY(sw_tape_seek(&player->tape, checkpoint, error));
    SW_TRY(sw_tape_restore(&player->tape, &player->def, &restored, error));
    sw_sim_destroy(player->sim);
    player->sim = restored;
    player->restored_tick = checkpoint->tick;
    player->reach = checkpoint->reach;
    player->diverged = false;
    compare_hashes(player);
    return SW_OK;
}

/* A command that the door now refuses shows as a divergence, like one with another effect. */
static sw_status repeat_tick(sw_player *player, sw_error *error)
{
    const sw_tape_entry *entry = &player->tape.entry;
    if (entry->kind != SW_CHUNK_TICKS || entry->tick != sw_sim_tick(player->sim) + 1) {
        return sw_fail(error, SW_MALFORMED, "it is out of order");
    }
    for (sw_reader commands = entry->record.commands; sw_reader_has_more(&commands);) {
        sw_command command;
        SW_TRY(sw_command_read(&commands, entry->tick, &command, error));
        if (sw_sim_command(player->sim, &command, NULL, NULL) == SW_NO_MEMORY) {
            return sw_fail_memory(error);
        }
    }
    SW_TRY(sw_sim_step(player->sim, error));
    compare_hashes(player);
    return SW_OK;
}

static sw_status advance(sw_player *player, sw_error *error)
{
    const uint64_t reach = player->reach;
    player->reach = 0; /* after a failure, only a restore can go on */
    do {
        SW_TRY(sw_tape_next(&player->tape, error));
    } while (sw_tape_at_state(&player->tape));
    SW_TRY(sw_tape_locate(&player->tape, repeat_tick(player, error), error));
    player->reach = reach;
    return SW_OK;
}

static bool is_on_the_way(const sw_player *player, const sw_checkpoint *from, uint64_t tick)
{
    if (!player->sim || player->reach != from->reach || player->restored_tick > from->tick) {
        return false;
    }
    const uint64_t now = sw_sim_tick(player->sim);
    return now >= from->tick && now <= tick &&
           (!player->diverged || player->restored_tick == from->tick);
}

sw_status sw_player_seek(sw_player *player, uint64_t tick, uint64_t history, sw_error *error)
{
    const sw_checkpoint *from;
    SW_TRY(sw_recording_checkpoint_for(player->recording, tick, history, &from, error));
    if (!is_on_the_way(player, from, tick)) {
        SW_TRY(sw_player_restore(player, from, error));
    }
    while (sw_sim_tick(player->sim) < tick) {
        SW_TRY(advance(player, error));
    }
    return SW_OK;
}

sw_status sw_player_step(sw_player *player, sw_error *error)
{
    const uint64_t tick = sw_sim_tick(player->sim);
    return tick < player->reach ? advance(player, error)
                                : sw_player_seek(player, tick + 1, 0, error);
}

sw_sim *sw_player_sim(const sw_player *player)
{
    return player->sim;
}

const sw_tick_record *sw_player_record(const sw_player *player)
{
    return &player->tape.entry.record;
}

sw_status sw_player_check(const sw_player *player, sw_error *error)
{
    SW_TRY(sw_recording_check_revision(player->recording, error));
    if (player->diverged) {
        return sw_fail(error, SW_DIVERGED, "%s: the simulation differs from it at tick %" PRIu64,
                       sw_recording_describe(player->recording)->path, player->diverged_tick);
    }
    return SW_OK;
}

sw_sim *sw_player_release(sw_player *player)
{
    sw_sim *sim = player->sim;
    player->sim = NULL;
    return sim;
}
