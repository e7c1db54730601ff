#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"
#include "replay/playback.h"
#include "replay/verify.h"

/* How many saved states past a divergence are tried, before giving up on naming a body. */
enum { MOST_LATER_TRIES = 4 };

typedef struct side {
    const sw_recording *recording;
    sw_cursor cursor;
    sw_body_list list;
} side;

/* SW_NOT_FOUND unless the file holds that tick's bodies, as full detail or a saved state. */
static sw_status read_bodies(side *one, sw_cursor *cursor, uint64_t tick)
{
    const sw_checkpoint *from;
    SW_TRY(sw_recording_checkpoint_for(one->recording, tick, 0, &from, NULL));
    SW_TRY(sw_cursor_seek(cursor, from, NULL));
    while (cursor->entry.kind != SW_CHUNK_END && cursor->entry.tick <= tick) {
        if (cursor->entry.tick == tick && sw_cursor_at_state(cursor)) {
            return sw_body_list_decode(&one->list, cursor, NULL);
        }
        if (cursor->entry.tick == tick && cursor->entry.record.detail.size > 0) {
            return sw_body_list_read(&one->list, cursor->entry.record.detail, NULL);
        }
        SW_TRY(sw_cursor_next(cursor, NULL));
    }
    return SW_NOT_FOUND;
}

static bool simulate_bodies(side *one, uint64_t tick)
{
    sw_playback *playback = NULL;
    const bool taken =
        sw_playback_create(one->recording, NULL, &playback, NULL) == SW_OK &&
        sw_playback_seek(playback, tick, 0, NULL) == SW_OK &&
        sw_playback_check(playback, NULL) == SW_OK &&
        sw_body_list_take(&one->list, sw_sim_table(sw_playback_sim(playback)), NULL) == SW_OK;
    sw_playback_destroy(playback);
    return taken;
}

/* Only a saved state holds the bodies with their names. Elsewhere, a simulation that gives the
 * recorded hashes gives those too; failing that, full detail will do. */
static bool list_bodies(side *one, uint64_t tick)
{
    sw_cursor cursor;
    sw_cursor_init(&cursor, one->recording);
    const bool stored = read_bodies(one, &cursor, tick) == SW_OK;
    const bool named = stored && sw_cursor_at_state(&cursor);
    sw_cursor_free(&cursor);
    return named || simulate_bodies(one, tick) || stored;
}

static bool compare_bodies(side sides[2], uint64_t tick, sw_divergence *divergence)
{
    divergence->compared = list_bodies(&sides[0], tick) && list_bodies(&sides[1], tick);
    if (divergence->compared) {
        divergence->bodies_tick = tick;
        divergence->bodies = sw_body_list_compare(&sides[0].list, &sides[1].list);
    }
    return divergence->compared;
}

static bool has_ended(const side *one)
{
    return one->cursor.entry.kind == SW_CHUNK_END;
}

static side *the_one_behind(side sides[2])
{
    return &sides[sides[1].cursor.entry.tick < sides[0].cursor.entry.tick];
}

static void find_bodies(side sides[2], sw_divergence *divergence)
{
    bool done = compare_bodies(sides, divergence->tick, divergence);
    for (int tries = 0; !done && tries < MOST_LATER_TRIES;) {
        side *behind = the_one_behind(sides);
        if (sw_cursor_next(&behind->cursor, NULL) != SW_OK || has_ended(behind)) {
            return;
        }
        if (sw_cursor_at_state(&behind->cursor)) {
            done = compare_bodies(sides, behind->cursor.entry.tick, divergence);
            tries++;
        }
    }
}

static bool commands_differ(const sw_cursor_entry *a, const sw_cursor_entry *b)
{
    const sw_reader *first = &a->record.commands, *second = &b->record.commands;
    return a->kind == SW_CHUNK_TICKS && b->kind == SW_CHUNK_TICKS &&
           (first->size != second->size || memcmp(first->bytes, second->bytes, first->size) != 0);
}

static sw_status next_tick(side *one, sw_error *error)
{
    const uint64_t tick = one->cursor.entry.tick;
    do {
        SW_TRY(sw_cursor_next(&one->cursor, error));
    } while (!has_ended(one) && one->cursor.entry.tick == tick);
    return SW_OK;
}

static sw_status check_revisions(const side sides[2], sw_error *error)
{
    const sw_recording_info *a = sw_recording_describe(sides[0].cursor.part);
    const sw_recording_info *b = sw_recording_describe(sides[1].cursor.part);
    if (a->head.revision == b->head.revision) {
        return SW_OK;
    }
    return sw_fail(error, SW_REVISION,
                   "%s is of simulation revision %" PRIu32 " and %s of %" PRIu32
                   ", so their hashes cannot be compared",
                   a->path, a->head.revision, b->path, b->head.revision);
}

/* A part that opens one side is compared with its like, and not with the end of the part before. */
static sw_status enter_later_part(side sides[2], sw_error *error)
{
    for (int i = 0; i < 2; i++) {
        sw_cursor *cursor = &sides[i].cursor;
        if (sw_cursor_at_state(&sides[1 - i].cursor) &&
            cursor->part != sw_recording_part_at(cursor->recording, cursor->entry.tick)) {
            SW_TRY(sw_cursor_next(cursor, error));
        }
    }
    return SW_OK;
}

static sw_status run(side sides[2], sw_verdict *verdict, sw_error *error)
{
    const sw_cursor_entry *a = &sides[0].cursor.entry, *b = &sides[1].cursor.entry;
    const sw_recording_info *infos[2];
    for (int i = 0; i < 2; i++) {
        infos[i] = sw_recording_describe(sides[i].recording);
        SW_TRY(sw_cursor_seek(&sides[i].cursor, infos[i]->checkpoints, error));
    }
    sw_divergence *divergence = &verdict->divergence;
    bool overlap = false;
    while (!has_ended(&sides[0]) && !has_ended(&sides[1])) {
        if (a->tick == b->tick) {
            SW_TRY(enter_later_part(sides, error));
            verdict->first_tick = overlap ? verdict->first_tick : a->tick;
            overlap = true;
            if (!divergence->commands_differ && commands_differ(a, b)) {
                divergence->commands_differ = true;
                divergence->commands_tick = a->tick;
            }
            SW_TRY(check_revisions(sides, error));
            if (a->record.hash != b->record.hash) {
                divergence->tick = a->tick;
                divergence->hashes[0] = a->record.hash;
                divergence->hashes[1] = b->record.hash;
                find_bodies(sides, divergence);
                return sw_fail(error, SW_DIVERGED, "%s and %s differ from tick %" PRIu64,
                               infos[0]->path, infos[1]->path, divergence->tick);
            }
            verdict->last_tick = a->tick;
            verdict->hash = a->record.hash;
        }
        SW_TRY(next_tick(the_one_behind(sides), error));
    }
    SW_TRY(overlap ? SW_OK : check_revisions(sides, error));
    return overlap ? SW_OK
                   : sw_fail(error, SW_NOT_FOUND, "%s and %s have no tick in common",
                             infos[0]->path, infos[1]->path);
}

sw_status sw_diff(const sw_recording *a, const sw_recording *b, sw_verdict *verdict,
                  sw_error *error)
{
    side sides[2] = {{.recording = a}, {.recording = b}};
    *verdict = (sw_verdict){0};
    sw_cursor_init(&sides[0].cursor, a);
    sw_cursor_init(&sides[1].cursor, b);
    const sw_status status = run(sides, verdict, error);
    for (int i = 0; i < 2; i++) {
        sw_cursor_free(&sides[i].cursor);
        free(sides[i].list.at);
    }
    return status;
}
