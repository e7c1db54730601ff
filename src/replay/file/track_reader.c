#include "replay/file/track_reader.h"

#include <stdlib.h>

#include "kernel/error.h"
#include "net/snapshot/bits.h"
#include "replay/file/track_entries.h"

#define MOST_CODED (UINT64_C(1) << 31)

static sw_status damaged(const char *what, size_t byte, sw_error *error)
{
    return sw_fail(error, SW_MALFORMED, "its track is damaged near byte %zu: %s", byte, what);
}

static sw_bit_reader rest_as_bits(sw_reader section)
{
    return (sw_bit_reader){section.bytes, section.size, 8 * section.at, section.failed};
}

static bool holds_body(const sw_track_reader *track, uint64_t slot)
{
    return slot < track->curves.count && track->curves.at[slot].scale != 0;
}

static void read_curve(sw_bit_reader *bits, uint64_t tick, uint32_t period,
                       const sw_body_state *saved, sw_track_curve *curve)
{
    double units[SW_LANES];
    sw_track_measure(saved, curve->scale, units);
    curve->resting = sw_get_flag(bits);
    curve->tick = tick;
    if (!curve->resting) {
        curve->turning = sw_get_flag(bits);
        curve->tick -= sw_get_code(bits, SW_TRACK_KEY_ORDER, 2 * (uint64_t)period);
    }
    for (int i = 0; i < SW_LANES; i = sw_track_next_lane(i)) {
        const int64_t difference = sw_get_signed_code(bits, SW_TRACK_CURVE_ORDER, MOST_CODED);
        curve->value[i] = (int32_t)((uint32_t)(int32_t)units[i] + (uint32_t)difference);
        if (sw_track_moves(curve, i)) {
            curve->rate[i] = (float)sw_get_signed_code(bits, SW_TRACK_CURVE_ORDER, MOST_CODED);
            curve->acceleration[i] =
                (float)sw_get_signed_code(bits, SW_TRACK_CURVE_ORDER, MOST_CODED);
        }
    }
}

sw_status sw_track_read_checkpoint(sw_track_reader *track, sw_reader section, uint64_t tick,
                                   uint32_t tick_rate, sw_body_table saved, sw_error *error)
{
    const uint64_t version = sw_read_uint(&section, 1);
    if (version != SW_TRACK_VERSION && !section.failed) {
        return sw_fail(error, SW_VERSION, "its track is of version %d, and this release reads %d",
                       (int)version, SW_TRACK_VERSION);
    }
    track->flags = (uint8_t)sw_read_uint(&section, 1);
    track->period = sw_track_period(tick_rate);
    if (!SW_LIST_RESIZE(track->curves, saved.slot_count)) {
        return sw_fail_memory(error);
    }
    sw_bit_reader bits = rest_as_bits(section);
    int64_t scale = 0;
    for (uint32_t slot = 0; slot < saved.slot_count && !bits.failed; slot++) {
        sw_track_curve *curve = &track->curves.at[slot];
        *curve = (sw_track_curve){0};
        if (saved.slots[slot].id != 0) {
            scale += sw_get_signed_code(&bits, 0, SW_TRACK_MAX_SCALE);
            bits.failed |= scale < 1 || scale > SW_TRACK_MAX_SCALE;
            curve->scale = bits.failed ? 0 : (uint32_t)scale;
            read_curve(&bits, tick, track->period, &saved.states[slot], curve);
        }
    }
    return sw_bit_reader_done(&bits)
               ? SW_OK
               : damaged("it does not fit the checkpoint's bodies", bits.at / 8, error);
}

static sw_status read_placed(sw_track_reader *track, sw_reader *section, uint64_t tick,
                             sw_track_entry *entry, sw_error *error)
{
    entry->id = sw_read_varint(section);
    entry->slot = SW_SLOT_OF(entry->id);
    sw_read_name(section, entry->name);
    const uint64_t scale = sw_read_varint(section);
    entry->extended = sw_track_read_settings(section, &entry->state, &entry->extension);
    if (section->failed || entry->id <= SW_MAX_SLOT || entry->id > SW_MAX_ID ||
        entry->slot >= SW_MAX_BODIES || scale < 1 || scale > SW_TRACK_MAX_SCALE) {
        return damaged("a new body cannot be read", section->at, error);
    }
    if (!SW_LIST_RESERVE(track->curves, entry->slot + 1)) {
        return sw_fail_memory(error);
    }
    while (track->curves.count <= entry->slot) {
        track->curves.at[track->curves.count++] = (sw_track_curve){0};
    }
    track->curves.at[entry->slot] = (sw_track_curve){.tick = tick, .scale = (uint32_t)scale};
    return SW_OK;
}

