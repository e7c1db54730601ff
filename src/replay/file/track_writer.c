/* The track's section of a tick: its entries, and which bodies to look at for samples and keys. */
#include <stdlib.h>
#include <xxhash.h>

#include "kernel/geometry/trace.h"
#include "kernel/prefetch.h"
#include "kernel/tables/events.h"
#include "replay/file/track_entries.h"
#include "replay/file/track_pass.h"

#define LEAST_REACH 0.5F /* metres: a smaller body's rotation is kept as well as this one's */

enum { SETTINGS_PERIODS = 5 }; /* between looks at what changes with no command, such as gear */

/* A unit of the quaternion then moves the body's furthest point as far as a unit of position. */
static uint32_t scale_for(const sw_model *model)
{
    const double reach = sw_max(sw_model_reach(model), LEAST_REACH);
    return (uint32_t)sw_min(2.0 * SW_TRACK_UNITS_PER_METRE * reach, SW_TRACK_MAX_SCALE);
}

/* Unless `always`, only if they have changed, and then as an entry of their own. */
static void write_settings(const sw_track_pass *now, uint32_t slot, bool always)
{
    sw_written_body *body = &now->track->bodies.at[slot];
    const sw_body_state *state = &now->frame->table.states[slot];
    uint8_t packed[SW_BODY_MAX_BYTES];
    const size_t size =
        sw_track_pack_settings(state, now->frame->table.slots[slot].extension, packed);
    const uint32_t hash = (uint32_t)XXH3_64bits(packed, size);
    body->stirred = false;
    body->motion = state->motion;
    if (!always && hash == body->settings_hash) {
        return;
    }
    if (!always) {
        sw_write_uint(now->out, SW_TRACK_SETTINGS, 1);
        sw_write_varint(now->out, slot);
    }
    body->settings_hash = hash;
    sw_write_varint(now->out, size);
    sw_write_bytes(now->out, packed, size);
}

static void write_placed(const sw_track_pass *now, uint32_t slot)
{
    const sw_slot *given = &now->frame->table.slots[slot];
    const uint32_t scale = scale_for(given->model);
    now->track->bodies.at[slot] = (sw_written_body){.id = given->id, .model = given->model};
    now->track->curves.at[slot] = (sw_track_curve){.tick = now->frame->tick, .scale = scale};
    sw_write_uint(now->out, SW_TRACK_PLACED, 1);
    sw_write_varint(now->out, given->id);
    sw_write_name(now->out, given->name);
    sw_write_varint(now->out, scale);
    write_settings(now, slot, true);
    sw_track_want_key(now, slot);
}

/* For a slot whose body has come, gone, or been commanded or touched. False if that is all. */
static bool follow_change(const sw_track_pass *now, uint32_t slot)
{
    const sw_track_frame *frame = now->frame;
    const sw_slot *given = &frame->table.slots[slot];
    sw_written_body *body = &now->track->bodies.at[slot];
    if (given->id == 0) {
        if (body->id != 0 || now->afresh) {
            sw_write_uint(now->out, SW_TRACK_REMOVED, 1);
            sw_write_varint(now->out, slot);
            *body = (sw_written_body){0};
            now->track->curves.at[slot] = (sw_track_curve){0};
            now->track->watched.at[slot] = 0;
        }
        return false;
    }
    if (given->id != body->id || given->model != body->model ||
        given->teleported_tick == frame->tick || now->afresh) {
        write_placed(now, slot);
        return false;
    }
    if (frame->table.states[slot].motion != body->motion) {
        write_settings(now, slot, false);
    }
    body->stirred = true;
    now->track->watched.at[slot] = SW_TRACK_WATCHED_SAMPLES;
    return true;
}

/* A bit for each of a group's bytes that is `value`. Multiplying gathers the bytes' top bits. */
SW_INLINE uint32_t bytes_equal_to(const uint8_t *group, uint8_t value)
{
    const uint64_t ones = 0x0101010101010101, low = 0x7F * ones;
    uint32_t found = 0;
    for (unsigned at = 0; at < SW_TRACK_GROUP; at += 8) {
        const uint64_t word = sw_load_uint(group + at, 8) ^ value * ones;
        const uint64_t zero = ~(((word & low) + low) | word | low);
        found |= (uint32_t)((zero >> 7) * 0x0102040810204080 >> 56) << at;
    }
    return found;
}

static bool has_changed(const sw_track_pass *now, uint32_t slot)
{
    const sw_slot *given = &now->frame->table.slots[slot];
    return now->afresh || given->id != now->track->bodies.at[slot].id ||
           given->disturbed_tick == now->frame->tick;
}

/* Writes the entries of `all` of a group's slots. */
static void follow_changes(const sw_track_pass *now, uint32_t first, uint32_t all,
                           bool settings_turn)
{
    const sw_body_table *table = &now->frame->table;
    const uint32_t marked =
        now->afresh || !table->change_marks || first + SW_TRACK_GROUP > table->slot_count
            ? all
            : bytes_equal_to(table->change_marks + first, (uint8_t)now->frame->tick);
    for (uint32_t left = settings_turn ? all : marked; left != 0; left &= left - 1) {
        const uint32_t slot = first + (uint32_t)__builtin_ctz(left), bit = left & -left;
        if (marked & bit && has_changed(now, slot) && !follow_change(now, slot)) {
            continue;
        }
        if (settings_turn && table->slots[slot].id != 0 &&
            (now->track->bodies.at[slot].stirred || table->slots[slot].extension)) {
            write_settings(now, slot, false);
        }
    }
}

