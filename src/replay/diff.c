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
    sw_tape tape;
    sw_census census;
} side;

static sw_status census_of_state(side *one, const sw_tape *tape, sw_error *error)
{
    sw_sim *sim;
    SW_TRY(sw_tape_restore(tape, NULL, &sim, error));
    const sw_status status = sw_census_take(&one->census, sim, error);
    sw_sim_destroy(sim);
    return status;
}

/* SW_NOT_FOUND unless the file holds that tick's bodies, as full detail or a saved state. */
static sw_status census_as_stored(side *one, sw_tape *tape, uint64_t tick)
{
    const sw_checkpoint *from;
    SW_TRY(sw_recording_checkpoint_for(one->recording, tick, 0, &from, NULL));
    SW_TRY(sw_tape_seek(tape, from, NULL));
    while (tape->entry.kind != SW_CHUNK_END && tape->entry.tick <= tick) {
        if (tape->entry.tick == tick && sw_tape_at_state(tape)) {
            return census_of_state(one, tape, NULL);
        }
        if (tape->entry.tick == tick && tape->entry.record.detail.size > 0) {
            return sw_census_read(&one->census, tape->entry.record.detail, NULL);
        }
        SW_TRY(sw_tape_next(tape, NULL));
    }
    return SW_NOT_FOUND;
}

static bool census_as_simulated(side *one, uint64_t tick)
{
    sw_playback *playback = NULL;
    const bool taken = sw_playback_create(one->recording, NULL, &playback, NULL) == SW_OK &&
                       sw_playback_seek(playback, tick, 0, NULL) == SW_OK &&
                       sw_playback_check(playback, NULL) == SW_OK &&
                       sw_census_take(&one->census, sw_playback_sim(playback), NULL) == SW_OK;
    sw_playback_destroy(playback);
    return taken;
}

/* A simulation that gives the recorded hashes gives the recorded bodies, and their names too. */
static bool take_census(side *one, uint64_t tick)
{
    if (census_as_simulated(one, tick)) {
        return true;
    }
    sw_tape tape;
    sw_tape_init(&tape, one->recording);
    const sw_status status = census_as_stored(one, &tape, tick);
    sw_tape_free(&tape);
    return status == SW_OK;
}

static bool compare_bodies(side sides[2], uint64_t tick, sw_divergence *divergence)
{
    divergence->compared = take_census(&sides[0], tick) && take_census(&sides[1], tick);
    if (divergence->compared) {
        divergence->bodies_tick = tick;
        divergence->bodies = sw_census_compare(&sides[0].census, &sides[1].census);
    }
    return divergence->compared;
}

static bool has_ended(const side *one)
{
    return one->tape.entry.kind == SW_CHUNK_END;
}

static side *the_one_behind(side sides[2])
{
    return &sides[sides[1].tape.entry.tick < sides[0].tape.entry.tick];
}

static void find_bodies(side sides[2], sw_divergence *divergence)
{
    bool done = compare_bodies(sides, divergence->tick, divergence);
    for (int tries = 0; !done && tries < MOST_LATER_TRIES;) {
        side *behind = the_one_behind(sides);
        if (sw_tape_next(&behind->tape, NULL) != SW_OK || has_ended(behind)) {
            return;
        }
        if (sw_tape_at_state(&behind->tape)) {
            done = compare_bodies(sides, behind->tape.entry.tick, divergence);
            tries++;
        }
    }
}

static bool commands_differ(const sw_tape_entry *a, const sw_tape_entry *b)
{
    const sw_reader *first = &a->record.commands, *second = &b->record.commands;
    return a->kind == SW_CHUNK_TICKS && b->kind == SW_CHUNK_TICKS &&
           (first->size != second->size || memcmp(first->bytes, second->bytes, first->size) != 0);
}

static sw_status next_tick(side *one, sw_error *error)
{
    const uint64_t tick = one->tape.entry.tick;
    do {
        SW_TRY(sw_tape_next(&one->tape, error));
    } while (!has_ended(one) && one->tape.entry.tick == tick);
    return SW_OK;
}

static sw_status run(side sides[2], sw_verdict *verdict, sw_error *error)
{
    const sw_tape_entry *a = &sides[0].tape.entry, *b = &sides[1].tape.entry;
    const sw_recording_info *infos[2];
    for (int i = 0; i < 2; i++) {
        infos[i] = sw_recording_describe(sides[i].recording);
        SW_TRY(sw_tape_seek(&sides[i].tape, infos[i]->checkpoints, error));
    }
    sw_divergence *divergence = &verdict->divergence;
    bool overlap = false;
    while (!has_ended(&sides[0]) && !has_ended(&sides[1])) {
        if (a->tick == b->tick) {
            verdict->first_tick = overlap ? verdict->first_tick : a->tick;
            overlap = true;
            if (!divergence->commands_differ && commands_differ(a, b)) {
                divergence->commands_differ = true;
                divergence->commands_tick = a->tick;
            }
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
    return overlap ? SW_OK
                   : sw_fail(error, SW_NOT_FOUND, "%s and %s have no tick in common",
                             infos[0]->path, infos[1]->path);
}

sw_status sw_diff(const sw_recording *a, const sw_recording *b, sw_verdict *verdict,
                  sw_error *error)
{
    side sides[2] = {{.recording = a}, {.recording = b}};
    *verdict = (sw_verdict){0};
    sw_tape_init(&sides[0].tape, a);
    sw_tape_init(&sides[1].tape, b);
    const sw_status status = run(sides, verdict, error);
    for (int i = 0; i < 2; i++) {
        sw_tape_free(&sides[i].tape);
        free(sides[i].census.bodies);
    }
    return status;
}