sw_status sw_track_read_entry(sw_track_reader *track, sw_reader *section, uint64_t tick,
                              sw_track_entry *entry, sw_error *error)
{
    const uint64_t kind = section->size > 0 ? sw_read_uint(section, 1) : SW_TRACK_END;
    if (kind > SW_TRACK_EVENT) {
        return damaged("an entry is of no known kind", section->at, error);
    }
    entry->kind = (sw_track_entry_kind)kind;
    if (kind == SW_TRACK_PLACED) {
        return read_placed(track, section, tick, entry, error);
    }
    if (kind == SW_TRACK_EVENT) {
        sw_track_read_event(section, &entry->event, &entry->detail);
        entry->event.tick = tick;
    } else if (kind != SW_TRACK_END) {
        const uint64_t slot = sw_read_varint(section);
        if (kind == SW_TRACK_SETTINGS ? !holds_body(track, slot) : slot >= SW_MAX_BODIES) {
            return damaged("an entry names no body", section->at, error);
        }
        entry->slot = (uint32_t)slot;
        if (kind == SW_TRACK_SETTINGS) {
            entry->extended = sw_track_read_settings(section, &entry->state, &entry->extension);
        } else if (holds_body(track, slot)) {
            track->curves.at[slot].scale = 0;
        }
    }
    return section->failed ? damaged("an entry cannot be read", section->at, error) : SW_OK;
}

static void read_key(sw_bit_reader *bits, sw_track_curve *curve, uint64_t tick, uint32_t period)
{
    sw_track_key key = {.kind = (sw_track_key_kind)sw_get_bits(bits, 2)};
    for (int i = 0; i < SW_LANES; i = sw_track_next_lane(i)) {
        key.value[i] = (int32_t)sw_get_signed_code(bits, SW_TRACK_KEY_ORDER, MOST_CODED - 1);
        if (i < sw_track_moving_lanes(key.kind)) {
            key.rate[i] = (int32_t)sw_get_signed_code(bits, SW_TRACK_KEY_ORDER, MOST_CODED - 1);
        }
    }
    sw_track_apply_key(curve, sw_track_advance(curve, tick, period), &key);
}

/* The lanes of the mask are left out. */
static sw_u4 read_steps(sw_bit_reader *bits, sw_i4 absent)
{
    sw_u4 steps = {0};
    for (int i = 0; i < 4; i++) {
        uint64_t zeroes = 0;
        while (!absent[i] && !bits->failed && !sw_get_flag(bits)) {
            bits->failed |= ++zeroes > 2 * (uint64_t)SW_TRACK_MAX_SAMPLE;
        }
        steps[i] = (uint32_t)sw_unfold_sign(zeroes);
    }
    return steps;
}

static void read_sample(sw_bit_reader *bits, sw_track_curve *curve, uint64_t tick, uint32_t period)
{
    const float age = sw_track_advance(curve, tick, period);
    sw_track_sample_position(curve, age, read_steps(bits, (sw_i4){0, 0, 0, -1}));
    if (curve->turning) {
        const sw_i4 implied = sw_track_implied(curve);
        sw_track_sample_rotation(curve, age, implied, read_steps(bits, implied));
    }
}

sw_status sw_track_read_poses(sw_track_reader *track, sw_reader section, uint64_t tick,
                              sw_error *error)
{
    sw_bit_reader bits = rest_as_bits(section);
    for (uint64_t after = 0, gap;
         section.size > 0 && (gap = sw_get_code(&bits, SW_TRACK_GAP_ORDER, SW_MAX_BODIES)) != 0;) {
        after += gap;
        if (!holds_body(track, after - 1)) {
            return damaged("a key names no body", bits.at / 8, error);
        }
        read_key(&bits, &track->curves.at[after - 1], tick, track->period);
    }
    bits.at = (bits.at + 7) / 8 * 8;
    for (size_t slot = sw_track_first_turn(tick, track->period); slot < track->curves.count;
         slot += (slot + 1) % SW_TRACK_GROUP ? 1 : 1 + (track->period - 1) * SW_TRACK_GROUP) {
        sw_track_curve *curve = &track->curves.at[slot];
        if (curve->scale != 0 && sw_track_is_due(curve, tick, track->period)) {
            read_sample(&bits, curve, tick, track->period);
        }
    }
    return sw_bit_reader_done(&bits)
               ? SW_OK
               : damaged("its poses do not fit the bodies", bits.at / 8, error);
}

void sw_track_reader_free(sw_track_reader *track)
{
    free(track->curves.at);
}