static void prefetch_settings(const sw_track_pass *now, uint32_t first, size_t ahead)
{
    const sw_slot *slots = &now->frame->table.slots[first];
    const sw_written_body *bodies = &now->track->bodies.at[first];
    sw_prefetch(slots, ahead * sizeof *slots, SW_TRACK_GROUP * sizeof *slots);
    sw_prefetch(bodies, ahead * sizeof *bodies, SW_TRACK_GROUP * sizeof *bodies);
}

/* The first slot of the first group from `first` on whose turn a tick is. */
static uint32_t next_turn(uint64_t tick, uint32_t period, uint32_t first)
{
    const uint32_t span = period * SW_TRACK_GROUP;
    return first + (sw_track_first_turn(tick, period) + span - first % span) % span;
}

/* A free body's path is smooth until an event, so most are passed over between their turns. */
static void follow_stretch(const sw_track_pass *now, uint32_t start)
{
    const uint32_t slot_count = now->frame->table.slot_count, span = now->period * SW_TRACK_GROUP;
    const uint32_t end =
        slot_count - start < SW_TRACK_STRETCH ? slot_count : start + SW_TRACK_STRETCH;
    uint32_t turn = next_turn(now->frame->tick, now->period, start);
    uint32_t settings_turn = next_turn(now->frame->tick, SETTINGS_PERIODS * now->period, start);
    uint32_t watched[SW_TRACK_STRETCH + SW_TRACK_SPARE_SLOTS];
    size_t count = 0;
    for (uint32_t first = start; first < end; first += SW_TRACK_GROUP) {
        const uint32_t all =
            (1U << (end - first < SW_TRACK_GROUP ? end - first : SW_TRACK_GROUP)) - 1;
        follow_changes(now, first, all, first == settings_turn);
        if (first == settings_turn) {
            settings_turn += SETTINGS_PERIODS * span;
            prefetch_settings(now, first, (size_t)SETTINGS_PERIODS * span);
        }
        if (first == turn) {
            SW_SIMD_FOR(now->isa, sw_track_take_turns)(now, first);
            turn += span;
            continue;
        }
        /* A last group that is not full, which is all of a small world, is always watched. */
        const uint32_t calm =
            end - first < SW_TRACK_GROUP ? 0 : bytes_equal_to(now->track->watched.at + first, 0);
        for (uint32_t left = all & ~calm; left != 0; left &= left - 1) {
            watched[count++] = first + (uint32_t)__builtin_ctz(left);
        }
    }
    SW_SIMD_FOR(now->isa, sw_track_watch)(now, watched, count);
    for (uint32_t first = start; first < end; first += 64) {
        for (uint64_t *left = &now->keyed[(first - start) / 64]; *left != 0; *left &= *left - 1) {
            sw_track_write_key(now, first + (uint32_t)__builtin_ctzll(*left));
        }
    }
}

static void write_events(const sw_track_pass *now)
{
    sw_track_writer *track = now->track;
    SW_EACH (const sw_event, event, now->frame->events, now->frame->event_count) {
        if (sw_event_is_for_game(event->kind)) {
            continue; /* the commands tell of inputs */
        }
        sw_write_uint(now->out, SW_TRACK_EVENT, 1);
        sw_track_write_event(now->out, event);
        const uint32_t slot = SW_SLOT_OF(event->body);
        if (event->kind != SW_EVENT_WAKE && slot < track->bodies.count) {
            track->bodies.at[slot].stirred = true;
            track->watched.at[slot] = SW_TRACK_WATCHED_SAMPLES;
        }
    }
}

void sw_track_write_tick(sw_track_writer *track, const sw_track_frame *frame, sw_writer *out)
{
    uint64_t keyed[SW_TRACK_STRETCH / 64] = {0};
    const sw_track_pass now = {track,
                               frame,
                               out,
                               sw_track_period(frame->tick_rate),
                               .afresh = !track->started || frame->tick != track->tick + 1,
                               track->plain ? SW_ISA_BASELINE : sw_isa_best(),
                               keyed};
    const size_t start = out->size;
    track->started = false;
    if (!SW_LIST_RESIZE(track->bodies, frame->table.slot_count) ||
        !SW_LIST_RESIZE(track->watched, frame->table.slot_count + SW_TRACK_GROUP) ||
        !SW_LIST_RESIZE(track->curves, frame->table.slot_count + SW_TRACK_GROUP)) {
        out->failed = true;
        return;
    }
    track->after_key = 0;
    write_events(&now);
    for (uint32_t first = 0; first < frame->table.slot_count; first += SW_TRACK_STRETCH) {
        follow_stretch(&now, first);
    }
    if ((out->size > start || track->keys.at > 0 || track->samples.at > 0) &&
        sw_track_make_room(&track->keys, 1)) {
        sw_write_uint(out, SW_TRACK_END, 1);
        sw_track_put_code(&track->keys, 0, SW_TRACK_GAP_ORDER);
    }
    sw_track_move_bits(&track->keys, out);
    sw_track_move_bits(&track->samples, out);
    track->started = !out->failed;
    track->tick = frame->tick;
}

void sw_track_writer_free(sw_track_writer *track)
{
    free(track->bodies.at);
    free(track->watched.at);
    free(track->curves.at);
    free(track->keys.bytes.at);
    free(track->samples.bytes.at);
}
